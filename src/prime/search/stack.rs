//! Depth-first search over an explicit stack of states.

use super::report::Report;
use super::{Branch, Plan};
use crate::Result;

const EMPTY: u32 = 0;

/// A number to try in a cell.
struct State {
    cell: usize,
    number: u32,
}

pub(super) fn search(plan: &Plan, branch: &Branch, report: &mut Report) -> Result<()> {
    let (ranges, problem) = (branch.pinned_ranges(plan), &plan.problem);
    let mut used = vec![false; plan.problem.max as usize + 1];
    let (mut grid, mut filled) = (vec![EMPTY; problem.cells()], 0);
    // The largest number goes in first, so that the smallest comes out first.
    let mut stack: Vec<_> =
        ranges[0].clone().rev().map(|number| State { cell: 0, number }).collect();
    while let Some(State { cell, number }) = stack.pop() {
        for stale in &mut grid[cell..filled] {
            used[*stale as usize] = false;
            *stale = EMPTY;
        }
        (grid[cell], used[number as usize], filled) = (number, true, cell + 1);
        report.visit(&grid[..filled])?;
        let (earlier, suits) =
            (&plan.levels[cell], |&other: &usize| problem.suit(grid[other], number));
        let rises = |&other: &usize| grid[other] < number;
        if !earlier.beside.iter().all(suits) || !earlier.above.iter().all(rises) {
            continue;
        }
        let Some(range) = ranges.get(filled) else {
            report.filling(&grid);
            continue;
        };
        let unused = range.clone().rev().filter(|&number| !used[number as usize]);
        stack.extend(unused.map(|number| State { cell: filled, number }));
    }
    Ok(())
}
