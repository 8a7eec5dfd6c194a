//! Finds the filling at any place in a listing, by counting those before it.

use super::steps::{self, FEW};
use crate::prime::count::Query;
use crate::prime::mask::{self, ANY};
use crate::prime::search::{Estimate, Plan, Search, Span, Walk};
use crate::prime::{Method, Problem, Tally};
use crate::run::{Flow, Route};
use crate::{Result, Runner};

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
    let plan = Plan::for_listing(&problem, &runner.cancel)?;
    if Query::whole(&problem).is_for_formula()
        && skip >= FEW
        && skip as f64 > Estimate::rough(&plan, &runner.cancel)?.fillings() / 2.0
        && let total = problem.count(runner)?
        && total <= skip
    {
        return Ok(Landing::Only(total));
    }
    let mut seeker = Seeker { runner, plan: &plan, skip, passed: 0, bound: Vec::new() };
    seeker.show_stage();
    let found = seeker.settle_cells()? && seeker.pass_in_rows()?;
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
    fn show_stage(&self) {
        self.runner.progress.begin("fillings skipped", Some(self.skip));
        self.report(0);
    }

    /// Shows that `more` fillings were counted past the bound, and tells whether that is too many.
    fn report(&self, more: u128) -> Flow {
        let counted = self.passed + more;
        self.runner.progress.update(|now| now.done = now.done.max(counted.min(self.skip)));
        if counted > self.skip { Flow::Enough } else { Flow::More }
    }

    /// Finds the first cells one by one, from the count for each of a cell's numbers, while that is
    /// quicker than passing the rest in rows. False if the fillings run out.
    fn settle_cells(&mut self) -> Result<bool> {
        let (mut problem, mut walk) = (self.plan.problem.clone(), Walk::<ANY>::new(self.plan));
        while self.skip - self.passed > FEW && self.bound.len() + 1 < self.plan.depth() {
            let (cell, candidates) = (self.bound.len(), walk.jump(&self.bound));
            let number = if mask::len(candidates) <= 1 {
                mask::numbers(candidates).next()
            } else if let Some(counts) = self.counts(&problem, cell)? {
                self.pass_numbers(counts)
            } else {
                break;
            };
            let Some(next) = number.and_then(|number| problem.narrowed(cell, number)) else {
                return Ok(false);
            };
            problem = next;
            self.bound.extend(number);
        }
        Ok(true)
    }

    /// The fillings with each number in `cell`, at least up to the one that is not skipped whole.
    fn counts(&self, problem: &Problem, cell: usize) -> Result<Option<Vec<u128>>> {
        let wanted = (self.skip - self.passed) as f64;
        let portion = |estimate: &Estimate| wanted / estimate.fillings_or_guess();
        let Some(choice) = steps::count_by(self.runner, problem, cell, portion)? else {
            return Ok(None);
        };
        let mut tally = Tally::default();
        if choice.is_search() {
            let mut watcher = |so_far: &Tally| Ok(self.report(so_far.fillings));
            choice.run(&self.runner.child(), &mut tally, &mut watcher)?;
        } else {
            // These have no count to show before their end, but progress of their own.
            let is_past = |so_far: &Tally| self.passed + so_far.fillings > self.skip;
            let flow = |so_far: &Tally| if is_past(so_far) { Flow::Enough } else { Flow::More };
            let in_order = choice.counts_in_order();
            choice.run(self.runner, &mut tally, &mut |so_far| {
                Ok(if in_order { flow(so_far) } else { Flow::More })
            })?;
            self.show_stage();
        }
        Ok(Some(tally.by))
    }

    /// Passes each number whose fillings are all skipped, and gives the next.
    fn pass_numbers(&mut self, counts: Vec<u128>) -> Option<u32> {
        for (number, count) in (1..).zip(counts) {
            if self.passed + count > self.skip {
                return Some(number);
            }
            self.passed += count;
        }
        None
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
