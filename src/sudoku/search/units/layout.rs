//! The rules of one size and variant, as tables that the search can follow blindly.
//!
//! A *choice* puts a digit into a cell. A *demand* is a set of choices of which exactly one holds:
//! the digits of a cell, or the places of a digit in a unit. Demands are numbered cells first, and
//! then unit by unit. Digits count from 0 here.

use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;

/// A power of two above any number of demands: 625 cells, and 127 units of 25 digits with all variants.
pub(super) const DEMANDS: usize = 4096;
/// A power of two above any number of cells.
const CELLS: usize = 1024;
/// The centre of a grid with diagonals, windows and disjoint groups lies in seven units.
const MOST_UNITS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub cell: usize,
    pub digit: usize,
}

/// A cell's place in one of its units.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub unit: u8,
    pub place: u8,
    /// The unit's demand for the first digit.
    pub first_demand: u16,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    pub all: [Link; MOST_UNITS],
    pub count: u32,
}

/// Two or more cells that a unit shares with another.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    pub other: u8,
    /// Their places in this unit, and in the other.
    pub here: u32,
    pub there: u32,
}

impl Overlap {
    /// One that strikes nothing.
    const NONE: Self = Self { other: 0, here: 0, there: u32::MAX };
}

pub(super) struct Layout {
    pub side: usize,
    pub cells: usize,
    pub demands: usize,
    /// The cells of each unit, in the first `side` places.
    pub units: Vec<[u16; 32]>,
    links: Box<[Links; CELLS]>,
    /// By unit and place, the two largest overlaps there.
    pub overlaps: Vec<[[Overlap; 2]; 32]>,
    /// The unit and the digit of each demand past the cells.
    subjects: Box<[(u8, u8); DEMANDS]>,
}

impl Layout {
    /// `rules` must fit `size`.
    pub fn new(size: Size, rules: &Rules) -> Self {
        let (side, cells) = (size.side(), size.cells());
        let units = [rules.units(size), rules.implied_units(size)].concat();
        let mut layout = Self {
            side,
            cells,
            demands: cells + units.len() * side,
            units: vec![[0; 32]; units.len()],
            links: Box::new([Links::default(); CELLS]),
            overlaps: Vec::new(),
            subjects: Box::new([(0, 0); DEMANDS]),
        };
        for (unit, members) in units.iter().enumerate() {
            let first_demand = layout.demand(unit, 0) as u16;
            for (place, &cell) in members.cells.iter().enumerate() {
                layout.units[unit][place] = cell as u16;
                layout.subjects[usize::from(first_demand) + place] = (unit as u8, place as u8);
                let links = &mut layout.links[cell];
                links.all[links.count as usize] =
                    Link { unit: unit as u8, place: place as u8, first_demand };
                links.count += 1;
            }
        }
        layout.overlaps = (0..units.len()).map(|unit| layout.overlaps_of(unit)).collect();
        layout
    }

    fn overlaps_of(&self, unit: usize) -> [[Overlap; 2]; 32] {
        let mut all: Vec<_> =
            (0..self.units.len() as u8).map(|other| Overlap { other, here: 0, there: 0 }).collect();
        for (place, cell) in self.cells_of(unit).enumerate() {
            for link in self.links_of(cell) {
                all[usize::from(link.unit)].here |= 1 << place;
                all[usize::from(link.unit)].there |= 1 << link.place;
            }
        }
        all.retain(|overlap| usize::from(overlap.other) != unit && overlap.here.count_ones() > 1);
        crate::sort::by_key(&mut all, |overlap| overlap.here.count_zeros());
        std::array::from_fn(|place| {
            let mut found = all.iter().filter(|overlap| overlap.here >> place & 1 == 1);
            [(); 2].map(|()| *found.next().unwrap_or(&Overlap::NONE))
        })
    }

    pub fn all_digits(&self) -> u32 {
        (1 << self.side) - 1
    }

    pub fn cells_of(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.units[unit][..self.side].iter().map(|&cell| cell.into())
    }

    #[inline(always)]
    pub fn links(&self, cell: usize) -> &Links {
        &self.links[cell % CELLS]
    }

    #[inline(always)]
    pub fn links_of(&self, cell: usize) -> &[Link] {
        let links = self.links(cell);
        &links.all[..links.count as usize]
    }

    #[inline(always)]
    pub fn demand(&self, unit: usize, digit: usize) -> usize {
        self.cells + unit * self.side + digit
    }

    /// The choice that `bit` stands for in a demand's mask.
    #[inline(always)]
    pub fn choice(&self, demand: usize, bit: usize) -> Choice {
        let (unit, digit) = self.subjects[demand % DEMANDS];
        let place = self.units[usize::from(unit)][bit % 32];
        if demand < self.cells {
            Choice { cell: demand, digit: bit }
        } else {
            Choice { cell: place.into(), digit: digit.into() }
        }
    }
}
