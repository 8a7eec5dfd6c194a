//! Counts or lists the solutions of one puzzle, on all workers.

pub(super) mod any;
mod bands;
mod counted;
mod estimated;
mod listing;
mod piece;
pub(super) mod pieces;

use std::ops::ControlFlow;

use super::grid::Grid;
use super::search::candidates::Candidates;
use super::search::{Searcher, Workbench};
use crate::io::Block;
use crate::run::{Flow, Job, Outlet, Route};
use crate::{Error, Isa, Result, Runner};
use bands::Scheme;
pub(super) use counted::{Counted, Reached};
use counted::{Increment, Through};
use listing::Listed;
pub(super) use listing::{PutSolution, TakeBlock};
use pieces::{Piece, Pieces};

/// Estimated nodes in a task. Smaller tasks spend more on estimates and on filling the lanes; larger
/// ones leave workers idle at the end, and in a listing delay the first line.
const NODES_TO_COUNT: f64 = 4e5;
const NODES_TO_LIST: f64 = 4e4;
/// Solutions that one worker finds in about the time of the shortest count by bands, and the
/// nanoseconds that each takes (Zen 3, AVX2).
const FEW_SOLUTIONS: u64 = 1 << 15;
const SOLUTION_NANOS: f64 = 60.0;
/// Search reaches this limit in about the time that it can take to prepare a count by bands.
const LOW_LIMIT: u128 = 1 << 20;
/// The most solutions that a worker sorts at once: 2.6 MB. A piece with more is cut again.
const MOST_TO_SORT: u64 = 1 << 15;

/// The number of solutions of `puzzle`, or `limit` if it has at least so many.
///
/// Without a limit, it refuses a number that passes 64 bits, as that of two clues does.
/// [`Counter`](super::Counter) gives every number.
///
/// ```
/// use gridmill::sudoku::{self, Grid};
///
/// let runner = gridmill::Runner::new();
/// assert_eq!(sudoku::count(&runner, &Grid::EMPTY, Some(1000))?, 1000);
/// # Ok::<(), gridmill::Error>(())
/// ```
pub fn count(runner: &Runner, puzzle: &Grid, limit: Option<u64>) -> Result<u64> {
    let limit = limit.map_or(u128::from(u64::MAX) + 1, u128::from);
    let counted = count_from(runner, puzzle, limit, Counted::default(), &mut |_| Ok(()))?;
    let too_wide =
        |_| Error::refused("the number of solutions passes 64 bits; count them with a Counter");
    counted.count.try_into().map_err(too_wide)
}

/// Calls `visit` with each solution of `puzzle` in lexicographic order, until it breaks.
///
/// ```
/// use std::ops::ControlFlow;
/// use gridmill::sudoku::{self, Grid};
///
/// let mut smallest = None;
/// sudoku::list(&gridmill::Runner::new(), &Grid::EMPTY, |solution| {
///     smallest = Some(solution.to_string());
///     ControlFlow::Break(())
/// })?;
/// assert!(smallest.unwrap().starts_with("123456789456789123"));
/// # Ok::<(), gridmill::Error>(())
/// ```
pub fn list(
    runner: &Runner,
    puzzle: &Grid,
    mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
) -> Result<()> {
    let put = |cells: &[u8], block: &mut Block| block.text.push(cells);
    list_blocks(runner, puzzle, Route::default(), &put, &mut |block, _| {
        let flow = block.text().as_chunks().0.iter().try_for_each(|&cells| visit(&Grid(cells)));
        Ok(if flow.is_break() { Flow::Enough } else { Flow::More })
    })
    .map(drop)
}

