//! `gridmill prime`, as a user runs it.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::common::{BINARY, run, run_in, sha256, shared};

fn stdout(args: &str) -> String {
    let ran = run(&format!("prime {args} -q"));
    assert_eq!((ran.code, &*ran.stderr), (0, ""), "{args}");
    ran.stdout
}

fn count(options: &str) -> u128 {
    stdout(&format!("count {options}")).trim_end().parse().unwrap()
}

/// The rows of a table of reference values, if the shared folder is there.
fn reference(name: &str) -> Vec<Vec<String>> {
    let Some(folder) = shared() else { return Vec::new() };
    let table = std::fs::read_to_string(folder.join("reference").join(name)).unwrap();
    table.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
fn counts_of_3x3_match_an_independent_program() {
    for (max, expected) in [
        (9, 0), // Indonesian Mathematical Olympiad 2014
        (12, 768),
        (64, 2_243_155_568),
        (65, 2_508_264_368),
        (128, 384_478_984_304),
        (129, 412_131_202_832),
        (256, 80_194_772_485_088),
        (257, 82_515_604_964_056),
    ] {
        assert_eq!(count(&format!("-n {max}")), expected);
    }
    assert_eq!(count("-n 50 --method bitmask"), 237_103_296);
    assert_eq!(stdout("count -n 9..12"), "9 0\n10 128\n11 224\n12 768\n");
    assert_eq!(stdout("count -n 12..12 --distinct"), "12 96\n");
}

#[test]
fn published_counts_are_reproduced() {
    let check = |options: &str, terms: &[(u32, u128)]| {
        for (size, expected) in terms {
            let options = options.replace('#', &size.to_string());
            assert_eq!(count(&options), *expected, "{options}");
        }
    };
    // OEIS A051252
    check("--shape ring:# --distinct", &[(4, 1), (10, 48), (16, 40_512), (20, 3_154_650)]);
    // OEIS A103839
    check("--shape 1x#", &[(1, 1), (2, 2), (9, 140), (15, 191_544), (19, 45_604_056)]);
    // OEIS A036440
    check("--shape 1x# --fix r1c1=1 --fix r1c#=#", &[(8, 4), (13, 648), (20, 1_588_162)]);
    // OEIS A071983
    check("--shape 1x# --sums square --distinct", &[(15, 1), (24, 0), (25, 10), (32, 392)]);
    // OEIS A071984
    check("--shape ring:# --sums square --distinct", &[(32, 1), (34, 11), (36, 31)]);
    // UVa Online Judge, problem 524
    check("--shape ring:# --fix r1c1=1", &[(6, 2), (8, 4)]);
    // DelphiForFun
    check("--shape #x#", &[(4, 2992)]);
}

/// Some terms of each sequence of the OEIS in `sequences.tsv`.
#[test]
fn other_rules_give_their_published_counts() {
    for (options, expected) in [
        ("1x40 --sums square --distinct", 39_550),     // A071983
        ("ring:50 --sums square --distinct", 297_126), // A071984
        ("1x14 --coprime", 29_599_488),                // A076220
        ("ring:41 --numbers 0..40 --sums square --distinct", 813), // A108661
        ("1x25 --sums triangular --distinct", 78_070), // A116980
        ("ring:14 --sums composite --distinct", 8_160_620), // A182540
        ("ring:26 --sums prime --differences prime --distinct", 22_365), // A227050
        ("ring:14 --differences prime --distinct", 76_539), // A228626
        ("ring:16 --differences 1,2,4,8,16,32 --distinct", 219_877), // A242519
        ("ring:16 --numbers 0..15 --distinct", 37_524), // A242527
        ("ring:14 --sums semiprime --distinct", 2555), // A253202
        ("1x13 --differences prime", 662_742),         // A367704
    ] {
        assert_eq!(count(&format!("--shape {options}")), expected, "{options}");
    }
}

/// The first so many terms of each sequence.
fn assert_sequences(terms: usize) {
    for sequence in reference("sequences.tsv").chunk_by(|a, b| a[0] == b[0]) {
        for row in sequence.iter().take(terms) {
            assert_eq!(count(&row[2]).to_string(), row[3], "{}", row[2]);
        }
    }
}

#[test]
fn the_first_terms_of_every_sequence_are_reproduced() {
    assert_sequences(4);
}

#[test]
#[ignore = "slow, and the longest rings take about 40 GB; run it with --release"]
fn all_terms_of_every_sequence_are_reproduced() {
    assert_sequences(usize::MAX);
}

#[test]
#[ignore = "takes a minute; run it with --release"]
fn the_records_of_boards_and_square_rings_are_reproduced() {
    assert_eq!(count("--shape 6x6"), 1_607_233_472_000);
    assert_eq!(count("--shape 5x6 --method halves"), 926_072_240);
    assert_eq!(count("--shape ring:64 --sums square --distinct"), 347_422_743_997);
}

#[test]
fn a_board_and_pairs_are_read_however_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let with = |board: &str, pairs: &str| {
        std::fs::write(folder.path().join("board"), board).unwrap();
        std::fs::write(folder.path().join("pairs"), pairs).unwrap();
        run_in(folder.path(), "prime list --board board --pairs pairs --numbers 0..3", "")
    };
    let (board, pairs) = ("1 2\n1 3\n", "0 1\n2 0\n");
    for (board, pairs) in [
        (board, pairs),
        (
            "\u{feff}sep=;\r\nMy board\r\nfrom;to\r\n2;1\r\n;\r\n1;3\r\n1;2",
            "a,b\n0.0,1.0\n(0, 2) # more\n",
        ),
        ("# a star\n1\t2\n\n1\t3\n", "0 1\n1 0\n0 2\n3 3\n3 99\n"),
    ] {
        let ran = with(board, pairs);
        assert_eq!((ran.code, &*ran.stdout), (0, "0 1 2\n0 2 1\n"), "{ran:?}");
        assert!(ran.stderr.contains("a board of 3 cells, numbers 0..3, "), "{ran:?}");
    }
    for (board, pairs, words) in [
        ("1 2\n0 1\n", pairs, "board: line 2: there is no cell 0"),
        ("1 2\n\n3 3\n", pairs, "board: line 3: cell 3 cannot be its own"),
        ("1 2 3\n", pairs, "board: line 1: it has 3 numbers"),
        ("x 2\n1 2\n", pairs, "board: line 1: \"x\" is no number"),
        ("1 2\n1 99999\n", pairs, "board: line 2: there is no cell 99999"),
        ("1 2 the first\n2 3\n", pairs, "board: line 1: \"the\" is no number"),
        ("a title\n", pairs, "board: it holds no pair"),
        (board, "0 1\n7\n", "pairs: line 2: it has one number"),
        (board, "0 1\n-1 2\n", "pairs: line 2: \"-1\" is no number"),
        (board, "0 1\nand more\n", "pairs: line 2: \"and\" is no number"),
        (board, "0 70000\n", "pairs: line 1: 70000 is too large"),
    ] {
        let ran = with(board, pairs);
        assert!(ran.code == 2 && ran.stderr.contains(words), "{ran:?}");
    }
    with(board, pairs);
    for (command, words) in [
        ("count --board board --distinct", "leave out --distinct"),
        ("find --board board --distinct", "leave out --distinct"),
        ("count --board board -o board", "also an input"),
        ("count --pairs missing", "cannot read missing"),
    ] {
        let ran = run_in(folder.path(), &format!("prime {command}"), "");
        assert!(ran.code == 2 && ran.stderr.contains(words), "{ran:?}");
    }
}

