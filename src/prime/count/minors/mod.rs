//! Counts rings and paths of all their numbers by determinants and permanents. See
//! `docs/prime-methods.md`.
//!
//! `forms` writes a count as sums over the minors of a matrix, and `tasks` cuts those up. A
//! task gives each row to the determinant or to the permanent: the first rows in `outer`, and the
//! last, where nearly all the time goes, in `lanes` and `last_row`.

mod colex;
mod entry;
mod forms;
mod lanes;
mod last_row;
mod order;
mod outer;
mod tables;
mod tasks;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::Query;
use super::offer::{Offer, Way};
use super::terms::{self, Terms};
use crate::prime::Problem;
use crate::prime::partners::Partners;
use crate::run::memory;
use crate::{Cancel, Error, Isa, Result};
use forms::Line;
use tasks::Minors;

/// Workers share this much memory, unless the count would then take longer than [`BRIEF`].
const MODEST_BYTES: f64 = 9e8;
const BRIEF: f64 = 60e9;

/// Why minors cannot make a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Obstacle {
    EvenSum,
    InnerPin,
    TooLarge,
}

pub(super) fn offer(query: Query, _: f64, cancel: &Cancel) -> Result<Offer> {
    if !query.problem.board.is_line() || !query.problem.uses_every_number() {
        return Ok(query.decline("minors count only a ring or a path of all its numbers"));
    }
    cancel.check()?;
    let why = match Counts::new(query) {
        Ok(counts) => return Ok(Offer::Made(counts.nanoseconds(), Way::Terms(Box::new(counts)))),
        Err(Obstacle::EvenSum) => {
            "minors need sums that are all odd, or other classes of numbers that take turns, and here sums may be even"
        }
        Err(Obstacle::InnerPin) => {
            "minors take pins, and a cell to split by, only in a run at each end of a path or in \
             one run on a ring, with at most one cell left out"
        }
        Err(Obstacle::TooLarge) => "minors are exact up to 2^126, and this count may be above that",
    };
    Ok(Offer::Unfit(why.into()))
}

/// The counts that make up a query: one, or one for each number of a cell.
struct Counts {
    /// Each with the sums that it is added to.
    counts: Vec<(Range<usize>, Minors)>,
    /// A count, a task of it, and the nanoseconds up to the end of that task.
    tasks: Vec<(usize, usize, f64)>,
    divisor: u128,
}

impl Counts {
    fn new(Query { problem, by, .. }: Query) -> Result<Self, Obstacle> {
        if Partners::new(problem).alternating().is_none() {
            return Err(Obstacle::EvenSum);
        }
        if problem.max > u64::BITS {
            return Err(Obstacle::TooLarge);
        }
        let plain = problem.clone().with_distinct(false);
        let (problem, per_kept) = match problem.fillings_per_kept_by(by) {
            Some(per_kept) => (&plain, per_kept),
            None => (problem, 1),
        };
        let numbers = problem.max as usize;
        let is_plain_ring =
            problem.board.is_ring() && problem.pins.is_empty() && problem.rising_pairs().is_empty();
        let mut counts = Vec::new();
        match by {
            None => counts.extend(cases(problem, per_kept)?.into_iter().map(|count| (0..1, count))),
            // A ring can be turned until any number is in the cell.
            Some(_) if is_plain_ring => {
                counts.push((0..numbers, Minors::of_line(&line(problem), numbers as u128)?));
            }
            Some(cell) => {
                for number in 0..numbers {
                    if let Some(narrowed) = problem.narrowed(cell, number as u32 + 1) {
                        let cases = cases(&narrowed, per_kept)?.into_iter();
                        counts.extend(cases.map(|count| (number..number + 1, count)));
                    }
                }
            }
        }
        let (mut tasks, mut time) = (Vec::new(), 0.0);
        for (at, (_, count)) in counts.iter().enumerate() {
            for task in 0..count.tasks() {
                time += count.nanoseconds(task);
                tasks.push((at, task, time));
            }
        }
        // Where there are several, they are powers of two, so the largest is a multiple of all.
        let divisor = counts.iter().map(|(_, count)| count.divisor()).max().unwrap_or(1);
        let sharing =
            |to: &Range<usize>| counts.iter().filter(|other| other.0 == *to).count() as u128;
        if counts
            .iter()
            .any(|(to, count)| !count.fits_times(divisor / count.divisor() * sharing(to)))
        {
            return Err(Obstacle::TooLarge);
        }
        Ok(Self { counts, tasks, divisor })
    }

