//! A problem in the form that the searches for one filling read.

use std::collections::BTreeMap;

use crate::prime::Shape;

/// What a cell holds before it has a number.
pub(super) const EMPTY: u32 = 0;

pub(super) struct Board {
    pub shape: Shape,
    pub max: u32,
    /// The allowed sums that two different numbers can have, in rising order.
    pub sums: Vec<u32>,
    is_sum: Vec<bool>,
    /// The pins, with all other cells empty.
    pub pinned: Vec<u32>,
    /// The neighbours of each cell, and how many they are.
    around: Vec<([u32; 4], u8)>,
}

impl Board {
    pub fn new(shape: Shape, max: u32, sums: Vec<u32>, pins: &BTreeMap<usize, u32>) -> Self {
        let (mut is_sum, mut pinned) =
            (vec![false; 2 * max as usize + 1], vec![EMPTY; shape.cells()]);
        sums.iter().for_each(|&sum| is_sum[sum as usize] = true);
        pins.iter().for_each(|(&cell, &number)| pinned[cell] = number);
        let around = |cell| {
            let mut around = [0; 4];
            let filled = around.iter_mut().zip(shape.neighbours(cell));
            let count = filled.map(|(place, next)| *place = next as u32).count();
            (around, count as u8)
        };
        Self { shape, max, sums, is_sum, pinned, around: (0..shape.cells()).map(around).collect() }
    }

    pub fn cells(&self) -> usize {
        self.pinned.len()
    }

    /// Whether it is a path or a ring.
    pub fn is_line(&self) -> bool {
        self.shape.rows == 1 || self.shape.columns == 1
    }

    pub fn uses_every_number(&self) -> bool {
        self.cells() == self.max as usize
    }

    pub fn around(&self, cell: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let (around, count) = &self.around[cell];
        around[..usize::from(*count)].iter().map(|&next| next as usize)
    }

    pub fn pins(&self) -> impl Iterator<Item = (usize, u32)> {
        self.pinned.iter().copied().enumerate().filter(|&(_, number)| number != EMPTY)
    }

    /// Whether two different numbers may be neighbours.
    pub fn meet(&self, a: u32, b: u32) -> bool {
        self.is_sum[(a + b) as usize]
    }

    /// The sums that `number` can have with a number up to the largest, or with itself.
    pub fn sums_with(&self, number: u32) -> &[u32] {
        let past = |least| self.sums.partition_point(|&sum| sum <= least);
        &self.sums[past(number)..past(number + self.max)]
    }

    pub fn partners(&self, number: u32) -> impl Iterator<Item = u32> {
        self.sums_with(number).iter().map(move |sum| sum - number).filter(move |&to| to != number)
    }

    pub fn degree(&self, number: u32) -> usize {
        self.sums_with(number).len() - usize::from(self.meet(number, number))
    }

    /// Whether odd and even numbers must take turns.
    pub fn alternates(&self) -> bool {
        self.sums.iter().all(|sum| sum % 2 == 1)
    }

    /// 0 or 1, as on a chessboard. The first cell has 0, which no fewer cells have than 1.
    pub fn colour(&self, cell: usize) -> u32 {
        ((cell / self.shape.columns + cell % self.shape.columns) % 2) as u32
    }

    /// If odd and even numbers take turns: the colour of the odd ones, by the first pin. Without a
    /// pin, the colour that has room for them if any has.
    pub fn colour_of_odd(&self) -> u32 {
        self.pins().next().map_or(0, |(cell, number)| (self.colour(cell) + number + 1) % 2)
    }
}
