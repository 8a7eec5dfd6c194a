use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;
use crate::bits::bits;
use crate::prime::count::sets::lowest;
use crate::prime::tests::threads;
use crate::{Error, Isa};

fn graph(length: usize, adjacent: impl Fn(usize, usize) -> bool) -> Vec<u64> {
    let row = |a| (1..=length).map(|b| u64::from(adjacent(a, b)) << (b - 1)).sum();
    (1..=length).map(row).collect()
}

fn primes(length: usize) -> Vec<u64> {
    graph(length, |a, b| (2..a + b).all(|factor| (a + b) % factor != 0))
}

fn unpinned(runner: &Runner, graph: &[u64], ring: bool) -> Option<u128> {
    count(runner, graph, &vec![lowest(graph.len()); graph.len()], ring).unwrap()
}

fn brute_force(graph: &[u64], allowed: &[u64], ring: bool, placed: &mut Vec<usize>) -> u128 {
    let adjacent = |a: usize, b: usize| graph[a] >> b & 1 != 0;
    let Some(&numbers) = allowed.get(placed.len()) else {
        return (!ring || placed.len() < 3 || adjacent(placed[0], placed[placed.len() - 1])).into();
    };
    let mut count = 0;
    for number in bits(numbers) {
        if !placed.contains(&number) && placed.last().is_none_or(|&last| adjacent(last, number)) {
            placed.push(number);
            count += brute_force(graph, allowed, ring, placed);
            placed.pop();
        }
    }
    count
}

#[test]
fn random_graphs_and_pins_match_brute_force() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut with_fillings = 0;
    let runners = Vec::from_iter(Isa::available().map(|isa| threads(1).with_isa(isa).unwrap()));
    for case in 0..3000 {
        let (length, ring, bipartite) = (1 + below(9), below(2) == 0, below(2) == 0);
        let coins: Vec<bool> = (0..100).map(|_| below(5) != 0).collect();
        let graph = graph(length, |a, b| {
            coins[a.min(b) * 10 + a.max(b)] && (!bipartite || (a + b) % 2 == 1)
        });
        let mut allowed = vec![lowest(length); length];
        for _ in 0..below(4) {
            let number = 1 << below(length);
            allowed[below(length)] &= [number, !number, below(512) as u64][below(3)];
        }
        let expected = brute_force(&graph, &allowed, ring, &mut Vec::new());
        with_fillings += usize::from(expected > 0);
        let chains = chain::split(&graph, &allowed, ring);
        for runner in &runners {
            let (found, isa) = (count_chains(runner, &chains, 1 << 20).unwrap(), runner.isa());
            assert_eq!(found, Some(expected), "case {case}: {graph:?} {allowed:?} {ring} {isa}");
        }
    }
    assert!(with_fillings > 1000, "{with_fillings}");
}

/// OEIS A051252: prime rings of 4, 6, 8, … numbers, turned and mirrored ones counted once.
#[rustfmt::skip]
const RINGS: [u128; 13] = [
    1, 1, 2, 48, 512, 1_440, 40_512, 385_072, 3_154_650, 106_906_168, 3_197_817_022,
    82_924_866_213, 4_025_168_862_425,
];

/// OEIS A103839: prime paths of 1, 2, 3, … numbers.
#[rustfmt::skip]
const PATHS: [u128; 24] = [
    1, 2, 2, 8, 4, 16, 24, 60, 140, 1_328, 2_144, 17_536, 23_296, 74_216, 191_544, 2_119_632,
    4_094_976, 24_223_424, 45_604_056, 241_559_918, 675_603_568, 8_723_487_720, 22_850_057_800,
    285_146_572_432,
];

fn assert_published(runner: &Runner, lengths: RangeInclusive<usize>) {
    for length in lengths {
        if length >= 3 {
            let rings = if length % 2 == 0 { RINGS[length / 2 - 2] } else { 0 };
            let all = 2 * length as u128 * rings;
            assert_eq!(unpinned(runner, &primes(length), true), Some(all), "ring of {length}");
        }
        if let Some(&paths) = PATHS.get(length - 1) {
            assert_eq!(unpinned(runner, &primes(length), false), Some(paths), "path of {length}");
        }
    }
}

#[test]
fn prime_rings_and_paths_match_published_counts() {
    for (isa, threads) in Isa::available().zip([3, 1, 2]) {
        let runner = Runner::new().with_threads(threads).unwrap().with_isa(isa).unwrap();
        assert_published(&runner, 1..=21);
        let status = runner.progress.status();
        assert_eq!(Some(status.done), status.total);
    }
}

#[test]
#[ignore = "takes 700 MB; run with --release"]
fn long_rings_and_paths_match_published_counts() {
    assert_published(&Runner::new(), 22..=28);
}

#[test]
fn pinned_rings_and_paths_match_published_counts() {
    let pinned = |length: usize, last: u64, ring: bool| {
        let mut allowed = vec![lowest(length); length];
        (allowed[0], allowed[length - 1]) = (1, last);
        count(&Runner::new(), &primes(length), &allowed, ring).unwrap()
    };
    // OEIS A036440: paths from 1 to N.
    for (length, paths) in [(8, 4), (12, 216), (13, 648), (16, 13_808), (20, 1_588_162)] {
        assert_eq!(pinned(length, 1 << (length - 1), false), Some(paths));
    }
    // The sample of UVa Online Judge problem 524: rings that start with 1.
    for (length, rings) in [(6, 2), (8, 4)] {
        assert_eq!(pinned(length, lowest(length), true), Some(rings));
    }
}

#[test]
fn what_parity_rules_out_needs_no_memory() {
    assert_eq!(unpinned(&Runner::new(), &primes(63), true), Some(0));
    let mut allowed = [lowest(63); 63];
    allowed[0] = 0b10;
    assert_eq!(count(&Runner::new(), &primes(63), &allowed, false).unwrap(), Some(0));
}

#[test]
fn a_count_past_64_bits_is_exact() {
    let orders: u128 = (1..=21).product();
    assert_eq!(unpinned(&Runner::new(), &graph(21, |_, _| true), false), Some(orders));
}

#[test]
fn pinned_numbers_cost_nothing() {
    let pin = |cell: usize| if cell % 8 == 3 { u64::MAX } else { 1 << cell };
    let allowed: Vec<u64> = (0..64).map(pin).collect();
    let found = count(&Runner::new(), &graph(64, |_, _| true), &allowed, true).unwrap();
    assert_eq!(found, Some((1..=8).product()));
}

#[test]
fn sparse_graphs_and_sizes_past_memory_are_declined() {
    let runner = Runner::new();
    let squares = graph(25, |a, b| (a + b).isqrt().pow(2) == a + b);
    assert!(needs(&squares, &[lowest(25); 25], false).is_search_quicker);
    assert_eq!(unpinned(&runner, &primes(64), true), None);
    assert_eq!(unpinned(&runner, &graph(64, |_, _| true), false), None);
    let chains = chain::split(&primes(16), &[u64::MAX; 16], true);
    assert_eq!(count_chains(&runner, &chains, 10_000).unwrap(), None);
    assert_eq!(count_chains(&runner, &chains, 1_000_000).unwrap(), Some(32 * 40_512));
}

#[test]
fn a_cancel_stops_the_count() {
    let runner = Runner::new();
    runner.cancel.cancel();
    let chains = chain::split(&primes(16), &[u64::MAX; 16], true);
    assert!(matches!(count_chains(&runner, &chains, u64::MAX), Err(Error::Cancelled)));
}
