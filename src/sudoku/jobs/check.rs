//! The job behind `sudoku check`.

use std::cell::RefCell;
use std::fmt::Write;

use super::Symmetry;
use super::thinning::{Draft, Thinner};
use crate::io::text::printable;
use crate::io::{Buffer, Sink};
use crate::sudoku::read::{Input, Plan, Solution};
use crate::sudoku::searcher::Found;
use crate::sudoku::stream::{Fault, Page, RecordJob, Reply, stream};
use crate::sudoku::stretch::Stretch;
use crate::sudoku::units::{PEERS, cell_name};
use crate::sudoku::{Grid, Tally, Verdict};
use crate::{Cancel, Isa, Result, Runner};

pub(crate) struct Check {
    /// Whether a clue to spare is a fault.
    pub minimal: bool,
}

/// What an audit finds beside the verdicts.
pub(crate) struct Findings {
    /// Records that give a solution, and those in which it is wrong.
    pub solutions: u64,
    pub wrong_solutions: u64,
    /// Unique puzzles with a clue to spare.
    pub not_minimal: u64,
    /// By number of clues, the readable records that have it.
    pub by_clues: [u64; 82],
}

impl Default for Findings {
    fn default() -> Self {
        Self { solutions: 0, wrong_solutions: 0, not_minimal: 0, by_clues: [0; 82] }
    }
}

impl Findings {
    fn add(&mut self, other: &Self) {
        self.solutions += other.solutions;
        self.wrong_solutions += other.wrong_solutions;
        self.not_minimal += other.not_minimal;
        self.by_clues.iter_mut().zip(other.by_clues).for_each(|(sum, more)| *sum += more);
    }
}

impl Check {
    /// Writes a line per fault. `on_written` is called after each block that holds one.
    pub fn run(
        &self,
        runner: &Runner,
        input: Input,
        sink: &mut dyn Sink,
        on_written: impl Fn(),
    ) -> Result<(Tally, Findings)> {
        // The workers write the faults of records. That of a whole file follows its last block.
        let of_file = RefCell::new(Buffer::default());
        let on_fault = &mut |fault: &Fault| {
            push_fault(&mut of_file.borrow_mut(), &printable(&fault.file), 1, &fault.cause);
        };
        let (source, mut findings) = ((input, Stretch::default()), Findings::default());
        let tally = stream(runner, source, self, sink.codec(), on_fault, |block, more, _| {
            findings.add(&more);
            let of_file = of_file.take();
            if !block.text().is_empty() || of_file.len() > 0 {
                // Told first: the reader may close the pipe as soon as it has the first line.
                on_written();
            }
            sink.write_block(block)?;
            sink.write(of_file.as_slice())
        })?;
        Ok((tally, findings))
    }
}

fn push_fault(out: &mut Buffer, file: &str, line: u64, fault: &str) {
    _ = writeln!(out, "{file}:{line}: {fault}");
}

impl RecordJob for Check {
    type Worker = (Thinner, Found);
    type Extra = Findings;

    fn plan(&self) -> Plan {
        Plan { details: true, ..Plan::default() }
    }

    fn worker(&self, isa: Isa) -> Self::Worker {
        (Thinner::new(isa), Found::default())
    }

    fn work(
        &self,
        (thinner, found): &mut Self::Worker,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, Findings>,
    ) -> Result<()> {
        thinner.searcher.count(page.puzzles, 2, found, reply.cancel())?;
        if self.minimal {
            remove_one_clue(thinner, page.puzzles, &found.counts, reply.cancel())?;
        }
        reply.note.tally.nodes += thinner.searcher.take_nodes();
        let (file, mut drafts) = (printable(page.batch.file()), thinner.drafts.iter());
        for (i, puzzle) in page.puzzles.iter().enumerate() {
            let verdict = page.verdict(i, found.counts[i], &found.solutions[i], false);
            let report =
                |out: &mut Buffer, fault: &str| push_fault(out, &file, page.line(i), fault);
            reply.note.tally.count(&verdict);
            if !matches!(verdict, Verdict::Unique(_)) {
                report(reply.out(), &verdict.cause());
            }
            if matches!(verdict, Verdict::Unreadable(_)) {
                continue;
            }
            reply.note.extra.by_clues[puzzle.clues()] += 1;
            let given = page.records.solution(page.record(i));
            reply.note.extra.solutions += u64::from(*given != Solution::Absent);
            if let Some(cause) = solution_fault(puzzle, &verdict, given) {
                reply.note.extra.wrong_solutions += 1;
                report(reply.out(), &format!("wrong solution: {cause}"));
            }
            let draft = (found.counts[i] == 1).then(|| drafts.next()).flatten();
            if let Some(cell) = draft.and_then(|draft| first_difference(puzzle, &draft.puzzle)) {
                reply.note.extra.not_minimal += 1;
                let (digit, cell) = (puzzle.0[cell], cell_name(cell));
                report(reply.out(), &format!("not minimal: the {digit} at {cell} can go"));
            }
        }
        Ok(())
    }
}

/// Leaves a draft for each unique puzzle, without its first clue to spare if it has one.
fn remove_one_clue(
    thinner: &mut Thinner,
    puzzles: &[Grid],
    counts: &[u64],
    cancel: &Cancel,
) -> Result<()> {
    let order = std::array::from_fn(|cell| cell as u8);
    let unique = puzzles.iter().zip(counts).filter(|(_, count)| **count == 1);
    thinner.drafts.clear();
    thinner.drafts.extend(unique.map(|(puzzle, _)| Draft::new(*puzzle, order, 1)));
    thinner.thin(&Symmetry::None.orbits(), cancel)
}

#[inline]
fn first_difference(a: &Grid, b: &Grid) -> Option<usize> {
    if a == b { None } else { (0..81).find(|&cell| a.0[cell] != b.0[cell]) }
}

/// Why `given` is no completion of `puzzle`.
#[inline]
fn solution_fault(puzzle: &Grid, verdict: &Verdict, given: &Solution) -> Option<String> {
    match (given, verdict) {
        (Solution::Absent, _) => None,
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
