//! What the commands print.

use serde_json::{Value, json};

use super::marks::Marks;
use super::{ESCARGOT, samples};
use crate::common::{pipe, run, run_in};

fn rated(rating: &str) -> String {
    samples().find(|sample| sample.1 == rating).unwrap().0.to_string()
}

/// A wing, nested chains, and then each kind of record that has no rating.
fn mixed() -> String {
    let blanks = |count| ".".repeat(count);
    let unsolvable = format!("12345678.{}9{}", blanks(8), blanks(63));
    let records =
        [rated("4.2"), ESCARGOT.into(), blanks(81), unsolvable, format!("11{}", blanks(79))];
    format!("{}\n{}\n", records.join("\n"), &ESCARGOT[..80])
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn line_i_answers_record_i() {
    let ran = pipe("sudoku rate", mixed());
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!((ran.code, lines.len(), lines[0]), (1, 6, "4.2 hard xy-wing"));
    assert_eq!(lines[1], "10.5 diabolical nested-chains");
    assert_eq!(lines[2..5], ["several", "none", "invalid: 1 twice in row 1, at r1c1 and r1c2"]);
    assert!(lines[5].starts_with("unreadable"));
    assert!(ran.stderr.contains(":3: several solutions"), "{}", ran.stderr);
    assert!(
        ran.stderr.contains("0 medium (0%), 1 hard (50%), 1 diabolical (50%)"),
        "{}",
        ran.stderr
    );
    assert_eq!(pipe("sudoku rate", rated("4.2")).code, 0);
}

#[test]
fn csv_and_json_say_the_same_and_keep_names_as_text() {
    let named =
        format!("name,puzzle\n\"a,\"\"b\",{}\nc,{ESCARGOT}\nd,{}\n", rated("3.0"), ".".repeat(81));
    let rows = json_lines(&pipe("sudoku rate --up-to 9.5 --format jsonl", &named).stdout);
    let fields =
        |row: &Value| json!([row["name"], row["verdict"], row["lower_bound"], row["grade"]]);
    assert_eq!(fields(&rows[0]), json!(["a,\"b", "unique", false, "hard"]));
    assert_eq!(fields(&rows[1]), json!(["c", "unique", true, "diabolical"]));
    assert_eq!(fields(&rows[2]), json!(["d", "several", null, null]));
    assert_eq!((&rows[0]["rating"], &rows[0]["technique"]), (&json!(3.0), &json!("naked-pair")));

    let csv = pipe("sudoku rate --up-to 9.5 --format csv", &named).stdout;
    let lines: Vec<_> = csv.lines().collect();
    let keys: Vec<_> = rows[0].as_object().unwrap().keys().cloned().collect();
    assert_eq!(lines[0], keys.join(","));
    assert!(
        lines[1].ends_with(&format!(
            ",2,\"a,\"\"b\",{},unique,3.0,false,hard,naked-pair",
            rated("3.0")
        ))
    );
    assert!(lines[3].ends_with(",several,,,,"));
}

#[test]
fn explain_gives_the_same_steps_in_words_and_as_data() {
    let (text, data) =
        (pipe("sudoku explain", mixed()), pipe("sudoku explain --format jsonl", mixed()));
    let (blocks, rows): (Vec<_>, _) =
        (text.stdout.split_terminator("\n\n").collect(), json_lines(&data.stdout));
    assert_eq!((text.code, data.code, blocks.len(), rows.len()), (1, 1, 6, 6));
    for (block, row) in blocks.iter().zip(&rows) {
        let steps = row["steps"].as_array().unwrap();
        // The further lines of a step are indented.
        let joined = block.replace("\n ", "\0 ");
        assert_eq!(joined.lines().count(), steps.len() + 1);
        for (line, step) in joined.lines().map(|line| line.replace('\0', "\n")).zip(steps) {
            let (name, why) = (step["technique"].as_str().unwrap(), step["why"].as_str().unwrap());
            assert!(line.ends_with(&format!("({name}, {}). {why}", step["rating"])), "{line}");
            let mark = step["place"].get(0).or(step["remove"].get(0)).unwrap();
            assert!(line.contains(&format!("r{}c{}", mark[0], mark[1])), "{line}");
        }
    }
    assert!(blocks[0].ends_with("Solved. Rating: 4.2 hard xy-wing"));
    assert!(blocks[1].ends_with("Solved. Rating: 10.5 diabolical nested-chains"));
    assert!(blocks[1].contains(", for this reason:\n        Suppose "));
}

#[test]
fn up_to_stops_at_the_first_harder_step() {
    let (wing, nested) = (rated("4.2"), ESCARGOT.to_owned());
    for (puzzle, limit, expected) in [
        (&wing, "4.2", "4.2 hard xy-wing"),
        (&wing, "4.19", "4.1+ hard xy-wing"),
        (&wing, "1000", "4.2 hard xy-wing"),
        (&nested, "0", "0.0+ easy hidden-single"),
        (&nested, "9.5", "9.5+ diabolical dynamic-chains-plus"),
        (&nested, "10", "10.0+ diabolical nested-chains"),
        (&nested, "10.4", "10.4+ diabolical nested-chains"),
        (&nested, "10.5", "10.5 diabolical nested-chains"),
    ] {
        let ran = run(&format!("sudoku rate --up-to {limit} {puzzle}"));
        assert_eq!((ran.code, ran.stdout.trim_end()), (0, expected), "{limit}");
    }
    let told = run(&format!("sudoku explain --up-to 4 {wing}")).stdout;
    assert!(
        !told.contains("(xy-wing") && told.ends_with("Rating: 4.0+ hard xy-wing\n\n"),
        "{told}"
    );
    for command in ["rate", "explain", "show"] {
        for limit in ["nan", "-1", "hard"] {
            let ran = run(&format!("sudoku {command} --up-to={limit} {wing}"));
            assert!(ran.code == 2 && ran.stderr.contains("such as 9.5"), "{ran:?}");
        }
    }
}

#[test]
fn a_booklet_rates_up_to_nine_and_a_half_unless_told() {
    let booklet = |more| run(&format!("sudoku show --format html {more}{ESCARGOT}")).stdout;
    assert!(booklet("").contains("diabolical 9.5+"));
    assert!(booklet("--up-to 12 ").contains("diabolical 10.5<"));
}

#[test]
fn the_forum_format_has_three_figures() {
    let ran = pipe("sudoku rate --format forum", mixed());
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!((ran.code, lines.len(), lines[2]), (1, 6, "several"));
    assert_eq!(lines[1], format!("{ESCARGOT} ED=10.5/1.2/1.2"));
    assert_eq!(pipe("sudoku rate --format forum", lines[0]).stdout.trim_end(), lines[0]);
    // With its first digit as a clue, the puzzle starts with chains.
    let harder = format!("{}1{}", &ESCARGOT[..65], &ESCARGOT[66..]);
    let bound = run(&format!("sudoku rate --format forum --up-to 9.5 {harder}")).stdout;
    assert!(bound.starts_with(&format!("{harder} ED=9.5+/9.5+/")), "{bound}");
    assert!(!bound.ends_with("+\n"), "{bound}");
}

#[test]
fn nested_steps_are_the_same_on_any_threads_and_vectors() {
    let explain = |options| run(&format!("sudoku explain --steps 11 {options} {ESCARGOT}")).stdout;
    let alone = explain("-j 1 --isa portable");
    assert!(alone.contains("nested-chains, 10.5") && alone == explain("-j 4"));
}

#[test]
fn a_run_that_the_first_release_began_ends_with_its_bounds() {
    let folder = tempfile::tempdir().unwrap();
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/bounds-run");
    for file in std::fs::read_dir(stored).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let here = |args: &str| run_in(folder.path(), args, "");
    let limited = here("sudoku rate in.txt --shard 2/2 --resume --up-to 9.5 -o begun.out");
    assert!(limited.code == 2 && limited.stderr.contains("--up-to"), "{limited:?}");
    assert_eq!(here("sudoku rate in.txt --shard 2/2 --resume -o begun.out").code, 0);
    let bounds = "10.0+ diabolical nested-chains\n".repeat(2);
    assert_eq!(here("merge done.out begun.out").stdout, bounds);
    assert_eq!(here("sudoku rate in.txt --merge done.out begun.out").stdout, bounds);

    assert_eq!(here("sudoku rate in.txt --shard 2/2 --resume -o new.out").code, 0);
    let new = std::fs::read_to_string(folder.path().join("new.out")).unwrap();
    assert_eq!(new, "10.5 diabolical nested-chains\n");
    for merge in ["merge done.out new.out", "sudoku rate in.txt --merge new.out done.out"] {
        let mixed = here(merge);
        assert!(mixed.code == 2 && mixed.stderr.contains("--up-to"), "{mixed:?}");
    }
}

#[test]
fn a_hint_starts_from_the_pencil_marks() {
    let puzzle = rated("4.2");
    let row = json_lines(&run(&format!("sudoku explain --format jsonl {puzzle}")).stdout).remove(0);
    let steps = row["steps"].as_array().unwrap();
    let wing = steps.iter().position(|step| step["technique"] == "xy-wing").unwrap();
    let mut marks = Marks::of(&puzzle.parse().unwrap());
    for step in &steps[..wing] {
        let list = |key: &str| serde_json::from_value::<Vec<[u8; 3]>>(step[key].clone()).unwrap();
        list("place").into_iter().for_each(|mark| marks.place(mark));
        marks.0.retain(|mark| !list("remove").contains(mark));
    }
    let as_line = |marks: &Marks| -> String {
        let all = Marks::of(&gridmill::sudoku::Grid::EMPTY).0.into_iter();
        all.map(|mark| if marks.0.contains(&mark) { char::from(b'0' + mark[2]) } else { '.' })
            .collect()
    };
    let hint = json_lines(&pipe("sudoku explain --steps 1 --format jsonl", as_line(&marks)).stdout);
    assert_eq!((&hint[0]["steps"], &hint[0]["rating"]), (&json!([steps[wing]]), &json!(null)));
    assert_eq!(pipe("sudoku rate", as_line(&marks)).stdout, "4.2 hard xy-wing\n");

    let right = steps[wing..].iter().find_map(|step| step["place"].get(0)).unwrap();
    marks.0.retain(|mark| json!(mark) != *right);
    let mistaken = pipe("sudoku explain", as_line(&marks));
    assert_eq!(mistaken.code, 1);
    assert!(!mistaken.stdout.contains("1. "), "{}", mistaken.stdout);
}

#[test]
fn a_full_grid_and_its_last_cell_are_rated() {
    let full = run(&format!("sudoku solve {ESCARGOT}")).stdout;
    let ran = pipe("sudoku rate", format!("{full}.{}", &full[1..]));
    assert_eq!(ran.stdout, "0.0 easy filled\n1.0 easy last-cell\n");
}

#[test]
fn other_sizes_and_no_steps_are_refused() {
    for (args, cause) in [
        ("sudoku rate 1.....2..3.....4", "classic 9×9"),
        ("sudoku explain --variant diagonal data/fifty.txt", "classic 9×9"),
        ("sudoku explain --steps 0 data/fifty.txt", "--steps 0"),
    ] {
        let ran = run(args);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{args}: {ran:?}");
    }
}

#[test]
fn a_record_with_its_own_size_or_rules_is_a_fault() {
    let wing = rated("4.2");
    let records = [
        json!({"puzzle": wing}),
        json!({"puzzle": wing, "variant": "anti-knight"}),
        json!({"puzzle": wing, "cages": [{"sum": 12, "cells": ["r1c1", "r1c2"]}]}),
        json!({"puzzle": [[0, 2, 0, 0], [0, 0, 0, 1], [0, 0, 4, 0], [3, 0, 0, 0]]}),
        json!({"puzzle": wing}),
    ];
    let input = records.map(|record| format!("{record}\n")).concat();
    for job in ["rate", "explain"] {
        let ran = pipe(&format!("sudoku {job} --format jsonl"), &input);
        let ratings =
            Vec::from_iter(json_lines(&ran.stdout).iter().map(|row| row["rating"].as_f64()));
        assert_eq!((ran.code, ratings), (1, vec![Some(4.2), None, None, None, Some(4.2)]), "{job}");
        assert_eq!(ran.stderr.matches("only on classic 9×9").count(), 3, "{}", ran.stderr);
    }
}

#[test]
fn shards_and_threads_give_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let puzzles = run("sudoku generate --count 450 --seed 3").stdout;
    std::fs::write(folder.path().join("in.txt"), puzzles).unwrap();
    let here = |args: &str| run_in(folder.path(), args, "");
    for (job, name) in [("rate --format csv", "r"), ("explain --steps 3 --format jsonl", "e")] {
        let whole = here(&format!("sudoku {job} in.txt -j 1"));
        assert_eq!(here(&format!("sudoku {job} in.txt -j 3")).stdout, whole.stdout);
        for part in [1, 2] {
            let shard =
                format!("sudoku {job} in.txt --shard {part}/2 --resume -o {name}{part}.out");
            let (first, again) = (here(&shard), here(&shard));
            assert_eq!((first.code, again.code), (0, 0), "{again:?}");
        }
        assert_eq!(here(&format!("merge {name}1.out {name}2.out")).stdout, whole.stdout);
    }
}

