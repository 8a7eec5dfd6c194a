//! What a shell, a batch job or a file system may do to a run.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::process::Signal;

use super::{Folder, HARD, Running, wait_until};
use crate::common::BINARY;

pub const LIST: &str = "prime list -n 14";
/// It writes a few lines, and then waits for more input.
const WAITING: &str = "sudoku solve -o out";

impl Folder {
    /// A shell for `script`, in which `$G` is gridmill.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command
            .current_dir(&self.0)
            .env("G", BINARY)
            .env_remove("RUST_BACKTRACE")
            .args(["-c", script]);
        command
    }

    /// The exit code and the messages of `script`.
    pub fn sh(&self, script: &str) -> (Option<i32>, String) {
        let output = self.shell(script).output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
    }

    /// Starts `script`, gives it puzzles, and waits until it has read them all but the last few.
    fn start_waiting(&self, script: &str) -> Running {
        let mut run = Running(self.shell(script).stdin(Stdio::piped()).spawn().unwrap());
        // More than a pipe holds.
        run.0.stdin.as_mut().unwrap().write_all(HARD.repeat(16).as_bytes()).unwrap();
        wait_until(|| !self.names(".gridmill-").is_empty());
        run
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    for (name, signal) in [("HUP", Signal::HUP), ("INT", Signal::INT), ("TERM", Signal::TERM)] {
        let folder = Folder::new();
        let mut run = folder.start_waiting(&format!("trap '' {name}; exec \"$G\" -q {WAITING}"));
        run.signal(signal);
        run.0.stdin.take().unwrap().write_all(HARD.as_bytes()).unwrap();
        assert_eq!((run.code(), folder.read("out").len()), (Some(0), 17 * HARD.len()), "{name}");
    }
}

#[test]
fn a_run_that_is_stuck_in_a_write_ends_on_a_signal() {
    let folder = Folder::new();
    let mut command = folder.shell("exec \"$G\" prime list -n 40");
    let mut run = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    run.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(100));
    run.signal(Signal::HUP);
    assert_eq!(run.code(), Some(130));
}

#[test]
fn results_are_not_added_to_an_input() {
    let folder = Folder::new();
    let before = folder.contents();
    for how in [
        "solve mixed.txt >> mixed.txt",
        "solve < mixed.txt >> mixed.txt",
        "solve mixed.txt -o - >> mixed.txt",
        "canon ./mixed.txt -o /dev/stdout >> mixed.txt",
        "dedupe /dev/null --against mixed.txt >> mixed.txt",
    ] {
        let (code, said) = folder.sh(&format!("ulimit -f 1000; exec \"$G\" sudoku {how}"));
        assert!(code == Some(2) && said.contains("also an input"), "{how}: {said}");
        assert!(folder.contents() == before, "{how}");
    }
    let (code, said) = folder.sh("exec \"$G\" prime count --stats both > both");
    assert!(code == Some(2) && said.contains("another output"), "{said}");
}

#[test]
fn a_shard_adds_to_the_log_behind_a_standard_stream() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("/dev/stdout", folder.path("link")).unwrap();
    for name in ["/dev/stdout", "/dev/fd/1", "link"] {
        folder.write("log", "old\n");
        let job = format!("\"$G\" prime count -q -o {name}");
        folder.sh(&format!("exec >> log; {job} --shard 1/1; {job}; {job} --resume; echo $?"));
        assert_eq!(folder.read("log"), b"old\n768\n768\n2\n", "{name}");
        assert_eq!(folder.names("log"), "log");
    }
}

#[test]
fn a_plain_run_keeps_others_off_its_output() {
    let folder = Folder::new();
    let mut first = folder.start_waiting(&format!("exec \"$G\" -q {WAITING}"));
    std::thread::scope(|scope| {
        for flag in ["", "--resume", "--shard 1/2"] {
            let folder = &folder;
            scope.spawn(move || {
                let second = folder.run(&format!("{LIST} {flag} -o out"));
                assert!(
                    second.code == 2 && second.stderr.contains("another process"),
                    "{second:?}"
                );
            });
        }
    });
    drop(first.0.stdin.take());
    assert_eq!((first.code(), folder.read("out").len()), (Some(0), 16 * HARD.len()));
    assert_eq!(folder.names(""), "mixed.txt out");
}

#[test]
fn runs_may_share_a_file_for_their_stats() {
    let folder = Folder::new();
    let mut first = folder.start_waiting(&format!("exec \"$G\" -q {WAITING} --stats s.json"));
    assert_eq!(folder.run(&format!("{LIST} --stats s.json")).code, 0);
    drop(first.0.stdin.take());
    assert_eq!((first.code(), &*folder.names("")), (Some(0), "mixed.txt out s.json"));
}

#[test]
fn the_next_run_clears_what_a_kill_left() {
    for flag in ["", "--resume"] {
        let folder = Folder::new();
        let mut run = folder.start_waiting(&format!("exec \"$G\" {WAITING}"));
        run.signal(Signal::KILL);
        assert_eq!(run.code(), None);
        // As on a file system without nameless files.
        folder.write(&folder.names(".gridmill-"), HARD);
        assert_eq!(folder.run(&format!("{LIST} {flag} -o out")).code, 0);
        assert_eq!(
            (folder.read("out"), &*folder.names(".gridmill-")),
            (folder.run(LIST).bytes, "")
        );
    }
}

#[test]
fn a_limit_on_the_size_of_files_is_a_write_error() {
    let folder = Folder::new();
    for how in ["-o out", "-o out.gz -j 1", "--shard 1/1 -o out", "> printed"] {
        let (code, said) = folder.sh(&format!("ulimit -f 8; exec \"$G\" prime list -n 20 {how}"));
        assert!(code == Some(2) && said.contains("File too large"), "{how}: {said}");
        assert_eq!(folder.names("").replace(" printed", ""), "mixed.txt", "{how}");
    }
}

#[test]
fn an_output_may_have_the_longest_name() {
    let (folder, name) = (Folder::new(), "𝄞".repeat(63));
    assert_eq!(folder.run(&format!("prime count -o {name}")).code, 0);
    assert_eq!(folder.read(&name), b"768\n");
}
