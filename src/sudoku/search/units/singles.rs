//! Naked and hidden singles in many puzzles at once, a puzzle to each 16-bit lane.
//!
//! Singles solve most small puzzles, and do most of the work in larger ones. A sweep looks at every
//! unit whether it has changed or not, but has no branch to mispredict.

use super::layout::Layout;
use crate::Isa;
use crate::simd::{Kernel, Simd};

/// The lanes of a 256-bit vector.
pub(crate) const PUZZLES_AT_ONCE: usize = 16;
/// A lane has a bit for each digit.
const MAX_SIDE: usize = u16::BITS as usize;

type Lanes = [u16; PUZZLES_AT_ONCE];

/// Returns a bit for each puzzle that is then solved.
pub(super) fn place(isa: Isa, layout: &Layout, puzzles: &mut [u32]) -> u32 {
    if layout.side > MAX_SIDE { 0 } else { isa.run(Sweeps { layout, puzzles }) }
}

struct Sweeps<'a> {
    layout: &'a Layout,
    puzzles: &'a mut [u32],
}

impl Kernel for Sweeps<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> u32 {
        let Self { layout, puzzles } = self;
        let mut cells = [[0; PUZZLES_AT_ONCE]; MAX_SIDE * MAX_SIDE];
        for (lane, puzzle) in puzzles.chunks(layout.cells).enumerate() {
            for (cell, &digits) in cells.iter_mut().zip(puzzle) {
                cell[lane] = digits as u16;
            }
        }
        let everywhere = loop {
            if let Some(everywhere) = sweep(layout, &mut cells) {
                break everywhere;
            }
        };
        let mut solved = 0;
        for (lane, puzzle) in puzzles.chunks_mut(layout.cells).enumerate() {
            for (cell, digits) in cells.iter().zip(puzzle) {
                *digits = cell[lane].into();
            }
            solved |= u32::from(u32::from(everywhere[lane]) == layout.all_digits()) << lane;
        }
        solved
    }
}

/// Applies both rules to each unit. If nothing changed, returns the digits that are placed in all.
#[inline(always)]
fn sweep(layout: &Layout, cells: &mut [Lanes; MAX_SIDE * MAX_SIDE]) -> Option<Lanes> {
    const NONE: Lanes = [0; PUZZLES_AT_ONCE];
    let (mut changed, mut everywhere) = (NONE, [u16::MAX; PUZZLES_AT_ONCE]);
    for unit in &layout.units {
        let unit = &unit[..layout.side];
        let (mut once, mut twice, mut placed) = (NONE, NONE, NONE);
        for &cell in unit {
            let digits = cells[usize::from(cell as u8)];
            twice = each(twice, each(once, digits, |a, b| a & b), |a, b| a | b);
            once = each(once, digits, |a, b| a | b);
            placed = each(placed, digits, |placed, digits| placed | if_single(digits));
        }
        let hidden = each(once, twice, |once, twice| once & !twice);
        for &cell in unit {
            let before = cells[usize::from(cell as u8)];
            let open = each(before, placed, |digits, placed| digits & !placed | if_single(digits));
            let after = each(open, hidden, |open, hidden| match open & hidden {
                0 => open,
                hidden => hidden,
            });
            changed = each(changed, each(before, after, |a, b| a ^ b), |a, b| a | b);
            cells[usize::from(cell as u8)] = after;
        }
        everywhere = each(everywhere, placed, |a, b| a & b);
    }
    (changed == NONE).then_some(everywhere)
}

#[inline(always)]
fn if_single(digits: u16) -> u16 {
    if digits & digits.wrapping_sub(1) == 0 { digits } else { 0 }
}

#[inline(always)]
fn each(mut a: Lanes, b: Lanes, operation: impl Fn(u16, u16) -> u16) -> Lanes {
    for lane in 0..PUZZLES_AT_ONCE {
        a[lane] = operation(a[lane], b[lane]);
    }
    a
}
