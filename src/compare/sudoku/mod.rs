//! The sudoku race.

mod check;
mod workload;

use super::entrant::{Entrant, Failure, Lap, Run};
use super::heat::Scale;
use super::process::{self, OwnCommand, Protocol};
use super::{Report, Rules};
use gridmill::sudoku::{Input, Method, Solver};
use gridmill::text::grouped;
use gridmill::{Flow, Result, Runner};
use workload::Workload;

/// What a peer may print for each puzzle, and besides. A ruled grid takes under a kilobyte.
const OUTPUT_PER_PUZZLE: u64 = 16 << 10;
const OUTPUT_BESIDES: u64 = 1 << 20;

pub(crate) struct Race {
    pub methods: Vec<Method>,
    /// Race to the first solution, and prove nothing.
    pub first: bool,
    /// The seed with which to permute the puzzles.
    pub shuffle: Option<u64>,
}

impl Race {
    /// Races on the puzzles of `input`, which the heading calls `source`.
    pub fn run(&self, rules: &Rules, input: Input, source: &str) -> Result<Report> {
        let (workload, notes) = Workload::read(input, self.shuffle, rules)?;
        let size = workload.puzzles.len();
        let work = format!(
            "Sudoku{}: {} puzzle{} from {source}{}",
            if self.first { ", to the first solution" } else { "" },
            grouped(size as u128),
            if size == 1 { "" } else { "s" },
            self.shuffle.map(|seed| format!(", shuffled with seed {seed}")).unwrap_or_default(),
        );
        let arguments = if self.first { "sudoku solve --first" } else { "sudoku solve" };
        let own = [OwnCommand { name: "gridmill", arguments, answer: self.uniqueness() }];
        let processes = process::entrants(rules, &own, &workload)?;
        let methods = self.entrants(rules, &workload)?;
        Report::new(work, rules, notes).run((&methods, &processes), Scale::Puzzles, &[size])
    }

    fn uniqueness(&self) -> &'static str {
        if self.first { "not proved" } else { "proved" }
    }

    fn entrants<'a>(&'a self, rules: &Rules, workload: &'a Workload) -> Result<Vec<Entrant<'a>>> {
        let mut entrants = Vec::new();
        for method in &self.methods {
            let solver = Solver::new().with_method(*method).first(self.first);
            let work = move |runner: &Runner, size| {
                let mut verdicts = Vec::with_capacity(size);
                let tally = solver.solve_each(runner, &workload.puzzles[..size], |verdict| {
                    verdicts.push(verdict);
                    Ok(Flow::More)
                })?;
                Ok((verdicts, u128::from(tally.nodes)))
            };
            let check = |(verdicts, nodes): (Vec<_>, _), size| {
                let (puzzles, expected) = (&workload.puzzles[..size], &workload.verdicts[..size]);
                let checked = check::verdicts(puzzles, expected, &verdicts, self.first);
                Ok(lap(checked, size, Some(nodes), self.uniqueness()))
            };
            for variant in rules.variants(method.name(), method.uses_vectors())? {
                entrants.push(Entrant::method(variant, rules.method_budget(), work, check));
            }
        }
        Ok(entrants)
    }
}

impl Protocol for Workload {
    fn input(&self, size: usize) -> Vec<u8> {
        let mut lines = Vec::with_capacity(82 * size);
        for puzzle in &self.puzzles[..size] {
            lines.extend(puzzle.cells().map(|cell| if cell == 0 { b'.' } else { b'0' + cell }));
            lines.push(b'\n');
        }
        lines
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
