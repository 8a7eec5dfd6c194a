//! Saves checkpoints on a thread of its own, so that the search never waits for a sync.

use std::fs::File;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};

use super::{Files, Ledger};
use crate::io::disk::sync;
use crate::{Error, Result};

/// The wait before the first checkpoint. It doubles with each, so a run that is ended early again
/// and again still gets on.
const FIRST_WAIT: Duration = Duration::from_millis(25);
/// About what a kill loses. A shorter one would load a shared file system with syncs.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub(super) struct SyncThread {
    latest: Arc<Mutex<Option<Ledger>>>,
    wake: Sender<()>,
    thread: JoinHandle<Result<()>>,
}

impl SyncThread {
    pub fn start(partial: File, files: Files) -> Result<Self> {
        let latest = Arc::new(Mutex::new(None));
        let (wake, woken) = bounded(0);
        let offered = Arc::clone(&latest);
        let thread = thread::Builder::new().spawn(move || {
            let (mut wait, mut closed) = (FIRST_WAIT, false);
            while !closed {
                closed = woken.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected);
                let Some(ledger) = swap(&offered, None) else { continue };
                sync(&partial).map_err(|cause| Error::write(files.partial.display(), cause))?;
                ledger.save(&files)?;
                wait = LONGEST_WAIT.min(2 * wait);
            }
            Ok(())
        });
        let thread = thread.map_err(|cause| {
            Error::refused(format!(
                "cannot start the thread that saves checkpoints: {cause}; \
                 raise the limit on processes (ulimit -u), or leave out `resume`"
            ))
        })?;
        Ok(Self { latest, wake, thread })
    }

    /// Sets the checkpoint to save next. Its bytes must have been written.
    pub fn offer(&self, ledger: Ledger) {
        swap(&self.latest, Some(ledger));
    }

    /// Waits for a save that is under way, and starts the next.
    pub fn hurry(&self) {
        self.wake.send(()).ok();
    }

    /// If so, [`close`](Self::close) tells why.
    pub fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }

    /// Saves what is on offer, and ends the thread.
    pub fn close(self) -> Result<()> {
        drop(self.wake);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn swap(slot: &Mutex<Option<Ledger>>, ledger: Option<Ledger>) -> Option<Ledger> {
    std::mem::replace(&mut slot.lock().unwrap_or_else(PoisonError::into_inner), ledger)
}
