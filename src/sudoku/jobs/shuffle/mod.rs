//! Random equivalents of puzzles.
//!
//! Copy number `n` of a run, counted through all records, gets the seed's disguise number `n`. Only
//! the caller's thread knows a record's number, so a file takes two steps: the workers parse a
//! page, and then make its copies, some thousands to a task however many were asked for.

mod disguise;

use std::ops::Range;

use crate::io::table::Piece;
use crate::io::{Block, Buffer};
use crate::run::{Job, Outlet, memory};
use crate::sudoku::pipeline::{
    Columns, Page, RECORDS, RecordJob, Reply, RowWriter, Speller, Table, Takes, Value, push_all,
    stream,
};
use crate::sudoku::puzzle::Kind;
use crate::sudoku::read::{Input, Request};
use crate::sudoku::{Grid, Puzzle, Size, Tally};
use crate::{Error, Flow, Isa, Output, Result, Runner};
use disguise::Disguises;

/// Fewer cost more hand-overs; with more, a task's text falls out of the L2 cache.
const COPIES_PER_TASK: usize = 1024;
/// With no more than this, the number of a copy fits 64 bits in any file.
const MAX_COPIES: u64 = 1_000_000_000;

const COLUMNS: Columns = Columns { main: &["puzzle", "solution"], ..RECORDS };

/// Makes random equivalents of grids: it reorders bands, stacks and the lines in them, transposes
/// or not if the boxes are square, and relabels the digits, each way as likely as any other.
///
/// A copy's moves depend only on the seed and its place in the result. So the same shuffler keeps
/// solutions in step with their puzzles:
///
/// ```
/// use gridmill::sudoku::{Generator, Shuffler, Solver};
///
/// let runner = gridmill::Runner::new();
/// let new = Generator::new(1).generate(&runner, 1)?[0];
/// let shuffler = Shuffler::new(7).with_copies(3);
/// let puzzles = shuffler.shuffle(&runner, &[new.puzzle])?;
/// let solutions = shuffler.shuffle(&runner, &[new.solution])?;
/// assert_eq!(Solver::new().solve(&runner, &puzzles)?[2].solution(), Some(&solutions[2]));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shuffler {
    seed: u64,
    copies: u64,
}

impl Shuffler {
    /// Makes one copy of each grid.
    pub fn new(seed: u64) -> Self {
        Self { seed, copies: 1 }
    }

