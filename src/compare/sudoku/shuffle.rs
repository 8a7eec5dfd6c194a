//! Disguises puzzles, so that no solver profits from the order of cells, digits or puzzles.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use gridmill::sudoku::Grid;

/// Reorders the puzzles, and replaces each by a random one of those that are equivalent to it.
pub(super) fn shuffle(puzzles: &mut [Grid], seed: u64) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    permute(puzzles, &mut random);
    for puzzle in puzzles {
        let (rows, columns) = (line_order(&mut random), line_order(&mut random));
        let (down, across) = if random.next_u32() & 1 == 0 { (9, 1) } else { (1, 9) };
        let mut digits = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
        permute(&mut digits[1..], &mut random);
        let source =
            |cell: usize| puzzle.cells()[down * rows[cell / 9] + across * columns[cell % 9]];
        let cells = std::array::from_fn(|cell| digits[usize::from(source(cell))]);
        *puzzle = Grid::new(cells).expect("digits stay digits");
    }
}

/// Nine rows or columns, in an order that keeps each three together.
fn line_order(random: &mut ChaCha8Rng) -> [usize; 9] {
    let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
    permute(&mut bands, random);
    bands.iter_mut().for_each(|band| permute(band, random));
    std::array::from_fn(|line| bands[line / 3][line % 3])
}

/// Fisher and Yates's shuffle, spelled out so that a seed means the same in every version.
fn permute<T>(items: &mut [T], random: &mut ChaCha8Rng) {
    for last in (1..items.len()).rev() {
        items.swap(last, (random.next_u64() % (last as u64 + 1)) as usize);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::cli::samples;
    use gridmill::Runner;
    use gridmill::sudoku::{Solver, Verdict};

    #[test]
    fn disguises_differ_and_keep_the_clues_and_the_one_solution() {
        let puzzle: Grid = samples::HARD.lines().next().unwrap().parse().unwrap();
        let shuffled = |seed| {
            let mut puzzles = [puzzle; 200];
            shuffle(&mut puzzles, seed);
            puzzles
        };
        let puzzles = shuffled(1);
        assert_eq!(puzzles, shuffled(1));
        assert_ne!(puzzles, shuffled(2));
        let patterns: BTreeSet<_> =
            puzzles.iter().map(|p| p.cells().map(|digit| digit == 0)).collect();
        assert!(patterns.len() > 190, "{}", patterns.len());
        assert!(puzzles.iter().all(|disguise| disguise.clues() == puzzle.clues()));
        let verdicts = Solver::new().solve(&Runner::new(), &puzzles).unwrap();
        assert!(verdicts.iter().all(|verdict| matches!(verdict, Verdict::Unique(_))));
    }
}
