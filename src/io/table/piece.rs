//! The rows that one task made, column by column.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::Arc;

use strum::VariantArray;

use super::json::Shape;
use super::typed::Stored;
use super::value::{ColumnKind, Value};

/// What a value is taken to weigh beside its bytes.
const BYTES_PER_VALUE: usize = 8;

/// Some rows of a table, from one file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub file: Arc<str>,
    /// The cells of a grid, as far as the first row tells.
    pub cells: usize,
    /// Whether its rows name their own columns, so that another piece of its file may have others.
    pub is_open: bool,
    pub columns: Vec<Cells>,
    /// The line of the record whose row is being added.
    pub line: u64,
    /// For each row, its record's line and about its size.
    rows: Vec<[u64; 2]>,
}

/// Some rows of a piece.
pub(crate) struct Part {
    pub piece: Arc<Piece>,
    pub rows: Range<usize>,
}

/// The values of one column. Those past its end are null.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub name: Arc<str>,
    pub kind: ColumnKind,
    /// Text, or numbers in little-endian order.
    bytes: Vec<u8>,
    /// Twice the end of each value, plus one unless it is null.
    ends: Vec<u64>,
    /// What the values of a JSON column have in common.
    pub shape: Shape,
    /// What the values of a stored column are indices into.
    pub stored: Option<Stored>,
}

impl Cells {
    pub fn new(name: &str, kind: ColumnKind) -> Self {
        let (bytes, ends, shape) = Default::default();
        Self { name: name.into(), kind, bytes, ends, shape, stored: None }
    }

    pub fn of_stored(name: &str, stored: Stored) -> Self {
        Self { stored: Some(stored), ..Self::new(name, ColumnKind::Stored) }
    }

    /// The same column without any value.
    pub fn emptied(&self) -> Self {
        let (name, stored) = (self.name.clone(), self.stored.clone());
        Self { name, stored, shape: self.shape.clone(), ..Self::new("", self.kind) }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        let end = *self.ends.get(row).filter(|&end| end & 1 == 1)?;
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(&self.bytes[(start >> 1) as usize..(end >> 1) as usize])
    }

    /// The row's text, in a column that holds text.
    pub fn text(&self, row: usize) -> Option<&str> {
        str::from_utf8(self.get(row)?).ok()
    }

    #[inline]
    pub fn integer(&self, row: usize) -> Option<i64> {
        self.get(row)?.try_into().ok().map(i64::from_le_bytes)
    }

    #[inline]
    pub fn real(&self, row: usize) -> Option<f64> {
        self.get(row)?.try_into().ok().map(f64::from_le_bytes)
    }

    pub fn boolean(&self, row: usize) -> Option<bool> {
        self.get(row).map(|byte| byte == [1])
    }

    /// Adds a value's bytes, or a null.
    #[inline]
    pub fn push_bytes(&mut self, bytes: Option<&[u8]>) {
        self.bytes.extend_from_slice(bytes.unwrap_or_default());
        self.ends.push((self.bytes.len() as u64) << 1 | u64::from(bytes.is_some()));
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        match value {
            Value::Null => self.push_bytes(None),
            Value::Word(text) | Value::Text(text) => self.push_bytes(Some(text.as_bytes())),
            Value::Integer(number) => self.push_bytes(Some(&number.to_le_bytes())),
            Value::Real(number) => self.push_bytes(Some(&number.to_le_bytes())),
            Value::Boolean(truth) => self.push_bytes(Some(&[truth.into()])),
            Value::Json(text) => {
                self.shape.widen(Shape::of(text));
                self.push_bytes(Some(text.as_bytes()));
            }
        }
    }

    /// Adds nulls, so that the next value is that of `row`.
    pub fn skip_to(&mut self, row: usize) {
        self.ends.resize(row, (self.bytes.len() as u64) << 1);
    }

    /// Makes room for so many `rows` of so many `bytes` each.
    pub fn reserve(&mut self, rows: usize, bytes: usize) {
        self.ends.reserve(rows);
        self.bytes.reserve(rows * bytes);
    }

