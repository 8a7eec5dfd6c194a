//! Hands a caller the records of an input, as they were read.

use std::marker::PhantomData;
use std::str::FromStr;
use std::sync::Arc;

use crate::sudoku::pipeline::{Content, Page, RecordJob, Reply, Slot, Takes, stream};
use crate::sudoku::read::{self, Input, Request};
use crate::sudoku::{Grid, Puzzle, Rules, Size};
use crate::{Error, Fault, Flow, Isa, Result, Runner};

/// A puzzle as a file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record<G = Grid> {
    /// The file, as it was named.
    pub file: Arc<str>,
    /// The record's first line, from 1.
    pub line: u64,
    /// Its title or id.
    pub name: Option<String>,
    /// The puzzle.
    pub puzzle: G,
    /// The grid that the file gives as its solution, right or not.
    pub solution: Option<G>,
    /// If its file has a model's answers: the grid of this one, or why it has none.
    pub prediction: Option<Result<G, String>>,
}

/// Calls `visit` with each record in order, on this thread. In the place of one that is unreadable,
/// and after a file whose count on top is wrong, it gets the fault. Memory stays flat.
///
/// ```
/// use gridmill::sudoku::{self, Input};
/// use gridmill::{Error, Flow, Runner};
///
/// let mut puzzles = Vec::new();
/// sudoku::for_each_record(&Runner::new(), Input::paths(["data/fifty.txt"]), |record| {
///     puzzles.push(record.map_err(Error::callback)?.puzzle);
///     Ok(if puzzles.len() < 10 { Flow::More } else { Flow::Enough })
/// })?;
/// assert_eq!(puzzles.len(), 10);
/// # Ok::<(), gridmill::Error>(())
/// ```
pub fn for_each_record(
    runner: &Runner,
    input: Input,
    visit: impl FnMut(Result<Record, Fault>) -> Result<Flow>,
) -> Result<()> {
    for_each(runner, input, Request::default(), visit)
}

/// Like [`for_each_record`], for puzzles of any size and rules, with their pencil marks.
pub fn for_each_puzzle(
    runner: &Runner,
    input: Input,
    visit: impl FnMut(Result<Record<Puzzle>, Fault>) -> Result<Flow>,
) -> Result<()> {
    for_each(runner, input, Request::default(), visit)
}

fn for_each<G: Read>(
    runner: &Runner,
    input: Input,
    request: Request,
    mut visit: impl FnMut(Result<Record<G>, Fault>) -> Result<Flow>,
) -> Result<()> {
    stream(runner, input, &Reading(request, PhantomData), None, |_, note, _| {
        Flow::for_each(note.extra.into_iter().chain(note.faults.into_iter().map(Err)), &mut visit)
    })
    .map(drop)
}

/// The one record of `input`, and the faults of its file. `instead` is what to do with more records.
pub(super) fn only_record(
    runner: &Runner,
    input: Input,
    request: Request,
    instead: &str,
) -> Result<(Record<Puzzle>, Vec<Fault>)> {
    let (mut only, mut faults, mut seen) = (None, Vec::new(), false);
    for_each::<Puzzle>(&runner.child().alone(), input, request, |record| {
        let (file, line) = match &record {
            Ok(record) => (&record.file, Some(record.line)),
            Err(fault) => (&fault.file, fault.line),
        };
        if let Some(line) = line.filter(|_| std::mem::replace(&mut seen, true)) {
            let cause =
                format!("line {line} starts a second record; give one puzzle, or {instead}");
            return Err(Error::input(file, cause));
        }
        match record {
            Ok(record) => only = Some(record),
            Err(fault) => faults.push(fault),
        }
        Ok(Flow::More)
    })?;
    match (only, faults.first()) {
        (Some(record), _) => Ok((record, faults)),
        (None, Some(fault)) => Err(Error::input(&fault.file, fault.cause.clone())),
        (None, None) => Err(Error::refused("no puzzle; give one")),
    }
}

impl Puzzle {
    /// Reads the puzzle in one field of a table, such as a line, rows, a prompt or an ISS string. It
    /// has the `size` that is given, or else its own, and these `rules` beside any that it states.
    /// Text that may hide a rule, such as a drawn jigsaw, is refused.
    pub fn read(text: &[u8], size: Option<Size>, rules: &Rules) -> Result<Self> {
        read::field(text, size, rules).map_err(|why| Error::refused(format!("it {why}")))
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    /// Reads one puzzle in any of the formats of an [`Input`].
    fn from_str(text: &str) -> Result<Self> {
        let input = Input::bytes("the text", text.as_bytes().to_vec());
        let (record, faults) =
            only_record(&Runner::new(), input, Request::default(), "read them as an input")?;
        faults.first().map_or(Ok(record.puzzle), |fault| Err(Error::refused(&fault.cause)))
    }
}

/// What a record's grids are handed over as.
trait Read: Send + Sync + Sized {
    const TAKES: Takes;

    /// A readable record's puzzle.
    fn puzzle(page: &Page, slot: Slot) -> Option<Self>;

    /// A grid beside it.
    fn beside(page: &Page, cells: &[u8]) -> Self;
}

impl Read for Grid {
    const TAKES: Takes = Takes::Grids;

    fn puzzle(page: &Page, slot: Slot) -> Option<Self> {
        page.puzzle(slot).copied()
    }

    fn beside(_: &Page, cells: &[u8]) -> Self {
        Self::of(cells)
    }
}

impl Read for Puzzle {
    const TAKES: Takes = Takes::All;

    fn puzzle(page: &Page, slot: Slot) -> Option<Self> {
        page.to_puzzle(slot)
    }

    fn beside(page: &Page, cells: &[u8]) -> Self {
        page.kind().puzzle(cells)
    }
}

struct Reading<G>(Request, PhantomData<G>);

impl<G: Read> RecordJob for Reading<G> {
    type Worker = ();
    type Extra = Vec<Result<Record<G>, Fault>>;

    const TAKES: Takes = G::TAKES;

    fn request(&self) -> Request {
        Request { details: true, solutions: true, ..self.0 }
    }

    fn worker(&self, _: Isa) {}

    fn work(&self, (): &mut (), page: &Page, reply: &mut Reply<Self::Extra>) -> Result<()> {
        for slot in page.slots() {
            reply.note.tally.records += 1;
            reply.note.extra.push(match slot.content {
                Content::Unreadable(cause) => Err(page.fault(slot, cause.to_owned())),
                Content::Puzzle(_) => {
                    let beside = |cells| G::beside(page, cells);
                    Ok(Record {
                        file: page.file(),
                        line: page.line(slot),
                        name: page.name(slot).map(str::to_owned),
                        puzzle: G::puzzle(page, slot).expect("a readable record"),
                        solution: page.given_solution(slot).and_then(Result::ok).map(beside),
                        prediction: page
                            .prediction(slot)
                            .map(|read| read.map(beside).map_err(str::to_owned)),
                    })
                }
            });
        }
        Ok(())
    }
}
