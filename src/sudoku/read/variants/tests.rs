//! Each format's own cases. The public puzzles are in `tests/variants.rs`.

use serde_json::{Value, json};

use super::*;
use crate::dice::Dice;
use crate::sudoku::rules::{Rules, Variant, samples};
use crate::sudoku::search::AnySolver;
use crate::sudoku::{Puzzle, Size};
use crate::{Cancel, Isa, Progress};

fn iss(text: &str) -> String {
    assert!(announces(text), "{text}");
    read(text, &[])
        .and_then(|stated| stated.puzzle.to_iss().map_err(|error| error.to_string()))
        .unwrap_or_else(|cause| cause)
}

/// An empty 4×4 of f-puzzles, with these further keys.
fn fpuzzle(more: Value) -> String {
    let mut all = json!({ "size": 4, "grid": vec![vec![json!({}); 4]; 4] });
    all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    all.to_string()
}

#[test]
fn what_is_written_reads_back_with_the_same_meaning() {
    let size = Size::new(6).unwrap();
    for kind in 0..samples::KINDS {
        let mut dice = Dice::new(4, kind as u64);
        for _ in 0..8 {
            let mut grid: Vec<u8> =
                (0..36).map(|cell| ((cell / 6 % 2 * 3 + cell / 12 + cell) % 6 + 1) as u8).collect();
            let Some(constraint) = samples::kept_by(&grid, kind, &mut dice) else { continue };
            let rules = Rules::new().with_constraints(6, vec![constraint]).unwrap();
            let Ok(text) = Puzzle::new(size, rules.clone(), vec![0; 36]).unwrap().to_iss() else {
                assert!(format!("{rules:?}").contains("Entropic"), "{rules:?}");
                continue;
            };
            let back = read(&text, &[]).unwrap().puzzle;
            let mut labels = [1, 2, 3, 4, 5, 6];
            for _ in 0..40 {
                assert_eq!(
                    back.rules().breach(size, &grid).is_none(),
                    rules.breach(size, &grid).is_none(),
                    "{text}"
                );
                dice.shuffle(&mut labels);
                grid.iter_mut().for_each(|digit| *digit = labels[usize::from(*digit - 1)]);
            }
        }
    }
}

#[test]
fn iss_strings_are_read_as_they_are_saved() {
    let cases = [
        ("# a note\n.Cage~3~r1c1~R1C2\r\n .~R9C9_4 .", ".Cage~3~R1C1~R1C2.~R9C9_4"),
        (
            ".Whisper~R1C1~R1C2.Diagonal~-1.Diagonal~1",
            ".Diagonal~1.Diagonal~-1.Whisper~5~R1C1~R1C2",
        ),
        (".~R1C1_1_2~R1C1_2_3~R1C2_2_4.Shape~4x4~1-4", ".Shape~4x4.~R1C2_2_4.~R1C1_2"),
        (".Shape~16x16.Thermo~RaC1~RgCg.~R1C1_16", ".Shape~16x16.Thermo~RaC1~RgCg.~R1C1_16"),
        (".XSum~C2~~20.LittleKiller~9~R9C7", ".XSum~C2~~20.LittleKiller~9~R9C7"),
        (".PillArrow~2~R1C2~R1C1~R2C1~R3C1", ".PillArrow~2~R1C1~R1C2~R2C1~R3C1"),
        (".AntiKnight", ".AntiKnight"),
        ("..V~R1C1~R1C2..", ".V~R1C1~R1C2"),
        (
            "https://sigh.github.io/Interactive-Sudoku-Solver/?q=.V%7ER1C1%7ER1C2&debug",
            ".V~R1C1~R1C2",
        ),
    ];
    cases.iter().for_each(|(text, expected)| assert_eq!(iss(text), *expected));
    assert!(is_one_iss_item(".Cage~3~R1C1~R1C2.") && !is_one_iss_item(".AntiKing.AntiKnight"));
}

#[test]
fn the_shorthand_may_have_diagonal_arrows_alone() {
    let text = format!("{}{} # slopes", "j".repeat(9), "1````````".repeat(8));
    assert!(iss(&text).starts_with(".Cage~45~R1C1~R2C2~R3C3"), "{}", iss(&text));
    assert_eq!(read(&text, &[]).unwrap().name.as_deref(), Some("slopes"));
}

