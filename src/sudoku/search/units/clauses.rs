//! Hands a node to the clause-learning solver batsat.
//!
//! Each open choice is a variable. So is each digit in each overlap of two units, which lets the
//! solver see locked candidates, and halves its conflicts.

use std::collections::HashMap;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::layout::{Choice, Layout};
use super::node::{MET, Node};
use crate::bits::bits;
use crate::{Cancel, Progress, Result};

/// Some solution of `node` if there is one, and the number of conflicts on the way.
/// A `seed` other than 0 varies which solution it is.
pub(super) fn solve(
    layout: &Layout,
    node: &Node,
    seed: u32,
    cancel: &Cancel,
    progress: &Progress,
) -> Result<(Option<Vec<u8>>, u64)> {
    let (rnd_init_act, random_seed) = (seed != 0, f64::from(seed >> 2) + 1.0);
    let options = SolverOpts { rnd_init_act, random_seed, ..SolverOpts::default() };
    let mut formula = Formula {
        solver: Solver::new(options, Watch { cancel, progress }),
        choices: vec![[Lit::UNDEF; 32]; layout.cells],
        parts: HashMap::new(),
    };
    for (demand, &mask) in node.masks(layout).iter().enumerate().filter(|(_, mask)| **mask < MET) {
        cancel.check()?;
        match demand.checked_sub(layout.cells) {
            None => formula.add_cell(demand, mask),
            Some(rest) => formula.add_places(layout, rest / layout.side, demand, mask),
        }
    }
    let Formula { mut solver, choices, .. } = formula;
    let answer = solver.solve_limited(&[]);
    // Only the flag makes the solver stop without an answer, and the flag stays set.
    cancel.check()?;
    let value = |cell: usize| {
        let mask = node.mask(cell);
        let holds =
            |&digit: &usize| mask >= MET || solver.value_lit(choices[cell][digit]) == lbool::TRUE;
        bits(mask).find(holds).expect("a digit in each cell of a model") as u8 + 1
    };
    let solution = (answer == lbool::TRUE).then(|| (0..layout.cells).map(value).collect());
    Ok((solution, solver.num_conflicts()))
}

struct Formula<'a> {
    solver: Solver<Watch<'a>>,
    /// By cell and digit.
    choices: Vec<[Lit; 32]>,
    /// For a set of choices that exclude each other, the variable that says that one of them holds.
    parts: HashMap<Vec<Lit>, Lit>,
}

impl Formula<'_> {
    fn add_cell(&mut self, cell: usize, digits: u32) {
        let literals: Vec<_> = bits(digits).map(|_| self.variable()).collect();
        bits(digits).zip(&literals).for_each(|(digit, &lit)| self.choices[cell][digit] = lit);
        self.exactly_one(literals);
    }

    /// Cuts a digit's places in a unit along the overlaps, as a box by rows and again by columns.
    fn add_places(&mut self, layout: &Layout, unit: usize, demand: usize, places: u32) {
        let overlaps = &layout.overlaps[unit];
        let ways = 1 + usize::from(bits(places).all(|place| overlaps[place][1].here != 0));
        for way in [0, 1].into_iter().take(ways) {
            let (mut rest, mut parts) = (places, Vec::new());
            while let Some(place) = bits(rest).next() {
                let part = rest & (overlaps[place][way].here | 1 << place);
                rest &= !part;
                parts.push(self.part(bits(part).map(|place| layout.choice(demand, place))));
            }
            self.exactly_one(parts);
        }
    }

    fn part(&mut self, choices: impl Iterator<Item = Choice>) -> Lit {
        let members: Vec<_> =
            choices.map(|choice| self.choices[choice.cell][choice.digit]).collect();
        if let ([known], _) | (_, Some(known)) = (&members[..], self.parts.get(&members)) {
            return *known;
        }
        let part = self.variable();
        self.exactly_one(members.iter().copied().chain([!part]).collect());
        self.parts.insert(members, part);
        part
    }

    /// The solver tries it as true first, from which far more follows than from false.
    fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var(lbool::TRUE, true), true)
    }

    fn exactly_one(&mut self, mut literals: Vec<Lit>) {
        for (k, &one) in literals.iter().enumerate() {
            for &other in &literals[..k] {
                self.solver.add_clause_reuse(&mut vec![!one, !other]);
            }
        }
        self.solver.add_clause_reuse(&mut literals);
    }
}

struct Watch<'a> {
    cancel: &'a Cancel,
    progress: &'a Progress,
}

impl Callbacks for Watch<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.progress.add_nodes(u64::from(kind == ClauseKind::Learnt));
    }

    fn stop(&self) -> bool {
        self.cancel.is_cancelled()
    }
}
