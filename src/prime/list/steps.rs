//! Whether a way into the listing goes on by a count for the next cell, or by passing fillings.

use crate::prime::Problem;
use crate::prime::count::{Choice, Query};
use crate::prime::search::{Estimate, Plan, Search};
use crate::{Result, Runner};

/// Fewer fillings than this are passed in row order, which is quicker than planning a count.
pub(super) const FEW: u128 = 1 << 12;
/// With more free cells, a search in the best order gains too little to repeat it for every cell,
/// unless over this portion of the fillings is wanted, so that each repeat is much shorter.
const SMALL_BOARD: usize = 12;
const MUCH: f64 = 0.01;

/// The count of `problem` by `cell`, unless it is quicker to pass the `portion` of its fillings
/// that is wanted in row order. The cells before `cell` are pinned.
pub(super) fn count_by<'a>(
    runner: &Runner,
    problem: &'a Problem,
    cell: usize,
    portion: impl FnOnce(&Estimate) -> f64,
) -> Result<Option<Choice<'a>>> {
    let plan = Plan::for_listing(problem, &runner.cancel)?;
    let estimate = Estimate::rough(&plan, &runner.cancel)?;
    let portion = portion(&estimate).min(1.0);
    let in_rows = portion * Search { plan: &plan, style: None, key: None }.nanoseconds(&estimate);
    let query = Query { by: Some(cell), portion, ..Query::whole(problem) };
    // A sample that has died out tells too little to give up row order for another search.
    let is_known = estimate.fillings() > 0.0;
    let may_search =
        plan.depth() - problem.pins.len() <= SMALL_BOARD || (is_known && portion > MUCH);
    let choice = query.choose_within(in_rows, &runner.cancel)?;
    let choice = choice.filter(|choice| may_search || !choice.is_search());
    match &choice {
        Some(choice) => choice.announce(runner),
        None if is_known => query.announce_search(in_rows, runner),
        None => {}
    }
    Ok(choice)
}
