//! Counts 3×3 fillings by centre cell, without searching. `docs/prime-methods.md` derives it.
//!
//! The count for a centre is a sum over a few matrix products. The matrices of one centre differ
//! from those of the next by a row or a column, so the products are updated, not made anew.

mod bit_matrix;
pub(super) mod centres;
mod corner;
mod primes;
mod side;
mod start;
mod total;
mod window;

use super::Query;
use super::offer::{Offer, Way};
use crate::prime::{Method, Problem, Shape};
use crate::simd::{Kernel, Simd};
use crate::{Cancel, Error, Isa, Result};
use primes::Primes;
use window::Window;

/// The largest N. Up to it, a centre has at most 2,761 sides, so entries of M fit 16 bits and those
/// of U and P fit 31. The tightest is W, whose entries a test bounds below 2³¹ from the numbers of
/// prime pairs. Another test bounds every sum.
pub(crate) const MAX_N: u32 = 25_000;

/// The middle cell, in row order.
const CENTRE: usize = 4;

/// Why the formula cannot make a count at any N.
fn obstacle(Query { problem, by, .. }: Query) -> Option<&'static str> {
    if problem.shape() != Shape::THREE_BY_THREE || !problem.is_classic() || !problem.pins.is_empty()
    {
        return Some("the formula counts only 3x3 with prime sums of 1 to N and no pins");
    }
    by.filter(|&cell| cell != CENTRE).map(|_| "the formula splits its count only by r2c2")
}

pub(super) fn fits(query: Query) -> bool {
    matches!(query.problem.method, Method::Auto | Method::Formula)
        && obstacle(query).is_none()
        && query.problem.max <= MAX_N
}

/// Refuses an N past its limit, where any other method would take years.
pub(super) fn offer(query: Query, _: f64, _: &Cancel) -> Result<Offer> {
    let Problem { max, method, .. } = *query.problem;
    match obstacle(query) {
        Some(why) if method == Method::Formula => Ok(Offer::Unfit(why.to_owned())),
        Some(_) => Ok(Offer::Slower),
        None if max > MAX_N => Err(Error::refused(format!(
            "3x3 can be counted up to N = {MAX_N}, and {max} is past that; give a smaller `n`"
        ))),
        None => {
            let max = f64::from(max);
            Ok(Offer::Made(max * max * (30.0 + 0.02 * max), Way::Formula))
        }
    }
}

/// The formula for 3×3 grids of the numbers from 1 to some N.
pub(crate) struct Formula {
    primes: Primes,
}

/// One worker's matrices, as they stood for its last centre. It may serve any number of formulas.
#[derive(Default)]
pub(crate) struct Scratch(Window);

impl Formula {
    pub fn new(max: u32) -> Result<Self> {
        if max > MAX_N {
            return Err(Error::refused(format!(
                "the formula counts up to N = {MAX_N}, and {max} is past that; give a smaller `n`"
            )));
        }
        Ok(Self { primes: Primes::new(max as usize) })
    }

    /// The number of fillings with `centre` in the middle.
    ///
    /// Centres may come in any order, but the one after the last that `scratch` saw is by far the
    /// cheapest: a jump costs as much as the centres jumped over, up to about a fiftieth of all
    /// centres. So give each worker a stretch of centres in a row.
    pub fn count_centre(
        &self,
        centre: u32,
        scratch: &mut Scratch,
        isa: Isa,
        cancel: &Cancel,
    ) -> Result<u128> {
        isa.run(CountCentre { primes: &self.primes, centre, window: &mut scratch.0, cancel })
    }
}

struct CountCentre<'a> {
    primes: &'a Primes,
    centre: u32,
    window: &'a mut Window,
    cancel: &'a Cancel,
}

impl Kernel for CountCentre<'_> {
    type Output = Result<u128>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Result<u128> {
        let Self { primes, centre, window, cancel } = self;
        cancel.check()?;
        if !(1..=primes.max).contains(&(centre as usize)) {
            return Ok(0);
        }
        // A vector is the proof that the CPU has its instructions, and all others are made from it.
        let zero = simd.splat(0);
        window.move_to(zero, primes, centre as usize, cancel)?;
        Ok(window.total())
    }
}

#[cfg(test)]
mod tests;
