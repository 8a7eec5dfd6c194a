//! Runs a job over puzzles in memory.

use std::ops::Range;

use super::job::{Note, RecordJob, Reply};
use super::page::Page;
use crate::run::{Job, Outlet};
use crate::sudoku::{Grid, Tally};
use crate::{Flow, Isa, Result, Runner};

/// The most puzzles in one task: enough to keep the lanes full, and to fit the L2 cache.
const MAX_TASK_PUZZLES: usize = 4096;
/// Tasks per worker in a short slice, so that uneven puzzles even out.
const TASKS_PER_WORKER: usize = 4;

/// The puzzles in each task, for a slice of `length`.
pub(crate) fn task_size(runner: &Runner, length: usize, least_share: usize) -> usize {
    let tasks = if runner.threads() == 1 { 1 } else { runner.threads() * TASKS_PER_WORKER };
    length.div_ceil(tasks).clamp(least_share, MAX_TASK_PUZZLES)
}

/// Runs `job` over `puzzles`, which may come with as many `solutions`. `deliver` gets each note in
/// order, with the tally so far.
pub(crate) fn over_slice<J: RecordJob>(
    runner: &Runner,
    puzzles: &[Grid],
    solutions: Option<&[Grid]>,
    job: &J,
    mut deliver: impl FnMut(Note<J::Extra>, &mut Tally) -> Result<Flow>,
) -> Result<Tally> {
    let (length, mut tally) = (puzzles.len(), Tally::default());
    let size = task_size(runner, length, J::LEAST_SHARE);
    let tasks = (0..length).step_by(size).map(|start| Ok(start..length.min(start + size)));
    runner.progress.begin("puzzles", Some(length as u128));
    runner.run(
        &Slicing { job, puzzles, solutions, isa: runner.isa() },
        tasks,
        None,
        |_, note| {
            tally.add(&note.tally);
            let flow = deliver(note, &mut tally)?;
            runner.progress.update(|status| {
                (status.unit, status.done) = ("puzzles", tally.records.into());
                (status.total, status.fraction) = (Some(length as u128), None);
            });
            Ok(flow)
        },
    )?;
    Ok(tally)
}

/// What a job that has something for each of `puzzles` gives, in order.
pub(crate) fn collect<T, J: RecordJob<Extra = Vec<T>>>(
    runner: &Runner,
    puzzles: &[Grid],
    job: &J,
) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(puzzles.len());
    over_slice(runner, puzzles, None, job, |note, _| {
        all.extend(note.extra);
        Ok(Flow::More)
    })?;
    Ok(all)
}

/// A [`RecordJob`] over a slice, as the engine sees it.
struct Slicing<'a, J> {
    job: &'a J,
    puzzles: &'a [Grid],
    solutions: Option<&'a [Grid]>,
    isa: Isa,
}

impl<J: RecordJob> Job for Slicing<'_, J> {
    type Task = Range<usize>;
    type Note = Note<J::Extra>;
    type Worker = J::Worker;

    const BLOCKS_AHEAD: usize = super::PARTS_AHEAD;

    fn worker(&self) -> J::Worker {
        self.job.worker(self.isa)
    }

    fn work(
        &self,
        worker: &mut J::Worker,
        indices: Range<usize>,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let mut reply = Reply { note: Note::default(), outlet };
        self.job.work(
            worker,
            &Page::of_slice(self.puzzles, self.solutions, indices),
            &mut reply,
        )?;
        reply.send()
    }
}
