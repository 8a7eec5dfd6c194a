//! The data-set commands as whole processes, beside `sudoku solve` and, if it is installed, qqwing.

use std::process::{Command, Stdio};

use criterion::{Criterion, SamplingMode, Throughput};

const GRIDMILL: &str = env!("CARGO_BIN_EXE_gridmill");
const PUZZLES: u64 = 20_000;
const QQWING_PUZZLES: u64 = 50;

pub fn commands(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, args: &str| {
        let mut command = Command::new(program);
        command.current_dir(&folder).args(args.split(' ')).stdout(Stdio::null());
        command.status().is_ok_and(|status| status.success())
    };
    let generate = format!("generate --count {PUZZLES} --seed 1");
    assert!(run(GRIDMILL, &format!("sudoku {generate} -q -o set.txt")));

    let mut group = criterion.benchmark_group("sudoku/data-set");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(PUZZLES));
    let readers = ["solve", "check", "check --minimal", "canon", "dedupe", "split --parts a=9,b=1"];
    let readers = readers.map(|name| (name, format!("{name} set.txt")));
    assert!(run(GRIDMILL, "sudoku solve set.txt -q -o full.txt"));
    let others = [("generate", generate), ("canon of full grids", "canon full.txt".to_owned())];
    for (name, args) in readers.into_iter().chain(others) {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(run(GRIDMILL, &format!("sudoku {args} -q -j 1"))));
        });
    }
    assert!(run(GRIDMILL, "sudoku solve set.txt -q -o set.parquet"));
    for (name, args) in [
        ("lines to Parquet", "set.txt -o out.parquet"),
        ("Parquet to Parquet", "set.parquet --keep-columns -o out.parquet"),
    ] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(run(GRIDMILL, &format!("sudoku solve {args} -q -j 1"))));
        });
    }
    if run("qqwing", "--version") {
        let args = format!("--generate {QQWING_PUZZLES} --one-line");
        group.throughput(Throughput::Elements(QQWING_PUZZLES));
        group.bench_function("qqwing", |bencher| bencher.iter(|| assert!(run("qqwing", &args))));
    }
}
