//! Keeps the strands of many assumptions in one position, and finds the smallest argument for each
//! conclusion: a contradiction, or cases that agree.

use super::numbering::Numbering;
use super::round::{Footprint, Round, victims_of};
use crate::bits::BitSet;
use crate::sudoku::logic::argument::{Argument, ChainRules, Fact, Split};
use crate::sudoku::logic::chains::splits::{Kind, Outline};
use crate::sudoku::logic::chains::strand::Strand;
use crate::sudoku::logic::position::Position;

const ABSENT: u16 = u16::MAX;

/// Orders the arguments: the least is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    size: u32,
    kind: Kind,
    /// The place of the split or the assumption among its like.
    turn: u16,
    /// Of a split's conclusions, those that place come first, then as the first case reaches them.
    strikes: bool,
    node: u16,
}

#[derive(Clone, Copy)]
struct Finding {
    rank: Rank,
    conclusion: Fact,
    outline: Outline,
}

pub(super) struct Survey<'a, const WORDS: usize> {
    numbering: &'a Numbering<WORDS>,
    position: &'a Position,
    rules: ChainRules,
    strands: Vec<Strand>,
    /// For each strand, the candidates that it makes false, and true.
    reached: Vec<[BitSet<WORDS>; 2]>,
    /// A row for each strand: for each fact that it reaches, the node and its size.
    nodes: Vec<(u16, u16)>,
    /// For each fact, its strand.
    strand_of: Vec<u16>,
    /// For each fact, the smallest argument for it so far.
    findings: Vec<Option<Finding>>,
}

impl<'a, const WORDS: usize> Survey<'a, WORDS> {
    pub fn new(numbering: &'a Numbering<WORDS>, position: &'a Position, rules: ChainRules) -> Self {
        let facts = 2 * numbering.candidates.len();
        let (strands, reached, nodes) = Default::default();
        let (strand_of, findings) = (vec![ABSENT; facts], vec![None; facts]);
        Self { numbering, position, rules, strands, reached, nodes, strand_of, findings }
    }

    pub fn has(&self, assumption: Fact) -> bool {
        self.strand_of[self.numbering.of_fact(assumption)] != ABSENT
    }

    /// Takes a strand, and notes its contradiction. Returns what it makes false, and true.
    pub fn add(&mut self, strand: Strand) -> [BitSet<WORDS>; 2] {
        let (assumption, row) = (strand.nodes[0].fact, self.nodes.len());
        let mut reached = [BitSet::EMPTY; 2];
        self.nodes.resize(row + self.findings.len(), (0, 0));
        for (at, node) in (0..).zip(strand.sound_nodes()) {
            let fact = self.numbering.of_fact(node.fact);
            reached[fact % 2].insert(fact / 2);
            self.nodes[row + fact] = (at, node.size);
        }
        if let Some(size) = contradiction_size(&strand) {
            let turn = assumption.opposite().index() as u16;
            let rank = Rank { size, kind: Kind::Contradiction, turn, strikes: false, node: 0 };
            let outline = Outline::Refutation(assumption);
            self.offer(Finding { rank, conclusion: assumption.opposite(), outline });
        }
        self.strand_of[self.numbering.of_fact(assumption)] = self.strands.len() as u16;
        self.strands.push(strand);
        self.reached.push(reached);
        reached
    }

    /// Notes what all cases of a split agree on, up to a size. It has the strand of each. `turn` is
    /// the split's place among all. Returns the smallest size that it noted, or `limit`.
    pub fn weigh(&mut self, split: Split, turn: usize, limit: u32) -> u32 {
        let (mut cases, mut count) = ([0; 9], 0);
        for case in split.cases(self.position) {
            cases[count] = usize::from(self.strand_of[self.numbering.of_fact(case)]);
            count += 1;
        }
        let (cases, kind, facts) = (&cases[..count], Kind::of(split), self.findings.len());
        let mut least = limit;
        for holds in [true, false] {
            let reached = |&case: &usize| self.reached[case][usize::from(holds)];
            let agreed = cases.iter().map(reached).reduce(|a, b| a & b).unwrap_or(BitSet::EMPTY);
            for number in agreed.numbers() {
                let fact = 2 * number + usize::from(holds);
                let end = |case: usize| self.nodes[case * facts + fact];
                let mut size = cases.iter().map(|&case| u32::from(end(case).1)).sum();
                if size > self.findings[fact].map_or(limit, |found| found.rank.size.min(limit)) {
                    continue;
                }
                if let ChainRules::Nested(_) = self.rules {
                    let ends = cases.iter().map(|&case| (&self.strands[case], end(case).0.into()));
                    size += inner_size(ends);
                }
                if size <= limit {
                    let (turn, node) = (turn as u16, end(cases[0]).0);
                    let rank = Rank { size, kind, turn, strikes: !holds, node };
                    let conclusion = Fact::new(self.numbering.candidates[number], holds);
                    self.offer(Finding { rank, conclusion, outline: Outline::Cases(split) });
                    least = least.min(size);
                }
            }
        }
        least
    }

