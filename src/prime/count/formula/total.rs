//! Adds up the formula's terms.

use super::window::{Window, vectors};
use crate::simd::Numbers;

/// What an entry `k` of K adds to k₄ − 2k₃.
#[inline(always)]
pub(super) fn pair_term(k: i32) -> i64 {
    i64::from(k * (k - 1)) * i64::from((k - 2) * (k - 5))
}

impl Window {
    /// The number of fillings with these sides and corners.
    pub fn total(&mut self) -> u128 {
        if let Some(total) = self.total {
            return total;
        }
        let total =
            self.side_terms() + self.corner_terms() + self.corner_pairs + 12 * self.edge_squares;
        *self.total.insert(total.try_into().expect("a count is not negative"))
    }

    /// The sum of R² − 2U² + M⁴ − 8M³ off the diagonal, less the squares of the diagonal of W.
    /// It takes M⁴ − 8M³ as (M² − 4M)² − 16M², since that diagonal already holds the sums of M².
    fn side_terms(&self) -> i128 {
        let terms = self.sides.clone().map(|side| {
            let row = self.walk_squares[side] + i128::from(self.shared_terms[side]);
            let returns = i128::from(self.returns[side]);
            2 * row - returns * (returns + 16)
        });
        terms.sum()
    }

    /// Adds up a row of R that has changed, while it is still in the cache.
    #[inline(always)]
    pub fn sum_walks<V: Numbers>(&mut self, zero: V, side: usize) {
        let walks = &self.walks.row(side)[self.sides.start..];
        let (length, mut wrapped, mut high) = (side - self.sides.start, zero, zero);
        for j in vectors::<V>(length) {
            let walks = zero.load_words(&walks[j.clone()]).first_words(length - j.start);
            let squares = walks.pair_products(walks);
            wrapped = wrapped.plus_longs(squares);
            high = high.plus_longs(squares.shift_right(32));
        }
        // Less the high halves, the sum that has wrapped is that of the low ones.
        let high = high.sum_longs();
        let low = wrapped.sum_longs().wrapping_sub(high << 32);
        self.walk_squares[side] = (i128::from(high) << 32) + i128::from(low);
    }

    /// The same for a row of M and U.
    #[inline(always)]
    pub fn sum_shared<V: Numbers>(&mut self, zero: V, side: usize) {
        let first = self.sides.start;
        let weighted = &self.weighted.row(side)[first..];
        let (shared, mut plus, mut minus) = (&self.shared.row(side)[first..], zero, zero);
        for j in vectors::<V>(side - first) {
            let u = zero.load_words(&weighted[j.clone()]).first_words(side - first - j.start);
            let m = zero.load_shorts(&shared[j.clone()]).first_words(side - first - j.start);
            let m = m.times_words(m.minus_words(zero.splat_word(4)));
            plus = plus.plus_longs(m.pair_products(m));
            minus = minus.plus_longs(u.pair_products(u));
        }
        self.shared_terms[side] = plus.sum_longs() - 2 * minus.sum_longs();
    }

    /// The terms in S and d, with those for the diagonal of K, which is d.
    fn corner_terms(&self) -> i128 {
        let walks = &self.corner_walks[self.corners.clone()];
        let mut sum = 0;
        for (&walks, &degree) in walks.iter().zip(&self.degrees[self.corners.clone()]) {
            let d = i64::from(degree);
            let others = (d - 2) * (d - 3);
            sum += i128::from(walks) * i128::from(8 * others - 2 * walks);
            sum += i128::from(pair_term(degree.into()) - 6 * d * (d - 1) * others);
        }
        sum
    }
}
