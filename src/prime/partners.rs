//! For each number, the mask of the numbers that it may lie beside. Here a number is its rank.

use std::sync::OnceLock;

use super::pairing::Pairing;
use super::{Problem, board, mask};

/// Up to so many numbers, all masks are made at once and lie side by side.
const MOST_IN_TABLE: u32 = 128;
/// Up to so many, a graph that parity does not split is searched for two sides.
const MOST_TO_SEARCH: u32 = 1024;

pub(super) struct Partners {
    masks: Vec<u64>,
    words: usize,
    layout: Layout,
    pub split: Option<Split>,
    /// No number has more partners.
    pub most: usize,
}

enum Layout {
    Table,
    /// With sums alone and no gaps, the mask of `v` is the set of sums shifted down by `v`. So 64
    /// shifted copies of that set hold every mask, in 16 bytes per number.
    Shifted,
    /// Each mask is made when it is first asked for. All take up to 512 MiB.
    Lazy(Box<Pairing>, Vec<OnceLock<Vec<u64>>>),
}

/// A class of numbers, such as the odd ones, that either no pair leaves or every pair does.
pub(super) struct Split {
    pub class: Vec<u64>,
    /// Whether the class and the rest take turns.
    pub alternates: bool,
}

impl Partners {
    pub fn new(problem: &Problem) -> Self {
        let (pairing, max) = (Pairing::new(problem), problem.max);
        let (numbers, words, split) = (&problem.numbers, mask::words(max), split(&pairing));
        let plain_sums = pairing.sums().filter(|_| pairing.is_only_sums && !numbers.has_gaps());
        let slots = numbers.as_slice().iter().map(|&number| pairing.candidates(number).len());
        let most = plain_sums.map_or_else(|| slots.max().unwrap_or(0), <[u32]>::len);
        let (masks, layout) = if max <= MOST_IN_TABLE {
            ((1..=max).flat_map(|rank| mask_of(&pairing, rank)).collect(), Layout::Table)
        } else if let Some(sums) = plain_sums {
            let mut shifted = vec![0; 64 * 2 * words];
            for (shift, copy) in (1..).zip(shifted.chunks_mut(2 * words)) {
                let of_ranks = sums.iter().map(|sum| sum + 2 - 2 * numbers.smallest());
                of_ranks.filter(|&sum| sum > shift).for_each(|sum| mask::insert(copy, sum - shift));
            }
            (shifted, Layout::Shifted)
        } else {
            (Vec::new(), Layout::Lazy(Box::new(pairing), vec![OnceLock::new(); max as usize]))
        };
        Self { masks, words, layout, split, most: most.min(max as usize) }
    }

    /// The mask may also hold `number` itself, and numbers past the largest.
    #[inline(always)]
    pub fn of<const WORDS: usize>(&self, number: u32) -> &[u64] {
        const { assert!(WORDS <= MOST_IN_TABLE as usize / 64) };
        let (words, bit) = (mask::known::<WORDS>(self.words), number as usize - 1);
        let start = match &self.layout {
            _ if WORDS != mask::ANY => bit * words,
            Layout::Shifted => bit % 64 * 2 * words + bit / 64,
            Layout::Table => bit * words,
            Layout::Lazy(pairing, masks) => return made(pairing, &masks[bit], number),
        };
        &self.masks[start..][..words]
    }

    /// The class that takes turns with the rest, if one does.
    pub fn alternating(&self) -> Option<&[u64]> {
        self.split.as_ref().filter(|split| split.alternates).map(|split| &*split.class)
    }

    /// For at most 64 numbers, the other numbers that suit each.
    pub fn in_words(&self) -> Vec<u64> {
        assert_eq!(self.words, 1);
        (0..).zip(&self.masks).map(|(bit, mask)| mask & !(1 << bit)).collect()
    }
}

#[inline(never)]
fn made<'a>(pairing: &Pairing, mask: &'a OnceLock<Vec<u64>>, rank: u32) -> &'a [u64] {
    mask.get_or_init(|| mask_of(pairing, rank))
}

fn mask_of(pairing: &Pairing, rank: u32) -> Vec<u64> {
    let (numbers, mut mask) = (&pairing.numbers, vec![0; mask::words(pairing.numbers.count())]);
    let partners = pairing.candidates(numbers.at(rank)).round_from(0);
    partners
        .filter_map(|other| numbers.rank(other))
        .for_each(|other| mask::insert(&mut mask, other));
    mask
}

fn split(pairing: &Pairing) -> Option<Split> {
    let (numbers, parity) = (&pairing.numbers, pairing.parity());
    // Stored shards of such problems were cut by what parity alone rules out.
    let is_parity_enough = pairing.is_only_sums && numbers.are_from_one();
    let is_in: Vec<bool> = match parity {
        Some(_) => numbers.as_slice().iter().map(|number| number % 2 == 1).collect(),
        None if is_parity_enough || numbers.count() > MOST_TO_SEARCH => return None,
        None => {
            let ranks =
                |at: usize| pairing.partners(numbers.as_slice()[at]).flat_map(|n| numbers.rank(n));
            let beside = |at| ranks(at).map(|rank| rank as usize - 1);
            board::paint(numbers.count() as usize, beside)
                .colours?
                .iter()
                .map(|&c| c == 0)
                .collect()
        }
    };
    let mut class = vec![0; mask::words(numbers.count())];
    (1..).zip(is_in).filter(|&(_, is)| is).for_each(|(rank, _)| mask::insert(&mut class, rank));
    Some(Split { class, alternates: parity != Some(0) })
}
