//! The tests of the command and of the public API. As one program they compile and link once.

mod common;

mod compare;
mod data_sets;
mod emulated;
mod everywhere;
mod formats;
mod library;
mod long_runs;
mod manual;
mod prime;
mod prime_rings;
mod prime_uses;
mod rating;
mod sizes;
mod sparse_counts;
mod sudoku;
mod variants;
