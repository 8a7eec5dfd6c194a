//! Free text: blocks of rows, labelled lines, and values in brackets, in any mixture.

mod blocks;
mod census;
mod gaps;
mod grammar;
mod style;
mod titles;
pub(super) mod triples;
mod values;

pub(super) use census::Census;
pub(super) use style::reading;
