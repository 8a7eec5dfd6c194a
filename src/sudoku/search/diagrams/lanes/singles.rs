//! Naked and hidden singles, in all lanes.

use super::blame::Blame;
use super::planes::Planes;
use super::program::Program;
use super::set::lanes_of;
use crate::simd::Vector;
use crate::sudoku::search::diagrams::cells::CellSet;
use crate::sudoku::search::diagrams::guess::CHECK_BLAME;

impl<V: Vector, const N: usize> Planes<V, N> {
    /// Strikes placed digits from their peers, and places the digits that have one cell in a unit.
    #[inline(always)]
    pub fn place_singles(&mut self, program: &Program, blame: &mut Blame) {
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
}
