//! The last row, whose minors are multiplied, squared and summed without being stored.

use super::colex::Pairing;
use super::entry::{Array, Int, LANES, LaneMinors, det_lane};
use super::tables::{RowTable, unrolled};
use crate::simd::{Kernel, Numbers, Simd};

pub(super) struct LastRow<'a, D, P> {
    pub step: &'a RowTable,
    pub pairings: &'a [Pairing],
    pub dets: Array<'a, D>,
    pub pers: Array<'a, P>,
}

impl<D: Int, P: Int> Kernel for LastRow<'_, D, P>
where
    (D, P): Products<Det = D, Per = P>,
{
    type Output = i128;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> i128 {
        let Self { step, pairings, dets, pers } = self;
        let (zero, largest) = (simd.splat(0), dets.largest.saturating_mul(pers.largest));
        let mut sum = 0_i128;
        for pairing in pairings {
            let (dets, pers) = pairing.of(dets.entries, pers.entries);
            let sources = |size: usize| &step.extensions[size - 1].indices[..];
            let (det_size, per_size) = (pairing.size + 1, step.open - pairing.size);
            let pairs =
                Pairs::<D, P, false> { sources: sources(per_size), size: per_size, dets, pers };
            sum = sum.wrapping_add(<(D, P)>::squares(zero, pairs, largest));
            let pairs =
                Pairs::<D, P, true> { sources: sources(det_size), size: det_size, dets, pers };
            sum = sum.wrapping_sub(<(D, P)>::squares(zero, pairs, largest));
        }
        sum
    }
}

/// Each determinant with the permanent on the other columns, once the last row is in one of them.
pub(super) struct Pairs<'a, D, P, const IN_DETERMINANT: bool> {
    sources: &'a [u16],
    /// The columns of a minor with the last row, which are also its terms.
    size: usize,
    dets: &'a [LaneMinors<D>],
    pers: &'a [LaneMinors<P>],
}

impl<D: Int, P: Int, const IN_DETERMINANT: bool> Pairs<'_, D, P, IN_DETERMINANT> {
    #[inline(always)]
    fn len(&self) -> usize {
        if IN_DETERMINANT { self.pers.len() } else { self.dets.len() }
    }

    /// Visits the next `count` pairs. A determinant may have the wrong sign.
    #[inline(always)]
    fn visit(
        &mut self,
        count: usize,
        size: usize,
        mut each: impl FnMut(&LaneMinors<D>, &LaneMinors<P>),
    ) {
        let (sources, rest) = self.sources.split_at(count * size);
        let (left, minors) = (self.len() - count, sources.chunks_exact(size));
        self.sources = rest;
        if IN_DETERMINANT {
            for (terms, per) in minors.zip(self.pers[left..].iter().rev()) {
                let mut det = self.dets[usize::from(terms[0])];
                for &source in &terms[1..] {
                    det = self.dets[usize::from(source)].with(&det, D::minus);
                }
                each(&det, per);
            }
            self.pers = &self.pers[..left];
        } else {
            for (terms, det) in minors.zip(self.dets[left..].iter().rev()) {
                let mut per = self.pers[usize::from(terms[0])];
                for &source in &terms[1..] {
                    per = per.with(&self.pers[usize::from(source)], P::plus);
                }
                each(det, &per);
            }
            self.dets = &self.dets[..left];
        }
    }

    /// A product is at most the permanent of the whole matrix, which fits in 64 bits.
    #[inline(always)]
    fn squares_one_by_one(mut self) -> i128 {
        let mut sum = 0_i128;
        self.visit(
            self.len(),
            self.size,
            #[inline(always)]
            |det, per| {
                for lane in 0..LANES {
                    let (det, per): (i64, i64) = (det.0[det_lane(lane)].into(), per.0[lane].into());
                    let product = i128::from(det.wrapping_mul(per));
                    sum = sum.wrapping_add(product * product);
                }
            },
        );
        sum
    }
}

/// A width of determinants with one of permanents.
pub(super) trait Products {
    type Det: Int;
    type Per: Int;

    /// The sum of the squares of the products. Before the last row, none was above `largest`.
    #[inline(always)]
    fn squares<V: Numbers, const IN_DETERMINANT: bool>(
        _zero: V,
        pairs: Pairs<Self::Det, Self::Per, IN_DETERMINANT>,
        _largest: u64,
    ) -> i128 {
        pairs.squares_one_by_one()
    }
}

impl Products for (i64, i64) {
    type Det = i64;
    type Per = i64;
}

impl Products for (i16, i32) {
    type Det = i16;
    type Per = i32;

    #[inline(always)]
    fn squares<V: Numbers, const IN_DETERMINANT: bool>(
        zero: V,
        mut pairs: Pairs<i16, i32, IN_DETERMINANT>,
        largest: u64,
    ) -> i128 {
        // A long takes the squares of at most half the lanes of each pair.
        let bound = largest * pairs.size as u64;
        let bits = 2 * (u64::BITS - bound.leading_zeros()) + (2 * LANES / V::WORDS).ilog2();
        let Some(spare) = u64::BITS.checked_sub(bits) else {
            return pairs.squares_one_by_one();
        };
        let mut sum = 0;
        while pairs.len() > 0 {
            let (count, mut longs) = (pairs.len().min(1 << spare.min(16)), zero);
            let size = pairs.size;
            unrolled!(size => pairs.visit(count, size, #[inline(always)] |det, per| {
                longs = longs.plus_longs(squared_products(zero, det, per));
            }));
            for long in V::bytes(&[longs]).chunks_exact(8) {
                sum += i128::from(bytemuck::pod_read_unaligned::<u64>(long));
            }
        }
        sum
    }
}

/// Longs that add up to the squares of the products.
#[inline(always)]
fn squared_products<V: Numbers>(zero: V, det: &LaneMinors<i16>, per: &LaneMinors<i32>) -> V {
    let mut longs = zero;
    for at in (0..LANES / 2).step_by(V::WORDS) {
        let (first, second) = zero.load(bytemuck::cast_slice(&det.0[2 * at..])).split_shorts();
        let first = first.times_words(zero.load_words(&per.0[at..]));
        let second = second.times_words(zero.load_words(&per.0[LANES / 2 + at..]));
        longs =
            longs.plus_longs(first.pair_products(first).plus_longs(second.pair_products(second)));
    }
    longs
}
