//! What the user has said about the input.

use strum::{IntoStaticStr, VariantArray};

use crate::Isa;
use crate::names::names;
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;
use crate::sudoku::symbols::Symbols;

/// The first batch of a run. Smaller ones leave vector lanes idle; larger ones leave workers idle
/// on a short file of hard puzzles.
pub(super) const FIRST_BATCH_RECORDS: usize = 16;

/// A file is refused if none of this many first records is readable.
pub(super) const TRIAL_RECORDS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub format: InputFormat,
    pub column: Option<String>,
    pub solution_column: Option<String>,
    pub size: Option<Size>,
    pub symbols: Option<Symbols>,
    pub rules: Rules,
    /// What is added to every number in a list.
    pub offset: i8,
    /// Keys from which no rule is read.
    pub ignored: Vec<String>,
    /// The records answer the puzzles of another input, so each field is read as a reply.
    pub holds_answers: bool,
    /// As [`Request::moves`].
    pub counts_moves: bool,
    /// A label that the file itself has shown to mean its answers.
    pub answer_label: Option<Vec<u8>>,
}

impl Settings {
    /// The size of every puzzle, if some setting gives it.
    pub fn given_size(&self) -> Option<Size> {
        let of_symbols = || self.symbols.and_then(|symbols| Size::new(symbols.side()).ok());
        self.size.or(self.rules.regions().map(|regions| regions.size())).or_else(of_symbols)
    }

    pub fn ignores(&self, key: &[u8]) -> bool {
        self.ignored.iter().any(|ignored| is_asked(ignored, key))
    }
}

/// Whether `name` is what the user asked for.
pub(super) fn is_asked(asked: &str, name: &[u8]) -> bool {
    name.eq_ignore_ascii_case(asked.trim().as_bytes())
}

/// What a job needs of its records.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    /// Whether records keep their names, and the solutions that stand beside them.
    pub details: bool,
    /// With `details`: whether no solution may be missed. Records then wait for solutions that
    /// are stored further on.
    pub solutions: bool,
    /// With `details`: whether records keep their text, and a table's all their fields.
    pub fields: bool,
    /// Whether a record without an answer has a wrong one. The input sets it, if it names their column.
    pub requires_answers: bool,
    /// Whether a player's moves and struck candidates count as part of the puzzle.
    pub moves: bool,
    /// Whether a puzzle that may have rules which were not read is answered, unique or not.
    pub takes_doubtful: bool,
    /// The size to which batches of plain lines grow; other batches get about as many records.
    /// Smaller ones cost more hand-overs on easy puzzles; larger ones fall out of the L2 cache
    /// between reading, parsing and writing.
    pub max_batch_bytes: usize,
    pub isa: Isa,
    /// Whether to take the fast path. It changes no record, and a trial is too short to gain by it.
    pub uses_moulds: bool,
}

impl Request {
    /// For a few records that the reader looks at itself.
    pub(super) fn trial() -> Self {
        Self { details: true, uses_moulds: false, ..Self::default() }
    }
}

impl Default for Request {
    fn default() -> Self {
        Self {
            details: false,
            solutions: false,
            fields: false,
            requires_answers: false,
            moves: false,
            takes_doubtful: false,
            max_batch_bytes: 128 << 10,
            isa: Isa::Portable,
            uses_moulds: true,
        }
    }
}

/// A family of file formats.
///
/// ```
/// use gridmill::sudoku::InputFormat;
///
/// assert_eq!("blocks".parse::<InputFormat>()?, InputFormat::Blocks);
/// assert_eq!(InputFormat::default().to_string(), "auto");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum InputFormat {
    /// Found from each file's content.
    #[default]
    Auto,
    /// A puzzle on each line.
    Lines,
    /// CSV, TSV and the like, with a puzzle in each row.
    Table,
    /// A row of the grid on each line. A row of empty cells is part of a puzzle.
    Blocks,
    /// As `Blocks`, but a row of empty cells after each puzzle only separates.
    SeparatedBlocks,
    /// JSON, JSON Lines, or lists in another notation.
    Json,
    /// OpenSudoku XML.
    Xml,
    /// The constraints of one puzzle for Interactive Sudoku Solver, on any number of lines.
    Iss,
}

names!(InputFormat, "input format");
