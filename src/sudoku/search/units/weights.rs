//! Where to guess: at a demand with few choices that has had a part in many recent conflicts.

use super::layout::{DEMANDS, Layout};
use super::node::MET;
use crate::Isa;
use crate::simd::{Kernel, Simd};

/// How much more each conflict counts than the one before. With less, the search stays where it
/// once had trouble; with more, it forgets what it has learnt.
const GROWTH: f32 = 1.01;
/// A conflict's blame for each demand that was met on the way, as a share of the failed demand's.
const BYSTANDER_SHARE: f32 = 0.3;
/// The worth of a demand with three choices, as a share of one with two. Others have none.
const TRIPLE_SHARE: f32 = 0.5;
/// Weights are scaled down by this before they can overflow.
const LARGEST_BLAME: f32 = 1e20;

pub(super) struct Weights {
    /// By demand.
    weights: Vec<f32>,
    blame: f32,
}

impl Weights {
    pub fn new(layout: &Layout) -> Self {
        Self { weights: vec![1.0; layout.demands], blame: 1.0 }
    }

    pub fn reset(&mut self) {
        self.weights.fill(1.0);
        self.blame = 1.0;
    }

    /// The open demand to guess at. There must be one.
    pub fn heaviest(&self, isa: Isa, masks: &[u32]) -> usize {
        isa.run(Heaviest { masks, weights: &self.weights }).unwrap_or_else(|| {
            let open = (0..masks.len()).filter(|&demand| masks[demand] < MET);
            open.min_by_key(|&demand| masks[demand].count_ones()).expect("an open demand")
        })
    }

    /// Notes that `failed` ran out of choices, on the way from the masks `before` to those `after`.
    pub fn blame(&mut self, isa: Isa, failed: usize, before: &[u32], after: &[u32]) {
        self.weights[failed] += self.blame;
        let blame = self.blame * BYSTANDER_SHARE;
        isa.run(Bystanders { weights: &mut self.weights, before, after, blame });
        self.blame *= GROWTH;
        if self.blame > LARGEST_BLAME {
            self.blame /= LARGEST_BLAME;
            for weight in &mut self.weights {
                *weight = (*weight / LARGEST_BLAME).max(1.0 / LARGEST_BLAME);
            }
        }
    }
}

struct Heaviest<'a> {
    masks: &'a [u32],
    weights: &'a [f32],
}

impl Kernel for Heaviest<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Option<usize> {
        // Positive floats compare as integers do, so the demand can ride in a score's low bits.
        const LAST: i32 = DEMANDS as i32 - 1;
        let mut best = 0;
        for (demand, (&mask, &weight)) in self.masks.iter().zip(self.weights).enumerate() {
            let but_one = mask & mask.wrapping_sub(1);
            let but_two = but_one & but_one.wrapping_sub(1);
            let worth = if but_two == 0 { weight } else { weight * TRIPLE_SHARE };
            let few = (but_two & but_two.wrapping_sub(1) == 0) & (mask < MET);
            let score = if few { worth.to_bits() as i32 } else { 0 };
            best = best.max((score & !LAST) | (LAST - demand as i32));
        }
        (best > LAST).then_some((LAST - (best & LAST)) as usize)
    }
}

struct Bystanders<'a> {
    weights: &'a mut [f32],
    before: &'a [u32],
    after: &'a [u32],
    blame: f32,
}

impl Kernel for Bystanders<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        for ((weight, before), after) in self.weights.iter_mut().zip(self.before).zip(self.after) {
            *weight += if before ^ after >= MET { self.blame } else { 0.0 };
        }
    }
}
