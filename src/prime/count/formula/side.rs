//! A side joins or leaves: B gains or loses a row. C is the rest of B, in the columns of its ones.

use super::gram::{LINE, TILE};
use super::space::SideSpace;
use super::table::Table;
use super::window::{Change, Window};
use crate::simd::Numbers;

impl Window {
    /// Adds or takes away `side`, which is not among `self.sides`. One that joins is above them.
    #[inline(always)]
    pub fn change_side(&mut self, zero: impl Numbers, table: &Table, side: usize, change: Change) {
        let mut space = std::mem::take(&mut self.side_space);
        self.find_corners(table, side, &mut space);
        self.visit_other_sides(table, change, &mut space);
        self.change_side_pairs(zero, change, &space);
        self.change_corner_pairs(zero, change, &space);
        for (&corner, &walks) in space.corners.iter().zip(&space.edge_walks) {
            self.degrees[corner as usize] += change.sign::<i16>();
            self.corner_walks[corner as usize] += change.sign::<i64>() * 2 * i64::from(walks);
            self.edge_squares += change.sign::<i128>() * i128::from(walks).pow(2);
        }
        if change == Change::Join {
            self.fill_rows(table, side, &space);
        }
        self.side_space = space;
    }

    #[inline(always)]
    fn find_corners(&self, table: &Table, side: usize, space: &mut SideSpace) {
        let (hole, half) = (table.hole as u16, table.halves[side] as u16);
        let corners = table.halves[table.sums(side, &self.corners)].iter();
        space.corners.clear();
        space.corners.extend(corners.map(|&sum| sum as u16 + hole - half).filter(|&at| at != hole));
    }

    /// Goes over the ones of C, a row at a time. It changes P there, and fills the rest of `space`.
    #[inline(always)]
    fn visit_other_sides(&mut self, table: &Table, change: Change, space: &mut SideSpace) {
        let SideSpace { corners, ones, shared, weighted, edge_walks, by_side, by_corner } = space;
        by_side.reset(self.sides.len(), corners.len());
        by_corner.reset(corners.len(), self.sides.len());
        ones.resize(corners.len(), 0);
        shared.clear();
        weighted.clear();
        edge_walks.clear();
        edge_walks.resize(corners.len(), 0);
        for (row, other) in self.sides.clone().enumerate() {
            let half = table.halves[other] as usize;
            let (adjacent, rank) = (&table.adjacent[half..], &table.rank[half..]);
            let (ones, mut count) = (&mut ones[..], 0);
            for (column, &corner) in corners.iter().enumerate() {
                ones[count] = column as u16;
                count += usize::from(adjacent[corner as usize]);
            }
            let edges = self.edge_walks.row(other);
            let gain = change.sign::<i32>() * count as i32;
            let (mut weight, mut before) = (0, 0);
            for &column in &ones[..count] {
                let column = column as usize;
                let corner = corners[column] as usize;
                let walks = &mut edges[usize::from(rank[corner])];
                before += i64::from(*walks);
                *walks += gain;
                weight += i32::from(self.degrees[corner]) - 1;
                edge_walks[column] += count as i32;
            }
            by_side.set_row(row, &ones[..count]);
            by_corner.set_column(row, &ones[..count]);
            let gain = i64::from(gain);
            self.edge_squares += i128::from(gain * (2 * before + gain * count as i64));
            self.returns[other] += gain as i32 * count as i32;
            shared.push(count as i16);
            weighted.push(weight);
        }
        shared.extend([0; LINE]);
    }

    /// U changes by C Cᵀ, and M² by m mᵀ.
    #[inline(always)]
    fn change_side_pairs<V: Numbers>(&mut self, zero: V, change: Change, space: &SideSpace) {
        let base = self.sides.start;
        for first in (0..self.sides.len()).step_by(TILE) {
            for row in first + 1..self.sides.len() {
                let triples = space.by_side.product(zero, row, first);
                let weighted = &mut self.weighted.row(base + row)[base + first..];
                let walks = &mut self.walks.row(base + row)[base + first..];
                let own = zero.splat_word(change.sign::<i32>() * i32::from(space.shared[row]));
                for j in (0..TILE.min(row - first)).step_by(V::WORDS) {
                    let triples = change.signed(zero.load_words(&triples[j..]));
                    let theirs = zero.load_shorts(&space.shared[first + j..]);
                    let twice = triples.plus_words(triples);
                    triples.add_to(&mut weighted[j..]);
                    own.times_words(theirs).minus_words(twice).add_to(&mut walks[j..]);
                }
            }
        }
    }

    /// K changes by one in the columns of C, where without the side it is Cᵀ C.
    #[inline(always)]
    fn change_corner_pairs<V: Numbers>(&mut self, zero: V, change: Change, space: &SideSpace) {
        let mut sum = zero;
        for first in (0..space.corners.len()).step_by(TILE) {
            for row in first + 1..space.corners.len() {
                let (pairs, length) = (space.by_corner.product(zero, row, first), row - first);
                for j in (0..TILE.min(length)).step_by(V::WORDS) {
                    // `pair_term(k + 1) - pair_term(k)` is 2 (k² − k) (2k − 7).
                    let k = zero.load_words(&pairs[j..]).first_words(length - j);
                    let square = k.times_words(k).minus_words(k);
                    let line = k.plus_words(k).minus_words(zero.splat_word(7));
                    sum = sum.plus_longs(square.pair_products(line));
                }
            }
        }
        self.corner_pairs += 4 * change.sign::<i128>() * i128::from(sum.sum_longs());
    }

    /// Gives a side that joins its own rows.
    #[inline(always)]
    fn fill_rows(&mut self, table: &Table, side: usize, space: &SideSpace) {
        let SideSpace { corners, shared, weighted, edge_walks, .. } = space;
        let shared = &shared[..self.sides.len()];
        for (other, &shared) in self.sides.clone().zip(shared) {
            self.shared.row(other)[side] = shared;
        }
        self.shared.row(side)[self.sides.clone()].copy_from_slice(shared);
        self.shared.row(side)[side] = 0;
        self.weighted.row(side)[self.sides.clone()].copy_from_slice(weighted);
        self.returns[side] = dot(shared, shared);
        self.make_walks(side);
        let edges = self.edge_walks.row(side);
        for (&corner, &walks) in corners.iter().zip(edge_walks) {
            edges[table.sum(side, corner as usize)] = walks;
        }
    }

    /// Makes a row of R from M and U. The side itself need not be among `self.sides` yet.
    #[inline(always)]
    pub fn make_walks(&mut self, side: usize) {
        let sides = &self.sides;
        let own = self.shared.row(side)[sides.clone()].to_vec();
        let (walks, weighted) = (self.walks.row(side), self.weighted.row(side));
        for other in sides.start..side {
            walks[other] = dot(&own, &self.shared.row(other)[sides.clone()]) - 2 * weighted[other];
        }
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
