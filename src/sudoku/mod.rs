//! Sudoku in bulk. Each job takes puzzles in a slice, or reads them from an [`Input`].
//!
//! | Job | Entry |
//! |---|---|
//! | Read | [`for_each_record`], [`for_each_puzzle`] |
//! | Solve | [`Solver`], [`euler`] |
//! | Count or list solutions | [`Counter`]; for one puzzle [`count`], [`list`], [`list_puzzle`], [`write_list`] |
//! | The digits that each cell can have | [`candidates`], [`write_candidates`] |
//! | Rate, explain | [`Rater`], [`Explainer`]; for one puzzle [`Rating::of`] |
//! | Audit, score | [`Checker`] |
//! | Canonical forms, duplicates, splits | [`canon`], [`write_canon`], [`Deduper`], [`Splitter`] |
//! | Write a table, or keep the input's columns | [`Format`], [`Table`] |
//! | Make puzzles | [`Generator`], [`Shuffler`], [`minimize`], [`write_minimal`] |
//! | Show or print | [`Printer`] |
//!
//! A [`Grid`] is a classic 9×9 sudoku. A [`Puzzle`] has any [`Size`] and [`Rules`], and may have
//! pencil marks; entries with `puzzle` in their names take those.

mod enumerate;
mod grid;
mod jobs;
mod logic;
mod minlex;
mod pipeline;
mod puzzle;
mod read;
mod rules;
mod search;
mod serialized;
mod size;
mod symbols;
#[cfg(test)]
mod tests;
mod units;
mod verdict;

#[doc(no_inline)]
pub use crate::Format;
#[doc(hidden)]
pub use crate::Format as ShowFormat;
pub use enumerate::{count, list};
pub use grid::Grid;
pub use jobs::candidates::{candidates, write_candidates};
pub use jobs::canon::{canon, canon_puzzles, write_canon};
pub use jobs::check::{Attempt, Audit, Checker, Score};
pub use jobs::count::Counter;
pub use jobs::dedupe::{Deduper, Fate, Likeness, Sifted};
pub use jobs::euler::{CornerSum, euler};
pub use jobs::explain::{Explainer, Explanation};
pub use jobs::generate::{Effort, Generated, Generator, Needs, Symmetry};
pub use jobs::list::{Listed, list_puzzle, write_list};
pub use jobs::minimize::{minimize, minimize_puzzles, write_minimal};
pub use jobs::rate::{Rated, Rater};
pub use jobs::read::{Record, for_each_puzzle, for_each_record};
pub use jobs::show::Printer;
pub use jobs::shuffle::Shuffler;
pub use jobs::solve::{Answer, Solver};
pub use jobs::split::{Divided, Parts, Splitter};
pub use logic::{Grade, Profile, Rating, Step, Technique};
pub use pipeline::Table;
pub use puzzle::Puzzle;
pub use read::{Input, InputFormat};
pub use rules::{Regions, Rules, Variant};
pub use search::Method;
pub use size::Size;
pub use symbols::Symbols;
pub use verdict::{Tally, Verdict, VerdictKind};
