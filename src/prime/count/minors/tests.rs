use std::collections::BTreeSet;

use super::*;
use crate::Runner;
use crate::dice::Dice;
use crate::prime::{Cell, Method, Shape, Sums};

fn ring(cells: usize) -> Problem {
    Problem::new(Shape::ring(cells).unwrap(), cells as u32).unwrap().with_distinct(true)
}

fn path(cells: usize) -> Problem {
    Problem::new(Shape::grid(1, cells).unwrap(), cells as u32).unwrap()
}

fn pyramid_row(cells: usize) -> Problem {
    let first = path(cells).with_pin(Cell::new(1, 1), 1).unwrap();
    first.with_pin(Cell::new(1, cells), cells as u32).unwrap()
}

fn by_minors(problem: &Problem, runner: &Runner) -> Result<u128> {
    problem.clone().with_method(Method::Minors).count(runner)
}

/// The count by one of its forms, on this thread. `None` if it has no such form.
fn by_form(problem: &Problem, isa: Isa, form: usize, reordered: bool) -> Option<u128> {
    let plain = line(&problem.clone().with_distinct(false));
    let count = Minors::by_form(&plain, problem.fillings_per_kept(), form, reordered)?;
    let (mut worker, tables, cancel) = (outer::Worker::new(isa), count.tables(), Cancel::default());
    let shares =
        (0..count.tasks()).map(|task| count.run(task, &tables, &mut worker, &cancel).unwrap());
    let total = u128::try_from(shares.fold(0, i128::wrapping_add)).unwrap();
    assert_eq!(total % count.divisor(), 0, "{problem}");
    Some(total / count.divisor())
}

/// Each odd sum is allowed with a chance of `tenths`.
fn odd_sums(dice: &mut Dice, cells: usize, tenths: usize) -> Sums {
    let odd = (3..2 * cells as u32).step_by(2);
    Sums::Listed(odd.filter(|_| dice.below(10) < tenths).collect())
}

#[test]
fn agrees_with_search_on_random_sums_pins_and_cells() {
    let (mut dice, mut with_fillings) = (Dice::new(17, 0), 0);
    let runners: Vec<_> =
        Isa::available().map(|isa| Runner::new().with_isa(isa).unwrap()).collect();
    for case in 0..700 {
        let (cells, tenths) = (1 + dice.below(11), 5 + dice.below(6));
        let is_ring = cells > 2 && dice.below(2) == 0;
        let mut problem = if is_ring { ring(cells) } else { path(cells) };
        problem =
            problem.with_sums(odd_sums(&mut dice, cells, tenths)).with_distinct(dice.below(3) == 0);
        let turn = if is_ring { dice.below(2) * dice.below(cells) } else { 0 };
        let near_an_end = |dice: &mut Dice| {
            let depth = dice.below(2) * dice.below(cells.min(3));
            Cell::new(1, 1 + (turn + [depth, cells - 1 - depth][dice.below(2)]) % cells)
        };
        for _ in 0..dice.below(4) {
            let (cell, number) = (near_an_end(&mut dice), 1 + dice.below(cells) as u32);
            problem = problem.clone().with_pin(cell, number).unwrap_or(problem);
        }
        let by = (dice.below(2) == 0).then(|| near_an_end(&mut dice));
        let runner = &runners[case % runners.len()];
        let count = |method| match (problem.clone().with_method(method), by) {
            (problem, Some(cell)) => problem.count_by(runner, cell),
            (problem, None) => problem.count(runner).map(|count| vec![count]),
        };
        match count(Method::Minors) {
            Ok(counts) => {
                assert_eq!(counts, count(Method::Backtrack).unwrap(), "{problem} by {by:?}");
                with_fillings += usize::from(counts.iter().any(|&count| count > 0));
            }
            Err(error) => assert!(error.to_string().contains("in a run"), "{problem}: {error}"),
        }
    }
    assert!(with_fillings > 120, "{with_fillings}");
}

/// These are long enough for the lanes, and for mirrors.
#[test]
fn every_form_agrees_with_search_on_every_back_end() {
    let (mut dice, runner, mut checked) = (Dice::new(17, 1), Runner::new(), [0; 3]);
    for case in 0..45 {
        let cells = 14 + dice.below(3);
        let problem = [ring(cells & !1), path(cells), pyramid_row(cells)][case % 3].clone();
        // Without multiples of 3, as with primes, columns close early.
        let kept = |sum: &u32| {
            (case % 2 == 0 || !sum.is_multiple_of(3)) && dice.below(20) < 9 + 7 * (case % 2)
        };
        let sums = (3..2 * cells as u32).step_by(2).filter(kept).collect();
        let problem = problem.with_sums(Sums::Listed(sums));
        let expected = problem.clone().with_method(Method::Bitmask).count(&runner).unwrap();
        for (form, checked) in checked.iter_mut().enumerate() {
            for (isa, reordered) in Isa::available().flat_map(|isa| [(isa, false), (isa, true)]) {
                if let Some(count) = by_form(&problem, isa, form, reordered) {
                    assert_eq!(count, expected, "{problem}, form {form}, {isa}");
                    *checked += usize::from(count > 0);
                }
            }
        }
    }
    assert!(checked.iter().all(|&checked| checked > 5), "{checked:?}");
}

