//! The rules that have a name and hold for the whole grid.

use strum::{IntoStaticStr, VariantArray};

use crate::{Error, Result};

/// A rule for the whole grid, beyond the rows, the columns and the boxes.
///
/// It parses from its name, in which case, spaces and hyphens do not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Variant {
    /// None.
    #[default]
    Classic,
    /// No symbol repeats on either long diagonal.
    Diagonal,
    /// Windows of a box's size, one cell away from the border and from each other.
    Windoku,
    /// No equal symbols are a knight's move apart.
    AntiKnight,
    /// No equal symbols are a king's move apart.
    AntiKing,
    /// No symbol stands at the same place in two boxes.
    Disjoint,
    /// Cells with a common side do not differ by 1.
    NonConsecutive,
    /// Cages with sums, which a [`Generator`](crate::sudoku::Generator) draws for each puzzle.
    Killer,
    /// Regions in place of the boxes, which a [`Generator`](crate::sudoku::Generator) draws for each puzzle.
    Jigsaw,
}

/// What data sets call them besides.
const OTHER_NAMES: [(&str, Variant); 10] = [
    ("standard", Variant::Classic),
    ("normal", Variant::Classic),
    ("none", Variant::Classic),
    ("", Variant::Classic),
    ("x", Variant::Diagonal),
    ("diagonals", Variant::Diagonal),
    ("hyper", Variant::Windoku),
    ("disjointgroups", Variant::Disjoint),
    ("disjointsets", Variant::Disjoint),
    ("irregular", Variant::Jigsaw),
];

impl Variant {
    /// Every value. Later releases may add more.
    pub const ALL: &'static [Self] = Self::VARIANTS;

    /// The name that it prints as.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn bit(self) -> u16 {
        1 << self as u8 >> 1
    }

    /// The variants of a list such as `Anti Knight + diagonal`. A number names none.
    pub(crate) fn list(text: &str) -> Result<Vec<Self>> {
        let text = text.to_lowercase().replace(" and ", ",");
        let names = text.split(|c| ",;+/&|[]\"'\n".contains(c));
        let mut variants = Vec::new();
        for name in names.filter(|name| !name.trim().parse().is_ok_and(f64::is_finite)) {
            // Spaces may also part the names.
            let by_words = |error| {
                name.split_whitespace().map(str::parse).collect::<Result<_>>().or(Err(error))
            };
            variants.extend(name.parse::<Self>().map(|one| vec![one]).or_else(by_words)?);
        }
        Ok(variants)
    }
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::str::FromStr for Variant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let bare =
            |name: &str| name.to_lowercase().replace([' ', '-', '_'], "").replace("sudoku", "");
        let (wanted, own) = (bare(name.trim()), Self::ALL.iter().map(|&one| (one.name(), one)));
        let found = own.chain(OTHER_NAMES).find(|(name, _)| bare(name) == wanted);
        found
            .map_or_else(|| crate::names::parse(name.trim(), "variant"), |(_, variant)| Ok(variant))
    }
}
