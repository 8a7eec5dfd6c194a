//! A corner joins or leaves: B gains or loses a column v.
//!
//! M, U and R are larger than the caches. So when one corner leaves and another joins, each row gets
//! both changes and is added up in one go.

use std::ops::Range;

use super::bit_matrix::{GROUP, LINE, TILE, sum_lines};
use super::primes::Primes;
use super::total::pair_term;
use super::window::{Change, Window, vectors};
use crate::simd::Numbers;

/// A column that joins or leaves B. Its vectors go by side from the first, in whole lines.
struct Column {
    change: Change,
    /// The sides next to the corner.
    sides: Vec<usize>,
    /// v: all ones or all zeros.
    mask: Vec<i32>,
    /// What a row of M gains.
    steps: Vec<i16>,
    /// x = M v, for M without the corner.
    reach: Vec<i32>,
}

impl Window {
    /// Moves each end of the corners a step towards `goal`.
    #[inline(always)]
    pub fn change_corners(&mut self, zero: impl Numbers, primes: &Primes, goal: &Range<usize>) {
        let leaves = (self.corners.end > goal.end).then(|| (self.corners.end - 1, Change::Leave));
        let joins =
            (self.corners.start > goal.start).then(|| (self.corners.start - 1, Change::Join));
        let mut columns = Vec::new();
        for (corner, change) in leaves.into_iter().chain(joins) {
            self.corners.end -= usize::from(change == Change::Leave);
            if corner != primes.hole {
                let column = self.column(primes, corner, change, columns.last());
                self.change_own_terms(primes, corner, &column);
                let sides = column.sides.iter().copied();
                let shared = shared_sides(zero, primes, sides, self.corners.clone());
                let gains = self.change_other_corners(change, shared);
                self.change_other_edges(zero, primes, &column, &gains);
                columns.push(column);
            }
            self.corners.start -= usize::from(change == Change::Join);
        }
        for side in self.sides.clone() {
            let mut is_beside = false;
            for column in &columns {
                if column.mask[side - self.sides.start] != 0 {
                    self.change_shared(zero, side, column);
                    is_beside = true;
                }
                self.change_walks(zero, side, column);
            }
            if is_beside {
                self.sum_shared(zero, side);
            }
            self.sum_walks(zero, side);
        }
    }

    /// M still lacks the change of the `earlier` column.
    #[inline(always)]
    fn column(
        &mut self,
        primes: &Primes,
        corner: usize,
        change: Change,
        earlier: Option<&Column>,
    ) -> Column {
        let (first, length) = (self.sides.start, self.sides.len().next_multiple_of(LINE));
        let is_beside = |&side: &usize| primes.adjacent[primes.halves[side] as usize + corner] != 0;
        let sides = Vec::from_iter(self.sides.clone().filter(is_beside));
        let (mut mask, mut steps, mut reach) = (vec![0; length], vec![0; length], vec![0; length]);
        for &side in &sides {
            (mask[side - first], steps[side - first]) = (-1, change.sign());
            for (reach, &shared) in reach.iter_mut().zip(&self.shared.row(side)[first..]) {
                *reach += i32::from(shared);
            }
        }
        if change == Change::Leave {
            sides.iter().for_each(|side| reach[side - first] -= sides.len() as i32 - 1);
        }
        if let Some(earlier) = earlier {
            let rows = earlier.sides.iter().map(|side| side - first);
            let common = rows.clone().filter(|&row| mask[row] != 0).count() as i32;
            rows.for_each(|row| reach[row] += earlier.change.sign::<i32>() * (common + mask[row]));
        }
        Column { change, sides, mask, steps, reach }
    }

    /// The corner's d, S and column of P, which is x and what the corner adds to M; and the
    /// diagonal of W.
    fn change_own_terms(&mut self, primes: &Primes, corner: usize, column: &Column) {
        let Column { change, sides, reach, .. } = column;
        self.degrees[corner] = sides.len() as i16;
        self.corner_walks[corner] = 0;
        for &side in sides {
            let reach = reach[side - self.sides.start];
            let walks = reach + sides.len() as i32 - 1;
            self.returns[side] += change.sign::<i32>() * (reach + walks);
            self.corner_walks[corner] += i64::from(walks);
            self.edge_walks.row(side)[primes.sum(side, corner)] = walks;
            self.edge_squares += change.sign::<i128>() * i128::from(walks).pow(2);
        }
    }

