//! Ends a run from outside: Ctrl-C, SIGTERM, or a reader that has gone.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::{Exit, terminal};
use gridmill::Cancel;

/// How long a cancelled run may take to wind down. One that is stuck in a read or a write cannot,
/// so then the process ends without it.
const GRACE: Duration = Duration::from_millis(500);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static FAULT_WRITTEN: AtomicBool = AtomicBool::new(false);
/// Temporary files that an abrupt exit must not leave behind.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) fn on_signal(cancel: Cancel) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        wind_down(&cancel);
    })
}

/// A write would notice a closed pipe too, but the next result may be hours away.
#[cfg(unix)]
pub(super) fn on_closed_pipe(cancel: Cancel) {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::fs::{FileType, fstat};

    let stdout = std::io::stdout();
    if !fstat(&stdout).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode) == FileType::Fifo) {
        return;
    }
    thread::spawn(move || {
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        let woken = rustix::io::retry_on_intr(|| poll(&mut watched, None));
        if woken.is_ok() && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            wind_down(&cancel);
        }
    });
}

#[cfg(not(unix))]
pub(super) fn on_closed_pipe(_: Cancel) {}

fn wind_down(cancel: &Cancel) {
    cancel.cancel();
    thread::sleep(GRACE);
    let drafts = drafts();
    for draft in drafts.iter() {
        std::fs::remove_file(draft).ok();
    }
    // Clearing the bar waits for whoever is writing to the terminal, who may be the one stuck.
    thread::spawn(terminal::clear_bar);
    thread::sleep(GRACE / 20);
    std::process::exit(exit() as i32);
}

/// The exit code of a run that was stopped from outside.
pub(super) fn exit() -> Exit {
    if INTERRUPTED.load(Ordering::Relaxed) {
        Exit::Interrupted
    } else if FAULT_WRITTEN.load(Ordering::Relaxed) {
        Exit::Faulty
    } else {
        Exit::Done
    }
}

pub(super) fn note_fault() {
    FAULT_WRITTEN.store(true, Ordering::Relaxed);
}

/// The files to remove on an abrupt exit. No such exit happens while the guard is held.
pub(super) fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn remove_on_exit(draft: &Path) {
    drafts().push(draft.to_owned());
}
