//! Writes grids of any size and pencil marks, as one line or as ruled rows.

use super::page::{Page, Slot};
use crate::io::Buffer;
use crate::io::text::{csv_field, json_string};
use crate::sudoku::grid::spell_digits;
use crate::sudoku::puzzle::{Kind, PLAIN};
use crate::sudoku::symbols::Spelling;
use crate::sudoku::{Grid, Size};

/// The cells of a 9×9 grid, and quotes.
pub(super) const DIGITS_BYTES: usize = 83;

/// What a line is written into.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Text,
    Csv,
    Json,
}

/// Writes the grids of one kind.
#[derive(Clone, Copy)]
pub(crate) struct Speller<'a> {
    kind: &'a Kind,
    setting: Setting,
    blank: u8,
    /// Whether the symbols are `1` to `9`.
    is_plain: bool,
    /// Whether the symbols are letters and digits, which no setting needs to escape.
    is_harmless: bool,
    has_no_rules: bool,
}

impl<'a> Speller<'a> {
    pub fn new(kind: &'a Kind) -> Self {
        let is_plain = kind.symbols == PLAIN.symbols;
        let is_harmless = is_plain
            || match kind.symbols.spelling() {
                Spelling::Characters(table) => {
                    table[1..=kind.size.side()].iter().all(u8::is_ascii_alphanumeric)
                }
                Spelling::Numbers { separator, .. } => *separator == b' ',
            };
        let has_no_rules = kind.stated.is_classic();
        Self { kind, setting: Setting::Text, blank: b'.', is_plain, is_harmless, has_no_rules }
    }

    /// Makes each line a CSV field.
    pub fn for_csv(self) -> Self {
        Self { setting: Setting::Csv, ..self }
    }

    /// Makes each line a JSON string.
    pub fn for_json(self) -> Self {
        Self { setting: Setting::Json, ..self }
    }

    /// Writes a line's blanks as `0`, unless that is a symbol.
    pub fn with_zeros(self) -> Self {
        let is_symbol = self.values().any(|value| self.kind.symbols.bytes_of(value) == [b'0', 0]);
        Self { blank: if is_symbol { b'.' } else { b'0' }, ..self }
    }

    fn values(&self) -> impl Iterator<Item = u8> + use<> {
        1..=self.kind.size.side() as u8
    }

    /// Writes cells, with no line end.
    #[inline(always)]
    pub fn line(&self, cells: &[u8], out: &mut Buffer) {
        match self.put_digits(cells, out.spare(DIGITS_BYTES)) {
            Some(length) => out.advance(length),
            None => self.any_line(cells, out),
        }
    }

    /// Puts the same at the start of `room`, if they are 81 digits. Gives its length.
    #[inline(always)]
    pub fn put_digits(&self, cells: &[u8], room: &mut [u8]) -> Option<usize> {
        let cells = cells.try_into().ok().filter(|_| self.is_plain)?;
        let (room, quotes) =
            (&mut room[..DIGITS_BYTES], usize::from(self.setting == Setting::Json));
        (room[0], room[DIGITS_BYTES - 1]) = (b'"', b'"');
        spell_digits(cells, self.blank, &mut room[quotes..]);
        Some(81 + 2 * quotes)
    }

    /// Whether a puzzle's cells say all that its record states.
    #[inline(always)]
    pub fn has_no_rules(&self) -> bool {
        self.has_no_rules
    }

    /// Writes a puzzle with no line end. If it cannot be written whole, it writes nothing and says why.
    #[inline(always)]
    pub fn puzzle(
        &self,
        cells: &[u8],
        marks: Option<&[u32]>,
        out: &mut Buffer,
    ) -> Result<(), String> {
        match marks {
            _ if !self.has_no_rules => return self.with_rules(cells, marks, out),
            Some(marks) => self.marks(marks, out),
            None => self.line(cells, out),
        }
        Ok(())
    }

    #[cold]
    fn with_rules(
        &self,
        cells: &[u8],
        marks: Option<&[u32]>,
        out: &mut Buffer,
    ) -> Result<(), String> {
        let text = self.kind.iss_string(cells, marks).transpose()?.unwrap_or_default();
        out.push(if self.setting == Setting::Json { json_string(&text) } else { text }.as_bytes());
        Ok(())
    }

    /// The same for a record's puzzle. It writes nothing for one that is unreadable.
    #[inline(always)]
    pub fn record(&self, page: &Page, slot: Slot, out: &mut Buffer) -> Result<(), String> {
        page.cells(slot).map_or(Ok(()), |cells| self.puzzle(cells, page.marks(slot), out))
    }

    /// Writes pencil marks, with a place for each symbol in each cell.
    pub fn marks(&self, marks: &[u32], out: &mut Buffer) {
        self.any_line(&Vec::from_iter(places_of(marks, self.kind.size)), out);
    }

    fn any_line(&self, cells: &[u8], out: &mut Buffer) {
        let write = |out: &mut Buffer| self.kind.symbols.spell(cells, self.blank, out);
        match self.setting {
            Setting::Json if self.is_harmless => {
                out.push(b"\"");
                write(out);
                out.push(b"\"");
            }
            setting if self.is_harmless || setting == Setting::Text => write(out),
            setting => {
                let mut line = Buffer::default();
                write(&mut line);
                let line = String::from_utf8_lossy(line.as_slice());
                out.push(
                    match setting {
                        Setting::Json => json_string(&line),
                        _ => csv_field(&line.replace('\t', " ")).into_owned(),
                    }
                    .as_bytes(),
                );
            }
        }
    }

