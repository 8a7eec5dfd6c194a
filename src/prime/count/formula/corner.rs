//! A corner joins or leaves: B gains or loses a column v.

use super::gram::{LINE, TILE, sum_rows};
use super::space::CornerSpace;
use super::table::Table;
use super::total::pair_term;
use super::window::{Change, Window};
use crate::simd::Numbers;
use crate::{Cancel, Result};

impl Window {
    /// Adds or takes away `corner`, which is not among `self.corners`.
    #[inline(always)]
    pub fn change_corner(
        &mut self,
        zero: impl Numbers,
        table: &Table,
        corner: usize,
        change: Change,
    ) {
        if corner == table.hole {
            return;
        }
        let mut space = std::mem::take(&mut self.corner_space);
        self.change_counts(zero, table, corner, change, &mut space);
        self.change_walks(zero, change, &space);
        self.change_edges(zero, table, change, &space);
        self.change_own_edges(table, corner, change, &space, space.sides.len() as i32 - 1);
        self.corner_space = space;
    }

    /// Adds the corners down to `lowest` to a window that has none. It is quicker to leave P and R
    /// alone meanwhile, and to make them from the finished M.
    #[inline(always)]
    pub fn add_first_corners(
        &mut self,
        zero: impl Numbers,
        table: &Table,
        lowest: usize,
        cancel: &Cancel,
    ) -> Result<()> {
        let mut space = CornerSpace::default();
        let corners = (lowest..self.corners.end).filter(|&corner| corner != table.hole);
        for corner in corners.clone().rev() {
            cancel.check()?;
            self.corners.start = corner + 1;
            self.change_counts(zero, table, corner, Change::Join, &mut space);
        }
        self.corners.start = lowest;
        for corner in corners {
            cancel.check()?;
            self.find_sides(table, corner, &mut space);
            self.find_reach(&mut space);
            self.change_own_edges(table, corner, Change::Join, &space, 0);
        }
        for side in self.sides.clone() {
            cancel.check()?;
            self.make_walks(side);
        }
        Ok(())
    }

    /// Changes all but P, w and R.
    #[inline(always)]
    fn change_counts(
        &mut self,
        zero: impl Numbers,
        table: &Table,
        corner: usize,
        change: Change,
        space: &mut CornerSpace,
    ) {
        self.find_sides(table, corner, space);
        self.find_reach(space);
        self.change_shared(zero, change, space);
        self.change_other_corners(zero, table, change, space);
        let degree = space.sides.len() as i32;
        self.degrees[corner] = degree as i16;
        self.corner_walks[corner] = 0;
        for &side in &space.sides {
            let reach = &mut space.reach[side - self.sides.start];
            if change == Change::Leave {
                *reach -= degree - 1;
            }
            self.returns[side] += change.sign::<i32>() * (2 * *reach + degree - 1);
            self.corner_walks[corner] += i64::from(*reach + degree - 1);
        }
    }

    /// The corner's column of P is x, and `own` more for what the corner adds to M.
    #[inline(always)]
    fn change_own_edges(
        &mut self,
        table: &Table,
        corner: usize,
        change: Change,
        space: &CornerSpace,
        own: i32,
    ) {
        for &side in &space.sides {
            let walks = space.reach[side - self.sides.start] + own;
            self.edge_walks.row(side)[table.sum(side, corner)] = walks;
            self.edge_squares += change.sign::<i128>() * i128::from(walks).pow(2);
        }
    }

    #[inline(always)]
    fn find_sides(&self, table: &Table, corner: usize, space: &mut CornerSpace) {
        space.sides.clear();
        space.halves.clear();
        space.mask.clear();
        for side in self.sides.clone() {
            let half = table.halves[side];
            let adjacent = table.adjacent[half as usize + corner];
            space.mask.push(-i32::from(adjacent));
            if adjacent != 0 {
                space.sides.push(side);
                space.halves.push(half as u16);
            }
        }
        space.mask.extend([0; LINE]);
    }

    #[inline(always)]
    fn find_reach(&mut self, space: &mut CornerSpace) {
        space.reach.clear();
        space.reach.resize(space.mask.len(), 0);
        let reach = &mut space.reach[..self.sides.len().next_multiple_of(LINE)];
        for &side in &space.sides {
            let shared = &self.shared.row(side)[self.sides.start..][..reach.len()];
            for (reach, &shared) in reach.iter_mut().zip(shared) {
                *reach += i32::from(shared);
            }
        }
    }

