//! Follows one assumption, breadth first, and keeps why each fact holds.
//!
//! The order of the facts decides which chains are found, and so the rating: a true candidate
//! strikes in its cell, box, row and column, and is followed before any waiting false one.

use crate::sudoku::logic::argument::{Fact, Rules};
use crate::sudoku::logic::fish::find_fish;
use crate::sudoku::logic::groups::{Candidate, Group, count, is_single, lowest};
use crate::sudoku::logic::intersections::find_locks;
use crate::sudoku::logic::lock::Lock;
use crate::sudoku::logic::position::{Changes, Options, Position};
use crate::sudoku::logic::subsets::{find_hidden, find_naked, units_with};

/// A set of nodes. A dynamic trace has one for each candidate at most, and one for a contradiction.
type Nodes = [u64; 730_usize.div_ceil(64)];

const ABSENT: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::sudoku::logic) enum Cause {
    Assumed,
    /// The true candidate of this node shares a group with it.
    StruckBy(u16),
    /// The other members of this group are false.
    LastOf(Group),
    /// It is a victim of the lock with this number.
    Locked(u16),
}

#[derive(Clone, Copy)]
pub(in crate::sudoku::logic) struct Node {
    pub fact: Fact,
    pub cause: Cause,
    /// The number of facts that it rests on, with itself.
    pub size: u16,
    /// In a dynamic trace, those facts are itself and this entry of `supports`.
    support: u16,
}

pub(in crate::sudoku::logic) struct Trace<'a> {
    position: &'a Position,
    rules: Rules,
    pub nodes: Vec<Node>,
    /// Two nodes with opposite facts, which end a dynamic trace.
    pub contradiction: Option<[usize; 2]>,
    pub locks: Vec<Lock>,
    node_of: [u16; 2 * 729],
    /// The candidates that no node calls false.
    unstruck: Options,
    /// Those, and the false ones that have yet to be followed.
    left: Options,
    supports: Vec<Nodes>,
    size_limit: u16,
    /// The nodes from here on are all too large to lead to anything within the limit.
    useful: usize,
}

impl<'a> Trace<'a> {
    pub fn new(position: &'a Position, rules: Rules) -> Self {
        Self {
            position,
            rules,
            nodes: Vec::with_capacity(256),
            contradiction: None,
            locks: Vec::new(),
            node_of: [ABSENT; 2 * 729],
            unstruck: position.options,
            left: position.options,
            supports: Vec::new(),
            size_limit: 0,
            useful: 0,
        }
    }

    /// Finds all facts up to `size_limit` that follow from `assumption`, and maybe larger ones.
    pub fn follow(&mut self, assumption: Fact, size_limit: usize) {
        for node in self.nodes.drain(..) {
            self.node_of[node.fact.index()] = ABSENT;
        }
        self.locks.clear();
        self.supports.clear();
        self.supports.push(Nodes::default());
        (self.unstruck, self.left) = (self.position.options, self.position.options);
        (self.contradiction, self.useful) = (None, 0);
        // A lock may rest on small facts alone, however late it comes.
        let unlimited = self.rules == Rules::DynamicPlus;
        self.size_limit = u16::try_from(size_limit).ok().filter(|_| !unlimited).unwrap_or(u16::MAX);
        self.add(Node { fact: assumption, cause: Cause::Assumed, size: 1, support: 0 });
        match self.rules.is_dynamic() {
            true => self.spread::<true>(),
            false => self.spread::<false>(),
        };
    }

