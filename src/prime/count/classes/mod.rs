//! Counts a board of all its numbers by classes of numbers. See `docs/prime-methods.md`.
//!
//! With prime sums, few ways to lay the remainders modulo 6 use them all alike. `circle` finds such
//! classes, `maps` goes through the ways to lay them, and `trace` counts the fillings of each.

mod circle;
mod maps;
mod trace;

use super::offer::{Offer, Way};
use super::small::Small;
use super::terms::{Terms, Worker};
use super::{Query, survey};
use crate::{Cancel, Isa, Result};
use circle::Circle;
use maps::Maps;
use trace::{Trace, Tracer};

/// The remainders by each of these are tried as classes.
const MODULI: std::ops::RangeInclusive<u32> = 2..=12;
/// A count has at least so many tasks, where there are as many maps.
const TASKS: usize = 4096;
/// About the nanoseconds of a node of the tree of maps; and of a map for each order of a class, and
/// for each product of two classes' orders and the first one's.
const NODE_COST: f64 = 15.0;
const ORDER_COST: f64 = 20.0;
const PRODUCT_COST: f64 = 0.0017;

struct Classes {
    small: Small,
    circle: Circle,
    maps: Maps,
    /// The start of each task's maps.
    starts: Vec<Vec<u8>>,
    nanoseconds: f64,
    divisor: u128,
}

pub(super) fn offer(query: Query, to_beat: f64, cancel: &Cancel) -> Result<Offer> {
    let (small, divisor) = match query.small() {
        Ok(small) => small,
        Err(why) => return Ok(query.decline(&format!("classes {why}"))),
    };
    let planning = survey::NANOSECONDS_PER_LEVEL * small.around.len() as f64;
    if planning > to_beat {
        return Ok(Offer::Slower);
    }
    let numbers = query.problem.numbers.as_slice();
    let circles = MODULI.map(|modulus| {
        let class = |remainder| {
            (0..)
                .zip(numbers)
                .map(|(at, number)| u64::from(number % modulus == remainder) << at)
                .sum()
        };
        Circle::new(&small.partners, (0..modulus).map(class).collect())
    });
    // The more fillings a map can stand for, the fewer maps there are.
    let orders =
        |circle: &Circle| Vec::from_iter(circle.classes.iter().flat_map(|&it| circle::orders(it)));
    let Some(circle) = circles.max_by_key(|circle| orders(circle).iter().product::<u64>()) else {
        return Ok(Offer::Slower);
    };
    cancel.check()?;
    let maps = Maps::new(&small, &circle);
    let nodes = survey::nodes(small.around.len(), |start| maps.choices(start));
    let sizes = Vec::from_iter(orders(&circle)[..circle.len].iter().map(|&orders| orders as f64));
    let products: f64 = sizes.windows(2).map(|two| sizes[0].max(32.0) * two[0] * two[1]).sum();
    let each = 1e3 + ORDER_COST * sizes.iter().sum::<f64>() + PRODUCT_COST * products;
    // Where the whole sample has died out, the last level that had nodes is taken to halve each time.
    let whole = nodes.iter().fold(0.0, |last, &nodes| if nodes > 0.0 { nodes } else { last / 2.0 });
    let traced = whole / small.symmetries.len() as f64;
    let nanoseconds = planning + NODE_COST * nodes.iter().sum::<f64>() + each * traced;
    if nanoseconds > to_beat {
        return Ok(Offer::Slower);
    }
    let classes = Classes { starts: maps.starts(TASKS), small, circle, maps, nanoseconds, divisor };
    Ok(Offer::Made(nanoseconds, Way::Terms(Box::new(classes))))
}

impl Terms for Classes {
    fn tasks(&self) -> usize {
        self.starts.len()
    }

    fn nanoseconds_before(&self, task: usize) -> f64 {
        self.nanoseconds * task as f64 / self.starts.len().max(1) as f64
    }

    fn divisor(&self) -> u128 {
        self.divisor
    }

    fn fingerprint(&self) -> u32 {
        crc32fast::hash(format!("{:?} {}", self.circle.classes, self.starts.len()).as_bytes())
    }

    fn worker(&self, isa: Isa, _: usize) -> Worker<'_> {
        let mut tracer = Tracer::new(&self.small, &self.circle);
        Box::new(move |task, sums, cancel| {
            let start =
                &self.starts[survey::scattered(task as u64, self.starts.len() as u64) as usize];
            self.maps.for_each(start, cancel, &mut |map, alike| {
                sums[0] +=
                    i128::from(alike) * i128::from(isa.run(Trace { tracer: &mut tracer, map }));
            })
        })
    }
}

#[cfg(test)]
mod tests;
