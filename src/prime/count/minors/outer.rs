//! Takes the first rows one branch at a time, in 64 bits, and gathers the branches into lanes.

use super::colex::{MOST_COLUMNS, Pairing, choose, expansion, index};
use super::entry::{Array, Int, LANES, LaneMinors, det_lane};
use super::lanes::Rooms;
use super::order::Order;
use super::tables::RowTable;
use crate::Cancel;
use crate::simd::{Isa, Kernel, Simd};

/// The lowest columns, whose runs are too short to add as runs: their terms come from a table.
const LOW_COLUMNS: usize = 8;

/// All that the tasks of one matrix share.
pub(super) struct Rows {
    steps: Vec<RowTable>,
    /// By row, then by the size of the new minors: each term on the low columns, as its minor, its
    /// source and its sign.
    low_terms: Vec<Vec<Vec<(u8, u8, i8)>>>,
}

impl Rows {
    pub fn new(order: &Order) -> Self {
        let low_terms = |&row: &u32| {
            let mut by_size = vec![Vec::new(); LOW_COLUMNS + 1];
            for set in 0..1_u32 << LOW_COLUMNS {
                by_size[set.count_ones() as usize].extend(expansion(set, row).map(|term| {
                    (index(set) as u8, term.source as u8, if term.negative { -1 } else { 1 })
                }));
            }
            by_size
        };
        Self { steps: RowTable::all(order), low_terms: order.rows.iter().map(low_terms).collect() }
    }
}

/// The minors of the rows before `row`, over the columns that are open for it.
#[derive(Clone, Copy)]
struct Branch<'a> {
    row: usize,
    /// The sizes of the sets of `dets` and `pers`.
    sizes: (usize, usize),
    dets: &'a [i64],
    pers: &'a [i64],
    /// The rows and the closed columns that went to the determinant.
    taken: (u32, u32),
}

impl Branch<'_> {
    /// How often the branch counts, as far as is settled: one of [`WEIGHTS`], or 0.
    ///
    /// In a symmetric matrix, rows and columns may change places without changing a term. Of two
    /// such terms only the one is kept whose first lone mirror has its row in the determinant.
    fn weight(&self, order: &Order) -> i128 {
        let (rows, columns) = self.taken;
        let sign = if rows.count_ones() % 2 == 0 { 1 } else { -1 };
        let settled = order.mirrors.iter().take_while(|mirror| mirror.settled <= self.row);
        let mut sides = settled.map(|at| (rows >> at.row & 1, columns >> at.column & 1));
        let sign = match sides.next() {
            None | Some((0, 0)) => sign,
            Some((1, 1)) => -sign,
            Some(_) => 0,
        };
        sign * sides.find(|(row, column)| row != column).map_or(1, |(row, _)| 2 * i128::from(row))
    }
}

const WEIGHTS: [i128; 4] = [1, -1, 2, -2];

/// Branches of one size and weight that wait for the lanes to fill.
#[derive(Clone, Default)]
struct Batch {
    filled: usize,
    dets: Vec<LaneMinors<i16>>,
    pers: Vec<LaneMinors<i32>>,
    largest: (u64, u64),
}

/// Which branches to sum: those where, of the first `fixed` rows, just the `chosen` ones are in the
/// determinant.
#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub fixed: usize,
    pub chosen: u32,
}

/// A worker's memory.
pub(super) struct Worker {
    isa: Isa,
    /// The array that each row writes.
    arrays: Vec<Vec<i64>>,
    /// By the size of the determinants, and then by weight.
    batches: Vec<Batch>,
    rooms: Rooms,
}

impl Worker {
    pub fn new(isa: Isa) -> Self {
        Self {
            isa,
            arrays: vec![Vec::new(); MOST_COLUMNS],
            batches: vec![Batch::default(); WEIGHTS.len() * (MOST_COLUMNS + 1)],
            rooms: Rooms::new(MOST_COLUMNS),
        }
    }

