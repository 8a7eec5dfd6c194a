//! Searches 256 nodes of one puzzle at once, a bit of a vector each.
//!
//! A *round* takes the top nodes off a stack, sweeps over the checks (`sweep`), and puts back the
//! parts into which it cuts those that live (`blame`). A *run* is rounds from the root. One that
//! makes poor progress is given up, and the next starts with better guesses from the blame so far.
//!
//! A long run offers half of its stack to the workers that have nothing to do, and they do likewise.

// Loops over digits index several arrays at once, and must stay plain enough to be unrolled.
#![allow(clippy::needless_range_loop)]

mod blame;
mod program;
mod stack;
mod sweep;

use std::sync::{Mutex, MutexGuard, PoisonError};

use smallvec::SmallVec;

use self::blame::{Blame, Guesses};
pub(super) use self::program::Program;
use self::stack::{LANES, Origin, Stack, lanes_of, to_rows};
use self::sweep::{Planes, Scratch};
use super::found::Found;
use crate::run::is_on_a_pool;
use crate::simd::{Kernel, Simd, Vector};
use crate::sudoku::rules::MAX_SIDE;
use crate::{Cancel, Isa, Progress, Result};

/// Rounds before the first look at a run's progress. Each wait is this many times the last.
const FIRST_LOOK: u64 = 12;
const GROWTH: u64 = 2;
/// A run is given up if, at its latest pace, the rest would take this many times as long.
const HOPELESS: f64 = 6.0;
/// Rounds of a run before other workers are asked in: a few milliseconds.
const ROUNDS_ALONE: u64 = 64;

/// The search of one program.
pub(super) struct Hunt<'a> {
    pub program: &'a Program,
    pub isa: Isa,
    pub cancel: &'a Cancel,
    pub progress: &'a Progress,
}

/// What the workers of a run share.
struct Run<'a> {
    found: &'a mut Found,
    nodes: u64,
    rounds: u64,
    /// The rounds between two looks at the progress, and the round of the next.
    period: u64,
    next_look: u64,
    /// The share of the run that is done, now and at the last look.
    done: [f64; 2],
    is_given_up: bool,
    /// Whether half a stack is waiting for a worker.
    has_offer: bool,
    /// The planes of any node that was left, and the blame that a worker ended with.
    left: Vec<u8>,
    blame: Option<Blame>,
}

/// What one run hands to the next.
pub(super) struct History {
    pub runs: u64,
    pub nodes: u64,
    /// As [`Blame::new`] takes it.
    blame: Vec<f32>,
    /// The rounds before the next run's first look at its progress.
    period: u64,
    /// The share of sums among the cells of the checks beyond the units.
    sums: f32,
}

impl History {
    /// From the `blame` of each cell.
    pub fn new(blame: &[f32], sums: f32) -> Self {
        Self { runs: 0, nodes: 0, blame: blame.to_vec(), period: FIRST_LOOK, sums }
    }

    /// Whether the next run guesses cells rather than places. Where rules are mixed, runs take turns.
    fn favours_cells(&self) -> bool {
        let is_mixed = (0.1..0.9).contains(&self.sums);
        (self.sums > 0.5) != (is_mixed && self.runs % 2 == 1)
    }
}

