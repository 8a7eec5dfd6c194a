//! Writes rules as a constraint string of Interactive Sudoku Solver (ISS).

use std::fmt::Write;

use super::Rules;
use super::constraint::{Constraint, MAX_SIDE, Relation, Rule, runs};
use super::geometry::{cut, diagonal_from, line, square_from, touch};
use super::parts::{EVEN, ODD, in_ratio};
use super::variant::Variant;
use crate::bits::bits;
use crate::sudoku::size::Size;

/// The characters of a relation's key, each for six bits.
pub(crate) const KEY_ALPHABET: &[u8; 64] =
    b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// The string for a puzzle whose cells have these `candidates`, unless ISS has no words for it.
pub(crate) fn write(size: Size, rules: &Rules, candidates: &[u32]) -> Result<String, String> {
    let lacks = |what: &str| format!("an ISS string has no words for {what}");
    let (side, mut text) = (size.side(), String::new());
    if side > MAX_SIDE {
        return Err(lacks(&format!("the rules of a {size} grid")));
    }
    if size.side() != 9 {
        _ = write!(text, ".Shape~{side}x{side}");
    }
    let has_usual_boxes = Size::new(side).is_ok_and(|usual| usual == size);
    if rules.is_latin() {
        text += ".NoBoxes";
    } else if rules.regions().is_some() || !has_usual_boxes {
        text += ".NoBoxes.Jigsaw~";
        text.extend((0..size.cells()).map(|cell| numeral(rules.region_of(size, cell))));
    }
    for variant in rules.variants() {
        text += match variant {
            Variant::Diagonal => ".Diagonal~1.Diagonal~-1",
            Variant::Windoku => ".Windoku",
            Variant::AntiKnight => ".AntiKnight",
            Variant::AntiKing => ".AntiKing",
            Variant::NonConsecutive => ".AntiConsecutive",
            Variant::Disjoint if has_usual_boxes => ".DisjointSets",
            _ => return Err(lacks(&format!("the variant {variant} with these boxes"))),
        };
    }
    for constraint in rules.constraints() {
        text += &item(size, rules, constraint)
            .ok_or_else(|| lacks(&format!("its {}", constraint.rule.name())))?;
    }
    let given = candidates.iter().enumerate().filter(|(_, marks)| **marks != size.all_marks());
    let givens: String = given.map(|(cell, &marks)| with_digits(side, cell as u8, marks)).collect();
    Ok(match (text.is_empty(), givens.is_empty()) {
        (true, true) => ".Shape~9x9".to_owned(),
        (false, true) => text,
        (_, false) => format!("{text}.{givens}"),
    })
}

