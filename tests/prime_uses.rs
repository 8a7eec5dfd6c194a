//! What `gridmill prime` does with its counts: tables, skips, ranks, samples and checks.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{BINARY, pipe, run, run_in};

fn stdout(args: &str) -> String {
    let ran = run(&format!("prime {args} -q"));
    assert_eq!((ran.code, &*ran.stderr), (0, ""), "{args}");
    ran.stdout
}

#[test]
fn a_range_of_shapes_gives_a_published_table() {
    // OEIS A051252 and A103839.
    assert_eq!(stdout("count --shape ring:2..8 --distinct"), "2 1\n3 0\n4 1\n5 0\n6 1\n7 0\n8 2\n");
    assert_eq!(stdout("count --shape 1x1..5"), "1 1\n2 2\n3 2\n4 8\n5 4\n");
    assert_eq!(stdout("count --shape 3x3..3 -n 12"), "3 768\n");
    assert_eq!(stdout("count --shape 1x1..2 -n 2..3"), "1 2 2\n1 3 3\n2 2 2\n2 3 4\n");
}

#[test]
fn counts_are_a_table_with_the_columns_that_apply() {
    assert_eq!(stdout("count --format csv"), "count\n768\n");
    assert_eq!(
        stdout("count --shape 1x1..2 -n 2..2 --by r1c1 --format tsv"),
        "length\tn\tnumber\tcount\n1\t2\t1\t1\n1\t2\t2\t1\n2\t2\t1\t1\n2\t2\t2\t1\n"
    );
    assert_eq!(
        stdout("count --shape 1x1 --numbers 0,7 --by r1c1 --format jsonl"),
        "{\"number\":0,\"count\":\"1\"}\n{\"number\":7,\"count\":\"1\"}\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let count = |options: &str| run_in(folder.path(), &format!("prime count {options}"), "");
    for part in 1..=2 {
        let ran = count(&format!(
            "--shape ring:20..22 --distinct --method minors --shard {part}/2 -o {part}.csv.gz"
        ));
        assert_eq!(ran.code, 0, "{ran:?}");
    }
    // OEIS A051252.
    let merged = run_in(folder.path(), "merge 1.csv.gz 2.csv.gz", "");
    assert_eq!(merged.stdout, "length,count\n20,3154650\n21,0\n22,106906168\n", "{merged:?}");
    assert_eq!(count("-n 11..12 -o a.npy").code, 0);
    let array = std::fs::read(folder.path().join("a.npy")).unwrap();
    assert_eq!(array[128..], [224_i64, 768].map(i64::to_le_bytes).concat());
    let large = count("--shape ring:100 --differences 1..3 -o b.npy");
    assert!(large.code == 2 && large.stderr.contains("too large for .npy"), "{large:?}");
    assert!(!folder.path().join("b.npy").exists());
}

#[test]
fn a_pin_that_does_not_fit_counts_0_and_the_table_goes_on() {
    assert_eq!(stdout("count --shape 1x2 -n 2..4 --fix r1c1=4"), "2 0\n3 0\n4 2\n");
    assert_eq!(stdout("count --shape 1x1..3 --fix r1c3=3"), "1 0\n2 0\n3 1\n");
    assert_eq!(stdout("count --shape 1x1 -n 1..2 --fix r1c1=2 --by r1c1"), "1 1 0\n2 1 0\n2 2 1\n");
}

#[test]
fn named_sums_are_their_lists() {
    for (name, list) in [
        ("fibonacci", "3,5,8,13,21,34,55"),
        ("triangular", "3,6,10,15,21,28,36,45,55"),
        ("cube", "8,27"),
    ] {
        let listing = |sums| stdout(&format!("list --shape 1x3 -n 30 --sums {sums}"));
        assert!(!listing(name).is_empty() && listing(name) == listing(list), "{name}");
    }
}

#[test]
fn the_summary_names_the_method_and_adds_up_no_table() {
    for (options, start) in [
        ("-n 12", "768 fillings; 3x3, numbers 1..12, sums prime; by formula ("),
        (
            "--shape 2x4 -n 200",
            "898,148,811,244 fillings; 2x4, numbers 1..200, sums prime; by merged (",
        ),
        ("--shape 4x4", "2,992 fillings; 4x4, numbers 1..16, sums prime; by search ("),
        (
            "--shape ring:2..3 --numbers 0..2,5 --coprime",
            "2 counts; ring:2..3, numbers 0..2,5, coprime; by ",
        ),
        ("-n 9..12", "4 counts; 3x3, numbers 1..N for N = 9..12, sums prime; by formula ("),
    ] {
        let summary = run(&format!("prime count {options}")).stderr;
        assert!(summary.starts_with(start), "{summary}");
    }
}

#[test]
fn a_turned_board_is_searched_in_the_same_way() {
    let nodes = |shape: &str| {
        let stats =
            run(&format!("prime count --shape {shape} -q -o /dev/null --stats /dev/stdout"));
        let stats: serde_json::Value = serde_json::from_str(&stats.stdout).unwrap();
        (stats["items"].clone(), stats["nodes"].clone())
    };
    if cfg!(unix) {
        assert_eq!(nodes("2x9 --method search"), nodes("9x2 --method search"));
    }
}

#[test]
fn a_hopeless_search_says_so_at_its_start() {
    let mut child = Command::new(BINARY)
        .args("prime count --shape 8x8 -q -j 1".split(' '))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let warning = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(warning.contains("will take roughly") && warning.contains("--shard"), "{warning}");
}

#[test]
fn rank_undoes_a_skip_that_no_search_could_make() {
    let last = 12_001_168_097_807_u64;
    let ranks = [last / 2, last].map(|rank| format!("{rank}\n"));
    let fillings =
        ranks.each_ref().map(|rank| stdout(&format!("list -n 200 --skip {rank} --limit 1")));
    assert!(fillings[1].starts_with("200 197 "), "{fillings:?}");
    assert_eq!(pipe("prime check -n 200 --rank", fillings.concat()).stdout, ranks.concat());
}

#[test]
fn a_short_skip_on_a_large_board_is_quick_and_rank_undoes_it() {
    for board in ["--shape 6x6", "--shape 1x200 -n 1000"] {
        let filling = stdout(&format!("list {board} --skip 5000 --limit 1"));
        let ranked = pipe(&format!("prime check {board} --rank -q"), filling);
        assert_eq!((&*ranked.stdout, &*ranked.stderr), ("5000\n", ""), "{board}");
    }
}

#[test]
fn every_text_format_reads_back() {
    let ranks: String = (100..768).map(|rank| format!("{rank}\n")).collect();
    for format in ["line", "grid", "csv", "jsonl"] {
        let listing = stdout(&format!("list --skip 1e2 --format {format}"));
        for text in
            [listing.clone(), listing.replace('\n', "\r\n").replace(',', "; ").to_uppercase()]
        {
            let (checked, ranked) = (pipe("prime check", &text), pipe("prime check --rank", &text));
            assert_eq!((checked.code, &*checked.stdout), (0, ""), "{format}");
            assert_eq!((ranked.code, &ranked.stdout), (0, &ranks), "{format}");
        }
    }
    for text in [
        "r1c2,r1c1\n1,2",
        "sep=;\nMy fillings of 2026\nr1c1;r1c2\n2;1",
        ",r1c1,r1c2,note\n0,2,1,fine\n",
        "# from numpy\n2.000e+00 1.0 # the last\n",
    ] {
        assert_eq!(pipe("prime check --shape 1x2 --rank", text).stdout, "1\n", "{text}");
    }
    for damaged in ["x,1\n1,2", "nan,nan\n1,2", "1,2\nMy fillings"] {
        assert_eq!(pipe("prime check --shape 1x2", damaged).code, 1, "{damaged}");
    }
    assert!(pipe("prime check --shape 1x2", "#N/A,1").stdout.starts_with("-:1: \"#N/A\" is no"));
}

#[test]
fn each_wrong_filling_is_named_with_its_line() {
    let text = "1 2 5 4 3 8 7 10 9\n1 2 7 4 9 8 5 10 3\n1 2 1 4 3 8 7 10 9\n\n1 2 5 4 3 8 7 10 99\n\
                1 2 5 4\n1 2 \x1b 4 3 8 7 10 9\n1 2 5\n4 3\n7 10 9\n1 2 5\n4 3 8\n7 10 9\n1 2 5\n";
    let faults = [
        (2, "r1c2 + r1c3 is 2 + 7 = 9, which is not prime"),
        (3, "1 is in both r1c1 and r1c3"),
        (5, "r3c3 is 99, outside 1 to N, and N is 10"),
        (6, "it has 4 numbers, and the shape 3x3 has 9 cells"),
        (7, "\"\\u{1b}\" is no number from 1 to 10"),
        (8, "row 2 has 2 numbers, not 3"),
        (14, "it has 3 numbers, and the shape 3x3 has 9 cells"),
    ];
    let (checked, ranked) =
        (pipe("prime check -n 10", text), pipe("prime check -n 10 --rank", text));
    assert_eq!(checked.stdout, faults.map(|(line, why)| format!("-:{line}: {why}\n")).concat());
    let mut lines = faults.map(|(_, why)| format!("invalid: {why}\n")).to_vec();
    [0, 7].into_iter().for_each(|at| lines.insert(at, "0\n".to_owned()));
    assert_eq!((checked.code, ranked.code, ranked.stdout), (1, 1, lines.concat()));

    for (options, why) in [("--fix r2c2=9", "pinned to 9"), ("--distinct", "smaller filling")] {
        let ran = pipe(&format!("prime check {options}"), "1 4 7 2 3 10 5 8 9");
        assert!(ran.code == 1 && ran.stdout.contains(why), "{ran:?}");
    }
    for (text, why) in
        [("\n", "holds no filling"), ("\x01\x02\x05\x04\x03\x08\x07\x0a\x09\0", "not lines")]
    {
        let ran = pipe("prime check", text);
        assert!(ran.code == 2 && ran.stderr.contains(why), "{ran:?}");
    }
}

#[test]
fn samples_are_fillings_and_depend_on_their_seed_alone() {
    let sample = |options| stdout(&format!("sample -n 1k --count 300 --format csv {options}"));
    let drawn = sample("--seed 1 -j 1");
    assert_eq!(drawn, sample("--seed 1 -j 3 --isa portable"));
    assert_ne!(drawn, sample("--seed 2"));
    let checked = pipe("prime check -n 1000", drawn);
    assert!(
        checked.code == 0 && checked.stderr.starts_with("300 fillings: 300 valid"),
        "{checked:?}"
    );

    let unseeded = run("prime sample");
    let seed = unseeded.stderr.split_once("seed ").unwrap().1.split(' ').next().unwrap();
    assert_eq!(stdout(&format!("sample --seed {seed}")), unseeded.stdout);
    let none = run("prime sample -n 9 --format csv");
    assert_eq!((none.code, &*none.stdout), (1, ""));
}
