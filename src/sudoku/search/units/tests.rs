//! Holds every stage against a plain solver, at each size and variant.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;
use crate::Error;
use crate::sudoku::rules::Variant;

const JIGSAW_5: &str = "AAABB AABBC DDBCC DDECC DEEEE";
const JIGSAW_9: &str = "AAAABBCCC AAABBBCCC AABBBBCCF DDDEEECFF DDDEEEFFF DDGEEEFFF \
                        DGGHHHHII GGGHHHIII GGGHHIIII";
/// The plain solver stops at so many solutions.
const MOST: usize = 40;

/// The rules as they are told to a player: which cells may not be equal.
fn see_each_other(size: Size, rules: &Rules, a: usize, b: usize) -> bool {
    let n = size.side();
    let ((ra, ca), (rb, cb)) = ((a / n, a % n), (b / n, b % n));
    let together = match (rules.regions(), size.boxes()) {
        (Some(map), _) => map.to_string().as_bytes()[a] == map.to_string().as_bytes()[b],
        (_, boxes) => boxes.is_some_and(|(h, w)| (ra / h, ca / w) == (rb / h, cb / w)),
    };
    let k = n.isqrt();
    let same_window =
        |x, y| (1..n - k).step_by(k + 1).any(|s| [x, y].iter().all(|z| (s..s + k).contains(z)));
    let extra = |variant| match variant {
        Variant::Diagonal => (ra == ca && rb == cb) || (ra + ca == n - 1 && rb + cb == n - 1),
        Variant::Windoku => same_window(ra, rb) && same_window(ca, cb),
        Variant::Disjoint => {
            size.boxes().is_some_and(|(h, w)| (ra % h, ca % w) == (rb % h, cb % w))
        }
        other => unreachable!("{other} is not made of units"),
    };
    a != b && (ra == rb || ca == cb || together || rules.variants().any(extra))
}

struct Plain {
    peers: Vec<Vec<usize>>,
}

impl Plain {
    fn new(size: Size, rules: &Rules) -> Self {
        let cells = 0..size.cells();
        let peers = |a| cells.clone().filter(|&b| see_each_other(size, rules, a, b)).collect();
        Self { peers: cells.clone().map(peers).collect() }
    }

    /// Up to [`MOST`] solutions, sorted.
    fn solutions(&self, puzzle: &[u32]) -> Vec<Vec<u8>> {
        let mut found = Vec::new();
        self.fill(puzzle.to_vec(), &mut vec![0; puzzle.len()], &mut found);
        found.sort();
        found
    }

    fn fill(&self, marks: Vec<u32>, cells: &mut [u8], found: &mut Vec<Vec<u8>>) {
        let blanks = (0..cells.len()).filter(|&cell| cells[cell] == 0);
        let Some(cell) = blanks.min_by_key(|&cell| marks[cell].count_ones()) else {
            return found.push(cells.to_vec());
        };
        for digit in (0..25).filter(|digit| marks[cell] >> digit & 1 == 1) {
            if found.len() < MOST {
                let mut left = marks.clone();
                self.peers[cell].iter().for_each(|&peer| left[peer] &= !(1 << digit));
                cells[cell] = digit + 1;
                self.fill(left, cells, found);
                cells[cell] = 0;
            }
        }
    }
}

fn solver(size: Size, rules: &Rules) -> UnitSolver {
    UnitSolver::new(size, rules, Isa::auto(), &Progress::default())
}

fn every_kind() -> Vec<(Size, Rules)> {
    let sizes = (4..=25).map(|side| Size::new(side).unwrap()).chain(Size::with_boxes(3, 2));
    let variants = [Variant::Classic, Variant::Diagonal, Variant::Windoku];
    let boxed =
        sizes.flat_map(|size| variants.map(|variant| (size, Rules::new().with_variant(variant))));
    let jigsaws = [JIGSAW_5, JIGSAW_9].map(|map| {
        let regions: crate::sudoku::rules::Regions = map.parse().unwrap();
        (regions.size(), Rules::new().with_regions(regions))
    });
    boxed.chain(jigsaws).filter(|(size, rules)| rules.check(*size).is_ok()).collect()
}

/// Puzzles from a full grid: blanks, pencil marks, and now and then a wrong clue.
fn puzzles(size: Size, full: &[u8], count: usize, random: &mut ChaCha8Rng) -> Vec<Vec<u32>> {
    let blanks = (size.cells() * 2 / 3).min(size.cells() / 4 + 28);
    let mut below = |count: usize| random.next_u32() as usize % count;
    let puzzle = |k: usize| {
        let mut puzzle: Vec<u32> = full.iter().map(|value| 1 << (value - 1)).collect();
        // Whole digits go too, so that large grids also have several solutions.
        let gone = [below(size.side()), below(size.side())].map(|digit| 1 << digit);
        for marks in puzzle.iter_mut().filter(|marks| k % 2 == 1 && gone.contains(marks)) {
            *marks = size.all_marks();
        }
        for _ in 0..blanks {
            puzzle[below(full.len())] |=
                if k % 3 == 2 { below(1 << size.side()) as u32 } else { size.all_marks() };
        }
        if k % 4 == 3 {
            puzzle[below(full.len())] = 1 << below(size.side());
        }
        puzzle
    };
    (0..count).map(puzzle).collect()
}

