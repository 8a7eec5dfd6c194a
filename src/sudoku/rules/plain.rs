//! What each rule means, as a plain test of a full grid. It shares nothing with the search.

use super::Rules;
use super::constraint::{Constraint, Rule, runs};
use super::variant::Variant;
use crate::sudoku::size::Size;

impl Rules {
    /// In words, a rule beyond the units that these `cells` break. A constraint is not tested while
    /// one of its cells is blank.
    pub(crate) fn breach(&self, size: Size, cells: &[u8]) -> Option<String> {
        let side = size.side();
        // No variant reaches further than two rows and a column.
        let near = |b: usize| (b.saturating_sub(2 * side + 1)..b).map(move |a| (a, b));
        let of_variant = self.variants().find_map(|variant| {
            let (a, b) = (0..cells.len()).flat_map(near).find(|&(a, b)| {
                let (rows, columns) = (b / side - a / side, (a % side).abs_diff(b % side));
                cells[a].min(cells[b]) > 0 && variant.forbids(rows, columns, cells[a], cells[b])
            })?;
            Some(format!(
                "{} and {} break the {variant} rule",
                size.cell_name(a),
                size.cell_name(b)
            ))
        });
        let is_broken = |constraint: &Constraint| {
            constraint.cells.iter().all(|&cell| cells[usize::from(cell)] != 0)
                && !constraint.holds(side, cells)
        };
        let of_constraint = |constraint: &Constraint| {
            let Constraint { rule, cells } = constraint;
            let broken = match rule {
                Rule::Unmarked(_) => cells.chunks(2).find(|&pair| {
                    is_broken(&Constraint { rule: rule.clone(), cells: pair.into() })
                }),
                _ => is_broken(constraint).then_some(&cells[..]),
            };
            Some(format!(
                "the {} at {} does not hold",
                rule.name(),
                size.cell_name(broken?[0].into())
            ))
        };
        of_variant.or_else(|| self.constraints().iter().find_map(of_constraint))
    }
}

