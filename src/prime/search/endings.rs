//! The text of every way to fill the last two cells, h and i, and which of them may follow a g.
//!
//! ```text
//! texts     │ 4 3 │ 4 7 │ 4 9 │ 6 5 │ 8 3 │ 10 3 │ 10 7 │     in order, in pages of up to 64
//! h suits 7    1     1     1     1           1      1         looked up in the partners of 7
//! i is 7             1                              1
//! after 7      1           1     1           1
//! ```

use crate::bits::bits;
use crate::prime::format::Piece;
use crate::prime::mask::{self, ANY};
use crate::prime::partners::Partners;
use crate::simd::{Simd, Vector};

/// Endings in a page: the bits of a word.
const PAGE: usize = 64;
/// The bytes that an ending gets: the first if all fit, since a page then takes fewer cache lines.
pub(super) const SHORT_END: usize = Piece::ROOM;
pub(super) const LONG_END: usize = 2 * Piece::ROOM;
/// The numbers that one vector can look up: those of two words.
pub(super) const SPAN: usize = 128;

/// Endings that follow each other, and whose h lie in one [`SPAN`].
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Page {
    /// The byte of each h in its span, and its bit there. A bit of 0 marks the end.
    byte_h: [u8; PAGE],
    bit_h: [u8; PAGE],
    /// The two bytes of each i - 1.
    low: [u8; PAGE],
    high: [u8; PAGE],
    /// One more, which stays empty, for the place that a mask with no bit left gives.
    pub texts: [u8; LONG_END * (PAGE + 1)],
    pub lengths: [u8; PAGE + 1],
    span: usize,
}

impl Page {
    const BLANK: Self = Self {
        byte_h: [0; _],
        bit_h: [0; _],
        low: [0; _],
        high: [0; _],
        span: 0,
        lengths: [0; _],
        texts: [0; _],
    };

    /// The endings that may follow `g`, whose `partners` these are.
    #[inline(always)]
    pub fn after<S: Simd, const WORDS: usize>(&self, simd: S, g: u32, partners: &[u64]) -> u64 {
        let (span, at) = (if WORDS == ANY { self.span } else { 0 }, g as usize - 1);
        let suitable = span_of(partners, span) & !(u128::from(at / SPAN == span) << (at % SPAN));
        let (zero, [low, high, ..], mut barred) = (simd.splat(0), at.to_le_bytes(), 0);
        for part in 0..PAGE / S::Vector::BYTES {
            let at = part * S::Vector::BYTES;
            let mut is_g = zero.load(&self.low[at..]).equals(simd.splat(low));
            if WORDS == ANY {
                is_g = is_g & zero.load(&self.high[at..]).equals(simd.splat(high));
            }
            barred |= (self.lacks_h(zero, at, suitable) | is_g).top_bits() << at;
        }
        !barred
    }

    /// The endings with an h and an i of these masks, which have at most one [`SPAN`].
    #[inline(always)]
    pub fn among<S: Simd>(&self, simd: S, all_h: &[u64], all_i: &[u64]) -> u64 {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        let (zero, nibble, mut barred) = (simd.splat(0), simd.splat(15), 0);
        for part in 0..PAGE / S::Vector::BYTES {
            let at = part * S::Vector::BYTES;
            let i = zero.load(&self.low[at..]);
            let byte = (i.shift_right(3) & nibble).look_up(span_of(all_i, 0).to_le_bytes());
            let lacks_i = (byte & (i & nibble).look_up(BITS)).equals(zero);
            barred |= (self.lacks_h(zero, at, span_of(all_h, 0)) | lacks_i).top_bits() << at;
        }
        !barred
    }

    /// For the endings from `at` on, whether their h is missing in `numbers`.
    #[inline(always)]
    fn lacks_h<V: Vector>(&self, zero: V, at: usize, numbers: u128) -> V {
        let byte = zero.load(&self.byte_h[at..]).look_up(numbers.to_le_bytes());
        (byte & zero.load(&self.bit_h[at..])).equals(zero)
    }
}

#[inline(always)]
fn span_of(mask: &[u64], span: usize) -> u128 {
    u128::from(mask[2 * span]) | u128::from(*mask.get(2 * span + 1).unwrap_or(&0)) << 64
}

/// Adds to `pages` the endings for the candidates of h and of i, which have these `texts`. Each gets
/// `end_bytes`.
pub(super) fn add_pages(
    pages: &mut Vec<Page>,
    [all_h, all_i]: [&[u64]; 2],
    partners: &Partners,
    [texts_h, texts_i]: [&[Piece]; 2],
    end_bytes: usize,
) {
    let (mut span, mut filled) = (0, PAGE);
    for h in mask::numbers(all_h).map(|number| number as usize - 1) {
        let (text_h, partners) = (texts_h[h], partners.of::<ANY>(h as u32 + 1));
        for (word, (&some_i, partners)) in all_i.iter().zip(partners).enumerate() {
            let others = some_i & partners & !(u64::from(word == h / 64) << (h % 64));
            for i in bits(others).map(|place| 64 * word + place) {
                if filled == PAGE || span != h / SPAN {
                    (span, filled) = (h / SPAN, 0);
                    pages.push(Page { span, ..Page::BLANK });
                }
                let (page, nth) = (pages.last_mut().expect("a page was added"), filled % PAGE);
                let middle = text_h.put(&mut page.texts, nth * end_bytes);
                texts_i[i].put(&mut page.texts, middle);
                page.lengths[nth] = (text_h.len + texts_i[i].len) as u8;
                (page.byte_h[nth], page.bit_h[nth]) = ((h % SPAN / 8) as u8, 1 << (h % 8));
                (page.low[nth], page.high[nth]) = (i as u8, (i >> 8) as u8);
                filled += 1;
            }
        }
    }
}
