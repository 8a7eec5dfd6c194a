//! Ratings and explanations.

use criterion::{Criterion, SamplingMode, Throughput};
use gridmill::Isa;
use gridmill::sudoku::{Explainer, Generator, Puzzle, Rater};

use crate::{HARD, puzzles, runner};

/// Arto Inkala's "AI Escargot", which needs nested chains.
const ESCARGOT: &str =
    "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";

pub fn ladder(criterion: &mut Criterion) {
    let runner = runner(Isa::auto());
    let made = Generator::new(1).generate(&runner, 500).unwrap();
    let minimal: Vec<_> = made.iter().map(|new| new.puzzle).collect();
    let mut group = criterion.benchmark_group("sudoku/logic");
    group.sampling_mode(SamplingMode::Flat);
    let (hard, nested) = (puzzles(HARD), puzzles(ESCARGOT));
    let sets =
        [("rate-minimal", &minimal[..]), ("rate-hard", &hard[..20]), ("rate-nested", &nested)];
    for (name, puzzles) in sets {
        group.throughput(Throughput::Elements(puzzles.len() as u64));
        let puzzles = Vec::from_iter(puzzles.iter().map(|&grid| Puzzle::from(grid)));
        group.bench_function(name, |bencher| {
            bencher.iter(|| Rater::new().rate(&runner, &puzzles).unwrap())
        });
    }
    let minimal: Vec<_> = minimal.into_iter().map(Puzzle::from).collect();
    group.throughput(Throughput::Elements(minimal.len() as u64));
    group.bench_function("explain-minimal", |bencher| {
        bencher.iter(|| Explainer::new().explain(&runner, &minimal).unwrap());
    });
}
