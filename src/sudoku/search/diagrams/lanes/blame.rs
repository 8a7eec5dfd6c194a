//! Where to guess: at the demands that had most to do with recent conflicts, for the square of
//! their size.

use super::program::Program;
use super::set::{LaneSet, MAX_LANES, lanes_of, vector_of};
use crate::simd::Vector;
use crate::sudoku::search::diagrams::guess::CHECK_BLAME;

/// What is left of old blame after each round.
const DECAY: f32 = 0.93;
/// How much a digit's places in a unit count, against a cell: where sums rule, and where they do not.
/// Guessing places makes hard killers five times slower, and guessing cells thermometers thirty times.
const PLACES_UNDER_SUMS: f32 = 0.7;
const PLACES_ELSEWHERE: f32 = 4.0;
/// The blame of a digit in a unit at the start, as a share of that of its places.
const FIRST_OF_PLACES: f32 = 0.1;
/// Scores this close count as equal, which saves sorting them.
const NEAR: f32 = 0.85;
/// The sizes that are told apart: from 2 to 8 or more.
const SIZES: usize = 7;
/// The most demands that one node is cut by at once.
const MOST_GUESSES: usize = 8;

#[derive(Clone)]
pub(super) struct Blame {
    /// By demand.
    weights: Vec<f32>,
    /// The demands that can be guessed, by falling weight as of the last choice.
    order: Vec<u16>,
    cells: usize,
    /// What a conflict counts for a digit in a unit, against a cell.
    of_places: f32,
    /// What a conflict adds now. It grows, in place of all weights decaying.
    unit: f32,
}

/// The demands that each lane is to be cut by.
pub(super) struct Guesses {
    of_lane: [[u16; MOST_GUESSES]; MAX_LANES],
    counts: [u8; MAX_LANES],
    /// Into how many parts they cut it at most.
    widths: [u32; MAX_LANES],
}

impl Blame {
    /// From the blame of each cell of the grid, and then of each unit and digit as far as it is known.
    pub fn new(program: &Program, known: &[f32], favours_cells: bool) -> Self {
        let of_places = if favours_cells { PLACES_UNDER_SUMS } else { PLACES_ELSEWHERE };
        let (of_cells, others) = known.split_at(program.root.len());
        let mut weights: Vec<_> =
            program.cells.iter().map(|&cell| of_cells[usize::from(cell)]).collect();
        let cells = weights.len();
        weights.extend(others.iter().map(|weight| weight * of_places));
        for planes in &program.demands[weights.len()..] {
            let total: f32 =
                planes.iter().map(|&plane| weights[usize::from(plane) / program.digits]).sum();
            weights.push(FIRST_OF_PLACES * of_places * total / planes.len().max(1) as f32);
        }
        // Weights are not negative, so their bits are in their order.
        let key = |demand: usize| u64::from(!weights[demand].to_bits()) << 16 | demand as u64;
        let open = (0..weights.len()).filter(|&demand| program.demands[demand].len() > 1);
        let mut keys: Vec<_> = open.map(key).collect();
        keys.sort_unstable();
        let order = keys.into_iter().map(|key| key as u16).collect();
        Self { weights, order, cells, of_places, unit: 1.0 }
    }

    /// Writes it as [`new`](Self::new) takes it.
    pub fn store(&self, program: &Program, known: &mut Vec<f32>) {
        let mut weights = self.weights.iter().map(|weight| (weight / self.unit).max(1e-9));
        program
            .cells
            .iter()
            .zip(weights.by_ref())
            .for_each(|(&cell, weight)| known[usize::from(cell)] = weight);
        known.truncate(program.root.len());
        known.extend(weights.map(|weight| weight / self.of_places));
    }

    #[inline(always)]
    pub fn add(&mut self, demand: usize, conflicts: f32) {
        self.weights[demand] +=
            conflicts * self.unit * if demand < self.cells { 1.0 } else { self.of_places };
    }

    /// Blames the `cells` of a check for so many `conflicts`.
    #[inline(never)]
    pub fn share_out(&mut self, cells: &[u8], conflicts: usize) {
        let each = CHECK_BLAME * conflicts as f32 / cells.len() as f32;
        cells.iter().for_each(|&cell| self.add(cell.into(), each));
    }

