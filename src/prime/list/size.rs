//! How long a listing is: for its progress, and to refuse one that cannot fit on its disk.

use std::time::{Duration, Instant};

use super::Listing;
use crate::prime::count::Query;
use crate::prime::format::Style;
use crate::prime::search::{Estimate, Plan};
use crate::prime::{Method, Tally};
use crate::run::{Flow, Shard};
use crate::{Error, Result, Runner};

/// The N up to which the formula, and subsets, answer before a person would notice.
const INSTANT: (u32, u32) = (500, 20);
/// The N up to which they take a few seconds, and little memory.
const CHEAP: (u32, u32) = (3000, 24);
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
    /// Counts until `enough` says so of the fillings that are sure to be listed.
    fn measure(
        &self,
        runner: &Runner,
        (for_formula, for_subsets): (u32, u32),
        enough: impl Fn(u128) -> bool,
    ) -> Result<Length> {
        let problem = self.problem.clone().with_method(Method::Auto);
        let (query, limit) = (Query::whole(&problem), self.limit.unwrap_or(u128::MAX));
        let listed = |tally: &Tally| tally.fillings.saturating_sub(self.skip).min(limit);
        let (mut tally, mut is_exact) = (Tally::default(), true);
        if query.has_shortcut(for_formula, for_subsets) {
            problem.count_into(runner, &mut tally)?;
        } else {
            query.search(runner, &mut tally, &mut |tally| {
                is_exact = listed(tally) == limit || !enough(listed(tally));
                Ok(if listed(tally) == limit || !is_exact { Flow::Enough } else { Flow::More })
            })?;
        }
        Ok(Length { fillings: listed(&tally), is_exact })
    }
}

/// The number of fillings in the listing, unless counting them is hopeless.
pub(super) fn total(listing: &Listing, runner: &Runner, plan: &Plan) -> Result<Option<u128>> {
    let runner = runner.alone();
    let end = listing.limit.map_or(f64::INFINITY, |limit| limit as f64 + listing.skip as f64);
    let is_small = end.min(Estimate::rough(plan, &runner.cancel)?.fillings()) <= MOST_TO_SEARCH;
    let problem = listing.problem.clone().with_method(Method::Auto);
    if !is_small && !Query::whole(&problem).has_shortcut(CHEAP.0, CHEAP.1) {
        return Ok(None);
    }
    let shortcuts = if end <= MOST_TO_SEARCH { (INSTANT.0, CHEAP.1) } else { CHEAP };
    Ok(Some(listing.measure(&runner, shortcuts, |_| false)?.fillings))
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

fn in_units(bytes: u128) -> String {
    let units = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let step = (bytes.max(1).ilog10() as usize / 3).min(units.len() - 1);
    let decimals = usize::from(step > 0);
    format!("{:.decimals$} {}", bytes as f64 / 1e3_f64.powi(step as i32), units[step])
}
