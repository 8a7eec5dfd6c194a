//! The sudoku solvers, on puzzles in memory.

use criterion::{Criterion, SamplingMode, Throughput};
use gridmill::Isa;
use gridmill::sudoku::{self, Grid, Method, Solver};

use crate::{FIFTY, HARD, puzzles, runner};

/// As many hard puzzles as the naive method solves in a fraction of a second.
const FEW: usize = 50;
const SOLUTIONS: u64 = 100_000;

pub fn methods(criterion: &mut Criterion) {
    let runner = runner(Isa::auto());
    for (name, text) in [("fifty", FIFTY), ("hard", HARD)] {
        let puzzles = &puzzles(text)[..FEW];
        let mut group = criterion.benchmark_group(format!("sudoku/method/{name}"));
        group.throughput(Throughput::Elements(FEW as u64)).sampling_mode(SamplingMode::Flat);
        for method in [Method::Lanes, Method::Bitmask, Method::BestFirst, Method::Naive] {
            let solver = Solver::new().with_method(method);
            group.bench_function(method.to_string(), |bencher| {
                bencher.iter(|| solver.solve(&runner, puzzles).unwrap());
            });
        }
    }
}

pub fn back_ends(criterion: &mut Criterion) {
    // Fifty puzzles would not keep the lanes full.
    let (easy, hard) = (puzzles(FIFTY).repeat(80), puzzles(HARD));
    for isa in Isa::available() {
        let runner = runner(isa);
        let mut group = criterion.benchmark_group(format!("sudoku/isa/{isa}"));
        for (name, puzzles, first) in
            [("fifty", &easy, false), ("hard", &hard, false), ("hard-first", &hard, true)]
        {
            group.throughput(Throughput::Elements(puzzles.len() as u64));
            group.bench_function(name, |bencher| {
                bencher.iter(|| Solver::new().first(first).solve(&runner, puzzles).unwrap());
            });
        }
        group.throughput(Throughput::Elements(SOLUTIONS)).bench_function("count", |bencher| {
            bencher.iter(|| sudoku::count(&runner, &Grid::EMPTY, Some(SOLUTIONS)).unwrap());
        });
        group.throughput(Throughput::Elements(1)).bench_function("bands", |bencher| {
            bencher.iter(|| sudoku::Counter::new().count(&runner, &[Grid::EMPTY]).unwrap());
        });
    }
}
