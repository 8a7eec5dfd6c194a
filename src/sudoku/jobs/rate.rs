//! Rates puzzles.

use crate::sudoku::logic::Player;
use crate::sudoku::search::Workbench;
use crate::sudoku::{Grid, Method, Rating, Verdict};
use crate::{Cancel, Isa};

impl Rating {
    /// Rates one puzzle on this thread. If it has no unique solution, the error is its verdict.
    ///
    /// ```
    /// use gridmill::sudoku::{Grade, Rating};
    ///
    /// let puzzle = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    /// let rating = Rating::of(&puzzle.parse()?).unwrap();
    /// assert_eq!((rating.value(), rating.grade()), (1.2, Grade::Easy));
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn of(puzzle: &Grid) -> Result<Self, Verdict> {
        let (Workbench { mut searcher, mut found }, cancel) =
            (Workbench::new(Isa::auto()), Cancel::default());
        let uncancelled = "nothing else holds the flag";
        searcher.solve(&[*puzzle], Method::Lanes, false, &mut found, &cancel).expect(uncancelled);
        match Verdict::of(puzzle, found.counts[0], &found.solutions[0], false) {
            Verdict::Unique(solution) => {
                Ok(Player::of_clues(puzzle, &solution).rate(&cancel).expect(uncancelled))
            }
            other => Err(other),
        }
    }
}
