//! Reads Parquet, a row group after the other.

use std::sync::Arc;

use arrow_array::{Array, RecordBatch};
use arrow_cast::base64::{BASE64_STANDARD, Engine};
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::basic::LogicalType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::Type;

use super::limits::batch_rows;
use crate::io::table::stored::bytes::ByteRange;
use crate::io::table::stored::guard::{damaged, guarded};
use crate::io::table::stored::rows::RowSource;
use crate::io::table::stored::spell::UUID;
use crate::io::table::typed::types::{children, with_children};

const NAME: &str = "Parquet";

pub(crate) struct ParquetReader {
    file: ByteRange,
    about: ArrowReaderMetadata,
    schema: Arc<Schema>,
    next_group: usize,
    /// The open row group, and the rows that it has yet to give.
    group: Option<ParquetRecordBatchReader>,
    rows_left: i64,
    rows_read: usize,
}

/// The library hands our refusals back within its own errors.
fn explain(error: ParquetError) -> String {
    let text = error.to_string();
    match text.rsplit_once("External: ") {
        Some((_, refusal)) if refusal.contains("; save it ") => refusal.to_owned(),
        _ => damaged(NAME, text),
    }
}

impl ParquetReader {
    pub fn new(file: ByteRange) -> Result<Self, String> {
        let about = guarded(NAME, || describe(&file).map_err(explain))?;
        let columns =
            about.schema().fields().iter().zip(about.parquet_schema().root_schema().get_fields());
        let fields = Vec::from_iter(columns.map(|(field, stored)| with_extension(field, stored)));
        let schema = Schema::new_with_metadata(fields, about.schema().metadata().clone()).into();
        Ok(Self { file, about, schema, next_group: 0, group: None, rows_left: 0, rows_read: 0 })
    }

    fn read(&mut self) -> Result<Option<RecordBatch>> {
        loop {
            if let Some(batch) = self.group.as_mut().and_then(Iterator::next).transpose()? {
                // The library builds these unchecked, and trusts the file's levels and keys.
                let is_built = |column: &&Arc<dyn Array>| !column.data_type().is_string();
                let mut built = batch.columns().iter().filter(is_built);
                built.try_for_each(|column| column.to_data().validate_full())?;
                self.rows_left -= batch.num_rows() as i64;
                self.rows_read += batch.num_rows();
                return Ok(Some(RecordBatch::try_new(
                    self.schema.clone(),
                    batch.columns().to_vec(),
                )?));
            }
            if self.rows_left != 0 {
                return Err(ParquetError::General(
                    "a row group has not the rows that it says".into(),
                ));
            }
            let Some(group) = self.about.metadata().row_groups().get(self.next_group) else {
                return Ok(None);
            };
            let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(
                self.file.clone(),
                self.about.clone(),
            );
            let reader = reader.with_row_groups(vec![self.next_group]);
            self.group = match group.num_rows() {
                0 => None,
                _ => Some(reader.with_batch_size(batch_rows(&self.file, group)?).build()?),
            };
            (self.rows_left, self.next_group) = (group.num_rows(), self.next_group + 1);
        }
    }
}

impl RowSource for ParquetReader {
    fn next(&mut self) -> Result<Option<RecordBatch>, String> {
        guarded(NAME, || self.read().map_err(explain))
    }

    fn fraction(&self) -> f64 {
        self.rows_read as f64 / self.about.metadata().file_metadata().num_rows().max(1) as f64
    }
}

/// The file's footer, with the types that its writer meant.
fn describe(file: &ByteRange) -> Result<ArrowReaderMetadata> {
    let about = ArrowReaderMetadata::load(file, ArrowReaderOptions::new())?;
    let pairs = about.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    let meant = pairs.filter(|pair| pair.key == ARROW_SCHEMA_META_KEY).find_map(|pair| {
        let bytes = BASE64_STANDARD.decode(pair.value.as_ref()?).ok()?;
        arrow_ipc::convert::try_schema_from_ipc_buffer(&bytes).ok()
    });
    let found = about.schema();
    let Some(meant) = meant.filter(|meant| meant.fields().len() == found.fields().len()) else {
        return Ok(about);
    };
    let fields =
        found.fields().iter().zip(meant.fields()).map(|(found, meant)| with_zones(found, meant));
    let zoned = Schema::new_with_metadata(Vec::from_iter(fields), found.metadata().clone());
    if zoned == **found {
        return Ok(about);
    }
    ArrowReaderMetadata::try_new(
        about.metadata().clone(),
        ArrowReaderOptions::new().with_schema(zoned.into()),
    )
}

/// The library forgets the zone of a time that is stored in another unit than it had, as seconds are.
fn with_zones(found: &Field, meant: &Field) -> Field {
    let within = children(meant.data_type());
    found.clone().with_data_type(match (found.data_type(), meant.data_type()) {
        (DataType::Timestamp(unit, Some(_)), DataType::Timestamp(_, zone @ Some(_))) => {
            DataType::Timestamp(*unit, zone.clone())
        }
        (found, _) => with_children(found, &|at, child| {
            within.get(at).map_or_else(|| child.clone(), |meant| with_zones(child, meant))
        }),
    })
}

/// Marks a column of UUIDs or of JSON as one, if only Parquet's own schema says that it is.
fn with_extension(field: &Field, stored: &Type) -> Field {
    let mut field = field.clone();
    let name = match stored.get_basic_info().logical_type_ref() {
        _ if field.extension_type_name().is_some() => return field,
        Some(LogicalType::Uuid) => UUID,
        Some(LogicalType::Json) => "arrow.json",
        _ => return field,
    };
    field.metadata_mut().insert("ARROW:extension:name", name);
    field.metadata_mut().insert("ARROW:extension:metadata", "");
    field
}
