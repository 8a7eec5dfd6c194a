//! Runs a job over puzzles in memory.

use super::job::{Note, RecordJob, Reply};
use super::page::{Page, runs_of_one_kind};
use crate::run::{Job, Outlet};
use crate::sudoku::{Grid, Puzzle, Tally};
use crate::{Flow, Result, Runner};

/// The most puzzles in one task: enough to keep the lanes full. More fall out of the cache.
const MAX_TASK_PUZZLES: usize = 8192;
/// The most cells in one task of puzzles of any size, since the large ones are slow and uneven.
const MAX_TASK_CELLS: usize = 4096;
/// Tasks per worker in a short slice, so that uneven puzzles even out.
const TASKS_PER_WORKER: usize = 4;

/// The puzzles in each task, for a slice of `length`.
pub(crate) fn task_size(runner: &Runner, length: usize, least_share: usize) -> usize {
    let tasks = if runner.threads() == 1 { 1 } else { runner.threads() * TASKS_PER_WORKER };
    length.div_ceil(tasks).clamp(least_share, MAX_TASK_PUZZLES)
}

/// Runs `job` over `puzzles`. `deliver` gets each note in
/// order, with the tally so far.
pub(crate) fn over_slice<J: RecordJob>(
    runner: &Runner,
    puzzles: &[Grid],
    job: &J,
    deliver: impl FnMut(Note<J::Extra>, &mut Tally) -> Result<Flow>,
) -> Result<Tally> {
    let length = puzzles.len();
    let size = task_size(runner, length, J::LEAST_SHARE);
    let page = |start| Page::of_slice(puzzles, start..length.min(start + size));
    over_pages(runner, (0..length).step_by(size).map(page), length, job, deliver)
}

/// Like [`over_slice`], for puzzles of any kinds.
pub(crate) fn over_puzzles<J: RecordJob>(
    runner: &Runner,
    puzzles: &[Puzzle],
    job: &J,
    deliver: impl FnMut(Note<J::Extra>, &mut Tally) -> Result<Flow>,
) -> Result<Tally> {
    J::TAKES.check_slice(puzzles)?;
    let kinds = puzzles.iter().map(|puzzle| (&puzzle.kind, puzzle.marks.is_some())).enumerate();
    let runs = runs_of_one_kind(0..puzzles.len(), kinds).into_iter().filter(|run| !run.is_empty());
    let size = task_size(runner, puzzles.len(), 1);
    let pages = runs.flat_map(|run| {
        let (size, end) = (size.min(MAX_TASK_CELLS / puzzles[run.start].cells.len()), run.end);
        run.step_by(size).map(move |start| Page::of_puzzles(puzzles, start..end.min(start + size)))
    });
    over_pages(runner, pages, puzzles.len(), job, deliver)
}

fn over_pages<'a, J: RecordJob>(
    runner: &'a Runner,
    pages: impl Iterator<Item = Page<'a>> + Send,
    length: usize,
    job: &'a J,
    mut deliver: impl FnMut(Note<J::Extra>, &mut Tally) -> Result<Flow>,
) -> Result<Tally> {
    let mut tally = Tally::default();
    runner.progress.begin("puzzles", Some(length as u128));
    runner.run(&Slicing { job, runner }, pages.map(Ok), None, |_, note| {
        tally.add(&note.tally);
        let flow = deliver(note, &mut tally)?;
        runner.progress.update(|status| {
            (status.unit, status.done) = ("puzzles", tally.records.into());
            (status.total, status.fraction) = (Some(length as u128), None);
        });
        Ok(flow)
    })?;
    Ok(tally)
}

/// What a job that has something for each of `puzzles` gives, in order.
pub(crate) fn collect<T, J: RecordJob<Extra = Vec<T>>>(
    runner: &Runner,
    puzzles: &[Grid],
    job: &J,
) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(puzzles.len());
    over_slice(runner, puzzles, job, |note, _| {
        all.extend(note.extra);
        Ok(Flow::More)
    })?;
    Ok(all)
}

/// Like [`collect`], for puzzles of any kinds.
pub(crate) fn collect_puzzles<T, J: RecordJob<Extra = Vec<T>>>(
    runner: &Runner,
    puzzles: &[Puzzle],
    job: &J,
) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(puzzles.len());
    over_puzzles(runner, puzzles, job, |note, _| {
        all.extend(note.extra);
        Ok(Flow::More)
    })?;
    Ok(all)
}

/// A [`RecordJob`] over a slice, as the engine sees it.
struct Slicing<'a, J> {
    job: &'a J,
    runner: &'a Runner,
}

impl<'a, J: RecordJob> Job for Slicing<'a, J> {
    type Task = Page<'a>;
    type Note = Note<J::Extra>;
    type Worker = J::Worker;

    const BLOCKS_AHEAD: usize = super::PARTS_AHEAD;

    fn worker(&self) -> J::Worker {
        self.job.worker(self.runner.isa())
    }

    fn work(
        &self,
        worker: &mut J::Worker,
        page: Page<'a>,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let mut reply = Reply {
            note: Note::default(),
            outlet,
            progress: &self.runner.progress,
            first_record: 0,
        };
        self.job.work(worker, &page, &mut reply)?;
        reply.send()
    }
}
