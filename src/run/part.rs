//! Which part of a job a run does: its shard, and the place where an earlier run stopped.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// One of some about equal parts of a job. It parses from, and prints as, `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    /// All of a job.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Part `index` of `count`, counted from 1.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        (1..=count).contains(&index).then_some(Self { index, count }).ok_or_else(no_shard)
    }

    /// Which part it is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// This shard's stretch of `0..total`. The stretches of all shards tile it, in order.
    pub(crate) fn of(self, total: u128) -> Range<u128> {
        let count = u128::from(self.count);
        let cut = |i: u32| total / count * u128::from(i) + total % count * u128::from(i) / count;
        cut(self.index - 1)..cut(self.index)
    }
}

fn no_shard() -> Error {
    Error::refused("write I/K with I from 1 to K, such as 3/8")
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (index, count) = text.split_once('/').ok_or_else(no_shard)?;
        Self::new(index.parse().map_err(|_| no_shard())?, count.parse().map_err(|_| no_shard())?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// What a job needs to know to do only a part of its work.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub shard: Shard,
    /// The last place that an earlier run gave to [`Output::reached`](super::Output::reached).
    pub place: Option<serde_json::Value>,
}

impl Part {
    pub const WHOLE: Self = Self { shard: Shard::WHOLE, place: None };

    /// The place to go on from, in the job's own terms.
    pub fn place<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.place.as_ref().map(T::deserialize).transpose().map_err(|cause| {
            Error::refused(format!("the checkpoint does not fit this job ({cause})"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_tile_the_whole_evenly() {
        for (total, count) in [(0, 3), (2, 7), (100, 8), (u128::MAX, 1000)] {
            let mut next = 0;
            for index in 1..=count {
                let stretch = Shard { index, count }.of(total);
                assert_eq!(stretch.start, next);
                assert!((stretch.end - next).abs_diff(total / u128::from(count)) <= 1);
                next = stretch.end;
            }
            assert_eq!(next, total);
        }
    }

    #[test]
    fn only_a_part_within_its_count_parses() {
        assert_eq!("3/8".parse::<Shard>().unwrap(), Shard { index: 3, count: 8 });
        for bad in ["0/8", "9/8", "3", "1/0", "a/b", "-1/2"] {
            assert!(bad.parse::<Shard>().is_err(), "{bad}");
        }
    }
}
