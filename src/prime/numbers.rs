//! The numbers that a board is filled from.
//!
//! The methods that list and count know a number only by its *rank*, from 1 for the smallest. With
//! the numbers 1 to N, each is its own rank.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::set::parse_range;
use crate::{Error, Result};

/// The most that the two bytes of a packed cell hold.
pub(super) const LARGEST: u32 = 65_535;

/// Some of the numbers from 0 to 65,535. They read and print as `0..20` or `2..9,14`.
///
/// ```
/// use gridmill::prime::Numbers;
///
/// assert_eq!("14, 2..4".parse::<Numbers>()?.as_slice(), [2, 3, 4, 14]);
/// assert_eq!(Numbers::new(0..=20)?.to_string(), "0..20");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numbers(Arc<[u32]>);

impl Numbers {
    /// These, in any order. One that comes twice counts once.
    pub fn new(numbers: impl IntoIterator<Item = u32>) -> Result<Self> {
        let (most, mut is_given) = (LARGEST, Vec::new());
        for number in numbers {
            if number > most {
                return Err(Error::refused(format!("{number} is too large; give 0 to {most}")));
            }
            is_given.resize(is_given.len().max(number as usize + 1), false);
            is_given[number as usize] = true;
        }
        if is_given.is_empty() {
            return Err(Error::refused("there are no numbers; give at least one"));
        }
        Ok(Self((0..).zip(is_given).filter_map(|(number, is)| is.then_some(number)).collect()))
    }

    /// Those from 1 to `max`.
    pub fn up_to(max: u32) -> Result<Self> {
        let most = LARGEST;
        if !(1..=most).contains(&max) {
            return Err(Error::refused(format!("N cannot be {max}; give 1 to {most}")));
        }
        Ok(Self((1..=max).collect()))
    }

    /// All of them, rising.
    pub fn as_slice(&self) -> &[u32] {
        &self.0
    }

    pub(super) fn count(&self) -> u32 {
        self.0.len() as u32
    }

    pub(super) fn smallest(&self) -> u32 {
        self.0[0]
    }

    pub(super) fn largest(&self) -> u32 {
        self.0[self.0.len() - 1]
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.largest() - self.smallest() >= self.count()
    }

    /// Whether they are 1 to N.
    pub(super) fn are_from_one(&self) -> bool {
        self.smallest() == 1 && !self.has_gaps()
    }

    pub(super) fn at(&self, rank: u32) -> u32 {
        self.0[rank as usize - 1]
    }

    pub(super) fn rank(&self, number: u32) -> Option<u32> {
        let place = match self.has_gaps() {
            true => self.0.binary_search(&number).ok()? as u32,
            false => number.checked_sub(self.smallest()).filter(|&place| place < self.count())?,
        };
        Some(place + 1)
    }

    /// The ranks of the numbers of a filling.
    pub(super) fn ranks(&self, filling: &[u32]) -> Vec<u32> {
        filling
            .iter()
            .map(|&number| self.rank(number).expect("a filling has the numbers"))
            .collect()
    }

    /// Why a number is none of them, to follow "is".
    pub(super) fn outside(&self) -> String {
        match self.are_from_one() {
            true => format!("outside 1 to N, and N is {}", self.count()),
            false => "not among the numbers".to_owned(),
        }
    }
}

impl FromStr for Numbers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = |item: &str| {
            let range = parse_range(item).unwrap_or_else(|| {
                Err(Error::refused(format!(
                    "{item:?} is no number or range; write a list such as 0..20 or 2..9,14"
                )))
            })?;
            Self::new([*range.end()]).map(|_| range)
        };
        Self::new(text.split(',').map(range).collect::<Result<Vec<_>>>()?.into_iter().flatten())
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.0.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}..{last}"),
            _ => run[0].to_string(),
        });
        f.write_str(&Vec::from_iter(runs).join(","))
    }
}
