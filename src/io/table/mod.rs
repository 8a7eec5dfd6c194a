//! Rows and columns, in text and in the binary formats. They know no puzzle.
//!
//! A worker puts [`Value`]s straight into text, or else into a [`Piece`] of columns. Pieces are
//! matched against the table's [`Layout`], gathered into groups, and encoded on the workers again.

#[cfg(feature = "tables")]
pub(crate) mod stored;
#[cfg(feature = "tables")]
pub(crate) mod typed;
#[cfg(not(feature = "tables"))]
pub(crate) mod without_tables;
#[cfg(not(feature = "tables"))]
pub(crate) use {without_tables as stored, without_tables as typed};

pub(crate) mod array;
pub(crate) mod json;
mod layout;
mod piece;
pub(crate) mod text;
mod value;

pub(crate) use layout::Layout;
pub(crate) use piece::{Cells, Part, Piece};
pub(crate) use stored::Rows;
pub(crate) use value::{Column, ColumnKind, Value};
