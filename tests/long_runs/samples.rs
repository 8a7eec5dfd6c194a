//! Files that were written in each stored format still resume and merge.
//!
//! A failure here means that the fields, a job's places or its cuts have changed. That takes a new
//! format number and new samples; these stay as they are.

use std::fs;
use std::path::Path;

use super::Folder;

fn samples(version: &str) -> Folder {
    let folder = Folder::new();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/long-runs");
    for entry in fs::read_dir(samples.join(version)).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

/// Changes a number in the ledger of `output`, and gives it the checksum that fits.
fn replace_in_ledger(folder: &Folder, output: &str, old: impl ToString, new: impl ToString) {
    const SEAL: &str = ",\n  \"checksum\": ";
    folder.edit(&format!("{output}.gridmill"), |ledger| {
        let (body, _) = str::from_utf8(ledger).unwrap().rsplit_once(SEAL).unwrap();
        let body = body.replace(&old.to_string(), &new.to_string());
        *ledger = format!("{body}{SEAL}{}\n}}\n", crc32fast::hash(body.as_bytes())).into();
    });
}

#[test]
fn checkpoints_of_format_1_resume() {
    let folder = samples("v1");
    for (job, output) in [
        ("sudoku solve puzzles.txt --format csv", "solve.csv"),
        ("sudoku rate puzzles.txt puzzles.txt --format csv", "rate.csv"),
        ("sudoku count sparse.txt --limit none", "count.txt"),
        (
            "prime list --shape 1x28 --sums square --format csv --skip 5 --method backtrack",
            "list.csv.zst",
        ),
        ("prime count -n 700", "formula.txt"),
        ("prime count -n 50 --by r1c1", "search.txt"),
    ] {
        let (resumed, unbroken) =
            (folder.run(&format!("{job} --resume -o {output}")), folder.run(job));
        assert!(resumed.stderr.starts_with("resuming"), "{job}: {}", resumed.stderr);
        assert_eq!((resumed.code, folder.text(output)), (unbroken.code, unbroken.bytes), "{job}");
    }
}

/// It knows only the start of its input, which is too long to keep as a sample.
#[test]
fn a_checkpoint_of_format_3_resumes_even_if_what_it_has_not_read_has_changed() {
    let (folder, job) = (samples("v3"), "sudoku solve long.txt --format csv");
    let puzzles = include_str!("../fixtures/long-runs/v1/puzzles.txt");
    let comments = format!("#{}\n", " no puzzle".repeat(50)).repeat(8000);
    let long = [puzzles, &comments, &super::HARD[..82]].concat();
    let resume = format!("{job} --resume -o solve.csv");
    folder.write("long.txt", long.replacen("no puzzle", "No puzzle", 1));
    folder.refuses(&resume, &["the input long.txt has changed"]);
    folder.write("long.txt", [puzzles, &comments, &super::HARD[82..164]].concat());
    assert!(folder.run(&resume).stderr.starts_with("resuming"));
    assert_eq!(folder.read("solve.csv"), folder.run(job).bytes);
}

#[test]
fn a_checkpoint_of_ratings_keeps_its_grades() {
    let job = "sudoku rate puzzles.txt puzzles.txt --format csv --resume -o rate.csv";
    let said = samples("v1").run(job).stderr;
    assert!(said.contains("60 puzzles") && said.contains(" 14 diabolical"), "{said}");
}

/// A count that does not know its place starts anew, and is right all the same. So each sample is
/// also resumed with one added to its `stored` count, which has to show in the result.
#[test]
fn counts_go_on_from_their_places() {
    for (job, output, stored, total) in [
        // Felgenhauer and Jarvis's number of grids.
        (
            "sudoku count empty.txt --limit none",
            "bands.txt",
            62246805643663441920_u128,
            6670903752021072936960_u128,
        ),
        // Three clues in a row leave one in 6 × 5 × 4 of all 6×6 grids.
        ("sudoku count six.txt --limit none", "units.txt", 21888, 28200960 / 120),
        ("prime count -n 1000", "centres.txt", 2166064125603480832, 2183535644439803552),
    ] {
        for added in [0, 1] {
            let folder = samples("v1");
            replace_in_ledger(&folder, output, stored, stored + added);
            let resumed = folder.run(&format!("{job} --resume -o {output}"));
            let expected = format!("{}\n", total + added);
            assert_eq!(folder.read(output), expected.as_bytes(), "{job}: {}", resumed.stderr);
        }
    }
}

#[test]
fn shards_of_format_1_merge_with_those_of_today() {
    let folder = samples("v1");
    for (job, sample) in [
        ("sudoku solve puzzles.txt --format csv", "solve-2of3.gz"),
        ("prime list -n 12", "list-2of3.zst"),
        ("prime count -n 100", "formula-2of3"),
        ("prime count -n 20 --by r1c1", "search-2of3"),
    ] {
        for i in [1, 3] {
            folder.run(&format!("{job} --shard {i}/3 -o part{i}"));
        }
        let (merged, whole) = (folder.run(&format!("merge part1 {sample} part3")), folder.run(job));
        assert_eq!(
            (merged.code, merged.bytes),
            (whole.code, whole.bytes),
            "{job}: {}",
            merged.stderr
        );
    }
}

#[test]
fn a_shard_of_format_1_is_refused_where_another_method_has_taken_over() {
    let folder = samples("v1");
    for i in [1, 3] {
        folder.run(&format!("prime count -n 100 --by r1c1 --shard {i}/3 -o part{i}"));
    }
    folder.refuses("merge part1 searched-100-2of3 part3", &["searched-100-2of3", "--array=2"]);
}

#[test]
fn counts_of_format_2_go_on_from_their_places_and_merge() {
    const DIVISOR: i64 = 4;
    for (method, board, stored, total) in [
        ("merged", "3x4 -n 60", -460348205756, 84622703663),
        // OEIS A051252.
        ("minors", "ring:32", 40878558303018658, 4473312895229764),
    ] {
        for added in [0, 1] {
            let (folder, first) = (samples("v2"), format!("{method}-1of2"));
            replace_in_ledger(&folder, &first, stored, stored + added * DIVISOR);
            let job = format!("prime count --shape {board} --distinct");
            folder.run(&format!("{job} --shard 1/2 --resume -o {first}"));
            let merged = folder.run(&format!("merge {first} {method}-2of2"));
            assert_eq!(merged.stdout, format!("{}\n", total + added), "{}", merged.stderr);
        }
    }
}

/// Today a count of this ring goes to `frontier`, and its listing has foresight.
#[test]
fn shards_that_were_searched_end_as_they_began() {
    let (folder, board) = (samples("v1"), "--shape ring:44 --sums square --distinct");
    let resumed = folder.run(&format!("prime count {board} --shard 1/2 --resume -o ring-1of2"));
    assert!(resumed.stderr.contains("by search"), "{}", resumed.stderr);
    // OEIS A071984.
    assert_eq!(folder.run("merge ring-1of2 ring-2of2").stdout, "10091\n");

    let job = "prime list --shape ring:36 --sums square --distinct";
    for i in [1, 3] {
        folder.run(&format!("{job} --shard {i}/3 -o part{i}"));
    }
    assert_eq!(folder.run("merge part1 rings-2of3 part3").stdout, folder.run(job).stdout);
}

#[test]
fn a_place_outside_the_count_is_refused_even_under_a_fitting_checksum() {
    for (version, job, output, key, digits) in [
        ("v1", "-n 700", "formula.txt", "\"start\": ", "9"),
        ("v1", "-n 700", "formula.txt", "\"end\": ", "9"),
        (
            "v2",
            "--shape 3x4 -n 60 --distinct --shard 1/2",
            "merged-1of2",
            "\"next_task\": ",
            "9999",
        ),
    ] {
        let folder = samples(version);
        replace_in_ledger(&folder, output, key, format!("{key}{digits}"));
        let ran = folder.run(&format!("prime count {job} --resume -o {output}"));
        assert!(ran.code == 2 && ran.stderr.contains("does not fit"), "{job}: {}", ran.stderr);
    }
}

#[test]
fn the_time_of_earlier_runs_counts() {
    let folder = samples("v1");
    replace_in_ledger(&folder, "search.txt", "0.028096503", "7200.0");
    let said = folder.run("prime count -n 50 --by r1c1 --resume -o search.txt").stderr;
    assert!(said.contains("after 2.00 h of work") && said.contains("(2.00 h, "), "{said}");
}
