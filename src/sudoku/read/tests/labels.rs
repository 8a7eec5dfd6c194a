//! What labels and keys mean.

use super::super::labels::{Role, Topic, heads_answers, in_one_series};
use super::super::settings::Settings;
use super::cases::{check, check_with};
use super::own::check_own;
use super::*;

#[test]
fn every_name_has_its_role() {
    for (names, role) in [
        ("Puzzle quiz quizzes questions problem mission unsolved", Role::Puzzle),
        ("board GRID sudokus givens clues input initial start cells", Role::Board),
        ("puzzle_string unsolved_grid my_quiz", Role::Mention),
        ("solution answers sol target output result labels solved ground_truth", Role::Solution),
        ("final_answer", Role::Solution),
        ("pred guess attempt generation predicted response_1 completion", Role::Prediction),
        ("model_answer modelOutput", Role::Prediction),
        ("pencilmarks regions cages", Role::OtherAnswer),
        ("state progress current", Role::Sequel),
        ("id name title puzzle_id PuzzleId", Role::Id),
        ("model x rating output_size", Role::Unknown),
    ] {
        for name in names.split(' ') {
            assert_eq!(Role::of(name.as_bytes(), &Settings::default()), role, "{name}");
        }
    }
}

#[test]
fn every_key_has_its_topic() {
    let rules = "windoku anti-knight AntiKing non_consecutive disjoint killer jigsaw killer_cages \
        thermo thermometers arrows sandwich kropki whispers renban is_diagonal has_arrows";
    for (keys, topic) in [
        ("size grid_size boardSize", Some(Topic::Size)),
        ("cages", Some(Topic::Cages)),
        ("rules ruleset constraints variant_name sudoku_variant puzzleVariant", Some(Topic::Rules)),
        ("type kind puzzle_type sudoku_type game_type", Some(Topic::Type)),
        (rules, Some(Topic::OneRule)),
        ("is_solved rating diagonal_sum", None),
    ] {
        keys.split(' ').for_each(|key| assert_eq!(Topic::of(key.as_bytes()), topic, "{key}"));
    }
}

#[test]
fn only_a_key_of_one_word_is_sure_to_mean_an_answer() {
    let settings = Settings { column: Some("mine".into()), ..Settings::default() };
    let cases = [
        ("Solution 3:", Role::Solution),
        ("Solution", Role::Sequel),
        ("Unique solution:", Role::Sequel),
        ("Current grid:", Role::Sequel),
        ("Solution of mine:", Role::Asked),
        ("grid2:", Role::Board),
        ("grid_2:", Role::Board),
        ("model_answer:", Role::Prediction),
    ];
    check_all(&cases, |title| Role::of_title(title, title.ends_with(b":"), &settings));
    let headings = [
        ("-- Solutions --", true),
        ("States", true),
        ("Solution", false),
        ("Puzzles", false),
        ("No solutions", false),
    ];
    check_all(&headings, |line| heads_answers(line, &settings));
    assert!(in_one_series(b"1", b"2") && !in_one_series(b"", b"2") && !in_one_series(b"1", b""));
}

#[test]
fn a_label_is_learnt_only_if_it_has_an_answer_for_each_puzzle() {
    check(&[
        ("问题: <p1>\n答案: <s1>\n问题: <p2>\n答案: <s2>", "p1 p2", ""),
        ("Q: <p1>\nA: <s1>\nQ: <p2>\nA: <s2>\nQ: <p3>", "p1 p2 p3", ""),
        ("Q: <p1>\nA: <s1>\nQ: <p2>\nA: <s2>\nQ: <p3>\nQ: <p1>", "p1 s1 p2 s2 p3 p1", ""),
        ("Q: <p1>\nA: <s1>\nQ: <c2>\nA: <s2>\nQ: <c3>\nA: <s3>", "p1 ? ?", ""),
        ("Q: <p1>\nA: <s1>\nQ: <p2>\nB: <s2>", "p1 s1 p2 s2", ""),
        ("Q: <p1>\nA: <s1>\nQ: <p2>\nA: <s2>\nR: <c3>", "p1 p2 ?", ""),
        ("Q: <p1>\n<s1>\nQ: <p2>\n<s2>", "p1 s1 p2 s2", ""),
    ]);
}

