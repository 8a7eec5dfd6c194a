//! What each row in lanes adds to what, worked out once for all tasks.

use super::colex::{Pairing, expansion, index};
use super::order::Order;

/// One row, over the columns that it and the later rows touch.
pub(super) struct RowTable {
    pub open: usize,
    /// The rows from this one on.
    pub rows_left: usize,
    /// No minor with this row has more terms.
    pub most_terms: usize,
    /// By the size of the minors that the row is added to.
    pub extensions: Vec<Extension>,
    /// The arrays that the next row starts from, by the size of the determinants after this row.
    pub pairings: Vec<Vec<Pairing>>,
}

/// The expansions of all minors of one size.
#[derive(Clone, Default)]
pub(super) struct Extension {
    pub runs: Vec<Run>,
    /// For each minor its index, and then those of its terms, the negative ones first.
    ///
    /// The last row is all ones, and its minors are not stored. So it has only the terms, of minor
    /// after minor in rising order, and their signs alternate.
    pub indices: Vec<u16>,
}

/// Minors that follow each other in an [`Extension`] and have the same numbers of terms.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub minors: usize,
    pub terms: usize,
    pub negatives: usize,
}

impl RowTable {
    pub fn all(order: &Order) -> Vec<Self> {
        (order.first_in_lanes..order.rows.len()).map(|at| Self::new(order, at)).collect()
    }

    fn new(order: &Order, at: usize) -> Self {
        let (row, open, rows_left) = (order.rows[at], order.open[at], order.rows.len() - at);
        // The columns that determinants and permanents have between them after this row.
        let used = open + 1 - rows_left;
        let mut sets: Vec<u32> = (1..1_u32 << open).collect();
        sets.retain(|set| set.count_ones() as usize <= used);
        let mut step = Self {
            open,
            rows_left,
            most_terms: used.min(row.count_ones() as usize),
            extensions: vec![Extension::default(); used],
            pairings: Vec::new(),
        };
        if rows_left == 1 {
            for set in sets {
                let sources = expansion(set, row).map(|term| term.source as u16);
                step.extensions[set.count_ones() as usize - 1].indices.extend(sources);
            }
            return step;
        }
        // Sets that agree outside the row share their terms, which then stay in the nearest cache.
        crate::sort::by_cached_key(&mut sets, |&set| (set & !row, negatives(set, row)));
        for set in sets {
            step.extensions[set.count_ones() as usize - 1].push(set, row);
        }
        let pairings = |size| Pairing::all(open, order.open[at + 1], (size, used - size)).collect();
        Self { pairings: (0..=used).map(pairings).collect(), ..step }
    }
}

impl Extension {
    fn push(&mut self, set: u32, row: u32) {
        let mut terms: Vec<_> = expansion(set, row).collect();
        crate::sort::by_key(&mut terms, |term| !term.negative);
        self.indices.push(index(set) as u16);
        self.indices.extend(terms.iter().map(|term| term.source as u16));
        let (terms, negatives) = (terms.len(), negatives(set, row));
        match self.runs.last_mut() {
            Some(run) if (run.terms, run.negatives) == (terms, negatives) => run.minors += 1,
            _ => self.runs.push(Run { minors: 1, terms, negatives }),
        }
    }
}

/// How many of the row's columns stand at an odd place in `set`.
fn negatives(set: u32, row: u32) -> usize {
    let odd_places = [1, 2, 4, 8, 16].iter().fold(set << 1, |odd, shift| odd ^ odd << shift);
    (set & row & odd_places).count_ones() as usize
}

/// Runs `$body` with `$terms` as a constant where it is one of the usual numbers, so that the loop
/// over the terms is unrolled. That loop would otherwise take longer than its additions.
macro_rules! unrolled {
    ($terms:ident if $pays:expr => $body:expr) => {
        if const { $pays } { unrolled!($terms => $body) } else { $body }
    };
    ($terms:ident => $body:expr) => {
        unrolled!($terms, 1 2 3 4 5 6 7 8 => $body)
    };
    ($terms:ident, $($usual:literal)* => $body:expr) => {
        match $terms {
            $($usual => {
                let $terms = $usual;
                $body
            })*
            _ => $body,
        }
    };
}
pub(super) use unrolled;
