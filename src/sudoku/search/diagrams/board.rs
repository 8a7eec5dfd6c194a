//! One node, as each cell's candidates, and what the checks strike from it.

use smallvec::SmallVec;

use super::cells::{CellSet, MAX_CELLS};
use super::diagram::Trace;
use super::family::{Family, Sets};
use super::model::{Check, Model, Test};
use super::terms::Group;
use crate::bits::bits;
use crate::sudoku::rules::{MAX_SIDE, Relation};

/// The node has no solution.
pub(super) struct Conflict;

/// For each group of a sum, its sets that are still possible.
pub(super) type Viable = SmallVec<[Sets; 8]>;

pub(super) struct Board {
    /// Bit `d` stands for the digit `d + 1`.
    pub masks: [u16; MAX_CELLS],
    /// A bit for each check that has not seen the latest of its cells.
    waiting: Vec<u64>,
    /// Cells that are down to one candidate, which their peers still have to lose.
    placed: Vec<u8>,
    /// Whether units look for digits that are locked in a few cells. That pays only before the first guess.
    pub looks_for_locks: bool,
    /// The check that ran last, unless a placed digit came after it.
    pub culprit: Option<usize>,
    pub trace: Trace,
}

#[inline(always)]
pub(super) fn is_single(mask: u16) -> bool {
    mask & mask.wrapping_sub(1) == 0
}

impl Board {
    pub fn new(model: &Model) -> Self {
        let (waiting, placed) = (vec![0; model.words], Vec::with_capacity(model.size.cells()));
        Self {
            masks: [0; MAX_CELLS],
            waiting,
            placed,
            looks_for_locks: false,
            culprit: None,
            trace: Trace::default(),
        }
    }

    /// Starts afresh from these `candidates`, and propagates.
    pub fn load(
        &mut self,
        model: &Model,
        candidates: impl Iterator<Item = u16>,
    ) -> Result<(), Conflict> {
        self.placed.clear();
        for (cell, (mask, allowed)) in candidates.zip(&model.allowed).enumerate() {
            self.masks[cell] = mask & allowed;
            match mask & allowed {
                0 => return Err(Conflict),
                mask if is_single(mask) => self.placed.push(cell as u8),
                _ => {}
            }
        }
        self.waiting.fill(0);
        self.wake(0..model.checks.len());
        self.propagate(model)
    }

    /// Goes back to a node at which nothing was left to strike.
    pub fn restore(&mut self, masks: &[u16]) {
        self.masks[..masks.len()].copy_from_slice(masks);
        self.placed.clear();
        self.waiting.fill(0);
    }

    pub fn wake(&mut self, checks: std::ops::Range<usize>) {
        checks.for_each(|index| self.waiting[index / 64] |= 1 << (index % 64));
    }

    #[inline(always)]
    fn at(&self, cell: u8) -> u16 {
        self.masks[usize::from(cell)]
    }

    /// Leaves `cell` only these `digits`.
    #[inline(always)]
    pub fn narrow(&mut self, model: &Model, cell: u8, digits: u16) -> Result<(), Conflict> {
        if self.at(cell) & !digits == 0 {
            Ok(())
        } else {
            self.change(model, cell, self.at(cell) & digits)
        }
    }

    fn change(&mut self, model: &Model, cell: u8, mask: u16) -> Result<(), Conflict> {
        if mask == 0 {
            return Err(Conflict);
        }
        self.masks[usize::from(cell)] = mask;
        if is_single(mask) {
            self.placed.push(cell);
        }
        let watchers = &model.watchers[usize::from(cell) * model.words..];
        self.waiting.iter_mut().zip(watchers).for_each(|(waiting, watchers)| *waiting |= watchers);
        Ok(())
    }

    /// Runs the waiting checks in turn, until none strikes more.
    pub fn propagate(&mut self, model: &Model) -> Result<(), Conflict> {
        loop {
            self.spread_placed(model)?;
            if self.waiting.iter().all(|&word| word == 0) {
                return Ok(());
            }
            for word in 0..model.words {
                let mut ahead = u64::MAX;
                while let Some(bit) = bits(self.waiting[word] & ahead).next() {
                    ahead = u64::MAX << bit << 1;
                    self.waiting[word] ^= 1 << bit;
                    self.culprit = Some(word * 64 + bit);
                    self.revise(model, &model.checks[word * 64 + bit])?;
                    self.spread_placed(model)?;
                }
            }
        }
    }

