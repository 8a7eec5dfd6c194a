//! The job behind `sudoku count`.
//!
//! Counts differ by many orders, so a puzzle climbs up to three steps: with its whole page to a small
//! limit, with a few others to a larger one, and last alone on all workers.

use serde::{Deserialize, Serialize};

use super::enumerate::{Counted, count_from};
use super::read::Input;
use super::searcher::Found;
use super::solver::{Bench, bench};
use super::stream::{Fault, Page, RecordJob, Reply, stream};
use super::stretch::Stretch;
use super::write::{self, push_grid};
use super::{Grid, Tally, Verdict};
use crate::io::{Buffer, Sink};
use crate::run::Part;
use crate::{Isa, Result, Runner};

/// The limit of the first step. It keeps a page under a second, and is what a second step does again.
const PAGE_LIMIT: u64 = 1024;
/// Puzzles that take the second step together, which fills the lanes better than one alone.
const GROUP: usize = 8;
/// The largest limit that one worker counts to: about 0.1 s a puzzle.
const WORKER_LIMIT: u64 = 1 << 20;
/// Under a larger limit, the count at which a puzzle goes to all workers, who start it again.
const HAND_OVER: u64 = 1 << 16;

pub(crate) struct Count {
    /// At least 1.
    pub limit: u64,
    /// Writes `puzzle:count`, and `:solution` if that is unique.
    pub tdoku: bool,
}

/// Where a run stands. Checkpoints store it.
#[derive(Default, Serialize, Deserialize)]
struct Place {
    tally: Tally,
    /// How far the next record's count has come.
    next: Counted,
}

impl Count {
    /// Answers `part` of the input, which `open` may be asked for twice.
    pub fn run(
        &self,
        runner: &Runner,
        open: &dyn Fn() -> Input,
        part: &Part,
        sink: &mut dyn Sink,
        on_fault: &mut dyn FnMut(&Fault),
    ) -> Result<Tally> {
        let Place { tally, next } = part.place()?.unwrap_or_default();
        let stretch =
            Stretch::find(runner, open(), self.plan(), part.shard, tally)?.paced(runner, sink);
        let mut resumed = Some(next);
        stream(runner, (open(), stretch), self, sink.codec(), on_fault, |block, heavy, tally| {
            sink.write_block(block)?;
            // A checkpoint within a record makes that record the first of the resumed run.
            let so_far = resumed.take().unwrap_or_default();
            if let Some(puzzle) = heavy {
                let place =
                    |next: &Counted| serde_json::json!(Place { tally: *tally, next: next.clone() });
                let counted = count_from(runner, &puzzle, self.limit, so_far, &mut |next| {
                    sink.reached(&|| place(next))
                })?;
                let (verdict, mut line) = (Verdict::Several(puzzle), Buffer::default());
                self.write(&puzzle, counted.count, &verdict, &mut line);
                sink.write(line.as_slice())?;
                tally.count(&verdict);
                tally.nodes += counted.nodes;
            }
            sink.reached(&|| serde_json::json!(Place { tally: *tally, next: Counted::default() }))
        })
    }

    fn write(&self, puzzle: &Grid, count: u64, verdict: &Verdict, out: &mut Buffer) {
        if let Verdict::Unreadable(_) = verdict {
            return write::line(verdict, out);
        }
        if self.tdoku {
            push_grid(out, puzzle, b':');
        }
        out.push(itoa::Buffer::new().format(count).as_bytes());
        match verdict {
            Verdict::Unique(solution) if self.tdoku => {
                out.push(b":");
                push_grid(out, solution, b'\n');
            }
            _ if count == self.limit => out.push(b"+\n"),
            _ => out.push(b"\n"),
        }
    }
}

impl RecordJob for Count {
    type Worker = (Bench, Found);
    /// A puzzle that follows the block, and is still to be counted on all workers.
    type Extra = Option<Grid>;

    fn worker(&self, isa: Isa) -> Self::Worker {
        (bench(isa), Found::default())
    }

    fn work(
        &self,
        ((searcher, found), group_found): &mut Self::Worker,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, Option<Grid>>,
    ) -> Result<()> {
        let page_limit = self.limit.min(PAGE_LIMIT);
        let group_limit = if self.limit <= WORKER_LIMIT { self.limit } else { HAND_OVER };
        let unfinished = |count: u64, step_limit: u64| count == step_limit && count < self.limit;
        searcher.count(page.puzzles, page_limit, found, reply.cancel())?;
        let mut group_counts = Vec::new().into_iter();
        for (i, puzzle) in page.puzzles.iter().enumerate() {
            let mut count = found.counts[i];
            if unfinished(count, page_limit) {
                if group_counts.len() == 0 {
                    if reply.note.tally.records > 0 {
                        reply.send()?;
                    }
                    let members =
                        (i..page.puzzles.len()).filter(|&k| found.counts[k] == page_limit);
                    let group: Vec<_> = members.take(GROUP).map(|k| page.puzzles[k]).collect();
                    searcher.count(&group, group_limit, group_found, reply.cancel())?;
                    group_counts = group_found.counts.clone().into_iter();
                }
                count = group_counts.next().expect("a count for each member of the group");
            }
            reply.note.tally.nodes += searcher.take_nodes();
            if unfinished(count, group_limit) {
                reply.note.extra = Some(*puzzle);
                reply.send()?;
                continue;
            }
            let verdict = page.verdict(i, count, &found.solutions[i], self.limit == 1);
            reply.note.tally.count(&verdict);
            self.write(puzzle, count, &verdict, reply.out());
            if let Verdict::Unreadable(_) = verdict {
                reply.note.faults.push(page.fault(i, verdict.cause()));
            }
        }
        Ok(())
    }
}
