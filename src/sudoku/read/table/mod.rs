//! CSV, TSV and the like: a puzzle in one column of each row, or in a column for each cell.

mod dialect;
mod rows;
mod schema;
mod split;

pub(super) use dialect::reading;
#[cfg(feature = "tables")]
pub(super) use schema::{Sample, Schema};
