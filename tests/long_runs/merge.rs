//! Shards join to the unsharded output, and nothing else joins.

use super::{Folder, faults};

const SOLVE: &str = "sudoku solve mixed.txt";

/// Runs all parts of `job`, to `part1` and so on with the `endings` in turn. Gives their exit codes.
fn shard(folder: &Folder, job: &str, count: usize, endings: &[&str]) -> Vec<i32> {
    let run =
        |(i, ending)| folder.run(&format!("{job} --shard {i}/{count} -o part{i}{ending}")).code;
    (1..=count).zip(endings.iter().cycle()).map(run).collect()
}

fn assert_merges(job: &str, count: usize) {
    let folder = Folder::new();
    folder.write("two.txt", super::HARD.split_inclusive('\n').take(2).collect::<String>());
    let whole = folder.run(job);
    let codes = shard(&folder, job, count, &[""]);
    assert_eq!(codes.iter().max(), Some(&whole.code), "{job}");
    let backwards: Vec<_> = folder.names("part").rsplit(' ').map(str::to_owned).collect();
    let merged = folder.run(&format!("merge {}", backwards.join(" ")));
    assert!(whole.code < 2 && merged.bytes == whole.bytes, "{job} in {count}: {}", merged.stderr);
    assert_eq!((merged.code, faults(&merged)), (whole.code, faults(&whole)), "{job}");
    let totals = |stderr: &str| {
        stderr.lines().last()?.split([';', '(']).next().map(|text| text.trim().to_owned())
    };
    assert_eq!(totals(&merged.stderr), totals(&whole.stderr), "{job}");
}

#[test]
fn sudoku_shards_merge_to_the_unsharded_output_faults_and_exit_code() {
    for (job, count) in [
        ("solve mixed.txt", 1),
        ("solve mixed.txt two.txt mixed.txt --format csv", 7),
        ("solve two.txt mixed.txt --format jsonl", 3),
        ("solve mixed.txt --format grid", 2),
        ("solve two.txt --format csv", 5),
        ("count mixed.txt --limit 2000 --format tdoku", 4),
        ("count two.txt", 3),
    ] {
        assert_merges(&format!("sudoku {job}"), count);
    }
}

#[test]
fn prime_listings_merge_to_the_unsharded_output() {
    for (job, count) in [
        ("-n 16", 8),
        ("-n 14 --format csv --distinct", 3),
        ("-n 16 --format packed --fix r1c1=2 --skip 100 --limit 777", 4),
        ("-n 12 --format grid --method backtrack", 2),
        ("--shape ring:4 --format csv", 11),
        ("-n 9 --format csv", 2),
    ] {
        assert_merges(&format!("prime list {job}"), count);
    }
}

#[test]
fn prime_counts_merge_to_their_sums() {
    for (job, count) in [
        ("-n 200", 8),
        ("-n 10", 13),
        ("-n 9..30 --distinct", 3),
        ("-n 12..14 --by r1c1", 4),
        ("-n 20 --by r2c2", 3),
        ("--shape ring:12", 3),
        ("-n 80 --by r1c2", 3),
        ("--shape ring:2..8 -n 60 --distinct", 4),
        ("--shape 2x3 -n 20 --sums square --method stack", 2),
    ] {
        assert_merges(&format!("prime count {job}"), count);
    }
}

#[test]
fn shards_that_were_cut_for_other_options_do_not_merge() {
    let folder = Folder::new();
    folder.run("prime count -n 20 --shard 1/2 -o part1");
    for other in
        ["count -n 21", "count -n 20 --method bitmask", "count -n 20 --distinct", "list -n 20"]
    {
        folder.run(&format!("prime {other} --shard 2/2 -o part2"));
        folder.refuses("merge part1 part2", &["part2: it is of another job than part1"]);
    }
}

#[test]
fn a_shards_exit_code_covers_its_own_records() {
    let folder = Folder::new();
    folder.write("last.txt", format!("{}11{}\n", &super::HARD[..2 * 82], ".".repeat(79)));
    assert_eq!(shard(&folder, "sudoku solve last.txt", 3, &[""]), [0, 0, 1]);
    assert_eq!(folder.run(&format!("merge --check {}", folder.names("part"))).code, 1);
}

#[test]
fn shards_of_any_compression_merge_to_any_other() {
    let mixed = [".zst", "", ".gz"];
    // With two records in five parts, some parts hold only a header, or nothing at all.
    for (job, endings) in [
        ("mixed.txt --format csv", &mixed[..]),
        ("two.txt --format csv", &mixed),
        ("two.txt", &[".gz"]),
        ("two.txt", &[".zst"]),
    ] {
        let (folder, job) = (Folder::new(), format!("sudoku solve {job}"));
        folder.write("two.txt", &super::HARD[..2 * 82]);
        shard(&folder, &job, 5, endings);
        for output in ["all", "all.gz", "all.zst"] {
            folder.run(&format!("merge {} -o {output}", folder.names("part")));
            assert!(folder.text(output) == folder.run(&job).bytes, "{job} to {output}");
        }
    }
}

#[test]
fn each_machine_may_keep_its_copy_of_the_input_elsewhere() {
    let folder = Folder::new();
    folder.write("copy.txt", folder.read("mixed.txt"));
    folder.run("sudoku solve mixed.txt --shard 1/2 -o part1 -j 1");
    folder.run("sudoku solve copy.txt --shard 2/2 -o part2 -j 3 --isa portable --method bitmask");
    assert_eq!(folder.run("merge part1 part2").bytes, folder.run(SOLVE).bytes);
}

