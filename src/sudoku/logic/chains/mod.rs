//! Chains: assume that a candidate is true, or false, and follow what that forces.
//!
//! A true candidate makes the others of its groups false. A false one makes true the last member
//! of a group; in a *static* chain the group must have had two members from the start, which is a
//! *link*, while a *dynamic* chain may use all that it has struck on the way.
//!
//! A chain's size is the number of facts that it rests on, and the smallest chain is taken.

pub(super) mod branching;
mod cycles;
pub(super) mod linear;
pub(super) mod nested;
mod splits;
pub(super) mod strand;
pub(super) mod trace;
mod web;

use super::argument::Argument;
use super::deduction::{Deduction, Effect, Reason};
use super::technique::Technique;

/// The largest chain that gains only so many tenths. Less two, that is 4, 6, 8, 12, 16, 24, …
fn largest_size(tenths: u8) -> usize {
    (usize::from(4 + tenths % 2 * 2) << (tenths / 2).min(24)) + 2
}

fn tenths_for_size(size: usize) -> u8 {
    // The two highest bits of the length, less one, tell which of those lengths it exceeds.
    let length = size.max(6) - 3;
    let shift = length.ilog2() - 1;
    (2 * shift as usize + (length >> shift) - 3) as u8
}

fn chain_step(technique: Technique, size: usize, effect: Effect, argument: Argument) -> Deduction {
    Deduction::new(technique, effect, Reason::Chain(argument)).harder_by(tenths_for_size(size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_gains_a_tenth_for_each_length_that_it_exceeds() {
        let lengths = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
        assert!((0..).zip(lengths).all(|(tenths, length)| largest_size(tenths) == length + 2));
        for size in 0..1500 {
            let exceeded = lengths.iter().filter(|&&length| size > length + 2).count();
            assert_eq!(usize::from(tenths_for_size(size)), exceeded, "{size}");
        }
    }
}