    /// M changes by v vᵀ, and U by d − 2 times that.
    #[inline(always)]
    fn change_shared<V: Numbers>(&mut self, zero: V, change: Change, space: &mut CornerSpace) {
        let CornerSpace { sides, mask, steps, .. } = space;
        let first = self.sides.start;
        let weight = zero.splat_word(change.sign::<i32>() * (sides.len() as i32 - 2));
        let padded = &mask[..self.sides.len().next_multiple_of(LINE)];
        steps.clear();
        steps.extend(padded.iter().map(|&mask| change.sign::<i16>() & mask as i16));
        for &side in &*sides {
            let shared = &mut self.shared.row(side)[first..];
            for (shared, step) in shared.iter_mut().zip(&*steps) {
                *shared += step;
            }
            shared[side - first] = 0;
            let weighted = self.weighted.row(side)[first..].chunks_exact_mut(V::WORDS);
            let below = mask[..(side - first).next_multiple_of(V::WORDS)].chunks_exact(V::WORDS);
            for (weighted, mask) in weighted.zip(below) {
                (weight & zero.load_words(mask)).add_to(weighted);
            }
        }
    }

    /// R[i][j] changes by v[j] (x[i] − M[i][j]) + v[i] (x[j] − M[i][j]) − v[i] v[j] (d − 2).
    #[inline(always)]
    fn change_walks<V: Numbers>(&mut self, zero: V, change: Change, space: &CornerSpace) {
        let CornerSpace { sides, mask, reach, .. } = space;
        let first = self.sides.start;
        // A corner that joins is in M by now, and is taken out of both of its uses again.
        let both = sides.len() as i32 - if change == Change::Join { 4 } else { 2 };
        for (i, side) in self.sides.clone().enumerate() {
            let length = i.next_multiple_of(V::WORDS);
            let walks = self.walks.row(side)[first..][..length].chunks_exact_mut(V::WORDS);
            let shared = self.shared.row(side)[first..].chunks_exact(V::WORDS);
            let theirs = mask.chunks_exact(V::WORDS).zip(reach.chunks_exact(V::WORDS));
            let own_reach = zero.splat_word(reach[i] - (both & mask[i]));
            let next_to_it = mask[i] != 0;
            for ((walks, shared), (mask, reach)) in walks.zip(shared).zip(theirs) {
                let shared = zero.load_shorts(shared);
                let mut gain = zero.load_words(mask) & own_reach.minus_words(shared);
                if next_to_it {
                    gain = gain.plus_words(zero.load_words(reach).minus_words(shared));
                }
                change.signed(gain).add_to(walks);
            }
        }
    }

    /// Finds the corner's row of K, which changes S, k₃ and k₄.
    #[inline(always)]
    fn change_other_corners(
        &mut self,
        zero: impl Numbers,
        table: &Table,
        change: Change,
        space: &mut CornerSpace,
    ) {
        let CornerSpace { halves, gains, .. } = space;
        gains.clear();
        for first in self.corners.clone().step_by(TILE) {
            gains.extend(sum_rows(zero, &table.packed[first..], halves).iter().map(|k| k - 1));
        }
        if self.corners.contains(&table.hole) {
            gains[table.hole - self.corners.start] = 0;
        }
        let (mut pairs, sign) = (0, change.sign::<i32>());
        for (walks, &gain) in self.corner_walks[self.corners.clone()].iter_mut().zip(&*gains) {
            *walks += i64::from(sign * gain * (gain + 1));
            pairs += pair_term(gain + 1);
        }
        self.corner_pairs += 2 * i128::from(sign) * i128::from(pairs);
    }

    /// P changes at every edge of a side next to the corner.
    #[inline(always)]
    fn change_edges<V: Numbers>(
        &mut self,
        zero: V,
        table: &Table,
        change: Change,
        space: &CornerSpace,
    ) {
        for &side in &space.sides {
            let sums = table.sums(side, &self.corners);
            let shift = table.hole as i32 - table.halves[side] - self.corners.start as i32;
            let length = sums.len().next_multiple_of(V::WORDS);
            let edges =
                self.edge_walks.row(side)[sums.start..][..length].chunks_exact_mut(V::WORDS);
            let (mut squares, mut left) = (zero, sums.len());
            for (edges, halves) in edges.zip(table.halves[sums.start..].chunks_exact(V::WORDS)) {
                let corners = zero.load_words(halves).plus_words(zero.splat_word(shift));
                let gain = corners.gather_words(&space.gains);
                let gain = change.signed(gain.first_words(left));
                let before = zero.load_words(edges);
                let after = before.plus_words(gain);
                after.store_words(edges);
                let growth = gain.pair_products(before.plus_words(after));
                squares = squares.plus_longs(growth);
                left = left.wrapping_sub(V::WORDS);
            }
            self.edge_squares += i128::from(squares.sum_longs());
        }
    }
}
