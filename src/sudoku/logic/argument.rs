//! What a chain is made of.

use super::groups::{Candidate, Group};
use super::position::Position;
use crate::bits::bits;

/// That a candidate is true, or that it is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fact(u16);

impl Fact {
    pub fn new(candidate: Candidate, holds: bool) -> Self {
        Self(2 * candidate.index() as u16 + u16::from(holds))
    }

    /// What is so of `candidate` in the solution.
    pub fn of(position: &Position, candidate: Candidate) -> Self {
        Self::new(candidate, position.is_true(candidate))
    }

    pub fn candidate(self) -> Candidate {
        Candidate::at(self.index() / 2)
    }

    pub fn holds(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What a chain may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ChainRules {
    /// Static, on one digit.
    OneDigit,
    /// Static, with links only within cells.
    CellLinks,
    Static,
    /// Dynamic, on one digit.
    Nishio,
    Dynamic,
    /// Dynamic; when stuck, with pointing, claiming, pairs and X-wings.
    DynamicPlus,
    /// Those; when stuck again, with the inner chains of this level, from 2.
    Nested(u8),
}

impl ChainRules {
    pub fn is_dynamic(self) -> bool {
        !matches!(self, Self::OneDigit | Self::CellLinks | Self::Static)
    }

    pub fn has_locks(self) -> bool {
        matches!(self, Self::DynamicPlus | Self::Nested(_))
    }

    /// The [seats](Candidate::seats) through which a true candidate makes others false.
    pub fn striking_seats(self) -> std::ops::Range<usize> {
        usize::from(matches!(self, Self::OneDigit | Self::Nishio))..4
    }

    /// The seats through which a false candidate makes another true.
    pub fn forcing_seats(self) -> std::ops::Range<usize> {
        if self == Self::CellLinks { 0..1 } else { self.striking_seats() }
    }
}

/// The outline of a chain step. Tracing it again gives the details.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Argument {
    /// Each candidate is true if the one before is false, and the other way round, in a ring.
    /// The first is taken as true.
    Cycle(Vec<Candidate>),
    /// The assumption leads to its opposite, or to a contradiction.
    Refutation { rules: ChainRules, assumption: Fact },
    /// Each case leads to the conclusion.
    Cases { rules: ChainRules, split: Split, conclusion: Fact },
}

/// Cases of which one must hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Split {
    TrueOrFalse(Candidate),
    Members(Group),
}

impl Split {
    pub fn cases(self, position: &Position) -> impl Iterator<Item = Fact> + Clone + use<> {
        // Two bits of a mask stand for true and false.
        let mask = if let Self::Members(group) = self { position.options[group] } else { 0b11 };
        bits(mask).map(move |at| match self {
            Self::TrueOrFalse(candidate) => Fact::new(candidate, at == 0),
            Self::Members(group) => Fact::new(group.member(at), true),
        })
    }

    pub fn first_case(self, position: &Position) -> Fact {
        self.cases(position).next().expect("a split has cases")
    }
}
