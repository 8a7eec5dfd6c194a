//! Counts by search, with the order of cells that makes the smallest tree.

use super::offer::{Offer, Way};
use super::tactics::{CLEAR_GAIN, Tactics};
use super::turn::Turn;
use super::{Query, Tally, Watcher};
use crate::prime::Method;
use crate::prime::search::{Search, Span, WORTH_A_LOOK};
use crate::run::Route;
use crate::{Cancel, Result, Runner};

/// The most cells that an order is grown from.
const MOST_SEEDS: usize = 8;

/// In row order, on the board turned the best way.
pub(super) fn offer(query: Query, _: f64, cancel: &Cancel) -> Result<Offer> {
    let Query { problem, by, .. } = query;
    let is_rectangle = !problem.shape().rows_wrap && !problem.board.is_drawn();
    let may_turn = is_rectangle
        && !matches!(problem.method, Method::Backtrack | Method::Stack)
        && problem.rising.is_empty()
        && problem.fillings_per_kept_by(by).is_some();
    let mut tried = vec![Turn::NONE.of(query)];
    let is_new = |turn: &Turn| {
        let turned = turn.of(query);
        (!tried.contains(&turned)).then(|| tried.push(turned)).is_some()
    };
    let turns = Turn::others().filter(|_| may_turn).filter(is_new);
    let others = turns.map(|turn| Tactics { turn, ..Tactics::PLAIN });
    let (tactics, nanoseconds) = Tactics::PLAIN.best(others, query, cancel)?;
    Ok(Offer::Made(nanoseconds, Way::Search(tactics)))
}

/// In an order that grows from the cells with the most neighbours, and with foresight if that pays.
pub(super) fn offer_better(query: Query, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
    let board = &query.problem.board;
    // About what the estimates take.
    if to_beat < WORTH_A_LOOK.max(2e4 * (board.cells() * board.cells()) as f64) {
        return Ok(Offer::Slower);
    }
    // Cells that a symmetry takes to each other make the same tree.
    let is_first = |&cell: &usize| query.problem.symmetries().all(|it| it.source(cell) >= cell);
    let mut seeds: Vec<_> =
        (0..board.cells()).filter(|_| !board.is_line()).filter(is_first).collect();
    crate::sort::by_key(&mut seeds, |&cell| {
        let reach: usize = board.neighbours(cell).map(|next| board.neighbours(next).count()).sum();
        std::cmp::Reverse(reach)
    });
    let seeds = seeds.into_iter().take(MOST_SEEDS);
    let others = seeds.map(|seed| Tactics { seed: Some(seed), ..Tactics::PLAIN });
    let (ordered, _) = Tactics::PLAIN.best(others, query, cancel)?;
    let wary = Tactics { has_foresight: true, ..ordered };
    let (tactics, nanoseconds) = ordered.best([wary].into_iter(), query, cancel)?;
    Ok(Offer::Made(nanoseconds / CLEAR_GAIN, Way::Search(tactics)))
}

pub(super) fn count(
    query: Query,
    tactics: Tactics,
    runner: &Runner,
    tally: &mut Tally,
    watcher: Watcher,
) -> Result<()> {
    let (plan, by, weight) = tactics.plan(query);
    let key = plan.order.iter().position(|&cell| Some(cell) == by);
    let search = Search { plan: &plan, style: None, key };
    runner.progress.begin("fillings", None);
    let span = Span::of_shard(&plan, search.visited_depth(), query.shard, &runner.cancel)?;
    let from = span.from.clone().max(tally.next.clone());
    search.run(runner, &span, from, Route::default(), |_, gathered, share| {
        tally.fillings += weight * gathered.fillings;
        for (number, count) in gathered.by_key {
            tally.by[number as usize - 1] += weight * count;
        }
        tally.nodes += u128::from(gathered.nodes);
        (tally.next, tally.share) = (gathered.next, share);
        runner.progress.update(|now| (now.done, now.fraction) = (tally.fillings, Some(share)));
        watcher(tally)
    })
}
