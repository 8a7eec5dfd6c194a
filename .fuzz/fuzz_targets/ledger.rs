//! No ledger makes a resume or a merge panic, even if its checksum was made to fit.

#![no_main]

use std::path::Path;
use std::sync::mpsc::channel;
use std::time::Duration;
use std::{env, fs, thread};

use gridmill::prime::{self, Problem};
use gridmill::sudoku::{Counter, Format, Input, Solver};
use gridmill::{Merge, Output, Result, Runner, Shard};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/long-runs/v1");
const SEAL: &str = ",\n  \"checksum\": ";
/// A place may ask for any amount of work, so a job is cancelled after this long.
const PATIENCE: Duration = Duration::from_millis(3);

type Job = fn(&Runner, &mut Output) -> Result<()>;

/// The output of each sample, and its job.
const JOBS: [(&str, Job); 7] = [
    ("solve.csv", |runner, output| {
        Solver::new().write_to(runner, Input::files(["puzzles.txt"]), Format::Csv, output).map(drop)
    }),
    ("units.txt", |runner, output| {
        let input = Input::files(["six.txt"]);
        Counter::new().write_to(runner, input, Format::Line, output).map(drop)
    }),
    ("formula.txt", |runner, output| {
        board("3x3", 700)?.counting().write_to(runner, output).map(drop)
    }),
    ("search.txt", |runner, output| {
        board("3x3", 50)?.counting().with_by("r1c1".parse()?).write_to(runner, output).map(drop)
    }),
    ("list.csv.zst", |runner, output| {
        let path =
            board("1x28", 28)?.with_sums("square".parse()?).with_method("backtrack".parse()?);
        path.listing().with_skip(5).write_to(runner, prime::Format::Csv, output).map(drop)
    }),
    ("formula-2of3", merge),
    ("solve-2of3.gz", merge),
];

fn board(shape: &str, max: u32) -> Result<Problem> {
    Problem::new(shape.parse()?, max)
}

fn merge(runner: &Runner, _: &mut Output) -> Result<()> {
    let mut sink = Output::writer(runner, "nowhere", std::io::sink());
    Merge::new(fs::read_dir(".").unwrap().map(|entry| entry.unwrap().path()))
        .write_to(runner, &mut sink)
        .map(drop)
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(SAMPLES).join(name)).unwrap_or_default()
}

// It takes the place of the sample that starts most like it, so the samples are seeds as they are.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let likeness = |(name, _): &(&str, Job)| {
        sample(&format!("{name}.gridmill"))
            .iter()
            .zip(text.as_bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let (name, job) = JOBS.into_iter().max_by_key(likeness).unwrap();
    let folder = tempfile::tempdir().unwrap();
    env::set_current_dir(&folder).unwrap();
    let needed = match name.contains("2of3") {
        true => vec![name.to_owned()],
        false => vec![format!("{name}.partial"), "puzzles.txt".into(), "six.txt".into()],
    };
    needed.iter().for_each(|file| fs::write(file, sample(file)).unwrap());
    let body = text.rsplit_once(SEAL).map_or(text, |(body, _)| body);
    let sealed = format!("{body}{SEAL}{}\n}}\n", crc32fast::hash(body.as_bytes()));
    fs::write(format!("{name}.gridmill"), sealed).unwrap();

    let runner = Runner::new().with_threads(1).unwrap();
    let ((running, ended), cancel) = (channel::<()>(), runner.cancel_handle());
    let timer = thread::spawn(move || ended.recv_timeout(PATIENCE).map_err(|_| cancel.cancel()));
    let mut output = Output::long_run(&runner, name, Shard::WHOLE, true);
    job(&runner, &mut output).and_then(|()| output.finish()).ok();
    drop(running);
    timer.join().unwrap().ok();
});
