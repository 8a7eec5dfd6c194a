//! A step as the techniques find it, before it is put into words.

use super::argument::{Argument, Fact};
use super::deadly::Pattern;
use super::groups::{Candidate, Cells, Group, is_single, lowest};
use super::lock::Lock;
use super::position::{Options, Position};
use super::rating::Rating;
use super::technique::Technique;

#[derive(Debug, PartialEq)]
pub(super) struct Deduction {
    pub technique: Technique,
    /// The rating, times ten.
    pub tenths: u8,
    pub effect: Effect,
    pub reason: Reason,
}

#[derive(Debug, PartialEq)]
pub(super) enum Effect {
    Place(Candidate),
    /// Never empty.
    Strike(Vec<Candidate>),
}

/// Enough to say why, given the position before the step.
#[derive(Debug, PartialEq)]
pub(super) enum Reason {
    /// The group has one member left.
    Single(Group),
    Lock(Lock),
    /// The lock would leave the group one member.
    Direct(Lock, Group),
    Wing {
        pivot: usize,
        tips: [usize; 2],
    },
    Uniqueness(Pattern),
    /// Some ways to fill `aligned` would empty one of `witnesses`.
    Exclusion {
        aligned: Cells,
        witnesses: Cells,
    },
    Chain(Argument),
}

impl Effect {
    /// `None` if there is nothing to strike.
    pub fn strike(candidates: Vec<Candidate>) -> Option<Self> {
        (!candidates.is_empty()).then_some(Self::Strike(candidates))
    }

    pub fn apply(&self, position: &mut Position) {
        match self {
            Self::Place(candidate) => position.place(*candidate),
            Self::Strike(all) => all.iter().for_each(|&candidate| position.strike(candidate)),
        }
    }
}

impl From<Fact> for Effect {
    fn from(fact: Fact) -> Self {
        match fact.holds() {
            true => Self::Place(fact.candidate()),
            false => Self::Strike(vec![fact.candidate()]),
        }
    }
}

impl Deduction {
    pub fn new(technique: Technique, effect: Effect, reason: Reason) -> Self {
        Self { technique, tenths: technique.base_tenths(), effect, reason }
    }

    /// Strikes the victims of `lock`, if it has any.
    pub fn of_lock(lock: Lock, options: &Options, technique: Technique) -> Option<Self> {
        Some(Self::new(technique, Effect::strike(lock.victims(options))?, Reason::Lock(lock)))
    }

    /// Places the hidden single, if one is left when `lock` costs `group` the members in `lost`.
    pub fn direct(
        lock: Lock,
        options: &Options,
        (group, lost): (Group, u16),
        technique: Technique,
    ) -> Option<Self> {
        let left = options[group] & !lost;
        (is_single(left) && left != options[group]).then(|| {
            let place = Effect::Place(group.member(lowest(left)));
            Self::new(technique, place, Reason::Direct(lock, group))
        })
    }

    pub fn rating(&self) -> Rating {
        Rating { tenths: self.tenths, technique: self.technique, is_lower_bound: false }
    }

    /// This step, rated so many tenths above its technique's base.
    pub fn harder_by(self, tenths: u8) -> Self {
        Self { tenths: self.tenths + tenths, ..self }
    }
}
