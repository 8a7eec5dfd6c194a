//! The commands for data sets, through the real binary.

mod canon;
mod check;
mod dedupe;
mod generate;
mod minimize;
mod plain;
mod score;
mod shuffle;
mod split;
mod tables;
