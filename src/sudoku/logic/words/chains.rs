//! The words for chains: each is traced again, and the facts that it rests on are told in order.
//!
//! An argument without inner chains is one line. In one with them, each case starts a line, and
//! each inner chain is an argument of its own, on lines that are indented further.

use super::names::{candidate, cell, digit, digits, last_member, list, unit};
use super::patterns::lock_clauses;
use crate::Result;
use crate::sudoku::logic::argument::{Argument, ChainRules, Fact, Split};
use crate::sudoku::logic::chains::nested::{self, Groups, Inner, Memo};
use crate::sudoku::logic::chains::strand::Cause;
use crate::sudoku::logic::chains::trace::Trace;
use crate::sudoku::logic::groups::{Candidate, Group};
use crate::sudoku::logic::means::Means;
use crate::sudoku::logic::position::Position;

/// Starts each line of an argument but the first.
const NEW_LINE: &str = "\n    ";

pub(super) struct Teller<'a> {
    /// There is one if the step is nested.
    pub memo: Option<&'a Memo>,
    pub means: &'a Means<'a>,
}

pub(super) struct Told {
    pub text: String,
    /// The groups that it needs to have no more members than they have.
    groups: Groups,
}

fn fact(fact: Fact) -> String {
    let (about, is) = (fact.candidate(), if fact.holds() { "is" } else { "is not" });
    format!("{} {is} {}", cell(about.cell()), digit(about.digit()))
}

