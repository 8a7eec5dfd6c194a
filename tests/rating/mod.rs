//! `sudoku rate`, `sudoku explain` and `generate --rating`, and the library behind them.

mod arguments;
mod commands;
mod marks;
mod published;
mod soundness;

/// Our own puzzles, each with the rating and the number of steps that Sudoku Explainer 1.2.1 gave.
fn samples() -> impl Iterator<Item = (gridmill::sudoku::Grid, &'static str, usize)> {
    include_str!("../fixtures/ratings.tsv").lines().skip(1).map(|line| {
        let fields: Vec<_> = line.split('\t').collect();
        (fields[0].parse().unwrap(), fields[1], fields[2].parse().unwrap())
    })
}

/// Arto Inkala's "AI Escargot", which Explainer rates 10.5.
const ESCARGOT: &str =
    "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
