//! One search node, and what follows from it: singles and locked candidates.

use super::layout::{Choice, DEMANDS, Layout, Link};
use crate::bits::bits;
use crate::sudoku::rules::COMMON_UNITS;

/// Set in the mask of a demand that is met. With three bits, it never looks like a single or a pair.
pub(super) const MET: u32 = 0b111 << 29;
/// A power of two above any number of units.
const UNITS: usize = 128;
/// A demand is queued when one choice is left, and again when none is.
const QUEUE: usize = 2 * DEMANDS;

/// A demand that has no choice left. The node is useless after that.
pub(super) struct Conflict(pub usize);

pub(super) struct Node {
    /// By demand, the choices that are left.
    masks: [u32; DEMANDS],
    /// Demands with at most one choice.
    singles: [u16; QUEUE],
    queued: usize,
    /// By unit, the digits that have lost a place since the last look for locked candidates.
    changed: [u32; UNITS],
    open_cells: usize,
}

impl Node {
    pub fn new() -> Box<Self> {
        let (masks, singles, changed) = ([0; DEMANDS], [0; QUEUE], [0; UNITS]);
        Box::new(Self { masks, singles, queued: 0, changed, open_cells: 0 })
    }

    /// Starts from each cell's candidates. [`propagate`](Self::propagate) must follow.
    #[inline(always)]
    pub fn load(&mut self, layout: &Layout, candidates: &[u32]) -> Result<(), Conflict> {
        self.masks[layout.cells..layout.demands].fill(0);
        (self.queued, self.open_cells) = (0, layout.cells);
        // Until the end, `changed` holds the digits of each unit's clues.
        self.changed[..layout.units.len()].fill(0);
        let mut clashes = 0;
        for (cell, &digits) in candidates.iter().enumerate() {
            let clue = if digits.is_power_of_two() { digits } else { 0 };
            for link in layout.links_of(cell) {
                let clues = &mut self.changed[usize::from(link.unit) % UNITS];
                (clashes, *clues) = (clashes | (*clues & clue), *clues | clue);
            }
        }
        if clashes != 0 {
            return Err(Conflict(0));
        }
        for (cell, &digits) in candidates.iter().enumerate() {
            let links = layout.links_of(cell);
            let (digits, met) = if digits.is_power_of_two() {
                self.open_cells -= 1;
                (digits, MET)
            } else {
                let clues = |link: &Link| self.changed[usize::from(link.unit) % UNITS];
                (links.iter().fold(digits, |digits, link| digits & !clues(link)), 0)
            };
            self.masks[cell % DEMANDS] = digits | met;
            for digit in bits(digits) {
                for link in links {
                    self.masks[(usize::from(link.first_demand) + digit) % DEMANDS] |=
                        1 << link.place | met;
                }
            }
        }
        for demand in 0..layout.demands {
            self.remove(demand, 0);
        }
        self.changed[..layout.units.len()].fill(layout.all_digits());
        Ok(())
    }

    #[inline(always)]
    pub fn masks(&self, layout: &Layout) -> &[u32] {
        &self.masks[..layout.demands]
    }

    #[inline(always)]
    pub fn mask(&self, demand: usize) -> u32 {
        self.masks[demand % DEMANDS]
    }

    #[inline(always)]
    pub fn is_solved(&self) -> bool {
        self.open_cells == 0
    }

    /// The words that [`save`](Self::save) adds.
    #[inline(always)]
    pub fn words(layout: &Layout) -> usize {
        layout.demands + 1
    }

    /// The node must be propagated.
    #[inline(always)]
    pub fn save(&self, layout: &Layout, words: &mut Vec<u32>) {
        words.extend_from_slice(self.masks(layout));
        words.push(self.open_cells as u32);
    }

    /// From the start of `words`.
    #[inline(always)]
    pub fn restore(&mut self, layout: &Layout, words: &[u32]) {
        self.masks[..layout.demands].copy_from_slice(&words[..layout.demands]);
        (self.queued, self.open_cells) = (0, words[layout.demands] as usize);
        self.changed[..layout.units.len()].fill(0);
    }

