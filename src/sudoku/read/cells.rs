//! A grid as it was read, with all that its record says of it, and the ways to read one.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::characters::BLANKS;
use super::notation::{CellCode, Notation, Row};
use super::quick;
use crate::simd::portable_zero;
use crate::sudoku::grid::Grid;
use crate::sudoku::puzzle::Kind;
use crate::sudoku::size::Size;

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
    pub sized_by: SizedBy,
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
    pub fn new(notation: Notation, sized_by: SizedBy) -> Self {
        let (name, solution, unread, doubts, refusal) = Default::default();
        Self { notation, sized_by, name, solution, unread, doubts, refusal }
    }
}

/// What gives a grid its size and its symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SizedBy {
    File,
    /// Its own rows or separators.
    Layout,
    /// A format that states them.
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

    pub fn sized_by(&self) -> SizedBy {
        self.own.as_ref().map_or(SizedBy::File, |own| own.sized_by)
    }

    pub fn amend(&mut self, file: &Notation) -> &mut Own {
        Arc::make_mut(self.own.get_or_insert_with(|| Own::new(file.clone(), SizedBy::File).into()))
    }

    /// Whether its cells only stand in for those of a variant format that could not be read.
    pub fn is_void(&self) -> bool {
        self.own
            .as_ref()
            .is_some_and(|own| own.sized_by == SizedBy::Format && own.refusal.is_some())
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

impl Notation {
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
            if self.has_marks {
                values.iter_mut().zip(row).for_each(|(value, &entry)| *value = self.clue(entry));
                cells.marks.extend(row[..self.side].iter().map(|&entry| u32::from(entry)));
            } else {
                values.iter_mut().zip(row).for_each(|(value, &entry)| *value = entry as u8);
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
        self.translate(&mut cells.values).then_some(cells)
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
}
