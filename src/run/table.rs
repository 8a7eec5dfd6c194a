//! Writes tables and arrays to an [`Output`], from what a job writes as lines or packed bytes.

use std::cell::RefCell;
use std::io::{self, Write};

use super::{Output, Runner};
use crate::io::table::npy::{self, Item};
use crate::io::table::{Field, Metadata, ParquetWriter, TableFormat, Value, push_csv, push_json};
use crate::{Error, Result};

/// Runs `job` on an output of its own, whose bytes go to `convert` and whose faults to `output`.
pub(crate) fn converted<T>(
    output: &mut Output,
    mut convert: impl FnMut(&[u8], &mut Output) -> Result<()>,
    job: impl FnOnce(&mut Output) -> Result<T>,
) -> Result<T> {
    refuse_long_run(output)?;
    let (output, mut failure) = (RefCell::new(output), None);
    let sink = Sink(|bytes: &[u8]| {
        convert(bytes, &mut output.borrow_mut()).map_err(|error| {
            failure = Some(error);
            io::Error::other("the conversion failed")
        })
    });
    // This runner has no listener, so only `output` names the faults.
    let mut inner = Output::plain(&Runner::new(), sink)
        .with_fault_handler(|fault| output.borrow_mut().report(fault));
    let outcome = job(&mut inner);
    let outcome = outcome.and_then(|found| inner.finish().map(|()| found));
    failure.map_or(outcome, Err)
}

fn refuse_long_run(output: &Output) -> Result<()> {
    if output.is_long_run() {
        return Err(Error::refused(
            "Parquet, .npy and tables with `keep_columns` are written whole; drop `shard` and `resume`",
        ));
    }
    Ok(())
}

struct Sink<F>(F);

impl<F: FnMut(&[u8]) -> io::Result<()>> Write for Sink<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Turns rows into Parquet, CSV or JSON Lines.
pub(crate) struct TableWriter {
    encoder: Encoder,
    /// What is ready for the output.
    ready: Vec<u8>,
}

enum Encoder {
    Parquet(Box<ParquetWriter>),
    Csv,
    /// With each field's key.
    Jsonl(Vec<Vec<u8>>),
}

fn unwritable(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::write("the table", io::Error::other(cause))
}

impl TableWriter {
    /// An array is the business of an [`ArrayWriter`].
    pub fn new(format: TableFormat, fields: &[Field], metadata: &Metadata) -> Result<Self> {
        let names = fields.iter().map(|field| Value::Text(field.name.as_bytes()));
        let key = |name| {
            let mut key = Vec::new();
            push_json(name, &mut key);
            key
        };
        let encoder = match format {
            TableFormat::Csv => Encoder::Csv,
            TableFormat::Jsonl => Encoder::Jsonl(names.clone().map(key).collect()),
            _ => Encoder::Parquet(ParquetWriter::new(fields, metadata).map_err(unwritable)?.into()),
        };
        let mut writer = Self { encoder, ready: Vec::new() };
        if format == TableFormat::Csv {
            writer.push(&Vec::from_iter(names))?;
        }
        Ok(writer)
    }

    pub fn push(&mut self, row: &[Value]) -> Result<()> {
        let out = &mut self.ready;
        match &mut self.encoder {
            Encoder::Parquet(writer) => return writer.push(row, out).map_err(unwritable),
            Encoder::Csv => {
                for (nth, &value) in row.iter().enumerate() {
                    out.extend((nth > 0).then_some(b','));
                    push_csv(value, out);
                }
            }
            Encoder::Jsonl(keys) => {
                for (nth, (key, &value)) in keys.iter().zip(row).enumerate() {
                    out.push(if nth == 0 { b'{' } else { b',' });
                    out.extend(key.iter().chain(b":"));
                    push_json(value, out);
                }
                out.push(b'}');
            }
        }
        out.push(b'\n');
        Ok(())
    }

    /// Writes what is ready.
    pub fn drain(&mut self, output: &mut Output) -> Result<()> {
        output.write(&self.ready).map(|()| self.ready.clear())
    }

    pub fn finish(mut self, output: &mut Output) -> Result<()> {
        if let Encoder::Parquet(writer) = self.encoder {
            writer.finish(&mut self.ready).map_err(unwritable)?;
        }
        output.write(&self.ready)
    }
}

/// Puts a `.npy` header before the rows that its owner writes to the output.
pub(crate) struct ArrayWriter {
    item: Item,
    /// The number of rows, and then the shape of one.
    shape: Vec<u64>,
}

impl ArrayWriter {
    /// For rows of the shape `row`.
    pub fn begin(item: Item, row: &[usize], output: &mut Output) -> Result<Self> {
        refuse_long_run(output)?;
        if !output.is_draft() || output.codec().is_some() {
            return Err(Error::refused(
                ".npy starts with a count, so it cannot be piped or compressed; write a plain file",
            ));
        }
        let shape = Vec::from_iter([0].iter().chain(row).map(|&length| length as u64));
        output.write(&npy::header(item, &shape).map_err(unwritable)?)?;
        Ok(Self { item, shape })
    }

    /// Writes the header again, with the number of rows that have followed it.
    pub fn finish(mut self, output: &mut Output) -> Result<()> {
        let Some(file) = output.destination() else { return refuse_long_run(output) };
        let row_bytes = self.item.bytes() * self.shape[1..].iter().product::<u64>();
        let rewritten = file.draft_length().and_then(|length| {
            self.shape[0] = (length - npy::HEADER_BYTES as u64) / row_bytes;
            file.overwrite_start(&npy::header(self.item, &self.shape)?)
        });
        rewritten.map_err(unwritable)
    }
}
