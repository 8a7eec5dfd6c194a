//! The textbook loop: extend to the next cell, or change to the next number, or back up.

use super::report::Report;
use super::{Branch, Plan};
use crate::Result;

pub(super) fn search(plan: &Plan, branch: &Branch, report: &mut Report) -> Result<()> {
    let (ranges, problem) = (branch.pinned_ranges(plan), &plan.problem);
    let mut used = vec![false; plan.problem.max as usize + 1];
    let mut numbers = vec![0; ranges.len()];
    let (mut cell, mut from) = (0, *ranges[0].start());
    loop {
        let Some(number) = (from..=*ranges[cell].end()).find(|&n| !used[n as usize]) else {
            if cell == 0 {
                return Ok(());
            }
            cell -= 1;
            used[numbers[cell] as usize] = false;
            from = numbers[cell] + 1;
            continue;
        };
        numbers[cell] = number;
        from = number + 1;
        report.visit(&numbers[..=cell])?;
        let earlier = &plan.levels[cell];
        let fits = earlier.beside.iter().all(|&other| problem.suit(numbers[other], number))
            && earlier.above.iter().all(|&other| numbers[other] < number);
        if fits && cell + 1 == numbers.len() {
            report.filling(&numbers);
        } else if fits {
            used[number as usize] = true;
            cell += 1;
            from = *ranges[cell].start();
        }
    }
}
