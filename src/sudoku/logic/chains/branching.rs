//! Nishio, multiple and dynamic chains: arguments with more than one strand.

use super::chain_step;
use super::splits::{self, Kind, Outline};
use super::trace::Trace;
use crate::sudoku::logic::argument::{Argument, ChainRules, Fact, Split};
use crate::sudoku::logic::deduction::Deduction;
use crate::sudoku::logic::groups::Candidate;
use crate::sudoku::logic::position::{Changes, Position};
use crate::sudoku::logic::technique::Technique;

/// The size of a fact that does not follow. Sums stop here too.
const NEVER: i16 = i16::MAX;

struct Assumptions<'a> {
    position: &'a Position,
    rules: ChainRules,
    trace: Trace<'a>,
    candidates: Vec<Candidate>,
    /// Each candidate's place in `candidates`.
    number: [u16; 729],
    /// A row for each assumption that has been followed: for each candidate, the size of the
    /// chain to what the solution says of it. No argument can end in anything else.
    sizes: Vec<i16>,
    row_of: [Option<u16>; 2 * 729],
    totals: Vec<i16>,
    best_rank: (i16, Kind),
    best: Option<Outline>,
}

pub(in crate::sudoku::logic) fn nishio(position: &Position, changes: Changes) -> Option<Deduction> {
    let mut trace = Trace::new(position, ChainRules::Nishio);
    let (mut limit, mut best) = (usize::MAX, None);
    for candidate in position.candidates().filter(|c| changes.digits() >> c.digit() & 1 != 0) {
        let assumption = Fact::of(position, candidate).opposite();
        trace.follow(assumption, limit);
        if let Some(size) = contradiction_size(&trace).filter(|&size| size < limit) {
            (limit, best) = (size, Some(assumption));
        }
    }
    Some(refutation(Technique::Nishio, ChainRules::Nishio, best?, limit))
}

/// The smallest argument by cases, or by contradiction if the rules are dynamic.
pub(in crate::sudoku::logic) fn find(position: &Position, rules: ChainRules) -> Option<Deduction> {
    let mut search = Assumptions::new(position, rules);
    if rules.is_dynamic() {
        search.try_contradictions();
    }
    search.try_splits();
    search.into_step()
}

fn contradiction_size(trace: &Trace) -> Option<usize> {
    Some(
        trace
            .strand
            .contradiction?
            .iter()
            .map(|&at| usize::from(trace.strand.nodes[at].size))
            .sum(),
    )
}

fn refutation(technique: Technique, rules: ChainRules, assumption: Fact, size: usize) -> Deduction {
    let argument = Argument::Refutation { rules, assumption };
    chain_step(technique, size, assumption.opposite().into(), argument)
}

impl<'a> Assumptions<'a> {
    fn new(position: &'a Position, rules: ChainRules) -> Self {
        let candidates: Vec<_> = position.candidates().collect();
        let mut number = [0; 729];
        for (at, candidate) in candidates.iter().enumerate() {
            number[candidate.index()] = at as u16;
        }
        Self {
            position,
            rules,
            trace: Trace::new(position, rules),
            number,
            sizes: Vec::with_capacity(candidates.len() * candidates.len()),
            row_of: [None; 2 * 729],
            totals: vec![0; candidates.len()],
            candidates,
            best_rank: (NEVER, Kind::TrueOrFalse),
            best: None,
        }
    }

    fn offer(&mut self, size: i16, kind: Kind, outline: Outline) {
        if (size, kind) < self.best_rank {
            (self.best_rank, self.best) = ((size, kind), Some(outline));
        }
    }

    fn try_contradictions(&mut self) {
        for at in 0..self.candidates.len() {
            let assumption = Fact::of(self.position, self.candidates[at]).opposite();
            self.row(assumption);
            if let Some(size) = contradiction_size(&self.trace) {
                self.offer(size as i16, Kind::Contradiction, Outline::Refutation(assumption));
            }
        }
    }

    fn try_splits(&mut self) {
        for split in splits::all(self.position, self.rules) {
            let size = self.add_up(split);
            self.offer(size, Kind::of(split), Outline::Cases(split));
        }
    }

    /// Fills `totals` with the size of the argument for each conclusion, and returns the least.
    fn add_up(&mut self, split: Split) -> i16 {
        self.totals.fill(0);
        for case in split.cases(self.position) {
            let row = self.row(case);
            for (total, size) in self.totals.iter_mut().zip(&self.sizes[row..]) {
                *total = total.saturating_add(*size);
            }
        }
        self.totals.iter().copied().fold(NEVER, i16::min)
    }

    /// Where the row of `assumption` starts in `sizes`.
    fn row(&mut self, assumption: Fact) -> usize {
        let width = self.candidates.len();
        if let Some(row) = self.row_of[assumption.index()] {
            return usize::from(row) * width;
        }
        let start = self.sizes.len();
        self.row_of[assumption.index()] = Some((start / width) as u16);
        self.sizes.resize(start + width, NEVER);
        // The other strands take one fact at least, or four if there are two of them.
        let others = if self.rules.is_dynamic() { 1 } else { 4 };
        self.trace.follow(assumption, (self.best_rank.0 - others) as usize);
        for node in self.trace.strand.sound_nodes() {
            let candidate = node.fact.candidate();
            if node.fact == Fact::of(self.position, candidate) {
                self.sizes[start + usize::from(self.number[candidate.index()])] = node.size as i16;
            }
        }
        start
    }

    fn into_step(mut self) -> Option<Deduction> {
        let (rules, (size, kind)) = (self.rules, self.best_rank);
        let technique = match (rules, kind) {
            (ChainRules::DynamicPlus, _) => Technique::DynamicChainsPlus,
            (ChainRules::Dynamic, _) => Technique::DynamicChains,
            (_, Kind::Cell) => Technique::CellForcingChains,
            _ => Technique::UnitForcingChains,
        };
        let split = match self.best? {
            Outline::Refutation(fact) => {
                return Some(refutation(technique, rules, fact, size as usize));
            }
            Outline::Cases(split) => split,
        };
        // Of equal conclusions: one that places, then the one that the first case reaches first.
        self.add_up(split);
        self.trace.follow(split.first_case(self.position), size as usize);
        let facts = self.trace.strand.nodes.iter().map(|node| node.fact);
        let conclusion = facts
            .filter(|&fact| fact == Fact::of(self.position, fact.candidate()))
            .filter(|fact| self.totals[usize::from(self.number[fact.candidate().index()])] == size)
            .min_by_key(|fact| !fact.holds())?;
        let argument = Argument::Cases { rules, split, conclusion };
        Some(chain_step(technique, size as usize, conclusion.into(), argument))
    }
}
