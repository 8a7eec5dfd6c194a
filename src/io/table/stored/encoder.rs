//! Turns a group of rows into Arrow arrays, and those into the bytes of their format.

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::categories::with_keys;
use super::group::{ColumnSource, Group};
use super::{metadata, npz, parquet};
use crate::Format;
use crate::io::table::array::Numbering;
use crate::io::table::layout::Layout;
use crate::io::table::piece::Cells;
use crate::io::table::typed::compacted;
use crate::io::table::typed::types::of_shape;
use crate::io::table::value::ColumnKind;

/// A group as its worker leaves it, column by column.
pub(crate) enum Encoded {
    Parquet(Vec<parquet::Chunk>),
    Arrow(RecordBatch),
    Npz(Vec<npz::ArrayPart>),
}

/// What the workers need to encode the groups of one table.
pub(crate) struct Encoder {
    layout: Layout,
    pub(super) schema: SchemaRef,
    numbering: Numbering,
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
        let columns = columns.map(|(at, field)| ColumnSource { field, at, group: &group });
        Ok(match self.layout.format {
            Format::Parquet => {
                let chunks = columns.map(|source| parquet::encode(&source, self.kind(&source)));
                Encoded::Parquet(chunks.collect::<Result<Vec<_>, _>>()?.concat())
            }
            Format::Npz => Encoded::Npz(
                columns
                    .map(|it| npz::encode(&it, &self.layout, self.numbering))
                    .collect::<Result<_, _>>()?,
            ),
            _ => {
                let arrays = columns.map(|source| source.whole().map(compacted));
                let batch =
                    RecordBatch::try_new(self.schema.clone(), arrays.collect::<Result<_, _>>()?);
                Encoded::Arrow(batch.map_err(|cause| cause.to_string())?)
            }
        })
    }

    fn kind(&self, source: &ColumnSource) -> ColumnKind {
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
