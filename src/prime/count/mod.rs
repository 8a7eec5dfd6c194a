//! Counts fillings by the best means that fits: the formula, subsets, or search.

mod chains;
mod formula;
mod job;
mod subsets;

use std::ops::Range;

use super::search::{Plan, Search, Span};
use super::{Cell, Method, Problem, Sums};
use crate::run::{Flow, Outcome, Route, Shard};
use crate::{Error, Result, Runner, Totals};
pub use job::Counting;

/// The middle cell of 3×3, in row order.
const CENTRE: usize = 4;

/// What a count or a listing has found.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// How many fillings.
    pub fillings: u128,
    /// The nodes that a search has visited.
    pub nodes: u128,
    /// About what share of the work is done. It is 1 at the end.
    pub(super) share: f64,
    /// The fillings with each number from 1 in the cell that the count is split by.
    pub(super) by: Vec<u128>,
    /// The bound before which a search has counted all.
    next: Vec<u32>,
    /// The centres that the formula has yet to count, once it has begun.
    centres: Option<Vec<Range<u32>>>,
}

impl Outcome for Tally {
    fn totals(&self) -> Totals {
        let (items, nodes) = (self.fillings, self.nodes);
        Totals { items, unit: "fillings".to_owned(), nodes, ..Totals::default() }
    }

    fn recall(totals: &Totals) -> Self {
        Self { fillings: totals.items, nodes: totals.nodes, share: 1.0, ..Self::default() }
    }
}

/// Hears of each step of a count, and may end it.
pub(super) type Watcher<'a> = &'a mut dyn FnMut(&Tally) -> Result<Flow>;

/// Which count to make.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub problem: &'a Problem,
    /// The cell to split the count by. Unless it is the formula's centre, or the method has no
    /// masks, its numbers are counted in rising order.
    pub by: Option<usize>,
    pub shard: Shard,
}

impl Problem {
    /// The exact number of fillings.
    pub fn count(&self, runner: &Runner) -> Result<u128> {
        let mut tally = Tally::default();
        self.count_into(runner, &mut tally)?;
        Ok(tally.fillings)
    }

    /// The number of fillings with 1 in `cell`, with 2, and so on.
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
        let query = Query { by: Some(self.shape.index(cell)?), ..Query::whole(self) };
        let mut tally = Tally::default();
        query.run(runner, &mut tally, &mut |_| Ok(Flow::More))?;
        Ok(tally.by)
    }

    /// Counts into a new `tally`, which also tells how far a cancelled run came.
    pub(super) fn count_into(&self, runner: &Runner, tally: &mut Tally) -> Result<()> {
        Query::whole(self).run(runner, tally, &mut |_| Ok(Flow::More))
    }
}

impl<'a> Query<'a> {
    pub fn whole(problem: &'a Problem) -> Self {
        Self { problem, by: None, shard: Shard::WHOLE }
    }

    /// Whether the formula makes this count. Refuses if it was asked for and cannot.
    pub fn uses_formula(self) -> Result<bool> {
        let Self { problem, by, .. } = self;
        let obstacle = if !problem.is_prime_grid() || !problem.pins.is_empty() {
            "counts only 3x3 with prime sums and no pins"
        } else if by.is_some_and(|cell| cell != CENTRE) {
            "splits its count only by r2c2"
        } else if matches!(problem.method, Method::Auto | Method::Formula) {
            if problem.max > formula::MAX_N {
                return Err(Error::refused(format!(
                    "3x3 can be counted up to N = {}, and {} is past that; give a smaller `n`",
                    formula::MAX_N,
                    problem.max
                )));
            }
            return Ok(true);
        } else {
            return Ok(false);
        };
        if problem.method == Method::Formula {
            return Err(Error::refused(format!("the formula {obstacle}; use `method` auto")));
        }
        Ok(false)
    }

    /// Goes on from `tally`, until all is counted or `watcher` has enough.
    pub fn run(self, runner: &Runner, tally: &mut Tally, watcher: Watcher) -> Result<()> {
        let Self { problem, by, shard } = self;
        runner.cancel.check()?;
        tally.by.resize(by.map_or(0, |_| problem.max as usize), 0);
        let mut flow = Flow::More;
        let watcher = &mut |tally: &Tally| watcher(tally).inspect(|&wish| flow = wish);
        if self.uses_formula()? {
            formula::centres::count(self, runner, tally, watcher)?;
        } else if !chains::fits(problem) || (shard.count > 1 && problem.sums != Sums::Prime) {
            self.search(runner, tally, watcher)?;
        } else if shard.index == 1 {
            // Subsets cannot be shared out. Whether they are used depends on the machine's memory,
            // and shards must agree on their parts without knowing that, so the first takes all.
            let whole = Self { shard: Shard::WHOLE, ..self };
            if !tally.next.is_empty() || !chains::count(whole, runner, tally, watcher)? {
                whole.search(runner, tally, watcher)?;
            }
        }
        if flow == Flow::More {
            tally.share = 1.0;
        }
        Ok(())
    }

    /// Like [`run`](Self::run), but always by search, whose first results come at once.
    pub fn search(self, runner: &Runner, tally: &mut Tally, watcher: Watcher) -> Result<()> {
        let Self { problem, by, shard } = self;
        let (folded, weight) = match problem.method {
            Method::Auto => problem.folded(by),
            _ => (problem.clone(), 1),
        };
        let plan = match problem.method {
            Method::Backtrack | Method::Stack => Plan::in_rows(&folded),
            _ => Plan::for_counting(&folded, by),
        };
        let key = plan.order.iter().position(|&cell| Some(cell) == by);
        let search = Search { plan: &plan, style: None, key };
        runner.progress.begin("fillings", None);
        let span = Span::of_shard(&plan, search.visited_depth(), shard, &runner.cancel)?;
        let from = span.from.clone().max(tally.next.clone());
        search.run(runner, &span, from, Route::default(), |_, gathered, share| {
            tally.fillings += weight * gathered.fillings;
            for (number, count) in gathered.by_key {
                tally.by[number as usize - 1] += weight * count;
            }
            tally.nodes += u128::from(gathered.nodes);
            (tally.next, tally.share) = (gathered.next, share);
            runner.progress.update(|now| (now.done, now.fraction) = (tally.fillings, Some(share)));
            watcher(tally)
        })
    }

    /// Whether the formula or subsets make this count, each up to its own N.
    pub fn has_shortcut(self, most_for_formula: u32, most_for_subsets: u32) -> bool {
        let max = self.problem.max;
        (max <= most_for_formula && self.uses_formula().unwrap_or(false))
            || (max <= most_for_subsets && chains::fits(self.problem))
    }

    /// Whether subsets may make this count.
    pub fn is_chain(self) -> bool {
        chains::fits(self.problem)
    }
}
