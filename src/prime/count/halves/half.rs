//! Lists the fillings of one half whose leads hold a given set of numbers.
//!
//! Where both the board and the numbers have two sides, the cells of one side are *leads* and are
//! filled depth first. The others are *followers*: they touch only leads, so they then just compete
//! for numbers, and are filled breadth first without a branch. Elsewhere every cell is a lead.
//!
//! A filling is one word:
//!
//! ```text
//! │ its number at each link across the cut, 5 bits each │ the followers' set of numbers, 20 bits │
//! ```

use crate::bits::bits;
use crate::prime::count::small::Small;
use crate::{Cancel, Result};

pub(super) const SET_BITS: usize = 20;
pub(super) const MOST_LINKS: usize = (64 - SET_BITS) / 5;
/// Fillings are first sorted by so many low bits of their sets. Two passes stay in the caches.
pub(super) const PILE_BITS: usize = 8;

/// The numbers of the leads and of the followers, each counted from 0.
pub(super) struct Sides {
    pub numbers: [u64; 2],
    /// By a number's side, another side and the number: those of that side that suit it.
    pub suiting: [[[u32; 32]; 2]; 2],
}

impl Sides {
    pub fn new(small: &Small, leading: u64) -> Self {
        let numbers = [leading, small.all() ^ leading];
        let mut suiting = [[[0; 32]; 2]; 2];
        for (from, to) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            for (nth, number) in bits(numbers[from]).enumerate() {
                suiting[from][to][nth] = within(small.partners[number], numbers[to]);
            }
        }
        Self { numbers, suiting }
    }

    pub fn size(&self, side: usize) -> usize {
        self.numbers[side].count_ones() as usize
    }

    pub fn all(&self, side: usize) -> u32 {
        u32::MAX.unbounded_shr(32 - self.size(side) as u32)
    }
}

/// The bits of `set` that lie in `side`, moved together.
fn within(set: u64, side: u64) -> u32 {
    bits(side).enumerate().map(|(nth, number)| ((set >> number & 1) as u32) << nth).sum()
}

struct Cell {
    allowed: u32,
    /// Its neighbours among the leads, but for later ones.
    beside: Vec<usize>,
    /// What its number is multiplied by, to stand at each of its links across the cut.
    spread: u64,
    /// The followers whose last neighbour this lead is.
    completes: Vec<usize>,
}

pub(super) struct Half {
    /// The leads, and then the followers.
    cells: Vec<Cell>,
    pub leads: usize,
}

/// One worker's room for the fillings of a half.
pub(super) struct Piles {
    pub piles: Vec<Vec<u64>>,
    /// How many more fillings may be held. Below 0, the piles are incomplete.
    pub room: i64,
    rounds: [Vec<u64>; 2],
    /// By cell: a lead's number, or a follower's candidates.
    held: [u32; 64],
}

impl Default for Piles {
    fn default() -> Self {
        let rounds = [vec![0], vec![0]];
        Self { piles: vec![Vec::new(); 1 << PILE_BITS], room: 0, rounds, held: [0; 64] }
    }
}

