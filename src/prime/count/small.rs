//! A board of all its numbers, as two graphs whose rows are single words.

use crate::bits::bits;

/// Cells and numbers are bits, from 0. There are as many of each, at most 64.
pub(super) struct Small {
    /// For each cell, its neighbours.
    pub around: Vec<u64>,
    /// For each number, those that suit it.
    pub partners: Vec<u64>,
    /// For each cell, the numbers that it may hold.
    pub allowed: Vec<u64>,
    /// Those that keep `allowed`, as the cell that every cell takes its number from.
    pub symmetries: Vec<Vec<usize>>,
}

impl Small {
    /// All cells, or all numbers.
    pub fn all(&self) -> u64 {
        u64::MAX >> (64 - self.around.len())
    }

    /// These `cells`: the pinned ones, and then always one with the most neighbours so far.
    pub fn order(&self, cells: u64) -> Vec<usize> {
        let (mut order, mut placed) = (Vec::new(), 0);
        loop {
            let urgency = |&cell: &usize| {
                let beside = self.around[cell] & placed;
                // Of equals, the one beside the earliest cell closes squares soonest.
                let earliest = order.iter().position(|&other| beside >> other & 1 == 1);
                let is_pinned = self.allowed[cell].is_power_of_two();
                (is_pinned, beside.count_ones(), earliest.map(|at| !at), !cell)
            };
            let Some(cell) = bits(cells & !placed).max_by_key(urgency) else { return order };
            order.push(cell);
            placed |= 1 << cell;
        }
    }
}

/// The side of a `graph` that has no link within it, nor has the rest; with the first vertex of each
/// of its pieces. `None` if it has an odd cycle.
pub(super) fn side(graph: &[u64]) -> Option<u64> {
    let around = |set| bits(set).fold(0, |all, vertex| all | graph[vertex]);
    let (mut near, mut far) = (0_u64, 0_u64);
    for first in 0..graph.len() {
        if (near | far) >> first & 1 == 0 {
            let mut grown = near | 1 << first;
            while grown != near {
                (near, far) = (grown, around(grown));
                grown |= around(far);
            }
        }
    }
    (near & far == 0).then_some(near)
}