    /// About the most that it comes to hold for a matrix in this order.
    pub fn bytes(order: &Order) -> usize {
        let longest = |row: usize| choose(order.open[row], (row + 2).min(order.open[row] / 2));
        let outer: usize = (0..order.first_in_lanes).map(longest).sum();
        let rooms: usize = (order.first_in_lanes..order.rows.len()).map(longest).sum();
        let batches = WEIGHTS.len() << order.open[order.first_in_lanes] >> 1;
        outer * size_of::<i64>()
            + (rooms + batches) * size_of::<(LaneMinors<i16>, LaneMinors<i32>)>()
    }

    /// The terms under `prefix`. A `seed` is a row that is in every determinant. `None` if cancelled.
    pub fn sum(
        &mut self,
        order: &Order,
        rows: &Rows,
        seed: Option<&[i64]>,
        prefix: Prefix,
        cancel: &Cancel,
    ) -> Option<i128> {
        let Self { isa, ref mut arrays, ref mut batches, ref mut rooms } = *self;
        let dets =
            seed.map_or(vec![1], |seed| order.columns.iter().map(|&old| seed[old]).collect());
        let sizes = (usize::from(seed.is_some()), 0);
        let mut task = Task { isa, cancel, order, rows, prefix, batches, rooms, sum: 0 };
        let start = Branch { row: 0, sizes, dets: &dets, pers: &[1], taken: (0, 0) };
        task.close(start, order.columns.len(), arrays);
        (0..task.batches.len()).for_each(|batch| task.flush(batch));
        (!cancel.is_cancelled()).then_some(task.sum)
    }
}

struct Task<'a> {
    isa: Isa,
    cancel: &'a Cancel,
    order: &'a Order,
    rows: &'a Rows,
    prefix: Prefix,
    batches: &'a mut [Batch],
    rooms: &'a mut Rooms,
    sum: i128,
}

impl Task<'_> {
    /// Shares out those of the `columns` that no row to come touches, and goes on.
    fn close(&mut self, branch: Branch, columns: usize, arrays: &mut [Vec<i64>]) {
        let (order, Branch { row, sizes, dets, pers, taken }) = (self.order, branch);
        if row == order.rows.len() {
            let squares = dets.iter().zip(pers.iter().rev()).map(|(&det, &per)| {
                let product = i128::from(det * per);
                product * product
            });
            return self.add(squares.fold(0, i128::wrapping_add), branch.weight(order));
        }
        let open = order.open[row];
        for pairing in Pairing::all(columns, open, sizes) {
            let (dets, pers) = pairing.of(dets, pers);
            let sizes = (pairing.size, sizes.0 + sizes.1 + open - columns - pairing.size);
            let branch =
                Branch { row, sizes, dets, pers, taken: (taken.0, taken.1 | pairing.taken) };
            let is_zero = |minors: &[i64]| minors.iter().all(|&minor| minor == 0);
            if branch.weight(order) == 0 || is_zero(dets) || is_zero(pers) {
                continue;
            }
            if self.cancel.is_cancelled() {
                return;
            }
            if row != order.first_in_lanes || !self.enqueue(branch) {
                self.fork(branch, arrays);
            }
        }
    }

    /// Gives the next row to the permanent, and then to the determinant.
    fn fork(&mut self, branch: Branch, arrays: &mut [Vec<i64>]) {
        let Branch { row, sizes: (det_size, per_size), dets, pers, taken } = branch;
        let (array, arrays) = arrays.split_first_mut().expect("there is an array for each row");
        let (order, Prefix { fixed, chosen }) = (self.order, self.prefix);
        let (is_free, is_chosen) = (row >= fixed, chosen >> row & 1 == 1);
        let next = Branch { row: row + 1, sizes: (det_size, per_size + 1), ..branch };
        if is_free || !is_chosen {
            self.extend::<false>(row, per_size + 1, pers, array);
            self.close(Branch { pers: array, ..next }, order.open[row], arrays);
        }
        let (sizes, taken) = ((det_size + 1, per_size), (taken.0 | 1 << row, taken.1));
        let next = Branch { sizes, taken, ..next };
        if is_free || is_chosen {
            self.extend::<true>(row, det_size + 1, dets, array);
            self.close(Branch { dets: array, ..next }, order.open[row], arrays);
        }
    }

    fn extend<const SIGNED: bool>(&self, row: usize, size: usize, from: &[i64], to: &mut Vec<i64>) {
        let (columns, low_terms) = (self.order.open[row], &self.rows.low_terms[row]);
        to.clear();
        to.resize(choose(columns, size), 0);
        let row = self.order.rows[row];
        self.isa.run(Extend::<SIGNED> { row, columns, size, low_terms, from, to });
    }

    /// Puts the branch in a lane. False if its minors are too large for one.
    fn enqueue(&mut self, branch: Branch) -> bool {
        let largest =
            |minors: &[i64]| minors.iter().fold(0, |all, minor| all | minor.unsigned_abs());
        let (det, per) = (largest(branch.dets), largest(branch.pers));
        if det > <i16 as Int>::MAX || per > <i32 as Int>::MAX {
            return false;
        }
        let weight = WEIGHTS.iter().position(|&weight| weight == branch.weight(self.order));
        let at =
            WEIGHTS.len() * branch.sizes.0 + weight.expect("a branch of no weight ends sooner");
        let batch = &mut self.batches[at];
        batch.dets.resize(branch.dets.len(), LaneMinors::zero());
        batch.pers.resize(branch.pers.len(), LaneMinors::zero());
        let lane = batch.filled % LANES;
        batch
            .dets
            .iter_mut()
            .zip(branch.dets)
            .for_each(|(to, &det)| to.0[det_lane(lane)] = det as i16);
        batch.pers.iter_mut().zip(branch.pers).for_each(|(to, &per)| to.0[lane] = per as i32);
        batch.largest = (batch.largest.0.max(det), batch.largest.1.max(per));
        batch.filled += 1;
        if batch.filled == LANES {
            self.flush(at);
        }
        true
    }

    fn flush(&mut self, at: usize) {
        let batch = &mut self.batches[at];
        let (filled, largest) =
            (std::mem::take(&mut batch.filled), std::mem::take(&mut batch.largest));
        if filled == 0 || self.cancel.is_cancelled() {
            return;
        }
        if filled < LANES {
            batch.pers.iter_mut().for_each(|entry| entry.0[filled..].fill(0));
        }
        let dets = Array { entries: &batch.dets, largest: largest.0 };
        let pers = Array { entries: &batch.pers, largest: largest.1 };
        let sum = self.rooms.sum(self.isa, &self.rows.steps, at / WEIGHTS.len(), (dets, pers));
        self.add(sum, WEIGHTS[at % WEIGHTS.len()]);
    }

    fn add(&mut self, sum: i128, weight: i128) {
        self.sum = self.sum.wrapping_add(sum.wrapping_mul(weight));
    }
}

