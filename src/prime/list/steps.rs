//! Whether a way into the listing goes on by a count for the next cell, or by passing fillings.

use crate::prime::Problem;
use crate::prime::count::{Choice, Query};
use crate::prime::search::{Estimate, Plan, Search};
use crate::{Result, Runner};

/// Fewer fillings than this are passed in row order, which is quicker than planning a count.
pub(super) const FEW: u128 = 1 << 12;

/// The count of `problem` by `cell`, unless it is quicker to pass the `portion` of its fillings
/// that is wanted in row order. The cells before `cell` are pinned.
pub(super) fn count_by<'a>(
    runner: &Runner,
    problem: &'a Problem,
    cell: usize,
    portion: impl FnOnce(&Estimate) -> f64,
) -> Result<Option<Choice<'a>>> {
    let plan = Plan::in_rows(problem);
    let estimate = Estimate::rough(&plan, &runner.cancel)?;
    let portion = portion(&estimate).min(1.0);
    let in_rows = portion * Search { plan: &plan, style: None, key: None }.nanoseconds(&estimate);
    let query = Query { by: Some(cell), portion, ..Query::whole(problem) };
    let choice = query.choose_within(in_rows, &runner.cancel)?.filter(|choice| {
        // While little of its tree is wanted, a search starts over for cell after cell.
        let repeats = if choice.is_search() && portion < 0.01 { plan.depth() / 2 } else { 1 };
        choice.nanoseconds * (repeats as f64) < in_rows
    });
    match &choice {
        Some(choice) => choice.announce(runner),
        None => query.announce_search(in_rows, runner),
    }
    Ok(choice)
}
