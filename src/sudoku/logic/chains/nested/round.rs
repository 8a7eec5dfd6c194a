//! What one look for inner chains has found.

use std::ops::Range;

use crate::bits::BitSet;
use crate::sudoku::logic::argument::{Argument, Fact};
use crate::sudoku::logic::chains::strand::{Cause, Node, Weight};
use crate::sudoku::logic::groups::{Candidate, Group};
use crate::sudoku::logic::position::Position;

pub(in crate::sudoku::logic) type Groups = BitSet<{ 324_usize.div_ceil(64) }>;

pub(super) struct Chain {
    pub argument: Argument,
    pub weight: Weight,
    /// It rests on all that the outer chain has struck from these.
    pub groups: Groups,
    /// Its stretch of the round's victims.
    victims: Range<usize>,
}

/// Chains in the order in which they strike, each with the victims that no earlier one has.
#[derive(Default)]
pub(super) struct Round {
    pub chains: Vec<Chain>,
    victims: Vec<Candidate>,
}

impl Round {
    pub fn victims(&self, chain: &Chain) -> &[Candidate] {
        &self.victims[chain.victims.clone()]
    }

    /// Adds a chain after its victims.
    pub fn push(
        &mut self,
        victims: impl Iterator<Item = Candidate>,
        argument: Argument,
        size: u32,
        Footprint { identity, groups }: Footprint,
    ) {
        let first = self.victims.len();
        self.victims.extend(victims);
        let (weight, victims) = (Weight { identity, size }, first..self.victims.len());
        self.chains.push(Chain { argument, weight, groups, victims });
    }
}

/// The candidates that a conclusion strikes. An inner chain places nothing itself: a candidate
/// that it finds true only clears its cell.
pub(super) fn victims_of(
    position: &Position,
    conclusion: Fact,
) -> impl Iterator<Item = Candidate> + Clone + use<> {
    let (cell, bit) = conclusion.candidate().seats()[0];
    cell.members(if conclusion.holds() { position.options[cell] & !bit } else { bit })
}

/// What a chain is made of, collected fact by fact.
pub(super) struct Footprint {
    identity: u64,
    groups: Groups,
}

impl Footprint {
    pub const EMPTY: Self = Self { identity: 0, groups: Groups::EMPTY };

    /// Starts a strand that ends in `fact`. Its facts may then come in any order.
    pub fn start(&mut self, fact: Fact) {
        self.identity = scatter(self.identity ^ fact.index() as u64);
    }

    pub fn add_fact(&mut self, fact: Fact) {
        self.identity = self.identity.wrapping_add(scatter(!fact.index() as u64));
    }

    pub fn add_group(&mut self, group: Group) {
        self.groups.insert(group.index());
    }

    pub fn add(&mut self, node: Node) {
        self.add_fact(node.fact);
        if let Cause::LastOf(group) = node.cause {
            self.add_group(group);
        }
    }
}

/// Two rounds of multiplying and folding, after which sums of different values hardly ever meet.
fn scatter(value: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let value = value.wrapping_add(ODD).wrapping_mul(ODD);
    let value = (value ^ value >> 32).wrapping_mul(ODD);
    value ^ value >> 29
}
