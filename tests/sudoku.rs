//! `gridmill sudoku solve`, `count`, `list` and `euler`, through the real binary.

use std::fs;

use crate::common::{pipe, run, run_in, sha256, shared};
use gridmill::Isa;

const UNIQUE: &str =
    "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9";
const SOLUTION: &str =
    "987654321246173985351928746128537694634892157795461832519286473472319568863745219";
const TWO: &str =
    "349618572782359...651742389273895...195476238864231957527164893918523764436987125";
const SMALLER: &str =
    "349618572782359416651742389273895641195476238864231957527164893918523764436987125";
const LARGER: &str =
    "349618572782359641651742389273895416195476238864231957527164893918523764436987125";

fn padded(start: &str) -> String {
    format!("{start:.<81}")
}

/// A record of each verdict.
fn mixed() -> String {
    format!("{UNIQUE}\n{TWO}\n{}\n{}\n{}\n", padded(".234567891"), padded("4..4"), &UNIQUE[1..])
}

#[test]
fn line_i_answers_record_i() {
    let ran = pipe("sudoku solve", mixed() + UNIQUE);
    let lines: Vec<_> = ran.stdout.lines().collect();
    let clash = "invalid: 4 twice in row 1, at r1c1 and r1c4";
    assert_eq!(lines[..4], [SOLUTION, &format!("{SMALLER} several"), "none", clash]);
    assert!(lines[4].starts_with("unreadable: line 5"), "{}", lines[4]);
    assert_eq!((&lines[5..], ran.code), (&[SOLUTION][..], 1));
    let named: Vec<_> = ran.stderr.lines().filter_map(|line| line.split_once(": ")).collect();
    assert_eq!(
        named.iter().take(3).map(|(place, _)| *place).collect::<Vec<_>>(),
        ["-:3", "-:4", "-:5"]
    );
}

#[test]
fn several_solutions_are_no_fault() {
    assert_eq!(pipe("sudoku solve", TWO).code, 0);
    let first = pipe("sudoku solve --first", TWO);
    assert!([SMALLER, LARGER].contains(&first.stdout.trim_end()), "{first:?}");
    assert!(first.stderr.contains("1 solved"), "{first:?}");
}

#[test]
fn tables_have_every_field() {
    let csv = pipe("sudoku solve --format csv", mixed()).stdout;
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(rows[0], "file,line,name,puzzle,solution,verdict");
    assert!(rows[1].ends_with(&format!(",1,,{UNIQUE},{SOLUTION},unique")), "{csv}");
    assert!(rows[3].ends_with(&format!(",3,,{},,none", padded(".234567891"))), "{csv}");
    assert!(rows[5].ends_with(",5,,,,unreadable"), "{csv}");

    let jsonl = pipe("sudoku solve --format jsonl", mixed()).stdout;
    let rows: Vec<serde_json::Value> = jsonl.lines().map(|row| row.parse().unwrap()).collect();
    let several = serde_json::json!({
        "file": "-", "line": 2, "name": null, "puzzle": TWO, "solution": SMALLER, "verdict": "several"
    });
    assert_eq!((rows.len(), &rows[1]), (5, &several));
    assert!(rows[4]["puzzle"].is_null() && rows[4]["solution"].is_null(), "{jsonl}");
}

#[test]
fn golf_starts_with_the_count() {
    let golf = pipe("sudoku solve --format golf", mixed()).stdout;
    let lines: Vec<_> = golf.lines().collect();
    assert_eq!(lines[..2], ["5", &format!("{},{SOLUTION}", UNIQUE.replace('.', "0"))]);
    assert_eq!(lines[3], format!("{:0<81},none", "0234567891"));
    assert_eq!(lines[5..], [",unreadable"]);
}

#[test]
fn ruled_grids_read_back() {
    let ruled = run("sudoku solve data/fifty.txt --format grid").stdout;
    assert!(ruled.starts_with("Grid 01\n") && ruled.ends_with("\n\n"), "{ruled}");
    assert_eq!(pipe("sudoku solve", ruled).stdout, run("sudoku solve data/fifty.txt").stdout);
}

