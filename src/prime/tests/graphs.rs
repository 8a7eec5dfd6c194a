//! Holds every method against brute force on random boards and random graphs of numbers.

use super::reference::{self, Filling};
use super::{Dice, board, check, threads};
use crate::prime::count::Query;
use crate::prime::search::{Plan, Search, Span};
use crate::prime::{Board, Cell, Found, Method, Numbers, Pairs, Problem, Set, Shape};
use crate::run::{Flow, Route};
use crate::{Cancel, Error};

impl Dice {
    /// About so many `tenths` of the pairs of `items`; with `sides`, only of those across a split.
    pub fn pairs(&mut self, items: &[u32], tenths: usize, sides: bool) -> Vec<(u32, u32)> {
        let mut items = items.to_vec();
        self.shuffle(&mut items);
        let all = (0..items.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let kept = all.filter(|(a, b)| (!sides || (a + b) % 2 == 1) && self.below(10) < tenths);
        kept.map(|(a, b)| (items[a], items[b])).collect()
    }

    fn board(&mut self) -> Board {
        let shape = match self.below(8) {
            0 | 1 => Shape::ring(2 + self.below(8)),
            2 => Shape::grid(1, 1 + self.below(9)),
            3 => Shape::grid(1 + self.below(4), 2),
            4 => Shape::cylinder(2, 3 + self.below(2)),
            5 => self.pick(&["torus:3x3", "cylinder:3x3", "3x3", "2x4"]).parse(),
            _ => {
                let cells = Vec::from_iter(1..=2 + self.below(7) as u32);
                let (tenths, sides) = (3 + self.below(4), self.below(2) == 0);
                return Board::new(self.pairs(&cells, tenths, sides))
                    .unwrap_or_else(|_| self.board());
            }
        };
        shape.unwrap().into()
    }

    fn set(&mut self) -> Set {
        match self.below(3) {
            0 => Set::Listed((1..60).filter(|_| self.below(4) > 0).collect()),
            1 => Set::Listed((1..60).step_by(2).filter(|_| self.below(8) > 0).collect()),
            _ => Set::Union([0; 3].map(|_| Set::NAMED[self.below(7)].clone()).into()),
        }
    }

    fn graphs(&mut self) -> Problem {
        let board = self.board();
        let (count, gaps) = (board.cells() + self.pick(&[0, 0, 0, 0, 1, 2]), self.pick(&[0, 0, 3]));
        let numbers =
            (self.pick(&[0, 1, 1, 4, 250])..).filter(|_| self.below(10) >= gaps).take(count);
        let numbers = Numbers::new(numbers).unwrap();
        let mut problem = Problem::of(board, numbers.clone());
        for _ in 0..self.pick(&[0, 1, 1, 1, 1, 2]) {
            let (tenths, sides) = (6 + self.below(5), self.below(2) == 0);
            problem = match self.below(6) {
                0 => problem.with_sums(self.set()),
                1 => problem.with_differences(self.set()),
                2 => problem.with_coprime(true),
                _ => problem
                    .with_pairs(Pairs::new(self.pairs(numbers.as_slice(), tenths, sides)).unwrap()),
            };
        }
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            let cells = [0, problem.cells() - 1, self.below(problem.cells())];
            let (cell, number) =
                (problem.shape().cell(self.pick(&cells)), self.pick(numbers.as_slice()));
            problem = problem.clone().with_pin(cell, number).unwrap_or(problem);
        }
        let distinct = !problem.board.is_drawn() && self.below(3) == 0;
        problem.with_distinct(distinct)
    }
}

fn by_cell(problem: &Problem, all: &[Filling], cell: usize) -> Vec<u128> {
    let count = |&number| all.iter().filter(|filling| filling[cell] == number).count() as u128;
    problem.numbers.as_slice().iter().map(count).collect()
}

/// Seeded problems, each with all its fillings.
fn cases(seed: u64, count: usize) -> impl Iterator<Item = (Problem, Vec<Filling>)> {
    let mut dice = Dice::new(seed);
    let problems = std::iter::repeat_with(move || dice.graphs());
    problems.filter_map(|it| reference::fillings(&it, 30_000).map(|all| (it, all))).take(count)
}

/// Each of `methods` counts so many random problems as brute force does, or refuses them.
pub(in crate::prime) fn hold_against_brute_force(methods: &[Method], count: usize) {
    let (mut dice, mut proofs) = (Dice::new(20), vec![0; methods.len()]);
    for (problem, all) in cases(21, count) {
        let (runner, cell) = (dice.runner(), dice.below(problem.cells()));
        // A count by a cell is many counts, and merging many cells takes long to plan.
        let is_split = dice.below(3) == 0;
        for (&method, proofs) in methods.iter().zip(&mut proofs) {
            let problem = problem.clone().with_method(method);
            if method == Method::Merged && problem.cells() > 6 {
                continue;
            }
            let (found, expected) = match is_split {
                true => (
                    problem.count_by(&runner, problem.shape().cell(cell)),
                    by_cell(&problem, &all, cell),
                ),
                false => (problem.count(&runner).map(|count| vec![count]), vec![all.len() as u128]),
            };
            match found {
                Ok(found) => assert_eq!(found, expected, "{problem:?}, by {cell}"),
                Err(Error::Refused(_)) if !method.can_list() => continue,
                Err(error) => panic!("{problem}: {error}"),
            }
            *proofs += usize::from(!all.is_empty());
        }
    }
    for (method, proofs) in methods.iter().zip(proofs).filter(|it| *it.0 != Method::Formula) {
        assert!(proofs >= 12, "{method} had only {proofs} cases with a filling");
    }
}

