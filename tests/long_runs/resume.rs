//! What `--resume` goes on from, and what it refuses.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use rustix::process::Signal;

use super::{Folder, HARD, faults, wait_until};

const SOLVE: &str = "sudoku solve mixed.txt --format csv";
const RESUME: &str = "sudoku solve mixed.txt --format csv --resume -o out";
/// Seven clues without symmetry, about the longest count there is: half a minute on one core.
const SLOW: &str =
    "..........2.........3.........7.........5.........8.........9.........4..........";
const ENDLESS: &str = "sudoku count slow.txt --limit none -j 1";

/// With a checkpoint part of the way through `out`.
fn unfinished() -> Folder {
    let folder = Folder::new();
    folder.run_out_of_room(RESUME);
    assert_eq!(folder.names("out"), "out.gridmill out.partial");
    assert!(folder.place("out").is_some());
    folder
}

fn with_slow_count() -> Folder {
    let folder = Folder::new();
    folder.write("slow.txt", SLOW);
    folder
}

#[test]
fn a_run_that_filled_the_disk_goes_on_to_the_same_bytes_faults_and_totals() {
    for output in ["out", "out.gz", "out.zst"] {
        let folder = Folder::new();
        let unbroken = folder.run(&format!("{SOLVE} --stats unbroken.json"));
        folder.write(output, "older");
        folder.run_out_of_room(&format!("{SOLVE} --resume -o {output} -j 1"));
        assert_eq!(folder.read(output), b"older");
        let other_way = "-j 3 --isa portable --method bitmask --stats resumed.json";
        let resumed = folder.run(&format!("{SOLVE} --resume -o {output} {other_way}"));
        assert!(resumed.stderr.starts_with("resuming"), "{}", resumed.stderr);
        assert_eq!((resumed.code, faults(&resumed)), (1, faults(&unbroken)));
        assert_eq!(folder.text(output), unbroken.bytes);
        assert_eq!(folder.names("out"), format!("{output} {output}.gridmill"));
        let [unbroken, resumed]: [serde_json::Value; 2] = ["unbroken.json", "resumed.json"]
            .map(|name| serde_json::from_slice(&folder.read(name)).unwrap());
        assert_eq!(
            (&resumed["items"], &resumed["verdicts"]),
            (&"300".into(), &unbroken["verdicts"])
        );
    }
}

#[test]
fn a_finished_job_does_no_work_and_repeats_its_exit_code() {
    let folder = Folder::new();
    let first = folder.run(RESUME);
    let written = || fs::metadata(folder.path("out")).unwrap().modified().unwrap();
    let before = (folder.contents(), written());
    let again = folder.run(RESUME);
    assert_eq!((again.code, faults(&again)), (1, faults(&first)));
    assert!(again.stderr.contains("already finished"), "{}", again.stderr);
    assert!((folder.contents(), written()) == before);
    folder.refuses(&format!("{RESUME} --first"), &["another job"]);
}

#[test]
fn a_finished_output_that_was_lost_or_altered_is_made_again() {
    let folder = Folder::new();
    folder.run(RESUME);
    let whole = folder.read("out");
    let harms: [&dyn Fn(); 2] =
        [&|| folder.remove("out"), &|| folder.edit("out", |bytes| bytes[99] ^= 1)];
    for harm in harms {
        harm();
        assert!(folder.run(RESUME).stderr.contains("making it again"));
        assert_eq!(folder.read("out"), whole);
    }
}

#[test]
fn a_run_killed_just_before_its_rename_only_renames() {
    let folder = Folder::new();
    folder.run(RESUME);
    let whole = folder.read("out");
    fs::rename(folder.path("out"), folder.path("out.partial")).unwrap();
    folder.write("out", "older");
    folder.refuses("merge out", &["part 1/1 is unfinished"]);
    assert!(folder.run(RESUME).stderr.contains("already finished"));
    assert_eq!((folder.read("out"), &*folder.names("out")), (whole, "out out.gridmill"));
}

#[test]
fn a_damaged_file_that_waits_for_its_rename_is_not_published() {
    let folder = Folder::new();
    folder.run(RESUME);
    let whole = folder.read("out");
    fs::rename(folder.path("out"), folder.path("out.partial")).unwrap();
    folder.edit("out.partial", |bytes| bytes[99] ^= 1);
    assert!(folder.run(RESUME).stderr.contains("making it again"));
    assert_eq!(folder.read("out"), whole);
}

