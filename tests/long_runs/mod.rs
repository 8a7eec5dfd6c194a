//! `--resume`, `--shard` and `merge`, through the real binary.

#![cfg(unix)]

mod kills;
#[cfg(target_os = "linux")]
mod linux;
mod merge;
mod resume;
mod samples;
mod system;

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::Ran;

const HARD: &str = include_str!("../../data/hard.txt");

/// A scratch folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    /// It holds `mixed.txt`: 300 records of every verdict, under a count that is wrong.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let record = |(i, puzzle): (usize, &str)| match i % 25 {
            3 => format!("11{}\n", ".".repeat(79)),
            11 => format!("{}\n", &puzzle[..80]),
            19 => format!("{}{}\n", &puzzle[..76], ".".repeat(5)),
            _ => format!("{puzzle}\n"),
        };
        let records: String = HARD.lines().take(300).enumerate().map(record).collect();
        folder.write("mixed.txt", format!("299\n{records}"));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = self.read(name);
        change(&mut bytes);
        self.write(name, bytes);
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// A file's content, decompressed if its name says so.
    fn text(&self, name: &str) -> Vec<u8> {
        let (stored, mut text) = (self.read(name), Vec::new());
        match name.rsplit('.').next() {
            Some("gz") => {
                _ = flate2::read::MultiGzDecoder::new(&*stored).read_to_end(&mut text).unwrap()
            }
            Some("zst") => text = zstd::decode_all(&*stored).unwrap(),
            _ => text = stored,
        }
        text
    }

    /// The names that hold `stem`, in order, with a space between them.
    fn names(&self, stem: &str) -> String {
        let names = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.retain(|name| name.contains(stem));
        names.sort();
        names.join(" ")
    }

    fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        self.names("").split(' ').map(|name| (name.to_owned(), self.read(name))).collect()
    }

    fn run(&self, args: &str) -> Ran {
        crate::common::run_in(self.0.path(), args, "")
    }

    fn spawn(&self, args: &str) -> Running {
        let mut command = Command::new(crate::common::BINARY);
        command.current_dir(&self.0).args(args.split(' ')).stderr(Stdio::null());
        Running(command.spawn().unwrap())
    }

    /// Runs until a write fails, on what acts as a disk that is full after 8 KiB a file.
    fn run_out_of_room(&self, args: &str) {
        let limited = "ulimit -f 16; exec \"$0\" \"$@\"";
        let mut command = Command::new("sh");
        command
            .current_dir(&self.0)
            .args(["-c", limited, crate::common::BINARY])
            .args(args.split(' '));
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains("cannot write"), "{stderr}");
    }

    /// Asserts that a run is refused in these words, prints nothing and changes no file.
    #[track_caller]
    fn refuses(&self, args: &str, words: &[&str]) {
        let (before, ran) = (self.contents(), self.run(args));
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{args}: {}", ran.stderr);
        for words in words {
            assert!(ran.stderr.contains(words), "{args}: no {words:?} in {}", ran.stderr);
        }
        assert!(self.contents() == before, "{args} changed a file");
    }

    /// The place in the checkpoint of `output`, once it has one.
    fn place(&self, output: &str) -> Option<serde_json::Value> {
        let ledger = fs::read(self.path(&format!("{output}.gridmill"))).ok()?;
        let ledger: serde_json::Value = serde_json::from_slice(&ledger).unwrap();
        Some(ledger["state"]["unfinished"]["place"].clone()).filter(|place| !place.is_null())
    }
}

/// A process that does not outlive its test.
struct Running(Child);

impl Running {
    fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    /// `None` if a signal ended it.
    fn code(&mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited a minute");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// The lines that name or count faulty records.
fn faults(ran: &Ran) -> Vec<&str> {
    ran.stderr.lines().filter(|line| line.contains(".txt:") || line.starts_with("and ")).collect()
}
