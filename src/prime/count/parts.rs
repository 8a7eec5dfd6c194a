//! Counts a problem as a sum of others, which quicker methods can take.
//!
//! A board with a few numbers to spare is a sum over those that are left out. A count by a cell is a
//! count for each pin there. So is a distinct one, whose first cell must be below its images: with
//! that cell pinned, this only narrows those cells.

use super::offer::{Offer, Procedure, Way};
use super::terms::{self, Terms, Worker};
use super::{Query, Tally, Watcher, survey};
use crate::prime::{Method, Numbers, Problem};
use crate::run::Flow;
use crate::{Cancel, Error, Isa, Result, Runner};

/// A sum has at most so many parts, and its cost is judged by so many.
const MOST_PARTS: u64 = 1 << 22;
const JUDGED: u64 = 6;
/// About the nanoseconds of choosing how to count a part.
const OVERHEAD: f64 = 2e6;
/// Parts of more nanoseconds get all workers in turn, so that only one needs memory at a time.
const LARGE: f64 = 2e8;

struct Parts {
    problem: Problem,
    by: Option<usize>,
    cut: Cut,
    len: u64,
    /// About how long a part takes, and the method of the costliest that was judged.
    each: f64,
    method: &'static str,
}

#[derive(Debug)]
enum Cut {
    /// So many of these ranks are left out.
    Spare(usize, Vec<u32>),
    /// This cell is pinned to each number.
    Cell(usize),
}

/// The sum over the numbers that are left out.
pub(super) fn offer_spare(query: Query, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
    let problem = query.problem;
    let spare = (problem.max as usize).saturating_sub(problem.cells());
    let free =
        Vec::from_iter((1..=problem.max).filter(|n| !problem.pins.values().any(|pin| pin == n)));
    let Some(len) =
        choose(free.len(), spare).filter(|_| spare > 0 && problem.method != Method::Merged)
    else {
        return Ok(Offer::Slower);
    };
    Parts::offer(query, Cut::Spare(spare, free), len, to_beat, cancel)
}

/// The sum over the numbers of one cell.
pub(super) fn offer_pinned(query: Query, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
    let Query { problem, by, .. } = query;
    let first_open = || problem.rising_pairs().into_iter().find(|&pair| problem.is_open(pair));
    let cell = match problem.fillings_per_kept_by(by) {
        Some(_) => by,
        None => first_open().map(|pair| pair.0),
    };
    let Some(cell) = cell else { return Ok(Offer::Slower) };
    Parts::offer(query, Cut::Cell(cell), problem.max.into(), to_beat, cancel)
}

/// `None` past [`MOST_PARTS`].
fn choose(all: usize, some: usize) -> Option<u64> {
    let Some(rest) = all.checked_sub(some) else { return Some(0) };
    (0..some.min(rest)).try_fold(1, |ways: u64, at| {
        Some(ways * (all - at) as u64 / (at as u64 + 1)).filter(|&ways| ways <= MOST_PARTS)
    })
}

impl Parts {
    fn offer(query: Query, cut: Cut, len: u64, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
        let (problem, by, judged) = (query.problem.clone(), query.by, JUDGED.min(len));
        let mut parts = Self { problem, by, cut, len, each: 0.0, method: "" };
        // What the judged parts may cost together.
        let (mut left, mut costliest) = ((to_beat / len as f64 - OVERHEAD) * judged as f64, -1.0);
        let pinned = match parts.cut {
            Cut::Cell(cell) => parts.problem.pins.get(&cell).map(|&rank| u64::from(rank) - 1),
            Cut::Spare(..) => None,
        };
        // The first part of a distinct count is its largest, and may be its only one.
        for nth in (0..judged).map(|nth| survey::scattered(nth, len)).chain(pinned) {
            let Some((problem, by)) = parts.part(nth).filter(|_| left > 0.0) else { continue };
            let choice = match (Query { by, ..Query::whole(&problem) }).offers(left, cancel) {
                Ok((Some(choice), _)) => choice,
                Ok((None, obstacles)) if problem.method != Method::Auto => {
                    return Ok(obstacles.into_iter().last().map_or(Offer::Slower, Offer::Unfit));
                }
                Ok((None, _)) | Err(Error::Refused(_)) => return Ok(Offer::Slower),
                Err(error) => return Err(error),
            };
            (left, parts.each) =
                (left - choice.nanoseconds, parts.each + choice.nanoseconds / judged as f64);
            if choice.nanoseconds > costliest {
                (costliest, parts.method) = (choice.nanoseconds, choice.name);
            }
        }
        if left <= 0.0 || costliest < 0.0 {
            return Ok(Offer::Slower);
        }
        Ok(Offer::Made(len as f64 * (parts.each + OVERHEAD), Way::Own(Box::new(parts))))
    }

