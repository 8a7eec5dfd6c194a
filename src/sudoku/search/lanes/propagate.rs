//! Deduction in all lanes at once, box by box.
//!
//! A *triad* is the three cells that a box shares with a row or a column. A digit that leaves a triad
//! loses the two paths through it, and the other boxes of the band or stack see that at once. So
//! paths alone keep a digit from repeating in a line, and find locked candidates. A visit to a box
//! adds what its digits mean to each other:
//!
//! - A digit that is down to one row and one column *claims* that cell, and the others leave the
//!   triads where they have no unclaimed cell. This finds hidden singles.
//! - A triad that can take just three digits holds them, so they leave the two beside it.
//! - A cell with one candidate holds it.
//!
//! The last two overlap so much that a *sweep* over the nine boxes uses only one of them.

use std::hint::black_box;

use super::balance::balance;
use super::bits::{at_least, beside, halve};
use super::node::ORDER;
use super::planes::{BoxPlanes, Nodes, Triads, triads_of};
use super::start::{FromGivens, Start};
use crate::simd::Vector;

/// A change in this many boxes at the start of the last sweep does not count as movement: if no later
/// box felt it, it has almost always died out. Higher saves sweeps, but guesses too early.
const UNWATCHED: usize = 5;

/// What some sweeps found, as a bit per lane.
#[derive(Clone, Copy)]
pub(super) struct Findings<V> {
    /// No contradiction.
    pub alive: V,
    /// Some cell was unclaimed. A lane that is alive and not open holds a solution: the last box of
    /// each band and stack had its nine digits on paths that fit the two others.
    pub open: V,
    /// A triad lost a digit late, so more sweeps may find more.
    pub moving: V,
}

/// What a visit saw of a box, for the choice of a guess.
#[derive(Clone, Copy)]
pub(super) struct Survey<V> {
    /// How many digits each triad can take, as a plane per binary digit. 8 and 9 count as 4 and 5.
    pub sizes: Triads<[V; 3]>,
    /// By place: no digit claims it, and it has several candidates.
    pub undecided: [V; 9],
    /// By place: it is undecided, with just two candidates.
    pub pairs: [V; 9],
}

/// Sweeps, and what they keep beside the nodes.
pub(super) struct Sweeper<V> {
    pub surveys: [Survey<V>; 9],
    notes: Notes<V>,
    /// Whether the stacks are next to be balanced, or the bands. By turns they find nearly as much.
    is_turn_of_stacks: bool,
    zero: V,
}

impl<V: Vector> Sweeper<V> {
    #[inline(always)]
    pub fn new(zero: V) -> Self {
        let survey = Survey { sizes: [[[zero; 3]; 3]; 2], undecided: [zero; 9], pairs: [zero; 9] };
        let notes = Notes {
            triads: [[[zero; 9]; 3]; 2],
            unfixed: [zero; 9],
            open: [zero; 9],
            cells: [[zero; 9]; 9],
            lone: [zero; 9],
            tight: [[zero; 3]; 2],
        };
        Self { surveys: [survey; 9], notes, is_turn_of_stacks: false, zero }
    }

