//! Holds every way to list and count against brute force.

pub(super) mod graphs;
mod parts;
pub(super) mod reference;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{Cell, Format, Method, Problem, Shape, Sums, Tally};
use crate::{Error, Isa, Runner};
use reference::Filling;

const SEARCHES: [Method; 4] = [Method::Auto, Method::Bitmask, Method::Backtrack, Method::Stack];

pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }

    pub fn runner(&mut self) -> Runner {
        let isa = self.pick(&Isa::available().collect::<Vec<_>>());
        threads(self.pick(&[1, 1, 2, 7])).with_isa(isa).unwrap()
    }

    pub fn problem(&mut self) -> Problem {
        let shape = match self.below(5) {
            0 => Shape::ring(3 + self.below(8)),
            1 => Shape::grid(1, 1 + self.below(10)),
            2 => Shape::grid(3, 3),
            _ => Shape::grid(1 + self.below(4), 1 + self.below(4)),
        };
        let cells = shape.as_ref().unwrap().cells();
        let max = (cells + self.pick(&[0, 1, 1, 1, 2, 3, 5, 6, 9, 70, 140]) - 1).max(1);
        let (step, gaps) = (self.pick(&[1, 1, 2]), self.pick(&[2, 3, 1 + max / 4]));
        let sums = match self.below(6) {
            0 => Sums::NAMED[1 + self.below(4)].clone(),
            1 | 2 => {
                let all = (self.below(2) as u32..2 * max as u32 + 3).step_by(step);
                Sums::Listed(all.filter(|_| self.below(gaps) == 0).collect())
            }
            _ => Sums::Prime,
        };
        let mut problem = Problem::new(shape.unwrap(), max as u32).unwrap().with_sums(sums);
        for _ in 0..self.pick(&[0, 0, 1, 1, 2, 3]) {
            let (cell, number) = (problem.shape().cell(self.below(cells)), 1 + self.below(max));
            problem = problem.clone().with_pin(cell, number as u32).unwrap_or(problem);
        }
        problem.with_distinct(self.below(3) == 0)
    }
}

pub(super) fn threads(count: usize) -> Runner {
    Runner::new().with_threads(count).unwrap()
}

pub(super) fn board(shape: &str, max: u32, pins: &[(usize, usize, u32)]) -> Problem {
    let problem = Problem::new(shape.parse().unwrap(), max).unwrap();
    let pin = |problem: Problem, &(r, c, number)| problem.with_pin(Cell::new(r, c), number);
    pins.iter().try_fold(problem, pin).unwrap()
}

/// Checks a listing, a stretch of it, the count, and the count by some cell.
fn check(problem: &Problem, all: &[Filling], dice: &mut Dice) {
    let (runner, format) = (
        dice.runner(),
        dice.pick(&[Format::Line, Format::Grid, Format::Csv, Format::Jsonl, Format::Packed]),
    );
    let case =
        format!("{problem} --format {format} -j {} --isa {}", runner.threads(), runner.isa());
    let (skip, limit) = (dice.below(all.len() + 2), dice.below(all.len() + 2));
    for (skip, limit) in [(0, usize::MAX), (skip, limit)] {
        let stretch = &all[skip.min(all.len())..skip.saturating_add(limit).min(all.len())];
        let listing = problem.listing().with_skip(skip as u128).with_limit(limit as u128);
        let mut text = Vec::new();
        let written = listing.write(&runner, format, &mut text).unwrap();
        assert_eq!(written, stretch.len() as u128, "{case} --skip {skip} --limit {limit}");
        let is_right = text == reference::text(problem, format, stretch);
        assert!(is_right, "{case} --skip {skip} --limit {limit}");
    }
    assert_eq!(problem.count(&runner).unwrap(), all.len() as u128, "{case}");
    let (cell, mut by) = (dice.below(problem.shape().cells()), vec![0; problem.max as usize]);
    all.iter().for_each(|filling| by[problem.numbers.ranks(filling)[cell] as usize - 1] += 1);
    let cell = problem.shape().cell(cell);
    assert_eq!(problem.count_by(&runner, cell).unwrap(), by, "{case} --by {cell}");
    let mut checker = problem.checker();
    for rank in [skip, skip + 1, limit].into_iter().filter(|&rank| rank < all.len()) {
        assert_eq!(checker.rank(&runner, &all[rank]).unwrap(), rank as u128, "{case}");
    }
}

#[test]
fn random_boards_agree_with_brute_force() {
    let (mut dice, mut with_fillings) = (Dice::new(1), 0);
    for _ in 0..900 {
        let problem = dice.problem();
        let Some(all) = reference::fillings(&problem, 100_000) else { continue };
        with_fillings += usize::from(!all.is_empty());
        check(&problem, &all, &mut dice);
        check(&problem.with_method(dice.pick(&SEARCHES[1..])), &all, &mut dice);
    }
    assert!(with_fillings > 200, "only {with_fillings} cases had a filling");
}

#[test]
fn plain_grids_agree_with_brute_force() {
    let mut dice = Dice::new(2);
    for max in 1..=19 {
        for distinct in [false, true] {
            let problem = board("3x3", max, &[]).with_distinct(distinct);
            check(&problem, &reference::fillings(&problem, u64::MAX).unwrap(), &mut dice);
        }
    }
}

