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
