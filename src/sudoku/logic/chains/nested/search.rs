//! Follows assumptions round by round, and picks the smallest argument of a level.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::links::Links;
use super::memo::Memo;
use super::numbering::Numbering;
use super::round::{Chain, Round};
use super::survey::{Survey, contradiction_size};
use super::{Chains, chains_of, forcing};
use crate::Result;
use crate::bits::BitSet;
use crate::sudoku::logic::argument::{Argument, ChainRules, Fact};
use crate::sudoku::logic::chains::splits;
use crate::sudoku::logic::chains::trace::Trace;
use crate::sudoku::logic::groups::Group;
use crate::sudoku::logic::means::Means;
use crate::sudoku::logic::position::{Options, Position};

pub(super) struct Search<'a, const WORDS: usize> {
    position: &'a Position,
    pub numbering: Numbering<WORDS>,
    memo: &'a Memo,
    pub means: &'a Means<'a>,
}

impl<'a, const WORDS: usize> Search<'a, WORDS> {
    pub fn new(position: &'a Position, memo: &'a Memo, means: &'a Means<'a>) -> Self {
        Self { position, numbering: Numbering::new(position), memo, means }
    }

    /// The size, conclusion and outline of the smallest argument, unless it is larger than `limit`.
    pub fn smallest(&self, level: u8, limit: u32) -> Result<Option<(u32, Fact, Argument)>> {
        let (position, rules) = (self.position, ChainRules::Nested(level));
        let (mut survey, limit) =
            (Survey::new(&self.numbering, position, rules), AtomicU32::new(limit));
        let truths = position.candidates().map(|candidate| Fact::of(position, candidate));
        let is_a_case =
            |fact: &Fact| fact.holds() || position.size(Group::cell(fact.candidate().cell())) > 2;
        let truths: Vec<_> = truths.collect();
        // Only a false assumption can be refuted, and that limits how far the others are followed.
        let assumptions: Vec<_> = (truths.iter().map(|truth| truth.opposite()))
            .chain(truths.iter().copied().filter(is_a_case))
            .collect();
        let strands = self.means.spread(assumptions.len(), &|at| {
            let mut trace = Trace::new(position, rules);
            self.follow(&mut trace, level, assumptions[at], limit.load(Relaxed), &mut |_, _| {})?;
            limit.fetch_min(contradiction_size(&trace.strand).unwrap_or(u32::MAX), Relaxed);
            Ok(trace.strand)
        })?;
        strands.into_iter().for_each(|strand| _ = survey.add(strand));
        let splits = splits::all(position, rules).into_iter().enumerate();
        let limit = splits
            .fold(limit.into_inner(), |limit, (turn, split)| survey.weigh(split, turn, limit));
        Ok(survey.smallest().filter(|&(size, ..)| size <= limit))
    }

    /// Follows an assumption until nothing more follows, or only facts larger than `limit`.
    /// `watch` sees each inner chain that is used, and the options in which it was found.
    pub fn follow(
        &self,
        trace: &mut Trace,
        level: u8,
        assumption: Fact,
        limit: u32,
        watch: &mut dyn FnMut(&Options, &Chain),
    ) -> Result<()> {
        trace.follow(assumption, usize::MAX);
        let mut kinds = chains_of(level);
        while trace.strand.contradiction.is_none()
            && let Some(kind) = kinds.next()
        {
            let (start, left, known) =
                (&trace.position.options, trace.left, trace.strand.nodes.len());
            let round = self.round(&left, kind)?;
            for chain in &round.chains {
                let lost = |group: Group| group.members(start[group] & !left[group]);
                let obstacles = || chain.groups.numbers().map(Group::at).flat_map(lost);
                // The scale passes over a chain that seems to need no assumption.
                if obstacles().next().is_some() {
                    trace.strike_by_chain(chain.weight, obstacles(), round.victims(chain));
                    watch(&left, chain);
                }
            }
            let struck = known..trace.strand.nodes.len();
            if struck.is_empty() {
                continue;
            }
            // No chain of this level was left in the grid, so whatever comes later rests on one of
            // these victims. From level 5, sizes do not show that.
            let is_last_kind = level < 5 && kinds.next().is_none();
            if is_last_kind && struck.into_iter().all(|at| trace.strand.whole_size(at) >= limit) {
                break;
            }
            trace.go_on();
            kinds = chains_of(level);
        }
        Ok(())
    }

    pub fn round(&self, options: &Options, chains: Chains) -> Result<Arc<Round>> {
        self.means.cancel.check()?;
        if let Some(round) = self.memo.get(options, chains) {
            return Ok(round);
        }
        let (numbering, position) = (&self.numbering, &self.position.narrowed(options));
        let open = numbering.open_in(position);
        let round = match chains {
            Chains::Linear => match Links::new(numbering, position, open) {
                links if links.refuted.is_empty() => Round::default(),
                links => forcing::round(numbering, position, &links),
            },
            Chains::Branching(ChainRules::Nested(level)) => {
                self.nested_round(position, open, level)?
            }
            Chains::Branching(ChainRules::Static) => self.static_round(position, open),
            Chains::Branching(_) => self.dynamic_round(position, open),
        };
        Ok(self.memo.keep(options, chains, round))
    }

    fn nested_round(&self, position: &Position, open: BitSet<WORDS>, level: u8) -> Result<Round> {
        let rules = ChainRules::Nested(level);
        let mut survey = Survey::new(&self.numbering, position, rules);
        let mut trace = Trace::new(position, rules);
        for candidate in open.numbers().map(|number| self.numbering.candidates[number]) {
            for assumption in [true, false].map(|holds| Fact::new(candidate, holds)) {
                self.follow(&mut trace, level, assumption, u32::MAX, &mut |_, _| {})?;
                survey.add(trace.strand.clone());
            }
        }
        for (turn, split) in splits::all(position, rules).into_iter().enumerate() {
            survey.weigh(split, turn, u32::MAX);
        }
        Ok(survey.into_round())
    }
}
