//! Chooses the order in which a merged board's vertices are summed out.
//!
//! A vertex with up to two neighbours folds into them. When none is left, one vertex is *held*: a
//! loop gives it each of its numbers, which narrows its neighbours to that number's partners.

use super::cost::{self, Scale};
use super::graph::{Graph, MOST_VERTICES, Vertices};
use crate::bits::bits;

/// A term that is estimated to take longer than this many nanoseconds is worth trying every vertex
/// for its outermost loop; for the next loop it must take `TRIES_GROWTH` times as long, and so on.
const WORTH_TRYING: f64 = 2e5;
const TRIES_GROWTH: f64 = 30.0;
/// Below this share of partners, a loop can beat a product of matrices, which are mostly zeros.
const SPARSE: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) enum Elimination {
    /// Sums out a vertex that has at most two neighbours.
    Fold(usize),
    /// Loops over a vertex's numbers.
    Hold(usize),
}

/// The steps that leave only the open vertex, with no matrix of more than `most_entries`.
pub(super) fn steps(
    graph: &Graph,
    sizes: &[f64],
    scale: &Scale,
    most_entries: f64,
) -> Vec<Elimination> {
    let start = Sketch {
        left: ((1_u32 << graph.len) - 1) as Vertices,
        open: graph.open,
        beside: graph.beside,
        linked: graph.beside,
        inside: Default::default(),
        size: std::array::from_fn(|v| sizes.get(v).copied().unwrap_or_default()),
        rounds: 1.0,
        cost: 0.0,
        steps: [Elimination::Fold(0); MOST_VERTICES],
        taken: 0,
    };
    let planner = Planner { scale, most_entries };
    let done = planner.complete(start, WORTH_TRYING);
    done.steps[..done.taken].to_vec()
}

/// What is left of a graph after some steps, and what they cost.
#[derive(Clone, Copy)]
struct Sketch {
    left: Vertices,
    open: Vertices,
    /// The neighbours on the board.
    beside: [Vertices; MOST_VERTICES],
    /// Those, and the vertices that share a matrix with each.
    linked: [Vertices; MOST_VERTICES],
    /// How many vertices were folded into each link, and on the diagonal into each vertex.
    inside: [[u8; MOST_VERTICES]; MOST_VERTICES],
    /// About how many numbers each vertex has.
    size: [f64; MOST_VERTICES],
    /// How often the loops so far run their body.
    rounds: f64,
    cost: f64,
    steps: [Elimination; MOST_VERTICES],
    taken: usize,
}

impl Sketch {
    fn take(&mut self, step: Elimination, cost: f64) {
        let (Elimination::Fold(vertex) | Elimination::Hold(vertex)) = step;
        self.left &= !(1 << vertex);
        for other in bits(self.linked[vertex]) {
            self.linked[other] &= !(1 << vertex);
            self.beside[other] &= !(1 << vertex);
        }
        self.cost += self.rounds * cost;
        self.steps[self.taken] = step;
        self.taken += 1;
    }

    /// How many vertices are in the result of folding `vertex`.
    fn folded_with(&self, vertex: usize) -> u8 {
        let links = bits(self.linked[vertex] | 1 << vertex);
        1 + links.map(|other| self.inside[vertex][other]).sum::<u8>()
    }

    fn fold(&mut self, vertex: usize, cost: f64) {
        let (inside, mut ends) = (self.folded_with(vertex), bits(self.linked[vertex]));
        match (ends.next(), ends.next()) {
            (Some(a), Some(b)) => {
                for (from, to) in [(a, b), (b, a)] {
                    self.linked[from] |= 1 << to;
                    self.inside[from][to] += inside;
                }
            }
            (Some(only), None) => self.inside[only][only] += inside,
            _ => {}
        }
        self.take(Elimination::Fold(vertex), cost);
    }

    fn held(mut self, vertex: usize, density: f64) -> Self {
        self.rounds *= self.size[vertex];
        let mut cost = cost::STEP;
        for other in bits(self.linked[vertex]) {
            cost += cost::vector(self.size[other]);
            self.inside[other][other] += self.inside[vertex][other];
            if self.beside[vertex] >> other & 1 == 1 {
                self.size[other] *= density;
            }
        }
        self.take(Elimination::Hold(vertex), cost);
        self
    }
}

struct Planner<'a> {
    scale: &'a Scale,
    most_entries: f64,
}

impl Planner<'_> {
    /// The cheapest end that is found for `sketch`. If the first try costs less than `worth`, it is
    /// the only one.
    fn complete(&self, mut sketch: Sketch, worth: f64) -> Sketch {
        self.fold_all(&mut sketch, 1);
        let unfolded = sketch;
        self.fold_all(&mut sketch, 2);
        let held = |from: &Sketch, vertex, worth| {
            self.complete(from.held(vertex, self.scale.density), worth)
        };
        let mut best = busiest(&sketch).map_or(sketch, |v| held(&sketch, v, f64::INFINITY));
        if best.cost < worth {
            return best;
        }
        let early = busiest(&unfolded)
            .filter(|_| self.scale.density < SPARSE && unfolded.left != sketch.left);
        let vertices = bits(sketch.left).filter(|&vertex| sketch.linked[vertex] != 0);
        for (from, vertex) in vertices.map(|v| (&sketch, v)).chain(early.map(|v| (&unfolded, v))) {
            let other = held(from, vertex, worth * TRIES_GROWTH);
            if other.cost < best.cost {
                best = other;
            }
        }
        best
    }

    /// Folds vertices of up to `most_links` links, the cheapest first. Among near equals it takes
    /// the one that holds the fewest, which keeps entries small and lets terms share products.
    fn fold_all(&self, sketch: &mut Sketch, most_links: u32) {
        loop {
            let foldable = bits(sketch.left & !sketch.open)
                .filter(|&vertex| sketch.linked[vertex].count_ones() <= most_links)
                .filter_map(|vertex| Some((vertex, self.cost_of_fold(sketch, vertex)?)));
            let rank = |&(vertex, cost): &(usize, f64)| {
                cost * (1.0 + f64::from(sketch.folded_with(vertex)) / 8.0)
            };
            let Some((vertex, cost)) = foldable.min_by(|a, b| rank(a).total_cmp(&rank(b))) else {
                return;
            };
            sketch.fold(vertex, cost);
        }
    }

    /// `None` if a matrix would be too large, or its entries.
    fn cost_of_fold(&self, sketch: &Sketch, vertex: usize) -> Option<f64> {
        let (size, mut ends) = (sketch.size[vertex], bits(sketch.linked[vertex]));
        let Some(a) = ends.next() else { return Some(0.0) };
        let Some(b) = ends.next() else { return Some(cost::row_sums(sketch.size[a], size)) };
        let (rows, columns, inside) = (sketch.size[a], sketch.size[b], sketch.folded_with(vertex));
        let largest = (rows * columns).max(size * rows.max(columns));
        (inside <= self.scale.in_doubles && largest <= self.most_entries).then(|| {
            cost::product(rows, size, columns, inside <= self.scale.in_singles)
                + cost::matrix(size, rows + columns)
                + cost::row_sums(rows, columns)
        })
    }
}

/// The vertex that narrows the most others, and then the one with the most links.
fn busiest(sketch: &Sketch) -> Option<usize> {
    let links = |v: usize| sketch.linked[v].count_ones() + sketch.beside[v].count_ones();
    let linked = bits(sketch.left).filter(|&vertex| sketch.linked[vertex] != 0);
    linked.max_by(|&a, &b| links(a).cmp(&links(b)).then(sketch.size[b].total_cmp(&sketch.size[a])))
}
