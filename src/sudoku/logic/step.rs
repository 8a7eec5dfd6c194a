//! A step as a player is told it.

use std::fmt;

use super::deduction::{Deduction, Effect};
use super::groups::Candidate;
use super::rating::Rating;
use super::technique::Technique;
use super::words;

/// One step of a solution. It prints as in `gridmill sudoku explain`, without the number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    rating: Rating,
    place: Vec<[u8; 3]>,
    remove: Vec<[u8; 3]>,
    outcome: String,
    why: String,
}

impl Step {
    pub(super) fn new(deduction: &Deduction, why: String) -> Self {
        let triple = |candidate: &Candidate| {
            let cell = candidate.cell();
            [cell / 9, cell % 9, candidate.digit()].map(|index| index as u8 + 1)
        };
        let (place, remove) = match &deduction.effect {
            Effect::Place(candidate) => (vec![triple(candidate)], Vec::new()),
            Effect::Strike(all) => (Vec::new(), all.iter().map(triple).collect()),
        };
        let outcome = words::outcome(&deduction.effect);
        Self { rating: deduction.rating(), place, remove, outcome, why }
    }

    /// The kind of step.
    pub fn technique(&self) -> Technique {
        self.rating.technique()
    }

    /// How hard this step is.
    pub fn rating(&self) -> Rating {
        self.rating
    }

    /// The reason, in sentences. That of a nested chain has further lines, which are indented.
    pub fn why(&self) -> &str {
        &self.why
    }

    /// The digits that it places, as `[row, column, digit]`, each counted from 1.
    pub fn place(&self) -> &[[u8; 3]] {
        &self.place
    }

    /// The pencil marks that it strikes, likewise. Those that a placed digit rules out in its own
    /// cell, row, column and box are not listed.
    pub fn remove(&self) -> &[[u8; 3]] {
        &self.remove
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {}). {}", self.outcome, self.technique(), self.rating, self.why)
    }
}
