//! Every step is true, and so are its words.
//!
//! The search knows the solution, and uses it to skip work. So it is not enough that a step fits
//! the solution: the chains are also read back from their words, and checked on the marks alone.

use gridmill::Runner;
use gridmill::sudoku::{
    Explainer, Explanation, Generator, Grid, Needs, Puzzle, Solver, Step, Technique,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::arguments::{in_cell, proven};
use super::marks::{Marks, filled};
use super::{ESCARGOT, samples};

fn explain(puzzle: Puzzle) -> Explanation {
    let runner = Runner::new().with_threads(1).unwrap();
    Explainer::new().explain(&runner, &[puzzle]).unwrap().remove(0).unwrap()
}

/// Returns the number of chains that were read back.
fn check(mut marks: Marks, explanation: &Explanation, solution: &Grid) -> usize {
    // A cell with one mark counts as filled.
    let singles = marks.0.iter().filter(|mark| in_cell(&marks, &mark[..2]).len() == 1);
    singles.copied().collect::<Vec<_>>().into_iter().for_each(|single| marks.place(single));
    let (truth, mut chains) = (Marks(filled(solution).collect()), 0);
    for step in explanation.steps() {
        assert!(step.remove().iter().all(|mark| !truth.0.contains(mark)), "{step}");
        assert!(step.place().iter().all(|mark| truth.0.contains(mark)), "{step}");
        assert!(step.why().ends_with('.') && step.why().starts_with(char::is_uppercase), "{step}");
        if ["chain", "cycle", "nishio"].iter().any(|kind| step.technique().name().contains(kind)) {
            check_chain(&marks, step);
            chains += 1;
        }
        marks.apply(step);
    }
    assert!(marks == truth && !explanation.rating().unwrap().is_lower_bound());
    chains
}

fn check_chain(marks: &Marks, step: &Step) {
    let placed = step.place().iter().map(|&mark| (mark, true));
    let mut claims = placed.chain(step.remove().iter().map(|&mark| (mark, false)));
    let proven = proven(marks, step.why());
    assert!(claims.all(|claim| proven.contains(&claim)), "{step}");
}

#[test]
fn the_steps_of_every_technique_hold() {
    let mut puzzles: Vec<Grid> = samples().map(|(puzzle, ..)| puzzle).collect();
    puzzles.push(ESCARGOT.parse().unwrap());
    let verdicts = Solver::new().solve(&Runner::new(), &puzzles).unwrap();
    let chains = puzzles.iter().zip(verdicts).map(|(&puzzle, verdict)| {
        check(Marks::of(&puzzle), &explain(puzzle.into()), verdict.solution().unwrap())
    });
    assert!(chains.sum::<usize>() > 500);
}

#[test]
fn the_steps_of_every_level_of_nested_chains_hold() {
    let Some(shared) = crate::common::shared() else { return };
    let table = std::fs::read_to_string(shared.join("rated/nested.tsv")).unwrap();
    for rating in ["\t10.9\t", "\t11.6\t"] {
        let puzzle: Grid =
            table.lines().find(|row| row.contains(rating)).unwrap()[..81].parse().unwrap();
        let verdict = Solver::new().solve(&Runner::new(), &[puzzle]).unwrap().remove(0);
        assert!(
            check(Marks::of(&puzzle), &explain(puzzle.into()), verdict.solution().unwrap()) > 10
        );
    }
}

/// Such a grid has twice the candidates of one with clues.
#[test]
fn nested_steps_hold_in_a_puzzle_of_pencil_marks() {
    let Some(shared) = crate::common::shared() else { return };
    let list = std::fs::read_to_string(shared.join("sizes/sukaku-51.txt")).unwrap();
    let line = list.lines().filter(|line| !line.starts_with('#')).nth(1).unwrap();
    let all = Marks::of(&Grid::EMPTY).0.into_iter().zip(line.chars());
    let marks = Marks(all.filter(|&(_, sign)| sign != '.').map(|(mark, _)| mark).collect());
    let solution = crate::common::pipe("sudoku solve", line).stdout.trim().parse().unwrap();
    let explanation = explain(marks.to_puzzle());
    assert_eq!(explanation.rating().unwrap().technique(), Technique::NestedChains);
    check(marks, &explanation, &solution);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A player may have struck any wrong marks, which gives positions that no clues lead to.
    #[test]
    fn no_step_strikes_a_digit_of_the_solution(
        seed: u64,
        struck in prop::collection::vec(any::<prop::sample::Index>(), 0..12),
    ) {
        let runner = Runner::new().with_threads(1).unwrap();
        let new = Generator::new(seed).with_needs(Some(Needs::Search)).generate(&runner, 1).unwrap()[0];
        let mut marks = Marks::of(&new.puzzle);
        for index in struck {
            let mark = *index.get(&marks.0);
            marks.0.retain(|&other| other != mark || filled(&new.solution).any(|right| right == mark));
        }
        let explanation = explain(marks.to_puzzle());
        check(marks, &explanation, &new.solution);
    }
}
