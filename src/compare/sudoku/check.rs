//! Judges an entrant's answers. A solution is judged by the rules alone, not by any solver.

use gridmill::sudoku::{Grid, Input, Verdict, for_each_record};
use gridmill::{Error, Flow, Runner};

/// A method's verdicts must hold valid solutions, and agree with those `expected`.
pub(super) fn verdicts(
    puzzles: &[Grid],
    expected: &[Verdict],
    given: &[Verdict],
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
    one_each(given.len(), puzzles)
}

/// A program's output must hold a completion of each puzzle, in order. It may also repeat the
/// puzzles, and have text between them.
pub(super) fn output(puzzles: &[Grid], text: Vec<u8>) -> Result<(), String> {
    let mut solved = 0;
    let judged = for_each_record(&Runner::new(), Input::bytes("its output", text), |record| {
        let Ok(record) = record else { return Ok(Flow::More) };
        let grid = record.solution.unwrap_or(record.puzzle);
        match puzzles.get(solved) {
            Some(puzzle) if grid == *puzzle && puzzle.clues() < 81 => return Ok(Flow::More),
            Some(puzzle) => completes(solved, puzzle, &grid).map_err(Error::Refused)?,
            None => {}
        }
        solved += 1;
        Ok(Flow::More)
    });
    judged.map_err(|error| error.to_string())?;
    one_each(solved, puzzles)
}

fn one_each(answers: usize, puzzles: &[Grid]) -> Result<(), String> {
    match puzzles.len() {
        asked if asked == answers => Ok(()),
        asked => Err(format!("the number of its answers is {answers}, not {asked}")),
    }
}

fn completes(index: usize, puzzle: &Grid, solution: &Grid) -> Result<(), String> {
    let mut seen = [0u16; 27];
    let mut keeps_givens = true;
    for (cell, (&given, &digit)) in puzzle.cells().iter().zip(solution.cells()).enumerate() {
        keeps_givens &= given == 0 || given == digit;
        for unit in [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3] {
            seen[unit] |= 1 << digit;
        }
    }
    let fault = match (keeps_givens, seen == [0b11_1111_1110; 27]) {
        (true, true) => return Ok(()),
        _ if solution.clues() < 81 => "has blanks",
        (false, _) => "does not keep the givens",
        _ => "repeats a digit in a row, column or box",
    };
    Err(format!("its answer to puzzle {}, {puzzle}, {fault}", index + 1))
}

#[cfg(test)]
mod tests {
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
    fn a_latin_square_is_no_solution() {
        let latin = Grid::new(std::array::from_fn(|cell| ((cell + cell / 9) % 9 + 1) as u8));
        assert!(completes(0, &Grid::EMPTY, &latin.unwrap()).unwrap_err().contains("repeats"));
    }
}
