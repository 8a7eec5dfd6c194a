//! The cells of a grid of any size, and how one file writes them.

use std::hint::select_unpredictable;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::characters::{BLANKS, parse_number, words};
use super::quick;
use super::settings::Settings;
use super::shares::{Share, is_half};
use crate::simd::portable_zero;
use crate::sudoku::grid::Grid;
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

/// A grid or a row. Up to 9×9 it needs no allocation, unless it has something of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cells {
    /// From 1, with 0 for a blank.
    pub values: SmallVec<[u8; 96]>,
    /// The candidates of each cell if it has pencil marks, and else empty.
    pub marks: Vec<u32>,
    pub own: Option<Arc<Own>>,
}

/// What a record says of itself, beyond what its file does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Own {
    /// Its size, its symbols and its rules.
    pub notation: Notation,
    pub source: Source,
    /// What a variant format holds beside the puzzle.
    pub name: Option<String>,
    pub solution: Option<Vec<u8>>,
    /// Keys whose prose is taken to describe the rules that are applied.
    pub unread: Vec<String>,
    pub doubts: Vec<Doubt>,
    /// Why it must not be answered, though it plainly is a record.
    pub refusal: Option<String>,
}

impl Own {
    pub fn new(notation: Notation, source: Source) -> Self {
        let (name, solution, unread, doubts, refusal) = Default::default();
        Self { notation, source, name, solution, unread, doubts, refusal }
    }
}

/// Where a grid has its size and its symbols from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    File,
    /// From its own rows or separators.
    Layout,
    /// From a format that states them.
    Format,
}

/// Something that is not read, and may hide a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Doubt {
    /// As a message names it.
    pub what: String,
    pub fix: String,
}

impl Doubt {
    pub fn of_key(key: &str) -> Self {
        let fix = format!("state the rules, or give --ignore {key} if it has none");
        Self { what: format!("the key {key:?}"), fix }
    }
}

impl Cells {
    #[inline]
    pub fn of(values: &[u8]) -> Self {
        Self { values: SmallVec::from_slice(values), ..Self::default() }
    }

    /// Its own notation, or else that of its `file`.
    #[inline]
    pub fn notation<'a>(&'a self, file: &'a Notation) -> &'a Notation {
        self.own.as_ref().map_or(file, |own| &own.notation)
    }

    pub fn source(&self) -> Source {
        self.own.as_ref().map_or(Source::File, |own| own.source)
    }

    pub fn amend(&mut self, file: &Notation) -> &mut Own {
        Arc::make_mut(self.own.get_or_insert_with(|| Own::new(file.clone(), Source::File).into()))
    }

    /// Whether its cells only stand in for those of a variant format that could not be read.
    pub fn is_void(&self) -> bool {
        self.own.as_ref().is_some_and(|own| own.source == Source::Format && own.refusal.is_some())
    }

    /// Why it must not be answered.
    pub fn refusal(&self, file: &Notation) -> Option<String> {
        let own = self.own.as_ref()?;
        let Kind { size, rules, .. } = &self.notation(file).kind;
        let cause = own.refusal.clone().or_else(|| Some(rules.check(*size).err()?.to_string()))?;
        // A fault is printed as it is, so it spells out the option that an error would name.
        Some(cause.replace("`regions`", "--regions"))
    }

    /// Whether a row, a column or a box has a clue twice.
    pub fn has_clash(&self, file: &Notation) -> bool {
        let (Notation { kind, side, .. }, mut seen) =
            (self.notation(file), [[0u32; Size::MAX_SIDE]; 3]);
        self.values.iter().enumerate().filter(|(_, value)| **value != 0).any(|(at, value)| {
            let units = [at / side, at % side, kind.rules.region_of(kind.size, at)];
            seen.iter_mut().zip(units).any(|(seen, unit)| {
                seen[unit] ^= 1 << value;
                seen[unit] >> value & 1 == 0
            })
        })
    }

