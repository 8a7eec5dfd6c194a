//! What both races take, and how their results are kept.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;

use crate::cli::numbers::parse_time;
use crate::cli::paths::is_dash;
use crate::cli::summary::Summary;
use crate::cli::{Exit, Session, stop};
use crate::compare::{Peer, Report, Rules};
use gridmill::{Isa, Result};

/// The budgets that are taken, in seconds: from a millisecond to a day.
const BUDGETS: std::ops::RangeInclusive<f64> = 0.001..=86_400.0;

#[derive(clap::Args)]
pub(super) struct RaceOptions {
    /// Instruction sets to race, or all that this CPU has
    #[arg(long, value_name = "LIST|all", value_delimiter = ',', hide_possible_values = true,
        value_parser = ["all", "avx512", "avx2", "portable"])]
    isas: Vec<String>,
    /// Thread counts to race, such as 1,2,4
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    thread_counts: Vec<usize>,
    /// Race an outside program too, given as a shell command; may be repeated
    #[arg(long = "peer", value_name = "NAME=COMMAND")]
    peers: Vec<Peer>,
    /// Cut a run off after this long [default: 1; 3 for a process]
    #[arg(long, value_name = "SECONDS", value_parser = budget)]
    budget: Option<Duration>,
    /// How many timed rounds
    #[arg(long, value_name = "K", default_value_t = 5,
        value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
    /// Keep the figures as JSON; - prints them in place of the table
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Draw the results
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
}

fn budget(text: &str) -> Result<Duration, String> {
    let budget = parse_time(text).filter(|time| BUDGETS.contains(&time.as_secs_f64()));
    let refusal = || format!("write seconds, from {} to {}", BUDGETS.start(), BUDGETS.end());
    budget.ok_or_else(refusal)
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    match Path::new(text).extension() {
        Some(extension) if extension.eq_ignore_ascii_case("svg") => Ok(text.into()),
        _ => Err("plots are SVG; end the name with .svg"),
    }
}

/// `items` without repeats, in their order.
pub(super) fn each_once<T: Copy + PartialEq>(items: &[T]) -> Vec<T> {
    let is_first = |&(index, item): &(usize, &T)| !items[..index].contains(item);
    items.iter().enumerate().filter(is_first).map(|(_, item)| *item).collect()
}

impl RaceOptions {
    /// Runs `race`, which reads `inputs`, and writes its report in each form that was asked for.
    pub fn run(
        &self,
        session: &Session,
        inputs: &[PathBuf],
        race: impl FnOnce(&Rules) -> Result<Report>,
    ) -> anyhow::Result<Exit> {
        let rules = self.rules(session)?;
        session.refuse_overwriting(inputs, &[&self.json, &self.plot])?;
        let prints_json = self.json.as_ref().is_some_and(|path| is_dash(path));
        let open_file = |path| session.open_file(path);
        let mut json = self.json.as_deref().filter(|_| !prints_json).map(open_file).transpose()?;
        let mut plot = self.plot.as_deref().map(open_file).transpose()?;
        session.run(inputs, |output| {
            let report = race(&rules)?;
            if report.is_faulty() {
                stop::note_fault();
            }
            output.write(if prints_json { report.json() } else { report.table() }.as_bytes())?;
            json.as_mut().map(|file| file.write(report.json().as_bytes())).transpose()?;
            plot.as_mut().map(|file| file.write(report.plot()?.as_bytes())).transpose()?;
            json.into_iter().chain(plot).try_for_each(|file| file.finish())?;
            let endings = report.endings();
            let items = endings.iter().map(|&(_, count)| u128::from(count)).sum();
            Ok(Summary {
                items,
                headline: Some(format!("{items} entrant{}", if items == 1 { "" } else { "s" })),
                unit: "entrants",
                verdicts: endings.into(),
                nodes: report.nodes(),
                faulty: report.is_faulty(),
                ..Summary::default()
            })
        })
    }

    fn rules(&self, session: &Session) -> anyhow::Result<Rules> {
        let runner = session.runner.clone();
        let mut isas = Vec::new();
        for name in &self.isas {
            match name.as_str() {
                "all" => isas.extend(Isa::available()),
                name => isas.push(runner.clone().with_isa(name.parse()?)?.isa()),
            }
        }
        for &threads in &self.thread_counts {
            runner.clone().with_threads(threads)?;
        }
        for (index, Peer { name, .. }) in self.peers.iter().enumerate() {
            if self.peers[..index].iter().any(|earlier| earlier.name == *name) {
                bail!("two peers are called {name}; give each its own name");
            }
        }
        Ok(Rules {
            runner,
            isas: each_once(&isas),
            thread_counts: each_once(&self.thread_counts),
            peers: self.peers.clone(),
            budget: self.budget,
            repeats: self.repeats.into(),
        })
    }
}
