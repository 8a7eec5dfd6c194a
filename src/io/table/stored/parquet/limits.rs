//! Looks at a Parquet file before the library does, since a few bytes can unpack to gigabytes.

use std::io::{BufRead, BufReader};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Type};
use parquet::column::page::PageReader;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescriptor;

use super::levels::{self, each_run, varint};
use crate::io::table::stored::bytes::ByteRange;
use crate::io::table::stored::guard::{MOST_ROW_VALUES, MOST_UNPACKED_BYTES, too_large};
use crate::io::table::stored::rows::MOST_BATCH_ROWS;

/// A page is held twice while it is decoded.
const MOST_PAGE_BYTES: u64 = MOST_UNPACKED_BYTES / 2;
/// What a batch of rows should take, and what it may if all are as large as the largest could be.
const USUAL_BATCH_BYTES: u64 = 4 << 20;
const WORST_BATCH_BYTES: u64 = 64 << 20;
/// What a value in a list takes while it is decoded, with its levels.
const BYTES_PER_VALUE: u64 = 12;

/// A refusal, as opposed to damage.
pub(super) fn refusal(cause: String) -> ParquetError {
    ParquetError::External(cause.into())
}

impl Length for ByteRange {
    fn len(&self) -> u64 {
        ByteRange::len(self)
    }
}

impl ChunkReader for ByteRange {
    type T = BufReader<ByteRange>;

    /// The library reads each page's header through this, and would then make room for any size.
    fn get_read(&self, start: u64) -> Result<Self::T> {
        let mut reader = BufReader::with_capacity(1024, self.part(start, u64::MAX));
        match unpacked_size(reader.fill_buf()?).filter(|&size| size > MOST_PAGE_BYTES) {
            Some(size) => Err(refusal(format!(
                "{}; save it without the column that has so large a value",
                too_large("a page", size, MOST_PAGE_BYTES)
            ))),
            None => Ok(reader),
        }
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        Ok(self.get(start, length as u64)?.into())
    }
}

/// A page's header starts with two integers in Thrift's compact form: its type, and this size.
fn unpacked_size(header: &[u8]) -> Option<u64> {
    let [0x15, 0 | 2 | 4 | 6, 0x15, size @ ..] = header else { return None };
    varint(&mut { size }).map(|zigzag| zigzag >> 1)
}

/// How many rows of a group to decode at once. It refuses a group that cannot be decoded at all.
pub(super) fn batch_rows(file: &ByteRange, group: &RowGroupMetaData) -> Result<usize> {
    let rows = group.num_rows().max(1) as u64;
    let (mut usual, mut worst) = (1_u64, 1_u64);
    for chunk in group.columns() {
        let name = chunk.column_path().parts().first().map_or("", String::as_str);
        if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
            let codec = if chunk.compression() == Compression::LZO { "LZO" } else { "BROTLI" };
            return Err(refusal(format!(
                "it is compressed with {codec}; save it with snappy, zstd, gzip or lz4"
            )));
        }
        let pages =
            || SerializedPageReader::new(Arc::new(file.clone()), chunk, rows as usize, None);
        let values = chunk.num_values().max(0) as u64;
        let longest_row = match chunk.column_descr().max_rep_level() {
            depth @ 1.. if values > MOST_ROW_VALUES => longest_row(pages()?, depth)?,
            _ => values.div_ceil(rows),
        };
        if longest_row > MOST_ROW_VALUES {
            return Err(refusal(format!(
                "a row of the column \"{name}\" has more values than the limit of {MOST_ROW_VALUES}; save it without that"
            )));
        }
        // Where the bits of a level can hold no wrong one, the pages are not unpacked twice.
        if !(chunk.column_descr().max_def_level() as u32 + 1).is_power_of_two() {
            check_levels(pages()?, chunk.column_descr())?;
        }
        let longest_value = longest_value(chunk, pages)?;
        let largest = longest_row.saturating_mul(longest_value + BYTES_PER_VALUE);
        let stored =
            chunk.uncompressed_size().max(chunk.unencoded_byte_array_data_bytes().unwrap_or(0));
        usual = usual.saturating_add((stored.max(0) as u64).max(values.saturating_mul(4)) / rows);
        worst = worst.saturating_add(largest);
    }
    Ok((USUAL_BATCH_BYTES / usual).min(WORST_BATCH_BYTES / worst).clamp(1, MOST_BATCH_ROWS)
        as usize)
}

/// The most bytes that a few bits of a column stand for.
fn longest_value<P: PageReader>(
    chunk: &ColumnChunkMetaData,
    pages: impl Fn() -> Result<P>,
) -> Result<u64> {
    if chunk.column_type() != Type::BYTE_ARRAY {
        return Ok(chunk.column_descr().type_length().max(0) as u64);
    }
    let mut pages = pages()?;
    if !pages.peek_next_page()?.is_some_and(|first| first.is_dict) {
        return Ok(0);
    }
    let dictionary = pages.get_next_page()?;
    let (mut rest, mut longest) = (dictionary.as_ref().map_or(&[][..], |page| page.buffer()), 0);
    while let Some((length, after)) = rest.split_first_chunk() {
        let length = (u32::from_le_bytes(*length) as usize).min(after.len());
        (rest, longest) = (&after[length..], longest.max(length));
    }
    Ok(longest as u64)
}

/// The most values in a row of lists that are so deep. A row starts at each repetition level of 0.
fn longest_row(pages: impl PageReader, depth: i16) -> Result<u64> {
    let (mut longest, mut row) = (0, 0_u64);
    for page in pages {
        each_run(levels::of_page(&page?, true).0, depth, |level, count| {
            row = if level == 0 { 1 } else { row.saturating_add(count) };
            longest = longest.max(row);
        });
    }
    Ok(longest)
}

/// The library takes a definition level beyond the highest for a value, and reads on.
fn check_levels(pages: impl PageReader, column: &ColumnDescriptor) -> Result<()> {
    let (allowed, mut highest) = (column.max_def_level(), 0);
    for page in pages {
        let page = page?;
        // The last run is padded with anything.
        let mut left = u64::from(page.num_values());
        each_run(levels::of_page(&page, column.max_rep_level() > 0).1, allowed, |level, count| {
            highest = highest.max(if left > 0 { level } else { 0 });
            left = left.saturating_sub(count);
        });
    }
    match highest > allowed as u64 {
        true => Err(ParquetError::General(format!("a level in {} is too high", column.path()))),
        false => Ok(()),
    }
}
