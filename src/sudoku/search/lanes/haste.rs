//! Tells when deduction is not worth waiting for.
//!
//! Where solutions are plenty, most guesses are right, and a lane gets on faster if it guesses in every
//! round. Where a puzzle has one solution, that multiplies the guesses.

/// Haste pays while there are fewer dead ends than this for each solution past a puzzle's first.
const DEAD_ENDS_PER_SOLUTION: u32 = 4;

/// Recent events, which fade by an eighth each round.
#[derive(Default)]
pub(super) struct Haste {
    dead_ends: u32,
    further_solutions: u32,
}

impl Haste {
    #[inline(always)]
    pub fn pays(&self) -> bool {
        self.dead_ends < DEAD_ENDS_PER_SOLUTION * self.further_solutions
    }

    #[inline(always)]
    pub fn note_round(&mut self, dead_ends: usize, further_solutions: usize) {
        let fade = |recent: u32, new: usize| recent - recent.div_ceil(8) + 8 * new as u32;
        self.dead_ends = fade(self.dead_ends, dead_ends);
        self.further_solutions = fade(self.further_solutions, further_solutions);
    }
}
