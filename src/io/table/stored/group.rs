//! The columns of a group of rows as Arrow arrays.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::BinaryBuilder;
use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, StringArray, new_null_array};
use arrow_schema::{ArrowError, DataType, FieldRef};
use arrow_select::concat::concat;

use crate::io::table::json::unquoted;
use crate::io::table::piece::{Cells, Part};
use crate::io::table::typed::types::conform;
use crate::io::table::typed::unfit;
use crate::io::table::value::ColumnKind;

/// Rows that are encoded together.
pub(crate) struct Group {
    pub(super) parts: Vec<Part>,
    /// For each column of categories, all its rows.
    pub(super) categories: Vec<Option<ArrayRef>>,
}

/// One column of a group.
pub(super) struct ColumnSource<'a> {
    pub field: &'a FieldRef,
    pub at: usize,
    pub group: &'a Group,
}

impl ColumnSource<'_> {
    pub fn len(&self) -> usize {
        self.group.parts.iter().map(|part| part.rows.len()).sum()
    }

    pub fn unfit(&self, cause: impl std::fmt::Display) -> String {
        unfit(self.field.name(), cause)
    }

    pub fn whole(&self) -> Result<ArrayRef, String> {
        self.rows(0..self.len())
    }

    /// The bytes of each row's value, if every piece has the column as one of this `kind`.
    pub fn bytes_of(&self, kind: ColumnKind) -> Option<Vec<Option<&[u8]>>> {
        let mut all = Vec::with_capacity(self.len());
        for Part { piece, rows } in &self.group.parts {
            let cells = piece.column(self.field.name(), self.at).filter(|it| it.kind == kind)?;
            all.extend(rows.clone().map(|row| cells.get(row)));
        }
        Some(all)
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
