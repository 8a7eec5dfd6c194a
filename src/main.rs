//! The `gridmill` command. It is a crate of its own, so it can use only the library's public API.

mod cli;
mod compare;

use std::process::ExitCode;

fn main() -> ExitCode {
    // The shells of Windows leave wildcards to the program.
    ExitCode::from(cli::main(wild::args_os()))
}
