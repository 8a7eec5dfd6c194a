//! The same search for one node at a time, with a digit in each bit of a word.
//!
//! A round of the lanes takes microseconds however few are busy, which is as long as a whole puzzle
//! takes here. So a call with a handful of puzzles tries this first.

use super::node::{Node, ONES, OPEN, ORDER, PATHS, cell_at};
use super::{Goal, Outcome};
use crate::sudoku::Grid;

const ALL_DIGITS: u64 = 511;

/// By turn of a box in its band or stack, and by line: the digit 1's two paths through it.
const THROUGH: [[u64; 3]; 3] = {
    let (mut through, mut i) = ([[0; 3]; 3], 0);
    while i < 18 {
        let (path, turn) = (i / 3, i % 3);
        through[turn][PATHS[path][turn]] |= 1 << (9 * path);
        i += 1;
    }
    through
};

/// By step of [`ORDER`] and place, each cell's candidates. If each has one and the node is alive, every
/// box holds every digit, on paths that fit together: a solution.
type Cells = [[u16; 9]; 9];

/// Searches until `limit` solutions are found, and writes the first. Gives nothing if that takes more
/// than `patience` guesses.
pub(super) fn search(
    puzzle: &Grid,
    goal: Goal,
    limit: u64,
    patience: u64,
    solution: &mut Grid,
) -> Option<Outcome> {
    let mut root = OPEN;
    for step in 0..9 {
        for place in 0..9 {
            let given = (1 << puzzle.0[cell_at(ORDER[step], place)]) >> 1;
            root = holding(root, step, place, given);
        }
    }
    let mut descent = Descent { goal, limit, patience, solution, outcome: Outcome::default() };
    descent.visit(root)?;
    Some(descent.outcome)
}

struct Descent<'a> {
    goal: Goal,
    limit: u64,
    patience: u64,
    solution: &'a mut Grid,
    outcome: Outcome,
}

impl Descent<'_> {
    fn visit(&mut self, mut node: Node) -> Option<()> {
        let mut cells = [[0; 9]; 9];
        if !settle(&mut node, &mut cells) {
            return Some(());
        }
        let Some((step, place)) = self.choose(&cells) else {
            self.found(&cells);
            return Some(());
        };
        let mut digits = u64::from(cells[step][place]);
        self.outcome.guesses += 1;
        while digits != 0 && self.outcome.count < self.limit {
            if self.outcome.guesses > self.patience {
                return None;
            }
            self.visit(holding(node, step, place, digits & digits.wrapping_neg()))?;
            digits &= digits - 1;
        }
        Some(())
    }

    /// The first open cell, or if any solution will do, the first of those with the fewest candidates.
    fn choose(&self, cells: &Cells) -> Option<(usize, usize)> {
        let open = (0..81)
            .map(|i| (i / 9, i % 9))
            .filter(|&(step, place)| is_several(cells[step][place].into()));
        if self.goal.is_in_order() {
            return open.min_by_key(|&(step, place)| cell_at(ORDER[step], place));
        }
        let size = |&(step, place): &(usize, usize)| cells[step][place].count_ones();
        open.clone().find(|cell| size(cell) == 2).or_else(|| open.min_by_key(size))
    }

    fn found(&mut self, cells: &Cells) {
        self.outcome.count += 1;
        if self.outcome.count == 1 {
            for (i, digit) in cells.as_flattened().iter().enumerate() {
                self.solution.0[cell_at(ORDER[i / 9], i % 9)] = digit.trailing_zeros() as u8 + 1;
            }
        }
    }
}

/// The node in which a cell holds `digit`, a set of one digit or none.
#[inline(always)]
fn holding(mut node: Node, step: usize, place: usize, digit: u64) -> Node {
    node[ORDER[step] / 3] &= !((ONES ^ THROUGH[step / 3][place / 3]) * digit);
    node[3 + ORDER[step] % 3] &= !((ONES ^ THROUGH[step / 3][place % 3]) * digit);
    node
}

/// Finds singles until there are no more. Returns false at a contradiction.
fn settle(node: &mut Node, cells: &mut Cells) -> bool {
    loop {
        let before = *node;
        let alive = visit_three::<0>(node, cells)
            && visit_three::<1>(node, cells)
            && visit_three::<2>(node, cells);
        if !alive || *node == before {
            return alive;
        }
    }
}

/// Visits the boxes that are at `TURN` in their bands and stacks.
#[inline(always)]
fn visit_three<const TURN: usize>(node: &mut Node, cells: &mut Cells) -> bool {
    let mut alive = true;
    for step in 3 * TURN..3 * TURN + 3 {
        let words = [ORDER[step] / 3, 3 + ORDER[step] % 3];
        let triads = |word: u64| {
            let digits =
                |paths: u64| (word >> paths.trailing_zeros() | word >> paths.ilog2()) & ALL_DIGITS;
            [digits(THROUGH[TURN][0]), digits(THROUGH[TURN][1]), digits(THROUGH[TURN][2])]
        };
        let (rows, columns) = (triads(node[words[0]]), triads(node[words[1]]));
        let fixed = !(in_several(rows) | in_several(columns));
        let (mut left, mut placed) = ([0; 9], 0);
        for place in 0..9 {
            let digits = rows[place / 3] & columns[place % 3];
            left[place] = if digits & fixed != 0 { digits & fixed } else { digits };
            // Of two digits that claim one cell, one is left without any.
            left[place] &= !(left[place] & left[place].wrapping_sub(1) & fixed);
            placed |= if is_several(left[place]) { 0 } else { left[place] };
            alive &= digits != 0;
        }
        let mut kept = [[0; 3]; 2];
        for place in 0..9 {
            cells[step][place] = left[place] as u16;
            left[place] &= if is_several(left[place]) { !placed } else { ALL_DIGITS };
            kept[0][place / 3] |= left[place];
            kept[1][place % 3] |= left[place];
        }
        alive &= kept[0][0] | kept[0][1] | kept[0][2] == ALL_DIGITS;
        for side in 0..2 {
            let [a, b, c] = THROUGH[TURN];
            node[words[side]] &= (a * kept[side][0]) | (b * kept[side][1]) | (c * kept[side][2]);
        }
    }
    alive
}

#[inline(always)]
fn is_several(digits: u64) -> bool {
    digits & digits.wrapping_sub(1) != 0
}

#[inline(always)]
fn in_several([a, b, c]: [u64; 3]) -> u64 {
    (a & b) | ((a | b) & c)
}