    /// Sets the number of copies of each grid, from 1 to a billion.
    pub fn with_copies(self, copies: u64) -> Self {
        Self { copies, ..self }
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of copies of each grid.
    pub fn copies(&self) -> u64 {
        self.copies
    }

    /// The copies of the first grid, then those of the second, and so on.
    pub fn shuffle(&self, runner: &Runner, grids: &[Grid]) -> Result<Vec<Grid>> {
        let (length, mut copies) = self.room_for(grids.len())?;
        copies.resize(length, Grid::EMPTY);
        self.shuffle_into(runner, grids, &mut copies).map(|()| copies)
    }

    /// Like [`shuffle`](Self::shuffle), for classic puzzles of any size. Any other is refused.
    pub fn shuffle_puzzles(&self, runner: &Runner, puzzles: &[Puzzle]) -> Result<Vec<Puzzle>> {
        Takes::Classic.check_slice(puzzles)?;
        let (length, mut copies) = self.room_for(puzzles.len())?;
        runner.progress.begin("copies", Some(length as u128));
        for run in puzzles.chunk_by(|one, next| one.size() == next.size()) {
            let mut disguises = Disguises::new(self.seed, run[0].size(), copies.len() as u64);
            for original in self.originals(0..self.copies_of(run.len())?) {
                runner.cancel.check()?;
                let mut copy = run[original].clone();
                disguises.draw().write(&run[original].cells, &mut copy.cells);
                copies.push(copy);
                runner.progress.advance(1);
            }
        }
        Ok(copies)
    }

    /// Like [`shuffle`](Self::shuffle), into a buffer with room for just that many `copies`.
    pub fn shuffle_into(&self, runner: &Runner, grids: &[Grid], copies: &mut [Grid]) -> Result<()> {
        let (room, length) = (copies.len(), self.copies_of(grids.len())?);
        if room != length {
            let why = format!("there is room for {room} copies; give room for {length}");
            return Err(Error::refused(why));
        }
        runner.progress.begin("copies", Some(length as u128));
        let tasks = copies.chunks_mut(COPIES_PER_TASK).enumerate();
        let tasks = tasks.map(|(nth, room)| Ok((nth * COPIES_PER_TASK, room)));
        runner.run_unordered(&InPlace { shuffler: self, grids }, tasks, |made| {
            runner.progress.advance(made as u128);
            Ok(Flow::More)
        })
    }

    /// Puts the grids in a random order, and replaces each by one random equivalent. No solver can
    /// then profit from the order of cells, digits or puzzles.
    #[doc(hidden)]
    pub fn mix(&self, grids: &mut [Grid]) {
        let mut disguises = Disguises::new(self.seed, Size::NINE, 0);
        disguises.permute(grids);
        grids.iter_mut().for_each(|grid| *grid = disguises.draw().of(grid));
    }

    /// Writes what `gridmill sudoku shuffle` prints: for each copy `puzzle`, or `puzzle,solution`
    /// if the record has one. Of the tally's verdicts, only `unreadable` is counted. An array has
    /// the shape (copies, 2, cells) if the records have solutions.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Tally> {
        self.copies_of(0)?;
        let writer = &RowWriter::open_for_copies(&COLUMNS, table.into(), &input, output)?;
        let mut first = 0_u64;
        memory::keep_freed_buffers();
        stream(runner, input, &Reading(writer), None, |block, note, _| {
            note.faults.iter().try_for_each(|fault| output.report(fault))?;
            let (rows, mut first_row) = (block.take_piece(), 0);
            for originals in &note.extra {
                let rows = rows.as_ref().map(|rows| (writer, rows, first_row));
                let job = Copying { shuffler: self, originals, rows, first };
                let length = self.copies_of(originals.records.len())?;
                (first, first_row) =
                    (first.wrapping_add(length as u64), first_row + originals.records.len());
                let starts = (0..length).step_by(COPIES_PER_TASK);
                let tasks = starts.map(|start| Ok(start..length.min(start + COPIES_PER_TASK)));
                runner.run_along(&job, tasks, output.route()?, |block, ()| {
                    output.write_block(block).map(|()| Flow::More)
                })?;
            }
            Ok(Flow::More)
        })
    }

    /// The number of copies of so many `grids`, and room for them.
    fn room_for<G>(&self, grids: usize) -> Result<(usize, Vec<G>)> {
        let (length, mut copies) = (self.copies_of(grids)?, Vec::new());
        copies.try_reserve_exact(length).map_err(|_| {
            Error::refused(format!("{length} grids do not fit in memory; lower `copies`"))
        })?;
        Ok((length, copies))
    }

    fn copies_of(&self, grids: usize) -> Result<usize> {
        let copies = self.copies;
        let each = usize::try_from(copies).ok().filter(|_| (1..=MAX_COPIES).contains(&copies));
        each.and_then(|each| each.checked_mul(grids)).ok_or_else(|| {
            Error::refused(format!("cannot make {copies} copies; give `copies` 1 to a billion"))
        })
    }

    /// For each of `copies`, the index of its original.
    fn originals(&self, copies: Range<usize>) -> impl Iterator<Item = usize> {
        let each = self.copies as usize;
        copies.map(move |copy| copy / each)
    }
}

struct InPlace<'a> {
    shuffler: &'a Shuffler,
    grids: &'a [Grid],
}

impl<'a> Job for InPlace<'a> {
    /// The number of its first copy, and the room for its copies.
    type Task = (usize, &'a mut [Grid]);
    type Note = usize;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), task: Self::Task, outlet: &mut Outlet<'_, usize>) -> Result<()> {
        let (first, room) = task;
        let mut disguises = Disguises::new(self.shuffler.seed, Size::NINE, first as u64);
        for (original, copy) in self.shuffler.originals(first..first + room.len()).zip(&mut *room) {
            *copy = disguises.draw().of(&self.grids[original]);
        }
        outlet.send(room.len())
    }
}

/// The records of a page.
struct Originals {
    kind: Kind,
    /// For each, where its puzzle and then perhaps its solution are in `cells`; or else its verdict.
    records: Vec<Result<Range<usize>, String>>,
    cells: Vec<u8>,
}

