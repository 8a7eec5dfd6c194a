//! Cells that hold one of some sets of digits, in all lanes.

use super::blame::Blame;
use super::planes::Planes;
use super::program::{Choice, MOST_SETS_TO_CROSS};
use crate::simd::Vector;
use crate::sudoku::rules::MAX_SIDE;

/// Runs a loop with `$size` as a constant where it is small, so that it is unrolled. Each use
/// multiplies its code, so it serves only the loops over the sets, and only up to 9×9.
macro_rules! unrolled {
    ($size:ident, $body:block) => {
        unrolled!($size, $body, 2 3 4 5)
    };
    ($size:ident, $body:block, $($known:literal)*) => {
        match $size {
            $($known if N == 9 => {
                let $size = $known;
                $body
            })*
            _ => $body,
        }
    };
}

impl<V: Vector, const N: usize> Planes<V, N> {
    /// Finds the lanes where each set has a digit for each cell, a cell for each digit, and every
    /// digit that a unit has nowhere else. Returns those where any has.
    #[inline(always)]
    pub fn fit(&self, choice: &Choice, viable: &mut [V]) -> V {
        let (cells, size) = (&choice.cells[..], choice.cells.len().min(MAX_SIDE));
        let (present, mut demanded, mut possible) =
            (self.present(cells), [self.none; N], self.none);
        for crossing in &choice.crossings {
            let elsewhere = self.present(&crossing.rest);
            for digit in 0..N {
                if crossing.digits >> digit & 1 == 1 {
                    demanded[digit] = demanded[digit] | self.all.without(elsewhere[digit]);
                }
            }
        }
        let all_digits = if choice.crossings.is_empty() { size } else { choice.digits };
        unrolled!(size, {
            for ((_, order), viable) in choice.sets.iter().zip(viable) {
                let mut fits = self.all;
                for &digit in &order[..size] {
                    fits = fits & present[usize::from(digit)];
                }
                for &cell in &cells[..size] {
                    let (may, mut has) = (&self.may[usize::from(cell)], self.none);
                    for &digit in &order[..size] {
                        has = has | may[usize::from(digit)];
                    }
                    fits = fits & has;
                }
                for &digit in &order[size..all_digits] {
                    fits = fits.without(demanded[usize::from(digit)]);
                }
                (*viable, possible) = (fits, possible | fits);
            }
        });
        possible
    }

    /// Strikes what lies in no `viable` set, and what the digits that all of them need rule out.
    #[inline(always)]
    pub fn keep_sets(&mut self, choice: &Choice, viable: &[V], blame: &mut Blame) {
        let (cells, size) = (&choice.cells[..], choice.cells.len());
        let [mut used, mut needed, mut once, mut twice] = [[self.none; N]; 4];
        unrolled!(size, {
            for ((_, order), &viable) in choice.sets.iter().zip(viable) {
                for &digit in &order[..size] {
                    used[usize::from(digit)] = used[usize::from(digit)] | viable;
                }
            }
        });
        if choice.sets.len() <= MOST_SETS_TO_CROSS {
            needed = used;
            for ((_, order), &viable) in choice.sets.iter().zip(viable) {
                for &digit in &order[size..choice.digits] {
                    needed[usize::from(digit)] = needed[usize::from(digit)].without(viable);
                }
            }
        }
        for &cell in cells {
            let may = &self.may[usize::from(cell)];
            for digit in 0..N {
                (once[digit], twice[digit]) =
                    (once[digit] | may[digit], twice[digit] | once[digit] & may[digit]);
            }
        }
        for &cell in cells {
            // A set with a digit that only this cell has leaves it no other.
            let (mut own, mut keep, mut forced) =
                (self.may[usize::from(cell)], [self.none; N], self.none);
            for digit in 0..N {
                own[digit] = own[digit].without(twice[digit]);
                forced = forced | own[digit] & needed[digit];
            }
            if choice.is_matched {
                unrolled!(size, {
                    for ((_, order), &viable) in choice.sets.iter().zip(viable) {
                        let mut free = viable;
                        for &digit in &order[..size] {
                            free = free.without(own[usize::from(digit)]);
                        }
                        for &digit in &order[..size] {
                            keep[usize::from(digit)] = keep[usize::from(digit)] | free;
                        }
                    }
                });
            }
            for digit in 0..N {
                let kept = if choice.is_matched {
                    keep[digit] | own[digit] & used[digit]
                } else {
                    used[digit]
                };
                keep[digit] = kept.without(forced.without(own[digit] & needed[digit]));
            }
            self.narrow(cell, &keep, blame);
        }
        for crossing in &choice.crossings {
            let (mut locked, rest, mut lanes) =
                (self.present(&crossing.away), self.present(&crossing.rest), self.none);
            for digit in 0..N {
                locked[digit] = needed[digit].without(locked[digit]);
                lanes = lanes | locked[digit] & rest[digit];
            }
            if (lanes & self.alive).any() {
                self.strike(&crossing.rest, &locked, lanes);
            }
        }
    }
}
