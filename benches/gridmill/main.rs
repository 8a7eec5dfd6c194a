//! The benchmarks: on one thread, with no input but `data/`. `cargo bench -- NAME` picks some.

#[cfg(feature = "cli")]
mod data_sets;
mod formats;
mod prime;
mod rating;
mod sudoku;
mod variants;

use std::time::Duration;

use criterion::Criterion;
use gridmill::sudoku::{Grid, Input, Solver};
use gridmill::{Isa, Runner};

const FIFTY: &str = include_str!("../../data/fifty.txt");
const HARD: &str = include_str!("../../data/hard.txt");

fn runner(isa: Isa) -> Runner {
    Runner::new().with_threads(1).unwrap().with_isa(isa).unwrap()
}

fn puzzles(text: &'static str) -> Vec<Grid> {
    let (input, mut puzzles) = (Input::bytes("data", text.as_bytes()), Vec::new());
    Solver::new().stream(&Runner::new(), input, |answer| puzzles.extend(answer.puzzle)).unwrap();
    puzzles
}

fn main() {
    // Shorter than criterion's defaults, since there are some seventy benchmarks.
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    sudoku::methods(&mut criterion);
    sudoku::back_ends(&mut criterion);
    variants::ordinary(&mut criterion);
    variants::back_ends(&mut criterion);
    rating::ladder(&mut criterion);
    #[cfg(feature = "cli")]
    data_sets::commands(&mut criterion);
    formats::readers(&mut criterion);
    formats::writers(&mut criterion);
    prime::methods(&mut criterion);
    prime::back_ends(&mut criterion);
    prime::writers(&mut criterion);
    prime::formula(&mut criterion);
    prime::merged(&mut criterion);
    prime::rings(&mut criterion);
    prime::full_boards(&mut criterion);
    prime::find(&mut criterion);
    criterion.final_summary();
}
