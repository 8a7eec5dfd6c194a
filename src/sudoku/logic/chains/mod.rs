//! Chains: assume that a candidate is true, or false, and follow what that forces.
//!
//! A true candidate makes the others of its groups false. A false one makes true the last member
//! of a group; in a *static* chain the group must have had two members from the start, which is a
//! *link*, while a *dynamic* chain may use all that it has struck on the way.
//!
//! A chain's size is the number of facts that it rests on, and the smallest chain is taken.

pub(super) mod branching;
mod cycles;
pub(super) mod linear;
pub(super) mod trace;
mod web;

use super::deduction::{Deduction, Effect, Reason};
use super::groups::{Candidate, Group};
use super::position::Position;
use super::technique::Technique;

/// That a candidate is true, or that it is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fact(u16);

impl Fact {
    pub fn new(candidate: Candidate, holds: bool) -> Self {
        Self(2 * candidate.index() as u16 + u16::from(holds))
    }

    /// What is so of `candidate` in the solution.
    fn of(position: &Position, candidate: Candidate) -> Self {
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

    fn index(self) -> usize {
        self.0.into()
    }

    fn effect(self) -> Effect {
        match self.holds() {
            true => Effect::Place(self.candidate()),
            false => Effect::Strike(vec![self.candidate()]),
        }
    }
}

/// What a chain may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rules {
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
}

impl Rules {
    fn is_dynamic(self) -> bool {
        matches!(self, Self::Nishio | Self::Dynamic | Self::DynamicPlus)
    }

    /// The [seats](Candidate::seats) through which a true candidate makes others false.
    fn striking_seats(self) -> std::ops::Range<usize> {
        usize::from(matches!(self, Self::OneDigit | Self::Nishio))..4
    }

    /// The seats through which a false candidate makes another true.
    fn forcing_seats(self) -> std::ops::Range<usize> {
        if self == Self::CellLinks { 0..1 } else { self.striking_seats() }
    }
}

/// The outline of a chain step. Tracing it again gives the details.
#[derive(Debug, PartialEq)]
pub(super) enum Argument {
    /// Each candidate is true if the one before is false, and the other way round, in a ring.
    /// The first is taken as true.
    Cycle(Vec<Candidate>),
    /// The assumption leads to its opposite, or to a contradiction.
    Refutation { rules: Rules, assumption: Fact },
    /// Each case leads to the conclusion.
    Cases { rules: Rules, split: Split, conclusion: Fact },
}

/// Cases of which one must hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Split {
    TrueOrFalse(Candidate),
    Members(Group),
}

impl Split {
    pub fn cases(self, position: &Position) -> Vec<Fact> {
        match self {
            Self::TrueOrFalse(candidate) => [true, false].map(|is| Fact::new(candidate, is)).into(),
            Self::Members(group) => {
                position.options.members(group).map(|member| Fact::new(member, true)).collect()
            }
        }
    }
}

/// A chain gains a tenth for each of these that its size, less two, exceeds.
const LENGTHS: [usize; 18] =
    [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536];

fn tenths_for_size(size: usize) -> u8 {
    LENGTHS.iter().take_while(|&&length| size > length + 2).count() as u8
}

fn chain_step(technique: Technique, size: usize, effect: Effect, argument: Argument) -> Deduction {
    Deduction::new(technique, effect, Reason::Chain(argument)).harder_by(tenths_for_size(size))
}
