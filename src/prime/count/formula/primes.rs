//! Names sides and corners so that their names do not depend on the centre.
//!
//! With centre z, a side b is named by the prime p = b + z, and a corner a by its offset a − z.
//! They may be neighbours if a + b = p + (a − z) is prime, and z has dropped out of that.

use std::ops::Range;

use super::bit_matrix::{LINE, Line};

/// The primes, laid out for one N.
pub(super) struct Primes {
    pub max: usize,
    /// Half of each odd prime up to 2N, rounded down. A *side* is an index into this.
    /// A vector of zeros follows them.
    pub halves: Vec<i32>,
    /// The *corner* with offset 0, which is the centre itself and has no neighbours. The corner
    /// with offset 2k is `hole + k`.
    pub hole: usize,
    /// At `halves[side] + corner`: 1 if the two may be neighbours, else 0.
    pub adjacent: Vec<u8>,
    /// From the same place: the line of bits that holds those. The last line is zeros.
    pub lines: Vec<Line>,
    /// At the same place: the number of odd primes below their sum.
    pub rank: Vec<u16>,
    /// The most sides that any centre has.
    pub most_sides: usize,
}

impl Primes {
    pub fn new(max: usize) -> Self {
        let sieve = primal_sieve::Sieve::new(2 * max + 3);
        let primes = sieve.primes_from(3).take_while(|&prime| prime <= 2 * max);
        let mut halves: Vec<i32> = primes.map(|prime| prime as i32 / 2).collect();
        let hole = max / 2;
        let mut adjacent = vec![0; 2 * max + 2];
        for &half in &halves {
            adjacent[hole + half as usize] = 1;
        }
        halves.extend([0; LINE]);
        let mut words = vec![0; adjacent.len() + LINE];
        for at in (0..adjacent.len()).rev() {
            words[at] = words[at + LINE] << 1 | i32::from(adjacent[at]);
        }
        let line = |words: &[i32]| Line(std::array::from_fn(|at| words[at]));
        let lines = words.windows(LINE).map(line).collect();
        let below = |seen: &mut u16, &is| Some(std::mem::replace(seen, *seen + u16::from(is)));
        let rank = adjacent.iter().scan(0, below).collect();
        let mut primes = Self { max, halves, hole, adjacent, lines, rank, most_sides: 0 };
        primes.most_sides = (1..=max).map(|centre| primes.sides(centre).len()).max().unwrap_or(0);
        primes
    }

    /// The sides of `centre`: the odd primes from `centre + 1` to `centre + N`.
    pub fn sides(&self, centre: usize) -> Range<usize> {
        let up_to = |number: usize| usize::from(self.rank[self.hole + number.div_ceil(2)]);
        up_to(centre)..up_to(centre + self.max)
    }

    /// The corners of `centre`, and the hole among them.
    pub fn corners(&self, centre: usize) -> Range<usize> {
        self.hole - (centre - 1) / 2..self.hole + (self.max - centre) / 2 + 1
    }

    /// Those of `corners` that are next to `side`.
    pub fn corners_beside(&self, side: usize, corners: &Range<usize>) -> Vec<u16> {
        let (hole, half) = (self.hole as u16, self.halves[side] as u16);
        let sums = self.halves[self.sums(side, corners)].iter();
        sums.map(|&sum| sum as u16 + hole - half).filter(|&corner| corner != hole).collect()
    }

    /// The ranks of the primes that `side` sums to with `corners`.
    #[inline(always)]
    pub fn sums(&self, side: usize, corners: &Range<usize>) -> Range<usize> {
        self.sum(side, corners.start)..self.sum(side, corners.end)
    }

    /// The rank of the prime that `side` and `corner` sum to.
    #[inline(always)]
    pub fn sum(&self, side: usize, corner: usize) -> usize {
        self.rank[self.halves[side] as usize + corner].into()
    }
}
