use std::collections::BTreeSet;

use super::plain::{Folder, clues, generated, grade, is_unique, settings, with};
use crate::common::{has_program, run, sha256};

/// Runs the commands of `data/README.md` in an empty folder, for the first `hard` hard puzzles.
#[cfg(unix)]
fn reproduce_samples(hard: usize) {
    use std::path::Path;

    let script = include_str!("../../data/README.md").split("```sh").nth(1).unwrap();
    let script = script.split("```").next().unwrap().replace("1000", &hard.to_string());
    let folder = Folder::with(&[]);
    assert_cmd::Command::new("sh")
        .current_dir(folder.0.path())
        .env("BINARY", crate::common::BINARY)
        .args(["-ec", &format!("gridmill() {{ \"$BINARY\" \"$@\"; }}; mkdir data {script}")])
        .assert()
        .success();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("data").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if !["README.md", "replies.jsonl"].contains(&name) {
            let kept = std::fs::read_to_string(&path).unwrap();
            let made = std::fs::read_to_string(folder.0.path().join("data").join(name)).unwrap();
            assert_eq!(made, if name == "hard.txt" { &kept[..82 * hard] } else { &kept }, "{name}");
        }
    }
}

#[test]
#[cfg(unix)]
fn the_documented_commands_reproduce_the_samples() {
    reproduce_samples(10);
    let audit = run("sudoku check --minimal data/hard.txt");
    assert!(audit.code == 0 && audit.stderr.contains("1,000 unique"), "{audit:?}");
}

#[test]
#[cfg(unix)]
#[ignore = "makes 600,000 puzzles"]
fn the_documented_commands_reproduce_the_samples_in_full() {
    reproduce_samples(1000);
}

/// Denis Berthier found a mean of 24.38 for two other generators of this kind, deviation 1.12.
#[test]
fn clue_counts_have_the_published_mean() {
    let total: usize = generated("--seed 8 --count 4000").iter().map(|puzzle| clues(puzzle)).sum();
    assert!((total as f64 / 4000.0 - 24.38).abs() < 0.06, "{total}");
}

/// Users are promised these bytes for the whole major version.
#[test]
fn a_seed_gives_the_same_puzzles_everywhere_and_for_good() {
    let pinned = [
        ("--seed 0", "fbb6208dfa90a40e"),
        ("--seed 18446744073709551615 --format csv", "6645f5c2a4c63a20"),
        ("--seed 1 --symmetry rotate180 --needs locked", "178c7343f9b7e17c"),
        ("--seed 2 --symmetry rotate90 --clues 30..40", "43e6ad3c8e3f1ea9"),
        ("--seed 3 --symmetry mirror --needs singles", "cad8f5ffded18dd4"),
        ("--seed 4 --symmetry diagonal --needs search", "f3815c63768893c9"),
        ("--seed 5 --clues ..23", "1f7c2a47d9f3e70f"),
    ];
    for (options, hash) in pinned {
        for setting in settings() {
            let ran = run(&format!("sudoku generate --count 70 {options} {setting}"));
            assert_eq!(&sha256(&ran.bytes)[..16], hash, "{options} {setting}");
        }
    }
}

#[test]
fn a_puzzle_does_not_depend_on_the_count() {
    let all = generated("--seed 9 --count 300");
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), 300);
    for count in [0, 1, 63, 64, 65] {
        assert_eq!(generated(&format!("--seed 9 --count {count}")), all[..count]);
    }
}

#[test]
fn puzzles_are_unique_symmetric_and_minimal() {
    type Move = fn(usize, usize) -> (usize, usize);
    let moves: [(_, Move); 5] = [
        ("none", |row, column| (row, column)),
        ("rotate180", |row, column| (8 - row, 8 - column)),
        ("rotate90", |row, column| (column, 8 - row)),
        ("mirror", |row, column| (row, 8 - column)),
        ("diagonal", |row, column| (column, row)),
    ];
    for (symmetry, image) in moves {
        for puzzle in generated(&format!("--seed 5 --count 8 --symmetry {symmetry}")) {
            assert!(is_unique(&puzzle), "{puzzle}");
            for (cell, _) in puzzle.match_indices(|cell| cell != '.') {
                let places =
                    std::iter::successors(Some((cell / 9, cell % 9)), |&(r, c)| Some(image(r, c)));
                let orbit: Vec<_> = places.take(4).map(|(row, column)| 9 * row + column).collect();
                assert!(orbit.iter().all(|&cell| puzzle.as_bytes()[cell] != b'.'), "{puzzle}");
                assert!(!is_unique(&with(&puzzle, &orbit, '.')), "{orbit:?} can go: {puzzle}");
            }
        }
    }
}

