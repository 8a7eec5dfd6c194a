//! NumPy's `.npy` files: a header, and then the numbers or strings of one array.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use bytes::Bytes;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr, WriteOptions, WriterBuilder};

use super::column::Column;
use super::text::{can_pack, push_if_digits};
use super::{RowSource, Rows};

/// The most of the file that a batch takes, and so the limit of a row.
const BATCH_BYTES: usize = 4 << 20;
/// The length of the headers that we write. It leaves room for any count, so that a header can be
/// written again once the count is known.
pub(crate) const HEADER_BYTES: usize = 128;

/// The numbers of the arrays that we write, all little-endian.
#[derive(Clone, Copy)]
pub(crate) enum Item {
    U8,
    U16,
    I64,
    F64,
}

impl Item {
    pub fn bytes(self) -> u64 {
        [1, 2, 8, 8][self as usize]
    }
}

/// The header of an array of this `shape`.
pub(crate) fn header(item: Item, shape: &[u64]) -> io::Result<Vec<u8>> {
    let name = ["|u1", "<u2", "<i8", "<f8"][item as usize];
    let item = DType::Plain(name.parse().map_err(io::Error::other)?);
    let options = WriteOptions::new_header_only().dtype(item).shape(shape);
    let mut header = options.writer(Vec::new()).write_header_only()?;
    // After eight bytes of signature and version stands the length of the rest, which ends in
    // spaces and a line feed.
    header.truncate(header.trim_ascii_end().len());
    header.resize(HEADER_BYTES - 1, b' ');
    header.push(b'\n');
    header[8..10].copy_from_slice(&(HEADER_BYTES as u16 - 10).to_le_bytes());
    Ok(header)
}

/// How an array is taken as a table: its axes are rows, then columns, then the items of a field.
pub(crate) struct Axes {
    /// Without it, the array is one row.
    pub has_rows: bool,
    /// Each column's name. With several, the axis after the rows is theirs.
    pub names: Vec<&'static str>,
}

/// Reads an array as a table of text.
pub(crate) struct NpyReader<R> {
    file: BufReader<R>,
    item: TypeStr,
    item_bytes: usize,
    names: Vec<&'static str>,
    rows: usize,
    /// The items of a row.
    width: usize,
    /// In Fortran's order: for each item of a row, where its run through all rows starts.
    runs: Option<Vec<u64>>,
    rows_read: usize,
}

fn damaged(cause: io::Error) -> String {
    format!("this NumPy file is damaged or cut short ({cause})")
}

impl<R: Read + Seek> NpyReader<R> {
    /// `axes` is told the shape, and whether the items are strings.
    pub fn new(
        file: R,
        axes: impl FnOnce(&[u64], bool) -> Result<Axes, String>,
    ) -> Result<Self, String> {
        use TypeChar::{ByteStr, Float, Int, Uint, UnicodeStr};
        let mut file = BufReader::new(file);
        let header = NpyHeader::from_reader(&mut file).map_err(damaged)?;
        let (item, item_bytes) = match (header.dtype(), header.dtype().num_bytes()) {
            (DType::Plain(item), Some(bytes))
                if matches!(
                    (item.type_char(), bytes),
                    (Int | Uint, 1..=8) | (Float, 4 | 8) | (ByteStr | UnicodeStr, 1..)
                ) =>
            {
                (item, bytes)
            }
            (other, _) => {
                let what = if other.uses_pickled_array() {
                    "Python objects".into()
                } else {
                    other.descr()
                };
                return Err(format!(
                    "its items are {what}; save integers or strings, as with `astype`"
                ));
            }
        };
        let Axes { has_rows, names } =
            axes(header.shape(), matches!(item.type_char(), ByteStr | UnicodeStr))?;
        let (rows, inner) = header.shape().split_at(usize::from(has_rows));
        let (rows, width) = (rows.iter().product::<u64>(), inner.iter().product::<u64>());
        let (start, row_bytes) =
            (file.stream_position().map_err(damaged)?, width.saturating_mul(item_bytes as u64));
        let stored = file.get_mut().seek(SeekFrom::End(0)).map_err(damaged)? - start;
        if row_bytes > BATCH_BYTES as u64 {
            return Err(format!("its rows take {row_bytes} bytes each, too many for a puzzle"));
        } else if rows.checked_mul(row_bytes) != Some(stored) {
            let cause = format!("{stored} bytes follow the header of {rows} rows of {row_bytes}");
            return Err(damaged(io::Error::other(cause)));
        }
        file.seek(SeekFrom::Start(start)).map_err(damaged)?;
        let strides = &header.strides()[usize::from(has_rows)..];
        let run = |mut nth: u64| {
            let steps = inner.iter().zip(strides).rev().map(|(length, stride)| {
                let step = nth % length * stride;
                nth /= length;
                step
            });
            start + steps.sum::<u64>() * item_bytes as u64
        };
        let runs = (header.order() == Order::Fortran).then(|| (0..width).map(run).collect());
        let (rows, width) = (rows as usize, width as usize);
        Ok(Self { file, item, item_bytes, names, rows, width, runs, rows_read: 0 })
    }

