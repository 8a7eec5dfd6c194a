//! Counts or lists the solutions of one puzzle of any size and rules, on all workers.

use super::counted::{Counted, Increment, Reached, Through};
use super::estimated::{self, SortPieces};
use super::listing::{self, Listed, PutSolution, TakeBlock};
use super::piece::Piece;
use crate::run::{Job, Outlet, Route};
use crate::sudoku::puzzle::Puzzle;
use crate::sudoku::search::AnySolver;
use crate::sudoku::search::units::{Admit, UnitSolver, Walk};
use crate::{Error, Result, Runner};

/// A task is a part of the puzzle that so many guesses solve: some thousands of solutions. With
/// fewer, cutting takes much of the time; with more, workers wait for each other.
const GUESSES_TO_COUNT: usize = 18;
const GUESSES_TO_LIST: usize = 12;
/// A task sends its solutions in blocks of about so many cells.
const BLOCK_CELLS: u64 = 1 << 18;

/// Like [`count_from`](super::count_from).
pub(crate) fn count_from(
    runner: &Runner,
    puzzle: &Puzzle,
    limit: u128,
    mut counted: Counted,
    reached: Reached,
) -> Result<Counted> {
    runner.progress.begin("solutions", None);
    if counted.count >= limit {
        return Ok(counted);
    }
    let twins = Twins::of(puzzle);
    let cut = || pieces(runner, puzzle, false, |prefix| twins.admit(prefix));
    let ((mut pieces, mut route), mut trail) = (cut(), Trail::default());
    if let Some(through) = counted.through {
        let done = if let Through::Trail { pieces, .. } = through { pieces } else { 0 };
        pieces.by_ref().take(done).try_for_each(|piece| piece.map(|piece| trail.add(&piece)))?;
        if trail.through() != through {
            ((pieces, route), trail, counted) = (cut(), Trail::default(), Counted::default());
        }
    }
    let limit_of_piece = limit.div_ceil(twins.orders()).try_into().unwrap_or(u64::MAX);
    let job = CountPieces { runner, puzzle, limit: limit_of_piece };
    runner.run_along(&job, pieces, route, |_, PieceCount { piece, count, nodes }| {
        trail.add(&piece);
        let count = twins.orders().saturating_mul(count.into());
        let increment = Increment { count, nodes, through: trail.through(), share: piece.reach };
        counted.add(increment, limit, runner, reached)
    })?;
    if counted.count == u128::MAX {
        return Err(Error::refused("a puzzle has 2^128 solutions or more; give a `limit`"));
    }
    Ok(counted)
}

/// Lists the solutions in order. Returns the search nodes.
pub(crate) fn list_blocks(
    runner: &Runner,
    puzzle: &Puzzle,
    route: Route,
    put: PutSolution,
    take: TakeBlock,
) -> Result<u64> {
    let (pieces, Route { reading, .. }) = pieces(runner, puzzle, true, |_| Admit::InOrder);
    let route = Route { reading, ..route };
    if puzzle.rules().has_only_units() {
        listing::run(runner, &ListPieces { runner, puzzle, put }, pieces, route, take)
    } else {
        listing::run(runner, &SortPieces { runner, puzzle, put }, pieces, route, take)
    }
}

fn solver(runner: &Runner, puzzle: &Puzzle) -> UnitSolver {
    UnitSolver::new(puzzle.size(), puzzle.rules(), runner.isa(), &runner.progress)
}

/// The tasks, and a route that ends a long search for the next once the run has enough.
fn pieces<'a>(
    runner: &Runner,
    puzzle: &Puzzle,
    to_list: bool,
    admit: impl Fn(&[u8]) -> Admit + Send + 'a,
) -> (Box<dyn Iterator<Item = Result<Piece>> + Send + 'a>, Route) {
    let cancel = runner.cancel.child();
    let route = Route { reading: Some(cancel.clone()), ..Route::default() };
    if !puzzle.rules().has_only_units() {
        return (Box::new(estimated::pieces(runner, puzzle, to_list, cancel)), route);
    }
    let mut walk = Walk::new(solver(runner, puzzle));
    let guesses = if to_list { GUESSES_TO_LIST } else { GUESSES_TO_COUNT };
    walk.begin(&puzzle.candidates());
    let pieces = std::iter::from_fn(move || {
        let found = walk.advance(guesses, &admit, &cancel);
        let piece = || Piece { candidates: walk.piece(), reach: walk.reach() };
        found.map(|found| found.then(piece)).transpose()
    });
    (Box::new(pieces), route)
}

/// The pieces that were counted, as a checkpoint holds them: their number and their checksum.
/// If another release cuts other pieces, the checksum tells, and the count starts again.
#[derive(Default)]
struct Trail {
    pieces: usize,
    checksum: crc32fast::Hasher,
}

impl Trail {
    fn add(&mut self, piece: &Piece) {
        self.pieces += 1;
        piece.candidates.iter().for_each(|marks| self.checksum.update(&marks.to_le_bytes()));
    }

