//! One competitor, and what a run of it comes to.

use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{RecvTimeoutError, bounded};

use gridmill::{Error, Isa, Result, Runner};

#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    /// Unique in its race.
    pub name: String,
    /// The name without the threads.
    pub series: String,
    pub isa: Option<Isa>,
    /// Not known of a peer.
    pub threads: Option<usize>,
}

pub(super) struct Entrant<'a> {
    pub label: Label,
    pub budget: Duration,
    /// Does the work of some size, and checks the answers. An error ends the whole race.
    pub run: Box<dyn Fn(usize, Pass) -> Result<Run> + 'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// It is cut off at the budget.
    WarmUp,
    /// As much work has fitted the budget before, so a little noise must not cut it off.
    Timed,
}

/// A run with the right answers, or why there is none.
pub(super) type Run = Result<Lap, Failure>;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lap {
    /// Without the checking.
    pub seconds: f64,
    pub items: u128,
    pub nodes: Option<u128>,
    /// What the entrant gave or proved.
    pub answer: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    CutOff(Limit),
    Wrong(String),
    Crashed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    /// The entrant's budget.
    Time,
    /// What is held of a process's output.
    Output,
    /// The time for the right answer, without which an entrant's cannot be judged.
    Reference,
}

impl<'a> Entrant<'a> {
    /// A method in this process. The clock runs during `work`, and not during `check`.
    pub fn method<T>(
        (label, runner): (Label, Runner),
        budget: Duration,
        work: impl Fn(&Runner, usize) -> Result<T> + 'a,
        check: impl Fn(T, usize) -> Result<Run> + 'a,
    ) -> Self {
        let run = move |size, pass| {
            let this_run = runner.child();
            let clocked = || {
                let started = Instant::now();
                work(&this_run, size).map(|answers| (answers, started.elapsed().as_secs_f64()))
            };
            let outcome = match pass {
                Pass::WarmUp => within(budget, &this_run, clocked),
                Pass::Timed => clocked(),
            };
            match outcome {
                Ok((answers, seconds)) => {
                    Ok(check(answers, size)?.map(|lap| Lap { seconds, ..lap }))
                }
                Err(Error::Cancelled) => {
                    runner.cancel_handle().check().map(|()| Err(Failure::CutOff(Limit::Time)))
                }
                Err(error) => Err(error),
            }
        };
        Self { label, budget, run: Box::new(run) }
    }
}

/// Cancels `runner` if `work` outlasts `budget`.
pub(super) fn within<T>(
    budget: Duration,
    runner: &Runner,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    thread::scope(|scope| {
        let (_running, done) = bounded::<()>(0);
        let watch = move || {
            if done.recv_timeout(budget) == Err(RecvTimeoutError::Timeout) {
                runner.cancel_handle().cancel();
            }
        };
        thread::Builder::new().spawn_scoped(scope, watch).map_err(|why| {
            Error::Refused(format!(
                "cannot start a thread to keep the budget ({why}); give a smaller -j"
            ))
        })?;
        work()
    })
}
