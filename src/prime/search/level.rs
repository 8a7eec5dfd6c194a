//! What ties each step of a search to the steps before it.

use crate::prime::Problem;

/// One step of the search. Its lists hold levels, rising.
#[derive(Default)]
pub(super) struct Level {
    /// Earlier neighbours.
    pub beside: Vec<usize>,
    /// Earlier levels with a smaller number.
    pub above: Vec<usize>,
    /// Earlier levels with a larger number.
    pub below: Vec<usize>,
    /// Later levels with few candidates. Once one has none, this level is not worth trying.
    pub watched: Vec<usize>,
}

/// The levels of cells in this `order`, of which so many are the `tail`.
pub(super) fn levels(problem: &Problem, order: &[usize], tail: usize) -> Vec<Level> {
    let (board, pairs) = (&problem.board, problem.rising_pairs());
    let mut levels = Vec::<Level>::new();
    for (level, &cell) in order.iter().enumerate() {
        let earlier = |related: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..level).filter(|&other| related(order[other])).collect()
        };
        let rise = |pair| pairs.binary_search(&pair).is_ok();
        let beside = earlier(&|other| board.neighbours(cell).any(|beside| beside == other));
        let (above, below) = (earlier(&|c| rise((c, cell))), earlier(&|c| rise((cell, c))));
        let by_pin = board.neighbours(cell).any(|other| problem.pins.contains_key(&other));
        let closes_ring = board.is_ring() && beside.len() == 2;
        let ordered = !board.shape.rows_wrap && !above.is_empty();
        if !problem.pins.contains_key(&cell) && (by_pin || closes_ring || ordered) {
            // So close to the end, a look ahead costs as much as going there.
            let watchers = level.min(order.len().saturating_sub(tail + 3));
            levels[..watchers].iter_mut().for_each(|watcher| watcher.watched.push(level));
        }
        levels.push(Level { beside, above, below, watched: Vec::new() });
    }
    levels
}
