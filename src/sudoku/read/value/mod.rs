//! Values in brackets: JSON, JSON Lines, and the lists, calls and facts of any other notation.

mod context;
mod document;
mod extract;
mod gaps;
pub(super) mod json_lines;
mod parse;
mod record;
mod shape;
mod tree;

pub(super) use document::{Advance, Document, holds_grid_at};
pub(super) use parse::{is_json, stray_bracket};