    #[inline]
    fn weight(&self, row: usize) -> usize {
        match (&self.stored, self.get(row)) {
            (_, None) => 0,
            (None, Some(bytes)) => BYTES_PER_VALUE + bytes.len(),
            (Some(stored), _) => {
                BYTES_PER_VALUE + stored.weight(self.integer(row).unwrap_or(0) as usize)
            }
        }
    }

    /// The places in [`stored`](Self::stored) of these rows.
    pub fn indices(&self, rows: impl Iterator<Item = usize>) -> Vec<u32> {
        rows.map(|row| self.integer(row).unwrap_or(0) as u32).collect()
    }

    fn select(&self, rows: &[usize]) -> Result<Self, String> {
        let mut chosen = self.emptied();
        match &self.stored {
            Some(stored) => {
                chosen.stored = Some(stored.take(&self.indices(rows.iter().copied()))?);
                (0..rows.len()).for_each(|row| chosen.push(Value::Integer(row as i64)));
            }
            None => rows.iter().for_each(|&row| chosen.push_bytes(self.get(row))),
        }
        Ok(chosen)
    }
}

impl Piece {
    pub fn new(file: Arc<str>, cells: usize, columns: Vec<Cells>) -> Self {
        Self { file, cells, columns, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn line(&self, row: usize) -> u64 {
        self.rows[row][0]
    }

    /// About the row's size. It does not depend on which piece the row is in.
    pub fn weight(&self, row: usize) -> usize {
        self.rows[row][1] as usize
    }

    #[inline]
    pub fn end_row(&mut self) {
        let row = self.len();
        let weight: usize = self.columns.iter().map(|column| column.weight(row)).sum();
        self.rows.push([self.line, weight as u64]);
    }

    /// The column of this name, which is most likely the one `at` that place.
    pub fn column(&self, name: &str, at: usize) -> Option<&Cells> {
        let mut likely_first = self.columns.get(at).into_iter().chain(&self.columns);
        likely_first.find(|column| *column.name == *name)
    }

    /// The same columns without any row.
    pub fn emptied(&self) -> Self {
        let columns = self.columns.iter().map(Cells::emptied).collect();
        Self { is_open: self.is_open, ..Self::new(self.file.clone(), self.cells, columns) }
    }

    /// Just these rows. The others' memory is not held.
    pub fn select(&self, rows: &[usize]) -> Result<Self, String> {
        let columns = self.columns.iter().map(|column| column.select(rows));
        Ok(Self {
            columns: columns.collect::<Result<_, _>>()?,
            rows: rows.iter().map(|&row| self.rows[row]).collect(),
            file: self.file.clone(),
            ..*self
        })
    }

    /// Writes it for [`load`](Self::load). It must have no stored column.
    pub fn save(&self, out: &mut impl Write) -> io::Result<()> {
        let mut put = |bytes: &[u8]| {
            out.write_all(&(bytes.len() as u64).to_le_bytes()).and_then(|()| out.write_all(bytes))
        };
        put(self.file.as_bytes())?;
        put(bytemuck::cast_slice(&self.rows))?;
        put(&Vec::from_iter(self.columns.iter().map(|column| column.kind as u8)))?;
        self.columns.iter().try_for_each(|column| {
            put(column.name.as_bytes())?;
            put(&column.bytes)?;
            put(bytemuck::cast_slice(&column.ends))
        })
    }

    pub fn load(from: &mut impl Read) -> io::Result<Self> {
        fn get<T: bytemuck::Pod>(from: &mut impl Read) -> io::Result<Vec<T>> {
            let mut length = [0; 8];
            from.read_exact(&mut length)?;
            let mut items = vec![T::zeroed(); u64::from_le_bytes(length) as usize / size_of::<T>()];
            from.read_exact(bytemuck::cast_slice_mut(&mut items)).map(|()| items)
        }
        let file = String::from_utf8_lossy(&get(from)?).into();
        let (rows, kinds) = (get(from)?, get::<u8>(from)?);
        let column = |&kind: &u8| {
            let kind = ColumnKind::VARIANTS[usize::from(kind)];
            let empty = Cells::new(&String::from_utf8_lossy(&get(from)?), kind);
            Ok(Cells { bytes: get(from)?, ends: get(from)?, ..empty })
        };
        let columns = kinds.iter().map(column).collect::<io::Result<_>>()?;
        Ok(Self { rows, ..Self::new(file, 0, columns) })
    }
}
