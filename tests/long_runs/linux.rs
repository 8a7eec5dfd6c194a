//! Limits and faults that only Linux lets a test set up. `strace` plays a system that refuses a call.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;

use super::system::LIST;
use super::{Folder, HARD, Running};
use crate::common::has_program;

const RENAMES: &str = "-e inject=?rename,?renameat,renameat2";
const SYNCS: &str = "-e inject=fsync,fdatasync";

impl Folder {
    /// Runs `args` on a system where calls fail as `strace` is told.
    fn failing(&self, faults: &str, args: &str) -> (Option<i32>, String) {
        self.sh(&format!("exec strace -f -qq -o /dev/null {faults} \"$G\" {args}"))
    }
}

/// An emulator has threads of its own, and needs room for itself.
fn is_emulated() -> bool {
    std::env::var_os("QEMU_LD_PREFIX").is_some()
}

/// The file that `said` names as kept.
fn kept(said: &str) -> &str {
    said.split_once("is kept in ").expect(said).1.split_once(", ").unwrap().0
}

#[test]
fn a_file_system_that_cannot_sync_or_link_gets_the_output() {
    if !has_program("strace") {
        return;
    }
    for (fault, flag) in [
        (&*format!("{SYNCS}:error=EOPNOTSUPP"), ""),
        (&format!("{SYNCS}:error=EINVAL"), "--resume"),
        (&format!("{SYNCS}:error=ENOSYS"), "--shard 1/1"),
        ("-e inject=linkat:error=ENOENT", ""),
        ("-e inject=flock:error=ENOLCK", ""),
        // The folder is opened to make a nameless file.
        ("-P . -e inject=?open,openat:error=EOPNOTSUPP", ""),
    ] {
        let folder = Folder::new();
        let (code, said) = folder.failing(fault, &format!("{LIST} {flag} -o out"));
        assert_eq!(code, Some(0), "{fault}: {said}");
        assert!(folder.read("out") == folder.run(LIST).bytes, "{fault}");
        assert_eq!(folder.names(".gridmill-"), "", "{fault}");
    }
}

/// Workers write at offsets, but a header, and all of a run on one thread, moves the file's position.
#[test]
fn a_nameless_file_that_cannot_be_linked_is_copied_from_its_start() {
    if !has_program("strace") {
        return;
    }
    let folder = Folder::new();
    for job in ["prime count", "prime list -n 20 --format csv", "prime list --format parquet"] {
        for threads in [1, 3] {
            let args = format!("{job} -j {threads} -o out");
            let (code, said) = folder.failing("-e inject=linkat:error=ENOENT", &args);
            assert_eq!(code, Some(0), "{args}: {said}");
            assert!(folder.read("out") == folder.run(job).bytes, "{args}");
            assert_eq!(folder.names(""), "mixed.txt out", "{args}");
        }
    }
}

#[test]
fn a_finished_output_that_cannot_be_put_in_place_is_kept() {
    if !has_program("strace") {
        return;
    }
    let [busy, never, broken] = [
        format!("{RENAMES}:error=EBUSY:when=1"),
        format!("{RENAMES}:error=EPERM"),
        format!("{SYNCS}:error=EIO"),
    ];
    for (fault, flag, place) in [
        (&busy, "", "./kept-1-out"),
        (&never, "", "./.gridmill-out"),
        (&broken, "", "./kept-1-out"),
        (&never, "--shard 1/1", "out.partial"),
        (&broken, "--shard 1/1", "out.partial"),
    ] {
        let folder = Folder::new();
        folder.write("out", "older");
        let (code, said) = folder.failing(fault, &format!("{LIST} {flag} -o out"));
        assert!(code == Some(2) && kept(&said).starts_with(place), "{fault} {flag}: {said}");
        assert!(folder.read(kept(&said)) == folder.run(LIST).bytes, "{fault} {flag}");
        assert_eq!(folder.read("out"), b"older");
        if (fault, flag) == (&never, "--shard 1/1") {
            fs::copy(folder.path("out.partial"), folder.path("out")).unwrap();
            assert_eq!(folder.run("merge --check out").code, 0);
        }
    }
}

#[test]
fn a_disk_that_is_full_only_at_the_sync_keeps_nothing() {
    if has_program("strace") {
        let folder = Folder::new();
        let (code, _) = folder.failing(&format!("{SYNCS}:error=ENOSPC"), &format!("{LIST} -o out"));
        assert_eq!((code, &*folder.names("")), (Some(2), "mixed.txt"));
    }
}

