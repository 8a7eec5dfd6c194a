//! Turns a ring or path with pins into one graph, whose rings are counted.
//!
//! The pins come off, and leave a path whose two end cells may hold only some numbers. One more
//! number, linked to those, closes it. If the two cells differ, there is one for each.

use crate::prime::Problem;
use crate::prime::links::Links;
use crate::prime::mask::{self, ANY};
use crate::prime::partners::Partners;

pub(super) struct Ring {
    /// Settled. `None` if there is no filling.
    pub links: Option<Links>,
    /// The fillings that each ring stands for, turned and mirrored ones included.
    pub weight: u128,
}

impl Ring {
    const NO_FILLING: Self = Self { links: None, weight: 0 };

    /// Of a ring or path of all its numbers. `None` if its free cells are not one plain stretch.
    pub fn new(problem: &Problem, partners: &Partners) -> Option<Self> {
        let Problem { board, pins, .. } = problem;
        let meet = |a: u32, b: u32| mask::has(partners.of::<ANY>(a), b);
        let fits = |cell: usize, number: u32| {
            let mut beside = board.neighbours(cell).filter_map(|other| pins.get(&other));
            problem.bounds(cell).contains(&number) && beside.all(|&pin| meet(pin, number))
        };
        let mut cells = Vec::from_iter(0..board.cells());
        cells.rotate_left(pins.keys().next().filter(|_| board.is_ring()).map_or(0, |&pin| pin));
        let mut stretches = cells.split(|cell| pins.contains_key(cell)).filter(|it| !it.is_empty());
        let (stretch, another) = (stretches.next().unwrap_or_default(), stretches.next());
        let free = Vec::from_iter((1..=problem.max).filter(|n| !pins.values().any(|pin| pin == n)));
        if !pins.iter().all(|(&cell, &pin)| fits(cell, pin)) {
            return Some(Self::NO_FILLING);
        }
        another.is_none().then_some(())?;
        if !free.iter().all(|&number| stretch.iter().any(|&cell| fits(cell, number))) {
            return Some(Self::NO_FILLING);
        }
        let &[first, ref inner @ .., last] = stretch else {
            // The one filling is the one ring of a triangle.
            return Some(Self::of(3, vec![[0, 1], [0, 2], [1, 2]], 1));
        };
        inner.iter().all(|&cell| free.iter().all(|&number| fits(cell, number))).then_some(())?;

        let len = free.len();
        let pairs = (0..len).flat_map(|a| (a + 1..len).map(move |b| [a, b]));
        let mut pairs: Vec<_> = pairs.filter(|&[a, b]| meet(free[a], free[b])).collect();
        if board.is_ring() && pins.is_empty() {
            return Some(Self::of(len, pairs, 2 * len as u128));
        }
        let [starts, ends] =
            [first, last].map(|cell| Vec::from_iter((0..len).filter(|&at| fits(cell, free[at]))));
        pairs.extend(starts.iter().map(|&at| [at, len]));
        if starts == ends {
            return Some(Self::of(len + 1, pairs, 2));
        }
        pairs.extend(ends.iter().map(|&at| [at, len + 1]).chain([[len, len + 1]]));
        let mut ring = Self::of(len + 2, pairs, 1);
        ring.links.take_if(|links| !links.join(len, len + 1));
        Some(ring)
    }

    fn of(numbers: usize, pairs: Vec<[usize; 2]>, weight: u128) -> Self {
        let mut links = Links::new(0..numbers, pairs.into_iter());
        Self { links: links.settle().then_some(links), weight }
    }
}
