//! How long a listing is: for its progress, and to refuse one that cannot fit on its disk.

use std::time::{Duration, Instant};

use super::Listing;
use crate::io::figures::in_units;
use crate::prime::count::{Choice, Query};
use crate::prime::format::Style;
use crate::prime::search::{Estimate, Plan};
use crate::prime::{Method, Tally};
use crate::run::{Flow, Shard};
use crate::{Error, Result, Runner};

/// The nanoseconds of a count that is over before a person would notice.
const INSTANT: f64 = 5e7;
/// Those of one that takes a few seconds.
const CHEAP: f64 = 3e9;
/// How long a listing that looks too large for its disk waits for the proof.
const PROOF_TIME: Duration = Duration::from_millis(400);
/// Search is not asked for a total beyond this. It would only take a core from the listing.
const MOST_TO_SEARCH: f64 = 1e13;

/// The number of fillings that a listing has, or has at least.
struct Length {
    fillings: u128,
    is_exact: bool,
}

impl Listing {
    /// Counts until `enough` says so of the fillings that are sure to be listed, unless the whole
    /// count takes at `most` so many nanoseconds without a search.
    fn measure(&self, runner: &Runner, most: f64, enough: impl Fn(u128) -> bool) -> Result<Length> {
        let problem = self.problem.clone().with_method(Method::Auto);
        let (query, limit) = (Query::whole(&problem), self.limit.unwrap_or(u128::MAX));
        let listed = |tally: &Tally| tally.fillings.saturating_sub(self.skip).min(limit);
        let (mut tally, mut is_exact) = (Tally::default(), true);
        if let Some(choice) = shortcut(query, most, runner)? {
            choice.run(runner, &mut tally, &mut |_| Ok(Flow::More))?;
        } else {
            query.by_search().run(runner, &mut tally, &mut |tally| {
                is_exact = listed(tally) == limit || !enough(listed(tally));
                Ok(if listed(tally) == limit || !is_exact { Flow::Enough } else { Flow::More })
            })?;
        }
        Ok(Length { fillings: listed(&tally), is_exact })
    }
}

/// A way to count in at `most` so many nanoseconds that is no search.
fn shortcut<'a>(query: Query<'a>, most: f64, runner: &Runner) -> Result<Option<Choice<'a>>> {
    match query.choose_within(most, &runner.cancel) {
        // An N that is too large to count can still be listed.
        Err(Error::Refused(_)) => Ok(None),
        choice => Ok(choice?.filter(|choice| !choice.is_search())),
    }
}

/// The number of fillings in the listing, unless counting them is hopeless.
pub(super) fn total(listing: &Listing, runner: &Runner, plan: &Plan) -> Result<Option<u128>> {
    let runner = runner.alone();
    let end = listing.limit.map_or(f64::INFINITY, |limit| limit as f64 + listing.skip as f64);
    let is_small = end.min(Estimate::rough(plan, &runner.cancel)?.fillings()) <= MOST_TO_SEARCH;
    let problem = listing.problem.clone().with_method(Method::Auto);
    if !is_small && shortcut(Query::whole(&problem), CHEAP, &runner)?.is_none() {
        return Ok(None);
    }
    // A search that can end early takes about a nanosecond a filling, or less.
    let most = end.clamp(INSTANT, CHEAP);
    Ok(Some(listing.measure(&runner, most, |_| false)?.fillings))
}

/// Refuses a listing that is proved to take more than `room` bytes.
pub(super) fn check_room(
    listing: &Listing,
    runner: &Runner,
    plan: &Plan,
    style: &Style,
    shard: Shard,
    room: u64,
) -> Result<()> {
    // Shards are only about even, so one is refused if half of an even share is too much.
    let parts = if shard == Shard::WHOLE { 1 } else { 2 * u128::from(shard.count) };
    let bytes = |fillings: u128| (fillings / parts).saturating_mul(style.shortest as u128);
    // The estimate can be a few times too small.
    let most = (4.0 * Estimate::rough(plan, &runner.cancel)?.fillings()) as u128;
    if bytes(most.min(listing.limit.unwrap_or(most))) <= room.into() {
        return Ok(());
    }
    let started = Instant::now();
    let enough = |fillings| bytes(fillings) > room.into() || started.elapsed() > PROOF_TIME;
    let Length { fillings, is_exact } = listing.measure(&runner.child(), INSTANT, enough)?;
    if bytes(fillings) <= room.into() {
        return Ok(());
    }
    Err(Error::refused(format!(
        "the listing has {}{fillings} fillings, so {} takes at least {}, and the disk has {} free; \
         use `limit`, write a .zst file, use `prime count`, or redirect the output, which is never \
         checked",
        if is_exact { "" } else { "at least " },
        if shard == Shard::WHOLE { "it" } else { "this shard" },
        in_units(bytes(fillings)),
        in_units(room.into()),
    )))
}
