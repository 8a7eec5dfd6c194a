//! Draws numbers cell by cell, and starts over at the first that does not suit.
//!
//! Each cell draws one of a fixed number of slots, whatever came before, and no two slots hold one
//! number. So every try makes each filling with the same chance: one in the product of the slots.

use crate::dice::Dice;
use crate::prime::pairing::Pairing;
use crate::prime::search::{Estimate, Plan};
use crate::prime::{Problem, mask};
use crate::{Cancel, Result};

/// About the nanoseconds of a try. Most end at their first closed square.
const TRY_COST: f64 = 40.0;

pub(super) struct Rejection {
    /// About how long a sample takes.
    pub nanoseconds: f64,
    steps: Vec<CellDraw>,
    pub problem: Problem,
    pairing: Pairing,
}

struct CellDraw {
    cell: usize,
    slots: usize,
    source: Source,
    /// Earlier cells whose number beside this one is still to be checked.
    beside: Vec<usize>,
}

enum Source {
    /// Any of these numbers.
    Among(Vec<u32>),
    /// A partner of an earlier cell's number. Slots past its last partner are empty.
    PartnerOf(usize),
}

impl Rejection {
    /// `None` if no filling was met while estimating, since then there may be none.
    pub fn new(problem: &Problem, cancel: &Cancel) -> Result<Option<Self>> {
        let plan = Plan::in_rows(&problem.clone().with_distinct(false));
        let estimate = Estimate::rough(&plan, cancel)?;
        if estimate.fillings() == 0.0 {
            return Ok(None);
        }
        let pairing = Pairing::new(problem);
        let slots =
            problem.numbers.as_slice().iter().map(|&number| pairing.candidates(number).len());
        let steps = steps(&plan, slots.max().unwrap_or(0));
        // Cell by cell, since the slots and the fillings can each be past what a float holds.
        let shares = steps.iter().zip(&estimate.branching);
        let tries: f64 = shares.map(|(step, children)| step.slots as f64 / children).product();
        let nanoseconds = TRY_COST * (tries + steps.len() as f64);
        Ok(Some(Self { nanoseconds, steps, problem: problem.clone(), pairing }))
    }

    pub fn draw(&self, dice: &mut Dice, cancel: &Cancel) -> Result<Vec<u32>> {
        let mut drawn = vec![0; self.steps.len()];
        let mut filling = drawn.clone();
        while self.try_once(dice, &mut drawn, &mut filling).is_none() {
            cancel.check()?;
        }
        // Every class has as many fillings, so its smallest is as likely as any other's.
        Ok(if self.problem.distinct { self.problem.smallest_image(&filling) } else { filling })
    }

    /// Fills `drawn` in the order of the steps, and `filling` in that of the cells.
    fn try_once(&self, dice: &mut Dice, drawn: &mut [u32], filling: &mut [u32]) -> Option<()> {
        for (nth, CellDraw { cell, slots, source, beside }) in self.steps.iter().enumerate() {
            let slot = dice.below(*slots);
            let number = match source {
                Source::Among(numbers) => numbers[slot],
                Source::PartnerOf(other) => self.pairing.candidates(filling[*other]).get(slot)?,
            };
            let suits = |&other: &usize| self.pairing.meet(filling[other], number);
            if !beside.iter().all(suits) || drawn[..nth].contains(&number) {
                return None;
            }
            (drawn[nth], filling[*cell]) = (number, number);
        }
        Some(())
    }
}

/// The pins, and then always the cell with the most neighbours so far, so that bad tries end early.
fn steps(plan: &Plan, most_partners: usize) -> Vec<CellDraw> {
    let Problem { board, numbers, pins, .. } = &plan.problem;
    let (mut steps, mut is_placed) = (Vec::new(), vec![false; board.cells()]);
    loop {
        let placed_beside = |cell| board.neighbours(cell).filter(|&other| is_placed[other]);
        let open = (0..board.cells()).rev().filter(|&cell| !is_placed[cell]);
        let urgency = |cell: &usize| (pins.contains_key(cell), placed_beside(*cell).count());
        let Some(cell) = open.max_by_key(urgency) else { return steps };
        let mut beside: Vec<_> = placed_beside(cell).collect();
        let ranks = mask::numbers(&plan.domains[cell * plan.words..][..plan.words]);
        let numbers: Vec<_> = ranks.map(|rank| numbers.at(rank)).collect();
        let is_narrow = pins.contains_key(&cell) || numbers.len() <= most_partners;
        let (slots, source) = match beside.pop_if(|_| !is_narrow) {
            Some(other) => (most_partners, Source::PartnerOf(other)),
            None => (numbers.len(), Source::Among(numbers)),
        };
        steps.push(CellDraw { cell, slots, source, beside });
        is_placed[cell] = true;
    }
}
