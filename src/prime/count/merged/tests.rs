//! Holds the method against brute force, the formula, and counts from an independent program.

use super::agenda::Agenda;
use super::board::Board;
use super::cost::Scale;
use super::{Merged, Partners, Terms};
use crate::prime::tests::{Dice, board, reference, threads};
use crate::prime::{Cell, Method, Problem, Sums};
use crate::{Cancel, Isa};

/// The counts by `cell` from an agenda that is made as if for another `scale` of N.
fn count_at_scale(problem: &Problem, cell: usize, scale: Scale, isa: Isa) -> Vec<u128> {
    let partners = Partners::new(problem);
    let counts = super::board::partner_counts(&partners, problem.max, &Cancel::default()).unwrap();
    let board = Board::new(problem, partners, counts, Some(cell));
    let agenda = Agenda::new(Board { scale, ..board }, &Cancel::default()).unwrap().unwrap();
    let merged = Merged { agenda, before: Vec::new(), divisor: 1, total_at: 0 };
    // With so many workers, none has room to keep a value from one task to the next.
    let (mut add, mut sums) = (merged.worker(isa, 1 << 20), vec![0; problem.max as usize]);
    (0..merged.tasks()).for_each(|task| add(task, &mut sums, &Cancel::default()).unwrap());
    sums.into_iter().map(|sum| sum.try_into().unwrap()).collect()
}

#[test]
fn random_boards_agree_with_brute_force_on_every_back_end() {
    let (mut dice, mut with_fillings) = (Dice::new(16), 0);
    for _ in 0..700 {
        let problem = dice.problem().with_method(Method::Merged);
        if problem.shape().cells() - problem.pins.len() > 9 {
            continue;
        }
        let Some(all) = reference::fillings(&problem, 300_000) else { continue };
        with_fillings += usize::from(!all.is_empty());
        let (cell, mut by) = (dice.below(problem.shape().cells()), vec![0; problem.max as usize]);
        all.iter().for_each(|filling| by[filling[cell] as usize - 1] += 1);
        let name = problem.shape().cell(cell);
        for isa in Isa::available() {
            let runner = dice.runner().with_isa(isa).unwrap();
            assert_eq!(problem.count(&runner).unwrap(), all.len() as u128, "{problem}, {isa}");
            assert_eq!(
                problem.count_by(&runner, name).unwrap(),
                by,
                "{problem} --by {name}, {isa}"
            );
        }
        // A large N brings out doubles, wide sums, and loops in place of products.
        if !problem.distinct && !problem.pins.contains_key(&cell) {
            let scale = Scale::new(dice.pick(&[0.02, 0.9]), dice.pick(&[5000, 1 << 25, 1 << 40]));
            let counts = count_at_scale(&problem, cell, scale, dice.runner().isa());
            assert_eq!(counts, by, "{problem} --by {name}");
        }
    }
    assert!(with_fillings > 150, "only {with_fillings} cases had a filling");
}

#[test]
fn larger_boards_agree_with_search() {
    let mixed = Sums::Listed((3..40).filter(|sum| sum % 3 == 0 || sum % 7 == 1).collect());
    for problem in [
        board("3x4", 22, &[]),
        board("2x7", 17, &[]),
        board("4x4", 21, &[(1, 2, 2), (3, 3, 3), (4, 1, 6), (4, 4, 15)]),
        board("ring:11", 15, &[]).with_sums(mixed.clone()),
        board("2x5", 17, &[(2, 2, 4)]).with_sums(mixed),
    ] {
        let by =
            |method| problem.clone().with_method(method).count_by(&threads(2), Cell::new(1, 3));
        let searched = by(Method::Bitmask).unwrap();
        assert!(searched.iter().any(|&count| count > 0), "{problem}");
        assert_eq!(by(Method::Merged).unwrap(), searched, "{problem}");
    }
}

#[test]
fn every_centre_agrees_with_the_formula_on_and_beside_whole_tiles() {
    for (max, isa) in [31, 32, 33, 63, 64, 65, 97]
        .into_iter()
        .zip(Isa::available().collect::<Vec<_>>().into_iter().cycle())
    {
        let (problem, runner) = (board("3x3", max, &[]), threads(2).with_isa(isa).unwrap());
        let by = |method| problem.clone().with_method(method).count_by(&runner, Cell::new(2, 2));
        assert_eq!(by(Method::Merged).unwrap(), by(Method::Formula).unwrap(), "{problem}");
    }
}

#[test]
fn counts_at_large_n_are_those_of_an_independent_program() {
    for (problem, count) in [
        (board("ring:8", 1000, &[]), 381_136_391_095_968_320),
        (board("ring:10", 200, &[]), 6_448_916_361_470_660),
        (board("ring:12", 60, &[]), 26_855_031_115_872),
        (board("1x8", 600, &[]), 35_654_365_860_355_206),
        (board("2x4", 200, &[]), 898_148_811_244),
        (board("2x5", 100, &[]), 1_336_476_775_028),
        (board("3x4", 60, &[]), 338_490_814_652),
        (board("3x3", 300, &[(1, 1, 1)]), 1_151_019_739_434),
        (board("3x3", 300, &[(1, 1, 3)]), 1_127_434_770_564),
        (board("3x3", 1000, &[(2, 2, 1)]), 4_024_303_310_723_416),
    ] {
        assert_eq!(problem.count(&threads(2)).unwrap(), count, "{problem}");
    }
}

#[test]
fn sums_past_64_bits_are_exact() {
    // With every sum allowed, a filling is any choice of different numbers.
    for (shape, max) in [("ring:11", 90), ("1x12", 70), ("2x5", 100)] {
        let problem = board(shape, max, &[]).with_sums(Sums::Listed((3..2 * max).collect()));
        let choices: u128 = (1..=u128::from(max)).rev().take(problem.shape().cells()).product();
        assert!(choices > 1 << 64);
        let problem =
            if shape == "2x5" { problem.with_pin(Cell::new(1, 3), 7).unwrap() } else { problem };
        let pinned = if problem.pins.is_empty() { 1 } else { max.into() };
        assert_eq!(problem.count(&threads(2)).unwrap(), choices / pinned, "{shape}");
    }
}

#[test]
fn what_is_past_its_limits_is_refused() {
    for (problem, why) in
        [(board("1x12", 65_535, &[]), "2^127"), (board("3x6", 40, &[]), "free cells")]
    {
        let error = problem.with_method(Method::Merged).count(&threads(1)).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}
