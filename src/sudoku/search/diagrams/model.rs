//! The rules of a puzzle, as checks of a few kinds that the search follows blindly.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::cells::CellSet;
use super::diagram::Diagram;
use super::family::Family;
use super::terms::{Group, Terms, merged};
use crate::bits::bits;
use crate::sudoku::rules::{Cells, MAX_SIDE, Part, Relation, Rules};
use crate::sudoku::size::Size;

/// Room for the sums that are derived for one puzzle.
const MOST_DERIVED: usize = 192;

pub(super) struct Check {
    pub cells: Cells,
    pub test: Test,
}

pub(super) enum Test {
    /// The cells hold every digit once.
    Unit,
    /// The cells hold these digits, as other checks imply.
    Holds(u16),
    /// Each cell and the next are in the relation with this number.
    Chain(usize),
    /// The amounts of the groups, which share out the cells in order, add up to the target.
    Sum {
        groups: SmallVec<[Group; 2]>,
        target: i32,
    },
    Path(Arc<Diagram>),
}

impl Check {
    /// One that always fails.
    pub fn impossible() -> Self {
        Self { cells: Cells::new(), test: Test::Sum { groups: SmallVec::new(), target: 1 } }
    }
}

pub(super) struct Model {
    pub size: Size,
    /// The candidates that the rules leave each cell.
    pub allowed: Vec<u16>,
    /// For each cell, the others that differ from it.
    pub sees: Vec<CellSet>,
    /// They are also the first checks: rows, columns, so many boxes or regions, and others.
    pub units: Vec<CellSet>,
    pub regions: usize,
    /// Each forwards and backwards.
    pub relations: Vec<[Relation; 2]>,
    pub checks: Vec<Check>,
    /// How many of the checks come from the rules. The others are derived for the present puzzle.
    pub stated: usize,
    /// The stated sums in which each cell counts once.
    pub totals: Vec<(CellSet, i32)>,
    /// The share of sums among the cells of the stated checks beyond the units.
    pub share_of_sums: f32,
    /// For each cell, a bit for each check that it is in, in so many `words`.
    pub watchers: Vec<u64>,
    pub words: usize,
}

impl Model {
    /// `rules` must fit `size`.
    pub fn new(size: Size, rules: &Rules) -> Self {
        let mut model = Self {
            size,
            allowed: vec![size.all_marks() as u16; size.cells()],
            sees: vec![CellSet::default(); size.cells()],
            units: Vec::with_capacity(4 * size.side()),
            regions: if rules.is_latin() { 0 } else { size.side() },
            relations: Vec::new(),
            checks: Vec::with_capacity(128),
            stated: 0,
            totals: Vec::with_capacity(rules.constraints().len()),
            share_of_sums: 0.0,
            watchers: Vec::new(),
            words: 0,
        };
        for unit in rules.units(size).iter().chain(&rules.implied_units(size)) {
            model.differ(unit.cells.iter().map(|&cell| cell as u8).collect());
        }
        // A sum is cut into groups only once it is known which cells differ.
        let (mut sums, mut twins) = (Vec::with_capacity(rules.constraints().len()), Vec::new());
        rules.parts(size, &mut |part| match part {
            Part::Only(cells, digits) => {
                cells.iter().for_each(|&cell| model.allowed[usize::from(cell)] &= digits)
            }
            Part::Differ(cells) => model.differ(CellSet::of(cells)),
            Part::Same(cells) => twins.extend((cells.len() > 1).then(|| Cells::from_slice(cells))),
            Part::Holds(cells, digits) => {
                model.checks.push(Check { cells: cells.into(), test: Test::Holds(digits) })
            }
            Part::Chain(cells, relation) => model.chain(cells, relation),
            Part::Mutual(cells, relation) => model.mutual(cells, relation),
            Part::Sum(terms, total) => sums.push((merged(terms), total)),
            Part::Path(cells, automaton) => {
                let test = Test::Path(Diagram::of(automaton, size.side(), cells.len()));
                model.checks.push(Check { cells: cells.into(), test });
            }
        });
        twins.iter().for_each(|cells| model.same(cells));
        let in_sums: usize = sums.iter().map(|(terms, _)| terms.len()).sum();
        let in_others: usize =
            model.checks[model.units.len()..].iter().map(|check| check.cells.len()).sum();
        model.share_of_sums = in_sums as f32 / (in_sums + in_others).max(1) as f32;
        for (terms, total) in sums {
            if terms.iter().all(|&(_, weight)| weight == 1) {
                model.totals.push((terms.iter().map(|&(cell, _)| cell).collect(), total));
            }
            model.checks.push(model.sum(terms, total));
        }
        model.stated = model.checks.len();
        model.words =
            (model.stated + if model.totals.is_empty() { 0 } else { MOST_DERIVED }).div_ceil(64);
        model.watchers = vec![0; size.cells() * model.words];
        (0..model.stated).for_each(|index| model.flip_watchers(index));
        model
    }

