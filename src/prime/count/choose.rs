//! The one place that picks how a count is made.
//!
//! Each method makes an offer: what it would cost, or why it cannot. The cheapest wins. Costs are
//! nanoseconds on one core, worked out from the problem alone, so that the shards of a job agree.

use super::choice::Choice;
use super::offer::{Offer, Way};
use super::tactics::Tactics;
use super::{Query, chains, classes, formula, frontier, halves, merged, minors, parts, search};
use crate::prime::Method::{self, *};
use crate::prime::search::WORTH_A_LOOK;
use crate::{Cancel, Error, Result, Runner};

/// A method's offer for a query. One that cannot beat so many nanoseconds need not work out more.
type Bid = fn(Query, f64, &Cancel) -> Result<Offer>;

/// The best offer, and why other methods cannot make the count.
type Offers<'a> = (Option<Choice<'a>>, Vec<String>);

/// One way to get an offer.
struct Bidder {
    name: &'static str,
    /// Whether it adds up other counts. It then goes by the name of their method.
    is_sum: bool,
    /// The methods that ask for it alone.
    wishes: &'static [Method],
    bid: Bid,
}

impl Bidder {
    const fn method(name: &'static str, wishes: &'static [Method], bid: Bid) -> Self {
        Self { name, is_sum: false, wishes, bid }
    }

    const fn sum(wishes: &'static [Method], bid: Bid) -> Self {
        Self { name: "parts", is_sum: true, wishes, bid }
    }
}

/// Those that are quick to estimate come first, and win a tie.
const BIDDERS: &[Bidder] = &[
    Bidder::method("formula", &[Formula], formula::offer),
    Bidder::method("minors", &[Minors], minors::offer),
    Bidder::method("subsets", &[Subsets], chains::offer),
    Bidder::method("search", &[Search, Bitmask, Backtrack, Stack], search::offer),
    Bidder::method("merged", &[Merged], merged::offer),
    Bidder::method("frontier", &[Frontier], frontier::offer),
    Bidder::method("classes", &[Classes], classes::offer),
    Bidder::method("halves", &[Halves], halves::offer),
    Bidder::method("search", &[Search, Bitmask], search::offer_better),
    Bidder::sum(&[Minors, Subsets, Frontier, Classes, Halves], parts::offer_spare),
    Bidder::sum(&[Minors, Merged, Frontier, Classes, Halves], parts::offer_pinned),
];

/// The first so many are the ways of a ledger's first edition. The others take a count from them only
/// if it is worth a look, and one with shards only above so many nanoseconds: stored shards merge with
/// new ones as long as their way stays.
const FIRST_EDITION: usize = 5;
const WORTH_NEW_SHARDS: f64 = 1e10;

/// Below this cost, further estimates would take longer than they could save.
const TRIFLE: f64 = 5e5;

impl<'a> Query<'a> {
    /// The quickest way, or the one that the problem asks for.
    pub fn choose(self, cancel: &Cancel) -> Result<Choice<'a>> {
        self.choose_among(BIDDERS, cancel)
    }

    /// The same, among the ways of a ledger's first edition.
    pub(super) fn first_edition_choice(self, cancel: &Cancel) -> Result<Choice<'a>> {
        self.choose_among(&BIDDERS[..FIRST_EDITION], cancel)
    }

    fn choose_among(self, bidders: &[Bidder], cancel: &Cancel) -> Result<Choice<'a>> {
        self.accept(self.offers_among(bidders, f64::INFINITY, cancel)?)?.ok_or_else(|| {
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
        self.offers_among(BIDDERS, most, cancel)
    }

    fn offers_among(self, bidders: &[Bidder], most: f64, cancel: &Cancel) -> Result<Offers<'a>> {
        self.problem.check_searchable()?;
        let (wish, mut obstacles) = (self.problem.method, Vec::new());
        let (mut best, mut to_beat) = (None::<Choice>, most);
        let worth = if self.shard.count == 1 { WORTH_A_LOOK } else { WORTH_NEW_SHARDS };
        for (nth, &Bidder { name, is_sum, wishes, bid }) in bidders.iter().enumerate() {
            if nth == FIRST_EDITION && to_beat < worth && (wish == Auto || best.is_some()) {
                break;
            }
            // A method that was asked for is taken in parts only if it cannot take the whole.
            let has_its_wish = is_sum && best.is_some();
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
