//! The places in which the records of a mould may differ, beside their cells.

use std::ops::{Range, RangeInclusive};

use serde::de::IgnoredAny;

use super::stencil::{load, misfits};
use crate::simd::Vector;
use crate::sudoku::read::notation::Notation;

/// The ranges of a class that are tested at a time. Most classes have no more.
const RANGES: usize = 3;

pub(crate) struct Gap {
    /// Where it is in the model.
    pub place: Range<usize>,
    /// Whatever is in it, be it a grid or a name, is no part of the record.
    pub is_ignored: bool,
    /// The bytes that it may hold, as the lowest of each range and how much higher one may be.
    class: Vec<(u8, u8)>,
    /// The bytes that it may start with.
    pub first: Range<u8>,
    length: Range<usize>,
    /// A byte outside the class that it holds just so many times.
    pub separators: (u8, usize),
    /// A byte outside the class, and those that may follow it if the gap is to go on.
    pub escape: Option<(u8, Range<u8>)>,
    /// It has no space at either end.
    pub is_trimmed: bool,
    is_json: bool,
}

impl Gap {
    /// For bytes that pass a test. No gap holds a control code, and so none a line end.
    pub fn of(
        place: Range<usize>,
        is_part: impl Fn(u8) -> bool,
        length: RangeInclusive<usize>,
    ) -> Self {
        let mut class = Vec::new();
        for byte in (b' '..=u8::MAX).filter(|&byte| is_part(byte)) {
            match class.last_mut() {
                Some((least, leeway)) if *least + *leeway + 1 == byte => *leeway += 1,
                _ => class.push((byte, 0)),
            }
        }
        class.resize(class.len().next_multiple_of(RANGES), class[0]);
        Self {
            place,
            is_ignored: false,
            class,
            first: 0..u8::MAX,
            length: *length.start()..length.end().saturating_add(1),
            separators: (0, 0),
            escape: None,
            is_trimmed: false,
            is_json: false,
        }
    }

    pub fn digits(place: Range<usize>, length: RangeInclusive<usize>) -> Self {
        Self::of(place, |byte| byte.is_ascii_digit(), length)
    }

    /// For text without these `signs` that can be no grid, nor what is left of one, as `4.3E+80` is.
    pub fn short(place: Range<usize>, signs: &[u8], notation: &Notation) -> Self {
        let is_part =
            |byte: u8| byte.is_ascii() && !signs.contains(&byte) && !b".+".contains(&byte);
        Self::of(place, is_part, 0..=notation.min_grid_like() - 1)
    }

    /// For any JSON list on one line, if the model has one at `start`.
    pub fn json(model: &[u8], start: usize) -> Option<Self> {
        Some(Self { is_json: true, ..Self::digits(start..json_end(model, start)?, 0..=0) })
    }

    /// Where it ends in `text`, if it starts at `start`.
    #[inline(always)]
    pub(super) fn end<V: Vector>(&self, any: V, text: &[u8], start: usize) -> Option<usize> {
        if self.is_json {
            return json_end(text, start).filter(|_| text[start] == b'[');
        }
        let (mut at, (separator, mut left)) = (start, self.separators);
        let end = loop {
            let (bytes, mut stops) = (load(any, text, at), u64::MAX);
            for ranges in self.class.as_chunks::<RANGES>().0 {
                for &(least, leeway) in ranges {
                    stops &= misfits(bytes, any.splat(least), any.splat(leeway));
                }
            }
            if left > 0 {
                let separators = bytes.equals(any.splat(separator)).top_bits();
                while left > 0 && stops & stops.wrapping_neg() & separators != 0 {
                    (stops, left) = (stops & (stops - 1), left - 1);
                }
            }
            let stop = at + stops.trailing_zeros() as usize;
            at = match (&self.escape, text.get(stop..)) {
                _ if stops == 0 => at + V::BYTES,
                (Some((escape, escaped)), Some([own, next, ..]))
                    if own == escape && escaped.contains(next) =>
                {
                    stop + 2
                }
                _ => break stop,
            };
        };
        let is_padded = self.is_trimmed && matches!(text[start..end], [b' ', ..] | [.., b' ']);
        let fits = self.length.contains(&(end - start)) && self.first.contains(text.get(start)?);
        (fits && left == 0 && !is_padded).then_some(end)
    }
}

fn json_end(text: &[u8], start: usize) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(&text[start..]).into_iter::<IgnoredAny>();
    let end = values.next()?.ok().map(|_| start + values.byte_offset())?;
    memchr::memchr(b'\n', &text[start..end]).is_none().then_some(end)
}

/// Where each run of digits is in `text`.
pub(crate) fn numbers(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let runs = text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let places = runs.scan(0, |at, run| Some(std::mem::replace(at, *at + run.len())..*at));
    places.filter(|place| text[place.start].is_ascii_digit())
}
