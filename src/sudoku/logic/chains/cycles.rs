//! Cycles: chains that come back to their assumption, so that every other candidate on them is
//! true, one way round or the other. A digit that sees one of each kind is false.

use super::trace::Trace;
use super::web::{Link, Web};
use crate::sudoku::logic::argument::{ChainRules, Fact};
use crate::sudoku::logic::groups::{Candidate, Cells, SEEN_BY, cells};
use crate::sudoku::logic::position::Position;

pub(super) struct Cycle {
    pub ring: Vec<Candidate>,
    pub victims: Vec<Candidate>,
}

/// The smallest cycle with a victim and `most_links` at most; of equals, that with the first start.
/// One with `most_links` must not start after `last_start`.
pub(super) fn smallest<const WORDS: usize>(
    web: &mut Web<WORDS>,
    rules: ChainRules,
    most_links: usize,
    last_start: Option<Candidate>,
) -> Option<Cycle> {
    let mut starts = likely_starts(web, most_links);
    if let Some(last) = last_start.filter(|last| starts.last() > Some(last)) {
        let of_smaller = likely_starts(web, most_links - 1);
        starts.retain(|start| *start <= last || of_smaller.contains(start));
    }
    if starts.is_empty() {
        return None;
    }
    let position = web.census.position;
    let mut trace = Trace::new(position, rules);
    let (mut size_limit, mut best) = (2 * most_links, None);
    for start in starts {
        if last_start.is_some_and(|last| start > last) {
            size_limit = size_limit.min(2 * most_links - 2);
        }
        if let Some(cycle) = find_from(position, &mut trace, rules, start, size_limit, Some) {
            size_limit = cycle.ring.len() - 2;
            best = Some(cycle);
        }
    }
    best
}

/// All candidates on such cycles, in order, and a few others.
fn likely_starts<const WORDS: usize>(web: &mut Web<WORDS>, most_links: usize) -> Vec<Candidate> {
    if most_links < 2 {
        return Vec::new();
    }
    while web.depth < most_links && web.deepen() {}
    let linked = web.links.iter().fold(0, |set: Cells, link| set | 1 << link.cell);
    let mut on_cycles: Cells = 0;
    for link in &web.links {
        // A victim sees the false end of some link, and a true candidate further round.
        let seeing = web.census.rivals(link.number.into(), ChainRules::OneDigit);
        if (seeing & web.struck[usize::from(link.cell)]).is_empty() {
            continue;
        }
        for last in cells(link.entries & linked) {
            let round = ways_round(&web.links, link, last, most_links);
            if cells(round).any(|cell| !(seeing & web.struck_at_once[cell]).is_empty()) {
                on_cycles |= round;
            }
        }
    }
    let is_on = |link: &&Link| on_cycles >> link.cell & 1 != 0 && link.entries & on_cycles != 0;
    let links = web.links.iter().filter(is_on);
    let mut starts: Vec<_> = links.map(|link| web.census.wrong[usize::from(link.number)]).collect();
    starts.extend(cells(on_cycles).map(|cell| web.census.position.answer(cell)));
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// The cells on the ways from the true end of `closing` to `last`, which strikes its false end.
fn ways_round(links: &[Link], closing: &Link, last: usize, most_links: usize) -> Cells {
    let (start, end): (Cells, Cells) = (1 << closing.cell, 1 << last);
    let others =
        || links.iter().filter(|link| link.number != closing.number && link.cell != closing.cell);
    // For each number of links, the cells that it reaches without passing the end.
    let (mut ahead, mut reached) = (Vec::with_capacity(most_links), start);
    for _ in 1..most_links {
        ahead.push(reached & !end);
        let entered = others().filter(|link| link.entries & reached & !end != 0);
        let next = entered.fold(reached, |set, link| set | 1 << link.cell);
        if next == std::mem::replace(&mut reached, next) {
            break;
        }
    }
    let (mut round, mut latest) = (reached & end, reached & end);
    for taken in (0..most_links - 1).rev() {
        if latest == 0 {
            break;
        }
        let into = others().filter(|link| latest >> link.cell & 1 != 0);
        let within = ahead[taken.min(ahead.len() - 1)];
        latest = into.fold(0, |set, link| set | link.entries) & within & !round;
        round |= latest;
    }
    round
}

/// Offers `visit` the cycles from `start` that have a victim, smallest first, until it returns
/// something. Only the first chain to each true candidate is tried, so some cycles are never seen.
pub(super) fn find_from<T>(
    position: &Position,
    trace: &mut Trace,
    rules: ChainRules,
    start: Candidate,
    size_limit: usize,
    mut visit: impl FnMut(Cycle) -> Option<T>,
) -> Option<T> {
    let linked =
        start.seats()[rules.forcing_seats()].iter().filter(|seat| position.size(seat.0) == 2);
    let partners: Vec<_> =
        linked.flat_map(|&(group, bit)| group.members(position.options[group] & !bit)).collect();
    if partners.is_empty() {
        return None;
    }
    trace.follow(Fact::new(start, true), size_limit.saturating_sub(1));
    let ends = trace.strand.nodes.iter().enumerate().skip(1);
    for (at, end) in ends.filter(|(_, end)| end.fact.holds() && usize::from(end.size) < size_limit)
    {
        let is_near = |partner: &Candidate| partner.is_rival_of(end.fact.candidate());
        if !partners.iter().any(is_near) {
            continue;
        }
        for &(group, bit) in &end.fact.candidate().seats()[rules.striking_seats()] {
            for last in group.members(position.options[group] & !bit) {
                let back = || trace.strand.way_back(at).map(|node| node.fact);
                if !partners.contains(&last) || back().any(|fact| fact == Fact::new(last, false)) {
                    continue;
                }
                let mut ring: Vec<_> = back().map(Fact::candidate).collect();
                ring.reverse();
                ring.push(last);
                let victims = victims(position, &ring);
                if !victims.is_empty()
                    && let Some(found) = visit(Cycle { ring, victims })
                {
                    return Some(found);
                }
            }
        }
    }
    None
}

/// The scale counts no victim in a cell of the ring.
fn victims(position: &Position, ring: &[Candidate]) -> Vec<Candidate> {
    let (mut seeing, mut own) = ([[0; 2]; 9], 0 as Cells);
    for (at, candidate) in ring.iter().enumerate() {
        seeing[candidate.digit()][at % 2] |= SEEN_BY[candidate.cell()];
        own |= 1 << candidate.cell();
    }
    let of_digit = |(digit, [even, odd]): (usize, [Cells; 2])| {
        cells(even & odd & !own & position.planes[digit])
            .map(move |cell| Candidate::new(cell, digit))
    };
    let mut victims: Vec<_> = seeing.into_iter().enumerate().flat_map(of_digit).collect();
    victims.sort_unstable();
    victims
}
