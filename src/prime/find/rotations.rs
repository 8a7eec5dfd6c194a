//! Fills a path or a ring by Pósa's rotations.
//!
//! A chain grows at its end. When no free number suits the end, but an earlier number of the chain
//! does, the part after that one is reversed: the chain is as long as before, and has another end.

use super::board::Board;
use super::effort::{Effort, Turn};
use crate::dice::Dice;

/// The rotations that are looked at for one that leads on, before any will do.
const LOOKS: usize = 64;

/// Numbers that are reversed in the time of a step.
const MOVES_PER_STEP: usize = 256;

/// Where a number is that is not in the growing chain.
const ELSEWHERE: u32 = u32::MAX;

/// Cells without a pin, which follow each other away from a pin if there is one.
struct Gap {
    cells: Vec<usize>,
    after: Option<u32>,
    before: Option<u32>,
}

pub(super) fn fill(board: &Board, dice: &mut Dice, effort: &mut Effort) -> Turn {
    let mut filling = board.pinned.clone();
    let mut chain = Chain::new(board);
    let mut gaps = gaps(board);
    // The longest gap can best make do with what is left.
    crate::sort::by_key(&mut gaps, |gap| gap.cells.len());
    for gap in gaps {
        let Some(numbers) = chain.grow(&gap, dice, effort) else { return Turn::Unfinished };
        gap.cells.iter().zip(numbers).for_each(|(&cell, number)| filling[cell] = number);
    }
    Turn::Filling(filling)
}

fn gaps(board: &Board) -> Vec<Gap> {
    let (cells, pins) = (board.cells(), board.pins().collect::<Vec<_>>());
    let (Some(&first), Some(&last)) = (pins.first(), pins.last()) else {
        return vec![Gap { cells: (0..cells).collect(), after: None, before: None }];
    };
    let between = |from: (usize, u32), to: usize, before| Gap {
        cells: (from.0 + 1..to).map(|cell| cell % cells).collect(),
        after: Some(from.1),
        before,
    };
    let mut gaps: Vec<_> =
        pins.windows(2).map(|two| between(two[0], two[1].0, Some(two[1].1))).collect();
    if board.is_ring() {
        gaps.push(between(last, first.0 + cells, Some(first.1)));
    } else {
        gaps.push(between(last, cells, None));
        gaps.push(Gap { cells: (0..first.0).rev().collect(), after: Some(first.1), before: None });
    }
    gaps.retain(|gap| !gap.cells.is_empty());
    gaps
}

struct Chain<'a> {
    board: &'a Board<'a>,
    numbers: Vec<u32>,
    /// Each number's place in `numbers`.
    places: Vec<u32>,
    free: Vec<u32>,
    /// Each number's place in `free`.
    free_places: Vec<u32>,
}

impl<'a> Chain<'a> {
    fn new(board: &'a Board) -> Self {
        let nowhere = vec![ELSEWHERE; board.max as usize + 1];
        let (places, free_places) = (nowhere.clone(), nowhere);
        let mut chain = Self { board, numbers: Vec::new(), places, free: Vec::new(), free_places };
        board.numbers().for_each(|number| chain.release(number));
        board.pins().for_each(|(_, number)| chain.take(number));
        chain
    }

