//! Holds both ways to draw against the known distribution, with a test that a biased one fails.

use std::collections::BTreeMap;

use super::Rejection;
use crate::dice::Dice;
use crate::prime::list::Index;
use crate::prime::tests::{board, reference, threads};
use crate::prime::{Format, Problem, Shape, Sums};
use crate::{Cancel, Flow, Output, Runner};

const DRAWS_PER_FILLING: usize = 30;

fn draw(problem: &Problem, count: usize, runner: &Runner) -> Vec<Vec<u32>> {
    let mut drawn = Vec::new();
    let keep = |filling: &[u32]| {
        drawn.push(filling.to_vec());
        Ok(Flow::More)
    };
    problem.sampling(count as u64, 5).try_for_each(runner, keep).unwrap();
    drawn
}

/// How many standard deviations Pearson's χ² is from its mean, if all fillings are as likely.
fn deviation(all: &[Vec<u32>], drawn: &[Vec<u32>]) -> f64 {
    let mut hits: BTreeMap<_, _> = all.iter().map(|filling| (filling, 0.0)).collect();
    drawn.iter().for_each(|it| *hits.get_mut(it).expect("only fillings are drawn") += 1.0);
    let (expected, freedom) = (drawn.len() as f64 / all.len() as f64, all.len() as f64 - 1.0);
    let squares: f64 = hits.values().map(|hits| (hits - expected).powi(2) / expected).sum();
    (squares - freedom).abs() / (2.0 * freedom).sqrt()
}

#[test]
fn every_filling_is_as_likely() {
    let mut by_rejection = 0;
    for problem in [
        board("2x3", 13, &[]),
        board("1x4", 20, &[]),
        board("ring:6", 16, &[]).with_distinct(true),
        board("3x3", 15, &[(2, 3, 2)]),
        board("1x5", 30, &[]).with_sums(Sums::Square),
        board("1x25", 25, &[]).with_sums(Sums::Square),
        Problem::of(Shape::cylinder(2, 3).unwrap(), "0..3,7,9,10".parse().unwrap())
            .with_coprime(true),
        Problem::of(Shape::ring(4).unwrap(), "2..14".parse().unwrap())
            .with_differences(Sums::Square),
        board("ring:12", 12, &[]).with_distinct(true),
    ] {
        let all = reference::fillings(&problem, u64::MAX).unwrap();
        let drawn = draw(&problem, DRAWS_PER_FILLING * all.len(), &threads(2));
        assert!(deviation(&all, &drawn) < 4.0, "{problem}: {}", deviation(&all, &drawn));
        assert_eq!(draw(&problem, 50, &threads(1)), drawn[..50], "{problem}");
        let rejection = Rejection::new(&problem, &Cancel::default()).unwrap();
        if let Some(rejection) = rejection.filter(|it| it.nanoseconds * (drawn.len() as f64) < 3e8)
        {
            let draw = |nth| rejection.draw(&mut Dice::new(5, nth), &Cancel::default()).unwrap();
            let drawn: Vec<_> = (0..drawn.len() as u64).map(draw).collect();
            assert!(deviation(&all, &drawn) < 4.0, "{problem}: {}", deviation(&all, &drawn));
            by_rejection += 1;
        }
    }
    assert!(by_rejection >= 4, "{by_rejection}");
}

#[test]
fn the_cheapest_way_is_taken() {
    for (problem, count, way) in [
        (board("3x3", 1000, &[]), 3, "rejection"),
        (board("3x3", 12, &[]), 1000, "listing"),
        (
            board("ring:22", 22, &[]).with_sums(Sums::Prime).with_differences(Sums::Prime),
            100,
            "listing",
        ),
        (board("ring:24", 24, &[]), 1, "counts"),
    ] {
        let mut output = Output::plain(&threads(1), std::io::sink());
        let tally = problem.sampling(count, 1).write_to(&threads(1), Format::Line, &mut output);
        assert_eq!(tally.unwrap().methods(), [way], "{problem}");
    }
}

#[test]
fn a_listing_and_counts_give_the_same_samples() {
    let (problem, runner) = (board("ring:14", 14, &[]), threads(1));
    let (sampling, total) = (problem.sampling(5, 9), problem.count(&runner).unwrap());
    let mut index = Index::new(&problem, &runner.cancel).unwrap();
    for (nth, filling) in (0..).zip(sampling.pick_up(0..5, total, &runner).unwrap().chunks(14)) {
        assert_eq!(index.filling(&runner, sampling.place(nth, total), total).unwrap(), filling);
    }
}

#[test]
fn a_sampler_that_picks_evenly_among_each_cells_candidates_is_caught() {
    let all = reference::fillings(&board("1x4", 20, &[]), u64::MAX).unwrap();
    let mut dice = Dice::new(1, 0);
    let biased = |_| {
        let mut left = &all[..];
        for cell in 0..4 {
            let choices: Vec<_> = left.chunk_by(|a, b| a[cell] == b[cell]).collect();
            left = choices[dice.below(choices.len())];
        }
        left[0].clone()
    };
    let drawn: Vec<_> = (0..DRAWS_PER_FILLING * all.len()).map(biased).collect();
    assert!(deviation(&all, &drawn) > 8.0, "{}", deviation(&all, &drawn));
}

#[test]
fn a_place_leads_to_the_filling_that_has_it() {
    for problem in [board("ring:16", 16, &[]), board("3x3", 90, &[])] {
        let (runner, mut dice) = (threads(2), Dice::new(2, 0));
        let (total, mut index) =
            (problem.count(&runner).unwrap(), Index::new(&problem, &runner.cancel).unwrap());
        let mut checker = problem.checker();
        for rank in [0, total - 1].into_iter().chain([0; 4].map(|_| dice.below_wide(total))) {
            let filling = index.filling(&runner, rank, total).unwrap();
            assert_eq!(checker.rank(&runner, filling).unwrap(), rank, "{problem}");
            let skipped = problem.listing().with_skip(rank).with_limit(1);
            assert_eq!(skipped.for_each(&runner, |found| assert_eq!(found, filling)).unwrap(), 1);
        }
    }
}

#[test]
fn nothing_is_drawn_where_there_is_no_filling() {
    assert!(draw(&board("3x3", 9, &[]), 3, &threads(1)).is_empty());
}
