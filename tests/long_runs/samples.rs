//! Files that were written in each stored format still resume and merge.
//!
//! A failure here means that the fields, a job's places or its cuts have changed. That takes a new
//! format number and new samples; these stay as they are.

use std::fs;
use std::path::Path;

use crate::Folder;

fn samples(version: &str) -> Folder {
    let folder = Folder::new();
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/long-runs");
    for entry in fs::read_dir(samples.join(version)).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn checkpoints_of_format_1_resume() {
    let folder = samples("v1");
    for (job, output) in [
        ("sudoku solve puzzles.txt --format csv", "solve.csv"),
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
fn a_count_of_format_2_resumes_and_merges() {
    let (folder, job) = (samples("v2"), "prime count --shape 3x4 -n 60 --distinct");
    let resumed = folder.run(&format!("{job} --shard 1/2 --resume -o merged-1of2"));
    assert!(resumed.stderr.starts_with("resuming"), "{}", resumed.stderr);
    assert_eq!(folder.run("merge merged-1of2 merged-2of2").stdout, "84622703663\n");
}