#[test]
fn euler_sums_the_corners_of_unique_puzzles_only() {
    assert_eq!(pipe("sudoku euler", format!("{UNIQUE}\n{SMALLER}\n")).stdout, "1336\n");
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), "sudoku euler -o sum.txt", format!("{UNIQUE}\n{TWO}\n"));
    assert!(ran.code == 1 && ran.stderr.contains("-:2: several"), "{ran:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn count_stops_at_its_limit() {
    let ran = pipe("sudoku count", mixed() + &padded(""));
    let lines: Vec<_> = ran.stdout.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!((lines, ran.code), (vec!["1", "2", "0", "0", "unreadable", "1000000+"], 1));
    assert_eq!(pipe("sudoku count --limit 2", format!("{UNIQUE}\n{TWO}\n")).stdout, "1\n2+\n");
    assert_eq!(pipe("sudoku count --limit 1100000", padded("")).stdout, "1100000+\n");
    assert_eq!(pipe("sudoku count --limit none", padded("44")).code, 0);
    let tdoku = pipe("sudoku count --format tdoku", format!("{UNIQUE}\n{TWO}\n")).stdout;
    assert_eq!(tdoku, format!("{UNIQUE}:1:{SOLUTION}\n{TWO}:2\n"));
    // One solution found is not one proved unique.
    assert_eq!(
        pipe("sudoku count --format tdoku --limit 1", UNIQUE).stdout,
        format!("{UNIQUE}:1+\n")
    );
}

#[test]
fn list_takes_one_puzzle() {
    assert_eq!(pipe("sudoku list", TWO).stdout, format!("{SMALLER}\n{LARGER}\n"));
    assert_eq!(pipe("sudoku list --limit 1", TWO).stdout, format!("{SMALLER}\n"));
    assert_eq!(pipe("sudoku list --limit 5000", padded("")).stdout.lines().count(), 5000);
    for (input, code) in [(padded(".234567891"), 1), (format!("{TWO}\n{TWO}\n"), 2)] {
        let ran = pipe("sudoku list", input);
        assert_eq!((ran.code, &*ran.stdout), (code, ""), "{ran:?}");
    }
}

#[test]
fn public_files_get_the_reference_answers_on_every_back_end_and_thread_count() {
    let Some(shared) = shared() else { return };
    let table = fs::read_to_string(shared.join("reference/sudoku-outputs.tsv")).unwrap();
    let expected =
        |file| table.lines().find(|row| row.starts_with(file)).unwrap().rsplit('\t').next();
    let runs = Isa::available().flat_map(|isa| [1, 2, 7].map(|threads| (isa, threads)));
    for (turn, (isa, threads)) in runs.enumerate() {
        let quick =
            ["17-clue.txt", "golf-17-clue.txt", "top1465.txt", "p096_sudoku.txt", "p096-crlf.txt"];
        // The slow files take each back end once, and each thread count once.
        let slow =
            ["hardest-11plus.txt", "several-solutions.txt"].into_iter().filter(|_| turn % 4 == 0);
        for file in slow.chain(quick) {
            let args = format!("sudoku solve {file} --isa {isa} -j {threads}");
            let ran = run_in(&shared.join("corpora"), &args, "");
            assert_eq!((ran.code, Some(&*sha256(&ran.bytes))), (0, expected(file)), "{args}");
        }
    }
}

#[test]
fn project_euler_96_comes_to_24702() {
    let Some(shared) = shared() else { return };
    assert_eq!(run_in(&shared, "sudoku euler corpora/p096_sudoku.txt", "").stdout, "24702\n");
}

#[test]
fn counts_match_those_of_tdoku() {
    let Some(shared) = shared() else { return };
    let expected = fs::read_to_string(shared.join("corpora/tdoku-counts.txt")).unwrap();
    let puzzles: Vec<_> = expected.lines().map(|line| &line[..81]).collect();
    for isa in Isa::available() {
        let ran = pipe(&format!("sudoku count --format tdoku --isa {isa}"), puzzles.join("\n"));
        assert_eq!(ran.stdout, expected, "{isa}");
    }
}
