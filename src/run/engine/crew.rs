//! The workers of one run, and what they share.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, Thread};

use crossbeam_channel::Sender;

use super::hand::{Hand, Tag, Work, lock};
use super::job::Route;
use super::window::{Load, Order, Ticket, Window};
use crate::io::{Block, Compressor, Spout};
use crate::run::pool::Seat;
use crate::{Cancel, Error, Result};

/// Notes that may wait for the caller while the workers write. It bounds memory if the caller is
/// stuck, and is far more than pile up between two of its looks.
const NOTES_AHEAD: usize = 4096;
/// The output that their blocks may come to, so that it cannot outrun a caller who waits for a
/// checkpoint. At half of it the caller is woken.
const BYTES_AHEAD: u64 = 256 << 20;

/// A worker that finds another making a task waits some tens of microseconds awake. Most tasks are
/// made sooner, and sleeping would cost as much; longer would waste a core while input is slow.
const LOOKS_BEFORE_SLEEP: usize = 32;
const PAUSES_PER_LOOK: usize = 32;

/// Says that a note has had its turn.
pub(super) type Message = Result<(Tag, Writer)>;

/// Who writes a note's block.
pub(super) enum Writer {
    Caller(Box<Load>),
    /// At these offsets.
    Workers(Range<u64>),
}

/// How a job's tasks and blocks take turns.
#[derive(Clone, Copy)]
pub(super) struct Turns {
    pub order: Order,
    /// As [`Job`](super::Job) has them.
    pub tasks_ahead: usize,
    pub blocks_ahead: usize,
}

pub(super) struct Crew<'a> {
    work: &'a dyn Work,
    route: Route,
    /// Set once the run is interrupted, has failed or has enough.
    stop: Cancel,
    /// The most tasks under way, and the most unwritten blocks of each.
    width: usize,
    depth: usize,
    caller: Thread,
    shared: Mutex<Shared>,
}

struct Shared {
    feed: Feed,
    window: Window,
    /// `None` once nothing more may follow.
    to_caller: Option<Sender<Message>>,
    /// The workers' blocks whose notes the caller has not dealt with, and their bytes.
    notes_ahead: usize,
    bytes_ahead: u64,
    /// The items of all blocks that have had their turn.
    items: u128,
    /// How many blocks the caller has yet to write.
    with_caller: usize,
    /// Those that the workers have, with their offsets.
    to_write: VecDeque<(Load, u64)>,
    /// A worker writes to an output without offsets, so that no other may.
    is_writing: bool,
    writes_under_way: usize,
    /// Workers that wait for a task.
    idle: Vec<Thread>,
}

