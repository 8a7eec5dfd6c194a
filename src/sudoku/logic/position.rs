//! A puzzle part of the way through: the pencil marks that are left.

use std::ops::Index;

use super::groups::{
    CELLS_IN, Candidate, Cells, Group, ROWS, SEEN_BY, cells, count, is_single, lowest,
};
use crate::bits::bits;
use crate::sudoku::units::units_of;

/// For each group, a mask of the members that are left. A filled cell has none.
#[derive(Clone, Copy)]
pub(super) struct Options(pub [u16; 324]);

impl Index<Group> for Options {
    type Output = u16;

    fn index(&self, group: Group) -> &u16 {
        &self.0[group.index()]
    }
}

impl Options {
    /// The digits left in a cell.
    pub fn marks(&self, cell: usize) -> u16 {
        self.0[cell]
    }

    /// For each digit, its places in a unit.
    pub fn places(&self, unit: usize) -> &[u16; 9] {
        self.0[Group::places(unit, 0).index()..].first_chunk().expect("a unit has nine groups")
    }

    pub fn members(&self, group: Group) -> impl Iterator<Item = Candidate> + Clone + use<> {
        group.members(self[group])
    }

    pub fn strike(&mut self, candidate: Candidate) {
        for &(group, bit) in candidate.seats() {
            self.0[group.index()] &= !bit;
        }
    }
}

/// The units and digits that have lost a candidate. A technique need not look twice at the rest.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    units: u32,
    digits: u16,
}

impl Changes {
    pub const ALL: Self = Self { units: !0, digits: 0x1ff };

    pub fn add(&mut self, other: Self) {
        self.units |= other.units;
        self.digits |= other.digits;
    }

    pub fn note(&mut self, candidate: Candidate) {
        let [row, column, block] = units_of(candidate.cell());
        self.add(Self {
            units: 1 << row | 1 << column | 1 << block,
            digits: 1 << candidate.digit(),
        });
    }

    pub fn has_unit(self, unit: usize) -> bool {
        self.units >> unit & 1 != 0
    }

    pub fn digits(self) -> u16 {
        self.digits
    }
}

#[derive(Clone)]
pub(super) struct Position {
    pub options: Options,
    /// For each digit, the cells that may hold it.
    pub planes: [Cells; 9],
    pub empty: Cells,
    /// The number of empty cells in each unit.
    pub empty_in: [u8; 27],
    pub changes: Changes,
    /// No step rests on the solution. It only says where looking is in vain: no sound argument
    /// strikes a true candidate.
    solution: [u8; 81],
}

impl Position {
    /// A cell with one mark counts as filled. `solution`, in digits from 1, is the only one.
    pub fn new(marks: &[u16; 81], solution: &[u8; 81]) -> Self {
        let (mut empty, mut ruled_out) = (0, [0; 9]);
        for (cell, &marks) in marks.iter().enumerate() {
            if is_single(marks) {
                ruled_out[lowest(marks)] |= SEEN_BY[cell];
            } else {
                empty |= 1 << cell;
            }
        }
        let mut position = Self {
            options: Options([0; 324]),
            planes: [0; 9],
            empty,
            empty_in: CELLS_IN.map(|unit| (unit & empty).count_ones() as u8),
            changes: Changes::ALL,
            solution: solution.map(|digit| digit - 1),
        };
        for (digit, ruled_out) in ruled_out.into_iter().enumerate() {
            for cell in cells(empty & !ruled_out).filter(|&cell| marks[cell] >> digit & 1 != 0) {
                position.planes[digit] |= 1 << cell;
                for &(group, bit) in Candidate::new(cell, digit).seats() {
                    position.options.0[group.index()] |= bit;
                }
            }
        }
        position
    }

    /// This position under an assumption, which has left only `options`. A cell that it has
    /// decided keeps its one mark, and still counts as empty.
    pub fn narrowed(&self, options: &Options) -> Self {
        let plane = |digit| {
            let row = |row| Cells::from(options[Group::places(ROWS + row, digit)]) << (9 * row);
            (0..9).fold(0, |plane, at| plane | row(at))
        };
        Self { options: *options, planes: std::array::from_fn(plane), ..*self }
    }

    pub fn marks(&self, cell: usize) -> u16 {
        self.options.marks(cell)
    }

    /// All that are left, in order.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate> {
        cells(self.empty).flat_map(|cell| self.options.members(Group::cell(cell)))
    }

    /// The candidates in these cells with these digits, in order.
    pub fn candidates_in(&self, set: Cells, digits: u16) -> Vec<Candidate> {
        let holding = bits(digits & 0x1ff).fold(0, |holding, digit| holding | self.planes[digit]);
        let of_cell = |cell| Group::cell(cell).members(self.marks(cell) & digits);
        cells(set & holding).flat_map(of_cell).collect()
    }

    /// The cells with exactly two marks, and those with exactly three.
    pub fn pairs_and_triples(&self) -> (Cells, Cells) {
        let mut at_least = [0; 4];
        for plane in self.planes {
            let [one, two, three, four] = at_least;
            at_least = [one | plane, two | one & plane, three | two & plane, four | three & plane];
        }
        (at_least[1] & !at_least[2], at_least[2] & !at_least[3])
    }

    pub fn size(&self, group: Group) -> usize {
        count(self.options[group])
    }

    /// The true candidate of a cell.
    pub fn answer(&self, cell: usize) -> Candidate {
        Candidate::new(cell, self.solution[cell].into())
    }

    /// The digit of [`Self::answer`], as a mask.
    pub fn answer_mark(&self, cell: usize) -> u16 {
        1 << self.solution[cell]
    }

    pub fn is_true(&self, candidate: Candidate) -> bool {
        self.answer(candidate.cell()) == candidate
    }

    pub fn strike(&mut self, candidate: Candidate) {
        self.options.strike(candidate);
        self.planes[candidate.digit()] &= !(1 << candidate.cell());
        self.changes.note(candidate);
    }

    pub fn place(&mut self, candidate: Candidate) {
        let (cell, digit) = (candidate.cell(), candidate.digit());
        for peer in cells(self.planes[digit] & SEEN_BY[cell]) {
            self.strike(Candidate::new(peer, digit));
        }
        for own in self.options.members(Group::cell(cell)) {
            self.strike(own);
        }
        self.empty &= !(1 << cell);
        for unit in units_of(cell) {
            self.empty_in[unit] -= 1;
        }
    }
}
