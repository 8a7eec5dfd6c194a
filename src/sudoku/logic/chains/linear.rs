//! Forcing chains and cycles: static chains of one strand.

use super::web::{Census, Web};
use super::{chain_step, cycles, tenths_for_size};
use crate::sudoku::logic::argument::{Argument, ChainRules, Fact};
use crate::sudoku::logic::deduction::{Deduction, Effect};
use crate::sudoku::logic::groups::Candidate;
use crate::sudoku::logic::position::Position;
use crate::sudoku::logic::technique::Technique;

/// Each set of rules, with the names of its cycles and of its forcing chains.
pub(super) const FAMILIES: [(ChainRules, Technique, Option<Technique>); 3] = [
    (ChainRules::OneDigit, Technique::XCycle, Some(Technique::XChain)),
    (ChainRules::CellLinks, Technique::YCycle, None),
    (ChainRules::Static, Technique::Cycle, Some(Technique::ForcingChain)),
];

/// A cycle passes through each cell once at most.
const MOST_LINKS: usize = 81;

/// Orders the chains: the least is taken.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    pub rating: f64,
    pub size: usize,
    pub family: usize,
    pub start: Candidate,
    pub is_forcing: bool,
}

/// The scale adds its tenths in floating point, where 6.6 + 0.1 is less than 6.5 + 0.2. That
/// decides between chains of one rating, and so which steps come later.
pub(super) fn rating(technique: Technique, size: usize) -> f64 {
    let added = (0..tenths_for_size(size)).fold(0.0, |sum, _| sum + 0.1);
    f64::from(technique.base_tenths()) / 10.0 + added
}

pub(in crate::sudoku::logic) fn find(position: &Position) -> Option<Deduction> {
    let wrong: Vec<_> = position.candidates().filter(|&c| !position.is_true(c)).collect();
    match wrong.len() {
        ..=128 => find_in(&Census::<2>::new(position, wrong)),
        129..=256 => find_in(&Census::<4>::new(position, wrong)),
        _ => find_in(&Census::<11>::new(position, wrong)),
    }
}

fn find_in<const WORDS: usize>(census: &Census<WORDS>) -> Option<Deduction> {
    let mut best: Option<(Rank, Deduction)> = None;
    for (family, (rules, cycle_name, chain_name)) in FAMILIES.into_iter().enumerate() {
        let may_win = |best: &Option<(Rank, _)>, size| {
            let rating = rating(cycle_name, size);
            best.as_ref().is_none_or(|(best, _)| (rating, size) <= (best.rating, best.size))
        };
        let offer = |best: &mut Option<(Rank, _)>, name, size, start, effect, argument| {
            let is_forcing = name != cycle_name;
            let rank = Rank { rating: rating(name, size), size, family, start, is_forcing };
            if best.as_ref().is_none_or(|(best, _)| rank < *best) {
                *best = Some((rank, chain_step(name, size, effect, argument)));
            }
        };
        if !may_win(&best, 4) {
            continue;
        }
        // A cycle's victim has a forcing chain with no more links. Without one, there is no cycle.
        let mut web = Web::new(census, rules);
        let refuted = loop {
            let refuted = web.first_refuted();
            if refuted.is_some() || !may_win(&best, 2 * web.depth + 2) || !web.deepen() {
                break refuted;
            }
        };
        let Some(refuted) = refuted else { continue };
        if let Some(name) = chain_name {
            let conclusion = Fact::of(census.position, refuted);
            let argument = Argument::Refutation { rules, assumption: conclusion.opposite() };
            offer(&mut best, name, 2 * web.depth + 2, refuted, conclusion.into(), argument);
        }
        let most_links =
            (web.depth..=MOST_LINKS).take_while(|links| may_win(&best, 2 * links)).last();
        let Some(most_links) = most_links else { continue };
        let tie = (rating(cycle_name, 2 * most_links), 2 * most_links, family);
        let rival = best.as_ref().filter(|(best, _)| (best.rating, best.size, best.family) == tie);
        let last_start = rival.map(|(best, _)| best.start);
        if let Some(cycle) = cycles::smallest(&mut web, rules, most_links, last_start) {
            let (size, start) = (cycle.ring.len(), cycle.ring[0]);
            let (effect, argument) = (Effect::Strike(cycle.victims), Argument::Cycle(cycle.ring));
            offer(&mut best, cycle_name, size, start, effect, argument);
        }
    }
    best.map(|(_, step)| step)
}
