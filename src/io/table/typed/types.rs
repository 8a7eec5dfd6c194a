//! Arrow's types: their parts, and which of them differ only in spelling.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, new_null_array};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};

use crate::io::table::json::Shape;

/// The fields within a type.
pub(crate) fn children(outer: &DataType) -> Vec<FieldRef> {
    use DataType::*;
    match outer {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) => vec![item.clone()],
        FixedSizeList(item, _) | Map(item, _) | RunEndEncoded(_, item) => vec![item.clone()],
        Struct(fields) => fields.to_vec(),
        Union(fields, _) => fields.iter().map(|(_, field)| field.clone()).collect(),
        _ => Vec::new(),
    }
}

/// `outer`, with each of its [`children`] changed. `change` is told its place.
pub(crate) fn with_children(outer: &DataType, change: &dyn Fn(usize, &Field) -> Field) -> DataType {
    use DataType::*;
    let only = |item: &FieldRef| Arc::new(change(0, item));
    match outer {
        List(item) => List(only(item)),
        LargeList(item) => LargeList(only(item)),
        ListView(item) => ListView(only(item)),
        LargeListView(item) => LargeListView(only(item)),
        FixedSizeList(item, length) => FixedSizeList(only(item), *length),
        Map(entries, is_sorted) => Map(only(entries), *is_sorted),
        Struct(fields) => {
            Struct(fields.iter().enumerate().map(|(at, it)| change(at, it)).collect())
        }
        other => other.clone(),
    }
}

/// Whether `field`, or any within it, passes the `test`.
pub(crate) fn any_within(field: &Field, test: &dyn Fn(&Field) -> bool) -> bool {
    test(field) || children(field.data_type()).iter().any(|child| any_within(child, test))
}

/// The type of the values, however they are encoded.
pub(crate) fn plain(encoded: &DataType) -> &DataType {
    match encoded {
        DataType::Dictionary(_, values) => values,
        DataType::RunEndEncoded(_, values) => values.data_type(),
        other => other,
    }
}

/// Whether values of the `other` type are the same values in `own`, if they are within its range.
pub(crate) fn holds(own: &DataType, other: &DataType) -> bool {
    use DataType::*;
    let (own, other) = (plain(own), plain(other));
    let both = |test: fn(&DataType) -> bool| test(own) && test(other);
    let pairs = children(own).into_iter().zip(children(other));
    let mut inner = pairs.clone().map(|(own, other)| holds(own.data_type(), other.data_type()));
    match (own, other) {
        _ if own == other || *other == Null => true,
        (Struct(ours), Struct(others)) => {
            ours.len() == others.len()
                && { pairs }.all(|(own, other)| own.name() == other.name())
                && inner.all(|holds| holds)
        }
        (Map(ours, _), Map(others, _)) => {
            let (ours, others) = (children(ours.data_type()), children(others.data_type()));
            ours.iter().zip(others).all(|(own, other)| holds(own.data_type(), other.data_type()))
        }
        _ if both(DataType::is_list) => inner.all(|holds| holds),
        (Float64, Float32 | Float16) | (Float32, Float16) => true,
        (Timestamp(unit, zone), Timestamp(others, other_zone)) => {
            unit >= others && zone == other_zone
        }
        (Duration(unit), Duration(others)) => unit >= others,
        _ => both(DataType::is_string) || both(DataType::is_binary) || both(DataType::is_integer),
    }
}

/// The same values in the `wanted` type. One that is out of its range is an error.
pub(crate) fn conform(array: ArrayRef, wanted: &DataType) -> Result<ArrayRef, ArrowError> {
    match array.data_type() {
        own if own == wanted => Ok(array),
        DataType::Null => Ok(new_null_array(wanted, array.len())),
        _ => cast_with_options(&array, wanted, &CastOptions { safe: false, ..Default::default() }),
    }
}

/// The type of JSON values of this shape, unless they have none in common.
pub(crate) fn of_shape(shape: &Shape) -> Option<DataType> {
    Some(match shape {
        Shape::Null => DataType::Null,
        Shape::Boolean => DataType::Boolean,
        Shape::Integer | Shape::Long => DataType::Int64,
        Shape::Real => DataType::Float64,
        Shape::Text => DataType::Utf8,
        Shape::List(item) => DataType::new_list(of_shape(item)?, true),
        Shape::Object(members) if !members.is_empty() => {
            let field = |(key, shape): &(String, _)| Some(Field::new(key, of_shape(shape)?, true));
            DataType::Struct(members.iter().map(field).collect::<Option<_>>()?)
        }
        Shape::Object(_) | Shape::Mixed => return None,
    })
}