fn walked(walk: &mut Walk, puzzle: &[u32]) -> Vec<Vec<u8>> {
    walk.begin(puzzle);
    let next = || {
        walk.advance(0, |_| Admit::InOrder, &Cancel::default())
            .unwrap()
            .then(|| walk.prefix().to_vec())
    };
    std::iter::from_fn(next).take(MOST).collect()
}

#[test]
fn every_size_and_variant_agrees_with_a_plain_solver() {
    let (cancel, mut random, mut seen) = (Cancel::default(), ChaCha8Rng::seed_from_u64(19), [0; 3]);
    for (size, rules) in every_kind() {
        let (plain, mut solver) = (Plain::new(size, &rules), solver(size, &rules));
        let mut walk = Walk::new(self::solver(size, &rules));
        let empty = vec![size.all_marks(); size.cells()];
        assert!(solver.solve_at_random(&empty, 7, &cancel).unwrap(), "{size} {rules:?}");
        let full = solver.solution().to_vec();
        let puzzles = puzzles(size, &full, if size.side() <= 9 { 16 } else { 4 }, &mut random);
        let mut swept = puzzles.concat();
        let solved = solver.place_singles(&mut swept);
        for (k, (puzzle, swept)) in puzzles.iter().zip(swept.chunks(size.cells())).enumerate() {
            let (expected, case) = (plain.solutions(puzzle), format!("{size} {rules:?} {k}"));
            assert!(k % 4 == 3 || !expected.is_empty(), "{case}");
            seen[expected.len().min(2)] += 1;
            let listed = walked(&mut walk, swept);
            assert!(listed == expected || (listed.len(), expected.len()) == (MOST, MOST), "{case}");
            assert!(listed.is_sorted() && listed.first() <= expected.first(), "{case}");
            assert!(solved >> k & 1 == 0 || expected.len() == 1, "{case}");
            let count = solver.count(puzzle, MOST as u64, &cancel).unwrap();
            assert_eq!(count, expected.len() as u64, "{case}");
            assert_eq!(solver.solve(puzzle, &cancel).unwrap(), count.min(2), "{case}");
            assert!(listed.first().is_none_or(|smallest| smallest == solver.solution()), "{case}");
            if solver.start(puzzle) {
                assert_eq!(solver.learn(&cancel).unwrap(), count > 0, "{case}");
                assert!(
                    count == 0 || count == MOST as u64 || expected.contains(&solver.guide),
                    "{case}"
                );
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}

#[test]
fn matching_and_clause_learning_lose_no_solution() {
    let (cancel, mut random) = (Cancel::default(), ChaCha8Rng::seed_from_u64(20));
    for (size, rules) in every_kind().into_iter().filter(|(size, _)| size.side() == 9) {
        let (mut patient, mut hasty) = (solver(size, &rules), solver(size, &rules));
        let mut puzzle = vec![size.all_marks(); size.cells()];
        patient.solve_at_random(&puzzle, 1, &cancel).unwrap();
        let full = patient.solution().to_vec();
        // Marks go one by one, so that the last puzzles are hard and have few solutions.
        while patient.count(&puzzle, 200, &cancel).unwrap() == 200 {
            for _ in 0..size.side() * 2 {
                let cell = random.next_u32() as usize % full.len();
                puzzle[cell] &= !(1 << (random.next_u32() as usize % size.side()));
                puzzle[cell] |= 1 << (full[cell] - 1);
            }
        }
        assert!(hasty.start(&puzzle));
        hasty.patience = 1;
        let counts = (hasty.count_below(200, &cancel), patient.count(&puzzle, 200, &cancel));
        assert_eq!(counts.0.unwrap(), counts.1.unwrap(), "{size} {rules:?}");
    }
}

#[test]
fn thirteen_cells_cannot_share_twelve_digits() {
    let size = Size::new(25).unwrap();
    let mut puzzle = vec![size.all_marks(); 625];
    (0..13).for_each(|k| puzzle[2 * k] = (1 << 12) - 1);
    let mut solver = solver(size, &Rules::new());
    assert_eq!(solver.count(&puzzle, 1, &Cancel::default()).unwrap(), 0);
    assert!(solver.take_nodes() < 1000);
}

#[test]
fn pieces_hold_every_solution_once_and_in_order() {
    let (size, cancel) = (Size::new(4).unwrap(), Cancel::default());
    let [mut cutter, mut walk] = [(); 2].map(|()| Walk::new(solver(size, &Rules::new())));
    let (mut all, mut pieces) = (Vec::new(), 0);
    cutter.begin(&[15; 16]);
    while cutter.advance(2, |_| Admit::InOrder, &cancel).unwrap() {
        all.extend(walked(&mut walk, &cutter.piece()));
        pieces += 1;
    }
    assert!(all.is_sorted_by(|a, b| a < b) && (24..200).contains(&pieces), "{pieces}");
    assert_eq!(all.len(), 288);
}

#[test]
fn every_stage_stops_when_cancelled() {
    let (size, cancel) = (Size::new(16).unwrap(), Cancel::default());
    let (mut solver, empty) = (solver(size, &Rules::new()), [size.all_marks(); 256]);
    cancel.cancel();
    assert!(matches!(solver.count(&empty, u64::MAX, &cancel), Err(Error::Cancelled)));
    assert!(matches!(solver.learn(&cancel), Err(Error::Cancelled)));
}
