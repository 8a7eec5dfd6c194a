//! The tasks that are under way, and whose turn it is. It is plain state, kept under one lock.

use std::collections::VecDeque;
use std::thread::Thread;

use super::hand::Tag;
use crate::Result;
use crate::io::Block;

/// Whether the output of a task waits for that of all earlier ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    OfTasks,
    Any,
}

/// Tasks are numbered as they start.
pub(super) type Ticket = usize;

/// A block on its way.
pub(super) struct Load {
    pub block: Block,
    pub tag: Tag,
    pub ticket: Ticket,
    /// The worker that filled it.
    pub worker: usize,
}

pub(super) type Parcel = Result<Load>;

struct Slot {
    /// What waits for the task's turn.
    held: VecDeque<Parcel>,
    /// Blocks that were sent and are not yet written.
    unwritten: usize,
    is_finished: bool,
    /// Its worker, if that waits for one of them to be written.
    waiting: Option<Thread>,
}

pub(super) struct Window {
    order: Order,
    /// From the oldest task that is unfinished or has unwritten blocks.
    slots: VecDeque<Slot>,
    first: Ticket,
    /// The oldest unfinished task.
    turn: Ticket,
    /// Tasks that are finished and written, but come after one that is not.
    done_early: usize,
    /// What has had its turn, and is to be passed on.
    due: VecDeque<Parcel>,
    /// Blocks that were written, each with the worker that filled it.
    spares: Vec<(Block, usize)>,
}

impl Window {
    pub fn new(order: Order) -> Self {
        let (slots, due, spares) = Default::default();
        Self { order, slots, first: 0, turn: 0, done_early: 0, due, spares }
    }

    /// The tasks that take up room.
    pub fn len(&self) -> usize {
        self.slots.len() - if self.order == Order::Any { self.done_early } else { 0 }
    }

    pub fn all_finished(&self) -> bool {
        self.turn == self.first + self.slots.len()
    }

    pub fn open(&mut self) -> Ticket {
        let slot = Slot { held: VecDeque::new(), unwritten: 0, is_finished: false, waiting: None };
        self.slots.push_back(slot);
        self.first + self.slots.len() - 1
    }

    pub fn post(&mut self, ticket: Ticket, parcel: Parcel) {
        let slot = &mut self.slots[ticket - self.first];
        slot.unwritten += 1;
        let has_turn = ticket == self.turn || self.order == Order::Any;
        if has_turn { self.due.push_back(parcel) } else { slot.held.push_back(parcel) }
    }

    pub fn finish(&mut self, ticket: Ticket) {
        self.slots[ticket - self.first].is_finished = true;
        while self.slots.get(self.turn - self.first).is_some_and(|slot| slot.is_finished) {
            self.turn += 1;
            if let Some(next) = self.slots.get_mut(self.turn - self.first) {
                self.due.append(&mut next.held);
            }
        }
        self.retire(ticket);
    }

    pub fn first_due(&self) -> Option<&Parcel> {
        self.due.front()
    }

    pub fn next_due(&mut self) -> Option<Parcel> {
        self.due.pop_front()
    }

    /// Takes back a block that was written, and wakes a worker that waited for that.
    pub fn release(&mut self, Load { block, ticket, worker, .. }: Load) {
        self.spares.push((block, worker));
        let slot = &mut self.slots[ticket - self.first];
        slot.unwritten -= 1;
        slot.waiting.take().inspect(Thread::unpark);
        self.retire(ticket);
    }

    fn retire(&mut self, ticket: Ticket) {
        let is_done = |slot: &Slot| slot.is_finished && slot.unwritten == 0;
        self.done_early += usize::from(is_done(&self.slots[ticket - self.first]));
        while self.slots.front().is_some_and(is_done) {
            self.slots.pop_front();
            (self.first, self.done_early) = (self.first + 1, self.done_early - 1);
        }
    }

    /// Whether the task has fewer than `most` unwritten blocks. If not, this thread will be woken.
    pub fn has_room_or_wakes(&mut self, ticket: Ticket, most: usize) -> bool {
        let slot = &mut self.slots[ticket - self.first];
        slot.waiting = (slot.unwritten >= most).then(std::thread::current);
        slot.waiting.is_none()
    }

    pub fn wake_all(&mut self) {
        self.slots.iter_mut().filter_map(|slot| slot.waiting.take()).for_each(|at| at.unpark());
    }

    /// An empty block: the worker's own latest, if there is one, since that is still in its cache.
    pub fn spare(&mut self, worker: usize) -> Block {
        let own = self.spares.iter().rposition(|spare| spare.1 == worker);
        if self.spares.is_empty() {
            return Block::default();
        }
        self.spares.remove(own.unwrap_or(0)).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_gets_its_own_block_back_before_any_other() {
        let mut window = Window::new(Order::OfTasks);
        for (text, worker) in [("a", 0), ("b", 1), ("c", 2)] {
            let mut block = Block::default();
            block.text.push(text.as_bytes());
            window.spares.push((block, worker));
        }
        let taken = [1, 1, 1, 1].map(|worker| window.spare(worker).text().to_vec());
        assert_eq!(taken, [&b"b"[..], b"a", b"c", b""]);
    }
}
