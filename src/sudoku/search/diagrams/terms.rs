//! The parts of a weighted sum.

use std::sync::Arc;

use smallvec::SmallVec;

use super::family::Family;

/// Cells with their weights.
pub(super) type Terms = SmallVec<[(u8, i32); 16]>;

/// Cells that differ and have one weight. Its *amounts* number its totals from 0, in the order in
/// which they raise the sum.
pub(super) struct Group {
    pub size: usize,
    pub weight: i32,
    pub family: Arc<Family>,
}

impl Group {
    /// The sets that make this amount.
    #[inline(always)]
    pub fn sets_of(&self, amount: usize) -> u128 {
        let by_total = &self.family.by_total;
        by_total[if self.weight < 0 { by_total.len() - 1 - amount } else { amount }]
    }
}

/// Each cell once, in order, with its weights added up.
pub(super) fn merged(terms: &mut dyn Iterator<Item = (u8, i32)>) -> Terms {
    let mut all = Terms::new();
    for (cell, weight) in terms {
        match all.binary_search_by_key(&cell, |term| term.0) {
            Ok(at) => all[at].1 += weight,
            Err(at) => all.insert(at, (cell, weight)),
        }
    }
    all.retain(|(_, weight)| *weight != 0);
    all
}
