//! The main loop: take the easiest step that applies, again and again.

use super::argument::ChainRules;
use super::chains::{branching, linear, nested};
use super::deduction::{Deduction, Effect};
use super::means::Means;
use super::position::{Changes, Position};
use super::rating::{Profile, Rating};
use super::technique::Technique;
use super::unique::{graves, loops};
use super::{exclusion, fish, intersections, singles, subsets, wings};
use crate::Result;

/// Looks for a step. It is told what has changed since it last found none.
type Rung = fn(&Position, Changes) -> Option<Deduction>;

/// The techniques in the order in which they are tried, with their ratings. Nested chains come last.
#[rustfmt::skip]
const LADDER: [Rung; 27] = [
    |at, _|       singles::last_cell(at),                        // 1.0
    |at, _|       singles::hidden(at),                           // 1.2, 1.5
    |at, _|       intersections::direct(at),                     // 1.7, 1.9
    |at, changes| subsets::direct(at, changes, 2),               // 2.0
    |at, _|       singles::naked(at),                            // 2.3
    |at, changes| subsets::direct(at, changes, 3),               // 2.5
    |at, changes| intersections::plain(at, changes),             // 2.6, 2.8
    |at, changes| subsets::naked(at, changes, 2),                // 3.0
    |at, changes| fish::find(at, changes, 2),                    // 3.2
    |at, changes| subsets::hidden(at, changes, 2),               // 3.4
    |at, changes| subsets::naked(at, changes, 3),                // 3.6
    |at, changes| fish::find(at, changes, 3),                    // 3.8
    |at, changes| subsets::hidden(at, changes, 3),               // 4.0
    |at, _|       wings::xy(at),                                 // 4.2
    |at, _|       wings::xyz(at),                                // 4.4
    |at, _|       loops::find(at),                               // 4.5 to 5.3
    |at, changes| subsets::naked(at, changes, 4),                // 5.0
    |at, changes| fish::find(at, changes, 4),                    // 5.2
    |at, changes| subsets::hidden(at, changes, 4),               // 5.4
    |at, _|       graves::find(at),                              // 5.6 to 6.2
    |at, _|       exclusion::pair(at),                           // 6.2
    |at, _|       linear::find(at),                              // from 6.5
    |at, _|       exclusion::triple(at),                         // 7.5
    |at, changes| branching::nishio(at, changes),                // from 7.5
    |at, _|       branching::find(at, ChainRules::Static),       // from 8.0
    |at, _|       branching::find(at, ChainRules::Dynamic),      // from 8.5
    |at, _|       branching::find(at, ChainRules::DynamicPlus),  // from 9.0
];

/// How far a puzzle is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Until a step rates higher than so many tenths, which are then the bound.
    UpTo(u8),
    /// Until a step needs nested chains. The bound is the hardest step before, or 9.5 if that is
    /// higher. Stored runs that began so must end so.
    Unnested,
}

impl Reach {
    pub const ALL_THE_WAY: Self = Self::UpTo(u8::MAX);
}

/// A puzzle being solved.
pub(super) struct Climb {
    pub position: Position,
    /// The hardest step so far, or the bound at which the climb has stopped.
    pub rating: Rating,
    to_first_digit: Option<Rating>,
    first_step: Option<Rating>,
    /// For each rung, what has changed since it last found nothing.
    unseen: [Changes; LADDER.len()],
    /// Made for the first step that needs it.
    pub memo: Option<Box<nested::Memo>>,
}

impl Climb {
    pub fn new(position: Position) -> Self {
        Self {
            position,
            rating: Rating::ZERO,
            to_first_digit: None,
            first_step: None,
            unseen: Default::default(),
            memo: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.position.empty == 0 || self.rating.is_lower_bound()
    }

    pub fn profile(&self) -> Profile {
        Profile {
            hardest: self.rating,
            to_first_digit: self.to_first_digit.unwrap_or(self.rating),
            first_step: self.first_step.unwrap_or(self.rating),
        }
    }

    /// Takes the easiest step, if it is within `reach`. `watch` sees it before it is applied.
    pub fn step(
        &mut self,
        reach: Reach,
        means: &Means,
        watch: impl FnOnce(&Self, &Deduction) -> Result<()>,
    ) -> Result<()> {
        means.cancel.check()?;
        let step = match (self.easiest_step(), reach) {
            (None, Reach::UpTo(most)) if most > Technique::NestedChains.base_tenths() => {
                nested::find(&self.position, most, self.memo.get_or_insert_default(), means)?
            }
            (step, _) => step,
        };
        let technique = step.as_ref().map_or(Technique::NestedChains, |step| step.technique);
        let (most, bound) = match reach {
            Reach::UpTo(most) => (most, most),
            Reach::Unnested => (u8::MAX, self.rating.tenths.max(technique.base_tenths())),
        };
        let Some(step) = step.filter(|step| step.tenths <= most) else {
            self.rating = Rating { tenths: bound, technique, is_lower_bound: true };
            return Ok(());
        };
        watch(self, &step)?;
        step.effect.apply(&mut self.position);
        if step.tenths > self.rating.tenths {
            self.rating = step.rating();
        }
        self.first_step.get_or_insert(self.rating);
        if let Effect::Place(_) = step.effect {
            self.to_first_digit.get_or_insert(self.rating);
        }
        Ok(())
    }

    fn easiest_step(&mut self) -> Option<Deduction> {
        let changes = std::mem::take(&mut self.position.changes);
        self.unseen.iter_mut().for_each(|unseen| unseen.add(changes));
        LADDER.iter().zip(&mut self.unseen).find_map(|(rung, unseen)| {
            let step = rung(&self.position, *unseen);
            if step.is_none() {
                *unseen = Changes::default();
            }
            step
        })
    }
}
