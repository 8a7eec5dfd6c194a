//! The graph of the numbers: which of them suit each other, by tables of a few bytes a number.

use std::ops::RangeInclusive;

use super::{Numbers, Pairs, Problem, Set};

/// It knows the numbers themselves. [`Partners`](super::partners::Partners) has masks of their ranks.
pub(super) struct Pairing {
    pub numbers: Numbers,
    /// Those that two different numbers can have.
    sums: Option<Members>,
    differences: Option<Members>,
    /// By number, if they must be coprime: its prime factors below 256 as bits, and what is left.
    factors: Option<Vec<(u64, u32)>>,
    /// With each number's partners among them.
    pairs: Option<(Pairs, Vec<Vec<u32>>)>,
    pub is_only_sums: bool,
}

struct Members {
    rising: Vec<u32>,
    is_in: Vec<bool>,
}

impl Members {
    fn new(set: &Set, reach: RangeInclusive<u32>, largest: u32) -> Self {
        let (rising, mut is_in) = (set.within(reach), vec![false; 2 * largest as usize + 1]);
        rising.iter().for_each(|&member| is_in[member as usize] = true);
        Self { rising, is_in }
    }

    fn within(&self, first: u32, last: u32) -> &[u32] {
        let rest = &self.rising[self.rising.partition_point(|&member| member < first)..];
        &rest[..rest.partition_point(|&member| member <= last)]
    }

    /// The remainder by 2 that they all share, if they do.
    fn parity(&self) -> Option<u32> {
        [1, 0].into_iter().find(|&parity| self.rising.iter().all(|member| member % 2 == parity))
    }
}

impl Pairing {
    pub fn new(Problem { numbers, rules, .. }: &Problem) -> Self {
        let (smallest, largest) = (numbers.smallest(), numbers.largest());
        let of_sums = match numbers.as_slice() {
            all @ [a, b, ..] => a + b..=all[all.len() - 2] + largest,
            _ => RangeInclusive::new(1, 0),
        };
        let beside = |pairs: &Pairs| {
            let mut beside = vec![Vec::new(); largest as usize + 1];
            for &(a, b) in pairs.as_slice() {
                if numbers.rank(a).and(numbers.rank(b)).is_some() {
                    beside[a as usize].push(b);
                    beside[b as usize].push(a);
                }
            }
            (pairs.clone(), beside)
        };
        Self {
            numbers: numbers.clone(),
            sums: rules.sums().map(|sums| Members::new(sums, of_sums, largest)),
            differences: (rules.differences.as_ref())
                .map(|all| Members::new(all, 1..=largest - smallest, largest)),
            factors: rules.coprime.then(|| factors(largest)),
            pairs: rules.pairs.as_ref().map(beside),
            is_only_sums: rules.are_only_sums(),
        }
    }

    /// Whether two of the numbers may be neighbours. It may say so of a number and itself.
    #[inline]
    pub fn meet(&self, a: u32, b: u32) -> bool {
        let are_coprime = |factors: &Vec<(u64, u32)>| {
            let ((small_a, rest_a), (small_b, rest_b)) = (factors[a as usize], factors[b as usize]);
            if a.min(b) == 0 {
                return a + b == 1;
            }
            small_a & small_b == 0 && (rest_a != rest_b || rest_a == 1)
        };
        self.sums.as_ref().is_none_or(|sums| sums.is_in[(a + b) as usize])
            && self.differences.as_ref().is_none_or(|all| all.is_in[a.abs_diff(b) as usize])
            && self.factors.as_ref().is_none_or(are_coprime)
            && self.pairs.as_ref().is_none_or(|(pairs, _)| pairs.has(a, b))
    }

    /// The allowed sums, rising, if a rule names them.
    pub fn sums(&self) -> Option<&[u32]> {
        self.sums.as_ref().map(|sums| &*sums.rising)
    }

    /// The remainder by 2 that the sums of all neighbours share, if the rules say so.
    pub fn parity(&self) -> Option<u32> {
        [&self.sums, &self.differences].into_iter().flatten().find_map(Members::parity)
    }

    /// A short list that has each partner of `number` once.
    pub fn candidates(&self, number: u32) -> Candidates<'_> {
        let (smallest, largest) = (self.numbers.smallest(), self.numbers.largest());
        let of = |lists, shift| Candidates { pairing: self, number, lists, shift };
        let by_sums = self.sums.as_ref().map(|sums| {
            of([&[], sums.within(number + smallest, number + largest)], number.wrapping_neg())
        });
        let by_differences = (self.differences.as_ref()).map(|all| {
            of([all.within(1, number - smallest), all.within(1, largest - number)], number)
        });
        let listed =
            self.pairs.as_ref().map_or(self.numbers.as_slice(), |it| &it.1[number as usize]);
        let shorter = |best: Candidates<'_>, other: &Candidates<'_>| other.len() <= best.len();
        let others = by_differences.into_iter().chain(by_sums);
        others.fold(
            of([&[], listed], 0),
            |best, other| if shorter(best, &other) { other } else { best },
        )
    }

    /// The other numbers that suit `number`.
    pub fn partners(&self, number: u32) -> impl Iterator<Item = u32> {
        self.candidates(number).round_from(0).filter(move |&other| other != number)
    }
}

/// Slots, each of which is empty or has a number that suits the one they are for. That may be itself.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    pairing: &'a Pairing,
    number: u32,
    /// What is taken from `shift`, and what is added to it.
    lists: [&'a [u32]; 2],
    shift: u32,
}

impl Candidates<'_> {
    pub fn len(self) -> usize {
        self.lists[0].len() + self.lists[1].len()
    }

    /// What is in a slot. Those past the last are empty.
    #[inline]
    pub fn get(self, slot: usize) -> Option<u32> {
        let Self { pairing, number, lists: [down, up], shift } = self;
        let other = match down.get(slot) {
            Some(step) => shift - step,
            None => shift.wrapping_add(*up.get(slot - down.len())?),
        };
        (pairing.numbers.rank(other).is_some() && pairing.meet(number, other)).then_some(other)
    }

    /// The numbers in all slots, from about the slot `start` on and going round.
    pub fn round_from(self, start: usize) -> impl Iterator<Item = u32> {
        let start = start.checked_rem(self.len()).unwrap_or(0);
        (start..self.len()).chain(0..start).filter_map(move |slot| self.get(slot))
    }
}

/// Up to 65,535, what is left of a number without its primes below 256 is 1 or a prime.
fn factors(largest: u32) -> Vec<(u64, u32)> {
    let mut factors: Vec<_> = (0..=largest).map(|number| (0, number)).collect();
    for (bit, prime) in Set::Prime.within(2..=255).into_iter().enumerate() {
        for (small, rest) in factors.iter_mut().step_by(prime as usize).skip(1) {
            *small |= 1 << bit;
            while rest.is_multiple_of(prime) {
                *rest /= prime;
            }
        }
    }
    factors
}
