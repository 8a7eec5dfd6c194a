//! Hides a job's types from the engine, which is then compiled once and not for each job.
//!
//! A task stays with the worker that has made it. A note waits here, and only its tag travels.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::job::{Job, Outlet};
use crate::io::{Block, Compressor};
use crate::{Cancel, Result};

pub(super) type Tasks<'a, T> = &'a mut (dyn Iterator<Item = Result<T>> + Send);

/// A job with its tasks.
pub(super) trait Work: Sync {
    fn hand(&self) -> Box<dyn Hand + '_>;
}

/// One worker's side of it.
pub(super) trait Hand {
    /// Makes the next task, if there is one. Only one hand at a time may.
    fn make_task(&mut self) -> Option<Result<()>>;

    /// Does that task. `ship` passes a block on, and leaves one that is free to overwrite.
    fn do_task(
        &mut self,
        cancel: &Cancel,
        compressor: &mut Option<Compressor>,
        ship: &mut dyn FnMut(&mut Block, Tag) -> Result<()>,
    ) -> Result<()>;
}

/// What the engine has to know of a note.
#[derive(Clone, Copy)]
pub(super) struct Tag {
    place: usize,
    /// As [`Job::items`] and [`Job::needs_caller`] give them.
    pub items: u128,
    pub needs_caller: bool,
}

pub(super) struct TypedWork<'a, J: Job> {
    job: &'a J,
    tasks: Mutex<Tasks<'a, J::Task>>,
    notes: Mutex<Notes<J::Note>>,
}

struct Notes<N> {
    places: Vec<Option<N>>,
    free: Vec<usize>,
}

impl<'a, J: Job> TypedWork<'a, J> {
    pub fn new(job: &'a J, tasks: Tasks<'a, J::Task>) -> Self {
        let notes = Notes { places: Vec::new(), free: Vec::new() };
        Self { job, tasks: tasks.into(), notes: notes.into() }
    }

    fn keep_note(&self, note: J::Note) -> Tag {
        let (items, needs_caller) = (J::items(&note), self.job.needs_caller(&note));
        let Notes { places, free } = &mut *lock(&self.notes);
        let place = free.pop().unwrap_or(places.len());
        places.resize_with(places.len().max(place + 1), || None);
        places[place] = Some(note);
        Tag { place, items, needs_caller }
    }

    pub fn take_note(&self, tag: Tag) -> J::Note {
        let Notes { places, free } = &mut *lock(&self.notes);
        free.push(tag.place);
        places[tag.place].take().expect("a tag is delivered once")
    }
}

impl<J: Job> Work for TypedWork<'_, J> {
    fn hand(&self) -> Box<dyn Hand + '_> {
        Box::new(TypedHand { work: self, task: None, worker: None, block: Block::default() })
    }
}

struct TypedHand<'w, 'a, J: Job> {
    work: &'w TypedWork<'a, J>,
    task: Option<J::Task>,
    /// It is made for the first task.
    worker: Option<J::Worker>,
    block: Block,
}

impl<J: Job> Hand for TypedHand<'_, '_, J> {
    fn make_task(&mut self) -> Option<Result<()>> {
        lock(&self.work.tasks).next().map(|task| task.map(|task| self.task = Some(task)))
    }

    fn do_task(
        &mut self,
        cancel: &Cancel,
        compressor: &mut Option<Compressor>,
        ship: &mut dyn FnMut(&mut Block, Tag) -> Result<()>,
    ) -> Result<()> {
        let Self { work, task, worker, block } = self;
        let worker = worker.get_or_insert_with(|| work.job.worker());
        let mut ship = |block: &mut Block, note| ship(block, work.keep_note(note));
        block.clear();
        let mut outlet = Outlet { block, compressor, cancel, ship: &mut ship };
        work.job.work(worker, task.take().expect("it has been made"), &mut outlet)
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
