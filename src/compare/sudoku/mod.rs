//! The sudoku race.

mod check;
mod puzzle;
mod workload;

use gridmill::sudoku::{Input, Method, Shuffler, Solver};
use gridmill::text::grouped;
use gridmill::{Error, Result, Runner};

use super::doubts::FULL_RATE_PUZZLES;
use super::entrant::{Entrant, Failure, Lap, Run};
use super::heat::Scale;
use super::process::{self, OwnCommand, Protocol};
use super::{Report, Rules};
use puzzle::{Answers, RacePuzzle};
use workload::{Puzzles, Workload};

/// What a peer may print for each puzzle, and besides. A ruled grid takes under a kilobyte.
const OUTPUT_PER_PUZZLE: u64 = 16 << 10;
const OUTPUT_BESIDES: u64 = 1 << 20;

pub(crate) struct Race {
    /// If none, all that fit.
    pub methods: Vec<Method>,
    /// Race to the first solution, and prove nothing.
    pub first: bool,
    /// The seed with which to permute the puzzles.
    pub shuffle: Option<u64>,
}

impl Race {
    /// Races on the puzzles of `input`, which the heading calls `source`.
    pub fn run(&self, rules: &Rules, input: Input, source: &str) -> Result<Report> {
        let mut notes = Vec::new();
        let or_all = |all| if self.methods.is_empty() { all } else { &self.methods[..] };
        match Puzzles::read(input, &rules.runner, &mut notes)? {
            Puzzles::Grids(mut grids) => {
                self.shuffle.inspect(|&seed| Shuffler::new(seed).mix(&mut grids));
                self.run_on(grids, or_all(Method::ALL), rules, notes, source)
            }
            Puzzles::Others(_) if self.shuffle.is_some() => Err(Error::Refused(
                "--shuffle permutes only classic 9×9 puzzles; leave it out".into(),
            )),
            Puzzles::Others(puzzles) => {
                let source = format!("{source} ({})", puzzles[0].size());
                self.run_on(puzzles, or_all(&[Method::Lanes]), rules, notes, &source)
            }
        }
    }

    fn run_on<P: RacePuzzle>(
        &self,
        puzzles: Vec<P>,
        methods: &[Method],
        rules: &Rules,
        mut notes: Vec<String>,
        source: &str,
    ) -> Result<Report> {
        let workload = Workload::new(puzzles, self.first, rules, &mut notes)?;
        let size = workload.puzzles.len();
        let work = format!(
            "Sudoku{}: {} puzzle{} from {source}{}",
            if self.first { ", to the first solution" } else { "" },
            grouped(size as u128),
            if size == 1 { "" } else { "s" },
            self.shuffle.map(|seed| format!(", shuffled with seed {seed}")).unwrap_or_default(),
        );
        let arguments = if self.first { "sudoku solve --first" } else { "sudoku solve" };
        let arguments = arguments.to_owned() + &workload.options;
        let own = [OwnCommand { name: "gridmill", arguments, answer: self.uniqueness() }];
        let processes = process::entrants(rules, &own, &workload)?;
        let methods = self.entrants(methods, rules, &workload)?;
        // A larger grid is work enough by itself.
        let is_slight = size < FULL_RATE_PUZZLES && workload.puzzles[0].cells().len() <= 81;
        Report { is_slight, ..Report::new(work, rules, notes) }.run(
            (&methods, &processes),
            Scale::Puzzles,
            &[size],
        )
    }

    fn uniqueness(&self) -> &'static str {
        if self.first { "not proved" } else { "proved" }
    }

    fn entrants<'a, P: RacePuzzle>(
        &'a self,
        methods: &[Method],
        rules: &Rules,
        workload: &'a Workload<P>,
    ) -> Result<Vec<Entrant<'a>>> {
        let mut entrants = Vec::new();
        for method in methods {
            let solver = Solver::new().with_method(*method).first(self.first);
            let work =
                move |runner: &Runner, size| P::solve(&solver, runner, &workload.puzzles[..size]);
            let check = |Answers::<P> { verdicts, nodes }, size| {
                let (puzzles, expected) = (&workload.puzzles[..size], &workload.verdicts[..size]);
                let checked = check::verdicts(puzzles, expected, &verdicts, self.first);
                Ok(lap(checked, size, nodes, self.uniqueness()))
            };
            for variant in rules.variants(method.name(), method.uses_vectors())? {
                entrants.push(Entrant::method(variant, rules.method_budget(), work, check));
            }
        }
        Ok(entrants)
    }
}

impl<P: RacePuzzle> Protocol for Workload<P> {
    fn input(&self, size: usize) -> Vec<u8> {
        self.lines[..size].iter().flat_map(|line| line.bytes().chain([b'\n'])).collect()
    }

    fn most_output(&self, size: usize) -> Result<u64> {
        Ok(OUTPUT_BESIDES + OUTPUT_PER_PUZZLE * size as u64)
    }

    fn check(&self, output: Vec<u8>, size: usize) -> Result<Run> {
        Ok(lap(check::output(&self.puzzles[..size], output), size, None, "unknown"))
    }
}

fn lap(checked: Result<(), String>, size: usize, nodes: Option<u128>, answer: &'static str) -> Run {
    checked.map_err(Failure::Wrong)?;
    Ok(Lap { items: size as u128, nodes, answer, ..Lap::default() })
}
