//! Judges counts and listings.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use gridmill::prime::{Format, Problem, Tally};
use gridmill::{Error, Isa, Output, Result, Runner};

use crate::compare::entrant::{Failure, Lap, Limit, Run, within};

/// How long a count may take that only bounds a peer's output.
const QUICK: Duration = Duration::from_millis(200);

/// The reference count may take so many budgets, once for each N. It has no vector code.
const PATIENCE: u32 = 4;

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
pub(super) struct Referee<'a> {
    /// Gives the problem with an N.
    problem: &'a dyn Fn(usize) -> Result<Problem>,
    /// Portable, so that a fault in a vector back end cannot vouch for itself.
    runner: Runner,
    budget: Duration,
    /// `None` for a count that took too long.
    counts: RefCell<HashMap<usize, Option<u128>>>,
    digests: RefCell<HashMap<usize, Digest>>,
}

impl<'a> Referee<'a> {
    pub fn new(
        problem: &'a dyn Fn(usize) -> Result<Problem>,
        runner: &Runner,
        budget: Duration,
    ) -> Result<Self> {
        let (counts, digests) = Default::default();
        Ok(Self {
            problem,
            budget,
            runner: runner.child().with_listener(|_| {}).with_isa(Isa::Portable)?,
            counts,
            digests,
        })
    }

    fn fillings_within(&self, time: Duration, max: usize) -> Result<Option<u128>> {
        let runner = self.runner.child();
        match within(time, &runner, || (self.problem)(max)?.count(&runner)) {
            Err(Error::Cancelled) => self.runner.cancel_handle().check().map(|()| None),
            count => count.map(Some),
        }
    }

    pub fn fillings_if_quick(&self, max: usize) -> Result<Option<u128>> {
        let known = self.counts.borrow().get(&max).copied();
        let count = known.map_or_else(|| self.fillings_within(QUICK, max), Ok)?;
        self.counts.borrow_mut().extend(count.map(|count| (max, Some(count))));
        Ok(count)
    }

    /// What is wrong with a count, or why it cannot be judged.
    pub fn count(&self, max: usize, count: u128) -> Result<Option<Failure>> {
        let time = self.budget.saturating_mul(PATIENCE);
        Ok(match remembered(&self.counts, max, || self.fillings_within(time, max))? {
            Some(right) if right == count => None,
            Some(right) => {
                Some(Failure::Wrong(format!("N = {max} has {right} fillings, not {count}")))
            }
            None => Some(Failure::CutOff(Limit::Reference)),
        })
    }

    /// The same for a method's listing.
    pub fn listing(&self, max: usize, count: u128, text: Digest) -> Result<Option<Failure>> {
        if let Some(failure) = self.count(max, count)? {
            return Ok(Some(failure));
        }
        let list = || Ok(Digest::of(&(self.problem)(max)?, &self.runner)?.1);
        let why = format!("for N = {max}, its listing is not the default method's");
        Ok((text != remembered(&self.digests, max, list)?).then_some(Failure::Wrong(why)))
    }

    /// Judges what a program printed: the count, the fillings in any order, or those and then the
    /// count. Whatever is not a whole number is passed over.
    pub fn output(&self, max: usize, text: &[u8]) -> Result<Run> {
        let wrong = |why| Ok(Err(Failure::Wrong(why)));
        let problem = (self.problem)(max)?;
        let (mut checker, cells) = (problem.checker(), problem.shape().cells());
        let is_lone_number = numbers(text).nth(1).is_none();
        let (mut fillings, mut rest, mut filling) = (Vec::new(), Vec::new(), Vec::new());
        for number in numbers(text) {
            rest.push(number);
            if rest.len() == cells && !is_lone_number {
                filling.clear();
                filling.extend(rest.drain(..).map(|number| number.min(u32::MAX.into()) as u32));
                if let Some(fault) = checker.fault(&filling) {
                    return wrong(format!(
                        "for N = {max}, its filling {filling:?} is none: {fault}"
                    ));
                }
                fillings.extend(filling.iter().map(|&number| number as u16));
            }
        }
        let mut keys: Vec<_> = fillings.chunks(cells).collect();
        let listed = keys.len() as u128;
        let (items, answer) = match (listed, &rest[..]) {
            (0, &[count]) => (count, "count"),
            (1.., []) => (listed, "listing"),
            (_, &[count]) if count == listed => (listed, "listing"),
            _ => {
                return wrong(format!(
                    "it printed neither one count nor {cells} numbers a filling"
                ));
            }
        };
        if let Some(failure) = self.count(max, items)? {
            return Ok(Err(failure));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_is_wrong_in_its_count_or_in_one_byte() {
        let (runner, problem) = (Runner::new(), Problem::new("3x3".parse().unwrap(), 12).unwrap());
        let at = |max| problem.with_max(max as u32);
        let referee = Referee::new(&at, &runner, Duration::from_secs(600)).unwrap();
        let mut text = Vec::new();
        problem.listing().write(&runner, Format::Line, &mut text).unwrap();
        let judge = |count, text: &[u8]| {
            let mut digest = Digest::default();
            text.chunks(1000).for_each(|block| digest.write_all(block).unwrap());
            referee.listing(12, count, digest).unwrap().map(|failure| match failure {
                Failure::Wrong(why) => why,
                other => panic!("{other:?}"),
            })
        };
        assert_eq!(judge(768, &text), None);
        assert_eq!(judge(767, &text).unwrap(), "N = 12 has 768 fillings, not 767");
        text[0] += 1;
        assert!(judge(768, &text).unwrap().contains("its listing"));
    }
}
