//! Audits puzzles, and the solutions that are given beside them.

use std::fmt::Write;

use super::reduce::Reduction;
use crate::io::Buffer;
use crate::io::text::printable;
use crate::sudoku::grid::count_clues;
use crate::sudoku::pipeline::{AnyBench, Page, RecordJob, Reply, Slot, Takes, over_slice, stream};
use crate::sudoku::puzzle::{Kind, marks_of};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::verdict::Ruling;
use crate::sudoku::{Grid, Tally, VerdictKind};
use crate::{Error, Fault, Flow, Isa, Notice, Output, Result, Runner};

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

    #[inline]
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
    bench: AnyBench,
    peers: Peers,
}

impl RecordJob for Auditing<'_> {
    type Worker = Desk;
    type Extra = Audit;

    const TAKES: Takes = Takes::All;
    const LEAST_SHARE: usize = super::solve::PUZZLES_WORTH_A_TASK;

    fn request(&self) -> Request {
        Request { details: true, solutions: true, ..Request::default() }
    }

    fn worker(&self, isa: Isa) -> Desk {
        Desk { bench: AnyBench::new(isa), peers: Peers::default() }
    }

    fn work(&self, desk: &mut Desk, page: &Page, reply: &mut Reply<Audit>) -> Result<()> {
        let file = printable(&page.file()).into_owned();
        let mut auditor =
            Auditor { page, file: self.writes.then_some(&file), peers: &mut desk.peers };
        let reduction = if self.checker.minimal { Reduction::First } else { Reduction::None };
        reduction.judge(&mut desk.bench, page, reply, |slot, ruling, reduced, reply| {
            let spare = reduced.and_then(|left| first_difference(page.cells(slot)?, left.cells));
            auditor.audit(slot, ruling, spare, reply);
            Ok(())
        })
    }
}

/// Audits the records of one page.
struct Auditor<'a> {
    page: &'a Page<'a>,
    /// Its name, if faults go into the output.
    file: Option<&'a String>,
    peers: &'a mut Peers,
}

impl Auditor<'_> {
    /// `spare` is the cell of a clue that can go.
    #[inline(always)]
    fn audit(
        &mut self,
        slot: Slot,
        ruling: &Ruling,
        spare: Option<usize>,
        reply: &mut Reply<Audit>,
    ) {
        reply.note.tally.count_many(ruling.kind, 1);
        let right = ruling.solution.filter(|_| ruling.kind == VerdictKind::Unique);
        if right.is_none() {
            self.report(slot, ruling.cause(), reply);
        }
        let Some(puzzle) = self.page.cells(slot) else { return };
        let clues = count_clues(puzzle);
        reply.note.extra.count_clues(clues, 1);
        if let Some(given) = self.page.given_solution(slot) {
            self.score(slot, puzzle, (puzzle.len() - clues) as u64, given, right, reply);
        }
        if let Some(cell) = spare {
            self.report_spare(slot, puzzle, cell, reply);
        }
    }

    /// Holds the `given` solution against the `right` one, if the puzzle has exactly one.
    #[inline]
    fn score(
        &mut self,
        slot: Slot,
        puzzle: &[u8],
        blanks: u64,
        given: Result<&[u8], &str>,
        right: Option<&[u8]>,
        reply: &mut Reply<Audit>,
    ) {
        let audit = &mut reply.note.extra;
        audit.solutions += 1;
        audit.blanks += blanks;
        let fault = given.map_or_else(
            |cause| Some(cause.to_owned()),
            |cells| self.solution_fault(slot, cells, right),
        );
        audit.right_blanks += match (&fault, given, right) {
            (None, ..) => blanks,
            (_, Ok(given), Some(right)) => right_blanks(puzzle, given, right),
            _ => 0,
        };
        if let Some(cause) = fault {
            audit.wrong_solutions += 1;
            self.report(slot, format!("wrong solution: {cause}"), reply);
        }
    }

    #[cold]
    fn report_spare(&self, slot: Slot, puzzle: &[u8], cell: usize, reply: &mut Reply<Audit>) {
        reply.note.extra.not_minimal += 1;
        let Kind { size, symbols, .. } = self.page.kind();
        let (symbol, cell) = (symbols.text_of(puzzle[cell]), size.cell_name(cell));
        self.report(slot, format!("not minimal: the {symbol} at {cell} can go"), reply);
    }

    #[cold]
    fn report(&self, slot: Slot, cause: String, reply: &mut Reply<Audit>) {
        match self.file {
            Some(file) => push_fault(reply.out(), file, self.page.line(slot), &cause),
            None => reply.note.faults.push(self.page.fault(slot, cause)),
        }
    }

    /// Why `given` is no completion of the record's puzzle, whose one solution may be `right`.
    #[inline]
    fn solution_fault(&mut self, slot: Slot, given: &[u8], right: Option<&[u8]>) -> Option<String> {
        let kind = self.page.kind();
        let Some(right) = right else {
            let (puzzle, marks, peers) =
                (self.page.cells(slot)?, self.page.marks(slot), self.peers.of(kind));
            return (0..given.len()).find_map(|cell| {
                let value = given[cell];
                let is_unmarked =
                    marks.is_some_and(|marks| marks[cell] & marks_of(kind.size, value) == 0);
                let unmarked = || format!("{}, but that is not marked", holds(kind, given, cell));
                broken_rule(kind, puzzle, given, cell, &peers[cell])
                    .or_else(|| is_unmarked.then(unmarked))
            });
        };
        let cell = first_difference(given, right)?;
        Some(format!(
            "{}, but must be {}",
            holds(kind, given, cell),
            kind.symbols.text_of(right[cell])
        ))
    }
}