/// With every odd sum, permanents are factorials, which outgrow 32 bits on the way.
#[test]
fn large_minors_move_to_wider_integers() {
    let factorial = |n: u128| (1..=n).product::<u128>();
    for isa in Isa::available() {
        let runner = Runner::new().with_isa(isa).unwrap();
        for half in [11, 14, 16] {
            let sums = Sums::Listed((3..4 * half as u32).step_by(2).collect());
            let expected = factorial(half) * factorial(half - 1) / 2;
            assert_eq!(
                by_minors(&ring(2 * half as usize).with_sums(sums), &runner).unwrap(),
                expected
            );
        }
    }
}

/// The sum is a square in its seed, so a large seed tests large determinants and products.
#[test]
fn a_scaled_seed_scales_the_sum() {
    let sum = line(&pyramid_row(21)).cases().unwrap().remove(0).remove(0).remove(0);
    let order = order::Order::best(&sum.rows, sum.columns, false, u32::MAX).unwrap();
    assert!(order.first_in_lanes + 2 < order.rows.len());
    let rows = outer::Rows::new(&order);
    let scaled = |isa, factor: i64| {
        let seed: Vec<_> = sum.seed.iter().flatten().map(|entry| entry * factor).collect();
        let (all, cancel) = (outer::Prefix { fixed: 0, chosen: 0 }, Cancel::default());
        outer::Worker::new(isa).sum(&order, &rows, Some(&seed), all, &cancel).unwrap()
    };
    let plain = scaled(Isa::Portable, 1);
    assert_ne!(plain, 0);
    for isa in Isa::available() {
        for factor in (0..40).map(|bits| (1_i64 << bits) + (1 << bits) / 3) {
            assert_eq!(scaled(isa, factor), plain * i128::from(factor).pow(2), "{isa} {factor}");
        }
    }
}

#[test]
fn reproduces_published_counts() {
    let known = [
        // OEIS A051252: Max Alekseyev, and Martin Fuller.
        (ring(30), 127_854_811_616_691),
        (ring(32), 4_473_312_895_229_764),
        // OEIS A103839 and A036440: Giovanni Resta.
        (path(27), 32_343_039_694_056),
        (path(28), 429_691_823_372_130),
        (pyramid_row(28), 1_020_487_969_891),
        (pyramid_row(29), 5_753_385_660_978),
    ];
    for (problem, count) in known {
        assert_eq!(by_minors(&problem, &Runner::new()).unwrap(), count, "{problem}");
    }
}

#[test]
fn refuses_what_it_cannot_count_exactly() {
    let refusal = |problem: Problem| by_minors(&problem, &Runner::new()).unwrap_err().to_string();
    assert!(refusal(ring(52)).contains("2^126"));
    assert!(refusal(ring(200)).contains("2^126"));
    assert!(
        refusal(ring(8).with_sums(Sums::Listed(BTreeSet::from([3, 4, 5])))).contains("all odd")
    );
    assert!(refusal(path(12).with_pin(Cell::new(1, 6), 2).unwrap()).contains("in a run"));
    assert!(
        refusal(Problem::new(Shape::ring(8).unwrap(), 900).unwrap()).contains("all its numbers")
    );
    assert!(refusal(path(58).with_sums(Sums::Square)).contains("may be even"));
    assert!(Counts::new(Query::whole(&ring(50))).is_ok());
}

/// The tables of the manual, from the first term that was not published to the length in
/// `GRIDMILL_LONGEST`, by other forms and orders than a count takes.
#[test]
#[ignore = "takes half a minute, and with the whole tables half an hour"]
fn the_records_hold_by_another_way() {
    let longest = std::env::var("GRIDMILL_LONGEST").map_or(36, |text| text.parse().unwrap());
    let mut checked = 0;
    for row in include_str!("../../../../docs/prime-records.md").lines() {
        let row: Vec<_> =
            row.split('|').map(|field| field.trim().replace([',', '*'], "")).collect();
        let Some(cells) = row.get(1).and_then(|field| field.parse().ok()) else { continue };
        if !(29..=longest).contains(&cells) {
            continue;
        }
        for (problem, field) in [ring(cells), path(cells), pyramid_row(cells)].iter().zip(&row[2..])
        {
            if let Ok(count) = field.parse::<u128>() {
                assert_eq!(by_form(problem, Isa::auto(), 0, true), Some(count), "{problem}");
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}
