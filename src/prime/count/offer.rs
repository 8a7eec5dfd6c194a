//! What a method answers when it is asked for a count, and what several of them ask first.

use super::small::Small;
use super::tactics::Tactics;
use super::terms::Terms;
use super::{Query, Tally, Watcher};
use crate::prime::partners::Partners;
use crate::prime::{Method, mask};
use crate::run::memory;
use crate::{Result, Runner};

pub(super) enum Offer {
    /// About so many nanoseconds.
    Made(f64, Way),
    /// The method cannot make this count, for a reason that a user may be able to mend.
    Unfit(String),
    /// It would be no quicker, or is for another kind of board.
    Slower,
}

pub(super) enum Way {
    Formula,
    /// Search steps in if the sets turn out not to fit.
    Subsets,
    Search(Tactics),
    Terms(Box<dyn Terms>),
    Own(Box<dyn Procedure>),
}

/// A count that runs itself.
pub(super) trait Procedure {
    /// The method that it goes by.
    fn name(&self) -> &'static str;
    /// Names the way in which it is cut into tasks and shards.
    fn split(&self) -> String;
    /// Goes on from `tally`.
    fn run(&self, query: Query, runner: &Runner, tally: &mut Tally, watcher: Watcher)
    -> Result<()>;
}

impl Query<'_> {
    /// The answer of a method for another kind of problem, which matters only to one who asks for it.
    pub(super) fn decline(self, why: &str) -> Offer {
        if self.problem.method == Method::Auto {
            Offer::Slower
        } else {
            Offer::Unfit(why.to_owned())
        }
    }

    /// The memory that an offer may count on, if it wants so much.
    pub(super) fn free_bytes(self, wanted: f64) -> f64 {
        // Shards must agree on the method, whatever memory their machines have.
        if self.shard.count == 1 { memory::free_bytes(wanted) } else { 64e9 }
    }

    /// The problem in single words, and how many of those fillings each one that is kept stands for.
    /// An error follows the name of a method.
    pub(super) fn small(self) -> Result<(Small, u128), &'static str> {
        let Self { problem, by, .. } = self;
        if !problem.uses_every_number() || problem.max > u64::BITS {
            return Err("count only a board of up to 64 cells that has all its numbers");
        }
        let per_kept = problem.fillings_per_kept_by(None).filter(|_| by.is_none());
        let per_kept = per_kept.ok_or("split a count only by a cell that they can pin")?;
        let pinned: u64 = problem.pins.values().map(|rank| 1 << (rank - 1)).sum();
        let allowed = |cell| {
            let mut numbers = [if problem.pins.contains_key(&cell) { pinned } else { !pinned }];
            mask::keep(&mut numbers, problem.bounds(cell));
            numbers[0]
        };
        let allowed: Vec<u64> = (0..problem.cells()).map(allowed).collect();
        let around = |cell| problem.board.neighbours(cell).map(|other| 1 << other).sum();
        let symmetries = problem.symmetries().map(|it| Vec::from_iter(it.sources()));
        let keeps = |sources: &Vec<usize>| sources.iter().map(|&cell| &allowed[cell]).eq(&allowed);
        let small = Small {
            around: (0..problem.cells()).map(around).collect(),
            partners: Partners::new(problem).in_words(),
            symmetries: symmetries.filter(keeps).collect(),
            allowed,
        };
        Ok((small, per_kept))
    }
}
