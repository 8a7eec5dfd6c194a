//! The threads of a runner. They start with the first job that needs them, and serve all later ones.
//!
//! A job has its pool to itself, since its workers may wait for its caller for as long as that
//! likes. A job that the caller starts meanwhile, from a callback, is a *guest*: the workers of
//! the first, its *host*, serve it before their next task and whenever they would sleep. Only jobs
//! that run side by side from several threads need a pool each.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Thread, ThreadId};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::limits::{affordable_workers, useful_workers};
use crate::Result;

/// What is left under a limit on processes for the threads that read input and save checkpoints.
const SPARE_THREADS: usize = 2;

thread_local!(static IS_ON_A_POOL: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is a runner's worker. What it spawns through rayon is then done by the
/// workers that have run out of tasks.
pub(crate) fn is_on_a_pool() -> bool {
    IS_ON_A_POOL.get()
}

#[derive(Default)]
pub(super) struct Pools {
    leases: Mutex<Vec<Lease>>,
    /// The threads that could be had, once a limit has cut them short.
    ceiling: OnceLock<usize>,
}

struct Lease {
    pool: Arc<Pool>,
    /// The threads that were asked for. The pool may have fewer.
    wanted: usize,
    /// The process that has the threads. A child of `fork` gets none of them.
    process: u32,
    /// The thread whose job has the pool, and whether it has a guest now.
    host: Option<(ThreadId, bool)>,
}

struct Pool {
    rayon: ThreadPool,
    threads: Vec<Thread>,
    /// The workers of a guest that no thread has started yet.
    guests_waiting: AtomicUsize,
}

/// What a worker knows of the pool that it runs on.
#[derive(Clone, Copy)]
pub(super) struct Seat<'a> {
    /// Which of the job's workers this is.
    pub index: usize,
    /// `None` for a guest, which takes no guests of its own.
    hosts: Option<&'a Pool>,
}

impl Seat<'_> {
    /// Serves a guest to its end, if one waits. A guest unparks every thread.
    pub fn serve_guest(self) -> bool {
        self.hosts.is_some_and(|pool| pool.guests_waiting.load(Ordering::SeqCst) > 0)
            && rayon::yield_now() == Some(rayon::Yield::Executed)
    }
}

impl Loan<'_> {
    pub fn threads(&self) -> usize {
        self.pool.threads.len()
    }

    /// Runs `worker` on each of the threads and `caller` on this one, and waits for all.
    pub fn run(
        self,
        worker: &(dyn Fn(Seat<'_>) + Sync),
        caller: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let (pool, threads) = (&*self.pool, self.threads());
        pool.rayon.in_place_scope(|scope| {
            if self.is_guest {
                pool.guests_waiting.fetch_add(threads, Ordering::SeqCst);
                for index in 0..threads {
                    scope.spawn(move |_| {
                        pool.guests_waiting.fetch_sub(1, Ordering::SeqCst);
                        worker(Seat { index, hosts: None });
                    });
                }
                pool.threads.iter().for_each(Thread::unpark);
            } else {
                // Unlike a spawn, this cannot be stolen by a worker that looks for a guest.
                scope.spawn_broadcast(move |_, context| {
                    worker(Seat { index: context.index(), hosts: Some(pool) });
                });
            }
            caller()
        })
    }
}

impl Pools {
    fn leases(&self) -> MutexGuard<'_, Vec<Lease>> {
        self.leases.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many of the `wanted` threads a job gets, by what the system has refused so far.
    pub fn granted(&self, wanted: usize) -> usize {
        useful_workers(wanted).min(self.ceiling.get().copied().unwrap_or(wanted))
    }

    /// A pool with as many of the `wanted` threads as can be had, if that is more than one. The
    /// first time that a limit cuts them short, `complain` is told.
    pub fn borrow(&self, wanted: usize, complain: impl FnOnce(&str)) -> Option<Loan<'_>> {
        let (caller, process) = (thread::current().id(), std::process::id());
        let mut leases = self.leases();
        leases.extract_if(.., |lease| lease.process != process).for_each(std::mem::forget);
        let fits = |lease: &&mut Lease| {
            lease.wanted == wanted && lease.host.is_none_or(|host| host == (caller, false))
        };
        if let Some(lease) = leases.iter_mut().find(fits) {
            let is_guest = lease.host.is_some();
            lease.host = Some((caller, is_guest));
            return Some(Loan { pools: self, pool: Arc::clone(&lease.pool), is_guest });
        }
        let (pool, obstacle) = Pool::within_limits(useful_workers(wanted));
        let loan = pool.map(Arc::new).map(|pool| {
            let host = Some((caller, false));
            leases.push(Lease { pool: Arc::clone(&pool), wanted, process, host });
            Loan { pools: self, pool, is_guest: false }
        });
        drop(leases);
        let threads = loan.as_ref().map_or(1, Loan::threads);
        if let Some(obstacle) = obstacle
            && self.ceiling.set(threads).is_ok()
        {
            complain(&format!("using {threads} of {wanted} threads, because of {obstacle}"));
        }
        loan
    }
}

impl Drop for Pools {
    fn drop(&mut self) {
        // Ending a pool takes locks, which the threads of another process may have held for good.
        let process = std::process::id();
        self.leases().extract_if(.., |lease| lease.process != process).for_each(std::mem::forget);
    }
}

impl Pool {
    /// The largest pool up to `count` threads, and what kept it from being that large.
    fn within_limits(mut count: usize) -> (Option<Self>, Option<&'static str>) {
        let mut obstacle = None;
        if let Some((most, limit)) = affordable_workers().filter(|&(most, _)| most < count) {
            (count, obstacle) = (most, Some(limit));
        }
        while count > 1 {
            match Self::start(count) {
                Ok(pool) => return (Some(pool), obstacle),
                Err(started) => count = started.saturating_sub(SPARE_THREADS),
            }
            obstacle = Some("a limit on processes (ulimit -u)");
        }
        (None, obstacle)
    }

    /// If the system refuses a thread, the error is how many it gave. Those have ended by then.
    fn start(count: usize) -> Result<Self, usize> {
        let mut started = Vec::with_capacity(count);
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            let run = || {
                IS_ON_A_POOL.set(true);
                worker.run();
            };
            thread::Builder::new().spawn(run).map(|thread| started.push(thread))
        });
        let Ok(rayon) = builder.build() else {
            return Err(started.into_iter().filter_map(|thread| thread.join().ok()).count());
        };
        let threads = started.iter().map(|started| started.thread().clone()).collect();
        Ok(Self { rayon, threads, guests_waiting: AtomicUsize::new(0) })
    }
}

/// A job's hold on a pool.
pub(super) struct Loan<'a> {
    pools: &'a Pools,
    pool: Arc<Pool>,
    is_guest: bool,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut leases = self.pools.leases();
        if let Some(lease) = leases.iter_mut().find(|lease| Arc::ptr_eq(&lease.pool, &self.pool)) {
            lease.host = lease.host.filter(|_| self.is_guest).map(|(thread, _)| (thread, false));
        }
    }
}
