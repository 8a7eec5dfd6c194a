//! Picks the cell to branch on in all lanes at once.
//!
//! Of the cells with two candidates, the best is the one whose 20 peers weigh most, a peer weighing
//! 2 if it has two candidates, 1 if it has more, and 0 if it is decided: there, either guess sets
//! off the longest chain. Numbers are held sideways, a vector per binary digit, lowest first.

use super::planes::{Block, Planes};
use crate::simd::Vector;

const BLOCKS: [Block; 9] = Block::in_order([0, 1, 2, 3, 4, 5, 6, 7, 8]);

/// Writes a choice into each lane's record, for [`cell_of`] to read.
#[inline(always)]
pub(super) fn choose<V: Vector>(planes: &mut Planes<V>, zero: V) {
    let mut pairs = [[zero; 9]; 9];
    // By box, the weights of its row triads and of its column triads.
    let (mut rows, mut columns) = ([[[zero; 3]; 3]; 9], [[[zero; 3]; 3]; 9]);
    for (this, block) in BLOCKS.iter().enumerate() {
        let mut cells = planes.of_box(block);
        let mut weights = [[zero; 2]; 9];
        for place in 0..9 {
            let mut candidates = [zero; 9];
            for digit in 0..9 {
                candidates[digit] = *cells.at(place, digit);
            }
            weights[place] = weight(candidates);
            pairs[this][place] = weights[place][1];
        }
        for k in 0..3 {
            rows[this][k] =
                add(add::<V, 2, 2, 3>(weights[3 * k], weights[3 * k + 1]), weights[3 * k + 2]);
            columns[this][k] = add(add::<V, 2, 2, 3>(weights[k], weights[k + 3]), weights[k + 6]);
        }
    }
    let (mut best, mut best_place, mut best_box) = ([zero; 6], [zero; 4], [zero; 4]);
    for (this, block) in BLOCKS.iter().enumerate() {
        let (band, stack) =
            (block.band.map(|other| &rows[other]), block.stack.map(|other| &columns[other]));
        let own = &rows[this];
        let in_box: [V; 5] = add(add::<V, 3, 3, 4>(own[0], own[1]), own[2]);
        let mut beyond_box = [[zero; 4]; 3];
        for k in 0..3 {
            beyond_box[k] = add(stack[0][k], stack[1][k]);
        }
        let mut improved = zero;
        for row in 0..3 {
            let box_and_row: [V; 5] = add(in_box, add::<V, 3, 3, 4>(band[0][row], band[1][row]));
            for column in 0..3 {
                let place = 3 * row + column;
                let score = add(box_and_row, beyond_box[column]);
                let better = pairs[this][place] & exceeds(score, best);
                replace(&mut best, score, better);
                replace(&mut best_place, constant(zero, place), better);
                improved = improved | better;
            }
        }
        replace(&mut best_box, constant(zero, this + 1), improved);
    }
    let ([a, b, c, d], [e, f, g, h]) = (best_place, best_box);
    planes.set_choice([a, b, c, d, e, f, g, h]);
}

/// The cell that a choice names, unless no cell had two candidates.
#[inline(always)]
pub(super) fn cell_of(choice: u8) -> Option<usize> {
    const CELLS: [u8; 256] = {
        let (mut cells, mut i) = ([u8::MAX; 256], 0);
        while i < 81 {
            let (this, place) = (i / 9, i % 9);
            cells[16 * (this + 1) + place] =
                (BLOCKS[this].corner + place / 3 * 9 + place % 3) as u8;
            i += 1;
        }
        cells
    };
    Some(usize::from(CELLS[usize::from(choice)])).filter(|&cell| cell < 81)
}

/// A cell's weight. Its two binary digits say: it has more than two candidates; it has just two.
#[inline(always)]
fn weight<V: Vector>([a, b, c, d, e, f, g, h, i]: [V; 9]) -> [V; 2] {
    // Four full adders leave the count as `odd + 2 * (p + q + r + s)`.
    let (x, y, z) = (a ^ b ^ c, d ^ e ^ f, g ^ h ^ i);
    let (p, q, r) = (a.majority(b, c), d.majority(e, f), g.majority(h, i));
    let (odd, s) = (x ^ y ^ z, x.majority(y, z));
    let some_carry = p | q | r;
    let more = p.majority(q, r) | some_carry.majority(s, odd);
    [more, (some_carry | s).without(more)]
}

/// A sum that is known to fit `SUM` binary digits.
#[inline(always)]
fn add<V: Vector, const A: usize, const B: usize, const SUM: usize>(
    a: [V; A],
    b: [V; B],
) -> [V; SUM] {
    let zero = a[0].splat(0);
    let (mut sum, mut carry) = ([zero; SUM], zero);
    for i in 0..SUM {
        let (x, y) = (if i < A { a[i] } else { zero }, if i < B { b[i] } else { zero });
        sum[i] = x ^ y ^ carry;
        let of_three = i > 0 && i < A.min(B);
        carry = if of_three { x.majority(y, carry) } else { (x & y) | ((x ^ y) & carry) };
    }
    sum
}

#[inline(always)]
fn exceeds<V: Vector, const N: usize>(a: [V; N], b: [V; N]) -> V {
    let mut greater = a[0].without(b[0]);
    for i in 1..N {
        greater = greater ^ ((greater ^ a[i]) & (a[i] ^ b[i]));
    }
    greater
}

#[inline(always)]
fn replace<V: Vector, const N: usize>(number: &mut [V; N], new: [V; N], lanes: V) {
    for i in 0..N {
        number[i] = number[i] ^ ((number[i] ^ new[i]) & lanes);
    }
}

#[inline(always)]
fn constant<V: Vector>(zero: V, value: usize) -> [V; 4] {
    let mut bits = [zero; 4];
    for (i, bit) in bits.iter_mut().enumerate() {
        *bit = zero.splat(if value >> i & 1 == 1 { 0xff } else { 0 });
    }
    bits
}
