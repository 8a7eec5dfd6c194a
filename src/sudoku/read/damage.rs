//! The one judge of damage: names what is wrong with text that should be a grid or a row.
//!
//! Each cause is a predicate, to follow a subject such as "line 2".

use super::characters::{excerpt, lines, words};
use super::notation::Notation;
use super::prose::{has_scientific_number, is_verdict};
use super::shares::is_most;
use crate::io::source::decode;
use crate::sudoku::size::Size;

pub(super) const LOST_PUZZLE: &str = "has a solution but no puzzle beside it";
const AS_TEXT: &str = "go back to the original, and import the column as text";
/// A puzzle that was stored as an integer loses its leading zeros: at most so many rows of them.
const MAX_STRIPPED_ROWS: usize = 4;

/// Why `text`, which is plain, is no grid.
#[cold]
pub(super) fn diagnose(text: &[u8], notation: &Notation) -> String {
    /// Fewer words are a grid with an id and notes, rather than its cells or its rows.
    const MIN_SPACED_WORDS: usize = 4;
    let text = text.trim_ascii();
    if text.is_empty() {
        return "is empty".into();
    } else if has_scientific_number(text) {
        let shown = excerpt(text);
        return format!("has {shown}: a spreadsheet turned the digits into a number; {AS_TEXT}");
    }
    // Of a damaged puzzle and its intact solution, it is the puzzle that needs explaining.
    let damaged = words(text).filter(|word| notation.packed(word).is_none());
    let word = damaged.max_by_key(|word| notation.count_cells(word)).unwrap_or_default();
    let (length, cells) = (decode(word).chars().count(), notation.count_cells(word));
    let count = words(text).count();
    let is_spaced = count >= MIN_SPACED_WORDS
        && word.len() < notation.min_grid_like()
        && words(text).filter(|word| notation.is_wordy(word)).count() * notation.side < count;
    let cause = if is_verdict(text) {
        None
    } else if is_spaced && (is_most(count, notation.count_cells(text)) || !notation.can_pack()) {
        Some(of_fields(words(text), notation.len, notation))
    } else if is_spaced {
        Some(notation.count_cells(text))
            .filter(|&n| n != notation.len)
            .map(|n| wrong_count(n, notation))
    } else if cells == length && is_most(length, notation.side) {
        Some(whole_word(word, notation))
    } else {
        let is_mostly_cells = length + 1 >= notation.fewest_clues() && is_most(cells, length);
        stranger(word, notation).filter(|_| is_mostly_cells || length == notation.len)
    };
    let cause = cause.unwrap_or_else(|| format!("holds no puzzle, only {}", excerpt(text)));
    let longest = words(text).map(<[u8]>::len).filter(|&own| own != notation.len).max();
    match longest.and_then(Size::of_cells).filter(|_| cells > 0 && !is_spaced) {
        Some(size) => format!("{cause}; or, if it is {size}, give --size {}", size.side()),
        None => cause,
    }
}

/// Why `fields`, each of which should be a cell, are not the `wanted` cells of a row or a grid.
pub(super) fn of_fields<'a>(
    mut fields: impl Iterator<Item = &'a [u8]> + Clone,
    wanted: usize,
    notation: &Notation,
) -> String {
    let count = fields.clone().count();
    match fields.find(|field| notation.entry(field).is_none()) {
        Some(stranger) if count == wanted => not_a_cell(stranger, notation),
        _ if wanted == notation.side => wrong_row_length(count, notation),
        _ => wrong_count(count, notation),
    }
}

/// Why `text` is no row. It has so many `fields` between separators.
#[cold]
pub(super) fn of_row(text: &[u8], fields: usize, notation: &Notation) -> String {
    let (groups, side): (Vec<_>, _) = (words(text).collect(), notation.side);
    let is_spaced = is_most(fields.max(groups.len()), side);
    let count = match groups.concat().len() {
        _ if is_most(fields, side) => fields,
        _ if is_spaced => groups.len(),
        bytes => bytes,
    };
    let is_strange = |word: &&&[u8]| notation.entry(word).is_none();
    match groups.iter().find(is_strange).filter(|_| is_spaced) {
        Some(word) if word.len() > 1 && count == side => not_a_cell(word, notation),
        _ => stranger(&groups.concat(), notation).unwrap_or_else(|| match count == side {
            true => format!("is unevenly spaced, or holds more than a row: {}", excerpt(text)),
            false => wrong_row_length(count, notation),
        }),
    }
}

