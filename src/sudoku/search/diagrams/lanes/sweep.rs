//! Sweeps over a program's revisions, for all lanes at once. All is AND and OR of planes.

use super::blame::Blame;
use super::paths::Passes;
use super::planes::Planes;
use super::program::{Program, Work};
use super::set::lanes_of;
use crate::bits::bits;
use crate::simd::Vector;
use crate::sudoku::rules::Relation;
use crate::sudoku::search::diagrams::cells::CellSet;

/// The share of a round's lanes that may still be changing when it ends. Waiting for the last
/// leaves most lanes idle; guessing too early makes more nodes.
const RESTLESS: f32 = 0.3;

/// The cycles that it is worth to strike something in every lane. An optional revision that earns less
/// than it costs is left out, but for this share of the sweeps. A dead lane counts for several.
const WORTH: f32 = 10000.0;
const RETRY: f32 = 0.125;
const KILL_COUNTS: usize = 4;
/// How many fruitless turns a revision can save up for.
const MOST_CREDIT: f32 = 4.0;

/// What the revisions keep, and room for them.
pub(super) struct Scratch<V> {
    /// For each revision, the cycles that it has earned and not spent.
    credits: Vec<f32>,
    /// For each set of a revision's choices, the lanes where it is possible.
    viable: Vec<V>,
    passes: Passes<V>,
}

impl<V: Vector> Scratch<V> {
    pub fn new(program: &Program, none: V) -> Self {
        let sets = program.revisions.iter().map(|revision| match &revision.work {
            Work::Sets(choice) => choice.sets.len(),
            Work::Sum(_, choices, _) => choices.iter().map(|choice| choice.sets.len()).sum(),
            _ => 0,
        });
        let credits =
            program.revisions.iter().map(|revision| MOST_CREDIT / 2.0 * revision.cost as f32);
        Self {
            credits: credits.collect(),
            viable: vec![none; sets.max().unwrap_or(0)],
            passes: Passes::new(program, none),
        }
    }
}

impl<V: Vector, const N: usize> Planes<V, N> {
    /// Sweeps over the revisions until few of the lanes that are `alive` still change.
    #[inline(always)]
    pub fn propagate(&mut self, program: &Program, scratch: &mut Scratch<V>, blame: &mut Blame) {
        let enough = (lanes_of(self.alive).len() as f32 * RESTLESS) as usize;
        self.spread.fill(self.none);
        (self.changed, self.unsettled) =
            ([CellSet::ALL; 2], (0..self.single.len()).map(|cell| cell as u8).collect());
        loop {
            (self.moved, self.changed) = (self.none, [CellSet::default(), self.changed[0]]);
            let worth = WORTH / lanes_of(self.alive).len() as f32;
            for (index, revision) in program.revisions.iter().enumerate() {
                if !revision.watched.meets(self.changed[0] | self.changed[1]) || !self.alive.any() {
                    continue;
                }
                let (cost, credit) = (revision.cost as f32, scratch.credits[index]);
                if credit < 0.0 {
                    scratch.credits[index] += cost * RETRY;
                    continue;
                }
                let (alive, moved) = (self.alive, std::mem::replace(&mut self.moved, self.none));
                self.take(&revision.work, program, scratch, blame);
                if revision.is_optional {
                    let gain = lanes_of(self.moved & self.alive).len()
                        + KILL_COUNTS * lanes_of(alive ^ self.alive).len();
                    scratch.credits[index] =
                        (credit + gain as f32 * worth - cost).min(MOST_CREDIT * cost);
                }
                self.moved = self.moved | moved;
            }
            if lanes_of(self.moved & self.alive).len() <= enough {
                return;
            }
        }
    }

    #[inline(always)]
    fn take(
        &mut self,
        work: &Work,
        program: &Program,
        scratch: &mut Scratch<V>,
        blame: &mut Blame,
    ) {
        let (cells, choices, paths) = match work {
            Work::Singles => return self.place_singles(program, blame),
            Work::Chain(cells, relations) => {
                let last = cells.len() - 1;
                for turn in 0..2 * last {
                    let (from, to) = if turn < last {
                        (turn, turn + 1)
                    } else {
                        (2 * last - turn, 2 * last - turn - 1)
                    };
                    let keep = self.partners(cells[from], &relations[usize::from(turn < last)]);
                    self.narrow(cells[to], &keep, blame);
                }
                return;
            }
            Work::Sets(choice) => (&choice.cells, std::slice::from_ref(choice), None),
            Work::Sum(cells, choices, paths) => (cells, &choices[..], Some(paths)),
            Work::Path(cells, _, paths) => (cells, &[][..], Some(paths)),
        };
        let (mut first, mut possible) = (0, self.none);
        for choice in choices {
            possible = self.fit(choice, &mut scratch.viable[first..]);
            first += choice.sets.len();
        }
        if let Some(paths) = paths {
            let allowed = &mut scratch.passes.allowed[..paths.labels];
            allowed.fill(self.none);
            if let Work::Path(_, labels, _) = work {
                for (allowed, &(at, digits)) in allowed.iter_mut().zip(labels) {
                    let may = &self.may[usize::from(cells[usize::from(at)])];
                    for digit in bits(digits) {
                        *allowed = *allowed | may[digit];
                    }
                }
            }
            first = 0;
            for choice in choices {
                for (&(label, _), &viable) in choice.sets.iter().zip(&scratch.viable[first..]) {
                    allowed[usize::from(label)] = allowed[usize::from(label)] | viable;
                }
                first += choice.sets.len();
            }
            possible = scratch.passes.follow(paths, self.alive);
        }
        self.kill(self.all.without(possible), cells, blame);
        if let Work::Path(_, labels, _) = work {
            let mut keep = [self.none; N];
            for (index, (&(at, digits), &supported)) in
                labels.iter().zip(&scratch.passes.supported).enumerate()
            {
                for digit in bits(digits) {
                    keep[digit] = keep[digit] | supported;
                }
                if labels.get(index + 1).is_none_or(|next| next.0 != at) {
                    self.narrow(
                        cells[usize::from(at)],
                        &std::mem::replace(&mut keep, [self.none; N]),
                        blame,
                    );
                }
            }
        }
        first = 0;
        for choice in choices {
            let viable = &mut scratch.viable[first..][..choice.sets.len()];
            if paths.is_some() {
                for (&(label, _), viable) in choice.sets.iter().zip(&mut *viable) {
                    *viable = *viable & scratch.passes.supported[usize::from(label)];
                }
            }
            self.keep_sets(choice, viable, blame);
            first += choice.sets.len();
        }
    }

    /// For each digit, the lanes where `cell` has one that the relation allows before it.
    #[inline(always)]
    fn partners(&self, cell: u8, backwards: &Relation) -> [V; N] {
        let (may, mut keep) = (&self.may[usize::from(cell)], [self.none; N]);
        for first in (0..N.div_ceil(3)).map(|chunk| 3 * chunk) {
            // Any subset of three digits is then one look-up.
            let (a, b, c) = (may[first], may[(first + 1).min(N - 1)], may[(first + 2).min(N - 1)]);
            let subsets = [self.none, a, b, a | b, c, a | c, b | c, a | b | c];
            for digit in 0..N {
                keep[digit] = keep[digit] | subsets[usize::from(backwards.0[digit] >> first & 7)];
            }
        }
        keep
    }
}
