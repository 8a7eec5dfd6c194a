//! Each kind of damage is named for what it is.

use super::super::damage::{check_rounding, diagnose, of_fields, of_row};
use super::*;
use crate::sudoku::puzzle::Kind;

/// Each text with how its cause starts, up to the advice. `…` stands for an excerpt.
#[track_caller]
fn check_causes(cases: &[(&str, &str)], cause: impl Fn(&[u8]) -> String) {
    let cases = Vec::from_iter(cases.iter().map(|&(text, cause)| (text, cause.to_owned())));
    check_all(&cases, |text| {
        let cause = cause(text).replace("; write 1-9 for a clue, and 0 or '.' for a blank", "");
        let cause = cause.split(", go back").next().unwrap();
        cause.split_once("only \"").map_or(cause.into(), |(start, _)| format!("{start}only …"))
    });
}

fn spaced(count: usize, word: &str) -> String {
    vec![word; count].join(" ")
}

#[test]
fn a_damaged_grid_is_explained() {
    let (nothing, cells) = ("holds no puzzle, only …", "1.3.5.7.9".repeat(9));
    let cases: &[(&str, &str)] = &[
        ("<c1> <s1>", "has 70 cells; a sudoku has 81"),
        ("<p1><p2>", "has 162 cells; put a line break or a comma after the first 81"),
        ("1 2 3 4", "has 4 cells; a sudoku has 81"),
        ("1 2 3 <c1>", "has 70 cells; a sudoku has 81"),
        (&spaced(8, "1.3.5.7.9"), "has 72 cells; a sudoku has 81"),
        (&format!("{} O", spaced(80, "0")), "has \"O\" where one cell belongs"),
        (&format!("{} O", spaced(70, "0")), "has 71 cells; a sudoku has 81"),
        (&format!("{} 11", spaced(80, "1")), "has \"11\" where one cell belongs"),
        (&format!("1.3 5.7.9 {}", spaced(8, "1.3.5.7.9") + " 1"), nothing),
        ("see 1 2 3 4 5 6 7 8", nothing),
        ("invalid: 1234567", nothing),
        ("123", nothing),
        ("v1.2.3.4", nothing),
        ("an_identifier_that_is_long_1", nothing),
        ("1.3.5.7.9O1.3.5.7", "has the letter O as cell 10"),
        (&cells.replacen('3', "é", 1), "has 'é' as cell 3"),
        (&cells.replacen('3', "ı", 1), "has 'ı' as cell 3"),
        (&"abcdefghi".repeat(9), "has the letter a as cell 1"),
        ("sixteenlettersss", nothing),
        (&cells[..64], "has 64 cells; a sudoku has 81; or, if it is 8×8, give --size 8"),
        (
            &format!("{} <s1>", &cells[..36]),
            "has 36 cells; a sudoku has 81; or, if it is 6×6, give --size 6",
        ),
        (&"10000".repeat(9), "has 45 digits: if a spreadsheet stripped leading zeros"),
        (&"1000".repeat(11), "has 44 cells; a sudoku has 81"),
        (&"01000".repeat(10), "has 50 cells; a sudoku has 81"),
        (&"12345".repeat(10), "has 50 cells; a sudoku has 81"),
        (&"1.000".repeat(10), "has 50 cells; a sudoku has 81"),
    ];
    check_causes(cases, |text| diagnose(text, &nine()));
    let marks = Notation::new(Kind::plain(), true, true, &Default::default());
    let cases: &[(&str, &str)] = &[
        (&"213456789".repeat(81), "has a pencil mark out of its place"),
        (&"123456789".repeat(80), "has 720 characters; pencil marks have 729"),
    ];
    check_causes(cases, |text| diagnose(text, &marks));
}

#[test]
fn a_damaged_row_is_explained() {
    let fields = |text: &[u8]| text.split(|&byte| byte == b',').count();
    let cases = [
        ("1,,,,5,,,8", "has 8 cells; a row has 9"),
        ("1 2 3 4 5 6 7 88", "has 8 cells; a row has 9"),
        ("123 456 78", "has 8 cells; a row has 9"),
        ("1 2 3 4 55 6 7 8 9", "has \"55\" where one cell belongs"),
        ("1 2 3 4 O 6 7 8 9", "has the letter O as cell 5"),
        ("12 3456 789", "is unevenly spaced, or holds more than a row: \"12 3456 789\""),
    ];
    check_causes(&cases, |text| of_row(text, fields(text), &nine()));
    let list = [("1,2,O", "has 3 cells; a row has 9")];
    check_causes(&list, |text| of_fields(text.split(|&byte| byte == b','), 9, &nine()));
}

#[test]
fn numbers_count_as_rounded_only_if_several_are_and_none_is_exact() {
    let number = |kept: usize, length: usize| format!("{:0<length$}\n", "7".repeat(kept));
    let cases: &[(&str, bool)] = &[
        (&number(15, 80).repeat(2), true),
        (&number(13, 45).repeat(2), true),
        (&format!("id7 {}", number(17, 80)).repeat(2), true),
        (&(number(15, 81).replace('\n', ",") + &number(15, 81)), true),
        (&number(15, 80), false),
        (&number(15, 81).repeat(2), false),
        (&number(12, 80).repeat(2), false),
        (&(number(15, 80).repeat(2) + &number(18, 81)), false),
        (&format!("{}{:0<81}", number(15, 80).repeat(2), "0391005007"), false),
        (&format!("{}{:0<81}", number(15, 80).repeat(2), "391.5"), false),
    ];
    check_all(cases, |text| check_rounding(text).is_err());
}
