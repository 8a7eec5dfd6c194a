//! Who takes part in a race, and for how long.

use std::time::Duration;

use super::Peer;
use super::entrant::Label;
use gridmill::{Isa, Result, Runner};

/// The longest run of a method. With more, the built-in races pass ten seconds.
const METHOD_BUDGET: Duration = Duration::from_secs(1);
/// The longest run of a process, which may have an interpreter to start.
const PROCESS_BUDGET: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(crate) struct Rules {
    /// Gives the instruction set and the threads where they are not raced.
    pub runner: Runner,
    /// The instruction sets to race, if any.
    pub isas: Vec<Isa>,
    /// The thread counts to race, if any.
    pub thread_counts: Vec<usize>,
    pub peers: Vec<Peer>,
    /// The longest that one run may take, if not the default.
    pub budget: Option<Duration>,
    /// Timed rounds. At least 1.
    pub repeats: usize,
}

impl Rules {
    pub(super) fn method_budget(&self) -> Duration {
        self.budget.unwrap_or(METHOD_BUDGET)
    }

    pub(super) fn process_budget(&self) -> Duration {
        self.budget.unwrap_or(PROCESS_BUDGET)
    }

    /// `name` with each instruction set and thread count that is raced.
    pub(super) fn variants(&self, name: &str, uses_vectors: bool) -> Result<Vec<(Label, Runner)>> {
        let mut variants = Vec::new();
        for isa in each_or_none(if uses_vectors { &self.isas } else { &[] }) {
            for threads in each_or_none(&self.thread_counts) {
                // That a slow method will take long is what the race is to show.
                let runner = self.runner.child().with_listener(|_| {});
                let runner = runner.with_isa(isa.unwrap_or(self.runner.isa()))?;
                let runner = runner.with_threads(threads.unwrap_or(self.runner.threads()))?;
                let series = isa.map_or_else(|| name.to_owned(), |isa| format!("{name}, {isa}"));
                let label = Label {
                    name: match threads {
                        Some(threads) => format!("{series}, {}", thread_count(&[threads])),
                        None => series.clone(),
                    },
                    series,
                    isa: uses_vectors.then_some(runner.isa()),
                    threads: Some(runner.threads()),
                };
                variants.push((label, runner));
            }
        }
        Ok(variants)
    }

    /// The variants of gridmill as a process. Most peers have one thread, so it runs with one too.
    pub(super) fn process_variants(&self, name: &str) -> Result<Vec<(Label, Runner)>> {
        let mut rules = self.clone();
        if rules.thread_counts.is_empty() && self.runner.threads() > 1 {
            rules.thread_counts = vec![1, self.runner.threads()];
        }
        rules.variants(name, true)
    }

    /// Such as `avx2; 1, 2 threads`.
    pub(super) fn hardware(&self) -> String {
        let isas = if self.isas.is_empty() { &[self.runner.isa()] } else { &self.isas[..] };
        let usual = [self.runner.threads()];
        let threads = if self.thread_counts.is_empty() { &usual } else { &self.thread_counts[..] };
        format!("{}; {}", listed(isas), thread_count(threads))
    }
}

fn each_or_none<T: Copy>(choices: &[T]) -> impl Iterator<Item = Option<T>> {
    choices.iter().copied().map(Some).chain(choices.is_empty().then_some(None))
}

fn thread_count(counts: &[usize]) -> String {
    format!("{} thread{}", listed(counts), if counts == [1] { "" } else { "s" })
}

fn listed(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
