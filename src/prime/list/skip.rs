//! Finds the filling at any place in a listing, by counting those before it.

use crate::prime::count::Query;
use crate::prime::mask::{self, ANY};
use crate::prime::search::{Estimate, Plan, Search, Span, Walk};
use crate::prime::{Method, Problem, Tally};
use crate::run::{Flow, Route};
use crate::{Result, Runner};

/// Fewer fillings than this are passed in row order, in a few milliseconds.
const FEW: u128 = 1 << 12;
/// On larger boards a count in the best order gains too little to repeat it for every cell.
const MOST_CELLS: usize = 12;

pub(super) enum Landing {
    /// The bound with just so many fillings before it.
    Bound(Vec<u32>),
    /// There are only so many fillings.
    Only(u128),
}

/// Where the listing goes on after `skip` fillings.
pub(super) fn find(runner: &Runner, problem: &Problem, skip: u128) -> Result<Landing> {
    if skip == 0 {
        return Ok(Landing::Bound(Vec::new()));
    }
    let problem = problem.clone().with_method(Method::Auto);
    let (plan, whole) = (Plan::in_rows(&problem), Query::whole(&problem));
    if whole.uses_formula().unwrap_or(false)
        && skip >= FEW
        && skip as f64 > Estimate::rough(&plan, &runner.cancel)?.fillings() / 2.0
        && let total = problem.count(runner)?
        && total <= skip
    {
        return Ok(Landing::Only(total));
    }
    runner.progress.begin("fillings skipped", Some(skip));
    let mut seeker = Seeker { runner, plan: &plan, skip, passed: 0, bound: Vec::new() };
    let few = match plan.depth() {
        ..=MOST_CELLS => FEW,
        // A count over subsets costs about as much as passing so many.
        cells if whole.is_chain() => 1 << (cells - 2),
        _ => u128::MAX,
    };
    let found = seeker.settle_cells(few)? && seeker.pass_in_rows()?;
    Ok(if found { Landing::Bound(seeker.bound) } else { Landing::Only(seeker.passed) })
}

struct Seeker<'a> {
    runner: &'a Runner,
    plan: &'a Plan,
    skip: u128,
    /// The fillings before `bound`.
    passed: u128,
    bound: Vec<u32>,
}

impl Seeker<'_> {
    /// Shows that `more` fillings were counted past the bound, and tells whether that is too many.
    fn report(&self, more: u128) -> Flow {
        let counted = self.passed + more;
        self.runner.progress.update(|now| now.done = now.done.max(counted.min(self.skip)));
        if counted > self.skip { Flow::Enough } else { Flow::More }
    }

    /// Finds the first cells one by one, from the count for each of a cell's numbers, until `few`
    /// are left to pass. False if the fillings run out.
    fn settle_cells(&mut self, few: u128) -> Result<bool> {
        let (mut problem, mut walk) = (self.plan.problem.clone(), Walk::<ANY>::new(self.plan));
        while self.skip - self.passed > few && self.bound.len() + 1 < self.plan.depth() {
            let (cell, candidates) = (self.bound.len(), walk.jump(&self.bound));
            let number = if mask::len(candidates) == 1 {
                mask::numbers(candidates).next()
            } else {
                self.pass_numbers(&problem, cell)?
            };
            let Some(next) = number.and_then(|number| problem.narrowed(cell, number)) else {
                return Ok(false);
            };
            problem = next;
            self.bound.extend(number);
        }
        Ok(true)
    }

    /// Passes each number of `cell` whose fillings are all skipped, and gives the next.
    fn pass_numbers(&mut self, problem: &Problem, cell: usize) -> Result<Option<u32>> {
        let (query, mut tally) =
            (Query { by: Some(cell), ..Query::whole(problem) }, Tally::default());
        query.run(&self.runner.child(), &mut tally, &mut |so_far| {
            Ok(self.report(so_far.fillings))
        })?;
        for (number, count) in (1..).zip(tally.by) {
            if self.passed + count > self.skip {
                return Ok(Some(number));
            }
            self.passed += count;
        }
        Ok(None)
    }

    /// Counts on in the listing's own order, up to the very filling. False if they run out.
    fn pass_in_rows(&mut self) -> Result<bool> {
        let (search, mut flow) = (Search { plan: self.plan, style: None, key: None }, Flow::More);
        let (aside, from) = (self.runner.child(), self.bound.clone());
        search.run(&aside, &Span::default(), from, Route::default(), |_, gathered, _| {
            flow = self.report(gathered.fillings);
            if flow == Flow::More {
                (self.passed, self.bound) = (self.passed + gathered.fillings, gathered.next);
            }
            Ok(flow)
        })?;
        Ok(flow == Flow::Enough && self.pass_one_by_one())
    }

    /// Goes through the one block that holds the filling.
    fn pass_one_by_one(&mut self) -> bool {
        let mut walk = Walk::<ANY>::new(self.plan);
        walk.seek(&self.bound);
        loop {
            if walk.placed().len() + 1 == self.plan.depth() {
                while let Some(last) = mask::pop(walk.untried()) {
                    if self.passed == self.skip {
                        self.bound = [walk.placed(), &[last]].concat();
                        return true;
                    }
                    self.passed += 1;
                }
            }
            if !walk.step() {
                return false;
            }
        }
    }
}
