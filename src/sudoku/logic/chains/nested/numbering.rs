//! Numbers the candidates of a position without gaps, so that a set of them is a few words.

use crate::bits::BitSet;
use crate::sudoku::logic::argument::Fact;
use crate::sudoku::logic::groups::{Candidate, Group};
use crate::sudoku::logic::position::Position;

/// It also serves every position that an assumption leaves of its own.
pub(super) struct Numbering<const WORDS: usize> {
    pub candidates: Vec<Candidate>,
    numbers: [u16; 729],
    /// The members of each group.
    pub members: [BitSet<WORDS>; 324],
    /// For each candidate, the others of its groups.
    pub rivals: Vec<BitSet<WORDS>>,
}

impl<const WORDS: usize> Numbering<WORDS> {
    pub fn new(position: &Position) -> Self {
        let candidates: Vec<_> = position.candidates().collect();
        let (mut numbers, mut members) = ([0; 729], [BitSet::EMPTY; 324]);
        for (number, candidate) in candidates.iter().enumerate() {
            numbers[candidate.index()] = number as u16;
            candidate.seats().iter().for_each(|(group, _)| members[group.index()].insert(number));
        }
        let rivals_of = |(number, candidate): (usize, &Candidate)| {
            let groups = candidate.seats().iter().map(|(group, _)| members[group.index()]);
            let mut rivals = groups.fold(BitSet::EMPTY, |all, group| all | group);
            rivals.flip(number);
            rivals
        };
        let rivals = candidates.iter().enumerate().map(rivals_of).collect();
        Self { candidates, numbers, members, rivals }
    }

    pub fn of(&self, candidate: Candidate) -> usize {
        self.numbers[candidate.index()].into()
    }

    /// Below twice the number of candidates.
    pub fn of_fact(&self, fact: Fact) -> usize {
        2 * self.of(fact.candidate()) + usize::from(fact.holds())
    }

    /// The candidates of the cells that have several.
    pub fn open_in(&self, position: &Position) -> BitSet<WORDS> {
        let mut open = BitSet::EMPTY;
        for group in (0..81).map(Group::cell).filter(|&group| position.size(group) > 1) {
            position.options.members(group).for_each(|member| open.insert(self.of(member)));
        }
        open
    }
}
