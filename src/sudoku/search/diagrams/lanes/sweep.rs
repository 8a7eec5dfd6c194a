//! Runs a program's steps on 256 nodes at once. All is AND and OR of planes.

use super::super::cells::CellSet;
use super::super::guess::CHECK_BLAME;
use super::blame::Blame;
use super::program::{Choice, MOST_SETS_TO_CROSS, Paths, Program, Work};
use super::stack::{BLOCK, lanes_of};
use crate::bits::bits;
use crate::simd::Vector;
use crate::sudoku::rules::{MAX_SIDE, Relation};

/// The share of a round's lanes that may still be changing when it ends. Waiting for the last
/// leaves most lanes idle; guessing too early makes more nodes.
const RESTLESS: f32 = 0.3;

/// The cycles that it is worth to strike something in every lane. An optional step that earns less
/// than it costs is left out, but for this share of the sweeps. A dead lane counts for several.
const WORTH: f32 = 10000.0;
const RETRY: f32 = 0.125;
const KILL_COUNTS: usize = 4;
/// How many fruitless turns a step can save up for.
const MOST_CREDIT: f32 = 4.0;

/// The nodes of all lanes, for cells with `N` planes each.
pub(super) struct Planes<V, const N: usize> {
    /// For each cell and digit, the lanes where it is a candidate.
    pub may: Vec<[V; N]>,
    /// For each cell, the lanes where it has one candidate.
    pub single: Vec<V>,
    pub alive: V,
    /// The lanes that have changed in the latest sweep.
    pub moved: V,
    /// The cells that have changed in this sweep, and in the one before.
    changed: [CellSet; 2],
    /// The cells whose `single` is out of date.
    unsettled: CellSet,
    /// For each step, the cycles that it has earned and not spent.
    credits: Vec<f32>,
    /// For each cell, the lanes where its far peers have lost its digit.
    spread: Vec<V>,
    /// For each unit and digit, the lanes where it is placed, and those where it has one place.
    summaries: Vec<[[V; N]; 2]>,
    none: V,
    all: V,
}

/// Room for the steps.
pub(super) struct Scratch<V> {
    /// For each set of a step's choices, the lanes where it is possible.
    viable: Vec<V>,
    /// For each label, the lanes where it is allowed, and those where it lies on a path.
    labels: [Vec<V>; 2],
    /// For each state, the lanes where the start leads to it, and where it leads to the end.
    states: [Vec<V>; 2],
}

impl<V: Vector> Scratch<V> {
    #[inline(always)]
    pub fn new(program: &Program, none: V) -> Self {
        let (mut sets, mut labels, mut states) = (0, 0, 0);
        for step in program.steps.iter().map(|step| &step.work) {
            if let Work::Sum(.., paths) | Work::Path(.., paths) = step {
                (labels, states) = (labels.max(paths.labels), states.max(paths.states));
            }
            sets = sets.max(match step {
                Work::Sets(choice) => choice.sets.len(),
                Work::Sum(_, choices, _) => choices.iter().map(|choice| choice.sets.len()).sum(),
                _ => 0,
            });
        }
        Self {
            viable: vec![none; sets],
            labels: [vec![none; labels], vec![none; labels]],
            states: [vec![none; states], vec![none; states]],
        }
    }

    /// Finds the labels that lie on a path of allowed ones. Returns the lanes that have a path.
    #[inline(always)]
    fn follow(&mut self, paths: &Paths, alive: V) -> V {
        let ([allowed, supported], [reach, lead], none) =
            (&mut self.labels, &mut self.states, alive.splat(0));
        let (reach, lead) = (&mut reach[..paths.states], &mut lead[..paths.states]);
        reach.fill(none);
        lead.fill(none);
        supported[..paths.labels].fill(none);
        reach[0] = alive;
        let mut start = 0;
        for &(label, end) in &paths.runs {
            let open = allowed[usize::from(label)];
            for &[from, to] in &paths.edges[start..end as usize] {
                reach[usize::from(to)] = reach[usize::from(to)] | reach[usize::from(from)] & open;
            }
            start = end as usize;
        }
        lead[1] = alive;
        for index in (0..paths.runs.len()).rev() {
            let ((label, end), start) =
                (paths.runs[index], if index > 0 { paths.runs[index - 1].1 } else { 0 });
            let (open, mut support) = (allowed[usize::from(label)], none);
            for &[from, to] in &paths.edges[start as usize..end as usize] {
                let leads = lead[usize::from(to)] & open;
                lead[usize::from(from)] = lead[usize::from(from)] | leads;
                support = support | leads & reach[usize::from(from)];
            }
            supported[usize::from(label)] = support;
        }
        reach[1]
    }
}

