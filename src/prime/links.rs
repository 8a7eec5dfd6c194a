//! Reasons about a ring of all the numbers, link by link.
//!
//! Each number has exactly two links, so with few partners most choices force others anywhere along
//! the ring. A path is a ring through one more number, which is linked to its ends. `find`, the
//! search and `frontier` all draw on this.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Open,
    Taken,
    Dropped,
}

/// What backtracking takes back.
#[derive(Clone)]
enum Change {
    Link(usize),
    /// A number's far end, and what it was before.
    FarEnd(usize, usize),
}

#[derive(Clone)]
pub(super) struct Links {
    /// Each with its smaller number first.
    links: Vec<([usize; 2], State)>,
    /// For each number: its links, and how many of them are taken and are not dropped.
    links_of: Vec<Vec<usize>>,
    taken: Vec<usize>,
    possible: Vec<usize>,
    /// For the end of a run of taken links, its other end.
    far_ends: Vec<usize>,
    links_needed: usize,
    changes: Vec<Change>,
    /// The numbers whose links have changed.
    unsettled: Vec<usize>,
}

impl Links {
    /// A ring through three or more `numbers`, which may use these `pairs`. It is yet to be settled.
    pub fn new(numbers: Range<usize>, pairs: impl Iterator<Item = [usize; 2]>) -> Self {
        let links: Vec<_> = pairs.map(|[a, b]| ([a.min(b), a.max(b)], State::Open)).collect();
        let mut links_of = vec![Vec::new(); numbers.end];
        for (link, (ends, _)) in links.iter().enumerate() {
            ends.iter().for_each(|&end| links_of[end].push(link));
        }
        Self {
            links,
            taken: vec![0; numbers.end],
            possible: links_of.iter().map(Vec::len).collect(),
            links_of,
            far_ends: (0..numbers.end).collect(),
            links_needed: numbers.len(),
            changes: Vec::new(),
            unsettled: numbers.collect(),
        }
    }

    /// One more than the largest number.
    pub fn numbers(&self) -> usize {
        self.taken.len()
    }

    /// Each link of `number`, with its other end and its state.
    pub fn of(&self, number: usize) -> impl Iterator<Item = (usize, usize, State)> {
        self.links_of[number].iter().map(move |&link| {
            let ([a, b], state) = self.links[link];
            (link, a + b - number, state)
        })
    }

    /// How many links of `number` are open.
    pub fn open(&self, number: usize) -> usize {
        self.possible[number] - self.taken[number]
    }

    /// The other end of the run of taken links that ends at `number`, if one does.
    pub fn far_end(&self, number: usize) -> Option<usize> {
        (self.taken[number] == 1).then(|| self.far_ends[number])
    }

    /// Draws all that follows from two links a number. False on a contradiction.
    pub fn settle(&mut self) -> bool {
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

    /// In a settled ring, makes two numbers neighbours and settles it again. False if they cannot be.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let found = self.of(a).find(|&(_, other, _)| other == b);
        match found {
            Some((link, _, State::Open)) => {
                self.take(link);
                self.settle()
            }
            Some((_, _, state)) => state == State::Taken,
            None => false,
        }
    }

    /// Takes an open link between two ends, and drops the one that would close the ring too soon.
    pub fn take(&mut self, link: usize) {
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

    /// Rules an open link out.
    pub fn forbid(&mut self, link: usize) {
        self.set(link, State::Dropped);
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

    /// How many changes there have been.
    pub fn changes(&self) -> usize {
        self.changes.len()
    }

    /// Takes back all changes but the first `kept`.
    pub fn undo(&mut self, kept: usize) {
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
}
