use super::plain::{Folder, generated, lines, settings, shuffled, with};
use crate::common::{pipe, sha256};

const SPLIT: &str = "sudoku split --parts train=3,test=1";

fn output(args: &str, input: &str) -> String {
    let ran = pipe(args, input);
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout
}

/// Users' splits must come out the same in every release.
#[test]
fn a_part_follows_from_the_hash_of_the_seed_and_the_form_for_good() {
    let puzzles = include_str!("../../data/fifty.txt");
    let small = lines(generated("--seed 1 --count 20 --size 6"));
    let solutions = output("sudoku solve", puzzles);
    for (options, seed, input, compared) in [
        ("", 0, puzzles, &*solutions),
        ("--by puzzle --seed 12", 12, puzzles, puzzles),
        ("", 0, &small, &small),
    ] {
        let forms = output("sudoku canon", compared);
        let part = |form| {
            if *sha256(format!("{seed}:{form}").as_bytes()) < *"4" { "test" } else { "train" }
        };
        assert_eq!(output(&format!("{SPLIT} {options}"), input), lines(forms.lines().map(part)));
    }
    let pinned = output("sudoku split --parts c=1,a=1,b=2", puzzles).replace('\n', "");
    assert_eq!(pinned, "cbbbbcbbbccaababbbbcbaabbbbabbbcaababbabbcaabbbbbb");
}

#[test]
fn neither_order_nor_scale_nor_disguise_moves_a_record() {
    let puzzles = generated("--seed 1 --count 60");
    let parts = output(SPLIT, &lines(&puzzles));
    let copies = lines((0..).zip(&puzzles).map(|(seed, puzzle)| shuffled(puzzle, seed)));
    for (setting, weights) in
        settings().zip(["test=1,train=3", "train=0.75,test=.25", "test=25%,train=75%"])
    {
        assert_eq!(output(&format!("sudoku split --parts {weights} {setting}"), &copies), parts);
    }
    let siblings = output("sudoku minimize", &output("sudoku solve", &copies));
    assert_eq!(output(SPLIT, &siblings), parts);
    assert_ne!(output(&format!("{SPLIT} --by puzzle"), &siblings), parts);
}

#[test]
fn the_parts_hold_every_row_once_and_nothing_leaks() {
    let rows = generated("--seed 1 --count 40 --format csv");
    let folder = Folder::with(&[("all.csv", &lines(rows.iter().chain(&rows[1..9])))]);
    let (_, stats) = folder.run_with_stats(&format!("{SPLIT} all.csv --only train -o train.csv"));
    let test = folder.run(&format!("{SPLIT} all.csv --only test")).stdout;
    let (parts, tests) = (folder.run(&format!("{SPLIT} all.csv")).stdout, test.lines().count() - 1);
    let marked = rows[1..].iter().chain(&rows[1..9]).zip(parts.lines());
    let expected = marked.filter(|(_, part)| *part == "test").map(|(row, _)| row);
    assert_eq!(test, lines(rows[..1].iter().chain(expected)));
    assert_eq!(stats["parts"], serde_json::json!({ "train": 48 - tests, "test": tests }));
    let ran = folder.run("sudoku dedupe all.csv --against train.csv --by solution");
    assert!(ran.stderr.contains(&format!("{} leaked", 48 - tests)), "{ran:?}");
    let table = folder.run(&format!("{SPLIT} all.csv --keep-columns")).stdout;
    assert!(table.starts_with("file,line,name,puzzle,split,solution\n"), "{table}");
}

#[test]
fn a_record_without_a_part_gets_its_verdict() {
    let (good, empty) = (&generated("--seed 1")[0], ".".repeat(81));
    let text = lines([good, &empty, &with(&empty, &[0, 1], '1'), &good[1..].to_owned()]);
    let ran = pipe(SPLIT, &text);
    let words = Vec::from_iter(ran.stdout.lines().flat_map(|line| line.split(':').next()));
    assert_eq!((ran.code, &words[1..]), (1, &["several", "invalid", "unreadable"][..]));
    assert!(
        ran.stderr.contains("is empty") && ran.stderr.contains("1 several, 1 invalid"),
        "{ran:?}"
    );
    let only = pipe(&format!("{SPLIT} --only {}", words[0]), &text);
    assert_eq!((only.code, only.stdout), (1, lines([good])));
}

#[test]
fn parts_that_make_no_split_are_refused() {
    for (options, cause) in [
        ("train=9", "two"),
        ("train,test", "a name and a weight"),
        ("a=1,a=2", "twice"),
        ("a=1,b=0", "above 0"),
        ("a=1,b=nan", "above 0"),
        ("a=90%,b=0.1", "a name and a weight"),
        ("a=1,none=1", "verdict"),
        ("a=1,=1", "needs a name"),
        ("a=1,b=1 --only c", "one of a, b"),
        ("a=1,b=1 --variant diagonal", "classic"),
    ] {
        let ran = pipe(&format!("sudoku split --parts {options}"), ".".repeat(81));
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{options}: {ran:?}");
    }
}
