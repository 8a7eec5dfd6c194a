//! Holds every fast path against the naive solver, on seeded random grids.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::enumerate::pieces::Pieces;
use super::enumerate::{Counted, search_from};
use super::search::fallback::Fallback;
use super::search::scalar::{Hunt, naive};
use super::search::{Searcher, Solutions};
use super::verdict::VerdictRef;
use super::{Counter, Grid, Method, Solver, Verdict, VerdictKind};
use crate::{Cancel, Isa, Runner};

/// The oracle counts this far.
const LIMIT: u64 = 40;

struct Case {
    puzzle: Grid,
    count: u64,
    /// The line that answers it, or for a clash how that starts.
    answer: String,
}

/// Unique, ambiguous, unsolvable and clashing grids, mixed. More than twice the most lanes.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut random = ChaCha8Rng::seed_from_u64(96);
    let case = |puzzle| {
        let (count, smallest) = by_naive(&puzzle, LIMIT);
        let answer = match count {
            0 if clashes(&puzzle) => "invalid".to_owned(),
            0 => "none".to_owned(),
            1 => smallest.to_string(),
            _ => format!("{smallest} several"),
        };
        Case { puzzle, count, answer }
    };
    (0..1100).map(|_| case(random_puzzle(&mut random))).collect()
});

impl Case {
    fn name(&self) -> &str {
        [&self.answer, "unique", "several"][self.count.min(2) as usize]
    }

    /// Whether `verdict` is the right one. Nothing here asks the code that makes verdicts.
    fn is_answered_by(&self, verdict: &Verdict) -> bool {
        let names_the_answer = match verdict {
            Verdict::Invalid(clash) => {
                // It reads `4 twice in row 1, at r1c1 and r1c2`.
                let digits = clash.bytes().filter(u8::is_ascii_digit).map(|it| it - b'0');
                let [digit, _, r, c, row, column] = Vec::from_iter(digits)[..] else {
                    return false;
                };
                let [a, b] = [(r, c), (row, column)].map(|(r, c)| usize::from(9 * r + c - 10));
                are_peers(a, b) && [a, b].iter().all(|&cell| self.puzzle.0[cell] == digit)
            }
            other => other.to_string() == self.answer,
        };
        names_the_answer && verdict.name() == self.name()
    }
}

fn are_peers(a: usize, b: usize) -> bool {
    a != b && (a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3))
}

fn clashes(Grid(cells): &Grid) -> bool {
    (0..81).any(|a| (0..a).any(|b| cells[a] != 0 && cells[a] == cells[b] && are_peers(a, b)))
}

fn by_naive(puzzle: &Grid, limit: u64) -> (u64, Grid) {
    let cancel = Cancel::default();
    let hunt = Hunt::run(naive::search, puzzle, limit, &cancel).unwrap();
    (hunt.count, hunt.first.unwrap_or(Grid::EMPTY))
}

fn below(random: &mut ChaCha8Rng, bound: usize) -> usize {
    random.next_u32() as usize % bound
}

fn random_solution(random: &mut ChaCha8Rng) -> Grid {
    // Boxes on the diagonal share no unit, and any three of them can be completed.
    let mut seed = Grid::EMPTY;
    for corner in [0, 30, 60] {
        let mut digits: Vec<u8> = (1..=9).collect();
        for place in 0..9 {
            seed.0[corner + place / 3 * 9 + place % 3] =
                digits.swap_remove(below(random, 9 - place));
        }
    }
    by_naive(&seed, 1).1
}

fn random_puzzle(random: &mut ChaCha8Rng) -> Grid {
    let mut puzzle = random_solution(random);
    let clues = if below(random, 8) == 0 { 60 + below(random, 22) } else { 27 + below(random, 18) };
    while puzzle.clues() > clues {
        puzzle.0[below(random, 81)] = 0;
    }
    // A stray digit mostly clashes. Of a few tries, one that does not mostly leaves no solution.
    for tries_left in (0..[0, 0, 1, 30][below(random, 4)]).rev() {
        let mut changed = puzzle;
        changed.0[below(random, 81)] = 1 + below(random, 9) as u8;
        if tries_left == 0 || !clashes(&changed) {
            return changed;
        }
    }
    puzzle
}

fn puzzles_of(cases: &[Case]) -> Vec<Grid> {
    cases.iter().map(|case| case.puzzle).collect()
}

fn runner(isa: Isa, threads: usize) -> Runner {
    Runner::new().with_isa(isa).unwrap().with_threads(threads).unwrap()
}