    /// Writes the value of each cell, from 1. The node must be solved.
    #[inline(always)]
    pub fn write(&self, cells: &mut [u8]) {
        for (cell, mask) in cells.iter_mut().zip(&self.masks) {
            *cell = mask.trailing_zeros() as u8 + 1;
        }
    }

    #[inline(always)]
    fn remove(&mut self, demand: usize, choices: u32) {
        let left = self.masks[demand % DEMANDS] & !choices;
        self.masks[demand % DEMANDS] = left;
        // Always written and seldom kept, since a branch here would be mispredicted.
        self.singles[self.queued % QUEUE] = demand as u16;
        self.queued += usize::from(left & left.wrapping_sub(1) == 0);
    }

    /// Rules out a choice that is still open.
    #[inline(always)]
    pub fn strike(&mut self, layout: &Layout, Choice { cell, digit }: Choice) {
        self.remove(cell, 1 << digit);
        let links = layout.links(cell);
        for link in &links.all[..COMMON_UNITS] {
            self.strike_in(link, digit);
        }
        if links.count as usize > COMMON_UNITS {
            for link in &links.all[COMMON_UNITS..links.count as usize] {
                self.strike_in(link, digit);
            }
        }
    }

    #[inline(always)]
    fn strike_in(&mut self, link: &Link, digit: usize) {
        self.remove(usize::from(link.first_demand) + digit, 1 << link.place);
        self.changed[usize::from(link.unit) % UNITS] |= 1 << digit;
    }

    /// Makes a choice that is still open.
    #[inline(always)]
    pub fn place(&mut self, layout: &Layout, Choice { cell, digit }: Choice) {
        self.open_cells -= 1;
        let other_digits = self.mask(cell) & !(1 << digit);
        self.masks[cell % DEMANDS] |= MET;
        let links = layout.links_of(cell);
        for link in links {
            self.masks[(usize::from(link.first_demand) + digit) % DEMANDS] |= MET;
        }
        for digit in bits(other_digits) {
            self.strike(layout, Choice { cell, digit });
        }
        for link in links {
            let places = self.mask(usize::from(link.first_demand) + digit);
            self.strike_places(layout, link.unit.into(), digit, places & !MET & !(1 << link.place));
        }
    }

    #[inline(always)]
    fn strike_places(&mut self, layout: &Layout, unit: usize, digit: usize, places: u32) {
        let cells = &layout.units[unit];
        for place in bits(places) {
            self.strike(layout, Choice { cell: cells[place % 32].into(), digit });
        }
    }

    /// Applies singles and locked candidates until neither finds more.
    #[inline(always)]
    pub fn propagate(&mut self, layout: &Layout) -> Result<(), Conflict> {
        loop {
            self.place_singles(layout)?;
            if self.is_solved() || !self.strike_locked(layout) {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn place_singles(&mut self, layout: &Layout) -> Result<(), Conflict> {
        let mut next = 0;
        while next < self.queued {
            let demand = usize::from(self.singles[next % QUEUE]);
            next += 1;
            match self.mask(demand) {
                0 => return Err(Conflict(demand)),
                MET.. => {}
                mask => self.place(layout, layout.choice(demand, mask.trailing_zeros() as usize)),
            }
        }
        self.queued = 0;
        Ok(())
    }

    /// Where all of a digit's places in a unit lie in a second unit, it has no others there.
    /// Returns whether anything was struck.
    #[inline(always)]
    fn strike_locked(&mut self, layout: &Layout) -> bool {
        let mut struck = false;
        for (unit, overlaps) in layout.overlaps.iter().enumerate() {
            for digit in bits(std::mem::take(&mut self.changed[unit % UNITS])) {
                let places = self.mask(layout.demand(unit, digit));
                for overlap in &overlaps[places.trailing_zeros() as usize % 32] {
                    let others =
                        self.mask(layout.demand(overlap.other.into(), digit)) & !overlap.there;
                    if (places & !overlap.here == 0) & (1..MET).contains(&others) {
                        self.strike_places(layout, overlap.other.into(), digit, others);
                        struck = true;
                    }
                }
            }
            if self.queued > 0 {
                return true;
            }
        }
        struck
    }
}
