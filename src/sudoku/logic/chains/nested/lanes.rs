//! What each of many assumptions strikes by dynamic chains. A bit of a vector is an assumption.
//!
//! For each candidate, one vector has the lanes where it is true, and one those where it is
//! false. A pass over the groups does for all lanes what a trace does for one, but keeps no reasons.

use crate::simd::{Kernel, Simd, Vector};

/// When so few lanes still change, a trace of each is cheaper than further passes.
const STRAGGLERS: u32 = 1;

/// Candidates go by their numbers here.
pub(super) struct Lanes<'a> {
    /// For each size of group, the members of those groups, one group after another.
    pub groups: &'a [Vec<u16>; 10],
    /// A candidate, and whether it is taken as true.
    pub assumptions: &'a [(u16, bool)],
    /// The words in a set of candidates.
    pub words: usize,
    /// Gets a set for each assumption: the candidates that it strikes.
    pub struck: &'a mut [u64],
}

/// A candidate in all lanes.
#[derive(Clone, Copy)]
struct State<V> {
    holds: V,
    struck: V,
}

/// Where a pass has met a contradiction, and where it has found nothing new.
struct Flags<V> {
    failed: V,
    settled: V,
}

impl Kernel for Lanes<'_> {
    /// The assumptions whose sets are not to be trusted: all that end in a contradiction, and a few
    /// that go on for long.
    type Output = Vec<usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<usize> {
        let (zero, words, mut doubtful) = (simd.splat(0), self.words, Vec::new());
        let (lanes, all) = (S::Vector::BITS, zero.splat(0xff));
        let mut states = Vec::new();
        for (batch, assumptions) in self.assumptions.chunks(lanes).enumerate() {
            states.clear();
            states.resize(64 * words, State { holds: zero, struck: zero });
            for (lane, &(number, holds)) in assumptions.iter().enumerate() {
                let state = &mut states[usize::from(number)];
                let vector = if holds { &mut state.holds } else { &mut state.struck };
                S::Vector::bytes_mut(std::slice::from_mut(vector))[lane / 8] |= 1 << (lane % 8);
            }
            let mut flags = Flags { failed: zero, settled: zero };
            loop {
                flags.settled = all;
                pass(&self.groups[2], 2, &mut states, &mut flags);
                pass(&self.groups[3], 3, &mut states, &mut flags);
                pass(&self.groups[4], 4, &mut states, &mut flags);
                for size in 5..10 {
                    pass(&self.groups[size], size, &mut states, &mut flags);
                }
                let (changing, mut count) = (all.without(flags.settled | flags.failed), 0);
                for at in 0..lanes / 64 {
                    count += word(&changing, at).count_ones();
                }
                if count <= STRAGGLERS {
                    break;
                }
            }
            let unsure = flags.failed | all.without(flags.settled);
            for at in 0..lanes / 64 {
                for bit in crate::bits::bits(word(&unsure, at)) {
                    doubtful.push(batch * lanes + 64 * at + bit);
                }
            }
            for (at, block) in states.as_chunks_mut::<64>().0.iter_mut().enumerate() {
                transpose(block);
                for lane in 0..assumptions.len() {
                    let set = (batch * lanes + lane) * words;
                    self.struck[set + at] = word(&block[lane % 64].struck, lane / 64);
                }
            }
        }
        doubtful
    }
}

/// In each group, a true member strikes the others, and the last member left is true.
#[inline(always)]
fn pass<V: Vector>(members: &[u16], size: usize, states: &mut [State<V>], flags: &mut Flags<V>) {
    let (zero, all) = (flags.failed.splat(0), flags.failed.splat(0xff));
    for group in members.chunks_exact(size) {
        let (mut taken, mut taken_twice, mut none_left, mut one_at_most) = (zero, zero, all, all);
        for &member in group {
            let State { holds, struck } = states[usize::from(member)];
            (taken, taken_twice) = (taken | holds, taken_twice | taken & holds);
            (none_left, one_at_most) = (none_left & struck, none_left | one_at_most & struck);
        }
        flags.failed = flags.failed | taken_twice | none_left;
        flags.settled = flags.settled.without(taken ^ one_at_most);
        for &member in group {
            let State { holds, struck } = &mut states[usize::from(member)];
            (*holds, *struck) =
                (*holds | one_at_most.without(*struck), *struck | taken.without(*holds));
        }
    }
}

#[inline(always)]
fn word<V: Vector>(vector: &V, at: usize) -> u64 {
    u64::from_le_bytes(V::bytes(std::slice::from_ref(vector)).as_chunks().0[at])
}

/// Mirrors each square of 64 by 64 bits that the words of the `struck` vectors make.
#[inline(always)]
fn transpose<V: Vector>(block: &mut [State<V>; 64]) {
    for step in 0..6 {
        let width = 1 << step;
        let low_halves = [(u64::MAX / ((1 << width) + 1)).to_le_bytes(); 8];
        let low_halves = block[0].struck.load(low_halves.as_flattened());
        for pair in 0..32 {
            let at = pair + (pair & !(width - 1));
            let (a, b) = (block[at].struck, block[at + width].struck);
            let swapped = (a.shift_right(width as u32) ^ b) & low_halves;
            block[at].struck = a ^ swapped.shift_left(width as u32);
            block[at + width].struck = b ^ swapped;
        }
    }
}
