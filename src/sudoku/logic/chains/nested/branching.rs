//! A round of static or dynamic chains that branch: the splits whose cases agree.

use super::lanes::Lanes;
use super::links::Links;
use super::round::Round;
use super::search::Search;
use super::survey::Survey;
use crate::bits::BitSet;
use crate::sudoku::logic::argument::{ChainRules, Fact};
use crate::sudoku::logic::chains::splits;
use crate::sudoku::logic::chains::trace::Trace;
use crate::sudoku::logic::groups::Group;
use crate::sudoku::logic::position::Position;

impl<const WORDS: usize> Search<'_, WORDS> {
    /// There is no forcing chain in `position`, so no static strand has a contradiction.
    pub fn static_round(&self, position: &Position, open: BitSet<WORDS>) -> Round {
        let struck = Links::new(&self.numbering, position, open).struck_if_true;
        let survey = Survey::new(&self.numbering, position, ChainRules::Static);
        let struck = |case: Fact| struck[self.numbering.of(case.candidate())];
        self.weigh_splits(position, ChainRules::Static, survey, &struck)
    }

    pub fn dynamic_round(&self, position: &Position, open: BitSet<WORDS>) -> Round {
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
}
