//! Where records of free text differ that are read in the same way: in the numbers of their titles.

use crate::sudoku::read::characters::{lines, place_in};
use crate::sudoku::read::mould::{Gap, numbers};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::prose::MAX_NUMBER_DIGITS;

/// With so many letters, a line is a title whatever its numbers are.
const MIN_TITLE_LETTERS: usize = 4;

/// The gaps of a model's `text`, which may end in a value, in a file that may have a count on top.
pub(super) fn of(text: &[u8], is_value: bool, has_count: bool, notation: &Notation) -> Vec<Gap> {
    let (mut gaps, settings) = (Vec::new(), &notation.settings);
    let mut asked = settings.column.iter().chain(&settings.solution_column);
    let numbers_matter = asked.any(|label| label.bytes().any(|byte| byte.is_ascii_digit()));
    for (line, _) in lines(text).filter(|_| !numbers_matter) {
        let is_letter = |byte: &&u8| byte.is_ascii_alphabetic() && !notation.is_cell(**byte);
        let (letters, start) = (line.iter().filter(is_letter).count(), place_in(text, line).start);
        // Several could be a size or a heading, and one could match the count on top.
        let is_bare = letters == 0 && !is_value;
        if is_bare && (has_count || numbers(line).count() > 1) {
            continue;
        }
        for place in numbers(line).filter(|place| place.len() < notation.min_grid_like()) {
            let is_free = letters >= MIN_TITLE_LETTERS && place.len() <= MAX_NUMBER_DIGITS;
            let length = if is_free { 1..=MAX_NUMBER_DIGITS } else { place.len()..=place.len() };
            let mut gap = Gap::digits(start + place.start..start + place.end, length);
            gap.first.start = if is_bare { b'1' } else { b'0' };
            gaps.push(gap);
        }
    }
    gaps
}
