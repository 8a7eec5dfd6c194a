//! Takes the last rows for many branches at once, in the narrowest integers that hold their minors.
//!
//! Each array comes with its largest magnitude. So it is known before an addition whether it fits,
//! and a branch where it might not goes on in 64 bits.

use super::colex::{Pairing, choose};
use super::entry::{Array, Int, LANES, LaneMinors};
use super::last_row::{LastRow, Products};
use super::tables::{Extension, RowTable, Run, unrolled};
use crate::simd::{Isa, Kernel, Simd};

/// The arrays that one row writes.
#[derive(Clone, Default)]
struct Room<D, P> {
    dets: Vec<LaneMinors<D>>,
    pers: Vec<LaneMinors<P>>,
}

/// A worker's memory for the rows in lanes.
pub(super) struct Rooms {
    narrow: Vec<Room<i16, i32>>,
    wide: Vec<Room<i64, i64>>,
}

impl Rooms {
    pub fn new(rows: usize) -> Self {
        Self { narrow: vec![Room::default(); rows], wide: vec![Room::default(); rows] }
    }

    /// The signed sum of squares over all ways to share out the rows of `steps`, which start from
    /// determinants of `size` columns.
    pub fn sum(
        &mut self,
        isa: Isa,
        steps: &[RowTable],
        size: usize,
        (dets, pers): (Array<i16>, Array<i32>),
    ) -> i128 {
        let whole = Pairing {
            size,
            taken: 0,
            dets: (0, dets.entries.len()),
            pers: (0, pers.entries.len()),
        };
        Descent { isa, steps, dets, pers }.sum(&[whole], &mut self.narrow, &mut self.wide)
    }
}

/// The rows that are left, and the minors of those before them.
struct Descent<'a, D, P> {
    isa: Isa,
    steps: &'a [RowTable],
    dets: Array<'a, D>,
    pers: Array<'a, P>,
}

impl<D: Int, P: Int> Descent<'_, D, P>
where
    (D, P): Products<Det = D, Per = P>,
{
    fn sum(
        &self,
        pairings: &[Pairing],
        rooms: &mut [Room<D, P>],
        wide: &mut [Room<i64, i64>],
    ) -> i128 {
        let Self { isa, steps, dets, pers } = *self;
        let (step, later) = (&steps[0], &steps[1..]);
        if dets.largest == 0 || pers.largest == 0 {
            return 0;
        }
        let fits = |largest: u64, most| largest.saturating_mul(step.most_terms as u64) <= most;
        // 64 bits hold every minor: larger boards are refused.
        if P::MAX < i64::MAX as u64 && !(fits(dets.largest, D::MAX) && fits(pers.largest, P::MAX)) {
            return self.widened(pairings, wide);
        }
        if later.is_empty() {
            return isa.run(LastRow { step, pairings, dets, pers });
        }
        let (room, rooms) = rooms.split_first_mut().expect("there is a room for each row");
        let mut sum = 0_i128;
        for pairing in pairings {
            let (size, (det_part, per_part)) =
                (pairing.size, pairing.of(dets.entries, pers.entries));
            let dets = Array { entries: det_part, ..dets };
            let pers = Array { entries: per_part, ..pers };
            let per_size = step.open - step.rows_left - size;

            let longer = extended::<P, false>(isa, step, per_size, per_part, &mut room.pers);
            let next = Descent { isa, steps: later, dets, pers: longer };
            sum = sum.wrapping_add(next.sum(&step.pairings[size], rooms, wide));

            let longer = extended::<D, true>(isa, step, size, det_part, &mut room.dets);
            let next = Descent { isa, steps: later, dets: longer, pers };
            sum = sum.wrapping_sub(next.sum(&step.pairings[size + 1], rooms, wide));
        }
        sum
    }

    #[cold]
    fn widened(&self, pairings: &[Pairing], rooms: &mut [Room<i64, i64>]) -> i128 {
        let dets: Vec<_> = self.dets.entries.iter().map(LaneMinors::widened).collect();
        let pers: Vec<_> = self.pers.entries.iter().map(LaneMinors::widened).collect();
        let dets = Array { entries: &dets, largest: self.dets.largest };
        let pers = Array { entries: &pers, largest: self.pers.largest };
        let wide = Descent { isa: self.isa, steps: self.steps, dets, pers };
        Descent::<i64, i64>::sum(&wide, pairings, rooms, &mut [])
    }
}

/// Adds the row of `step` to the minors `from`, of `size` columns.
fn extended<'a, T: Int, const SIGNED: bool>(
    isa: Isa,
    step: &RowTable,
    size: usize,
    from: &[LaneMinors<T>],
    room: &'a mut Vec<LaneMinors<T>>,
) -> Array<'a, T> {
    let length = choose(step.open, size + 1);
    if room.len() < length {
        room.resize(length, LaneMinors::zero());
    }
    let to = &mut room[..length];
    let largest = isa.run(Extend::<T, SIGNED> { extension: &step.extensions[size], from, to });
    Array { entries: to, largest }
}

struct Extend<'a, T, const SIGNED: bool> {
    extension: &'a Extension,
    from: &'a [LaneMinors<T>],
    to: &'a mut [LaneMinors<T>],
}

impl<T: Int, const SIGNED: bool> Kernel for Extend<'_, T, SIGNED> {
    /// The largest magnitude.
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> u64 {
        let Self { extension, from, to } = self;
        let (mut highest, mut lowest) = (LaneMinors::<T>::zero(), LaneMinors::<T>::zero());
        let mut indices = &extension.indices[..];
        for &Run { minors, terms, negatives } in &extension.runs {
            let run = indices.split_off(..minors * (terms + 1)).expect("each run has its indices");
            // A term of 64 bits is so many vectors that its loop costs nothing.
            // To negate is to flip all bits and add one.
            let ones = LaneMinors([T::from(if SIGNED { negatives as i16 } else { 0 }); LANES]);
            let flips = |term: usize| T::from(-i16::from(SIGNED && term < negatives));
            unrolled!(terms if size_of::<T>() < size_of::<i64>() => for indices in run.chunks_exact(terms + 1) {
                let mut minor = ones;
                for (term, &source) in indices[1..].iter().enumerate() {
                    let flips = flips(term);
                    minor = minor.with(&from[usize::from(source)], |sum, term| sum.plus(term ^ flips));
                }
                to[usize::from(indices[0])] = minor;
                highest = highest.with(&minor, T::max);
                if SIGNED {
                    lowest = lowest.with(&minor, T::min);
                }
            });
        }
        let highest: i64 = highest.0.into_iter().fold(T::default(), T::max).into();
        let lowest: i64 = lowest.0.into_iter().fold(T::default(), T::min).into();
        highest.unsigned_abs().max(lowest.unsigned_abs())
    }
}