#[test]
fn a_fault_is_named() {
    let shorthand = |start: &str| format!("{start}{}", &"j<<<<<<<<^".repeat(9)[start.len()..81]);
    let cases = [
        (".Moonwalk~R1C1".to_owned(), "\"Moonwalk\": gridmill does not apply"),
        (".Or.~R1C1_1.End".to_owned(), "\"Or\""),
        (".Cage~3~R1C1~RaC1".to_owned(), "\"RaC1\" is off the 9×9 board"),
        (".Cage~three~R1C1".to_owned(), "no whole number"),
        (".Shape~6x9.~R1C1_1".to_owned(), "not one square grid"),
        (".Shape~9x9~0-8.~R1C1_1".to_owned(), "digits from 1"),
        (".~R1C1_10".to_owned(), "10 is no digit"),
        (".WhiteDot~R1C1~R3C3".to_owned(), "neighbours"),
        (".SameValues~0~R1C1".to_owned(), "groups of one size"),
        (format!(".AntiKing{}", ".Thermo~R1C1~R1C2".repeat(15_000)), "more than 20000"),
        (shorthand("<"), "r1c1 points off the board"),
        (shorthand("><"), "circle"),
        (shorthand("") + "<", "82 characters"),
        ("3x3::k:257:257:".to_owned(), "needs 81 numbers"),
        ("https://sudokupad.app/abcdefghij".to_owned(), "SudokuPad link holds"),
        (
            "https://www.f-puzzles.com/?load=N4IgzglgXgpiBcBOANCA5gJwgEwQbT2AF9ljSSz".to_owned(),
            "cut or damaged",
        ),
        (
            fpuzzle(json!({ "moonwalk": [{ "cells": [] }] })),
            "\"moonwalk\": gridmill does not apply",
        ),
        (fpuzzle(json!({ "negative": ["moon"] })), "\"moon\""),
        (fpuzzle(json!({ "odd": [{ "cell": "R5C1" }] })), "off the 4×4 board"),
        (
            fpuzzle(json!({ "killercage": [{ "cells": ["R1C1"], "value": "<5" }] })),
            "no whole number",
        ),
        (fpuzzle(json!({ "sandwichsum": [{ "cell": "R2C2", "value": "0" }] })), "just outside"),
    ];
    cases.iter().for_each(|(text, expected)| {
        assert!(iss(text).contains(expected), "{expected}: {}", iss(text))
    });
}

#[test]
fn other_text_announces_nothing() {
    let letters = format!(".Ab{}", ".".repeat(253));
    for text in [
        &".".repeat(81),
        &"^1".repeat(40),
        &letters,
        ".Net",
        "...",
        r#"{"size":4,"grid":[[0,1]]}"#,
        "a,https://sudokupad.app/x",
    ] {
        assert!(!announces(text), "{text}");
    }
}

#[test]
fn prose_and_drawings_are_told_apart() {
    let keys = |more, ignored: &[String]| {
        read(&fpuzzle(more), ignored).map(|stated| (stated.unread, stated.doubts)).unwrap()
    };
    let (none, one) = (Vec::<String>::new, |key: &str| vec![key.to_owned()]);
    assert_eq!(keys(json!({ "ruleset": "No moons." }), &[]), (none(), one("ruleset")));
    assert_eq!(
        keys(json!({ "ruleset": "Knights.", "antiknight": true }), &[]),
        (one("ruleset"), none())
    );
    assert_eq!(keys(json!({ "line": [{ "lines": [] }] }), &[]), (none(), one("line")));
    assert_eq!(keys(json!({ "line": [{ "lines": [] }] }), &one("line")), (none(), none()));
    assert_eq!(
        keys(json!({ "line": [{ "fromConstraint": "Renban" }], "moon": false }), &[]),
        (none(), none())
    );
}

#[test]
fn without_boxes_a_cell_is_in_the_region_of_its_row_unless_it_says_otherwise() {
    let mut grid = vec![vec![json!({}); 5]; 5];
    assert_eq!(iss(&fpuzzle(json!({ "size": 5, "grid": grid }))), ".Shape~5x5.NoBoxes");
    (grid[0][4], grid[1][0]) = (json!({ "region": 1 }), json!({ "region": 0 }));
    let written = iss(&fpuzzle(json!({ "size": 5, "grid": grid })));
    assert_eq!(written, ".Shape~5x5.NoBoxes.Jigsaw~0000101111222223333344444");
}

#[test]
fn a_dot_lifts_the_negative_constraint() {
    let text = fpuzzle(json!({ "nonconsecutive": true, "ratio": [{ "cells": ["R1C1", "R1C2"] }] }));
    let (puzzle, mut cells) = (read(&text, &[]).unwrap().puzzle, [0; 16]);
    (cells[0], cells[1]) = (1, 2);
    assert_eq!(puzzle.rules().breach(puzzle.size(), &cells), None);
    cells[2] = 3;
    assert_eq!(
        puzzle.rules().breach(puzzle.size(), &cells).unwrap(),
        "the negative constraint at r1c2 does not hold"
    );
}