impl Teller<'_> {
    pub fn tell(&self, position: &Position, argument: &Argument) -> Result<Told> {
        let mut groups = Groups::EMPTY;
        let gap = |rules| if matches!(rules, ChainRules::Nested(_)) { NEW_LINE } else { " " };
        let text = match *argument {
            Argument::Cycle(ref ring) => cycle(ring),
            Argument::Refutation { rules, assumption } => {
                let (trace, inner) = self.trace(position, rules, assumption)?;
                let ends = trace.strand.contradiction;
                let ends = ends.or_else(|| Some([0, trace.find(assumption.opposite())?]));
                let ends = ends.expect("the assumption was refuted");
                let [earlier, later] = ends.map(|at| fact(trace.strand.nodes[at].fact));
                let story = self.story(position, &trace, &inner, &ends, &mut groups)?;
                format!("{story}{}But {earlier}, so \"{later}\" is a contradiction.", gap(rules))
            }
            Argument::Cases { rules, split, conclusion } => {
                let mut parts = vec![cases(position, split)];
                for case in split.cases(position) {
                    let (trace, inner) = self.trace(position, rules, case)?;
                    let end = trace.find(conclusion).expect("each case leads there");
                    parts.push(self.story(position, &trace, &inner, &[end], &mut groups)?);
                }
                if let Split::Members(group) = split {
                    groups.insert(group.index());
                }
                parts.push(format!("In every case, {}.", fact(conclusion)));
                parts.join(gap(rules))
            }
        };
        Ok(Told { text, groups })
    }

    fn trace<'p>(
        &self,
        position: &'p Position,
        rules: ChainRules,
        assumption: Fact,
    ) -> Result<(Trace<'p>, Vec<Inner>)> {
        if let (ChainRules::Nested(level), Some(memo)) = (rules, self.memo) {
            return nested::retrace(position, level, assumption, memo, self.means);
        }
        let mut trace = Trace::new(position, rules);
        trace.follow(assumption, usize::MAX);
        Ok((trace, Vec::new()))
    }

    /// A sentence for each true candidate, lock and inner chain that `ends` rest on, with what it
    /// strikes. Their groups are added to `groups`.
    fn story(
        &self,
        position: &Position,
        trace: &Trace,
        inner: &[Inner],
        ends: &[usize],
        groups: &mut Groups,
    ) -> Result<String> {
        let all = &trace.strand.nodes;
        let (mut needed, mut inner_texts) = (vec![false; all.len()], vec![None; inner.len()]);
        ends.iter().for_each(|&end| needed[end] = true);
        for (at, node) in all.iter().enumerate().rev() {
            let mut false_ones = Vec::new();
            match node.cause {
                _ if !needed[at] => {}
                Cause::Assumed => {}
                Cause::StruckBy(premise) => needed[usize::from(premise)] = true,
                Cause::LastOf(group) => {
                    groups.insert(group.index());
                    let members = position.options.members(group);
                    false_ones.extend(members.filter(|&other| other != node.fact.candidate()));
                }
                Cause::Locked(number) => {
                    let lock = &trace.locks[usize::from(number)];
                    lock.bases().iter().for_each(|base| groups.insert(base.index()));
                    false_ones.extend(lock.obstacles(&position.options));
                }
                Cause::Chained(number) => {
                    // The scale does not count what a lock inside the chain needs, but a reader must
                    // be told.
                    let Inner { options, argument, groups: counted } = &inner[usize::from(number)];
                    let told = self.tell(&position.narrowed(options), argument)?;
                    *groups |= told.groups | *counted;
                    for group in (told.groups | *counted).numbers().map(Group::at) {
                        false_ones.extend(group.members(position.options[group] & !options[group]));
                    }
                    inner_texts[usize::from(number)] = Some(told.text);
                }
            }
            let premises = false_ones.into_iter().filter_map(|c| trace.find(Fact::new(c, false)));
            premises.for_each(|premise| needed[premise] = true);
        }
        let nodes = || all.iter().enumerate().filter(|(at, _)| needed[*at]);
        let struck = |cause| {
            let struck = nodes().filter(move |(_, other)| other.cause == cause);
            list(struck.map(|(_, other)| fact(other.fact)), "and")
        };
        let sentence = |opening: String, cause| match struck(cause) {
            struck if struck.is_empty() => format!("{opening}."),
            struck => format!("{opening}, so {struck}."),
        };
        let (mut text, mut gap, mut last_cause) = (String::new(), "", None);
        for (at, node) in nodes() {
            let by_it = Cause::StruckBy(at as u16);
            let is_told = last_cause.replace(node.cause) == Some(node.cause);
            let (words, gap_after) = match node.cause {
                Cause::Assumed => (sentence(format!("Suppose {}", fact(node.fact)), by_it), " "),
                Cause::LastOf(group) => {
                    let last = last_member(group, node.fact.candidate());
                    (sentence(format!("Then {last}"), by_it), " ")
                }
                Cause::Locked(number) if !is_told => {
                    let [lock, _] = lock_clauses(&trace.locks[usize::from(number)]);
                    (sentence(format!("Then {lock}"), node.cause), " ")
                }
                Cause::Chained(number) if !is_told => {
                    let reason = inner_texts[usize::from(number)].take().unwrap_or_default();
                    let (struck, reason) = (struck(node.cause), reason.replace('\n', NEW_LINE));
                    (format!("Then {struck}, for this reason:{NEW_LINE}    {reason}"), NEW_LINE)
                }
                _ => continue,
            };
            text = text + std::mem::replace(&mut gap, gap_after) + &words;
        }
        Ok(text)
    }
}

fn cases(position: &Position, split: Split) -> String {
    let group = match split {
        Split::TrueOrFalse(about) => {
            return format!("Either {}, or it is not.", fact(Fact::new(about, true)));
        }
        Split::Members(group) => group,
    };
    let (first, mask) = (group.member(0), position.options[group]);
    match group.unit() {
        Some(home) => {
            let places = list(group.members(mask).map(|member| cell(member.cell())), "or");
            format!("In {}, {} is in {places}.", unit(home), digit(first.digit()))
        }
        None => format!("The cell {} is {}.", cell(first.cell()), digits(mask, "or")),
    }
}

fn cycle(ring: &[Candidate]) -> String {
    let facts = ring.iter().enumerate().map(|(at, &about)| fact(Fact::new(about, at % 2 == 0)));
    let facts: Vec<_> = facts.collect();
    let half = |first| list(ring.iter().skip(first).step_by(2).copied().map(candidate), "and");
    format!(
        "If {start}, then {}, so {start} again. This ring also runs backwards, so we have either \
         {}, or {}. Each struck digit sees its like in both.",
        facts[1..].join(", so "),
        half(0),
        half(1),
        start = facts[0]
    )
}
