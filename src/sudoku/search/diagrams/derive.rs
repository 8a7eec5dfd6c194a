//! Sums that the rules imply: the rule of 45.
//!
//! Some whole units add up to a known number. Take away the cages that lie inside them, or nearly
//! so, and the few cells that are left, inside and outside, have a known sum too.

use hashbrown::HashSet;

use super::board::is_single;
use super::cells::CellSet;
use super::model::Model;
use super::terms::Terms;
use crate::bits::bits;

/// The most open cells that may be left of one unit. They all differ, so they are cheap.
const MOST_CELLS_OF_A_UNIT: i32 = 7;
/// A sum may be this many times as long if its digits are extreme: if their mean is off the middle
/// by a fifth of the side.
const LONGER_IF_EXTREME: i32 = 3;
/// Sums of at least so many cells are joined, up to so many at a time.
const FEWEST_TO_JOIN: usize = 6;
const MOST_JOINED: usize = 4;
/// The most boxes or regions that are taken together.
const MOST_REGIONS: usize = 4;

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

/// The open cells of some with a known total.
#[derive(Clone, Copy)]
struct Open {
    cells: CellSet,
    size: i32,
    total: i32,
}

impl Open {
    /// Twice what the total is above that of so many average digits.
    fn tilt(&self, side: usize) -> i32 {
        2 * self.total - self.size * (side as i32 + 1)
    }
}

/// Adds the sums over these `areas` that are worth it under these `masks`, and hold only under those:
/// the ones with at most `longest` open cells, and longer ones whose total is extreme.
pub(super) fn derive(
    model: &mut Model,
    masks: &[u16],
    areas: Areas,
    longest: i32,
    known: &mut Known,
) {
    let (side, all) = (model.side(), (0..masks.len()).map(|cell| cell as u8));
    let open: CellSet = all.filter(|&cell| !is_single(masks[usize::from(cell)])).collect();
    let open_of = |cells: CellSet, total: i32| {
        let placed = (cells ^ (cells & open))
            .iter()
            .map(|cell| masks[usize::from(cell)].trailing_zeros() as i32 + 1);
        Open {
            cells: cells & open,
            size: (cells & open).len() as i32,
            total: total - placed.sum::<i32>(),
        }
    };
    let units: Vec<_> =
        model.units.iter().map(|&cells| open_of(cells, (side * (side + 1) / 2) as i32)).collect();
    let cages: Vec<_> = model
        .totals
        .iter()
        .map(|&(cells, total)| open_of(cells, total))
        .filter(|cage| cage.size > 0)
        .collect();
    known.extend(cages.iter().map(|cage| cage.cells));
    // For each unit, how many cells it has of each cage.
    let share = |unit: &Open, cage: &Open| {
        if unit.cells.meets(cage.cells) { (unit.cells & cage.cells).len() as i32 } else { 0 }
    };
    let shares: Vec<_> =
        units.iter().flat_map(|unit| cages.iter().map(|cage| share(unit, cage))).collect();
    let (sizes, tilts): (Vec<_>, Vec<_>) =
        cages.iter().map(|cage| (cage.size, cage.tilt(side))).unzip();
    let mut within = vec![0; cages.len()];
    for (first, members) in unions(model, areas) {
        let mut area = Open { cells: CellSet::default(), size: 0, total: 0 };
        within.fill(0);
        for (unit, own) in bits(members).map(|bit| (first + bit, units[first + bit])) {
            area = Open {
                cells: area.cells | own.cells,
                size: area.size + own.size,
                total: area.total + own.total,
            };
            within.iter_mut().zip(&shares[unit * cages.len()..]).for_each(|(all, own)| *all += own);
        }
        // A cage is taken if it lies wholly inside; then if most of it does; then if any.
        let mut last_size = area.size;
        for (wholes, halves) in [(-1, 0), (0, -1), (0, 0)] {
            let is_taken =
                |within: i32, size: i32| within > ((size - 1) & wholes | (size >> 1) & halves);
            let most = if wholes != 0 && matches!(areas, Areas::Units) {
                MOST_CELLS_OF_A_UNIT
            } else {
                longest
            };
            let is_worth = |size: i32, tilt: i32| {
                size <= most
                    || size <= LONGER_IF_EXTREME * longest
                        && 5 * tilt.abs() > 2 * size * side as i32
            };
            // What would be left if no cages overlapped. It is quick to find, and rules most out.
            let (mut size, mut tilt) = (area.size, area.tilt(side));
            for ((&within, &own), &own_tilt) in within.iter().zip(&sizes).zip(&tilts) {
                let taken = -i32::from(is_taken(within, own));
                (size, tilt) = (size + ((own - 2 * within) & taken), tilt - (own_tilt & taken));
            }
            if std::mem::replace(&mut last_size, size) == size || !is_worth(size, tilt) {
                continue;
            }
            let (mut taken, mut total) = (CellSet::default(), area.total);
            for (cage, _) in
                cages.iter().zip(&within).filter(|(cage, within)| is_taken(**within, cage.size))
            {
                if !taken.meets(cage.cells) {
                    (taken, total) = (taken | cage.cells, total - cage.total);
                }
            }
            let left = area.cells ^ taken;
            if left.len() as i32 <= size.max(most)
                && (left.meets(open) || total != 0)
                && known.insert(left)
            {
                model.add_derived(
                    left.iter()
                        .map(|cell| (cell, if area.cells.has(cell) { 1 } else { -1 }))
                        .collect(),
                    total,
                );
            }
        }
    }
}

/// Adds the sums of long sums, where their cells see each other so much that the total is nearer to
/// an extreme, for their number, than that of any part. Little killers side by side are like that.
pub(super) fn join_sums(model: &mut Model) {
    let terms = |cells: CellSet| cells.iter().map(|cell| (cell, 1)).collect::<Terms>();
    let is_long = |(cells, _): &(CellSet, i32)| cells.len() >= FEWEST_TO_JOIN;
    let with_slack = |model: &Model, (cells, total)| {
        (100 * model.slack(terms(cells), total) / cells.len() as i32, cells, total)
    };
    let long: Vec<_> = model
        .totals
        .iter()
        .copied()
        .filter(is_long)
        .take(32)
        .map(|sum| with_slack(model, sum))
        .collect();
    let mut known = Known::new();
    for &(mut tightest, mut cells, mut total) in &long {
        for _ in 1..MOST_JOINED {
            let apart = long.iter().filter(|other| !other.1.meets(cells));
            let joined = apart
                .map(|&(own, more, sum)| (with_slack(model, (cells | more, total + sum)), own));
            let Some(((slack, all, sum), own)) = joined.min_by_key(|((slack, ..), _)| *slack)
            else {
                break;
            };
            (cells, total, tightest) = (all, sum, tightest.min(own));
            if 4 * slack < 3 * tightest && known.insert(cells) {
                model.add_derived(terms(cells), total);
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
