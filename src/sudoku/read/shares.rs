//! Thresholds that are shares of a whole. They keep a few damaged parts from deciding anything.

/// Whether `part` is more than half of `whole`.
pub(super) fn is_most(part: usize, whole: usize) -> bool {
    part * 2 > whole
}

/// Whether `part` is half of `whole` or more.
pub(super) fn is_half(part: usize, whole: usize) -> bool {
    part * 2 >= whole
}

/// Spaced cells were a grid if no more than about a row of them is lost.
pub(super) const KEPT_CELLS: Share = Share(7, 8);

/// A fraction, as a threshold.
#[derive(Clone, Copy)]
pub(super) struct Share(pub usize, pub usize);

impl Share {
    /// It is rounded down.
    pub fn of(self, whole: usize) -> usize {
        whole * self.0 / self.1
    }

    pub fn is_reached(self, part: usize, whole: usize) -> bool {
        part * self.1 >= whole * self.0
    }
}