    /// Writes cells as rows, with rules between the boxes.
    pub fn ruled(&self, cells: &[u8], out: &mut Buffer) {
        if let Ok(cells) = cells.try_into()
            && self.is_plain
            && self.kind.rules.has_boxes()
        {
            return ruled_nine(&Grid(cells), out);
        }
        let symbols = &self.kind.symbols;
        match symbols.width() {
            1 => self.rows(1, out, |cell, room| room[0] = symbols.bytes_of(cells[cell])[0]),
            _ => self.rows(2, out, |cell, room| match symbols.bytes_of(cells[cell]) {
                [only, 0] => room[1] = only,
                both => room.copy_from_slice(&both),
            }),
        }
    }

    /// Like [`record`](Self::record), as rows. Pencil marks are a list in each cell.
    pub fn ruled_record(&self, page: &Page, slot: Slot, out: &mut Buffer) {
        match page.marks(slot) {
            Some(marks) => self.ruled_marks(marks, out),
            None => page.cells(slot).into_iter().for_each(|cells| self.ruled(cells, out)),
        }
    }

    /// Writes rows with a list in each cell.
    pub fn ruled_marks(&self, marks: &[u32], out: &mut Buffer) {
        let list = |&marks: &u32| {
            let marked = self.values().filter(|&value| is_marked(marks, value));
            let texts: Vec<_> = marked.map(|value| self.kind.symbols.text_of(value)).collect();
            if marks == 0 {
                "-".to_owned()
            } else {
                texts.join(if self.kind.symbols.width() > 1 { "," } else { "" })
            }
        };
        let lists: Vec<_> = marks.iter().map(list).collect();
        let width = lists.iter().map(String::len).max().unwrap_or(1);
        self.rows(width, out, |cell, room| {
            room[..lists[cell].len()].copy_from_slice(lists[cell].as_bytes());
        });
    }

    /// `fill` writes a cell into its `width` of spaces. Jigsaw regions get no rules.
    #[inline]
    fn rows(&self, width: usize, out: &mut Buffer, fill: impl Fn(usize, &mut [u8])) {
        let (side, has_boxes) = (self.kind.size.side(), self.kind.rules.has_boxes());
        let (high, wide) =
            Size::boxes(self.kind.size).filter(|_| has_boxes).unwrap_or((side, side));
        // A box's part of a row, and the `| ` after it.
        let pitch = wide * (width + 1) + 2;
        let (boxes, mut cell) = (side / wide, 0);
        let length = boxes * pitch - 2;
        for band in 0..side / high {
            for row in usize::from(band == 0)..=high {
                let (line, is_rule) = (out.spare(length + 2), row == 0);
                line.fill(if is_rule { b'-' } else { b' ' });
                for start in (0..boxes).map(|k| k * pitch) {
                    line[start + pitch - 2] = if is_rule { b'+' } else { b'|' };
                    for column in (0..wide).filter(|_| !is_rule) {
                        fill(cell, &mut line[start + column * (width + 1)..][..width]);
                        cell += 1;
                    }
                }
                let end = line[..length - 1].trim_ascii_end().len();
                line[end] = b'\n';
                out.advance(end + 1);
            }
        }
    }
}

/// What [`Speller::rows`] writes for 9×9 digits, several times as fast.
fn ruled_nine(grid: &Grid, out: &mut Buffer) {
    const RULE: &[u8; ROW] = b"------+-------+------\n";
    const ROW: usize = 22;
    // A space after each cell, and one more cell, so that every three can be moved as a word.
    let mut spaced = [[b' '; 2]; 82];
    for (pair, byte) in spaced.iter_mut().zip(grid.text(b'.')) {
        *pair = (u16::from(byte) | u16::from(b' ') << 8).to_le_bytes();
    }
    let (spaced, text) = (spaced.as_flattened(), out.spare(11 * ROW + 2));
    for row in 0..9 {
        let line = &mut text[(row + row / 3) * ROW..];
        for nth in 0..2 {
            line[8 * nth..][..8].copy_from_slice(&spaced[18 * row + 6 * nth..][..8]);
            line[8 * nth + 6..][..2].copy_from_slice(b"| ");
        }
        line[16..][..8].copy_from_slice(&spaced[18 * row + 12..][..8]);
        line[ROW - 1] = b'\n';
    }
    for row in [3, 7] {
        text[row * ROW..][..ROW].copy_from_slice(RULE);
    }
    out.advance(11 * ROW);
}

/// For each value of each cell: that value if it is marked, and else 0.
pub(super) fn places_of(marks: &[u32], size: Size) -> impl Iterator<Item = u8> {
    let places = move |&marks: &u32| {
        (1..=size.side() as u8).map(move |value| value * u8::from(is_marked(marks, value)))
    };
    marks.iter().flat_map(places)
}

#[inline(always)]
pub(crate) fn push_all<const N: usize>(out: &mut Buffer, parts: [&str; N]) {
    for part in parts {
        out.push(part.as_bytes());
    }
}

fn is_marked(marks: u32, value: u8) -> bool {
    marks >> (value - 1) & 1 == 1
}
