//! Counts the solutions of many puzzles.
//!
//! Counts differ by many orders, so a puzzle climbs up to three steps: with its whole page to a small
//! limit, with a few others to a larger one, and last alone on all workers.

use serde::{Deserialize, Serialize};

use crate::io::table::{Column, ColumnKind};
use crate::io::{Block, Buffer};
use crate::run::Part;
use crate::sudoku::enumerate::{self, Counted, Reached};
use crate::sudoku::pipeline::{
    AnyBench, Columns, Content, Goal, Judged, Note, Page, PageRows, RecordJob, Reply, RowWriter,
    Slot, Speller, Table, Takes, Value, long, over_puzzles, over_slice, push_all, stream,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::search::{Solutions, Workbench};
use crate::sudoku::verdict::Ruling;
use crate::sudoku::{Grid, Puzzle, Tally, VerdictKind};
use crate::{Error, Fault, Flow, Format, Isa, Output, Result, Runner};

/// The limit of the first step. It keeps a page under a second, and is what a second step does again.
const PAGE_LIMIT: u64 = 1024;
/// Puzzles that take the second step together, which fills the lanes better than one alone.
const GROUP: usize = 8;
/// The largest limit that one worker counts to: about 0.1 s a puzzle.
const WORKER_LIMIT: u64 = 1 << 20;
/// Under a larger limit, the count at which a puzzle goes to all workers, who start it again.
const HAND_OVER: u64 = 1 << 16;
/// The same for other sizes and rules, whose solutions take a microsecond or more each.
const ANY_HAND_OVER: u64 = 1 << 13;

const DEFAULT_LIMIT: u128 = 1_000_000;

const fn columns(own: &'static [Column<'static>]) -> Columns {
    Columns { formats: &[Format::Line, Format::Tdoku], ..Columns::new(own, &["count"]) }
}

const PUZZLE: Column = Column::new("puzzle", ColumnKind::Grid);
const AT_LIMIT: Column = Column::new("at_limit", ColumnKind::Boolean);
const SMALL: Columns = columns(&[PUZZLE, Column::new("count", ColumnKind::Integer), AT_LIMIT]);
/// For counts that may pass 63 bits.
const LARGE: Columns = columns(&[PUZZLE, Column::new("count", ColumnKind::Text), AT_LIMIT]);

/// Counts the solutions of each of many puzzles.
///
/// ```
/// use gridmill::sudoku::{Counter, Grid};
///
/// let counter = Counter::new().with_limit(Some(500));
/// assert_eq!(counter.count(&gridmill::Runner::new(), &[Grid::EMPTY])?, [500]);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counter {
    limit: Option<u128>,
    /// Whether no one has asked for the limit.
    is_default: bool,
}

/// Where a run stands. Checkpoints store it.
#[derive(Default, Serialize, Deserialize)]
struct Place {
    tally: Tally,
    /// How far the next record's count has come.
    next: Counted,
}

impl Counter {
    /// Counts every solution.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops counting a puzzle at so many solutions, at least 1.
    pub fn with_limit(self, limit: Option<u128>) -> Self {
        Self { limit, is_default: false }
    }

    /// Stops at a million, as the command does unless it is told a limit. A count that is cut off
    /// there is a fault in `.npy`, where it would pass for the exact one.
    pub fn with_default_limit(self) -> Self {
        Self { limit: Some(DEFAULT_LIMIT), is_default: true }
    }

    /// The most solutions that are counted of one puzzle.
    pub fn limit(&self) -> Option<u128> {
        self.limit
    }

    /// The number of solutions of each puzzle, or the limit if it has at least so many.
    pub fn count(&self, runner: &Runner, puzzles: &[Grid]) -> Result<Vec<u128>> {
        let (job, mut counts) = (self.job(None)?, Vec::with_capacity(puzzles.len()));
        over_slice(runner, puzzles, &job, job.gather(runner, &mut counts))?;
        Ok(counts)
    }

