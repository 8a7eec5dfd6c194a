//! Sets of numbers by name, for the sums and differences that neighbours may have.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, Result};

/// A set of whole numbers. It reads and prints as names, numbers and ranges with commas between
/// them, such as `prime`, `3,5,9` or `square,10..20`.
///
/// ```
/// use gridmill::prime::Set;
///
/// assert_eq!("9,3,5".parse::<Set>()?, Set::Listed([3, 5, 9].into()));
/// assert_eq!("1..3, prime".parse::<Set>()?, Set::Union(vec![Set::Prime, Set::Range(1..=3)]));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Set {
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
    /// Any product of two or more primes.
    Composite,
    /// Any product of just two primes, which may be equal.
    Semiprime,
    /// All from the first to the last.
    Range(RangeInclusive<u32>),
    /// What is in any of these.
    Union(Vec<Set>),
}

/// The sums that two neighbours may have.
pub type Sums = Set;

impl Set {
    pub(super) const NAMED: [Self; 7] = [
        Self::Prime,
        Self::Square,
        Self::Cube,
        Self::Triangular,
        Self::Fibonacci,
        Self::Composite,
        Self::Semiprime,
    ];

    /// The test without a table: trial division, for primes.
    pub(super) fn has(&self, number: u32) -> bool {
        match self {
            Self::Prime => number > 1 && least_factor(number).is_none(),
            Self::Composite => least_factor(number).is_some(),
            Self::Semiprime => {
                least_factor(number).is_some_and(|f| least_factor(number / f).is_none())
            }
            Self::Square => is_square(number.into()),
            Self::Cube => (f64::from(number).cbrt().round() as u64).pow(3) == u64::from(number),
            Self::Triangular => is_square(8 * u64::from(number) + 1),
            Self::Fibonacci => {
                let pairs = std::iter::successors(Some((1, 2_u64)), |&(a, b)| Some((b, a + b)));
                pairs.map(|pair| pair.0).find(|&term| term >= number.into()) == Some(number.into())
            }
            Self::Listed(numbers) => numbers.contains(&number),
            Self::Range(range) => range.contains(&number),
            Self::Union(sets) => sets.iter().any(|set| set.has(number)),
        }
    }

    /// Its numbers within `reach`, rising.
    pub(super) fn within(&self, reach: RangeInclusive<u32>) -> Vec<u32> {
        if *self != Self::Prime {
            return reach.filter(|&number| self.has(number)).collect();
        }
        let sieve = primal_sieve::Sieve::new(*reach.end() as usize + 1);
        reach.filter(|&number| sieve.is_prime(number as usize)).collect()
    }

    /// What a number of it is, to follow "is not".
    pub(super) fn in_words(&self) -> &'static str {
        match self {
            Self::Prime => "prime",
            Self::Square => "a square",
            Self::Cube => "a cube",
            Self::Triangular => "a triangular number",
            Self::Fibonacci => "a Fibonacci number",
            Self::Composite => "composite",
            Self::Semiprime => "a semiprime",
            Self::Listed(_) | Self::Range(_) | Self::Union(_) => "allowed",
        }
    }
}

/// The least factor above 1, unless that is the number itself.
fn least_factor(number: u32) -> Option<u32> {
    (2..).take_while(|d| d * d <= number).find(|&d| number.is_multiple_of(d))
}

fn is_square(number: u64) -> bool {
    number.isqrt().pow(2) == number
}

/// Reads `7` or `2..9`. `None` if it is neither.
pub(super) fn parse_range(item: &str) -> Option<Result<RangeInclusive<u32>>> {
    let (first, last) = item.split_once("..").unwrap_or((item, item));
    let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    Some(match first <= last {
        true => Ok(first..=last),
        false => Err(Error::refused(format!("write the smaller number first: {last}..{first}"))),
    })
}

impl FromStr for Set {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut sets, mut listed) = (Vec::new(), BTreeSet::new());
        for item in text.split(',') {
            let is_named = |set: &Self| set.to_string().eq_ignore_ascii_case(item.trim());
            match (Self::NAMED.into_iter().find(is_named), parse_range(item).transpose()?) {
                (Some(named), _) => sets.push(named),
                (_, Some(range)) if range.start() == range.end() => listed.extend(range),
                (_, Some(range)) => sets.push(Self::Range(range)),
                _ => {
                    let names = Self::NAMED.map(|named| named.to_string()).join(", ");
                    return Err(Error::refused(format!(
                        "{item:?} is no number, range or name; write a list such as 3,5,9 or \
                         2..20, which may also have {names}"
                    )));
                }
            }
        }
        // One spelling, so that a stored run knows its options in any order.
        crate::sort::by_cached_key(&mut sets, |set| {
            (matches!(set, Self::Range(_)), set.to_string())
        });
        sets.dedup();
        sets.extend((!listed.is_empty()).then_some(Self::Listed(listed)));
        Ok(if sets.len() == 1 { sets.remove(0) } else { Self::Union(sets) })
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prime => f.write_str("prime"),
            Self::Square => f.write_str("square"),
            Self::Cube => f.write_str("cube"),
            Self::Triangular => f.write_str("triangular"),
            Self::Fibonacci => f.write_str("fibonacci"),
            Self::Composite => f.write_str("composite"),
            Self::Semiprime => f.write_str("semiprime"),
            Self::Range(range) => write!(f, "{}..{}", range.start(), range.end()),
            Self::Listed(all) => {
                f.write_str(&Vec::from_iter(all.iter().map(u32::to_string)).join(","))
            }
            Self::Union(all) => {
                f.write_str(&Vec::from_iter(all.iter().map(Self::to_string)).join(","))
            }
        }
    }
}
