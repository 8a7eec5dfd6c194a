//! A complete search for a ring or path of all the numbers, link by link. It knows their ranks, and
//! links the ends of a path to the rank 0.

use super::board::Board;
use super::effort::{Effort, Turn};
use crate::prime::links::{Links, State};

/// With more links to choose from, rotations find a filling at once.
const MOST_LINKS: usize = 1 << 18;

/// Numbers that are looked through in the time of a step.
const NUMBERS_PER_STEP: usize = 64;

pub(super) struct LinkSearch<'a> {
    board: &'a Board<'a>,
    links: Links,
    /// The links that were taken by choice, each with the changes before it.
    choices: Vec<(usize, usize)>,
}

impl<'a> LinkSearch<'a> {
    /// `None` unless the pins are at the ends of a path, or are one on a ring.
    pub fn new(board: &'a Board) -> Option<Self> {
        let (problem, cells, ring) = (board.problem, board.cells(), board.is_ring());
        let suits = match ring {
            true => board.pins().count() <= 1,
            false => board.pins().all(|(cell, _)| cell == 0 || cell == cells - 1),
        };
        if !(suits && problem.board.is_line() && problem.uses_every_number() && cells > 2) {
            return None;
        }
        let later = |(a, number): (usize, u32)| {
            let ranks =
                board.pairing.partners(number).flat_map(|other| problem.numbers.rank(other));
            ranks.map(move |b| [a, b as usize]).filter(|[a, b]| a < b)
        };
        let pairs: Vec<_> =
            (1..).zip(board.numbers()).flat_map(later).take(MOST_LINKS + 1).collect();
        if pairs.len() > MOST_LINKS {
            return None;
        }
        let to_ends = (1..=cells).filter(|_| !ring).map(|rank| [0, rank]);
        let mut links = Links::new(usize::from(ring)..cells + 1, to_ends.chain(pairs));
        problem.pins.values().filter(|_| !ring).for_each(|&rank| links.take(rank as usize - 1));
        Some(Self { board, links, choices: Vec::new() })
    }

    pub fn go_on(&mut self, effort: &mut Effort) -> Turn {
        while effort.spend(1 + self.links.numbers() / NUMBERS_PER_STEP) {
            let before = self.links.changes();
            let is_sound = self.links.settle();
            effort.spend((self.links.changes() - before) / 4);
            if !is_sound {
                let Some((link, changes)) = self.choices.pop() else { return Turn::Exhausted };
                self.links.undo(changes);
                self.links.forbid(link);
            } else if let Some(link) = self.tightest_link() {
                self.choices.push((link, self.links.changes()));
                self.links.take(link);
            } else {
                return Turn::Filling(self.filling());
            }
        }
        Turn::Unfinished
    }

    /// An open link of the number that has the fewest, to the neighbour that has the fewest.
    fn tightest_link(&self) -> Option<usize> {
        let open = |number: usize| self.links.open(number);
        let number =
            (0..self.links.numbers()).filter(|&it| open(it) > 0).min_by_key(|&it| open(it))?;
        let links = self.links.of(number).filter(|&(_, _, state)| state == State::Open);
        links.min_by_key(|&(_, other, _)| open(other)).map(|(link, ..)| link)
    }

    /// Walks round the ring, and lays it on the board so that it meets the pins.
    fn filling(&self) -> Vec<u32> {
        let (problem, ring) = (self.board.problem, self.board.is_ring());
        let first_pin = problem.pins.first_key_value().map(|(&cell, &rank)| (cell, rank));
        let next = |&(before, at): &(usize, usize)| {
            let taken = self.links.of(at).filter(|&(_, _, state)| state == State::Taken);
            taken.map(|(_, next, _)| (at, next)).find(|&(_, next)| next != before)
        };
        let start = if ring { first_pin.map_or(1, |pin| pin.1 as usize) } else { 0 };
        let walk = std::iter::successors(Some((start, start)), next).map(|(_, at)| at as u32);
        let mut ranks: Vec<u32> = walk.filter(|&rank| rank != 0).take(problem.cells()).collect();
        match first_pin {
            Some((cell, _)) if ring => ranks.rotate_right(cell),
            Some((cell, rank)) if ranks[cell] != rank => ranks.reverse(),
            _ => {}
        }
        ranks.into_iter().map(|rank| problem.numbers.at(rank)).collect()
    }
}
