//! The grid in one field, at whatever size it has.

use std::sync::Arc;

use super::super::field::{grid_in, is_bare, is_grid_like, shown_sides, vouched_for, was_grid};
use super::super::settings::Settings;
use super::*;
use crate::sudoku::puzzle::Kind;
use crate::sudoku::{Rules, Size, Symbols};

const FOUR: &str = "1 . . 4\n. 4 . .\n2 . . 3\n. 3 . .";
const ISS: &str = ".Shape~4x4.V~R1C1~R1C2";

fn of_side(side: usize, settings: Settings) -> Notation {
    let size = Size::new(side).unwrap();
    Notation::usual(
        Kind::new(size, Symbols::usual(size), Rules::new()).unwrap(),
        &Arc::new(settings),
    )
}

fn cells(count: usize, cell: &str) -> String {
    vec![cell; count].join(" ")
}

#[test]
fn rows_and_separators_show_a_side() {
    let lines = |line: &str| format!("{line}\n").repeat(4);
    let cases: &[(&str, Vec<usize>)] = &[
        (&cells(16, "A"), vec![4]),
        (&cells(36, "12.0"), vec![6, 4]),
        (&cells(36, "null"), vec![6]),
        (&format!("Take 1 then {} now", cells(36, "0")), vec![6]),
        (&cells(36, "no"), vec![]),
        (&cells(36, "1234567890123456789012345678"), vec![]),
        (&lines("| | | | |"), vec![4]),
        ("1..4", vec![]),
        ("1..4 .4.. 2..3 .3..", vec![4]),
        ("here come four word", vec![]),
        (&"123456789".repeat(81), vec![9]),
    ];
    check_all(cases, |text| shown_sides(text).collect());
}

#[test]
fn a_field_has_its_own_size_only_if_the_files_does_not_fit() {
    let side =
        |text: &[u8], file: &Notation| grid_in(text, file).ok().map(|grid| grid.len().isqrt());
    let letters = "A . . D\n. D . .\nB . . C\n. C . .";
    let in_nine: &[(&str, _)] = &[
        (FOUR, Some(4)),
        (&FOUR.replace("1 . . 4", "1 . 4 4"), Some(4)),
        (&format!("Like\n{FOUR}\nsolve\n<b1>"), Some(9)),
        (&format!("Like\n{FOUR}\nsolve\n<u1>"), None),
        (ISS, Some(4)),
    ];
    check_all(in_nine, |text| side(text, &nine()));
    let in_four: &[(&str, _)] = &[
        (&format!("Like\n{FOUR}\nsolve\n<b1>"), Some(9)),
        (letters, Some(4)),
        (&letters.replace("A . . D", "A . D D"), None),
    ];
    check_all(in_four, |text| side(text, &of_side(4, Settings::default())));
    let of_answers = of_side(9, Settings { holds_answers: true, ..Settings::default() });
    let replies = [("1234341221434321", Some(4)), ("<think><s1></think>No.", None)];
    check_all(&replies, |text| side(text, &of_answers));
    assert!(super::super::field::lone_answer(b"1234341221434321", &nine()).is_err());
}

#[test]
fn a_bare_string_is_vouched_for_only_by_its_own_solution() {
    let solutions = [
        ("1234341221434321", true),
        ("123434122143432.", false),
        ("2134342112434312", false),
        ("<s1>", false),
    ];
    check_all(&solutions, |all| vouched_for(b"1..4.4..2..3.3..", None, all, &nine()).is_some());
    let words: &[(&str, _)] = &[
        ("<p1>", true),
        ("<c1>", false),
        (&"A".repeat(81), false),
        (&"A".repeat(100), true),
        (&"!".repeat(100), false),
    ];
    check_all(words, |word| is_bare(word, &nine()));
}

#[test]
fn a_field_looks_like_a_grid_if_it_is_one_or_was() {
    let damaged: &[(&str, _)] = &[
        (&format!("no7 {} hard", cells(78, "0")), true),
        (&format!("no7 {} very hard", cells(78, "0")), false),
        (&cells(60, "0"), false),
        ("<u1>", true),
        ("two\nlines", false),
    ];
    check_all(damaged, |text| was_grid(text, &nine()));
    let cases: &[(&str, _)] = &[
        (FOUR, true),
        (ISS, true),
        (&("………".repeat(8) + "123456789"), true),
        (&FOUR.replace("1 . . 4", "1 . 4 4"), false),
        (&"just some words, ".repeat(6), false),
    ];
    check_all(cases, |text| is_grid_like(text, &nine()));
}

#[test]
fn a_text_alone_has_the_size_that_is_given_or_its_own() {
    let read = |text: &str, side: Option<usize>| {
        let size = side.map(|side| Size::new(side).unwrap());
        let puzzle = super::super::field(text.as_bytes(), size, &Rules::new()).ok()?;
        Some((puzzle.size().side(), puzzle.marks().is_some()))
    };
    assert_eq!(read("1..4.4..2..3.3..", None), Some((4, false)));
    assert_eq!(read("1..4.4..2..3.3..", Some(4)), Some((4, false)));
    assert_eq!(read("1..4.4..2..3.3..", Some(9)), None);
    assert_eq!(read(&format!("{ISS}.~R4C4_1_2"), Some(4)), Some((4, true)));
}
