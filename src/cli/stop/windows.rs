//! Ctrl-C on Windows, where a thread waits for it.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::cli::terminal;

/// How long clearing the bar may take. It waits for whoever is writing to the terminal, who may be
/// the one that is stuck.
const CLEARING: Duration = Duration::from_millis(25);

/// A file to remove.
pub(super) struct Doomed(PathBuf);

impl Doomed {
    pub fn new(path: &Path) -> Option<Self> {
        Some(Self(path.to_owned()))
    }

    pub fn remove(&self) {
        std::fs::remove_file(&self.0).ok();
    }
}

pub(super) fn catch_signals() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(super::interrupt)?)
}

pub(super) fn exit_after(grace: Duration) {
    thread::sleep(grace);
    if super::abandon_run() {
        thread::Builder::new().spawn(terminal::clear_bar).ok();
        thread::sleep(CLEARING);
        std::process::exit(super::exit() as i32);
    }
}

/// Only the next write notices.
pub(in crate::cli) fn on_closed_pipe() {}
