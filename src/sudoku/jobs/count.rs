//! Counts the solutions of many puzzles.
//!
//! Counts differ by many orders, so a puzzle climbs up to three steps: with its whole page to a small
//! limit, with a few others to a larger one, and last alone on all workers.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::io::Buffer;
use crate::names::names;
use crate::run::Part;
use crate::sudoku::enumerate::{Counted, count_from};
use crate::sudoku::pipeline::{Content, Page, RecordJob, Reply, long, over_slice, stream, write};
use crate::sudoku::read::Input;
use crate::sudoku::search::{Solutions, Workbench};
use crate::sudoku::{Grid, Tally, Verdict};
use crate::{Error, Flow, Isa, Output, Result, Runner};

/// The limit of the first step. It keeps a page under a second, and is what a second step does again.
const PAGE_LIMIT: u64 = 1024;
/// Puzzles that take the second step together, which fills the lanes better than one alone.
const GROUP: usize = 8;
/// The largest limit that one worker counts to: about 0.1 s a puzzle.
const WORKER_LIMIT: u64 = 1 << 20;
/// Under a larger limit, the count at which a puzzle goes to all workers, who start it again.
const HAND_OVER: u64 = 1 << 16;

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
}

/// How counts are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum CountFormat {
    /// The count, with `+` after it if it is the limit.
    #[default]
    Line,
    /// `puzzle:count`, and `:solution` if that is unique.
    Tdoku,
}

names!(CountFormat, "format");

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
        Self { limit }
    }

    /// The most solutions that are counted of one puzzle.
    pub fn limit(&self) -> Option<u128> {
        self.limit
    }

    /// The number of solutions of each puzzle, or the limit if it has at least so many.
    pub fn count(&self, runner: &Runner, puzzles: &[Grid]) -> Result<Vec<u128>> {
        let (job, mut counts) = (self.job(None)?, Vec::with_capacity(puzzles.len()));
        over_slice(runner, puzzles, None, &job, |note, tally| {
            counts.extend(note.extra.counts);
            if let Some(puzzle) = note.extra.heavy {
                let all =
                    count_from(runner, &puzzle, job.limit, Counted::default(), &mut |_| Ok(()));
                counts.push(all?.count.into());
                tally.records += 1;
            }
            Ok(Flow::More)
        })?;
        Ok(counts)
    }

    /// Writes what `gridmill sudoku count` prints. This job can be sharded and resumed.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        format: CountFormat,
        output: &mut Output,
    ) -> Result<Tally> {
        let job = self.job(Some(format))?;
        let limit = self.limit.map_or("none".to_owned(), |limit| limit.to_string());
        let work =
            long::work("sudoku count", &input).with("--format", format).with("--limit", limit);
        let place = |part: &Part| Ok(part.place::<Place>()?.unwrap_or_default());
        let done = |part: &Part| place(part).map(|place| place.tally);
        long::conduct(runner, work, input, &job, output, done, |selection, part, output| {
            let mut resumed = Some(place(part)?.next);
            stream(runner, selection, &job, output.codec(), |block, note, tally| {
                note.faults.iter().try_for_each(|fault| output.report(fault))?;
                output.write_block(block)?;
                // A checkpoint within a record makes that record the first of the resumed run.
                let so_far = resumed.take().unwrap_or_default();
                if let Some(puzzle) = note.extra.heavy {
                    job.write_heavy(runner, &puzzle, so_far, tally, output)?;
                }
                let place = || serde_json::json!(Place { tally: *tally, next: Counted::default() });
                output.reached(&place).map(|()| Flow::More)
            })
        })
    }

    fn job(&self, format: Option<CountFormat>) -> Result<Counts> {
        if self.limit == Some(0) {
            return Err(Error::refused("`limit` 0 counts nothing; give 1 or more, or `none`"));
        }
        let limit = self.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(u64::MAX);
        Ok(Counts { limit, format })
    }
}

struct Counts {
    /// At least 1.
    limit: u64,
    /// Without one, the counts come back as numbers.
    format: Option<CountFormat>,
}

#[derive(Default)]
struct Counting {
    counts: Vec<u128>,
    /// A puzzle that follows those, and is still to be counted on all workers.
    heavy: Option<Grid>,
}

impl Counts {
    fn write_heavy(
        &self,
        runner: &Runner,
        puzzle: &Grid,
        so_far: Counted,
        tally: &mut Tally,
        output: &mut Output,
    ) -> Result<()> {
        let counted = count_from(runner, puzzle, self.limit, so_far, &mut |next| {
            output.reached(&|| serde_json::json!(Place { tally: *tally, next: next.clone() }))
        })?;
        let (verdict, mut line) = (Verdict::Several(*puzzle), Buffer::default());
        self.write(puzzle, counted.count, &verdict, &mut line);
        tally.count(&verdict);
        tally.nodes += counted.nodes;
        output.write(line.as_slice())
    }

    fn write(&self, puzzle: &Grid, count: u64, verdict: &Verdict, out: &mut Buffer) {
        let tdoku = self.format == Some(CountFormat::Tdoku);
        if tdoku {
            puzzle.push_to(out, b':');
        }
        out.push(itoa::Buffer::new().format(count).as_bytes());
        match verdict {
            Verdict::Unique(solution) if tdoku => {
                out.push(b":");
                solution.push_to(out, b'\n');
            }
            _ if count == self.limit => out.push(b"+\n"),
            _ => out.push(b"\n"),
        }
    }
}

struct Desk {
    bench: Workbench,
    of_group: Solutions,
}

impl RecordJob for Counts {
    type Worker = Desk;
    type Extra = Counting;

    fn worker(&self, isa: Isa) -> Desk {
        Desk { bench: Workbench::new(isa), of_group: Solutions::default() }
    }

    fn work(&self, desk: &mut Desk, page: &Page, reply: &mut Reply<Counting>) -> Result<()> {
        let Desk { bench: Workbench { searcher, found }, of_group } = desk;
        let page_limit = self.limit.min(PAGE_LIMIT);
        let group_limit = if self.limit <= WORKER_LIMIT { self.limit } else { HAND_OVER };
        let unfinished = |count: u64, step_limit: u64| count == step_limit && count < self.limit;
        searcher.count(page.puzzles, page_limit, found, reply.cancel())?;
        let mut group_counts = Vec::new().into_iter();
        for slot in page.slots() {
            let Content::Puzzle(at) = slot.content else {
                let unreadable = page.verdict(slot, found, false);
                reply.note.tally.count(&unreadable);
                reply.note.faults.push(page.fault(slot, unreadable.cause()));
                write::line(&unreadable, reply.out());
                continue;
            };
            let (puzzle, mut count) = (&page.puzzles[at], found.counts[at]);
            if unfinished(count, page_limit) {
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
            if unfinished(count, group_limit) {
                reply.note.extra.heavy = Some(*puzzle);
                reply.send()?;
                continue;
            }
            let verdict = Verdict::of(puzzle, count, &found.solutions[at], self.limit == 1);
            reply.note.tally.count(&verdict);
            match self.format {
                Some(_) => self.write(puzzle, count, &verdict, reply.out()),
                None => reply.note.extra.counts.push(count.into()),
            }
        }
        Ok(())
    }
}
