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
pub(super) mod trace;
mod web;

use super::argument::Argument;
use super::deduction::{Deduction, Effect, Reason};
use super::technique::Technique;

/// A chain gains a tenth for each of these that its size, less two, exceeds.
const LENGTHS: [usize; 18] =
    [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536];

fn tenths_for_size(size: usize) -> u8 {
    LENGTHS.iter().take_while(|&&length| size > length + 2).count() as u8
}

fn chain_step(technique: Technique, size: usize, effect: Effect, argument: Argument) -> Deduction {
    Deduction::new(technique, effect, Reason::Chain(argument)).harder_by(tenths_for_size(size))
}
