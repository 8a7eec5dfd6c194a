//! One way to lay the two sides of the numbers on the board, and its sets of leading numbers.

use super::cut::image;
use super::half::{Half, MOST_LINKS, PILE_BITS, Piles, SET_BITS, Sides};
use super::join::{Buckets, Join};
use crate::bits::bits;
use crate::prime::count::sets::{choose, with_rank};
use crate::prime::count::small::{Small, side};
use crate::prime::count::survey;
use crate::{Cancel, Isa, Result};

/// About the nanoseconds of a lead's number, of starting on the followers, of a filling, of a bucket
/// and of a pair of fillings.
const LEAD_COST: f64 = 12.0;
const FOLLOW_COST: f64 = 150.0;
const FILLING_COST: f64 = 9.0;
const BUCKET_COST: f64 = 4.0;
const PAIR_COST: f64 = 0.012;

pub(super) struct Case {
    sides: Sides,
    halves: [Half; 2],
    /// For each link across the cut, the side of its cell in each half.
    links: Vec<[usize; 2]>,
    /// Whether a symmetry swaps the halves, so that the first leading number may stay in the first.
    is_mirrored: bool,
    /// How many cases this one stands for.
    weight: u128,
}

/// One worker's room.
#[derive(Default)]
pub(super) struct Scratch([Piles; 2], [Buckets; 2]);

/// The cases whose counts add up to the board's, or why it cannot be counted with this `first` half.
pub(super) fn cases(small: &Small, first: u64) -> Result<Vec<Case>, String> {
    let (all, mut links) = (small.all(), Vec::new());
    for cell in bits(first) {
        links.extend(bits(small.around[cell] & !first).map(|other| [cell, other]));
    }
    if links.len() > MOST_LINKS {
        let found = links.len();
        return Err(format!("take up to {MOST_LINKS} links across the cut, and there are {found}"));
    }
    let grow = |cells: u64, _| bits(cells).fold(cells, |all, cell| all | small.around[cell]);
    let is_connected = small.around.iter().fold(1, grow) == all;
    let (leading, choices) = match (side(&small.partners), side(&small.around)) {
        (Some(numbers), Some(cells)) if is_connected => (numbers, vec![cells, all ^ cells]),
        _ => (all, vec![all]),
    };
    if leading.count_ones() > 32 || (all ^ leading).count_ones() as usize > SET_BITS {
        return Err("take up to 32 cells, or 40 if two classes of numbers take turns".to_owned());
    }
    let is_alike = small.symmetries.iter().any(|it| image(choices[0], it) != choices[0]);
    let case = |&leads: &u64| {
        let sides = Sides::new(small, leading);
        let half = |nth: usize| {
            let ends: Vec<_> = links.iter().map(|link| link[nth]).collect();
            Half::new(small, &sides, [first, all ^ first][nth], leads, &ends)
        };
        let swaps = |it: &Vec<usize>| image(leads, it) == leads && image(first, it) == all ^ first;
        let is_mirrored = small.symmetries.iter().any(swaps);
        Case {
            halves: [half(0), half(1)],
            links: links.iter().map(|ends| ends.map(|end| (!leads >> end & 1) as usize)).collect(),
            weight: 1 << (u32::from(is_alike) + u32::from(is_mirrored)),
            is_mirrored,
            sides,
        }
    };
    let choices = choices[..if is_alike { 1 } else { choices.len() }].iter();
    Ok(choices.filter(|leads| leads.count_ones() == leading.count_ones()).map(case).collect())
}

impl Case {
    /// How many sets of numbers the first half's leads may hold.
    pub fn sets(&self) -> u64 {
        let fixed = usize::from(self.is_mirrored);
        choose(self.sides.size(0) - fixed, self.halves[0].leads - fixed)
    }

    /// About the nanoseconds of an average set, and its fillings of both halves.
    pub fn estimate(&self) -> (f64, f64) {
        let (sides, numbers) = (&self.sides, self.sides.size(0));
        let (sets, mut nanoseconds) = (choose(numbers, self.halves[0].leads) as f64, 0.0);
        let fillings = self.halves.each_ref().map(|half| {
            let nodes = survey::nodes(half.len(), |start| half.choices(sides, start));
            for (placed, nodes) in (1..=half.leads).zip(&nodes) {
                let repeats = choose(numbers - placed, half.leads - placed) as f64;
                let follows = placed == half.leads && half.len() > placed;
                nanoseconds +=
                    nodes * repeats * if follows { FOLLOW_COST } else { LEAD_COST } / sets;
            }
            nodes.last().map_or(1.0, |all| all / sets)
        });
        let followers = self.halves[0].len() - self.halves[0].leads;
        let pairs = fillings[0] * fillings[1] / choose(sides.size(1), followers) as f64;
        let buckets = f64::from(1 << sides.size(1).max(PILE_BITS));
        let fillings = fillings[0] + fillings[1];
        let rest = FILLING_COST * fillings + BUCKET_COST * buckets + PAIR_COST * pairs;
        (nanoseconds + rest, fillings)
    }

    /// The fillings with the `nth` set. `None` if the halves have more than `room` fillings.
    pub fn count(
        &self,
        nth: u64,
        room: i64,
        Scratch(piles, buckets): &mut Scratch,
        isa: Isa,
        cancel: &Cancel,
    ) -> Result<Option<u128>> {
        let (Self { sides, halves, links, .. }, fixed) = (self, u32::from(self.is_mirrored));
        let rank = survey::scattered(nth, self.sets());
        let leading = (with_rank(halves[0].leads - fixed as usize, rank) as u32) << fixed | fixed;
        let sets = [(leading, 0), (leading ^ sides.all(0), sides.all(1))];
        if !halves[0].admits(sets[0].0) || !halves[1].admits(sets[1].0) {
            return Ok(Some(0));
        }
        let mut left = room;
        for ((half, piles), sets) in halves.iter().zip(piles.iter_mut()).zip(sets) {
            piles.piles.iter_mut().for_each(Vec::clear);
            piles.room = left;
            half.fill(sides, sets, piles, cancel)?;
            if piles.room < 0 || piles.room == left {
                return Ok((piles.room == left).then_some(0));
            }
            left = piles.room;
        }
        let mut pairs = 0;
        for pile in 0..1 << PILE_BITS {
            if piles.iter().all(|piles| !piles.piles[pile].is_empty()) {
                for (buckets, piles) in buckets.iter_mut().zip(piles.iter_mut()) {
                    buckets.take(&mut piles.piles[pile], sides.size(1));
                }
                pairs += isa.run(Join { sides, links, leading, pile, buckets, cancel })?;
            }
        }
        Ok(Some(self.weight * pairs))
    }
}