    /// Like [`count`](Self::count), for puzzles of any sizes and rules.
    ///
    /// ```
    /// use gridmill::sudoku::{Counter, Puzzle, Rules, Size};
    ///
    /// let empty = Puzzle::new(Size::new(6)?, Rules::new(), vec![0; 36])?;
    /// assert_eq!(Counter::new().count_puzzles(&gridmill::Runner::new(), &[empty])?, [28_200_960]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn count_puzzles(&self, runner: &Runner, puzzles: &[Puzzle]) -> Result<Vec<u128>> {
        let (job, mut counts) = (self.job(None)?, Vec::with_capacity(puzzles.len()));
        over_puzzles(runner, puzzles, &job, job.gather(runner, &mut counts))?;
        Ok(counts)
    }

    /// Writes what `gridmill sudoku count` prints. A table gets `count` and `at_limit`; unless the
    /// limit fits 63 bits, its counts are strings. In text this job can be sharded and resumed.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Tally> {
        let table = table.into();
        let are_small = table.format() == Format::Npy
            || self.limit.is_some_and(|limit| i64::try_from(limit).is_ok());
        let writer =
            RowWriter::open(if are_small { &SMALL } else { &LARGE }, table, Some(&input), output)?;
        let job = Counts { are_small, ..self.job(Some(&writer))? };
        let limit = self.limit.map_or("none".to_owned(), |limit| limit.to_string());
        let work =
            writer.describe(long::work("sudoku count", &input), &input).with("--limit", limit);
        let place = |part: &Part| Ok(part.place::<Place>()?.unwrap_or_default());
        let done = |part: &Part| place(part).map(|place| place.tally);
        long::conduct(runner, work, input, &job, output, done, |selection, part, output| {
            let mut resumed = Some(place(part)?.next);
            stream(runner, selection, &job, output.route()?, |block, note, tally| {
                note.faults.iter().try_for_each(|fault| output.report(fault))?;
                output.write_block(block)?;
                // A checkpoint within a record makes that record the first of the resumed run.
                let so_far = resumed.take().unwrap_or_default();
                if let Some(heavy) = note.extra.heavy {
                    job.write_heavy(runner, heavy, so_far, tally, output)?;
                }
                let place = || serde_json::json!(Place { tally: *tally, next: Counted::default() });
                output.reached(&place).map(|()| Flow::More)
            })
        })
    }

    fn job<'a>(&self, writer: Option<&'a RowWriter>) -> Result<Counts<'a>> {
        if self.limit == Some(0) {
            return Err(Error::refused("`limit` 0 counts nothing; give 1 or more, or `none`"));
        }
        let (limit, is_default) = (self.limit.unwrap_or(u128::MAX), self.is_default);
        Ok(Counts { limit, is_default, are_small: false, writer })
    }
}

struct Counts<'a> {
    /// At least 1.
    limit: u128,
    is_default: bool,
    /// Whether a table has the counts as integers.
    are_small: bool,
    /// Without one, the counts come back as numbers.
    writer: Option<&'a RowWriter>,
}

#[derive(Default)]
struct Counting {
    counts: Vec<u128>,
    heavy: Option<Heavy>,
}

/// A puzzle that follows a block, and is still to be counted on all workers.
struct Heavy {
    puzzle: Puzzle,
    /// What its row has before the count.
    row: Block,
    /// Which record it is. It has no cause yet.
    place: Fault,
}

/// A page, and how its grids and rows are written.
struct Spelt<'a> {
    page: &'a Page<'a>,
    speller: Speller<'a>,
    format: Option<Format>,
    /// Only for a table.
    rows: Option<PageRows<'a>>,
}

