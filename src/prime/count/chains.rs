//! Hands paths and rings that use every number to the count over subsets.

use super::offer::{Offer, Way};
use super::tactics::Tactics;
use super::{Query, Tally, Watcher, search, subsets};
use crate::io::figures::in_units;
use crate::prime::search::Plan;
use crate::prime::{Method, Problem, Set, mask};
use crate::run::{Flow, Shard};
use crate::{Cancel, Error, Notice, Result, Runner};

/// About the nanoseconds that a set takes.
const SET_COST: f64 = 60.0;

const UNORDERED: &str = "subsets split a `distinct` count only by a cell that settles its order";

/// Subsets cannot be shared out. So unless asked for, they leave a job with shards to search where the
/// sums are mostly sparse.
pub(super) fn fits(Query { problem, shard, .. }: Query) -> bool {
    use Set::*;
    let is_sparse = problem.rules.are_only_sums()
        && matches!(problem.sums(), Square | Cube | Triangular | Fibonacci | Listed(_));
    let is_welcome = match problem.method {
        Method::Auto => shard.count == 1 || !is_sparse,
        method => method == Method::Subsets,
    };
    is_welcome && problem.board.is_line() && problem.uses_every_number() && problem.max <= u64::BITS
}

pub(super) fn offer(query: Query, _: f64, _: &Cancel) -> Result<Offer> {
    if !fits(query) {
        return Ok(
            query.decline("subsets count only a ring or a path of all its numbers, up to 64")
        );
    }
    let Query { problem, by, shard, portion } = query;
    let parts: Vec<_> = match by {
        Some(cell) => {
            (1..=problem.max).filter_map(|number| problem.narrowed(cell, number)).collect()
        }
        None => vec![problem.clone().with_distinct(false)],
    };
    let (mut sets, mut bytes) = (0.0, 0.0_f64);
    for part in &parts {
        let Some((neighbours, allowed)) = masks(part) else { return Ok(query.decline(UNORDERED)) };
        let needs = subsets::needs(&neighbours, &allowed, problem.board.is_ring());
        (sets, bytes) = (sets + needs.sets, bytes.max(needs.bytes));
    }
    let free = query.free_bytes(bytes);
    if bytes > free {
        let (needed, free) = (in_units(bytes as u128), in_units(free as u128));
        return Ok(Offer::Unfit(format!(
            "subsets would need {needed} of memory, with {free} free"
        )));
    }
    let wanted = if by.is_some() { (portion + 1.0 / parts.len() as f64).min(1.0) } else { 1.0 };
    Ok(Offer::Made(wanted * sets * SET_COST * f64::from(shard.count), Way::Subsets))
}

/// The first shard takes all, since the others cannot know whether its memory is enough.
pub(super) fn count(
    query: Query,
    runner: &Runner,
    tally: &mut Tally,
    watcher: Watcher,
) -> Result<()> {
    let whole = Query { shard: Shard::WHOLE, ..query };
    if query.shard.index > 1
        || (tally.next.is_empty() && count_afresh(whole, runner, tally, watcher)?)
    {
        return Ok(());
    }
    if query.problem.method == Method::Subsets {
        return Err(Error::refused(
            "subsets do not fit in memory; what helps is more of it, or a pin",
        ));
    }
    tally.methods = vec!["search".to_owned()];
    search::count(whole, Tactics::PLAIN, runner, tally, watcher)
}

/// False, with nothing counted, if search must do it.
fn count_afresh(
    query: Query,
    runner: &Runner,
    tally: &mut Tally,
    watcher: Watcher,
) -> Result<bool> {
    let problem = query.problem;
    let blank =
        Tally { by: vec![0; tally.by.len()], methods: tally.methods.clone(), ..Tally::default() };
    *tally = blank.clone();
    let Some(cell) = query.by else {
        let all = over_subsets(&problem.clone().with_distinct(false), runner)?;
        tally.fillings = all.unwrap_or(0) / problem.fillings_per_kept();
        return Ok(all.is_some());
    };
    runner.progress.begin("values", Some(problem.max.into()));
    for number in 1..=problem.max {
        let count = match problem.narrowed(cell, number) {
            Some(narrowed) => over_subsets(&narrowed, &runner.child())?,
            None => Some(0),
        };
        let Some(count) = count else {
            *tally = blank;
            return Ok(false);
        };
        tally.by[number as usize - 1] = count;
        tally.fillings += count;
        tally.share = f64::from(number) / f64::from(problem.max);
        runner.progress.advance(1);
        if watcher(tally)? == Flow::Enough {
            break;
        }
    }
    Ok(true)
}

fn over_subsets(problem: &Problem, runner: &Runner) -> Result<Option<u128>> {
    let Some((neighbours, allowed)) = masks(problem) else { return Ok(None) };
    if allowed.contains(&0) {
        return Ok(Some(0));
    }
    let ring = problem.board.is_ring();
    let may_search = problem.method == Method::Auto;
    if may_search && subsets::needs(&neighbours, &allowed, ring).is_search_quicker {
        return Ok(None);
    }
    let count = subsets::count(runner, &neighbours, &allowed, ring)?;
    if may_search && count.is_none() {
        runner.notify(Notice::Warning(
            "the count over subsets does not fit in memory, so it is made by search, which is far \
             slower; what helps is more memory, or a pin",
        ));
    }
    Ok(count)
}

/// The partners of each number, and the numbers that each cell may hold. `None` if the problem
/// orders two cells of which neither is known.
pub(super) fn masks(problem: &Problem) -> Option<(Vec<u64>, Vec<u64>)> {
    let plan = Plan::in_rows(problem);
    let mut allowed = plan.domains.clone();
    // Subsets know no order between cells, but against a known number it is a mere mask.
    for (smaller, larger) in problem.rising_pairs() {
        let known = |cell: usize| {
            plan.domains[cell].is_power_of_two().then(|| plan.domains[cell].ilog2() + 1)
        };
        match (known(smaller), known(larger)) {
            (Some(number), _) => mask::keep(&mut allowed[larger..=larger], number + 1..=u32::MAX),
            (_, Some(number)) => mask::keep(&mut allowed[smaller..=smaller], 1..=number - 1),
            _ if allowed.contains(&0) => break,
            _ => return None,
        }
    }
    Some((plan.partners.in_words(), allowed))
}
