//! The race to count or list the 3×3 prime fillings.

mod check;

use std::ops::RangeInclusive;

use super::entrant::{Entrant, Failure, Lap, Run};
use super::heat::Scale;
use super::process::{self, OwnCommand, Protocol};
use super::{Report, Rules};
use check::{Digest, Referee};
use gridmill::prime::{Method, Problem, Shape, Tally};
use gridmill::{Error, Output, Result, Runner};

/// The most values of N in a sweep. Each takes its own warm-up and rounds.
const MAX_SWEEP: usize = 32;
/// What a peer may print for each filling, and besides.
const OUTPUT_PER_FILLING: u64 = 1 << 10;
const OUTPUT_BESIDES: u64 = 1 << 20;
/// Beyond this N even the tersest listing is too long to be held, so there is no telling a flood.
const MAX_LISTED: usize = 40;

pub(crate) struct Race {
    pub methods: Vec<Method>,
    /// One N, or the ends of a sweep.
    pub maxima: RangeInclusive<u32>,
    /// Race to write every filling, not to count them.
    pub list: bool,
}

impl Race {
    /// Those that are methods of their own: `auto` only picks one of them.
    pub const METHODS: [Method; 4] =
        [Method::Formula, Method::Bitmask, Method::Backtrack, Method::Stack];

    pub fn run(&self, rules: &Rules) -> Result<Report> {
        let (first, last) = (*self.maxima.start() as usize, *self.maxima.end() as usize);
        let least = Scale::Max.smallest();
        if first < least {
            let why = format!("3x3 has no filling to race for below N = {least}; give a larger -n");
            return Err(Error::Refused(why));
        }
        let work = format!(
            "Prime grids: {} the 3x3 fillings for N = {}",
            if self.list { "listing" } else { "counting" },
            if first == last { last.to_string() } else { format!("{first} to {last}") },
        );
        // A peer may count or list, so gridmill stands beside it doing each.
        let own = [
            OwnCommand { name: "gridmill count", arguments: "prime count -n {n}", answer: "count" },
            OwnCommand { name: "gridmill list", arguments: "prime list -n {n}", answer: "listing" },
        ];
        let referee = Referee::new(&rules.runner)?;
        let processes = process::entrants(rules, &own[usize::from(self.list)..], &referee)?;
        let methods = self.entrants(rules, &referee)?;
        let report = Report::new(work, rules, Vec::new());
        report.run((&methods, &processes), Scale::Max, &spread_out(first, last))
    }

    fn entrants<'a>(&'a self, rules: &Rules, referee: &'a Referee) -> Result<Vec<Entrant<'a>>> {
        let mut entrants = Vec::new();
        for &method in &self.methods {
            let work = move |runner: &Runner, max| {
                let problem = problem(max)?.with_method(method);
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
                let nodes = (method != Method::Formula).then_some(tally.nodes);
                let answer = if self.list { "listing" } else { "count" };
                let lap = Lap { items: tally.fillings, nodes, answer, ..Lap::default() };
                Ok(fault.map_or(Ok(lap), |why| Err(Failure::Wrong(why))))
            };
            let uses_vectors = !matches!(method, Method::Backtrack | Method::Stack);
            for variant in rules.variants(method.name(), uses_vectors)? {
                entrants.push(Entrant::method(variant, rules.method_budget(), work, check));
            }
        }
        Ok(entrants)
    }
}

impl Protocol for Referee {
    fn command(&self, template: &str, max: usize) -> String {
        template.replace("{n}", &max.to_string())
    }

    fn most_output(&self, max: usize) -> Result<u64> {
        if max > MAX_LISTED {
            return Ok(u64::MAX);
        }
        Ok(OUTPUT_BESIDES + OUTPUT_PER_FILLING * self.fillings(max)? as u64)
    }

    fn check(&self, output: Vec<u8>, max: usize) -> Result<Run> {
        self.output(max, &output)
    }
}

fn problem(max: usize) -> Result<Problem> {
    Problem::new(Shape::THREE_BY_THREE, max as u32)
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