    fn nanoseconds(&self) -> f64 {
        self.nanoseconds_before(self.tasks.len())
    }
}

/// Counts that add up to the problem's. Where one free cell stands between a pin and the end or the
/// other pins, there is one for each number in that cell.
fn cases(problem: &Problem, per_kept: u128) -> Result<Vec<Minors>, Obstacle> {
    let whole = line(problem);
    if whole.cases().err() != Some(Obstacle::InnerPin) {
        return Ok(vec![Minors::of_line(&whole, per_kept)?]);
    }
    let split_at = |cell| {
        let narrowed = (1..=problem.max).filter_map(|number| problem.narrowed(cell, number));
        let lines = narrowed.map(|narrowed| line(&narrowed));
        lines.map(|line| line.cases().is_ok().then_some(line)).collect::<Option<Vec<_>>>()
    };
    let lines = (0..whole.allowed.len()).find_map(split_at).ok_or(Obstacle::InnerPin)?;
    lines.iter().map(|line| Minors::of_line(line, per_kept)).collect()
}

/// The problem as masks. It has at most 64 numbers, of two classes that take turns.
fn line(problem: &Problem) -> Line {
    let (max, all) = (problem.max, u64::MAX >> (u64::BITS - problem.max));
    let partners = Partners::new(problem);
    let (neighbours, odd) =
        (partners.in_words(), partners.alternating().map_or(0, |class| class[0]));
    let pin = |cell| problem.pins.get(&cell).map_or(all, |number| 1 << (number - 1));
    let mut allowed: Vec<u64> = (0..max as usize).map(pin).collect();
    let mut rising = problem.rising_pairs();
    if rising.iter().filter(|&&(smaller, _)| smaller == 0).count() + 1 == allowed.len() {
        allowed[0] &= 1;
    }
    // Against a known number, an order is a mere mask.
    rising.retain(|&(smaller, larger)| {
        let (low, high) = (allowed[smaller], allowed[larger]);
        if low.is_power_of_two() {
            allowed[larger] &= !(low | (low - 1));
        } else if high.is_power_of_two() {
            allowed[smaller] &= high - 1;
        }
        !low.is_power_of_two() && !high.is_power_of_two()
    });
    Line { neighbours, odd, allowed, ring: problem.board.is_ring(), rising }
}

impl Terms for Counts {
    fn tasks(&self) -> usize {
        self.tasks.len()
    }

    fn nanoseconds_before(&self, task: usize) -> f64 {
        task.checked_sub(1).map_or(0.0, |last| self.tasks[last].2)
    }

    fn divisor(&self) -> u128 {
        self.divisor
    }

    fn fingerprint(&self) -> u32 {
        let each: Vec<_> =
            self.counts.iter().map(|(to, count)| (to.start, count.fingerprint())).collect();
        crc32fast::hash(format!("{each:?}").as_bytes())
    }

    fn most_workers(&self) -> usize {
        let each = self.counts.iter().map(|(_, count)| count.bytes()).fold(1.0, f64::max);
        let wanted = MODEST_BYTES.max(each * self.nanoseconds() / BRIEF);
        ((wanted.min(memory::free_bytes(wanted)) / each) as usize).max(1)
    }

    fn worker(&self, isa: Isa, _: usize) -> terms::Worker<'_> {
        let (mut worker, mut at_hand) = (outer::Worker::new(isa), None);
        Box::new(move |task, sums, cancel| {
            let (at, task, _) = self.tasks[task];
            let (to, count) = &self.counts[at];
            at_hand.take_if(|(of, _)| *of != at);
            let (_, tables) = at_hand.get_or_insert_with(|| (at, count.tables()));
            let share = count.run(task, tables, &mut worker, cancel).ok_or(Error::Cancelled)?;
            let share = share.wrapping_mul((self.divisor / count.divisor()) as i128);
            sums[to.clone()].iter_mut().for_each(|sum| *sum = sum.wrapping_add(share));
            Ok(())
        })
    }
}
