//! Sudoku under other rules, on puzzles in memory.
//!
//! The targets, on a Zen 3: a killer of `data/` in under 0.2 ms, set-up included; and the loose
//! killers half as fast again with AVX2 as with the portable back end. The miracle has none: its
//! nodes vary fivefold with the number of lanes, so compare it only with itself on one back end.

use criterion::{Criterion, SamplingMode, Throughput};
use gridmill::Isa;
use gridmill::sudoku::{self, Counter, Puzzle, Solver};

use crate::runner;

const KILLER: &str = include_str!("../../data/killer.txt");
const JIGSAW: &str = include_str!("../../data/jigsaw.txt");
/// The miracle sudoku. It has 72 solutions, and neither a sum nor a given.
const MIRACLE: &str = ".AntiKnight.AntiKing.AntiConsecutive";
/// A killer that has lost so many cages has some thousand solutions.
const LOST_CAGES: usize = 8;

fn parse(text: &str) -> Vec<Puzzle> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// Killers that a setter has not finished.
fn loose_killers() -> Vec<Puzzle> {
    let loose = |line: &str| parse(&line[line.match_indices('.').nth(LOST_CAGES).unwrap().0..]);
    KILLER.lines().take(3).flat_map(loose).collect()
}

/// These hardly guess, so they time the set-up and the checks.
pub fn ordinary(criterion: &mut Criterion) {
    let (runner, mut group) = (runner(Isa::auto()), criterion.benchmark_group("sudoku/variants"));
    for (name, puzzles) in [("killer", parse(KILLER)), ("jigsaw", parse(JIGSAW))] {
        group.throughput(Throughput::Elements(puzzles.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| Solver::new().solve_puzzles(&runner, &puzzles).unwrap());
        });
    }
    let loose = loose_killers();
    group.throughput(Throughput::Elements(loose.len() as u64));
    group.bench_function("candidates", |bencher| {
        bencher.iter(|| sudoku::candidates(&runner, &loose).unwrap());
    });
}

/// These time the lanes: under sums, and under relations of two cells.
pub fn back_ends(criterion: &mut Criterion) {
    let sets = [("loose-killer", loose_killers()), ("miracle", parse(MIRACLE))];
    for isa in Isa::available() {
        let (runner, counter) = (runner(isa), Counter::new().with_limit(Some(8000)));
        let mut group = criterion.benchmark_group(format!("sudoku/variants/{isa}"));
        group.sampling_mode(SamplingMode::Flat);
        for (name, puzzles) in &sets {
            group.bench_function(*name, |bencher| {
                bencher.iter(|| counter.count_puzzles(&runner, puzzles).unwrap());
            });
        }
    }
}