#[test]
fn keys_state_rules_or_put_a_puzzle_in_doubt() {
    let keyed = |keys: &str| format!(r#"{{"puzzle": "<p1>", {keys}}}"#);
    let boxes: String = (0..81u8).map(|at| char::from(b'A' + at / 27 * 3 + at % 9 / 3)).collect();
    let beside = "9×9 windoku the key \"rules\"";
    check_own(&[
        (
            &keyed(r#""variant": "killer", "cages": [{"sum": 3, "cells": ["r1c1", "r1c2"]}]"#),
            &["9×9"],
        ),
        (&keyed(r#""type": "irregular""#), &["9×9 the key \"type\""]),
        (&keyed(r#""diagonal": "Yes""#), &["9×9 diagonal"]),
        (&keyed(r#""diagonal": 0, "cages": 12, "rules": 1.5"#), &[""]),
        (&keyed(r#""diagonal": "the falling one""#), &["9×9 the key \"diagonal\""]),
        (&keyed(&format!(r#""regions": "{boxes}""#)), &[""]),
        (&keyed(&format!(r#""regions": "{}""#, "-".repeat(50))), &[""]),
        ("puzzle,regions\n<p1>,1.11222E+80", &["?spreadsheet"]),
        // Prose may describe the rules that are applied, but a structure does not.
        (&keyed(r#""variant": "windoku", "rules": ["moons"]"#), &[beside]),
        (&keyed(r#""variant": "windoku", "rules": "moon: r1c1""#), &[beside]),
        ("puzzle: <p1>\nvariant: classic\nregion: Europe", &[""]),
        ("variant:\n- diagonal\n- windoku\npuzzle: <p1>", &["9×9 diagonal windoku"]),
        ("variant: >-\n  diagonal\n\nmoonwalk\npuzzle: <p1>", &["9×9 diagonal"]),
        ("rules:\n  moon: true\npuzzle: <p1>", &["9×9 the key \"rules\""]),
        ("variant: diagonal<moon\npuzzle: <p1>", &["?moon"]),
        ("Variant sudoku is fun\nNo variant: moonwalk\n(variant: moonwalk)\npuzzle: <p1>", &[""]),
    ]);
    let diagonal = crate::sudoku::Rules::new().with_variant("diagonal".parse().unwrap());
    let flat = "Puzzle: <p1>\nVariant: diagonal\nPuzzle: <p2>";
    check_with(|input| input.with_rules(diagonal.clone()), &[(flat, "p1 p2", "")]);
}

#[test]
fn a_key_of_a_long_value_holds_if_it_was_seen_in_time() {
    let puzzles = vec!["\"<p1>\""; 400].join(",");
    let filler = ["0"; 33_000].join(",");
    let text = format!(r#"{{"puzzles": [{puzzles}], "variant": "diagonal", "x": [{filler}]}}"#);
    check_own(&[(&text, &["9×9 diagonal"; 400])]);
    let text = format!(r#"{{"size": 9, "x": "{}", "#, "a".repeat(600_000)).repeat(2);
    let text = text.replacen(", {", ", ", 1) + r#""puzzles": ["<p1>"], "variant": "diagonal"}"#;
    assert!(read(cases::fill(&text)).error.unwrap().contains("may state a rule"));
}

#[test]
fn a_game_in_progress_belongs_to_its_puzzle() {
    let (puzzle, solution) = cases::puzzles()[0];
    let mut begun = puzzle;
    begun.0[..18].copy_from_slice(&solution.0[..18]);
    check(&[
        (&format!("[Puzzle]\n<b1>\n[State]\n{begun}\n[Puzzle]\n<b2>"), "p1 p2", ""),
        (&format!("[State]\n<b1>\n[State]\n{begun}"), "p1 other", ""),
        (&format!("State 1\n<b1>\nState 2\n{begun}"), "p1 other", ""),
        ("[Puzzle]\n<b1>\n[State]\n<s2>", "p1", ""),
        (&format!("[State]\n<b1>\n[Current]\n{begun}"), "p1", ""),
        ("[Puzzle]\n<b1>\n[State]\n<b2>\n[Puzzle]\n<s3>\n[State]\n<s3>", "p1 p2 s3 s3", ""),
    ]);
}

#[test]
fn a_late_key_that_states_nothing_does_not_stop_the_run() {
    let yaml = cases::fill("- id: a\n  puzzle: <p1>\n").repeat(400) + "  variant: classic\n";
    assert_eq!(read(yaml).error, None);
}

#[test]
fn a_format_that_cannot_be_read_is_no_rival_to_a_puzzle() {
    check(&[("a,b\n.Moonwalk~R1C1,<p1>\n.Moonwalk~R1C2,<p2>", "p1 p2", "")]);
}