    /// Whether it has clues, and they do not clash.
    pub fn is_sound(&self, file: &Notation) -> bool {
        self.blanks() < self.len() && !self.has_clash(file)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn append(&mut self, more: &Self) {
        self.values.extend_from_slice(&more.values);
        if !more.marks.is_empty() {
            self.marks.extend(&more.marks);
        }
    }

    #[inline]
    pub fn blanks(&self) -> usize {
        self.values.iter().map(|&value| u16::from(value == 0)).sum::<u16>().into()
    }

    pub fn is_full(&self) -> bool {
        self.blanks() == 0
    }

    /// Whether it has fewer blanks than a row has cells, as an unfinished answer may.
    pub fn is_nearly_full(&self) -> bool {
        self.blanks().pow(2) < self.len()
    }

    /// Whether it has every clue of `puzzle`.
    pub fn extends(&self, puzzle: &Self) -> bool {
        let keeps = |(&own, &clue): (&u8, &u8)| clue == 0 || clue == own;
        self.len() == puzzle.len() && self.values.iter().zip(&puzzle.values).all(keeps)
    }
}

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

    /// The `count` cells that `entries` are, unless one is none, or there are more or fewer.
    #[inline(always)]
    pub fn cells(
        &self,
        mut entries: impl Iterator<Item = Option<CellCode>>,
        count: usize,
    ) -> Option<Cells> {
        let mut cells = Cells { values: smallvec![0; count], ..Cells::default() };
        for value in &mut cells.values {
            let entry = entries.next()??;
            *value = self.clue(entry);
            if self.has_marks {
                cells.marks.push(entry.into());
            }
        }
        entries.next().is_none().then_some(cells)
    }

    /// The cells that `fields` are, if there are `count`.
    #[inline]
    pub fn fields<'a>(
        &self,
        fields: impl Iterator<Item = &'a [u8]>,
        count: usize,
    ) -> Option<Cells> {
        self.cells(fields.map(|field| self.entry(field)), count)
    }

    /// The grid of as many rows as it has.
    pub fn grid<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Cells {
        let mut cells = Cells { values: smallvec![0; self.len], ..Cells::default() };
        for (values, row) in cells.values.chunks_exact_mut(self.side).zip(rows) {
            values.iter_mut().zip(row).for_each(|(value, &entry)| *value = self.clue(entry));
            if self.has_marks {
                cells.marks.extend(row[..self.side].iter().map(|&entry| u32::from(entry)));
            }
        }
        cells
    }

    /// The `count` cells that `words` are: one to a word, or packed in groups of one size.
    pub fn groups<'a>(
        &self,
        words: impl Iterator<Item = &'a [u8]> + Clone,
        count: usize,
    ) -> Option<Cells> {
        self.fields(words.clone(), count).or_else(|| {
            let width = words.clone().next()?.len();
            let is_even = self.can_pack() && words.clone().all(|word| word.len() == width);
            is_even.then(|| self.fields(words.flat_map(|word| word.chunks(1)), count))?
        })
    }

    /// The grid that `word` is, with nothing between its cells.
    #[inline(always)]
    pub fn packed(&self, word: &[u8]) -> Option<Cells> {
        if self.is_plain {
            return self.plain_grid(word).map(|grid| Cells::of(&grid.0));
        }
        self.other_packed(word)
    }

    fn other_packed(&self, word: &[u8]) -> Option<Cells> {
        if self.has_marks {
            return self.packed_marks(word).or_else(|| self.fields(word.chunks(1), self.len));
        }
        let mut cells = Cells::of((word.len() == self.len && self.can_pack()).then_some(word)?);
        cells.values.iter_mut().for_each(|cell| *cell = self.values[usize::from(*cell)]);
        cells.values.iter().all(|&value| value != NO_CELL).then_some(cells)
    }

    /// As [`packed`](Self::packed), in the plain notation alone.
    #[inline]
    pub fn plain_grid(&self, word: &[u8]) -> Option<Grid> {
        let text = word.try_into().ok().filter(|_| self.is_plain)?;
        let (any, mut grid) = (portable_zero(), Grid::EMPTY);
        quick::convert(any, text, &mut grid);
        (quick::is_grid(any, text, [b'.']) || quick::is_grid(any, text, BLANKS)).then_some(grid)
    }

    /// Pencil marks with a place for each candidate of each cell.
    fn packed_marks(&self, word: &[u8]) -> Option<Cells> {
        let marks = |places: &[u8]| {
            places.iter().zip(1..).try_fold(0, |marks, (&byte, own)| {
                let value = self.cell(byte).filter(|&value| value == 0 || value == own)?;
                Some(marks | (1 << value) >> 1)
            })
        };
        (word.len() == self.packed_len())
            .then(|| self.cells(word.chunks(self.side).map(marks), self.len))?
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
