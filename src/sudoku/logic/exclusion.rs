//! Aligned pair and triple exclusion: list the ways to fill two or three cells, drop those that
//! would empty a *witness*, a cell that sees them all, and strike the digits that no way uses.

use super::deduction::{Deduction, Effect, Reason};
use super::groups::{Candidate, Cells, SEEN_BY, bits, cells, units_holding};
use super::position::Position;
use super::technique::Technique;

fn before(cell: usize) -> Cells {
    (1 << cell) - 1
}

fn has_two(set: Cells) -> bool {
    set & set.wrapping_sub(1) != 0
}

/// The pairs of empty cells that see two or more of `small`, with those.
fn pairs_with_witnesses(empty: Cells, small: Cells) -> impl Iterator<Item = ([usize; 2], Cells)> {
    cells(empty).flat_map(move |last| {
        let seen = SEEN_BY[last] & small;
        let (mut once, mut twice) = (0, 0);
        for witness in cells(seen) {
            (once, twice) = (once | SEEN_BY[witness], twice | once & SEEN_BY[witness]);
        }
        cells(twice & empty & before(last)).map(move |first| ([first, last], seen & SEEN_BY[first]))
    })
}

pub(super) fn pair(position: &Position) -> Option<Deduction> {
    let (pairs, _) = position.pairs_and_triples();
    pairs_with_witnesses(position.empty, pairs).find_map(|(aligned, witnesses)| {
        exclude(position, aligned, witnesses, Technique::AlignedPairExclusion)
    })
}

/// One of the three must have three digits at most, and see one of the other two.
pub(super) fn triple(position: &Position) -> Option<Deduction> {
    let (pairs, triples) = position.pairs_and_triples();
    let small = pairs | triples;
    pairs_with_witnesses(position.empty, small).find_map(|([first, last], seen)| {
        let thirds = (SEEN_BY[first] | SEEN_BY[last]) & small & !(1 << first | 1 << last);
        cells(thirds).find_map(|third| {
            let witnesses = Some(seen & SEEN_BY[third]).filter(|&set| has_two(set))?;
            exclude(position, [first, last, third], witnesses, Technique::AlignedTripleExclusion)
        })
    })
}

fn exclude<const N: usize>(
    position: &Position,
    aligned: [usize; N],
    witnesses: Cells,
    technique: Technique,
) -> Option<Deduction> {
    let set = aligned.iter().fold(0, |set: Cells, cell| set | 1 << cell);
    // Within one unit, the subsets have found all that there is.
    if units_holding(set | witnesses).next().is_some() {
        return None;
    }
    let mut victims = Vec::new();
    for at in 0..N {
        let mut order = aligned;
        order.swap(0, at);
        for digit in bits(position.marks(order[0]) & !position.answer_mark(order[0])) {
            let mut filling = [0; N];
            filling[0] = 1 << digit;
            if !can_complete(position, &order, &mut filling, 1, witnesses) {
                victims.push(Candidate::new(order[0], digit));
            }
        }
    }
    victims.sort_unstable();
    let reason = Reason::Exclusion { aligned: set, witnesses };
    Some(Deduction::new(technique, Effect::strike(victims)?, reason))
}

/// Whether the first `done` marks of `filling` can be followed by others that empty no witness.
fn can_complete<const N: usize>(
    position: &Position,
    aligned: &[usize; N],
    filling: &mut [u16; N],
    done: usize,
    witnesses: Cells,
) -> bool {
    let Some(&cell) = aligned.get(done) else {
        let used = filling.iter().fold(0, |used, mark| used | mark);
        return cells(witnesses).all(|witness| position.marks(witness) & !used != 0);
    };
    let seen = (0..done).filter(|&at| SEEN_BY[cell] >> aligned[at] & 1 != 0);
    let free = seen.fold(position.marks(cell), |free, at| free & !filling[at]);
    bits(free).any(|digit| {
        filling[done] = 1 << digit;
        can_complete(position, aligned, filling, done + 1, witnesses)
    })
}
