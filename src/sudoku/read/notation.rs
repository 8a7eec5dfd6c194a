//! How one file writes a cell, and which of its words look like grids.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::characters::{BLANKS, parse_number, words};
use super::settings::Settings;
use super::shares::{Share, is_half};
use crate::sudoku::puzzle::{Kind, clue_of};
use crate::sudoku::size::Size;
use crate::sudoku::symbols::Spelling;

/// Words that programs and spreadsheets write for a blank.
pub(super) const BLANK_WORDS: [&[u8]; 12] = [
    b"-1",
    b"-1.0",
    b"null",
    b"None",
    b"NaN",
    b"nan",
    b"NA",
    b"NULL",
    b"nil",
    b"Nothing",
    b"undefined",
    b"<NA>",
];
const NO_CELL: u8 = u8::MAX;
/// The shortest piece of a grid. A date has ten characters, and most ids have fewer.
pub(super) const MIN_PIECE: usize = 12;

/// A cell as it was written: its value, or in a file of pencil marks its candidates, as bits.
pub(super) type CellCode = u16;
/// A row of any size. Its end is unused.
pub(super) type Row = [CellCode; Size::MAX_SIDE];

/// The size of some grids, the way in which their cells are written, and what the user said of them.
#[derive(Clone, Debug)]
pub(crate) struct Notation {
    pub kind: Kind,
    pub settings: Arc<Settings>,
    pub has_marks: bool,
    pub side: usize,
    /// The cells of a grid.
    pub len: usize,
    /// 9×9 in digits, which the vector code reads.
    pub is_plain: bool,
    has_letters: bool,
    /// The lowest number, if cells are numbers and not single characters.
    first_number: Option<u8>,
    values: [u8; 256],
    /// The same for a character that is a whole field, and so has the offset.
    field_values: [u8; 256],
}

impl PartialEq for Notation {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Notation {}

impl Notation {
    /// With clues, and `0` for a blank unless it is a symbol.
    pub fn usual(kind: Kind, settings: &Arc<Settings>) -> Self {
        Self::new(kind, false, true, settings)
    }

    /// `0` is a blank if `blank_zero` is set and it is no symbol.
    pub fn new(kind: Kind, has_marks: bool, blank_zero: bool, settings: &Arc<Settings>) -> Self {
        let (side, mut values) = (kind.size.side(), [NO_CELL; 256]);
        BLANKS.iter().for_each(|&blank| values[usize::from(blank)] = 0);
        values[usize::from(b'0')] = if blank_zero { 0 } else { NO_CELL };
        let symbols = || (1..=side as u8).map(|value| (kind.symbols.bytes_of(value), value));
        // The other case comes first, so that symbols which differ only by it stay apart.
        for ([symbol, _], value) in symbols().filter(|(text, _)| text[0].is_ascii_alphabetic()) {
            values[usize::from(symbol ^ 0x20)] = value;
        }
        for ([symbol, _], value) in symbols().filter(|(text, _)| text[1] == 0) {
            values[usize::from(symbol)] = value;
        }
        let mut field_values = values;
        for digit in b'0'..=b'9' {
            let shifted = digit
                .checked_add_signed(settings.offset.saturating_neg())
                .filter(u8::is_ascii_digit);
            field_values[usize::from(digit)] =
                shifted.map_or(NO_CELL, |own| values[usize::from(own)]);
        }
        Self {
            settings: settings.clone(),
            field_values,
            is_plain: side == 9 && kind.symbols == Kind::plain().symbols && !has_marks,
            has_letters: symbols().any(|(text, _)| text[0].is_ascii_alphabetic()),
            first_number: match *kind.symbols.spelling() {
                Spelling::Numbers { first, .. } => Some(first),
                Spelling::Characters(_) => None,
            },
            len: side * side,
            side,
            has_marks,
            values,
            kind,
        }
    }

    #[inline(always)]
    pub fn cell(&self, byte: u8) -> Option<u8> {
        Some(self.values[usize::from(byte)]).filter(|&value| value != NO_CELL)
    }

    #[inline(always)]
    pub fn is_cell(&self, byte: u8) -> bool {
        self.cell(byte).is_some()
    }

    /// Puts each character's value in its place, and says whether all were cells.
    #[inline]
    pub fn translate(&self, text: &mut [u8]) -> bool {
        text.iter_mut().for_each(|cell| *cell = self.values[usize::from(*cell)]);
        text.iter().fold(0, |most, &value| value.max(most)) != NO_CELL
    }

    pub fn count_cells(&self, text: &[u8]) -> usize {
        text.iter().filter(|&&byte| self.is_cell(byte)).count()
    }

    pub fn count_clues(&self, text: &[u8]) -> usize {
        text.iter().filter(|&&byte| self.cell(byte) > Some(0)).count()
    }

    /// Whether a cell is one character, so that cells need nothing between them.
    pub fn can_pack(&self) -> bool {
        self.first_number.is_none()
    }

    /// The cell that is a whole field of a table, or a whole item of a list.
    #[inline(always)]
    pub fn field_cell(&self, field: &[u8]) -> Option<u8> {
        match *select_unpredictable(field.is_empty(), &b"."[..], field) {
            [b' '] => Some(0),
            [byte] => Some(self.field_values[usize::from(byte)]).filter(|&value| value != NO_CELL),
            _ => self.spelled_cell(field),
        }
    }

