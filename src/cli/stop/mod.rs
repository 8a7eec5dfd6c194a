//! Ends a run from outside: by a signal, or when its reader has gone.
//!
//! The run is cancelled, and winds down by itself. One that is stuck in a read or a write cannot,
//! so after a grace the process ends without it. On Unix all that happens in signal handlers, which
//! is why the state here needs no lock.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use gridmill::Cancel;

use super::Exit;
pub(super) use system::on_closed_pipe;

/// How long a cancelled run may take to wind down.
const GRACE: Duration = Duration::from_millis(500);
/// More than any command opens: `-o`, `--stats` twice, `--json` and `--plot`.
const MOST_DRAFTS: usize = 8;

static RUN: OnceLock<Cancel> = OnceLock::new();
static STOPPING: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static FAULT_WRITTEN: AtomicBool = AtomicBool::new(false);
/// Whoever sets this, the run or an abrupt exit, ends the process. The other leaves it alone.
static ENDING: AtomicBool = AtomicBool::new(false);
/// Temporary files that an abrupt exit must not leave behind.
static DRAFTS: [OnceLock<system::Doomed>; MOST_DRAFTS] = [const { OnceLock::new() }; MOST_DRAFTS];

/// Has signals stop the process's one run through `cancel`.
pub(super) fn on_signal(cancel: Cancel) -> anyhow::Result<()> {
    if RUN.set(cancel).is_ok() { system::catch_signals() } else { Ok(()) }
}

/// The exit code of a run that was stopped from outside.
pub(super) fn exit() -> Exit {
    if INTERRUPTED.load(SeqCst) {
        Exit::Interrupted
    } else if FAULT_WRITTEN.load(SeqCst) {
        Exit::Faulty
    } else {
        Exit::Done
    }
}

pub(super) fn note_fault() {
    FAULT_WRITTEN.store(true, SeqCst);
}

pub(super) fn remove_on_exit(draft: &Path) {
    let free = DRAFTS.iter().find(|slot| slot.get().is_none());
    free.zip(system::Doomed::new(draft)).map(|(slot, draft)| slot.set(draft));
}

/// Rules an abrupt exit out from here on, or its code could deny a file that was published.
pub(super) fn see_it_through() {
    static IS_OURS: OnceLock<bool> = OnceLock::new();
    while !IS_OURS.get_or_init(|| !ENDING.swap(true, SeqCst)) {
        std::thread::park();
    }
}

fn interrupt() {
    INTERRUPTED.store(true, SeqCst);
    wind_down();
}

fn wind_down() {
    if !STOPPING.swap(true, SeqCst) {
        RUN.get().inspect(|run| run.cancel());
        system::exit_after(GRACE);
    }
}

/// Tells whether the process may end abruptly now. If so, its drafts are gone.
fn abandon_run() -> bool {
    let is_ours = !ENDING.swap(true, SeqCst);
    DRAFTS.iter().filter(|_| is_ours).filter_map(OnceLock::get).for_each(system::Doomed::remove);
    is_ours
}
