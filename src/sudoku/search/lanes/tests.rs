//! Holds both starts of the lanes, and the search alone, against plain backtracking.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{FEW_PUZZLES, Goal, Lanes, Marks, Skim, alone, look_easy};
use crate::sudoku::search::{Searcher, Solutions};
use crate::sudoku::{Grid, Method};
use crate::{Cancel, Isa};

/// Cases have fewer solutions than this.
const LIMIT: usize = 50;

/// The solutions in order, or some [`LIMIT`] of them.
fn backtrack(marks: &Marks) -> Vec<Grid> {
    fn fill(marks: &Marks, mut grid: Grid, solutions: &mut Vec<Grid>) {
        let blanks = (0..81).filter(|&cell| grid.0[cell] == 0);
        let Some(cell) = blanks.min_by_key(|&cell| marks[cell].count_ones()) else {
            return solutions.push(grid);
        };
        for digit in (1..=9).filter(|digit| marks[cell] >> (digit - 1) & 1 == 1) {
            let (mut left, corner) = (*marks, cell / 27 * 27 + cell % 9 / 3 * 3);
            for i in 0..9 {
                for peer in [cell / 9 * 9 + i, i * 9 + cell % 9, corner + i / 3 * 9 + i % 3] {
                    left[peer] &= !(1 << (digit - 1));
                }
            }
            grid.0[cell] = digit;
            if solutions.len() < LIMIT {
                fill(&left, grid, solutions);
            }
        }
    }
    let mut solutions = Vec::new();
    fill(marks, Grid::EMPTY, &mut solutions);
    solutions.sort();
    solutions
}

fn random_solution(random: &mut ChaCha8Rng) -> Grid {
    // Boxes on the diagonal share no unit, and any digits in them can be completed.
    let mut marks = [511; 81];
    for cell in [0, 30, 60] {
        marks[cell] = 1 << (random.next_u32() % 9);
    }
    backtrack(&marks)[random.next_u32() as usize % LIMIT]
}

/// Marks round a solution, with `stray` adding to each cell's. In a third, one true digit is missing.
fn cases(stray: impl Fn(&mut ChaCha8Rng) -> u16) -> Vec<(Marks, Vec<Grid>)> {
    let mut random = ChaCha8Rng::seed_from_u64(18);
    let solutions: Vec<_> = (0..10).map(|_| random_solution(&mut random)).collect();
    let case = |i: usize| {
        let mut marks = solutions[i % 10].0.map(|digit| 1 << (digit - 1) | stray(&mut random));
        if i.is_multiple_of(3) && marks[i % 81] != 511 {
            marks[i % 81] = 1 << (solutions[i % 10].0[i % 81] % 9);
        }
        (marks, backtrack(&marks))
    };
    let cases: Vec<_> = (0..).map(case).filter(|case| case.1.len() < LIMIT).take(300).collect();
    for count in 0..3 {
        assert!(cases.iter().filter(|case| case.1.len().min(2) == count).count() > 10, "{count}");
    }
    cases
}

#[test]
fn pencil_marks_get_the_counts_and_smallest_solutions_of_backtracking() {
    let mut cases = cases(|random| match random.next_u32() % 100 {
        0..42 => 511,
        _ => (random.next_u32() & random.next_u32() & random.next_u32()) as u16 & 511,
    });
    cases.extend([([0; 81], vec![]), ([255; 81], vec![])]);
    let puzzles: Vec<_> = cases.iter().map(|case| case.0).collect();
    for isa in Isa::available() {
        let (mut searcher, mut found) = (Searcher::new(isa), Solutions::default());
        for size in [puzzles.len(), 7] {
            for (puzzles, cases) in puzzles.chunks(size).zip(cases.chunks(size)) {
                let given_up = searcher.search_marks(
                    puzzles,
                    LIMIT as u64,
                    true,
                    &mut found,
                    &Cancel::default(),
                );
                assert_eq!(given_up.unwrap(), [0; 0]);
                for (i, (marks, solutions)) in cases.iter().enumerate() {
                    assert_eq!(found.counts[i], solutions.len() as u64, "{marks:?} by {isa}");
                    assert!(solutions.first().is_none_or(|first| *first == found.solutions[i]));
                }
            }
        }
    }
}

