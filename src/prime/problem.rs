//! What to list or count: a graph of cells, a graph of numbers, and pins.

use std::collections::BTreeMap;
use std::fmt;

use super::rules::Rules;
use super::{Board, Cell, Method, Numbers, Pairs, Set, Shape};
use crate::{Error, Result};

/// A board to fill with different numbers, so that neighbours obey all the rules that are given.
/// With none, their sums are prime. It prints as the command's options.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::prime::{Cell, Numbers, Problem, Set, Shape};
///
/// let ring = Problem::new(Shape::ring(8)?, 8)?.with_pin(Cell::new(1, 1), 1)?;
/// assert_eq!(ring.count(&Runner::new())?, 4);
///
/// let path = Problem::new(Shape::grid(1, 15)?, 15)?.with_sums(Set::Square).with_distinct(true);
/// assert_eq!(path.count(&Runner::new())?, 1);
/// assert_eq!(path.to_string(), "--shape 1x15 -n 15 --sums square --distinct --method auto");
///
/// let steps = Problem::of(Shape::ring(12)?, Numbers::new(0..12)?).with_differences(Set::Prime);
/// assert_eq!(steps.with_distinct(true).count(&Runner::new())?, 2215);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(super) board: Board,
    pub(super) numbers: Numbers,
    /// The rank of the largest number, which is how many there are.
    pub(super) max: u32,
    pub(super) rules: Rules,
    /// The rank of each pinned number, by its cell's place in row order.
    pub(super) pins: BTreeMap<usize, u32>,
    pub(super) distinct: bool,
    pub(super) method: Method,
    /// Pairs of cells whose numbers must rise, in a problem that is a part of a distinct one. If
    /// this one is distinct too, each pair has a pin, and its symmetries keep them.
    pub(super) rising: Vec<(usize, usize)>,
}

impl Problem {
    /// The largest number: the most that the two bytes of a packed cell hold.
    pub const MAX_N: u32 = super::numbers::LARGEST;

    /// Fills `shape` from `1..=max`.
    pub fn new(shape: Shape, max: u32) -> Result<Self> {
        Ok(Self::of(shape, Numbers::up_to(max)?))
    }

    /// Fills any board from any numbers.
    pub fn of(board: impl Into<Board>, numbers: Numbers) -> Self {
        let (rules, pins, distinct, method, rising) = Default::default();
        let (board, max) = (board.into(), numbers.count());
        Self { board, numbers, max, rules, pins, distinct, method, rising }
    }

    /// The same problem with the numbers from 1 to `max`. Refuses them if a pin is not among them.
    pub fn with_max(&self, max: u32) -> Result<Self> {
        self.on(self.board.clone(), Numbers::up_to(max)?)
    }

    /// The same rules on another board and with other numbers, unless a pin does not fit them.
    pub(super) fn on(&self, board: Board, numbers: Numbers) -> Result<Self> {
        let max = numbers.count();
        let bare = Self { board, numbers, max, pins: BTreeMap::new(), ..self.clone() };
        self.pins().try_fold(bare, |problem, (cell, number)| problem.with_pin(cell, number))
    }

    /// Sets the sums that neighbours may have.
    pub fn with_sums(mut self, sums: Set) -> Self {
        self.rules.sums = Some(sums);
        self
    }

    /// Sets the differences that neighbours may have.
    pub fn with_differences(mut self, differences: Set) -> Self {
        self.rules.differences = Some(differences);
        self
    }

    /// Sets whether neighbours may share no factor.
    pub fn with_coprime(mut self, coprime: bool) -> Self {
        self.rules.coprime = coprime;
        self
    }

    /// Sets the only pairs of numbers that may be neighbours.
    pub fn with_pairs(mut self, pairs: Pairs) -> Self {
        self.rules.pairs = Some(pairs);
        self
    }

