//! A side joins or leaves: B gains or loses a row. C is the rest of B, in the columns of its ones.

use super::bit_matrix::{BitMatrix, Gram, LINE};
use super::primes::Primes;
use super::window::{Change, Window, vectors};
use crate::simd::Numbers;

/// A row that joins or leaves B.
struct Row {
    change: Change,
    side: usize,
    /// The corners next to the side: the columns of C.
    corners: Vec<u16>,
    /// Its row m of M, by other side from the first. A vector of zeros follows.
    shared: Vec<i16>,
}

impl Window {
    /// Takes the lowest side away, or adds one above the highest.
    #[inline(always)]
    pub fn change_side(&mut self, zero: impl Numbers, primes: &Primes, change: Change) {
        let side = if change == Change::Join { self.sides.end } else { self.sides.start };
        self.sides.start += usize::from(change == Change::Leave);
        let corners = primes.corners_beside(side, &self.corners);
        let halves = Vec::from_iter(primes.halves[self.sides.clone()].iter().map(|&it| it as u16));
        let by_side = BitMatrix::of_sums(&primes.adjacent, &halves, &corners);
        let by_corner = BitMatrix::of_sums(&primes.adjacent, &corners, &halves);
        let mut row = Row { change, side, corners, shared: vec![0; halves.len() + LINE] };
        let mut block = self.block.take().unwrap_or_default();
        let gram = Gram { matrix: &by_side, transpose: &by_corner, block: &mut block };
        self.change_other_sides(zero, primes, &mut row, gram);
        let gram = Gram { matrix: &by_corner, transpose: &by_side, block: &mut block };
        self.change_own_corners(zero, primes, &row, gram);
        self.block = Some(block);
        if change == Change::Join {
            self.shared.row(side)[side] = 0;
            self.sides.end += 1;
            self.make_walks(zero, side);
        }
    }

    /// U changes by C Cᵀ, and W by m mᵀ.
    #[inline(always)]
    fn change_other_sides<V: Numbers>(
        &mut self,
        zero: V,
        primes: &Primes,
        row: &mut Row,
        mut gram: Gram,
    ) {
        let (first, change, mut ranks) = (self.sides.start, row.change, Vec::new());
        for (i, side) in self.sides.clone().enumerate() {
            let (ones, triples) = gram.row(zero, i);
            self.change_edges(primes, side, row, ones, &mut ranks);
            row.shared[i] = ones.len() as i16;
            let weighted = &mut self.weighted.row(side)[first..];
            let walks = &mut self.walks.row(side)[first..];
            let own = zero.splat_word(change.sign::<i32>() * ones.len() as i32);
            for j in vectors::<V>(i) {
                let triples = change.signed(zero.load_words(&triples[j.clone()]));
                triples.add_to(&mut weighted[j.clone()]);
                let both = own.times_words(zero.load_shorts(&row.shared[j.clone()]));
                both.minus_words(triples.plus_words(triples)).add_to(&mut walks[j]);
            }
            self.sum_shared(zero, side);
            self.sum_walks(zero, side);
        }
    }

    /// P changes at the `ones` that another `side` has in C. A side that joins gets its M and U there.
    fn change_edges(
        &mut self,
        primes: &Primes,
        side: usize,
        row: &Row,
        ones: &[u16],
        ranks: &mut Vec<u16>,
    ) {
        let corners = ones.iter().map(|&one| usize::from(row.corners[usize::from(one)]));
        let (rank, count) = (&primes.rank[primes.halves[side] as usize..], ones.len() as i32);
        // In a loop of their own, since a store whose address is still being looked up holds up loads.
        ranks.clear();
        ranks.extend(corners.clone().map(|corner| rank[corner]));
        let (edges, gain) = (self.edge_walks.row(side), row.change.sign::<i32>() * count);
        let mut before = 0;
        for &rank in &*ranks {
            before += i64::from(edges[usize::from(rank)]);
            edges[usize::from(rank)] += gain;
        }
        self.returns[side] += gain * count;
        self.edge_squares += i128::from(i64::from(gain) * (2 * before + i64::from(gain * count)));
        if row.change == Change::Join {
            let weight = corners.map(|corner| i32::from(self.degrees[corner]) - 1).sum();
            self.weighted.row(row.side)[side] = weight;
            self.shared.row(row.side)[side] = count as i16;
            self.shared.row(side)[row.side] = count as i16;
        }
    }

    /// The side's corners change their d, S and P. K changes by one among them, where without the
    /// side it is Cᵀ C.
    #[inline(always)]
    fn change_own_corners<V: Numbers>(
        &mut self,
        zero: V,
        primes: &Primes,
        row: &Row,
        mut gram: Gram,
    ) {
        let (mut sum, sign) = (zero, row.change.sign::<i16>());
        for (i, corner) in row.corners.iter().map(|&corner| usize::from(corner)).enumerate() {
            let (ones, pairs) = gram.row(zero, i);
            let walks = ones.iter().map(|&one| i32::from(row.shared[usize::from(one)]));
            let walks: i32 = walks.sum();
            self.degrees[corner] += sign;
            self.edge_walks.row(row.side)[primes.sum(row.side, corner)] = walks;
            self.corner_walks[corner] += i64::from(sign) * 2 * i64::from(walks);
            self.edge_squares += i128::from(sign) * i128::from(walks).pow(2);
            for j in vectors::<V>(i) {
                // `pair_term(k + 1) - pair_term(k)` is 2 (k² − k) (2k − 7).
                let k = zero.load_words(&pairs[j.clone()]).first_words(i - j.start);
                let square = k.short_products(k).minus_words(k);
                let line = k.plus_words(k).minus_words(zero.splat_word(7));
                sum = sum.plus_longs(square.pair_products(line));
            }
        }
        self.corner_pairs += 4 * i128::from(sign) * i128::from(sum.sum_longs());
    }

    /// Makes a row of R and its entry on the diagonal of W from M and U, and adds the rows up.
    #[inline(always)]
    pub fn make_walks(&mut self, zero: impl Numbers, side: usize) {
        let sides = &self.sides;
        let own = self.shared.row(side)[sides.clone()].to_vec();
        let (walks, weighted) = (self.walks.row(side), self.weighted.row(side));
        for other in sides.start..side {
            walks[other] = dot(&own, &self.shared.row(other)[sides.clone()]) - 2 * weighted[other];
        }
        self.returns[side] = dot(&own, &own);
        self.sum_shared(zero, side);
        self.sum_walks(zero, side);
    }
}

#[inline(always)]
fn dot(left: &[i16], right: &[i16]) -> i32 {
    let mut sum = 0;
    for (&left, &right) in left.iter().zip(right) {
        sum += i32::from(left) * i32::from(right);
    }
    sum
}
