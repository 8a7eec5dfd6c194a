//! The solver for the few puzzles that the lanes give up on.
//!
//! Those are sparse grids with a contradiction in one corner, which singles cannot see: a plain
//! search guesses elsewhere, and meets the same contradiction a million times. This one deduces all
//! that each unit allows, learns in which units it fails, and starts again from there.

use super::Hunt;
use crate::Result;
use crate::sudoku::Grid;
use crate::sudoku::search::candidates::{ALL_DIGITS, Candidates, each_bit};
use crate::sudoku::units::{UNITS, units_of};

/// Dead ends before the first restart. It doubles each time, so restarts at most double the work.
const FIRST_ALLOWANCE: u64 = 16;

pub(in crate::sudoku) fn search(puzzle: &Grid, hunt: &mut Hunt<'_>) -> Result<()> {
    let Some(root) = Candidates::of(puzzle) else { return Ok(()) };
    let mut fallback = Careful { blame: [1.0; 27], allowance: 0 };
    for restart in 0.. {
        hunt.count = 0;
        fallback.allowance = FIRST_ALLOWANCE << restart;
        fallback.descend(root, None, hunt)?;
        if fallback.allowance > 0 || hunt.has_enough() {
            break;
        }
    }
    Ok(())
}

struct Careful {
    /// By unit, how often a contradiction showed there.
    blame: [f32; 27],
    /// Dead ends left before a restart.
    allowance: u64,
}

impl Careful {
    /// `parent` is a node of which nothing more can be deduced, and of which `node` is a part.
    fn descend(
        &mut self,
        mut node: Candidates,
        parent: Option<&Candidates>,
        hunt: &mut Hunt<'_>,
    ) -> Result<()> {
        hunt.visit()?;
        if let Err(unit) = deduce(&mut node, parent) {
            self.fail(&[unit]);
            return Ok(());
        }
        let Some((cell, digit)) = self.choose(&node) else {
            hunt.found(node.to_grid());
            return Ok(());
        };
        for digits in [digit, !digit] {
            let mut child = node;
            match child.keep(cell, digits) {
                Some(()) => self.descend(child, Some(&node), hunt)?,
                None => self.fail(&units_of(cell)),
            }
            if self.allowance == 0 || hunt.has_enough() {
                break;
            }
        }
        Ok(())
    }

    fn fail(&mut self, units: &[usize]) {
        self.allowance -= 1;
        for &unit in units {
            self.blame[unit] += 1.0;
        }
    }

    /// A candidate from the choice with the fewest options for its blame, be it the digits of a
    /// cell or the places of a digit in a unit.
    fn choose(&self, node: &Candidates) -> Option<(usize, u16)> {
        let blame_of =
            |cell: usize| units_of(cell).iter().map(|&unit| self.blame[unit]).sum::<f32>();
        let (mut best, mut least) = (None, f32::INFINITY);
        let mut offer = |options: usize, blame: f32, cell: usize, digit: u16| {
            let cost = (options * options) as f32 / blame;
            if options > 1 && cost < least {
                (best, least) = (Some((cell, digit)), cost);
            }
        };
        for cell in node.open_cells() {
            let digits = node.at(cell);
            offer(
                digits.count_ones() as usize,
                blame_of(cell),
                cell,
                digits & digits.wrapping_neg(),
            );
        }
        for unit in &UNITS {
            let mut places = [(0, 0.0, 0); 9];
            for cell in unit.iter().rev().map(|&cell| usize::from(cell)) {
                let blame = blame_of(cell);
                for digit in each_bit(node.at(cell)) {
                    let place = &mut places[digit.trailing_zeros() as usize];
                    *place = (place.0 + 1, place.1 + blame, cell);
                }
            }
            for (digit, (count, blame, cell)) in places.into_iter().enumerate() {
                offer(count, blame / count as f32, cell, 1 << digit);
            }
        }
        best
    }
}

/// Removes every candidate that no filling of one of its units has, and locked candidates, until
/// none is left. An error names the unit that failed.
fn deduce(node: &mut Candidates, parent: Option<&Candidates>) -> Result<(), usize> {
    let mut checked = parent.copied();
    while checked != Some(*node) {
        let before = checked.replace(*node);
        for (index, unit) in UNITS.iter().enumerate() {
            let masks_in = |node: &Candidates| unit.map(|cell| node.at(cell.into()));
            if before.is_none_or(|before| masks_in(&before) != masks_in(node)) {
                let usable = usable_digits(masks_in(node)).ok_or(index)?;
                for (&cell, digits) in unit.iter().zip(usable) {
                    node.keep(cell.into(), digits).ok_or(index)?;
                }
                remove_locked(node, index).ok_or(index)?;
            }
        }
    }
    Ok(())
}

/// A digit whose places in this unit all lie in one other unit leaves the rest of that one.
pub(in crate::sudoku) fn remove_locked(node: &mut Candidates, index: usize) -> Option<()> {
    // A line crosses boxes; a box crosses rows and columns.
    for &kind in if index < 18 { &[2][..] } else { &[0, 1] } {
        let (mut crossing, mut digits) = ([0; 3], [0; 3]);
        for cell in UNITS[index].map(usize::from) {
            let other = units_of(cell)[kind];
            let third = if (9..18).contains(&index) { other / 3 % 3 } else { other % 3 };
            crossing[third] = other;
            digits[third] |= node.at(cell);
        }
        for third in 0..3 {
            let locked = digits[third] & !(digits[(third + 1) % 3] | digits[(third + 2) % 3]);
            for cell in UNITS[crossing[third]].map(usize::from) {
                if node.at(cell) & locked != 0 && !units_of(cell).contains(&index) {
                    node.keep(cell, !locked)?;
                }
            }
        }
    }
    Some(())
}

/// Of each cell's digits, those that it has in some filling of the unit.
///
/// Take one filling. Another gives a cell digit `e` in place of its `d` just if a chain leads from
/// `e` back to `d`, each digit's holder moving on to the next digit.
fn usable_digits(masks: [u16; 9]) -> Option<[u16; 9]> {
    let mut holders = [None; 9];
    for cell in 0..9 {
        seat(cell, &masks, &mut holders, &mut { ALL_DIGITS })?;
    }
    let holders = holders.map(Option::unwrap_or_default);
    let mut leads_to = holders.map(|cell| masks[cell]);
    for via in 0..9 {
        let onward = leads_to[via];
        for reach in &mut leads_to {
            *reach |= if *reach >> via & 1 == 1 { onward } else { 0 };
        }
    }
    let mut usable = [0; 9];
    for (digit, cell) in holders.into_iter().enumerate() {
        let leads_back = |other: &u16| leads_to[other.trailing_zeros() as usize] >> digit & 1 == 1;
        usable[cell] = each_bit(masks[cell]).filter(leads_back).sum();
    }
    Some(usable)
}

/// Gives `cell` a digit, moving other cells on to `untried` ones if need be.
fn seat(
    cell: usize,
    masks: &[u16; 9],
    holders: &mut [Option<usize>; 9],
    untried: &mut u16,
) -> Option<()> {
    let options = masks[cell] & *untried;
    *untried &= !options;
    let digits = || each_bit(options).map(|bit| bit.trailing_zeros() as usize);
    let digit = digits().find(|&digit| holders[digit].is_none()).or_else(|| {
        digits().find(|&digit| {
            holders[digit].is_some_and(|other| seat(other, masks, holders, untried).is_some())
        })
    })?;
    holders[digit] = Some(cell);
    Some(())
}
