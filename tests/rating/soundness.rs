//! Every step is true, and so are its words.
//!
//! The search knows the solution, and uses it to skip work. So it is not enough that a step fits
//! the solution: the chains are also read back from their words, and checked on the marks alone.

use gridmill::Runner;
use gridmill::sudoku::{Explainer, Explanation, Generator, Grid, Needs, Puzzle, Solver, Step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::marks::{Mark, Marks, clash, filled, units};
use crate::{ESCARGOT, samples};

fn explain(puzzle: Puzzle) -> Explanation {
    let runner = Runner::new().with_threads(1).unwrap();
    Explainer::new().explain(&runner, &[puzzle]).unwrap().remove(0).unwrap()
}

/// Returns the number of chains that were read back.
fn check(mut marks: Marks, explanation: &Explanation, solution: &Grid) -> usize {
    let (truth, mut chains) = (Marks(filled(solution).collect()), 0);
    for step in explanation.steps() {
        assert!(step.remove().iter().all(|mark| !truth.0.contains(mark)), "{step}");
        assert!(step.place().iter().all(|mark| truth.0.contains(mark)), "{step}");
        assert!(step.why().ends_with('.') && step.why().starts_with(char::is_uppercase), "{step}");
        if step.why().contains("Suppose") && step.technique().name() != "dynamic-chains-plus" {
            check_chain(&marks, step);
            chains += 1;
        }
        marks.apply(step);
    }
    assert!(explanation.rating().unwrap().is_lower_bound() != (marks == truth));
    chains
}

fn numbers(text: &str) -> Vec<u8> {
    text.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect()
}

/// The marks that a clause lists, each as a row, a column and a digit.
fn marks_in(text: &str) -> Vec<Mark> {
    numbers(text).as_chunks().0.to_vec()
}

/// The places of `digit` in a unit of the kind that `clause` names.
fn group(marks: &Marks, clause: &str, unit: u8, digit: u8) -> Vec<Mark> {
    let kind = ["row", "column", "box"].iter().position(|kind| clause.contains(kind)).unwrap();
    marks.0.iter().copied().filter(|&mark| units(mark)[kind] == unit && mark[2] == digit).collect()
}

fn in_cell(marks: &Marks, cell: &[u8]) -> Vec<Mark> {
    marks.0.iter().copied().filter(|mark| mark[..2] == *cell).collect()
}

/// An assumption, and the marks that it has made true and false.
struct Strand {
    assumption: (Mark, bool),
    facts: Vec<(Mark, bool)>,
}

impl Strand {
    fn read(marks: &Marks, text: &str) -> Self {
        let mut facts = Vec::new();
        for sentence in text.split(". Then ") {
            let (opening, struck) = sentence.split_once(", so ").unwrap_or((sentence, ""));
            // The last one may itself be false already: that is a contradiction.
            let last_of = |mut group: Vec<Mark>, last: Mark| {
                group.retain(|&mark| mark == last || !facts.contains(&(mark, false)));
                assert_eq!(group, [last], "{text}");
                (last, true)
            };
            let fact = match numbers(opening)[..] {
                [row, column, digit] if facts.is_empty() => {
                    ([row, column, digit], !opening.contains("not"))
                }
                [row, column, digit] => {
                    last_of(in_cell(marks, &[row, column]), [row, column, digit])
                }
                [digit, unit, row, column] => {
                    last_of(group(marks, opening, unit, digit), [row, column, digit])
                }
                _ => panic!("{text}"),
            };
            facts.push(fact);
            for mark in marks_in(struck) {
                assert!(fact.1 && clash(fact.0, mark), "{text}");
                facts.push((mark, false));
            }
        }
        Self { assumption: facts[0], facts }
    }
}

fn check_chain(marks: &Marks, step: &Step) {
    let conclusion = match (step.place(), step.remove()) {
        (&[placed], []) => (placed, true),
        ([], &[struck]) => (struck, false),
        _ => panic!("{step}"),
    };
    let (body, _) = step.why().rsplit_once(". ").unwrap();
    let mut parts = body.split("Suppose ");
    let preamble = parts.next().unwrap();
    let strands: Vec<_> = parts.map(|text| Strand::read(marks, text)).collect();
    if preamble.is_empty() {
        let Strand { assumption, facts } = &strands[0];
        assert_eq!(*assumption, (conclusion.0, !conclusion.1), "{step}");
        assert!(facts.iter().any(|&(mark, holds)| facts.contains(&(mark, !holds))), "{step}");
        return;
    }
    let (named, all_true) =
        (numbers(preamble), |group: Vec<_>| group.into_iter().map(|mark| (mark, true)));
    let cases: Vec<_> = match preamble.split(' ').next() {
        Some("Either") => [true, false].map(|holds| (marks_in(preamble)[0], holds)).into(),
        Some("In") => all_true(group(marks, preamble, named[0], named[1])).collect(),
        _ => all_true(in_cell(marks, &named[..2])).collect(),
    };
    assert_eq!(Vec::from_iter(strands.iter().map(|strand| strand.assumption)), cases, "{step}");
    assert!(strands.iter().all(|strand| strand.facts.contains(&conclusion)), "{step}");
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
        // A cell with one mark counts as filled.
        let singles = marks.0.iter().filter(|mark| in_cell(&marks, &mark[..2]).len() == 1);
        singles.copied().collect::<Vec<_>>().into_iter().for_each(|single| marks.place(single));
        check(marks, &explanation, &new.solution);
    }
}