#[test]
fn listings_match_an_independent_program() {
    let default = "6c45a652901dda56f60c1378e0eef31b4d7a78d4ef25431b0ff680690015dd0e";
    for method in ["auto", "bitmask", "backtrack", "stack"] {
        assert_eq!(sha256(stdout(&format!("list --method {method}")).as_bytes()), default);
    }
    for row in reference("prime-listings.tsv") {
        assert_eq!(sha256(stdout(&format!("list {}", row[0])).as_bytes()), row[2], "{}", row[0]);
    }
}

#[test]
#[ignore = "slow, and ring:28 takes 650 MB; run it with --release"]
fn every_reference_count_is_reproduced() {
    let grids =
        reference("prime-counts.tsv").into_iter().map(|row| (format!("-n {}", row[0]), row));
    let others = reference("published.tsv").into_iter().map(|row| (row[0].clone(), row));
    for (options, row) in grids.chain(others) {
        assert_eq!(count(&options).to_string(), row[1], "{options}");
    }
}

/// Users store these, so the bytes may never change.
#[test]
fn packed_listings_are_still_of_version_1() {
    let packed = |options: &str| run(&format!("prime list --format packed {options}")).bytes;
    assert_eq!(packed("-n 10 --limit 2"), [1, 2, 5, 4, 3, 8, 7, 10, 9, 1, 2, 5, 4, 9, 8, 7, 10, 3]);
    assert_eq!(packed("--shape 1x2 -n 255 --fix r1c1=255 --limit 1"), [255, 2]);
    assert_eq!(packed("--shape 1x2 -n 256 --fix r1c1=256 --limit 1"), [0, 1, 1, 0]);
}