    /// Runs two sweeps by triads, with a [`balance`] of three words between them, and one by cells.
    /// If `hasty`, it runs two by cells instead, which find singles sooner. Then it sizes no triad, and
    /// finds no lane moving.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        nodes: &mut Nodes<V>,
        start: &impl Start<V>,
        hasty: bool,
    ) -> Findings<V> {
        let mut found = self.begin();
        let Self { surveys, notes, .. } = self;
        let (by_triads, by_cells, unwatched) = if hasty { (0, 2, 9) } else { (2, 1, UNWATCHED) };
        // Hidden from the compiler, these counts keep it from copying the long loops.
        for nth in 0..black_box(by_triads) {
            for block in ORDER {
                let (paths, survey) = (nodes.of_box(block), &mut surveys[block]);
                Visit { paths, block, start, notes, survey }.by_triads(&mut found);
            }
            if nth == 0 {
                self.is_turn_of_stacks ^= true;
                for word in 0..3 {
                    let paths = nodes.paths(3 * usize::from(self.is_turn_of_stacks) + word);
                    found.alive = found.alive & balance(paths);
                }
            }
        }
        for _ in 0..black_box(by_cells) {
            found.open = self.zero;
            for &block in &ORDER[..unwatched] {
                let (paths, survey) = (nodes.of_box(block), &mut surveys[block]);
                Visit { paths, block, start, notes, survey }.by_cells::<true, false>(&mut found);
            }
        }
        for &block in &ORDER[unwatched..] {
            let (paths, survey) = (nodes.of_box(block), &mut surveys[block]);
            Visit { paths, block, start, notes, survey }.by_cells::<true, true>(&mut found);
        }
        found
    }

    /// Runs a sweep by cells alone, over puzzles without pencil marks. That finds singles.
    #[inline(always)]
    pub fn sweep_by_cells(&mut self, nodes: &mut Nodes<V>) -> Findings<V> {
        let mut found = self.begin();
        let (notes, survey) = (&mut self.notes, &mut self.surveys[0]);
        for block in ORDER {
            let (paths, start) = (nodes.of_box(block), &FromGivens);
            Visit { paths, block, start, notes, survey }.by_cells::<false, true>(&mut found);
        }
        found
    }

    #[inline(always)]
    fn begin(&mut self) -> Findings<V> {
        black_box(&raw mut *self);
        Findings { alive: self.zero.splat(0xff), open: self.zero, moving: self.zero }
    }
}

/// What is known of the box in hand.
struct Notes<V> {
    /// By digit, the lanes where each triad can take it.
    triads: Triads<[V; 9]>,
    /// By digit: it is not yet down to one row and one column.
    unfixed: [V; 9],
    /// By place: no digit claims it.
    open: [V; 9],
    /// By place and digit: the cell is open, and can take it.
    cells: [[V; 9]; 9],
    /// By place: the cell has just one candidate.
    lone: [V; 9],
    /// The triads that can take just three digits.
    tight: Triads<V>,
}

struct Visit<'a, V, S> {
    paths: BoxPlanes<'a, V>,
    block: usize,
    start: &'a S,
    notes: &'a mut Notes<V>,
    survey: &'a mut Survey<V>,
}

