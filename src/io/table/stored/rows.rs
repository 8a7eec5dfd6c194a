//! The rows of a stored table, as they are read.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::DataType;

use crate::io::table::typed::Stored;

/// As many as a task takes of easy puzzles.
pub(super) const MOST_BATCH_ROWS: u64 = 6400;

/// A binary file of rows.
pub(crate) trait RowSource: Send {
    /// Some more rows, or perhaps none, unless the file has ended. They are cut alike in every run.
    fn next(&mut self) -> Result<Option<RecordBatch>, String>;

    /// The share of the file that was read.
    fn fraction(&self) -> f64;

    /// The name of something in the file that is none of its columns.
    fn left_out(&self) -> Option<Arc<str>> {
        None
    }
}

/// Some rows of a stored table.
pub(crate) struct Rows {
    pub batch: RecordBatch,
    /// The number of the first in its file, from 1.
    pub first: u64,
    left_out: Option<Arc<str>>,
}

impl Rows {
    /// A column. Bytes that are `known_as_text` become strings.
    pub fn column(&self, at: usize, known_as_text: bool) -> Stored {
        let (schema, array) = (self.batch.schema(), self.batch.column(at));
        let (field, array) = match known_as_text.then(|| as_text(array)).flatten() {
            Some(text) => {
                (schema.field(at).clone().with_data_type(DataType::LargeUtf8).into(), text)
            }
            None => (schema.fields()[at].clone(), array.clone()),
        };
        Stored { field, array, schema }
    }

    /// The place among these of the row with this number.
    pub fn index_of(&self, number: u64) -> usize {
        (number - self.first) as usize
    }

    /// The name of something in the file that is none of its columns.
    pub fn left_out(&self) -> Option<&str> {
        self.left_out.as_deref()
    }
}

fn as_text(array: &ArrayRef) -> Option<ArrayRef> {
    array.data_type().is_binary().then_some(())?;
    let bytes = arrow_cast::cast(array, &DataType::LargeBinary).ok()?;
    arrow_cast::cast(&bytes, &DataType::LargeUtf8).ok()
}

/// Hands out the rows of a source in any numbers.
pub(crate) struct Slicer {
    source: Box<dyn RowSource>,
    rest: Option<RecordBatch>,
    rows_read: u64,
}

impl Slicer {
    pub fn new(source: impl RowSource + 'static) -> Self {
        Self { source: Box::new(source), rest: None, rows_read: 0 }
    }

    /// At least one further row and at `most` so many, unless the file has ended.
    pub fn next(&mut self, most: usize) -> Result<Option<Rows>, String> {
        let rest = loop {
            match self.rest.take().map_or_else(|| self.source.next(), |rest| Ok(Some(rest)))? {
                Some(rest) if rest.num_rows() == 0 => {}
                Some(rest) => break rest,
                None => return Ok(None),
            }
        };
        let (length, first) = (most.clamp(1, rest.num_rows()), self.rows_read + 1);
        self.rest = Some(rest.slice(length, rest.num_rows() - length));
        self.rows_read += length as u64;
        Ok(Some(Rows { batch: rest.slice(0, length), first, left_out: self.source.left_out() }))
    }

    pub fn fraction(&self) -> f64 {
        self.source.fraction()
    }
}
