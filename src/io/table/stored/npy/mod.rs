//! Reads NumPy's `.npy` files: a header, and then the numbers or strings of one array.

mod header;

use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{
    ArrayRef, BooleanArray, FixedSizeListArray, PrimitiveArray, RecordBatch, StringArray,
};
use arrow_buffer::MutableBuffer;
use arrow_schema::{ArrowError, Field};
use npyz::{Endianness, Order, TypeChar, TypeStr};

use super::bytes::ByteRange;
use super::guard::{MOST_UNPACKED_BYTES, too_large};
use super::rows::{MOST_BATCH_ROWS, RowSource};
pub(super) use header::Header;

const NAME: &str = "NumPy";
/// The most of the file that a batch takes, and so the limit of a row.
const BATCH_BYTES: u64 = 4 << 20;

/// How an array is taken as a table: its axes are rows, then columns, then the items of a field.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    /// Without it, the array is one row.
    pub has_rows: bool,
    /// With several, the axis after the rows is theirs.
    pub columns: usize,
}

/// Reads an array as a table, whose columns have no names.
pub(crate) struct NpyReader {
    items: Items,
    item: TypeStr,
    item_bytes: usize,
    columns: usize,
    /// The shape of one field.
    field: Vec<u64>,
    rows: u64,
    rows_read: u64,
}

enum Items {
    ByRows(Box<dyn Read + Send>),
    /// In Fortran's order, with where the run of each item of a row through all rows starts.
    ByColumns(ByteRange, Vec<u64>),
}

pub(super) fn damaged(cause: impl Display) -> String {
    super::guard::damaged(NAME, cause)
}

impl NpyReader {
    /// `axes` is told the shape, and whether the items are strings.
    pub fn new(
        mut file: ByteRange,
        axes: impl FnOnce(&[u64], bool) -> Result<Axes, String>,
    ) -> Result<Self, String> {
        let header = Header::read(&mut file)?;
        header.item()?;
        let (axes, body) =
            (axes(header.shape(), header.has_strings())?, file.part(header.bytes, u64::MAX));
        Self::after(&header, axes, file.len(), Box::new(file), Some(body))
    }

    /// Reads the `rest` of a file of this `length`. Without a `body` that can be read at any place,
    /// an array in Fortran's order is held in memory.
    pub(super) fn after(
        header: &Header,
        Axes { has_rows, columns }: Axes,
        length: u64,
        mut rest: Box<dyn Read + Send>,
        body: Option<ByteRange>,
    ) -> Result<Self, String> {
        let (item, item_bytes) = header.item()?;
        let (rows, inner) = header.shape().split_at(usize::from(has_rows));
        let (rows, width) = (
            rows.first().map_or(1, |&rows| rows),
            inner.iter().copied().fold(1, u64::saturating_mul),
        );
        let (row_bytes, stored) =
            (width.saturating_mul(item_bytes as u64), length.saturating_sub(header.bytes));
        if row_bytes > BATCH_BYTES || row_bytes == 0 {
            let limit = BATCH_BYTES >> 20;
            return Err(format!(
                "its rows take {row_bytes} bytes each; the limit is {limit} MiB, and a puzzle takes some"
            ));
        } else if rows.checked_mul(row_bytes) != Some(stored) {
            return Err(damaged(format!(
                "{stored} bytes follow the header of {rows} rows of {row_bytes}"
            )));
        }
        let strides = &header.fields.strides()[usize::from(has_rows)..];
        let run = |mut nth: u64| {
            let steps = inner.iter().zip(strides).rev().map(|(length, stride)| {
                let step = nth % length * stride;
                nth /= length;
                step
            });
            steps.sum::<u64>() * item_bytes as u64
        };
        let items = match (header.fields.order(), body) {
            (Order::C, _) => Items::ByRows(rest),
            (_, Some(body)) => Items::ByColumns(body, (0..width).map(run).collect()),
            _ if stored > MOST_UNPACKED_BYTES => {
                let cause = too_large("an array in Fortran's order", stored, MOST_UNPACKED_BYTES);
                return Err(format!("{cause}; save it in C's order"));
            }
            _ => {
                let mut body = vec![0; stored as usize];
                rest.read_exact(&mut body).map_err(damaged)?;
                Items::ByColumns(ByteRange::of_bytes(body), (0..width).map(run).collect())
            }
        };
        let field = inner[usize::from(columns > 1)..].to_vec();
        Ok(Self { items, item, item_bytes, columns, field, rows, rows_read: 0 })
    }

    fn field_bytes(&self) -> usize {
        self.field.iter().product::<u64>() as usize * self.item_bytes
    }

    /// The most rows that it should give at once.
    pub(super) fn batch_rows(&self) -> u64 {
        let most = (BATCH_BYTES / (self.field_bytes() * self.columns) as u64).min(MOST_BATCH_ROWS);
        most.min(self.rows - self.rows_read)
    }

