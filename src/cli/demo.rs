//! `gridmill demo`.

use std::time::Instant;

use super::summary::Summary;
use super::{Exit, Session, samples};
use gridmill::prime::{self, Found, Problem, Shape};
use gridmill::sudoku::{CornerSum, Counter, Explainer, Format, Grid, Input, Solver, euler};
use gridmill::text::{grouped, rounded, span};
use gridmill::{Result, Runner};

const NEXT: &str = "\
Try next
  gridmill prime list -n 20 --format grid --limit 5
  gridmill prime count -n 1000 --by r1c1
  gridmill prime count --shape ring:2..36 --distinct
  gridmill prime find --shape 8x8 -o board.svg
  gridmill sudoku generate --count 100000 -o puzzles.txt
  gridmill sudoku solve puzzles.txt -o solutions.txt
  gridmill sudoku generate --rating 4.2 | gridmill sudoku explain
  gridmill sudoku generate --variant killer | gridmill sudoku show -o killer.svg
  gridmill compare sudoku
  gridmill --help
";

/// Run both jobs on built-in input, and show what to try next
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill demo
  gridmill demo --isa portable -j 1")]
pub(super) struct Args {}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        session.run(&[], |output| {
            output.write(prime_grids(&session.runner)?.as_bytes())?;
            output.write(other_boards(&session.runner)?.as_bytes())?;
            let (text, summary) = sudoku(&session.runner)?;
            let (one, killers) = (one_puzzle(&session.runner)?, killers(&session.runner)?);
            output.write(format!("\n{text}{one}{killers}\n{NEXT}").as_bytes())?;
            Ok(Summary { headline: Some(format!("{} puzzles", grouped(summary.items))), ..summary })
        })
    }
}

fn prime_grids(runner: &Runner) -> Result<String> {
    const LISTED: u32 = 25;
    const COUNTED: u32 = 200;
    let problem = |max| Problem::new("3x3".parse()?, max);
    let mut first = Vec::new();
    problem(12)?.listing().with_limit(1).write(runner, prime::Format::Grid, &mut first)?;
    let small = problem(12)?.count(runner)?;
    let listing = problem(LISTED)?.listing();
    let (listed, listing_time) =
        timed(|| listing.write(runner, prime::Format::Line, std::io::sink()))?;
    let (counted, counting_time) = timed(|| problem(COUNTED)?.count(runner))?;
    Ok(format!(
        "Prime grids: distinct numbers from 1..N, every two neighbours summing to a prime\n\n\
         {}  N = 12: the first of {small} fillings\n  \
         N = {LISTED}: listed {} fillings in {}\n  \
         N = {COUNTED}: counted {} fillings in {}\n",
        indented(&first),
        grouped(listed),
        span(listing_time),
        grouped(counted),
        span(counting_time),
    ))
}

fn other_boards(runner: &Runner) -> Result<String> {
    const RING: u32 = 28;
    const SIDE: u32 = 100;
    let ring = Problem::new(Shape::ring(RING as usize)?, RING)?.with_distinct(true);
    let (rings, counting_time) = timed(|| ring.count(runner))?;
    let board = Problem::new(Shape::grid(SIDE as usize, SIDE as usize)?, SIDE * SIDE)?;
    let (found, finding_time) = timed(|| board.finding(1).run(runner))?;
    Ok(format!(
        "  A ring of 1..{RING}: counted {} different ones in {}\n  \
         A board of {SIDE}x{SIDE}: found {} filling in {}\n",
        grouped(rings),
        span(counting_time),
        if matches!(found, Found::Filling(_)) { "a" } else { "no" },
        span(finding_time),
    ))
}

/// The first of the hard puzzles: its rating, a hint, and what four clues less leave.
fn one_puzzle(runner: &Runner) -> Result<String> {
    const DROPPED: usize = 4;
    let puzzle: Grid = samples::HARD.lines().next().unwrap_or_default().parse()?;
    let mut text = String::new();
    if let Ok(explanation) = &Explainer::new().explain(runner, &[puzzle.into()])?[0]
        && let (Some(rating), Some(step)) = (explanation.rating(), explanation.steps().first())
    {
        let (steps, technique) = (explanation.steps().len(), rating.technique());
        text += &format!(
            "  The one above is rated {rating} ({technique}), and takes {steps} steps. The first:\n    {}\n",
            step.why()
        );
    }
    let mut cells = *puzzle.cells();
    cells.iter_mut().filter(|cell| **cell != 0).take(DROPPED).for_each(|cell| *cell = 0);
    let (counts, time) = timed(|| Counter::new().count(runner, Grid::from_cells(&cells)?))?;
    let (count, time) = (grouped(counts[0]), span(time));
    Ok(text
        + &format!(
            "  Without its first {DROPPED} clues it has {count} solutions: counted in {time}\n"
        ))
}

fn killers(runner: &Runner) -> Result<String> {
    let input = Input::bytes("built-in", samples::KILLERS.as_bytes());
    let (tally, time) =
        timed(|| Solver::new().write(runner, input, Format::Line, std::io::sink()))?;
    Ok(format!(
        "  {} killer sudoku of our own, without a given digit: solved in {}\n",
        tally.unique,
        span(time)
    ))
}

fn sudoku(runner: &Runner) -> Result<(String, Summary)> {
    let input = |text: &'static str| Input::bytes("built-in", text.as_bytes());
    let mut first = Vec::new();
    let one = samples::HARD.lines().next().unwrap_or_default();
    Solver::new().write(runner, input(one), Format::Grid, &mut first)?;
    let (mut tally, hard_time) =
        timed(|| Solver::new().write(runner, input(samples::HARD), Format::Line, std::io::sink()))?;
    let (CornerSum { sum, tally: fifty, .. }, fifty_time) =
        timed(|| euler(runner, input(samples::FIFTY), |_| Ok(())))?;
    let text = format!(
        "Sudoku: each solution proved the only one\n\n  {one}\n\n\
         {}  {} hard puzzles like that one: solved in {}, {} a second\n  \
         {} puzzles of our own, in the layout of Project Euler 96: corner sum {}, in {}\n",
        indented(&first),
        grouped(tally.unique.into()),
        span(hard_time),
        rounded(tally.unique as f64 / hard_time),
        fifty.records,
        sum.map_or_else(|| "none".to_owned(), |sum| sum.to_string()),
        span(fifty_time),
    );
    tally.add(&fifty);
    Ok((text, super::sudoku::summarize(&tally, tally.records - tally.unique)))
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let started = Instant::now();
    Ok((work()?, started.elapsed().as_secs_f64()))
}

fn indented(text: &[u8]) -> String {
    let indent = |line| format!("  {line}").trim_end().to_owned() + "\n";
    String::from_utf8_lossy(text).lines().map(indent).collect()
}