    /// Pins `number` to `cell`. Refuses a pin that is off the board or not among the numbers, and one
    /// that shares only its cell or only its number with another.
    pub fn with_pin(mut self, cell: Cell, number: u32) -> Result<Self> {
        let index = self.board.shape.index(cell)?;
        let rank = self.numbers.rank(number).ok_or_else(|| {
            let outside = self.numbers.outside();
            Error::refused(format!("the pin {cell}={number} is {outside}; change one of them"))
        })?;
        let mut pins = self.pins.iter();
        if let Some((&at, &held)) = pins.find(|&(&at, &held)| (at == index) != (held == rank)) {
            let fault =
                if at == index { "give one cell two numbers" } else { "use a number twice" };
            let (other, held) = (self.board.shape.cell(at), self.numbers.at(held));
            return Err(Error::refused(format!(
                "the pins {other}={held} and {cell}={number} {fault}; leave one out"
            )));
        }
        self.pins.insert(index, rank);
        Ok(self)
    }

    /// Of the fillings that obey the pins and are turns, mirrorings or shifts of each other, keeps
    /// only the smallest. Every job refuses that for a board that is no [`Shape`].
    pub fn with_distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Sets the method.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// How the board's cells are laid out in rows.
    pub fn shape(&self) -> Shape {
        self.board.shape
    }

    /// The numbers to choose from.
    pub fn numbers(&self) -> &Numbers {
        &self.numbers
    }

    /// The largest number, N.
    pub fn max(&self) -> u32 {
        self.numbers.largest()
    }

    /// The allowed sums. If only other rules are given, that is every number.
    pub fn sums(&self) -> &Set {
        static ANY: Set = Set::Range(0..=u32::MAX);
        self.rules.sums().unwrap_or(&ANY)
    }

    /// The pinned cells and their numbers, in row order.
    pub fn pins(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.pins.iter().map(|(&cell, &rank)| (self.board.shape.cell(cell), self.numbers.at(rank)))
    }

    /// Whether only the smallest of the fillings that are alike is kept.
    pub fn is_distinct(&self) -> bool {
        self.distinct
    }

    /// The method.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The board, the numbers and the rules, as `3x3, numbers 1..12, sums prime`.
    pub fn outline(&self) -> String {
        self.rules.outline(&self.board, &self.numbers)
    }

    pub(super) fn cells(&self) -> usize {
        self.board.cells()
    }

    pub(super) fn uses_every_number(&self) -> bool {
        self.cells() == self.max as usize
    }

    /// Refuses what no job can do.
    pub(super) fn check(&self) -> Result<()> {
        if self.distinct && self.board.is_drawn() {
            return Err(Error::refused(
                "the symmetries of a `board` are not known; leave out `distinct`, or give a `shape`",
            ));
        }
        Ok(())
    }

    /// Refuses also a board that is too large to go through all its fillings.
    pub(super) fn check_searchable(&self) -> Result<()> {
        let most = Shape::MAX_CELLS;
        if self.cells() > most {
            return Err(Error::refused(format!(
                "{} is too large: it takes 1 to {most} cells to be listed, counted, sampled or \
                 ranked; `prime find` gives one filling of a larger board",
                self.board
            )));
        }
        self.check()
    }

    /// Whether the numbers with these ranks may be neighbours, by no table.
    pub(super) fn suit(&self, a: u32, b: u32) -> bool {
        self.rules.hold(self.numbers.at(a), self.numbers.at(b))
    }

    /// Whether it has prime sums of 1 to N, and no other rule.
    pub(super) fn is_classic(&self) -> bool {
        self.rules == Rules::default() && self.numbers.are_from_one()
    }

    /// Writes the command's option for the numbers.
    pub(super) fn write_numbers(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.numbers.are_from_one() {
            true => write!(f, " -n {}", self.max),
            false => write!(f, " --numbers {}", self.numbers),
        }
    }

    /// Writes the command's options that follow the board and the numbers.
    pub(super) fn write_rules(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.rules)?;
        self.pins().try_for_each(|(cell, number)| write!(f, " --fix {cell}={number}"))?;
        let distinct = if self.distinct { " --distinct" } else { "" };
        write!(f, "{distinct} --method {}", self.method)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.write_option(f)?;
        self.write_numbers(f)?;
        self.write_rules(f)
    }
}
