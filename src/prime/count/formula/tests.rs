use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::bit_matrix::{BitMatrix, Block, GROUP, Gram, LINE, Line, TILE, sum_lines};
use super::*;

fn is_prime(number: u32) -> bool {
    number > 1 && (2..=number.isqrt()).all(|factor| !number.is_multiple_of(factor))
}

/// Walks round the centre, a side and a corner in turn.
fn brute_force(max: u32, centre: u32) -> u128 {
    fn extend(prime: &[bool], max: u32, centre: u32, ring: &mut Vec<u32>) -> u128 {
        let sums = |a: u32, b: u32| prime[(a + b) as usize];
        if ring.len() == 8 {
            return sums(ring[0], ring[7]).into();
        }
        let mut count = 0;
        for next in 1..=max {
            if ring.last().is_none_or(|&last| sums(last, next))
                && (ring.len() % 2 == 1 || sums(centre, next))
                && next != centre
                && !ring.contains(&next)
            {
                ring.push(next);
                count += extend(prime, max, centre, ring);
                ring.pop();
            }
        }
        count
    }
    let prime: Vec<bool> = (0..=2 * max).map(is_prime).collect();
    extend(&prime, max, centre, &mut Vec::new())
}

fn count(max: u32, centres: impl IntoIterator<Item = u32>, isa: Isa) -> Vec<u128> {
    let (formula, mut scratch) = (Formula::new(max).unwrap(), Scratch::default());
    let count = |centre| formula.count_centre(centre, &mut scratch, isa, &Cancel::default());
    centres.into_iter().map(count).collect::<Result<_>>().unwrap()
}

#[test]
fn every_centre_of_small_grids_matches_brute_force() {
    for max in (1..=26).chain([31, 32, 33]) {
        let expected: Vec<_> = (1..=max).map(|centre| brute_force(max, centre)).collect();
        assert_counts(max, 1..max + 1, &expected);
        assert_eq!(plain_formula(max, max.div_ceil(2)), expected[(max as usize - 1) / 2]);
    }
}

