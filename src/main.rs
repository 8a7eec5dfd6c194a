//! The `gridmill` command. It is a crate of its own, so it can use only the library's public API.

mod cli;
mod compare;

use std::ffi::OsString;
use std::process::ExitCode;

/// The words that start the command again. The Python package has its own.
fn own_command() -> std::io::Result<Vec<OsString>> {
    Ok(vec![std::env::current_exe()?.into()])
}

fn main() -> ExitCode {
    // The shells of Windows leave wildcards to the program.
    ExitCode::from(cli::main(wild::args_os()))
}
