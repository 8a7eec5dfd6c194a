//! Reads Arrow's IPC files and streams, a message at a time, and none that would unpack too far.

use std::collections::{HashMap, VecDeque};
use std::fmt::Display;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{read_dictionary, read_footer_length, read_record_batch};
use arrow_ipc::{root_as_footer, root_as_message};
use arrow_schema::{Schema, SchemaRef};

use super::bytes::ByteRange;
use super::guard::{MOST_UNPACKED_BYTES, guarded, too_large};
use super::rows::RowSource;

const NAME: &str = "Arrow";

pub(crate) struct IpcReader {
    file: ByteRange,
    schema: SchemaRef,
    dictionaries: HashMap<i64, ArrayRef>,
    /// In a file, where its messages are. In a stream, each follows the last.
    places: Option<VecDeque<u64>>,
    /// The end of the last message.
    position: u64,
}

fn damaged(cause: impl Display) -> String {
    super::guard::damaged(NAME, cause)
}

impl IpcReader {
    /// For the format that starts with `ARROW1`, and has a footer.
    pub fn of_file(file: ByteRange) -> Result<Self, String> {
        guarded(NAME, || {
            let end = file.len().saturating_sub(10);
            let tail = file.get(end, 10).map_err(damaged)?.try_into().unwrap_or_default();
            let length = read_footer_length(tail).map_err(damaged)? as u64;
            let footer = file.get(end.saturating_sub(length), length).map_err(damaged)?;
            let footer = root_as_footer(&footer).map_err(damaged)?;
            let blocks = footer.dictionaries().into_iter().chain(footer.recordBatches()).flatten();
            let places = Some(blocks.map(|block| block.offset() as u64).collect());
            let schema = schema_of(footer.schema())?;
            Ok(Self { file, schema, dictionaries: HashMap::new(), places, position: 0 })
        })
    }

    pub fn of_stream(file: ByteRange) -> Result<Self, String> {
        let (schema, dictionaries) = (Arc::new(Schema::empty()), HashMap::new());
        let mut reader = Self { file, schema, dictionaries, places: None, position: 0 };
        guarded(NAME, || {
            let first = reader.next_header()?.unwrap_or_default();
            reader.schema =
                schema_of(root_as_message(&first).map_err(damaged)?.header_as_schema())?;
            Ok(reader)
        })
    }

    fn take(&mut self, length: u64) -> Result<Vec<u8>, String> {
        let bytes = self.file.get(self.position, length).map_err(damaged)?;
        self.position += length;
        Ok(bytes)
    }

    /// What stands before the body of the next message, if there is one.
    fn next_header(&mut self) -> Result<Option<Vec<u8>>, String> {
        match self.places.as_mut().map(VecDeque::pop_front) {
            Some(Some(place)) => self.position = place,
            None if self.position < self.file.len() => {}
            _ => return Ok(None),
        }
        let mut number =
            || self.take(4).map(|it| u32::from_le_bytes(it.try_into().unwrap_or_default()));
        let length = match number()? {
            u32::MAX => number()?,
            length => length,
        };
        match length {
            0 if self.position < self.file.len() => {
                Err(damaged("more follows the end of its stream"))
            }
            0 => Ok(None),
            _ => self.take(length.into()).map(Some),
        }
    }

    fn read(&mut self) -> Result<Option<RecordBatch>, String> {
        while let Some(header) = self.next_header()? {
            let message = root_as_message(&header).map_err(damaged)?;
            let (body, version) =
                (Buffer::from_vec(self.take(message.bodyLength() as u64)?), message.version());
            if let Some(batch) = message.header_as_record_batch() {
                check_size(&batch, &body)?;
                let rows = read_record_batch(
                    &body,
                    batch,
                    self.schema.clone(),
                    &self.dictionaries,
                    None,
                    &version,
                );
                return rows.map(Some).map_err(damaged);
            }
            let dictionary = message
                .header_as_dictionary_batch()
                .ok_or_else(|| damaged("it has a stray message"))?;
            dictionary.data().map_or(Ok(()), |batch| check_size(&batch, &body))?;
            read_dictionary(&body, dictionary, &self.schema, &mut self.dictionaries, &version)
                .map_err(damaged)?;
        }
        Ok(None)
    }
}

fn schema_of(stored: Option<arrow_ipc::Schema>) -> Result<SchemaRef, String> {
    let stored = stored.ok_or_else(|| damaged("it has no schema"))?;
    if !stored.endianness().equals_to_target_endianness() {
        return Err("its bytes are in another machine's order; save it as Parquet".to_owned());
    }
    try_fb_to_schema(stored).map(Arc::new).map_err(damaged)
}

/// A compressed buffer starts with its size. Nulls and runs have a length, but take no room.
fn check_size(batch: &arrow_ipc::RecordBatch, body: &[u8]) -> Result<(), String> {
    let buffers = batch.buffers().filter(|_| batch.compression().is_some()).into_iter().flatten();
    let sizes = buffers.filter(|buffer| buffer.length() >= 8).filter_map(|buffer| {
        let size = body.get(usize::try_from(buffer.offset()).ok()?..)?.first_chunk()?;
        u64::try_from(i64::from_le_bytes(*size)).ok()
    });
    let longest = batch.nodes().into_iter().flatten().map(|node| node.length() as u64).max();
    let unstored = longest.unwrap_or(0).saturating_sub(8 * body.len() as u64);
    match sizes.fold(0, u64::saturating_add).max(unstored) {
        ..=MOST_UNPACKED_BYTES => Ok(()),
        size => Err(format!(
            "{}; save it in smaller batches, or not compressed",
            too_large("a batch", size, MOST_UNPACKED_BYTES)
        )),
    }
}

impl RowSource for IpcReader {
    fn next(&mut self) -> Result<Option<RecordBatch>, String> {
        guarded(NAME, || self.read())
    }

    fn fraction(&self) -> f64 {
        self.position as f64 / self.file.len().max(1) as f64
    }
}