/// From plain search up to N = 100, from a sum over the four sides up to 500, and from the formula
/// in dense matrices beyond. The last passes 64 bits.
#[test]
fn totals_match_the_reference() {
    let totals = [
        (9, 0),
        (10, 128),
        (11, 224),
        (12, 768),
        (13, 1_504),
        (14, 2_304),
        (15, 4_752),
        (16, 13_088),
        (20, 51_712),
        (25, 414_072),
        (30, 2_488_672),
        (40, 44_687_392),
        (50, 237_103_296),
        (64, 2_243_155_568),
        (65, 2_508_264_368),
        (100, 70_311_837_552),
        (128, 384_478_984_304),
        (129, 412_131_202_832),
        (200, 12_001_168_097_808),
        (256, 80_194_772_485_088),
        (257, 82_515_604_964_056),
        (500, 11_716_569_890_647_264),
        (1000, 2_183_535_644_439_803_552),
        (1025, 2_632_691_978_445_658_864),
        (1400, 26_557_852_561_740_964_624),
    ];
    for (max, total) in totals {
        // One back end for the largest keeps this quick.
        for isa in Isa::available().take(if max > 1000 { 1 } else { 3 }) {
            assert_eq!(count(max, 1..=max, isa).iter().sum::<u128>(), total, "N = {max} on {isa}");
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_order_of_centres_does_not_matter(
        max in 10..300_u32,
        jumps in prop::collection::vec(-1..9_i32, 40),
    ) {
        let in_order = count(max, 1..=max, Isa::Portable);
        let mut at = 0;
        let centres: Vec<u32> = jumps.iter().map(|jump| {
            at = (at + jump).rem_euclid(max as i32);
            at as u32 + 1
        }).collect();
        let expected: Vec<_> = centres.iter().map(|&centre| in_order[centre as usize - 1]).collect();
        prop_assert_eq!(count(max, centres, Isa::auto()), expected);
    }
}

/// The formula as `docs/prime-methods.md` states it: every matrix whole, every sum in 128 bits.
fn plain_formula(max: u32, centre: u32) -> u128 {
    let prime: Vec<bool> = (0..=2 * max).map(is_prime).collect();
    let sums = |a: u32, b: u32| prime[(a + b) as usize];
    let sides: Vec<u32> = (1..=max).filter(|&b| b != centre && sums(b, centre)).collect();
    let corners = (1..=max).filter(|&a| a != centre && a % 2 == centre % 2);
    let columns: Vec<Vec<usize>> =
        corners.map(|a| (0..sides.len()).filter(|&b| sums(a, sides[b])).collect()).collect();
    let falling = |x: usize, terms: i128| (0..terms).map(|i| x as i128 - i).product::<i128>();

    let mut m = vec![vec![0_i64; sides.len()]; sides.len()];
    let mut u = m.clone();
    for column in &columns {
        for &i in column {
            for &j in column.iter().filter(|&&j| j != i) {
                m[i][j] += 1;
                u[i][j] += column.len() as i64 - 2;
            }
        }
    }
    let (mut none, mut adjacent, mut opposite, mut pairs, mut q) = (0, 0, 0, 0, 0);
    for i in 0..sides.len() {
        for j in 0..sides.len() {
            let m2 = i128::from(m[i].iter().zip(&m[j]).map(|(x, y)| x * y).sum::<i64>());
            let (m, u) = (i128::from(m[i][j]), i128::from(u[i][j]));
            none += if i == j { -m2 * m2 } else { m2 * m2 } + m.pow(4);
            adjacent += u * m2;
            pairs += u * u;
            q += m.pow(3);
        }
    }
    let (mut w, mut k4, mut three, mut four) = (0, 0, 0, 0);
    for column in &columns {
        let p = column.iter().map(|&i| i128::from(column.iter().map(|&j| m[i][j]).sum::<i64>()));
        let (s, d) = (p.clone().sum::<i128>(), column.len() as i128);
        w += p.map(|p| p * p).sum::<i128>();
        opposite += s * s;
        three += s * (d - 2) * (d - 3);
        four += falling(column.len(), 4);
        let mut has = vec![0; sides.len()];
        column.iter().for_each(|&i| has[i] = 1);
        for other in &columns {
            let k = other.iter().map(|&i| has[i]).sum();
            pairs -= falling(k, 3);
            k4 += falling(k, 4);
        }
    }
    let (adjacent, opposite) = (adjacent - (w - q), opposite - 4 * w + 2 * q);
    (none - 4 * adjacent - 2 * opposite + 2 * pairs + k4 + 8 * three - 6 * four) as u128
}

/// The counts for `centres` on every back end.
fn assert_counts(max: u32, centres: Range<u32>, expected: &[u128]) {
    for isa in Isa::available() {
        assert_eq!(count(max, centres.clone(), isa), expected, "N = {max} on {isa}");
    }
}

#[test]
fn sizes_on_and_beside_vectors_and_tiles_match_the_plain_formula() {
    // The first centres have about 8, 16, 32, 64 and 128 sides; then come 512 corners.
    for edge in [22, 58, 136, 312, 726, 1024] {
        for max in edge - 1..=edge + 1 {
            let expected: Vec<_> = (1..5).map(|centre| plain_formula(max, centre)).collect();
            assert_counts(max, 1..5, &expected);
        }
    }
}

#[test]
fn sums_of_many_lines_carry_into_every_digit() {
    struct SumOnes(Vec<u16>);
    impl Kernel for SumOnes {
        type Output = [i32; TILE];
        fn run<S: Simd>(mut self, simd: S) -> Self::Output {
            let mut sums = [0; TILE];
            self.0.resize(self.0.len().next_multiple_of(GROUP), u16::MAX);
            sum_lines(simd.splat(0), &[Line([-1; LINE]), Line::default()], &self.0, &mut sums);
            sums
        }
    }
    for count in [0, 1, 15, 16, 17, 255, 256, 2047, 2048, 2761] {
        for isa in Isa::available() {
            assert_eq!(isa.run(SumOnes(vec![0; count])), [count as i32; TILE], "{isa}");
        }
    }
}

/// A count gets to a second tile only from N = 3,700 on.
#[test]
fn products_of_several_tiles_are_those_of_plain_arithmetic() {
    struct Check<'a>(&'a [u8], &'a [u16], &'a [u16]);
    impl Kernel for Check<'_> {
        type Output = ();
        fn run<S: Simd>(self, simd: S) {
            let Self(table, rows, columns) = self;
            let matrix = BitMatrix::of_sums(table, rows, columns);
            let transpose = BitMatrix::of_sums(table, columns, rows);
            let mut block = Block::default();
            let mut gram = Gram { matrix: &matrix, transpose: &transpose, block: &mut block };
            let entry = |row: usize, column: usize| table[usize::from(rows[row] + columns[column])];
            for row in 0..rows.len() {
                let (ones, sums) = gram.row(simd.splat(0), row);
                let mut ones = Vec::from_iter(ones.iter().map(|&one| usize::from(one)));
                ones.sort_unstable();
                assert_eq!(
                    ones,
                    Vec::from_iter((0..columns.len()).filter(|&c| entry(row, c) == 1))
                );
                for other in (row % 7..row).step_by(7) {
                    let sum = ones.iter().map(|&one| i32::from(entry(other, one))).sum::<i32>();
                    assert_eq!(sums[other], sum, "rows {row} and {other}");
                }
            }
        }
    }
    let table = Vec::from_iter((0..4000).map(|number| u8::from(is_prime(number))));
    for (rows, columns) in [(TILE + 40, TILE + 1), (TILE, 3), (2, 2 * TILE), (5, 0)] {
        let rows = Vec::from_iter((0..rows as u16).map(|row| 3 * row + 9));
        let columns = Vec::from_iter((0..columns as u16).map(|column| 2 * column + 5));
        Isa::available().for_each(|isa| isa.run(Check(&table, &rows, &columns)));
    }
}

