//! What the three ways to list solutions have in common.

use crate::io::Block;
use crate::run::{Flow, Job, Route};
use crate::{Result, Runner};

/// Adds a solution, given by its cells, to a worker's block.
pub(crate) type PutSolution<'a> = &'a (dyn Fn(&[u8], &mut Block) + Sync);

/// Takes the blocks in order, each with the number of its solutions.
pub(crate) type TakeBlock<'a> = &'a mut dyn FnMut(&Block, u64) -> Result<Flow>;

/// What comes with a block.
pub(super) struct Listed {
    pub count: u64,
    pub nodes: u64,
    /// That of the piece.
    pub reach: f64,
}

/// Runs a `job` that lists the solutions of `pieces`. Returns the search nodes.
pub(super) fn run<J: Job<Note = Listed>>(
    runner: &Runner,
    job: &J,
    pieces: impl Iterator<Item = Result<J::Task>> + Send,
    route: Route,
    take: TakeBlock,
) -> Result<u64> {
    let mut all_nodes = 0;
    runner.progress.begin("solutions", None);
    runner.run_along(job, pieces, route, |block, Listed { count, nodes, reach }| {
        all_nodes += nodes;
        runner.progress.advance(count.into());
        runner.progress.update(|status| status.fraction = Some(reach));
        take(block, count)
    })?;
    Ok(all_nodes)
}
