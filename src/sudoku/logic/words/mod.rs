//! Puts a step into words.

mod chains;
mod names;
mod patterns;

use self::names::{cell, digit, list};
use super::chains::nested::Memo;
use super::deduction::{Deduction, Effect, Reason};
use super::groups::Candidate;
use super::means::Means;
use super::position::Position;
use crate::Result;

/// What a step does: `Place 4 in r1c3`, or `Strike 2 from r1c1 and r1c2; 7 from r5c1`.
pub(super) fn outcome(effect: &Effect) -> String {
    let victims = match effect {
        Effect::Place(placed) => {
            return format!("Place {} in {}", digit(placed.digit()), cell(placed.cell()));
        }
        Effect::Strike(victims) => victims,
    };
    let mut by_digit = victims.clone();
    crate::sort::by_key(&mut by_digit, |victim| victim.digit());
    let of_digit = |same: &[Candidate]| {
        let cells = list(same.iter().map(|victim| cell(victim.cell())), "and");
        format!("{} from {cells}", digit(same[0].digit()))
    };
    let parts: Vec<_> = by_digit.chunk_by(|a, b| a.digit() == b.digit()).map(of_digit).collect();
    format!("Strike {}", parts.join("; "))
}

/// Why a step holds in `position`, as whole sentences.
pub(super) fn why(
    position: &Position,
    deduction: &Deduction,
    memo: Option<&Memo>,
    means: &Means,
) -> Result<String> {
    Ok(match &deduction.reason {
        Reason::Single(group) => patterns::single(position, *group),
        Reason::Lock(lock) => patterns::lock(lock),
        Reason::Direct(lock, group) => patterns::direct(position, lock, *group),
        Reason::Wing { pivot, tips } => patterns::wing(position, *pivot, *tips),
        Reason::Uniqueness(pattern) => patterns::uniqueness(pattern),
        Reason::Exclusion { aligned, witnesses } => {
            patterns::exclusion(position, *aligned, *witnesses)
        }
        Reason::Chain(argument) => chains::Teller { memo, means }.tell(position, argument)?.text,
    })
}
