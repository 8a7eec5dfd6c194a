//! Unique rectangles and loops: cells with the same two digits, two in each unit that they touch.

use crate::bits::bits;
use crate::sudoku::logic::deadly::{Escape, Pattern};
use crate::sudoku::logic::deduction::{Deduction, Effect, Reason};
use crate::sudoku::logic::groups::{
    CELLS_IN, Cells, cell_at, cells, count, seeing_all, subsets_of, units_around, units_holding,
};
use crate::sudoku::logic::lock::find_tight;
use crate::sudoku::logic::position::Position;
use crate::sudoku::logic::subsets::marks_in;
use crate::sudoku::logic::technique::Technique;

/// The easiest step from any loop. Among equals, the simplest escape wins, then the first found.
pub(in crate::sudoku::logic) fn find(position: &Position) -> Option<Deduction> {
    let mut walk = LoopSearch {
        position,
        digits: 0,
        usable: 0,
        ring: Vec::new(),
        touched: [0; 2],
        best: None,
    };
    let mut starts = position.pairs_and_triples().0;
    for start in cells(starts) {
        walk.digits = position.marks(start);
        let holding = bits(walk.digits).fold(!0, |all, digit| all & position.planes[digit]);
        // A loop through an earlier start has been seen.
        let earlier = position.pairs_and_triples().0 & !starts;
        walk.usable = with_partners(holding & !earlier, start);
        starts &= starts - 1;
        if walk.usable != 0 {
            walk.visit(start, None, Extras::default());
        }
    }
    walk.best.map(|(_, step)| step)
}

/// The most of `set` in which each cell has company in all its units; none if `start` has not.
fn with_partners(mut set: Cells, start: usize) -> Cells {
    let is_alone = |set: Cells, cell: usize| {
        units_around(cell).iter().any(|&unit| set & CELLS_IN[unit] == 1 << cell)
    };
    while !is_alone(set, start) {
        let lonely = cells(set).filter(|&cell| is_alone(set, cell));
        match lonely.fold(0, |lonely: Cells, cell| lonely | 1 << cell) {
            0 => return set,
            lonely => set &= !lonely,
        }
    }
    0
}

#[derive(Clone, Copy, Default)]
struct Extras {
    cells: Cells,
    digits: u16,
}

struct LoopSearch<'a> {
    position: &'a Position,
    digits: u16,
    usable: Cells,
    ring: Vec<usize>,
    /// The units of the ring's even cells, and of its odd ones. A loop has each unit in both.
    touched: [u32; 2],
    best: Option<((u8, u8), Deduction)>,
}

