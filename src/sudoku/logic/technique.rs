//! The techniques' names and ratings.

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;

/// A kind of step. `docs/rating.md` has the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Technique {
    /// The grid is full, so there is no step to take.
    Filled,
    /// A unit has one empty cell.
    LastCell,
    /// A digit has one place in a box, or in a line.
    HiddenSingle,
    /// Pointing that leaves a hidden single.
    DirectPointing,
    /// Claiming that leaves a hidden single.
    DirectClaiming,
    /// A hidden pair that leaves a hidden single.
    DirectHiddenPair,
    /// A cell has one digit left.
    NakedSingle,
    /// A hidden triple that leaves a hidden single.
    DirectHiddenTriple,
    /// In a box, a digit's places are on one line.
    Pointing,
    /// On a line, a digit's places are in one box.
    Claiming,
    /// Two cells of a unit have two digits between them.
    NakedPair,
    /// On two lines, a digit's places are on two crossing lines.
    XWing,
    /// Two digits have two places in a unit between them.
    HiddenPair,
    /// A naked pair, with three.
    NakedTriple,
    /// An X-wing, with three lines.
    Swordfish,
    /// A hidden pair, with three.
    HiddenTriple,
    /// Either digit of a cell forces the same digit into a cell that it sees.
    XyWing,
    /// An XY-wing whose middle cell may hold that digit too.
    XyzWing,
    /// Four cells must not be left with two digits to swap.
    UniqueRectangle,
    /// The same with six cells or more.
    UniqueLoop,
    /// A naked pair, with four.
    NakedQuad,
    /// An X-wing, with four lines.
    Jellyfish,
    /// A hidden pair, with four.
    HiddenQuad,
    /// The grid must not be left with nothing but pairs.
    BivalueUniversalGrave,
    /// Two cells must not empty a cell that both see.
    AlignedPairExclusion,
    /// A closed chain on one digit.
    XCycle,
    /// A closed chain of cells with two digits.
    YCycle,
    /// A chain on one digit, from an assumption to its opposite.
    XChain,
    /// A closed chain of any links.
    Cycle,
    /// A chain of any links, from an assumption to its opposite.
    ForcingChain,
    /// Three cells must not empty a cell that all see.
    AlignedTripleExclusion,
    /// An assumption leaves its digit no way to be placed.
    Nishio,
    /// Chains from each digit of a cell agree.
    CellForcingChains,
    /// Chains from each place of a digit in a unit agree.
    UnitForcingChains,
    /// Chains that build on what they have struck.
    DynamicChains,
    /// Those, with locked digits, pairs and X-wings inside.
    DynamicChainsPlus,
    /// Chains inside chains.
    NestedChains,
}

names!(Technique, "technique");

impl Technique {
    /// The rating of its easiest form, times ten.
    pub(super) fn base_tenths(self) -> u8 {
        match self {
            Self::Filled => 0,
            Self::LastCell => 10,
            Self::HiddenSingle => 12,
            Self::DirectPointing => 17,
            Self::DirectClaiming => 19,
            Self::DirectHiddenPair => 20,
            Self::NakedSingle => 23,
            Self::DirectHiddenTriple => 25,
            Self::Pointing => 26,
            Self::Claiming => 28,
            Self::NakedPair => 30,
            Self::XWing => 32,
            Self::HiddenPair => 34,
            Self::NakedTriple => 36,
            Self::Swordfish => 38,
            Self::HiddenTriple => 40,
            Self::XyWing => 42,
            Self::XyzWing => 44,
            Self::UniqueRectangle | Self::UniqueLoop => 45,
            Self::NakedQuad => 50,
            Self::Jellyfish => 52,
            Self::HiddenQuad => 54,
            Self::BivalueUniversalGrave => 56,
            Self::AlignedPairExclusion => 62,
            Self::XCycle | Self::YCycle => 65,
            Self::XChain => 66,
            Self::Cycle | Self::ForcingChain => 70,
            Self::AlignedTripleExclusion | Self::Nishio => 75,
            Self::CellForcingChains | Self::UnitForcingChains => 80,
            Self::DynamicChains => 85,
            Self::DynamicChainsPlus => 90,
            Self::NestedChains => 95,
        }
    }
}
