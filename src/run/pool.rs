//! The threads of a runner. They start with the first job that needs them, and serve all later ones.
//!
//! A job has its pool to itself, since its workers may wait for its caller for as long as that
//! likes. A job that the caller starts meanwhile, from a callback, is a *guest*: the workers of
//! the first, its *host*, serve it before their next task and whenever they would sleep. Only jobs
//! that run side by side from several threads need a pool each.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread, ThreadId};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Pools(Mutex<Vec<Lease>>);

struct Lease {
    pool: Arc<Pool>,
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

impl Pools {
    /// Runs `worker` on each of `threads` threads and `caller` on this one, and waits for all.
    pub fn run(
        &self,
        threads: usize,
        worker: &(dyn Fn(Seat<'_>) + Sync),
        caller: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let Loan { pool, is_guest, .. } = &self.borrow(threads)?;
        let pool = &**pool;
        pool.rayon.in_place_scope(|scope| {
            if *is_guest {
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

    fn leases(&self) -> MutexGuard<'_, Vec<Lease>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn borrow(&self, threads: usize) -> Result<Loan<'_>> {
        let (caller, process) = (thread::current().id(), std::process::id());
        let mut leases = self.leases();
        leases.extract_if(.., |lease| lease.process != process).for_each(std::mem::forget);
        let fits = |lease: &&mut Lease| {
            lease.pool.threads.len() == threads
                && lease.host.is_none_or(|host| host == (caller, false))
        };
        if let Some(lease) = leases.iter_mut().find(fits) {
            let is_guest = lease.host.is_some();
            lease.host = Some((caller, is_guest));
            return Ok(Loan { pools: self, pool: Arc::clone(&lease.pool), is_guest });
        }
        let pool = Arc::new(Pool::start(threads)?);
        leases.push(Lease { pool: Arc::clone(&pool), process, host: Some((caller, false)) });
        Ok(Loan { pools: self, pool, is_guest: false })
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
    fn start(count: usize) -> Result<Self> {
        let mut threads = Vec::with_capacity(count);
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            let started = thread::Builder::new().spawn(|| worker.run())?;
            threads.push(started.thread().clone());
            Ok(())
        });
        let rayon = builder.build().map_err(|why| {
            Error::refused(format!("cannot start {count} threads ({why}); ask for fewer"))
        })?;
        Ok(Self { rayon, threads, guests_waiting: AtomicUsize::new(0) })
    }
}

/// A job's hold on a pool.
struct Loan<'a> {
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
