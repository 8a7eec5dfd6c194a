//! The solvers: the lane kernel, the scalar ones, the one for every size, and what picks between them for a worker.

pub(super) mod candidates;
mod lanes;
pub(super) mod remove_clues;
pub(super) mod scalar;
mod searcher;
pub(super) mod units;

pub use scalar::Method;
pub(super) use searcher::{Searcher, Solutions, Workbench};