/// Calls a method whose last generic is the number of a choice's cells, or 0 for any number.
macro_rules! by_size {
    ($planes:ident.$method:ident($choice:expr $(, $argument:expr)*)) => {
        match if N == 9 { $choice.cells.len() } else { 0 } {
            2 => $planes.$method::<2>($choice $(, $argument)*),
            3 => $planes.$method::<3>($choice $(, $argument)*),
            4 => $planes.$method::<4>($choice $(, $argument)*),
            5 => $planes.$method::<5>($choice $(, $argument)*),
            _ => $planes.$method::<0>($choice $(, $argument)*),
        }
    };
}

impl<V: Vector, const N: usize> Planes<V, N> {
    #[inline(always)]
    pub fn new(program: &Program, none: V) -> Self {
        let cells = program.cells.len();
        Self {
            may: vec![[none; N]; (cells * N).next_multiple_of(BLOCK).div_ceil(N)],
            single: vec![none; cells],
            alive: none,
            moved: none,
            changed: Default::default(),
            unsettled: CellSet::default(),
            credits: program
                .steps
                .iter()
                .map(|step| MOST_CREDIT / 2.0 * step.cost as f32)
                .collect(),
            spread: vec![none; cells],
            summaries: vec![[[none; N]; 2]; program.units.len() + 1],
            none,
            all: none.splat(u8::MAX),
        }
    }

