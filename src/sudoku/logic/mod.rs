//! Solves a 9×9 puzzle as a person does, and rates it on the scale of Sudoku Explainer 1.2.1.
//!
//! `ladder` has the table of techniques and the main loop. Ratings agree with the scale's only if
//! the same step is taken among equals, so the order of each search is part of its result.

mod argument;
mod chains;
mod deadly;
mod deduction;
mod exclusion;
mod fish;
mod groups;
mod intersections;
mod ladder;
mod lock;
mod means;
mod position;
mod rating;
mod singles;
mod step;
mod subsets;
mod technique;
mod unique;
mod wings;
mod words;

use self::ladder::Climb;
pub(crate) use self::ladder::Reach;
pub(crate) use self::means::{Cores, Means};
use self::position::Position;
pub use self::rating::{Grade, Profile, Rating};
pub(crate) use self::rating::{TOP_OF_THE_SCALE, is_on_the_scale};
pub use self::step::Step;
pub use self::technique::Technique;
use crate::Result;
use crate::sudoku::grid::Grid;

/// A puzzle with one solution, and the steps taken in it so far.
pub(crate) struct Player(Climb);

impl Player {
    /// `solution` is the only one.
    pub fn of_clues(puzzle: &Grid, solution: &Grid) -> Self {
        Self::of_marks(
            &puzzle.0.map(|clue| if clue == 0 { 0x1ff } else { 1 << (clue - 1) }),
            solution,
        )
    }

    /// Bit `d - 1` of a cell says that it may hold `d`. A cell with one mark counts as filled.
    pub fn of_marks(marks: &[u16; 81], solution: &Grid) -> Self {
        Self(Climb::new(Position::new(marks, &solution.0)))
    }

    pub fn rate(&mut self, reach: Reach, means: &Means) -> Result<Profile> {
        while !self.0.is_over() {
            self.0.step(reach, means, |_, _| Ok(()))?;
        }
        Ok(self.0.profile())
    }

    /// Takes the next step, unless the grid is full or the step is out of reach.
    pub fn next_step(&mut self, reach: Reach, means: &Means) -> Result<Option<Step>> {
        let mut told = None;
        if !self.0.is_over() {
            self.0.step(reach, means, |climb, step| {
                let why = words::why(&climb.position, step, climb.memo.as_deref(), means)?;
                told = Some(Step::new(step, why));
                Ok(())
            })?;
        }
        Ok(told)
    }

    /// Whether it has looked for nested chains, which takes a time that a user notices.
    pub fn was_slow(&self) -> bool {
        self.0.memo.is_some()
    }

    /// The puzzle's rating, once there are no more steps.
    pub fn final_rating(&self) -> Option<Rating> {
        self.0.is_over().then_some(self.0.rating)
    }
}