impl Counts<'_> {
    fn spelt<'a>(&'a self, page: &'a Page<'a>) -> Result<Spelt<'a>> {
        let format = self.writer.map(RowWriter::format);
        let rows = self.writer.filter(|writer| writer.format().is_table()).map(|it| it.rows(page));
        Ok(Spelt { page, speller: Speller::new(page.kind()), format, rows: rows.transpose()? })
    }

    /// Takes the notes of a run over a slice.
    fn gather(
        &self,
        runner: &Runner,
        counts: &mut Vec<u128>,
    ) -> impl FnMut(Note<Counting>, &mut Tally) -> Result<Flow> {
        |note, tally| {
            counts.extend(note.extra.counts);
            if let Some(Heavy { puzzle, .. }) = note.extra.heavy {
                counts.push(
                    self.count_heavy(runner, &puzzle, Counted::default(), &mut |_| Ok(()))?.count,
                );
                tally.records += 1;
            }
            Ok(Flow::More)
        }
    }

    fn count_heavy(
        &self,
        runner: &Runner,
        puzzle: &Puzzle,
        so_far: Counted,
        reached: Reached,
    ) -> Result<Counted> {
        match puzzle.to_grid() {
            Some(grid) => enumerate::count_from(runner, &grid, self.limit, so_far, reached),
            None => enumerate::any::count_from(runner, puzzle, self.limit, so_far, reached),
        }
    }

    fn write_heavy(
        &self,
        runner: &Runner,
        Heavy { puzzle, mut row, place }: Heavy,
        so_far: Counted,
        tally: &mut Tally,
        output: &mut Output,
    ) -> Result<()> {
        let counted = self.count_heavy(runner, &puzzle, so_far, &mut |next| {
            output.reached(&|| serde_json::json!(Place { tally: *tally, next: next.clone() }))
        })?;
        match self.writer.filter(|writer| writer.format().is_table()) {
            Some(writer) => {
                let given = Value::Puzzle(puzzle.cells(), puzzle.marks());
                let shortfall =
                    self.close_row(&writer.rows_of(&puzzle.kind), given, counted.count, &mut row);
                shortfall.map_or(Ok(()), |cause| output.report(&Fault { cause, ..place }))?;
            }
            None => self.write_count(counted.count, &mut row.text),
        }
        tally.count_many(VerdictKind::Several, 1);
        tally.nodes += counted.nodes;
        output.write_block(&row)
    }

    /// Leaves a record to the caller's thread.
    fn hand_over(&self, spelt: &Spelt, slot: Slot, reply: &mut Reply<Counting>) -> Result<()> {
        let (mut row, page) = (Block::default(), spelt.page);
        let shortfall = self.open_row(spelt, slot, &mut row);
        reply.note.faults.extend(shortfall.map(|cause| page.fault(slot, cause)));
        let place = page.fault(slot, String::new());
        reply.note.extra.heavy = page.to_puzzle(slot).map(|puzzle| Heavy { puzzle, row, place });
        reply.send()
    }

    #[inline(always)]
    fn answer(
        &self,
        spelt: &Spelt,
        slot: Slot,
        count: u64,
        ruling: &Ruling,
        reply: &mut Reply<Counting>,
    ) {
        reply.note.tally.count_many(ruling.kind, 1);
        match spelt.format {
            None => reply.note.extra.counts.push(count.into()),
            Some(Format::Line) if ruling.kind != VerdictKind::Unreadable => {
                self.write_count(count.into(), reply.out());
            }
            _ => self.write_row(spelt, slot, count.into(), ruling, reply),
        }
    }

    fn write_row(
        &self,
        spelt: &Spelt,
        slot: Slot,
        count: u128,
        ruling: &Ruling,
        reply: &mut Reply<Counting>,
    ) {
        let (page, block) = (spelt.page, reply.block());
        if ruling.kind == VerdictKind::Unreadable {
            match &spelt.rows {
                Some(rows) => rows.put(slot, [Value::Null; 3], reply),
                None => push_all(&mut block.text, [&ruling.remark(), "\n"]),
            }
            return reply.note.faults.push(page.fault(slot, ruling.cause()));
        }
        let mut shortfall = self.open_row(spelt, slot, block);
        match (&spelt.rows, ruling.solution.filter(|_| ruling.kind == VerdictKind::Unique)) {
            (Some(rows), _) => {
                shortfall =
                    shortfall.or(self.close_row(rows, Value::puzzle(page, slot), count, block));
            }
            (None, Some(solution)) => {
                block.text.push(b"1:");
                spelt.speller.line(solution, &mut block.text);
                block.text.push(b"\n");
            }
            (None, None) => self.write_count(count, &mut block.text),
        }
        reply.note.faults.extend(shortfall.map(|cause| page.fault(slot, cause)));
    }

    /// Writes what stands before a record's count.
    #[inline]
    fn open_row(&self, spelt: &Spelt, slot: Slot, block: &mut Block) -> Option<String> {
        if spelt.format != Some(Format::Tdoku) {
            return spelt.rows.as_ref()?.open(slot, block);
        }
        let written = spelt.speller.record(spelt.page, slot, &mut block.text);
        block.text.push(b":");
        written.err()
    }

    fn close_row(
        &self,
        rows: &PageRows,
        puzzle: Value,
        count: u128,
        block: &mut Block,
    ) -> Option<String> {
        let (mut digits, at_limit) = (itoa::Buffer::new(), count == self.limit);
        let (count, caveat) = match i64::try_from(count) {
            _ if !self.are_small => (Value::Word(digits.format(count)), None),
            Ok(count) => (
                Value::Integer(count),
                (at_limit && self.is_default)
                    .then_some("the mark of a count that the default `limit` has cut off"),
            ),
            Err(_) => (Value::Null, Some("so large a count")),
        };
        rows.close([puzzle, count, Value::Boolean(at_limit)], caveat, block)
    }

    #[inline(always)]
    fn write_count(&self, count: u128, out: &mut Buffer) {
        let (mut digits, end) =
            (itoa::Buffer::new(), if count == self.limit { "+\n" } else { "\n" });
        // Most counts are small, and wide ones are slow to spell.
        match u64::try_from(count) {
            Ok(digit @ ..10) if count != self.limit => out.push(&[b'0' + digit as u8, b'\n']),
            Ok(count) => push_all(out, [digits.format(count), end]),
            Err(_) => push_all(out, [digits.format(count), end]),
        }
    }

    /// The limit, or `most` if that is less.
    fn capped(&self, most: u64) -> u64 {
        self.limit.min(most.into()) as u64
    }

    fn is_unfinished(&self, count: u64, step_limit: u64) -> bool {
        count == step_limit && u128::from(count) < self.limit
    }

    fn work_any(
        &self,
        bench: &mut AnyBench,
        page: &Page,
        reply: &mut Reply<Counting>,
    ) -> Result<()> {
        let (limit, spelt) = (self.capped(ANY_HAND_OVER), &self.spelt(page)?);
        bench.judge(page, Goal::Count(limit), reply, |Judged { slot, count, ruling, .. }, reply| {
            if self.is_unfinished(count, limit) {
                return self.hand_over(spelt, slot, reply);
            }
            self.answer(spelt, slot, count, &ruling, reply);
            Ok(())
        })
    }
}

