//! Typed values as text, in Arrow's own spellings.

use std::io::Write;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{
    Array, ArrayAccessor, FixedSizeBinaryArray, Float64Array, downcast_integer_array,
};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, FieldRef};

use crate::io::table::piece::Cells;
use crate::io::table::typed::types;
use crate::io::table::typed::{Stored, unfit};
use crate::io::table::value::ColumnKind;

pub(super) const UUID: &str = "arrow.uuid";

impl Stored {
    /// The values as JSON. Unless that `is_wanted`, only those of lists and structures are.
    pub fn spelled(&self, is_wanted: bool) -> Result<Cells, String> {
        let is_nested = types::plain(self.array.data_type()).is_nested();
        let spelled = match is_wanted || is_nested || is_uuid(&self.field, &self.array) {
            true => self.as_json(),
            false => self.as_fields(),
        };
        spelled.map_err(|cause| unfit(self.field.name(), format!("{cause}; write Arrow instead")))
    }

    fn as_json(&self) -> Result<Cells, ArrowError> {
        let options = EncoderOptions::default().with_explicit_nulls(true);
        let options = options.with_encoder_factory(Arc::new(Lossless));
        let mut encoder = make_encoder(&self.field, &self.array, &options)?;
        let (mut cells, mut text) = (Cells::new("", ColumnKind::Json), Vec::new());
        for row in 0..self.array.len() {
            text.clear();
            let is_there = !encoder.is_null(row);
            is_there.then(|| encoder.encode(row, &mut text));
            cells.push_bytes(is_there.then_some(&text));
        }
        Ok(cells)
    }

    fn as_fields(&self) -> Result<Cells, ArrowError> {
        let speller = speller(&self.array)?;
        let (mut cells, mut text) = (Cells::new("", ColumnKind::Field), String::new());
        let nulls = self.array.logical_nulls();
        for row in 0..self.array.len() {
            let is_there = nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
            text.clear();
            is_there.then(|| speller(row, &mut text)).transpose()?;
            cells.push_bytes(is_there.then_some(text.as_bytes()));
        }
        Ok(cells)
    }
}

/// Adds the value of a row that has one.
type Speller<'a> = Box<dyn Fn(usize, &mut String) -> Result<(), ArrowError> + 'a>;

/// Arrow's formatter is built unoptimised, so the commonest types do without it.
fn speller<'a>(array: &'a dyn Array) -> Result<Speller<'a>, ArrowError> {
    fn strings<'a>(all: impl ArrayAccessor<Item = &'a str> + 'a) -> Speller<'a> {
        Box::new(move |row, text| {
            text.push_str(all.value(row));
            Ok(())
        })
    }
    fn integers<T: itoa::Integer>(all: &[T]) -> Speller<'_> {
        Box::new(|row, text| {
            text.push_str(itoa::Buffer::new().format(all[row]));
            Ok(())
        })
    }
    Ok(downcast_integer_array!(
        array => integers(array.values()),
        DataType::Utf8 => strings(array.as_string::<i32>()),
        DataType::LargeUtf8 => strings(array.as_string::<i64>()),
        DataType::Utf8View => strings(array.as_string_view()),
        _ => {
            let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
            Box::new(move |row, text| formatter.value(row).write(text))
        }
    ))
}

fn is_uuid(field: &FieldRef, array: &dyn Array) -> bool {
    field.extension_type_name() == Some(UUID) && *array.data_type() == DataType::FixedSizeBinary(16)
}

/// Steps in where Arrow's JSON would lose something: it has null for infinity, bare bytes for a
/// UUID, and an error's text for a time beyond the calendar.
#[derive(Debug)]
struct Lossless;

impl EncoderFactory for Lossless {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        _: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        let formatter = || ArrayFormatter::try_new(array, &FormatOptions::new());
        let encoder: Box<dyn Encoder> = if is_uuid(field, array) {
            Box::new(Uuids(array.as_fixed_size_binary()))
        } else if array.data_type().is_floating() {
            let wide = arrow_cast::cast(array, &DataType::Float64)?;
            Box::new(Floats(formatter()?, wide.as_primitive::<Float64Type>().clone()))
        } else if array.data_type().is_temporal() {
            Box::new(Times(formatter()?, array))
        } else {
            return Ok(None);
        };
        Ok(Some(NullableEncoder::new(encoder, array.nulls().cloned())))
    }
}

struct Uuids<'a>(&'a FixedSizeBinaryArray);

impl Encoder for Uuids<'_> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        out.push(b'"');
        for (at, byte) in self.0.value(row).iter().enumerate() {
            _ = write!(out, "{}{byte:02x}", if [4, 6, 8, 10].contains(&at) { "-" } else { "" });
        }
        out.push(b'"');
    }
}

struct Floats<'a>(ArrayFormatter<'a>, Float64Array);

impl Encoder for Floats<'_> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        _ = match self.1.value(row) {
            number if number.is_nan() => write!(out, "null"),
            number if number.is_infinite() => write!(out, "\"{number}\""),
            _ => write!(out, "{}", self.0.value(row)),
        };
    }
}

struct Times<'a>(ArrayFormatter<'a>, &'a dyn Array);

impl Encoder for Times<'_> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        let as_number = |_| {
            let number = arrow_cast::cast(&self.1.slice(row, 1), &DataType::Int64)?;
            arrow_cast::display::array_value_to_string(&number, 0)
        };
        let text = self.0.value(row).try_to_string().map(|time| format!("\"{time}\""));
        out.extend(text.or_else(as_number).as_deref().unwrap_or("null").bytes());
    }
}