#[test]
fn a_payload_is_unpacked_up_to_a_limit() {
    let pack = |text: &str| lz_str::compress_to_base64(text);
    for text in ["", "a", "abababababab", "Fraπ 🙂 Fraπ", &fpuzzle(json!({ "antiking": true }))]
    {
        assert_eq!(lz::unpack(pack(text).as_bytes()).as_deref(), Ok(text));
    }
    assert_eq!(lz::unpack(pack(&"a".repeat(1_100_000)).as_bytes()), Err(lz::Fault::TooLong));
    // Sixteen set bits make two slashes, if they start at the right place.
    let packed = |letters: usize| {
        let title = format!("{}\u{ffff}", &"bdfhjmopquvw"[..letters]);
        pack(&fpuzzle(json!({ "title": title, "antiking": true })))
    };
    let has_two = |payload: &String| payload.contains("//") && !payload.contains("///");
    let doubled = (0..12).map(packed).find(has_two).unwrap();
    for payload in
        [doubled.replace('+', "%2B"), doubled.replace('+', " "), doubled.replace("//", "/")]
    {
        assert_eq!(iss(&format!("https://sudokupad.app/fpuzzles{payload}")), ".Shape~4x4.AntiKing");
    }
}

#[test]
fn names_and_cages_come_from_a_record() {
    let named = Rules::of_names("Anti Knight + DIAGONAL, killer sudoku").unwrap();
    assert!(
        named.rules.variants().eq([Variant::Diagonal, Variant::AntiKnight]) && named.needs_cages
    );
    for plain in ["", "3", "Standard", "none", "classic sudoku"] {
        assert!(Rules::of_names(plain).unwrap().rules.is_classic());
    }
    assert!(Rules::of_names("diagonal moonwalk").err().unwrap().contains("moonwalk"));
    let rules = cages(r#"[{"sum": 12, "cells": ["r1c1", "R1C2"]}]"#, Size::NINE).unwrap();
    assert_eq!(&rules, read(".Cage~12~R1C1~R1C2", &[]).unwrap().puzzle.rules());
    assert!(
        cages(r#"[{"sum": 12, "op": "*", "cells": ["r1c1"]}]"#, Size::NINE)
            .unwrap_err()
            .contains("\"op\"")
    );
}

/// The fuzz target `variants` goes further.
#[test]
fn no_damage_makes_the_readers_or_the_search_panic() {
    const PIECES: [&str; 16] = [
        "~", ".", "_", "0", "-1", "999999", "R1C1", "R0C5", "R4C4", "~R2C2", "\"", "[]", "null",
        "é", "~-", "%",
    ];
    let lines = json!([{ "lines": [["R1C1", "R1C2", "R2C2"]], "cells": ["R1C1", "R2C1"], "cloneCells": ["R3C3", "R4C4"], "value": "3" }]);
    let keys = [
        "arrow",
        "whispers",
        "lockout",
        "regionsumline",
        "zipperline",
        "clone",
        "ratio",
        "boxindexer",
        "killercage",
    ];
    let mut seeds =
        Vec::from(keys.map(|key| fpuzzle(json!({ key: lines, "negative": ["ratio"] }))));
    for key in ["xsum", "skyscraper", "sandwichsum", "littlekillersum", "minimum"] {
        seeds.push(fpuzzle(json!({ key: [{ "cell": if key == "minimum" { "R1C2" } else { "R0C2" }, "direction": "DR", "value": "3" }] })));
    }
    seeds.extend([
        lz_str::compress_to_base64(&seeds[0]),
        "j<<<<<<<<".repeat(8) + "A<B<<^C<<",
        format!("3x3:d:k:{}", "2561:".repeat(81)),
    ]);
    let mut dice = Dice::new(5, 0);
    for constraint in
        (0..2 * samples::KINDS).filter_map(|kind| samples::random(kind / 2, 4, &mut dice))
    {
        let rules = Rules::new().with_constraints(4, vec![constraint]).unwrap();
        seeds.extend(Puzzle::new(Size::new(4).unwrap(), rules, vec![0; 16]).unwrap().to_iss());
    }
    let mut readable = 0;
    for round in 0..100 * seeds.len() {
        let mut text = seeds[round % seeds.len()].clone().into_bytes();
        for _ in 0..1 + dice.below(2) {
            let start = dice.below(text.len() + 1);
            let end = text.len().min(start + [0, 1, 1, 4, 5][dice.below(5)]);
            text.splice(
                start..end,
                PIECES.get(dice.below(PIECES.len() + 4)).unwrap_or(&"").bytes(),
            );
        }
        let text = String::from_utf8_lossy(&text);
        let Some(Stated { puzzle, .. }) = announces(&text).then(|| read(&text, &[]).ok()).flatten()
        else {
            continue;
        };
        let mut solver =
            AnySolver::new(puzzle.size(), puzzle.rules(), Isa::auto(), &Progress::default());
        if solver.is_solved_by_deduction(&puzzle.candidates(), &Cancel::default()).unwrap() {
            assert!(puzzle.rules().breach(puzzle.size(), puzzle.cells()).is_none(), "{text}");
        }
        assert!(puzzle.to_iss().is_err() || read(&puzzle.to_iss().unwrap(), &[]).is_ok(), "{text}");
        readable += 1;
    }
    assert!(readable > 200, "{readable}");
}
