use serde_json::json;

use super::plain::{Folder, clues, generated, is_unique, lines, settings, with};
use crate::common::{pipe, run_in, shared};

const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

#[test]
fn each_fault_is_named_and_counted() {
    let sparse = with(PUZZLE, &Vec::from_iter(9..81), '.');
    let rows = [
        "puzzle,solution".to_owned(),
        format!("{PUZZLE},{SOLUTION}"),
        format!("{},{SOLUTION}", &PUZZLE[1..]),
        format!("{},", with(PUZZLE, &[2], '5')),
        format!("{},", with(PUZZLE, &[2], '1')),
        format!("{sparse},{SOLUTION}"),
        format!("{PUZZLE},{}", with(SOLUTION, &[11, 40], '9')),
        format!("{PUZZLE},{}", with(SOLUTION, &[80], '.')),
        format!("{PUZZLE},{}", &SOLUTION[1..]),
        format!("{sparse},{}", with(SOLUTION, &[4], '6')),
        format!("{sparse},{}", with(SOLUTION, &[80], '3')),
    ];
    let folder = Folder::with(&[("set.csv", &rows.join("\n"))]);
    let (ran, stats) = folder.run_with_stats("sudoku check set.csv");
    let expected = [
        "3: unreadable: line 3",
        "4: invalid: 5 twice in row 1, at r1c1 and r1c3",
        "5: no solution",
        "6: several solutions",
        "7: wrong solution: r2c3 is 9, but must be 2",
        "8: wrong solution: r9c9 is blank, but must be 9",
        "9: wrong solution: ",
        "10: several solutions",
        "10: wrong solution: r1c5 is 6, but the clue is 7",
        "11: several solutions",
        "11: wrong solution: r9c9 is 3, and so is ",
    ];
    assert_eq!((ran.code, ran.stdout.lines().count()), (1, expected.len()), "{ran:?}");
    for (line, start) in ran.stdout.lines().zip(expected) {
        assert!(line.starts_with(&format!("set.csv:{start}")), "{line}");
    }
    assert_eq!(
        stats["verdicts"],
        json!({ "unique": 4, "several": 3, "none": 1, "invalid": 1, "unreadable": 1 })
    );
    assert_eq!(stats["solutions"], json!({ "given": 7, "wrong": 5, "missing": 2 }));
    assert_eq!(stats["clues"]["counts"], json!({ "3": 3, "30": 4, "31": 2 }));
    let remark = "5 of 7 solutions wrong, 2 missing; 3 to 31 clues, mean 21.2";
    assert!(ran.stderr.contains(remark) && ran.stderr.lines().count() == 1, "{ran:?}");
}

#[test]
fn a_sound_set_prints_nothing() {
    let rows = generated("--seed 1 --count 200 --format csv").join("\n");
    let ran = pipe("sudoku check --minimal -q", rows);
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""));
}

#[test]
fn solutions_are_checked_in_every_format_that_has_them() {
    let wrong = with(SOLUTION, &[2], '1');
    for text in [
        format!("{PUZZLE},{SOLUTION}\n{PUZZLE},{wrong}\n"),
        format!("{SOLUTION} {PUZZLE}\n{wrong} {PUZZLE}\n"),
        format!("answer;question\n{wrong};{PUZZLE}\n"),
        format!("[\n{{\"puzzle\":\"{PUZZLE}\",\"solution\":\"{wrong}\"}}]"),
    ] {
        let ran = pipe("sudoku check", &text);
        let fault = "-:2: wrong solution: r1c3 is 1, but must be 4\n";
        assert_eq!((ran.code, &*ran.stdout), (1, fault), "{text}");
    }
}

#[test]
fn minimal_names_the_first_clue_that_a_plain_search_can_spare() {
    let mut puzzles = generated("--seed 2 --count 60 --clues 24..27");
    puzzles.insert(7, ".".repeat(81));
    let mut expected = String::new();
    for (line, puzzle) in (1..).zip(&puzzles) {
        let mut filled = puzzle.match_indices(|cell| cell != '.');
        if clues(puzzle) == 0 {
            expected += &format!("-:{line}: several solutions; a clue may be missing\n");
        } else if let Some((at, digit)) =
            filled.find(|(at, _)| is_unique(&with(puzzle, &[*at], '.')))
        {
            let (row, column) = (at / 9 + 1, at % 9 + 1);
            expected += &format!("-:{line}: not minimal: the {digit} at r{row}c{column} can go\n");
        }
    }
    assert!((10..55).contains(&expected.lines().count()), "{expected}");
    for setting in settings() {
        let ran = pipe(&format!("sudoku check --minimal {setting}"), puzzles.join("\n"));
        assert_eq!((ran.code, &ran.stdout), (1, &expected), "{setting}");
    }
    assert_eq!(pipe("sudoku check", puzzles.join("\n")).stdout.lines().count(), 1);
}

#[test]
fn every_fault_is_printed_in_order_however_many() {
    let text = format!("{PUZZLE}\n{}\n", with(PUZZLE, &[2], '1')).repeat(3000);
    let fault = |pair| format!("-:{}: no solution; check the givens\n", 2 * pair);
    let expected: String = (1..=3000).map(fault).collect();
    for setting in settings() {
        assert!(pipe(&format!("sudoku check {setting}"), &text).stdout == expected, "{setting}");
    }
}

#[test]
fn a_wrong_count_on_top_is_a_fault() {
    let ran = pipe("sudoku check", format!("3\n{PUZZLE}\n{PUZZLE}\n"));
    let fault = "-:1: the top line says 3 puzzles, but the file holds 2\n";
    assert_eq!((ran.code, &*ran.stdout), (1, fault));
}

#[test]
fn public_sets_pass() {
    let Some(shared) = shared() else { return };
    for (args, summary) in [
        ("kaggle-20k.csv", "20,000 unique; 0 of 20,000 solutions wrong"),
        ("17-clue.txt", "49,158 unique; 17 clues"),
    ] {
        let ran = run_in(&shared.join("corpora"), &format!("sudoku check {args}"), "");
        assert!(ran.code == 0 && ran.bytes.is_empty() && ran.stderr.contains(summary), "{ran:?}");
    }
}

#[test]
fn the_shares_count_blank_cells_and_a_malformed_answer_has_none_right() {
    let solved = &generated("--seed 1 --clues 81")[0];
    let puzzle = with(solved, &[0, 1, 2, 3], '.');
    let answers = [solved.clone(), with(solved, &[1], '.'), solved[1..].to_owned()];
    let rows = lines(answers.map(|answer| format!("{puzzle},{answer}")));
    let folder = Folder::with(&[("a.csv", &format!("puzzle,solution\n{rows}"))]);
    let (ran, stats) = folder.run_with_stats("sudoku check a.csv");
    assert!(ran.stderr.contains("33.33% of puzzles and 58.33% of blank cells right"), "{ran:?}");
    let shares = json!({ "records": 3, "puzzles": 1. / 3., "cells": 7. / 12., "blanks": 12, "right_blanks": 7 });
    assert_eq!(stats["accuracy"], shares);
}
