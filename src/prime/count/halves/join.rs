//! Counts the pairs of fillings, one of each half, that share no number and suit across the cut.
//!
//! The second half's sets are stored as their complements, so the fillings that share no number are
//! in buckets of the same set. The smaller bucket becomes sets of bits, one for each link and number
//! across it. A filling of the larger one then meets up to 256 of them with an AND for each link.

use super::half::{MOST_LINKS, PILE_BITS, SET_BITS, Sides};
use crate::bits::bits;
use crate::simd::{Kernel, Simd};
use crate::{Cancel, Result};

/// A pile's fillings by the rest of their sets.
#[derive(Default)]
pub(super) struct Buckets {
    /// Where each bucket ends.
    ends: Vec<usize>,
    fillings: Vec<u64>,
}

impl Buckets {
    /// Sorts and empties a `pile` whose sets have so many bits.
    pub fn take(&mut self, pile: &mut Vec<u64>, set_bits: usize) {
        let last = (1 << set_bits.saturating_sub(PILE_BITS)) - 1;
        let bucket = |filling: u64| (filling >> PILE_BITS) as usize & last;
        self.ends.clear();
        self.ends.resize(last + 1, 0);
        pile.iter().for_each(|&filling| self.ends[bucket(filling)] += 1);
        self.ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        self.fillings.resize(self.fillings.len().max(pile.len()), 0);
        for filling in pile.drain(..) {
            let end = &mut self.ends[bucket(filling)];
            self.fillings[*end] = filling;
            *end += 1;
        }
    }

    #[inline(always)]
    fn get(&self, nth: usize) -> &[u64] {
        &self.fillings[nth.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[nth]]
    }
}

pub(super) struct Join<'a> {
    pub sides: &'a Sides,
    /// For each link across the cut, the side of its cell in each half.
    pub links: &'a [[usize; 2]],
    /// The numbers of the first half's leads, and the low bits of the set of its followers.
    pub leading: u32,
    pub pile: usize,
    pub buckets: &'a [Buckets; 2],
    pub cancel: &'a Cancel,
}

impl Kernel for Join<'_> {
    type Output = Result<u128>;

    /// Its sets have at most 256 bits.
    const GAINS_FROM_AVX512: bool = false;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Result<u128> {
        let (mut pairs, mut narrow, mut wide) = (0, [[[0; 1]; 32]; _], [[[0; 4]; 32]; _]);
        for nth in 0..self.buckets[0].ends.len() {
            let buckets = [self.buckets[0].get(nth), self.buckets[1].get(nth)];
            let few = usize::from(buckets[1].len() < buckets[0].len());
            let first = [self.leading, (nth << PILE_BITS | self.pile) as u32];
            let numbers = [first, [first[0] ^ self.sides.all(0), first[1] ^ self.sides.all(1)]];
            for some in buckets[few].chunks(256) {
                self.cancel.check()?;
                pairs += u128::from(match some.len() {
                    ..=64 => self.meet::<1>(&mut narrow, few, some, buckets[1 - few], numbers),
                    _ => self.meet::<4>(&mut wide, few, some, buckets[1 - few], numbers),
                });
            }
        }
        Ok(pairs)
    }
}

impl Join<'_> {
    /// The pairs between `some` fillings of the half `few`, and `others`. `numbers` has those of
    /// each half and side.
    #[inline(always)]
    fn meet<const WORDS: usize>(
        &self,
        suiting: &mut [[[u64; WORDS]; 32]; MOST_LINKS],
        few: usize,
        some: &[u64],
        others: &[u64],
        numbers: [[u32; 2]; 2],
    ) -> u64 {
        let at = |filling: u64, link: usize| (filling >> (SET_BITS + 5 * link)) as usize % 32;
        for (link, (sides, suiting)) in self.links.iter().zip(suiting.iter_mut()).enumerate() {
            let (own, other, mut holding) = (sides[few], sides[1 - few], [[0; WORDS]; 32]);
            for (nth, &filling) in some.iter().enumerate() {
                holding[at(filling, link)][nth / 64 % WORDS] |= 1 << (nth % 64);
            }
            for number in bits(numbers[1 - few][other]) {
                let mut any = [0; WORDS];
                for partner in bits(self.sides.suiting[other][own][number] & numbers[few][own]) {
                    (0..WORDS).for_each(|word| any[word] |= holding[partner][word]);
                }
                suiting[number] = any;
            }
        }
        if self.links.is_empty() {
            return (some.len() * others.len()) as u64;
        }
        let (mut pairs, suiting) = (0, &suiting[..self.links.len()]);
        for &filling in others {
            let mut all = [u64::MAX; WORDS];
            for (link, suiting) in suiting.iter().enumerate() {
                let kept = &suiting[at(filling, link)];
                (0..WORDS).for_each(|word| all[word] &= kept[word]);
            }
            for word in all {
                pairs += u64::from(word.count_ones());
            }
        }
        pairs
    }
}
