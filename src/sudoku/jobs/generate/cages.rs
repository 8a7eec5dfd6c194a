//! Draws the cages of a killer sudoku on a full grid.
//!
//! Each cell starts as a cage of its own, which leaves one solution. Neighbouring cages then merge,
//! in a random order, as long as no digit repeats in one and the solution stays the only one.

use crate::Result;
use crate::dice::Dice;
use crate::sudoku::rules::geometry::{SIDE_BY_SIDE, pairs_apart};
use crate::sudoku::rules::{Constraint, Rule, Rules};

/// The most cells in a cage. Larger cages make harder puzzles, whose proofs take longer.
const LARGEST: usize = 5;

/// Cages that cover this `solution`. `is_unique` says whether some leave no other one.
pub(super) fn draw(
    solution: &[u8],
    dice: &mut Dice,
    mut is_unique: impl FnMut(&Rules) -> Result<bool>,
) -> Result<Rules> {
    let side = solution.len().isqrt();
    // Each cell has the first cell of its cage.
    let mut heads: Vec<_> = (0..solution.len()).collect();
    let mut borders: Vec<_> =
        pairs_apart(side, SIDE_BY_SIDE).map(|pair| pair.map(usize::from)).collect();
    dice.shuffle(&mut borders);
    // Lone cells go first, since they give their digit away.
    for lone_cells in [2, 1, 0] {
        for &pair in &borders {
            let (pair, size) = (pair.map(|cell| heads[cell]), |head| {
                heads.iter().filter(|&&own| own == head).count()
            });
            let mut digits: Vec<_> = (0..heads.len())
                .filter(|&cell| pair.contains(&heads[cell]))
                .map(|cell| solution[cell])
                .collect();
            digits.sort_unstable();
            let is_due = pair[0] != pair[1]
                && pair.iter().filter(|&&head| size(head) == 1).count() == lone_cells;
            // Some larger cages are left apart, for a mix of sizes.
            let largest = if lone_cells == 0 { 2 + dice.below(LARGEST - 1) } else { LARGEST };
            if !is_due
                || digits.len() > largest.min(side - 1)
                || digits.windows(2).any(|two| two[0] == two[1])
            {
                continue;
            }
            let merged: Vec<_> = heads
                .iter()
                .map(|&head| if pair.contains(&head) { pair[0].min(pair[1]) } else { head })
                .collect();
            if is_unique(&cages(solution, &merged)?)? {
                heads = merged;
            }
        }
    }
    cages(solution, &heads)
}

fn cages(solution: &[u8], heads: &[usize]) -> Result<Rules> {
    let cage = |head: usize| {
        let cells = || (head..heads.len()).filter(move |&cell| heads[cell] == head);
        let total = cells().map(|cell| i32::from(solution[cell])).sum();
        Constraint {
            rule: Rule::Cage(Some(total)),
            cells: cells().map(|cell| cell as u8).collect(),
        }
    };
    let all = (0..heads.len()).filter(|&cell| heads[cell] == cell).map(cage);
    Rules::new().with_constraints(solution.len().isqrt(), all.collect())
}
