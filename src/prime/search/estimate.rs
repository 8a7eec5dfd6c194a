//! Estimates the search tree from an even sample of each of its levels. It uses no chance, so
//! every machine gets the same figures.

use super::{Plan, Span, Walk};
use crate::prime::mask::{self, ANY};
use crate::run::Shard;
use crate::{Cancel, Result};

/// Nodes kept per level to size tasks. More give better sizes, and delay the first line.
const ROUGH_SAMPLE: u64 = 128;
/// Nodes kept per level to cut shards. More give more even shards, and a slower start. Shards of
/// one job must agree on it.
const FINE_SAMPLE: u64 = 16_384;

/// A sample shrinks where following one node down all levels takes more words of masks than this.
const LONGEST_WAY: usize = 1 << 18;

pub(in crate::prime) struct Estimate {
    /// The mean number of candidates at each level.
    pub branching: Vec<f64>,
    /// The sample of the level that has the most nodes, in order.
    widest: Vec<Vec<u32>>,
}

impl Estimate {
    pub fn rough(plan: &Plan, cancel: &Cancel) -> Result<Self> {
        Self::new(plan, plan.depth(), ROUGH_SAMPLE, cancel)
    }

    /// The same, for only so many levels.
    pub fn rough_down_to(plan: &Plan, depth: usize, cancel: &Cancel) -> Result<Self> {
        Self::new(plan, depth, ROUGH_SAMPLE, cancel)
    }

    fn new(plan: &Plan, depth: usize, size: u64, cancel: &Cancel) -> Result<Self> {
        let way = depth * depth * plan.words * plan.slowness() as usize;
        let size = size.div_ceil(way.div_ceil(LONGEST_WAY).max(1) as u64);
        let mut survey = Self { branching: vec![0.0; depth], widest: Vec::new() };
        let (mut sample, mut nodes, mut most_nodes) = (vec![Vec::new()], 1.0, 0.0);
        let mut walk = Walk::<ANY>::new(plan);
        for level in 0..depth {
            let mut masks = Vec::new();
            for node in &sample {
                cancel.check()?;
                masks.extend_from_slice(walk.jump(node));
            }
            let children = mask::len(&masks);
            if children == 0 {
                break;
            }
            survey.branching[level] = children as f64 / sample.len() as f64;
            sample = thin(&sample, masks.chunks(plan.words), children, size.min(children));
            nodes *= survey.branching[level];
            if nodes >= most_nodes {
                (most_nodes, survey.widest) = (nodes, sample.clone());
            }
        }
        Ok(survey)
    }

    /// About how many fillings there are.
    pub fn fillings(&self) -> f64 {
        self.branching.iter().rev().product()
    }

    /// The same, but never 0 or infinite. Where the whole sample has died out, each level is taken
    /// to halve it.
    pub fn fillings_or_guess(&self) -> f64 {
        let guess = |&children: &f64| if children > 0.0 { children } else { 0.5 };
        self.branching.iter().map(guess).product::<f64>().min(f64::MAX)
    }
}

/// `size` of all the `children` of `parents`, evenly spaced.
fn thin<'a>(
    parents: &[Vec<u32>],
    masks: impl Iterator<Item = &'a [u64]>,
    children: u64,
    size: u64,
) -> Vec<Vec<u32>> {
    // A fixed offset within each stride would favour, say, the middle child of every parent.
    let offset = |nth: u64, stride: u64| (nth.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % stride;
    let start = |nth: u64| nth * children / size;
    let mut picks = (0..size).map(|n| start(n) + offset(n, start(n + 1) - start(n))).peekable();
    let (mut sample, mut passed) = (Vec::new(), 0);
    for (parent, mask) in parents.iter().zip(masks) {
        let end = passed + mask::len(mask);
        while let Some(pick) = picks.next_if(|&pick| pick < end) {
            let child = mask::numbers(mask).nth((pick - passed) as usize);
            sample.push(parent.iter().copied().chain(child).collect());
        }
        passed = end;
    }
    sample
}

impl Span {
    /// The stretch of the tree that is `shard`'s share of the nodes down to `depth`.
    pub fn of_shard(plan: &Plan, depth: usize, shard: Shard, cancel: &Cancel) -> Result<Self> {
        if shard == Shard::WHOLE {
            return Ok(Self::default());
        }
        let sample = Estimate::new(plan, depth, FINE_SAMPLE, cancel)?.widest;
        let share = shard.of(sample.len() as u128);
        let cut = |at: u128, is_start: bool| match sample.get(at as usize) {
            _ if is_start => Vec::new(),
            Some(node) => node.clone(),
            None => vec![u32::MAX],
        };
        let until = (shard.index < shard.count).then(|| cut(share.end, false));
        Ok(Self { from: cut(share.start, shard.index == 1), until })
    }
}

/// About what share of the tree lies before `bound`, if all children of a node were alike.
pub(super) fn share_before(walk: &mut Walk<'_, ANY>, bound: &[u32]) -> f64 {
    let (mut share, mut width) = (0.0, 1.0);
    for (level, &number) in bound.iter().enumerate().take(walk.plan.depth()) {
        let candidates = walk.jump(&bound[..level]);
        width /= mask::len(candidates).max(1) as f64;
        let earlier = mask::numbers(candidates).take_while(|&other| other < number).count();
        share += width * earlier as f64;
        if mask::numbers(candidates).nth(earlier) != Some(number) {
            break;
        }
    }
    share
}
