//! What a column holds, and one value of it.

/// A column of a job's results.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column<'a> {
    pub name: &'a str,
    pub kind: ColumnKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum ColumnKind {
    Text,
    Integer,
    Real,
    Boolean,
    /// Any JSON values. A table with types gets the one that fits them all.
    Json,
    /// A string, or in an array a number for each cell.
    Grid,
    /// A string, or in an array a flag for each symbol in each cell.
    Marks,
    /// Fields of the input's text, which keep their tabs and line breaks.
    Field,
    /// Values of the input, which keep their type.
    Stored,
}

/// One field of a row. It must be null, or of its column's kind.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Value<'a> {
    Null,
    /// Text of our own that no format needs to escape, such as a verdict or a long count.
    Word(&'a str),
    /// Any other text.
    Text(&'a str),
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Json(&'a str),
}

impl<'a> Column<'a> {
    pub const fn new(name: &'a str, kind: ColumnKind) -> Self {
        Self { name, kind }
    }
}
