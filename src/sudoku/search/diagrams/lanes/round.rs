//! One worker's rounds. Only what works on vectors is compiled for each instruction set.

use super::Shared;
use super::blame::{Blame, Guesses};
use super::planes::Planes;
use super::rows::{Rows, to_planes, to_rows};
use super::set::{LaneSet, lanes_of, lowest_lanes, vector_of};
use super::stack::{Origin, Stack};
use super::sweep::Scratch;
use crate::simd::{Kernel, Simd, Vector};
use crate::sudoku::rules::MAX_SIDE;
use crate::sudoku::search::diagrams::found::Found;

/// Rounds before other workers are asked in: a millisecond or two. Those of all runs count, or each
/// restart would begin alone again.
const ROUNDS_ALONE: u64 = 16;
/// Rounds between two reports to the progress bar.
const ROUNDS_PER_REPORT: u64 = 64;

pub(super) struct Worker<'a, 'h, 'f> {
    shared: &'a Shared<'h, 'f>,
    stack: Stack,
    blame: Blame,
    /// Hands nodes to a worker that has nothing to do.
    offer: Option<&'a dyn Fn(Stack, Blame)>,
    /// Those of the nodes in the lanes.
    origins: Vec<Origin>,
    guesses: Guesses,
}

struct Rounds<'w, 'a, 'h, 'f, const N: usize>(&'w mut Worker<'a, 'h, 'f>);

impl<const N: usize> Kernel for Rounds<'_, '_, '_, '_, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (Self(worker), none) = (self, simd.splat(0));
        let (program, cancel) = (worker.shared.hunt.program, worker.shared.hunt.cancel);
        let (mut planes, mut scratch) =
            (Planes::<_, N>::new(program, none), Scratch::new(program, none));
        let (mut rows, mut is_over) = (vec![none; 8 * worker.stack.width], false);
        while !is_over && worker.stack.len() > 0 && !cancel.is_cancelled() {
            worker.stack.pop_into(Rows::of(&mut rows), &mut worker.origins);
            to_planes(&rows, planes.may.as_flattened_mut());
            let loaded = vector_of(lowest_lanes(worker.origins.len()), none);
            planes.alive = loaded;
            planes.propagate(program, &mut scratch, &mut worker.blame);
            let mut solved = planes.alive.without(planes.moved);
            for &single in &planes.single {
                solved = solved & single;
            }
            worker.blame_guesses(lanes_of(loaded ^ planes.alive));

            let open = planes.alive ^ solved;
            let room = worker.room(S::Vector::BITS, lanes_of(open).len());
            let cut = if room > 2 { open } else { open.without(planes.moved) };
            worker.guesses.choose(program, planes.may.as_flattened(), &worker.blame, cut, room);
            to_rows(planes.may.as_flattened_mut(), &mut rows);
            let rows = Rows::of(&mut rows);
            worker.push_parts(&rows, lanes_of(open), room);
            is_over = worker.end_round(&rows, lanes_of(solved), lanes_of(loaded ^ open));
        }
    }
}

impl<'a, 'h, 'f> Worker<'a, 'h, 'f> {
    pub fn new(
        shared: &'a Shared<'h, 'f>,
        stack: Stack,
        blame: Blame,
        offer: Option<&'a dyn Fn(Stack, Blame)>,
    ) -> Self {
        Self { shared, stack, blame, offer, origins: Vec::new(), guesses: Guesses::NONE }
    }

    /// Searches until the stack is empty or the run is over. Returns what is left.
    pub fn search(mut self) -> (Stack, Blame) {
        let hunt = self.shared.hunt;
        match hunt.program.digits {
            9 => hunt.isa.run(Rounds::<9>(&mut self)),
            _ => hunt.isa.run(Rounds::<MAX_SIDE>(&mut self)),
        }
        (self.stack, self.blame)
    }

    /// Blames the last guess of each `dead` lane.
    fn blame_guesses(&mut self, dead: LaneSet) {
        for guess in dead.numbers().filter_map(|lane| self.origins[lane].guess) {
            self.blame.add(guess.into(), 1.0);
        }
        self.blame.end_round();
    }

    /// Into how many parts each of so many `open` nodes may be cut.
    ///
    /// While lanes would be idle, the first run cuts a node into many, even before it has come to
    /// rest. That ends small searches in few rounds, but makes the top of large ones worse.
    fn room(&self, lanes: usize, open: usize) -> usize {
        let idle = if self.shared.is_first { lanes.saturating_sub(self.stack.len()) } else { 0 };
        (idle / open.max(1)).max(2)
    }

    /// Puts the nodes of the `open` lanes back, cut by their guesses.
    fn push_parts(&mut self, rows: &Rows, open: LaneSet, room: usize) {
        let (stack, demands) = (&mut self.stack, &self.shared.hunt.program.demands);
        for lane in open.numbers() {
            let first = stack.len();
            stack.push_row(rows, lane, self.origins[lane]);
            for &guess in self.guesses.of(lane) {
                let parts = if room == 2 { 2 } else { room / (stack.len() - first) };
                for index in first..stack.len() {
                    stack.split(index, guess, &demands[usize::from(guess)], parts);
                }
            }
        }
    }

    /// Tells the run of the lanes that are `solved` or otherwise `done`, and may offer half of the
    /// stack. Returns whether the run is over.
    fn end_round(&mut self, rows: &Rows, solved: LaneSet, done: LaneSet) -> bool {
        let share = done.numbers().map(|lane| self.origins[lane].share).sum();
        let mut run = self.shared.lock();
        self.report(rows, solved, run.found);
        run.end_round(self.origins.len(), share);
        let (is_over, rounds) = (run.is_given_up || run.found.has_enough(), run.rounds);
        let offer = self.offer.filter(|_| {
            self.shared.earlier_rounds + rounds > ROUNDS_ALONE
                && !is_over
                && self.stack.len() > 2 * rows.lanes
                && !std::mem::replace(&mut run.has_offer, true)
        });
        drop(run);
        if rounds % ROUNDS_PER_REPORT == 0 {
            self.shared.hunt.progress.add_nodes(ROUNDS_PER_REPORT * rows.lanes as u64);
        }
        if let Some(offer) = offer {
            offer(self.stack.halve(), self.blame.clone());
        }
        is_over
    }

    fn report(&self, rows: &Rows, solved: LaneSet, found: &mut Found) {
        if solved.is_empty() || found.only_counts() {
            return found.count += solved.len() as u64;
        }
        let program = self.shared.hunt.program;
        let (mut row, mut node) = (Vec::new(), program.root.clone());
        for lane in solved.numbers() {
            row.clear();
            rows.read(lane, &mut row);
            program.unpack(&row, &mut node);
            found.add(&node);
        }
    }
}
