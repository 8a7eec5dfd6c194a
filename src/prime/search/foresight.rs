//! Ends a branch as soon as the numbers that are left cannot all get their neighbours.
//!
//! On a ring or path of all the numbers, that is the reasoning of [`Links`]. On any other board with
//! few numbers to spare, it counts the numbers that have too few partners left for most cells.

use super::level::Level;
use crate::prime::links::{Links, State};
use crate::prime::mask::{self, ANY};
use crate::prime::partners::Partners;
use crate::prime::{Problem, Shape, find};

/// With more numbers to spare, hardly a branch runs out of good ones.
const MOST_SPARE: usize = 8;
/// Cells with more neighbours are taken to need only so many partners.
const NEEDS: usize = 4;

type Mask = [u64; (Shape::MAX_CELLS + MOST_SPARE).div_ceil(64)];

pub(super) struct NoFilling;

#[derive(Clone)]
pub(super) struct Foresight {
    way: Way,
    /// About how many times longer a node takes with it.
    pub slowness: f64,
}

#[derive(Clone)]
enum Way {
    Ring(Ring),
    Supply(Supply),
}

impl Foresight {
    pub fn suits(problem: &Problem) -> bool {
        problem.max as usize <= problem.cells() + MOST_SPARE
    }

    /// For a search of the cells in this `order`.
    pub fn new(
        problem: &Problem,
        masks: &Partners,
        order: &[usize],
        levels: &[Level],
    ) -> Result<Option<Self>, NoFilling> {
        if find::obstacle(problem).is_some() {
            return Err(NoFilling);
        }
        if !Self::suits(problem) {
            return Ok(None);
        }
        let partners = (1..=problem.max).map(|number| {
            let mut partners = Mask::default();
            partners[..mask::words(problem.max)].copy_from_slice(masks.of::<ANY>(number));
            mask::keep(&mut partners, 1..=problem.max);
            mask::remove(&mut partners, number);
            partners
        });
        let partners: Vec<_> = partners.collect();
        let degree = mask::len(partners.as_flattened()) as f64 / f64::from(problem.max);
        let is_ring = problem.board.is_line() && problem.uses_every_number() && problem.max > 2;
        Ok(Some(match is_ring {
            true => Self {
                way: Way::Ring(Ring::new(problem, order, &partners)?),
                slowness: 6.0 + 2.0 * degree,
            },
            false => Self {
                way: Way::Supply(Supply::new(problem, order, levels, partners)),
                slowness: 5.0 + degree / 2.0,
            },
        }))
    }

    /// Takes in the last of the numbers `placed`, and narrows the `candidates` of the next level. It
    /// must have taken in the numbers before that one, and none since but later ones.
    #[inline(never)]
    pub fn narrow(&mut self, levels: &[Level], placed: &[u32], candidates: &mut [u64]) {
        let is_alive = match &mut self.way {
            Way::Ring(ring) => ring.narrow(levels, placed, candidates),
            Way::Supply(supply) => supply.take(placed),
        };
        if !is_alive {
            candidates.fill(0);
        }
    }
}

/// The ends of a path are linked to the number 0.
#[derive(Clone)]
struct Ring {
    links: Links,
    /// By level.
    is_end: Vec<bool>,
    /// Before each level: how many changes the links had. `None` after a contradiction.
    changes: Vec<Option<usize>>,
}

impl Ring {
    fn new(problem: &Problem, order: &[usize], partners: &[Mask]) -> Result<Self, NoFilling> {
        let Problem { board, pins, .. } = problem;
        let (last, is_end) = (partners.len(), |cell| board.neighbours(cell).count() == 1);
        let pairs = (1..).zip(partners).flat_map(|(a, partners)| {
            mask::numbers(partners).map(move |b| [a, b as usize]).filter(|[a, b]| a < b)
        });
        let to_ends = (1..=last).filter(|_| !board.is_ring()).map(|number| [0, number]);
        let mut links = Links::new(usize::from(board.is_ring())..last + 1, to_ends.chain(pairs));
        let mut ends = pins.iter().filter(|&(&cell, _)| is_end(cell));
        if !links.settle() || !ends.all(|(_, &pin)| links.join(0, pin as usize)) {
            return Err(NoFilling);
        }
        let (is_end, changes) = (order.iter().map(|&cell| is_end(cell)).collect(), links.changes());
        Ok(Self { links, is_end, changes: vec![Some(changes); last] })
    }

