//! What a slow step may use: an instruction set, idle cores, a flag to stop it and a place to report.

use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::{Cancel, Isa, Progress, Result};

#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    pub isa: Isa,
    pub cancel: &'a Cancel,
    /// Gets a node for each assumption of a nested chain.
    pub progress: Option<&'a Progress>,
    pub cores: Option<&'a Cores>,
}

/// How many of a run's threads have no puzzle. A slow step borrows their cores, so that one puzzle
/// and the last few of a file keep all busy.
pub(crate) struct Cores(AtomicIsize);

/// A core in use, until this is dropped.
pub(crate) struct Busy<'a>(&'a Cores);

impl Cores {
    pub fn new(threads: usize) -> Self {
        Self(AtomicIsize::new(threads as isize))
    }

    /// For a worker, which has its core even while that is lent.
    pub fn occupy(&self) -> Busy<'_> {
        self.0.fetch_sub(1, Relaxed);
        Busy(self)
    }

    fn borrow(&self) -> Option<Busy<'_>> {
        let one_less = |idle| (idle > 0).then_some(idle - 1);
        self.0.fetch_update(Relaxed, Relaxed, one_less).ok().map(|_| Busy(self))
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Relaxed);
    }
}

/// The fewest items that are worth starting a thread, which takes as long as one or two of them.
const LEAST_SHARE: usize = 12;

impl<'a> Means<'a> {
    /// This thread, and no one watching.
    pub fn alone(isa: Isa, cancel: &'a Cancel) -> Self {
        Self { isa, cancel, progress: None, cores: None }
    }

    /// Does `work` for each index below `count`, here and on idle cores. The results come in no
    /// particular order.
    pub(super) fn spread<T: Send>(
        &self,
        count: usize,
        work: &(dyn Fn(usize) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let share = || -> Result<Vec<T>> {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let report = |_: &usize| self.progress.iter().for_each(|shown| shown.add_nodes(1));
            indices.take_while(|&index| index < count).inspect(report).map(work).collect()
        };
        thread::scope(|scope| {
            let help = |_| {
                let core = self.cores?.borrow()?;
                // If the system refuses a thread, the others do its share.
                thread::Builder::new().spawn_scoped(scope, move || (share(), core).0).ok()
            };
            let helpers: Vec<_> = (1..count / LEAST_SHARE).map_while(help).collect();
            let mut all = share()?;
            for helper in helpers {
                all.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(all)
        })
    }
}
