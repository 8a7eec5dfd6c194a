//! All static chains at once, a bit for each false candidate.
//!
//! A link joins a true candidate and a false one, and truth forces only truth. So a chain that
//! refutes a false candidate has three parts: false candidates that strike true ones; two false
//! candidates in one group; and true candidates that strike false ones. The first part is the last
//! part read backwards. All of it can thus be followed on the true candidates, one to a cell:
//!
//! ```text
//! z ─strikes→ C ═link═ b ─strikes→ a ═link═ T ─strikes→ z        (capitals are true)
//! ```

use crate::bits::BitSet;
use crate::sudoku::logic::argument::ChainRules;
use crate::sudoku::logic::groups::{Candidate, Cells, cells};
use crate::sudoku::logic::position::Position;

/// The false candidates of a position, numbered in order.
pub(super) struct Census<'a, const WORDS: usize> {
    pub position: &'a Position,
    pub wrong: Vec<Candidate>,
    /// For each group, its false members, and the cell of its true one.
    members: [BitSet<WORDS>; 324],
    true_cell: [u8; 324],
}

impl<'a, const WORDS: usize> Census<'a, WORDS> {
    pub fn new(position: &'a Position, wrong: Vec<Candidate>) -> Self {
        let mut census =
            Self { position, wrong, members: [BitSet::EMPTY; 324], true_cell: [0; 324] };
        for (number, candidate) in census.wrong.iter().enumerate() {
            for (group, _) in candidate.seats() {
                census.members[group.index()].flip(number);
            }
        }
        for cell in cells(position.empty) {
            for (group, _) in position.answer(cell).seats() {
                census.true_cell[group.index()] = cell as u8;
            }
        }
        census
    }

    /// The false candidates in the groups through which `candidate` strikes.
    fn around(&self, candidate: Candidate, rules: ChainRules) -> BitSet<WORDS> {
        let seats = candidate.seats()[rules.striking_seats()].iter();
        seats.fold(BitSet::EMPTY, |set, (group, _)| set | self.members[group.index()])
    }

    /// The other false candidates that false candidate `number` strikes.
    pub fn rivals(&self, number: usize, rules: ChainRules) -> BitSet<WORDS> {
        let mut rivals = self.around(self.wrong[number], rules);
        rivals.flip(number);
        rivals
    }
}

/// A group of two: if false candidate `number` is struck, the true candidate of `cell` is forced.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub number: u16,
    pub cell: u8,
    /// The cells whose true candidates strike the false one. `cell` is among them.
    strikers: [u8; 4],
    /// Those but `cell`.
    pub entries: Cells,
}

/// For each cell, something about its true candidate.
type ByCell<T> = [T; 81];

pub(super) struct Web<'a, const WORDS: usize> {
    pub census: &'a Census<'a, WORDS>,
    pub links: Vec<Link>,
    /// The cells of two links whose false candidates strike each other, both ways round.
    bridges: Vec<[u8; 2]>,
    /// The number of links that `forcing` looks through.
    pub depth: usize,
    /// What each true candidate strikes at once.
    pub struck_at_once: ByCell<BitSet<WORDS>>,
    /// What it strikes through one link fewer than `depth`, or fewer still.
    pub struck: ByCell<BitSet<WORDS>>,
    /// The false candidates that force it.
    pub forcing: ByCell<BitSet<WORDS>>,
}

impl<'a, const WORDS: usize> Web<'a, WORDS> {
    /// The chains of one link.
    pub fn new(census: &'a Census<'a, WORDS>, rules: ChainRules) -> Self {
        let position = census.position;
        let mut links = Vec::with_capacity(census.wrong.len());
        let (mut linked, mut first_link) = (BitSet::<WORDS>::EMPTY, [0_u16; 729]);
        for (number, candidate) in census.wrong.iter().enumerate() {
            let seats = candidate.seats();
            let mut strikers: [u8; 4] =
                std::array::from_fn(|at| census.true_cell[seats[at].0.index()]);
            strikers[0] = strikers[rules.striking_seats().start];
            let first = links.len();
            for seat in rules.forcing_seats() {
                let cell = strikers[seat];
                let is_link = position.size(seats[seat].0) == 2;
                if is_link && links[first..].iter().all(|link: &Link| link.cell != cell) {
                    let entries =
                        strikers.iter().fold(0, |set: Cells, cell| set | 1 << cell) ^ 1 << cell;
                    links.push(Link { number: number as u16, cell, strikers, entries });
                }
            }
            if links.len() > first {
                linked.flip(number);
                first_link[number] = first as u16;
            }
        }
        let mut struck = [BitSet::EMPTY; 81];
        for cell in cells(position.empty) {
            struck[cell] = census.around(position.answer(cell), rules);
        }
        let (mut bridges, mut forcing) = (Vec::with_capacity(4 * links.len()), [BitSet::EMPTY; 81]);
        for link in &links {
            let rivals = census.rivals(link.number.into(), rules);
            forcing[usize::from(link.cell)] |= rivals;
            for rival in (rivals & linked).numbers() {
                let own = links[first_link[rival].into()..].iter();
                let own = own.take_while(|other| usize::from(other.number) == rival);
                bridges.extend(own.map(|other| [other.cell, link.cell]));
            }
        }
        Self { census, links, bridges, depth: 1, struck_at_once: struck, struck, forcing }
    }

    /// Looks through one more link, and says whether that showed anything.
    pub fn deepen(&mut self) -> bool {
        let (struck, forcing) = (self.struck, self.forcing);
        for link in &self.links {
            let cell = usize::from(link.cell);
            for striker in link.strikers.map(usize::from) {
                self.struck[striker] |= struck[cell];
                self.forcing[cell] |= forcing[striker];
            }
        }
        for &[from, to] in &self.bridges {
            self.forcing[usize::from(to)] |= struck[usize::from(from)];
        }
        self.depth += 1;
        self.forcing != forcing || self.struck != struck
    }

    /// The first candidate whose truth, or falsehood, leads to its opposite at this depth.
    pub fn first_refuted(&self) -> Option<Candidate> {
        let by_cell = self.forcing.iter().zip(&self.struck_at_once);
        let refuted =
            by_cell.fold(BitSet::EMPTY, |all, (&forcing, &struck)| all | forcing & struck);
        let first_false = self.census.wrong[refuted.numbers().next()?];
        // A chain that ends in its own link can as well be read from that link's true end.
        let true_ends = self.links.iter().filter_map(|link| {
            let mut own = BitSet::EMPTY;
            own.flip(link.number.into());
            let cell = usize::from(link.cell);
            (!(self.forcing[cell] & own).is_empty()).then(|| self.census.position.answer(cell))
        });
        true_ends.chain([first_false]).min()
    }
}