#[test]
fn an_input_that_changes_during_the_run_fails_it() {
    use gridmill::sudoku::{Format, Input, Solver};
    use gridmill::{Output, Runner, Shard};

    let (folder, runner) = (Folder::new(), Runner::new());
    let mut output = Output::long_run(&runner, folder.path("out"), Shard::WHOLE, true)
        .with_fault_handler(|_| {
            let file = fs::File::options().append(true).open(folder.path("mixed.txt"));
            std::io::Write::write_all(&mut file.unwrap(), b"\n").unwrap();
            Ok(())
        });
    let input = Input::files([folder.path("mixed.txt")]);
    let solved = Solver::new().write_to(&runner, input, Format::Line, &mut output);
    let error = solved.and_then(|_| output.finish()).unwrap_err().to_string();
    assert!(error.contains("changed") && !folder.path("out").exists(), "{error}");
}

#[test]
fn a_checkpoint_of_another_job_is_refused_with_the_difference() {
    let folder = unfinished();
    for (args, difference) in [
        ("solve mixed.txt", "--format csv, not line"),
        ("solve mixed.txt --format csv --first", "--first false, not true"),
        ("solve mixed.txt --format csv --shard 1/2", "part 1/1, not 1/2"),
        ("solve ./mixed.txt --format csv", "file names"),
        ("solve mixed.txt --format csv --input-format lines", "--input-format"),
        ("count mixed.txt", "`sudoku solve`, not `sudoku count`"),
    ] {
        folder.refuses(&format!("sudoku {args} --resume -o out"), &["out.gridmill", difference]);
    }
}

#[test]
fn an_input_is_known_by_its_content() {
    let folder = unfinished();
    let swap_two_cells = |bytes: &mut Vec<u8>| {
        let clue = bytes.iter().rposition(u8::is_ascii_digit).unwrap();
        let blank = bytes.iter().rposition(|&cell| cell == b'.').unwrap();
        bytes.swap(clue, blank);
    };
    let original = folder.read("mixed.txt");
    folder.edit("mixed.txt", swap_two_cells);
    folder.refuses(RESUME, &["the input mixed.txt has changed"]);
    folder.write("mixed.txt", original);
    assert_eq!(folder.run(RESUME).code, 1);
}

#[test]
fn a_long_input_is_known_as_far_as_it_has_been_read() {
    const JOB: &str = "sudoku solve long.txt --format csv";
    let comments = format!("#{}\n", " no puzzle".repeat(50)).repeat(4000);
    let puzzles = &HARD[..82 * 60];
    let long = [&comments, puzzles, &comments, &comments, &comments, puzzles].concat();
    let (read, unread) = (comments.len() - 2, long.len() - puzzles.len() - 2);
    for threads in [1, 2] {
        let (folder, resume) = (Folder::new(), format!("{JOB} --resume -o out -j {threads}"));
        folder.write("long.txt", &long);
        folder.run_out_of_room(&resume);
        let ledger: serde_json::Value =
            serde_json::from_slice(&folder.read("out.gridmill")).unwrap();
        let known = ledger["job"]["inputs"][0]["content"]["bytes"].as_u64().unwrap() as usize;
        assert!(known > read || folder.place("out").unwrap()["records"] == 0);
        folder.edit("long.txt", |bytes| bytes[known - 1] ^= 1);
        folder.refuses(&resume, &["the input long.txt has changed"]);
        folder.write("long.txt", format!("{long}\n"));
        folder.refuses(&resume, &["the input long.txt has changed"]);
        folder.write("long.txt", &long);
        assert!(folder.run(&resume).stderr.starts_with("resuming"));
        assert_eq!(folder.read("out"), folder.run(JOB).bytes);
        folder.edit("long.txt", |bytes| bytes[unread] ^= 1);
        folder.refuses(&resume, &["the input long.txt has changed"]);
    }
}

#[test]
fn damage_to_either_file_is_refused() {
    type Harm = fn(&Folder);
    let cases: [(Harm, &str); 7] = [
        (|f| f.edit("out.gridmill", |bytes| bytes.truncate(200)), "out.gridmill: it is damaged"),
        (|f| f.edit("out.gridmill", |bytes| bytes.insert(1, b' ')), "checksum does not match"),
        (|f| f.write("out.gridmill", "{\"format\": 99}"), "format 99"),
        (|f| f.remove("out.gridmill"), "out.partial: it has no checkpoint"),
        (|f| f.edit("out.partial", |bytes| bytes.truncate(100)), "out.partial: it is shorter"),
        (|f| f.edit("out.partial", |bytes| bytes[100] ^= 1), "out.partial: it was altered"),
        (|f| f.remove("out.partial"), "out.partial: it is missing"),
    ];
    for (harm, words) in cases {
        let folder = unfinished();
        harm(&folder);
        folder.refuses(RESUME, &[words, "; "]);
    }
}

