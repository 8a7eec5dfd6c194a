//! The categories of a column, kept in their order across batches and files.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, ArrayRef, DictionaryArray, Int32Array, UInt32Array, new_empty_array};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::{concat::concat, take::take};

use crate::io::table::typed::types::{conform, plain};

/// Every group of rows repeats all categories so far. Past so many they start anew, if they may.
const MOST_REPEATED: usize = 1 << 16;

pub(super) struct Categories {
    /// In the order in which they were met.
    values: ArrayRef,
    places: HashMap<Option<String>, i32>,
    /// The last dictionary, and the place of each of its values.
    last: Option<(ArrayRef, Vec<i32>)>,
    is_ordered: bool,
    may_start_anew: bool,
    /// The most that there have been at once.
    pub most: usize,
}

/// Whether the order of a column's categories means something, and only its dictionary tells it.
pub(super) fn is_ordered(field: &Field) -> bool {
    // Polars lists those of an enum in the metadata.
    field.dict_is_ordered() == Some(true)
        && !field.metadata().keys().any(|key| key.starts_with("_PL_ENUM"))
}

/// The same dictionary type with other keys.
pub(super) fn with_keys(dictionary: &DataType, keys: DataType) -> DataType {
    DataType::Dictionary(keys.into(), plain(dictionary).clone().into())
}

impl Categories {
    pub fn new(field: &Field, may_be_replaced: bool) -> Self {
        Self {
            values: new_empty_array(plain(field.data_type())),
            places: HashMap::new(),
            last: None,
            is_ordered: is_ordered(field),
            may_start_anew: may_be_replaced && !is_ordered(field),
            most: 0,
        }
    }

    /// The rows of all `arrays`, with 32-bit keys into all categories so far.
    pub fn join(&mut self, arrays: Vec<ArrayRef>) -> Result<ArrayRef, ArrowError> {
        if self.may_start_anew && self.values.len() > MOST_REPEATED {
            (self.values, self.places, self.last) = (self.values.slice(0, 0), HashMap::new(), None);
        }
        let (wanted, mut keys) = (with_keys(self.values.data_type(), DataType::Int32), Vec::new());
        for array in arrays {
            let has_order = self.is_ordered && array.as_any_dictionary_opt().is_some();
            let array = conform(array, &wanted)?;
            let array = array.as_dictionary::<Int32Type>();
            let places = self.places_of(array.values())?;
            if has_order && !places.is_sorted() {
                let cause = "its categories come in different orders; give all files the same ones";
                return Err(ArrowError::CastError(cause.to_owned()));
            }
            keys.extend(array.keys_iter().map(|key| key.map(|key| places[key])));
        }
        self.most = self.most.max(self.values.len());
        Ok(Arc::new(DictionaryArray::try_new(Int32Array::from(keys), self.values.clone())?))
    }

    fn places_of(&mut self, values: &ArrayRef) -> Result<&[i32], ArrowError> {
        let last = match self.last.take() {
            Some(last) if last.0.to_data().ptr_eq(&values.to_data()) => last,
            _ => (values.clone(), self.add(values)?),
        };
        Ok(&self.last.insert(last).1)
    }

    fn add(&mut self, values: &ArrayRef) -> Result<Vec<i32>, ArrowError> {
        let formatter = ArrayFormatter::try_new(values, &FormatOptions::new())?;
        let (mut places, mut new) = (Vec::new(), Vec::new());
        for at in 0..values.len() {
            let text =
                values.is_valid(at).then(|| formatter.value(at).try_to_string()).transpose()?;
            let next = self.places.len() as i32;
            places.push(*self.places.entry(text).or_insert_with(|| {
                new.push(at as u32);
                next
            }));
        }
        if !new.is_empty() {
            self.values = concat(&[&self.values, &take(values, &UInt32Array::from(new), None)?])?;
        }
        Ok(places)
    }
}
