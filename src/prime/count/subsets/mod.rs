//! Counts paths and rings that use every number, over subsets. See `docs/prime-methods.md`.

mod chain;
mod layers;

use crate::run::memory;
use crate::{Result, Runner};
use chain::Chain;
use layers::Outcome;

/// Up to so many sets take under a millisecond, so search could gain nothing that shows.
const FEW_SETS: u128 = 1 << 13;

/// Counts the ways to lay all the numbers on a path or a ring, turned and mirrored ones included.
///
/// Numbers are bits: `neighbours[i]` has those that may stand next to number `i`, and `allowed[c]`
/// those that cell `c` may hold. Both have the same length, at most 64. `None` means that the count
/// would not fit in memory.
pub(crate) fn count(
    runner: &Runner,
    neighbours: &[u64],
    allowed: &[u64],
    ring: bool,
) -> Result<Option<u128>> {
    runner.cancel.check()?;
    let chains = chain::split(neighbours, allowed, ring);
    // Under a limit on address space, workers give way to the layers.
    let halved = std::iter::successors(Some(runner.threads()), |&all| (all > 1).then_some(all / 2));
    let mut threads = halved.filter(|&threads| memory::available(threads) as f64 >= bytes(&chains));
    let runner = &runner.clone().with_threads(threads.next().unwrap_or(1))?;
    count_chains(runner, &chains, memory::available(runner.threads()))
}

/// What a [`count`] takes.
pub(super) struct Needs {
    pub sets: f64,
    /// With entries of 64 bits.
    pub bytes: f64,
    pub is_search_quicker: bool,
}

pub(super) fn needs(neighbours: &[u64], allowed: &[u64], ring: bool) -> Needs {
    let chains = chain::split(neighbours, allowed, ring);
    let sets: u128 = chains.iter().map(Chain::sets).sum();
    let is_search_quicker =
        sets > FEW_SETS && chains.iter().map(Chain::search_steps).sum::<f64>() < sets as f64;
    Needs { sets: sets as f64, bytes: bytes(&chains), is_search_quicker }
}

fn bytes(chains: &[Chain]) -> f64 {
    8.0 * layers::lengths(chains).iter().sum::<u128>() as f64
}

/// Counts in 64 bits, and once more in 128 if those might overflow.
fn count_chains(runner: &Runner, chains: &[Chain], memory: u64) -> Result<Option<u128>> {
    let mut outcome = layers::count::<u64>(runner, chains, memory)?;
    if outcome == Outcome::TooNarrow {
        outcome = layers::count::<u128>(runner, chains, memory)?;
    }
    Ok(if let Outcome::Count(count) = outcome { Some(count) } else { None })
}

#[cfg(test)]
mod tests;
