//! Compresses the pages of a column, and lays out those of a column of grids or of categories.
//!
//! The library would do both, but not well enough. Its zstd looks for repeats, of which grids have
//! next to none, and that search takes longer than solving them. And it numbers categories as it
//! meets them, which loses their order and those that are unused.

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, ColumnChunkMetaDataBuilder};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;
use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use super::levels::{self, packed};

/// Larger pages compress no better, and fall out of the L2 cache.
pub(super) const PAGE_BYTES: usize = 256 << 10;
/// So much of a column's first page shows whether repeats are worth looking for.
const TRIAL_BYTES: usize = 16 << 10;

/// The pages of one leaf column in one row group.
#[derive(Clone)]
pub(crate) struct Chunk {
    pub bytes: Bytes,
    pub about: ColumnCloseResult,
}

/// The chunk of so many `rows` that has these `pages`, which are not yet compressed.
pub(super) fn compress(
    pages: Vec<Page>,
    about: ColumnChunkMetaDataBuilder,
    rows: usize,
) -> Result<Chunk> {
    let longest = pages.iter().map(Page::buffer).max_by_key(|page| page.len());
    let compressor = compressor_for(longest.map_or(&[], |page| page))?;
    let room = pages.iter().map(|page| page.buffer().len()).sum::<usize>() / 2;
    compress_each(pages.into_iter(), compressor, room, about, rows)
}

fn compress_each(
    pages: impl Iterator<Item = Page>,
    mut compressor: Compressor,
    room: usize,
    about: ColumnChunkMetaDataBuilder,
    rows: usize,
) -> Result<Chunk> {
    let mut out = TrackedWrite::new(Vec::with_capacity(room));
    let (mut writer, mut unpacked) = (SerializedPageWriter::new(&mut out), 0);
    let (mut dictionary, mut data) = (None, None);
    for mut page in pages {
        let start = if page.is_dictionary_page() { &mut dictionary } else { &mut data };
        let (Page::DataPage { buf, .. }
        | Page::DataPageV2 { buf, .. }
        | Page::DictionaryPage { buf, .. }) = &mut page;
        let length = buf.len();
        *buf = compressor.compress(buf)?.into();
        let written = writer.write_page(CompressedPage::new(page, length))?;
        start.get_or_insert(written.offset as i64);
        unpacked += written.uncompressed_size;
    }
    let bytes = Bytes::from(out.into_inner()?);
    let metadata = about
        .set_compression(Compression::ZSTD(Default::default()))
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(unpacked as i64)
        .set_dictionary_page_offset(dictionary)
        .set_data_page_offset(data.unwrap_or(0))
        .build()?;
    let (bytes_written, rows_written) = (bytes.len() as u64, rows as u64);
    let (bloom_filter, column_index, offset_index) = (None, None, None);
    let about = ColumnCloseResult {
        bytes_written,
        rows_written,
        metadata,
        bloom_filter,
        column_index,
        offset_index,
    };
    Ok(Chunk { bytes, about })
}

/// One that hardly looks for repeats, unless looking makes the start of a `page` smaller by a tenth.
fn compressor_for(page: &[u8]) -> Result<Compressor<'static>> {
    let sample = &page[..page.len().min(TRIAL_BYTES)];
    let (mut thorough, mut quick) = (Compressor::new(1)?, Compressor::new(1)?);
    for parameter in [CParameter::HashLog(6), CParameter::MinMatch(7)] {
        quick.set_parameter(parameter)?;
    }
    let gains = thorough.compress(sample)?.len() * 10 < quick.compress(sample)?.len() * 9;
    Ok(if gains { thorough } else { quick })
}

/// The chunk of a column of strings that may be null. Each page is compressed while it is in the
/// cache, and the library would copy it four more times.
pub(super) fn of_grids(grids: &[Option<&[u8]>], column: ColumnDescPtr) -> Result<Chunk> {
    let bytes = |grid: &Option<&[u8]>| grid.map_or(0, |grid| 4 + grid.len());
    let longest = grids.iter().map(bytes).max().unwrap_or(0);
    let pages = grids.chunks(PAGE_BYTES.div_ceil(longest.max(16))).map(|grids| {
        let mut data = levels::of_presence(grids.iter().map(Option::is_some));
        data.reserve(grids.len() * longest);
        for grid in grids.iter().flatten() {
            data.extend_from_slice(&(grid.len() as u32).to_le_bytes());
            data.extend_from_slice(grid);
        }
        data_page(data, grids.len(), Encoding::PLAIN)
    });
    let mut pages = pages.peekable();
    let compressor = compressor_for(pages.peek().map_or(&[], |page| page.buffer()))?;
    let about = ColumnChunkMetaData::builder(column)
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE])
        .set_num_values(grids.len() as i64);
    let room = grids.iter().map(bytes).sum::<usize>() / 2;
    compress_each(pages, compressor, room, about, grids.len())
}

/// The chunk of a column of strings or bytes with 32-bit keys, with its dictionary as it is.
pub(super) fn of_categories(array: &ArrayRef, column: ColumnDescPtr) -> Result<Chunk> {
    let (nulls, array) = (array.logical_nulls(), array.as_dictionary::<Int32Type>());
    let (values, mut dictionary) =
        (arrow_cast::cast(array.values(), &DataType::LargeBinary)?, Vec::new());
    for value in values.as_binary::<i64>().iter().map(Option::unwrap_or_default) {
        dictionary.extend_from_slice(&(value.len() as u32).to_le_bytes());
        dictionary.extend_from_slice(value);
    }
    let is_there = |&row: &usize| nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
    let mut data = match column.max_def_level() {
        0 => Vec::new(),
        _ => levels::of_presence((0..array.len()).map(|row| is_there(&row))),
    };
    let keys = (0..array.len()).filter(is_there).map(|row| array.keys().value(row) as u32);
    let width = values.len().max(2).next_power_of_two().ilog2();
    data.push(width as u8);
    data.extend(packed(&Vec::from_iter(keys), width));
    let pages = vec![
        Page::DictionaryPage {
            buf: dictionary.into(),
            num_values: values.len() as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        },
        data_page(data, array.len(), Encoding::RLE_DICTIONARY),
    ];
    let about = ColumnChunkMetaData::builder(column)
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
        .set_num_values(array.len() as i64);
    compress(pages, about, array.len())
}

fn data_page(data: Vec<u8>, values: usize, encoding: Encoding) -> Page {
    Page::DataPage {
        buf: data.into(),
        num_values: values as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    }
}
