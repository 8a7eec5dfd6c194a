//! What a record comes to, and how many came to what.

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::{Clash, Grid};
use crate::names::names;

/// The answer to one record. It prints as the line that `gridmill sudoku solve` writes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// One solution, proved to be the only one.
    Unique(Grid),
    /// The lexicographically smallest of two or more solutions.
    Several(Grid),
    /// Some solution. The search stopped there, as [`Solver::first`](super::Solver::first) asked.
    Solved(Grid),
    /// The givens do not clash, but no grid completes them.
    NoSolution,
    /// The givens clash.
    Invalid(Clash),
    /// The record is not a 9×9 puzzle: its line, and why.
    Unreadable(String),
}

/// Which [`Verdict`] a record got, in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[repr(u8)]
pub enum VerdictKind {
    /// [`Verdict::Unique`].
    Unique,
    /// [`Verdict::Several`].
    Several,
    /// [`Verdict::Solved`].
    Solved,
    /// [`Verdict::NoSolution`].
    #[strum(serialize = "none")]
    NoSolution,
    /// [`Verdict::Invalid`].
    Invalid,
    /// [`Verdict::Unreadable`].
    #[default]
    Unreadable,
}

names!(VerdictKind, "verdict");

impl Verdict {
    /// The solution, if there is one.
    pub fn solution(&self) -> Option<&Grid> {
        match self {
            Self::Unique(grid) | Self::Several(grid) | Self::Solved(grid) => Some(grid),
            _ => None,
        }
    }

    /// `unique`, `several`, `solved`, `none`, `invalid` or `unreadable`.
    pub fn name(&self) -> &'static str {
        self.kind().name()
    }

    /// Which verdict it is, without its grid or its cause.
    #[inline]
    pub fn kind(&self) -> VerdictKind {
        match self {
            Self::Unique(_) => VerdictKind::Unique,
            Self::Several(_) => VerdictKind::Several,
            Self::Solved(_) => VerdictKind::Solved,
            Self::NoSolution => VerdictKind::NoSolution,
            Self::Invalid(_) => VerdictKind::Invalid,
            Self::Unreadable(_) => VerdictKind::Unreadable,
        }
    }

    /// From the number of solutions that a search found, which stopped at the `first` or the second.
    #[inline]
    pub(crate) fn of(puzzle: &Grid, count: u64, solution: &Grid, first: bool) -> Self {
        match count {
            0 => Clash::find(puzzle).map_or(Self::NoSolution, Self::Invalid),
            1 if first => Self::Solved(*solution),
            1 => Self::Unique(*solution),
            _ => Self::Several(*solution),
        }
    }

    /// Why the record has no unique solution, for a message.
    pub(crate) fn cause(&self) -> String {
        match self {
            Self::NoSolution => "no solution; check the givens".to_owned(),
            Self::Several(_) => "several solutions; a clue may be missing".to_owned(),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unique(grid) | Self::Solved(grid) => write!(f, "{grid}"),
            Self::Several(grid) => write!(f, "{grid} several"),
            Self::NoSolution => write!(f, "none"),
            Self::Invalid(clash) => write!(f, "invalid: {clash}"),
            Self::Unreadable(cause) => write!(f, "unreadable: {cause}"),
        }
    }
}

/// How many records got each [`Verdict`].
// Checkpoints store this, so its field names are part of their format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// All records.
    pub records: u64,
    /// Those with exactly one solution.
    pub unique: u64,
    /// Those with more.
    pub several: u64,
    /// Those with at least one, where the search stopped at the first.
    pub solved: u64,
    /// Those with none, but no clash.
    pub no_solution: u64,
    /// Those whose givens clash.
    pub invalid: u64,
    /// Those that are not a 9×9 puzzle.
    pub unreadable: u64,
    /// Files whose count on top disagrees with their records.
    pub miscounted_files: u64,
    /// Search nodes. Unlike the rest, this depends on the method and the instruction set.
    pub nodes: u64,
}

impl Tally {
    /// How many records got this verdict.
    pub fn of(mut self, kind: VerdictKind) -> u64 {
        *self.counter(kind)
    }

    #[inline]
    fn counter(&mut self, kind: VerdictKind) -> &mut u64 {
        match kind {
            VerdictKind::Unique => &mut self.unique,
            VerdictKind::Several => &mut self.several,
            VerdictKind::Solved => &mut self.solved,
            VerdictKind::NoSolution => &mut self.no_solution,
            VerdictKind::Invalid => &mut self.invalid,
            VerdictKind::Unreadable => &mut self.unreadable,
        }
    }

    #[inline]
    pub(crate) fn count(&mut self, verdict: &Verdict) {
        self.count_many(verdict.kind(), 1);
    }

    #[inline]
    pub(crate) fn count_many(&mut self, kind: VerdictKind, records: u64) {
        self.records += records;
        *self.counter(kind) += records;
    }

    /// Adds the counts of another run.
    pub fn add(&mut self, other: &Self) {
        self.records += other.records;
        self.unique += other.unique;
        self.several += other.several;
        self.solved += other.solved;
        self.no_solution += other.no_solution;
        self.invalid += other.invalid;
        self.unreadable += other.unreadable;
        self.miscounted_files += other.miscounted_files;
        self.nodes += other.nodes;
    }
}
