//! The settings that every run shares.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::pool::Pools;
use super::{Notice, Progress};
use crate::{Cancel, Error, Isa, Result};

/// How to run a job: on how many threads, with which instructions, and who may watch or stop it.
///
/// Its threads start with the first job that needs them, and serve all later ones, those of its
/// clones too. So keep a runner for many calls. It also works in a child of `fork`.
///
/// ```
/// use gridmill::{Isa, Runner};
///
/// let runner = Runner::new().with_threads(2)?.with_isa(Isa::Portable)?;
/// assert_eq!(runner.threads(), 2);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone)]
pub struct Runner {
    threads: usize,
    isa: Isa,
    pub(crate) cancel: Cancel,
    pub(crate) progress: Progress,
    pub(super) pools: Arc<Pools>,
    listener: Option<Arc<Mutex<Listener>>>,
}

type Listener = dyn FnMut(Notice<'_>) + Send;

impl Runner {
    /// The most workers that a run takes. Each holds a few megabytes of output.
    pub const MAX_THREADS: usize = 1024;

    /// Uses every core that this process may use, and [`Isa::auto`].
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            threads: cores.min(Self::MAX_THREADS),
            isa: Isa::auto(),
            cancel: Cancel::default(),
            progress: Progress::default(),
            pools: Arc::default(),
            listener: None,
        }
    }

    /// Sets the number of workers, from 1 to [`MAX_THREADS`](Self::MAX_THREADS).
    pub fn with_threads(self, threads: usize) -> Result<Self> {
        let most = Self::MAX_THREADS;
        if !(1..=most).contains(&threads) {
            return Err(Error::refused(format!("cannot use {threads} threads; give 1 to {most}")));
        }
        Ok(Self { threads, ..self })
    }

    /// Sets the instruction set. One that this CPU lacks is refused.
    pub fn with_isa(self, isa: Isa) -> Result<Self> {
        if !isa.is_available() {
            let auto = Isa::auto();
            return Err(Error::refused(format!("this CPU lacks {isa}; use {auto} or auto")));
        }
        Ok(Self { isa, ..self })
    }

    /// Has `listener` told what jobs have to say beside their results. It must start no job.
    pub fn with_listener(self, listener: impl FnMut(Notice<'_>) + Send + 'static) -> Self {
        Self { listener: Some(Arc::new(Mutex::new(listener))), ..self }
    }

    /// The number of workers that was asked for.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How many of them a job gets. That is fewer if they far outnumber the cores, or once a job has
    /// met a limit on memory or processes.
    pub fn granted_threads(&self) -> usize {
        self.pools.granted(self.threads)
    }

    /// How many of them can work at the same time.
    pub(crate) fn parallel_threads(&self) -> usize {
        std::thread::available_parallelism().map_or(1, usize::from).min(self.threads)
    }

    /// The instruction set.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// A handle that stops this runner's jobs for good. To stop just one, see [`child`](Self::child).
    pub fn cancel_handle(&self) -> Cancel {
        self.cancel.clone()
    }

    /// A handle that shows how far this runner's job has come.
    pub fn progress_handle(&self) -> Progress {
        self.progress.clone()
    }

    /// A runner on the same threads, with handles of its own. It stops with this one, or alone.
    ///
    /// ```
    /// use gridmill::Runner;
    /// use gridmill::prime::Problem;
    ///
    /// let (runner, problem) = (Runner::new(), Problem::new("3x3".parse()?, 12)?);
    /// let job = runner.child();
    /// job.cancel_handle().cancel();
    /// assert!(problem.count(&job).is_err());
    /// assert_eq!(problem.count(&runner.child())?, 768);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn child(&self) -> Self {
        Self { cancel: self.cancel.child(), progress: Progress::default(), ..self.clone() }
    }

    /// This runner, for work too small to share out: it starts no thread.
    pub(crate) fn alone(&self) -> Self {
        Self { threads: 1, ..self.clone() }
    }

    pub(crate) fn notify(&self, notice: Notice<'_>) {
        if let Some(listener) = &self.listener {
            listener.lock().unwrap_or_else(PoisonError::into_inner)(notice);
        }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { threads, isa, cancel, progress, .. } = self;
        let mut runner = f.debug_struct("Runner");
        runner.field("threads", threads).field("isa", isa);
        runner.field("cancel", cancel).field("progress", progress).finish()
    }
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}
