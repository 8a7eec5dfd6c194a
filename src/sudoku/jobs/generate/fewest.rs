//! How few clues a puzzle with one solution can have.

use crate::sudoku::{Rules, Size};

/// For classic 4×4, 6×6, 8×8 and 9×9, from OEIS A372224.
const FEWEST: [(usize, usize); 4] = [(4, 4), (6, 8), (8, 14), (9, super::FEWEST_CLUES)];
/// The records of larger sizes, such as 55 clues at 16×16, fill more than one cell in so many. They
/// came of directed searches, and random tries stay far above them.
const CELLS_PER_CLUE: usize = 5;

/// Why no try can end with at `most` so many clues, if that is known.
pub(super) fn obstacle(size: Size, rules: &Rules, most: usize) -> Option<String> {
    let is_classic = rules.is_classic();
    let published = FEWEST.iter().find(|(side, _)| is_classic && *side == size.side());
    // Two symbols that are in no clue could change places.
    let by_symbols = if rules.treats_digits_alike() { size.side() - 1 } else { 0 };
    let fewest = published.map_or(by_symbols, |&(_, fewest)| fewest);
    if most < fewest {
        Some(format!(
            "no puzzle with one solution has under {fewest} clues at {size}; raise `clues`"
        ))
    } else if is_classic && most * CELLS_PER_CLUE < size.cells() {
        Some(format!(
            "random tries cannot reach {most} clues at {size}: even record puzzles fill a fifth of their cells; raise `clues`"
        ))
    } else {
        None
    }
}