/// The counts are from the formula in dense matrices, with sums in unbounded integers.
#[test]
#[ignore = "takes half a minute; run with --release"]
fn single_centres_up_to_the_largest_n_match_the_reference() {
    assert_eq!(
        count(2000, 1..=2000, Isa::auto()).iter().sum::<u128>(),
        389_503_623_909_360_294_240
    );
    for (max, centre, expected) in [
        (5000, 2501_u32, 77_185_296_129_774_373_216),
        (10_000, 7000, 7_404_414_667_910_215_108_648),
        (MAX_N, 15, 6_520_470_036_290_072_127_420_232),
        (MAX_N, MAX_N, 3_455_796_009_085_376_846_466_760),
    ] {
        // The way there has sides and corners that join and leave.
        let counts = count(max, centre.saturating_sub(40).max(1)..=centre, Isa::auto());
        assert_eq!(counts.last(), Some(&expected), "N = {max}, centre {centre}");
    }
}

/// An entry of W is at most the larger of the two on the diagonal in its row and column, which
/// are sums of squares of entries of M. Each of those counts the pairs of primes with a given gap
/// that start in some stretch of N numbers.
#[test]
fn entries_of_the_square_fit_31_bits_at_the_largest_n() {
    let primes = Primes::new(MAX_N as usize);
    let halves: Vec<usize> = primes.halves.iter().map(|&half| half as usize).collect();
    let halves = &halves[..halves.len() - LINE];
    let most_pairs = |gap: usize| {
        let starts = halves.iter().filter(|&&half| primes.adjacent[primes.hole + half + gap] != 0);
        let starts: Vec<usize> = starts.copied().collect();
        let within = |i: usize| starts[i..].partition_point(|&half| half < starts[i] + primes.hole);
        (0..starts.len()).map(within).max().unwrap_or(0) as i64
    };
    let most_pairs: Vec<i64> = (0..=primes.hole).map(most_pairs).collect();
    let mut windows: Vec<_> = (1..=primes.max).map(|centre| primes.sides(centre)).collect();
    windows.dedup();
    let mut largest = 0;
    for (side, &own) in halves.iter().enumerate() {
        let mut sums = vec![0];
        for &other in halves {
            let pairs = most_pairs.get(own.abs_diff(other)).filter(|_| own != other);
            sums.push(sums[sums.len() - 1] + pairs.map_or(0, |pairs| pairs * pairs));
        }
        for window in windows.iter().filter(|window| window.contains(&side)) {
            largest = largest.max(sums[window.end] - sums[window.start]);
        }
    }
    assert_eq!(primes.most_sides, 2761);
    assert!((1 << 30..1 << 31).contains(&largest), "{largest}");
}