    /// The next rows' items, row by row.
    fn read_items(&mut self, rows: usize) -> io::Result<Vec<u8>> {
        let (size, mut items) =
            (self.item_bytes, vec![0; rows * self.columns * self.field_bytes()]);
        match &mut self.items {
            Items::ByRows(file) => file.read_exact(&mut items)?,
            Items::ByColumns(file, runs) => {
                for (nth, start) in runs.iter().enumerate() {
                    let run =
                        file.get(start + self.rows_read * size as u64, (rows * size) as u64)?;
                    let places = items.chunks_mut(size).skip(nth).step_by(runs.len());
                    places
                        .zip(run.chunks(size))
                        .for_each(|(place, item)| place.copy_from_slice(item));
                }
            }
        }
        self.rows_read += rows as u64;
        Ok(items)
    }

    /// The next `rows` of each column.
    pub(super) fn read(&mut self, rows: u64) -> Result<Vec<ArrayRef>, String> {
        let mut items = self.read_items(rows as usize).map_err(damaged)?;
        let is_foreign = match self.item.endianness() {
            Endianness::Irrelevant => false,
            order => (order == Endianness::Big) != cfg!(target_endian = "big"),
        };
        let word = if self.item.type_char() == TypeChar::UnicodeStr { 4 } else { self.item_bytes };
        if is_foreign && self.item.type_char() != TypeChar::ByteStr {
            items.chunks_mut(word).for_each(<[u8]>::reverse);
        }
        let column = |nth| {
            let mut own = MutableBuffer::with_capacity(items.len() / self.columns);
            let fields = items.chunks(self.field_bytes()).skip(nth).step_by(self.columns);
            fields.for_each(|field| own.extend_from_slice(field));
            self.field.iter().rev().try_fold(self.array_of(own), |items, &length| {
                let item = Field::new_list_field(items.data_type().clone(), true).into();
                Ok(Arc::new(FixedSizeListArray::try_new(item, length as i32, items, None)?)
                    as ArrayRef)
            })
        };
        (0..self.columns).map(column).collect::<Result<_, ArrowError>>().map_err(damaged)
    }

    fn array_of(&self, items: MutableBuffer) -> ArrayRef {
        use TypeChar::{Bool, ByteStr, Float, Int, Uint};
        fn numbers<T: ArrowPrimitiveType>(items: MutableBuffer) -> ArrayRef {
            Arc::new(PrimitiveArray::<T>::new(items.into(), None))
        }
        let strings = |text: fn(&[u8]) -> String| {
            Arc::new(StringArray::from_iter_values(items.chunks(self.item_bytes).map(text)))
        };
        match (self.item.type_char(), self.item_bytes) {
            (Uint, 1) => numbers::<UInt8Type>(items),
            (Uint, 2) => numbers::<UInt16Type>(items),
            (Uint, 4) => numbers::<UInt32Type>(items),
            (Uint, _) => numbers::<UInt64Type>(items),
            (Int, 1) => numbers::<Int8Type>(items),
            (Int, 2) => numbers::<Int16Type>(items),
            (Int, 4) => numbers::<Int32Type>(items),
            (Int, _) => numbers::<Int64Type>(items),
            (Float, 2) => numbers::<Float16Type>(items),
            (Float, 4) => numbers::<Float32Type>(items),
            (Float, _) => numbers::<Float64Type>(items),
            (Bool, _) => {
                Arc::new(BooleanArray::from_iter(items.iter().map(|&byte| Some(byte != 0))))
            }
            (ByteStr, _) => strings(|item| crate::io::source::decode(unpadded(item)).into()),
            _ => strings(|item| {
                let codes = unpadded::<[u8; 4]>(item.as_chunks().0).iter();
                let text = codes.map(|&code| char::from_u32(u32::from_ne_bytes(code)));
                text.map(|c| c.unwrap_or('\u{fffd}')).collect()
            }),
        }
    }
}

/// A string without the zeros that fill its item. One before its last character is a part of it.
fn unpadded<T: Default + PartialEq>(item: &[T]) -> &[T] {
    &item[..item.iter().rposition(|unit| *unit != T::default()).map_or(0, |last| last + 1)]
}

impl RowSource for NpyReader {
    fn next(&mut self) -> Result<Option<RecordBatch>, String> {
        let rows @ 1.. = self.batch_rows() else { return Ok(None) };
        let columns = self.read(rows)?.into_iter().map(|column| ("", column));
        RecordBatch::try_from_iter(columns).map(Some).map_err(damaged)
    }

    fn fraction(&self) -> f64 {
        self.rows_read as f64 / self.rows.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::cast::AsArray;

    use super::*;

    #[test]
    fn a_zero_within_a_string_does_not_end_it() {
        for (kind, width) in [("|S4", 1), ("<U4", 4)] {
            let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': (3,)}}\n");
            let mut file = b"\x93NUMPY\x01\0".to_vec();
            file.extend([header.len() as u8, 0].into_iter().chain(header.bytes()));
            for &byte in b"a\0b\0\0\0\0\0full" {
                file.extend(&[byte, 0, 0, 0][..width]);
            }
            let axes = |_: &[u64], _| Ok(Axes { has_rows: true, columns: 1 });
            let read = NpyReader::new(ByteRange::of_bytes(file), axes).unwrap().read(3).unwrap();
            let strings = Vec::from_iter(read[0].as_string::<i32>().iter().flatten());
            assert_eq!(strings, ["a\0b", "", "full"], "{kind}");
        }
    }
}
