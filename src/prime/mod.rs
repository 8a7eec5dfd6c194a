//! Fillings of a board with distinct numbers whose neighbours sum to a prime, or obey other rules.
//!
//! A [`Problem`] names the board, the numbers and the rules. It counts its fillings, and makes a
//! [`Listing`], a [`Sampling`] or a [`Checker`].
//!
//! ```
//! use gridmill::Runner;
//! use gridmill::prime::Problem;
//!
//! let (runner, problem) = (Runner::new(), Problem::new("3x3".parse()?, 12)?);
//! assert_eq!(problem.count(&runner)?, 768);
//! problem.listing().with_limit(3).for_each(&runner, |filling| println!("{filling:?}"))?;
//! # Ok::<(), gridmill::Error>(())
//! ```
//!
//! The [`Runner`](crate::Runner) lets another thread watch a run, or stop it:
//!
//! ```
//! use gridmill::prime::{Format, Problem};
//! use gridmill::{Error, Runner};
//!
//! let runner = Runner::new();
//! let (progress, cancel) = (runner.progress_handle(), runner.cancel_handle());
//! std::thread::spawn(move || {
//!     while progress.status().done < 1_000_000 {
//!         std::thread::sleep(std::time::Duration::from_millis(10));
//!     }
//!     cancel.cancel();
//! });
//! let listing = Problem::new("3x3".parse()?, 1000)?.listing();
//! let outcome = listing.write(&runner, Format::Line, std::io::sink());
//! assert!(matches!(outcome, Err(Error::Cancelled)));
//! # Ok::<(), gridmill::Error>(())
//! ```

mod board;
mod check;
mod count;
mod decimal;
mod distinct;
mod find;
mod format;
mod links;
mod list;
mod mask;
mod method;
mod numbers;
mod pairing;
mod pairs;
mod partners;
mod picture;
mod problem;
mod rules;
mod sample;
mod search;
mod set;
mod shape;
mod symmetry;
mod table;
mod words;

pub use board::Board;
pub use check::{Checked, Checker};
pub use count::{Counting, Tally};
pub use find::{Finding, Found};
pub use format::Format;
pub use list::Listing;
pub use method::Method;
pub use numbers::Numbers;
pub use pairs::Pairs;
pub use problem::Problem;
pub use sample::Sampling;
pub use set::{Set, Sums};
pub use shape::{Cell, Shape};

#[cfg(test)]
mod tests;
