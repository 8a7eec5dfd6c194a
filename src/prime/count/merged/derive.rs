//! Derives the merged boards and their weights.
//!
//! Take one vertex out of those that must differ. The fillings that are thereby let in have its
//! number in exactly one of the others, so each is a filling of a graph with those two merged:
//!
//! ```text
//! count(graph) = count(graph, with v free) − Σ over the others u: count(graph, with v = u)
//! ```
//!
//! Graphs of one form are gathered after each round, so the partitions are never listed.

use hashbrown::HashMap;

use super::graph::Graph;
use crate::bits::bits;
use crate::prime::mask;
use crate::{Cancel, Result};

/// More would take over half of the memory. Eleven free cells have fewer, whatever the pins.
const MOST_TERMS: usize = 700_000;

/// The sets of numbers that vertices take from, each stored once.
#[derive(Default)]
pub(super) struct Sets {
    masks: Vec<Vec<u64>>,
    meets: HashMap<[u16; 2], Option<u16>>,
}

impl Sets {
    /// The place of `mask`, or `None` if it is empty.
    pub fn add(&mut self, mask: Vec<u64>) -> Option<u16> {
        if mask::is_empty(&mask) {
            return None;
        }
        let place = self.masks.iter().position(|known| *known == mask).unwrap_or_else(|| {
            self.masks.push(mask);
            self.masks.len() - 1
        });
        Some(place.try_into().expect("each set is a meet of the sets of at most 16 cells"))
    }

    pub fn mask(&self, set: u16) -> &[u64] {
        &self.masks[usize::from(set)]
    }

    /// The numbers that are in both.
    fn meet(&mut self, a: u16, b: u16) -> Option<u16> {
        if let Some(&known) = self.meets.get(&[a, b]) {
            return known;
        }
        let mut both = self.mask(a).to_vec();
        mask::intersect(&mut both, self.mask(b));
        let meet = self.add(both);
        self.meets.insert([a, b], meet);
        meet
    }
}

/// Graphs whose numbers need not differ, with weights that make their counts add up to those of
/// `boards`, whose numbers must. The order is the same on every machine. `None` if there are too
/// many.
pub(super) fn derive(
    boards: &[Graph],
    sets: &mut Sets,
    cancel: &Cancel,
) -> Result<Option<Vec<(Graph, i64)>>> {
    let mut terms: Vec<_> = boards.iter().map(|board| (board.sorted(), 1)).collect();
    while terms.iter().any(|(graph, _)| graph.apart != 0) {
        let mut next = HashMap::<Graph, i64>::new();
        for (mut graph, weight) in terms {
            cancel.check()?;
            if next.len() > MOST_TERMS {
                return Ok(None);
            }
            let Some(freed) = next_to_free(&graph) else { continue };
            graph.apart &= !(1 << freed);
            *next.entry(graph.sorted()).or_default() += weight;
            // Neighbours never hold one number, even where numbers may repeat.
            for other in bits(graph.apart & !graph.beside[freed]) {
                if let Some(set) = sets.meet(graph.set[other], graph.set[freed]) {
                    *next.entry(graph.merged(other, freed, set).sorted()).or_default() -= weight;
                }
            }
        }
        terms = next.into_iter().filter(|&(_, weight)| weight != 0).collect();
        crate::sort::ascending(&mut terms);
    }
    Ok(Some(terms))
}

/// Keeping to one set, and to the vertices that earlier merges made, leaves the fewest graphs
/// between the rounds.
fn next_to_free(graph: &Graph) -> Option<usize> {
    bits(graph.apart).max_by_key(|&vertex| (graph.set[vertex], graph.beside[vertex].count_ones()))
}
