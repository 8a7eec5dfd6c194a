//! Keeps the puzzles whose rating is in a range.

use std::ops::RangeInclusive;

use super::Needs;
use crate::sudoku::Grid;
use crate::sudoku::logic::{Means, Player, Reach, TOP_OF_THE_SCALE, is_on_the_scale};
use crate::{Cancel, Isa, Result};

/// Holds the bits of its ends, so that a generator can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ratings([u64; 2]);

impl Ratings {
    pub fn new(range: RangeInclusive<f64>) -> Self {
        Self([range.start().to_bits(), range.end().to_bits()])
    }

    pub fn range(self) -> RangeInclusive<f64> {
        f64::from_bits(self.0[0])..=f64::from_bits(self.0[1])
    }

    /// The ratings in it that a puzzle can have, times ten.
    fn tenths(self) -> impl DoubleEndedIterator<Item = u8> {
        let is_in = move |tenths| self.range().contains(&(f64::from(tenths) / 10.0));
        (0..=TOP_OF_THE_SCALE).filter(move |&tenths| is_on_the_scale(tenths) && is_in(tenths))
    }

    /// Why no puzzle can meet it, if that is known.
    pub fn obstacle(self, needs: Option<Needs>) -> Option<String> {
        let (least, most) = self.range().into_inner();
        let ceiling = match needs {
            Some(Needs::Singles) => 23,
            Some(Needs::Locked) => 28,
            _ => TOP_OF_THE_SCALE,
        };
        match self.tenths().next() {
            None if least > most && most.is_finite() => {
                Some(format!("`rating` {least}..{most} is empty; write the lower number first"))
            }
            None => Some("the scale has no step in that range; widen `rating`".to_owned()),
            Some(lowest) if lowest > ceiling => Some(format!(
                "puzzles of that level rate {} at most; lower `rating`, or drop `needs`",
                f64::from(ceiling) / 10.0
            )),
            Some(_) => None,
        }
    }

    /// `puzzle` has one solution, which is `solution`. It is rated only until the answer is known.
    pub fn fit(self, puzzle: &Grid, solution: &Grid, cancel: &Cancel) -> Result<bool> {
        let (Some(least), Some(most)) = (self.tenths().next(), self.tenths().next_back()) else {
            return Ok(false);
        };
        // Only nested chains have vector code, and hardly any new puzzle needs them.
        let means = Means::alone(Isa::Portable, cancel);
        let rate_up_to = |tenths| {
            let profile = Player::of_clues(puzzle, solution).rate(Reach::UpTo(tenths), &means);
            profile.map(|profile| profile.hardest)
        };
        if most == TOP_OF_THE_SCALE {
            return Ok(least == 0 || rate_up_to(least - 1)?.is_lower_bound());
        }
        rate_up_to(most).map(|rating| !rating.is_lower_bound() && rating.tenths() >= least)
    }
}