/// For each cell of the last kind that was asked about, the others that share a unit with it.
#[derive(Default)]
struct Peers(Option<(Kind, Vec<Vec<usize>>)>);

impl Peers {
    fn of(&mut self, kind: &Kind) -> &[Vec<usize>] {
        self.0.take_if(|(known, _)| known != kind);
        &self.0.get_or_insert_with(|| (kind.clone(), kind.rules.peers(kind.size))).1
    }
}

#[inline]
fn first_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    if a == b { None } else { a.iter().zip(b).position(|(a, b)| a != b) }
}

/// How many blanks of `puzzle` are filled in `given` as they are in `right`.
fn right_blanks(puzzle: &[u8], given: &[u8], right: &[u8]) -> u64 {
    let cells = puzzle.iter().zip(given).zip(right);
    cells.filter(|&((&clue, given), right)| clue == 0 && given == right).count() as u64
}

/// Without one right answer to compare with, a cell is wrong if it is blank, changes a clue, or
/// repeats a clue or an earlier cell.
fn broken_rule(
    kind: &Kind,
    puzzle: &[u8],
    given: &[u8],
    cell: usize,
    peers: &[usize],
) -> Option<String> {
    let (clue, value) = (puzzle[cell], given[cell]);
    if value == 0 {
        return Some(holds(kind, given, cell));
    }
    if clue != 0 && clue != value {
        return Some(format!(
            "{}, but the clue is {}",
            holds(kind, given, cell),
            kind.symbols.text_of(clue)
        ));
    }
    let is_settled = |peer: usize| peer < cell || (clue == 0 && puzzle[peer] == value);
    let peer = peers.iter().find(|&&peer| given[peer] == value && is_settled(peer))?;
    Some(format!("{}, and so is {}", holds(kind, given, cell), kind.size.cell_name(*peer)))
}

fn holds(kind: &Kind, cells: &[u8], cell: usize) -> String {
    let value =
        if cells[cell] == 0 { "blank".to_owned() } else { kind.symbols.text_of(cells[cell]) };
    format!("{} is {value}", kind.size.cell_name(cell))
}
