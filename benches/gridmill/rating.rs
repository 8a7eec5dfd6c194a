//! Ratings and explanations.

use criterion::{Criterion, SamplingMode, Throughput};
use gridmill::Isa;
use gridmill::sudoku::{self, Explainer, Generator, Puzzle};

use crate::{HARD, puzzles, runner};

pub fn ladder(criterion: &mut Criterion) {
    let runner = runner(Isa::auto());
    let made = Generator::new(1).generate(&runner, 500).unwrap();
    let minimal: Vec<_> = made.iter().map(|new| new.puzzle).collect();
    let mut group = criterion.benchmark_group("sudoku/logic");
    group.sampling_mode(SamplingMode::Flat);
    for (name, puzzles) in [("rate-minimal", &minimal[..]), ("rate-hard", &puzzles(HARD)[..20])] {
        group.throughput(Throughput::Elements(puzzles.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| sudoku::rate(&runner, puzzles).unwrap())
        });
    }
    let minimal: Vec<_> = minimal.into_iter().map(Puzzle::from).collect();
    group.throughput(Throughput::Elements(minimal.len() as u64));
    group.bench_function("explain-minimal", |bencher| {
        bencher.iter(|| Explainer::new().explain(&runner, &minimal).unwrap());
    });
}
