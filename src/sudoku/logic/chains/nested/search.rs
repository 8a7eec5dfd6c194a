//! Follows assumptions round by round, and picks the smallest argument of a level.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::lanes::Lanes;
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
    means: &'a Means<'a>,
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

    /// There is no forcing chain in `position`, so no static strand has a contradiction.
    fn static_round(&self, position: &Position, open: BitSet<WORDS>) -> Round {
        let struck = Links::new(&self.numbering, position, open).struck_if_true;
        let survey = Survey::new(&self.numbering, position, ChainRules::Static);
        let struck = |case: Fact| struck[self.numbering.of(case.candidate())];
        self.weigh_splits(position, ChainRules::Static, survey, &struck)
    }

    fn dynamic_round(&self, position: &Position, open: BitSet<WORDS>) -> Round {
        let numbering = &self.numbering;
        let (mut groups, mut partners) =
            (<[Vec<u16>; 10]>::default(), vec![(0_u16, 0_u8); numbering.candidates.len()]);
        groups[2..7].iter_mut().for_each(|members| members.reserve(256));
        for group in (0..324).map(Group::at).filter(|&group| position.size(group) > 1) {
            let members = position.options.members(group).map(|member| numbering.of(member) as u16);
            groups[position.size(group)].extend(members);
        }
        for &[a, b] in groups[2].as_chunks().0 {
            for (own, other) in [(a, b), (b, a)] {
                let (last, count) = &mut partners[usize::from(own)];
                *count += u8::from(*count == 0 || *last != other);
                *last = other;
            }
        }
        // A false candidate with one partner strikes what that partner does, so they share a lane.
        let mut lane_of = vec![u16::MAX; 2 * partners.len()];
        let mut assumptions = Vec::with_capacity(lane_of.len());
        for holds in [true, false] {
            for number in open.numbers() {
                lane_of[2 * number + usize::from(holds)] = match partners[number] {
                    (_, 0) if !holds => continue,
                    (partner, 1) if !holds => lane_of[2 * usize::from(partner) + 1],
                    _ => {
                        assumptions.push((number as u16, holds));
                        assumptions.len() as u16 - 1
                    }
                };
            }
        }
        let mut sets = vec![[0; WORDS]; assumptions.len()];
        let doubtful = self.means.isa.run(Lanes {
            groups: &groups,
            assumptions: &assumptions,
            words: WORDS,
            struck: sets.as_flattened_mut(),
        });
        let mut is_doubtful = vec![false; assumptions.len()];
        doubtful.into_iter().for_each(|lane| is_doubtful[lane] = true);
        let mut survey = Survey::new(numbering, position, ChainRules::Dynamic);
        let mut trace = Trace::new(position, ChainRules::Dynamic);
        let mut struck = vec![BitSet::EMPTY; lane_of.len()];
        for (fact, lane) in lane_of.into_iter().enumerate().filter(|&(_, lane)| lane != u16::MAX) {
            struck[fact] = BitSet(sets[usize::from(lane)]);
            if is_doubtful[usize::from(lane)] {
                trace.follow(Fact::new(numbering.candidates[fact / 2], fact % 2 == 1), usize::MAX);
                // A contradiction may have come before a true candidate struck its rivals.
                let [made_false, made_true] = survey.add(trace.strand.clone());
                let cell = |at: usize| numbering.members[numbering.candidates[at].cell()];
                let cells = made_true.numbers().fold(BitSet::EMPTY, |all, at| all | cell(at));
                struck[fact] = made_false | (cells & open).without(made_true);
            }
        }
        self.weigh_splits(position, ChainRules::Dynamic, survey, &|case| {
            struck[numbering.of_fact(case)]
        })
    }

    /// Traces and weighs the splits whose cases all strike some candidate. `struck` may say too much.
    fn weigh_splits(
        &self,
        position: &Position,
        rules: ChainRules,
        mut survey: Survey<WORDS>,
        struck: &dyn Fn(Fact) -> BitSet<WORDS>,
    ) -> Round {
        let mut trace = Trace::new(position, rules);
        for (turn, split) in splits::all(position, rules).into_iter().enumerate() {
            let cases = split.cases(position);
            if cases.clone().map(struck).reduce(|a, b| a & b).is_none_or(BitSet::is_empty) {
                continue;
            }
            for case in cases {
                if !survey.has(case) {
                    trace.follow(case, usize::MAX);
                    survey.add(trace.strand.clone());
                }
            }
            survey.weigh(split, turn, u32::MAX);
        }
        survey.into_round()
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
