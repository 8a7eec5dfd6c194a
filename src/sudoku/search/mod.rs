//! The solvers: the lane kernel, the scalar ones, the one for every size, the one for variants, and what picks between them for a worker.

mod any;
pub(super) mod candidates;
pub(super) mod diagrams;
pub(super) mod fallback;
mod lanes;
pub(super) mod remove_clues;
pub(super) mod scalar;
mod searcher;
pub(super) mod units;

pub(super) use any::AnySolver;
pub use scalar::Method;
pub(super) use searcher::{Searcher, Solutions, Workbench};