    /// The next rows' items, row by row.
    fn read(&mut self, rows: usize) -> io::Result<Vec<u8>> {
        let (size, file) = (self.item_bytes, &mut self.file);
        let mut items = vec![0; rows * self.width * size];
        let Some(runs) = &self.runs else { return file.read_exact(&mut items).map(|()| items) };
        let mut run = vec![0; rows * size];
        for (nth, start) in runs.iter().enumerate() {
            file.seek(SeekFrom::Start(start + (self.rows_read * size) as u64))?;
            file.read_exact(&mut run)?;
            let places = items.chunks_mut(size).skip(nth).step_by(self.width);
            places.zip(run.chunks(size)).for_each(|(place, item)| place.copy_from_slice(item));
        }
        Ok(items)
    }

    /// The bits of a number, or of a character.
    #[inline]
    fn bits(&self, item: &[u8]) -> u64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        match self.item.endianness() {
            Endianness::Big => item.iter().fold(0, push),
            _ => item.iter().rfold(0, push),
        }
    }

    fn push_field(&self, items: &[u8], numbers: &mut Vec<i64>, out: &mut Vec<u8>) {
        let (kind, size) = (self.item.type_char(), self.item_bytes);
        if matches!(kind, TypeChar::Int | TypeChar::Uint) && can_pack(items.len() / size) {
            if size == 1 && push_if_digits(items, out) {
                return;
            }
            numbers.clear();
            numbers.extend(items.chunks_exact(size).map(|item| self.bits(item) as i64));
            if push_if_digits(numbers, out) {
                return;
            }
        }
        for (nth, item) in items.chunks_exact(size).enumerate() {
            out.extend((nth > 0).then_some(b' '));
            let unused = 64usize.saturating_sub(8 * size);
            _ = match (kind, size) {
                (TypeChar::Uint, _) => write!(out, "{}", self.bits(item)),
                (TypeChar::Int, _) => {
                    write!(out, "{}", (self.bits(item) << unused) as i64 >> unused)
                }
                (TypeChar::Float, 4) => write!(out, "{}", f32::from_bits(self.bits(item) as u32)),
                (TypeChar::Float, _) => write!(out, "{}", f64::from_bits(self.bits(item))),
                (TypeChar::ByteStr, _) => {
                    out.write_all(item.split(|&byte| byte == 0).next().unwrap_or(item))
                }
                _ => {
                    let codes = item.chunks(4).map(|code| self.bits(code) as u32);
                    let text = codes.take_while(|&code| code != 0).map(char::from_u32);
                    out.write_all(
                        String::from_iter(text.map(|c| c.unwrap_or('\u{fffd}'))).as_bytes(),
                    )
                }
            };
        }
    }
}

impl<R: Read + Seek + Send> RowSource for NpyReader<R> {
    fn next(&mut self, most: usize) -> Result<Rows, String> {
        let row_bytes = (self.width * self.item_bytes).max(1);
        let len = most.min(self.rows - self.rows_read).min(BATCH_BYTES / row_bytes);
        let (items, count) = (self.read(len).map_err(damaged)?, self.names.len());
        self.rows_read += len;
        let column = |(nth, name): (usize, &&str)| {
            let (mut text, mut numbers, mut spans) = (Vec::new(), Vec::new(), Vec::new());
            for field in items.chunks(row_bytes / count).skip(nth).step_by(count) {
                let start = text.len();
                self.push_field(field, &mut numbers, &mut text);
                spans.push(start..text.len());
            }
            let text = Bytes::from(text);
            Column::of_texts(name, spans.into_iter().map(|span| text.slice(span).into()).collect())
        };
        Ok(Rows {
            columns: self.names.iter().enumerate().map(column).collect(),
            len,
            ..Rows::default()
        })
    }

    fn fraction(&self) -> f64 {
        self.rows_read as f64 / self.rows.max(1) as f64
    }
}