/// The methods that are left out do this in their own tests.
#[test]
fn every_method_counts_as_brute_force_does_or_refuses() {
    let is_left_out = |it: &_| matches!(it, Method::Halves | Method::Classes | Method::Frontier);
    let methods = Vec::from_iter(Method::ALL.iter().copied().filter(|it| !is_left_out(it)));
    hold_against_brute_force(&methods, 200);
}

#[test]
fn listings_ranks_and_single_fillings_are_those_of_brute_force() {
    let mut dice = Dice::new(22);
    for (seed, (problem, all)) in (0..).zip(cases(23, 200)) {
        check(&problem, &all, &mut dice);
        match problem.finding(seed).run(&threads(1)).unwrap() {
            Found::Filling(filling) => assert!(all.contains(&filling), "{problem:?}"),
            found => {
                assert!(matches!(found, Found::Impossible(_)) && all.is_empty(), "{problem:?}")
            }
        }
        let is_listed = |filling: &[u32]| {
            assert!(all.iter().any(|listed| listed == filling), "{problem:?}");
            Ok(Flow::More)
        };
        let drawn = problem.sampling(2, seed).try_for_each(&threads(1), is_listed).unwrap();
        assert_eq!(drawn == 0, all.is_empty(), "{problem:?}");
    }
}

/// Small problems never get these by themselves.
#[test]
fn foresight_and_other_orders_lose_no_filling() {
    let (mut dice, mut nodes) = (Dice::new(24), [0; 2]);
    for (problem, all) in cases(25, 400) {
        let (first, seed) = (dice.below(problem.cells()), dice.below(problem.cells()));
        let plans = [
            Plan::in_rows(&problem),
            Plan::in_rows(&problem).with_foresight(),
            Plan::for_counting(&problem, None, Some(seed)).with_foresight(),
            Plan::for_counting(&problem, Some(first), None).with_foresight(),
        ];
        for (nth, plan) in plans.iter().enumerate() {
            let (search, mut fillings) = (Search { plan, style: None, key: None }, 0);
            let outcome = search.run(
                &threads(1),
                &Span::default(),
                Vec::new(),
                Route::default(),
                |_, found, _| {
                    fillings += found.fillings;
                    nodes.get_mut(nth).into_iter().for_each(|nodes| *nodes += found.nodes);
                    Ok(Flow::More)
                },
            );
            assert_eq!(
                (outcome.ok(), fillings),
                (Some(()), all.len() as u128),
                "{problem:?}, plan {nth}"
            );
        }
    }
    assert!(nodes[1] < nodes[0], "{nodes:?}");
}

#[test]
fn masks_past_two_words_are_made_for_every_rule() {
    let mut dice = Dice::new(26);
    let with = |numbers: &str| Problem::of(Shape::grid(1, 3).unwrap(), numbers.parse().unwrap());
    for problem in [
        with("0..140"),
        with("300..450").with_sums(Set::Square),
        with("0..90,200..260").with_sums(Set::Triangular),
        with("65400..65535").with_differences(Set::Square).with_coprime(true),
    ] {
        let number = problem.numbers.at(70);
        let problem = problem.with_pin(Cell::new(1, 1), number).unwrap();
        let all = reference::fillings(&problem, u64::MAX).unwrap();
        assert!(!all.is_empty(), "{problem}");
        check(&problem, &all, &mut dice);
        assert_eq!(
            problem.with_method(Method::Merged).count(&threads(1)).unwrap(),
            all.len() as u128
        );
    }
}

#[test]
fn halves_classes_and_search_agree_on_larger_boards() {
    for problem in [
        board("2x8", 16, &[]).with_distinct(true),
        board("3x5", 15, &[(2, 2, 1)]),
        board("cylinder:2x8", 16, &[]).with_distinct(true),
        board("2x5", 10, &[]).with_coprime(true),
        board("4x4", 17, &[]),
    ] {
        let count = |method| problem.clone().with_method(method).count(&threads(2)).unwrap();
        let searched = count(Method::Search);
        assert!(searched > 0, "{problem}");
        assert_eq!([count(Method::Halves), count(Method::Classes)], [searched; 2], "{problem}");
    }
    // By an independent program.
    assert_eq!(board("5x6", 30, &[]).count(&threads(2)).unwrap(), 926_072_240);
}

#[test]
fn what_would_be_searched_for_days_goes_to_another_method() {
    let square = |problem: Problem| problem.with_sums(Set::Square).with_distinct(true);
    for (problem, by, seconds) in [
        (square(board("ring:50", 50, &[])), None, 1.0),
        (square(board("ring:63", 63, &[])), None, 100.0),
        (board("1x234", 234, &[]).with_sums(Set::Fibonacci), None, 1.0),
        (board("ring:24", 25, &[]), None, 1.0),
        (board("3x3", 1000, &[]).with_distinct(true), Some(0), 1200.0),
        (board("2x16", 32, &[]), None, 300.0),
        (board("6x6", 36, &[]), None, 100.0),
    ] {
        let choice = Query { by, ..Query::whole(&problem) }.choose(&Cancel::default()).unwrap();
        assert!(choice.nanoseconds < seconds * 1e9, "{problem}: {}", choice.nanoseconds);
    }
}