    /// Sweeps over the steps until few of the lanes that are `alive` still change.
    #[inline(always)]
    pub fn propagate(&mut self, program: &Program, scratch: &mut Scratch<V>, blame: &mut Blame) {
        let enough = (lanes_of(self.alive).len() as f32 * RESTLESS) as usize;
        self.spread.fill(self.none);
        (self.changed, self.unsettled) =
            ([CellSet::ALL; 2], (0..self.single.len()).map(|cell| cell as u8).collect());
        loop {
            (self.moved, self.changed) = (self.none, [CellSet::default(), self.changed[0]]);
            let worth = WORTH / lanes_of(self.alive).len() as f32;
            for (index, step) in program.steps.iter().enumerate() {
                if !step.watched.meets(self.changed[0] | self.changed[1]) || !self.alive.any() {
                    continue;
                }
                let (cost, credit) = (step.cost as f32, self.credits[index]);
                if credit < 0.0 {
                    self.credits[index] += cost * RETRY;
                    continue;
                }
                let (alive, moved) = (self.alive, std::mem::replace(&mut self.moved, self.none));
                self.take(&step.work, program, scratch, blame);
                if step.is_optional {
                    let gain = lanes_of(self.moved & self.alive).len()
                        + KILL_COUNTS * lanes_of(alive ^ self.alive).len();
                    self.credits[index] =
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
        step: &Work,
        program: &Program,
        scratch: &mut Scratch<V>,
        blame: &mut Blame,
    ) {
        let (cells, choices, paths) = match step {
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
            possible = by_size!(self.fit(choice, &mut scratch.viable[first..]));
            first += choice.sets.len();
        }
        if let Some(paths) = paths {
            let allowed = &mut scratch.labels[0][..paths.labels];
            allowed.fill(self.none);
            if let Work::Path(_, labels, _) = step {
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
            possible = scratch.follow(paths, self.alive);
        }
        self.kill(self.all.without(possible), cells, blame);
        if let Work::Path(_, labels, _) = step {
            let mut keep = [self.none; N];
            for (index, (&(at, digits), &supported)) in
                labels.iter().zip(&scratch.labels[1]).enumerate()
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
                    *viable = *viable & scratch.labels[1][usize::from(label)];
                }
            }
            by_size!(self.keep_sets(choice, viable, blame));
            first += choice.sets.len();
        }
    }

    /// Ends these `lanes`, and blames the `cells` for it.
    #[inline(always)]
    fn kill(&mut self, lanes: V, cells: &[u8], blame: &mut Blame) {
        let dead = lanes & self.alive;
        if dead.any() {
            self.alive = self.alive ^ dead;
            let each = CHECK_BLAME * lanes_of(dead).len() as f32 / cells.len() as f32;
            for &cell in cells {
                blame.add(cell.into(), each);
            }
        }
    }

    /// Leaves each digit in `cell` only in its lanes of `keep`.
    #[inline(always)]
    fn narrow(&mut self, cell: u8, keep: &[V; N], blame: &mut Blame) {
        let (may, mut lost, mut once, mut twice) =
            (&mut self.may[usize::from(cell)], self.none, self.none, self.none);
        for digit in 0..N {
            lost = lost | may[digit].without(keep[digit]);
            may[digit] = may[digit] & keep[digit];
            (once, twice) = (once | may[digit], twice | once & may[digit]);
        }
        self.single[usize::from(cell)] = once.without(twice);
        self.kill(self.all.without(once), &[cell], blame);
        self.moved = self.moved | lost;
        self.changed[0].insert_if((lost & self.alive).any(), cell);
    }

    /// Like [`narrow`](Self::narrow) for several cells, but it leaves the rest to the next singles.
    /// The `lanes` are those in which something is struck.
    #[inline(always)]
    fn strike(&mut self, cells: &[u8], struck: &[V; N], lanes: V) {
        for &cell in cells {
            let may = &mut self.may[usize::from(cell)];
            for digit in 0..N {
                may[digit] = may[digit].without(struck[digit]);
            }
            self.unsettled.insert_if(true, cell);
        }
        (self.moved, self.changed[0]) = (self.moved | lanes, self.changed[0] | self.unsettled);
    }

    /// For each digit, the lanes where one of the `cells` has it.
    #[inline(always)]
    fn present(&self, cells: &[u8]) -> [V; N] {
        let mut present = [self.none; N];
        for &cell in cells {
            let may = &self.may[usize::from(cell)];
            for digit in 0..N {
                present[digit] = present[digit] | may[digit];
            }
        }
        present
    }

    /// Strikes placed digits from their peers, and places the digits that have one cell in a unit.
    #[inline(always)]
    fn place_singles(&mut self, program: &Program, blame: &mut Blame) {
        for cell in std::mem::take(&mut self.unsettled).iter() {
            self.narrow(cell, &[self.all; N], blame);
        }
        for (cell, peers) in &program.far_peers {
            let cell = usize::from(*cell);
            let fresh = self.single[cell].without(self.spread[cell]) & self.alive;
            if fresh.any() {
                self.spread[cell] = self.single[cell];
                let mut keep = [self.none; N];
                for digit in 0..N {
                    keep[digit] = self.all.without(self.may[cell][digit] & fresh);
                }
                for &peer in peers {
                    self.narrow(peer, &keep, blame);
                }
            }
        }
        let (mut stale, changed) = (CellSet::default(), self.changed[0] | self.changed[1]);
        // So many digits at a time fit the registers.
        let step = if N == 9 { 3 } else { 2 };
        for (index, unit) in program.units.iter().enumerate() {
            if !unit.set.meets(changed) {
                continue;
            }
            stale = stale | unit.set;
            for first in (0..N / step).map(|chunk| chunk * step) {
                let [mut once, mut twice, mut placed, mut clash] = [[self.none; 3]; 4];
                for &cell in &unit.cells {
                    let (may, single) = (
                        &self.may[usize::from(cell)][first..first + step],
                        self.single[usize::from(cell)],
                    );
                    for i in 0..step {
                        (once[i], twice[i]) = (once[i] | may[i], twice[i] | once[i] & may[i]);
                        (placed[i], clash[i]) =
                            (placed[i] | may[i] & single, clash[i] | placed[i] & may[i] & single);
                    }
                }
                for i in 0..step {
                    self.summaries[index][0][first + i] = placed[i];
                    self.summaries[index][1][first + i] = once[i].without(twice[i]);
                    let dead = self.alive.without(once[i].without(clash[i]));
                    if unit.digits >> (first + i) & 1 == 1 && dead.any() {
                        self.alive = self.alive ^ dead;
                        blame.add(
                            self.single.len() + index * N + first + i,
                            CHECK_BLAME * lanes_of(dead).len() as f32,
                        );
                    }
                }
            }
        }
        for &(cell, units) in &program.memberships {
            if !stale.has(cell) {
                continue;
            }
            let (a, b, c) = (
                &self.summaries[usize::from(units[0])],
                &self.summaries[usize::from(units[1])],
                &self.summaries[usize::from(units[2])],
            );
            let (may, single) = (&self.may[usize::from(cell)], self.single[usize::from(cell)]);
            let (mut keep, mut forced, mut torn) = ([self.none; N], self.none, self.none);
            for digit in 0..N {
                keep[digit] = a[1][digit] | b[1][digit] | c[1][digit];
                (forced, torn) =
                    (forced | may[digit] & keep[digit], torn | forced & may[digit] & keep[digit]);
            }
            for digit in 0..N {
                let taken = (a[0][digit] | b[0][digit] | c[0][digit]).without(single) | torn;
                keep[digit] = (keep[digit] | self.all.without(forced)).without(taken);
            }
            self.narrow(cell, &keep, blame);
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

    /// Finds the lanes where each set has a digit for each cell, a cell for each digit, and every
    /// digit that a unit has nowhere else. Returns those where any has.
    #[inline(always)]
    fn fit<const K: usize>(&self, choice: &Choice, viable: &mut [V]) -> V {
        let cells = if K == 0 { &choice.cells[..] } else { &choice.cells[..K] };
        let (present, mut demanded, mut possible) =
            (self.present(cells), [self.none; N], self.none);
        for crossing in &choice.crossings {
            let elsewhere = self.present(&crossing.rest);
            for digit in 0..N {
                if crossing.digits >> digit & 1 == 1 {
                    demanded[digit] = demanded[digit] | self.all.without(elsewhere[digit]);
                }
            }
        }
        for ((_, order), viable) in choice.sets.iter().zip(viable) {
            let (own, mut fits) = (&order[..cells.len().min(MAX_SIDE)], self.all);
            for &digit in own {
                fits = fits & present[usize::from(digit)];
            }
            for &cell in cells {
                let (may, mut has) = (&self.may[usize::from(cell)], self.none);
                for &digit in own {
                    has = has | may[usize::from(digit)];
                }
                fits = fits & has;
            }
            if !choice.crossings.is_empty() {
                for &digit in &order[own.len()..choice.digits] {
                    fits = fits.without(demanded[usize::from(digit)]);
                }
            }
            (*viable, possible) = (fits, possible | fits);
        }
        possible
    }

    /// Strikes what lies in no `viable` set, and what the digits that all of them need rule out.
    #[inline(always)]
    fn keep_sets<const K: usize>(&mut self, choice: &Choice, viable: &[V], blame: &mut Blame) {
        let cells = if K == 0 { &choice.cells[..] } else { &choice.cells[..K] };
        let [mut used, mut needed, mut once, mut twice] = [[self.none; N]; 4];
        for ((_, order), &viable) in choice.sets.iter().zip(viable) {
            for &digit in &order[..cells.len()] {
                used[usize::from(digit)] = used[usize::from(digit)] | viable;
            }
        }
        if choice.sets.len() <= MOST_SETS_TO_CROSS {
            needed = used;
            for ((_, order), &viable) in choice.sets.iter().zip(viable) {
                for &digit in &order[cells.len()..choice.digits] {
                    needed[usize::from(digit)] = needed[usize::from(digit)].without(viable);
                }
            }
        }
        for &cell in cells {
            let may = &self.may[usize::from(cell)];
            for digit in 0..N {
                (once[digit], twice[digit]) =
                    (once[digit] | may[digit], twice[digit] | once[digit] & may[digit]);
            }
        }
        for &cell in cells {
            // A set with a digit that only this cell has leaves it no other.
            let (mut own, mut keep, mut forced) =
                (self.may[usize::from(cell)], [self.none; N], self.none);
            for digit in 0..N {
                own[digit] = own[digit].without(twice[digit]);
                forced = forced | own[digit] & needed[digit];
            }
            if choice.is_matched {
                for ((_, order), &viable) in choice.sets.iter().zip(viable) {
                    let mut free = viable;
                    for &digit in &order[..cells.len()] {
                        free = free.without(own[usize::from(digit)]);
                    }
                    for &digit in &order[..cells.len()] {
                        keep[usize::from(digit)] = keep[usize::from(digit)] | free;
                    }
                }
            }
            for digit in 0..N {
                let kept = if choice.is_matched {
                    keep[digit] | own[digit] & used[digit]
                } else {
                    used[digit]
                };
                keep[digit] = kept.without(forced.without(own[digit] & needed[digit]));
            }
            self.narrow(cell, &keep, blame);
        }
        for crossing in &choice.crossings {
            let (mut locked, rest, mut lanes) =
                (self.present(&crossing.away), self.present(&crossing.rest), self.none);
            for digit in 0..N {
                locked[digit] = needed[digit].without(locked[digit]);
                lanes = lanes | locked[digit] & rest[digit];
            }
            if (lanes & self.alive).any() {
                self.strike(&crossing.rest, &locked, lanes);
            }
        }
    }
}
