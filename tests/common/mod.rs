//! Runs the real binary, and finds the shared test material.

#![allow(dead_code)] // Some of it serves only the tests of one system.

mod start;

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridmill");

/// What a run of the binary left.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `gridmill` with `args`, split at spaces, in `folder`, with `stdin` as its input.
pub fn run_in(folder: &Path, args: &str, stdin: impl AsRef<[u8]>) -> Ran {
    let output = assert_cmd::Command::new(BINARY)
        .current_dir(folder)
        .args(args.split_whitespace())
        .write_stdin(stdin.as_ref())
        .output()
        .unwrap();
    Ran {
        code: output.status.code().expect("ended by a signal"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        bytes: output.stdout,
    }
}

/// Runs `gridmill` in the package's folder.
pub fn pipe(args: &str, stdin: impl AsRef<[u8]>) -> Ran {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), args, stdin)
}

/// Runs `gridmill` in the package's folder, with no input.
pub fn run(args: &str) -> Ran {
    pipe(args, "")
}

/// The folder of public puzzle files and reference values beside the checkout. Without it the test
/// says that it skips; in CI it fails.
pub fn shared() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    present("../shared", folder.join("corpora").is_dir()).then_some(folder)
}

/// Whether an outside program is on the path. Without it the test says that it skips; in CI it fails.
pub fn has_program(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    present(name, std::env::split_paths(&path).any(|folder| folder.join(name).is_file()))
}

fn present(what: &str, found: bool) -> bool {
    use std::io::Write;
    if !found {
        assert!(std::env::var_os("GRIDMILL_NO_SKIP").is_none(), "{what} is missing");
        let test = std::thread::current();
        // `eprintln!` would be captured, and a passing test's captured output is never shown.
        writeln!(std::io::stderr(), "skipped {}: needs {what}", test.name().unwrap_or("a test"))
            .ok();
    }
    found
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
