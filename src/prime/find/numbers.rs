//! Sets of numbers as bits, kept apart by their remainders.

use smallvec::SmallVec;

use super::board::{Board, EMPTY};
use crate::bits::bits;
use crate::prime::pairing::Pairing;

/// Finds the numbers of one remainder that may lie beside some others, 64 at a time.
///
/// The bit `k` of a remainder `r` is the number `k × modulus + r`.
pub(super) struct Numbers<'a> {
    pairing: &'a Pairing,
    pub modulus: u32,
    /// The words of each remainder.
    pub words: usize,
    /// By remainder, in the same form. Without a rule for sums, all are allowed.
    sums: Vec<Vec<u64>>,
    /// The numbers that are not pinned.
    unpinned: Vec<u64>,
    /// Those of them that are in no cell.
    free: Vec<u64>,
}

impl<'a> Numbers<'a> {
    pub fn new(board: &'a Board, modulus: u32) -> Self {
        let words = (board.max / modulus) as usize / 64 + 1;
        let (pairing, rest) = (&board.pairing, board.pairing.sums().map_or(!0, |_| 0));
        let mut sums = vec![vec![rest; 2 * words + 2]; modulus as usize];
        for sum in pairing.sums().unwrap_or_default() {
            let bit = (sum / modulus) as usize;
            sums[(sum % modulus) as usize][bit / 64] |= 1 << (bit % 64);
        }
        let free = vec![0; modulus as usize * words];
        let mut numbers = Self { pairing, modulus, words, sums, unpinned: Vec::new(), free };
        board
            .numbers()
            .chain(board.pins().map(|pin| pin.1))
            .for_each(|number| numbers.toggle(number));
        Self { unpinned: numbers.free.clone(), ..numbers }
    }

    /// About how many times longer a word takes than with sums alone.
    pub fn slowness(&self) -> usize {
        if self.pairing.is_only_sums { 1 } else { 16 }
    }

    /// Takes a free number, or frees one that is taken.
    pub fn toggle(&mut self, number: u32) {
        let bit = (number / self.modulus) as usize;
        self.free[(number % self.modulus) as usize * self.words + bit / 64] ^= 1 << (bit % 64);
    }

    /// The free numbers of `remainder` that may lie beside all of `others`.
    pub fn free_beside(&self, remainder: u32, others: &[u32]) -> Fitting<'_> {
        self.beside(&self.free, remainder, others)
    }

    /// The same, with those that are in a cell but not pinned.
    pub fn any_beside(&self, remainder: u32, others: &[u32]) -> Fitting<'_> {
        self.beside(&self.unpinned, remainder, others)
    }

    fn beside<'b>(&'b self, among: &'b [u64], remainder: u32, others: &[u32]) -> Fitting<'b> {
        let sums_with = |&other: &u32| {
            let (start, of_sum) =
                ((other + remainder) / self.modulus, (other + remainder) % self.modulus);
            (other, &self.sums[of_sum as usize][start as usize / 64..], start % 64)
        };
        let (pairing, others) = (self.pairing, others.iter().map(sums_with).collect());
        let among = &among[remainder as usize * self.words..][..self.words];
        Fitting { pairing, among, others, modulus: self.modulus, remainder }
    }
}

/// A set of numbers whose words are worked out when they are asked for.
pub(super) struct Fitting<'a> {
    among: &'a [u64],
    pairing: &'a Pairing,
    /// Each of the other numbers, the sums from it on, and the bit at which they start.
    others: SmallVec<[(u32, &'a [u64], u32); 4]>,
    modulus: u32,
    remainder: u32,
}

impl Fitting<'_> {
    fn word(&self, at: usize) -> u64 {
        let mut word = self.among[at];
        for &(_, sums, shift) in if word == 0 { &[] } else { &self.others[..] } {
            word &= ((u128::from(sums[at + 1]) << 64 | u128::from(sums[at])) >> shift) as u64;
        }
        for bit in bits(if self.pairing.is_only_sums { 0 } else { word }) {
            let number = (64 * at + bit) as u32 * self.modulus + self.remainder;
            let suits = self.others.iter().all(|other| self.pairing.meet(other.0, number));
            word ^= u64::from(!suits) << bit;
        }
        word
    }

    pub fn len(&self) -> usize {
        (0..self.among.len()).map(|at| self.word(at).count_ones() as usize).sum()
    }

    /// All of them, starting near the bit `start` and going round.
    pub fn round_from(&self, start: usize) -> impl Iterator<Item = u32> {
        let (first, turn) = (start / 64, start as u32 % 64);
        (first..self.among.len()).chain(0..first).flat_map(move |at| {
            let rests = std::iter::successors(Some(self.word(at).rotate_right(turn)), |rest| {
                Some(rest & rest.wrapping_sub(1))
            });
            rests.take_while(|&rest| rest != 0).map(move |rest| {
                (64 * at as u32 + (rest.trailing_zeros() + turn) % 64) * self.modulus
                    + self.remainder
            })
        })
    }
}

/// The numbers in the cells around `cell`.
pub(super) fn around(board: &Board, filling: &[u32], cell: usize) -> SmallVec<[u32; 4]> {
    board.around(cell).map(|next| filling[next]).filter(|&held| held != EMPTY).collect()
}