#[test]
fn without_resume_a_checkpoint_is_refused_and_a_finished_ledger_goes() {
    let folder = unfinished();
    for args in [SOLVE, "sudoku solve mixed.txt --shard 1/2", "sudoku euler mixed.txt"] {
        folder.refuses(&format!("{args} -o out"), &["unfinished job", "--resume"]);
    }
    folder.run(RESUME);
    folder.run("sudoku count mixed.txt -o out");
    assert_eq!(folder.names("out"), "out");
}

#[test]
fn a_second_process_is_refused() {
    let folder = with_slow_count();
    let first = folder.spawn(&format!("{ENDLESS} --resume -o out"));
    wait_until(|| folder.place("out").is_some());
    std::thread::scope(|scope| {
        for flag in ["--resume", "--shard 1/1", ""] {
            let folder = &folder;
            scope.spawn(move || {
                let second = folder.run(&format!("{ENDLESS} {flag} -o out"));
                assert_eq!(second.code, 2);
                assert!(
                    second.stderr.contains("another process is writing out"),
                    "{}",
                    second.stderr
                );
            });
        }
    });
    drop(first);
    assert!(folder.path("out.partial").exists() && folder.place("out").is_some());
}

#[test]
fn a_signal_keeps_a_checkpoint_even_within_one_record() {
    let folder = with_slow_count();
    let counted =
        || folder.place("out").map_or(0, |place| place["next"]["count"].as_u64().unwrap());
    for (signal, code) in
        [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)]
    {
        let (before, mut run) = (counted(), folder.spawn(&format!("{ENDLESS} --resume -o out")));
        wait_until(|| counted() != before);
        run.signal(signal);
        assert_eq!(run.code(), code);
        assert!(counted() > before && !folder.path("out").exists());
    }
}

#[test]
fn an_interrupted_shard_without_resume_leaves_nothing() {
    let folder = with_slow_count();
    let mut run = folder.spawn(&format!("{ENDLESS} --shard 1/1 -o out"));
    wait_until(|| folder.path("out.partial").exists());
    run.signal(Signal::TERM);
    assert_eq!((run.code(), &*folder.names("out")), (Some(130), ""));
}

#[test]
fn what_cannot_be_a_long_run_is_refused_and_leaves_nothing() {
    let folder = Folder::new();
    folder.write("prose.txt", "no puzzle here\n");
    folder.write("in.partial", folder.read("mixed.txt"));
    for flag in ["--resume", "--shard 1/2"] {
        for (args, words) in [
            ("-o out", "standard input cannot be resumed or sharded"),
            ("mixed.txt /dev/null -o out", "cannot be resumed or sharded"),
            ("mixed.txt", "add -o FILE"),
            ("mixed.txt --format golf -o out", "golf"),
            ("absent.txt -o out", "absent.txt"),
            ("prose.txt -o out", "no puzzle"),
            ("mixed.txt -o mixed.txt", "also an input"),
            ("in.partial -o in", "needs for itself"),
            ("mixed.txt -o out --stats out.gridmill", "needs for itself"),
            ("mixed.txt -o out.gridmill", "another ending"),
        ] {
            folder.refuses(&format!("sudoku solve {flag} {args}"), &[words]);
        }
    }
    folder.refuses("sudoku solve mixed.txt --resume -o /dev/null", &["no regular file"]);
    folder.refuses("sudoku solve mixed.txt --shard 3/2 -o out", &["I from 1 to K"]);
    assert_eq!(folder.run("sudoku solve mixed.txt --shard 1/2 -o /dev/null").code, 1);
}

#[test]
fn a_link_is_followed_and_a_replaced_file_keeps_its_mode() {
    let folder = Folder::new();
    folder.write("target", "older");
    fs::set_permissions(folder.path("target"), Permissions::from_mode(0o600)).unwrap();
    symlink("target", folder.path("out")).unwrap();
    folder.run_out_of_room(RESUME);
    folder.run(RESUME);
    assert!(folder.path("out").is_symlink());
    assert_eq!(fs::metadata(folder.path("target")).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(folder.run("merge out").bytes, folder.run(SOLVE).bytes);
}