impl<V: Vector, S: Start<V>> Visit<'_, V, S> {
    #[inline(always)]
    fn by_triads(&mut self, found: &mut Findings<V>) {
        self.claim();
        let all = found.alive.splat(0xff);
        for side in 0..2 {
            for line in 0..3 {
                keep_in_memory();
                let (ones, [p, q, r, s]) = halve(self.notes.triads[side][line]);
                let (twos, carry) = p.full_add(q, r);
                let (twos, last) = (twos ^ s, twos & s);
                self.survey.sizes[side][line] = [ones, twos, carry | last];
                self.notes.tight[side][line] = all.without(carry | last);
                found.alive = found.alive & (carry | last | (ones & twos));
            }
        }
        self.strike_by_triads::<0>();
        self.strike_by_triads::<1>();
    }

    /// One side at a time, since then the open cells can stay in registers.
    #[inline(always)]
    fn strike_by_triads<const SIDE: usize>(&mut self) {
        let open = self.notes.open;
        for digit in 0..9 {
            keep_in_memory();
            let (mut sure, mut reach) = (self.notes.tight[SIDE], self.notes.tight[SIDE]);
            for line in 0..3 {
                sure[line] = sure[line] & self.notes.triads[SIDE][line][digit];
                let mut cells = sure;
                for cross in 0..3 {
                    let place = if SIDE == 0 { 3 * line + cross } else { 3 * cross + line };
                    let crossing = self.notes.triads[1 - SIDE][cross][digit];
                    let barred = self.start.barred(crossing, self.block, place, digit);
                    cells[cross] = (crossing & open[place]).without(barred);
                }
                reach[line] = cells[0] | cells[1] | cells[2];
            }
            self.paths.strike(SIDE, digit, self.losses(digit, reach, sure));
        }
    }

    #[inline(always)]
    fn by_cells<const SURVEYED: bool, const WATCHED: bool>(&mut self, found: &mut Findings<V>) {
        self.claim();
        // Each fixed digit needs a cell of its own. Comparing parities finds nearly all that lack one.
        let mut uneven = found.alive.splat(0);
        for i in 0..9 {
            uneven = uneven ^ self.notes.open[i] ^ self.notes.unfixed[i];
        }
        found.alive = found.alive.without(uneven);
        for row in 0..3 {
            for column in 0..3 {
                keep_in_memory();
                let place = 3 * row + column;
                let (mut digits, open) = (self.notes.open, self.notes.open[place]);
                for digit in 0..9 {
                    digits[digit] = self.candidate(row, column, digit);
                    self.notes.cells[place][digit] = digits[digit] & open;
                }
                let [one, two, three] = at_least(digits);
                self.notes.lone[place] = two.splat(0xff).without(two);
                if SURVEYED {
                    self.survey.undecided[place] = open & two;
                    self.survey.pairs[place] = (open & two).without(three);
                }
                found.alive = found.alive & one;
                found.open = found.open | open;
            }
        }
        for digit in 0..9 {
            keep_in_memory();
            let (mut cells, mut alone) = (self.notes.open, self.notes.lone);
            for place in 0..9 {
                cells[place] = self.notes.cells[place][digit];
                alone[place] = cells[place] & alone[place];
            }
            let (reach, sure) = (triads_of(cells), triads_of(alone));
            for side in 0..2 {
                let lose = self.losses(digit, reach[side], sure[side]);
                if WATCHED {
                    for line in 0..3 {
                        found.moving =
                            found.moving | (self.notes.triads[side][line][digit] & lose[line]);
                    }
                }
                self.paths.strike(side, digit, lose);
            }
        }
    }

    /// Notes each digit's triads, and the cells that no digit claims.
    #[inline(always)]
    fn claim(&mut self) {
        let zero = self.notes.open[0].splat(0);
        let mut claimed = [zero; 9];
        for digit in 0..9 {
            let triads @ [[a, b, c], [d, e, f]] = self.paths.triads(digit);
            for side in 0..2 {
                for line in 0..3 {
                    self.notes.triads[side][line][digit] = triads[side][line];
                }
            }
            let unfixed = a.majority(b, c) | d.majority(e, f);
            self.notes.unfixed[digit] = unfixed;
            for place in 0..9 {
                let claim = triads[0][place / 3].without(unfixed) & triads[1][place % 3];
                let barred = self.start.barred(zero, self.block, place, digit);
                claimed[place] = claimed[place] | claim.without(barred);
            }
        }
        for place in 0..9 {
            self.notes.open[place] = zero.splat(0xff).without(claimed[place]);
        }
    }

    #[inline(always)]
    fn candidate(&self, row: usize, column: usize, digit: usize) -> V {
        let [rows, columns] = &self.notes.triads;
        let crossing = rows[row][digit] & columns[column][digit];
        crossing.without(self.start.barred(crossing, self.block, 3 * row + column, digit))
    }

    /// The triads that a digit loses on one side: those where it can `reach` no open cell, and those
    /// beside one that is `sure` to hold it.
    #[inline(always)]
    fn losses(&self, digit: usize, reach: [V; 3], sure: [V; 3]) -> [V; 3] {
        let mut lose = beside(sure);
        for line in 0..3 {
            lose[line] = lose[line] | self.notes.unfixed[digit].without(reach[line]);
        }
        lose
    }
}

/// Stops the compiler from loading notes ahead of time: it has too few registers, and would only copy
/// them to the stack. It works on the memory whose address [`Sweeper::begin`] has given away.
#[inline(always)]
fn keep_in_memory() {
    black_box(());
}
