//! No text makes the readers of variant sudoku panic, and a small puzzle's solution keeps its rules.
//! `docs/architecture.md` says how to run it.

#![no_main]

use gridmill::Runner;
use gridmill::sudoku::{Puzzle, Solver};

/// What makes a text announce each format. The length picks one.
const OPENINGS: [&str; 4] = [
    ".Shape~4x4.",
    "N4Ig",
    "3x3::k:",
    r#"{"size":4,"grid":[[{},{},{},{}],[{},{},{},{}],[{},{},{},{}],[{},{},{},{}]],"#,
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    for opening in ["", OPENINGS[text.len() % OPENINGS.len()]] {
        let Ok(puzzle) = format!("{opening}{text}").parse::<Puzzle>() else { continue };
        if let Ok(written) = puzzle.to_iss() {
            assert_eq!(written.parse::<Puzzle>().expect(&written).cells(), puzzle.cells());
        }
        if puzzle.size().side() == 4 {
            let verdicts = Solver::new().solve_puzzles(&Runner::new(), &[puzzle]).unwrap();
            assert!(verdicts[0].solution().is_none_or(Puzzle::is_solved));
        }
    }
});
