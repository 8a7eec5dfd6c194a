//! The words for chains: each is traced again, and the facts that it rests on are told in order.

use super::names::{candidate, cell, digit, digits, last_member, list, unit};
use super::patterns::lock_clauses;
use crate::sudoku::logic::argument::{Argument, Fact, Split};
use crate::sudoku::logic::chains::trace::{Cause, Trace};
use crate::sudoku::logic::groups::Candidate;
use crate::sudoku::logic::position::Position;

fn fact(fact: Fact) -> String {
    let (about, is) = (fact.candidate(), if fact.holds() { "is" } else { "is not" });
    format!("{} {is} {}", cell(about.cell()), digit(about.digit()))
}

pub(super) fn argument(position: &Position, argument: &Argument) -> String {
    match *argument {
        Argument::Cycle(ref ring) => cycle(ring),
        Argument::Refutation { rules, assumption } => {
            let mut trace = Trace::new(position, rules);
            trace.follow(assumption, usize::MAX);
            let ends =
                trace.contradiction.or_else(|| Some([0, trace.find(assumption.opposite())?]));
            let ends = ends.expect("the assumption was refuted");
            let [earlier, later] = ends.map(|at| trace.nodes[at].fact);
            let (story, clash) = (story(&trace, &ends), fact(earlier));
            format!("{story} But {clash}, so \"{}\" is a contradiction.", fact(later))
        }
        Argument::Cases { rules, split, conclusion } => {
            let mut trace = Trace::new(position, rules);
            let stories = split.cases(position).into_iter().map(|case| {
                trace.follow(case, usize::MAX);
                story(&trace, &[trace.find(conclusion).expect("each case leads there")])
            });
            let stories = stories.collect::<Vec<_>>().join(" ");
            format!("{} {stories} In every case, {}.", cases(position, split), fact(conclusion))
        }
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

/// A sentence for each true candidate and each lock that `ends` rest on, with what it strikes.
fn story(trace: &Trace, ends: &[usize]) -> String {
    let mut needed = vec![false; trace.nodes.len()];
    ends.iter().for_each(|&end| needed[end] = true);
    for at in (0..needed.len()).rev() {
        if needed[at] {
            trace.premises(at).into_iter().for_each(|premise| needed[premise] = true);
        }
    }
    let nodes = || trace.nodes.iter().enumerate().filter(|(at, _)| needed[*at]);
    let (mut sentences, mut told_lock) = (Vec::new(), None);
    for (at, node) in nodes() {
        let by_it = Cause::StruckBy(at as u16);
        let (opening, strikes) = match node.cause {
            Cause::Assumed => (format!("Suppose {}", fact(node.fact)), by_it),
            Cause::LastOf(group) => {
                (format!("Then {}", last_member(group, node.fact.candidate())), by_it)
            }
            Cause::Locked(number) if told_lock.replace(number) != Some(number) => {
                let [lock, _] = lock_clauses(&trace.locks[usize::from(number)]);
                (format!("Then {lock}"), node.cause)
            }
            Cause::Locked(_) | Cause::StruckBy(_) => continue,
        };
        let struck = nodes().filter(|(_, other)| other.cause == strikes);
        sentences.push(match list(struck.map(|(_, other)| fact(other.fact)), "and") {
            struck if struck.is_empty() => format!("{opening}."),
            struck => format!("{opening}, so {struck}."),
        });
    }
    sentences.join(" ")
}
