//! How many workers are worth starting, and fit into the limits of the process.

/// So many are started on any machine. Beyond that, and beyond [`PER_CORE`], a worker only costs
/// time: idle ones look for work with each other, which grows with the square of their number.
const ALWAYS: usize = 64;
const PER_CORE: usize = 4;

/// How many of the `wanted` workers can be of use.
pub(super) fn useful_workers(wanted: usize) -> usize {
    if wanted <= ALWAYS {
        return wanted;
    }
    let cores = std::thread::available_parallelism().map_or(wanted, usize::from);
    wanted.min(ALWAYS.max(PER_CORE * cores))
}

/// The most workers that the limits on memory have room for, and the limit that says so.
#[cfg(target_os = "linux")]
pub(super) fn affordable_workers() -> Option<(usize, &'static str)> {
    use rustix::process::{Resource, getrlimit};

    /// A worker's stack, its input, and the blocks that it may hold.
    const WORKER_BYTES: u64 = 32 << 20;
    /// The address space that glibc reserves for each thread's heap.
    const HEAP_BYTES: u64 = 64 << 20;
    /// What is left for the job and for the threads that serve it, counted in workers.
    const SPARE: u64 = 2;

    let workers = |(resource, usage, each, name): (_, &str, u64, _)| {
        let limit = getrlimit(resource).current?;
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix(usage));
        let kib = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok());
        let room = limit.saturating_sub(kib.unwrap_or(0) << 10);
        Some((usize::try_from((room / each).saturating_sub(SPARE)).ok()?, name))
    };
    [
        (
            Resource::As,
            "VmSize:",
            WORKER_BYTES + HEAP_BYTES,
            "the limit on address space (ulimit -v)",
        ),
        (Resource::Data, "VmData:", WORKER_BYTES, "the limit on data (ulimit -d)"),
    ]
    .into_iter()
    .filter_map(workers)
    .min()
}

/// Other systems do not hold a thread's heap against these limits, or have none.
#[cfg(not(target_os = "linux"))]
pub(super) fn affordable_workers() -> Option<(usize, &'static str)> {
    None
}
