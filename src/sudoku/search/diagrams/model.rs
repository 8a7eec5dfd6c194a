//! The rules of a puzzle, as checks of a few kinds that the search follows blindly.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::cells::CellSet;
use super::diagram::Diagram;
use super::family::Family;
use crate::bits::bits;
use crate::sudoku::rules::{Cells, MAX_SIDE, Part, Relation, Rules};
use crate::sudoku::size::Size;

/// Room for the sums that are derived for one puzzle.
const MOST_DERIVED: usize = 192;
/// A sum's group with more sets than this is cut in two, unless it is the only one. Larger groups
/// know more of which cells differ, and take longer.
const MOST_SETS: usize = 84;

/// Cells with their weights.
pub(super) type Terms = SmallVec<[(u8, i32); 16]>;

/// The size and the weight of each group of a sum.
type Shapes = SmallVec<[(usize, i32); 8]>;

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

/// Cells that differ and have one weight. Its *amounts* number its totals from 0, in the order in
/// which they raise the sum.
pub(super) struct Group {
    pub size: usize,
    pub weight: i32,
    pub family: Arc<Family>,
}

impl Group {
    /// The sets that make this amount.
    #[inline(always)]
    pub fn sets_of(&self, amount: usize) -> u128 {
        let by_total = &self.family.by_total;
        by_total[if self.weight < 0 { by_total.len() - 1 - amount } else { amount }]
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

    /// Starts to watch the cells of a check, or stops if it is derived and they are watched.
    fn flip_watchers(&mut self, index: usize) {
        for &cell in &self.checks[index].cells {
            let word = &mut self.watchers[usize::from(cell) * self.words + index / 64];
            *word = if index < self.stated {
                *word | 1 << (index % 64)
            } else {
                *word ^ 1 << (index % 64)
            };
        }
    }

    fn differ(&mut self, cells: CellSet) {
        let mut count = 0;
        for cell in cells.iter() {
            let sees = &mut self.sees[usize::from(cell)];
            *sees = *sees | cells;
            sees.remove(cell);
            count += 1;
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
            self.checks.push(impossible());
        }
    }

    /// What one of some equal cells sees, they all see.
    fn same(&mut self, cells: &[u8]) {
        let (own, equal) = (CellSet::of(cells), Relation::of(self.side(), |a, b| a == b));
        let seen = cells
            .iter()
            .fold(CellSet::default(), |seen, &cell| seen | self.sees[usize::from(cell)]);
        if seen.meets(own) {
            return self.checks.push(impossible());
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

    /// The lowest and the highest that so many different digits add, with this weight.
    fn bounds(&self, (size, weight): (usize, i32)) -> (i32, i32) {
        let least = (size * (size + 1) / 2) as i32;
        let (low, high) = (weight * least, weight * ((size * (self.side() + 1)) as i32 - least));
        (low.min(high), low.max(high))
    }

    /// How far `total` is from the nearer extreme that these terms allow.
    pub fn slack(&self, terms: Terms, total: i32) -> i32 {
        let all = self.cliques(terms).1.into_iter().map(|shape| self.bounds(shape));
        let (low, high) = all.fold((0, 0), |(a, b), (c, d)| (a + c, b + d));
        (total - low).min(high - total)
    }

    /// `terms` name each cell once, with a weight other than 0.
    fn sum(&self, terms: Terms, total: i32) -> Check {
        let (cells, mut shapes) = self.cliques(terms);
        let bounds = |&shape: &(usize, i32)| self.bounds(shape);
        'cut: loop {
            let (low, high) =
                shapes.iter().map(bounds).fold((0, 0), |(a, b), (c, d)| (a + c, b + d));
            if !(low..=high).contains(&total) || shapes.iter().any(|&(size, _)| size > self.side())
            {
                return impossible();
            }
            let (mut groups, mut target) = (SmallVec::new(), total);
            for (index, &(size, weight)) in shapes.iter().enumerate() {
                // What the other groups leave it, in whole steps of its weight.
                let (own_low, own_high) = bounds(&shapes[index]);
                let first = own_low.max(own_high - (high - total) / weight.abs() * weight.abs());
                let last = own_high.min(own_low + (total - low) / weight.abs() * weight.abs());
                if first > last {
                    return impossible();
                }
                let (a, b) = (first / weight, last / weight);
                let is_small = |family: &Arc<Family>| {
                    size <= 2 || first == last || family.sets.len() <= MOST_SETS
                };
                let Some(family) =
                    Family::of_totals(self.side(), size, a.min(b), a.max(b)).filter(is_small)
                else {
                    shapes[index].0 = size.div_ceil(2);
                    shapes.insert(index + 1, (size / 2, weight));
                    continue 'cut;
                };
                groups.push(Group { size, weight, family });
                target -= first;
            }
            return Check { cells, test: Test::Sum { groups, target } };
        }
    }

    /// The cells in groups that see each other, and each group's size and weight. The larger the
    /// groups are, the narrower are the bounds of the sum.
    fn cliques(&self, terms: Terms) -> (Cells, Shapes) {
        if terms.len() <= self.side() {
            return self.cliques_from(&[], terms);
        }
        // Greed does poorly on long sums. Those are also tried by rows, by columns, and so on.
        let starts = self.units.chunks(self.side()).chain([&[][..]]);
        let all = starts.map(|units| self.cliques_from(units, terms.clone()));
        all.max_by_key(|(_, shapes)| shapes.iter().map(|(size, _)| size * size).sum::<usize>())
            .unwrap_or_default()
    }

    /// The same, starting with those that these `units` have many of.
    fn cliques_from(&self, units: &[CellSet], mut terms: Terms) -> (Cells, Shapes) {
        let (mut cells, mut shapes) = (Cells::new(), Shapes::new());
        for (unit, weight) in units.iter().flat_map(|unit| [(unit, 1), (unit, -1)]) {
            let is_own = |term: &(u8, i32)| term.1 == weight && unit.has(term.0);
            let size = terms.iter().filter(|term| is_own(term)).count();
            if size > 2 {
                cells.extend(terms.iter().filter(|term| is_own(term)).map(|term| term.0));
                terms.retain(|term| !is_own(term));
                shapes.push((size, weight));
            }
        }
        while !terms.is_empty() {
            let (mut best, mut best_weight) = (Cells::new(), 0);
            for (start, &(first, weight)) in terms.iter().enumerate() {
                if terms.len() - start <= best.len() {
                    break;
                }
                let (mut clique, mut common) =
                    (Cells::from_slice(&[first]), self.sees[usize::from(first)]);
                for &(cell, _) in terms[start + 1..].iter().filter(|term| term.1 == weight) {
                    if common.has(cell) {
                        clique.push(cell);
                        common = common & self.sees[usize::from(cell)];
                    }
                }
                if clique.len() > best.len() {
                    (best, best_weight) = (clique, weight);
                }
            }
            terms.retain(|(cell, _)| !best.contains(cell));
            shapes.push((best.len(), best_weight));
            cells.extend_from_slice(&best);
        }
        (cells, shapes)
    }
}

/// A check that always fails.
fn impossible() -> Check {
    Check { cells: Cells::new(), test: Test::Sum { groups: SmallVec::new(), target: 1 } }
}

/// Each cell once, in order, with its weights added up.
fn merged(terms: &mut dyn Iterator<Item = (u8, i32)>) -> Terms {
    let mut all: Terms = terms.collect();
    all.sort_unstable();
    all.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        first.1 += if is_same { later.1 } else { 0 };
        is_same
    });
    all.retain(|(_, weight)| *weight != 0);
    all
}

fn reversed(relation: &Relation) -> Relation {
    let mut reversed = Relation::default();
    for (a, &row) in relation.0.iter().enumerate() {
        bits(row).for_each(|b| reversed.0[b] |= 1 << a);
    }
    reversed
}
