//! A problem as a graph: the pinned cells come off, and narrow their neighbours.

use super::cost::Scale;
use super::derive::Sets;
use super::graph::{Graph, MOST_VERTICES};
use crate::prime::Problem;
use crate::prime::mask::{self, ANY};
use crate::prime::partners::Partners;
use crate::{Cancel, Result};

/// The most ways to merge the free cells. It lets in any 13, and 16 on two colours. Past it,
/// deriving the terms takes minutes and gigabytes.
const MOST_PARTITIONS: f64 = 3e7;

pub(super) struct Board {
    pub max: u32,
    pub partners: Partners,
    pub sets: Sets,
    /// Graphs whose fillings are together those of the problem: with odd sums, one for each colour
    /// that the odd numbers can take.
    pub cases: Vec<Graph>,
    pub scale: Scale,
}

impl Board {
    /// The graphs of `problem`, which is within [`partitions`]' limit, with the free cell `open`.
    /// `most` and `all` are its [`partner_counts`].
    pub fn new(
        problem: &Problem,
        partners: Partners,
        (most, all): (u64, f64),
        open: Option<usize>,
    ) -> Self {
        let (max, class) = (problem.max, partners.alternating().map(<[u64]>::to_vec));
        let sides = if class.is_some() { 2.0 } else { 1.0 };
        let scale = Scale::new((sides * all / f64::from(max) / f64::from(max)).min(1.0), most);
        let mut board = Self { max, partners, sets: Sets::default(), cases: Vec::new(), scale };
        let (numbers, colours) = (mask::full(max), problem.board.painting().colours);
        let by_cell = match (&class, colours) {
            (None, _) => vec![vec![numbers; problem.cells()]],
            (Some(_), None) => Vec::new(),
            (Some(class), Some(colours)) => {
                let sides =
                    [class.clone(), numbers.iter().zip(class).map(|(a, b)| a & !b).collect()];
                let case =
                    |odd| colours.iter().map(|&it| sides[usize::from(it != odd)].clone()).collect();
                vec![case(0), case(1)]
            }
        };
        for by_cell in by_cell {
            let case = board.case(problem, open, by_cell);
            board.cases.extend(case);
        }
        board
    }

    /// With these numbers for each cell. `None` if it plainly has no filling.
    fn case(
        &mut self,
        problem: &Problem,
        open: Option<usize>,
        by_cell: Vec<Vec<u64>>,
    ) -> Option<Graph> {
        let Problem { board, pins, .. } = problem;
        let free: Vec<_> = free_cells(problem).collect();
        let vertex_of = |cell: usize| free.binary_search(&cell).ok();
        let mut graph = Graph { len: free.len(), ..Graph::default() };
        for (cell, mut numbers) in by_cell.into_iter().enumerate() {
            mask::keep(&mut numbers, problem.bounds(cell));
            for &pin in board.neighbours(cell).filter_map(|other| pins.get(&other)) {
                mask::intersect(&mut numbers, self.partners.of::<ANY>(pin));
            }
            let Some(vertex) = vertex_of(cell) else {
                mask::has(&numbers, pins[&cell]).then_some(())?;
                continue;
            };
            pins.values().for_each(|&pin| mask::remove(&mut numbers, pin));
            graph.set[vertex] = self.sets.add(numbers)?;
            for other in board.neighbours(cell).filter_map(vertex_of) {
                graph.beside[vertex] |= 1 << other;
            }
            graph.apart |= 1 << vertex;
            graph.open |= u16::from(open == Some(cell)) << vertex;
        }
        Some(graph)
    }
}

fn free_cells(problem: &Problem) -> impl Iterator<Item = usize> {
    (0..problem.cells()).filter(|cell| !problem.pins.contains_key(cell))
}

/// The most partners that a number has, counting itself, and those of all numbers together.
pub(super) fn partner_counts(partners: &Partners, max: u32, cancel: &Cancel) -> Result<(u64, f64)> {
    let numbers = mask::full(max);
    (1..=max).try_fold((0, 0.0), |(most, all), number| {
        let count = mask::common(partners.of::<ANY>(number), &numbers);
        cancel.check().map(|()| (count.max(most), all + count as f64))
    })
}

/// At most how many ways there are to merge the free cells. `None` past [`MOST_PARTITIONS`].
pub(super) fn partitions(problem: &Problem, partners: &Partners) -> Option<f64> {
    let (mut cells, colours) =
        ([0; 2], partners.alternating().and(problem.board.painting().colours));
    for cell in free_cells(problem) {
        cells[colours.as_ref().map_or(0, |colours| usize::from(colours[cell]))] += 1;
    }
    if partners.alternating().is_some() && colours.is_none() {
        return Some(1.0);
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
pub(super) fn is_exact(problem: &Problem, most: u64) -> bool {
    let free = free_cells(problem).count() as u64;
    let first = if problem.pins.is_empty() { problem.max.into() } else { most + free };
    (1..free)
        .try_fold(i128::from(first), |all, cell| all.checked_mul((most + cell).into()))
        .is_some()
}
