//! Aligned pair and triple exclusion: list the ways to fill two or three cells, drop those that
//! would empty a *witness*, a cell that sees them all, and strike the digits that no way uses.

use super::deduction::{Deduction, Effect, Reason};
use super::groups::{Cells, Group, SEEN_BY, cells, is_single, lowest, units_holding};
use super::position::Position;
use super::technique::Technique;
use crate::sudoku::search::candidates::each_bit;

fn before(cell: usize) -> Cells {
    (1 << cell) - 1
}

/// The cells that see two or more of `set`.
fn seeing_two(set: Cells) -> Cells {
    let seen = cells(set).map(|cell| SEEN_BY[cell]);
    seen.fold((0, 0), |(once, twice), seen| (once | seen, twice | once & seen)).1
}

/// The pairs of empty cells that see two or more of `small`, with those.
fn pairs_with_witnesses(empty: Cells, small: Cells) -> impl Iterator<Item = ([usize; 2], Cells)> {
    cells(empty).flat_map(move |last| {
        let seen = SEEN_BY[last] & small;
        let firsts = seeing_two(seen) & empty & before(last);
        cells(firsts).map(move |first| ([first, last], seen & SEEN_BY[first]))
    })
}

/// For any digits, the cells that may hold one of them: a table for the low five, and for the rest.
struct Holders([[Cells; 32]; 2]);

impl Holders {
    fn new(position: &Position) -> Self {
        let mut tables = [[0; 32]; 2];
        for (table, planes) in tables.iter_mut().zip(position.planes.chunks(5)) {
            for digits in 1..1 << planes.len() {
                table[digits] = table[digits & (digits - 1)] | planes[lowest(digits as u16)];
            }
        }
        Self(tables)
    }

    fn of(&self, digits: u16) -> Cells {
        self.0[0][usize::from(digits & 31)] | self.0[1][usize::from(digits >> 5 & 15)]
    }
}

pub(super) fn pair(position: &Position) -> Option<Deduction> {
    let holders = Holders::new(position);
    let (pairs, _) = position.pairs_and_triples();
    pairs_with_witnesses(position.empty, pairs).find_map(|(aligned, witnesses)| {
        exclude(position, &holders, aligned, witnesses, Technique::AlignedPairExclusion)
    })
}

/// One of the three must have three digits at most, and see one of the other two.
pub(super) fn triple(position: &Position) -> Option<Deduction> {
    let (pairs, triples) = position.pairs_and_triples();
    let (small, holders) = (pairs | triples, Holders::new(position));
    pairs_with_witnesses(position.empty, small).find_map(|([first, last], seen)| {
        let thirds = (SEEN_BY[first] | SEEN_BY[last]) & small & seeing_two(seen);
        // If one of the pair can be the third, an earlier pair has had these three.
        let tried_with = |cell: usize, other: usize| match SEEN_BY[cell] >> other & 1 {
            _ if small >> cell & 1 == 0 => 0,
            1 => before(cell),
            _ => before(cell) & SEEN_BY[cell],
        };
        let tried = tried_with(first, last) | tried_with(last, first) | 1 << first | 1 << last;
        cells(thirds & !tried).find_map(|third| {
            let (aligned, witnesses) = ([first, last, third], seen & SEEN_BY[third]);
            exclude(position, &holders, aligned, witnesses, Technique::AlignedTripleExclusion)
        })
    })
}

#[inline(always)]
fn exclude<const N: usize>(
    position: &Position,
    holders: &Holders,
    aligned: [usize; N],
    witnesses: Cells,
    technique: Technique,
) -> Option<Deduction> {
    let (set, digits) = (aligned.iter())
        .fold((0, 0), |(set, digits), &cell| (set | 1 << cell, digits | position.marks(cell)));
    // Only a witness whose digits they all have can be emptied. One alone, or some in the same
    // unit as they, would be a subset or a wing.
    let witnesses = witnesses & !holders.of(!digits);
    if witnesses & witnesses.wrapping_sub(1) == 0 || units_holding(set | witnesses).next().is_some()
    {
        return None;
    }
    let mut victims = Vec::new();
    for at in 0..N {
        let (cell, others) = (aligned[at], [aligned[(at + 1) % N], aligned[(at + N - 1) % N]]);
        victims.extend(Group::cell(cell).members(unusable(position, cell, others, witnesses)));
    }
    victims.sort_unstable();
    let reason = Reason::Exclusion { aligned: set, witnesses };
    Some(Deduction::new(technique, Effect::strike(victims)?, reason))
}

/// The digits of `cell` that fit no way to fill two other cells, which may be the same one.
fn unusable(position: &Position, cell: usize, [a, b]: [usize; 2], witnesses: Cells) -> u16 {
    let if_seen = |from: usize, to: usize, mark: u16| mark * (SEEN_BY[from] >> to & 1) as u16;
    let barred_by = |in_a: u16, in_b: u16| {
        cells(witnesses).fold(if_seen(a, cell, in_a) | if_seen(b, cell, in_b), |barred, witness| {
            let left = position.marks(witness) & !(in_a | in_b);
            barred | if left == 0 { !0 } else { left * u16::from(is_single(left)) }
        })
    };
    // The solution's way clears most digits.
    let mut suspects =
        position.marks(cell) & barred_by(position.answer_mark(a), position.answer_mark(b));
    for in_a in each_bit(position.marks(a)) {
        if suspects == 0 {
            break;
        }
        let for_b = if a == b { in_a } else { position.marks(b) & !if_seen(a, b, in_a) };
        suspects =
            each_bit(for_b).fold(suspects, |suspects, in_b| suspects & barred_by(in_a, in_b));
    }
    suspects
}
