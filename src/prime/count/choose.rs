//! The one place that picks how a count is made.
//!
//! Each method makes an offer: what it would cost, or why it cannot. The cheapest wins. Costs are
//! nanoseconds on one core, worked out from the problem alone, so that the shards of a job agree.

use super::offer::{Offer, Way};
use super::tactics::Tactics;
use super::{Query, Tally, Watcher};
use super::{chains, classes, formula, frontier, halves, merged, minors, parts, search, terms};
use crate::io::figures::span;
use crate::prime::Method::{self, *};
use crate::prime::search::WORTH_A_LOOK;
use crate::run::Flow;
use crate::{Cancel, Error, Notice, Result, Runner};

/// A method's offer for a query. One that cannot beat so many nanoseconds need not work out more.
type Bid = fn(Query, f64, &Cancel) -> Result<Offer>;

type Methods = &'static [(&'static str, &'static [Method], Bid)];

/// The best offer, and why other methods cannot make the count.
type Offers<'a> = (Option<Choice<'a>>, Vec<String>);

/// Each method's name, the [`Method`]s that ask for it alone, and its bid. Those that are quick to
/// estimate come first, and win a tie.
const METHODS: Methods = &[
    ("formula", &[Formula], formula::offer),
    ("minors", &[Minors], minors::offer),
    ("subsets", &[Subsets], chains::offer),
    ("search", &[Search, Bitmask, Backtrack, Stack], search::offer),
    ("merged", &[Merged], merged::offer),
    ("frontier", &[Frontier], frontier::offer),
    ("classes", &[Classes], classes::offer),
    ("halves", &[Halves], halves::offer),
    ("search", &[Search, Bitmask], search::offer_better),
    // A sum goes by the name of its parts' method.
    ("", &[Minors, Subsets, Frontier, Classes, Halves], parts::offer_spare),
    ("", &[Minors, Merged, Frontier, Classes, Halves], parts::offer_pinned),
];

/// The first so many are the ways of a ledger's first edition. The others take a count from them only
/// if it is worth a look, and one with shards only above so many nanoseconds: stored shards merge with
/// new ones as long as their way stays.
const FIRST_EDITION: usize = 5;
const WORTH_NEW_SHARDS: f64 = 1e10;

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
    pub(super) name: &'static str,
    pub nanoseconds: f64,
    /// Why other methods cannot make it.
    obstacles: Vec<String>,
}

impl<'a> Query<'a> {
    /// The quickest way, or the one that the problem asks for.
    pub fn choose(self, cancel: &Cancel) -> Result<Choice<'a>> {
        self.choose_among(METHODS, cancel)
    }

    /// The same, among the ways of a ledger's first edition.
    pub(super) fn first_edition_choice(self, cancel: &Cancel) -> Result<Choice<'a>> {
        self.choose_among(&METHODS[..FIRST_EDITION], cancel)
    }

    fn choose_among(self, methods: Methods, cancel: &Cancel) -> Result<Choice<'a>> {
        self.accept(self.offers_among(methods, f64::INFINITY, cancel)?)?.ok_or_else(|| {
            Error::refused(format!("{} cannot count this; use `method` auto", self.problem.method))
        })
    }

    /// The same, if there is one that takes less than so many nanoseconds.
    pub fn choose_within(self, most: f64, cancel: &Cancel) -> Result<Option<Choice<'a>>> {
        self.accept(self.offers(most, cancel)?)
    }

    /// Refuses a count that the method which was asked for cannot make.
    fn accept(self, (best, mut obstacles): Offers<'a>) -> Result<Option<Choice<'a>>> {
        match best {
            Some(best) => Ok(Some(Choice { obstacles, ..best })),
            None => match obstacles.pop().filter(|_| self.problem.method != Auto) {
                Some(why) => Err(Error::refused(format!("{why}; use `method` auto"))),
                None => Ok(None),
            },
        }
    }

    pub(super) fn offers(self, most: f64, cancel: &Cancel) -> Result<Offers<'a>> {
        self.offers_among(METHODS, most, cancel)
    }

    fn offers_among(self, methods: Methods, most: f64, cancel: &Cancel) -> Result<Offers<'a>> {
        self.problem.check_searchable()?;
        let (wish, mut obstacles) = (self.problem.method, Vec::new());
        let (mut best, mut to_beat) = (None::<Choice>, most);
        let worth = if self.shard.count == 1 { WORTH_A_LOOK } else { WORTH_NEW_SHARDS };
        for (nth, &(name, wishes, bid)) in methods.iter().enumerate() {
            if nth == FIRST_EDITION && to_beat < worth && (wish == Auto || best.is_some()) {
                break;
            }
            let has_its_wish = name.is_empty() && best.is_some();
            if wish != Auto && (!wishes.contains(&wish) || has_its_wish) {
                continue;
            }
            match bid(self, to_beat, cancel)? {
                Offer::Made(nanoseconds, way) if nanoseconds < to_beat => {
                    let name = if let Way::Own(own) = &way { own.name() } else { name };
                    best = Some(Choice { name, way, nanoseconds, ..self.by_search() });
                    to_beat = nanoseconds;
                }
                Offer::Unfit(why) => obstacles.push(why),
                _ => {}
            }
            // Where the formula fits, nothing comes near it.
            if best.as_ref().is_some_and(|it| to_beat < TRIFLE || matches!(it.way, Way::Formula)) {
                break;
            }
        }
        Ok((best, obstacles))
    }

    /// The plain search, whose first results come at once. Its cost is not known.
    pub fn by_search(self) -> Choice<'a> {
        let way = Way::Search(Tactics::PLAIN);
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
            Way::Own(own) => Some(own.split()),
            Way::Search(tactics) if *tactics != Tactics::PLAIN => Some(format!("search {tactics}")),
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
            Auto => "; what helps is a smaller `n` or `shape`, a pin, or `shard` on more cores",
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
