//! What one assumption led to: its facts in the order found, and what each rests on.

use crate::bits::BitSet;
use crate::sudoku::logic::argument::Fact;
use crate::sudoku::logic::groups::Group;

/// A set of nodes. A dynamic strand has one for each candidate at most, and one for a contradiction.
pub(super) type Nodes = BitSet<{ 730_usize.div_ceil(64) }>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::sudoku::logic) enum Cause {
    Assumed,
    /// The true candidate of this node shares a group with it.
    StruckBy(u16),
    /// The other members of this group are false.
    LastOf(Group),
    /// It is a victim of the lock with this number.
    Locked(u16),
    /// It is a victim of the inner chain with this number.
    Chained(u16),
}

#[derive(Clone, Copy)]
pub(in crate::sudoku::logic) struct Node {
    pub fact: Fact,
    pub cause: Cause,
    /// The number of facts that it rests on, with itself. Those of inner chains are not counted.
    pub size: u16,
    /// In a dynamic strand, those facts are itself and this entry of `supports`. In a static one,
    /// this is the node before.
    pub(super) support: u16,
}

/// What an inner chain adds to the size of an argument. One that comes twice counts once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weight {
    /// A hash of its facts.
    pub identity: u64,
    pub size: u32,
}

#[derive(Clone)]
pub(in crate::sudoku::logic) struct Strand {
    pub nodes: Vec<Node>,
    /// Two nodes with opposite facts, which end a dynamic strand.
    pub contradiction: Option<[usize; 2]>,
    /// Empty if it is static.
    pub(super) supports: Vec<Nodes>,
    pub(super) inner_chains: Vec<Weight>,
    /// The victims of inner chains.
    pub(super) chained: Nodes,
}

impl Strand {
    pub(super) fn new() -> Self {
        Self {
            nodes: Vec::with_capacity(256),
            contradiction: None,
            supports: Vec::new(),
            inner_chains: Vec::new(),
            chained: Nodes::EMPTY,
        }
    }

    /// The nodes, less the one that made a contradiction.
    pub(super) fn sound_nodes(&self) -> &[Node] {
        &self.nodes[..self.nodes.len() - usize::from(self.contradiction.is_some())]
    }

    /// The way from a node of a static strand back to the assumption.
    pub(super) fn way_back(&self, at: usize) -> impl Iterator<Item = Node> {
        let before = |node: &Node| (node.size > 1).then(|| self.nodes[usize::from(node.support)]);
        std::iter::successors(Some(self.nodes[at]), before)
    }

    /// Gives `visit` a node and all that it rests on.
    pub(super) fn for_each_under(&self, at: usize, mut visit: impl FnMut(Node)) {
        match self.supports.is_empty() {
            true => self.way_back(at).for_each(visit),
            false => self.under(at).numbers().for_each(|at| visit(self.nodes[at])),
        }
    }

    /// A node of a dynamic strand, and all that it rests on.
    pub(in crate::sudoku::logic) fn under(&self, at: usize) -> Nodes {
        let mut under = self.supports[usize::from(self.nodes[at].support)];
        under.insert(at);
        under
    }

    /// The inner chains that a node rests on, once each.
    pub(super) fn chains_under(&self, at: usize) -> impl Iterator<Item = Weight> {
        let victims = match self.inner_chains.is_empty() {
            true => Nodes::EMPTY,
            false => self.under(at) & self.chained,
        };
        // The victims of one chain are neighbours.
        let mut last = None;
        victims.numbers().filter_map(move |at| match self.nodes[at].cause {
            Cause::Chained(number) if last.replace(number) != Some(number) => {
                Some(self.inner_chains[usize::from(number)])
            }
            _ => None,
        })
    }

    /// The size of a node, with that of its inner chains.
    pub(super) fn whole_size(&self, at: usize) -> u32 {
        self.chains_under(at).fold(self.nodes[at].size.into(), |sum, chain| sum + chain.size)
    }
}
