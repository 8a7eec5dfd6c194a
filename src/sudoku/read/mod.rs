//! Reads puzzle files as people save them. `docs/formats.md` has the rules.
//!
//! ```text
//! Input ─▶ Batches ─▶ per file: detect ─┬─▶ cut between records ─▶ Batch ─▶ parse ─▶ Records
//!                                       │   (lines, tables, JSON Lines,    (on a worker)
//!                                       │    any run that fits a mould)
//!                                       └─▶ scan in order ───────▶ Batch of finished records
//!                                           (free text, JSON, XML)
//! ```
//!
//! A family cuts a record into labelled fields. [`choice`] says which is the puzzle and which are its
//! answers, [`field`](mod@field) reads their grids, and [`statement`] the record's own rules.

// Files to batches.
mod batch;
mod batches;
mod early;
mod file;
mod input;
mod passage;
#[cfg(feature = "tables")]
mod stored;
mod stretch;

// What a file is.
mod detect;
mod foreign;
mod learnt;
mod loose_keys;

// The families of formats.
mod lines;
mod table;
mod text;
mod value;
mod xml;

// How a family hands over its records.
mod family;
mod found;
mod mould;
mod pairs;
mod scanner;

// From labelled fields to a record.
mod choice;
mod field;
mod labels;
mod records;
mod sizes;
mod statement;

// From text to a grid.
mod announced;
mod damage;
mod find;
mod jigsaw;
mod line_kind;
mod prompt;
mod prose;
mod row_layout;
mod variants;

// The nouns.
mod answer;
mod cells;
mod characters;
mod notation;
mod quick;
mod settings;
mod shares;

#[cfg(any(test, fuzzing))]
mod outcome;
#[cfg(test)]
mod tests;

pub(crate) use field::{field, reply};
pub(crate) use {
    batch::{Batch, Layout},
    batches::Batches,
    family::LayoutKind,
    records::{ExtraKeys, Records},
    settings::Request,
};
pub use {input::Input, settings::InputFormat};