#[test]
fn nothing_breaks_at_the_edge_of_a_word_or_of_a_digit() {
    let mut dice = Dice::new(3);
    for max in [63, 64, 65, 99, 100, 127, 128, 129, 191, 192, 193, 255, 256, 257, 513] {
        // A first row that holds N itself, and pins below it to keep brute force short.
        let mut row = Vec::new();
        let top = board("3x3", max, &[(1, 1, max)]).listing().with_skip(max.pow(2).into());
        top.with_limit(1).for_each(&threads(1), |filling| row = filling.to_vec()).unwrap();
        let held = if max < 200 { 5 } else { 6 };
        let pins: Vec<_> = (0..held).map(|at| (at / 3 + 1, at % 3 + 1, row[at])).collect();
        for problem in [board("3x3", max, &pins), board("1x2", max, &[])] {
            let all = reference::fillings(&problem, u64::MAX).unwrap();
            assert!(!all.is_empty(), "{problem}");
            check(&problem, &all, &mut dice);
        }
    }
}

#[test]
fn the_largest_numbers_are_written_whole() {
    let mut dice = Dice::new(4);
    for max in [999, 1000, 9999, 10_000, Problem::MAX_N] {
        // Few sums send the first through the tables of endings, which prime sums outgrow.
        let sums = Sums::Listed((0..12).map(|step| max + 2 * step).collect());
        let sparse = board("1x4", max, &[(1, 1, max)]).with_sums(sums);
        for problem in [sparse, board("1x2", max, &[(1, 1, max)])] {
            let all = reference::fillings(&problem, u64::MAX).unwrap();
            assert!(!all.is_empty(), "{problem}");
            (0..3).for_each(|_| check(&problem, &all, &mut dice));
        }
    }
}

#[test]
fn dense_sums_fill_whole_pages_of_endings() {
    let problem = board("1x4", 70, &[(1, 1, 5)]).with_sums(Sums::Listed((3..140).collect()));
    check(&problem, &reference::fillings(&problem, u64::MAX).unwrap(), &mut Dice::new(5));
}

#[test]
fn long_skips_land_on_the_very_filling() {
    let mut dice = Dice::new(6);
    for problem in [
        board("3x3", 24, &[]),
        board("3x3", 30, &[(3, 2, 8)]).with_distinct(true),
        board("1x14", 14, &[]),
        board("1x14", 14, &[]).with_distinct(true),
        board("ring:16", 16, &[]).with_distinct(true),
        board("2x7", 16, &[]),
    ] {
        let mut all = Vec::new();
        problem.listing().for_each(&threads(2), |filling| all.push(filling.to_vec())).unwrap();
        assert!(all.len() > 10_000, "{problem}");
        let second_start = all.partition_point(|filling| filling[..2] == all[0][..2]);
        let mut checker = problem.checker();
        let edges = [second_start - 1, second_start, all.len() - 1, all.len(), 3 * all.len()];
        for skip in edges.into_iter().chain([0; 3].map(|_| dice.below(all.len()))) {
            let (listing, mut found) = (problem.listing().with_skip(skip as u128), None);
            let keep = |filling: &[u32]| found = Some(filling.to_vec());
            listing.with_limit(1).for_each(&dice.runner(), keep).unwrap();
            assert_eq!(found.as_ref(), all.get(skip), "{problem} --skip {skip}");
            let rank = found.map(|filling| checker.rank(&dice.runner(), &filling).unwrap());
            assert_eq!(rank, all.get(skip).map(|_| skip as u128), "{problem}");
        }
    }
}

#[test]
fn search_and_formula_agree_beyond_one_word() {
    let (runner, problem) = (threads(2), board("3x3", 65, &[]).with_distinct(true));
    let by_centre = |method| problem.clone().with_method(method).count_by(&runner, Cell::new(2, 2));
    assert_eq!(by_centre(Method::Bitmask).unwrap(), by_centre(Method::Formula).unwrap());
}

#[test]
fn a_path_or_ring_of_all_numbers_is_not_searched() {
    // OEIS A103839 and A051252.
    for (shape, distinct, expected) in [("1x18", false, 24_223_424), ("ring:18", true, 385_072)] {
        let mut tally = Tally::default();
        board(shape, 18, &[]).with_distinct(distinct).count_into(&threads(2), &mut tally).unwrap();
        assert_eq!((tally.fillings, tally.nodes), (expected, 0));
    }
}

#[test]
fn a_cancelled_count_tells_how_far_it_came() {
    for method in [Method::Formula, Method::Bitmask, Method::Backtrack, Method::Stack] {
        let (runner, mut tally) = (threads(2), Tally::default());
        let problem = board("3x3", 1500, &[]).with_method(method);
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                while runner.progress.status().done == 0 {
                    std::thread::yield_now();
                }
                runner.cancel.cancel();
            });
            problem.count_into(&runner, &mut tally)
        });
        assert!(matches!(outcome, Err(Error::Cancelled)), "{method}");
        assert!(
            tally.fillings > 0 && tally.share > 0.0 && tally.share < 1.0,
            "{method}: {tally:?}"
        );
        assert_eq!(tally.nodes > 0, method != Method::Formula);
    }
}

#[test]
fn a_listing_learns_its_total_while_it_is_written() {
    for (listing, total) in [
        (board("3x3", 100, &[]).listing().with_skip(2), 70_311_837_550),
        (board("3x3", 2000, &[]).listing().with_limit(1 << 32), 1 << 32),
        (board("4x4", 16, &[]).listing(), 2992),
    ] {
        let runner = threads(1);
        // The first filling is held up until the total is known, so the test needs no clock.
        let wait = |_: &[u32]| {
            while runner.progress.status().total.is_none() {
                std::thread::yield_now();
            }
            runner.cancel.cancel();
        };
        listing.with_total(true).for_each(&runner, wait).ok();
        assert_eq!(runner.progress.status().total, Some(total));
    }
}