fn item(size: Size, rules: &Rules, Constraint { rule, cells }: &Constraint) -> Option<String> {
    let side = size.side();
    let names = |cells: &[u8]| cells.iter().map(|&cell| name(side, cell)).collect::<String>();
    let pairs = |relation: &Relation, groups: Vec<String>| {
        format!(".Pair~{}~_{}", key(side, relation), groups.join("~"))
    };
    let parity = |digits: u16| {
        cells
            .iter()
            .map(|&cell| with_digits(side, cell, u32::from(digits) & size.all_marks()))
            .collect::<String>()
    };
    let equal_sums = |lengths| {
        format!(".EqualSum{}", runs(cells, lengths).map(names).collect::<Vec<_>>().join("~-"))
    };
    let are_neighbours = matches!(cells[..], [a, b] if touch(side, a, b));
    // The name of the row or column that the cells are, and whether they run backwards.
    let line = || {
        let all = (0..side).flat_map(|index| [('R', index), ('C', index)]);
        let mut all = all.map(|(kind, index)| {
            (format!("{kind}{}", numeral(index + 1)), line(side, kind == 'R', index))
        });
        all.find_map(|(name, own)| {
            (own == *cells || own.iter().rev().eq(cells)).then(|| (name, own != *cells))
        })
    };
    let outside = |kind: &str, clue: i32| {
        line().map(|(name, is_far)| {
            if is_far {
                format!(".{kind}~{name}~~{clue}")
            } else {
                format!(".{kind}~{name}~{clue}~")
            }
        })
    };
    let head = match rule {
        Rule::Odd => return Some(format!(".{}", parity(ODD))),
        Rule::Even => return Some(format!(".{}", parity(EVEN))),
        Rule::Distinct => "AllDifferent".to_owned(),
        Rule::Diagonal => return Some(format!(".Diagonal~{}", if cells[0] == 0 { -1 } else { 1 })),
        Rule::Cage(total) => format!("Cage~{}", total.unwrap_or(0)),
        Rule::Sum(total, weights) if weights.iter().all(|&weight| weight == 1) => {
            format!("Sum~{total}")
        }
        Rule::Sum(total, weights) => format!(
            "Sum~{total}_={}",
            weights.iter().map(|weight| format!("_{weight}")).collect::<String>()
        ),
        Rule::LittleKiller(total) => {
            let mut sorted = cells.clone();
            sorted.sort_unstable();
            let starts_it = |&&start: &&u8| {
                diagonal_from(side, start)
                    .is_some_and(|own| own == sorted || own.iter().rev().eq(&sorted))
            };
            match cells.iter().find(starts_it) {
                Some(&start) => return Some(format!(".LittleKiller~{total}{}", name(side, start))),
                None => format!("Sum~{total}"),
            }
        }
        Rule::RegionSum(lengths)
            if !rules.is_latin() && *lengths == cut(cells, |cell| rules.region_of(size, cell)) =>
        {
            "RegionSumLine".to_owned()
        }
        Rule::EqualSum(lengths) | Rule::RegionSum(lengths) => return Some(equal_sums(lengths)),
        Rule::Arrow(1) => "Arrow".to_owned(),
        Rule::Arrow(bulb) => format!("PillArrow~{bulb}"),
        Rule::DoubleArrow => "DoubleArrow".to_owned(),
        Rule::Zipper => "Zipper".to_owned(),
        Rule::Thermometer => "Thermo".to_owned(),
        Rule::SlowThermometer => {
            return Some(pairs(&Relation::of(side, |a, b| a <= b), vec![names(cells)]));
        }
        Rule::Palindrome => "Palindrome".to_owned(),
        Rule::Between => "Between".to_owned(),
        Rule::Lockout(gap) => format!("Lockout~{gap}"),
        Rule::Renban => "Renban".to_owned(),
        Rule::Nabner => {
            format!("PairX~{}~_", key(side, &Relation::of(side, |a, b| a.abs_diff(b) > 1)))
        }
        Rule::Entropic => (side == 9).then(|| "Entropic".to_owned())?,
        Rule::Modular(modulus) => format!("Modular~{modulus}"),
        Rule::Whisper(gap) => format!("Whisper~{gap}"),
        Rule::Difference(1) if are_neighbours => "WhiteDot".to_owned(),
        Rule::Difference(gap) => {
            return Some(pairs(
                &Relation::of(side, |a, b| a.abs_diff(b) == *gap),
                vec![names(cells)],
            ));
        }
        Rule::Ratio(2) if are_neighbours => "BlackDot".to_owned(),
        Rule::Ratio(ratio) => return Some(pairs(&in_ratio(side, *ratio), vec![names(cells)])),
        Rule::Xv(10) if are_neighbours => "X".to_owned(),
        Rule::Xv(5) if are_neighbours => "V".to_owned(),
        Rule::Xv(total) => format!("Sum~{total}"),
        Rule::Greater => are_neighbours.then(|| "GreaterThan".to_owned())?,
        Rule::Pair(relation) => return Some(pairs(relation, vec![names(cells)])),
        Rule::AllPairs(relation) => format!("PairX~{}~_", key(side, relation)),
        Rule::Unmarked(relation) => {
            return Some(pairs(relation, cells.chunks(2).map(names).collect()));
        }
        Rule::Quadruple(digits) => {
            let corner = *cells.iter().min()?;
            let is_square = square_from(side, corner)
                .is_some_and(|own| cells.len() == 4 && own.iter().all(|cell| cells.contains(cell)));
            let digits: String = digits.iter().map(|digit| format!("~{digit}")).collect();
            return is_square.then(|| format!(".Quad{}{digits}", name(side, corner)));
        }
        Rule::Sandwich(total) => {
            return line().map(|(name, _)| format!(".Sandwich~{total}~{name}"));
        }
        Rule::XSum(total) => return outside("XSum", *total),
        Rule::Skyscraper(seen) => return outside("Skyscraper", (*seen).into()),
        Rule::Indexer(place) => {
            // One that points along a row names a column.
            let kind = if line()?.0.starts_with('R') { 'C' } else { 'R' };
            return Some(format!(".Indexing~{kind}{}", name(side, cells[*place])));
        }
        Rule::SameValues(groups) => format!("SameValues~{groups}"),
    };
    Some(format!(".{head}{}", names(cells)))
}

/// A number up to 16 as one character.
fn numeral(number: usize) -> char {
    char::from_digit(number as u32, 17).unwrap_or('?')
}

/// A cell as an argument, such as `~R1Ca`.
fn name(side: usize, cell: u8) -> String {
    format!("~R{}C{}", numeral(usize::from(cell) / side + 1), numeral(usize::from(cell) % side + 1))
}

/// A cell without candidates is given twice, as two digits.
fn with_digits(side: usize, cell: u8, digits: u32) -> String {
    match digits {
        0 => with_digits(side, cell, 1) + &with_digits(side, cell, 2),
        _ => bits(digits).fold(name(side, cell), |text, bit| format!("{text}_{}", bit + 1)),
    }
}

fn key(side: usize, relation: &Relation) -> String {
    let bit =
        |at: usize| usize::from(at < side * side && relation.0[at / side] >> (at % side) & 1 == 1);
    let six = |start: usize| (0..6).map(|i| bit(start + i) << i).sum::<usize>();
    (0..side * side).step_by(6).map(|start| char::from(KEY_ALPHABET[six(start)])).collect()
}
