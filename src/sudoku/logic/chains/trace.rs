//! Follows one assumption, breadth first, and keeps why each fact holds.
//!
//! The order of the facts decides which chains are found, and so the rating: a true candidate
//! strikes in its cell, box, row and column, and is followed before any waiting false one.

use super::strand::{Cause, Node, Nodes, Strand, Weight};
use crate::sudoku::logic::argument::{ChainRules, Fact};
use crate::sudoku::logic::fish::find_fish;
use crate::sudoku::logic::groups::{Candidate, is_single, lowest};
use crate::sudoku::logic::intersections::find_locks;
use crate::sudoku::logic::lock::Lock;
use crate::sudoku::logic::position::{Changes, Options, Position};
use crate::sudoku::logic::subsets::{find_hidden, find_naked, units_with};

const ABSENT: u16 = u16::MAX;

pub(in crate::sudoku::logic) struct Trace<'a> {
    pub position: &'a Position,
    rules: ChainRules,
    pub strand: Strand,
    pub locks: Vec<Lock>,
    node_of: [u16; 2 * 729],
    /// The candidates that no node calls false.
    unstruck: Options,
    /// Those, and the false ones that have yet to be followed.
    pub left: Options,
    size_limit: u16,
    /// The nodes from here on are all too large to lead to anything within the limit.
    useful: usize,
    /// The nodes before this one have been followed.
    next: usize,
    /// For each kind of lock, what has changed since it was last looked for.
    unseen: [Changes; 4],
}

impl<'a> Trace<'a> {
    pub fn new(position: &'a Position, rules: ChainRules) -> Self {
        Self {
            position,
            rules,
            strand: Strand::new(),
            locks: Vec::new(),
            node_of: [ABSENT; 2 * 729],
            unstruck: position.options,
            left: position.options,
            size_limit: 0,
            useful: 0,
            next: 0,
            unseen: Default::default(),
        }
    }

    /// Finds all facts up to `size_limit` that follow from `assumption`, and maybe larger ones.
    /// Under nested rules it goes as far as it can without an inner chain.
    pub fn follow(&mut self, assumption: Fact, size_limit: usize) {
        self.start(assumption, size_limit);
        match self.rules.is_dynamic() {
            true => self.strike_assumed::<true>().and_then(|()| self.spread::<true>(None)),
            false => self.strike_assumed::<false>().and_then(|()| self.spread::<false>(None)),
        };
    }

    /// The end of the first static chain from `assumption` to its opposite.
    pub fn refute(&mut self, assumption: Fact) -> Option<usize> {
        self.start(assumption, usize::MAX);
        self.strike_assumed::<false>();
        self.spread::<false>(Some(assumption.opposite()));
        self.find(assumption.opposite())
    }

    /// Adds the victims of an inner chain, which holds now that the `obstacles` are false.
    pub(super) fn strike_by_chain(
        &mut self,
        weight: Weight,
        obstacles: impl Iterator<Item = Candidate>,
        victims: &[Candidate],
    ) {
        let cause = Cause::Chained(self.strand.inner_chains.len() as u16);
        self.strand.inner_chains.push(weight);
        let (support, size) = self.join_supports(obstacles);
        for &victim in victims {
            self.strand.chained.insert(self.strand.nodes.len());
            self.add(Node { fact: Fact::new(victim, false), cause, size, support });
        }
    }

    /// Follows what inner chains have struck.
    pub fn go_on(&mut self) {
        self.spread::<true>(None);
    }

    fn start(&mut self, assumption: Fact, size_limit: usize) {
        let strand = &mut self.strand;
        for node in strand.nodes.drain(..) {
            self.node_of[node.fact.index()] = ABSENT;
        }
        (strand.contradiction, self.useful, self.next) = (None, 0, 0);
        (self.unstruck, self.size_limit) =
            (self.position.options, u16::try_from(size_limit).unwrap_or(u16::MAX));
        if self.rules.is_dynamic() {
            strand.supports.clear();
            strand.supports.push(Nodes::EMPTY);
            self.left = self.position.options;
        }
        if self.rules.has_locks() {
            self.locks.clear();
            strand.inner_chains.clear();
            (strand.chained, self.unseen) = (Nodes::EMPTY, Default::default());
            // A lock may rest on small facts alone, however late it comes.
            self.size_limit = u16::MAX;
        }
        self.add(Node { fact: assumption, cause: Cause::Assumed, size: 1, support: 0 });
    }

