//! An automaton, unrolled over its cells and with equal futures merged.
//!
//! Each layer's states lead to the next one's, and every path from the start to the end spells
//! digits that the automaton accepts. A candidate that lies on no such path can be struck.

use std::cell::RefCell;
use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::sudoku::rules::{Automaton, MAX_SIDE, State};

/// The diagrams that a thread keeps. Few puzzles have ten different ones.
const MOST_KEPT: usize = 256;

/// The state that has no way on, and the one after the last cell.
const DEAD: u16 = 0;
pub(super) const END: u16 = 1;

pub(super) struct Diagram {
    pub start: u16,
    /// For each state, the others that it leads to, each with the digits that do.
    states: Vec<SmallVec<[(u16, u16); 4]>>,
}

/// One step of a path: any of these `digits` in the cell `at`.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u16,
    pub to: u16,
    pub at: u16,
    pub digits: u16,
}

/// Room for following a diagram.
#[derive(Default)]
pub(super) struct Trace {
    /// The edges that the candidates allow, in order from the start.
    edges: Vec<Edge>,
    reached: Vec<u16>,
    /// For each state: first whether it is reached, and then whether it leads to the end.
    marks: Vec<bool>,
    /// For each cell, the digits that lie on a path.
    pub supported: Vec<u16>,
}

impl Diagram {
    pub fn of(automaton: Automaton, side: usize, length: usize) -> Arc<Self> {
        type Kept = HashMap<(Automaton, usize, usize), Arc<Diagram>>;
        thread_local!(static KEPT: RefCell<Kept> = RefCell::default());
        KEPT.with_borrow_mut(|kept| {
            if kept.len() == MOST_KEPT {
                kept.clear();
            }
            kept.entry((automaton, side, length))
                .or_insert_with(|| Arc::new(Self::new(automaton, side, length)))
                .clone()
        })
    }

    fn new(automaton: Automaton, side: usize, length: usize) -> Self {
        // Forwards: each layer's states, as rows of places in the next layer.
        let (mut layers, mut states) = (Vec::new(), vec![State::default()]);
        for at in 0..length {
            let (mut places, mut below) = (HashMap::new(), Vec::new());
            let mut step = |state, digit: usize| {
                let next = (digit < side)
                    .then(|| automaton.step(side, length, at, state, digit as i32 + 1))??;
                Some(*places.entry(next).or_insert_with(|| {
                    below.push(next);
                    below.len() - 1
                }))
            };
            let rows: Vec<[_; MAX_SIDE]> = states
                .iter()
                .map(|&state| std::array::from_fn(|digit| step(state, digit)))
                .collect();
            layers.push(rows);
            states = below;
        }
        // Backwards: equal rows get one number.
        let mut numbers: Vec<_> = states
            .iter()
            .map(|&state| if automaton.accepts(side, state) { END } else { DEAD })
            .collect();
        let (mut states, mut known) =
            (vec![SmallVec::new(); 2], HashMap::<_, _>::from_iter([([DEAD; MAX_SIDE], DEAD)]));
        for rows in layers.iter().rev() {
            let number = |row: &[Option<usize>; MAX_SIDE]| {
                let row = row.map(|place| place.map_or(DEAD, |place| numbers[place]));
                *known.entry(row).or_insert_with(|| {
                    let digits = |to| {
                        row.iter().rev().fold(0, |digits, &own| digits << 1 | u16::from(own == to))
                    };
                    let targets = row
                        .iter()
                        .enumerate()
                        .filter(|&(at, to)| *to != DEAD && !row[..at].contains(to));
                    states.push(targets.map(|(_, &to)| (to, digits(to))).collect());
                    u16::try_from(states.len() - 1)
                        .expect("the limits on a rule's cells bound its states")
                })
            };
            numbers = rows.iter().map(number).collect();
        }
        Self { start: numbers[0], states }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Finds the paths that keep to these `candidates` of its cells.
    pub fn follow(
        &self,
        candidates: impl Iterator<Item = u16>,
        Trace { edges, reached, marks, supported }: &mut Trace,
    ) {
        edges.clear();
        reached.clear();
        supported.clear();
        marks.clear();
        marks.resize(self.len(), false);
        reached.push(self.start);
        let mut layer = 0..1;
        for (at, mask) in (0..).zip(candidates) {
            for index in layer.clone() {
                let from = reached[index];
                // Whether an edge is allowed is hard to predict, so each is written and perhaps dropped.
                for &(to, digits) in &self.states[usize::from(from)] {
                    let (digits, mark) = (digits & mask, &mut marks[usize::from(to)]);
                    edges.push(Edge { from, to, at, digits });
                    edges.truncate(edges.len() - usize::from(digits == 0));
                    reached.push(to);
                    reached.truncate(reached.len() - usize::from((digits == 0) | *mark));
                    *mark |= digits != 0;
                }
            }
            layer = layer.end..reached.len();
            supported.push(0);
        }
        marks.fill(false);
        marks[usize::from(END)] = true;
        for edge in edges.iter().rev() {
            let leads = marks[usize::from(edge.to)];
            marks[usize::from(edge.from)] |= leads;
            supported[usize::from(edge.at)] |= u16::from(leads) * edge.digits;
        }
    }
}

impl Trace {
    /// The edges of the paths that were found.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.edges.iter().copied().filter(|edge| self.marks[usize::from(edge.to)])
    }
}
