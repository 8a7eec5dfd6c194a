//! A puzzle while it is read, and what a record comes to.

use crate::sudoku::puzzle::{Kind, Puzzle, clue_of};
use crate::sudoku::rules::geometry::{SIDE_BY_SIDE, cut, line, pairs_apart, ray};
use crate::sudoku::rules::{
    Cells, Constraint, MAX_SIDE, MOST_BULK, Relation, Rule, Rules, Variant,
};
use crate::sudoku::size::Size;
use crate::sudoku::symbols::Symbols;

/// What a record in a variant format holds.
#[derive(Debug)]
pub(crate) struct Stated {
    pub puzzle: Puzzle,
    pub name: Option<String>,
    pub solution: Option<Vec<u8>>,
    /// The keys of prose that stands beside rules which are applied.
    pub unread: Vec<String>,
    /// The keys that may hide a rule.
    pub doubts: Vec<String>,
}

pub(super) struct Draft {
    pub size: Size,
    pub rules: Rules,
    candidates: Vec<u32>,
    constraints: Vec<Constraint>,
    /// Whether the falling diagonal holds, and the rising one.
    pub diagonals: [bool; 2],
}

impl Draft {
    pub fn new(side: usize) -> Result<Self, String> {
        let size = Size::new(side).ok().filter(|_| side <= MAX_SIDE);
        let size =
            size.ok_or_else(|| format!("its side is {side}; a variant sudoku has 4 to 16"))?;
        let candidates = vec![size.all_marks(); size.cells()];
        let (rules, constraints, diagonals) = Default::default();
        Ok(Self { size, rules, candidates, constraints, diagonals })
    }

    pub fn side(&self) -> usize {
        self.size.side()
    }

    /// The cell in a row and a column from 1, which the record calls `name`.
    pub fn cell(&self, name: &str, place: Option<(usize, usize)>) -> Result<u8, String> {
        let no_cell = || format!("{} is no cell; write one as R1C2", quoted(name));
        let ((row, column), side) = (place.ok_or_else(no_cell)?, self.side());
        if row.min(column) == 0 || row.max(column) > side {
            return Err(format!("{} is off the {} board", quoted(name), self.size));
        }
        Ok(((row - 1) * side + column - 1) as u8)
    }

    /// A number that must be one of the grid's digits.
    pub fn digit(&self, number: i32) -> Result<u8, String> {
        let digit =
            u8::try_from(number).ok().filter(|&digit| (1..=self.side()).contains(&digit.into()));
        digit.ok_or_else(|| format!("{number} is no digit of a {} grid", self.size))
    }

    /// Leaves `cell` only these digits, given as a bit each.
    pub fn restrict(&mut self, cell: u8, digits: u32) {
        self.candidates[usize::from(cell)] &= digits;
    }

    pub fn add(&mut self, rule: Rule, cells: Cells) -> Result<(), String> {
        if self.constraints.len() == MOST_BULK {
            return Err(format!("there are more than {MOST_BULK} rules"));
        }
        Constraint::new(rule, cells, self.side())
            .map(|constraint| self.constraints.push(constraint))
    }

    pub fn add_on(&mut self, rule: Rule, cells: &[u8]) -> Result<(), String> {
        self.add(rule, cells.into())
    }

    pub fn add_variant(&mut self, variant: Variant) {
        self.rules = std::mem::take(&mut self.rules).with_variant(variant);
    }

    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// Adds a line whose pieces in the regions have one sum. The regions must be known by now.
    pub fn add_region_sum(&mut self, cells: Cells) -> Result<(), String> {
        if self.rules.is_latin() {
            return Err("the region sum line needs boxes or a full map of regions".to_owned());
        }
        self.add(Rule::RegionSum(cut(&cells, |cell| self.rules.region_of(self.size, cell))), cells)
    }

    /// Adds that `cell` points along its row, or along its column.
    pub fn add_indexer(&mut self, cell: u8, along_row: bool) -> Result<(), String> {
        let (row, column) = (usize::from(cell) / self.side(), usize::from(cell) % self.side());
        let (index, place) = if along_row { (row, column) } else { (column, row) };
        self.add(Rule::Indexer(place), line(self.side(), along_row, index))
    }

    /// Adds that side neighbours without an X or a V sum to neither.
    pub fn add_negative_xv(&mut self) -> Result<(), String> {
        self.add_negative(|rule| matches!(rule, Rule::Xv(_)), |a, b| a + b != 5 && a + b != 10)
    }

