//! The solutions that a search has found.

/// A search may start again while it has found no more than this, since it must then know them again.
const MOST_TO_RECOGNISE: u64 = 8;

#[derive(Default)]
pub(super) struct Found {
    cells: usize,
    limit: u64,
    /// How many are kept.
    keeps: u64,
    /// Whether all are kept for now, since the search is about to start again.
    keeps_all: bool,
    pub count: u64,
    /// The first ones, each as a digit for each cell.
    pub solutions: Vec<u8>,
    /// How much of them was found before the search last started again.
    earlier: usize,
}

impl Found {
    /// Forgets all, for a search that stops at the `limit` and `keeps` at least so many.
    pub fn begin(&mut self, cells: usize, limit: u64, keeps: u64) {
        self.solutions.clear();
        (self.cells, self.limit, self.keeps) = (cells, limit, keeps.max(MOST_TO_RECOGNISE));
        (self.count, self.earlier, self.keeps_all) = (0, 0, false);
    }

    pub fn has_enough(&self) -> bool {
        self.count >= self.limit
    }

    fn keeps_the_next(&self) -> bool {
        self.count < self.keeps || self.keeps_all
    }

    /// Whether a solution adds 1 to the count and nothing else, whichever it is.
    pub fn only_counts(&self) -> bool {
        self.earlier == 0 && !self.keeps_the_next()
    }

    pub fn may_restart(&self) -> bool {
        self.count <= MOST_TO_RECOGNISE
    }

    /// Other workers may still find some before they learn of a restart.
    pub fn keep_all_until_restart(&mut self) {
        self.keeps_all = true;
    }

    /// All solutions so far must have been kept.
    pub fn restart(&mut self) {
        (self.earlier, self.keeps_all) = (self.solutions.len(), false);
    }

    /// Takes a node with one candidate in each cell, unless it is an earlier one.
    pub fn add(&mut self, masks: &[u16]) {
        let digits = || masks.iter().map(|mask| mask.trailing_zeros() as u8 + 1);
        let mut earlier = self.solutions[..self.earlier].chunks(self.cells);
        if earlier.any(|earlier| digits().eq(earlier.iter().copied())) {
            return;
        }
        if self.keeps_the_next() {
            self.solutions.extend(digits());
        }
        self.count += 1;
    }
}
