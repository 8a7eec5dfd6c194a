//! Cuts a board into two halves with few links between them.

use crate::bits::bits;
use crate::prime::count::small::Small;

/// The cells of the first half. The board has rows of so many `columns`, which suggest two cuts.
pub(super) fn first_half(small: &Small, columns: usize) -> u64 {
    let cells = small.around.len();
    let by_columns = (0..columns).flat_map(|column| (column..cells).step_by(columns));
    let grown = (0..cells).map(|first| {
        let mut order = vec![first];
        for at in 0..cells {
            let reached: u64 = order.iter().map(|cell| 1 << cell).sum();
            let next = order.get(at).map_or(!reached & small.all(), |&cell| small.around[cell]);
            order.extend(bits(next & !reached));
        }
        order
    });
    let orders = [(0..cells).collect(), by_columns.collect()].into_iter().chain(grown);
    let halves = orders.map(|order| order[..cells / 2].iter().map(|cell| 1 << cell).sum());
    let rank = |&half: &u64| {
        let is_mirrored = small.symmetries.iter().any(|it| image(half, it) == small.all() ^ half);
        (links(small, half), !is_mirrored)
    };
    halves.map(|half| improved(small, half)).min_by_key(rank).unwrap_or(0)
}

/// Where a symmetry takes `cells`.
pub(super) fn image(cells: u64, symmetry: &[usize]) -> u64 {
    bits(cells).map(|cell| 1 << symmetry[cell]).sum()
}

fn links(small: &Small, half: u64) -> u32 {
    bits(half).map(|cell| (small.around[cell] & !half).count_ones()).sum()
}

/// Swaps cells across the cut while that makes it narrower.
fn improved(small: &Small, mut half: u64) -> u64 {
    loop {
        let edge = |side: u64| bits(side).filter(move |&cell| small.around[cell] & !side != 0);
        let swaps = edge(half).flat_map(|a| edge(small.all() ^ half).map(move |b| 1 << a | 1 << b));
        match swaps.map(|swap: u64| half ^ swap).min_by_key(|&half| links(small, half)) {
            Some(better) if links(small, better) < links(small, half) => half = better,
            _ => return half,
        }
    }
}
