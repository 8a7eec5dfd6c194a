//! What a race needs of a puzzle: a classic 9×9 grid, or one of any size and rules.

use std::fmt::Display;

use gridmill::sudoku::{self, Grid, Input, Puzzle, Record, Solver, Verdict, VerdictKind};
use gridmill::{Fault, Flow, Result, Runner};

pub(super) type Visit<'a, P> = &'a mut dyn FnMut(Result<Record<P>, Fault>) -> Result<Flow>;

/// Verdicts, and the search nodes if they are known.
pub(super) struct Answers<P: RacePuzzle> {
    pub verdicts: Vec<Verdict<P>>,
    pub nodes: Option<u128>,
}

pub(super) trait RacePuzzle: AsRef<[u8]> + Display + PartialEq + Sized {
    fn solve(solver: &Solver, runner: &Runner, puzzles: &[Self]) -> Result<Answers<Self>>;

    fn cells(&self) -> &[u8];

    /// Whether a full grid keeps this puzzle's rules.
    fn is_kept_by(&self, solution: &Self) -> bool;

    /// Whether `value` may go into `cell`, by the givens.
    fn allows(&self, cell: usize, value: u8) -> bool {
        [0, value].contains(&self.cells()[cell])
    }

    /// What a peer reads for each puzzle, without the line's end; and the options with which gridmill
    /// reads such lines.
    fn lines(puzzles: &[Self]) -> Result<(Vec<String>, String)> {
        Ok((puzzles.iter().map(Self::to_string).collect(), String::new()))
    }

    /// Reads a peer's answers to puzzles like this one.
    fn read_alike(&self, input: Input, visit: Visit<Self>) -> Result<()>;
}

impl RacePuzzle for Grid {
    fn solve(solver: &Solver, runner: &Runner, puzzles: &[Self]) -> Result<Answers<Self>> {
        let (mut grids, mut kinds) =
            (puzzles.to_vec(), vec![VerdictKind::default(); puzzles.len()]);
        let tally = solver.solve_into(runner, puzzles, &mut grids, &mut kinds)?;
        let verdict = |at: usize| match kinds[at] {
            VerdictKind::Unique => Ok(Verdict::Unique(grids[at])),
            VerdictKind::Several => Ok(Verdict::Several(grids[at])),
            VerdictKind::Solved => Ok(Verdict::Solved(grids[at])),
            // Only this names the clash, which the fastest method finds at once.
            VerdictKind::Invalid => {
                Solver::new().solve(runner, &puzzles[at..=at]).map(|mut it| it.remove(0))
            }
            _ => Ok(Verdict::NoSolution),
        };
        let verdicts = (0..puzzles.len()).map(verdict).collect::<Result<_>>()?;
        Ok(Answers { verdicts, nodes: Some(tally.nodes.into()) })
    }

    fn cells(&self) -> &[u8] {
        Grid::cells(self)
    }

    fn is_kept_by(&self, solution: &Self) -> bool {
        let mut seen = [0u16; 27];
        for (cell, digit) in solution.cells().iter().enumerate() {
            for unit in [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3] {
                seen[unit] |= 1 << digit;
            }
        }
        seen == [0b11_1111_1110; 27]
    }

    fn read_alike(&self, input: Input, visit: Visit<Self>) -> Result<()> {
        sudoku::for_each_record(&Runner::new(), input, visit)
    }
}

impl RacePuzzle for Puzzle {
    fn solve(solver: &Solver, runner: &Runner, puzzles: &[Self]) -> Result<Answers<Self>> {
        Ok(Answers { verdicts: solver.solve_puzzles(runner, puzzles)?, nodes: None })
    }

    fn cells(&self) -> &[u8] {
        Puzzle::cells(self)
    }

    fn is_kept_by(&self, solution: &Self) -> bool {
        Puzzle::new(self.size(), self.rules().clone(), solution.cells().into())
            .is_ok_and(|grid| grid.is_solved())
    }

    fn allows(&self, cell: usize, value: u8) -> bool {
        match self.marks() {
            Some(marks) => marks[cell] >> (value - 1) & 1 == 1,
            None => [0, value].contains(&self.cells()[cell]),
        }
    }

    /// If any states rules of its own, all are ISS strings.
    fn lines(puzzles: &[Self]) -> Result<(Vec<String>, String)> {
        if puzzles.iter().any(Puzzle::states_rules) {
            let lines = puzzles.iter().map(Puzzle::to_iss).collect::<Result<_>>()?;
            return Ok((lines, " --input-format lines".to_owned()));
        }
        Ok((puzzles.iter().map(line).collect(), options(&puzzles[0])))
    }

    fn read_alike(&self, input: Input, visit: Visit<Self>) -> Result<()> {
        let input = input.with_size(self.size()).with_symbols(self.symbols());
        sudoku::for_each_puzzle(&Runner::new(), input.with_rules(self.rules().clone()), visit)
    }
}

/// Pencil marks take a character for each value of each cell.
fn line(puzzle: &Puzzle) -> String {
    let Some(marks) = puzzle.marks() else { return puzzle.to_string() };
    let mark =
        |marks: u32, value| char::from_digit(value, 36).filter(|_| marks >> (value - 1) & 1 == 1);
    let cell = |&marks| (1..=puzzle.size().side() as u32).map(move |value| mark(marks, value));
    marks.iter().flat_map(cell).map(|mark| mark.unwrap_or('.')).collect()
}

fn options(puzzle: &Puzzle) -> String {
    let (size, rules) = (puzzle.size(), puzzle.rules());
    let boxes = size.boxes().map(|(rows, columns)| format!(" --box {rows}x{columns}"));
    let regions = rules.regions().map(|regions| format!(" --regions {regions}"));
    let symbols = puzzle.symbols().to_string().replace('\'', r"'\''");
    let units = regions.or(boxes).unwrap_or_default();
    let variants: String =
        rules.variants().map(|variant| format!(" --variant {variant}")).collect();
    format!(" --symbols='{symbols}'{variants}{units}")
}
