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
//! Each group of modules imports only from itself and from those below it.

// Files to batches.
mod batch;
mod batches;
mod early;
mod file;
mod input;
mod passage;
#[cfg(feature = "tables")]
mod stored;

// What a file is.
mod detect;
mod foreign;
mod sizes;

// The families of formats.
mod lines;
mod table;
mod text;
mod value;
#[allow(dead_code, unused_imports)]
mod variants;
mod xml;

// What every family shares.
mod characters;
mod damage;
mod family;
mod find;
mod labels;
mod mould;
mod notation;
mod pairs;
mod prose;
mod quick;
mod records;
mod scanner;
mod settings;
mod shares;

#[cfg(any(test, fuzzing))]
mod outcome;
#[cfg(test)]
mod tests;

pub(crate) use {
    batch::{Batch, Layout},
    batches::Batches,
    family::LayoutKind,
    records::{Records, Solution},
    settings::Request,
};
pub use {input::Input, settings::InputFormat};
