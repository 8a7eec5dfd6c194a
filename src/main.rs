//! The `gridmill` command. It is a crate of its own, so it can use only the library's public API.

mod cli;
mod compare;

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(cli::main(std::env::args_os()))
}