    pub fn side(&self) -> usize {
        self.size.side()
    }

    /// Adds a sum that the rules imply, if there is room.
    pub fn add_derived(&mut self, terms: Terms, total: i32) {
        if self.checks.len() < self.stated + MOST_DERIVED {
            self.checks.push(self.sum(terms, total));
            self.flip_watchers(self.checks.len() - 1);
        }
    }

    pub fn forget_derived(&mut self) {
        (self.stated..self.checks.len()).for_each(|index| self.flip_watchers(index));
        self.checks.truncate(self.stated);
    }

    /// Starts to watch the cells of a check, or stops if they are watched.
    fn flip_watchers(&mut self, index: usize) {
        for cell in CellSet::of(&self.checks[index].cells).iter() {
            self.watchers[usize::from(cell) * self.words + index / 64] ^= 1 << (index % 64);
        }
    }

    fn differ(&mut self, cells: CellSet) {
        let count = cells.len();
        for cell in cells.iter() {
            let sees = &mut self.sees[usize::from(cell)];
            *sees = *sees | cells;
            sees.remove(cell);
        }
        if count == self.side()
            && (self.units.len() < 2 * count + self.regions || !self.units.contains(&cells))
        {
            self.checks.insert(
                self.units.len(),
                Check { cells: cells.iter().collect(), test: Test::Unit },
            );
            self.units.push(cells);
        } else if count > self.side() {
            self.checks.push(Check::impossible());
        }
    }

    /// What one of some equal cells sees, they all see.
    fn same(&mut self, cells: &[u8]) {
        let (own, equal) = (CellSet::of(cells), Relation::of(self.side(), |a, b| a == b));
        let seen = cells
            .iter()
            .fold(CellSet::default(), |seen, &cell| seen | self.sees[usize::from(cell)]);
        if seen.meets(own) {
            return self.checks.push(Check::impossible());
        }
        own.iter().for_each(|cell| self.sees[usize::from(cell)] = seen);
        seen.iter()
            .for_each(|cell| self.sees[usize::from(cell)] = self.sees[usize::from(cell)] | own);
        self.chain(cells, &equal);
    }

    fn chain(&mut self, cells: &[u8], relation: &Relation) {
        if cells.len() < 2 {
            return;
        }
        let recent = self
            .relations
            .iter()
            .enumerate()
            .rev()
            .take(4)
            .find(|(_, known)| known[0] == *relation);
        let number = recent.map(|(number, _)| number).unwrap_or_else(|| {
            self.relations.push([*relation, reversed(relation)]);
            self.relations.len() - 1
        });
        self.checks.push(Check { cells: cells.into(), test: Test::Chain(number) });
    }

    fn mutual(&mut self, cells: &[u8], relation: &Relation) {
        let is_of_sets = cells.len() > 1
            && CellSet::of(cells).len() == cells.len()
            && (0..MAX_SIDE).all(|digit| relation.0[digit] >> digit & 1 == 0)
            && *relation == reversed(relation);
        if is_of_sets {
            self.differ(CellSet::of(cells));
            if let Some(family) = Family::of_relation(cells.len(), relation) {
                let groups = smallvec![Group { size: cells.len(), weight: 1, family }];
                return self
                    .checks
                    .push(Check { cells: cells.into(), test: Test::Sum { groups, target: 0 } });
            }
        }
        for (at, &a) in cells.iter().enumerate() {
            cells[at + 1..].iter().for_each(|&b| self.chain(&[a, b], relation));
        }
    }
}

fn reversed(relation: &Relation) -> Relation {
    let mut reversed = Relation::default();
    for (a, &row) in relation.0.iter().enumerate() {
        bits(row).for_each(|b| reversed.0[b] |= 1 << a);
    }
    reversed
}
