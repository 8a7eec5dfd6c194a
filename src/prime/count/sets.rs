//! Sets of one size, as bit masks in rising order, and their ranks in that order.

/// `CHOOSE[n][k]`. The largest, 64 choose 32, is below 2⁶¹.
static CHOOSE: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut n = 0;
    while n <= 64 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

#[inline(always)]
pub(super) fn choose(n: usize, k: usize) -> u64 {
    CHOOSE[n][k]
}

/// The set of the lowest `size` bits, which has rank 0.
#[inline(always)]
pub(super) fn lowest(size: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - size as u32)
}

pub(super) fn with_rank(size: usize, mut rank: u64) -> u64 {
    let mut set = 0;
    for k in (1..=size).rev() {
        let member = (0..64).rfind(|&n| choose(n, k) <= rank).unwrap_or(0);
        rank -= choose(member, k);
        set |= 1 << member;
    }
    set
}

/// The set with the next rank: the lowest run of members gives one up, and the rest fall back.
#[inline(always)]
pub(super) fn next(set: u64) -> u64 {
    let carried = set.wrapping_add(set & set.wrapping_neg());
    carried | (set ^ carried).unbounded_shr(set.trailing_zeros() + 2)
}

/// Calls `visit` with each member's place in `set`, the member, and the rank of the set without it.
///
/// A rank is the sum of `choose(member, place + 1)`, so those above the member each fall a place.
#[inline(always)]
pub(super) fn without_each(set: u64, rank: u64, mut visit: impl FnMut(usize, usize, u64)) {
    let (mut rest, mut below, mut above) = (set, rank, 0);
    for place in (0..set.count_ones() as usize).rev() {
        let member = (rest | 1).ilog2() as usize;
        rest ^= 1 << member;
        below -= choose(member, place + 1);
        visit(place, member, below + above);
        above += choose(member, place);
    }
}
