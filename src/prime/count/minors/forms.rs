//! Writes the count of a ring or path as sums of minors of matrices of odd against even numbers.
//!
//! Take a matrix with one row less than it has columns, and a *seed*: one more row `x`. The sum
//! `Q(x)` of `±det² × per²` with the seed in the determinant is the sum of `x[a] × x[b]` over all
//! paths through every row and column, from any column `a` to any column `b`. So the paths from a
//! set `S` to a set `T` are `(Q(S + T) − Q(S − T)) / 4`.

use super::Obstacle;

/// A ring or path of all the numbers, which are bits.
#[derive(Clone, Debug)]
pub(super) struct Line {
    /// For each number, those that may stand beside it.
    pub neighbours: Vec<u64>,
    /// The class that takes turns with the rest, as odd numbers do with even ones.
    pub odd: u64,
    /// For each cell, the numbers that it may hold.
    pub allowed: Vec<u64>,
    pub ring: bool,
    /// Pairs of cells whose numbers must rise, where `allowed` does not see to that.
    pub rising: Vec<(usize, usize)>,
}

/// A sum of minors, and how often it counts.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub rows: Vec<u32>,
    pub columns: usize,
    /// Without one the matrix is symmetric, and the sum is four times its rings.
    pub seed: Option<Vec<i64>>,
    pub times: i128,
}

/// Sums that add up to [`SCALE`] times a number of fillings.
pub(super) type Form = Vec<Sum>;

/// What makes the factors of all forms whole.
pub(super) const SCALE: i128 = 4;

impl Line {
    /// The cases whose fillings add up to the line's. For each, the forms that count it.
    pub fn cases(&self) -> Result<Vec<Vec<Form>>, Obstacle> {
        let (mut cells, all) = (self.allowed.clone(), u64::MAX >> (64 - self.allowed.len()));
        if cells.iter().fold(0, |held, cell| held | cell) != all || cells.contains(&0) {
            return Ok(Vec::new());
        }
        let length = cells.len();
        let is_lone_pin = |cells: &[u64]| cells[1..].iter().all(|&cell| cell | cells[0] == all);
        let pin = cells.iter().position(|cell| cell.is_power_of_two());
        match (self.ring, pin, &self.rising[..]) {
            (false, _, []) => self.path(&mut cells, all),
            (true, ..) if length != 2 * self.odd.count_ones() as usize => Ok(Vec::new()),
            (true, None, []) if cells.iter().all(|&cell| cell == all) => {
                Ok(vec![self.rings(all, 2 * length as i128 * SCALE)])
            }
            (true, Some(0), &[(1, last)]) if last == length - 1 && is_lone_pin(&cells) => {
                Ok(vec![self.rings(all, SCALE)])
            }
            (true, Some(pin), []) => {
                cells.rotate_left(pin);
                if is_lone_pin(&cells) {
                    return Ok(vec![self.rings(all, 2 * SCALE)]);
                }
                cells[length - 1] &= self.neighbours[cells[0].ilog2() as usize];
                self.path(&mut cells, all)
            }
            _ => Err(Obstacle::InnerPin),
        }
    }

    /// Takes the pins off both ends, and counts what lies between them.
    fn path(&self, mut cells: &mut [u64], mut free: u64) -> Result<Vec<Vec<Form>>, Obstacle> {
        let is_pin = |cell: Option<&u64>, free: u64| {
            cell.is_some_and(|cell| (cell & free).is_power_of_two())
        };
        while is_pin(cells.first(), free) || is_pin(cells.last(), free) {
            if !is_pin(cells.first(), free) {
                cells.reverse();
            }
            let number = cells[0] & free;
            free ^= number;
            cells = &mut cells[1..];
            if let Some(next) = cells.first_mut() {
                *next &= self.neighbours[number.ilog2() as usize];
            }
        }
        if cells.iter().any(|cell| cell & free == 0) {
            return Ok(Vec::new());
        }
        let [start, inner @ .., end] = cells else {
            // Every cell is pinned. A lone cell with a seed of 1 makes the one filling.
            let one = Sum { rows: Vec::new(), columns: 1, seed: Some(vec![1]), times: SCALE };
            return Ok(vec![vec![vec![one]]]);
        };
        let (start, end) = (*start & free, *end & free);
        if inner.iter().any(|cell| cell & free != free) {
            return Err(Obstacle::InnerPin);
        }
        let (odd, even) = (free & self.odd, free & !self.odd);
        let (more, fewer) =
            if odd.count_ones() < even.count_ones() { (even, odd) } else { (odd, even) };
        let mut cases = Vec::new();
        match more.count_ones() - fewer.count_ones() {
            0 if start == end => cases.push(self.even_paths([odd, even], [start, end], 2 * SCALE)),
            0 => {
                cases.push(self.even_paths([odd, even], [start, end], SCALE));
                cases.push(self.even_paths([odd, even], [end, start], SCALE));
            }
            1 => {
                let ends = [start, end].map(|end| extract(end, more));
                let form =
                    between(self.matrix(fewer, more), more.count_ones() as usize, ends, SCALE);
                cases.push(Vec::from_iter(form));
            }
            _ => {}
        }
        cases.retain(|forms| !forms.is_empty());
        Ok(cases)
    }

