//! A partial arrangement, and the ways to give it one more row.

use std::hash::Hash;

use super::lines::{GridLines, band_of};
use super::row::{NEW, Row, Ties, sort_tied};
use crate::bits::bits;

pub(super) const ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// `WORTH_TRYING[tied][clues]` has a bit for each of `ORDERS` that moves only the first `tied`
/// columns of a stack, and puts the blank ones among them first, as they stood. `clues` has a bit
/// for each column with a clue.
const WORTH_TRYING: [[u8; 8]; 4] = {
    let mut table = [[0; 8]; 4];
    let mut case = 0;
    while case < 4 * 8 * 6 {
        let (tied, clues, order) = (case / 48, case / 6 % 8, ORDERS[case % 6]);
        let (mut at, mut fits) = (0, true);
        while at < 3 {
            if at >= tied {
                fits &= order[at] == at;
            } else if at > 0 && clues >> order[at] & 1 == 0 {
                fits &= clues >> order[at - 1] & 1 == 0 && order[at - 1] < order[at];
            }
            at += 1;
        }
        table[tied][clues] |= (fits as u8) << (case % 6);
        case += 1;
    }
    table
};

/// Four bits for each digit from 0 up: 0 for the blank, else its label or [`NEW`]. On top of those,
/// from bit 40, the next label to give.
#[derive(Clone, Copy)]
struct Labels(u64);

impl Labels {
    const NONE: Self = Self(0x1ff_ffff_fff0);

    #[inline(always)]
    fn get(self, digit: u8) -> u64 {
        self.0 >> (4 * digit) & 15
    }

    #[inline(always)]
    fn get_or_give(&mut self, digit: u8) -> u64 {
        let (label, next) = (self.get(digit), self.0 >> 40);
        let given = (self.0 ^ (NEW ^ next) << (4 * digit)) + (1 << 40);
        self.0 = std::hint::select_unpredictable(label == NEW, given, self.0);
        label.min(next)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The grid's column at each place of each stack.
    columns: [[u8; 3]; 3],
    labels: Labels,
    /// The lines still to be placed, a bit each.
    unused: u32,
    /// The line placed last.
    last: u8,
}

impl Candidate {
    /// The grid and its transpose, with no row placed.
    pub const STARTS: [Self; 2] = [Self::start(0x1ff), Self::start(0x1ff << 9)];

    const fn start(unused: u32) -> Self {
        Self { columns: [[0, 1, 2], [3, 4, 5], [6, 7, 8]], labels: Labels::NONE, unused, last: 0 }
    }

    pub fn next_lines(&self, lines: &GridLines, starts_band: bool) -> impl Iterator<Item = u8> {
        let open = if starts_band { self.unused } else { self.unused & band_of(self.last) };
        bits(open).map(|line| line as u8).filter(move |&line| !lines.has_twin(line, open))
    }

    /// All that the rows to come depend on: the unused lines, as this candidate reads them.
    pub fn future(&self, lines: &GridLines) -> impl Hash + Eq + use<> {
        let mut cells = [[0; 9]; 9];
        for (cells, line) in cells.iter_mut().zip(bits(self.unused)) {
            for (cell, &column) in cells.iter_mut().zip(self.columns.as_flattened()) {
                let digit = lines.digit(line as u8, column);
                let label = self.labels.get(digit);
                *cell = if label == NEW { NEW as u8 + digit } else { label as u8 };
            }
        }
        // Within a band, the open lines are those of the only band that is partly used.
        (self.unused, cells)
    }

    /// The smallest row that `line` can give, with [`NEW`] for each digit that has no label.
    #[inline(always)]
    pub fn sketch(&self, lines: &GridLines, line: u8, ties: Ties) -> Row {
        let mut stacks = [0; 3];
        for ((stack, columns), tied) in stacks.iter_mut().zip(self.columns).zip(ties.columns) {
            let labels = columns.map(|column| self.labels.get(lines.digit(line, column)));
            let [a, b, c] = sort_tied(labels, tied);
            *stack = a << 8 | b << 4 | c;
        }
        let [a, b, c] = sort_tied(stacks, ties.stacks);
        Row(a << 24 | b << 12 | c)
    }

    /// Offers `leaders` each way to go on with `line`.
    pub fn extend(&self, lines: &GridLines, line: u8, ties: Ties, leaders: &mut Leaders) {
        let next = Self { unused: self.unused ^ 1 << line, last: line, ..*self };
        let placing = NextRow { lines, line, ties };
        placing.order_stack(0, next, 0, leaders, |next, start, leaders| {
            placing.order_stack(1, next, start, leaders, |next, start, leaders| {
                placing.order_stack(2, next, start, leaders, |next, row, leaders| {
                    leaders.offer(Row(row), next);
                });
            });
        });
    }
}

/// The line that is being placed, under these ties.
struct NextRow<'a> {
    lines: &'a GridLines,
    line: u8,
    ties: Ties,
}

impl NextRow<'_> {
    /// Goes on with each choice and order of the stack at `place` that keeps up with the leaders.
    /// `start` holds the labels before it.
    #[inline(always)]
    fn order_stack(
        &self,
        place: usize,
        candidate: Candidate,
        start: u64,
        leaders: &mut Leaders,
        go_on: impl Fn(Candidate, u64, &mut Leaders),
    ) {
        let digits_of = |columns: [u8; 3]| columns.map(|at| self.lines.digit(self.line, at));
        let mut stacks = place..usize::from(self.ties.stacks).max(place + 1);
        if stacks.len() > 1 {
            let blank = stacks.clone().find(|&at| digits_of(candidate.columns[at]) == [0; 3]);
            stacks = blank.map_or(stacks, |blank| blank..blank + 1);
        }
        for stack in stacks {
            let columns = candidate.columns[stack];
            let digits = digits_of(columns);
            let clues = (0..3).map(|at| usize::from(digits[at] != 0) << at).sum::<usize>();
            for order in bits(WORTH_TRYING[usize::from(self.ties.columns[place])][clues]) {
                let (order, mut next, mut start) = (ORDERS[order], candidate, start);
                for at in order {
                    start = start << 4 | next.labels.get_or_give(digits[at]);
                }
                if leaders.admit(start, 3 * place + 3) {
                    next.columns[stack] = next.columns[place];
                    next.columns[place] = order.map(|at| columns[at]);
                    go_on(next, start, leaders);
                }
            }
        }
    }
}

/// The smallest row offered so far, and the candidates that give it.
#[derive(Default)]
pub(super) struct Leaders {
    row: Row,
    candidates: Vec<Candidate>,
}

impl Leaders {
    /// Begins a row that is known to be at most `bound`.
    pub fn reset(&mut self, bound: Row) {
        self.row = bound;
        self.candidates.clear();
    }

    /// Whether a row whose first `cells` labels are `start` can still lead.
    #[inline(always)]
    pub fn admit(&self, start: u64, cells: usize) -> bool {
        start <= self.row.start(cells)
    }

    /// Takes a row that has been admitted whole.
    #[inline(always)]
    pub fn offer(&mut self, row: Row, candidate: Candidate) {
        if row < self.row {
            self.reset(row);
        }
        self.candidates.push(candidate);
    }

    /// Ends the row, and puts its candidates in place of `candidates`.
    pub fn take(&mut self, candidates: &mut Vec<Candidate>) -> Row {
        std::mem::swap(&mut self.candidates, candidates);
        self.row
    }
}