    #[inline(always)]
    fn spread_placed(&mut self, model: &Model) -> Result<(), Conflict> {
        while let Some(cell) = self.placed.pop() {
            self.culprit = None;
            self.strike(model, model.sees[usize::from(cell)], self.at(cell))?;
        }
        Ok(())
    }

    fn strike(&mut self, model: &Model, cells: CellSet, digit: u16) -> Result<(), Conflict> {
        // Whether a cell has the digit is a coin's toss, so they are gathered without a branch.
        for (word, &members) in cells.0.iter().enumerate().take(model.allowed.len().div_ceil(64)) {
            let masks = &self.masks[word * 64..][..64];
            let holders = bits(members)
                .fold(0, |holders, bit| holders | u64::from(masks[bit] & digit != 0) << bit);
            for cell in bits(holders).map(|bit| (word * 64 + bit) as u8) {
                self.change(model, cell, self.at(cell) & !digit)?;
            }
        }
        Ok(())
    }

    fn revise(&mut self, model: &Model, Check { cells, test }: &Check) -> Result<(), Conflict> {
        match test {
            Test::Unit => self.revise_unit(model, cells),
            Test::Holds(digits) => self.place_needed(model, cells, *digits),
            Test::Chain(number) => {
                let [forwards, backwards] = &model.relations[*number];
                let partners = |relation: &Relation, mask| {
                    bits(mask).fold(0, |all, bit| all | relation.0[bit % MAX_SIDE])
                };
                cells.windows(2).try_for_each(|two| {
                    self.narrow(model, two[1], partners(forwards, self.at(two[0])))
                })?;
                cells.windows(2).rev().try_for_each(|two| {
                    self.narrow(model, two[0], partners(backwards, self.at(two[1])))
                })
            }
            Test::Sum { groups, target: 0 } if groups.len() == 1 => {
                let family = &groups[0].family;
                self.keep_sets(model, cells, family, self.fitting(cells, family))
            }
            Test::Sum { groups, target } => {
                let mut rest = &cells[..];
                for (group, sets) in groups.iter().zip(self.viable(cells, groups, *target)?) {
                    let own;
                    (own, rest) = rest.split_at(group.size);
                    self.keep_sets(model, own, &group.family, sets)?;
                }
                Ok(())
            }
            Test::Path(diagram) => {
                diagram.follow(
                    cells.iter().map(|&cell| self.masks[usize::from(cell)]),
                    &mut self.trace,
                );
                (0..cells.len())
                    .try_for_each(|at| self.narrow(model, cells[at], self.trace.supported[at]))
            }
        }
    }

    fn revise_unit(&mut self, model: &Model, cells: &[u8]) -> Result<(), Conflict> {
        // The digits with at least one place, two, three and four.
        let (mut at_least, mut placed) = ([0; 4], 0);
        for &cell in cells {
            let mask = self.at(cell);
            at_least = [
                at_least[0] | mask,
                at_least[1] | at_least[0] & mask,
                at_least[2] | at_least[1] & mask,
                at_least[3] | at_least[2] & mask,
            ];
            placed |= if is_single(mask) { mask } else { 0 };
        }
        if u32::from(at_least[0]) != model.size.all_marks() {
            return Err(Conflict);
        }
        let few = !at_least[if self.looks_for_locks { 3 } else { 1 }];
        self.place_needed(model, cells, at_least[0] & few & !placed)
    }

    /// Each of these `digits` must be in one of the `cells`, so it is in none that sees all its places.
    #[inline]
    fn place_needed(&mut self, model: &Model, cells: &[u8], digits: u16) -> Result<(), Conflict> {
        for digit in bits(digits).map(|bit| 1 << bit) {
            let holds = |(at, &cell): (usize, &u8)| u32::from(self.at(cell) & digit != 0) << at;
            let places: u32 = cells.iter().enumerate().map(holds).sum();
            if places == 0 {
                return Err(Conflict);
            } else if places & (places - 1) == 0 {
                self.narrow(model, cells[places.trailing_zeros() as usize], digit)?;
            } else {
                let common = bits(places)
                    .fold(CellSet::ALL, |common, at| common & model.sees[usize::from(cells[at])]);
                self.strike(model, common, digit)?;
            }
        }
        Ok(())
    }

