//! The values of a stored column, as a table of text would have them.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, LargeStringArray, StringArray, StringViewArray};
use arrow_schema::DataType;

use super::lists::{self, Lists};
use crate::io::table::typed::Stored;
use crate::io::table::typed::types::{any_within, plain};
use crate::io::table::{Cells, ColumnKind};

/// No puzzle, prompt or rule is longer, and looking through more would take long.
const MOST_FIELD_BYTES: usize = 1 << 20;
const TOO_LONG: &[u8] = b"(a value of more than the limit of 1 MiB)";

/// Strings are read where they are.
pub(super) enum Texts {
    Short(StringArray),
    Long(LargeStringArray),
    Views(StringViewArray),
    Spelled(Cells),
}

impl Texts {
    /// What cannot be spelled is empty, and so is a structure that holds bytes, such as a picture.
    pub fn of(column: &Stored, lists: &Lists) -> Self {
        let (array, values) = (&column.array, plain(column.array.data_type()));
        let has_bytes = || any_within(&column.field, &|field| field.data_type().is_binary());
        let spelled = match array.data_type() {
            DataType::Utf8 => return Self::Short(array.as_string().clone()),
            DataType::LargeUtf8 => return Self::Long(array.as_string().clone()),
            DataType::Utf8View => return Self::Views(array.as_string_view().clone()),
            _ if values.is_binary() => bytes(array),
            _ if values.is_integer() || values.is_floating() => lists::numbers(column),
            _ if values.is_nested() && has_bytes() => None,
            _ => lists.spell(column).or_else(|| column.spelled(false).ok()),
        };
        spelled.map_or_else(Self::empty, Self::Spelled)
    }

    pub fn empty() -> Self {
        Self::Spelled(Cells::new("", ColumnKind::Field))
    }

    #[inline]
    pub fn get(&self, row: usize) -> &[u8] {
        let field = match self {
            Self::Short(all) => all.is_valid(row).then(|| all.value(row).as_bytes()),
            Self::Long(all) => all.is_valid(row).then(|| all.value(row).as_bytes()),
            Self::Views(all) => all.is_valid(row).then(|| all.value(row).as_bytes()),
            Self::Spelled(all) => all.get(row),
        };
        field.map_or(&[], |field| if field.len() > MOST_FIELD_BYTES { TOO_LONG } else { field })
    }
}

/// Bytes that are text, as those of an old writer's strings are.
fn bytes(array: &ArrayRef) -> Option<Cells> {
    let mut cells = Cells::new("", ColumnKind::Field);
    let all = arrow_cast::cast(array, &DataType::LargeBinary).ok()?;
    let is_text = |bytes: &&[u8]| !bytes.iter().take(256).any(|&byte| byte < b'\t');
    all.as_binary::<i64>().iter().for_each(|bytes| cells.push_bytes(bytes.filter(is_text)));
    Some(cells)
}
