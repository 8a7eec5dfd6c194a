//! The order among cells that keeps one of the fillings that are alike.
//!
//! A part of a problem, with one more cell pinned, has to keep that order too.

use std::ops::RangeInclusive;

use super::Problem;
use super::symmetry::Symmetry;

impl Problem {
    /// The symmetries that keep the pins. Numbers differ, so these leave each pinned cell in place,
    /// and each makes another filling of any one.
    pub(super) fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        self.board.symmetries().filter(|it| self.pins.keys().all(|&cell| it.source(cell) == cell))
    }

    /// The smallest of the filling's images under those symmetries.
    pub(super) fn smallest_image(&self, filling: &[u32]) -> Vec<u32> {
        let image = |symmetry: Symmetry| symmetry.sources().map(|cell| filling[cell]);
        let smallest = self.symmetries().min_by(|&a, &b| image(a).cmp(image(b)));
        smallest.into_iter().flat_map(image).collect()
    }

    /// How many fillings each one that is kept stands for.
    pub(super) fn fillings_per_kept(&self) -> u128 {
        if self.distinct { self.symmetries().count() as u128 } else { 1 }
    }

    /// The same, if that holds for each number of the cell `by` alone. `None` if not, or if the
    /// problem orders its cells in a way that [`bounds`](Self::bounds) cannot tell.
    pub(super) fn fillings_per_kept_by(&self, by: Option<usize>) -> Option<u128> {
        let stays = |cell: usize| self.symmetries().all(|it| it.source(cell) == cell);
        let is_even = !self.rising.iter().any(|&pair| self.is_open(pair))
            && (!self.distinct || by.is_none_or(stays));
        is_even.then(|| self.fillings_per_kept())
    }

    /// Whether neither of two cells is pinned.
    pub(super) fn is_open(&self, (a, b): (usize, usize)) -> bool {
        !self.pins.contains_key(&a) && !self.pins.contains_key(&b)
    }

    /// The ranks that `cell` may hold, by its pin and by the pins that it must be above or below.
    pub(super) fn bounds(&self, cell: usize) -> RangeInclusive<u32> {
        let (mut least, mut most) = self.pins.get(&cell).map_or((1, self.max), |&pin| (pin, pin));
        for &(smaller, larger) in &self.rising {
            match (self.pins.get(&smaller), self.pins.get(&larger)) {
                (Some(pin), _) if larger == cell => least = least.max(pin + 1),
                (_, Some(pin)) if smaller == cell => most = most.min(pin - 1),
                _ => {}
            }
        }
        least..=most
    }

    /// Pairs of cells, earlier one first, whose numbers must rise.
    pub(super) fn rising_pairs(&self) -> Vec<(usize, usize)> {
        let of_symmetries = self.symmetries().take(if self.distinct { usize::MAX } else { 0 });
        first_moves(of_symmetries, self.rising.clone())
    }

    /// Those of this problem's fillings that have the number of this `rank` in `cell`. `None` against
    /// a pin.
    pub(super) fn narrowed(&self, cell: usize, rank: u32) -> Option<Self> {
        Self { rising: self.rising_pairs(), distinct: false, ..self.clone() }.pinned(cell, rank)
    }

    /// The same, but it stays distinct under the symmetries that are left. No symmetry may move a cell
    /// before `cell`, unless none moves `cell` itself.
    pub(super) fn narrowed_first(&self, cell: usize, rank: u32) -> Option<Self> {
        let mut rising = self.rising_pairs();
        rising.retain(|pair| pair.0 == cell || self.rising.contains(pair));
        Self { rising, ..self.clone() }.pinned(cell, rank)
    }

    fn pinned(self, cell: usize, rank: u32) -> Option<Self> {
        let (cell, number) = (self.board.shape.cell(cell), self.numbers.at(rank));
        self.with_pin(cell, number).ok()
    }

    /// A problem that keeps one of each set of fillings that are alike and agree in the cell
    /// `kept`, and how many each stands for.
    pub(super) fn folded(&self, kept: Option<usize>) -> (Self, u128) {
        if self.distinct || !self.rising.is_empty() {
            return (self.clone(), 1);
        }
        let symmetries =
            || self.symmetries().filter(|it| kept.is_none_or(|at| it.source(at) == at));
        let rising = first_moves(symmetries(), Vec::new());
        (Self { rising, ..self.clone() }, symmetries().count() as u128)
    }
}

/// Adds to `pairs` each symmetry's first moved cell, with the cell that it takes its number from.
///
/// A filling and its image first differ there. So the smallest of a class is the one whose numbers
/// rise along all these pairs.
fn first_moves(
    symmetries: impl Iterator<Item = Symmetry>,
    mut pairs: Vec<(usize, usize)>,
) -> Vec<(usize, usize)> {
    pairs
        .extend(symmetries.filter_map(|it| it.sources().enumerate().find(|(to, from)| to != from)));
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