    /// Each ring counts once, however it is turned or mirrored.
    fn rings(&self, all: u64, times: i128) -> Vec<Form> {
        let rows = self.matrix(all & self.odd, all & !self.odd);
        let (columns, mut others) = (rows.len(), rows.clone());
        // The seed is in no permanent, so the fullest row keeps the minors small.
        let fullest = (0..columns).max_by_key(|&row| rows[row].count_ones()).unwrap_or(0);
        let seed = others.remove(fullest);
        let seeded = between(others, columns, [seed, seed], times / 2).unwrap_or_default();
        let mirrored =
            is_symmetric(&rows).then(|| vec![Sum { rows, columns, seed: None, times: times / 4 }]);
        [Some(seeded), mirrored].into_iter().flatten().collect()
    }

    /// Paths from the first class to the second, which are of one size. An added column leads the
    /// end back to the columns; with an added row too, they are the rings that join those two.
    fn even_paths(&self, classes: [u64; 2], ends: [u64; 2], times: i128) -> Vec<Form> {
        let size = classes[0].count_ones() as usize;
        let bordered = |from: usize| {
            let [start, end] = [from, 1 - from].map(|at| extract(ends[at], classes[at]));
            let rows = self.matrix(classes[1 - from], classes[from]).into_iter().enumerate();
            let rows: Vec<u32> = rows.map(|(at, row)| row | (end >> at & 1) << size).collect();
            (end != 0 && start != 0).then_some((rows, start))
        };
        let seeded = |(rows, start)| between(rows, size + 1, [start, 1 << size], times);
        let mut forms: Vec<Form> = (0..2).filter_map(bordered).filter_map(seeded).collect();
        if let Some((rows, start)) = bordered(0) {
            let sum = |joined: u32, times| {
                let rows = [&rows[..], &[start | joined << size]].concat();
                Sum { rows, columns: size + 1, seed: None, times }
            };
            let form = vec![sum(1, times / 4), sum(0, -times / 4)];
            forms.extend(is_symmetric(&form[0].rows).then_some(form));
        }
        forms
    }

    fn matrix(&self, rows: u64, columns: u64) -> Vec<u32> {
        let rows = self.neighbours.iter().enumerate().filter(|(number, _)| rows >> number & 1 == 1);
        rows.map(|(_, &next)| extract(next, columns)).collect()
    }
}

/// The paths from one set of columns to another. `None` if one is empty.
fn between(rows: Vec<u32>, columns: usize, [start, end]: [u32; 2], times: i128) -> Option<Form> {
    let sum = |sign: i64, times| {
        let entry = |at| i64::from(start >> at & 1) + sign * i64::from(end >> at & 1);
        Sum { rows: rows.clone(), columns, seed: Some((0..columns).map(entry).collect()), times }
    };
    let form = if start == end {
        vec![sum(0, times)]
    } else {
        vec![sum(1, times / 4), sum(-1, -times / 4)]
    };
    (start != 0 && end != 0).then_some(form)
}

fn is_symmetric(rows: &[u32]) -> bool {
    (0..rows.len()).all(|a| (0..a).all(|b| rows[a] >> b & 1 == rows[b] >> a & 1))
}

/// The bits of `set` that lie in `class`, moved together.
fn extract(set: u64, class: u64) -> u32 {
    let numbers = (0..u64::BITS).filter(|number| class >> number & 1 == 1);
    numbers.zip(0..).map(|(number, at)| ((set >> number & 1) as u32) << at).sum()
}
