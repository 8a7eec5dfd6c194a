//! What a solution must satisfy. Nothing here searches, or parses a puzzle.
//!
//! A new rule gets a value in `constraint`, its meaning in `plain`, and its terms for the search in
//! `parts`. The tests hold the last two against each other.

mod automata;
mod constraint;
pub(crate) mod geometry;
pub(crate) mod iss;
mod parts;
mod plain;
mod regions;
#[cfg(test)]
pub(crate) mod samples;
#[cfg(test)]
mod tests;
mod units;
mod variant;

use std::sync::Arc;

pub(crate) use self::automata::{Automaton, State};
pub(crate) use self::constraint::{Cells, Constraint, MAX_SIDE, Relation, Rule};
pub(crate) use self::parts::Part;
pub use self::regions::Regions;
pub(crate) use self::units::{COMMON_UNITS, Unit};
pub use self::variant::Variant;
use super::size::Size;
use crate::{Error, Result};

/// The most cells that the constraints of one puzzle may name in all. It bounds the search's memory,
/// and is twenty times what a crowded puzzle has.
pub(crate) const MOST_BULK: usize = 20_000;

/// What a solution must satisfy. The default is classic sudoku.
///
/// Cages, lines and other rules for single cells come with a [`Puzzle`](super::Puzzle) that is
/// parsed from a format which states them.
///
/// ```
/// use gridmill::sudoku::{Rules, Variant};
///
/// let sudoku_x = Rules::new().with_variant(Variant::Diagonal);
/// let jigsaw = Rules::new().with_regions("AAAB CABB CCDB CDDD".parse()?);
/// assert!(sudoku_x.and(&jigsaw)?.variants().eq([Variant::Diagonal]));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    /// A bit for each [`Variant`] but the classic.
    variants: u16,
    regions: Option<Regions>,
    /// Whether the boxes are dropped even without regions.
    is_latin: bool,
    /// The side that they are for, and at least one.
    constraints: Option<Arc<(usize, Vec<Constraint>)>>,
}

/// What a record's `variant` key says.
pub(crate) struct Named {
    pub rules: Rules,
    pub needs_cages: bool,
    pub needs_regions: bool,
}

impl Rules {
    /// Rows, columns and boxes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a variant.
    pub fn with_variant(self, variant: Variant) -> Self {
        Self { variants: self.variants | variant.bit(), ..self }
    }

    pub(crate) fn without(self, variant: Variant) -> Self {
        Self { variants: self.variants & !variant.bit(), ..self }
    }

    /// Puts these regions in the place of the boxes.
    pub fn with_regions(self, regions: Regions) -> Self {
        Self { regions: Some(regions), is_latin: false, ..self }
    }

    /// Drops the boxes. Regions stay.
    pub(crate) fn without_boxes(self) -> Self {
        Self { is_latin: self.regions.is_none(), ..self }
    }

    /// Adds `constraints`, which are for a grid of this `side`.
    pub(crate) fn with_constraints(
        self,
        side: usize,
        mut constraints: Vec<Constraint>,
    ) -> Result<Self> {
        if constraints.is_empty() {
            return Ok(self);
        }
        if let Some(own) = self.constraints.as_ref().map(|own| own.0).filter(|&own| own != side) {
            return Err(Error::refused(format!(
                "some rules are for {own}×{own}, and some for {side}×{side}"
            )));
        }
        constraints.splice(..0, self.constraints().iter().cloned());
        if constraints.iter().map(Constraint::bulk).sum::<usize>() > MOST_BULK {
            return Err(Error::refused(format!(
                "its rules name more than {MOST_BULK} cells or pairs"
            )));
        }
        Ok(Self { constraints: Some(Arc::new((side, constraints))), ..self })
    }

    /// The rules that a list of [`Variant`]s names, as a record has it.
    pub(crate) fn of_names(text: &str) -> Result<Named, String> {
        let variants = Variant::list(text).map_err(|error| error.to_string())?;
        let all = variants.into_iter().fold(Self::new(), Self::with_variant);
        let (needs_cages, needs_regions) = (all.has(Variant::Killer), all.has(Variant::Jigsaw));
        Ok(Named {
            rules: all.without(Variant::Killer).without(Variant::Jigsaw),
            needs_cages,
            needs_regions,
        })
    }

    /// These rules and the `other` ones at once. It refuses two different maps of regions.
    pub fn and(&self, other: &Self) -> Result<Self> {
        if self.regions.as_ref().zip(other.regions.as_ref()).is_some_and(|(a, b)| a != b) {
            return Err(Error::refused("it has other regions than those in `regions`; drop one"));
        }
        let regions = self.regions.clone().or_else(|| other.regions.clone());
        let both = Self {
            variants: self.variants | other.variants,
            is_latin: (self.is_latin || other.is_latin) && regions.is_none(),
            constraints: self.constraints.clone().or_else(|| other.constraints.clone()),
            regions,
        };
        match other.constraints.as_deref() {
            Some((side, more)) if both.constraints != other.constraints => {
                both.with_constraints(*side, more.clone())
            }
            _ => Ok(both),
        }
    }

