//! Counts rings and paths of all their numbers, one allowed pair at a time. See
//! `docs/prime-methods.md`.
//!
//! The numbers that have both decided and undecided pairs are the *frontier*. All that matters of the
//! past is how many links each of them has, and where its piece of ring ends, as in Knuth's SIMPATH.
//!
//! ```text
//! problem ──▶ ring ──▶ order ──▶ degrees ──▶ layers
//!             links    of the    patterns    states and
//!                      links     that last   their counts
//! ```

mod degrees;
mod layers;
mod order;
mod ring;

use super::offer::{Offer, Procedure, Way};
use super::{Query, Tally, Watcher};
use crate::io::figures::in_units;
use crate::prime::Shape;
use crate::prime::partners::Partners;
use crate::run::memory;
use crate::{Cancel, Error, Result, Runner};
use layers::Outcome;
use order::Order;
use ring::Ring;

/// Those of a board, and two that stand for the ends of a path.
const MOST_NUMBERS: usize = Shape::MAX_CELLS + 2;
/// With more open pairs no frontier is narrow enough, so none is looked for.
const MOST_PAIRS: usize = 2048;
/// About the nanoseconds of a state.
const STATE_COST: f64 = 20.0;
/// About the bytes that a count takes, for each of the states of all its layers.
const STATE_BYTES: f64 = 3.0;
/// An estimate of memory can be so many times too high. Short of that, the count is tried.
const SLACK: f64 = 8.0;
/// The share of a count's time that goes into its order, and the most moves of one round of that:
/// in an offer, and once the count is chosen.
const ORDER_SHARE: f64 = 0.1;
const MOST_MOVES: [usize; 2] = [1 << 14, 1 << 18];

/// A count that is ready to run.
struct Frontier {
    /// `None` if there is no filling.
    order: Option<Order>,
    /// Whether two classes of numbers take turns, which leaves far fewer states than the model has.
    alternates: bool,
    /// The fillings that each ring stands for.
    weight: u128,
}

pub(super) fn offer(query: Query, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
    let Query { problem, by, shard, .. } = query;
    if !problem.board.is_line() || !problem.uses_every_number() {
        return Ok(query.decline("frontier counts only a ring or a path of all its numbers"));
    }
    let Some(per_kept) = problem.fillings_per_kept_by(None).filter(|_| by.is_none()) else {
        return Ok(query.decline("frontier splits a count only by a cell that it can pin"));
    };
    let partners = Partners::new(problem);
    let Some(Ring { links, weight }) = Ring::new(problem, &partners) else {
        let why =
            "frontier takes pins only in a run at each end of a path, or in one run on a ring";
        return Ok(Offer::Unfit(why.to_owned()));
    };
    let ends = links.iter().flat_map(|links| (0..links.numbers()).map(|number| links.open(number)));
    if ends.sum::<usize>() > 2 * MOST_PAIRS {
        return Ok(
            query.decline("frontier would not fit in memory, since so many pairs are allowed")
        );
    }
    let (order, alternates) = (links.as_ref().map(Order::new), partners.alternating().is_some());
    let mut frontier = Frontier { order, alternates, weight: weight / per_kept };
    let spent = frontier.improve(to_beat, MOST_MOVES[0], cancel)?;
    let bytes = frontier.states() * STATE_BYTES;
    let free = query.free_bytes(bytes);
    let is_too_wide = frontier.order.as_ref().is_some_and(|it| degrees::steps(&it.links).is_none());
    if bytes > SLACK * free || is_too_wide {
        let (needed, free) = (in_units(bytes as u128), in_units(free as u128));
        let why = format!("frontier would need roughly {needed} of memory, with {free} free");
        return Ok(Offer::Unfit(why));
    }
    let cost = (frontier.states() * STATE_COST + spent) * f64::from(shard.count);
    Ok(Offer::Made(cost, Way::Own(Box::new(frontier))))
}

impl Frontier {
    /// About how many states all layers have. The model leaves out that the ways to pair up the ends
    /// grow faster than any power.
    fn states(&self) -> f64 {
        let model = self.order.as_ref().map_or(0.0, |order| order.states);
        model * if self.alternates { 0.5 } else { (model / 4e5).sqrt().max(1.0) }
    }

    /// Improves the order in ever longer rounds, while that is a small share of the count and of the
    /// time `to_beat`. Gives about the nanoseconds that it took.
    fn improve(&mut self, to_beat: f64, most_moves: usize, cancel: &Cancel) -> Result<f64> {
        let (mut moves, mut spent) = (1 << 10, 0.0);
        loop {
            let budget = ORDER_SHARE * to_beat.min(self.states() * STATE_COST);
            let Some(order) = &mut self.order else { return Ok(spent) };
            let round = moves as f64 * order.nanoseconds_per_move();
            if moves > most_moves || spent + round > budget {
                return Ok(spent);
            }
            order.improve(moves, cancel)?;
            (moves, spent) = (2 * moves, spent + round);
        }
    }
}

impl Procedure for Frontier {
    fn name(&self) -> &'static str {
        "frontier"
    }

    fn split(&self) -> String {
        self.name().to_owned()
    }

    /// The first shard takes all, since the layers cannot be shared out.
    fn run(&self, query: Query, runner: &Runner, tally: &mut Tally, _: Watcher) -> Result<()> {
        if query.shard.index > 1 {
            return Ok(());
        }
        let mut better = Self { order: self.order.clone(), ..*self };
        better.improve(f64::INFINITY, MOST_MOVES[1], &runner.cancel)?;
        let steps = |it: &Self| degrees::steps(&it.order.as_ref()?.links);
        let Some(steps) = steps(&better).or_else(|| steps(self)) else { return Ok(()) };
        // The allocator keeps some of what the layers give back.
        let room = memory::available(runner.threads()) / 4 * 3;
        let rings = within(room, &steps, runner)?;
        tally.fillings = rings.checked_mul(self.weight).ok_or_else(too_large)?;
        Ok(())
    }
}

/// The number of rings, if `room` bytes are enough. Counts have 64 bits, and then 128 if they must.
fn within(room: u64, steps: &[degrees::Decision], runner: &Runner) -> Result<u128> {
    let no_room = || {
        Error::refused(format!(
            "frontier needs more than the {} of memory that it can have; what helps is more memory, \
             fewer numbers, or pins at the ends",
            in_units(room.into())
        ))
    };
    let patterns = degrees::patterns(steps, room, &runner.cancel)?.ok_or_else(no_room)?;
    let mut outcome = layers::count::<u64>(runner, steps, &patterns, room)?;
    if outcome == Outcome::TooNarrow {
        outcome = layers::count::<u128>(runner, steps, &patterns, room)?;
    }
    match outcome {
        Outcome::Rings(rings) => Ok(rings),
        Outcome::NoRoom => Err(no_room()),
        Outcome::TooNarrow => Err(too_large()),
    }
}

fn too_large() -> Error {
    Error::refused(
        "frontier is exact up to 2^128, and this count goes past that; give a shorter `shape`",
    )
}

#[cfg(test)]
mod tests;