impl LoopSearch<'_> {
    fn visit(&mut self, cell: usize, came_by: Option<usize>, mut extras: Extras) {
        let around = units_around(cell);
        let (units, side) =
            (around.iter().fold(0, |all, unit| all | 1 << unit), self.ring.len() % 2);
        let own_extras = self.position.marks(cell) & !self.digits;
        if own_extras != 0 {
            extras = Extras { cells: extras.cells | 1 << cell, digits: extras.digits | own_extras };
        }
        let has_escape = count(extras.digits) == 1 || extras.cells.count_ones() <= 2;
        if self.touched[side] & units != 0 || !has_escape {
            return;
        }
        self.ring.push(cell);
        self.touched[side] ^= units;
        self.usable ^= 1 << cell;
        if self.touched[0] == self.touched[1] {
            self.use_loop(extras);
        } else {
            for unit in around.into_iter().filter(|&unit| Some(unit) != came_by) {
                for next in cells(self.usable & CELLS_IN[unit]) {
                    self.visit(next, Some(unit), extras);
                }
            }
        }
        self.usable ^= 1 << cell;
        self.touched[side] ^= units;
        self.ring.pop();
    }

    fn use_loop(&mut self, extras: Extras) {
        let [first, last] = [self.ring[0], self.ring[self.ring.len() - 1]];
        if units_holding(1 << first | 1 << last).next().is_none() {
            return;
        }
        let holders = extras.cells.count_ones();
        if holders == 1 {
            return self.offer(extras, Escape::OneCell, extras.cells, self.digits);
        }
        if count(extras.digits) == 1 {
            self.offer(extras, Escape::OneDigit, seeing_all(extras.cells), extras.digits);
        } else {
            for size in count(extras.digits)..=4 {
                for unit in units_holding(extras.cells) {
                    self.use_subsets(extras, unit, size);
                }
            }
        }
        if holders == 2 {
            self.use_tie(extras);
        }
    }

    /// Subsets in which the two cells with extras count as one.
    fn use_subsets(&mut self, extras: Extras, unit: usize, size: usize) {
        let position = self.position;
        let mut own = (0..9).filter(|&place| extras.cells >> cell_at(unit, place) & 1 != 0);
        let (Some(kept), Some(merged)) = (own.next(), own.next()) else { return };
        let partners_at = |places: u16| {
            bits(places).fold(0, |set: Cells, place| set | 1 << cell_at(unit, place))
                & !extras.cells
        };
        let empty = usize::from(position.empty_in[unit]);
        if 2 * size <= empty {
            let mut marks = marks_in(&position.options, unit);
            let shared = marks[kept] & marks[merged] & extras.digits;
            (marks[kept], marks[merged]) = (extras.digits, 0);
            find_tight(&marks, size, |places, digits| {
                let partners = partners_at(places);
                let named = cells(partners).fold(shared, |all, cell| all | position.marks(cell));
                if places >> kept & 1 != 0 && named == digits {
                    let rest = CELLS_IN[unit] & !partners & !extras.cells;
                    self.offer(extras, Escape::Naked { unit, partners, digits }, rest, digits);
                }
                None::<()>
            });
        }
        if 2 * size < empty {
            let all_places = position.options.places(unit).map(|places| places & !(1 << merged));
            let (own, spare) = (self.digits, 0x1ff & !self.digits & !extras.digits);
            for digits in subsets_of(spare, size - 2).map(|others| others | own) {
                let places = bits(digits).fold(0, |places, digit| places | all_places[digit]);
                if count(places) == size && bits(digits).all(|digit| all_places[digit] != 0) {
                    let partners = partners_at(places);
                    self.offer(
                        extras,
                        Escape::Hidden { unit, partners, digits },
                        partners,
                        !digits,
                    );
                }
            }
        }
    }

    fn use_tie(&mut self, extras: Extras) {
        let planes = &self.position.planes;
        let tie = bits(self.digits).find_map(|digit| {
            let is_tied = |&unit: &usize| planes[digit] & CELLS_IN[unit] == extras.cells;
            Some((units_holding(extras.cells).filter(is_tied).last()?, digit))
        });
        if let Some((unit, digit)) = tie {
            let other = self.digits & !(1 << digit);
            self.offer(extras, Escape::Tied { unit, digit }, extras.cells, other);
        }
    }

    /// Keeps the step that strikes `digits` from `set`, if it is the best so far.
    fn offer(&mut self, extras: Extras, escape: Escape, set: Cells, digits: u16) {
        let (technique, for_length) = match self.ring.len() {
            4 => (Technique::UniqueRectangle, 0),
            6 => (Technique::UniqueLoop, 1),
            8 => (Technique::UniqueLoop, 2),
            _ => (Technique::UniqueLoop, 5),
        };
        let (for_subset, kind) = match escape {
            Escape::OneCell => (0, 1),
            Escape::OneDigit => (0, 2),
            Escape::Naked { digits, .. } => (count(digits) as u8 - 1, 3),
            Escape::Hidden { digits, .. } => (count(digits) as u8 - 2, 3),
            Escape::Tied { .. } => (0, 4),
        };
        let rank = (for_length + for_subset, kind);
        if self.best.as_ref().is_some_and(|(best, _)| *best <= rank) {
            return;
        }
        if let Some(effect) = Effect::strike(self.position.candidates_in(set, digits)) {
            let extras = self.position.candidates_in(extras.cells, extras.digits);
            let pattern = Pattern { ring: Some((self.ring.clone(), self.digits)), extras, escape };
            let step = Deduction::new(technique, effect, Reason::Uniqueness(pattern));
            self.best = Some((rank, step.harder_by(rank.0)));
        }
    }
}