#[test]
fn each_format_looks_as_documented() {
    let first = |format: &str| run(&format!("prime list --limit 1 --format {format}")).bytes;
    assert_eq!(first("line -n 10"), b"1 2 5 4 3 8 7 10 9\n");
    assert_eq!(first("grid -n 10"), b"  1  2  5\n  4  3  8\n  7 10  9\n\n");
    assert_eq!(first("jsonl -n 10"), b"[[1,2,5],[4,3,8],[7,10,9]]\n");
    assert_eq!(first("csv --shape 1x2"), b"r1c1,r1c2\n1,2\n");
    assert_eq!(first("csv --shape 1x2 --skip 9"), b"r1c1,r1c2\n");
}

#[test]
fn a_count_by_cell_has_a_line_for_every_number() {
    assert_eq!(stdout("count --shape 1x3 --by r1c2"), "1 0\n2 2\n3 0\n");
    assert_eq!(stdout("count --shape 1x1 -n 1..2 --by r1c1"), "1 1 1\n2 1 1\n2 2 1\n");
}

/// Each of these would take years if it were searched.
#[test]
fn what_is_plainly_impossible_is_not_searched() {
    for options in [
        "--shape ring:31",
        "--shape ring:63 -n 200",
        "--shape 5x5 --fix r1c1=2",
        "--shape 8x8 --fix r8c7=7 --fix r8c8=2",
        "--shape 8x8 -n 99 --fix r1c1=1 --fix r8c8=2",
        "--shape 6x6 -n 35",
    ] {
        assert_eq!(count(options), 0, "{options}");
        assert_eq!(stdout(&format!("list {options}")), "", "{options}");
    }
    assert_eq!(stdout("list -n 300 --skip 99999999999999999999999"), "");
}

#[test]
fn the_first_filling_of_a_large_board_comes() {
    for (options, cells) in [
        ("--shape 5x5", 25),
        ("--shape 6x6", 36),
        ("--shape 6x6 --fix r6c6=1", 36),
        ("--shape ring:64", 64),
        ("--shape ring:50 --sums square", 50),
        ("--shape 1x233 --sums fibonacci", 233),
        ("--shape ring:2", 2),
        ("-n 65535", 9),
    ] {
        let line = stdout(&format!("list {options} --limit 1"));
        assert_eq!(line.split(' ').count(), cells, "{options}");
    }
}

