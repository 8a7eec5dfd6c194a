//! Counts a chain one cell at a time.
//!
//! A cell's layer tells, for each set of numbers and each number x outside it, in how many ways the
//! cells before can hold just that set and this cell x. It is laid out as
//! `[rank of the set in class 0][rank in class 1][place of x among those left]`.

use std::ops::{Add, BitAnd, BitOr, Not};

use super::chain::{Cell, Chain};
use crate::bits::bits;
use crate::prime::count::sets::{self, choose, lowest};
use crate::run::{Flow, Job, Outlet};
use crate::simd::{Kernel, Simd};
use crate::{Isa, Result, Runner};

/// About a millisecond of work. Fewer would spend more on hand-overs, and more would leave cores
/// idle in the small layers.
const SETS_PER_TASK: usize = 1 << 15;

/// The numbers whose counts are summed at a time. A class of more takes further rounds.
const LANES: usize = 16;

/// An unsigned integer for the entries of a layer.
pub(super) trait Ways:
    Copy
    + Default
    + Send
    + Sync
    + From<bool>
    + Into<u128>
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
{
}

impl Ways for u64 {}
impl Ways for u128 {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Count(u128),
    NoRoom,
    /// An entry might have overflowed.
    TooNarrow,
}

/// Counts all `chains` within `memory` bytes.
pub(super) fn count<T: Ways>(runner: &Runner, chains: &[Chain], memory: u64) -> Result<Outcome> {
    let Some(mut layers) = reserve::<T>(chains, memory) else { return Ok(Outcome::NoRoom) };
    runner.progress.begin("sets", Some(chains.iter().map(Chain::sets).sum()));
    let mut total = Some(0_u128);
    for chain in chains {
        let count = count_chain(runner, chain, &mut layers)?;
        total = (|| total?.checked_add(count?.checked_mul(chain.weight)?))();
        if total.is_none() {
            break;
        }
    }
    Ok(total.map_or(Outcome::TooNarrow, Outcome::Count))
}

/// The most entries in a layer of an even cell, and in that of an odd one.
pub(super) fn lengths(chains: &[Chain]) -> [u128; 2] {
    let mut lengths = [0; 2];
    for chain in chains {
        for (at, cell) in chain.cells.iter().enumerate() {
            let length = chain.sets_before(cell) * chain.left_for(cell) as u128;
            lengths[at % 2] = length.max(lengths[at % 2]);
        }
    }
    lengths
}

/// Room for those two layers.
fn reserve<T: Ways>(chains: &[Chain], memory: u64) -> Option<[Vec<T>; 2]> {
    let lengths = lengths(chains);
    if (lengths[0] + lengths[1]) * size_of::<T>() as u128 > memory.into() {
        return None;
    }
    let zeros = |length: u128| {
        let length = length.try_into().ok()?;
        // `vec!` aborts if the system says no, so ask first. It leaves the pages untouched, and the
        // workers share the cost of faulting them in.
        std::hint::black_box(&mut Vec::<T>::new()).try_reserve_exact(length).ok()?;
        Some(vec![T::default(); length])
    };
    Some([zeros(lengths[0])?, zeros(lengths[1])?])
}

/// `None` if `T` is too narrow.
fn count_chain<T: Ways>(
    runner: &Runner,
    chain: &Chain,
    layers: &mut [Vec<T>; 2],
) -> Result<Option<u128>> {
    let Some(first) = chain.cells.first() else { return Ok(Some(1)) };
    let [source, target] = layers;
    let (mut source, mut target) = (source, target);
    for (number, entry) in source[..chain.left_for(first)].iter_mut().enumerate() {
        *entry = T::from(first.allowed >> number & 1 != 0);
    }
    runner.progress.advance(1);

    let mut bound = 1;
    for (before, cell) in chain.cells.iter().zip(&chain.cells[1..]) {
        // An entry is a sum of at most so many of the layer before.
        if bound > (!T::default()).into() / cell.used[before.class] as u128 {
            return Ok(None);
        }
        let width = chain.left_for(cell);
        let length = chain.sets_before(cell) as usize * width;
        let step = NextLayer { isa: runner.isa(), chain, before, cell, source, masks: masks(cell) };
        let tasks = target[..length].chunks_mut(SETS_PER_TASK * width).enumerate().map(Ok);
        bound = 0;
        runner.run(&step, tasks, None, |_, (sets, bits)| {
            runner.progress.advance(sets as u128);
            bound |= bits.into();
            Ok(Flow::More)
        })?;
        std::mem::swap(&mut source, &mut target);
    }
    // The last layer has an entry for each number that may end the chain.
    let ends = &source[..chain.sizes[chain.cells[chain.cells.len() - 1].class]];
    Ok(ends.iter().try_fold(0_u128, |sum, &count| sum.checked_add(count.into())))
}

