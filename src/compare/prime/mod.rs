//! The race to count or list a board's fillings.

mod check;

use std::ops::RangeInclusive;
use std::time::Duration;

use gridmill::prime::{Method, Problem, Set, Shape, Tally};
use gridmill::{Error, Output, Result, Runner};

use super::entrant::{Entrant, Lap, Run, within};
use super::heat::Scale;
use super::process::{self, OwnCommand, Protocol};
use super::{Report, Rules};
use check::{Digest, Referee};

/// The most values of N in a sweep. Each takes its own warm-up and rounds.
const MAX_SWEEP: usize = 32;
/// What a peer may print for each filling, and besides.
const OUTPUT_PER_FILLING: u64 = 1 << 10;
const OUTPUT_BESIDES: u64 = 1 << 20;
/// With more numbers to spare, a method for boards of all their numbers races only if asked to.
const MOST_SPARE: usize = 2;
/// A method that has not refused a problem by then is taken to fit it.
const REFUSAL_TIME: Duration = Duration::from_millis(50);

pub(crate) struct Race {
    /// With the first N.
    pub problem: Problem,
    /// The command's options for it, but for N, as a shell reads them.
    pub options: String,
    /// Whether its numbers are given as a list, so that there is no other N.
    pub has_own_numbers: bool,
    /// If none, all that fit.
    pub methods: Vec<Method>,
    /// One N, or the ends of a sweep.
    pub maxima: RangeInclusive<u32>,
    /// Race to write every filling, not to count them.
    pub list: bool,
}

impl Race {
    /// Those that are methods of their own: `auto`, the first, only picks one.
    pub const METHODS: &[Method] = Method::ALL.split_at(1).1;

    pub fn run(&self, rules: &Rules) -> Result<Report> {
        let (first, last) = (*self.maxima.start() as usize, *self.maxima.end() as usize);
        let (board, least) = (self.problem.board(), self.least_max());
        if first < least {
            let why =
                format!("{board} has no filling to race for below N = {least}; give a larger -n");
            return Err(Error::Refused(why));
        }
        let options = self.problem.to_string().replace(" --method auto", "");
        // The options after the board and N.
        let rules_of_board = options.split(" --").skip(1).collect::<Vec<_>>();
        let rules_of_board = rules_of_board.iter().filter(|_| rules_of_board != ["sums prime"]);
        let work = format!(
            "Prime grids: {} {} for N = {}{}",
            if self.list { "listing" } else { "counting" },
            match board.to_string() {
                name if name.contains(' ') => format!("the fillings of {name}"),
                shape => format!("the {shape} fillings"),
            },
            if first == last { last.to_string() } else { format!("{first} to {last}") },
            rules_of_board.enumerate().fold(String::new(), |all, (nth, option)| {
                all + if nth == 0 { ", --" } else { " --" } + option
            }),
        );
        // A peer may count or list, so gridmill stands beside it doing each.
        let own = [("gridmill count", "count", "count"), ("gridmill list", "list", "listing")];
        let own = own.map(|(name, job, answer)| {
            let max = if self.has_own_numbers { "" } else { " -n {n}" };
            let arguments = format!("prime {job} {}{max}", self.options);
            OwnCommand { name, arguments, answer }
        });
        let at = |max| self.at(max);
        let referee = Referee::new(&at, &rules.runner, rules.process_budget())?;
        let processes = process::entrants(rules, &own[usize::from(self.list)..], &referee)?;
        let methods = self.entrants(rules, &referee)?;
        let report = Report::new(work, rules, Vec::new());
        report.run((&methods, &processes), Scale::Max { least }, &spread_out(first, last))
    }

    /// The problem with this N.
    fn at(&self, max: usize) -> Result<Problem> {
        if self.has_own_numbers {
            Ok(self.problem.clone())
        } else {
            self.problem.with_max(max as u32)
        }
    }

    /// No smaller N has a filling.
    fn least_max(&self) -> usize {
        if self.has_own_numbers {
            return self.problem.max() as usize;
        }
        let shape = self.problem.shape();
        let is_classic = shape == Shape::THREE_BY_THREE && *self.problem.sums() == Set::Prime;
        let pins = self.problem.pins().map(|(_, number)| number as usize);
        pins.fold(shape.cells() + usize::from(is_classic), usize::max)
    }