impl Constraint {
    /// Whether a full `grid` of this `side` keeps it.
    pub(super) fn holds(&self, side: usize, grid: &[u8]) -> bool {
        let digits: Vec<u8> = self.cells.iter().map(|&cell| grid[usize::from(cell)]).collect();
        let (count, first, last) = (digits.len(), digits[0], digits[digits.len() - 1]);
        let (low, high) = (first.min(last), first.max(last));
        let inner = digits.get(1..count - 1).unwrap_or_default();
        let neighbours =
            |test: &dyn Fn(u8, u8) -> bool| digits.windows(2).all(|two| test(two[0], two[1]));
        // Of any two cells that are fewer than `reach` places apart.
        let within = |reach: usize, test: &dyn Fn(u8, u8) -> bool| {
            (0..count).all(|i| (i + 1..count.min(i + reach)).all(|j| test(digits[i], digits[j])))
        };
        let distinct = || {
            let differ =
                |i: usize, j: usize| self.cells[i] == self.cells[j] || digits[i] != digits[j];
            (0..count).all(|i| (0..i).all(|j| differ(i, j)))
        };
        match &self.rule {
            Rule::Odd => digits.iter().all(|digit| digit % 2 == 1),
            Rule::Even => digits.iter().all(|digit| digit % 2 == 0),
            Rule::Distinct | Rule::Diagonal => distinct(),
            Rule::Cage(total) => distinct() && total.is_none_or(|total| sum(&digits) == total),
            Rule::Sum(total, weights) => {
                digits
                    .iter()
                    .zip(weights)
                    .map(|(&digit, weight)| i32::from(digit) * weight)
                    .sum::<i32>()
                    == *total
            }
            Rule::LittleKiller(total) => sum(&digits) == *total,
            Rule::EqualSum(lengths) | Rule::RegionSum(lengths) => {
                runs(&digits, lengths).all(|run| sum(run) == sum(&digits[..lengths[0]]))
            }
            Rule::Arrow(bulb) => {
                let (pill, shaft) = digits.split_at(*bulb);
                let number: String = pill.iter().map(u8::to_string).collect();
                pill[1..].iter().all(|&digit| digit <= 9) && number == sum(shaft).to_string()
            }
            Rule::DoubleArrow => sum(&[first, last]) == sum(inner),
            Rule::Zipper => {
                let total = if count % 2 == 1 { digits[count / 2] } else { first + last };
                (0..count / 2).all(|i| digits[i] + digits[count - 1 - i] == total)
            }
            Rule::Thermometer => neighbours(&|a, b| a < b),
            Rule::SlowThermometer => digits.is_sorted(),
            Rule::Palindrome => digits.iter().eq(digits.iter().rev()),
            Rule::Between => inner.iter().all(|&digit| low < digit && digit < high),
            Rule::Lockout(gap) => {
                high - low >= *gap && !inner.iter().any(|digit| (low..=high).contains(digit))
            }
            Rule::Renban => sorted(&digits).windows(2).all(|two| two[0] + 1 == two[1]),
            Rule::Nabner => sorted(&digits).windows(2).all(|two| two[0] + 1 < two[1]),
            Rule::Entropic => {
                let third = |digit: u8| usize::from(digit - 1) * 3 / side;
                within(3, &|a, b| third(a) != third(b))
            }
            Rule::Modular(modulus) => within((*modulus).into(), &|a, b| a % modulus != b % modulus),
            Rule::Whisper(gap) => neighbours(&|a, b| a.abs_diff(b) >= *gap),
            Rule::Difference(gap) => high - low == *gap,
            Rule::Ratio(ratio) => low.checked_mul(*ratio) == Some(high),
            Rule::Xv(total) => first + last == *total,
            Rule::Greater => first > last,
            Rule::Pair(relation) => neighbours(&|a, b| relation.allows(a, b)),
            Rule::AllPairs(relation) => within(count, &|a, b| relation.allows(a, b)),
            Rule::Unmarked(relation) => digits.chunks(2).all(|two| relation.allows(two[0], two[1])),
            Rule::Quadruple(wanted) => {
                let times = |all: &[u8], digit| all.iter().filter(|&other| other == digit).count();
                wanted.iter().all(|digit| times(&digits, digit) >= times(wanted, digit))
            }
            Rule::Sandwich(total) => {
                let filling =
                    digits.split(|&digit| digit == 1 || usize::from(digit) == side).nth(1);
                filling.is_some_and(|filling| sum(filling) == *total)
            }
            Rule::XSum(total) => sum(&digits[..first.into()]) == *total,
            Rule::Skyscraper(seen) => {
                let is_seen = |&i: &usize| digits[..i].iter().all(|&nearer| nearer < digits[i]);
                (0..count).filter(is_seen).count() == usize::from(*seen)
            }
            Rule::Indexer(place) => {
                usize::from(digits[usize::from(digits[*place]) - 1]) == place + 1
            }
            Rule::SameValues(groups) => {
                let length = count / groups;
                digits.chunks(length).all(|group| sorted(group) == sorted(&digits[..length]))
            }
        }
    }
}

impl Variant {
    /// Whether it forbids the digits `a` and `b` in two cells that are so many rows and columns apart.
    fn forbids(self, rows: usize, columns: usize, a: u8, b: u8) -> bool {
        match self {
            Self::AntiKnight => rows * columns == 2 && a == b,
            Self::AntiKing => rows.max(columns) == 1 && a == b,
            Self::NonConsecutive => rows + columns == 1 && a.abs_diff(b) == 1,
            _ => false,
        }
    }
}

fn sum(digits: &[u8]) -> i32 {
    digits.iter().copied().map(i32::from).sum()
}

fn sorted(digits: &[u8]) -> Vec<u8> {
    let mut digits = digits.to_vec();
    digits.sort_unstable();
    digits
}
