//! Counts a board of all its numbers by joining its two halves. See `docs/prime-methods.md`.
//!
//! The halves take complementary sets of numbers. So `half` lists each one's fillings by their sets,
//! and `join` pairs them up along the few links across the `cut`. A `case` goes through the sets.

mod case;
mod cut;
mod half;
mod join;

use super::offer::{Offer, Way};
use super::small::Small;
use super::terms::{Terms, Worker};
use super::{Query, survey};
use crate::io::figures::in_units;
use crate::run::memory;
use crate::{Cancel, Error, Isa, Result};
use case::{Case, Scratch};

/// About the nanoseconds of a task, unless a case would then have more than so many.
const TASK_COST: f64 = 2e7;
const MOST_TASKS: u64 = 1 << 16;
/// A short count is still cut into so many, for its workers and shards.
const FEWEST_TASKS: u64 = 64;
/// The bytes that a filling may take in piles that grow by doubling.
const FILLING_BYTES: f64 = 20.0;
/// The fullest set has about so many times the fillings of an average one.
const SKEW: f64 = 4.0;

struct Halves {
    /// Each with its tasks, and the nanoseconds of one.
    cases: Vec<(Case, usize, f64)>,
    /// About what a worker needs.
    bytes: f64,
    divisor: u128,
    first_half: u64,
}

pub(super) fn offer(query: Query, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
    let problem = query.problem;
    let (small, divisor) = match query.small() {
        Ok(small) => small,
        Err(why) => return Ok(query.decline(&format!("halves {why}"))),
    };
    if survey::NANOSECONDS_PER_LEVEL * problem.cells() as f64 > to_beat {
        return Ok(Offer::Slower);
    }
    match Halves::new(&small, problem.shape().columns, divisor, cancel)? {
        Ok(halves) if halves.bytes > query.free_bytes(halves.bytes) => {
            let [needed, free] = [halves.bytes, query.free_bytes(halves.bytes)];
            let (needed, free) = (in_units(needed as u128), in_units(free as u128));
            Ok(Offer::Unfit(format!("halves would need {needed} of memory, with {free} free")))
        }
        Ok(halves) => {
            Ok(Offer::Made(halves.nanoseconds_before(halves.tasks()), Way::Terms(Box::new(halves))))
        }
        Err(why) if problem.board.is_line() => Ok(query.decline(&format!("halves {why}"))),
        Err(why) => Ok(Offer::Unfit(format!("halves {why}"))),
    }
}

impl Halves {
    fn new(
        small: &Small,
        columns: usize,
        divisor: u128,
        cancel: &Cancel,
    ) -> Result<Result<Self, String>> {
        let first_half = cut::first_half(small, columns);
        let mut halves = Self { cases: Vec::new(), bytes: 0.0, divisor, first_half };
        let cases = match case::cases(small, first_half) {
            Ok(cases) => cases,
            Err(why) => return Ok(Err(why)),
        };
        for case in cases {
            cancel.check()?;
            let ((each, fillings), sets) = (case.estimate(), case.sets());
            let all = each * sets as f64;
            let tasks = ((all / TASK_COST) as u64).clamp(FEWEST_TASKS, MOST_TASKS).min(sets);
            halves.bytes = halves.bytes.max(fillings * SKEW * FILLING_BYTES);
            halves.cases.push((case, tasks as usize, all / tasks as f64));
        }
        Ok(Ok(halves))
    }
}

impl Terms for Halves {
    fn tasks(&self) -> usize {
        self.cases.iter().map(|case| case.1).sum()
    }

    fn nanoseconds_before(&self, mut task: usize) -> f64 {
        let before = self.cases.iter().map(|&(_, tasks, each)| {
            let done = task.min(tasks);
            task -= done;
            done as f64 * each
        });
        before.sum()
    }

    fn divisor(&self) -> u128 {
        self.divisor
    }

    fn fingerprint(&self) -> u32 {
        let cases = self.cases.iter().map(|(case, tasks, each)| (case.sets(), tasks, *each as u64));
        crc32fast::hash(format!("{} {:?}", self.first_half, Vec::from_iter(cases)).as_bytes())
    }

    fn most_workers(&self) -> usize {
        let wanted = self.bytes * crate::Runner::MAX_THREADS as f64;
        ((memory::free_bytes(wanted) / self.bytes.max(1.0)) as usize).max(1)
    }

    fn worker(&self, isa: Isa, workers: usize) -> Worker<'_> {
        let (mut scratch, bytes) =
            (Scratch::default(), memory::available(workers) / workers as u64);
        let room = (bytes as f64 / FILLING_BYTES) as i64;
        let no_room = move || {
            Error::refused(format!(
                "halves need more than {} of memory a worker; what helps is more memory, or fewer `threads`",
                in_units(bytes.into())
            ))
        };
        Box::new(move |mut task, sums, cancel| {
            for &(ref case, tasks, _) in &self.cases {
                if task < tasks {
                    let [first, end] =
                        [task, task + 1].map(|cut| case.sets() * cut as u64 / tasks as u64);
                    for nth in first..end {
                        let count = case.count(nth, room, &mut scratch, isa, cancel)?;
                        sums[0] += count.ok_or_else(no_room)?.cast_signed();
                    }
                    break;
                }
                task -= tasks;
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests;
