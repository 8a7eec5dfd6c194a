//! Draws fillings, each exactly as likely as any other.
//!
//! Where fillings are common, numbers are drawn until they make one. Where they are rare, a place
//! in the listing is drawn. A pass through the listing then picks the fillings up, or counts lead to
//! each, whichever is quicker.

mod rejection;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::count::Query;
use super::format::Style;
use super::list::{Index, Visitor};
use super::search::{Estimate, Plan, Search};
use super::{Format, Method, Problem, Tally, picture};
use crate::dice::Dice;
use crate::io::figures::span;
use crate::run::{Flow, Job, Outlet};
use crate::{Notice, Output, Result, Runner};
use rejection::Rejection;

/// Rejection that takes fewer nanoseconds a sample is never beaten by counts.
const QUICK: f64 = 1e6;
/// Otherwise it is used unless the count takes less time than so many of its samples.
const SAMPLES_PER_COUNT: f64 = 30.0;
/// But a listing is used if it takes less than so many samples by rejection, and less than this.
const SAMPLES_PER_LISTING: f64 = 1000.0;
const LONGEST_LISTING: f64 = 3e8;
/// About the nanoseconds of handing over a cell of a listing, and of planning a cell's count.
const CELL_COST: f64 = 3.0;
const PLANNING: f64 = 1e6;
/// The cells of all samples that one pass through the listing picks up.
const CELLS_PER_PASS: usize = 1 << 23;
/// About the nanoseconds of a task, and the most samples in one.
const TASK_COST: f64 = 5e6;
const MOST_PER_TASK: f64 = 8192.0;
/// A run that would take more seconds is announced.
const LONG: f64 = 3600.0;

/// Independent fillings of a problem, each exactly as likely as any other.
///
/// A seed gives the same ones on any runner, and a larger count goes on where a smaller one ends.
///
/// ```
/// use gridmill::prime::Problem;
/// use gridmill::{Flow, Runner};
///
/// let sampling = Problem::new("3x3".parse()?, 1000)?.sampling(5, 2024);
/// let drawn = sampling.try_for_each(&Runner::new(), |filling| {
///     println!("{filling:?}");
///     Ok(Flow::More)
/// })?;
/// assert_eq!(drawn, 5);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sampling {
    problem: Problem,
    count: u64,
    seed: u64,
}

impl Problem {
    /// So many random fillings.
    pub fn sampling(&self, count: u64, seed: u64) -> Sampling {
        Sampling { problem: self.clone().with_method(Method::Auto), count, seed }
    }
}