    /// The corner's row of K changes S, k₃ and k₄. Gives what P gains at each other corner, for a
    /// side next to both, and adds the squares of those gains to w.
    fn change_other_corners(&mut self, change: Change, mut shared: Vec<i32>) -> Vec<i32> {
        let (sign, mut pairs, mut squares) = (change.sign::<i32>(), 0, 0);
        for (walks, k) in self.corner_walks[self.corners.clone()].iter_mut().zip(&mut shared) {
            let ordered = i64::from(*k * (*k - 1));
            *walks += i64::from(sign) * ordered;
            pairs += pair_term(*k);
            squares += ordered * i64::from(*k - 1);
            *k = sign * (*k - 1).max(0);
        }
        self.corner_pairs += 2 * i128::from(sign) * i128::from(pairs);
        self.edge_squares += i128::from(squares);
        shared
    }

    /// P changes at every edge of a side next to the corner.
    #[inline(always)]
    fn change_other_edges<V: Numbers>(
        &mut self,
        zero: V,
        primes: &Primes,
        column: &Column,
        gains: &[i32],
    ) {
        for &side in &column.sides {
            let sums = primes.sums(side, &self.corners);
            let first = self.corners.start as i32;
            let shift = zero.splat_word(primes.hole as i32 - primes.halves[side] - first);
            let (edges, mut products) = (&mut self.edge_walks.row(side)[sums.start..], zero);
            let halves = &primes.halves[sums.start..];
            for at in vectors::<V>(sums.len()) {
                let corners = zero.load_words(&halves[at.clone()]).plus_words(shift);
                let gain = corners.gather_words(gains).first_words(sums.len() - at.start);
                let edges = &mut edges[at];
                products = products.plus_longs(gain.pair_products(zero.load_words(edges)));
                gain.add_to(edges);
            }
            self.edge_squares += 2 * i128::from(products.sum_longs());
        }
    }

    /// M changes by v vᵀ, and U by d − 2 times that. The `side` is next to the corner.
    #[inline(always)]
    fn change_shared<V: Numbers>(&mut self, zero: V, side: usize, column: &Column) {
        let (Column { change, sides, mask, steps, .. }, first) = (column, self.sides.start);
        let shared = &mut self.shared.row(side)[first..];
        for (shared, step) in shared.iter_mut().zip(steps) {
            *shared += step;
        }
        shared[side - first] = 0;
        let weight = zero.splat_word(change.sign::<i32>() * (sides.len() as i32 - 2));
        let weighted = &mut self.weighted.row(side)[first..];
        for j in vectors::<V>(side - first) {
            (weight & zero.load_words(&mask[j.clone()])).add_to(&mut weighted[j]);
        }
    }

    /// R[i][j] changes by v[j] (x[i] − M[i][j]) + v[i] (x[j] − M[i][j]) − v[i] v[j] (d − 2).
    #[inline(always)]
    fn change_walks<V: Numbers>(&mut self, zero: V, side: usize, column: &Column) {
        let &Column { change, ref sides, ref mask, ref reach, .. } = column;
        let (first, i) = (self.sides.start, side - self.sides.start);
        // A corner that joins is in M by now, and is taken out of both of its uses again.
        let both = sides.len() as i32 - if change == Change::Join { 4 } else { 2 };
        let walks = &mut self.walks.row(side)[first..];
        let (shared, mask, reach) = (&self.shared.row(side)[first..], &mask[..], &reach[..]);
        let (own_reach, is_beside) = (zero.splat_word(reach[i] - (both & mask[i])), mask[i] != 0);
        for j in vectors::<V>(i) {
            let shared = zero.load_shorts(&shared[j.clone()]);
            let mut gain = zero.load_words(&mask[j.clone()]) & own_reach.minus_words(shared);
            if is_beside {
                gain = gain.plus_words(zero.load_words(&reach[j.clone()]).minus_words(shared));
            }
            change.signed(gain).add_to(&mut walks[j]);
        }
    }
}

/// A row of K: for each of `corners`, how many of these `sides` are next to it.
#[inline(always)]
pub(super) fn shared_sides(
    zero: impl Numbers,
    primes: &Primes,
    sides: impl Iterator<Item = usize>,
    corners: Range<usize>,
) -> Vec<i32> {
    let mut halves = Vec::from_iter(sides.map(|side| primes.halves[side] as u16));
    halves.resize(halves.len().next_multiple_of(GROUP), u16::MAX);
    let mut tiles = vec![[0; TILE]; corners.len().div_ceil(TILE)];
    for (sums, first) in tiles.iter_mut().zip(corners.clone().step_by(TILE)) {
        sum_lines(zero, &primes.lines[first..], &halves, sums);
    }
    let mut shared = tiles.into_flattened();
    shared.truncate(corners.len());
    if corners.contains(&primes.hole) {
        shared[primes.hole - corners.start] = 0;
    }
    shared
}
