//! Adds up the formula's terms.

use super::window::Window;
use crate::simd::Numbers;

/// What an entry `k` of K adds to k₄ − 2k₃.
#[inline(always)]
pub(super) fn pair_term(k: i32) -> i64 {
    i64::from(k * (k - 1)) * i64::from((k - 2) * (k - 5))
}

impl Window {
    /// The number of fillings with these sides and corners.
    #[inline(always)]
    pub fn total(&mut self, zero: impl Numbers) -> u128 {
        if let Some(total) = self.total {
            return total;
        }
        let total = self.side_terms(zero)
            + self.corner_terms()
            + self.corner_pairs
            + 12 * self.edge_squares;
        *self.total.insert(total.try_into().expect("a count is not negative"))
    }

    /// The sum of R² − 2U² + M⁴ − 8M³ off the diagonal, less the squares of the diagonal of M².
    /// It takes M⁴ − 8M³ as (M² − 4M)² − 16M², since that diagonal already holds the sums of M².
    #[inline(always)]
    fn side_terms<V: Numbers>(&mut self, zero: V) -> i128 {
        let (first, mut sum) = (self.sides.start, 0);
        for side in self.sides.clone() {
            let length = (side - first).next_multiple_of(V::WORDS);
            let walks = self.walks.row(side)[first..][..length].chunks_exact(V::WORDS);
            let weighted = self.weighted.row(side)[first..].chunks_exact(V::WORDS);
            let shared = self.shared.row(side)[first..].chunks_exact(V::WORDS);
            let [mut plus, mut plus_high, mut minus] = [zero; 3];
            let mut left = side - first;
            for ((walks, weighted), shared) in walks.zip(weighted).zip(shared) {
                let r = zero.load_words(walks).first_words(left);
                let u = zero.load_words(weighted).first_words(left);
                let m = zero.load_shorts(shared).first_words(left);
                let m = m.times_words(m.minus_words(zero.splat_word(4)));
                let squares = r.pair_products(r).plus_longs(m.pair_products(m));
                plus = plus.plus_longs(squares);
                plus_high = plus_high.plus_longs(squares.shift_right(32));
                minus = minus.plus_longs(u.pair_products(u));
                left = left.wrapping_sub(V::WORDS);
            }
            // `plus` has wrapped, but less the high halves it is the sum of the low ones.
            let high = plus_high.sum_longs();
            let low = plus.sum_longs().wrapping_sub(high << 32);
            let row = (i128::from(high) << 32) + i128::from(low - 2 * minus.sum_longs());
            let returns = i128::from(self.returns[side]);
            sum += 2 * row - returns * (returns + 16);
        }
        sum
    }

    /// The terms in S and d, with those for the diagonal of K, which is d.
    #[inline(always)]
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
