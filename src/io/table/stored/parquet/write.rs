//! Writes Parquet. Each column of a row group is encoded on its own, on a worker.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, IntervalUnit, Schema, TimeUnit};
use bytes::Bytes;
use parquet::arrow::arrow_writer::{ArrowWriter, ArrowWriterOptions};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, encode_arrow_schema};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::file::writer::SerializedFileWriter;

use super::pages::{self, Chunk, PAGE_BYTES};
use crate::io::table::stored::categories::is_ordered;
use crate::io::table::stored::group::ColumnSource;
use crate::io::table::typed::types::{any_within, children, conform, plain, with_children};
use crate::io::table::typed::unfit;
use crate::io::table::value::ColumnKind;

/// Rows that go to the library at once. Where pages end follows from it, so it is the same
/// however the rows were cut into pieces. With more, they would fall out of the L2 cache.
const ROWS_AT_ONCE: usize = 1024;
/// A column with more different values than fit this is written plainly from there on.
const DICTIONARY_BYTES: usize = 128 << 10;

/// The field with the nearest type that Parquet has, as pyarrow would choose it.
pub(in crate::io::table::stored) fn storable(field: &Field) -> Result<Field, String> {
    let lacks = |field: &Field| match plain(field.data_type()) {
        DataType::Union(..) | DataType::Interval(IntervalUnit::MonthDayNano) => true,
        DataType::Struct(fields) => fields.is_empty(),
        _ => false,
    };
    let cause = if any_within(field, &lacks) {
        format!("Parquet has no type for {}", field.data_type())
    } else if children(field.data_type()).iter().any(|child| any_within(child, &is_ordered)) {
        "Parquet would lose the order of the categories within it".to_owned()
    } else {
        return Ok(nearest(field));
    };
    Err(unfit(field.name(), format!("{cause}; write Arrow instead")))
}

fn nearest(field: &Field) -> Field {
    let data_type = match field.data_type() {
        DataType::Timestamp(TimeUnit::Second, zone) => {
            DataType::Timestamp(TimeUnit::Millisecond, zone.clone())
        }
        DataType::Time32(TimeUnit::Second) => DataType::Time32(TimeUnit::Millisecond),
        DataType::Date64 => DataType::Date32,
        DataType::RunEndEncoded(_, values) => nearest(values).data_type().clone(),
        other => with_children(other, &|_, child| nearest(child)),
    };
    let is_nullable = field.is_nullable() || data_type.is_null();
    field.clone().with_data_type(data_type).with_nullable(is_nullable)
}

/// The field as its values are stored.
fn without_keys(field: &Field) -> Field {
    field.clone().with_data_type(plain(field.data_type()).clone())
}

/// A chunk for each leaf of a column.
pub(in crate::io::table::stored) fn encode(
    source: &ColumnSource,
    kind: ColumnKind,
) -> Result<Vec<Chunk>, String> {
    let (field, rows) = (without_keys(source.field), source.len());
    let (schema, values) = (Arc::new(Schema::new(vec![field.clone()])), field.data_type());
    let unfit = |cause: ParquetError| source.unfit(cause);
    let is_text =
        values.is_string() || values.is_binary() && !matches!(values, DataType::FixedSizeBinary(_));
    let categories = source.group.categories[source.at].as_ref();
    let column = || Ok(ArrowSchemaConverter::new().convert(&schema)?.column(0));
    let alone = |chunk: Result<Chunk>| chunk.map(|chunk| vec![chunk]).map_err(unfit);
    if let Some(array) = categories.filter(|_| is_text) {
        return alone(column().and_then(|column| pages::of_categories(array, column)));
    }
    let is_grid = matches!(kind, ColumnKind::Grid | ColumnKind::Marks);
    if is_grid
        && values.is_string()
        && field.is_nullable()
        && let Some(grids) = source.bytes_of(kind)
    {
        return alone(column().and_then(|column| pages::of_grids(&grids, column)));
    }
    let properties = WriterProperties::builder()
        .set_dictionary_enabled(!is_grid && field.name() != "line")
        .set_dictionary_page_size_limit(DICTIONARY_BYTES)
        .set_data_page_size_limit(PAGE_BYTES)
        .set_statistics_enabled(if is_grid {
            EnabledStatistics::None
        } else {
            EnabledStatistics::Chunk
        })
        .set_offset_index_disabled(true);
    let options = ArrowWriterOptions::new().with_properties(properties.build());
    let options = options.with_skip_arrow_metadata(true);
    let mut file =
        ArrowWriter::try_new_with_options(Vec::new(), schema.clone(), options).map_err(unfit)?;
    for start in (0..rows).step_by(ROWS_AT_ONCE) {
        let length = ROWS_AT_ONCE.min(rows - start);
        let array = match categories {
            Some(all) => {
                conform(all.slice(start, length), values).map_err(|it| source.unfit(it))?
            }
            None => source.rows(start..start + length)?,
        };
        let batch =
            RecordBatch::try_new(schema.clone(), vec![array]).map_err(|it| source.unfit(it))?;
        file.write(&batch).map_err(unfit)?;
    }
    compressed(file, rows).map_err(unfit)
}

/// The chunks of a file of one row group.
fn compressed(mut file: ArrowWriter<Vec<u8>>, rows: usize) -> Result<Vec<Chunk>> {
    file.flush()?;
    file.sync()?;
    let bytes = Arc::new(Bytes::from(std::mem::take(file.inner_mut())));
    let leaves = file.flushed_row_groups().iter().flat_map(|group| group.columns());
    let chunks = leaves.map(|about| {
        let pages = SerializedPageReader::new(bytes.clone(), about, rows, None)?;
        pages::compress(pages.collect::<Result<_>>()?, about.clone().into_builder(), rows)
    });
    chunks.collect()
}

/// Joins chunks into the bytes of a file, which its owner takes as they come.
pub(in crate::io::table::stored) struct ParquetWriter(SerializedFileWriter<Vec<u8>>);

impl ParquetWriter {
    pub fn new(schema: &Schema) -> Result<Self> {
        let stored = Schema::new(Vec::from_iter(schema.fields().iter().map(|it| without_keys(it))));
        let root = ArrowSchemaConverter::new().schema_root("schema").convert(&stored)?;
        SerializedFileWriter::new(Vec::new(), root.root_schema_ptr(), Default::default()).map(Self)
    }

    pub fn append(&mut self, chunks: Vec<Chunk>) -> Result<Vec<u8>> {
        self.0.inner_mut().reserve(chunks.iter().map(|chunk| chunk.bytes.len()).sum());
        let mut group = self.0.next_row_group()?;
        chunks.into_iter().try_for_each(|chunk| group.append_column(&chunk.bytes, chunk.about))?;
        group.close().map(|_| std::mem::take(self.0.inner_mut()))
    }

    /// The rest of the file, which tells readers to take its columns as `schema` has them.
    pub fn finish(mut self, schema: &Schema) -> Result<Vec<u8>> {
        let own = schema.metadata().iter().map(|(key, value)| (&**key, value.clone()));
        for (key, value) in own.chain([(ARROW_SCHEMA_META_KEY, encode_arrow_schema(schema))]) {
            self.0.append_key_value_metadata(KeyValue::new(key.to_owned(), value));
        }
        self.0.into_inner()
    }
}
