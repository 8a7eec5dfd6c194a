//! A column of a stored table, on its way into another.

pub(crate) mod types;

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, OffsetSizeTrait, UInt32Array};
use arrow_schema::{DataType, FieldRef, SchemaRef};

use crate::io::text::printable;

#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub field: FieldRef,
    pub array: ArrayRef,
    /// That of its table.
    pub schema: SchemaRef,
}

/// Why the column of this name cannot be written.
pub(crate) fn unfit(name: &str, cause: impl Display) -> String {
    printable(&format!("the column \"{name}\" cannot be kept: {cause}")).into_owned()
}

impl Stored {
    /// About the bytes of a row. They do not depend on how the array was sliced.
    pub fn weight(&self, row: usize) -> usize {
        weight(&self.array, row..row + 1)
    }

    /// These rows, in this order.
    pub fn take(&self, rows: &[u32]) -> Result<Self, String> {
        let array = match rows.is_sorted_by(|row, next| row + 1 == *next) {
            true => self.array.slice(rows.first().map_or(0, |&first| first as usize), rows.len()),
            false => arrow_select::take::take(&self.array, &UInt32Array::from(rows.to_vec()), None)
                .map(compacted)
                .map_err(|cause| unfit(self.field.name(), cause))?,
        };
        Ok(Self { array, ..self.clone() })
    }

    pub fn is_text(&self) -> bool {
        types::plain(self.array.data_type()).is_string()
    }

    /// Whether it is of the type that writers give a column of nothing but nulls.
    pub fn is_untyped(&self) -> bool {
        self.array.data_type().is_null()
    }

    /// Whether the values of `other` can go into this column.
    pub fn holds(&self, other: &Self) -> bool {
        types::holds(self.array.data_type(), other.array.data_type())
    }
}

/// Views keep all the bytes of the arrays that they came from, unless they are copied.
pub(crate) fn compacted(array: ArrayRef) -> ArrayRef {
    match array.data_type() {
        DataType::Utf8View => Arc::new(array.as_string_view().gc()),
        DataType::BinaryView => Arc::new(array.as_binary_view().gc()),
        _ => array,
    }
}

fn weight(array: &dyn Array, rows: Range<usize>) -> usize {
    use DataType::*;
    fn span<O: OffsetSizeTrait>(offsets: &[O], rows: &Range<usize>) -> Range<usize> {
        offsets[rows.start].as_usize()..offsets[rows.end].as_usize()
    }
    fn of_list<O: OffsetSizeTrait>(array: &dyn Array, rows: &Range<usize>) -> usize {
        let list = array.as_list::<O>();
        weight(list.values(), span(list.value_offsets(), rows))
    }
    // A view starts with its length.
    let of_views = |views: &[u128]| views[rows.clone()].iter().map(|&it| it as u32 as usize).sum();
    match array.data_type() {
        Utf8 => span(array.as_string::<i32>().value_offsets(), &rows).len(),
        LargeUtf8 => span(array.as_string::<i64>().value_offsets(), &rows).len(),
        Binary => span(array.as_binary::<i32>().value_offsets(), &rows).len(),
        LargeBinary => span(array.as_binary::<i64>().value_offsets(), &rows).len(),
        Utf8View => of_views(array.as_string_view().views()),
        BinaryView => of_views(array.as_binary_view().views()),
        List(_) => of_list::<i32>(array, &rows),
        LargeList(_) => of_list::<i64>(array, &rows),
        Map(..) => weight(array.as_map().entries(), span(array.as_map().value_offsets(), &rows)),
        FixedSizeList(_, length) => {
            let length = *length as usize;
            weight(array.as_fixed_size_list().values(), rows.start * length..rows.end * length)
        }
        Struct(_) => array.as_struct().columns().iter().map(|it| weight(it, rows.clone())).sum(),
        FixedSizeBinary(length) => rows.len() * *length as usize,
        other => rows.len() * other.primitive_width().unwrap_or(4),
    }
}