#[test]
fn bad_requests_name_the_cause_and_the_fix() {
    for (args, words) in [
        ("list -n 0", "from 1 to 65535"),
        ("list -n -3", "from 1 to 65535"),
        ("list -n 65536", "from 1 to 65535"),
        ("count -n 25001", "up to N = 25000"),
        ("count -n 9..25001", "up to N = 25000"),
        ("count -n 20..9", "9..20"),
        ("count -n 9..", "such as 9..50"),
        ("list --shape 3by3", "such as 4x4"),
        ("list --shape 0x3", "1 to 256 cells"),
        ("list --shape ring:1", "2 cells"),
        ("list --shape torus:2x4", "at least 3 cells"),
        ("count --shape cylinder:3x2..5", "at least 3 cells"),
        ("list -n 9 --numbers 1..9", "cannot be used with"),
        ("list --numbers 9..2", "2..9"),
        ("list --numbers -1..5", "such as 0..20"),
        ("list --numbers 0..65536", "0 to 65535"),
        ("list --numbers 2..20 --fix r1c1=1", "not among the numbers"),
        ("list --differences odd", "semiprime"),
        ("count --shape 1x58 --sums square --method minors", "sums may be even"),
        ("count --shape 4x4 --method frontier", "only a ring or a path"),
        ("count --shape ring:60 --method subsets", "B of memory"),
        ("count --shape ring:150 --sums square --method frontier", "of memory, with"),
        ("count --shape 9x9 --method halves", "up to 64 cells"),
        ("list --method halves", "only counts"),
        ("list --sums 3,,5", "such as 3,5,9"),
        ("list --fix r1c1", "such as r2c3=7"),
        ("list --fix r4c1=1", "r4c1 is off the board"),
        ("list --fix r1c1=13", "N is 12"),
        ("list --fix r1c1=1 --fix r1c1=2", "one cell two numbers"),
        ("list --fix r1c1=1 --fix r2c2=1", "a number twice"),
        ("list --skip 1.5", "whole number"),
        ("list --shape 17x17", "1 to 256 cells"),
        ("count --shape 1x250..257", "1 to 256 cells"),
        ("count --shape ring:9..4", "ring:4..9"),
        ("count --shape ring:1..4", "2 cells"),
        ("count --shape 2x3..2x5", "such as 2x1..9"),
        ("list --shape 2x3..5", "only `prime count`"),
        ("count -n 9..12 --fix r1c1=13", "N is 12"),
        ("count --shape 2x2..9 --method merged", "free cells"),
        ("list --method merged", "only counts"),
        ("count --by r0c1", "off the board"),
        ("list --method formula", "only counts"),
        ("count --method formula --shape 4x4", "only 3x3"),
        ("count --method formula --fix r1c1=1", "no pins"),
        ("count --method formula --by r1c1", "only by r2c2"),
    ] {
        let ran = run(&format!("prime {args}"));
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{args}");
        assert!(ran.stderr.contains(words), "{args}: {}", ran.stderr);
    }
}

#[cfg(unix)]
#[test]
fn a_listing_that_no_disk_holds_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), "prime list -n 400 -o all.txt", "");
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("PB") && ran.stderr.contains("--limit"), "{}", ran.stderr);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_compressed_listing_holds_the_same_bytes() {
    let (folder, options) =
        (tempfile::tempdir().unwrap(), "list -n 24 --format csv --limit 200001");
    assert_eq!(run_in(folder.path(), &format!("prime {options} -j 2 -o all.zst"), "").code, 0);
    let packed = std::fs::File::open(folder.path().join("all.zst")).unwrap();
    assert!(zstd::decode_all(packed).unwrap() == stdout(options).as_bytes());
}

#[test]
fn a_closed_pipe_ends_an_endless_listing_quietly() {
    let mut child = Command::new(BINARY)
        .args(["prime", "list", "-n", "1000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut stderr = String::new();
    child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
    assert_eq!((child.wait().unwrap().code(), &*stderr), (Some(0), ""));
    assert!(first.starts_with("1 2 3 "), "{first}");
}
