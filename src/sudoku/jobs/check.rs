//! Audits puzzles, and the solutions that are given beside them.

use std::fmt::Write;

use super::generate::Symmetry;
use crate::io::Buffer;
use crate::io::text::printable;
use crate::sudoku::pipeline::{Content, Page, RecordJob, Reply, over_slice, stream};
use crate::sudoku::read::{Input, Plan, Solution};
use crate::sudoku::search::Solutions;
use crate::sudoku::search::remove_clues::{ClueRemover, Draft};
use crate::sudoku::units::{PEERS, cell_name};
use crate::sudoku::{Grid, Tally, Verdict};
use crate::{Cancel, Error, Fault, Flow, Isa, Notice, Output, Result, Runner};

/// Audits a data set. A record is at fault if it is unreadable, if its givens clash, if it has no
/// solution or several, or if the solution beside it does not complete it.
///
/// ```
/// use gridmill::sudoku::{Checker, Grid};
/// use gridmill::{Flow, Runner};
///
/// let audit = Checker::new().check(&Runner::new(), &[Grid::EMPTY], None, |fault| {
///     assert!(fault.cause.starts_with("several solutions"));
///     Ok(Flow::More)
/// })?;
/// assert!(!audit.is_clean());
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checker {
    minimal: bool,
}

/// What a [`Checker`] finds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The puzzles' verdicts.
    pub tally: Tally,
    /// Records that give a solution.
    pub solutions: u64,
    /// Those in which it is wrong.
    pub wrong_solutions: u64,
    /// The blank cells of the puzzles whose records give a solution.
    pub blanks: u64,
    /// Those that the given solution has right. One that is malformed has none right; nor has a
    /// wrong one for a puzzle without exactly one solution.
    pub right_blanks: u64,
    /// Unique puzzles with a clue to spare, if that was asked.
    pub not_minimal: u64,
    /// By number of clues, the readable records that have it, up to the highest number met.
    pub by_clues: Vec<u64>,
}

impl Audit {
    /// Whether nothing is at fault.
    pub fn is_clean(&self) -> bool {
        let Tally { records, unique, miscounted_files, .. } = self.tally;
        records - unique + miscounted_files + self.wrong_solutions + self.not_minimal == 0
    }

    /// The share of the given solutions that are right, from 0 to 1, if there are any.
    pub fn puzzle_accuracy(&self) -> Option<f64> {
        share(self.solutions - self.wrong_solutions, self.solutions)
    }

    /// The share of the [`blanks`](Self::blanks) that are right, from 0 to 1, if there are any.
    pub fn cell_accuracy(&self) -> Option<f64> {
        share(self.right_blanks, self.blanks)
    }

    fn count_clues(&mut self, clues: usize, records: u64) {
        if self.by_clues.len() <= clues {
            self.by_clues.resize(clues + 1, 0);
        }
        self.by_clues[clues] += records;
    }

