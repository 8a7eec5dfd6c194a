//! What each candidate strikes through static chains, for all candidates at once.
//!
//! Only a candidate with a link can be forced, so the chains are closed among those few first.

use super::numbering::Numbering;
use crate::bits::BitSet;
use crate::sudoku::logic::groups::{Group, lowest};
use crate::sudoku::logic::position::Position;

pub(super) struct Links<const WORDS: usize> {
    /// The candidates that have a link.
    pub linked: BitSet<WORDS>,
    /// For each candidate, what is struck if it is true.
    pub struck_if_true: Vec<BitSet<WORDS>>,
    /// And if it is false.
    pub struck_if_false: Vec<BitSet<WORDS>>,
    /// For each candidate, the other ends of its links.
    pub partners: Vec<BitSet<WORDS>>,
    /// The candidates that strike themselves.
    pub refuted: BitSet<WORDS>,
}

impl<const WORDS: usize> Links<WORDS> {
    pub fn new(numbering: &Numbering<WORDS>, position: &Position, open: BitSet<WORDS>) -> Self {
        let (mut linked, mut partners) =
            (BitSet::EMPTY, vec![BitSet::EMPTY; numbering.rivals.len()]);
        let (mut pairs, mut found) = ([Group::default(); 324], 0);
        for group in (0..324).map(Group::at) {
            pairs[found] = group;
            found += usize::from(position.size(group) == 2);
        }
        let mut struck_if_true: Vec<_> = numbering.rivals.iter().map(|&all| all & open).collect();
        let mut links = Vec::with_capacity(2 * found);
        for &group in &pairs[..found] {
            let mask = position.options[group];
            let [a, b] = [mask, mask & (mask - 1)].map(|at| numbering.of(group.member(lowest(at))));
            if !partners[a].contains(b) {
                for (from, to) in [(a, b), (b, a)] {
                    linked.insert(from);
                    partners[from].insert(to);
                    links.push((from, to));
                }
            }
        }
        // If `from` is false, `to` is true, and strikes `next`, whose being false strikes more.
        let (mut struck_if_false, mut edges) = (vec![BitSet::EMPTY; partners.len()], Vec::new());
        for &(from, to) in &links {
            struck_if_false[from] |= struck_if_true[to];
        }
        edges.reserve(4 * links.len());
        for from in linked.numbers() {
            let onward = (struck_if_false[from] & linked).numbers().filter(|&next| next != from);
            edges.extend(onward.map(|next| (from, next)));
        }
        loop {
            let mut gained = BitSet::EMPTY;
            for &(from, next) in &edges {
                let more = struck_if_false[next];
                gained |= more.without(struck_if_false[from]);
                struck_if_false[from] |= more;
            }
            if gained.is_empty() {
                break;
            }
            edges.reverse();
        }
        let mut refuted = BitSet::EMPTY;
        for number in open.numbers() {
            let at_once = struck_if_true[number];
            let onward = (at_once & linked).numbers().map(|next| struck_if_false[next]);
            struck_if_true[number] = onward.fold(at_once, |all, more| all | more);
            if struck_if_true[number].contains(number) {
                refuted.insert(number);
            }
        }
        Self { linked, struck_if_true, struck_if_false, partners, refuted }
    }
}