    /// The sets that have a digit for each cell, and a cell for each digit.
    #[inline(always)]
    fn fitting(&self, cells: &[u8], family: &Family) -> Sets {
        let (mut sets, mut present) = (family.all, 0);
        for &cell in cells {
            sets &= family.holding(self.at(cell));
            present |= self.at(cell);
        }
        sets & !family.holding(!present)
    }

    /// Strikes what lies in none of these `sets`.
    fn keep_sets(
        &mut self,
        model: &Model,
        cells: &[u8],
        family: &Family,
        sets: Sets,
    ) -> Result<(), Conflict> {
        if sets == 0 {
            return Err(Conflict);
        }
        let (mut once, mut twice, mut placed, mut open) = (0, 0, 0, 0);
        for mask in cells.iter().map(|&cell| self.at(cell)) {
            (once, twice) = (once | mask, twice | once & mask);
            placed |= if is_single(mask) { mask } else { 0 };
            open |= mask & mask.wrapping_sub(1);
        }
        if open == 0 {
            return Ok(());
        }
        let (used, needed) = family.digits(sets, model.side());
        for &cell in cells {
            // A set with a digit that only this cell has leaves it no other.
            let own = self.at(cell) & !twice & used;
            let is_free = own == 0 || self.at(cell) & used == own;
            let digits = if is_free {
                used
            } else {
                own | family.digits(sets & !family.holding(own), model.side()).0
            };
            self.narrow(model, cell, digits)?;
        }
        self.place_needed(model, cells, needed & !placed)
    }

    /// The sets of each group that fit its cells, and with which the sum can meet its `target`.
    pub fn viable(
        &self,
        mut cells: &[u8],
        groups: &[Group],
        target: i32,
    ) -> Result<Viable, Conflict> {
        let (mut viable, mut amounts) = (Viable::new(), SmallVec::<[u64; 8]>::new());
        // How far the target is above the lowest sum, and below the highest.
        let (mut above, mut below) = (target, -target);
        for group in groups {
            let sets =
                self.fitting(cells.split_off(..group.size).unwrap_or_default(), &group.family);
            let own = (0..group.family.by_total.len()).fold(0u64, |own, amount| {
                own | u64::from(sets & group.sets_of(amount) != 0) << amount
            });
            let highest = own.checked_ilog2().ok_or(Conflict)?;
            above -= group.weight.abs() * own.trailing_zeros() as i32;
            below += group.weight.abs() * highest as i32;
            viable.push(sets);
            amounts.push(own);
        }
        if above.min(below) < 0 {
            return Err(Conflict);
        }
        let before = amounts.clone();
        if above < 64 {
            keep_exact(groups, &mut amounts, above as u32);
        } else {
            for (group, own) in groups.iter().zip(&mut amounts) {
                let (lowest, highest, step) =
                    (own.trailing_zeros() as i32, own.ilog2() as i32, group.weight.abs());
                *own &= u64::MAX << (highest - below / step).max(0)
                    & u64::MAX >> (63 - lowest - above / step).max(0);
            }
        }
        for (index, group) in groups.iter().enumerate() {
            bits(before[index] & !amounts[index])
                .for_each(|amount| viable[index] &= !group.sets_of(amount));
        }
        Ok(viable)
    }
}

/// Keeps the amounts with which the groups can rise by exactly `above` over their lowest. The sums
/// that the first groups can make are the bits of a word, and adding to them is a shift.
fn keep_exact(groups: &[Group], amounts: &mut [u64], above: u32) {
    let rise = |group: &Group, own: u64, amount: usize| {
        (amount as u32 - own.trailing_zeros()) * group.weight.unsigned_abs()
    };
    let (mut reached, mut sums) = (SmallVec::<[u64; 8]>::new(), 1u64);
    for (group, &own) in groups.iter().zip(&*amounts) {
        reached.push(sums);
        sums =
            bits(own).fold(0, |next, amount| next | sums.unbounded_shl(rise(group, own, amount)));
    }
    let mut wanted = 1u64 << above;
    for ((group, own), reached) in groups.iter().zip(amounts).zip(reached).rev() {
        let (all, after) = (std::mem::take(own), std::mem::take(&mut wanted));
        for amount in bits(all) {
            let from = after.unbounded_shr(rise(group, all, amount)) & reached;
            *own |= u64::from(from != 0) << amount;
            wanted |= from;
        }
    }
}