#[test]
fn generate_keeps_the_tries_with_such_a_rating() {
    let tries = run("sudoku generate --count 400 --seed 5").stdout;
    let ratings = pipe("sudoku rate", &tries).stdout;
    for (range, least, most) in
        [("2.5..4.2", 2.5, 4.2), ("6.6", 6.6, 6.6), ("..1.5", 0.0, 1.5), ("7..", 7.0, 99.0)]
    {
        let fits = |line: &str| (least..=most).contains(&line[..3].parse().unwrap());
        let wanted = tries.lines().zip(ratings.lines()).filter(|(_, rating)| fits(rating));
        let made = run(&format!("sudoku generate --count 10 --seed 5 --rating {range}")).stdout;
        assert_eq!(
            Vec::from_iter(made.lines()),
            Vec::from_iter(wanted.take(10).map(|pair| pair.0))
        );
    }
}

#[test]
fn a_rating_that_no_puzzle_has_is_refused_at_once() {
    for (options, cause) in [
        ("--rating 5..3", "lower number first"),
        ("--rating 1.3..1.4", "no step"),
        ("--rating 4.25", "no step"),
        ("--rating 12..", "no step"),
        ("--rating tough", "such as"),
        ("--rating nan", "such as"),
        ("--rating 3.. --needs singles", "2.3 at most"),
        ("--rating 2..3 --size 6", "9×9"),
    ] {
        let ran = run(&format!("sudoku generate {options}"));
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{options}: {ran:?}");
    }
}

#[test]
fn a_grade_stands_for_its_ratings() {
    for grade in ["easy", "medium", "hard", "diabolical"] {
        let made = run(&format!("sudoku generate --rating {grade} --count 4 --seed 1")).stdout;
        let rated = pipe("sudoku rate", made).stdout;
        let grades: Vec<_> = rated.lines().filter_map(|line| line.split(' ').nth(1)).collect();
        assert_eq!(grades, [grade; 4]);
    }
}
