//! Pointing and claiming: a digit's places in one unit all lie where it crosses another.

use super::deduction::Deduction;
use super::groups::{BOXES, COLUMNS, Group, ROWS};
use super::lock::Lock;
use super::position::{Changes, Options, Position};
use super::technique::Technique;

/// A unit that crosses another, and the places in each that they share.
#[derive(Clone, Copy)]
struct Crossing {
    unit: usize,
    in_own: u16,
    in_other: u16,
}

/// The three units of one kind that cross `unit`: for a box, those from `lines` on.
fn crossings(unit: usize, lines: usize) -> impl Iterator<Item = Crossing> {
    let (high, low) = (unit % 9 / 3, unit % 3);
    let (run, spread) = (|at: usize| 0b111 << (3 * at), |at: usize| 0b1001001 << at);
    (0..3).map(move |at| {
        let (unit, in_own, in_other) = match (unit >= BOXES, lines) {
            (true, ROWS) => (ROWS + 3 * high + at, run(at), run(low)),
            (true, _) => (COLUMNS + 3 * low + at, spread(at), run(high)),
            (false, ROWS) => (BOXES + 3 * high + at, run(at), run(low)),
            (false, _) => (BOXES + 3 * at + high, run(at), spread(low)),
        };
        Crossing { unit, in_own, in_other }
    })
}

/// Offers `visit` each lock that strikes something, and the kind of its line, until it returns
/// something. Pointing comes before claiming.
pub(super) fn find_locks<T>(
    options: &Options,
    changes: Changes,
    mut visit: impl FnMut(Lock, usize) -> Option<T>,
) -> Option<T> {
    for (first, lines) in [(BOXES, COLUMNS), (BOXES, ROWS), (COLUMNS, COLUMNS), (ROWS, ROWS)] {
        for unit in (first..first + 9).filter(|&unit| changes.has_unit(unit)) {
            let own = options.places(unit);
            for crossing in crossings(unit, lines) {
                let other = options.places(crossing.unit);
                let is_lock = |digit: usize| {
                    (own[digit] & !crossing.in_own == 0)
                        & (own[digit] & own[digit].wrapping_sub(1) != 0)
                        & (other[digit] & !crossing.in_other != 0)
                };
                if !(0..9).fold(false, |any, digit| any | is_lock(digit)) {
                    continue;
                }
                for digit in (0..9).filter(|&digit| is_lock(digit)) {
                    let [base, cover] =
                        [unit, crossing.unit].map(|unit| Group::places(unit, digit));
                    if let Some(found) = visit(Lock::new([base], [cover]), lines) {
                        return Some(found);
                    }
                }
            }
        }
    }
    None
}

fn is_pointing(lock: &Lock) -> bool {
    lock.bases()[0].unit() >= Some(BOXES)
}

pub(super) fn plain(position: &Position, changes: Changes) -> Option<Deduction> {
    find_locks(&position.options, changes, |lock, _| {
        let technique = if is_pointing(&lock) { Technique::Pointing } else { Technique::Claiming };
        Deduction::of_lock(lock, &position.options, technique)
    })
}

/// The single must be in a unit that runs beside the base, and crosses the cover too.
pub(super) fn direct(position: &Position) -> Option<Deduction> {
    let options = &position.options;
    find_locks(options, Changes::ALL, |lock, lines| {
        let technique =
            if is_pointing(&lock) { Technique::DirectPointing } else { Technique::DirectClaiming };
        let (base, cover) = (lock.bases()[0], lock.covers()[0]);
        crossings(cover.unit()?, lines).find_map(|beside| {
            let group = Group::places(beside.unit, base.member(0).digit());
            Deduction::direct(lock, options, (group, beside.in_other), technique)
                .filter(|_| group != base)
        })
    })
}
