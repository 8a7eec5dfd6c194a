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
use crate::prime::mask;
use crate::prime::partners::Partners;
use crate::simd::{Simd, Vector};

/// Endings in a page: the bits of a word.
pub(super) const PAGE: usize = 64;

/// Up to 15 bytes of text, and then their number.
#[derive(Clone, Copy)]
pub(super) struct Text(pub [u8; 16]);

impl Text {
    /// Both pieces are at most 7 and 8 bytes long.
    #[inline(always)]
    fn set(&mut self, h: Piece, i: Piece) {
        let middle = h.put(&mut self.0, 0) % Piece::ROOM;
        self.0[15] = i.put(&mut self.0, middle) as u8;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0[15].into()
    }
}

/// A line of so many bytes is written with one store, if its head leaves room for a [`Piece`].
pub(super) const SHORT_LINE: usize = 32;
pub(super) const SHORT_LINE_HEAD: usize = SHORT_LINE - Piece::ROOM;

/// Each text at the end of a line of zeros. A load from before it gives it shifted, to be ORed to
/// a head. As in a page, the one past the end stays empty; such a load reaches into one more.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct ShortTexts {
    pub spaced: [[u8; SHORT_LINE]; PAGE + 2],
    pub lengths: [u8; PAGE + 1],
}

impl ShortTexts {
    #[cold]
    fn blank() -> Box<Self> {
        Box::new(Self { spaced: [[0; SHORT_LINE]; PAGE + 2], lengths: [0; PAGE + 1] })
    }

    #[inline(always)]
    fn set(&mut self, nth: usize, h: Piece, i: Piece) {
        let text = h.text | i.text.wrapping_shl(8 * h.len as u32);
        self.spaced[nth][SHORT_LINE_HEAD..].copy_from_slice(&text.to_le_bytes());
        self.lengths[nth] = (h.len + i.len) as u8;
    }
}

/// Endings that follow each other, and whose h lie in one word of a mask.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Page {
    /// The two bytes of each i - 1.
    low: [u8; PAGE],
    high: [u8; PAGE],
    /// The byte of each h in its word, and its bit there. These are filled a page at a time from
    /// where an h starts, so they are twice as long.
    byte_h: [u8; 2 * PAGE],
    bit_h: [u8; 2 * PAGE],
    /// One more, which stays empty, for the place that a mask with no bit left gives.
    pub texts: [Text; PAGE + 1],
    /// In the place of `texts`, if whole lines fit a [`SHORT_LINE`].
    pub short: Option<Box<ShortTexts>>,
    word: usize,
}

impl Page {
    const BLANK: Self = Self {
        texts: [Text([0; 16]); PAGE + 1],
        low: [0; PAGE],
        high: [0; PAGE],
        byte_h: [0; 2 * PAGE],
        bit_h: [0; 2 * PAGE],
        short: None,
        word: 0,
    };

    /// The endings that may follow `g`, whose `partners` these are.
    #[inline(always)]
    pub fn after<S: Simd, const WORDS: usize>(&self, simd: S, g: u32, partners: &[u64]) -> u64 {
        let ((word_g, bit_g), word) = (mask::place(g), if WORDS == 1 { 0 } else { self.word });
        let suitable = partners[word] & !if word == word_g { bit_g } else { 0 };
        let (suitable, [low, high, ..]) =
            (u128::from(suitable).to_le_bytes(), (g - 1).to_le_bytes());
        let (zero, mut barred) = (simd.splat(0), 0);
        for part in 0..PAGE / S::Vector::BYTES {
            let at = part * S::Vector::BYTES;
            let byte = zero.load(&self.byte_h[at..]).look_up(suitable);
            let is_unsuited = (byte & zero.load(&self.bit_h[at..])).equals(zero);
            let mut is_g = zero.load(&self.low[at..]).equals(simd.splat(low));
            if WORDS == mask::ANY {
                is_g = is_g & zero.load(&self.high[at..]).equals(simd.splat(high));
            }
            barred |= (is_unsuited | is_g).top_bits() << at;
        }
        !barred
    }

    /// Gives all endings from `start` on the h at `place`.
    #[inline(always)]
    fn mark(&mut self, start: usize, place: usize) {
        let start = start.min(PAGE);
        self.byte_h[start..][..PAGE].fill((place / 8) as u8);
        self.bit_h[start..][..PAGE].fill(1 << (place % 8));
    }

    /// Ends the page after `length` endings: the rest suit no g.
    #[inline(always)]
    fn close(&mut self, length: usize) {
        self.bit_h[length.min(PAGE)..][..PAGE].fill(0);
    }
}

#[derive(Default)]
pub(super) struct Endings {
    /// The candidates for h and for i that the pages were made from.
    source: Vec<u64>,
    pages: Vec<Page>,
    pages_used: usize,
}

impl Endings {
    #[inline(always)]
    pub fn pages(&self) -> &[Page] {
        &self.pages[..self.pages_used]
    }

    /// Makes the endings for `candidates`, the masks of h and i. A worker's tasks at large N mostly
    /// share theirs, and then nothing is done.
    #[inline(always)]
    pub fn make<const WORDS: usize, const IS_SHORT: bool>(
        &mut self,
        candidates: &[u64],
        partners: &Partners,
        [texts_h, texts_i]: [&[Piece]; 2],
    ) {
        let words = mask::known::<WORDS>(candidates.len() / 2);
        if WORDS == mask::ANY {
            if self.source == candidates {
                return;
            }
            candidates.clone_into(&mut self.source);
        }
        let (all_h, all_i) = candidates[..2 * words].split_at(words);
        let (texts_h, texts_i) = (&texts_h[..64 * words], &texts_i[..64 * words]);
        self.pages_used = 0;
        for (word_h, &some_h) in all_h.iter().enumerate().filter(|(_, some_h)| **some_h != 0) {
            let (mut page, mut filled) = (self.turn_page(word_h), 0);
            for place_h in bits(some_h) {
                let (h, text_h) = (64 * word_h + place_h + 1, texts_h[64 * word_h + place_h]);
                page.mark(filled, place_h);
                for (word, partners) in partners.of::<WORDS>(h as u32).iter().enumerate() {
                    let some_i = all_i[word] & partners & !(u64::from(word == word_h) << place_h);
                    if filled + some_i.count_ones() as usize > PAGE {
                        page.close(filled);
                        (page, filled) = (self.turn_page(word_h), 0);
                        page.mark(0, place_h);
                    }
                    for i in bits(some_i).map(|place| 64 * word + place) {
                        if IS_SHORT {
                            page.short.get_or_insert_with(ShortTexts::blank).set(
                                filled % PAGE,
                                text_h,
                                texts_i[i],
                            );
                        } else {
                            page.texts[filled % PAGE].set(text_h, texts_i[i]);
                        }
                        page.low[filled % PAGE] = i as u8;
                        if WORDS == mask::ANY {
                            page.high[filled % PAGE] = (i >> 8) as u8;
                        }
                        filled += 1;
                    }
                }
            }
            page.close(filled);
        }
    }

    /// Starts a page for the h in `word`.
    #[inline(always)]
    fn turn_page(&mut self, word: usize) -> &mut Page {
        if self.pages.len() == self.pages_used {
            self.pages.push(Page::BLANK);
        }
        let page = &mut self.pages[self.pages_used];
        self.pages_used += 1;
        page.word = word;
        page
    }
}
