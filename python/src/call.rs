//! Runs a job for Python: without the GIL, open to Ctrl-C, and with failures as exceptions.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use gridmill::{Error, ErrorKind, Notice, Runner};
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How often a waiting caller looks for signals and reports progress. Each look takes the GIL.
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Its threads serve every call. A child of `fork` starts its own.
static RUNNER: LazyLock<Runner> = LazyLock::new(Runner::new);

/// The number of threads, and what to call with `(unit, done, total, fraction, is_last)`.
#[derive(FromPyObject)]
pub struct Call(Option<usize>, Option<Py<PyAny>>);

impl Call {
    /// A runner for this call alone, so that stopping it stops no other.
    pub fn runner(&self) -> PyResult<Runner> {
        let runner = RUNNER.child();
        let threads = self.0.unwrap_or(runner.threads());
        runner.with_threads(threads).map_err(exception)
    }

    /// Does `job` on this thread if it `is_brief`, as starting another costs more than a puzzle.
    pub fn run_here_if<T: Send>(
        &self,
        py: Python<'_>,
        is_brief: bool,
        job: impl FnOnce(&Runner) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        if !is_brief || self.1.is_some() {
            return self.run(py, job);
        }
        let runner = self.runner()?;
        settle(py.detach(|| catch_unwind(AssertUnwindSafe(|| job(&runner)))))
    }

    /// Does `job` on a thread of its own, since Python handles signals only on the caller's.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&Runner) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.run_and_warn(py, false, job)
    }

    /// The same. A job that `reads` warns of its remarks too, since they name what it passed over.
    pub fn run_and_warn<T: Send>(
        &self,
        py: Python<'_>,
        reads: bool,
        job: impl FnOnce(&Runner) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (runner, warnings) = with_warnings(self.runner()?, reads);
        let (running, ended) = channel::<()>();
        let (runner, ended) = (&runner, Mutex::new(ended));
        thread::scope(|scope| {
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                job(runner)
            })?;
            let report = |is_last| {
                for warning in warnings.try_iter() {
                    py.import("warnings")?.call_method1("warn", (warning, py.None(), 2))?;
                }
                self.report(py, runner, is_last)
            };
            let waited = wait(py, &ended, || report(false));
            if waited.is_err() {
                runner.cancel_handle().cancel();
            }
            let outcome = py.detach(|| worker.join());
            waited?;
            let result = settle(outcome)?;
            report(true).map(|()| result)
        })
    }

    fn report(&self, py: Python<'_>, runner: &Runner, is_last: bool) -> PyResult<()> {
        let Some(progress) = &self.1 else { return Ok(()) };
        let now = runner.progress_handle().status();
        progress.call1(py, (now.unit, now.done, now.total, now.fraction, is_last)).map(drop)
    }
}

/// A runner for one string at a time, and what it has passed over in them.
pub fn text_reader() -> PyResult<(Runner, Receiver<String>)> {
    Call(Some(1), None).runner().map(|runner| with_warnings(runner, true))
}

fn with_warnings(runner: Runner, has_remarks: bool) -> (Runner, Receiver<String>) {
    let (to_caller, warnings) = channel();
    let listener = move |notice: Notice<'_>| match notice {
        Notice::Warning(text) => _ = to_caller.send(text.to_owned()),
        Notice::Remark(text) if has_remarks => _ = to_caller.send(text.to_owned()),
        _ => {}
    };
    (runner.with_listener(listener), warnings)
}

/// The next message, or `None` once there can be no more. A signal, or an error from `meanwhile`,
/// ends the wait.
pub fn wait<T: Send>(
    py: Python<'_>,
    messages: &Mutex<Receiver<T>>,
    mut meanwhile: impl FnMut() -> PyResult<()>,
) -> PyResult<Option<T>> {
    let next = || messages.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(LOOK_EVERY);
    loop {
        match py.detach(next) {
            Err(RecvTimeoutError::Timeout) => py.check_signals().and_then(|()| meanwhile())?,
            outcome => return Ok(outcome.ok()),
        }
    }
}

/// What a job that may have panicked comes to.
pub fn settle<T>(outcome: Result<Result<T, Error>, Box<dyn Any + Send>>) -> PyResult<T> {
    let result = outcome.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
        PyRuntimeError::new_err(format!("a bug in gridmill, please report it: {text}"))
    });
    result?.map_err(exception)
}

pub fn exception(error: Error) -> PyErr {
    let text = error.to_string();
    match error.kind() {
        ErrorKind::NotFound => PyFileNotFoundError::new_err(text),
        ErrorKind::Read | ErrorKind::Write | ErrorKind::NoRoom => PyOSError::new_err(text),
        _ => PyValueError::new_err(text),
    }
}

/// The setting that `text` names.
pub fn setting<T: FromStr<Err = Error>>(text: &str) -> PyResult<T> {
    text.parse().map_err(exception)
}

/// Lets the tests see what becomes of a panic.
#[pyfunction]
pub fn provoke_panic(py: Python<'_>, is_brief: bool, call: Call) -> PyResult<()> {
    call.run_here_if(py, is_brief, |_| panic!("as asked"))
}