/// Goes on counting from `counted`, by search or by bands, and tells `reached` of each step.
pub(super) fn count_from(
    runner: &Runner,
    puzzle: &Grid,
    limit: u128,
    mut counted: Counted,
    reached: Reached,
) -> Result<Counted> {
    runner.progress.begin("solutions", None);
    if counted.count >= limit {
        return Ok(counted);
    }
    if limit > LOW_LIMIT {
        let Workbench { mut searcher, mut found } = Workbench::new(runner.isa());
        searcher.count(&[*puzzle], FEW_SOLUTIONS, &mut found, &runner.cancel)?;
        counted.nodes += searcher.take_nodes();
        if found.counts[0] < FEW_SOLUTIONS {
            return Ok(Counted { count: found.counts[0].into(), ..counted });
        }
        // With fewer clues, solutions grow ninefold and the sum only threefold. So from here on,
        // search is the faster only where the limit cuts it short.
        let scheme = Scheme::new(puzzle);
        if scheme.nanos() < limit as f64 * SOLUTION_NANOS {
            return bands::count_from(runner, &scheme, limit, counted, reached);
        }
    }
    search_from(runner, puzzle, limit, counted, reached)
}

/// The same by search alone. It starts afresh if `counted` comes from a count by bands.
pub(super) fn search_from(
    runner: &Runner,
    puzzle: &Grid,
    limit: u128,
    mut counted: Counted,
    reached: Reached,
) -> Result<Counted> {
    let mut pieces = Pieces::new(puzzle, NODES_TO_COUNT, &runner.cancel);
    match &counted.through {
        Some(Through::Piece(piece)) => pieces.skip_through(piece),
        Some(_) => counted.count = 0,
        None => {}
    }
    runner.run(
        &CountPieces { isa: runner.isa(), limit: limit.try_into().unwrap_or(u64::MAX) },
        pieces,
        None,
        |_, increment| counted.add(increment, limit, runner, reached),
    )?;
    Ok(counted)
}

struct CountPieces {
    isa: Isa,
    limit: u64,
}

impl Job for CountPieces {
    type Task = Piece;
    type Note = Increment;
    type Worker = Workbench;

    /// Estimates are rough, and a waiting count takes no memory.
    const TASKS_AHEAD: usize = 64;

    fn worker(&self) -> Workbench {
        Workbench::new(self.isa)
    }

    fn work(
        &self,
        Workbench { searcher, found }: &mut Workbench,
        piece: Piece,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        searcher.count(&[piece.puzzle], self.limit, found, outlet.cancel())?;
        let (count, through) = (found.counts[0].into(), Through::Piece(piece.puzzle));
        outlet.send(Increment { count, nodes: searcher.take_nodes(), through, share: piece.reach })
    }
}

/// Lists the solutions in order. Returns the search nodes.
pub(super) fn list_blocks(
    runner: &Runner,
    puzzle: &Grid,
    route: Route,
    put: PutSolution,
    take: TakeBlock,
) -> Result<u64> {
    let pieces = Pieces::new(puzzle, NODES_TO_LIST, &runner.cancel);
    listing::run(runner, &ListPieces { isa: runner.isa(), put }, pieces, route, take)
}

struct ListPieces<'a> {
    isa: Isa,
    put: PutSolution<'a>,
}

impl Job for ListPieces<'_> {
    type Task = Piece;
    type Note = Listed;
    type Worker = (Searcher, Vec<Grid>);

    const BLOCKS_AHEAD: usize = 2;

    fn items(listed: &Listed) -> u128 {
        listed.count.into()
    }

    fn worker(&self) -> Self::Worker {
        (Searcher::new(self.isa), Vec::new())
    }

    fn work(
        &self,
        (searcher, solutions): &mut Self::Worker,
        piece: Piece,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let mut pending: Vec<_> = Candidates::of(&piece.puzzle).into_iter().collect();
        while let Some(node) = pending.pop() {
            if searcher.collect(&node.to_grid(), MOST_TO_SORT, solutions, outlet.cancel())? {
                let mut sorted: Vec<_> = solutions.iter().collect();
                sorted.sort_unstable();
                sorted.iter().for_each(|solution| (self.put)(solution.cells(), outlet.block()));
                let (count, nodes) = (sorted.len() as u64, searcher.take_nodes());
                outlet.send(Listed { count, nodes, reach: piece.reach })?;
            } else if let Some(cell) = node.open_cells().next() {
                pending.extend(node.children(cell).collect::<Vec<_>>().into_iter().rev());
            }
        }
        Ok(())
    }
}
