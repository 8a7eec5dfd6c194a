//! A weighted sum as a check: its cells in groups that differ, each with its sets of digits.

use std::sync::Arc;

use smallvec::SmallVec;

use super::cells::CellSet;
use super::family::Family;
use super::model::{Check, Model, Test};
use super::terms::{Group, Terms};
use crate::sudoku::rules::Cells;

/// A sum's group with more sets than this is cut in two, unless it is the only one. Larger groups
/// know more of which cells differ, and take longer.
const MOST_SETS: usize = 84;

/// The size and the weight of each group of a sum.
type Shapes = SmallVec<[(usize, i32); 8]>;

impl Model {
    /// The lowest and the highest that so many different digits add, with this weight.
    fn bounds(&self, (size, weight): (usize, i32)) -> (i32, i32) {
        let least = (size * (size + 1) / 2) as i32;
        let (low, high) = (weight * least, weight * ((size * (self.side() + 1)) as i32 - least));
        (low.min(high), low.max(high))
    }

    /// The same for several groups.
    fn bounds_of_all(&self, shapes: &Shapes) -> (i32, i32) {
        let all = shapes.iter().map(|&shape| self.bounds(shape));
        all.fold((0, 0), |(a, b), (c, d)| (a + c, b + d))
    }

    /// How far `total` is from the nearer extreme that these terms allow.
    pub fn slack(&self, terms: Terms, total: i32) -> i32 {
        let (low, high) = self.bounds_of_all(&self.cliques(terms).1);
        (total - low).min(high - total)
    }

    /// `terms` name each cell once, with a weight other than 0.
    pub fn sum(&self, terms: Terms, total: i32) -> Check {
        let (cells, mut shapes) = self.cliques(terms);
        'cut: loop {
            let (low, high) = self.bounds_of_all(&shapes);
            if !(low..=high).contains(&total) || shapes.iter().any(|&(size, _)| size > self.side())
            {
                return Check::impossible();
            }
            let (mut groups, mut target) = (SmallVec::new(), total);
            for (index, &(size, weight)) in shapes.iter().enumerate() {
                // What the other groups leave it, in whole steps of its weight.
                let (own_low, own_high) = self.bounds((size, weight));
                let first = own_low.max(own_high - (high - total) / weight.abs() * weight.abs());
                let last = own_high.min(own_low + (total - low) / weight.abs() * weight.abs());
                if first > last {
                    return Check::impossible();
                }
                let (a, b) = (first / weight, last / weight);
                let is_small = |family: &Arc<Family>| {
                    size <= 2 || first == last || family.sets.len() <= MOST_SETS
                };
                let Some(family) =
                    Family::of_totals(self.side(), size, a.min(b), a.max(b)).filter(is_small)
                else {
                    shapes[index].0 = size.div_ceil(2);
                    shapes.insert(index + 1, (size / 2, weight));
                    continue 'cut;
                };
                groups.push(Group { size, weight, family });
                target -= first;
            }
            return Check { cells, test: Test::Sum { groups, target } };
        }
    }

    /// The cells in groups that see each other, and each group's size and weight. The larger the
    /// groups are, the narrower are the bounds of the sum.
    fn cliques(&self, terms: Terms) -> (Cells, Shapes) {
        if terms.len() <= self.side() {
            return self.cliques_from(&[], terms);
        }
        // Greed does poorly on long sums. Those are also tried by rows, by columns, and so on.
        let starts = self.units.chunks(self.side()).chain([&[][..]]);
        let all = starts.map(|units| self.cliques_from(units, terms.clone()));
        all.max_by_key(|(_, shapes)| shapes.iter().map(|(size, _)| size * size).sum::<usize>())
            .unwrap_or_default()
    }

    /// The same, starting with those that these `units` have many of.
    fn cliques_from(&self, units: &[CellSet], mut terms: Terms) -> (Cells, Shapes) {
        let (mut cells, mut shapes) = (Cells::new(), Shapes::new());
        for (unit, weight) in units.iter().flat_map(|unit| [(unit, 1), (unit, -1)]) {
            let is_own = |term: &(u8, i32)| term.1 == weight && unit.has(term.0);
            let size = terms.iter().filter(|term| is_own(term)).count();
            if size > 2 {
                cells.extend(terms.iter().filter(|term| is_own(term)).map(|term| term.0));
                terms.retain(|term| !is_own(term));
                shapes.push((size, weight));
            }
        }
        while !terms.is_empty() {
            let (mut best, mut best_weight) = (Cells::new(), 0);
            for (start, &(first, weight)) in terms.iter().enumerate() {
                if terms.len() - start <= best.len() {
                    break;
                }
                let (mut clique, mut common) =
                    (Cells::from_slice(&[first]), self.sees[usize::from(first)]);
                for &(cell, _) in terms[start + 1..].iter().filter(|term| term.1 == weight) {
                    if common.has(cell) {
                        clique.push(cell);
                        common = common & self.sees[usize::from(cell)];
                    }
                }
                if clique.len() > best.len() {
                    (best, best_weight) = (clique, weight);
                }
            }
            terms.retain(|(cell, _)| !best.contains(cell));
            shapes.push((best.len(), best_weight));
            cells.extend_from_slice(&best);
        }
        (cells, shapes)
    }
}
