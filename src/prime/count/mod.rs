//! Counts fillings. Each method has a module, and `choose` picks among them.

mod chains;
mod choice;
mod choose;
mod classes;
mod formula;
mod frontier;
mod halves;
mod job;
mod merged;
mod minors;
mod offer;
mod parts;
mod place;
mod rows;
mod search;
mod sets;
mod small;
mod subsets;
mod survey;
mod tactics;
mod terms;
#[cfg(test)]
mod tests;
mod turn;

use std::ops::Range;

use super::{Cell, Problem};
use crate::run::{Flow, Outcome, Shard};
use crate::{Error, Result, Runner, Totals};
pub(super) use choice::Choice;
pub use job::Counting;
use terms::Partial;

/// What a count or a listing has found.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// How many fillings.
    pub fillings: u128,
    /// The nodes that a search has visited.
    pub nodes: u128,
    /// About what share of the work is done. It is 1 at the end.
    pub(super) share: f64,
    /// The fillings with each number, by rank, in the cell that the count is split by.
    pub(super) by: Vec<u128>,
    /// The bound before which a search has counted all.
    next: Vec<u32>,
    /// The centres that the formula has yet to count, once it has begun.
    centres: Option<Vec<Range<u32>>>,
    /// The sums so far of a count by inclusion and exclusion. `fillings` is 0 until they are whole.
    partial: Option<Partial>,
    methods: Vec<String>,
    /// How many counts a table has, or 0 for a single one.
    counts: u64,
}

impl Tally {
    pub(super) fn of(fillings: u128, method: &str) -> Self {
        Self { fillings, share: 1.0, methods: vec![method.to_owned()], ..Self::default() }
    }

    pub(super) fn of_picture(fillings: u128) -> Self {
        Self { fillings, ..Self::default() }
    }

    /// The methods that made the counts or drew the samples, such as `formula` or `search`.
    pub fn methods(&self) -> &[String] {
        &self.methods
    }

    /// Whether this is of a shard whose lines hold sums of signed terms, which mean something only
    /// once all shards are merged. They are not among the `fillings`.
    pub fn is_signed_share(&self) -> bool {
        self.partial.is_some()
    }

    /// The number below which a search has counted all of the cell that the count is split by.
    pub(super) fn searched_up_to(&self) -> u32 {
        self.next.first().copied().unwrap_or(0)
    }
}

impl Outcome for Tally {
    fn totals(&self) -> Totals {
        let Self { fillings: items, nodes, counts, .. } = *self;
        Totals { items, unit: "fillings".to_owned(), nodes, counts, ..Totals::default() }
    }

    fn recall(totals: &Totals) -> Self {
        Self { fillings: totals.items, nodes: totals.nodes, share: 1.0, ..Self::default() }
    }
}

/// For a checkpoint that passes its checksum, but that no run of this count can have written.
fn impossible_place() -> Error {
    Error::refused(
        "the checkpoint does not fit this count; remove its .gridmill file to start over",
    )
}

/// Hears of each step of a count, and may end it.
pub(super) type Watcher<'a> = &'a mut dyn FnMut(&Tally) -> Result<Flow>;

/// Which count to make.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub problem: &'a Problem,
    /// The cell to split the count by.
    pub by: Option<usize>,
    pub shard: Shard,
    /// About how much of the count is wanted, from the cell's smallest number on. Only a search
    /// gains from wanting less than 1.
    pub portion: f64,
}

impl Problem {
    /// The exact number of fillings.
    pub fn count(&self, runner: &Runner) -> Result<u128> {
        let mut tally = Tally::default();
        self.count_into(runner, &mut tally)?;
        Ok(tally.fillings)
    }

    /// The number of fillings with the smallest number in `cell`, with the next, and so on.
    ///
    /// ```
    /// use gridmill::Runner;
    /// use gridmill::prime::{Cell, Problem};
    ///
    /// let path = Problem::new("1x2".parse()?, 4)?;
    /// assert_eq!(path.count_by(&Runner::new(), Cell::new(1, 1))?, [2, 2, 2, 2]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn count_by(&self, runner: &Runner, cell: Cell) -> Result<Vec<u128>> {
        let query = Query { by: Some(self.shape().index(cell)?), ..Query::whole(self) };
        let mut tally = Tally::default();
        query.run(runner, &mut tally)?;
        Ok(tally.by)
    }

    /// Counts into a new `tally`, which also tells how far a cancelled run came.
    pub(super) fn count_into(&self, runner: &Runner, tally: &mut Tally) -> Result<()> {
        Query::whole(self).run(runner, tally)
    }
}

impl<'a> Query<'a> {
    pub fn whole(problem: &'a Problem) -> Self {
        Self { problem, by: None, shard: Shard::WHOLE, portion: 1.0 }
    }

    /// Whether the formula makes this count.
    pub fn is_for_formula(self) -> bool {
        formula::fits(self)
    }

    fn run(self, runner: &Runner, tally: &mut Tally) -> Result<()> {
        let choice = self.choose(&runner.cancel)?;
        choice.announce(runner);
        choice.run(runner, tally, &mut |_| Ok(Flow::More))
    }
}
