//! Sums that the rules imply: the rule of 45.
//!
//! Some whole units add up to a known number. Take away the cages that lie inside them, or nearly
//! so, and the few cells that are left, inside and outside, have a known sum too.

use hashbrown::HashSet;

use super::board::is_single;
use super::cells::CellSet;
use super::model::{Model, Terms};
use crate::bits::bits;

/// The most open cells in a derived sum. Longer ones seldom strike anything, and take longest.
const MOST_CELLS: usize = 6; // knob
/// The same for the cells that are left of one unit, which all differ.
const MOST_CELLS_OF_A_UNIT: usize = 7; // knob
/// The most boxes or regions that are taken together.
const MOST_REGIONS: usize = 4; // knob
const MODES: usize = 3; // knob

/// Which units are taken together. Most puzzles are solved before the last is tried.
#[derive(Clone, Copy)]
pub(super) enum Areas {
    Units,
    Lines,
    Regions,
}

impl Areas {
    pub const ALL: [Self; 3] = [Self::Units, Self::Lines, Self::Regions];
}

/// The open cells of the sums that there are.
pub(super) type Known = HashSet<CellSet>;

/// Adds the sums over these `areas` that are short under these `masks`. They hold only under those.
pub(super) fn derive(model: &mut Model, masks: &[u16], areas: Areas, known: &mut Known) {
    let open: CellSet =
        (0..masks.len()).filter(|&cell| !is_single(masks[cell])).map(|cell| cell as u8).collect();
    let cages: Vec<_> =
        model.totals.iter().copied().filter(|(cells, _)| cells.meets(open)).collect();
    known.extend(cages.iter().map(|&(cells, _)| cells & open));
    // For each unit, the open cells that it has of each cage.
    let (side, units) = (model.side(), model.units.len());
    let (mut shares, mut sizes) = (vec![0u8; units * cages.len()], Vec::with_capacity(cages.len()));
    for (cage, &(cells, _)) in cages.iter().enumerate() {
        sizes.push((cells & open).len().min(u8::MAX.into()) as u8);
        for cell in (cells & open).iter() {
            let watchers =
                model.watchers[usize::from(cell) * model.words..].iter().take(units.div_ceil(64));
            for (word, &checks) in watchers.enumerate() {
                let own = bits(checks).map(|bit| word * 64 + bit).take_while(|&unit| unit < units);
                own.for_each(|unit| shares[unit * cages.len() + cage] += 1);
            }
        }
    }
    let open_in: Vec<_> = model.units.iter().map(|&unit| (unit & open).len() as i32).collect();
    let mut within = vec![0u8; cages.len()];
    for (first, members) in unions(model, areas) {
        let members = || bits(members).map(|bit| first + bit);
        within.fill(0);
        for unit in members() {
            within
                .iter_mut()
                .zip(&shares[unit * cages.len()..])
                .for_each(|(all, own)| *all = all.saturating_add(*own));
        }
        let (size, mut last) = (members().map(|unit| open_in[unit]).sum::<i32>(), 0);
        // The cages that are taken lie wholly inside, mostly inside, or partly.
        for mode in 0..MODES {
            let is_taken = |within: u8, size: u8| within > [size - 1, size / 2, 0][mode];
            let gain = |(&within, &size): (&u8, &u8)| {
                if is_taken(within, size) { 2 * i16::from(within) - i16::from(size) } else { 0 }
            };
            let gain = within.iter().zip(&sizes).map(gain).fold(0, i16::wrapping_add);
            let most = if mode == 0 && matches!(areas, Areas::Units) {
                MOST_CELLS_OF_A_UNIT
            } else {
                MOST_CELLS
            };
            if std::mem::replace(&mut last, gain) == gain || size - i32::from(gain) > most as i32 {
                continue;
            }
            let area = members().fold(CellSet::default(), |area, unit| area | model.units[unit]);
            let (mut taken, mut total) =
                (CellSet::default(), (members().count() * side * (side + 1) / 2) as i32);
            for (cage, &(cells, sum)) in cages.iter().enumerate() {
                if is_taken(within[cage], sizes[cage]) && !taken.meets(cells) {
                    (taken, total) = (taken | cells, total - sum);
                }
            }
            let left = area ^ taken;
            if (left & open).len() > most || known.contains(&(left & open)) {
                continue;
            }
            let mut terms = Terms::new();
            for (cell, weight) in
                left.iter().map(|cell| (cell, if area.has(cell) { 1 } else { -1 }))
            {
                if open.has(cell) {
                    terms.push((cell, weight));
                } else {
                    total -= weight * (masks[usize::from(cell)].trailing_zeros() as i32 + 1);
                }
            }
            if !terms.is_empty() || total != 0 {
                known.insert(left & open);
                model.add_derived(terms, total);
            }
        }
    }
}

/// Each area as a unit, and a bit for each of its units from that one on. They never overlap.
fn unions(model: &Model, areas: Areas) -> Vec<(usize, u32)> {
    let side = model.side();
    match areas {
        Areas::Units => (0..model.units.len()).map(|unit| (unit, 1)).collect(),
        Areas::Lines => {
            let from = |first: usize| {
                (2..=side - first % side).map(move |count| (first, (1 << count) - 1))
            };
            (0..2 * side).flat_map(from).collect()
        }
        Areas::Regions => {
            let regions = &model.units[2 * side..][..model.regions];
            let borders = |region: &CellSet| {
                let right = region
                    .iter()
                    .filter(|&cell| usize::from(cell) % side + 1 < side)
                    .map(|cell| cell + 1);
                right
                    .chain(region.iter().filter_map(|cell| cell.checked_add(side as u8)))
                    .collect::<CellSet>()
            };
            let borders: Vec<_> = regions.iter().map(borders).collect();
            let touch = |a: usize, b: usize| {
                u32::from(borders[a].meets(regions[b]) || borders[b].meets(regions[a]))
            };
            let neighbours: Vec<u32> = (0..regions.len())
                .map(|a| (0..regions.len()).map(|b| touch(a, b) << b).sum())
                .collect();
            let (mut all, mut latest) =
                (Vec::new(), (0..regions.len()).map(|region| 1u32 << region).collect::<Vec<_>>());
            for _ in 1..MOST_REGIONS {
                let around = |union: u32| {
                    bits(union).fold(0, |around, region| around | neighbours[region]) & !union
                };
                latest = latest
                    .iter()
                    .flat_map(|&union| bits(around(union)).map(move |region| union | 1 << region))
                    .collect();
                latest.sort_unstable();
                latest.dedup();
                all.extend(latest.iter().map(|&union| (2 * side, union)));
            }
            all
        }
    }
}
