//! Counting and listing prime fillings. Throughput is in fillings.

use std::io;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use gridmill::prime::{Cell, Format, Method, Problem, Shape, Sums};
use gridmill::{Flow, Isa, Runner};

use crate::runner;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

pub fn methods(criterion: &mut Criterion) {
    let (runner, problem) = (runner(Isa::auto()), grid(20));
    let mut group = group(criterion, "prime/method", &problem);
    for method in [Method::Formula, Method::Bitmask, Method::Backtrack, Method::Stack] {
        let problem = problem.clone().with_method(method);
        count(&mut group, &format!("count/{method}"), &problem, &runner);
        if method != Method::Formula {
            list(&mut group, &format!("list/{method}"), &problem, &runner, Format::Line);
        }
    }
}

pub fn back_ends(criterion: &mut Criterion) {
    let problem = grid(35).with_method(Method::Bitmask);
    let mut group = group(criterion, "prime/isa", &problem);
    for isa in Isa::available() {
        count(&mut group, &format!("{isa}/count"), &problem, &runner(isa));
        list(&mut group, &format!("{isa}/list"), &problem, &runner(isa), Format::Line);
    }
}

pub fn writers(criterion: &mut Criterion) {
    let (runner, problem) = (runner(Isa::auto()), grid(30));
    let mut group = group(criterion, "prime/write", &problem);
    for name in ["line", "grid", "csv", "jsonl", "packed"] {
        list(&mut group, name, &problem, &runner, name.parse().unwrap());
    }
}

pub fn formula(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("prime/formula");
    group.sampling_mode(SamplingMode::Flat);
    for max in [100, 1000] {
        let problem = grid(max).with_method(Method::Formula);
        for isa in Isa::available() {
            count(&mut group, &format!("{max}/{isa}"), &problem, &runner(isa));
        }
    }
}

/// Large N on small boards, on two cores. The targets are 10 s for a count of 3×3 or of the ring,
/// 60 s for 3×4, 30 s for the skip, and a second for the samples.
pub fn merged(criterion: &mut Criterion) {
    // Under `cargo test` it only has to be seen to work.
    let large = if cfg!(debug_assertions) { 100 } else { 1000 };
    let (runner, grid) = (Runner::new().with_threads(2).unwrap(), grid(large));
    let mut group = criterion.benchmark_group("prime/merged");
    group.sampling_mode(SamplingMode::Flat);
    for cell in [Cell::new(1, 1), Cell::new(1, 2)] {
        group.bench_function(format!("by/{cell}"), |bencher| {
            bencher.iter(|| grid.count_by(&runner, cell).unwrap());
        });
        count(
            &mut group,
            &format!("pin/{cell}"),
            &grid.clone().with_pin(cell, 1).unwrap(),
            &runner,
        );
    }
    for (shape, max) in [("ring:10", large), ("3x4", 100)] {
        count(&mut group, shape, &Problem::new(shape.parse().unwrap(), max).unwrap(), &runner);
    }
    let middle = grid.listing().with_skip(grid.count(&runner).unwrap() / 2).with_limit(1);
    group.bench_function("skip", |bencher| {
        bencher.iter(|| middle.for_each(&runner, |_| ()).unwrap())
    });
    group.bench_function("sample", |bencher| {
        bencher
            .iter(|| grid.sampling(10_000, 1).try_for_each(&runner, |_| Ok(Flow::More)).unwrap());
    });
}

pub fn rings(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("prime/rings");
    group.sampling_mode(SamplingMode::Flat);
    for isa in Isa::available() {
        let problem = full("ring:32").with_method(Method::Minors);
        count(&mut group, &format!("minors/ring:32/{isa}"), &problem, &runner(isa));
    }
    count(
        &mut group,
        "minors/1x30",
        &full("1x30").with_method(Method::Minors),
        &runner(Isa::auto()),
    );
    let inner_pin = full("1x20").with_pin(Cell::new(1, 9), 7).unwrap();
    count(&mut group, "subsets/1x20", &inner_pin, &runner(Isa::auto()));
}

/// Sparse rules, spare numbers and full boards, on one core. The targets are a second for each ring,
/// and 10 s for 5×6.
pub fn full_boards(criterion: &mut Criterion) {
    let (mut group, runner) = (criterion.benchmark_group("prime/full"), runner(Isa::auto()));
    group.sampling_mode(SamplingMode::Flat);
    let squares = full("ring:50").with_sums(Sums::Square).with_distinct(true);
    count(&mut group, "frontier/ring:50", &squares, &runner);
    count(&mut group, "spare/ring:24", &full("ring:24").with_max(25).unwrap(), &runner);
    count(&mut group, "classes/5x6", &full("5x6"), &runner);
    count(&mut group, "halves/4x6", &full("4x6").with_method(Method::Halves), &runner);
    let first = squares.listing().with_limit(1);
    group.bench_function("first/ring:50", |bencher| {
        bencher.iter(|| first.for_each(&runner, |_| ()).unwrap())
    });
}

pub fn find(criterion: &mut Criterion) {
    let (mut group, runner) = (criterion.benchmark_group("prime/find"), runner(Isa::auto()));
    let boards = ["100x100", "255x255", "2x500", "ring:60000"].map(|shape| (shape, Sums::Prime));
    for (shape, sums) in boards.into_iter().chain([("ring:10000", Sums::Square)]) {
        let name = format!("{shape}/{sums}");
        let finding = full(shape).with_sums(sums).finding(1);
        group.bench_function(name, |bencher| bencher.iter(|| finding.run(&runner).unwrap()));
    }
}

/// A board with as many numbers as cells.
fn full(shape: &str) -> Problem {
    let shape: Shape = shape.parse().unwrap();
    Problem::new(shape, shape.cells() as u32).unwrap()
}

fn grid(max: u32) -> Problem {
    Problem::new("3x3".parse().unwrap(), max).unwrap()
}

fn group<'a>(criterion: &'a mut Criterion, name: &str, problem: &Problem) -> Group<'a> {
    let fillings = problem.clone().with_method(Method::Auto).count(&Runner::new()).unwrap();
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(fillings as u64)).sampling_mode(SamplingMode::Flat);
    group
}

fn count(group: &mut Group<'_>, name: &str, problem: &Problem, runner: &Runner) {
    group.bench_function(name, |bencher| bencher.iter(|| problem.count(runner).unwrap()));
}

fn list(group: &mut Group<'_>, name: &str, problem: &Problem, runner: &Runner, format: Format) {
    let listing = problem.listing();
    group.bench_function(name, |bencher| {
        bencher.iter(|| listing.write(runner, format, io::sink()).unwrap());
    });
}
