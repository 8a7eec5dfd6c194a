//! The one place that picks how a count is made.
//!
//! Each method makes an offer: what it would cost, or why it cannot. The cheapest wins. Costs are
//! nanoseconds on one core, worked out from the problem alone, so that the shards of a job agree.

use super::offer::{Offer, Way};
use super::turn::Turn;
use super::{Query, Tally, Watcher, chains, formula, merged, minors, search, terms};
use crate::io::figures::span;
use crate::prime::Method;
use crate::run::Flow;
use crate::{Cancel, Error, Notice, Result, Runner};

/// A method's offer for a query. One that cannot beat so many nanoseconds need not work out more.
type Bid = fn(Query, f64, &Cancel) -> Result<Offer>;

/// Each method's name, the [`Method`]s that ask for it alone, and its bid. Those that are quick to
/// estimate come first, and win a tie.
const METHODS: &[(&str, &[Method], Bid)] = &[
    ("formula", &[Method::Formula], formula::offer),
    ("minors", &[Method::Minors], minors::offer),
    ("subsets", &[], chains::offer),
    ("search", &[Method::Bitmask, Method::Backtrack, Method::Stack], search::offer),
    ("merged", &[Method::Merged], merged::offer),
];

/// Below this cost, further estimates would take longer than they could save.
const TRIFLE: f64 = 5e5;
/// A count that keeps its workers busy for so many seconds is announced with its estimate.
const LONG: f64 = 120.0;
/// From here on that is a warning, with what would help.
const HOPELESS: f64 = 6.0 * 3600.0;

/// A count, and how it is to be made.
pub(in crate::prime) struct Choice<'a> {
    query: Query<'a>,
    way: Way,
    name: &'static str,
    pub nanoseconds: f64,
    /// Why other methods cannot make it.
    obstacles: Vec<String>,
}

impl<'a> Query<'a> {
    /// The quickest way, or the one that the problem asks for.
    pub fn choose(self, cancel: &Cancel) -> Result<Choice<'a>> {
        self.choose_within(f64::INFINITY, cancel)?.ok_or_else(|| {
            Error::refused(format!("{} cannot count this; use `method` auto", self.problem.method))
        })
    }

    /// The same, if there is one that takes less than so many nanoseconds.
    pub fn choose_within(self, most: f64, cancel: &Cancel) -> Result<Option<Choice<'a>>> {
        self.problem.shape.check_searchable()?;
        let (wish, mut obstacles) = (self.problem.method, Vec::new());
        let (mut best, mut to_beat) = (None, most);
        for &(name, wishes, bid) in METHODS {
            if wish != Method::Auto && !wishes.contains(&wish) {
                continue;
            }
            match bid(self, to_beat, cancel)? {
                Offer::Made(cost, way) if cost < to_beat => {
                    (best, to_beat) = (Some((name, way)), cost)
                }
                Offer::Unfit(why) if wish != Method::Auto => {
                    return Err(Error::refused(format!("{why}; use `method` auto")));
                }
                Offer::Unfit(why) => obstacles.push(why),
                _ => {}
            }
            // Where the formula fits, nothing comes near it.
            if best.as_ref().is_some_and(|(_, way)| to_beat < TRIFLE || matches!(way, Way::Formula))
            {
                break;
            }
        }
        Ok(best.map(|(name, way)| Choice {
            query: self,
            way,
            name,
            nanoseconds: to_beat,
            obstacles,
        }))
    }

    /// The plain search, whose first results come at once. Its cost is not known.
    pub fn by_search(self) -> Choice<'a> {
        let way = Way::Search(Turn::NONE);
        Choice { query: self, way, name: "search", nanoseconds: 0.0, obstacles: Vec::new() }
    }

    /// Announces a search of the caller's own, as [`Choice::announce`] does.
    pub fn announce_search(self, nanoseconds: f64, runner: &Runner) {
        Choice { nanoseconds, ..self.by_search() }.announce(runner);
    }

    /// The way of release 0.1, by which its checkpoints go on. Its cost is not known.
    pub(super) fn released_choice(self) -> Choice<'a> {
        if formula::fits(self) {
            Choice { name: "formula", way: Way::Formula, ..self.by_search() }
        } else if chains::fits(self) {
            Choice { name: "subsets", way: Way::Subsets, ..self.by_search() }
        } else {
            self.by_search()
        }
    }
}

impl Choice<'_> {
    /// Whether it counts a cell's numbers in rising order, so that it can be ended early.
    pub fn counts_in_order(&self) -> bool {
        matches!(self.way, Way::Search(_) | Way::Subsets)
    }

    pub fn is_search(&self) -> bool {
        matches!(self.way, Way::Search(_))
    }

    /// Names the way in which the count is cut into tasks and shards. `None` for release 0.1's.
    pub(super) fn split(&self) -> Option<String> {
        match &self.way {
            Way::Terms(terms) => Some(format!("{} {:08x}", self.name, terms.fingerprint())),
            Way::Search(turn) if *turn != Turn::NONE => Some(format!("search {turn}")),
            _ => (self.name != self.query.released_choice().name).then(|| self.name.to_owned()),
        }
    }

    /// Tells the runner's listener if the count will take long, and what would help.
    pub fn announce(&self, runner: &Runner) {
        let workers = runner.threads() as f64 * f64::from(self.query.shard.count);
        let seconds = self.nanoseconds / 1e9 / workers;
        if seconds < LONG {
            return;
        }
        let Self { name, obstacles, query, .. } = self;
        let mut text = format!("counting by {name} will take roughly {}", span(seconds));
        if !obstacles.is_empty() {
            text += &format!(" ({})", obstacles.join("; "));
        }
        if seconds < HOPELESS {
            return runner.notify(Notice::Remark(&text));
        }
        text += match query.problem.method {
            Method::Auto => {
                "; what helps is a smaller `n` or `shape`, a pin, or `shard` on more cores"
            }
            _ => "; `method` auto may be far quicker",
        };
        runner.notify(Notice::Warning(&text));
    }

    /// Goes on from `tally`, until all is counted or `watcher` has enough.
    pub fn run(&self, runner: &Runner, tally: &mut Tally, watcher: Watcher) -> Result<()> {
        let query = self.query;
        runner.cancel.check()?;
        tally.by.resize(query.by.map_or(0, |_| query.problem.max as usize), 0);
        tally.methods = vec![self.name.to_owned()];
        let mut flow = Flow::More;
        let watcher = &mut |tally: &Tally| watcher(tally).inspect(|&wish| flow = wish);
        match &self.way {
            Way::Formula => formula::centres::count(query, runner, tally, watcher),
            Way::Subsets => chains::count(query, runner, tally, watcher),
            Way::Search(turn) => search::count(query, *turn, runner, tally, watcher),
            Way::Terms(all) => terms::count(&**all, query, runner, tally, watcher),
        }?;
        if flow == Flow::More {
            tally.share = 1.0;
        }
        Ok(())
    }
}
