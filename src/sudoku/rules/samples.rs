//! Random constraints of every rule, and grids to try them on, for tests.

use super::geometry::{SIDE_BY_SIDE, diagonal_from, line, pairs_apart, ray, square_from};
use super::{Automaton, Cells, Constraint, Relation, Rule};
use crate::dice::Dice;
use crate::sudoku::size::Size;

/// How many kinds [`random`] makes.
pub(crate) const KINDS: usize = 34;

/// A constraint of the `kind`-th rule, if the dice give one that means something.
pub(crate) fn random(kind: usize, side: usize, dice: &mut Dice) -> Option<Constraint> {
    of_length(2 + dice.below(4), kind, side, dice)
}

/// The same, with about so many cells if the rule leaves that open.
pub(crate) fn of_length(
    length: usize,
    kind: usize,
    side: usize,
    dice: &mut Dice,
) -> Option<Constraint> {
    // Now and then a cell comes twice.
    let mut any: Cells = (0..length).map(|_| dice.below(side * side) as u8).collect();
    let (digit, total) = (1 + dice.below(side) as u8, dice.below(length * side) as i32 + 1);
    let (mut unit, one) = (line(side, dice.below(2) == 0, dice.below(side)), any[0]);
    let pair: Cells =
        pairs_apart(side, SIDE_BY_SIDE).nth(dice.below(2 * side * (side - 1)))?[..].into();
    let rows: Vec<_> = (0..side).map(|_| dice.below(1 << side) | dice.below(1 << side)).collect();
    let relation =
        Box::new(Relation::of(side, |a, b| rows[usize::from(a - 1)] >> (b - 1) & 1 == 1));
    let lengths = if length > 3 {
        vec![1 + length % 2, length - 2 - length % 2, 1]
    } else {
        [length - 1, 1].into_iter().filter(|&length| length > 0).collect()
    };
    let groups = (2..length).find(|&groups| length.is_multiple_of(groups)).unwrap_or(length);
    if (29..=30).contains(&kind) && dice.below(2) == 0 {
        unit.reverse();
    }
    let (rule, cells) = match kind {
        0 => (Rule::Odd, Cells::from_slice(&[one])),
        1 => (Rule::Even, Cells::from_slice(&[one])),
        2 => (Rule::Distinct, any),
        3 => (Rule::Diagonal, ray(side, (0, 0), (1, 1))),
        4 => (Rule::Cage(Some(total)), any),
        5 => (Rule::Sum(total - 5, (0..length).map(|_| dice.below(7) as i32 - 3).collect()), any),
        6 => (Rule::LittleKiller(total), diagonal_from(side, one)?),
        7 => {
            (Rule::EqualSum(vec![2, 2, 2]), (0..6).map(|_| dice.below(side * side) as u8).collect())
        }
        8 => (Rule::RegionSum(lengths), any),
        9 => (Rule::Arrow(1), any),
        10 => {
            any.insert_from_slice(0, &pair);
            (Rule::Arrow(2), any)
        }
        11 => (Rule::DoubleArrow, any),
        12 => (Rule::Zipper, any),
        13 => (Rule::Thermometer, any),
        14 => (Rule::SlowThermometer, any),
        15 => (Rule::Palindrome, any),
        16 => (Rule::Between, any),
        17 => (Rule::Lockout(digit.div_ceil(2)), any),
        18 => (Rule::Renban, any),
        19 => (Rule::Nabner, any),
        20 => (
            if side.is_multiple_of(3) && total % 2 == 0 {
                Rule::Entropic
            } else {
                Rule::Modular(digit)
            },
            any,
        ),
        21 => (Rule::Whisper(digit.div_ceil(2)), any),
        22 => (
            [Rule::Difference(digit), Rule::Ratio(digit), Rule::Xv(2 + digit)][length % 3].clone(),
            pair,
        ),
        23 => (Rule::Greater, pair),
        24 => (Rule::Pair(relation), any),
        25 => (Rule::AllPairs(relation), any),
        26 => (Rule::Unmarked(relation), any[..length / 2 * 2].into()),
        27 => (
            Rule::Quadruple((1..length).map(|_| 1 + dice.below(side) as u8).collect()),
            square_from(side, one)?,
        ),
        28 => (Rule::Sandwich(total - 1), unit),
        29 => (Rule::XSum(total), unit),
        30 => (Rule::Skyscraper(digit), unit),
        31 => (Rule::Indexer(dice.below(side)), unit),
        32 => (Rule::SameValues(groups), any),
        _ => (Rule::Cage(Some(total)), unit[..length.min(side)].into()),
    };
    Constraint::new(rule, cells, side).ok()
}

/// The same, and one that this full `grid` keeps.
pub(crate) fn kept_by(grid: &[u8], kind: usize, dice: &mut Dice) -> Option<Constraint> {
    let side = grid.len().isqrt();
    (0..200).find_map(|_| random(kind, side, dice).filter(|constraint| is_kept(constraint, grid)))
}

pub(crate) fn is_kept(constraint: &Constraint, grid: &[u8]) -> bool {
    constraint.holds(grid.len().isqrt(), grid)
}

/// A full grid: a regular one, with its lines and its digits shuffled.
pub(crate) fn grid(size: Size, dice: &mut Dice) -> Vec<u8> {
    let ((high, wide), side) = (size.boxes().expect("it has boxes"), size.side());
    let [rows, columns, digits] = [high, wide, side].map(|group| {
        let mut lines = Vec::from_iter(0..side);
        lines.chunks_mut(group).for_each(|group| dice.shuffle(group));
        lines
    });
    let digit =
        |row: usize, column: usize| digits[(row % high * wide + row / high + column) % side];
    (0..size.cells()).map(|cell| digit(rows[cell / side], columns[cell % side]) as u8 + 1).collect()
}

/// Runs an automaton over some `digits`.
pub(crate) fn accepts(automaton: Automaton, side: usize, digits: &[u8]) -> bool {
    let step = |state, (at, &digit): (usize, &u8)| {
        automaton.step(side, digits.len(), at, state, digit.into())
    };
    digits
        .iter()
        .enumerate()
        .try_fold([0; 3], step)
        .is_some_and(|last| automaton.accepts(side, last))
}
