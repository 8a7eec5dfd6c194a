//! Tools for whole data sets: audit, canonical forms, duplicates, new puzzles.

pub(crate) mod canon;
pub(crate) mod check;
mod classes;
pub(crate) mod dedupe;
pub(crate) mod generate;
mod symmetry;
mod thinning;

pub(crate) use symmetry::Symmetry;
