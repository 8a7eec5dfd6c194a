//! The commands for data sets, through the real binary.

#![cfg(feature = "cli")]

mod common;
mod data_sets {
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
}
