//! Chooses which way round to take a grid, and the role of each stack.

use super::chute::{Chute, Indexed, ORDERS};
use super::product::{LANES, Product};
use super::table::Completions;
use crate::sudoku::Grid;
use crate::{Cancel, Result};

/// Nanoseconds of one core (Zen 3, AVX2) for all lanes of a step of the inner loop, of the end of a
/// group of such steps, and of an entry of a panel; and for an entry of a table.
const STEP_NANOS: f64 = 2.0;
const GROUP_NANOS: f64 = 10.0;
const PANEL_NANOS: f64 = 20.0;
const TABLE_NANOS: f64 = 5.0;
/// A sum in fewer parts counts as if it had this many: it would leave cores idle, and its bar coarse.
const FEWEST_PARTS: usize = 16;

pub(crate) struct Scheme {
    /// The chutes that become tables. They are the stacks, if the grid is better turned on its side.
    bands: [Indexed; 3],
    /// Which stacks are the outer, the inner and the wide one.
    roles: [usize; 3],
    /// In that order. The outer one has just a fit of each class.
    stacks: [Indexed; 3],
    /// The sizes of those classes.
    weights: Vec<u32>,
    /// The solutions that each counted one stands for, by swaps of lines without clues.
    pub symmetry: u128,
    /// Stands for the wide stack's fits and their order, and so for what a partial sum holds.
    pub fingerprint: u32,
}

impl Scheme {
    pub fn new(puzzle: &Grid) -> Self {
        let chutes = Chute::all_of(puzzle);
        let unused =
            (0..9).filter(|digit| !puzzle.0.contains(&(digit + 1))).map(|digit| 1 << digit).sum();
        let whole =
            chutes.each_ref().map(|side| side.each_ref().map(|chute| Indexed::of(&chute.fits)));
        let classes = chutes.each_ref().map(|side| {
            side.each_ref().map(|chute| {
                let (fits, sizes) = chute.classes(unused);
                (Indexed::of(&fits), sizes)
            })
        });
        let stacks = |side: usize, [outer, inner, wide]: [usize; 3]| {
            [&classes[side][outer].0, &whole[side][inner], &whole[side][wide]]
        };
        let options = (0..2).flat_map(|side| ORDERS.map(|roles| (side, roles)));
        let (side, roles) = options
            .min_by_key(|&(side, roles)| nanos(stacks(side, roles)) as u64)
            .expect("twelve options");

        let mut fingerprint = crc32fast::Hasher::new();
        fingerprint.update(&[side as u8, roles[2] as u8]);
        for split in chutes[side][roles[2]].fits.as_flattened() {
            fingerprint.update(&split.bits.to_le_bytes());
        }
        Self {
            bands: whole[1 - side].clone(),
            roles,
            stacks: stacks(side, roles).map(Indexed::clone),
            weights: classes[side][roles[0]].1.clone(),
            symmetry: chutes.as_flattened().iter().map(Chute::symmetry).product(),
            fingerprint: fingerprint.finalize(),
        }
    }

    /// Whether some band or stack cannot be filled, even by itself.
    pub fn is_empty(&self) -> bool {
        self.bands.iter().chain(&self.stacks).any(|chute| chute.fits.is_empty())
    }

    /// Roughly how long the count takes on one core.
    pub fn nanos(&self) -> f64 {
        nanos(self.stacks.each_ref())
    }

    pub(super) fn wide_fits(&self) -> &[[u16; 3]] {
        &self.stacks[2].fits
    }

    /// Makes the tables, for a scheme that is not empty.
    pub(super) fn tabulate(&self, cancel: &Cancel) -> Result<Product> {
        let table = |band: usize| {
            let columns = self.stacks.each_ref().map(|stack| &stack.partitions[band][..]);
            Completions::new(&self.bands[band], self.roles, columns, cancel)
        };
        let outer = self.stacks[0].fits.iter().copied().zip(self.weights.iter().copied()).collect();
        Ok(Product::new([table(0)?, table(1)?, table(2)?], outer, &self.stacks[1]))
    }
}

fn nanos([outer, inner, wide]: [&Indexed; 3]) -> f64 {
    let size = |stack: &Indexed, band: usize| stack.partitions[band].len() as f64;
    let panel = |band: usize| size(outer, band) * size(inner, band);
    let inner_loop = inner.fits.len() as f64 * STEP_NANOS + size(inner, 0) * GROUP_NANOS;
    let part = outer.fits.len() as f64 * inner_loop + (0..3).map(panel).sum::<f64>() * PANEL_NANOS;
    let entries: f64 = (0..3).map(|band| panel(band) * size(wide, band)).sum();
    wide.fits.len().div_ceil(LANES).max(FEWEST_PARTS) as f64 * part + entries * TABLE_NANOS
}
