//! About how many nanoseconds each operation takes, on a Zen 3 core with AVX2.
//!
//! Plans, tasks and shards follow from these figures, so they depend on no machine, and use only
//! arithmetic that rounds alike everywhere.

/// What the costs and the bounds of a problem depend on.
pub(super) struct Scale {
    /// The share of a set that are partners of a number.
    pub density: f64,
    /// A number has at most so many partners, D.
    pub most_partners: f64,
    /// Every folded vertex lies beside one whose number is known, so an entry that holds k of them
    /// is at most Dᵏ. These are the largest k with which that is exact in an `f32` and an `f64`.
    pub in_singles: u8,
    pub in_doubles: u8,
}

impl Scale {
    pub fn new(density: f64, most_partners: u64) -> Self {
        let within = |bits: u32| (1_u64 << bits).ilog(most_partners.max(2)) as u8;
        Self {
            density,
            most_partners: most_partners as f64,
            in_singles: within(f32::MANTISSA_DIGITS),
            in_doubles: within(f64::MANTISSA_DIGITS),
        }
    }
}

/// Any operation: finding its inputs, and allocating its result.
pub(super) const STEP: f64 = 80.0;

pub(super) fn vector(len: f64) -> f64 {
    STEP + 1.5 * len
}

/// Making a matrix entry by entry.
pub(super) fn matrix(rows: f64, columns: f64) -> f64 {
    STEP + rows * (4.0 + 0.6 * columns)
}

pub(super) fn row_sums(rows: f64, columns: f64) -> f64 {
    STEP + rows * (10.0 + 0.4 * columns)
}

pub(super) fn product(rows: f64, depth: f64, columns: f64, in_singles: bool) -> f64 {
    let (spare_columns, each) = if in_singles { (8.0, 0.024) } else { (4.0, 0.048) };
    matrix(depth, rows + columns) + (rows + 3.0) * (columns + spare_columns) * (0.5 + each * depth)
}
