//! Counts a small board at a large N by merging cells. `docs/prime-methods.md` derives it.
//!
//! ```text
//! board ──▶ derive ──▶ order ──▶ program ──▶ agenda ──▶ task, over values and matrix
//! graphs    merged     steps     shared      tasks    exact sums
//!           boards     for each  nodes
//! ```

mod agenda;
mod board;
mod cost;
mod derive;
mod graph;
mod matrix;
mod nodes;
mod order;
mod program;
mod task;
#[cfg(test)]
mod tests;
mod values;

use super::Query;
use super::offer::{Offer, Way};
use super::terms::{Terms, Worker};
use crate::prime::partners::Partners;
use crate::{Cancel, Isa, Result};
use agenda::{Agenda, MEMORY};
use board::Board;
use values::Values;

/// Planning takes about this many nanoseconds times the square root of the number of partitions.
const PLANNING: f64 = 1e5;

/// Plans the count, unless even that would take longer than `to_beat` nanoseconds.
pub(super) fn offer(query: Query, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
    let Query { problem, by, .. } = query;
    let unfit = |why: &str| Ok(Offer::Unfit(format!("merging cells {why}")));
    let partners = Partners::new(problem);
    if !problem.board.painting().is_connected {
        return unfit("takes only a board in one piece");
    }
    let Some(partitions) = board::partitions(problem, &partners) else {
        return unfit("takes up to 13 free cells, or 16 if all sums are odd");
    };
    let Some(divisor) = problem.fillings_per_kept_by(by) else {
        return Ok(
            query.decline("merging cells splits a `distinct` count only by a cell that it can pin")
        );
    };
    if PLANNING * partitions.sqrt() > to_beat {
        return Ok(Offer::Slower);
    }
    let counts = board::partner_counts(&partners, problem.max, cancel)?;
    if !board::is_exact(problem, counts.0) {
        return unfit("is exact while its sums stay below 2^127, and at this N they may not");
    }
    let pin = by.and_then(|cell| problem.pins.get(&cell));
    let board = Board::new(problem, partners, counts, by.filter(|_| pin.is_none()));
    let Some(agenda) = Agenda::new(board, cancel)? else {
        return unfit("would need too many terms for these pins");
    };
    let mut before = vec![0.0];
    agenda.tasks.iter().for_each(|task| before.push(before[before.len() - 1] + task.nanoseconds));
    let total_at = pin.map_or(0, |&number| number as usize - 1);
    Ok(Offer::Made(
        before[agenda.tasks.len()],
        Way::Terms(Box::new(Merged { agenda, before, divisor, total_at })),
    ))
}

struct Merged {
    agenda: Agenda,
    /// The nanoseconds before each task, and before the end.
    before: Vec<f64>,
    divisor: u128,
    /// The sum that takes a count with no open vertex: the first, or that of a pinned cell's number.
    total_at: usize,
}

impl Terms for Merged {
    fn tasks(&self) -> usize {
        self.agenda.tasks.len()
    }

    fn nanoseconds_before(&self, task: usize) -> f64 {
        self.before[task]
    }

    fn divisor(&self) -> u128 {
        self.divisor
    }

    fn fingerprint(&self) -> u32 {
        self.agenda.fingerprint()
    }

    fn most_workers(&self) -> usize {
        let bytes = self.agenda.tasks.iter().map(|task| task.bytes).fold(0.0, f64::max);
        ((MEMORY / (bytes + Values::own_bytes(&self.agenda))) as usize).max(2)
    }

    fn worker(&self, isa: Isa, workers: usize) -> Worker<'_> {
        let mut values = Values::new(&self.agenda, isa);
        let room = MEMORY / workers as f64 - Values::own_bytes(&self.agenda);
        Box::new(move |task, sums, cancel| {
            let task = &self.agenda.tasks[task];
            values.begin(task, room - task.bytes, cancel);
            task::add(&self.agenda, task, &mut values, &mut sums[self.total_at..])
        })
    }
}