/// On Windows and SMB a lock shuts out every other handle.
#[test]
fn a_resume_reads_through_the_handle_that_holds_the_lock() {
    if !has_program("strace") {
        return;
    }
    let (folder, job) = (Folder::new(), "sudoku solve mixed.txt --format csv --resume -o out");
    folder.run_out_of_room(job);
    let (_, said) =
        folder.sh(&format!("strace -f -qq -o calls -e trace=openat,flock \"$G\" {job}"));
    let calls = String::from_utf8(folder.read("calls")).unwrap();
    let (_, after_lock) = calls.split_once("flock(").unwrap();
    assert!(said.starts_with("resuming") && !after_lock.contains("out.partial"), "{said}");
}

#[test]
fn a_job_uses_the_threads_that_the_system_gives() {
    if is_emulated() || !has_program("strace") {
        return;
    }
    let (folder, job) = (Folder::new(), "prime list -n 24");
    let whole = folder.run(job).bytes;
    let refuse = |calls| format!("-e inject=clone,?clone3:error=EAGAIN:when={calls}");
    for (calls, how, threads) in [("1+", "| cat > out", 1), ("1+", "-o out", 1), ("7", "-o out", 4)]
    {
        let (code, said) = folder.failing(&refuse(calls), &format!("{job} -j 32 {how}"));
        assert!(code == Some(0) && said.contains(&format!("using {threads} of 32")), "{said}");
        assert!(said.contains(&format!("/s, {threads} thread")), "{said}");
        assert!(folder.read("out") == whole, "{calls} {how}");
    }
    let (code, said) = folder.failing(&refuse("1+"), &format!("{job} --resume -o long"));
    assert!(code == Some(2) && said.contains("ulimit -u"), "{said}");
    assert_eq!(folder.names("long"), "");
}

#[test]
fn a_small_job_starts_no_thread_and_a_large_one_no_useless_ones() {
    if is_emulated() || !has_program("strace") {
        return;
    }
    let folder = Folder::new();
    let started = |args: &str| {
        folder.sh(&format!("strace -f -qq -o calls -e trace=clone,?clone3 \"$G\" {args} -o out"));
        String::from_utf8(folder.read("calls")).unwrap().matches("CLONE_THREAD").count()
    };
    assert_eq!(started("prime count -j 1"), 0);
    let useful = 64.max(4 * std::thread::available_parallelism().unwrap().get());
    assert_eq!(started("prime list -n 24 -j 1024 --stats stats"), useful.min(1024));
    let stats: serde_json::Value = serde_json::from_slice(&folder.read("stats")).unwrap();
    assert_eq!(stats["threads"], useful.min(1024));
}

#[test]
fn a_job_fits_its_threads_into_a_limit_on_memory() {
    if is_emulated() {
        return;
    }
    let folder = Folder::new();
    folder.write("hard.txt", HARD.repeat(20));
    for job in ["prime list -n 30", "sudoku solve hard.txt --format jsonl"] {
        let whole = folder.run(job).bytes;
        for limit in ["-v 1000000", "-v 150000", "-d 150000"] {
            let (code, said) =
                folder.sh(&format!("ulimit {limit}; exec \"$G\" {job} -j 32 -o out"));
            assert!(code == Some(0) && said.contains(&limit[..2]), "{job} {limit}: {said}");
            assert!(folder.read("out") == whole, "{job} {limit}");
        }
    }
    folder.remove("out");
    let (code, said) = folder
        .sh("ulimit -d 5000; exec \"$G\" sudoku generate --count 1000000000 --clues 81 | \
        \"$G\" sudoku dedupe -o out");
    assert!(code == Some(2) && said.contains("memory"), "{said}");
    assert_eq!(folder.names("out"), "");
}

#[test]
fn ctrl_c_fits_on_the_line_of_the_bar() {
    const COLUMNS: usize = 70;
    if !has_program("script") {
        return;
    }
    let folder = Folder::new();
    let job = format!("stty cols {COLUMNS} rows 24; exec \"$G\" prime list -n 200 -o /dev/null");
    let mut command = folder.shell(&format!("exec script -qec '{job}' /dev/null"));
    command.env("TERM", "xterm").env("SHELL", "sh").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut run = Running(command.spawn().unwrap());
    let (mut screen, mut shown) = (run.0.stdout.take().unwrap(), vec![0]);
    screen.read_exact(&mut shown).unwrap();
    run.0.stdin.as_mut().unwrap().write_all(b"\x03").unwrap();
    screen.read_to_end(&mut shown).unwrap();
    let shown = String::from_utf8(shown).unwrap();
    let echoed = shown.split('\r').find(|line| line.contains("^C")).expect(&shown);
    let echoed = console::strip_ansi_codes(echoed);
    assert!(echoed.contains("fillings") && echoed.chars().count() <= COLUMNS, "{shown:?}");
    assert!(!shown.contains('\n') && shown.ends_with("\x1b[2K"), "{shown:?}");
}
