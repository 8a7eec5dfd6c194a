//! A set of lanes, as scalar code sees a vector.

use crate::bits::BitSet;
use crate::simd::Vector;

/// The lanes of the widest vector.
pub(super) const MAX_LANES: usize = 512;

pub(super) type LaneSet = BitSet<{ MAX_LANES / 64 }>;

#[inline(always)]
pub(super) fn lanes_of<V: Vector>(lanes: V) -> LaneSet {
    let mut set = LaneSet::EMPTY;
    lanes.store(bytemuck::bytes_of_mut(&mut set.0));
    set
}

#[inline(always)]
pub(super) fn vector_of<V: Vector>(lanes: LaneSet, any: V) -> V {
    any.load(bytemuck::bytes_of(&lanes.0))
}

pub(super) fn lowest_lanes(count: usize) -> LaneSet {
    let word = |at: usize| !u64::MAX.unbounded_shl(count.saturating_sub(64 * at) as u32);
    BitSet(std::array::from_fn(word))
}
