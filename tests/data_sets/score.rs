use serde_json::{Value, json};

use super::plain::{Folder, clues, generated, lines, settings, with};
use crate::common::{pipe, run_in, shared};

/// Puzzles that singles solve, each with its solution.
fn pairs(count: usize) -> Vec<(String, String)> {
    let rows = generated(&format!("--seed 1 --count {count} --clues 60 --format csv"));
    let pair = |row: &String| {
        row.split_once(',').map(|(puzzle, solution)| (puzzle.into(), solution.into()))
    };
    rows[1..].iter().filter_map(pair).collect()
}

fn column(rows: &str, key: &str) -> Value {
    rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap()[key].clone()).collect()
}

#[test]
fn sets_that_were_scored_falsely_are_scored_truly() {
    let Some(shared) = shared() else { return };
    for (file, code, words) in [
        ("answer-and-prediction.csv", 1, ["50.00% of puzzles", "from \"prediction\""]),
        ("half-empty.csv", 1, ["50.00% of puzzles", "predictions wrong"]),
        ("half-refusals.jsonl", 1, ["50.00% of puzzles", "2 of 4 predictions wrong"]),
        ("draft-then-answer.jsonl", 0, ["100.00% of puzzles", "predictions"]),
        ("restated.jsonl", 0, ["100.00% of puzzles", "predictions"]),
        ("small-prompts.jsonl", 0, ["100.00% of puzzles", "in 40 predictions"]),
    ] {
        let ran = run_in(&shared.join("records"), &format!("sudoku check {file}"), "");
        assert!(
            ran.code == code && words.iter().all(|word| ran.stderr.contains(word)),
            "{file}: {ran:?}"
        );
    }
}

#[test]
fn each_record_gets_a_row_and_an_odd_answer_costs_no_other() {
    let (puzzle, solution) = &pairs(1)[0];
    let (blanks, near) = (81 - clues(puzzle), with(solution, &[puzzle.find('.').unwrap()], '.'));
    let records = [
        (&**puzzle, &**solution, json!(format!("<think>{near}</think> \\boxed{{{solution}}}"))),
        (puzzle, &near, json!(solution)),
        (puzzle, "", json!(near)),
        (puzzle, solution, json!(null)),
        (puzzle, solution, json!(format!("{solution} <answer>none</answer>"))),
        (&puzzle[1..], solution, json!(solution)),
    ];
    let record = |(id, (puzzle, answer, prediction))| json!({ "question": puzzle, "answer": answer, "prediction": prediction, "step": id });
    let folder = Folder::with(&[("a.jsonl", &lines((0..).zip(records).map(record)))]);
    let (ran, stats) = folder.run_with_stats("sudoku check a.jsonl --format jsonl --keep-columns");
    assert_eq!(column(&ran.stdout, "correct"), json!([true, true, false, false, false, false]));
    assert_eq!(
        column(&ran.stdout, "blanks_right"),
        json!([blanks, blanks, blanks - 1, 0, 0, null])
    );
    assert_eq!(column(&ran.stdout, "step"), json!([0, 1, 2, 3, 4, 5]));
    let faults = column(&ran.stdout, "fault");
    for (row, start) in [(1, "wrong solution"), (2, "wrong prediction"), (5, "unreadable")] {
        assert!(faults[row].as_str().unwrap().starts_with(start), "{faults}");
    }
    assert_eq!(stats["predictions"], json!({ "given": 6, "wrong": 4, "from": ["prediction"] }));
    assert_eq!((ran.code, &faults[0], &stats["solutions"]["wrong"]), (1, &json!(null), &json!(1)));
    assert_eq!(stats["accuracy"]["puzzles"], json!(1. / 3.));
}

#[test]
fn only_a_missing_prediction_is_a_fault() {
    let (puzzle, solution) = &pairs(1)[0];
    let ran = pipe(
        "sudoku check --format jsonl",
        format!("puzzle,solution\n{puzzle},{solution}\n{puzzle},\n"),
    );
    assert_eq!((ran.code, column(&ran.stdout, "correct")), (0, json!([true, null])));
    let ran = pipe("sudoku check", format!("puzzle,solution,prediction\n{puzzle},{solution},\n"));
    assert!(ran.code == 1 && ran.stderr.contains(" 0.00% of puzzles"), "{ran:?}");
}

#[test]
fn record_i_of_the_answers_answers_record_i() {
    let pairs = Vec::from_iter(pairs(7).into_iter().cycle().take(3000));
    let reply = |(row, (_, solution)): (usize, &(String, String))| {
        if row % 1000 == 500 { "No idea.".to_owned() } else { solution.clone() }
    };
    let replies = Vec::from_iter(pairs.iter().enumerate().map(reply));
    let as_json =
        replies.iter().map(|reply| json!({ "response": format!("<answer>{reply}</answer>") }));
    let folder = Folder::with(&[
        ("a.txt", &lines(pairs[..1700].iter().map(|pair| &pair.0))),
        ("b.txt", &lines(pairs[1700..].iter().map(|pair| &pair.0))),
        ("plain", &lines(&replies)),
        ("json", &lines(as_json)),
        ("few", &lines(&replies[..5])),
    ]);
    for (answers, setting) in ["plain", "json"].into_iter().zip(settings()) {
        let ran = folder.run(&format!("sudoku check a.txt b.txt --answers {answers} {setting}"));
        let places = Vec::from_iter(ran.stdout.lines().flat_map(|line| line.split(' ').next()));
        assert_eq!(
            (ran.code, places),
            (1, vec!["a.txt:501:", "a.txt:1501:", "b.txt:801:"]),
            "{}",
            ran.stderr
        );
    }
    for (answers, cause) in
        [("few", "5 answers, but there are more"), ("plain", "3,000 answers, but there are 1,700")]
    {
        let ran = folder.run(&format!("sudoku check a.txt --answers {answers} -o out.csv"));
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
        assert!(!folder.0.path().join("out.csv").exists());
    }
}

#[test]
fn arrays_with_an_offset_are_scored() {
    let folder = Folder::with(&[("a.txt", &lines(pairs(3).iter().map(|pair| &pair.0)))]);
    folder.run("sudoku show a.txt --offset 1 -o inputs.npy");
    folder.run("sudoku solve a.txt --offset 1 -o labels.npy");
    let ran = folder.run("sudoku check inputs.npy --answers labels.npy --offset 1");
    assert!(ran.code == 0 && ran.stderr.contains("100.00% of puzzles"), "{ran:?}");
    for puzzles in ["inputs.npy", "a.txt"] {
        let ran = folder.run(&format!("sudoku check {puzzles} --answers labels.npy"));
        assert!(ran.code > 0 && (ran.stdout.clone() + &ran.stderr).contains("--offset"), "{ran:?}");
    }
}

#[test]
fn an_answer_to_an_open_puzzle_must_keep_every_rule() {
    let table = "puzzle,prediction\n................,1234341221434321\n";
    assert_eq!(pipe("sudoku check", table).stdout.lines().count(), 1);
    let ran = pipe("sudoku check --variant anti-knight", table);
    assert!(ran.stdout.contains("wrong prediction"), "{ran:?}");
}