/// A side has at most s corners and a corner at most s sides. So M, K and d are at most s, and U and
/// P at most s².
#[test]
fn every_sum_fits_its_type_at_the_largest_n() {
    let primes = Primes::new(MAX_N as usize);
    let (s, corners) = (primes.most_sides as u128, primes.corners(1).len() as u128);
    let fits = |name: &str, bound: u128, bits: u32| assert!(bound < 1 << bits, "{name}: {bound}");
    fits("a side or corner's number, and the sum of both", primes.adjacent.len() as u128, 16);
    fits("M, K and d", s, 15);
    fits("U, P, and a column's gain to R", 4 * s * s, 31);
    fits("the gain of a side's row of P to w", 3 * s.pow(4), 63);
    fits("a row of (M² − 4M)² or of 2U²", 2 * s.pow(5), 63);
    fits("the high or the low halves of a row of R²", s << 32, 63);
    fits("a row of terms of k₃ and k₄", corners * s.pow(4), 63);
    fits("what a side adds to those", s * s * s.pow(3), 63);
    fits("S, and a corner's terms in d", 8 * s.pow(4), 63);
    fits("the sum of R², the largest of a centre's terms", (s * s) << 62, 126);
    // The centre, then four sides, and then four corners next to one of them each.
    fits("the count", u128::from(MAX_N) * s.pow(8), 127);
}

/// Entries of R come near 2³¹ only at the largest N, which no quick test can count.
#[test]
fn rows_of_the_largest_entries_add_up_exactly() {
    struct Sum<'a>(&'a mut Window, usize);
    impl Kernel for Sum<'_> {
        type Output = (i128, i64);
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let Self(window, side) = self;
            window.sum_walks(simd.splat(0), side);
            window.sum_shared(simd.splat(0), side);
            (window.walk_squares[side], window.shared_terms[side])
        }
    }
    let primes = Primes::new(MAX_N as usize);
    let (s, side) = (primes.most_sides as i64, primes.most_sides - 1);
    let mut window = Window::blank(&primes, 0..primes.most_sides, 0..0);
    for (walks, weighted, shared) in [(i32::MAX, s * s, 0), (-2 * (s * s) as i32, 0, s)] {
        window.walks.row(side).fill(walks);
        window.weighted.row(side).fill(weighted as i32);
        window.shared.row(side).fill(shared as i16);
        let terms = (shared * shared - 4 * shared).pow(2) - 2 * weighted * weighted;
        let expected = (i128::from(walks).pow(2) * side as i128, terms * side as i64);
        Isa::available().for_each(|isa| assert_eq!(isa.run(Sum(&mut window, side)), expected));
    }
}

#[test]
fn a_scratch_survives_a_cancel_and_another_n() {
    let (mut scratch, isa, go) = (Scratch::default(), Isa::auto(), Cancel::default());
    let stop = Cancel::default();
    stop.cancel();
    for (max, centre) in [(90, 7), (90, 9), (91, 9), (40, 9), (40, 30)] {
        let formula = Formula::new(max).unwrap();
        let stopped = scratch.0.move_to(wide::u8x16::ZERO, &formula.primes, centre as usize, &stop);
        assert!(matches!(stopped, Err(Error::Cancelled)));
        let count = formula.count_centre(centre, &mut scratch, isa, &go).unwrap();
        assert_eq!(count, plain_formula(max, centre));
    }
}

#[test]
fn past_the_largest_n_is_refused() {
    assert!(Formula::new(MAX_N).is_ok());
    let error = Formula::new(MAX_N + 1).err().unwrap().to_string();
    assert!(error.contains("up to N = 25000"), "{error}");
}
