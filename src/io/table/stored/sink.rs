//! Puts encoded groups one after the other, and ends their file.

use std::fmt::Display;
use std::io::Write;
use std::mem;

use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions, StreamWriter};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::categories::{Categories, with_keys};
use super::encoder::{Encoded, Encoder};
use super::group::{ColumnSource, Group};
use super::npz::NpzWriter;
use super::parquet::ParquetWriter;
use crate::Format;
use crate::io::table::array::Numbering;
use crate::io::table::layout::Layout;
use crate::io::table::piece::Part;

/// What the calling thread keeps of a table.
pub(crate) struct Sink {
    writer: Writer,
    schema: SchemaRef,
    /// For each column, if it has any.
    categories: Vec<Option<Categories>>,
}

enum Writer {
    Parquet(ParquetWriter),
    File(FileWriter<Vec<u8>>),
    Stream(StreamWriter<Vec<u8>>),
    Npz(NpzWriter),
}

fn text(cause: impl Display) -> String {
    cause.to_string()
}

pub(crate) fn open(
    layout: &Layout,
    numbering: Numbering,
    several_files: bool,
) -> Result<(Encoder, Sink), String> {
    let encoder = Encoder::new(layout, numbering, several_files)?;
    let (schema, format) = (encoder.schema.clone(), layout.format);
    let writer = match format {
        Format::Parquet => Writer::Parquet(ParquetWriter::new(&schema).map_err(text)?),
        Format::Npz => Writer::Npz(NpzWriter::default()),
        Format::Arrows => Writer::Stream(StreamWriter::try_new(Vec::new(), &schema).map_err(text)?),
        _ => {
            let options =
                IpcWriteOptions::default().with_dictionary_handling(DictionaryHandling::Delta);
            Writer::File(
                FileWriter::try_new_with_options(Vec::new(), &schema, options).map_err(text)?,
            )
        }
    };
    let categories = schema.fields().iter().map(|field| {
        let has_some =
            matches!(field.data_type(), DataType::Dictionary(..)) && format != Format::Npz;
        has_some.then(|| Categories::new(field, format != Format::Arrow))
    });
    let categories = categories.collect();
    Ok((encoder, Sink { writer, schema, categories }))
}

impl Sink {
    /// Does what must be done to groups in their order, before they are encoded.
    pub fn prepare(&mut self, parts: Vec<Part>) -> Result<Group, String> {
        let mut group = Group { parts, categories: vec![None; self.categories.len()] };
        for (at, (field, known)) in
            self.schema.fields().iter().zip(&mut self.categories).enumerate()
        {
            let Some(known) = known else { continue };
            let source = ColumnSource { field, at, group: &group };
            let joined = known.join(source.arrays(0..source.len())?);
            group.categories[at] = Some(joined.map_err(|cause| source.unfit(cause))?);
        }
        Ok(group)
    }

    /// Takes the next group, and gives the bytes that are ready for the output.
    pub fn append(&mut self, group: Encoded) -> Result<Vec<u8>, String> {
        match (&mut self.writer, group) {
            (Writer::Parquet(file), Encoded::Parquet(chunks)) => file.append(chunks).map_err(text),
            (Writer::File(file), Encoded::Arrow(rows)) => {
                file.write(&rows).map(|()| mem::take(file.get_mut())).map_err(text)
            }
            (Writer::Stream(file), Encoded::Arrow(rows)) => {
                file.write(&rows).map(|()| mem::take(file.get_mut())).map_err(text)
            }
            (Writer::Npz(file), Encoded::Npz(chunks)) => file.append(chunks).map(|()| Vec::new()),
            _ => unreachable!("an encoder and its sink have one format"),
        }
    }

    /// Writes the rest of the file.
    pub fn finish(mut self, encoder: &Encoder, out: &mut dyn Write) -> Result<(), String> {
        if matches!(&self.writer, Writer::Npz(file) if file.is_empty()) {
            let nothing = self.prepare(Vec::new())?;
            self.append(encoder.encode(nothing)?)?;
        }
        let rest = match self.writer {
            Writer::Npz(file) => return file.finish(out).map_err(text),
            Writer::File(file) => file.into_inner().map_err(text),
            Writer::Stream(file) => file.into_inner().map_err(text),
            Writer::Parquet(file) => {
                let columns = self.schema.fields().iter().zip(&self.categories);
                let fields =
                    Vec::from_iter(columns.map(|(field, known)| roomy(field, known.as_ref())));
                file.finish(&Schema::new_with_metadata(fields, self.schema.metadata().clone()))
                    .map_err(text)
            }
        };
        out.write_all(&rest?).map_err(text)
    }
}

/// `field`, with keys that are wide enough for all its `categories`.
fn roomy(field: &Field, categories: Option<&Categories>) -> Field {
    let fits = |keys: &DataType, most: usize| match keys.primitive_width() {
        Some(bytes @ (1 | 2)) => most < 1 << (8 * bytes - usize::from(keys.is_signed_integer())),
        _ => true,
    };
    match (field.data_type(), categories) {
        (all @ DataType::Dictionary(keys, _), Some(known)) if !fits(keys, known.most) => {
            field.clone().with_data_type(with_keys(all, DataType::Int32))
        }
        _ => field.clone(),
    }
}