    /// The numbers for `gap`, which are then no longer free.
    fn grow(&mut self, gap: &Gap, dice: &mut Dice, effort: &mut Effort) -> Option<Vec<u32>> {
        let (board, pinned) = (self.board, usize::from(gap.after.is_some()));
        let first = gap.after.unwrap_or_else(|| self.start(dice));
        self.push(first);
        loop {
            effort.spend(1).then_some(())?;
            let (length, end) = (self.numbers.len(), *self.numbers.last()?);
            let is_full = length == pinned + gap.cells.len();
            let before = gap.before.or(board.is_ring().then_some(self.numbers[0]));
            let closes = |end| before.is_none_or(|before| board.meet(end, before));
            if is_full && closes(end) {
                self.numbers.iter().for_each(|&number| self.places[number as usize] = ELSEWHERE);
                return Some(std::mem::take(&mut self.numbers).split_off(pinned));
            }
            if !is_full && let Some(next) = self.free_partner(end, dice.below(1 << 16)) {
                self.take(next);
                self.push(next);
                continue;
            }
            let leads_on =
                |end| if is_full { closes(end) } else { self.free_partner(end, 0).is_some() };
            let (pivot, looks) = self.pivot(end, leads_on, dice);
            let from = match pivot {
                Some((from, true)) => from,
                // A rotation keeps the chain's numbers and the parity of its end. These do not.
                _ if pinned == 0 && dice.below(4) == 0 => 0,
                Some((from, false)) if dice.below(if is_full { 2 } else { 16 }) != 0 => from,
                _ => {
                    self.shorten(dice);
                    continue;
                }
            };
            effort.spend(looks + (length - from) / MOVES_PER_STEP);
            self.numbers[from..].reverse();
            (from..length)
                .for_each(|place| self.places[self.numbers[place] as usize] = place as u32);
        }
    }

    /// Takes a number to begin with: one that can only be an end, if it has to be used.
    fn start(&mut self, dice: &mut Dice) -> u32 {
        let board = self.board;
        let mut ends = board.numbers().filter(|&number| board.degree(number, 2) == 1);
        let end = if board.problem.uses_every_number() { ends.next() } else { None };
        let number = end.unwrap_or_else(|| self.free[dice.below(self.free.len())]);
        self.take(number);
        number
    }

    /// A place from which the chain may be reversed, with whether its new end leads on; and how many
    /// were looked at.
    fn pivot(
        &self,
        end: u32,
        leads_on: impl Fn(u32) -> bool,
        dice: &mut Dice,
    ) -> (Option<(usize, bool)>, usize) {
        let partners = self.board.pairing.candidates(end).round_from(dice.below(1 << 16));
        let places = partners.map(|partner| self.places[partner as usize]);
        let pivots = places
            .map(|place| place as usize)
            .filter(|&place| place < self.numbers.len().saturating_sub(2));
        let (mut first, mut looks) = (None, 0);
        for pivot in pivots.take(LOOKS) {
            looks += 1;
            if leads_on(self.numbers[pivot + 1]) {
                return (Some((pivot + 1, true)), looks);
            }
            if dice.below(looks) == 0 {
                first = Some((pivot + 1, false));
            }
        }
        (first, looks)
    }

    fn free_partner(&self, number: u32, start: usize) -> Option<u32> {
        let candidates = self.board.pairing.candidates(number);
        if self.free.len() < candidates.len() {
            return round_from(&self.free, start).find(|&free| self.board.meet(number, free));
        }
        let mut partners = candidates.round_from(start);
        partners.find(|&partner| self.free_places[partner as usize] != ELSEWHERE)
    }

    /// Frees the last number, and by chance more, but never the first.
    fn shorten(&mut self, dice: &mut Dice) {
        while let [_, .., last] = self.numbers[..] {
            self.numbers.pop();
            self.places[last as usize] = ELSEWHERE;
            self.release(last);
            if dice.below(2) == 0 {
                break;
            }
        }
    }

    fn push(&mut self, number: u32) {
        self.places[number as usize] = self.numbers.len() as u32;
        self.numbers.push(number);
    }

    fn release(&mut self, number: u32) {
        self.free_places[number as usize] = self.free.len() as u32;
        self.free.push(number);
    }

    fn take(&mut self, number: u32) {
        let place = std::mem::replace(&mut self.free_places[number as usize], ELSEWHERE);
        self.free.swap_remove(place as usize);
        if let Some(&moved) = self.free.get(place as usize) {
            self.free_places[moved as usize] = place;
        }
    }
}

fn round_from(items: &[u32], start: usize) -> impl Iterator<Item = u32> {
    let (before, from) = items.split_at(start.checked_rem(items.len()).unwrap_or(0));
    from.iter().chain(before).copied()
}