impl Hunt<'_> {
    /// Makes one run from some `nodes` of the grid. If it is given up, it returns a node that holds
    /// all that is left, and perhaps solutions that it found.
    pub fn run(
        &self,
        nodes: &[u16],
        history: &mut History,
        found: &mut Found,
    ) -> Result<Option<Vec<u16>>> {
        let Program { root, cells, digits, .. } = self.program;
        let (mut stack, blame) = (
            Stack::new(cells.len() * digits),
            Blame::new(self.program, &history.blame, history.favours_cells()),
        );
        let earlier: Vec<u8> = found.earlier().flatten().copied().collect();
        let (mut node, period) = (vec![0; stack.width], history.period);
        let run = Run {
            found,
            nodes: 0,
            rounds: 0,
            period,
            next_look: period,
            done: [0.0; 2],
            is_given_up: false,
            has_offer: false,
            left: node.clone(),
            blame: None,
        };
        let shared = Shared {
            hunt: self,
            earlier: &earlier,
            is_first: history.runs == 0,
            run: Mutex::new(run),
        };
        for own in
            nodes.chunks(root.len()).filter(|node| node.iter().zip(root).all(|(a, b)| a & b != 0))
        {
            self.program.pack(own, &mut node);
            stack
                .push(&node, Origin { guess: None, share: root.len() as f32 / nodes.len() as f32 });
        }
        if is_on_a_pool() {
            rayon::in_place_scope(|scope| shared.work(stack, blame, Some(scope)));
        } else {
            shared.work(stack, blame, None);
        }
        self.cancel.check()?;
        let run = shared.run.into_inner().unwrap_or_else(PoisonError::into_inner);
        (history.runs, history.nodes, history.period) =
            (history.runs + 1, history.nodes + run.nodes, run.period);
        let goes_on = run.is_given_up && !run.found.has_enough();
        Ok(run.blame.filter(|_| goes_on).map(|blame| {
            blame.store(self.program, &mut history.blame);
            self.program.unpack(&run.left)
        }))
    }
}

impl Run<'_> {
    /// Takes note of a round, and decides whether to give the run up.
    fn end_round(&mut self, nodes: usize, share: f32) {
        (self.nodes, self.rounds) = (self.nodes + nodes as u64, self.rounds + 1);
        self.done[0] += f64::from(share);
        if self.rounds == self.next_look {
            let [now, before] = self.done;
            self.is_given_up |= self.found.may_restart() && 1.0 - now >= (now - before) * HOPELESS;
            self.period *= GROWTH;
            (self.next_look, self.done[1]) = (self.rounds + self.period, now);
        }
    }
}

struct Shared<'a, 'f> {
    hunt: &'a Hunt<'a>,
    /// The solutions that earlier runs found.
    earlier: &'a [u8],
    is_first: bool,
    run: Mutex<Run<'f>>,
}

impl<'f> Shared<'_, 'f> {
    fn lock(&self) -> MutexGuard<'_, Run<'f>> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Searches a stack until it is empty or the run is over. Helpers are spawned in the `scope`.
    fn work<'s>(&'s self, mut stack: Stack, mut blame: Blame, scope: Option<&rayon::Scope<'s>>) {
        let offer = |half: Stack, blame: Blame| {
            let Some(scope) = scope else { return };
            scope.spawn(move |scope| {
                self.lock().has_offer = false;
                self.work(half, blame, Some(scope));
            });
        };
        let offer = scope.map(|_| &offer as &dyn Fn(Stack, Blame));
        let (isa, shared) = (self.hunt.isa, self);
        match self.hunt.program.digits {
            9 => isa.run(Rounds::<9> { shared, stack: &mut stack, blame: &mut blame, offer }),
            _ => {
                isa.run(Rounds::<MAX_SIDE> { shared, stack: &mut stack, blame: &mut blame, offer })
            }
        }
        let mut run = self.lock();
        for node in stack.bytes.chunks(stack.width) {
            run.left.iter_mut().zip(node).for_each(|(all, own)| *all |= own);
        }
        run.blame.get_or_insert(blame);
    }
}

struct Rounds<'a, 'h, 'f, const N: usize> {
    shared: &'a Shared<'h, 'f>,
    stack: &'a mut Stack,
    blame: &'a mut Blame,
    offer: Option<&'a dyn Fn(Stack, Blame)>,
}

