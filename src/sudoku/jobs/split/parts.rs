//! The parts of a split, and which of them a class of puzzles belongs to.
//!
//! Users' splits depend on every detail here, so none may ever change. A class's *lot* is the first
//! eight bytes, the highest first, of the SHA-256 of `SEED:FORM`: the seed in decimal, and the form
//! in digits and dots. The parts, in the order of their names, divide the lots by their weights.

use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::io::text::printable;
use crate::sudoku::VerdictKind;
use crate::sudoku::minlex::Form;
use crate::{Error, Result};

/// Weights count in billionths, so that 0.9 to 0.1 is exactly 9 to 1.
const UNITS_IN_ONE: f64 = 1e9;
const MAX_WEIGHT: f64 = 1e9;
const EXAMPLE: &str = "write them as in train=9,test=1";

/// The parts of a split, each with a name and a weight. Their order changes no record's part.
///
/// ```
/// use gridmill::sudoku::Parts;
///
/// let parts: Parts = "train=0.8,valid=0.1,test=0.1".parse()?;
/// assert_eq!(parts.names(), ["train", "valid", "test"]);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parts {
    names: Vec<String>,
    /// In the order of the names: each part's index, and its weight with all before it.
    bounds: Vec<(usize, u64)>,
}

impl Parts {
    /// A name has letters, digits, `-`, `_` and `.`, and is no verdict. A weight is above 0, at
    /// most a billion, and counts to nine decimals.
    pub fn new(parts: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Result<Self> {
        let (names, weights): (Vec<String>, Vec<f64>) =
            parts.into_iter().map(|(name, weight)| (name.into(), weight)).unzip();
        let mut order = Vec::from_iter(0..names.len());
        crate::sort::by_key(&mut order, |&index| &names[index]);
        let (mut bounds, mut total) = (Vec::<(usize, u64)>::new(), 0_u64);
        for index in order {
            let (name, units) = (&names[index], (weights[index] * UNITS_IN_ONE).round());
            let sum = total.checked_add(units as u64);
            let fault = if !name.starts_with(char::is_alphanumeric)
                || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            {
                "needs a name of letters, digits, -, _ and ., such as test-1"
            } else if VerdictKind::ALL.iter().any(|verdict| verdict.name() == name) {
                "would pass for a verdict; give it another name"
            } else if bounds.last().is_some_and(|&(before, _)| names[before] == *name) {
                "is named twice; give each part once"
            } else if let Some(sum) =
                sum.filter(|_| (1.0..=MAX_WEIGHT * UNITS_IN_ONE).contains(&units))
            {
                total = sum;
                bounds.push((index, total));
                continue;
            } else {
                "needs a weight above 0, and all together at most a billion"
            };
            return Err(Error::refused(format!("the part \"{}\" {fault}", printable(name))));
        }
        if names.len() < 2 {
            return Err(Error::refused(format!("a split needs two `parts` or more; {EXAMPLE}")));
        }
        Ok(Self { names, bounds })
    }

    /// Their names, as they were given. A part's index is its place here.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The index of the part that has this class.
    pub(super) fn of(&self, seed: u64, form: &Form) -> usize {
        let text = form.padded.map(|cell| if cell == 0 { b'.' } else { b'0' + cell });
        let hash = Sha256::new_with_prefix(itoa::Buffer::new().format(seed))
            .chain_update(":")
            .chain_update(&text[..form.size.cells()])
            .finalize();
        let lot = hash[..8].iter().fold(0, |lot, &byte| lot << 8 | u128::from(byte));
        let total = self.bounds.last().map_or(0, |&(_, total)| total);
        let place = ((lot * u128::from(total)) >> 64) as u64;
        self.bounds[self.bounds.partition_point(|&(_, bound)| bound <= place)].0
    }
}

impl FromStr for Parts {
    type Err = Error;

    /// Reads `train=9,test=1`. Weights may be fractions such as `0.9`, or all end in `%`.
    fn from_str(text: &str) -> Result<Self> {
        let are_percents = text.split(',').all(|part| part.trim_end().ends_with('%'));
        let part = |part: &str| {
            let (name, weight) = part.split_once('=')?;
            let weight = weight.trim().trim_end_matches(|sign| are_percents && sign == '%');
            Some((name.trim().to_owned(), weight.parse().ok()?))
        };
        let parts = text.split(',').map(part).collect::<Option<Vec<_>>>();
        Self::new(parts.ok_or_else(|| {
            Error::refused(format!("each of the `parts` needs a name and a weight; {EXAMPLE}"))
        })?)
    }
}
