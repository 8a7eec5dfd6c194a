//! XY-wing and XYZ-wing: a pivot with X and Y sees a tip with X and Z, and a tip with Y and Z.

use super::deduction::{Deduction, Effect, Reason};
use super::groups::{Cells, SEEN_BY, cells, count, lowest};
use super::position::Position;
use super::technique::Technique;

pub(super) fn xy(position: &Position) -> Option<Deduction> {
    let (pairs, _) = position.pairs_and_triples();
    find(position, pairs, pairs, Technique::XyWing)
}

pub(super) fn xyz(position: &Position) -> Option<Deduction> {
    let (pairs, triples) = position.pairs_and_triples();
    find(position, triples, pairs, Technique::XyzWing)
}

fn find(position: &Position, pivots: Cells, pairs: Cells, name: Technique) -> Option<Deduction> {
    for pivot in cells(pivots) {
        let own = position.marks(pivot);
        let mut tips = cells(pairs & SEEN_BY[pivot]);
        while let Some(first) = tips.next() {
            for second in tips.clone() {
                let (a, b) = (position.marks(first), position.marks(second));
                let z = a & b;
                if (own | z != a | b) | (count(z) != 1) {
                    continue;
                }
                let seeing_pivot = if own & z == 0 { !0 } else { SEEN_BY[pivot] };
                let seeing = SEEN_BY[first] & SEEN_BY[second] & seeing_pivot;
                if seeing & position.planes[lowest(z)] != 0 {
                    let effect = Effect::Strike(position.candidates_in(seeing, z));
                    let reason = Reason::Wing { pivot, tips: [first, second] };
                    return Some(Deduction::new(name, effect, reason));
                }
            }
        }
    }
    None
}
