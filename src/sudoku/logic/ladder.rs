//! The main loop: take the easiest step that applies, again and again.

use super::argument::Rules;
use super::chains::{branching, linear};
use super::deduction::Deduction;
use super::position::{Changes, Position};
use super::rating::Rating;
use super::technique::Technique;
use super::unique::{graves, loops};
use super::{exclusion, fish, intersections, singles, subsets, wings};

/// Looks for a step. It is told what has changed since it last found none.
type Rung = fn(&Position, Changes) -> Option<Deduction>;

/// The techniques in the order in which they are tried, with their ratings.
#[rustfmt::skip]
const LADDER: [Rung; 27] = [
    |at, _|       singles::last_cell(at),                   // 1.0
    |at, _|       singles::hidden(at),                      // 1.2, 1.5
    |at, _|       intersections::direct(at),                // 1.7, 1.9
    |at, changes| subsets::direct(at, changes, 2),          // 2.0
    |at, _|       singles::naked(at),                       // 2.3
    |at, changes| subsets::direct(at, changes, 3),          // 2.5
    |at, changes| intersections::plain(at, changes),        // 2.6, 2.8
    |at, changes| subsets::naked(at, changes, 2),           // 3.0
    |at, changes| fish::find(at, changes, 2),               // 3.2
    |at, changes| subsets::hidden(at, changes, 2),          // 3.4
    |at, changes| subsets::naked(at, changes, 3),           // 3.6
    |at, changes| fish::find(at, changes, 3),               // 3.8
    |at, changes| subsets::hidden(at, changes, 3),          // 4.0
    |at, _|       wings::xy(at),                            // 4.2
    |at, _|       wings::xyz(at),                           // 4.4
    |at, _|       loops::find(at),                          // 4.5 to 5.3
    |at, changes| subsets::naked(at, changes, 4),           // 5.0
    |at, changes| fish::find(at, changes, 4),               // 5.2
    |at, changes| subsets::hidden(at, changes, 4),          // 5.4
    |at, _|       graves::find(at),                         // 5.6 to 6.2
    |at, _|       exclusion::pair(at),                      // 6.2
    |at, _|       linear::find(at),                         // from 6.5
    |at, _|       exclusion::triple(at),                    // 7.5
    |at, changes| branching::nishio(at, changes),           // from 7.5
    |at, _|       branching::find(at, Rules::Static),       // from 8.0
    |at, _|       branching::find(at, Rules::Dynamic),      // from 8.5
    |at, _|       branching::find(at, Rules::DynamicPlus),  // from 9.0
];

/// A puzzle being solved.
pub(super) struct Climb {
    pub position: Position,
    /// The hardest step so far. Once no technique applies, it is a lower bound.
    pub rating: Rating,
    /// For each rung, what has changed since it last found nothing.
    unseen: [Changes; LADDER.len()],
}

impl Climb {
    pub fn new(position: Position) -> Self {
        Self { position, rating: Rating::ZERO, unseen: Default::default() }
    }

    pub fn is_over(&self) -> bool {
        self.position.empty == 0 || self.rating.is_lower_bound()
    }

    /// Takes the easiest step, if any technique has one. `watch` sees it before it is applied.
    pub fn step(&mut self, watch: impl FnOnce(&Position, &Deduction)) {
        let Some(step) = self.easiest_step() else {
            let technique = Technique::NestedChains;
            self.rating =
                Rating { tenths: self.rating.tenths.max(technique.base_tenths()), technique };
            return;
        };
        watch(&self.position, &step);
        step.effect.apply(&mut self.position);
        if step.tenths > self.rating.tenths {
            self.rating = step.rating();
        }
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
