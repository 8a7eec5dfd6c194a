//! Makes a window's matrices from their definitions, in pieces that stay in the caches.

use super::corner::shared_sides;
use super::primes::Primes;
use super::total::pair_term;
use super::window::Window;
use crate::simd::Numbers;
use crate::{Cancel, Result};

/// The columns of M from which P is made at a time. They fit the second cache.
const STRIP: usize = 32;

impl Window {
    /// Fills in a window that has only its sides and corners.
    #[inline(always)]
    pub fn start(&mut self, zero: impl Numbers, primes: &Primes, cancel: &Cancel) -> Result<()> {
        // The columns of B: the sides next to each corner, from the first.
        let mut columns = vec![Vec::new(); self.corners.end];
        for (row, side) in (0..).zip(self.sides.clone()) {
            for corner in primes.corners_beside(side, &self.corners) {
                columns[usize::from(corner)].push(row);
            }
        }
        for corner in self.corners.clone() {
            cancel.check()?;
            self.degrees[corner] = columns[corner].len() as i16;
            let sides = columns[corner].iter().map(|&row| self.sides.start + usize::from(row));
            let row = shared_sides(zero, primes, sides, self.corners.start..corner);
            self.corner_pairs += 2 * i128::from(row.into_iter().map(pair_term).sum::<i64>());
        }
        self.start_shared(primes, &columns, cancel)?;
        for first in self.sides.clone().step_by(STRIP) {
            cancel.check()?;
            self.start_edges(zero, primes, first, &columns);
        }
        for side in self.sides.clone() {
            cancel.check()?;
            self.make_walks(zero, side);
        }
        Ok(())
    }

    /// Makes M and U.
    fn start_shared(
        &mut self,
        primes: &Primes,
        columns: &[Vec<u16>],
        cancel: &Cancel,
    ) -> Result<()> {
        let (first, mut seen) = (self.sides.start, vec![0; columns.len()]);
        for side in self.sides.clone() {
            cancel.check()?;
            // U in the high half of each, and M in the low one.
            let mut sums = vec![0; side - first];
            for corner in primes.corners_beside(side, &self.corners).into_iter().map(usize::from) {
                let both = ((columns[corner].len() as i64 - 2) << 32) + 1;
                columns[corner][..seen[corner]].iter().for_each(|&row| sums[row as usize] += both);
                seen[corner] += 1;
            }
            for (other, both) in (first..).zip(sums) {
                self.shared.row(side)[other] = both as i16;
                self.shared.row(other)[side] = both as i16;
                self.weighted.row(side)[other] = (both >> 32) as i32;
            }
        }
        Ok(())
    }

    /// Makes a strip of P's rows from the side `first` on, and adds them to S and w.
    #[inline(always)]
    fn start_edges<V: Numbers>(
        &mut self,
        zero: V,
        primes: &Primes,
        first: usize,
        columns: &[Vec<u16>],
    ) {
        let (lowest, width) = (self.sides.start, STRIP.min(self.sides.end - first));
        let mut strip = vec![[0; STRIP]; self.sides.len()];
        for (side, row) in self.sides.clone().zip(&mut strip) {
            row[..width].copy_from_slice(&self.shared.row(side)[first..][..width]);
        }
        for corner in self.corners.clone() {
            let (mut sums, mut reach) = ([zero; STRIP / 4], [0; STRIP]);
            for &row in &columns[corner] {
                let shared = &strip[usize::from(row)];
                for nth in 0..STRIP / V::WORDS {
                    sums[nth] = sums[nth].plus_words(zero.load_shorts(&shared[nth * V::WORDS..]));
                }
            }
            for nth in 0..STRIP / V::WORDS {
                sums[nth].store_words(&mut reach[nth * V::WORDS..]);
            }
            let before = columns[corner].partition_point(|&row| lowest + usize::from(row) < first);
            for side in columns[corner][before..].iter().map(|&row| lowest + usize::from(row)) {
                let Some(&walks) = reach.get(side - first) else { break };
                self.edge_walks.row(side)[primes.sum(side, corner)] = walks;
                self.corner_walks[corner] += i64::from(walks);
                self.edge_squares += i128::from(walks).pow(2);
            }
        }
    }
}
