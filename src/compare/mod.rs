//! Races methods, instruction sets, thread counts and outside programs on the same work.
//!
//! ```text
//! sudoku, prime ─▶ entrants ─▶ race ─▶ heats ─▶ Report ─▶ table, json, plot
//! ```

mod doubts;
mod entrant;
mod heat;
mod json;
mod peer;
mod plot;
pub(crate) mod prime;
mod process;
mod race;
mod report;
mod rules;
pub(crate) mod sudoku;
mod table;

pub(crate) use peer::Peer;
pub(crate) use report::Report;
pub(crate) use rules::Rules;