fn completes(solution: &Grid, puzzle: &Grid) -> bool {
    let keeps_clues =
        puzzle.0.iter().zip(solution.0).all(|(&clue, cell)| clue == 0 || clue == cell);
    keeps_clues && solution.clues() == 81 && by_naive(solution, 1).0 == 1
}

/// A solution with its first `blanks` cells, read down the columns from the right, left empty.
fn opened(blanks: usize) -> Grid {
    let mut puzzle = random_solution(&mut ChaCha8Rng::seed_from_u64(7));
    (0..blanks).for_each(|i| puzzle.0[i % 9 * 9 + 8 - i / 9] = 0);
    puzzle
}

#[test]
fn the_cases_hold_every_kind_of_grid() {
    for name in ["unique", "several", "none", "invalid"] {
        let count = CASES.iter().filter(|case| case.name() == name).count();
        assert!(count >= 100, "only {count} cases are {name}");
    }
}

#[test]
fn every_back_end_agrees_with_the_naive_solver_on_and_beside_its_lane_count() {
    for isa in Isa::available() {
        for size in [0, 1, 2, 127, 128, 129, 255, 256, 257, 511, 512, 513, CASES.len()] {
            let cases = &CASES[CASES.len() - size..];
            let verdicts = Solver::new().solve(&runner(isa, 1), &puzzles_of(cases)).unwrap();
            assert_eq!(verdicts.len(), size);
            for (case, verdict) in cases.iter().zip(verdicts) {
                assert!(case.is_answered_by(&verdict), "{} on {isa}, one of {size}", case.puzzle);
            }
        }
    }
}

#[test]
fn every_method_agrees_with_the_naive_solver() {
    for &method in Method::ALL {
        let (cases, solver) = (&CASES[..300], Solver::new().with_method(method));
        let verdicts = solver.solve(&runner(Isa::auto(), 3), &puzzles_of(cases)).unwrap();
        assert!(
            verdicts.len() == 300
                && cases.iter().zip(&verdicts).all(|(case, verdict)| case.is_answered_by(verdict)),
            "{method}"
        );
    }
}

#[test]
fn the_callers_buffers_get_the_same_answers() {
    let cells: Vec<_> = CASES.iter().flat_map(|case| case.puzzle.0).collect();
    let puzzles = Grid::from_cells(&cells).unwrap();
    for threads in [1, 3] {
        let (mut solved, mut kinds) =
            (vec![9; cells.len()], vec![VerdictKind::Solved; CASES.len()]);
        let (runner, solutions) =
            (runner(Isa::auto(), threads), Grid::from_cells_mut(&mut solved).unwrap());
        assert!(Solver::new().solve_into(&runner, puzzles, solutions, &mut kinds[1..]).is_err());
        let tally = Solver::new().solve_into(&runner, puzzles, solutions, &mut kinds).unwrap();
        assert_eq!(tally.records, CASES.len() as u64);
        for ((case, solution), kind) in CASES.iter().zip(solutions).zip(kinds) {
            assert_eq!((kind.name(), *solution), (case.name(), by_naive(&case.puzzle, 1).1));
        }
        let counts = Counter::new().with_limit(Some(LIMIT.into())).count(&runner, puzzles).unwrap();
        assert!(counts.into_iter().eq(CASES.iter().map(|case| case.count.into())));
    }
}

#[test]
fn the_first_solution_completes_its_puzzle() {
    for isa in Isa::available() {
        let verdicts = Solver::new().first(true).solve(&runner(isa, 2), &puzzles_of(&CASES));
        for (case, verdict) in CASES.iter().zip(verdicts.unwrap()) {
            match verdict {
                Verdict::Solved(grid) => assert!(completes(&grid, &case.puzzle), "{}", case.puzzle),
                fault => assert!(case.count == 0 && case.is_answered_by(&fault), "{}", case.puzzle),
            }
        }
    }
}

#[test]
fn counts_are_exact_up_to_any_limit() {
    for isa in Isa::available() {
        let (mut searcher, mut found) = (Searcher::new(isa), Solutions::default());
        for limit in [1, 2, 3, LIMIT] {
            searcher.count(&puzzles_of(&CASES), limit, &mut found, &Cancel::default()).unwrap();
            let expected = CASES.iter().map(|case| case.count.min(limit));
            assert!(found.counts.iter().copied().eq(expected), "{isa}, limit {limit}");
        }
    }
}

#[test]
fn the_fallback_solver_counts_alike() {
    let (mut fallback, cancel) = (Fallback::default(), Cancel::default());
    for Case { puzzle, count, answer } in &CASES[..400] {
        let (found, any) = fallback.count(puzzle, LIMIT, &cancel).unwrap();
        assert_eq!(found, *count, "{puzzle}");
        if found > 0 {
            assert!(completes(&any, puzzle), "{puzzle}");
            let smallest = fallback.smallest(puzzle, &cancel).unwrap();
            assert!(answer.starts_with(&smallest.to_string()), "{puzzle}");
        }
    }
}