impl Shared {
    fn workers_have_written(&self) -> bool {
        self.to_write.is_empty() && self.writes_under_way == 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Feed {
    Ready,
    /// A worker is making a task, which may mean waiting for input.
    Taken,
    Ended,
}

type Guard<'a> = MutexGuard<'a, Shared>;

impl<'a> Crew<'a> {
    pub fn new(
        work: &'a dyn Work,
        turns: Turns,
        route: Route,
        threads: usize,
        stop: Cancel,
        to_caller: Sender<Message>,
    ) -> Self {
        let shared = Mutex::new(Shared {
            feed: Feed::Ready,
            window: Window::new(turns.order),
            to_caller: Some(to_caller),
            notes_ahead: 0,
            bytes_ahead: 0,
            items: 0,
            with_caller: 0,
            to_write: VecDeque::new(),
            is_writing: false,
            writes_under_way: 0,
            idle: Vec::new(),
        });
        let (width, depth) = (threads * turns.tasks_ahead, turns.blocks_ahead + 1);
        Self { work, route, stop, width, depth, caller: thread::current(), shared }
    }

    fn lock(&self) -> Guard<'_> {
        lock(&self.shared)
    }

    /// One worker's life.
    pub fn serve(&self, seat: Seat<'_>) {
        let _stop_others = OnDrop(|| _ = thread::panicking().then(|| self.halt()));
        let (mut hand, mut compressor) = (self.work.hand(), self.route.codec.map(Compressor::new));
        while let Some((ticket, made)) = self.take_task(seat, &mut *hand) {
            let mut ship = |block: &mut Block, tag| {
                let load = Load { block: mem::take(block), tag, ticket, worker: seat.index };
                self.ship(seat, load).map(|spare| *block = spare)
            };
            let outcome = made.and_then(|()| hand.do_task(&self.stop, &mut compressor, &mut ship));
            let mut shared = self.lock();
            if let Err(error) = outcome {
                shared.window.post(ticket, Err(error));
            }
            shared.window.finish(ticket);
            drop(self.pass_on(shared));
        }
    }

    /// Waits for room in the window. Tasks are made one at a time, which keeps them in order.
    fn take_task(&self, seat: Seat<'_>, hand: &mut dyn Hand) -> Option<(Ticket, Result<()>)> {
        let mut looks = 0..LOOKS_BEFORE_SLEEP;
        loop {
            seat.serve_guest();
            let mut shared = self.lock();
            let has_room = self.has_room(&shared);
            match shared.feed {
                Feed::Ready if has_room => {
                    shared.feed = Feed::Taken;
                    break;
                }
                Feed::Ended => return None,
                _ => {}
            }
            if has_room && looks.next().is_some() {
                drop(shared);
                (0..PAUSES_PER_LOOK).for_each(|_| std::hint::spin_loop());
                continue;
            }
            shared.idle.push(thread::current());
            drop(shared);
            sleep(seat);
            self.lock().idle.retain(|idle| idle.id() != thread::current().id());
        }
        let made =
            if self.stop.is_cancelled() { Some(Err(Error::Cancelled)) } else { hand.make_task() };
        let mut shared = self.lock();
        let goes_on = matches!(made, Some(Ok(()))) && shared.feed == Feed::Taken;
        shared.feed = if goes_on { Feed::Ready } else { Feed::Ended };
        let task = made.map(|made| (shared.window.open(), made));
        self.wake(&mut shared);
        task
    }

    fn has_room(&self, shared: &Shared) -> bool {
        shared.window.len() < self.width
            && shared.notes_ahead < NOTES_AHEAD
            && shared.bytes_ahead < BYTES_AHEAD
    }

    /// Sends a block on its way, and gives an empty one once the task may go on.
    fn ship(&self, seat: Seat<'_>, load: Load) -> Result<Block> {
        let (ticket, mut shared) = (load.ticket, self.lock());
        shared.window.post(ticket, Ok(load));
        shared = self.pass_on(shared);
        loop {
            self.stop.check()?;
            if shared.window.has_room_or_wakes(ticket, self.depth) {
                return Ok(shared.window.spare(seat.index));
            }
            drop(shared);
            sleep(seat);
            shared = self.lock();
        }
    }

    /// Hands all that has had its turn to the caller, and writes what is the workers' to write.
    fn pass_on<'g>(&'g self, mut shared: Guard<'g>) -> Guard<'g> {
        self.hand_out(&mut shared);
        while let Some(spout) = &self.route.spout
            && !shared.is_writing
            && let Some((load, offset)) = shared.to_write.pop_front()
        {
            shared.is_writing = !spout.has_offsets();
            shared.writes_under_way += 1;
            self.wake(&mut shared);
            drop(shared);
            let written = spout.put(load.block.stored(), offset);
            shared = self.lock();
            shared.is_writing = false;
            shared.writes_under_way -= 1;
            shared.window.release(load);
            if let Err(error) = written {
                shared.to_write.clear();
                self.fail(&mut shared, error);
            }
            self.hand_out(&mut shared);
        }
        self.wake(&mut shared);
        shared
    }

    /// Gives each block that has had its turn to the caller or to the workers. The two never write
    /// at the same time, so a block for one waits until the other has finished.
    fn hand_out(&self, shared: &mut Shared) {
        while let Some(parcel) = shared.window.first_due() {
            let is_for_workers = parcel.as_ref().is_ok_and(|load| !self.needs_caller(shared, load));
            let spout = self.route.spout.as_deref().filter(|_| is_for_workers);
            let is_free = if spout.is_some() {
                shared.with_caller == 0
            } else {
                shared.workers_have_written()
            };
            if !is_free && parcel.is_ok() && shared.to_caller.is_some() {
                return;
            }
            match shared.window.next_due() {
                Some(Ok(load)) if shared.to_caller.is_some() => self.assign(shared, load, spout),
                Some(Err(error)) => self.fail(shared, error),
                _ => {}
            }
        }
    }

    fn needs_caller(&self, shared: &Shared, Load { block, tag, .. }: &Load) -> bool {
        let reaches_limit = self.route.limit.is_some_and(|limit| shared.items + tag.items >= limit);
        tag.needs_caller || reaches_limit || block.has_piece()
    }

    /// Tells the caller of a block, which goes with the message unless it has a `spout`.
    fn assign(&self, shared: &mut Shared, load: Load, spout: Option<&Spout>) {
        let tag = load.tag;
        shared.items += tag.items;
        let writer = match spout {
            Some(spout) => {
                let length = load.block.stored().len();
                let offset = spout.reserve(length);
                shared.notes_ahead += 1;
                shared.bytes_ahead += length as u64;
                shared.to_write.push_back((load, offset));
                Writer::Workers(offset..offset + length as u64)
            }
            None => {
                shared.with_caller += 1;
                Writer::Caller(load.into())
            }
        };
        shared.to_caller.as_ref().map(|to_caller| to_caller.send(Ok((tag, writer))).ok());
        // Where workers write, the caller looks only now and then.
        let is_urgent = spout.is_none() || shared.bytes_ahead >= BYTES_AHEAD / 2;
        if is_urgent && self.route.spout.is_some() {
            self.caller.unpark();
        }
    }

    /// Ends the run after all that has had its turn.
    fn fail(&self, shared: &mut Shared, error: Error) {
        shared.to_caller.take().map(|to_caller| to_caller.send(Err(error)).ok());
        self.caller.unpark();
    }

    /// Wakes a worker if there is a task for it, and all once there will be none.
    fn wake(&self, shared: &mut Shared) {
        match shared.feed {
            Feed::Ready if self.has_room(shared) => _ = shared.idle.pop().map(|at| at.unpark()),
            Feed::Ready | Feed::Taken => {}
            Feed::Ended => {
                shared.idle.drain(..).for_each(|idle| idle.unpark());
                let is_written =
                    shared.workers_have_written() && shared.window.first_due().is_none();
                if is_written && shared.window.all_finished() && shared.to_caller.take().is_some() {
                    self.caller.unpark();
                }
            }
        }
    }

    /// For the caller: it has dealt with a message.
    pub fn release(&self, writer: Writer) {
        let mut shared = self.lock();
        match writer {
            Writer::Caller(load) => {
                shared.with_caller -= 1;
                shared.window.release(*load);
                drop(self.pass_on(shared));
            }
            Writer::Workers(offsets) => {
                shared.notes_ahead -= 1;
                shared.bytes_ahead -= offsets.end - offsets.start;
                self.wake(&mut shared);
            }
        }
    }

    /// Frees every worker and the caller. Blocks that have had their turn are still written.
    pub fn halt(&self) {
        self.stop.cancel();
        self.route.reading.iter().for_each(Cancel::cancel);
        let mut shared = self.lock();
        (shared.feed, shared.to_caller) = (Feed::Ended, None);
        shared.window.wake_all();
        self.wake(&mut shared);
        self.caller.unpark();
    }
}

fn sleep(seat: Seat<'_>) {
    if !seat.serve_guest() {
        thread::park();
    }
}

/// Does something however a scope is left.
pub(super) struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