/// Adds a row to an array of minors, to make those of `size` columns.
struct Extend<'a, const SIGNED: bool> {
    row: u32,
    columns: usize,
    size: usize,
    low_terms: &'a [Vec<(u8, u8, i8)>],
    from: &'a [i64],
    to: &'a mut [i64],
}

impl<const SIGNED: bool> Kernel for Extend<'_, SIGNED> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let Self { row, columns, size, low_terms, from, to } = self;
        let mut parts = vec![(columns, size, from, to)];
        while let Some((columns, size, from, to)) = parts.pop() {
            if size == 0 || size > columns || row & ((1 << columns) - 1) == 0 {
                continue;
            }
            if columns <= LOW_COLUMNS {
                for &(minor, source, sign) in &low_terms[size] {
                    // With fewer columns than the table's, the array is the start of its array.
                    let Some(minor) = to.get_mut(usize::from(minor)) else { break };
                    *minor += from[usize::from(source)] * if SIGNED { sign.into() } else { 1 };
                }
                continue;
            }
            let (to_without, to_with) = to.split_at_mut(choose(columns - 1, size));
            let (from_without, from_with) = from.split_at(to_with.len());
            if row >> (columns - 1) & 1 == 1 {
                let terms = to_with.iter_mut().zip(from_without);
                if SIGNED && size % 2 == 0 {
                    terms.for_each(|(minor, term)| *minor -= term);
                } else {
                    terms.for_each(|(minor, term)| *minor += term);
                }
            }
            parts.push((columns - 1, size - 1, from_with, to_with));
            parts.push((columns - 1, size, from_without, to_without));
        }
    }
}
