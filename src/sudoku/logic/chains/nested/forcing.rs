//! A round of forcing chains and cycles: the easiest against each candidate.

use std::cmp::Ordering;

use super::links::Links;
use super::numbering::Numbering;
use super::round::{Footprint, Round, victims_of};
use crate::sudoku::logic::argument::{Argument, ChainRules, Fact};
use crate::sudoku::logic::chains::cycles::{self, Cycle};
use crate::sudoku::logic::chains::largest_size;
use crate::sudoku::logic::chains::linear::{FAMILIES, Rank, rating};
use crate::sudoku::logic::chains::trace::Trace;
use crate::sudoku::logic::groups::Candidate;
use crate::sudoku::logic::position::Position;
use crate::sudoku::logic::technique::Technique;

struct Offer {
    rank: Rank,
    argument: Argument,
    footprint: Footprint,
    /// Those that no easier chain has.
    victims: Vec<Candidate>,
}

struct Offers {
    all: Vec<Offer>,
    /// For each candidate, the easiest offer against it. Of equals, the first.
    easiest: [Option<u16>; 729],
}

impl Offers {
    fn beats(&self, rank: Rank, victim: Candidate) -> bool {
        self.easiest[victim.index()].is_none_or(|at| rank < self.all[usize::from(at)].rank)
    }

    fn add(
        &mut self,
        rank: Rank,
        victims: impl Iterator<Item = Candidate>,
        describe: impl FnOnce() -> (Argument, Footprint),
    ) {
        let victims: Vec<_> = victims.filter(|&victim| self.beats(rank, victim)).collect();
        if !victims.is_empty() {
            let (at, (argument, footprint)) = (self.all.len() as u16, describe());
            victims.iter().for_each(|victim| self.easiest[victim.index()] = Some(at));
            self.all.push(Offer { rank, argument, footprint, victims });
        }
    }

    fn into_round(self) -> Round {
        let (mut round, mut all) = (Round::default(), Vec::from_iter((0..).zip(self.all)));
        crate::sort::by(&mut all, |(_, a), (_, b)| {
            a.rank.partial_cmp(&b.rank).expect("ratings are numbers")
        });
        for (at, Offer { rank, argument, footprint, mut victims }) in all {
            victims.retain(|victim| self.easiest[victim.index()] == Some(at));
            if !victims.is_empty() {
                round.push(victims.into_iter(), argument, rank.size as u32, footprint);
            }
        }
        round
    }
}

pub(super) fn round<const WORDS: usize>(
    numbering: &Numbering<WORDS>,
    position: &Position,
    links: &Links<WORDS>,
) -> Round {
    let mut offers = Offers { all: Vec::new(), easiest: [None; 729] };
    let candidate = |number: usize| numbering.candidates[number];
    // To be forced by its own falsehood, a candidate must thereby lose a partner.
    let is_forced = |&at: &usize| !(links.struck_if_false[at] & links.partners[at]).is_empty();
    let refuted = links.refuted.numbers().map(|at| Fact::new(candidate(at), true));
    let forced = links.linked.numbers().filter(is_forced).map(|at| Fact::new(candidate(at), false));
    let assumptions: Vec<_> = refuted.chain(forced).collect();
    for (family, (rules, _, name)) in FAMILIES.into_iter().enumerate() {
        let Some(name) = name else { continue };
        let mut trace = Trace::new(position, rules);
        for &assumption in &assumptions {
            let Some(end) = trace.refute(assumption) else { continue };
            let (size, start) = (trace.strand.nodes[end].size.into(), assumption.candidate());
            let rank = Rank { rating: rating(name, size), size, family, start, is_forcing: true };
            offers.add(rank, victims_of(position, assumption.opposite()), || {
                let mut footprint = Footprint::EMPTY;
                footprint.start(assumption.opposite());
                trace.strand.for_each_under(end, |node| footprint.add(node));
                (Argument::Refutation { rules, assumption }, footprint)
            });
        }
    }
    for (family, (rules, name, _)) in FAMILIES.into_iter().enumerate() {
        let mut trace = Trace::new(position, rules);
        for at in links.linked.numbers() {
            // A cycle's victim is struck whether the start is true or false.
            let exposed = links.struck_if_true[at] & links.struck_if_false[at] & links.refuted;
            let to_beat = exposed.numbers().filter_map(|at| offers.easiest[candidate(at).index()]);
            let to_beat = to_beat.map(|offer| offers.all[usize::from(offer)].rank);
            let Some(hardest) = to_beat.reduce(|a, b| if a < b { b } else { a }) else { continue };
            let (start, limit) = (candidate(at), largest_cycle(name, hardest));
            if limit < 4 {
                continue;
            }
            cycles::find_from(position, &mut trace, rules, start, limit, |cycle| {
                let Cycle { ring, victims } = cycle;
                let size = ring.len();
                let rank =
                    Rank { rating: rating(name, size), size, family, start, is_forcing: false };
                offers.add(rank, victims.into_iter(), || {
                    let footprint = footprint_of_cycle(position, rules, &ring);
                    (Argument::Cycle(ring), footprint)
                });
                None::<()>
            });
        }
    }
    offers.into_round()
}

/// No larger cycle with this name comes before `rival`.
fn largest_cycle(name: Technique, rival: Rank) -> usize {
    let mut largest = 0;
    for size in (0..).map(largest_size) {
        match rating(name, size).total_cmp(&rival.rating) {
            Ordering::Less => largest = size,
            Ordering::Equal => return largest.max(size.min(rival.size)),
            Ordering::Greater => break,
        }
    }
    largest
}

/// A cycle runs both ways, so the scale has it rest on the groups of all its steps.
fn footprint_of_cycle(position: &Position, rules: ChainRules, ring: &[Candidate]) -> Footprint {
    let mut footprint = Footprint::EMPTY;
    footprint.start(Fact::new(ring[0], true));
    for (at, &from) in ring.iter().enumerate() {
        let (to, holds) = (ring[(at + 1) % ring.len()], at % 2 == 0);
        let seats = if holds { rules.striking_seats() } else { rules.forcing_seats() };
        let mut shared = from.seats()[seats].iter().map(|seat| seat.0).filter(|&at| to.is_in(at));
        let group = shared.find(|&group| holds || position.size(group) == 2);
        footprint.add_group(group.expect("neighbours on a ring share a group"));
        footprint.add_fact(Fact::new(from, holds));
    }
    footprint
}