impl Half {
    /// Of these `cells`, which have the given ends of the links across the cut.
    pub fn new(small: &Small, sides: &Sides, cells: u64, leads: u64, ends: &[usize]) -> Self {
        let mut order = small.order(cells);
        crate::sort::by_key(&mut order, |cell| !leads >> cell & 1);
        let count = (cells & leads).count_ones() as usize;
        let cell = |(nth, &cell): (usize, &usize)| {
            let at_cut = ends.iter().enumerate().filter(|&(_, &end)| end == cell);
            Cell {
                allowed: within(small.allowed[cell], sides.numbers[usize::from(nth >= count)]),
                beside: (0..nth).filter(|&at| small.around[cell] >> order[at] & 1 == 1).collect(),
                spread: at_cut.map(|(link, _)| 1 << (SET_BITS + 5 * link)).sum(),
                completes: Vec::new(),
            }
        };
        let mut cells: Vec<_> = order.iter().enumerate().map(cell).collect();
        for follower in count..cells.len() {
            if let Some(&last) = cells[follower].beside.last() {
                cells[last].completes.push(follower);
            }
        }
        Self { cells, leads: count }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether each lead may hold one of `numbers`.
    pub fn admits(&self, numbers: u32) -> bool {
        self.cells[..self.leads].iter().all(|lead| lead.allowed & numbers != 0)
    }

    /// What suits the cell `nth`, given the number of each lead.
    #[inline(always)]
    fn candidates(&self, sides: &Sides, nth: usize, held: impl Fn(usize) -> u32) -> u32 {
        let (cell, suiting) = (&self.cells[nth], &sides.suiting[0][usize::from(nth >= self.leads)]);
        cell.beside.iter().fold(cell.allowed, |all, &lead| all & suiting[held(lead) as usize % 32])
    }

    /// The numbers that may follow the `start` of a filling, from any set. It serves estimates.
    pub fn choices(&self, sides: &Sides, start: &[u8]) -> u64 {
        let (nth, first) = (start.len(), if start.len() < self.leads { 0 } else { self.leads });
        let used: u32 = start[first..].iter().map(|number| 1 << number).sum();
        let leads_on = |&number: &usize| {
            let held = |lead| start.get(lead).map_or(number as u32, |&held| u32::from(held));
            self.cells[nth].completes.iter().all(|&next| self.candidates(sides, next, held) != 0)
        };
        let fitting = self.candidates(sides, nth, |lead| start[lead].into()) & !used;
        bits(fitting).filter(leads_on).map(|number| 1 << number).sum()
    }

    /// Adds to `piles` the fillings whose leads hold `numbers`, each with `flip` XORed to it.
    pub fn fill(
        &self,
        sides: &Sides,
        (numbers, flip): (u32, u32),
        piles: &mut Piles,
        cancel: &Cancel,
    ) -> Result<()> {
        for (held, cell) in piles.held.iter_mut().zip(&self.cells) {
            *held = cell.allowed;
        }
        Filler { half: self, sides, flip: flip.into(), piles, cancel }.lead(0, numbers, 0)
    }
}

struct Filler<'a> {
    half: &'a Half,
    sides: &'a Sides,
    flip: u64,
    piles: &'a mut Piles,
    cancel: &'a Cancel,
}

impl Filler<'_> {
    fn lead(&mut self, nth: usize, free: u32, filling: u64) -> Result<()> {
        let (half, sides) = (self.half, self.sides);
        if nth == half.leads {
            self.follow(filling);
            return Ok(());
        }
        if half.leads - nth >= 5 || nth == 0 {
            self.cancel.check()?;
        }
        let cell = &half.cells[nth];
        for number in bits(half.candidates(sides, nth, |lead| self.piles.held[lead]) & free) {
            let (held, mut leads_on) = (&mut self.piles.held, self.piles.room >= 0);
            held[nth] = number as u32;
            for &follower in &cell.completes {
                held[follower] = half.candidates(sides, follower, |lead| held[lead]);
                leads_on &= held[follower] != 0;
            }
            if leads_on {
                self.lead(nth + 1, free ^ 1 << number, filling | (number as u64 * cell.spread))?;
            }
        }
        Ok(())
    }

    /// Fills the followers, those with the fewest candidates first.
    fn follow(&mut self, filling: u64) {
        let Piles { piles, room, rounds: [last, next], held } = &mut *self.piles;
        let (followers, mut order) = (self.half.leads..self.half.cells.len(), [0; SET_BITS]);
        let order = &mut order[..followers.len()];
        for (key, nth) in order.iter_mut().zip(followers) {
            *key = held[nth].count_ones() << 6 | nth as u32;
        }
        order.sort_unstable();
        let mut count = 1;
        last[0] = filling;
        for &key in order.iter() {
            let (nth, most) = (key as usize % 64, count * (key >> 6) as usize + 1);
            if next.len() < most {
                if most as i64 > *room {
                    *room = -1;
                    return;
                }
                next.resize(most, 0);
            }
            let (mut made, spread) = (0, self.half.cells[nth].spread);
            for number in bits(held[nth]) {
                let (bit, mark) = (1 << number, number as u64 * spread);
                for &filling in &last[..count] {
                    next[made] = filling | bit | mark;
                    made += usize::from(filling & bit == 0);
                }
            }
            std::mem::swap(last, next);
            count = made;
            if count == 0 {
                return;
            }
        }
        *room -= count as i64;
        for filling in last[..count].iter().map(|filling| filling ^ self.flip) {
            piles[filling as usize % (1 << PILE_BITS)].push(filling);
        }
    }
}