#[test]
fn clue_counts_fill_their_range() {
    let cases: [(_, &[usize]); 5] = [
        ("30..33", &[30, 31, 32, 33]),
        ("24", &[24]),
        ("80..", &[80, 81]),
        ("36..41 --symmetry rotate90", &[36, 37, 40, 41]),
        ("35..36 --symmetry rotate180", &[35, 36]),
    ];
    for (options, expected) in cases {
        let puzzles = generated(&format!("--seed 1 --count 100 --clues {options}"));
        let counts: BTreeSet<_> = puzzles.iter().map(|puzzle| clues(puzzle)).collect();
        assert_eq!(Vec::from_iter(counts), expected, "{options}");
        assert!(puzzles.iter().all(|puzzle| is_unique(puzzle)), "{options}");
    }
}

#[test]
fn grades_pick_exactly_the_puzzles_that_plain_deduction_does() {
    let all = generated("--seed 1 --count 600");
    let grades: Vec<_> = all.iter().map(|puzzle| grade(puzzle)).collect();
    for needs in ["singles", "locked", "search", "deep-search"] {
        let meeting = all.iter().zip(&grades).filter(|(_, grade)| grade.ends_with(needs));
        let expected: Vec<_> = meeting.map(|(puzzle, _)| puzzle.clone()).collect();
        assert!(!expected.is_empty(), "{needs}");
        let options = format!("--seed 1 --count {} --needs {needs}", expected.len());
        assert_eq!(generated(&options), expected, "{needs}");
    }
    for puzzle in include_str!("../../data/hard.txt").lines().step_by(50) {
        assert_eq!(grade(puzzle), "deep-search", "{puzzle}");
    }
}

#[test]
fn qqwing_finds_the_same_solutions_and_no_others() {
    if !has_program("qqwing") {
        return;
    }
    let rows = generated("--seed 3 --count 100 --format csv");
    assert_eq!(rows[0], "puzzle,solution");
    let puzzles: String = rows[1..].iter().map(|row| format!("{}\n", &row[..81])).collect();
    let unique = |row: &String| format!("{}\nThe solution to the puzzle is unique.\n", &row[82..]);
    assert_cmd::Command::new("qqwing")
        .args(["--solve", "--count-solutions", "--one-line"])
        .write_stdin(puzzles)
        .assert()
        .stdout(rows[1..].iter().map(unique).collect::<String>());
}

#[test]
fn a_drawn_seed_is_named_and_repeats_the_run() {
    let (first, stats) = Folder::with(&[]).run_with_stats("sudoku generate --count 3");
    let seed = stats["seed"].as_str().unwrap();
    assert!(first.stderr.contains(&format!("seed {seed}")), "{first:?}");
    assert_eq!(run(&format!("sudoku generate --count 3 --seed {seed}")).stdout, first.stdout);
    assert_ne!(run("sudoku generate --count 3").stdout, first.stdout);
}

#[test]
fn impossible_requests_are_refused() {
    for (options, cause) in [
        ("--clues 10..16", "under 17 clues"),
        ("--clues 30..25", "lower number first"),
        ("--clues 30..82", "81 cells"),
        ("--clues 30..31 --symmetry rotate90", "in fours"),
        ("--clues 78.. --needs search", "singles"),
        ("--clues many", "such as 24..30"),
        ("--patience 0", "give 1 or more"),
    ] {
        let ran = run(&format!("sudoku generate --format csv {options}"));
        assert!(ran.code == 2 && ran.bytes.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_run_without_headway_gives_up_at_the_same_try_everywhere() {
    let give_up = |setting| {
        run(&format!("sudoku generate --count 99 --seed 1 --clues ..22 --patience 80 {setting}"))
    };
    let first = give_up(String::new());
    assert!(first.code == 2 && first.stderr.contains("no headway"), "{first:?}");
    assert!(first.stderr.contains(&format!("after {} of 99", first.stdout.lines().count())));
    for ran in settings().map(give_up) {
        assert_eq!((&ran.stdout, &ran.stderr), (&first.stdout, &first.stderr));
    }
}
