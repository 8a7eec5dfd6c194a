//! Values in brackets: JSON, JSON Lines, and the lists, calls and facts of any other notation.

mod document;
mod extract;
mod gaps;
mod json;
pub(super) mod json_lines;
mod notations;
mod shape;
mod tree;

pub(super) use document::{Document, Progress, holds_grid_at};
pub(super) use json::is_json;
pub(super) use notations::stray_bracket;
