//! The choices that change the search for a count, but not its result.

use std::fmt;

use super::Query;
use super::turn::Turn;
use crate::prime::Method;
use crate::prime::search::{Plan, Search, WORTH_A_LOOK};
use crate::{Cancel, Result};

/// Other tactics must look this much cheaper. Less is within the error of an estimate.
pub(super) const CLEAR_GAIN: f64 = 0.8;

/// How a search goes about a count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tactics {
    pub turn: Turn,
    /// The cell that the order grows from, in place of row order.
    pub seed: Option<usize>,
    pub has_foresight: bool,
}

impl Tactics {
    pub const PLAIN: Self = Self { turn: Turn::NONE, seed: None, has_foresight: false };

    /// The search, the cell that it is split by, and how many fillings each one that it finds stands for.
    pub fn plan(self, query: Query) -> (Plan, Option<usize>, u128) {
        let (problem, by) = self.turn.of(query);
        let (problem, weight) = match problem.method {
            Method::Auto | Method::Search => problem.folded(by),
            Method::Backtrack | Method::Stack => return (Plan::in_rows(&problem), by, 1),
            _ => (problem, 1),
        };
        let plan = Plan::for_counting(&problem, by, self.seed);
        (if self.has_foresight { plan.with_foresight() } else { plan }, by, weight)
    }

    fn nanoseconds(self, query: Query, cancel: &Cancel) -> Result<f64> {
        let search = Search { plan: &self.plan(query).0, style: None, key: None };
        Ok(query.portion * search.nanoseconds(&search.estimate(cancel)?))
    }

    /// These tactics or one of the `others`, and the cost.
    pub fn best(
        self,
        others: impl Iterator<Item = Self>,
        query: Query,
        cancel: &Cancel,
    ) -> Result<(Self, f64)> {
        let mut best = (self, self.nanoseconds(query, cancel)?);
        for other in others.take(if best.1 > WORTH_A_LOOK { usize::MAX } else { 0 }) {
            let nanoseconds = other.nanoseconds(query, cancel)?;
            if nanoseconds < CLEAR_GAIN * best.1 {
                best = (other, nanoseconds);
            }
        }
        Ok(best)
    }
}

/// Ledgers store this.
impl fmt::Display for Tactics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.turn)?;
        self.seed.map_or(Ok(()), |seed| write!(f, " from {seed}"))?;
        f.write_str(if self.has_foresight { " with foresight" } else { "" })
    }
}