    fn spelled_cell(&self, field: &[u8]) -> Option<u8> {
        match *field {
            [b'0'..=b'9', ..] => {
                let offset = self.settings.offset;
                let is_number = !field[1].is_ascii_digit() || !self.can_pack() || offset != 0;
                match whole_number(field)?.checked_add_signed(offset.saturating_neg())? {
                    digit @ ..10 if is_number => self.cell(b'0' + digit),
                    number => {
                        Some(number + 1 - self.first_number?).filter(|&v| v <= self.side as u8)
                    }
                }
            }
            // As wide as a number of two digits.
            [first, second] if first == second && !self.can_pack() => self.cell(first),
            _ => BLANK_WORDS.contains(&field).then_some(0),
        }
    }

    /// The cell that a whole field is. Among pencil marks, it may list candidates.
    #[inline(always)]
    pub fn entry(&self, field: &[u8]) -> Option<CellCode> {
        if self.has_marks {
            self.candidates(field)
        } else {
            self.field_cell(field).map(CellCode::from)
        }
    }

    fn candidates(&self, field: &[u8]) -> Option<CellCode> {
        match self.field_cell(field) {
            Some(0) => Some(self.kind.size.all_marks() as CellCode),
            Some(value) => Some(1 << (value - 1)),
            // Forums put a star on the cells of a pattern.
            None => field.iter().filter(|&&byte| byte != b'*').try_fold(0, |marks, &byte| {
                let mark = 1 << self.cell(byte)?.checked_sub(1)?;
                (marks & mark == 0).then_some(marks | mark)
            }),
        }
    }

    /// The clue of an entry, or 0.
    #[inline(always)]
    pub fn clue(&self, entry: CellCode) -> u8 {
        if self.has_marks { clue_of(entry.into()) } else { entry as u8 }
    }

    /// The length of a grid that is one word.
    pub fn packed_len(&self) -> usize {
        if self.has_marks { self.len * self.side } else { self.len }
    }

    /// A shorter word is taken for a row, an id or a note, however many digits it has. For 9×9, 25.
    pub fn min_grid_like(&self) -> usize {
        /// Less of a large grid could be a checksum.
        const OF_GRID: Share = Share(3, 10);
        let nearly_three_rows = 3 * self.side - 2;
        nearly_three_rows.max(OF_GRID.of(self.len)).max(MIN_PIECE)
    }

    /// About the fewest clues of a puzzle that people set. For 9×9 it is the proven 17.
    pub fn fewest_clues(&self) -> usize {
        2 * self.side - 1
    }

    /// Whether `word` is a grid or what is left of one.
    pub fn is_grid_like(&self, word: &[u8]) -> bool {
        /// A ruler lacks them, though it may hold a number.
        const MIN_CLUES: usize = 4;
        /// Typing errors spoil fewer of its characters than a word or a random id has strange ones.
        const CELLS: Share = Share(4, 5);
        word.len() >= self.min_grid_like() && {
            let cells = self.count_cells(word);
            // Hexadecimal checksums are mostly digits too.
            let is_checksum = matches!(word.len(), 32 | 40 | 64)
                && cells < word.len()
                && word.iter().all(u8::is_ascii_hexdigit);
            let is_uuid = word.len() == 36 && [8, 13, 18, 23].iter().all(|&at| word[at] == b'-');
            let is_whole = cells == self.len && (self.is_plain || word[0] != b'-');
            let has_clues = self.count_clues(word) >= MIN_CLUES;
            CELLS.is_reached(cells, word.len())
                && (is_whole || has_clues && !is_checksum && !is_uuid)
        }
    }

    pub fn has_grid_like(&self, text: &[u8]) -> bool {
        text.len() >= self.min_grid_like() && words(text).any(|word| self.is_grid_like(word))
    }

    /// Whether `word` is written for people, and not made of cells.
    pub fn is_wordy(&self, word: &[u8]) -> bool {
        let is_spelled = || word.len() < self.side && word.iter().all(u8::is_ascii_alphabetic);
        !is_half(self.count_cells(word), word.len())
            || self.has_letters && matches!(word, [_, b'a'..=b'z', _, ..]) && is_spelled()
    }

    /// Whether `row` counts up from 0 or 1, as the numbers of the columns do.
    pub fn is_numbering(&self, row: &Row) -> bool {
        let counts_from =
            |from| row[..self.side].iter().zip(from..).all(|(&own, n)| self.clue(own) == n);
        counts_from(0) || counts_from(1)
    }

    /// A grid as a message calls it.
    pub fn sudoku(&self) -> String {
        if self.side == 9 { "a sudoku".into() } else { format!("this {} sudoku", self.kind.size) }
    }

    /// How a cell is to be written.
    pub fn advice(&self) -> String {
        let symbols = if self.is_plain { "1-9".into() } else { self.kind.symbols.to_string() };
        let zero = if self.cell(b'0') == Some(0) { "0 or " } else { "" };
        format!("write {symbols} for a clue, and {zero}'.' for a blank")
    }
}

/// A number below 100, also as a float: a column with gaps becomes one of floats in pandas and R,
/// and NumPy saves all numbers as floats.
fn whole_number(field: &[u8]) -> Option<u8> {
    if field.len() <= 2 {
        return parse_number(field).map(|number| number as u8);
    }
    let float: f64 =
        str::from_utf8(field).ok().filter(|text| text.contains(['.', '+']))?.parse().ok()?;
    (float.fract() == 0.0 && float < 100.0).then_some(float as u8)
}