struct Desk {
    bench: AnyBench,
    of_group: Solutions,
}

impl RecordJob for Counts<'_> {
    type Worker = Desk;
    type Extra = Counting;

    const TAKES: Takes = Takes::All;

    fn needs_caller(note: &Note<Counting>) -> bool {
        note.extra.heavy.is_some()
    }

    fn request(&self) -> Request {
        let own = Request { moves: true, ..Request::default() };
        self.writer.map_or(own, |writer| writer.request(own))
    }

    fn worker(&self, isa: Isa) -> Desk {
        Desk { bench: AnyBench::new(isa), of_group: Solutions::default() }
    }

    fn work(&self, desk: &mut Desk, page: &Page, reply: &mut Reply<Counting>) -> Result<()> {
        if !page.is_plain() {
            return self.work_any(&mut desk.bench, page, reply);
        }
        let (Workbench { searcher, found }, of_group) = (&mut desk.bench.plain, &mut desk.of_group);
        let (page_limit, spelt) = (self.capped(PAGE_LIMIT), &self.spelt(page)?);
        let group_limit =
            self.capped(if self.limit <= WORKER_LIMIT.into() { WORKER_LIMIT } else { HAND_OVER });
        searcher.count(page.puzzles, page_limit, found, reply.cancel())?;
        let mut group_counts = Vec::new().into_iter();
        for slot in page.slots() {
            let Content::Puzzle(at) = slot.content else {
                self.answer(spelt, slot, 0, &page.ruling(slot, found, false), reply);
                continue;
            };
            let (puzzle, mut count) = (&page.puzzles[at], found.counts[at]);
            if self.is_unfinished(count, page_limit) {
                if group_counts.len() == 0 {
                    if reply.note.tally.records > 0 {
                        reply.send()?;
                    }
                    let members =
                        (at..page.puzzles.len()).filter(|&k| found.counts[k] == page_limit);
                    let group: Vec<_> = members.take(GROUP).map(|k| page.puzzles[k]).collect();
                    searcher.count(&group, group_limit, of_group, reply.cancel())?;
                    group_counts = of_group.counts.clone().into_iter();
                }
                count = group_counts.next().expect("a count for each member of the group");
            }
            reply.note.tally.nodes += searcher.take_nodes();
            if self.is_unfinished(count, group_limit) {
                self.hand_over(spelt, slot, reply)?;
                continue;
            }
            let ruling = Ruling::of(puzzle, count, &found.solutions[at], self.limit == 1);
            self.answer(spelt, slot, count, &ruling, reply);
        }
        Ok(())
    }
}
