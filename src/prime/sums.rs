//! Which numbers may be neighbours.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::mask;
use crate::{Error, Result};

/// The sums that two neighbours may have. It reads and prints as a name, such as `prime`, or as a
/// list, such as `3,5,9`.
///
/// ```
/// use gridmill::prime::Sums;
///
/// assert_eq!("9,3,5".parse::<Sums>()?, Sums::Listed([3, 5, 9].into()));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sums {
    /// Any prime.
    #[default]
    Prime,
    /// Any square.
    Square,
    /// Just these.
    Listed(BTreeSet<u32>),
    /// Any of 1, 2, 3, 5, 8, 13 and so on.
    Fibonacci,
    /// Any of 1, 3, 6, 10, 15 and so on.
    Triangular,
    /// Any cube.
    Cube,
}

impl Sums {
    pub(super) const NAMED: [Self; 5] =
        [Self::Prime, Self::Square, Self::Cube, Self::Triangular, Self::Fibonacci];

    /// The test without a table: trial division, for primes.
    pub(super) fn allow(&self, sum: u32) -> bool {
        match self {
            Self::Prime => {
                sum > 1 && (2..).take_while(|d| d * d <= sum).all(|d| !sum.is_multiple_of(d))
            }
            Self::Square => is_square(sum.into()),
            Self::Cube => (f64::from(sum).cbrt().round() as u64).pow(3) == u64::from(sum),
            Self::Triangular => is_square(8 * u64::from(sum) + 1),
            Self::Fibonacci => {
                let pairs = std::iter::successors(Some((1, 2_u64)), |&(a, b)| Some((b, a + b)));
                pairs.map(|pair| pair.0).find(|&term| term >= sum.into()) == Some(sum.into())
            }
            Self::Listed(sums) => sums.contains(&sum),
        }
    }

    /// The allowed sums that two different numbers up to `max` can have.
    pub(super) fn within_reach(&self, max: u32) -> Vec<u32> {
        let reach = 3..2 * max;
        if *self != Self::Prime {
            return reach.filter(|&sum| self.allow(sum)).collect();
        }
        let sieve = primal_sieve::Sieve::new(reach.end as usize);
        reach.filter(|&sum| sieve.is_prime(sum as usize)).collect()
    }
}

fn is_square(number: u64) -> bool {
    number.isqrt().pow(2) == number
}

impl FromStr for Sums {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sum = |item: &str| {
            item.trim().parse().map_err(|_| {
                Error::refused(format!(
                    "{item:?} is no sum; write prime, square, cube, triangular, fibonacci or a \
                     list such as 3,5,9"
                ))
            })
        };
        match Self::NAMED.into_iter().find(|named| named.to_string().eq_ignore_ascii_case(text)) {
            Some(named) => Ok(named),
            None => text.split(',').map(sum).collect::<Result<_>>().map(Self::Listed),
        }
    }
}

impl fmt::Display for Sums {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prime => f.write_str("prime"),
            Self::Square => f.write_str("square"),
            Self::Cube => f.write_str("cube"),
            Self::Triangular => f.write_str("triangular"),
            Self::Fibonacci => f.write_str("fibonacci"),
            Self::Listed(sums) => {
                f.write_str(&sums.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// For each number, the mask of the numbers that it may lie beside.
///
/// The mask of `v` is the set of sums shifted down by `v`. So 64 shifted copies of that set hold
/// every mask, in 16 bytes per number where a table would take `max / 8`.
pub(super) struct Partners {
    shifted: Vec<u64>,
    words: usize,
    /// The remainder by 2 that all sums share, if they do.
    pub parity: Option<u32>,
    /// No number has more partners.
    pub most: usize,
}

impl Partners {
    pub fn new(sums: &Sums, max: u32) -> Self {
        let (sums, words) = (sums.within_reach(max), mask::words(max));
        let mut shifted = vec![0; 64 * 2 * words];
        for (shift, copy) in (1..).zip(shifted.chunks_mut(2 * words)) {
            for &sum in sums.iter().filter(|&&sum| sum > shift) {
                mask::insert(copy, sum - shift);
            }
        }
        let parity = [1, 0].into_iter().find(|&parity| sums.iter().all(|sum| sum % 2 == parity));
        Self { shifted, words, parity, most: sums.len().min(max as usize) }
    }

    /// The mask may also hold `number` itself, and numbers past the largest.
    #[inline(always)]
    pub fn of<const WORDS: usize>(&self, number: u32) -> &[u64] {
        let (words, bit) = (mask::known::<WORDS>(self.words), number as usize - 1);
        &self.shifted[bit % 64 * 2 * words + bit / 64..][..words]
    }
}
