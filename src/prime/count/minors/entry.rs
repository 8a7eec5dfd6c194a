//! The entries of the arrays in lanes: the same minor of several unrelated branches.

use std::ops::BitXor;

/// Branches that go through the last rows together. With fewer, reading the tables takes longer
/// than the additions; with more, the arrays leave the caches.
pub(super) const LANES: usize = 32;

/// Where the determinant that goes with a lane's permanent stands: so that the first shorts of the
/// words meet the first half of the permanents, and no lane has to move.
#[inline(always)]
pub(super) const fn det_lane(lane: usize) -> usize {
    2 * lane % LANES + lane / (LANES / 2)
}

/// A signed integer of some width. Callers make sure that sums fit.
pub(super) trait Int:
    Copy + Default + Ord + BitXor<Output = Self> + From<i16> + Into<i64>
{
    const MAX: u64;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
}

macro_rules! int {
    ($($int:ty)*) => {$(
        impl Int for $int {
            const MAX: u64 = <$int>::MAX as u64;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}
int!(i16 i32 i64);

/// The compiler turns the loops over the lanes into whole vectors.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct LaneMinors<T>(pub [T; LANES]);

impl<T: Int> LaneMinors<T> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self([T::default(); LANES])
    }

    #[inline(always)]
    pub fn with(mut self, other: &Self, operation: impl Fn(T, T) -> T) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    pub fn widened(&self) -> LaneMinors<i64> {
        LaneMinors(self.0.map(Into::into))
    }
}

/// An array of minors, and a bound on their magnitudes.
#[derive(Clone, Copy)]
pub(super) struct Array<'a, T> {
    pub entries: &'a [LaneMinors<T>],
    pub largest: u64,
}
