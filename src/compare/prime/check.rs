//! Judges counts and listings.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Write};

use super::problem;
use crate::compare::entrant::{Failure, Lap, Run};
use gridmill::prime::{Format, Problem, Tally};
use gridmill::{Isa, Output, Result, Runner};

/// The cells of 3×3 that are side by side.
const NEIGHBOURS: [(usize, usize); 12] = [
    (0, 1),
    (1, 2),
    (3, 4),
    (4, 5),
    (6, 7),
    (7, 8),
    (0, 3),
    (3, 6),
    (1, 4),
    (4, 7),
    (2, 5),
    (5, 8),
];

/// The length and checksum of a listing, which may be far too long to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Digest {
    bytes: u64,
    crc: u32,
}

impl Digest {
    pub fn of(problem: &Problem, runner: &Runner) -> Result<(Tally, Self)> {
        let mut digest = Self::default();
        let mut output = Output::writer(runner, "the listing", &mut digest);
        let tally = problem.listing().write_to(runner, Format::Line, &mut output)?;
        output.finish().map(|()| (tally, digest))
    }
}

impl Write for Digest {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc);
        hasher.update(text);
        *self = Self { bytes: self.bytes + text.len() as u64, crc: hasher.finalize() };
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Knows the answers, by N. It works one out only when some entrant has finished that N.
pub(super) struct Referee {
    /// Portable, so that a fault in a vector back end cannot vouch for itself.
    runner: Runner,
    counts: RefCell<HashMap<usize, u128>>,
    digests: RefCell<HashMap<usize, Digest>>,
}

impl Referee {
    pub fn new(runner: &Runner) -> Result<Self> {
        let (counts, digests) = Default::default();
        Ok(Self { runner: runner.child().with_isa(Isa::Portable)?, counts, digests })
    }

    pub fn fillings(&self, max: usize) -> Result<u128> {
        remembered(&self.counts, max, || problem(max)?.count(&self.runner))
    }

    /// What is wrong with a count, if anything.
    pub fn count(&self, max: usize, count: u128) -> Result<Option<String>> {
        let right = self.fillings(max)?;
        Ok((count != right).then(|| format!("N = {max} has {right} fillings, not {count}")))
    }

    /// What is wrong with a method's listing, if anything.
    pub fn listing(&self, max: usize, count: u128, text: Digest) -> Result<Option<String>> {
        let list = || Ok(Digest::of(&problem(max)?, &self.runner)?.1);
        let differs = text != remembered(&self.digests, max, list)?;
        let fault =
            differs.then(|| format!("for N = {max}, its listing is not the default method's"));
        Ok(self.count(max, count)?.or(fault))
    }

    /// Judges what a program printed: the count, the fillings in any order, or those and then the
    /// count. Whatever is not a whole number is passed over.
    pub fn output(&self, max: usize, text: &[u8]) -> Result<Run> {
        let wrong = |why| Ok(Err(Failure::Wrong(why)));
        let is_prime: Vec<_> = (0..2 * max).map(|sum| sum > 1 && has_no_divisor(sum)).collect();
        let (mut keys, mut cells, mut filled) = (Vec::new(), [0; 9], 0);
        for number in numbers(text) {
            (cells[filled], filled) = (number, (filled + 1) % 9);
            if filled == 0 {
                if let Some(fault) = broken_rule(&cells, max, &is_prime) {
                    return wrong(format!("for N = {max}, its filling {cells:?} {fault}"));
                }
                // Keys can collide only for an N whose listing is too long to be here in full.
                keys.push(cells.iter().fold(0u128, |key, number| key << 14 | number));
            }
        }
        let listed = keys.len() as u128;
        let (items, answer) = match (listed, filled) {
            (0, 1) => (cells[0], "count"),
            (1.., 0) => (listed, "listing"),
            (1.., 1) if cells[0] == listed => (listed, "listing"),
            _ => return wrong("it printed neither one count nor nine numbers a filling".into()),
        };
        if let Some(fault) = self.count(max, items)? {
            return wrong(fault);
        }
        keys.sort_unstable();
        if keys.windows(2).any(|pair| pair[0] == pair[1]) {
            return wrong(format!("for N = {max}, it lists a filling twice"));
        }
        Ok(Ok(Lap { items, answer, ..Lap::default() }))
    }
}

fn remembered<T: Copy>(
    known: &RefCell<HashMap<usize, T>>,
    max: usize,
    work_out: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut known = known.borrow_mut();
    let value = known.get(&max).copied().map_or_else(work_out, Ok)?;
    known.insert(max, value);
    Ok(value)
}

fn numbers(text: &[u8]) -> impl Iterator<Item = u128> {
    let words = text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'-');
    words.filter_map(|word| str::from_utf8(word).ok()?.parse().ok())
}

fn has_no_divisor(number: usize) -> bool {
    (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

fn broken_rule(cells: &[u128; 9], max: usize, is_prime: &[bool]) -> Option<&'static str> {
    if cells.iter().any(|number| !(1..=max as u128).contains(number)) {
        Some("has a number outside 1 to N")
    } else if (1..9).any(|cell| cells[..cell].contains(&cells[cell])) {
        Some("has a number twice")
    } else if NEIGHBOURS.iter().any(|&(a, b)| !is_prime[(cells[a] + cells[b]) as usize]) {
        Some("has neighbours whose sum is not prime")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_wrong_in_its_count_or_in_one_byte() {
        let runner = Runner::new();
        let referee = Referee::new(&runner).unwrap();
        let mut text = Vec::new();
        problem(12).unwrap().listing().write(&runner, Format::Line, &mut text).unwrap();
        let judge = |count, text: &[u8]| {
            let mut digest = Digest::default();
            text.chunks(1000).for_each(|block| digest.write_all(block).unwrap());
            referee.listing(12, count, digest).unwrap()
        };
        assert_eq!(judge(768, &text), None);
        assert_eq!(judge(767, &text).unwrap(), "N = 12 has 768 fillings, not 767");
        text[0] += 1;
        assert!(judge(768, &text).unwrap().contains("its listing"));
    }
}