/// `cell.after` with an entry for each bit, as `[round][number before][lane]`.
fn masks<T: Ways>(cell: &Cell) -> Vec<[[T; LANES]; 64]> {
    let mut masks = vec![[[T::default(); LANES]; 64]; 64 / LANES];
    for (before, &next) in cell.after.iter().enumerate() {
        for number in bits(next) {
            masks[number / LANES][before][number % LANES] = !T::default();
        }
    }
    masks
}

/// Makes the layer of `cell` from that of the cell before.
struct NextLayer<'a, T> {
    isa: Isa,
    chain: &'a Chain,
    before: &'a Cell,
    cell: &'a Cell,
    source: &'a [T],
    masks: Vec<[[T; LANES]; 64]>,
}

impl<'a, T: Ways> Job for NextLayer<'a, T> {
    type Task = (usize, &'a mut [T]);
    /// The sets done, and every bit that is set in an entry of theirs.
    type Note = (usize, T);
    type Worker = ();

    fn worker(&self) {}

    fn work(
        &self,
        (): &mut (),
        task: Self::Task,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let (index, target) = task;
        let sets = target.len() / self.chain.left_for(self.cell);
        let bits = self.isa.run(Fill { step: self, first: index * SETS_PER_TASK, target });
        outlet.send((sets, bits))
    }
}

/// Fills the part of a layer that starts at set number `first`.
struct Fill<'a, T> {
    step: &'a NextLayer<'a, T>,
    first: usize,
    target: &'a mut [T],
}

impl<T: Ways> Kernel for Fill<'_, T> {
    type Output = T;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> T {
        let NextLayer { chain, before, cell, source, ref masks, .. } = *self.step;
        let inner_sets = choose(chain.sizes[1], cell.used[1]);
        let mut ranks = [self.first as u64 / inner_sets, self.first as u64 % inner_sets];
        let mut used = [0, 1].map(|class| sets::with_rank(cell.used[class], ranks[class]));
        let source_width = chain.left_for(before) as u64;
        let strides = [choose(chain.sizes[1], before.used[1]) * source_width, source_width];
        let (class, other) = (before.class & 1, !before.class & 1);
        let numbers = lowest(chain.sizes[cell.class]);
        let masks = &masks[..chain.sizes[cell.class].div_ceil(LANES)];

        // For each number that the cell before may hold: the number, and where its count is.
        let mut lasts = [(0, 0); 64];
        let (mut found_for, mut bits) = (None, T::default());
        let mut sums = [[T::default(); LANES]; 64 / LANES];
        for entries in self.target.chunks_exact_mut(chain.left_for(cell)) {
            if found_for != Some(ranks[class]) {
                found_for = Some(ranks[class]);
                sets::without_each(
                    used[class],
                    ranks[class],
                    #[inline(always)]
                    |place, last, rank| {
                        let at = rank * strides[class] + (last - place) as u64;
                        lasts[place % 64] = (last, at as usize);
                    },
                );
            }
            let source = &source[(ranks[other] * strides[other]) as usize..];
            for (sums, masks) in sums.iter_mut().zip(masks) {
                let mut round = [T::default(); LANES];
                for &(last, at) in &lasts[..cell.used[class]] {
                    let (count, mask) = (source[at], &masks[last % 64]);
                    for lane in 0..LANES {
                        round[lane] = round[lane] + (count & mask[lane]);
                    }
                }
                *sums = round;
            }
            let mut left = numbers & !used[cell.class & 1];
            for entry in entries {
                *entry = sums.as_flattened()[left.trailing_zeros() as usize % 64];
                bits = bits | *entry;
                left &= left.wrapping_sub(1);
            }

            (ranks[1], used[1]) = (ranks[1] + 1, sets::next(used[1]));
            if ranks[1] == inner_sets {
                ranks = [ranks[0] + 1, 0];
                used = [sets::next(used[0]), lowest(cell.used[1])];
            }
        }
        bits
    }
}