/// Why a word that has nothing but cells is no grid.
fn whole_word(word: &[u8], notation: &Notation) -> String {
    let length = word.len();
    let could_be_stripped = (notation.len - MAX_STRIPPED_ROWS * notation.side..notation.len)
        .contains(&length)
        && word.iter().all(u8::is_ascii_digit)
        && word.iter().position(|&byte| byte == b'0') > Some(0);
    if could_be_stripped {
        format!("has {length} digits: if a spreadsheet stripped leading zeros, {AS_TEXT}")
    } else if !notation.has_marks {
        wrong_count(length, notation)
    } else if length == notation.packed_len() {
        "has a pencil mark out of its place".into()
    } else {
        format!("has {length} characters; pencil marks have {}", notation.packed_len())
    }
}

pub(super) fn wrong_count(cells: usize, notation: &Notation) -> String {
    match notation.len {
        len if cells == 2 * len => {
            format!("has {cells} cells; put a line break or a comma after the first {len}")
        }
        len => format!("has {}; {} has {len}", counted(cells, "cell"), notation.sudoku()),
    }
}

pub(super) fn wrong_row_length(cells: usize, notation: &Notation) -> String {
    format!("has {}; a row has {}", counted(cells, "cell"), notation.side)
}

pub(super) fn wrong_height(rows: usize, notation: &Notation) -> String {
    format!("has {}; {} has {}", counted(rows, "row"), notation.sudoku(), notation.side)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn not_a_cell(field: &[u8], notation: &Notation) -> String {
    let number = str::from_utf8(field).ok().and_then(|text| text.parse::<f64>().ok());
    let advice = match number == Some((notation.side + 1) as f64) && notation.settings.offset == 0 {
        true => format!(
            "if each number is its cell's value plus 1, give --offset 1; else {}",
            notation.advice()
        ),
        false => notation.advice(),
    };
    format!("has {} where one cell belongs; {advice}", excerpt(field))
}

/// Names the first character of `cells` that is no cell.
fn stranger(cells: &[u8], notation: &Notation) -> Option<String> {
    let is_strange = |&(_, c): &(usize, char)| !c.is_ascii() || !notation.is_cell(c as u8);
    let (at, c) = decode(cells).chars().enumerate().find(is_strange)?;
    let what = if c.is_ascii_alphabetic() { format!("the letter {c}") } else { format!("{c:?}") };
    Some(format!("has {what} as cell {}; {}", at + 1, notation.advice()))
}

/// Refuses a head whose grids are all integers that were rounded to the precision of a float. Those
/// that still have 81 digits would pass for puzzles with clues in their top rows alone.
pub(super) fn check_rounding(text: &[u8]) -> Result<(), String> {
    /// The digits that a float keeps, unless they end in zeros of their own.
    const PRECISION: std::ops::RangeInclusive<usize> = 13..=17;
    /// One grid may have its clues in its top rows by design.
    const MIN_ROUNDED: usize = 2;
    const MIN_DIGITS: usize = 81 - MAX_STRIPPED_ROWS * 9;
    /// Lines that are looked at. More cost start-up time.
    const SAMPLE_LINES: usize = 100;
    let (mut precise, mut is_proved) = (0, false);
    for (line, _) in lines(text).take(SAMPLE_LINES).filter(|(line, _)| line.len() >= MIN_DIGITS) {
        for (at, word) in words(line).filter(|word| word.len() >= MIN_DIGITS).enumerate() {
            let kept = word.iter().rposition(|&byte| byte != b'0').map_or(0, |last| last + 1);
            if kept > *PRECISION.end() || word[0] == b'0' || !word.iter().all(u8::is_ascii_digit) {
                return Ok(());
            }
            precise += usize::from(PRECISION.contains(&kept));
            is_proved |= at > 0 || word.len() < 81;
        }
    }
    let cause = "a spreadsheet turned the digits into numbers, and kept only the first 15 of each";
    if is_proved && precise >= MIN_ROUNDED { Err(format!("{cause}; {AS_TEXT}")) } else { Ok(()) }
}
