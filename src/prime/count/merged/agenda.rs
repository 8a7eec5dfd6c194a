//! Everything that is settled before the count: its terms, their programs, and the tasks.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::board::Board;
use super::derive::{Sets, derive};
use super::graph::{Graph, mix};
use super::nodes::{Facts, Id, Nodes};
use super::program::Program;
use super::{cost, order};
use crate::prime::mask;
use crate::prime::partners::Partners;
use crate::{Cancel, Result};

/// The memory of all workers together, for their matrices.
pub(super) const MEMORY: f64 = 720e6;
/// The most for one term, so that two workers always fit. A larger one is planned with smaller
/// matrices and more loops.
const TERM_BYTES: f64 = MEMORY / 2.0;
/// Terms join a bundle up to this much memory. More lets them share more, and fewer workers fit.
const BUNDLE_BYTES: f64 = 48e6;
/// About the nanoseconds of a task in a long count. A checkpoint holds only whole tasks.
const TASK_COST: f64 = 5e7;
/// A short count is still cut into about so many tasks, for its workers and shards.
const FEWEST_TASKS: f64 = 64.0;
/// A long one into at most about so many.
const MOST_TASKS: f64 = 1e5;

pub(super) struct Agenda {
    pub max: u32,
    pub partners: Partners,
    pub sets: Sets,
    pub nodes: Nodes,
    /// In the order of their loops, so that those which share a loop are together.
    pub programs: Vec<Program>,
    pub tasks: Vec<Task>,
}

/// A *bundle* of programs that have the same outermost loop or none, for some rounds of that loop.
pub(super) struct Task {
    pub programs: Range<usize>,
    pub rounds: Range<usize>,
    pub bytes: f64,
    pub nanoseconds: f64,
}

impl Agenda {
    /// `None` if it has too many terms.
    pub fn new(board: Board, cancel: &Cancel) -> Result<Option<Self>> {
        let Board { max, partners, mut sets, cases, scale } = board;
        let (mut nodes, mut programs) = (Nodes::new(scale), Vec::new());
        let Some(terms) = derive(&cases, &mut sets, cancel)? else { return Ok(None) };
        for (graph, weight) in terms {
            cancel.check()?;
            programs.push(program(&mut nodes, &sets, &graph, weight));
        }
        crate::sort::by_cached_key(&mut programs, |program| {
            (program.loops.clone(), program.inputs().skip(program.loops.len()).max())
        });
        note_last_uses(&nodes, &mut programs);
        let tasks = tasks(&nodes, &programs);
        Ok(Some(Self { max, partners, sets, nodes, programs, tasks }))
    }

    /// Differs, all but surely, between plans whose tasks differ.
    pub fn fingerprint(&self) -> u32 {
        let nodes = (0..self.nodes.len()).flat_map(|id| self.nodes.node(id).inputs());
        let programs = (self.programs.iter())
            .flat_map(|program| program.inputs().chain([program.weight as u32 as usize]));
        let tasks = self.tasks.iter().flat_map(|task| [task.programs.end, task.rounds.end]);
        nodes.chain(programs).chain(tasks).fold(0, |hash, word| mix(hash ^ word as u64)) as u32
    }
}

fn program(nodes: &mut Nodes, sets: &Sets, graph: &Graph, weight: i64) -> Program {
    let sets_of = &graph.set[..graph.len];
    let sizes: Vec<_> = sets_of.iter().map(|&set| mask::len(sets.mask(set)) as f64).collect();
    let lists: Vec<_> =
        sets_of.iter().zip(&sizes).map(|(&set, &len)| nodes.set(set, len)).collect();
    let mut most_entries = TERM_BYTES / 8.0;
    loop {
        let steps = order::steps(graph, &sizes, &nodes.scale, most_entries);
        let program = Program::new(nodes, graph, &lists, &steps, weight);
        if Needs::of(nodes, &program, &HashSet::new()).bytes <= TERM_BYTES {
            return program;
        }
        most_entries /= 2.0;
    }
}