    /// Stops with `None` at a contradiction.
    fn spread<const DYNAMIC: bool>(&mut self) -> Option<()> {
        if self.nodes[0].fact.holds() {
            self.strike_rivals::<DYNAMIC>(0)?;
        }
        let (mut next, mut changes) = (0, Changes::default());
        loop {
            while next < self.useful {
                if !self.nodes[next].fact.holds() {
                    let first_forced = self.nodes.len();
                    self.force_last_members::<DYNAMIC>(next)?;
                    for forced in first_forced..self.nodes.len() {
                        self.strike_rivals::<DYNAMIC>(forced)?;
                    }
                    if DYNAMIC && self.rules == Rules::DynamicPlus {
                        changes.note(self.nodes[next].fact.candidate());
                    }
                }
                next += 1;
            }
            if self.rules != Rules::DynamicPlus || !self.strike_by_locks(changes) {
                return Some(());
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, node: Node) {
        self.node_of[node.fact.index()] = self.nodes.len() as u16;
        self.nodes.push(node);
        if !node.fact.holds() {
            self.unstruck.strike(node.fact.candidate());
        }
        if node.size < self.size_limit {
            self.useful = self.nodes.len();
        }
    }

    /// Like `add`, but `None` if a dynamic trace knows the opposite.
    #[inline(always)]
    fn conclude<const DYNAMIC: bool>(&mut self, node: Node) -> Option<()> {
        self.add(node);
        if DYNAMIC && let Some(opposite) = self.find(node.fact.opposite()) {
            self.contradiction = Some([opposite, self.nodes.len() - 1]);
            return None;
        }
        Some(())
    }

    #[inline(always)]
    fn strike_rivals<const DYNAMIC: bool>(&mut self, at: usize) -> Option<()> {
        let Node { fact, size, support, .. } = self.nodes[at];
        if DYNAMIC {
            self.supports[usize::from(support)][at / 64] |= 1 << (at % 64);
        }
        let cause = Cause::StruckBy(at as u16);
        for &(group, bit) in &fact.candidate().seats()[self.rules.striking_seats()] {
            for rival in group.members(self.unstruck[group] & !bit) {
                let fact = Fact::new(rival, false);
                self.conclude::<DYNAMIC>(Node { fact, cause, size: size + 1, support })?;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn force_last_members<const DYNAMIC: bool>(&mut self, at: usize) -> Option<()> {
        let Node { fact, size, .. } = self.nodes[at];
        for &(group, bit) in &fact.candidate().seats()[self.rules.forcing_seats()] {
            let others = self.left[group] & !bit;
            if DYNAMIC {
                self.left.0[group.index()] = others;
            }
            if !is_single(others) {
                continue;
            }
            let fact = Fact::new(group.member(lowest(others)), true);
            if self.find(fact).is_none() {
                let mut node =
                    Node { fact, cause: Cause::LastOf(group), size: size + 1, support: 0 };
                if DYNAMIC {
                    let struck = group.members(self.position.options[group] & !others);
                    (node.support, node.size) = self.join_supports(struck);
                }
                self.conclude::<DYNAMIC>(node)?;
            }
        }
        Some(())
    }

    /// The support and size of a fact that rests on these candidates being false.
    #[inline(always)]
    fn join_supports(&mut self, struck: impl Iterator<Item = Candidate>) -> (u16, u16) {
        let mut joined = Nodes::default();
        for candidate in struck {
            let at = usize::from(self.node_of[Fact::new(candidate, false).index()]);
            let support = &self.supports[usize::from(self.nodes[at].support)];
            joined.iter_mut().zip(support).for_each(|(joined, word)| *joined |= word);
            joined[at / 64] |= 1 << (at % 64);
        }
        let used = &joined[..self.nodes.len().div_ceil(64)];
        let size = used.iter().map(|word| word.count_ones() as u16).sum::<u16>() + 1;
        self.supports.push(joined);
        (self.supports.len() as u16 - 1, size)
    }

    /// Adds the victims of all locks of the first kind that has any, and says if there was one.
    fn strike_by_locks(&mut self, changes: Changes) -> bool {
        let (position, left, known) = (self.position, &self.left, self.locks.len());
        let locks = &mut self.locks;
        for kind in 0..4 {
            let mut keep = |lock| {
                locks.push(lock);
                None::<()>
            };
            match kind {
                0 => find_locks(left, changes, |lock, _| keep(lock)),
                1 => units_with(5, position, changes)
                    .find_map(|unit| find_hidden(left, unit, 2, |lock, _| keep(lock))),
                2 => units_with(4, position, changes)
                    .find_map(|unit| find_naked(left, unit, 2, &mut keep)),
                _ => find_fish(left, changes, 2, keep),
            };
            if locks.len() > known {
                break;
            }
        }
        let nodes = self.nodes.len();
        for number in known..self.locks.len() {
            let lock = self.locks[number];
            let victims = lock.victims(&self.unstruck);
            if !victims.is_empty() {
                let (support, size) = self.join_supports(lock.obstacles(&position.options));
                for victim in victims {
                    let (fact, cause) = (Fact::new(victim, false), Cause::Locked(number as u16));
                    self.add(Node { fact, cause, size, support });
                }
            }
        }
        self.nodes.len() > nodes
    }

    /// The node with this fact.
    pub fn find(&self, fact: Fact) -> Option<usize> {
        Some(self.node_of[fact.index()]).filter(|&at| at != ABSENT).map(usize::from)
    }

    /// The nodes that a node follows from at once.
    pub fn premises(&self, at: usize) -> Vec<usize> {
        let (node, options) = (self.nodes[at], &self.position.options);
        let node_of_struck = |candidate| self.find(Fact::new(candidate, false));
        match node.cause {
            Cause::Assumed => Vec::new(),
            Cause::StruckBy(premise) => vec![premise.into()],
            Cause::LastOf(group) => {
                let others = options.members(group).filter(|&other| other != node.fact.candidate());
                others.filter_map(node_of_struck).collect()
            }
            Cause::Locked(number) => self.locks[usize::from(number)]
                .obstacles(options)
                .filter_map(node_of_struck)
                .collect(),
        }
    }

    /// The node before this one in a static chain.
    pub fn previous(&self, at: usize) -> Option<usize> {
        let node = self.nodes[at];
        match node.cause {
            Cause::StruckBy(premise) => Some(premise.into()),
            Cause::LastOf(group) => {
                debug_assert_eq!(count(self.position.options[group]), 2);
                let mut members = self.position.options.members(group);
                self.find(Fact::new(members.find(|&other| other != node.fact.candidate())?, false))
            }
            Cause::Assumed | Cause::Locked(_) => None,
        }
    }
}
