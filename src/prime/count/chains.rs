//! Hands paths and rings that use every number to the count over subsets.

use super::{Query, Tally, Watcher, subsets};
use crate::prime::search::Plan;
use crate::prime::{Method, Problem, mask};
use crate::run::Flow;
use crate::{Result, Runner};

pub(super) fn fits(problem: &Problem) -> bool {
    let Problem { shape, max, method, .. } = *problem;
    let is_one_line = shape.rows == 1 || shape.columns == 1;
    method == Method::Auto && is_one_line && shape.cells() == max as usize && max <= u64::BITS
}

/// Counts afresh. False, with nothing counted, if search must do it.
pub(super) fn count(
    query: Query,
    runner: &Runner,
    tally: &mut Tally,
    watcher: Watcher,
) -> Result<bool> {
    let problem = query.problem;
    let blank = Tally { by: vec![0; tally.by.len()], ..Tally::default() };
    *tally = blank.clone();
    let Some(cell) = query.by else {
        let all = over_subsets(&problem.clone().with_distinct(false), runner)?;
        tally.fillings = all.unwrap_or(0) / problem.fillings_per_kept();
        return Ok(all.is_some());
    };
    runner.progress.begin("values", Some(problem.max.into()));
    for number in 1..=problem.max {
        let count = match problem.narrowed(cell, number) {
            Some(narrowed) => over_subsets(&narrowed, &runner.child())?,
            None => Some(0),
        };
        let Some(count) = count else {
            *tally = blank;
            return Ok(false);
        };
        tally.by[number as usize - 1] = count;
        tally.fillings += count;
        tally.share = f64::from(number) / f64::from(problem.max);
        runner.progress.advance(1);
        if watcher(tally)? == Flow::Enough {
            break;
        }
    }
    Ok(true)
}

fn over_subsets(problem: &Problem, runner: &Runner) -> Result<Option<u128>> {
    let plan = Plan::in_rows(problem);
    let mut allowed = plan.domains.clone();
    if allowed.contains(&0) {
        return Ok(Some(0));
    }
    // Subsets know no order between cells, but against a known number it is a mere mask.
    for (smaller, larger) in problem.rising_pairs() {
        let known = |cell: usize| {
            plan.domains[cell].is_power_of_two().then(|| plan.domains[cell].ilog2() + 1)
        };
        match (known(smaller), known(larger)) {
            (Some(number), _) => mask::keep(&mut allowed[larger..=larger], number + 1..=u32::MAX),
            (_, Some(number)) => mask::keep(&mut allowed[smaller..=smaller], 1..=number - 1),
            _ => return Ok(None),
        }
    }
    let all = mask::full(problem.max)[0];
    let beside = |number: u32| plan.partners.of::<1>(number)[0] & all & !(1 << (number - 1));
    let neighbours: Vec<_> = (1..=problem.max).map(beside).collect();
    subsets::count(runner, &neighbours, &allowed, problem.shape.ring)
}
