//! `gridmill._native`: the library's jobs over flat NumPy arrays, and the command.
//!
//! The Python modules beside this crate shape arguments and results; `_native.pyi` has the types.

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter; build with panics that unwind");

mod call;
#[path = "../../src/cli/mod.rs"]
mod cli;
#[path = "../../src/compare/mod.rs"]
mod compare;
mod prime;
mod sudoku;

use std::ffi::OsString;
use std::sync::OnceLock;

use pyo3::prelude::*;

static OWN_COMMAND: OnceLock<Vec<OsString>> = OnceLock::new();

/// The words that start the command again.
fn own_command() -> std::io::Result<Vec<OsString>> {
    OWN_COMMAND.get().cloned().ok_or_else(|| std::io::ErrorKind::NotFound.into())
}

/// Runs the command, which takes over the process's signals, and gives its exit code.
#[pyfunction]
fn command(py: Python<'_>, own_command: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    OWN_COMMAND.get_or_init(|| own_command);
    py.detach(|| cli::main(["gridmill".into()].into_iter().chain(arguments)))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(call::provoke_panic, module)?)?;
    module.add_class::<prime::Board>()?;
    module.add_class::<prime::Chunks>()?;
    sudoku::add_to(module)
}