    fn narrow(&mut self, levels: &[Level], placed: &[u32], candidates: &mut [u64]) -> bool {
        let (level, links) = (placed.len() - 1, &mut self.links);
        let number = placed[level] as usize;
        let is_alive = !mask::is_empty(candidates)
            && self.changes[level].is_some_and(|changes| {
                links.undo(changes);
                levels[level].beside.iter().all(|&other| links.join(placed[other] as usize, number))
                    && (!self.is_end[level] || links.join(0, number))
            });
        self.changes[level + 1] = is_alive.then(|| links.changes());
        for &other in levels[level + 1].beside.iter().filter(|_| is_alive) {
            for (_, partner, state) in links.of(placed[other] as usize) {
                if state == State::Dropped && partner > 0 {
                    mask::remove(candidates, partner as u32);
                }
            }
        }
        is_alive
    }
}

#[derive(Clone)]
struct Supply {
    partners: Vec<Mask>,
    /// By level: the levels that have no later neighbour than this.
    closes: Vec<Vec<usize>>,
    /// After each level, and for each k: how many numbers with at most k partners can still be left
    /// out, or go to cells with as few neighbours.
    room: Vec<[u64; NEEDS]>,
    /// Before each level.
    states: Vec<Stock>,
}

#[derive(Clone, Copy, Default)]
struct Stock {
    /// The numbers that are unused, or are in a cell with an empty neighbour.
    open: Mask,
    unused: Mask,
    /// For each k, those with at most k partners that are open.
    poor: [Mask; NEEDS],
}

impl Stock {
    fn recount(&mut self, number: u32, partners: &[Mask]) {
        let left = mask::common(&partners[number as usize - 1], &self.open) as usize;
        self.poor.iter_mut().skip(left).for_each(|poor| mask::insert(poor, number));
    }
}

impl Supply {
    fn new(problem: &Problem, order: &[usize], levels: &[Level], partners: Vec<Mask>) -> Self {
        let (mut closes, mut stock) = (vec![Vec::new(); order.len()], Stock::default());
        for level in 0..order.len() {
            let last = levels.iter().rposition(|later| later.beside.contains(&level));
            closes[last.unwrap_or(level)].push(level);
        }
        let needs: Vec<_> =
            order.iter().map(|&cell| problem.board.neighbours(cell).count()).collect();
        let spare = u64::from(problem.max).saturating_sub(order.len() as u64);
        let room = |level: usize| {
            std::array::from_fn(|k| {
                spare + needs[level + 1..].iter().filter(|&&it| it <= k).count() as u64
            })
        };
        (1..=problem.max).for_each(|number| mask::insert(&mut stock.open, number));
        (1..=problem.max).for_each(|number| stock.recount(number, &partners));
        stock.unused = stock.open;
        let (room, states) = ((0..order.len()).map(room).collect(), vec![stock; order.len()]);
        Self { partners, closes, room, states }
    }

    fn take(&mut self, placed: &[u32]) -> bool {
        let level = placed.len() - 1;
        let mut stock = self.states[level];
        mask::remove(&mut stock.unused, placed[level]);
        for number in self.closes[level].iter().map(|&closed| placed[closed]) {
            mask::remove(&mut stock.open, number);
            let mut poorer = self.partners[number as usize - 1];
            mask::intersect(&mut poorer, &stock.unused);
            mask::numbers(&poorer).for_each(|other| stock.recount(other, &self.partners));
        }
        self.states[level + 1] = stock;
        let fits = |(poor, &room): (&Mask, &u64)| mask::common(poor, &stock.unused) <= room;
        stock.poor.iter().zip(&self.room[level]).all(fits)
    }
}