impl Sampling {
    /// Writes the fillings. If the problem has none, it writes nothing, and the tally says 0.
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
        self.problem.check_searchable()?;
        let style = Style::new(&self.problem, format);
        let rejection = Rejection::new(&self.problem, &runner.cancel)?;
        let listing = self.listing_nanoseconds(runner)?;
        let (method, fillings) = match rejection {
            Some(rejection) if self.is_quicker(&rejection, listing, runner)? => {
                ("rejection", self.by_rejection(&rejection, runner, &style, output)?)
            }
            _ => self.by_places(listing, runner, &style, output)?,
        };
        Ok(Tally::of(fillings.into(), method))
    }

    /// Calls `visit` on this thread with each filling's numbers, row by row, until it has enough.
    /// Returns how many it got: 0 if the problem has no filling.
    pub fn try_for_each(
        &self,
        runner: &Runner,
        visit: impl FnMut(&[u32]) -> Result<Flow>,
    ) -> Result<u128> {
        let mut visitor = Visitor::new(&self.problem, visit);
        let mut output = Output::plain(runner, &mut visitor);
        let drawn = self.write_to(runner, Format::Packed, &mut output);
        let outcome = drawn.and_then(|tally| output.finish().map(|()| tally.fillings));
        visitor.conclude(outcome)
    }

    /// About how long a pass through the whole listing takes.
    fn listing_nanoseconds(&self, runner: &Runner) -> Result<f64> {
        let plan = Plan::for_listing(&self.problem, &runner.cancel)?;
        let estimate = Estimate::rough(&plan, &runner.cancel)?;
        let search = Search { plan: &plan, style: None, key: None }.nanoseconds(&estimate);
        Ok(search + CELL_COST * plan.depth() as f64 * estimate.fillings())
    }

    /// It does not depend on the number of samples, so that more go on where fewer end.
    fn is_quicker(&self, rejection: &Rejection, listing: f64, runner: &Runner) -> Result<bool> {
        let (query, each) = (Query::whole(&self.problem), rejection.nanoseconds);
        if listing < LONGEST_LISTING.min(each * SAMPLES_PER_LISTING) {
            return Ok(false);
        }
        Ok(each < QUICK || query.choose_within(each * SAMPLES_PER_COUNT, &runner.cancel)?.is_none())
    }

    fn begin(&self, runner: &Runner, style: &Style, output: &mut Output) {
        output.set_header(style.header().unwrap_or_default().as_bytes());
        runner.progress.begin("fillings", Some(self.count.into()));
    }

    fn by_rejection(
        &self,
        rejection: &Rejection,
        runner: &Runner,
        style: &Style,
        output: &mut Output,
    ) -> Result<u64> {
        let each = rejection.nanoseconds / 1e9;
        if each * (self.count as f64 / runner.threads() as f64).max(1.0) > LONG && each > 1.0 {
            runner.notify(Notice::Warning(&format!(
                "each sample will take roughly {} on one core, since few draws make a filling and \
                 no count is quicker; what helps is a smaller `shape`, or pins",
                span(each)
            )));
        }
        self.begin(runner, style, output);
        let size = (TASK_COST / rejection.nanoseconds).clamp(1.0, MOST_PER_TASK) as usize;
        let task = |first: u64| Ok(first..self.count.min(first.saturating_add(size as u64)));
        let job = Draws { rejection, style, seed: self.seed };
        runner.run(
            &job,
            (0..self.count).step_by(size).map(task),
            output.codec(),
            |block, drawn| {
                runner.progress.advance(drawn.into());
                output.write_block(block).map(|()| Flow::More)
            },
        )?;
        Ok(self.count)
    }

    /// Draws places in the listing. Both ways to their fillings give the same ones.
    fn by_places(
        &self,
        listing: f64,
        runner: &Runner,
        style: &Style,
        output: &mut Output,
    ) -> Result<(&'static str, u64)> {
        let (choice, mut tally) =
            (Query::whole(&self.problem).choose(&runner.cancel)?, Tally::default());
        choice.announce(runner);
        choice.run(runner, &mut tally, &mut |_| Ok(Flow::More))?;
        let (total, cells) = (tally.fillings, self.problem.cells());
        if total == 0 {
            return Ok(("counts", 0));
        }
        self.begin(runner, style, output);
        let per_pass = CELLS_PER_PASS / cells;
        let by_counts = choice.nanoseconds + PLANNING * (total as f64).log2();
        let listing = listing.max(CELL_COST * cells as f64 * total as f64);
        if listing > by_counts * self.count.min(per_pass as u64) as f64 {
            return self.by_counts(total, runner, style, output).map(|()| ("counts", self.count));
        }
        for first in (0..self.count).step_by(per_pass) {
            let samples = first..self.count.min(first.saturating_add(per_pass as u64));
            let mut text = Vec::new();
            for filling in self.pick_up(samples.clone(), total, runner)?.chunks(cells) {
                style.push(filling, &mut text);
            }
            output.write(&text)?;
            runner.progress.advance((samples.end - samples.start).into());
        }
        Ok(("listing", self.count))
    }

    fn place(&self, nth: u64, total: u128) -> u128 {
        Dice::new(self.seed, nth).below_wide(total)
    }

    /// The numbers of these `samples`, from one pass through the listing.
    fn pick_up(&self, samples: Range<u64>, total: u128, runner: &Runner) -> Result<Vec<u32>> {
        let mut wanted: Vec<_> = samples.map(|nth| self.place(nth, total)).zip(0..).collect();
        wanted.sort_unstable_by(|a, b| b.cmp(a));
        let (cells, mut place) = (self.problem.cells(), 0);
        let mut numbers = vec![0; wanted.len() * cells];
        self.problem.listing().try_for_each(&runner.child(), |filling| {
            while let Some((_, nth)) = wanted.pop_if(|next: &mut (u128, usize)| next.0 == place) {
                numbers[nth * cells..][..cells].copy_from_slice(filling);
            }
            place += 1;
            Ok(if wanted.is_empty() { Flow::Enough } else { Flow::More })
        })?;
        Ok(numbers)
    }

    fn by_counts(
        &self,
        total: u128,
        runner: &Runner,
        style: &Style,
        output: &mut Output,
    ) -> Result<()> {
        let (mut index, aside) = (Index::new(&self.problem, &runner.cancel)?, runner.child());
        let mut text = Vec::new();
        for nth in 0..self.count {
            runner.cancel.check()?;
            style.push(index.filling(&aside, self.place(nth, total), total)?, &mut text);
            runner.progress.advance(1);
            // Blocks grow from one filling, so that the first ones show at once.
            if (nth + 1).is_power_of_two() || (nth + 1) % 4096 == 0 || nth + 1 == self.count {
                output.write(&text)?;
                text.clear();
            }
        }
        Ok(())
    }
}

struct Draws<'a> {
    rejection: &'a Rejection,
    style: &'a Style,
    seed: u64,
}

impl Job for Draws<'_> {
    /// Which samples. Each has its own stream of the seed.
    type Task = Range<u64>;
    type Note = u64;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), samples: Range<u64>, outlet: &mut Outlet<u64>) -> Result<()> {
        for nth in samples.clone() {
            let filling = self.rejection.draw(&mut Dice::new(self.seed, nth), outlet.cancel())?;
            let ranks = self.rejection.problem.numbers.ranks(&filling);
            let written = self.style.put(&ranks, outlet.buffer().spare(self.style.room()));
            outlet.buffer().advance(written);
        }
        outlet.send(samples.end - samples.start)
    }
}