    /// Adds all but the tally, which the pipeline keeps.
    fn add(&mut self, other: &Self) {
        self.solutions += other.solutions;
        self.wrong_solutions += other.wrong_solutions;
        self.blanks += other.blanks;
        self.right_blanks += other.right_blanks;
        self.not_minimal += other.not_minimal;
        other.by_clues.iter().enumerate().for_each(|(clues, &more)| self.count_clues(clues, more));
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Checker {
    /// Does not ask for minimal puzzles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a clue to spare is a fault.
    pub fn with_minimal(self, minimal: bool) -> Self {
        Self { minimal }
    }

    /// Whether a clue to spare is a fault.
    pub fn is_minimal(&self) -> bool {
        self.minimal
    }

    /// Audits `puzzles`, and as many `solutions` if there are any. `visit` gets each fault in order.
    pub fn check(
        &self,
        runner: &Runner,
        puzzles: &[Grid],
        solutions: Option<&[Grid]>,
        mut visit: impl FnMut(Fault) -> Result<Flow>,
    ) -> Result<Audit> {
        if let Some(given) = solutions.map(<[_]>::len).filter(|&given| given != puzzles.len()) {
            let why = format!("{given} solutions for {} puzzles; give one each", puzzles.len());
            return Err(Error::refused(why));
        }
        let (job, mut audit) = (Auditing { checker: self, writes: false }, Audit::default());
        let tally = over_slice(runner, puzzles, solutions, &job, |note, _| {
            audit.add(&note.extra);
            Flow::for_each(note.faults, &mut visit)
        })?;
        Ok(Audit { tally, ..audit })
    }

    /// Audits the records of `input`. `visit` gets each fault in order.
    pub fn stream(
        &self,
        runner: &Runner,
        input: Input,
        mut visit: impl FnMut(Fault) -> Result<Flow>,
    ) -> Result<Audit> {
        let (job, mut audit) = (Auditing { checker: self, writes: false }, Audit::default());
        let tally = stream(runner, input, &job, None, |_, note, _| {
            audit.add(&note.extra);
            Flow::for_each(note.faults, &mut visit)
        })?;
        Ok(Audit { tally, ..audit })
    }

    /// Writes what `gridmill sudoku check` prints: `FILE:LINE: fault` for each fault.
    pub fn write_to(&self, runner: &Runner, input: Input, output: &mut Output) -> Result<Audit> {
        let (job, mut audit) = (Auditing { checker: self, writes: true }, Audit::default());
        let tally = stream(runner, input, &job, output.codec(), |block, note, _| {
            audit.add(&note.extra);
            // The workers write the faults of records. That of a whole file follows its last block.
            let mut of_file = Buffer::default();
            for Fault { file, cause, .. } in &note.faults {
                push_fault(&mut of_file, &printable(file), 1, cause);
            }
            if !block.text().is_empty() || of_file.len() > 0 {
                runner.notify(Notice::Faulty);
            }
            output.write_block(block)?;
            output.write(of_file.as_slice()).map(|()| Flow::More)
        })?;
        Ok(Audit { tally, ..audit })
    }
}

fn push_fault(out: &mut Buffer, file: &str, line: u64, fault: &str) {
    _ = writeln!(out, "{file}:{line}: {fault}");
}

struct Auditing<'a> {
    checker: &'a Checker,
    /// Whether the faults of records go into the output, or come back with the notes.
    writes: bool,
}

struct Desk {
    remover: ClueRemover,
    found: Solutions,
}

impl RecordJob for Auditing<'_> {
    type Worker = Desk;
    type Extra = Audit;

    const LEAST_SHARE: usize = super::solve::PUZZLES_WORTH_A_TASK;

    fn plan(&self) -> Plan {
        Plan { details: true, solutions: true, ..Plan::default() }
    }

    fn worker(&self, isa: Isa) -> Desk {
        Desk { remover: ClueRemover::new(isa), found: Solutions::default() }
    }

    fn work(&self, desk: &mut Desk, page: &Page, reply: &mut Reply<Audit>) -> Result<()> {
        let Desk { remover, found } = desk;
        remover.searcher.count(page.puzzles, 2, found, reply.cancel())?;
        if self.checker.minimal {
            remove_one_clue(remover, page.puzzles, &found.counts, reply.cancel())?;
        }
        reply.note.tally.nodes += remover.searcher.take_nodes();
        let (file, mut drafts) = (printable(&page.file()).into_owned(), remover.drafts.iter());
        for slot in page.slots() {
            let report = |reply: &mut Reply<Audit>, cause: String| match self.writes {
                true => push_fault(reply.out(), &file, page.line(slot), &cause),
                false => reply.note.faults.push(page.fault(slot, cause)),
            };
            let verdict = page.verdict(slot, found, false);
            reply.note.tally.count(&verdict);
            if !matches!(verdict, Verdict::Unique(_)) {
                report(reply, verdict.cause());
            }
            let Content::Puzzle(at) = slot.content else { continue };
            let (puzzle, given) = (&page.puzzles[at], page.solution(slot));
            let (audit, clues) = (&mut reply.note.extra, puzzle.clues());
            audit.count_clues(clues, 1);
            let blanks = if given == Solution::Absent { 0 } else { (81 - clues) as u64 };
            audit.solutions += u64::from(given != Solution::Absent);
            audit.blanks += blanks;
            let fault = solution_fault(puzzle, &verdict, &given);
            audit.right_blanks += match (&fault, &given, &verdict) {
                (None, ..) => blanks,
                (_, Solution::Grid(given), Verdict::Unique(right)) => {
                    right_blanks(&puzzle.0, &given.0, &right.0)
                }
                _ => 0,
            };
            if let Some(cause) = fault {
                audit.wrong_solutions += 1;
                report(reply, format!("wrong solution: {cause}"));
            }
            let draft = (found.counts[at] == 1).then(|| drafts.next()).flatten();
            if let Some(cell) = draft.and_then(|draft| first_difference(puzzle, &draft.puzzle)) {
                reply.note.extra.not_minimal += 1;
                let (digit, cell) = (puzzle.0[cell], cell_name(cell));
                report(reply, format!("not minimal: the {digit} at {cell} can go"));
            }
        }
        Ok(())
    }
}

