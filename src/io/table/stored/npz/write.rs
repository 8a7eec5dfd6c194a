//! Writes each column as an array. They wait in temporary files, since an archive has one after
//! the other, and a header says how long an array and its longest string are.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, Float64Array};
use arrow_schema::DataType;
use tempfile::SpooledTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::io::Buffer;
use crate::io::table::array::{Numbering, RowType};
use crate::io::table::layout::Layout;
use crate::io::table::stored::group::ColumnSource;
use crate::io::table::typed::types::{children, conform, plain};
use crate::io::table::typed::unfit;

/// So much of each column waits in memory.
const MEMORY_BYTES: usize = 1 << 20;
/// Every string of an array takes the room of the longest, and four bytes for each character.
const MOST_CHARACTERS: usize = 1 << 16;
const INSTEAD: &str = "write Parquet instead";

/// Some rows of one array. Strings are in UTF-8, each after its length.
pub(crate) struct ArrayPart {
    name: String,
    row: RowType,
    rows: usize,
    bytes: Buffer,
}

pub(in crate::io::table::stored) fn encode(
    source: &ColumnSource,
    layout: &Layout,
    numbering: Numbering,
) -> Result<ArrayPart, String> {
    let (column, mut bytes) = (&layout.columns[source.at], Buffer::default());
    let row = match numbering.row_type(column.kind, layout.cells) {
        Some(row) => {
            numbering.push_rows(&[column], layout.cells, &source.group.parts, &mut bytes);
            row
        }
        None => flatten(source.whole()?, Vec::new(), &mut bytes)
            .map_err(|cause| source.unfit(format!("{cause}; {INSTEAD}")))?,
    };
    Ok(ArrayPart { name: source.field.name().clone(), row, rows: source.len(), bytes })
}

/// Adds the items of an array that is within lists of this `shape`.
fn flatten(array: ArrayRef, mut shape: Vec<usize>, out: &mut Buffer) -> Result<RowType, String> {
    let as_type =
        |wanted: &DataType| conform(array.clone(), wanted).map_err(|cause| cause.to_string());
    let values = plain(array.data_type());
    let (letter, width) = match values {
        _ if values.is_string() || values.is_null() => {
            let (texts, mut longest) = (as_type(&DataType::LargeUtf8)?, 1);
            for text in texts.as_string::<i64>().iter().map(Option::unwrap_or_default) {
                longest = longest.max(text.chars().count());
                out.push(&(text.len() as u32).to_le_bytes());
                out.push(text.as_bytes());
            }
            if longest > MOST_CHARACTERS {
                return Err(format!("a string is longer than the limit of {MOST_CHARACTERS}"));
            }
            ('U', longest)
        }
        _ if values.is_floating() && array.logical_null_count() > 0 => {
            let wide = as_type(&DataType::Float64)?;
            let filled = wide.as_primitive::<Float64Type>().iter().map(|it| it.unwrap_or(f64::NAN));
            let filled = arrow_cast::cast(&Float64Array::from_iter_values(filled), values);
            return flatten(filled.map_err(|cause| cause.to_string())?, shape, out);
        }
        _ if array.logical_null_count() > 0 => {
            return Err("an array has no room for its nulls".into());
        }
        DataType::Boolean => {
            for truth in as_type(values)?.as_boolean().values() {
                out.push(&[truth.into()]);
            }
            ('b', 1)
        }
        _ if values.is_integer() || values.is_floating() => {
            let (numbers, width) =
                (as_type(values)?.to_data(), values.primitive_width().unwrap_or(1));
            out.push(&numbers.buffers()[0][numbers.offset() * width..][..numbers.len() * width]);
            let of_integers = if values.is_signed_integer() { 'i' } else { 'u' };
            (if values.is_floating() { 'f' } else { of_integers }, width)
        }
        _ if values.is_list() => {
            let item = children(values).remove(0);
            let lists = as_type(&DataType::LargeList(item))?;
            let (lists, offsets) = (lists.as_list::<i64>(), lists.as_list::<i64>().offsets());
            shape.push(offsets.lengths().next().unwrap_or(0));
            if offsets.lengths().any(|length| Some(&length) != shape.last()) {
                return Err("its lists differ in length".to_owned());
            }
            let (start, end) = (offsets[0] as usize, offsets[lists.len()] as usize);
            return flatten(lists.values().slice(start, end - start), shape, out);
        }
        _ => return Err(format!("an array has no room for {values}")),
    };
    Ok(RowType { letter, width, shape })
}

#[derive(Default)]
pub(in crate::io::table::stored) struct NpzWriter {
    /// Each with its first part, which stands for all.
    arrays: Vec<(ArrayPart, SpooledTempFile)>,
}

impl NpzWriter {
    pub fn is_empty(&self) -> bool {
        self.arrays.is_empty()
    }

    pub fn append(&mut self, parts: Vec<ArrayPart>) -> Result<(), String> {
        for (at, part) in parts.into_iter().enumerate() {
            if at == self.arrays.len() {
                let (name, row) = (part.name.clone(), part.row.clone());
                let none = ArrayPart { name, row, rows: 0, bytes: Buffer::default() };
                self.arrays.push((none, tempfile::spooled_tempfile(MEMORY_BYTES)));
            }
            let (all, file) = &mut self.arrays[at];
            if all.row.shape != part.row.shape {
                return Err(unfit(&all.name, format!("its lists differ in length; {INSTEAD}")));
            }
            (all.rows, all.row.width) = (all.rows + part.rows, all.row.width.max(part.row.width));
            file.write_all(part.bytes.as_slice())
                .map_err(|cause| format!("a temporary file: {cause}"))?;
        }
        Ok(())
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        let mut archive = ZipWriter::new_stream(out);
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (ArrayPart { name, row, rows, .. }, mut file) in self.arrays {
            archive.start_file(format!("{name}.npy"), options.large_file(true))?;
            let mut out = BufWriter::with_capacity(MEMORY_BYTES, &mut archive);
            out.write_all(&row.header(rows as u64))?;
            file.rewind()?;
            match row.letter {
                'U' => {
                    widen(file, rows * row.shape.iter().product::<usize>(), row.width, &mut out)?
                }
                _ => _ = io::copy(&mut file, &mut out)?,
            }
            out.flush()?;
        }
        Ok(archive.finish().map(drop)?)
    }
}

/// Copies so many strings, each as `width` characters of four bytes.
fn widen(file: impl Read, count: usize, width: usize, out: &mut impl Write) -> io::Result<()> {
    let (mut file, mut length, mut text, mut wide) =
        (BufReader::new(file), [0; 4], Vec::new(), Vec::new());
    for _ in 0..count {
        file.read_exact(&mut length)?;
        text.resize(u32::from_le_bytes(length) as usize, 0);
        file.read_exact(&mut text)?;
        wide.clear();
        wide.extend(
            String::from_utf8_lossy(&text).chars().flat_map(|c| u32::from(c).to_le_bytes()),
        );
        wide.resize(4 * width, 0);
        out.write_all(&wide)?;
    }
    Ok(())
}
