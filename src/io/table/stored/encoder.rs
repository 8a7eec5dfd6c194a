//! Turns a group of rows into Arrow arrays, and those into the bytes of their format.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::BinaryBuilder;
use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray,
    new_null_array,
};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema, SchemaRef};
use arrow_select::concat::concat;

use super::super::array::Numbering;
use super::super::json::unquoted;
use super::super::layout::Layout;
use super::super::piece::{Cells, Part};
use super::super::value::ColumnKind;
use super::categories::with_keys;
use super::column::{compacted, unfit};
use super::types::{conform, of_shape};
use super::{metadata, npz, parquet};
use crate::Format;

/// Rows that are encoded together.
pub(crate) struct Group {
    pub(super) parts: Vec<Part>,
    /// For each column of categories, all its rows.
    pub(super) categories: Vec<Option<ArrayRef>>,
}

/// A group as its worker leaves it, column by column.
pub(crate) enum Encoded {
    Parquet(Vec<parquet::Chunk>),
    Arrow(RecordBatch),
    Npz(Vec<npz::Chunk>),
}

/// What the workers need to encode the groups of one table.
pub(crate) struct Encoder {
    pub(super) layout: Layout,
    pub(super) schema: SchemaRef,
    pub(super) numbering: Numbering,
}

impl Encoder {
    /// If rows come from `several_files`, the later ones may have nulls, and more categories.
    pub(super) fn new(
        layout: &Layout,
        numbering: Numbering,
        several_files: bool,
    ) -> Result<Self, String> {
        let field = |column: &Cells| {
            let mut field = field_of(column);
            if several_files {
                field.set_nullable(true);
            }
            match (layout.format, field.data_type()) {
                (Format::Parquet, _) => parquet::storable(&field),
                (_, DataType::Dictionary(keys, _))
                    if several_files && keys.primitive_width() < Some(4) =>
                {
                    let wide = with_keys(field.data_type(), DataType::Int32);
                    Ok(field.with_data_type(wide))
                }
                _ => Ok(field),
            }
        };
        let fields = layout.columns.iter().map(field).collect::<Result<Vec<_>, _>>()?;
        let schema = Schema::new_with_metadata(fields, metadata::of(&layout.columns)).into();
        Ok(Self { layout: layout.clone(), schema, numbering })
    }

    pub fn encode(&self, group: Group) -> Result<Encoded, String> {
        let columns = self.schema.fields().iter().enumerate();
        let columns = columns.map(|(at, field)| Source { field, at, group: &group });
        Ok(match self.layout.format {
            Format::Parquet => {
                let chunks = columns.map(|source| parquet::encode(&source, self.kind(&source)));
                Encoded::Parquet(chunks.collect::<Result<Vec<_>, _>>()?.concat())
            }
            Format::Npz => {
                Encoded::Npz(columns.map(|it| npz::encode(self, &it)).collect::<Result<_, _>>()?)
            }
            _ => {
                let arrays = columns.map(|source| source.whole().map(compacted));
                let batch =
                    RecordBatch::try_new(self.schema.clone(), arrays.collect::<Result<_, _>>()?);
                Encoded::Arrow(batch.map_err(|cause| cause.to_string())?)
            }
        })
    }

    pub(super) fn kind(&self, source: &Source) -> ColumnKind {
        self.layout.columns[source.at].kind
    }
}

fn field_of(column: &Cells) -> Field {
    let data_type = match (&column.stored, column.kind) {
        (Some(stored), _) => return Field::clone(&stored.field).with_name(&*column.name),
        (_, ColumnKind::Integer) => DataType::Int64,
        (_, ColumnKind::Real) => DataType::Float64,
        (_, ColumnKind::Boolean) => DataType::Boolean,
        (_, ColumnKind::Json) => {
            of_shape(&column.shape).filter(|it| !it.is_null()).unwrap_or(DataType::Utf8)
        }
        _ => DataType::Utf8,
    };
    Field::new(&*column.name, data_type, true)
}

/// One column of a group.
pub(super) struct Source<'a> {
    pub field: &'a FieldRef,
    pub at: usize,
    pub group: &'a Group,
}

