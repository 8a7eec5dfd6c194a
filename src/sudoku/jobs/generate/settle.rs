//! Works out what a request makes, and refuses one that no try could meet.

use super::{FEWEST_CLUES, Generator, Needs, Symmetry, fewest};
use crate::sudoku::puzzle::Kind;
use crate::sudoku::rules::MAX_SIDE;
use crate::sudoku::{Size, Symbols, Variant};
use crate::{Error, Result};

/// With at most three blanks, some blank is alone in its row or column.
const ALWAYS_SINGLES: usize = 78;

impl Generator {
    /// The same request with both ends of `clues` closed, and what it makes.
    pub(super) fn settled(&self) -> Result<(Self, Kind)> {
        let of_symbols = self.symbols.map(|symbols| Size::new(symbols.side())).transpose()?;
        let size = self.size.or(self.rules.regions().map(|regions| regions.size())).or(of_symbols);
        let size = size.unwrap_or(Size::NINE);
        // What each puzzle draws for itself is no part of the kind that they share.
        let shared = self.rules.clone().without(Variant::Killer).without(Variant::Jigsaw);
        let is_drawn = shared != self.rules;
        let shared = if self.rules.has(Variant::Jigsaw) && size.boxes().is_none() {
            shared.without_boxes()
        } else {
            shared
        };
        if is_drawn && size.side() > MAX_SIDE {
            return Err(Error::refused("killers and jigsaws are drawn up to 16×16; lower `size`"));
        } else if self.rules.has(Variant::Jigsaw) && self.rules.regions().is_some() {
            return Err(Error::refused(
                "`variant` jigsaw draws its own regions; drop it or `regions`",
            ));
        }
        let kind = Kind::new(size, self.symbols.unwrap_or(Symbols::usual(size)), shared)?;
        let least =
            (*self.clues.start()).max(if self.is_classic_nine(&kind) { FEWEST_CLUES } else { 0 });
        let most = if *self.clues.end() == usize::MAX { size.cells() } else { *self.clues.end() };
        let request = self.clone().with_clues(least..=most);
        request.refuse_impossible(&kind).map(|()| (request, kind))
    }

    pub(super) fn is_classic_nine(&self, kind: &Kind) -> bool {
        kind.is_classic_nine() && self.rules.is_classic()
    }

    fn refuse_impossible(&self, kind: &Kind) -> Result<()> {
        let (least, most, cells) = (*self.clues.start(), *self.clues.end(), kind.size.cells());
        Err(Error::refused(if self.patience == 0 {
            "`patience` 0 allows no try; give 1 or more, or `none`".to_owned()
        } else if self.needs.is_some() && !self.is_classic_nine(kind) {
            "only classic 9×9 sudoku is graded; drop `needs`".to_owned()
        } else if self.ratings.is_some() && !self.is_classic_nine(kind) {
            "only classic 9×9 sudoku is rated; drop `rating`".to_owned()
        } else if let Some(obstacle) = self.ratings.and_then(|range| range.obstacle(self.needs)) {
            obstacle
        } else if let Some(obstacle) = fewest::obstacle(kind.size, &self.rules, most) {
            obstacle
        } else if least > cells || most > cells {
            format!("a grid has {cells} cells; lower `clues`")
        } else if least > most {
            format!("`clues` {least}..{most} is empty; write the lower number first")
        } else if !self.symmetry.allows(kind.size, self.clues()) {
            let groups = if self.symmetry == Symmetry::Rotate90 { "fours" } else { "pairs" };
            let centre = if cells % 2 == 1 { ", and one in the centre" } else { "" };
            format!("with this symmetry, clues come in {groups}{centre}; widen `clues`")
        } else if least >= ALWAYS_SINGLES && self.needs.is_some_and(|needs| needs != Needs::Singles)
        {
            format!("singles solve every puzzle with {least} clues; lower `clues`, or drop `needs`")
        } else {
            return Ok(());
        }))
    }
}
