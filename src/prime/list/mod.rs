//! Lists fillings in order: all of them, or any stretch.

mod index;
mod size;
mod skip;
mod steps;
mod visitor;

use std::fmt;
use std::io::Write;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::decimal::Decimal;
use super::format::Style;
use super::search::{Plan, Search, Span};
use super::{Format, Method, Problem, Tally, picture};
use crate::run::long::{Join, Work};
use crate::run::{Flow, Part, Route, Shard};
use crate::{Error, Notice, Output, Result, Runner};
pub(super) use index::Index;
use skip::Landing;
pub(super) use visitor::Visitor;

/// A listing with a limit that has found nothing after so long points to a quicker way.
const SLOW_START: Duration = Duration::from_secs(2);

/// A problem's fillings in lexicographic order, cells read row by row. It prints as the command's
/// options.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::prime::{Format, Problem};
///
/// let last = Problem::new("3x3".parse()?, 12)?.listing().with_skip(767);
/// let mut text = Vec::new();
/// assert_eq!(last.write(&Runner::new(), Format::Line, &mut text)?, 1);
/// assert!(text.starts_with(b"12 11 "));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    problem: Problem,
    skip: u128,
    limit: Option<u128>,
    wants_total: bool,
}

/// The stretch that a run lists, and how far it has come. This is what a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct Place {
    span: Span,
    /// The most fillings to write, from the start of the span.
    limit: Option<Decimal>,
    /// The bound before which all is written.
    next: Vec<u32>,
    written: Decimal,
}

impl Place {
    fn new(span: Span, limit: Option<u128>) -> Self {
        Self { next: span.from.clone(), span, limit: limit.map(Decimal), written: Decimal(0) }
    }

    fn left(&self) -> u128 {
        self.limit.map_or(u128::MAX, |limit| limit.0.saturating_sub(self.written.0))
    }
}

impl Problem {
    /// All the fillings, to be written or visited.
    pub fn listing(&self) -> Listing {
        Listing { problem: self.clone(), skip: 0, limit: None, wants_total: false }
    }
}

impl Listing {
    /// Leaves out the first `skip` fillings. They are counted, not listed.
    pub fn with_skip(self, skip: u128) -> Self {
        Self { skip, ..self }
    }

    /// Stops after `limit` fillings.
    pub fn with_limit(self, limit: u128) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Counts the fillings on one more thread while they are listed, so that the run's
    /// [`Status`](crate::Status) gets its true total. The listing never waits for it.
    pub fn with_total(self, wants_total: bool) -> Self {
        Self { wants_total, ..self }
    }

    /// The problem whose fillings these are.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How many are left out at the start.
    pub fn skip(&self) -> u128 {
        self.skip
    }

    /// The most that are listed.
    pub fn limit(&self) -> Option<u128> {
        self.limit
    }

    /// Writes the fillings, in large blocks, and returns how many there were.
    pub fn write(&self, runner: &Runner, format: Format, writer: impl Write) -> Result<u128> {
        let mut output = Output::plain(runner, writer);
        let tally = self.write_to(runner, format, &mut output)?;
        output.finish().map(|()| tally.fillings)
    }

    /// Like [`write`](Self::write), for any output. This job can be sharded and resumed.
    pub fn write_to(&self, runner: &Runner, format: Format, output: &mut Output) -> Result<Tally> {
        format.check(&[super::format::FORMATS, Format::TABLES])?;
        if format.is_binary() {
            let packed = |output: &mut Output| self.write_to(runner, Format::Packed, output);
            return self.problem.tabulate(format, output, packed);
        }
        if format == Format::Svg {
            let drawn =
                picture::write(&self.problem, output, |draw| self.try_for_each(runner, draw));
            return drawn.map(Tally::of_picture);
        }
        let work = Work::new("prime list", Join::Concatenate);
        let work = work.with("the options", self).with("--format", format);
        output.conduct(
            work,
            || Ok(Vec::new()),
            |part, output| {
                let mut tally = Tally::default();
                self.run(runner, format, part, output, &mut tally).map(|()| tally)
            },
        )
    }

    /// Calls `visit` on this thread with each filling's numbers, row by row, and returns how many
    /// there were.
    pub fn for_each(&self, runner: &Runner, mut visit: impl FnMut(&[u32])) -> Result<u128> {
        self.try_for_each(runner, |filling| {
            visit(filling);
            Ok(Flow::More)
        })
    }

