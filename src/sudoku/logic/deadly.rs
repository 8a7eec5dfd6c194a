//! What a step that rests on there being one solution is made of.
//!
//! A *deadly* set of candidates can be filled in two ways if in any. So one of the other candidates
//! of its cells, the *extras*, must be true.

use super::groups::{Candidate, Cells};

#[derive(Debug, PartialEq)]
pub(super) struct Pattern {
    /// The cells of a loop, in order, and its two digits. `None` for a grave, which is the whole grid.
    pub ring: Option<(Vec<usize>, u16)>,
    pub extras: Vec<Candidate>,
    pub escape: Escape,
}

/// What follows from one of the extras being true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Escape {
    /// They are all in one cell.
    OneCell,
    /// They are all the same digit.
    OneDigit,
    /// As if they were one cell, they make a naked subset of `digits` with `partners`.
    Naked { unit: usize, partners: Cells, digits: u16 },
    /// The two cells that have them take one of `digits` at most, so `partners` take the rest.
    Hidden { unit: usize, partners: Cells, digits: u16 },
    /// One of the two cells that have them must hold `digit`.
    Tied { unit: usize, digit: usize },
}
