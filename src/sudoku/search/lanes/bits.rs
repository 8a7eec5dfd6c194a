//! Counting and choosing in every lane at once. A number is a vector per binary digit, lowest first.

use crate::simd::Vector;

/// The number of set bits among nine, as whether it is odd, and four bits that each count two.
#[inline(always)]
pub(super) fn halve<V: Vector>([a, b, c, d, e, f, g, h, i]: [V; 9]) -> (V, [V; 4]) {
    let ((x, p), (y, q), (z, r)) = (a.full_add(b, c), d.full_add(e, f), g.full_add(h, i));
    let (odd, s) = x.full_add(y, z);
    (odd, [p, q, r, s])
}

/// The lanes where at least one of nine bits is set, at least two, and at least three.
#[inline(always)]
pub(super) fn at_least<V: Vector>(bits: [V; 9]) -> [V; 3] {
    let (odd, [p, q, r, s]) = halve(bits);
    let early = p | q | r;
    [early | s | odd, early | s, p.majority(q, r) | early.majority(s, odd)]
}

#[inline(always)]
pub(super) fn add<V: Vector>(a: [V; 3], b: [V; 3]) -> [V; 4] {
    let (twos, carry) = a[1].full_add(b[1], a[0] & b[0]);
    let (fours, eights) = a[2].full_add(b[2], carry);
    [a[0] ^ b[0], twos, fours, eights]
}

#[inline(always)]
pub(super) fn exceeds<V: Vector, const N: usize>(a: [V; N], b: [V; N]) -> V {
    let mut greater = a[0].without(b[0]);
    for i in 1..N {
        greater = greater ^ ((greater ^ a[i]) & (a[i] ^ b[i]));
    }
    greater
}

/// `new` in `lanes`, and `old` in the others.
#[inline(always)]
pub(super) fn select<V: Vector, const N: usize>(lanes: V, new: [V; N], mut old: [V; N]) -> [V; N] {
    for i in 0..N {
        old[i] = old[i] ^ ((old[i] ^ new[i]) & lanes);
    }
    old
}

/// For each of three, the lanes of the two others.
#[inline(always)]
pub(super) fn beside<V: Vector>([a, b, c]: [V; 3]) -> [V; 3] {
    [b | c, a | c, a | b]
}