impl<const N: usize> Kernel for Rounds<'_, '_, '_, N> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (Self { shared, stack, blame, offer }, none) = (self, simd.fixed_zero());
        let Hunt { program, cancel, progress, .. } = *shared.hunt;
        let (mut planes, mut scratch) =
            (Planes::<_, N>::new(program, none), Scratch::new(program, none));
        let (mut rows, mut guesses, mut origins) =
            (vec![none; 8 * stack.width], Guesses::new(), SmallVec::new());
        while stack.len() > 0 && !cancel.is_cancelled() {
            stack.pop_into(&mut rows, planes.may.as_flattened_mut(), &mut origins);
            let loaded = lowest_lanes(origins.len(), none);
            planes.alive = loaded;
            planes.propagate(program, &mut scratch, blame);
            let mut solved = planes.alive.without(planes.moved);
            for &single in &planes.single {
                solved = solved & single;
            }
            let (open, mut share) = (planes.alive ^ solved, 0.0);
            for lane in lanes_of(loaded ^ open).iter() {
                share += origins[usize::from(lane)].share;
            }
            for lane in lanes_of(loaded ^ planes.alive).iter() {
                if let Some(guess) = origins[usize::from(lane)].guess {
                    blame.add(guess.into(), 1.0);
                }
            }
            blame.end_round();

            let mut run = shared.lock();
            if solved.any() {
                report(program, &planes, solved, shared.earlier, &mut run);
            }
            run.end_round(origins.len(), share);
            let (is_over, rounds) = (run.is_given_up || run.found.has_enough(), run.rounds);
            let offer = offer.filter(|_| {
                rounds > ROUNDS_ALONE
                    && !is_over
                    && stack.len() > 2 * LANES
                    && !std::mem::replace(&mut run.has_offer, true)
            });
            drop(run);
            if rounds % ROUNDS_ALONE == 0 {
                progress.add_nodes(ROUNDS_ALONE * LANES as u64);
            }
            if let Some(offer) = offer {
                offer(stack.halve(), blame.clone());
            }

            // While lanes would be idle, the first run cuts a node into many parts, even before it has
            // come to rest. That ends small searches in few rounds, but makes the top of large ones worse.
            let idle = if shared.is_first { LANES.saturating_sub(stack.len()) } else { 0 };
            let room = (idle / lanes_of(open).len().max(1)).max(2);
            let cut = if room > 2 { open } else { open.without(planes.moved) };
            guesses.choose(program, planes.may.as_flattened(), blame, cut, room);
            to_rows(planes.may.as_flattened_mut(), &mut rows);
            for lane in lanes_of(open).iter() {
                let first = stack.len();
                stack.push_lane(&rows, lane, origins[usize::from(lane)]);
                for &guess in guesses.of(lane) {
                    let parts = if room == 2 { 2 } else { room / (stack.len() - first) };
                    for index in first..stack.len() {
                        stack.split(index, guess, &program.demands[usize::from(guess)], parts);
                    }
                }
            }
            if is_over {
                return;
            }
        }
    }
}

#[inline(always)]
fn lowest_lanes<V: Vector>(count: usize, any: V) -> V {
    let words =
        [0, 64, 128, 192].map(|first| !u64::MAX.unbounded_shl(count.saturating_sub(first) as u32));
    any.load(bytemuck::bytes_of(&words))
}

/// Adds the solutions in the lanes that are `solved`, but for the `earlier` ones.
#[inline(always)]
fn report<V: Vector, const N: usize>(
    program: &Program,
    planes: &Planes<V, N>,
    mut solved: V,
    earlier: &[u8],
    run: &mut Run,
) {
    for solution in earlier.chunks(program.root.len()) {
        let is_within =
            solution.iter().zip(&program.root).all(|(digit, mask)| mask >> (digit - 1) & 1 == 1);
        let mut same = if is_within { solved } else { continue };
        for (may, &cell) in planes.may.iter().zip(&program.cells) {
            same = same & may[usize::from(solution[usize::from(cell)] - 1)];
        }
        solved = solved ^ same;
    }
    let (mut lanes, bytes) = (lanes_of(solved).iter(), V::bytes(planes.may.as_flattened()));
    let total = run.found.count + lanes_of(solved).len() as u64;
    // Another worker may have given the run up, and the next must know all that this one found.
    while (run.found.keeps_the_next() || run.is_given_up)
        && let Some(lane) = lanes.next()
    {
        let start = run.found.solutions.len();
        run.found.solutions.extend(program.root.iter().map(|mask| mask.trailing_zeros() as u8 + 1));
        for (planes, &cell) in bytes.chunks_exact(N * V::BYTES).zip(&program.cells) {
            let has =
                |digit: usize| planes[digit * V::BYTES + usize::from(lane / 8)] >> (lane % 8) & 1;
            run.found.solutions[start + usize::from(cell)] =
                (0..N).map(|digit| has(digit) * (digit as u8 + 1)).sum();
        }
        run.found.count += 1;
    }
    run.found.count = total;
}
