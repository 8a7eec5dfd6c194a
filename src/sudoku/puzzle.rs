//! A grid of any size, with its rules.

use std::fmt;
use std::sync::LazyLock;

use super::grid::{Grid, count_clues};
use super::rules::{Rules, Unit, iss};
use super::size::Size;
use super::symbols::Symbols;
use crate::io::Buffer;
use crate::{Error, Result};

/// What the puzzles of one page share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub size: Size,
    pub symbols: Symbols,
    /// All that hold.
    pub rules: Rules,
    /// Those of them that the record itself states, and that are written back with it.
    pub stated: Rules,
}

/// What a [`Grid`] is.
pub(crate) static PLAIN: LazyLock<Kind> = LazyLock::new(Kind::plain);

impl Kind {
    /// Refuses symbols or rules that do not fit the size.
    pub fn new(size: Size, symbols: Symbols, rules: Rules) -> Result<Self> {
        rules.check(size)?;
        if symbols.side() != size.side() {
            let (count, side) = (symbols.side(), size.side());
            return Err(Error::refused(format!(
                "`symbols` has {count}; a {size} grid needs {side}"
            )));
        }
        Ok(Self { size, symbols, rules, stated: Rules::new() })
    }

    /// This kind, for a record that states rules of its `own` as well.
    pub fn stating(&self, own: &Rules) -> Result<Self> {
        let rules = self.rules.and(own)?;
        rules.check(self.size)?;
        Ok(Self { rules, stated: self.stated.and(own)?, ..*self })
    }

    /// This kind of a record, under the rules of some `flags` as well.
    pub fn with_flags(&self, flags: &Rules) -> Result<Self> {
        let rules = flags.and(&self.rules)?;
        rules.check(self.size).map(|()| Self { rules, ..self.clone() })
    }

    /// How a puzzle of this kind is written on a line, if it has rules of its own: as an ISS string,
    /// unless that has no words for them.
    pub fn iss_string(
        &self,
        cells: &[u8],
        marks: Option<&[u32]>,
    ) -> Option<Result<String, String>> {
        let of_clues = || cells.iter().map(|&value| marks_of(self.size, value)).collect();
        let write =
            || iss::write(self.size, &self.stated, &marks.map_or_else(of_clues, <[u32]>::to_vec));
        (!self.stated.is_classic()).then(write)
    }

    /// What a [`Grid`] is.
    pub fn plain() -> Self {
        let (size, symbols) = (Size::NINE, Symbols::usual(Size::NINE));
        Self { size, symbols, rules: Rules::new(), stated: Rules::new() }
    }

    /// `cells` must fit the size.
    pub fn puzzle(&self, cells: &[u8]) -> Puzzle {
        Puzzle { kind: self.clone(), cells: cells.to_vec(), marks: None }
    }

    /// Whether the 9×9 kernel knows these rules.
    pub fn is_classic_nine(&self) -> bool {
        self.size == Size::NINE && self.rules.is_classic()
    }
}

/// A puzzle or a solution of any [`Size`], under any [`Rules`], with pencil marks if it has them.
///
/// A cell holds a value from 1 to the side, or 0 for a blank. It parses from any text that holds
/// one puzzle, and its clues print as one line in its [`Symbols`]. If that text stated rules, such as
/// cages, it prints [with them](Self::to_iss) until it is full. For classic 9×9 puzzles, [`Grid`] is
/// smaller and faster.
///
/// ```
/// use gridmill::sudoku::{Puzzle, Rules, Size};
///
/// let mut cells = vec![0; 16];
/// cells[1] = 4;
/// let puzzle = Puzzle::new(Size::new(4)?, Rules::new(), cells)?.with_symbols("A-D".parse()?)?;
/// assert_eq!(puzzle.to_string(), ".D..............");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    pub(crate) kind: Kind,
    pub(crate) cells: Vec<u8>,
    pub(crate) marks: Option<Vec<u32>>,
}

impl Puzzle {
    /// The puzzle with these cells, row by row, written in the [usual](Symbols::usual) symbols.
    pub fn new(size: Size, rules: Rules, cells: Vec<u8>) -> Result<Self> {
        check_cells(size, &cells, size.side() as u8)?;
        Ok(Self { kind: Kind::new(size, Symbols::usual(size), rules)?, cells, marks: None })
    }

    /// The puzzle with these pencil marks: bit `v - 1` says that a cell may hold the value `v`.
    /// A cell with one mark is a clue.
    pub fn from_marks(size: Size, rules: Rules, marks: Vec<u32>) -> Result<Self> {
        check_cells(size, &marks, size.all_marks())?;
        let cells = marks.iter().copied().map(clue_of).collect();
        Ok(Self { marks: Some(marks), ..Self::new(size, rules, cells)? })
    }

