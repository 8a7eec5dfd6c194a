//! The puzzles that are built into the command.

/// Fifty puzzles in Project Euler's block form.
pub(crate) const FIFTY: &str = include_str!("../../data/fifty.txt");
/// Hard puzzles, a line each.
pub(crate) const HARD: &str = include_str!("../../data/hard.txt");
/// Killer sudoku, an ISS string each.
pub(crate) const KILLERS: &str = include_str!("../../data/killer.txt");
