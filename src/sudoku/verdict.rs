//! What a record comes to, and how many came to what.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::Grid;
use super::units::clash_in;
use crate::names::names;

/// The answer to one record. It prints as the line that `gridmill sudoku solve` writes.
///
/// Its solution is a [`Grid`], or a [`Puzzle`](super::Puzzle) at any size and under any rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict<G = Grid> {
    /// One solution, proved to be the only one.
    Unique(G),
    /// The lexicographically smallest of two or more solutions.
    Several(G),
    /// Some solution. The search stopped there, as [`Solver::first`](super::Solver::first) asked.
    Solved(G),
    /// The givens do not clash, but no grid completes them.
    NoSolution,
    /// The givens clash, as in `4 twice in row 1, at r1c1 and r1c2`.
    Invalid(String),
    /// The record is not a puzzle: its line, and why.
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

impl<G> Verdict<G> {
    /// The solution, if there is one.
    pub fn solution(&self) -> Option<&G> {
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

    /// Why the record has no unique solution, for a message.
    pub(crate) fn cause(&self) -> String
    where
        G: AsRef<[u8]>,
    {
        self.borrowed().cause()
    }

    #[inline]
    pub(crate) fn borrowed(&self) -> VerdictRef<'_>
    where
        G: AsRef<[u8]>,
    {
        let detail = match self {
            Self::Invalid(cause) | Self::Unreadable(cause) => cause.into(),
            _ => Cow::default(),
        };
        VerdictRef { kind: self.kind(), solution: self.solution().map(G::as_ref), detail }
    }
}

impl<G: fmt::Display + AsRef<[u8]>> fmt::Display for Verdict<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.solution().map_or(Ok(()), |grid| write!(f, "{grid}"))?;
        f.write_str(&self.borrowed().remark())
    }
}

/// A [`Verdict`] that borrows its solution from the search, as jobs pass it on.
pub(crate) struct VerdictRef<'a> {
    pub kind: VerdictKind,
    pub solution: Option<&'a [u8]>,
    /// The clash, or why the record is unreadable.
    pub detail: Cow<'a, str>,
}

impl<'a> VerdictRef<'a> {
    /// From the number of solutions that a search found, which stopped at the `first` or the second.
    #[inline(always)]
    pub fn of(puzzle: &Grid, count: u64, solution: &'a Grid, first: bool) -> Self {
        let kind = match count {
            0 => return Self::unsolved(clash_in(puzzle)),
            1 if first => VerdictKind::Solved,
            1 => VerdictKind::Unique,
            _ => VerdictKind::Several,
        };
        Self { kind, solution: Some(&solution.0), detail: Cow::default() }
    }

    /// Of a puzzle without a solution, whose clues may `clash`.
    pub fn unsolved(clash: Option<String>) -> Self {
        let kind = if clash.is_some() { VerdictKind::Invalid } else { VerdictKind::NoSolution };
        Self { kind, solution: None, detail: clash.unwrap_or_default().into() }
    }

    pub fn unreadable(cause: &'a str) -> Self {
        Self { kind: VerdictKind::Unreadable, solution: None, detail: cause.into() }
    }

    /// What its line holds after the solution, or in the place of one.
    #[inline]
    pub fn remark(&self) -> Cow<'static, str> {
        match self.kind {
            VerdictKind::Unique | VerdictKind::Solved => "".into(),
            VerdictKind::Several => " several".into(),
            VerdictKind::NoSolution => "none".into(),
            fault => format!("{fault}: {}", self.detail).into(),
        }
    }

    /// Why the record has no unique solution, for a message.
    pub fn cause(&self) -> String {
        match self.kind {
            VerdictKind::NoSolution => "no solution; check the givens".to_owned(),
            VerdictKind::Several => "several solutions; a clue may be missing".to_owned(),
            _ => self.remark().into_owned(),
        }
    }

    /// The verdict, with what `grid` makes of the solution's cells.
    #[inline]
    pub fn to_verdict<G>(&self, grid: impl FnOnce(&[u8]) -> G) -> Verdict<G> {
        match (self.kind, self.solution.map(grid)) {
            (VerdictKind::Unique, Some(solution)) => Verdict::Unique(solution),
            (VerdictKind::Solved, Some(solution)) => Verdict::Solved(solution),
            (_, Some(solution)) => Verdict::Several(solution),
            (VerdictKind::Invalid, _) => Verdict::Invalid(self.detail.to_string()),
            (VerdictKind::Unreadable, _) => Verdict::Unreadable(self.detail.to_string()),
            _ => Verdict::NoSolution,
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
    /// Those that are not a puzzle of their file's size.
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
    pub(crate) fn counter(&mut self, kind: VerdictKind) -> &mut u64 {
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