    fn strike_assumed<const DYNAMIC: bool>(&mut self) -> Option<()> {
        if self.strand.nodes[0].fact.holds() { self.strike_rivals::<DYNAMIC>(0) } else { Some(()) }
    }

    /// Stops with `None` at a contradiction. A static trace also stops once it has `goal`.
    fn spread<const DYNAMIC: bool>(&mut self, goal: Option<Fact>) -> Option<()> {
        let (mut next, has_locks) = (self.next, DYNAMIC && self.rules.has_locks());
        loop {
            let mut changes = Changes::default();
            while next < self.useful {
                let fact = self.strand.nodes[next].fact;
                if !fact.holds() {
                    let first_forced = self.strand.nodes.len();
                    self.force_last_members::<DYNAMIC>(next)?;
                    for forced in first_forced..self.strand.nodes.len() {
                        self.strike_rivals::<DYNAMIC>(forced)?;
                    }
                    if has_locks {
                        changes.note(fact.candidate());
                    }
                    if !DYNAMIC && goal.is_some_and(|goal| self.find(goal).is_some()) {
                        return Some(());
                    }
                }
                next += 1;
            }
            if !has_locks || !self.strike_by_locks(changes) {
                self.next = next;
                return Some(());
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, node: Node) {
        self.node_of[node.fact.index()] = self.strand.nodes.len() as u16;
        self.strand.nodes.push(node);
        if !node.fact.holds() {
            self.unstruck.strike(node.fact.candidate());
        }
        if node.size < self.size_limit {
            self.useful = self.strand.nodes.len();
        }
    }

    /// Like `add`, but `None` if a dynamic trace knows the opposite.
    #[inline(always)]
    fn conclude<const DYNAMIC: bool>(&mut self, node: Node) -> Option<()> {
        self.add(node);
        if DYNAMIC && let Some(opposite) = self.find(node.fact.opposite()) {
            self.strand.contradiction = Some([opposite, self.strand.nodes.len() - 1]);
            return None;
        }
        Some(())
    }

    #[inline(always)]
    fn strike_rivals<const DYNAMIC: bool>(&mut self, at: usize) -> Option<()> {
        let Node { fact, size, support, .. } = self.strand.nodes[at];
        if DYNAMIC {
            self.strand.supports[usize::from(support)].insert(at);
        }
        let (cause, support) =
            (Cause::StruckBy(at as u16), if DYNAMIC { support } else { at as u16 });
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
        let Node { fact, size, .. } = self.strand.nodes[at];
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
                    Node { fact, cause: Cause::LastOf(group), size: size + 1, support: at as u16 };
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
        let mut joined = Nodes::EMPTY;
        for candidate in struck {
            let at = usize::from(self.node_of[Fact::new(candidate, false).index()]);
            joined |= self.strand.supports[usize::from(self.strand.nodes[at].support)];
            joined.insert(at);
        }
        let used = &joined.0[..self.strand.nodes.len().div_ceil(64)];
        let size = used.iter().map(|word| word.count_ones() as u16).sum::<u16>() + 1;
        self.strand.supports.push(joined);
        (self.strand.supports.len() as u16 - 1, size)
    }

    /// Adds the victims of all locks of the first kind that has any, and says if there was one.
    fn strike_by_locks(&mut self, changes: Changes) -> bool {
        let (position, left, known) = (self.position, &self.left, self.locks.len());
        let locks = &mut self.locks;
        self.unseen.iter_mut().for_each(|unseen| unseen.add(changes));
        for (kind, unseen) in self.unseen.iter_mut().enumerate() {
            let changes = std::mem::take(unseen);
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
        let nodes = self.strand.nodes.len();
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
        self.strand.nodes.len() > nodes
    }

    /// The node with this fact.
    pub fn find(&self, fact: Fact) -> Option<usize> {
        Some(self.node_of[fact.index()]).filter(|&at| at != ABSENT).map(usize::from)
    }
}