    /// The variants that hold, in the order of [`Variant::ALL`]. Classic sudoku has none.
    pub fn variants(&self) -> impl Iterator<Item = Variant> + use<> {
        let variants = self.variants;
        Variant::ALL.iter().copied().filter(move |variant| variants & variant.bit() != 0)
    }

    pub(crate) fn has(&self, variant: Variant) -> bool {
        self.variants & variant.bit() != 0
    }

    /// The variants as `--variant` takes them, unless there is none.
    pub(crate) fn variant_list(&self) -> Option<String> {
        let names: Vec<_> = self.variants().map(Variant::name).collect();
        (!names.is_empty()).then(|| names.join(","))
    }

    /// The regions, if they take the place of the boxes.
    pub fn regions(&self) -> Option<&Regions> {
        self.regions.as_ref()
    }

    pub(crate) fn constraints(&self) -> &[Constraint] {
        self.constraints.as_deref().map_or(&[], |(_, constraints)| constraints)
    }

    pub(crate) fn has_cages(&self) -> bool {
        self.constraints().iter().any(|constraint| matches!(constraint.rule, Rule::Cage(_)))
    }

    pub(crate) fn has_boxes(&self) -> bool {
        self.regions.is_none() && !self.is_latin
    }

    /// In words, how they differ from classic sudoku, such as `anti-king, cage ×12`.
    pub(crate) fn summary(&self) -> String {
        let layout =
            if self.is_latin { Some("no boxes") } else { self.regions().map(|_| "jigsaw") };
        let mut counts = Vec::from_iter(
            layout.into_iter().chain(self.variants().map(Variant::name)).map(|name| (name, 1)),
        );
        for name in self.constraints().iter().map(|constraint| constraint.rule.name()) {
            match counts.iter_mut().find(|(known, _)| *known == name) {
                Some((_, count)) => *count += 1,
                None => counts.push((name, 1)),
            }
        }
        let words = |&(name, count): &(&str, usize)| {
            if count > 1 { format!("{name} ×{count}") } else { name.to_owned() }
        };
        counts.iter().map(words).collect::<Vec<_>>().join(", ")
    }

    /// Whether there are neither boxes nor regions.
    pub(crate) fn is_latin(&self) -> bool {
        self.is_latin
    }

    /// Whether they are rows, columns and boxes, and nothing else.
    pub fn is_classic(&self) -> bool {
        self.variants == 0 && self.has_boxes() && self.constraints.is_none()
    }

    /// Whether the [`units`](Self::units) say all there is to say, and boxes or regions are among them.
    pub(crate) fn has_only_units(&self) -> bool {
        let of_units = Variant::Diagonal.bit() | Variant::Windoku.bit() | Variant::Disjoint.bit();
        self.variants & !of_units == 0 && !self.is_latin && self.constraints.is_none()
    }

    /// Whether a solution stays one if its digits are relabelled.
    pub(crate) fn treats_digits_alike(&self) -> bool {
        self.constraints.is_none()
            && !self.has(Variant::NonConsecutive)
            && !self.has(Variant::Killer)
    }

    /// Refuses a size at which these rules make no sense.
    pub(crate) fn check(&self, size: Size) -> Result<()> {
        let square_boxes = size.boxes().is_some_and(|(rows, columns)| rows == columns);
        let other_side =
            self.constraints.as_ref().map(|own| own.0).filter(|&side| side != size.side());
        Err(Error::refused(match (&self.regions, other_side) {
            (Some(regions), _) if regions.size().side() != size.side() => {
                format!("the map in `regions` is {}, but the puzzle is {size}", regions.size())
            }
            (_, Some(side)) => format!("the rules are for {side}×{side}, but the puzzle is {size}"),
            _ if self.has(Variant::Killer) || self.has(Variant::Jigsaw) => {
                "`variant` killer and jigsaw are only for generate; drop them, since a puzzle brings its \
                 own cages, and its regions come with it or from `regions`".to_owned()
            }
            (None, _) if size.boxes().is_none() && !self.is_latin => {
                format!("a {size} grid has no boxes; give its `regions`")
            }
            _ if self.has(Variant::Windoku) && !square_boxes => {
                format!("windoku needs square boxes, as in 4×4, 9×9, 16×16 or 25×25, not {size}")
            }
            _ if self.has(Variant::Disjoint) && size.boxes().is_none() => {
                format!("the variant disjoint needs boxes, which a {size} grid cannot have")
            }
            _ if size.side() > MAX_SIDE && !self.has_only_units() => {
                format!("a {size} grid is too large for these rules, which go up to 16×16")
            }
            _ => return Ok(()),
        }))
    }
}