/// For a table, it also makes a row for each record, which lacks only the grids.
struct Reading<'a>(&'a RowWriter);

impl RecordJob for Reading<'_> {
    type Worker = ();
    type Extra = Vec<Originals>;

    const TAKES: Takes = Takes::Classic;

    fn request(&self) -> Request {
        self.0.request(Request { details: true, solutions: true, ..Request::default() })
    }

    fn worker(&self, _: Isa) {}

    fn work(&self, (): &mut (), page: &Page, reply: &mut Reply<Self::Extra>) -> Result<()> {
        let is_paired = page.slots().next().is_some_and(|first| page.solution(first).is_some());
        let mut cells = Vec::with_capacity((81 * page.puzzles.len()) << usize::from(is_paired));
        let records = page.slots().map(|slot| {
            let start = cells.len();
            cells.extend_from_slice(
                reply.cells_of(page, slot).map_err(|it| it.remark().into_owned())?,
            );
            match page.solution(slot) {
                Some(Ok(solution)) => cells.extend_from_slice(solution),
                Some(Err(cause)) => {
                    let cause = format!("{cause}; its copies have none");
                    reply.note.faults.push(page.fault(slot, cause));
                }
                None => {}
            }
            Ok(start..cells.len())
        });
        let records = records.collect();
        reply.note.extra.push(Originals { kind: page.kind().clone(), records, cells });
        if self.0.format().is_table() {
            let rows = self.0.rows(page)?;
            page.slots().for_each(|slot| rows.put(slot, [Value::Null; 2], reply));
        }
        Ok(())
    }
}

/// Writes the copies of a page.
struct Copying<'a> {
    shuffler: &'a Shuffler,
    originals: &'a Originals,
    /// For a table: the rows of the batch's records, and which is the page's first.
    rows: Option<(&'a RowWriter, &'a Piece, usize)>,
    /// The number of the page's first copy.
    first: u64,
}

impl Copying<'_> {
    fn write_rows(&self, copies: Range<usize>, mut disguises: Disguises, block: &mut Block) {
        let Some((writer, originals, first)) = self.rows else { return };
        let Originals { kind, records, cells } = self.originals;
        let (rows, length) = (writer.rows_of(kind), kind.size.cells());
        let mut copy = vec![0; 2 * length];
        for original in self.shuffler.originals(copies) {
            let (disguise, mut values) = (disguises.draw(), [Value::Null; 2]);
            let grids = cells[records[original].clone().unwrap_or_default()].chunks(length);
            for ((grid, copy), value) in grids.zip(copy.chunks_mut(length)).zip(&mut values) {
                disguise.write(grid, copy);
                *value = Value::Grid(copy);
            }
            rows.put_again(originals, first + original, &values, block);
        }
    }
}

impl Job for Copying<'_> {
    type Task = Range<usize>;
    type Note = ();
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), copies: Range<usize>, outlet: &mut Outlet<'_, ()>) -> Result<()> {
        let first = self.first.wrapping_add(copies.start as u64);
        let Originals { kind, records, cells } = self.originals;
        let mut disguises = Disguises::new(self.shuffler.seed, kind.size, first);
        if self.rows.is_some() {
            self.write_rows(copies, disguises, outlet.block());
            return outlet.send(());
        }
        let (mut copy, out) = (vec![0; kind.size.cells()], outlet.buffer());
        let (alone, paired) = (Speller::new(kind), Speller::new(kind).for_csv());
        for original in self.shuffler.originals(copies) {
            let (disguise, length) = (disguises.draw(), copy.len());
            let mut push = |speller: &Speller, cells, end: &[u8; 1], out: &mut Buffer| {
                disguise.write(cells, &mut copy);
                speller.line(&copy, out);
                out.push(end);
            };
            match records[original].as_ref().map(|place| cells[place.clone()].split_at(length)) {
                Ok((puzzle, [])) => push(&alone, puzzle, b"\n", out),
                Ok((puzzle, solution)) => {
                    push(&paired, puzzle, b",", out);
                    push(&paired, solution, b"\n", out);
                }
                Err(unreadable) => push_all(out, [unreadable, "\n"]),
            }
        }
        outlet.send(())
    }
}