    /// Like [`for_each`](Self::for_each), but `visit` can stop the listing or fail it.
    pub fn try_for_each(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[u32]) -> Result<Flow>,
    ) -> Result<u128> {
        let mut visitor = Visitor::new(&self.problem, visit);
        let outcome = self.write(runner, Format::Packed, &mut visitor);
        visitor.conclude(outcome)
    }

    /// Writes `part` of the listing.
    fn run(
        &self,
        runner: &Runner,
        format: Format,
        part: &Part,
        output: &mut Output,
        tally: &mut Tally,
    ) -> Result<()> {
        self.problem.check_searchable()?;
        let method = self.problem.method;
        if !method.can_list() {
            let name = if method == Method::Formula { "the formula" } else { method.name() };
            return Err(Error::refused(format!("{name} only counts; list with `method` auto")));
        }
        let plan = Plan::for_listing(&self.problem, &runner.cancel)?;
        let style = Style::new(&self.problem, format);
        let resumed = part.place()?;
        if let (None, None, Some(room)) = (&resumed, output.codec(), output.room()) {
            size::check_room(self, runner, &plan, &style, part.shard, room)?;
        }
        let place = resumed.map_or_else(|| self.start(runner, part.shard), Ok)?;
        if let Some(header) = style.header() {
            output.set_header(header.as_bytes());
        }
        // A shard with a limit was cut by counting.
        let known = place.limit.map(|limit| limit.0).filter(|_| part.shard != Shard::WHOLE);
        runner.progress.begin("fillings", known);
        let aside = runner.child();
        std::thread::scope(|scope| {
            if self.wants_total && part.shard == Shard::WHOLE {
                let publish = |total| runner.progress.update(|status| status.total = Some(total));
                let (aside, plan) = (&aside, &plan);
                let count = move || size::total(self, aside, plan).ok().flatten().map(publish);
                // Without the thread the bar just keeps its estimate.
                std::thread::Builder::new().spawn_scoped(scope, count).ok();
            }
            let _stop = StopOnDrop(&aside);
            write(runner, &plan, &style, place, output, tally)
        })
    }

    fn start(&self, runner: &Runner, shard: Shard) -> Result<Place> {
        let (mut skip, mut limit) = (self.skip, self.limit);
        if shard != Shard::WHOLE {
            if skip == 0 && limit.is_none() {
                // Stored shards were cut on the tree without foresight.
                let plan = &Plan::in_rows(&self.problem);
                return Ok(Place::new(
                    Span::of_shard(plan, plan.depth(), shard, &runner.cancel)?,
                    None,
                ));
            }
            let end = limit.map_or(u128::MAX, |limit| skip.saturating_add(limit));
            let end = match skip::find(runner, &self.problem, end)? {
                Landing::Bound(_) => end,
                Landing::Only(total) => total,
            };
            let share = shard.of(end.saturating_sub(skip));
            (skip, limit) = (skip + share.start, Some(share.end - share.start));
        }
        let nothing = Place::new(Span::default(), Some(0));
        if limit == Some(0) {
            return Ok(nothing);
        }
        Ok(match skip::find(runner, &self.problem, skip)? {
            Landing::Bound(from) => Place::new(Span { from, until: None }, limit),
            Landing::Only(_) => nothing,
        })
    }
}

fn write(
    runner: &Runner,
    plan: &Plan,
    style: &Style,
    mut place: Place,
    output: &mut Output,
    tally: &mut Tally,
) -> Result<()> {
    tally.fillings = place.written.0;
    output.reached(&|| serde_json::json!(place))?;
    if place.left() > 0 {
        let (search, span) = (Search { plan, style: Some(style), key: None }, place.span.clone());
        let route = Route { limit: place.limit.map(|_| place.left()), ..output.route()? };
        let mut hint_at = place.limit.map(|_| Instant::now() + SLOW_START);
        search.run(runner, &span, place.next.clone(), route, |block, gathered, share| {
            if tally.fillings == 0 && hint_at.take_if(|time| *time < Instant::now()).is_some() {
                runner.notify(Notice::Remark(
                    "the first filling in order is hard to find; if any will do, use `prime find`",
                ));
            }
            let fillings = gathered.fillings.min(place.left());
            if fillings == gathered.fillings {
                output.write_block(block)?;
            } else {
                output.write(style.first(fillings as usize, block.text()))?;
            }
            tally.fillings += fillings;
            tally.nodes += u128::from(gathered.nodes);
            let of_limit = place.limit.map(|limit| tally.fillings as f64 / limit.0 as f64);
            tally.share = share.max(of_limit.unwrap_or(0.0));
            runner.progress.update(|status| {
                (status.done, status.fraction) = (tally.fillings, Some(tally.share));
            });
            (place.next, place.written) = (gathered.next, Decimal(tally.fillings));
            output.reached(&|| serde_json::json!(place))?;
            Ok(if place.left() == 0 { Flow::Enough } else { Flow::More })
        })?;
    }
    tally.share = 1.0;
    Ok(())
}

/// Ends side work however the listing ends, a panic in the user's code included.
struct StopOnDrop<'a>(&'a Runner);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel.cancel();
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.problem)?;
        if self.skip > 0 {
            write!(f, " --skip {}", self.skip)?;
        }
        self.limit.map_or(Ok(()), |limit| write!(f, " --limit {limit}"))
    }
}