    fn through(&self) -> Through {
        Through::Trail { pieces: self.pieces, checksum: self.checksum.clone().finalize() }
    }
}

/// Values that the puzzle does not tell apart, as they are in no clue. Solutions come in sets that
/// differ only in the order of these, so it is enough to count those with them rising in row 1.
struct Twins(Vec<u8>);

impl Twins {
    fn of(puzzle: &Puzzle) -> Self {
        let (candidates, all) = (puzzle.candidates(), puzzle.size().all_marks());
        // A cage or a line tells values apart, and only the walk through units can admit by rows.
        let is_free = |value: &u8| {
            puzzle.rules().has_only_units()
                && candidates.iter().all(|&marks| marks == all || marks >> (value - 1) & 1 == 0)
        };
        Self((1..=puzzle.size().side() as u8).filter(is_free).collect())
    }

    /// At most 25!, which is below 2^84.
    fn orders(&self) -> u128 {
        (1..=self.0.len() as u128).product()
    }

    fn admit(&self, prefix: &[u8]) -> Admit {
        // Row 1 has each once, so the first ones in the prefix are those of row 1.
        let seen: Vec<_> = prefix
            .iter()
            .copied()
            .filter(|value| self.0.contains(value))
            .take(self.0.len())
            .collect();
        match self.0.strip_prefix(&seen[..]) {
            None => Admit::None,
            Some([] | [_]) => Admit::InAnyOrder,
            Some(_) => Admit::Some,
        }
    }
}

struct CountPieces<'a> {
    runner: &'a Runner,
    puzzle: &'a Puzzle,
    limit: u64,
}

struct PieceCount {
    piece: Piece,
    count: u64,
    nodes: u64,
}

impl Job for CountPieces<'_> {
    type Task = Piece;
    type Note = PieceCount;
    type Worker = AnySolver;

    /// Pieces are uneven, and a waiting count takes little memory.
    const TASKS_AHEAD: usize = 64;

    fn worker(&self) -> AnySolver {
        let Self { runner, puzzle, .. } = self;
        AnySolver::new(puzzle.size(), puzzle.rules(), runner.isa(), &runner.progress)
    }

    fn work(
        &self,
        solver: &mut AnySolver,
        piece: Piece,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let count = solver.count(&piece.candidates, self.limit, outlet.cancel())?;
        outlet.send(PieceCount { piece, count, nodes: solver.take_nodes() })
    }
}

struct ListPieces<'a> {
    runner: &'a Runner,
    puzzle: &'a Puzzle,
    put: PutSolution<'a>,
}

impl Job for ListPieces<'_> {
    type Task = Piece;
    type Note = Listed;
    type Worker = Walk;

    fn items(listed: &Listed) -> u128 {
        listed.count.into()
    }

    fn worker(&self) -> Walk {
        Walk::new(solver(self.runner, self.puzzle))
    }

    fn work(&self, walk: &mut Walk, piece: Piece, outlet: &mut Outlet<'_, Listed>) -> Result<()> {
        let (cells, mut count) = (piece.candidates.len() as u64, 0);
        walk.begin(&piece.candidates);
        loop {
            let found = walk.advance(0, |_| Admit::InOrder, outlet.cancel())?;
            if found {
                (self.put)(walk.prefix(), outlet.block());
                count += 1;
            }
            if !found || count * cells >= BLOCK_CELLS {
                let (count, nodes) = (std::mem::take(&mut count), walk.take_nodes());
                outlet.send(Listed { count, nodes, reach: piece.reach })?;
            }
            if !found {
                return Ok(());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sudoku::{Rules, Size};

    #[test]
    fn a_count_goes_on_from_any_place() {
        let mut cells = vec![0; 36];
        (cells[7], cells[20]) = (3, 5);
        let puzzle = Puzzle::new(Size::new(6).unwrap(), Rules::new(), cells).unwrap();
        let (runner, mut steps) = (Runner::new(), Vec::new());
        let mut note = |counted: &Counted| {
            steps.push(serde_json::json!(counted));
            Ok(())
        };
        let whole = count_from(&runner, &puzzle, u128::MAX, Counted::default(), &mut note).unwrap();
        let mut plain = solver(&runner, &puzzle);
        assert_eq!(
            whole.count,
            plain.count(&puzzle.candidates(), u64::MAX, &runner.cancel).unwrap().into()
        );
        assert!(steps.len() > 4, "{} steps", steps.len());
        let foreign = serde_json::json!({ "count": 7, "nodes": 0, "through": "2 00000000" });
        for step in steps.iter().step_by(steps.len() / 4).chain(steps.last()).chain([&foreign]) {
            let so_far = serde_json::from_value(step.clone()).unwrap();
            let resumed = count_from(&runner, &puzzle, u128::MAX, so_far, &mut |_| Ok(()));
            assert_eq!(resumed.unwrap().count, whole.count, "{step}");
        }
    }
}
