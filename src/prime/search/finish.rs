//! The last cells of a search by masks, which each job does in its own way.

use super::report::Report;
use super::walk::Walk;
use crate::Result;
use crate::simd::Simd;

/// What to do with a node that has only the last cells left.
pub(super) trait Finish {
    const USES_VECTORS: bool = false;

    /// How many cells that is.
    fn cells(&self) -> usize;

    fn finish<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        walk: &mut Walk<'_, WORDS>,
        report: &mut Report,
    ) -> Result<()>;
}