    /// A part, and the cell that its own count is split by. `None` if it is against a pin.
    fn part(&self, mut nth: u64) -> Option<(Problem, Option<usize>)> {
        let (problem, by) = (&self.problem, self.by);
        let (mut spare, free) = match &self.cut {
            Cut::Spare(spare, free) => (*spare, free),
            &Cut::Cell(cell) => {
                return Some((
                    problem.narrowed_first(cell, nth as u32 + 1)?,
                    by.filter(|&by| by != cell),
                ));
            }
        };
        let mut kept: Vec<_> = problem.pins.values().copied().collect();
        for (at, &rank) in free.iter().enumerate() {
            let without = spare.checked_sub(1).and_then(|more| choose(free.len() - at - 1, more));
            match without.unwrap_or(0) {
                without if nth < without => spare -= 1,
                without => {
                    nth -= without;
                    kept.push(rank);
                }
            }
        }
        let numbers = Numbers::new(kept.into_iter().map(|rank| problem.numbers.at(rank))).ok()?;
        Some((problem.on(problem.board.clone(), numbers).ok()?, by))
    }

    /// Changes with the way in which the count is cut.
    fn fingerprint(&self) -> u32 {
        crc32fast::hash(format!("{:?}", self.cut).as_bytes())
    }

    fn add(&self, nth: u64, sums: &mut [i128], runner: &Runner) -> Result<()> {
        let Some((problem, by)) = self.part(nth) else { return Ok(()) };
        let (query, mut tally) = (Query { by, ..Query::whole(&problem) }, Tally::default());
        query.choose(&runner.cancel)?.run(runner, &mut tally, &mut |_| Ok(Flow::More))?;
        let counts = match (by, self.by) {
            (Some(_), _) => {
                let ranks = self.problem.numbers.ranks(problem.numbers.as_slice());
                ranks.into_iter().map(|rank| rank as usize - 1).zip(tally.by).collect()
            }
            (None, Some(_)) => vec![(nth as usize, tally.fillings)],
            (None, None) => vec![(0, tally.fillings)],
        };
        for (at, count) in counts {
            // With room for the sum of all parts.
            let count =
                i128::try_from(count).ok().filter(|&it| it <= i128::MAX / i128::from(self.len));
            sums[at] += count.ok_or_else(|| {
                Error::refused(
                    "a sum of counts is exact up to 2^127, and this one may be above that",
                )
            })?;
        }
        Ok(())
    }
}

impl Procedure for Parts {
    fn name(&self) -> &'static str {
        self.method
    }

    fn split(&self) -> String {
        format!("{} in parts {:08x}", self.method, self.fingerprint())
    }

    fn run(
        &self,
        query: Query,
        runner: &Runner,
        tally: &mut Tally,
        watcher: Watcher,
    ) -> Result<()> {
        terms::count(&Sum(self, runner), query, runner, tally, watcher)
    }
}

/// Parts, and the runner that counts each.
struct Sum<'a>(&'a Parts, &'a Runner);

impl Terms for Sum<'_> {
    fn tasks(&self) -> usize {
        self.0.len as usize
    }

    fn nanoseconds_before(&self, task: usize) -> f64 {
        task as f64
    }

    fn divisor(&self) -> u128 {
        1
    }

    fn fingerprint(&self) -> u32 {
        self.0.fingerprint()
    }

    fn most_workers(&self) -> usize {
        if self.0.each > LARGE { 1 } else { usize::MAX }
    }

    fn worker(&self, _: Isa, workers: usize) -> Worker<'_> {
        let Self(parts, runner) = *self;
        let mut runner = if workers > 1 { runner.child().alone() } else { runner.child() };
        Box::new(move |task, sums, cancel| {
            runner.cancel = cancel.clone();
            parts.add(survey::scattered(task as u64, parts.len), sums, &runner)
        })
    }
}

#[cfg(test)]
mod tests;
