//! A [`Puzzle`] through serde, with all that it holds. What comes in is checked as any input is.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::puzzle::{Kind, Puzzle};
use super::rules::{Constraint, Rule, Rules};
use super::size::Size;
use super::symbols::{Spelling, Symbols};
use crate::{Error, Result};

/// Its boxes; its symbols, with their separator if they are numbers; its rules, and those of them
/// that it states; its cells; and its pencil marks.
#[derive(Serialize, Deserialize)]
struct Parts(Option<(usize, usize)>, (String, u8), [RuleParts; 2], Vec<u8>, Option<Vec<u32>>);

/// The variants, the map of regions, whether the boxes are dropped, and the constraints.
#[derive(Serialize, Deserialize)]
struct RuleParts(Option<String>, Option<String>, bool, Vec<(Rule, Vec<u8>)>);

impl RuleParts {
    fn of(rules: &Rules) -> Self {
        let constraints =
            rules.constraints().iter().map(|own| (own.rule.clone(), own.cells.to_vec()));
        let regions = rules.regions().map(ToString::to_string);
        Self(rules.variant_list(), regions, rules.is_latin(), constraints.collect())
    }

    fn rules(self, size: Size) -> Result<Rules> {
        let Self(variants, regions, is_latin, constraints) = self;
        let mut rules =
            Rules::of_names(&variants.unwrap_or_default()).map_err(Error::Refused)?.rules;
        if let Some(map) = regions {
            rules = rules.with_regions(map.parse()?);
        } else if is_latin {
            rules = rules.without_boxes();
        }
        let constraint = |(rule, cells): (Rule, Vec<u8>)| match cells
            .iter()
            .all(|&cell| usize::from(cell) < size.cells())
        {
            true => Constraint::new(rule, cells.into(), size.side()).map_err(Error::Refused),
            false => Err(Error::refused(format!("a rule has a cell off the {size} board"))),
        };
        rules.with_constraints(
            size.side(),
            constraints.into_iter().map(constraint).collect::<Result<_>>()?,
        )
    }
}

impl Parts {
    fn puzzle(self) -> Result<Puzzle> {
        let Self(boxes, (symbols, separator), [rules, stated], cells, marks) = self;
        let symbols: Symbols = symbols.parse()?;
        let size =
            boxes.map_or(Size::new(symbols.side()), |(high, wide)| Size::with_boxes(high, wide))?;
        let symbols = match *symbols.spelling() {
            Spelling::Numbers { first, .. } => Symbols::of_numbers(size, first, separator & 0x7f),
            Spelling::Characters(_) => symbols,
        };
        let rules = rules.rules(size)?;
        let puzzle = match marks {
            Some(marks) => Puzzle::from_marks(size, rules, marks),
            None => Puzzle::new(size, rules, cells),
        };
        let Puzzle { kind, cells, marks } = puzzle?.with_symbols(symbols)?;
        Ok(Puzzle { kind: Kind { stated: stated.rules(size)?, ..kind }, cells, marks })
    }
}

/// The form is for handing puzzles to another process, and may change between releases.
impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Kind { size, symbols, rules, stated } = &self.kind;
        let separator = match *symbols.spelling() {
            Spelling::Numbers { separator, .. } => separator,
            Spelling::Characters(_) => 0,
        };
        let (symbols, rules) =
            ((symbols.to_string(), separator), [rules, stated].map(RuleParts::of));
        Parts(size.boxes(), symbols, rules, self.cells.clone(), self.marks.clone())
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Puzzle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parts::deserialize(deserializer)?.puzzle().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::sudoku::rules::{Variant, samples};

    fn again(puzzle: &Puzzle) -> Puzzle {
        serde_json::from_str(&serde_json::to_string(puzzle).unwrap()).unwrap()
    }

    #[test]
    fn every_kind_of_puzzle_comes_back_as_it_was() {
        let (six, mut dice) = (Size::with_boxes(3, 2).unwrap(), Dice::new(1, 0));
        let constraints =
            (0..samples::KINDS).filter_map(|kind| samples::random(kind, 6, &mut dice));
        let rules = Rules::new().with_constraints(6, constraints.collect()).unwrap();
        let marked = Puzzle::from_marks(six, rules, (1..=36).collect()).unwrap();
        let numbers = format!("10,{}", ["0"; 99].join(","));
        let texts = [".Shape~5x5.NoBoxes.Cage~3~R1C1~R1C2", &numbers, "A..D.D..B..C.C.."];
        let king = Rules::new().with_variant(Variant::AntiKing);
        let read = texts.map(|text| text.parse::<Puzzle>().unwrap().with_rules(&king).unwrap());
        let jigsaw = Rules::new().with_regions("AAAB CABB CCDB CDDD".parse().unwrap());
        let jigsaw = Puzzle::new(Size::new(4).unwrap(), jigsaw, vec![0; 16]).unwrap();
        for puzzle in read.iter().chain([&marked, &jigsaw]) {
            assert_eq!(again(puzzle), *puzzle);
        }
    }

    #[test]
    fn a_rule_off_the_board_is_refused() {
        let puzzle: Puzzle = ".Shape~4x4.Cage~3~R4C3~R4C4".parse().unwrap();
        let text = serde_json::to_string(&puzzle).unwrap().replace("[14,15]", "[15,16]");
        let error = serde_json::from_str::<Puzzle>(&text).unwrap_err();
        assert!(error.to_string().contains("off the 4×4 board"), "{error}");
    }
}
