//! A complete search for a ring or path of all the numbers, link by link.
//!
//! Each number has exactly two links, so with few sums most choices force others anywhere along the
//! ring. A path is a ring through one more number, 0, which is linked to its ends.

use super::board::Board;
use super::effort::{Effort, Turn};

/// With more links to choose from, rotations find a filling at once.
const MOST_LINKS: usize = 1 << 18;

/// Numbers that are looked through in the time of a step.
const NUMBERS_PER_STEP: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Open,
    Taken,
    Dropped,
}

/// What backtracking takes back.
enum Change {
    Link(usize),
    /// A number's far end, and what it was before.
    FarEnd(usize, usize),
}

pub(super) struct LinkSearch<'a> {
    board: &'a Board,
    links: Vec<([usize; 2], State)>,
    /// For each number: its links, and how many of them are taken and are not dropped.
    links_of: Vec<Vec<usize>>,
    taken: Vec<usize>,
    possible: Vec<usize>,
    /// For the end of a run of taken links, its other end.
    far_ends: Vec<usize>,
    links_needed: usize,
    changes: Vec<Change>,
    /// The links that were taken by choice, each with the changes before it.
    choices: Vec<(usize, usize)>,
    /// The numbers whose links have changed.
    unsettled: Vec<usize>,
}

impl<'a> LinkSearch<'a> {
    /// `None` unless the pins are at the ends of a path, or are one on a ring.
    pub fn new(board: &'a Board) -> Option<Self> {
        let (cells, ring) = (board.cells(), board.shape.ring);
        let suits = match ring {
            true => board.pins().count() <= 1,
            false => board.pins().all(|(cell, _)| cell == 0 || cell == cells - 1),
        };
        let degrees = || (1..=board.max).map(|number| board.degree(number)).sum::<usize>();
        if !(suits && board.is_line() && board.uses_every_number() && cells > 2)
            || degrees() > 2 * MOST_LINKS
        {
            return None;
        }
        let later =
            |a| board.partners(a).filter(move |&b| a < b).map(move |b| [a as usize, b as usize]);
        let to_ends = (1..=cells).filter(|_| !ring).map(|number| [0, number]);
        let links: Vec<_> = to_ends
            .chain((1..=board.max).flat_map(later))
            .map(|ends| (ends, State::Open))
            .collect();
        let mut links_of = vec![Vec::new(); cells + 1];
        for (link, (ends, _)) in links.iter().enumerate() {
            ends.iter().for_each(|&end| links_of[end].push(link));
        }
        let mut search = Self {
            board,
            links,
            taken: vec![0; cells + 1],
            possible: links_of.iter().map(Vec::len).collect(),
            links_of,
            far_ends: (0..=cells).collect(),
            links_needed: cells + usize::from(!ring),
            changes: Vec::new(),
            choices: Vec::new(),
            unsettled: (usize::from(ring)..=cells).collect(),
        };
        for (_, number) in board.pins().filter(|_| !ring) {
            search.take(number as usize - 1);
        }
        Some(search)
    }

    pub fn go_on(&mut self, effort: &mut Effort) -> Turn {
        while effort.spend(1 + self.taken.len() / NUMBERS_PER_STEP) {
            let before = self.changes.len();
            let is_sound = self.settle();
            effort.spend((self.changes.len() - before) / 4);
            if !is_sound {
                let Some((link, changes)) = self.choices.pop() else { return Turn::Exhausted };
                self.undo(changes);
                self.set(link, State::Dropped);
            } else if let Some(link) = self.tightest_link() {
                self.choices.push((link, self.changes.len()));
                self.take(link);
            } else {
                return Turn::Filling(self.filling());
            }
        }
        Turn::Unfinished
    }

    /// Draws all that follows from two links a number. False on a contradiction.
    fn settle(&mut self) -> bool {
        while let Some(number) = self.unsettled.pop() {
            let (taken, possible) = (self.taken[number], self.possible[number]);
            if possible < 2 || taken > 2 {
                return false;
            }
            if taken == possible || (taken < 2 && possible > 2) {
                continue;
            }
            for at in 0..self.links_of[number].len() {
                let link = self.links_of[number][at];
                match self.links[link] {
                    (ends, State::Open) if ends.iter().any(|&end| self.taken[end] >= 2) => {
                        self.set(link, State::Dropped);
                    }
                    (_, State::Open) if self.possible[number] == 2 => self.take(link),
                    _ => {}
                }
            }
        }
        true
    }

    /// Takes an open link between two ends, and drops the one that would close the ring too soon.
    fn take(&mut self, link: usize) {
        let [a, b] = self.links[link].0.map(|end| self.far_ends[end]);
        self.set(link, State::Taken);
        for (end, far) in [(a, b), (b, a)] {
            self.changes.push(Change::FarEnd(end, std::mem::replace(&mut self.far_ends[end], far)));
        }
        let closing = ([a.min(b), a.max(b)], State::Open);
        let closing = self.links_of[a.max(b)].iter().find(|&&link| self.links[link] == closing);
        if let Some(&closing) = closing.filter(|_| self.links_needed > 1) {
            self.set(closing, State::Dropped);
        }
    }

    fn set(&mut self, link: usize, state: State) {
        let ends = self.links[link].0;
        self.links[link].1 = state;
        self.links_needed -= usize::from(state == State::Taken);
        for end in ends {
            self.taken[end] += usize::from(state == State::Taken);
            self.possible[end] -= usize::from(state == State::Dropped);
        }
        self.unsettled.extend(ends);
        self.changes.push(Change::Link(link));
    }

    fn undo(&mut self, kept: usize) {
        self.unsettled.clear();
        for change in self.changes.drain(kept..).rev() {
            match change {
                Change::FarEnd(end, far) => self.far_ends[end] = far,
                Change::Link(link) => {
                    let state = std::mem::replace(&mut self.links[link].1, State::Open);
                    self.links_needed += usize::from(state == State::Taken);
                    for end in self.links[link].0 {
                        self.taken[end] -= usize::from(state == State::Taken);
                        self.possible[end] += usize::from(state == State::Dropped);
                    }
                }
            }
        }
    }

    /// An open link of the number that has the fewest, to the neighbour that has the fewest.
    fn tightest_link(&self) -> Option<usize> {
        let open = |number: usize| self.possible[number] - self.taken[number];
        let number =
            (0..self.taken.len()).filter(|&number| open(number) > 0).min_by_key(|&n| open(n))?;
        let links =
            self.links_of[number].iter().copied().filter(|&link| self.links[link].1 == State::Open);
        links.min_by_key(|&link| self.links[link].0.map(open).iter().sum::<usize>())
    }

    /// Walks round the ring, and lays it on the board so that it meets the pins.
    fn filling(&self) -> Vec<u32> {
        let (board, first_pin) = (self.board, self.board.pins().next());
        let next = |&(before, at): &(usize, usize)| {
            let links = self.links_of[at].iter().map(|&link| self.links[link]);
            let taken = links.filter(|&(_, state)| state == State::Taken);
            taken.map(|([a, b], _)| (at, a + b - at)).find(|&(_, next)| next != before)
        };
        let start = if board.shape.ring { first_pin.map_or(1, |pin| pin.1 as usize) } else { 0 };
        let walk = std::iter::successors(Some((start, start)), next).map(|(_, at)| at as u32);
        let mut filling: Vec<u32> =
            walk.filter(|&number| number != 0).take(board.cells()).collect();
        match first_pin {
            Some((cell, _)) if board.shape.ring => filling.rotate_right(cell),
            Some((cell, number)) if filling[cell] != number => filling.reverse(),
            _ => {}
        }
        filling
    }
}
