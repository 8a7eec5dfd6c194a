//! Counts the ways to fill the last cells without visiting them.
//!
//! One to three cells that need only differ can be filled in a number of ways that follows from the
//! sizes of their candidate sets and of the overlaps, by inclusion and exclusion.

use super::finish::Finish;
use super::plan::MAX_TAIL;
use super::report::Report;
use super::{Plan, Walk};
use crate::Result;
use crate::prime::mask;
use crate::simd::Simd;

/// Counts a tail of `CELLS` cells.
pub(super) struct CountTail<const CELLS: usize> {
    /// The candidates of each cell of the tail, then a mask of all numbers.
    masks: Vec<u64>,
    /// Whether the level before the tail is taken along, in a tight loop.
    has_lead: bool,
    /// For each cell of the tail: all ones if it is no neighbour of that level.
    apart: [u64; CELLS],
}

impl<const CELLS: usize> CountTail<CELLS> {
    pub fn new(plan: &Plan, key: Option<usize>) -> Self {
        let tail = &plan.levels[plan.depth() - CELLS..];
        let lead = (plan.depth() - CELLS).checked_sub(1).filter(|lead| {
            let is_ordered = tail.iter().any(|t| t.above.contains(lead) || t.below.contains(lead));
            key != Some(*lead) && !is_ordered
        });
        let is_beside = |cell: usize| lead.is_some_and(|lead| tail[cell].beside.contains(&lead));
        let apart = std::array::from_fn(|cell| if is_beside(cell) { 0 } else { u64::MAX });
        Self { masks: vec![u64::MAX; (CELLS + 1) * plan.words], has_lead: lead.is_some(), apart }
    }

    /// The ways to fill the tail after a number with these `partners`, at this place in a mask.
    #[inline(always)]
    fn ways(&self, partners: &[u64], (taken_word, taken_bit): (usize, u64)) -> u64 {
        let words = partners.len();
        let masks = &self.masks[..CELLS * words];
        let [mut in_a, mut in_b, mut in_c, mut in_ab, mut in_ac, mut in_bc, mut in_abc] = [0; 7];
        for (word, partners) in partners.iter().enumerate() {
            let (free, mut sets) = (!if word == taken_word { taken_bit } else { 0 }, [0; MAX_TAIL]);
            for cell in 0..CELLS {
                sets[cell] = masks[cell * words + word] & (partners | self.apart[cell]) & free;
            }
            let [a, b, c] = sets;
            in_a += size(a);
            in_b += size(b);
            in_c += size(c);
            in_ab += size(a & b);
            in_ac += size(a & c);
            in_bc += size(b & c);
            in_abc += size(a & b & c);
        }
        match CELLS {
            1 => in_a,
            2 => in_a * in_b - in_ab,
            _ => (in_a * in_b - in_ab) * in_c + 2 * in_abc - in_ac * in_b - in_bc * in_a,
        }
    }
}

#[inline(always)]
fn size(set: u64) -> u64 {
    set.count_ones().into()
}

impl<const CELLS: usize> Finish for CountTail<CELLS> {
    fn cells(&self) -> usize {
        CELLS + usize::from(self.has_lead)
    }

    #[inline(always)]
    fn finish<S: Simd, const WORDS: usize>(
        &mut self,
        _: S,
        walk: &mut Walk<'_, WORDS>,
        report: &mut Report,
    ) -> Result<()> {
        let (plan, words) = (walk.plan, walk.words());
        if mask::is_empty(walk.untried()) {
            return Ok(());
        }
        if report.key == Some(walk.placed().len()) {
            // A board of one cell.
            mask::numbers(walk.untried()).for_each(|number| report.count(&[number], 1));
            return Ok(());
        }
        for cell in 0..CELLS {
            walk.candidates(plan.depth() - CELLS + cell, &mut self.masks[cell * words..]);
        }
        // Four cells of at most 65,535 different numbers stay within 64 bits.
        let mut ways = 0;
        if self.has_lead {
            for number in mask::numbers(walk.untried()) {
                ways += self.ways(plan.partners.of::<WORDS>(number), mask::place(number));
            }
            report.gathered.nodes += mask::len(walk.untried());
        } else {
            ways = self.ways(&self.masks[CELLS * words..][..words], (0, 0));
        }
        report.count(walk.placed(), ways);
        Ok(())
    }
}