impl Source<'_> {
    pub fn len(&self) -> usize {
        self.group.parts.iter().map(|part| part.rows.len()).sum()
    }

    pub fn unfit(&self, cause: impl std::fmt::Display) -> String {
        unfit(self.field.name(), cause)
    }

    pub fn whole(&self) -> Result<ArrayRef, String> {
        self.rows(0..self.len())
    }

    /// Some rows as one array of the field's type, whichever pieces they were in.
    pub fn rows(&self, wanted: Range<usize>) -> Result<ArrayRef, String> {
        let data_type = self.field.data_type();
        let arrays = match &self.group.categories[self.at] {
            Some(all) => vec![all.slice(wanted.start, wanted.len())],
            None => self.arrays(wanted)?,
        };
        let arrays = arrays.into_iter().map(|array| conform(array, data_type));
        let joined = arrays.collect::<Result<Vec<_>, _>>().and_then(|arrays| match &arrays[..] {
            [] => Ok(new_null_array(data_type, 0)),
            _ => concat(&Vec::from_iter(arrays.iter().map(|array| &**array))),
        });
        joined.map_err(|cause| self.unfit(cause))
    }

    /// Some rows, as an array for each part that they are in. Stored ones keep their own types.
    pub fn arrays(&self, wanted: Range<usize>) -> Result<Vec<ArrayRef>, String> {
        let (mut arrays, mut start) = (Vec::new(), 0);
        for Part { piece, rows } in &self.group.parts {
            let within = |row: usize| rows.start + row.saturating_sub(start).min(rows.len());
            let own = within(wanted.start)..within(wanted.end);
            start += rows.len();
            arrays.push(match piece.column(self.field.name(), self.at) {
                _ if own.is_empty() => continue,
                None => new_null_array(&DataType::Null, own.len()),
                Some(cells) => match &cells.stored {
                    Some(stored) => stored.take(&cells.indices(own))?.array,
                    None => array_of(cells, own, self.field).map_err(|cause| self.unfit(cause))?,
                },
            });
        }
        Ok(arrays)
    }
}

fn array_of(cells: &Cells, rows: Range<usize>, field: &FieldRef) -> Result<ArrayRef, ArrowError> {
    let json = |row| cells.text(row).filter(|text| *text != "null");
    Ok(match (cells.kind, field.data_type()) {
        (ColumnKind::Integer, _) => {
            Arc::new(Int64Array::from_iter(rows.map(|it| cells.integer(it))))
        }
        (ColumnKind::Real, _) => Arc::new(Float64Array::from_iter(rows.map(|it| cells.real(it)))),
        (ColumnKind::Boolean, _) => {
            Arc::new(BooleanArray::from_iter(rows.map(|it| cells.boolean(it))))
        }
        (ColumnKind::Json, DataType::Float64) => {
            Arc::new(Float64Array::from_iter(rows.map(|row| json(row)?.parse::<f64>().ok())))
        }
        (ColumnKind::Json, wanted)
            if wanted.is_nested() || wanted.is_integer() || *wanted == DataType::Boolean =>
        {
            let reader = arrow_json::ReaderBuilder::new_with_field(field.clone());
            let mut decoder = reader.with_batch_size(rows.len() + 1).build_decoder()?;
            for row in rows {
                decoder.decode(json(row).unwrap_or("null").as_bytes())?;
                decoder.decode(b"\n")?;
            }
            decoder.flush()?.map_or_else(|| new_null_array(wanted, 0), |all| all.column(0).clone())
        }
        (ColumnKind::Json, _) => {
            Arc::new(StringArray::from_iter(rows.map(|it| json(it).map(unquoted))))
        }
        _ => {
            let bytes = rows.len() * cells.get(rows.start).map_or(0, |first| first.len().min(1024));
            let mut texts = BinaryBuilder::with_capacity(rows.len(), bytes);
            rows.for_each(|row| texts.append_option(cells.get(row)));
            Arc::new(StringArray::try_from_binary(texts.finish())?)
        }
    })
}