/// Lets each matrix be overwritten as early as it can, which keeps a round's memory in the cache.
fn note_last_uses(nodes: &Nodes, programs: &mut [Program]) {
    for alike in programs.chunk_by_mut(|a, b| a.loops.first() == b.loops.first()) {
        let (mut made, mut last_use) = (HashSet::new(), HashMap::new());
        for (index, program) in alike.iter().enumerate() {
            for id in Needs::of(nodes, program, &made).nodes {
                made.insert(id);
                for used in nodes.node(id).inputs() {
                    last_use.insert(used, index);
                }
            }
        }
        for (id, index) in last_use {
            let Facts { loops, columns, .. } = *nodes.facts(id);
            if columns.is_some() && loops > 0 && loops == alike[index].loops.len() {
                alike[index].last_to_use.push(id);
            }
        }
    }
}

/// What a program needs besides some nodes that are there already.
#[derive(Default)]
struct Needs {
    nodes: HashSet<Id>,
    bytes: f64,
    /// The nanoseconds in its loops. Those before them depend on what earlier tasks have left.
    in_loops: f64,
}

impl Needs {
    fn of(nodes: &Nodes, program: &Program, there: &HashSet<Id>) -> Self {
        let mut rounds = vec![1.0];
        for &list in &program.loops {
            rounds.push(rounds[rounds.len() - 1] * nodes.facts(list).len);
        }
        let mut needs = Self::default();
        let mut open: Vec<_> = program.inputs().collect();
        let totals: f64 = open.iter().map(|&id| cost::vector(nodes.facts(id).len) / 4.0).sum();
        needs.in_loops = rounds[program.loops.len()] * totals;
        while let Some(id) = open.pop() {
            if !there.contains(&id) && needs.nodes.insert(id) {
                let facts = nodes.facts(id);
                needs.bytes += nodes.bytes(id);
                if facts.loops > 0 {
                    needs.in_loops += rounds[facts.loops] * facts.nanoseconds;
                }
                open.extend(nodes.node(id).inputs());
            }
        }
        needs
    }
}

fn tasks(nodes: &Nodes, programs: &[Program]) -> Vec<Task> {
    let rough: f64 = bundles(nodes, programs, TASK_COST).iter().map(|task| task.nanoseconds).sum();
    let each = (rough / FEWEST_TASKS).min(TASK_COST).max(rough / MOST_TASKS);
    let mut tasks = Vec::new();
    for bundle in bundles(nodes, programs, each) {
        let rounds = bundle.rounds.len();
        let pieces = ((bundle.nanoseconds / each) as usize).clamp(1, rounds);
        tasks.extend((0..pieces).map(|piece| {
            let own = rounds * piece / pieces..rounds * (piece + 1) / pieces;
            let nanoseconds = bundle.nanoseconds * own.len() as f64 / rounds as f64;
            Task { programs: bundle.programs.clone(), rounds: own, nanoseconds, ..bundle }
        }));
    }
    tasks
}

/// Each bundle as one task, with rounds of up to about `most` nanoseconds.
fn bundles(nodes: &Nodes, programs: &[Program], most: f64) -> Vec<Task> {
    let mut bundles: Vec<Task> = Vec::new();
    let (mut in_bundle, mut made) = (HashSet::new(), vec![false; nodes.len()]);
    for (index, program) in programs.iter().enumerate() {
        let mut needs = Needs::of(nodes, program, &in_bundle);
        let joins = bundles.last().is_some_and(|last| {
            programs[last.programs.start].loops.first() == program.loops.first()
                && last.bytes + needs.bytes <= BUNDLE_BYTES
                && last.nanoseconds < most * last.rounds.len() as f64
        });
        if !joins {
            in_bundle.clear();
            needs = Needs::of(nodes, program, &in_bundle);
            let rounds = 0..program.loops.first().map_or(1, |&list| nodes.facts(list).len as usize);
            bundles.push(Task { programs: index..index, rounds, bytes: 0.0, nanoseconds: 0.0 });
        }
        // In order, since a sum of floats depends on it.
        let mut fresh: Vec<_> = needs.nodes.into_iter().collect();
        crate::sort::ascending(&mut fresh);
        let bundle = bundles.last_mut().expect("a bundle was begun");
        for &id in &fresh {
            if nodes.facts(id).loops == 0 && !std::mem::replace(&mut made[id], true) {
                bundle.nanoseconds += nodes.facts(id).nanoseconds;
            }
        }
        in_bundle.extend(fresh);
        bundle.programs.end += 1;
        bundle.bytes += needs.bytes;
        bundle.nanoseconds += needs.in_loops;
    }
    bundles
}
