//! Orders rows and columns so that the last rows, which take most of the time, are cheap.
//!
//! Tasks are numbered by this order, so it uses only integers and asks nothing of the machine.

use crate::bits::bits;

/// The most columns that the rows in lanes may touch: their arrays are indexed by 16 bits.
const MOST_OPEN: usize = 18;

/// The unit of [`Order::cost`]: one more column in the last row.
pub(super) const UNIT: u64 = 1 << 32;

/// What an entry costs outside the lanes, in those units.
const OUTER_COST: u64 = 170;

/// About the lanes that a task leaves empty in its last batches.
const EMPTY_LANES: u64 = 256;

/// The rows in the order in which they are taken. The columns are renumbered so that the rows from
/// any one on touch only the lowest.
pub(super) struct Order {
    pub rows: Vec<u32>,
    /// For each row, the columns that it and the later rows touch. A last entry is 0.
    pub open: Vec<usize>,
    /// The old number of each column.
    pub columns: Vec<usize>,
    /// The first row that is taken in lanes.
    pub first_in_lanes: usize,
    /// Of a symmetric matrix, those that are settled before the lanes, earliest first.
    pub mirrors: Vec<Mirror>,
    /// In proportion to the time for each term.
    pub cost: u64,
}

/// A row of a symmetric matrix, and the column that is the same.
#[derive(Clone, Copy)]
pub(super) struct Mirror {
    /// Both are shared out once so many rows are.
    pub settled: usize,
    pub row: usize,
    pub column: usize,
}

impl Order {
    /// The cheapest order that a greedy choice finds, from a last row in the set `lasts` and any
    /// row before it. `None` if the matrix is to be used as `symmetric`, and no order gains by that.
    pub fn best(rows: &[u32], columns: usize, symmetric: bool, lasts: u32) -> Option<Self> {
        let all = 0..rows.len().max(1);
        let lasts = all.clone().filter(|last| lasts >> last & 1 == 1);
        let lasts = lasts.flat_map(|last| all.clone().map(move |before| [last, before]));
        let priced = |last| {
            let order = backwards(rows, last);
            Some((cheapest_lanes(rows, &order, columns, symmetric)?, order))
        };
        let ((cost, in_lanes), mut order) = lasts.filter_map(priced).min()?;

        let (mut seen, mut old, mut open) = (0, Vec::new(), vec![0]);
        for &row in &order {
            old.extend(bits(rows[row] & !seen));
            seen |= rows[row];
            open.push(old.len());
        }
        old.extend(bits(!seen & ((1 << columns) - 1)));
        open.reverse();
        order.reverse();

        let first_in_lanes = rows.len() - in_lanes;
        let mirror = |(column, old)| {
            let row = order.iter().position(|row| row == old).filter(|_| symmetric)?;
            let settled = open.iter().position(|&open| open <= column)?.max(row + 1);
            (settled <= first_in_lanes).then_some(Mirror { settled, row, column })
        };
        let mut mirrors: Vec<_> = old.iter().enumerate().filter_map(mirror).collect();
        crate::sort::by_key(&mut mirrors, |mirror| mirror.settled);
        let renumber =
            |&row: &usize| (0..columns).map(|new| (rows[row] >> old[new] & 1) << new).sum();
        let rows = order.iter().map(renumber).collect();
        Some(Self { rows, open, columns: old, first_in_lanes, mirrors, cost })
    }

    /// The binary logarithm of about how many branches reach the lanes.
    pub fn branch_bits(&self) -> usize {
        let closed = self.columns.len() - self.open[self.first_in_lanes];
        let closed = if self.first_in_lanes < self.rows.len() { closed } else { 0 };
        self.first_in_lanes + closed - self.mirrors.len().min(2)
    }
}

/// The rows from last to first: those at `last`, then each time one that opens the fewest columns.
fn backwards(rows: &[u32], last: [usize; 2]) -> Vec<usize> {
    let (mut left, mut order, mut seen) = ((1_u32 << rows.len()) - 1, Vec::new(), 0);
    let key = |at: usize, seen: u32| {
        let forced = last.iter().position(|&row| row == at).unwrap_or(last.len());
        (forced, (rows[at] | seen).count_ones(), rows[at].count_ones())
    };
    while let Some(at) = bits(left).min_by_key(|&at| key(at, seen)) {
        left ^= 1 << at;
        seen |= rows[at];
        order.push(at);
    }
    order
}

/// The least cost of an order, last row first, and how many rows it then takes in lanes.
fn cheapest_lanes(
    rows: &[u32],
    order: &[usize],
    columns: usize,
    symmetric: bool,
) -> Option<(u64, usize)> {
    // Each row makes about half as many entries as the one after it.
    let (mut share, mut inside, mut seen, mut taken) = (UNIT, 0, 0, 0_u32);
    let mut costs = Vec::from_iter((!symmetric).then_some((share * OUTER_COST, 0)));
    for (count, &row) in (1..).zip(order) {
        (seen, taken) = (seen | rows[row], taken | 1 << row);
        let open = seen.count_ones() as usize;
        if open > MOST_OPEN || open < count {
            break;
        }
        // Arrays over more columns fall out of one cache after another.
        let misses = (1 << (open / 2)) * (2 + open as u64 % 2) / 64;
        inside += share * (u64::from(rows[row].count_ones()) + misses);
        share /= 2;
        let branches = 1 << (rows.len() - count + columns - open).min(32);
        let mut lanes = inside + inside / branches * EMPTY_LANES * if symmetric { 4 } else { 1 };
        if symmetric {
            // One mirror halves the terms, as a seed does. The others halve them again, but for ties.
            match columns - (seen | taken).count_ones() as usize {
                0 | 1 => break,
                mirrors => lanes = lanes / 2 + (lanes >> mirrors),
            }
        }
        costs.push((lanes + share * OUTER_COST, count));
    }
    costs.into_iter().min()
}