    /// Sets how it prints.
    pub fn with_symbols(self, symbols: Symbols) -> Result<Self> {
        let Kind { size, rules, stated, .. } = self.kind;
        Ok(Self { kind: Kind { stated, ..Kind::new(size, symbols, rules)? }, ..self })
    }

    /// Adds `rules` to those that it has.
    pub fn with_rules(self, rules: &Rules) -> Result<Self> {
        Ok(Self { kind: self.kind.with_flags(rules)?, ..self })
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.kind.size
    }

    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.kind.rules
    }

    /// Whether its own text stated some of its rules, as that of a killer does.
    pub fn states_rules(&self) -> bool {
        !self.kind.stated.is_classic()
    }

    /// How it prints.
    pub fn symbols(&self) -> Symbols {
        self.kind.symbols
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The number of cells that are not blank.
    pub fn clues(&self) -> usize {
        count_clues(&self.cells)
    }

    /// The pencil marks of each cell, as [`from_marks`](Self::from_marks) takes them.
    pub fn marks(&self) -> Option<&[u32]> {
        self.marks.as_deref()
    }

    /// The puzzle with all its rules, as a constraint string of Interactive Sudoku Solver. It refuses
    /// the few rules that those have no words for.
    ///
    /// ```
    /// use gridmill::sudoku::{Puzzle, Rules, Size, Variant};
    ///
    /// let rules = Rules::new().with_variant(Variant::AntiKing);
    /// assert_eq!(Puzzle::new(Size::new(6)?, rules, vec![0; 36])?.to_iss()?, ".Shape~6x6.AntiKing");
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn to_iss(&self) -> Result<String> {
        iss::write(self.size(), self.rules(), &self.candidates()).map_err(Error::Refused)
    }

    /// Whether it is a full grid that keeps all its rules. This takes no search, and trusts none.
    pub fn is_solved(&self) -> bool {
        let (size, rules) = (self.size(), self.rules());
        let is_full = |unit: &Unit| {
            (1..=size.side() as u8)
                .all(|value| unit.cells.iter().any(|&cell| self.cells[cell] == value))
        };
        rules.units(size).iter().all(is_full) && rules.breach(size, &self.cells).is_none()
    }

    /// What each cell may hold.
    pub(crate) fn candidates(&self) -> Vec<u32> {
        let of_clues = || self.cells.iter().map(|&value| marks_of(self.size(), value)).collect();
        self.marks.clone().unwrap_or_else(of_clues)
    }

    /// The same cells as a [`Grid`], if it is a classic 9×9 without pencil marks.
    pub fn to_grid(&self) -> Option<Grid> {
        let cells = self.cells.as_slice().try_into().ok();
        cells.filter(|_| self.kind.is_classic_nine() && self.marks.is_none()).map(Grid)
    }
}

/// The candidates of a cell that holds `value`, or is blank.
#[inline]
pub(crate) fn marks_of(size: Size, value: u8) -> u32 {
    if value == 0 { size.all_marks() } else { 1 << (value - 1) }
}

/// The value of a cell with exactly one pencil mark, or else 0.
pub(crate) fn clue_of(marks: u32) -> u8 {
    if marks.is_power_of_two() { marks.trailing_zeros() as u8 + 1 } else { 0 }
}

fn check_cells<T: PartialOrd + fmt::Display>(size: Size, cells: &[T], most: T) -> Result<()> {
    if cells.len() != size.cells() {
        let (count, wanted) = (cells.len(), size.cells());
        return Err(Error::refused(format!("{count} cells; a {size} sudoku has {wanted}")));
    }
    match cells.iter().position(|cell| *cell > most) {
        Some(cell) => {
            let (name, value) = (size.cell_name(cell), &cells[cell]);
            Err(Error::refused(format!("{name} is {value}; a {size} sudoku allows {most} at most")))
        }
        None => Ok(()),
    }
}

impl AsRef<[u8]> for Puzzle {
    fn as_ref(&self) -> &[u8] {
        &self.cells
    }
}

impl From<Grid> for Puzzle {
    fn from(grid: Grid) -> Self {
        Self { kind: Kind::plain(), cells: grid.cells().to_vec(), marks: None }
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_blanks = self.cells.contains(&0);
        if let Some(Ok(text)) =
            has_blanks.then(|| self.kind.iss_string(&self.cells, self.marks())).flatten()
        {
            return f.pad(&text);
        }
        let mut line = Buffer::default();
        self.kind.symbols.spell(&self.cells, b'.', &mut line);
        f.pad(&String::from_utf8_lossy(line.as_slice()))
    }
}