#[test]
fn givens_get_the_same_alone_as_in_the_lanes() {
    let cases = cases(|random| if random.next_u32() % 100 < 48 { 511 } else { 0 });
    let given = |marks: u16| if marks == 511 { 0 } else { marks.trailing_zeros() as u8 + 1 };
    for (marks, expected) in &cases {
        let (puzzle, mut solution) = (Grid(marks.map(given)), Grid::EMPTY);
        for (goal, limit) in [(Goal::Count, LIMIT), (Goal::Smallest, 1)] {
            let outcome = alone::search(&puzzle, goal, limit as u64, u64::MAX, &mut solution);
            assert_eq!(outcome.unwrap().count, expected.len().min(limit) as u64, "{puzzle}");
        }
        assert!(expected.first().is_none_or(|first| *first == solution), "{puzzle}");
    }
    for isa in Isa::available() {
        let (mut lanes, mut solutions, cancel) = (Lanes::new(isa), Vec::new(), Cancel::default());
        for cases in cases[..120].chunks(FEW_PUZZLES + 1) {
            let puzzles: Vec<_> = cases.iter().map(|case| Grid(case.0.map(given))).collect();
            lanes.search(&puzzles, Goal::Collect, u64::MAX, &mut solutions, &cancel).unwrap();
            for ((_, expected), outcome) in cases.iter().zip(&lanes.outcomes) {
                assert_eq!(outcome.count, expected.len() as u64);
                assert!(expected.iter().all(|solution| solutions.contains(solution)));
            }
        }
    }
}

#[test]
fn a_skim_solves_only_what_has_one_solution_and_the_search_does_the_rest() {
    let mut cases = cases(|random| if random.next_u32() % 100 < 48 { 511 } else { 0 });
    // With too few that singles solve, it would stop after its first lanes.
    let unique: Vec<_> = cases.iter().filter(|case| case.1.len() == 1).cloned().collect();
    cases.splice(..0, unique.iter().cycle().take(1400).cloned());
    let given = |marks: u16| if marks == 511 { 0 } else { marks.trailing_zeros() as u8 + 1 };
    let puzzles: Vec<_> = cases.iter().map(|case| Grid(case.0.map(given))).collect();
    assert!(look_easy(&puzzles));
    for isa in Isa::available() {
        let (mut lanes, mut solutions, cancel) = (Lanes::new(isa), Vec::new(), Cancel::default());
        lanes.skim(&puzzles, LIMIT as u64, &mut solutions, &cancel).unwrap();
        for (i, (_, expected)) in cases.iter().enumerate() {
            assert_eq!(lanes.outcomes[i].count, expected.len() as u64, "{} by {isa}", puzzles[i]);
            assert!(expected.is_empty() || expected.contains(&solutions[i]));
        }
        let (outcomes, solutions) = (&mut lanes.outcomes[..], &mut solutions[..]);
        let left = isa.run(Skim { puzzles: &puzzles, outcomes, solutions });
        assert!(left.len() < 400, "{} are left by {isa}", left.len());
    }
}

#[test]
fn answers_stay_right_where_the_puzzles_before_had_several_solutions() {
    let cases = cases(|random| if random.next_u32() % 100 < 55 { 511 } else { 0 });
    let given = |marks: u16| if marks == 511 { 0 } else { marks.trailing_zeros() as u8 + 1 };
    let mut mixed: Vec<_> =
        cases.into_iter().map(|case| (Grid(case.0.map(given)), case.1)).collect();
    let several: Vec<_> = mixed.iter().filter(|case| case.1.len() > 1).cloned().collect();
    // A search in order gives these up.
    for line in include_str!("../../../../data/hard.txt").lines().take(20) {
        let puzzle: Grid = line.parse().unwrap();
        mixed.push((
            puzzle,
            backtrack(&puzzle.0.map(|digit| [511, 1 << digit >> 1][usize::from(digit > 0)])),
        ));
    }
    for isa in Isa::available() {
        let (mut searcher, mut found) = (Searcher::new(isa), Solutions::default());
        // Haste begins within a call, and the search in order with the next one.
        for cases in [&several, &several, &mixed, &mixed] {
            let cases: Vec<_> = cases.iter().cycle().take(1100).collect();
            let puzzles: Vec<_> = cases.iter().map(|case| case.0).collect();
            searcher.solve(&puzzles, Method::Lanes, false, &mut found, &Cancel::default()).unwrap();
            for (i, (puzzle, expected)) in cases.into_iter().enumerate() {
                assert_eq!(found.counts[i], expected.len().min(2) as u64, "{puzzle} by {isa}");
                assert!(expected.first().is_none_or(|first| *first == found.solutions[i]));
            }
        }
    }
}

#[test]
fn a_search_in_order_gives_up_only_what_is_slow() {
    let hard = include_str!("../../../../data/hard.txt").lines().map(|line| line.parse().unwrap());
    let puzzles: Vec<Grid> = [Grid::EMPTY; 40].into_iter().chain(hard.take(200)).collect();
    let (mut lanes, mut solutions) = (Lanes::new(Isa::auto()), Vec::new());
    lanes.search(&puzzles, Goal::CountInOrder, 2, &mut solutions, &Cancel::default()).unwrap();
    let (empty, hard) = lanes.outcomes.split_at(40);
    assert!(empty.iter().all(|outcome| outcome.count == 2));
    assert!(hard.iter().any(|outcome| outcome.gave_up(2)));
}
