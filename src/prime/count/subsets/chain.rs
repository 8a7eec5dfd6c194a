//! Turns a path or ring with pins into chains of free cells, whose counts add up to its own.

use crate::bits::bits;
use crate::prime::count::sets::{choose, lowest};

/// The free cells of a path, in order. Their numbers fall into two classes, each numbered from 0.
pub(super) struct Chain {
    /// How many turned or mirrored cases this one stands for.
    pub weight: u128,
    /// The numbers in each class. In a graph that is not bipartite, one class has them all.
    pub sizes: [usize; 2],
    pub cells: Vec<Cell>,
}

pub(super) struct Cell {
    /// The class of its number.
    pub class: usize,
    /// The numbers of each class that the cells before it use.
    pub used: [usize; 2],
    /// The numbers that it may hold.
    pub allowed: u64,
    /// Those that it may hold after each number of the free cell before it.
    pub after: Vec<u64>,
}

/// The cases to count. A ring is cut open at a pin, or at each place of its first number. With a
/// bipartite graph, either class may take the even cells. Cases that are alike are counted once.
pub(super) fn split(neighbours: &[u64], allowed: &[u64], ring: bool) -> Vec<Chain> {
    let (length, all) = (neighbours.len(), lowest(neighbours.len()));
    let graph: Vec<u64> = (0..length).map(|i| neighbours[i] & all & !(1 << i)).collect();
    let ring = ring && length > 2;
    let Some(odd) = odd_class(&graph) else { return Vec::new() };
    if ring && odd != 0 && length % 2 == 1 {
        return Vec::new();
    }
    let classes = [all & !odd, odd];

    let mut cases = Vec::<(Vec<u64>, u128)>::new();
    for shift in 0..if odd == 0 { 1 } else { 2 } {
        let class = |cell: usize| if odd == 0 { all } else { classes[(cell + shift) % 2] };
        let cells: Vec<u64> = (0..length).map(|cell| allowed[cell] & class(cell)).collect();
        for path in if ring { cut_open(&graph, &cells) } else { vec![cells] } {
            let mirrored = path.iter().rev().copied().collect();
            let path = path.min(mirrored);
            match cases.iter_mut().find(|case| case.0 == path) {
                Some(case) => case.1 += 1,
                None => cases.push((path, 1)),
            }
        }
    }
    let chain = |(path, weight)| Chain::new(&graph, classes, path, weight);
    cases.into_iter().filter_map(chain).collect()
}

/// The numbers at an odd distance from the first, or none if the graph is not bipartite. `None` if
/// it is not even connected.
fn odd_class(graph: &[u64]) -> Option<u64> {
    let around = |set| bits(set).fold(0, |all, number| all | graph[number]);
    let (mut even, mut odd) = (lowest(graph.len().min(1)), 0);
    for _ in 0..graph.len() {
        odd |= around(even);
        even |= around(odd);
    }
    (even | odd == lowest(graph.len())).then_some(if even & odd == 0 { odd } else { 0 })
}

/// Paths that start with a pin and end next to it.
fn cut_open(graph: &[u64], ring: &[u64]) -> Vec<Vec<u64>> {
    let cut = |(cell, number): (usize, usize)| {
        let mut path = [&ring[cell..], &ring[..cell]].concat();
        path[0] = 1 << number;
        path[ring.len() - 1] &= graph[number];
        path
    };
    match ring.iter().position(|numbers| numbers.is_power_of_two()) {
        Some(cell) => vec![cut((cell, ring[cell].ilog2() as usize))],
        None => {
            (0..ring.len()).filter(|&cell| ring[cell] & 1 != 0).map(|cell| cut((cell, 0))).collect()
        }
    }
}

/// Narrows the other cells by each cell with one number left, and gives the numbers still free.
fn settle_pins(graph: &[u64], path: &mut [u64]) -> Option<u64> {
    let mut free = lowest(path.len());
    while let Some(pin) =
        path.iter().position(|&numbers| numbers.is_power_of_two() && numbers & free != 0)
    {
        let number = path[pin];
        free ^= number;
        for (cell, numbers) in path.iter_mut().enumerate() {
            *numbers &= match cell.abs_diff(pin) {
                0 => number,
                1 => graph[number.ilog2() as usize],
                _ => !number,
            };
        }
    }
    (!path.contains(&0)).then_some(free)
}

impl Chain {
    /// `None` if it plainly has no filling.
    fn new(graph: &[u64], classes: [u64; 2], mut path: Vec<u64>, weight: u128) -> Option<Self> {
        let free = settle_pins(graph, &mut path)?;
        let classes = classes.map(|class| class & free);
        let (mut cells, mut used) = (Vec::new(), [0; 2]);
        let mut previous: Option<(usize, usize)> = None;
        for (at, &numbers) in path.iter().enumerate().filter(|(_, numbers)| *numbers & free != 0) {
            let class = usize::from(numbers & classes[1] != 0);
            let renumber = |set: u64| {
                bits(classes[class]).enumerate().map(|(i, number)| (set >> number & 1) << i).sum()
            };
            // Across a pin, the cells have no say in each other.
            let after = previous.map_or(Vec::new(), |(before, class)| {
                let next = |number: usize| if before + 1 == at { graph[number] } else { u64::MAX };
                bits(classes[class]).map(|number| renumber(numbers & next(number))).collect()
            });
            cells.push(Cell { class, used, allowed: renumber(numbers), after });
            used[class] += 1;
            previous = Some((at, class));
        }
        let sizes = classes.map(|class| class.count_ones() as usize);
        (used == sizes).then_some(Self { weight, sizes, cells })
    }

    /// The sets of numbers that may be used before `cell`.
    pub fn sets_before(&self, cell: &Cell) -> u128 {
        (0..2).map(|class| u128::from(choose(self.sizes[class], cell.used[class]))).product()
    }

    /// The numbers that each of those sets leaves for `cell`.
    pub fn left_for(&self, cell: &Cell) -> usize {
        self.sizes[cell.class] - cell.used[cell.class]
    }

    /// The sets that a count goes through.
    pub fn sets(&self) -> u128 {
        self.cells.iter().map(|cell| self.sets_before(cell)).sum()
    }

    /// About how many partial fillings a search would visit, if the graph were random.
    pub fn search_steps(&self) -> f64 {
        let (mut fillings, mut steps) = (self.weight as f64, 0.0);
        for cell in &self.cells {
            let choices = match cell.after.iter().map(|next| next.count_ones()).sum::<u32>() {
                0 => f64::from(cell.allowed.count_ones()),
                links => f64::from(links) / cell.after.len() as f64,
            };
            fillings *= choices * self.left_for(cell) as f64 / self.sizes[cell.class] as f64;
            steps += fillings;
        }
        steps
    }
}
