//! A count whose method is chosen: how it is named, announced and run.

use std::mem::discriminant;

use super::offer::Way;
use super::tactics::Tactics;
use super::{Query, Tally, Watcher, chains, formula, search, terms};
use crate::io::figures::span;
use crate::prime::Method;
use crate::run::Flow;
use crate::{Notice, Result, Runner};

/// A count that keeps its workers busy for so many seconds is announced with its estimate.
const LONG: f64 = 120.0;
/// From here on that is a warning, with what would help.
const HOPELESS: f64 = 6.0 * 3600.0;

/// A count, and how it is to be made.
pub(in crate::prime) struct Choice<'a> {
    pub(super) query: Query<'a>,
    pub(super) way: Way,
    pub(super) name: &'static str,
    pub nanoseconds: f64,
    /// Why other methods cannot make it.
    pub(super) obstacles: Vec<String>,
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
            Way::Own(own) => Some(own.split()),
            Way::Search(tactics) if *tactics != Tactics::PLAIN => Some(format!("search {tactics}")),
            way if discriminant(way) == discriminant(&self.query.released_choice().way) => None,
            _ => Some(self.name.to_owned()),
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
            Way::Search(tactics) => search::count(query, *tactics, runner, tally, watcher),
            Way::Own(own) => own.run(query, runner, tally, watcher),
            Way::Terms(all) => terms::count(&**all, query, runner, tally, watcher),
        }?;
        if flow == Flow::More {
            tally.share = 1.0;
        }
        Ok(())
    }
}
