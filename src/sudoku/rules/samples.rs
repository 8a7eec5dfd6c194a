//! Random constraints of every rule, for tests.

use super::iss::{diagonal_from, line, ray, square_from};
use super::{Cells, Constraint, Relation, Rule, SIDE_BY_SIDE, pairs_apart};
use crate::dice::Dice;

/// How many kinds [`random`] makes.
pub(crate) const KINDS: usize = 34;

/// A constraint of the `kind`-th rule, if the dice give one that means something.
pub(crate) fn random(kind: usize, side: usize, dice: &mut Dice) -> Option<Constraint> {
    let length = 2 + dice.below(4);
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
        vec![length - 1, 1]
    };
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
        32 => (Rule::SameValues(if length == 4 { 2 } else { length }), any),
        _ => (Rule::Cage(Some(total)), unit[..length.min(side)].into()),
    };
    Constraint::new(rule, cells, side).ok()
}

/// The same, and one that this full `grid` keeps.
pub(crate) fn kept_by(grid: &[u8], kind: usize, dice: &mut Dice) -> Option<Constraint> {
    let side = grid.len().isqrt();
    (0..200)
        .find_map(|_| random(kind, side, dice).filter(|constraint| constraint.holds(side, grid)))
}
