//! Runs a job over the records of an input: batches in, parsed on the workers, faults and tallies out.

use super::admit::Admission;
use super::job::{Note, RecordJob, Reply};
use super::page::Page;
use super::selection::{Selection, Share};
use crate::io::Block;
use crate::run::{Job, Outlet, Route};
use crate::sudoku::read::Records;
use crate::sudoku::{Grid, Tally};
use crate::{Error, Fault, Flow, Output, Result, Runner};

/// Runs `job` over a selection of an input, or all of one. `deliver` gets each block in order, with
/// its note and the tally so far.
pub(crate) fn stream<J: RecordJob>(
    runner: &Runner,
    selection: impl Into<Selection>,
    job: &J,
    route: impl Into<Route>,
    mut deliver: impl FnMut(&Block, Note<J::Extra>, &mut Tally) -> Result<Flow>,
) -> Result<Tally> {
    let (selection, reading) = (selection.into(), runner.cancel.child());
    J::TAKES.check_settings(&selection.input)?;
    let (mut tally, total, mut fraction) = (selection.done, selection.total, None);
    let mut runner = runner.clone();
    let tasks = selection.shares(&mut runner, job.request(), job.is_quick(), &reading)?;
    let runner = &runner;
    let route = Route { reading: Some(reading), ..route.into() };
    let is_watched = route.spout.as_ref().is_some_and(|spout| !spout.has_offsets());
    runner.progress.begin("puzzles", total);
    runner.run_along(
        &Paging { job, runner, admission: Admission::new(runner, job), is_watched },
        tasks,
        route,
        |block, note| {
            tally.add(&note.tally);
            fraction = note.fraction.or(fraction);
            let flow = deliver(block, note, &mut tally)?;
            runner.progress.update(|status| {
                (status.unit, status.done) = ("puzzles", tally.records.into());
                (status.total, status.fraction) = (total, fraction);
            });
            Ok(flow)
        },
    )?;
    Ok(tally)
}

/// Like [`stream`], for a job whose blocks are its output. It reports the faults, and its place in
/// a checkpoint is the tally. `take` gets what else comes back.
pub(crate) fn stream_to<J: RecordJob>(
    runner: &Runner,
    selection: impl Into<Selection>,
    job: &J,
    output: &mut Output,
    mut take: impl FnMut(J::Extra),
) -> Result<Tally> {
    stream(runner, selection, job, output.route()?, |block, note, tally| {
        note.faults.iter().try_for_each(|fault| output.report(fault))?;
        take(note.extra);
        output.write_block(block)?;
        output.reached(&|| serde_json::json!(tally)).map(|()| Flow::More)
    })
}

/// A [`RecordJob`] over batches, as the engine sees it.
struct Paging<'a, J> {
    job: &'a J,
    runner: &'a Runner,
    admission: Admission<'a>,
    /// Whether someone may see a block as soon as it is written.
    is_watched: bool,
}

struct Desk<W> {
    worker: W,
    records: Records,
    readable: Vec<Grid>,
}

impl<J: RecordJob> Job for Paging<'_, J> {
    type Task = Share;
    type Note = Note<J::Extra>;
    type Worker = Desk<J::Worker>;

    const BLOCKS_AHEAD: usize = super::PARTS_AHEAD;

    fn needs_caller(&self, note: &Self::Note) -> bool {
        J::needs_caller(note) || self.is_watched && !note.faults.is_empty()
    }

    fn worker(&self) -> Self::Worker {
        Desk {
            worker: self.job.worker(self.runner.isa()),
            records: Records::default(),
            readable: Vec::new(),
        }
    }

    fn work(
        &self,
        Desk { worker, records, readable }: &mut Self::Worker,
        share: Share,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let Share { batch, items, .. } = &share;
        batch.parse(records);
        if !share.is_as_counted(records) {
            let cause = "it gave other records on a second reading; run the job again";
            return Err(Error::input(batch.file(), cause));
        }
        let indices = items.start.min(records.len())..items.end.min(records.len());
        let mut reply = Reply {
            note: Note::default(),
            outlet,
            progress: &self.runner.progress,
            first_record: share.first_record,
        };
        self.admission.vet(batch, records, indices.clone(), reply.cancel())?;
        for run in Page::runs(batch, records, indices) {
            self.job.work(worker, &Page::of_batch(batch, records, run, readable), &mut reply)?;
        }
        if let Some(cause) = batch.file_fault().filter(|_| items.contains(&records.len())) {
            let file = batch.file().clone();
            reply.note.faults.push(Fault { file, line: None, cause: cause.to_owned() });
            reply.note.tally.miscounted_files += 1;
        }
        reply.note.fraction = batch.fraction();
        reply.send()
    }
}
