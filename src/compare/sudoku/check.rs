//! Judges an entrant's answers. A solution is judged by the rules alone, not by any solver.

use gridmill::sudoku::Input;
use gridmill::sudoku::Verdict;
use gridmill::{Error, Flow};

use super::puzzle::RacePuzzle;

/// A method's verdicts must hold valid solutions, and agree with those `expected`.
pub(super) fn verdicts<P: RacePuzzle>(
    puzzles: &[P],
    expected: &[Verdict<P>],
    given: &[Verdict<P>],
    first: bool,
) -> Result<(), String> {
    for (index, ((puzzle, expected), given)) in puzzles.iter().zip(expected).zip(given).enumerate()
    {
        if let Some(solution) = given.solution() {
            completes(index, puzzle, solution)?;
        }
        let any_will_do = first && expected.solution().is_some();
        if if any_will_do { given.solution().is_none() } else { given != expected } {
            let number = index + 1;
            return Err(format!("puzzle {number}, {puzzle}, comes to `{expected}`, not `{given}`"));
        }
    }
    one_each(given.len(), puzzles.len())
}

/// A program's output must hold a completion of each puzzle, in order. It may also repeat the
/// puzzles, and have text between them.
pub(super) fn output<P: RacePuzzle>(puzzles: &[P], text: Vec<u8>) -> Result<(), String> {
    let mut solved = 0;
    let judged = puzzles[0].read_alike(Input::bytes("its output", text), &mut |record| {
        let Ok(record) = record else { return Ok(Flow::More) };
        let grid = record.solution.unwrap_or(record.puzzle);
        match puzzles.get(solved) {
            Some(puzzle) if grid.cells() == puzzle.cells() && puzzle.cells().contains(&0) => {
                return Ok(Flow::More);
            }
            Some(puzzle) => completes(solved, puzzle, &grid).map_err(Error::Refused)?,
            None => {}
        }
        solved += 1;
        Ok(Flow::More)
    });
    judged.map_err(|error| error.to_string())?;
    one_each(solved, puzzles.len())
}

fn one_each(answers: usize, asked: usize) -> Result<(), String> {
    if answers == asked {
        return Ok(());
    }
    Err(format!("the number of its answers is {answers}, not {asked}"))
}

fn completes<P: RacePuzzle>(index: usize, puzzle: &P, solution: &P) -> Result<(), String> {
    let fault = if solution.cells().contains(&0) {
        "has blanks"
    } else if !solution.cells().iter().enumerate().all(|(cell, &value)| puzzle.allows(cell, value))
    {
        "does not keep the givens"
    } else if !puzzle.is_kept_by(solution) {
        "repeats a digit where it may not, or breaks another rule"
    } else {
        return Ok(());
    };
    Err(format!("its answer to puzzle {}, {puzzle}, {fault}", index + 1))
}

#[cfg(test)]
mod tests {
    use gridmill::sudoku::{Grid, Puzzle, Rules, Size, Variant, Verdict};

    use super::*;

    const SOLVED: &str =
        "875391624123564897496872315932687541647153982518429736789245163364718259251936478";

    #[test]
    fn a_method_is_wrong_in_any_claim_that_differs() {
        let puzzle: Grid = format!("{:.<81}", &SOLVED[..72]).parse().unwrap();
        let solution: Grid = SOLVED.parse().unwrap();
        let judge = |given: &[Verdict], first| {
            verdicts(&[puzzle], &[Verdict::Unique(solution)], given, first)
                .err()
                .unwrap_or_default()
        };
        assert_eq!(judge(&[Verdict::Unique(solution)], false), "");
        assert_eq!(judge(&[Verdict::Solved(solution)], true), "");
        assert!(judge(&[Verdict::Solved(solution)], false).contains("comes to"));
        assert!(judge(&[Verdict::Several(solution)], false).contains("several"));
        assert!(judge(&[Verdict::NoSolution], true).contains("not `none`"));
        assert!(judge(&[Verdict::Solved(puzzle)], true).contains("has blanks"));
        assert!(judge(&[], false).contains("is 0, not 1"));
    }

    #[test]
    fn a_solution_keeps_the_variant_and_the_pencil_marks() {
        let (size, cells) =
            (Size::new(4).unwrap(), [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]);
        let judge = |variant, first_marks| {
            let rules = Rules::new().with_variant(variant);
            let marks = [vec![first_marks], vec![0b1111; 15]].concat();
            let puzzle = Puzzle::from_marks(size, rules.clone(), marks).unwrap();
            completes(0, &puzzle, &Puzzle::new(size, rules, cells.into()).unwrap())
        };
        assert_eq!(judge(Variant::Classic, 0b0011), Ok(()));
        assert!(judge(Variant::Classic, 0b0110).unwrap_err().contains("givens"));
        assert!(judge(Variant::Diagonal, 0b0011).unwrap_err().contains("repeats"));
    }

    #[test]
    fn a_latin_square_is_no_solution() {
        let latin = Grid::new(std::array::from_fn(|cell| ((cell + cell / 9) % 9 + 1) as u8));
        assert!(completes(0, &Grid::EMPTY, &latin.unwrap()).unwrap_err().contains("repeats"));
    }
}
