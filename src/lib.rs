//! Exhaustive search on number grids: [`prime`] fillings and [`sudoku`] in bulk.
//!
//! Every job takes a [`Runner`], which sets the threads and the instruction set, and lets another
//! thread watch the [`Progress`] or [`Cancel`] the job. Results never depend on those settings.
//!
//! ```
//! use gridmill::Runner;
//! use gridmill::prime::Problem;
//! use gridmill::sudoku::{Input, Solver};
//!
//! let runner = Runner::new();
//! assert_eq!(Problem::new("3x3".parse()?, 100)?.count(&runner)?, 70_311_837_552);
//!
//! let puzzles = Input::files(["data/fifty.txt"]);
//! let tally = Solver::new().stream(&runner, puzzles, |answer| println!("{}", answer.verdict))?;
//! assert_eq!(tally.unique, 50);
//! # Ok::<(), gridmill::Error>(())
//! ```
//!
//! A job that writes text takes an [`Output`]: a writer, a file that appears whole or not at all,
//! or one shard of a long run with its checkpoints.
//!
//! The default feature `cli` builds the command, and `tables` reads Parquet, Arrow and NumPy's files
//! and writes them. With `default-features = false`, the library needs neither clap nor Arrow. It
//! never prints and never exits. Items that are hidden from these pages serve the command, and may
//! change.

mod bits;
mod cancel;
mod dice;
mod error;
mod format;
mod io;
mod names;
pub mod prime;
mod run;
mod simd;
mod sort;
pub mod sudoku;

pub use cancel::Cancel;
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
#[doc(hidden)]
pub use format::Format as TableFormat;
#[cfg(feature = "tables")]
pub use io::table::stored::note_panic;
pub use run::long::Totals;
pub use run::{Fault, Flow, Merge, Notice, Output, Progress, Runner, Shard, Status};
pub use simd::Isa;

/// Figures and names as the command shows them.
#[doc(hidden)]
pub mod text {
    pub use crate::io::figures::{grouped, rounded, span};
    pub use crate::io::text::printable;
}

/// Runs the README's Rust example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