/// Leaves a draft for each unique puzzle, without its first clue to spare if it has one.
fn remove_one_clue(
    remover: &mut ClueRemover,
    puzzles: &[Grid],
    counts: &[u64],
    cancel: &Cancel,
) -> Result<()> {
    let order = std::array::from_fn(|cell| cell as u8);
    let unique = puzzles.iter().zip(counts).filter(|(_, count)| **count == 1);
    remover.drafts.clear();
    remover.drafts.extend(unique.map(|(puzzle, _)| Draft::new(*puzzle, order, 1)));
    remover.remove_clues(&Symmetry::None.orbits(), cancel)
}

#[inline]
fn first_difference(a: &Grid, b: &Grid) -> Option<usize> {
    if a == b { None } else { (0..81).find(|&cell| a.0[cell] != b.0[cell]) }
}

/// How many blanks of `puzzle` are filled in `given` as they are in `right`.
fn right_blanks(puzzle: &[u8], given: &[u8], right: &[u8]) -> u64 {
    let cells = puzzle.iter().zip(given).zip(right);
    cells.filter(|&((&clue, given), right)| clue == 0 && given == right).count() as u64
}

/// Why `given` is no completion of `puzzle`.
#[inline]
fn solution_fault(puzzle: &Grid, verdict: &Verdict, given: &Solution) -> Option<String> {
    match (given, verdict) {
        (Solution::Absent | Solution::Cells(_), _) => None,
        (Solution::Damaged(cause), _) => Some(cause.clone()),
        (Solution::Grid(given), Verdict::Unique(right)) => {
            let cell = first_difference(given, right)?;
            Some(format!("{}, but must be {}", holds(given, cell), right.0[cell]))
        }
        (Solution::Grid(given), _) => (0..81).find_map(|cell| broken_rule(puzzle, given, cell)),
    }
}

/// Without one right answer to compare with, a cell is wrong if it is blank, changes a clue, or
/// repeats a clue or an earlier cell.
fn broken_rule(puzzle: &Grid, given: &Grid, cell: usize) -> Option<String> {
    let (clue, digit) = (puzzle.0[cell], given.0[cell]);
    if digit == 0 {
        return Some(holds(given, cell));
    }
    if clue != 0 && clue != digit {
        return Some(format!("{}, but the clue is {clue}", holds(given, cell)));
    }
    let is_settled = |peer: usize| peer < cell || (clue == 0 && puzzle.0[peer] == digit);
    let mut peers = PEERS[cell].into_iter().map(usize::from);
    let peer = peers.find(|&peer| given.0[peer] == digit && is_settled(peer))?;
    Some(format!("{}, and so is {}", holds(given, cell), cell_name(peer)))
}

fn holds(grid: &Grid, cell: usize) -> String {
    match grid.0[cell] {
        0 => format!("{} is blank", cell_name(cell)),
        digit => format!("{} is {digit}", cell_name(cell)),
    }
}