    /// Adds that those without a dot have none of these `gaps` and `ratios`.
    pub fn add_negative_dots(&mut self, gaps: &[u8], ratios: &[u8]) -> Result<(), String> {
        let in_ratio = |a: u8, b: u8| ratios.iter().any(|&own| a.checked_mul(own) == Some(b));
        self.add_negative(is_dot, |a, b| {
            !gaps.contains(&a.abs_diff(b)) && !in_ratio(a.min(b), a.max(b))
        })
    }

    /// Holds all side neighbours to a relation, but for those with a rule that `is_mark`.
    fn add_negative(
        &mut self,
        is_mark: fn(&Rule) -> bool,
        allows: impl Fn(u8, u8) -> bool,
    ) -> Result<(), String> {
        let marks = self.constraints.iter().filter(|constraint| is_mark(&constraint.rule));
        let marked: Vec<_> = marks
            .map(|Constraint { cells, .. }| [cells[0].min(cells[1]), cells[0].max(cells[1])])
            .collect();
        let cells: Cells = pairs_apart(self.side(), SIDE_BY_SIDE)
            .filter(|pair| !marked.contains(pair))
            .flatten()
            .collect();
        if cells.is_empty() {
            return Ok(());
        }
        self.add(Rule::Unmarked(Box::new(Relation::of(self.side(), allows))), cells)
    }

    pub fn into_rules(mut self) -> Result<Rules, String> {
        let (side, last) = (self.side(), self.side() as i32 - 1);
        match self.diagonals {
            [true, true] => self.add_variant(Variant::Diagonal),
            [true, false] => self.add(Rule::Diagonal, ray(side, (0, 0), (1, 1)))?,
            [false, true] => self.add(Rule::Diagonal, ray(side, (0, last), (1, -1)))?,
            [false, false] => {}
        }
        self.rules.with_constraints(side, self.constraints).map_err(|error| error.to_string())
    }

    pub fn finish(mut self) -> Result<Stated, String> {
        let (size, candidates) = (self.size, std::mem::take(&mut self.candidates));
        let rules = self.into_rules()?;
        let symbols = match size.side() {
            side @ 10.. => Symbols::of_characters(&b"ABCDEFGHIJKLMNOP"[..side]),
            _ => Symbols::usual(size),
        };
        let kind = Kind::new(size, symbols, rules.clone()).map_err(|error| error.to_string())?;
        let cells = candidates.iter().copied().map(clue_of).collect();
        let has_marks =
            candidates.iter().any(|&marks| marks != size.all_marks() && !marks.is_power_of_two());
        let puzzle = Puzzle {
            kind: Kind { stated: rules, ..kind },
            cells,
            marks: has_marks.then_some(candidates),
        };
        Ok(Stated { puzzle, name: None, solution: None, unread: Vec::new(), doubts: Vec::new() })
    }
}

pub(super) const NOT_APPLIED: &str = "gridmill does not apply this rule";

pub(super) fn is_dot(rule: &Rule) -> bool {
    matches!(rule, Rule::Difference(_) | Rule::Ratio(_))
}

/// Each label with the cells that have it, in the order of their first cells.
pub(super) fn groups<T: PartialEq>(labels: &[T]) -> impl Iterator<Item = (&T, Cells)> {
    let firsts = labels.iter().enumerate().filter(|(cell, label)| !labels[..*cell].contains(label));
    firsts.map(|(first, label)| {
        let cells = (first..labels.len()).filter(|&cell| labels[cell] == *label);
        (label, cells.map(|cell| cell as u8).collect())
    })
}

/// A whole number that is small enough for any sum of them.
pub(super) fn number(text: &str) -> Result<i32, String> {
    let number = text.trim().parse().ok().filter(|number: &i32| number.unsigned_abs() <= 1_000_000);
    number.ok_or_else(|| format!("{} is no whole number up to a million", quoted(text)))
}

/// A gap, a ratio or a count.
pub(super) fn small(number: i32) -> Result<u8, String> {
    u8::try_from(number).map_err(|_| format!("{number} is not within 0 to 255"))
}

/// The row and the column of a name such as `R3C12`.
pub(super) fn decimal_place(name: &str) -> Option<(usize, usize)> {
    let (row, column) = name.trim().strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
    Some((row.parse().ok()?, column.parse().ok()?))
}

/// A record's own text for a message: short, and with no control characters.
pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}
