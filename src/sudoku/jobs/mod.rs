//! A file for each thing that can be done with puzzles.

pub(super) mod candidates;
pub(super) mod canon;
pub(super) mod check;
pub(super) mod count;
pub(super) mod dedupe;
pub(super) mod euler;
pub(super) mod explain;
pub(super) mod generate;
pub(super) mod list;
pub(super) mod minimize;
mod play;
pub(super) mod rate;
pub(super) mod read;
mod reduce;
pub(super) mod show;
pub(super) mod shuffle;
pub(super) mod solve;
pub(super) mod split;