    fn offer(&mut self, finding: Finding) {
        let best = &mut self.findings[self.numbering.of_fact(finding.conclusion)];
        if best.is_none_or(|best| finding.rank < best.rank) {
            *best = Some(finding);
        }
    }

    fn argument(&self, Finding { conclusion, outline, .. }: Finding) -> Argument {
        match outline {
            Outline::Refutation(assumption) => {
                Argument::Refutation { rules: self.rules, assumption }
            }
            Outline::Cases(split) => Argument::Cases { rules: self.rules, split, conclusion },
        }
    }

    /// The size, the conclusion and the outline of the smallest argument of all.
    pub fn smallest(&self) -> Option<(u32, Fact, Argument)> {
        let best = self.findings.iter().flatten().min_by_key(|finding| finding.rank)?;
        Some((best.rank.size, best.conclusion, self.argument(*best)))
    }

    pub fn into_round(self) -> Round {
        let mut findings: Vec<_> = self.findings.iter().flatten().copied().collect();
        findings.sort_unstable_by_key(|finding| finding.rank);
        let (mut round, mut struck) = (Round::default(), [false; 729]);
        for finding in findings {
            let victims = victims_of(self.position, finding.conclusion);
            if victims.clone().all(|victim| struck[victim.index()]) {
                continue;
            }
            let new =
                victims.filter(|victim| !std::mem::replace(&mut struck[victim.index()], true));
            round.push(new, self.argument(finding), finding.rank.size, self.footprint(finding));
        }
        round
    }

    fn footprint(&self, Finding { conclusion, outline, .. }: Finding) -> Footprint {
        let strand_of = |fact| usize::from(self.strand_of[self.numbering.of_fact(fact)]);
        let mut footprint = Footprint::EMPTY;
        let mut add = |strand: &Strand, end: usize| {
            footprint.start(strand.nodes[end].fact);
            strand.for_each_under(end, |node| footprint.add(node));
        };
        match outline {
            Outline::Refutation(assumption) => {
                let strand = &self.strands[strand_of(assumption)];
                // Its ends are a fact and the opposite. The false one comes first.
                let [a, b] = strand.contradiction.expect("it was refuted");
                let ends = if strand.nodes[a].fact.holds() { [b, a] } else { [a, b] };
                ends.into_iter().for_each(|end| add(strand, end));
            }
            Outline::Cases(split) => {
                for case in split.cases(self.position).map(strand_of) {
                    let at = case * self.findings.len() + self.numbering.of_fact(conclusion);
                    add(&self.strands[case], self.nodes[at].0.into());
                }
                if let Split::Members(group) = split {
                    footprint.add_group(group);
                }
            }
        }
        footprint
    }
}

pub(super) fn contradiction_size(strand: &Strand) -> Option<u32> {
    let ends = strand.contradiction?;
    let outer = ends.iter().map(|&end| u32::from(strand.nodes[end].size)).sum::<u32>();
    Some(outer + inner_size(ends.into_iter().map(|end| (strand, end))))
}

/// The sizes of the different inner chains that some nodes rest on.
fn inner_size<'a>(ends: impl Iterator<Item = (&'a Strand, usize)>) -> u32 {
    let ends = ends.filter(|(strand, _)| !strand.inner_chains.is_empty());
    let mut chains: Vec<_> = ends.flat_map(|(strand, end)| strand.chains_under(end)).collect();
    chains.sort_unstable();
    chains.dedup();
    chains.iter().map(|chain| chain.size).sum()
}
