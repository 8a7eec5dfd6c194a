//! Records in a format that announces itself, and so needs no guess: variant sudoku and HoDoKu.

use std::sync::Arc;

use super::cells::{Cells, Doubt, Own, SizedBy};
use super::characters::{is_delimiter, place_in};
use super::notation::Notation;
use super::variants::{self, Stated};
use crate::sudoku::puzzle::marks_of;

/// The ids and titles that may stand before a record on its line, unless it is a link.
const MAX_LEADING_WORDS: usize = 4;

/// Whether all of `text` is a variant sudoku, readable or not.
pub(super) fn is_variant(text: &[u8]) -> bool {
    has_signs(text) && str::from_utf8(text).is_ok_and(variants::announces)
}

/// Whether `text` has what some variant format cannot do without. Most text is turned away here.
fn has_signs(text: &[u8]) -> bool {
    let is_sign = |(&byte, &next): (&u8, &u8)| {
        matches!(next, b'~' | b'<' | b'>' | b'^' | b'`' | b'/' | b'}')
            | matches!((byte, next), (b':', b'k') | (b'N', b'4') | (b'.', b'A'..=b'Z'))
    };
    text.iter().zip(text.get(1..).unwrap_or_default()).fold(false, |any, pair| any | is_sign(pair))
}

/// The part of `text` that is a variant sudoku. After a grid, it would be a mere note.
pub(super) fn variant_in<'a>(text: &'a [u8], notation: &Notation) -> Option<&'a [u8]> {
    has_signs(text).then_some(())?;
    let is_break = |byte: &u8| b" \t\n,;".contains(byte);
    let words = text.split(is_break).filter(|word| !word.is_empty());
    words.take_while(|word| notation.packed(word).is_none()).enumerate().find_map(|(nth, word)| {
        let rest = &text[place_in(text, word).start..];
        let own = match word {
            [b'h', b't', b't', b'p', ..] => word,
            _ if nth < MAX_LEADING_WORDS => rest.split(|&byte| byte == b'\t').next()?,
            _ => return None,
        };
        let own = match own.trim_ascii() {
            [open @ (b'"' | b'\''), inner @ .., close] if open == close => inner,
            own => own,
        };
        is_variant(own).then_some(own)
    })
}

/// The record of `text`, which is a variant sudoku. One that cannot be read is a record too.
pub(super) fn variant(text: &[u8], file: &Notation) -> Cells {
    let settings = &file.settings;
    let read = variants::read(&String::from_utf8_lossy(text), &settings.ignored);
    let flagged = read.and_then(|stated| match stated.puzzle.kind.with_flags(&settings.rules) {
        Ok(kind) => Ok((kind, stated)),
        Err(error) => Err(error.to_string()),
    });
    let (kind, Stated { puzzle, name, solution, unread, doubts }) = match flagged {
        Ok(read) => read,
        Err(cause) => {
            let own = Own { refusal: Some(cause), ..Own::new(file.clone(), SizedBy::Format) };
            return Cells { own: Some(Arc::new(own)), ..Cells::of(&vec![0; file.len]) };
        }
    };
    let doubts = doubts.iter().map(|key| Doubt::of_key(key)).collect();
    let notation = Notation::usual(kind, settings);
    let own = Own { name, solution, unread, doubts, ..Own::new(notation, SizedBy::Format) };
    let marks = puzzle.marks.unwrap_or_default();
    Cells { marks, own: Some(Arc::new(own)), ..Cells::of(&puzzle.cells) }
}

/// The candidates that a line of HoDoKu's library strikes, as in `:0000:x:GRID:114 227::`.
pub(super) fn struck_candidates(line: &[u8]) -> Option<&[u8]> {
    let mut fields = line.trim_ascii_start().strip_prefix(b":")?.split(|&byte| byte == b':');
    fields.next()?.get(..4).filter(|code| code.iter().all(u8::is_ascii_digit))?;
    Some(fields.nth(2).unwrap_or_default())
}

/// A game in HoDoKu's notation, where `+` marks each digit that the player has placed. It is just
/// the clues, unless the job counts moves.
pub(super) fn hodoku_game(text: &[u8], notation: &Notation) -> Option<Result<Cells, String>> {
    let counts_moves = notation.settings.counts_moves;
    let struck = struck_candidates(text).filter(|_| counts_moves).unwrap_or_default().trim_ascii();
    let is_game =
        |word: &&[u8]| word.len() >= notation.len && (word.contains(&b'+') || !struck.is_empty());
    let mut games = text.split(|&byte| is_delimiter(byte) && byte != b'+').filter(is_game);
    let (mut bytes, mut cells) = (games.next()?.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        cells.push(match byte {
            b'+' => {
                let digit = bytes.next().filter(|&digit| notation.cell(digit) > Some(0))?;
                if counts_moves { digit } else { b'.' }
            }
            _ => byte,
        });
    }
    let grid = notation.packed(&cells).filter(|_| games.next().is_none())?;
    Some(if struck.is_empty() { Ok(grid) } else { strike(grid, struck, notation) })
}

/// Takes out candidates that are each written as a digit, a row and a column.
fn strike(mut grid: Cells, struck: &[u8], notation: &Notation) -> Result<Cells, String> {
    let (size, side) = (notation.kind.size, notation.side);
    grid.marks = grid.values.iter().map(|&value| marks_of(size, value)).collect();
    for word in struck.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        let index = |byte: &u8| Some(usize::from(notation.cell(*byte)?.checked_sub(1)?));
        let Some(&[digit, row, column]) =
            word.iter().map(index).collect::<Option<Vec<_>>>().as_deref()
        else {
            return Err("has a struck candidate that is not a digit, a row and a column".into());
        };
        grid.marks[row * side + column] &= !(1 << digit);
    }
    Ok(grid)
}