#[test]
fn every_bad_shard_is_named_and_running_the_listed_parts_mends_them() {
    let (folder, job) = (Folder::new(), "sudoku solve mixed.txt --format jsonl");
    shard(&folder, job, 8, &[""]);
    for name in ["part1", "part1.gridmill", "part3", "part3.gridmill", "part8"] {
        folder.remove(name);
    }
    folder.run_out_of_room(&format!("{job} --shard 3/8 --resume -o part3"));
    folder.edit("part4", |bytes| bytes[500] ^= 1);
    folder.edit("part5", |bytes| bytes.push(b'\n'));
    let problems = [
        "parts 1,8 of 8 are missing",
        "part3: part 3/8 is unfinished",
        "part4: part 4/8 is altered",
        "part5: part 5/8 is altered",
        "--array=1,3-5,8\n",
    ];
    for how in ["", "--check", "-o all"] {
        folder.refuses(&format!("merge {how} {}", folder.names("part")), &problems);
    }
    for i in [1, 3, 4, 5, 8] {
        folder.run(&format!("{job} --shard {i}/8 --resume -o part{i}"));
    }
    assert_eq!(folder.run(&format!("merge {}", folder.names("part"))).bytes, folder.run(job).bytes);
}

#[test]
fn one_changed_byte_is_found_however_the_merge_reads() {
    for ending in ["", ".gz", ".zst"] {
        let folder = Folder::new();
        shard(&folder, SOLVE, 3, &[ending]);
        folder.write("all", "older");
        folder.edit(&format!("part2{ending}"), |bytes| bytes[200] ^= 1);
        for how in ["", "--check", "-o all", "-o all.zst"] {
            let args = format!("merge {how} {}", folder.names("part"));
            folder.refuses(&args, &["part 2/3 is altered", "--array=2\n"]);
        }
    }
}

#[test]
fn repeated_and_foreign_files_are_refused_by_name() {
    let folder = Folder::new();
    shard(&folder, SOLVE, 3, &[""]);
    folder.write("other.txt", &folder.read("mixed.txt")[4..]);
    folder.run("sudoku solve mixed.txt --shard 2/3 -o twin");
    folder.run("sudoku solve mixed.txt --shard 2/4 -o a-of-four");
    folder.run("sudoku solve mixed.txt --shard 2/3 --first -o a-first");
    folder.run("sudoku solve other.txt --shard 2/3 -o a-other");
    for (args, words) in [
        ("part2 part2", ["part2: part 2/3 is repeated", "every part is there"]),
        ("part2 twin", ["twin: part 2/3 is repeated: part2", "every part is there"]),
        ("a-of-four", ["a-of-four: it is of another job", "one of 4 parts, not of 3"]),
        ("a-first", ["a-first: it is of another job", "--array=2\n"]),
        ("a-other", ["a-other: it is of another job", "other.txt differs from mixed.txt"]),
        ("part2 mixed.txt", ["mixed.txt: it is no shard", "mixed.txt.gridmill"]),
        ("absent", ["cannot read absent", "part 2/3 is missing"]),
        ("part2 -o part2", ["also an input", "part2"]),
        ("part2 -o part2.gridmill", ["also an input", "part2.gridmill"]),
        ("part2 --check -o all", ["--check writes nothing", "-o"]),
    ] {
        folder.refuses(&format!("merge part1 part3 {args}"), &words);
    }
    folder.refuses("merge part1.gridmill", &["no shard found"]);
    folder.edit("part2.gridmill", |bytes| bytes.truncate(9));
    folder.refuses("merge part1 part2 part3", &["part2.gridmill: it is damaged", "--array=2\n"]);
}

#[test]
fn a_merge_that_is_told_its_job_takes_no_other() {
    let folder = Folder::new();
    folder.write("other.txt", &folder.read("mixed.txt")[4..]);
    for (job, other, difference) in [
        ("prime list -n 12", "prime list -n 14", "-n 14"),
        ("prime count -n 20", "prime list -n 20", "`prime count`, not `prime list`"),
        (SOLVE, "sudoku solve other.txt", "mixed.txt differs from other.txt"),
        (SOLVE, "sudoku solve mixed.txt --format csv", "--format line, not csv"),
    ] {
        shard(&folder, job, 3, &[""]);
        let parts = folder.names("part");
        let words = ["part3: it is of another job than this one", difference];
        folder.refuses(&format!("{other} -o all --merge {parts}"), &words);
        let (merged, whole) = (folder.run(&format!("{job} --merge {parts}")), folder.run(job));
        assert_eq!((merged.code, faults(&merged)), (whole.code, faults(&whole)), "{job}");
        assert!(merged.bytes == whole.bytes && merged.stderr.contains("3 shards merged"), "{job}");
    }
    // The job decides, and not the greater number of shards.
    folder.run("prime list --shard 2/3 -o part2");
    folder.refuses("prime list --merge part1 part2 part3", &["--array=1,3\n"]);
}

#[test]
fn a_name_that_promises_another_format_needs_a_format_or_a_past() {
    let (folder, job) = (Folder::new(), "prime list -n 14");
    shard(&folder, job, 2, &[""]);
    for args in [&format!("{job} --resume"), &format!("{job} --shard 1/2"), "merge part1 part2"] {
        for name in ["all.xz", "all.npy", "all.parquet"] {
            let can_write = name != "all.xz" && args.starts_with(job);
            let cause = if can_write { "is written whole" } else { "would hold plain text" };
            folder.refuses(&format!("{args} -o {name}"), &[cause]);
        }
    }
    folder.run_out_of_room(&format!("{job} --format line --resume -o begun.xz"));
    assert!(folder.run(&format!("{job} --resume -o begun.xz")).stderr.starts_with("resuming"));
    for name in ["all.txt", "all.xz"] {
        assert_eq!(folder.run(&format!("merge begun.xz -o {name}")).code, 0);
        assert!(folder.read(name) == folder.run(job).bytes);
    }
}
