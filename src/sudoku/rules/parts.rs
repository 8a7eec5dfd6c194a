//! Each rule in the few terms that the search knows.

use super::Rules;
use super::automata::Automaton;
use super::constraint::{Cells, Constraint, Relation, Rule, runs};
use super::geometry::{SIDE_BY_SIDE, pairs_apart};
use super::variant::Variant;
use crate::sudoku::size::Size;

/// Sets of digits, as a bit each.
pub(super) const ODD: u16 = 0x5555;
pub(super) const EVEN: u16 = !ODD;
const DECIMAL: u16 = 0x1ff;

/// One demand on some cells. A rule holds exactly if all its parts do.
pub(crate) enum Part<'a> {
    /// Each cell holds one of these digits, given as a bit each.
    Only(&'a [u8], u16),
    /// No two cells hold the same digit.
    Differ(&'a [u8]),
    /// All hold the same digit.
    Same(&'a [u8]),
    /// At most 16 cells have these digits among them. This only helps: other parts must imply it.
    Holds(&'a [u8], u16),
    /// The relation holds for each cell and the next.
    Chain(&'a [u8], &'a Relation),
    /// The relation holds for each cell and every later one.
    Mutual(&'a [u8], &'a Relation),
    /// The digits, each times its cell's weight, add up to a total.
    Sum(&'a mut dyn Iterator<Item = (u8, i32)>, i32),
    /// The automaton accepts the digits.
    Path(&'a [u8], Automaton),
}

/// Takes the parts of rules.
pub(crate) type Take<'a> = &'a mut dyn FnMut(Part<'_>);

impl Rules {
    /// Gives `take` all that the rules demand beyond their units.
    pub(crate) fn parts(&self, size: Size, take: Take) {
        self.variants().for_each(|variant| variant.parts(size.side(), take));
        self.constraints().iter().for_each(|constraint| constraint.parts(size.side(), take));
    }
}

impl Constraint {
    pub(super) fn parts(&self, side: usize, take: Take) {
        let (cells, count) = (&self.cells[..], self.cells.len());
        let (ends, inner) =
            ([cells[0], cells[count - 1]], cells.get(1..count - 1).unwrap_or_default());
        let ends_first = || ends.iter().chain(inner).copied().collect::<Cells>();
        let mirrored = || (0..count / 2).map(|i| [cells[i], cells[count - 1 - i]]);
        match &self.rule {
            Rule::Odd => take(Part::Only(cells, ODD)),
            Rule::Even => take(Part::Only(cells, EVEN)),
            Rule::Distinct | Rule::Diagonal | Rule::Cage(None) => take(Part::Differ(cells)),
            Rule::Cage(Some(total)) => {
                take(Part::Differ(cells));
                take(Part::Sum(&mut times(1, cells), *total));
            }
            Rule::Sum(total, weights) => {
                take(Part::Sum(&mut cells.iter().copied().zip(weights.iter().copied()), *total));
            }
            Rule::LittleKiller(total) => take(Part::Sum(&mut times(1, cells), *total)),
            Rule::Xv(total) => take(Part::Sum(&mut times(1, cells), (*total).into())),
            Rule::EqualSum(lengths) | Rule::RegionSum(lengths) => {
                equal_sums(runs(cells, lengths).collect(), take)
            }
            Rule::Arrow(bulb) => {
                let (pill, shaft) = cells.split_at(*bulb);
                let number = pill.iter().rev().copied().zip([-1, -10, -100]);
                take(Part::Only(&pill[1..], DECIMAL));
                take(Part::Sum(&mut number.chain(times(1, shaft)), 0));
            }
            Rule::DoubleArrow => equal_sums(vec![&ends[..], inner], take),
            Rule::Zipper => {
                let (pairs, middle) =
                    (mirrored().collect::<Vec<_>>(), &cells[count / 2..count.div_ceil(2)]);
                let groups = pairs.iter().map(|pair| &pair[..]).chain([middle]);
                equal_sums(groups.filter(|group| !group.is_empty()).collect(), take);
            }
            Rule::Thermometer => {
                take(Part::Differ(cells));
                take(Part::Chain(cells, &Relation::of(side, |a, b| a < b)));
            }
            Rule::SlowThermometer => take(Part::Chain(cells, &Relation::of(side, |a, b| a <= b))),
            Rule::Palindrome => mirrored().for_each(|pair| take(Part::Same(&pair))),
            Rule::Between => take(Part::Path(&ends_first(), Automaton::Between)),
            Rule::Lockout(gap) => take(Part::Path(&ends_first(), Automaton::Lockout(*gap))),
            Rule::Renban => {
                let near = Relation::of(side, |a, b| (1..count).contains(&a.abs_diff(b).into()));
                take(Part::Mutual(cells, &near));
            }
            Rule::Nabner => {
                take(Part::Mutual(cells, &Relation::of(side, |a, b| a.abs_diff(b) > 1)))
            }
            Rule::Entropic => cycle(side, cells, 3, |digit| (digit - 1) / (side as u8 / 3), take),
            Rule::Modular(modulus) => {
                cycle(side, cells, (*modulus).into(), |digit| digit % modulus, take)
            }
            Rule::Whisper(gap) => {
                take(Part::Chain(cells, &Relation::of(side, |a, b| a.abs_diff(b) >= *gap)))
            }
            Rule::Difference(gap) => {
                take(Part::Chain(cells, &Relation::of(side, |a, b| a.abs_diff(b) == *gap)))
            }
            Rule::Ratio(ratio) => take(Part::Chain(cells, &in_ratio(side, *ratio))),
            Rule::Greater => take(Part::Chain(cells, &Relation::of(side, |a, b| a > b))),
            Rule::Pair(relation) => take(Part::Chain(cells, relation)),
            Rule::AllPairs(relation) => take(Part::Mutual(cells, relation)),
            Rule::Unmarked(relation) => {
                cells.chunks(2).for_each(|pair| take(Part::Chain(pair, relation)))
            }
            Rule::Quadruple(digits) => {
                let padded = std::array::from_fn(|i| digits.get(i).copied().unwrap_or(0));
                take(Part::Holds(
                    cells,
                    digits.iter().fold(0, |all, digit| all | 1 << (digit - 1)),
                ));
                take(Part::Path(cells, Automaton::Holding(padded)));
            }
            Rule::Sandwich(total) => take(Part::Path(cells, Automaton::Sandwich(*total))),
            Rule::XSum(total) => take(Part::Path(cells, Automaton::XSum(*total))),
            Rule::Skyscraper(seen) => take(Part::Path(cells, Automaton::Skyscraper(*seen))),
            Rule::Indexer(place) => {
                let own = *place as u8 + 1;
                for (digit, &target) in (1..).zip(cells).filter(|(digit, _)| *digit != own) {
                    let both_or_neither = Relation::of(side, |a, b| (a == digit) == (b == own));
                    take(Part::Chain(&[cells[*place], target], &both_or_neither));
                }
            }
            Rule::SameValues(groups) if *groups == count => take(Part::Same(cells)),
            Rule::SameValues(groups) => {
                let (first, others) = cells.split_at(count / groups);
                for other in others.chunks(first.len()) {
                    let both = [first, other].concat();
                    // Short groups gain much from knowing that their sums are equal too.
                    if first.len() <= 4 {
                        equal_sums(vec![first, other], take);
                    }
                    (1..=side as u8)
                        .for_each(|digit| take(Part::Path(&both, Automaton::AsOften(digit))));
                }
            }
        }
    }
}

impl Variant {
    /// Those beyond its units.
    fn parts(self, side: usize, take: Take) {
        let mut differ =
            |steps| pairs_apart(side, steps).for_each(|pair| take(Part::Differ(&pair)));
        match self {
            Self::AntiKnight => differ(&[(1, -2), (1, 2), (2, -1), (2, 1)]),
            Self::AntiKing => differ(&[(1, -1), (1, 1)]),
            Self::NonConsecutive => {
                let apart = Relation::of(side, |a, b| a.abs_diff(b) > 1);
                pairs_apart(side, SIDE_BY_SIDE).for_each(|pair| take(Part::Chain(&pair, &apart)));
            }
            _ => {}
        }
    }
}

/// One digit is `ratio` times the other.
pub(super) fn in_ratio(side: usize, ratio: u8) -> Relation {
    Relation::of(side, |a, b| u16::from(a.min(b)) * u16::from(ratio) == u16::from(a.max(b)))
}

fn times(weight: i32, cells: &[u8]) -> impl Iterator<Item = (u8, i32)> {
    cells.iter().map(move |&cell| (cell, weight))
}

/// Every group is held against the shortest, which says most about the sum.
fn equal_sums(mut groups: Vec<&[u8]>, take: Take) {
    let shortest = (0..groups.len()).min_by_key(|&index| groups[index].len()).unwrap_or(0);
    groups.rotate_left(shortest);
    let singles: Cells =
        groups.iter().filter(|group| group.len() == 1).map(|group| group[0]).collect();
    take(Part::Same(&singles));
    for (index, group) in groups.iter().enumerate().skip(1) {
        if (group.len(), groups[0].len()) != (1, 1) {
            take(Part::Sum(&mut times(-1, groups[0]).chain(times(1, group)), 0));
        }
        if singles.is_empty() && index > 1 {
            take(Part::Sum(&mut times(-1, groups[index - 1]).chain(times(1, group)), 0));
        }
    }
}

/// Any `period` cells in a row are of different classes, and there are no more classes than that.
fn cycle(side: usize, cells: &[u8], period: usize, class: impl Fn(u8) -> u8, take: Take) {
    let other = Relation::of(side, |a, b| class(a) != class(b));
    let same = Relation::of(side, |a, b| class(a) == class(b));
    let window = period.min(cells.len());
    take(Part::Mutual(&cells[..window], &other));
    for start in 0..window {
        take(Part::Chain(
            &cells[start..].iter().copied().step_by(period).collect::<Cells>(),
            &same,
        ));
        cells[start..].windows(window).step_by(period).for_each(|run| take(Part::Differ(run)));
    }
}
