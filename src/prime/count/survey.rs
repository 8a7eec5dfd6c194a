//! Estimates the size of a tree from an even sample of each level, alike on every machine.

use crate::bits::bits;

/// The nodes kept at each level. More give a better estimate of a tree that mostly dies out.
const SAMPLE: usize = 1024;

/// About how long one level takes.
pub(super) const NANOSECONDS_PER_LEVEL: f64 = 200.0 * SAMPLE as f64;

/// The nodes of each level. A node is its choices so far, and `choices` gives the next as bits.
pub(super) fn nodes(depth: usize, choices: impl Fn(&[u8]) -> u64) -> Vec<f64> {
    let (mut sample, mut size, mut levels) = (Vec::new(), 1, Vec::<f64>::new());
    for level in 0..depth {
        let node = |nth: usize| &sample[nth * level..][..level];
        let children = |nth| bits(choices(node(nth))).map(move |choice| (nth, choice as u8));
        let children: Vec<_> = (0..size).flat_map(children).collect();
        levels.push(levels.last().unwrap_or(&1.0) * children.len() as f64 / size.max(1) as f64);
        size = children.len().min(SAMPLE);
        let mut next = Vec::new();
        for nth in 0..size {
            let [start, end] = [nth, nth + 1].map(|cut| cut * children.len() / size);
            // A fixed offset within each stride would favour, say, the first child of every parent.
            let luck = ((nth + level * SAMPLE) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            let (parent, choice) = children[start + luck as usize % (end - start)];
            next.extend(node(parent).iter().chain([&choice]));
        }
        sample = next;
    }
    levels
}

/// The place of the `nth` of `all` items in an order that has the costly ones evenly spread.
pub(super) fn scattered(nth: u64, all: u64) -> u64 {
    // The factor is a prime above any number of items, so each place comes once.
    (u128::from(nth) * 0x9e37_79b9_7f4a_7c55 % u128::from(all)) as u64
}
