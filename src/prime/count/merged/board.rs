//! A problem as a graph: the pinned cells come off, and narrow their neighbours.

use super::cost::Scale;
use super::derive::Sets;
use super::graph::{Graph, MOST_VERTICES};
use crate::prime::Problem;
use crate::prime::mask::{self, ANY};
use crate::prime::sums::Partners;

/// The most ways to merge the free cells. It lets in any 13, and 16 on two colours. Past it,
/// deriving the terms takes minutes and gigabytes.
const MOST_PARTITIONS: f64 = 3e7;

pub(super) struct Board {
    pub max: u32,
    pub partners: Partners,
    /// By sum: 1 if it is allowed, else 0.
    pub allowed: Vec<f64>,
    pub sets: Sets,
    /// Graphs whose fillings are together those of the problem: with odd sums, one for each colour
    /// that the odd numbers can take.
    pub cases: Vec<Graph>,
    pub scale: Scale,
}

impl Board {
    /// The graphs of `problem`, which is within [`partitions`]' limit, with the free cell `open`.
    pub fn new(problem: &Problem, partners: Partners, open: Option<usize>) -> Self {
        let max = problem.max;
        let mut allowed = vec![0.0; 2 * max as usize + 1];
        problem.sums.within_reach(max).into_iter().for_each(|sum| allowed[sum as usize] = 1.0);
        let (most, all) = partner_counts(&partners, max);
        let colours = if partners.parity == Some(1) { 2.0 } else { 1.0 };
        let scale = Scale::new((colours * all / f64::from(max) / f64::from(max)).min(1.0), most);
        let mut board =
            Self { max, partners, allowed, sets: Sets::default(), cases: Vec::new(), scale };
        let odd_colours: &[_] = match board.partners.parity {
            Some(1) if problem.shape.ring && problem.shape.cells() % 2 == 1 => &[],
            Some(1) => &[Some(0), Some(1)],
            _ => &[None],
        };
        for &odd_colour in odd_colours {
            let case = board.case(problem, open, odd_colour);
            board.cases.extend(case);
        }
        board
    }

    /// `None` if it plainly has no filling.
    fn case(
        &mut self,
        problem: &Problem,
        open: Option<usize>,
        odd: Option<usize>,
    ) -> Option<Graph> {
        let Problem { shape, pins, .. } = problem;
        let free: Vec<_> = free_cells(problem).collect();
        let vertex_of = |cell: usize| free.binary_search(&cell).ok();
        let mut graph = Graph { len: free.len(), ..Graph::default() };
        for cell in 0..shape.cells() {
            let mut numbers = mask::full(self.max);
            if let Some(odd) = odd {
                let parity = 0x5555_5555_5555_5555 << usize::from(colour(problem, cell) != odd);
                numbers.iter_mut().for_each(|word| *word &= parity);
            }
            for &pin in shape.neighbours(cell).filter_map(|other| pins.get(&other)) {
                mask::intersect(&mut numbers, self.partners.of::<ANY>(pin));
            }
            let Some(vertex) = vertex_of(cell) else {
                has(&numbers, pins[&cell]).then_some(())?;
                continue;
            };
            pins.values().for_each(|&pin| mask::remove(&mut numbers, pin));
            graph.set[vertex] = self.sets.add(numbers)?;
            for other in shape.neighbours(cell).filter_map(vertex_of) {
                graph.beside[vertex] |= 1 << other;
            }
            graph.apart |= 1 << vertex;
            graph.open |= u16::from(open == Some(cell)) << vertex;
        }
        Some(graph)
    }
}

fn has(mask: &[u64], number: u32) -> bool {
    let (word, bit) = mask::place(number);
    mask[word] & bit != 0
}

fn free_cells(problem: &Problem) -> impl Iterator<Item = usize> {
    (0..problem.shape.cells()).filter(|cell| !problem.pins.contains_key(cell))
}

/// A cell's colour on a chessboard.
fn colour(problem: &Problem, cell: usize) -> usize {
    (cell / problem.shape.columns + cell % problem.shape.columns) % 2
}

/// The most partners that a number has, counting itself, and those of all numbers together.
fn partner_counts(partners: &Partners, max: u32) -> (u64, f64) {
    let numbers = mask::full(max);
    let counts = (1..=max).map(|number| mask::common(partners.of::<ANY>(number), &numbers));
    counts.fold((0, 0.0), |(most, all), count| (most.max(count), all + count as f64))
}

/// At most how many ways there are to merge the free cells. `None` past [`MOST_PARTITIONS`].
pub(super) fn partitions(problem: &Problem, partners: &Partners) -> Option<f64> {
    let mut cells = [0; 2];
    for cell in free_cells(problem) {
        cells[if partners.parity == Some(1) { colour(problem, cell) } else { 0 }] += 1;
    }
    let few = cells[0] + cells[1] <= MOST_VERTICES;
    few.then(|| bell(cells[0]) * bell(cells[1])).filter(|&ways| ways <= MOST_PARTITIONS)
}

/// The number of partitions of a set, by Bell's triangle.
fn bell(size: usize) -> f64 {
    let mut row = vec![1.0];
    for _ in 0..size {
        let first = row[row.len() - 1];
        let sums = row.iter().scan(first, |sum, above| {
            *sum += above;
            Some(*sum)
        });
        row = [first].into_iter().chain(sums).collect();
    }
    row[0]
}

/// Whether every sum stays below 2¹²⁷. With at most D partners a number and f free cells, the terms
/// add up to at most N (D + 1) (D + 2) … (D + f − 1) without their signs; with a pin, the factor N
/// becomes D + f.
pub(super) fn is_exact(problem: &Problem, partners: &Partners) -> bool {
    let (most, free) =
        (partner_counts(partners, problem.max).0, free_cells(problem).count() as u64);
    let first = if problem.pins.is_empty() { problem.max.into() } else { most + free };
    (1..free)
        .try_fold(i128::from(first), |all, cell| all.checked_mul((most + cell).into()))
        .is_some()
}
