use super::plain::{clues, generated, is_unique, lines, settings, with};
use crate::common::pipe;

#[test]
fn what_is_left_is_part_of_the_puzzle_and_no_clue_of_it_can_go() {
    let puzzles = generated("--seed 1 --count 6 --clues 30..81");
    let ran = pipe("sudoku minimize", lines(&puzzles));
    assert_eq!((ran.code, ran.stdout.lines().count()), (0, 6));
    for (puzzle, minimal) in puzzles.iter().zip(ran.stdout.lines()) {
        assert!(puzzle.chars().zip(minimal.chars()).all(|(was, is)| is == was || is == '.'));
        assert!(is_unique(minimal) && clues(minimal) < clues(puzzle), "{minimal}");
        let mut left = (0..81).filter(|&cell| minimal.as_bytes()[cell] != b'.');
        assert!(left.all(|cell| !is_unique(&with(minimal, &[cell], '.'))), "{minimal}");
    }
}

#[test]
fn line_i_answers_record_i_at_any_thread_count() {
    let (mut records, empty) = (generated("--seed 2 --count 200"), ".".repeat(81));
    let mut expected = records.clone();
    (records[3], expected[3]) = (empty.clone(), "several".into());
    (records[70], expected[70]) = (with(&empty, &[0, 1], '5'), "invalid: ".into());
    (records[150], expected[150]) = (empty[1..].into(), "unreadable: line 151".into());
    for setting in settings() {
        let ran = pipe(&format!("sudoku minimize {setting}"), lines(&records));
        assert_eq!((ran.code, ran.stdout.lines().count()), (1, 200));
        assert!(ran.stdout.lines().zip(&expected).all(|(line, start)| line.starts_with(start)));
    }
}

#[test]
fn other_sizes_and_rules_are_minimized_and_check_agrees() {
    for kind in ["--size 4", "--size 6 --variant diagonal", "--size 8"] {
        let full = lines(generated(&format!("--seed 1 --count 3 --clues 16.. {kind}")));
        let minimal = pipe(&format!("sudoku minimize {kind}"), &full).stdout;
        let run = |command: &str, input: &str| pipe(&format!("sudoku {command} {kind}"), input);
        assert_eq!(run("solve", &minimal).stdout, run("solve", &full).stdout, "{kind}");
        assert_eq!(run("check --minimal", &full).stdout.matches("can go").count(), 3, "{kind}");
        assert_eq!(run("check --minimal", &minimal).code, 0, "{kind}");
        let less_one = minimal.lines().flat_map(|puzzle| {
            puzzle.match_indices(|cell| cell != '.').map(|(cell, _)| with(puzzle, &[cell], '.'))
        });
        let counts = run("count --limit 2", &lines(less_one)).stdout;
        assert!(!counts.is_empty() && counts.lines().all(|count| count == "2+"), "{kind}");
    }
}

#[test]
fn pencil_marks_lose_their_clues_and_nothing_else() {
    let puzzle = &generated("--seed 1 --clues 40")[0];
    let marks_of = |puzzle: &str| -> String {
        let marks = |cell| {
            ('1'..='9').map(move |mark| if [mark, '.'].contains(&cell) { mark } else { '.' })
        };
        puzzle.chars().flat_map(marks).collect()
    };
    let minimal = pipe("sudoku minimize", puzzle).stdout;
    assert_eq!(pipe("sudoku minimize", marks_of(puzzle)).stdout.trim(), marks_of(minimal.trim()));
}
