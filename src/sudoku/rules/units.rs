//! The groups of cells that hold every symbol once.

use std::collections::BTreeSet;

use super::{Rules, Variant};
use crate::sudoku::size::Size;

/// Where there are only units, every cell lies in a row, a column, and a box or a region.
pub(crate) const COMMON_UNITS: usize = 3;

/// A group of cells that must hold every symbol once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    /// Such as `row` or `window`.
    pub kind: &'static str,
    /// Among those of its kind, from 1.
    pub number: usize,
    /// In rising order.
    pub cells: Vec<usize>,
}

impl Rules {
    /// The box or the region that holds `cell`, from 0. Without either, its row.
    pub(crate) fn region_of(&self, size: Size, cell: usize) -> usize {
        match &self.regions {
            Some(map) => map.of(cell),
            None if self.is_latin => cell / size.side(),
            None => size.box_of(cell),
        }
    }

    /// The rows, the columns, the boxes or regions if there are any, and then the variants' own
    /// units. `size` must have passed [`check`](Self::check).
    pub(crate) fn units(&self, size: Size) -> Vec<Unit> {
        let (side, mut units) = (size.side(), Vec::with_capacity(COMMON_UNITS * size.side()));
        // Adds the units with these numbers. `number_at` a row and a column may be none of them.
        let mut add = |kind,
                       numbers: std::ops::Range<usize>,
                       number_at: &dyn Fn(usize, usize) -> usize| {
            let first = units.len();
            let empty = |index| Unit { kind, number: index + 1, cells: Vec::with_capacity(side) };
            units.extend(numbers.map(empty));
            for (row, column) in
                (0..side).flat_map(|row| (0..side).map(move |column| (row, column)))
            {
                if let Some(unit) = units[first..].get_mut(number_at(row, column)) {
                    unit.cells.push(row * side + column);
                }
            }
        };
        add("row", 0..side, &|row, _| row);
        add("column", 0..side, &|_, column| column);
        if !self.is_latin {
            let kind = if self.regions.is_some() { "region" } else { "box" };
            add(kind, 0..side, &|row, column| self.region_of(size, row * side + column));
        }
        if self.has(Variant::Diagonal) {
            add("diagonal", 0..1, &|row, column| row.abs_diff(column));
            add("diagonal", 1..2, &|row, column| (row + column).abs_diff(side - 1));
        }
        if self.has(Variant::Windoku) {
            let across = side.isqrt() - 1;
            add("window", 0..across * across, &|row, column| match window_of(side, column) {
                window if window < across => window_of(side, row) * across + window,
                _ => side,
            });
        }
        if let Some((high, wide)) = size.boxes().filter(|_| self.has(Variant::Disjoint)) {
            add("disjoint group", 0..side, &|row, column| row % high * wide + column % wide);
        }
        units
    }

    /// For each cell, the others that share a unit with it, in rising order.
    pub(crate) fn peers(&self, size: Size) -> Vec<Vec<usize>> {
        let mut peers = vec![BTreeSet::new(); size.cells()];
        for Unit { cells, .. } in self.units(size) {
            for &cell in &cells {
                peers[cell].extend(cells.iter().copied().filter(|&other| other != cell));
            }
        }
        peers.into_iter().map(Vec::from_iter).collect()
    }

    /// Further groups that must hold every symbol once, though no rule names them. In windoku, a
    /// row of windows leaves one of each symbol for the cells between them, and so on.
    pub(crate) fn implied_units(&self, size: Size) -> Vec<Unit> {
        let (side, root) = (size.side(), size.side().isqrt());
        let between = (0..side).filter(|index| (index / root).max(index % root) == root - 1);
        let unit = |index| {
            let of = |cell| window_of(side, cell / side) * root + window_of(side, cell % side);
            let cells = (0..size.cells()).filter(|&cell| of(cell) == index).collect();
            Unit { kind: "gap", number: index + 1, cells }
        };
        between.filter(|_| self.has(Variant::Windoku)).map(unit).collect()
    }
}

/// Which row of windows a row runs through, or one past the last if it runs between them.
/// Columns go likewise.
fn window_of(side: usize, line: usize) -> usize {
    let pitch = side.isqrt() + 1;
    if line.is_multiple_of(pitch) { pitch - 2 } else { line / pitch }
}