    /// Lets the blame so far fade, and sorts the demands, which have changed places only a little.
    #[inline(never)]
    pub fn end_round(&mut self) {
        self.unit /= DECAY;
        if self.unit > 1e12 {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight / self.unit).max(1e-9));
            self.unit = 1.0;
        }
        for sorted in 1..self.order.len() {
            let (demand, mut at) = (self.order[sorted], sorted);
            while at > 0
                && self.weights[usize::from(self.order[at - 1])] < self.weights[usize::from(demand)]
            {
                self.order[at] = self.order[at - 1];
                at -= 1;
            }
            self.order[at] = demand;
        }
    }
}

impl Guesses {
    pub const NONE: Self = Self {
        of_lane: [[0; MOST_GUESSES]; MAX_LANES],
        counts: [0; MAX_LANES],
        widths: [1; MAX_LANES],
    };

    pub fn of(&self, lane: usize) -> &[u16] {
        &self.of_lane[lane][..self.counts[lane].into()]
    }

    /// Gives each of these `lanes` its best demands, until they would cut it into more than half of
    /// `room` parts. A lane with one candidate in each cell gets none.
    #[inline(always)]
    pub fn choose<V: Vector>(
        &mut self,
        program: &Program,
        planes: &[V],
        blame: &Blame,
        mut lanes: V,
        room: usize,
    ) {
        (self.counts, self.widths) = (Self::NONE.counts, Self::NONE.widths);
        // For the first demands in order, the number of their planes that each lane has, in binary.
        let mut sizes = Vec::with_capacity(blame.order.len());
        let (none, mut next) = (lanes.splat(0), [0; SIZES]);
        let costs: [f32; SIZES] =
            std::array::from_fn(|size| 1.0 / ((size + 2) * (size + 2)) as f32);
        let score = |size: usize, at: usize| {
            blame
                .order
                .get(at)
                .map_or(-1.0, |&demand| blame.weights[usize::from(demand)] * costs[size])
        };
        // For each size, the demands are in order of their scores. These lists are merged.
        while lanes.any() {
            let best = (0..SIZES).map(|size| score(size, next[size])).fold(-1.0, f32::max);
            if best < 0.0 {
                return;
            }
            for size in 0..SIZES {
                let bit = |place: usize| {
                    none.splat(if (size + 2) >> place & 1 == 1 { 0 } else { u8::MAX })
                };
                let pattern = [bit(0), bit(1), bit(2)];
                while score(size, next[size]) >= best * NEAR && lanes.any() {
                    let demand = blame.order[next[size]];
                    if next[size] == sizes.len() {
                        sizes.push(count(planes, &program.demands[usize::from(demand)], none));
                    }
                    let [ones, twos, fours, more] = sizes[next[size]];
                    let exactly =
                        ((ones ^ pattern[0]) & (twos ^ pattern[1]) & (fours ^ pattern[2]))
                            .without(more);
                    let here = lanes & if size + 1 == SIZES { more } else { exactly };
                    next[size] += 1;
                    if here.any() {
                        let done = self.give(lanes_of(here), demand, size as u32 + 2, room);
                        lanes = lanes.without(vector_of(done, none));
                    }
                }
            }
        }
    }

    /// Gives a demand of this `size` to these `lanes`. Returns those that now have enough.
    fn give(&mut self, lanes: LaneSet, demand: u16, size: u32, room: usize) -> LaneSet {
        let mut done = lanes;
        for lane in lanes.numbers() {
            let (count, width) = (&mut self.counts[lane], &mut self.widths[lane]);
            self.of_lane[lane][usize::from(*count)] = demand;
            (*count, *width) = (*count + 1, *width * size);
            if 2 * *width as usize <= room && usize::from(*count) < MOST_GUESSES {
                done.flip(lane);
            }
        }
        done
    }
}

/// How many of `some` planes each lane has: three binary digits, and whether it is 8 or more.
#[inline(always)]
fn count<V: Vector>(planes: &[V], some: &[u16], none: V) -> [V; 4] {
    let [mut ones, mut twos, mut fours, mut more] = [none; 4];
    for &plane in some {
        let there = planes[usize::from(plane)];
        let carry = ones & there;
        (ones, twos, fours, more) =
            (ones ^ there, twos ^ carry, fours ^ twos & carry, more | fours & twos & carry);
    }
    [ones, twos, fours, more]
}
