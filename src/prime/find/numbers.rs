//! Sets of numbers as bits, kept apart by their remainders.

use super::board::{Board, EMPTY};

/// Finds the numbers of one remainder that may lie beside some others, 64 at a time.
///
/// The bit `k` of a remainder `r` is the number `k × modulus + r`.
pub(super) struct Numbers {
    pub modulus: u32,
    /// The words of each remainder.
    pub words: usize,
    /// By remainder, in the same form.
    sums: Vec<Vec<u64>>,
    /// The numbers from 1 to the largest that are not pinned.
    unpinned: Vec<u64>,
    /// Those of them that are in no cell.
    free: Vec<u64>,
}

impl Numbers {
    pub fn new(board: &Board, modulus: u32) -> Self {
        let words = (board.max / modulus) as usize / 64 + 1;
        let mut sums = vec![vec![0; 2 * words + 2]; modulus as usize];
        for sum in &board.sums {
            let bit = (sum / modulus) as usize;
            sums[(sum % modulus) as usize][bit / 64] |= 1 << (bit % 64);
        }
        let free = vec![0; modulus as usize * words];
        let mut numbers = Self { modulus, words, sums, unpinned: Vec::new(), free };
        (1..=board.max)
            .chain(board.pins().map(|pin| pin.1))
            .for_each(|number| numbers.toggle(number));
        Self { unpinned: numbers.free.clone(), ..numbers }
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

    fn beside<'a>(&'a self, among: &'a [u64], remainder: u32, others: &[u32]) -> Fitting<'a> {
        let mut sums = [(&[][..], 0); 4];
        for (sums, other) in sums.iter_mut().zip(others) {
            let (start, of_sum) =
                ((other + remainder) / self.modulus, (other + remainder) % self.modulus);
            *sums = (&self.sums[of_sum as usize][start as usize / 64..], start % 64);
        }
        let among = &among[remainder as usize * self.words..][..self.words];
        Fitting { among, sums, others: others.len(), modulus: self.modulus, remainder }
    }
}

/// A set of numbers whose words are worked out when they are asked for.
pub(super) struct Fitting<'a> {
    among: &'a [u64],
    /// For each of the other numbers: the sums from it on, and the bit at which they start.
    sums: [(&'a [u64], u32); 4],
    others: usize,
    modulus: u32,
    remainder: u32,
}

impl Fitting<'_> {
    fn word(&self, at: usize) -> u64 {
        let mut word = self.among[at];
        for &(sums, shift) in &self.sums[..if word == 0 { 0 } else { self.others }] {
            word &= ((u128::from(sums[at + 1]) << 64 | u128::from(sums[at])) >> shift) as u64;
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

/// The numbers in the cells around `cell`, and how many they are.
pub(super) fn around(board: &Board, filling: &[u32], cell: usize) -> ([u32; 4], usize) {
    let mut others = [0; 4];
    let held = board.around(cell).map(|next| filling[next]).filter(|&held| held != EMPTY);
    let count = others.iter_mut().zip(held).map(|(place, held)| *place = held).count();
    (others, count)
}