    /// Those that were asked for, or else all that can do the work.
    fn methods(&self, runner: &Runner) -> Result<Vec<Method>> {
        if let Some(method) = self.methods.iter().find(|&&method| self.list && !method.can_list()) {
            let name = if *method == Method::Formula { "the formula" } else { method.name() };
            return Err(Error::Refused(format!("{name} only counts; leave out --list, or {name}")));
        }
        if !self.methods.is_empty() {
            return Ok(self.methods.clone());
        }
        let is_refused = |method, max: &u32| {
            let trial = runner.child().with_listener(|_| {});
            let problem = self.at(*max as usize).map(|it| it.with_method(method));
            matches!(
                within(REFUSAL_TIME, &trial, || problem?.count(&trial)),
                Err(Error::Refused(_))
            )
        };
        let ends = [self.maxima.start(), self.maxima.end()];
        let numbers = self.at(*self.maxima.end() as usize)?.numbers().as_slice().len();
        let is_nearly_full = numbers <= self.problem.board().cells() + MOST_SPARE;
        let fits = |&method: &Method| match method {
            // It differs from `bitmask` only by the symmetries that it leaves out.
            Method::Search => false,
            _ if method.can_list() => true,
            _ if !is_nearly_full && !matches!(method, Method::Formula | Method::Merged) => false,
            _ => !(self.list || ends.iter().any(|max| is_refused(method, max))),
        };
        Ok(Self::METHODS.iter().copied().filter(fits).collect())
    }

    fn entrants<'a>(&'a self, rules: &Rules, referee: &'a Referee) -> Result<Vec<Entrant<'a>>> {
        let mut entrants = Vec::new();
        for method in self.methods(&rules.runner)? {
            let work = move |runner: &Runner, max| {
                let problem = self.at(max)?.with_method(method);
                if self.list {
                    return Digest::of(&problem, runner).map(|(tally, text)| (tally, Some(text)));
                }
                let mut output = Output::writer(runner, "the count", std::io::sink());
                problem.counting().write_to(runner, &mut output).map(|tally| (tally, None))
            };
            let check = move |(tally, text): (Tally, Option<Digest>), max| {
                let fault = match text {
                    Some(text) => referee.listing(max, tally.fillings, text)?,
                    None => referee.count(max, tally.fillings)?,
                };
                let nodes = method.can_list().then_some(tally.nodes);
                let answer = if self.list { "listing" } else { "count" };
                let lap = Lap { items: tally.fillings, nodes, answer, ..Lap::default() };
                Ok(fault.map_or(Ok(lap), Err))
            };
            let uses_vectors = !matches!(method, Method::Backtrack | Method::Stack);
            for variant in rules.variants(method.name(), uses_vectors)? {
                entrants.push(Entrant::method(variant, rules.method_budget(), work, check));
            }
        }
        Ok(entrants)
    }
}

impl Protocol for Referee<'_> {
    fn command(&self, template: &str, max: usize) -> String {
        template.replace("{n}", &max.to_string())
    }

    fn most_output(&self, max: usize) -> Result<u64> {
        // A count that takes long is of a listing that is too long to be held in any case.
        let fillings = self.fillings_if_quick(max)?.and_then(|count| u64::try_from(count).ok());
        Ok(fillings
            .unwrap_or(u64::MAX)
            .saturating_mul(OUTPUT_PER_FILLING)
            .saturating_add(OUTPUT_BESIDES))
    }

    fn check(&self, output: Vec<u8>, max: usize) -> Result<Run> {
        self.output(max, &output)
    }
}

/// Every N from `first` to `last`, or if there are too many, some in equal ratios.
fn spread_out(first: usize, last: usize) -> Vec<usize> {
    if last - first < MAX_SWEEP {
        return (first..=last).collect();
    }
    let ratio = (last as f64 / first as f64).powf(1.0 / (MAX_SWEEP - 1) as f64);
    let at = |step| (first as f64 * ratio.powi(step as i32)).round() as usize;
    let mut maxima: Vec<_> = (0..MAX_SWEEP).map(at).collect();
    maxima.dedup();
    maxima
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_sweep_keeps_both_ends() {
        assert_eq!(spread_out(10, 40), (10..=40).collect::<Vec<_>>());
        for (first, last) in [(10, 42), (10, 65_535), (1000, 1100)] {
            let maxima = spread_out(first, last);
            assert!(maxima.is_sorted_by(|a, b| a < b) && (20..=MAX_SWEEP).contains(&maxima.len()));
            assert_eq!((maxima[0], maxima[maxima.len() - 1]), (first, last));
        }
    }
}
