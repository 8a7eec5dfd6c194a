//! A problem in the form that the searches for one filling read. They know the numbers themselves.

use smallvec::SmallVec;

use crate::prime::Problem;
use crate::prime::board::Painting;
use crate::prime::pairing::Pairing;

/// What a cell holds before it has a number.
pub(super) const EMPTY: u32 = u32::MAX;

pub(super) struct Board<'a> {
    pub problem: &'a Problem,
    pub pairing: Pairing,
    /// The largest number.
    pub max: u32,
    /// How many numbers are even, and how many odd.
    pub supply: [usize; 2],
    /// The pins, with all other cells empty.
    pub pinned: Vec<u32>,
    pub painting: Painting,
    around: Vec<SmallVec<[u32; 4]>>,
}

impl<'a> Board<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let Problem { board, numbers, pins, .. } = problem;
        let (mut pinned, mut supply) = (vec![EMPTY; board.cells()], [0; 2]);
        pins.iter().for_each(|(&cell, &rank)| pinned[cell] = numbers.at(rank));
        numbers.as_slice().iter().for_each(|&number| supply[number as usize % 2] += 1);
        let around = |cell| board.neighbours(cell).map(|next| next as u32).collect();
        let (around, painting) = ((0..board.cells()).map(around).collect(), board.painting());
        let (pairing, max) = (Pairing::new(problem), problem.max());
        Self { problem, pairing, max, supply, pinned, painting, around }
    }

    pub fn cells(&self) -> usize {
        self.pinned.len()
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        self.problem.numbers.as_slice().iter().copied()
    }

    pub fn is_ring(&self) -> bool {
        self.problem.board.is_ring()
    }

    pub fn around(&self, cell: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.around[cell].iter().map(|&next| next as usize)
    }

    pub fn pins(&self) -> impl Iterator<Item = (usize, u32)> {
        self.problem.pins.keys().map(|&cell| (cell, self.pinned[cell]))
    }

    /// Whether two different numbers may be neighbours.
    pub fn meet(&self, a: u32, b: u32) -> bool {
        self.pairing.meet(a, b)
    }

    /// How many partners `number` has, counted up to `most`.
    pub fn degree(&self, number: u32, most: usize) -> usize {
        self.pairing.partners(number).take(most).count()
    }

    /// Whether odd and even numbers must take turns, in one of just two ways.
    pub fn alternates(&self) -> bool {
        self.pairing.parity() == Some(1) && self.has_two_colours()
    }

    /// Whether a guess had best let them take turns: if only the pair 0 + 2 need not, or if even
    /// numbers never meet, and there are enough of each.
    pub fn nearly_alternates(&self) -> bool {
        let is_odd = |sums: &[u32]| sums.len() > 4 && sums.iter().all(|&it| it % 2 == 1 || it == 2);
        let is_near = self.pairing.sums().map_or(self.problem.rules.coprime, is_odd);
        let has_enough = self.supply.iter().all(|&supply| supply >= self.cells() / 2);
        self.alternates() || (is_near && has_enough && self.has_two_colours())
    }

    fn has_two_colours(&self) -> bool {
        self.painting.is_connected && self.painting.colours.is_some()
    }

    /// 0 or 1, as on a chessboard. No fewer cells have 0 than 1.
    pub fn colour(&self, cell: usize) -> u32 {
        self.painting.colours.as_ref().map_or(0, |colours| colours[cell].into())
    }

    /// If odd and even numbers take turns: the colour of the odd ones, by the first pin. Without a
    /// pin, the colour that has room for them if any has.
    pub fn colour_of_odd(&self) -> u32 {
        let by_supply = u32::from(self.supply[0] > self.supply[1]);
        self.pins().next().map_or(by_supply, |(cell, number)| (self.colour(cell) + number + 1) % 2)
    }
}