#[test]
fn one_puzzle_is_counted_and_listed_whole_and_in_order() {
    let puzzle = opened(46);
    let (expected, smallest) = by_naive(&puzzle, u64::MAX);
    assert!(expected > 50_000, "{expected} solutions make too few pieces");
    for (isa, threads) in Isa::available().zip([1, 3, 2]) {
        let runner = runner(isa, threads);
        assert_eq!(super::count(&runner, &puzzle, None).unwrap(), expected, "{isa}");
        assert_eq!(super::count(&runner, &puzzle, Some(expected - 1)).unwrap(), expected - 1);
        let mut listed = Vec::new();
        let keep = |solution: &Grid| {
            listed.push(*solution);
            ControlFlow::Continue(())
        };
        super::list(&runner, &puzzle, keep).unwrap();
        assert_eq!((listed.len() as u64, listed[0]), (expected, smallest), "{isa}");
        assert!(listed.is_sorted_by(|a, b| a < b), "{isa}");
        assert!(listed.iter().step_by(97).all(|solution| completes(solution, &puzzle)), "{isa}");
    }
}

#[test]
fn pieces_go_on_from_any_piece() {
    let (puzzle, cancel) = (opened(42), Cancel::default());
    let rest = |pieces: Pieces| pieces.map(|piece| piece.unwrap().puzzle).collect::<Vec<_>>();
    let solutions = |pieces: &[Grid]| pieces.iter().map(|piece| by_naive(piece, u64::MAX).0).sum();
    let all = rest(Pieces::new(&puzzle, 300.0, &cancel));
    assert!(all.len() > 10, "{} pieces", all.len());
    assert_eq!(by_naive(&puzzle, u64::MAX).0, solutions(&all));
    for (i, piece) in all.iter().enumerate().step_by(all.len() / 10) {
        // Another size, as a later release may have.
        let mut pieces = Pieces::new(&puzzle, 1000.0, &cancel);
        pieces.skip_through(piece);
        let left: u64 = solutions(&rest(pieces));
        assert_eq!(left, solutions(&all[i + 1..]), "after piece {i}");
    }
}

#[test]
fn a_count_goes_on_from_where_it_was() {
    let (puzzle, runner) = (opened(49), runner(Isa::auto(), 2));
    let mut steps = Vec::new();
    let mut note = |counted: &Counted| {
        steps.push(counted.clone());
        Ok(())
    };
    let whole = search_from(&runner, &puzzle, u128::MAX, Counted::default(), &mut note).unwrap();
    assert!(steps.len() > 2, "{} steps", steps.len());
    let midway = steps.swap_remove(steps.len() / 2);
    assert!(midway.count < whole.count);
    let resumed = search_from(&runner, &puzzle, u128::MAX, midway, &mut |_| Ok(())).unwrap();
    assert_eq!(resumed.count, whole.count);
}

/// Grids that stall other solvers, and the worst that hill climbing on our own node count found.
#[test]
fn no_known_grid_stalls_the_search() {
    const MOST_NODES: u64 = 100_000;
    let rows = include_str!("../../tests/fixtures/stalls.tsv").lines();
    for row in rows.filter(|row| !row.starts_with('#')) {
        let (puzzle, answer) = row.split_once('\t').unwrap();
        let puzzle: Grid = puzzle.parse().unwrap();
        for isa in Isa::available() {
            let (mut searcher, mut found) = (Searcher::new(isa), Solutions::default());
            searcher
                .solve(&[puzzle], Method::Lanes, false, &mut found, &Cancel::default())
                .unwrap();
            let verdict = VerdictRef::of(&puzzle, found.counts[0], &found.solutions[0], false)
                .to_verdict(Grid::of);
            assert_eq!(verdict.to_string(), answer, "{puzzle} on {isa}");
            let nodes = searcher.take_nodes();
            assert!(nodes < MOST_NODES, "{puzzle} took {nodes} nodes on {isa}");
        }
    }
}

#[test]
fn a_cancelled_search_gives_no_answer() {
    let runner = Runner::new();
    runner.cancel_handle().cancel();
    let cancelled = |error| matches!(error, crate::Error::Cancelled);
    assert!(Solver::new().solve(&runner, &[Grid::EMPTY]).is_err_and(cancelled));
    assert!(super::count(&runner, &Grid::EMPTY, None).is_err_and(cancelled));
}
