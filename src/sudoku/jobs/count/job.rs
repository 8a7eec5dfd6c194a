//! The search behind a count.
//!
//! Counts differ by many orders, so a puzzle climbs up to three steps: with its whole page to a small
//! limit, with a few others to a larger one, and last alone on all workers.

use serde::{Deserialize, Serialize};

use super::rows::{Counts, Spelt};
use crate::io::Block;
use crate::sudoku::enumerate::{self, Counted, Reached};
use crate::sudoku::pipeline::{
    AnyBench, Content, Goal, Judged, Note, Page, RecordJob, Reply, Slot, Takes, Value,
};
use crate::sudoku::read::Request;
use crate::sudoku::search::{Solutions, Workbench};
use crate::sudoku::verdict::VerdictRef;
use crate::sudoku::{Puzzle, Tally, VerdictKind};
use crate::{Fault, Flow, Format, Isa, Output, Result, Runner};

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

/// Where a run stands. Checkpoints store it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Place {
    pub tally: Tally,
    /// How far the next record's count has come.
    pub next: Counted,
}

#[derive(Default)]
pub(super) struct Counting {
    counts: Vec<u128>,
    pub heavy: Option<Heavy>,
}

/// A puzzle that follows a block, and is still to be counted on all workers.
pub(super) struct Heavy {
    puzzle: Puzzle,
    /// What its row has before the count.
    row: Block,
    /// Which record it is. It has no cause yet.
    place: Fault,
}

impl Counts<'_> {
    /// Takes the notes of a run over a slice.
    pub fn gather(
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

    pub fn write_heavy(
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
        verdict: &VerdictRef,
        reply: &mut Reply<Counting>,
    ) {
        reply.note.tally.count_many(verdict.kind, 1);
        match spelt.format {
            None => reply.note.extra.counts.push(count.into()),
            Some(Format::Line) if verdict.kind != VerdictKind::Unreadable => {
                self.write_count(count.into(), reply.out());
            }
            _ => self.write_row(spelt, slot, count.into(), verdict, reply),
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
        bench.judge(
            page,
            Goal::Count(limit),
            reply,
            |Judged { slot, count, verdict, .. }, reply| {
                if self.is_unfinished(count, limit) {
                    return self.hand_over(spelt, slot, reply);
                }
                self.answer(spelt, slot, count, &verdict, reply);
                Ok(())
            },
        )
    }
}

pub(super) struct Desk {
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
                self.answer(spelt, slot, 0, &page.verdict(slot, found, false), reply);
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
            let verdict = VerdictRef::of(puzzle, count, &found.solutions[at], self.limit == 1);
            self.answer(spelt, slot, count, &verdict, reply);
        }
        Ok(())
    }
}
