//! Counts the ways to reach each state of the frontier, one link at a time.
//!
//! A state is a pattern and its *mates*: for each number with one link, the slot at the other end of
//! its piece of ring. A layer keeps the states of a pattern together. Each such group comes from at
//! most two groups of the layer before, so it is merged in a small table, and workers share nothing.

use super::degrees::Decision;
use crate::run::{Flow, Job, Outlet};
use crate::{Result, Runner};

/// The patterns of a task. Fewer would spend more on hand-overs, and more would leave cores idle.
const PATTERNS_PER_TASK: usize = 256;
/// A layer is made in so many rounds, after each of which a part of the one before can go.
const ROUNDS: usize = 16;

/// An unsigned integer for the ways to reach a state.
pub(super) trait Ways: Copy + Send + Sync + From<bool> + Into<u128> {
    /// The sum, and whether it wrapped.
    fn plus(self, other: Self) -> (Self, bool);
}

impl Ways for u64 {
    fn plus(self, other: Self) -> (Self, bool) {
        self.overflowing_add(other)
    }
}

impl Ways for u128 {
    fn plus(self, other: Self) -> (Self, bool) {
        self.overflowing_add(other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Rings(u128),
    NoRoom,
    /// Some number of ways did not fit its type.
    TooNarrow,
}

/// Five bits a slot, which are 0 unless its number has one link. Two words need no padding.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Mates([u64; 2]);

impl Mates {
    fn bits(self) -> u128 {
        u128::from(self.0[1]) << 64 | u128::from(self.0[0])
    }

    fn hash(self) -> usize {
        let mixed = self.0[0] ^ self.0[1].wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
        ((mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize
    }
}

/// The groups of one task's patterns.
struct Groups<T> {
    /// Where each starts in `states`, and where the last one ends.
    starts: Vec<usize>,
    states: Vec<(Mates, T)>,
    has_wrapped: bool,
}

impl<T> Groups<T> {
    fn bytes(&self) -> u64 {
        (size_of_val(&*self.starts) + size_of_val(&*self.states)) as u64
    }
}

/// Goes through the `steps` and their `patterns`, within `room` bytes for both patterns and states.
pub(super) fn count<T: Ways>(
    runner: &Runner,
    steps: &[Decision],
    patterns: &[Vec<u64>],
    room: u64,
) -> Result<Outcome> {
    if patterns[0].is_empty() {
        return Ok(Outcome::Rings(0));
    }
    let all: usize = patterns.iter().map(Vec::len).sum();
    runner.progress.begin("patterns", Some(all as u128 - 1));
    let states = vec![(Mates([0; 2]), T::from(true))];
    let mut layer = vec![Groups { starts: vec![0, 1], states, has_wrapped: false }];
    let mut bytes = 8 * all as u64 + layer[0].bytes();
    for (step, [sources, targets]) in
        steps.iter().zip(patterns.windows(2).map(|two| [&two[0], &two[1]]))
    {
        let (mut next, mut failure) = (Vec::new(), None);
        let tasks = (targets.len() / PATTERNS_PER_TASK / ROUNDS).max(8 * runner.threads());
        for round in targets.chunks(tasks * PATTERNS_PER_TASK) {
            let spent = sources.partition_point(|&pattern| pattern < step.least_before(round[0]));
            for groups in &mut layer[..spent / PATTERNS_PER_TASK] {
                bytes -= groups.bytes();
                (groups.starts, groups.states) = Default::default();
            }
            let job = NextLayer { step, patterns: sources, layer: &layer };
            runner.run(&job, round.chunks(PATTERNS_PER_TASK).map(Ok), None, |_, groups| {
                runner.progress.advance(groups.starts.len() as u128 - 1);
                bytes += groups.bytes();
                failure = (groups.has_wrapped.then_some(Outcome::TooNarrow))
                    .or((bytes > room).then_some(Outcome::NoRoom));
                next.push(groups);
                Ok(if failure.is_some() { Flow::Enough } else { Flow::More })
            })?;
            if let Some(failure) = failure {
                return Ok(failure);
            }
        }
        bytes -= layer.iter().map(Groups::bytes).sum::<u64>();
        layer = next;
    }
    Ok(Outcome::Rings(layer[0].states.first().map_or(0, |&(_, ways)| ways.into())))
}

/// Makes the layer after a step.
struct NextLayer<'a, T> {
    step: &'a Decision,
    /// Those of `layer`, which comes before the step.
    patterns: &'a [u64],
    layer: &'a [Groups<T>],
}

impl<T: Ways> NextLayer<'_, T> {
    /// The pattern that leads to `pattern`, and its states. `cursor` only ever moves on.
    fn source(&self, pattern: u64, taken: u64, cursor: &mut Option<usize>) -> (u64, &[(Mates, T)]) {
        let Some(wanted) = self.step.before(pattern, taken) else { return (0, &[]) };
        let at = cursor.get_or_insert_with(|| self.patterns.partition_point(|&it| it < wanted));
        while self.patterns.get(*at).is_some_and(|&it| it < wanted) {
            *at += 1;
        }
        if self.patterns.get(*at) != Some(&wanted) {
            return (0, &[]);
        }
        let (groups, nth) = (&self.layer[*at / PATTERNS_PER_TASK], *at % PATTERNS_PER_TASK);
        (wanted, &groups.states[groups.starts[nth]..groups.starts[nth + 1]])
    }

    /// The mates once the link joins two pieces. `None` if it closes a ring that is not `whole`.
    #[inline(always)]
    fn joined(&self, mates: Mates, is_end: [bool; 2], is_whole: bool) -> Option<Mates> {
        let ([a, b], bits) = (self.step.ends.map(|end| end.slot), mates.bits());
        let far = |slot: u32, is_end| if is_end { (bits >> (5 * slot)) as u32 & 31 } else { slot };
        let (far_a, far_b) = (far(a, is_end[0]), far(b, is_end[1]));
        if far_a == b {
            return is_whole.then_some(Mates([0; 2]));
        }
        let at = |slot: u32, value: u32| u128::from(value) << (5 * slot);
        let others = bits & !(at(a, 31) | at(b, 31) | at(far_a, 31) | at(far_b, 31));
        let bits = others | at(far_a, far_b) | at(far_b, far_a);
        Some(Mates([bits as u64, (bits >> 64) as u64]))
    }
}

impl<'a, T: Ways> Job for NextLayer<'a, T> {
    type Task = &'a [u64];
    type Note = Groups<T>;
    /// The states of the task, and a hash table of one group's places among them.
    type Worker = (Vec<(Mates, T)>, Vec<u32>);

    fn worker(&self) -> Self::Worker {
        (Vec::new(), Vec::new())
    }

    fn work(
        &self,
        (states, table): &mut Self::Worker,
        patterns: &[u64],
        outlet: &mut Outlet<Groups<T>>,
    ) -> Result<()> {
        const FREE: u32 = u32::MAX;
        let (mut starts, mut cursors, mut has_wrapped) = (vec![0], [None; 2], false);
        states.clear();
        for &pattern in patterns {
            outlet.cancel().check()?;
            let (start, (_, without)) = (states.len(), self.source(pattern, 0, &mut cursors[0]));
            let (before, with) = self.source(pattern, 1, &mut cursors[1]);
            states.extend_from_slice(without);
            let is_end = self.step.ends.map(|end| end.links(before) == 1);
            let is_whole = self.step.whole == Some(pattern);
            let joined = with
                .iter()
                .filter_map(|&(mates, ways)| Some((self.joined(mates, is_end, is_whole)?, ways)));
            // Only a link between two ends makes different states alike.
            if with.is_empty() || (without.is_empty() && is_end != [true; 2]) {
                states.extend(joined);
                starts.push(states.len());
                continue;
            }
            let last = (2 * (without.len() + with.len())).next_power_of_two() - 1;
            table.clear();
            table.resize(last + 1, FREE);
            for (nth, (mates, _)) in (0..).zip(without) {
                let mut at = mates.hash() & last;
                while table[at] != FREE {
                    at = (at + 1) & last;
                }
                table[at] = nth;
            }
            for (mates, ways) in joined {
                let mut at = mates.hash() & last;
                while table[at] != FREE && states[start + table[at] as usize].0 != mates {
                    at = (at + 1) & last;
                }
                if table[at] == FREE {
                    table[at] = (states.len() - start) as u32;
                    states.push((mates, ways));
                } else {
                    let all = &mut states[start + table[at] as usize].1;
                    let (sum, wrapped) = all.plus(ways);
                    (*all, has_wrapped) = (sum, has_wrapped | wrapped);
                }
            }
            starts.push(states.len());
        }
        outlet.send(Groups { starts, states: states.clone(), has_wrapped })
    }
}
