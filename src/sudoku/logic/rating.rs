//! How hard a puzzle is.

use std::fmt;
use std::ops::RangeInclusive;

use strum::{IntoStaticStr, VariantArray};

use super::technique::Technique;
use crate::names::names;

/// How hard a puzzle or a step is, on the scale of Sudoku Explainer 1.2.1.
///
/// It prints as `4.2`, or as `9.5+` if it is a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rating {
    pub(super) tenths: u8,
    pub(super) technique: Technique,
    pub(super) is_lower_bound: bool,
}

/// The three figures that puzzle hunters quote. It prints as they do: `ED=11.9/11.9/11.3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Profile {
    /// The hardest step, which is the puzzle's rating.
    pub hardest: Rating,
    /// The hardest step up to the first that places a digit.
    pub to_first_digit: Rating,
    /// The first step.
    pub first_step: Rating,
}

/// A band of ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Grade {
    /// Below 1.5.
    Easy,
    /// From 1.5 to 2.4.
    Medium,
    /// From 2.5 to 4.9.
    Hard,
    /// From 5.0.
    Diabolical,
}

names!(Grade, "grade");

impl Grade {
    /// Its ratings, as [`Generator::with_rating`](crate::sudoku::Generator::with_rating) takes them.
    pub fn ratings(self) -> RangeInclusive<f64> {
        let tenths = self.tenths();
        f64::from(*tenths.start()) / 10.0..=f64::from(*tenths.end()) / 10.0
    }

    fn tenths(self) -> RangeInclusive<u8> {
        match self {
            Self::Easy => 0..=14,
            Self::Medium => 15..=24,
            Self::Hard => 25..=49,
            Self::Diabolical => 50..=TOP_OF_THE_SCALE,
        }
    }
}

/// The highest rating of a known puzzle of clues, times ten. Pencil marks can be harder.
pub(crate) const TOP_OF_THE_SCALE: u8 = 119;

/// Whether some step has this rating, times ten.
pub(crate) fn is_on_the_scale(tenths: u8) -> bool {
    // A hidden single on a line; loops; graves; chains.
    matches!(tenths, 15 | 45..=53 | 56..=62 | 65..=TOP_OF_THE_SCALE)
        || Technique::ALL.iter().any(|technique| technique.base_tenths() == tenths)
}

impl Rating {
    /// That of a full grid.
    pub(super) const ZERO: Self =
        Self { tenths: 0, technique: Technique::Filled, is_lower_bound: false };

    /// The rating, such as 4.2.
    pub fn value(self) -> f64 {
        f64::from(self.tenths) / 10.0
    }

    /// The rating times ten, such as 42.
    pub fn tenths(self) -> u8 {
        self.tenths
    }

    /// Whether the puzzle rates higher than this, and was not followed further.
    pub fn is_lower_bound(self) -> bool {
        self.is_lower_bound
    }

    /// Its band. For a lower bound, the lowest band that the puzzle may be in.
    pub fn grade(self) -> Grade {
        let least = match self.is_lower_bound {
            true => self.tenths.saturating_add(1).max(self.technique.base_tenths()),
            false => self.tenths,
        };
        let holds = |grade: &Grade| grade.tenths().contains(&least);
        Grade::ALL.iter().copied().find(holds).unwrap_or(Grade::Diabolical)
    }

    /// The technique of the first step that is this hard; for a lower bound, that is harder.
    pub fn technique(self) -> Technique {
        self.technique
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plus = if self.is_lower_bound() { "+" } else { "" };
        f.pad(&format!("{}.{}{plus}", self.tenths / 10, self.tenths % 10))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ED={}/{}/{}", self.hardest, self.to_first_digit, self.first_step)
    }
}
