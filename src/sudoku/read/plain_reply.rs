//! The fast path for a reply that ends with a full grid in digits, as one word or as rows.
//!
//! It reads from the end, so the prose before the grid costs nothing. Anything less plain is left to
//! [`prompt::last_grid`](super::prompt::last_grid).

use crate::sudoku::puzzle::Kind;
use crate::sudoku::symbols::Symbols;

/// The cells of that grid, if `text` plainly ends with one.
pub(super) fn last_grid(text: &[u8], kind: &Kind) -> Option<Vec<u8>> {
    let (side, count) = (kind.size.side(), kind.size.cells());
    if side > 9 || kind.symbols != Symbols::usual(kind.size) {
        return None;
    }
    let value =
        |byte: &u8| Some(byte.wrapping_sub(b'0')).filter(|value| (1..=side as u8).contains(value));
    let end = text.iter().rposition(u8::is_ascii_digit)?;
    let end = memchr::memchr(b'\n', &text[end..]).map_or(text.len(), |length| end + length);
    let mut lines = text[..end].rsplit(|&byte| byte == b'\n');
    let last = text[..end].trim_ascii_end();
    let word = last.strip_suffix(b".").unwrap_or(last).rsplit(u8::is_ascii_whitespace).next()?;
    if word.len() == count {
        return word.iter().map(value).collect();
    }
    let mut cells = vec![0; count];
    for row in cells.chunks_mut(side).rev() {
        let line = lines.find(|line| !is_rule(line))?;
        let mut signs = line.iter().filter(|byte| !b" |\r".contains(byte));
        row.iter_mut().try_for_each(|cell| value(signs.next()?).map(|value| *cell = value))?;
        signs.next().is_none().then_some(())?;
    }
    lines.find(|line| !is_rule(line)).is_none_or(|line| is_no_row(line, side)).then_some(cells)
}

/// Whether a line is empty, is drawn between bands, or fences a block of code.
fn is_rule(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.is_empty()
        || line == b"```"
        || line.contains(&b'+') && line.iter().all(|byte| b"-+".contains(byte))
}

/// Whether a line is prose, and so no part of the grid below it.
fn is_no_row(line: &[u8], side: usize) -> bool {
    let is_word = |word: &&[u8]| word.len() > 2 && word.iter().all(u8::is_ascii_alphabetic);
    let signs = line.iter().filter(|byte| !byte.is_ascii_alphabetic() && **byte != b' ');
    let words = line.split(|byte| b" :.,".contains(byte)).filter(is_word).take(side).count();
    words == side || words > 0 && signs.take(side).count() < side
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::notation::Notation;
    use super::super::prompt;
    use super::*;
    use crate::dice::Dice;
    use crate::sudoku::{Rules, Size};

    #[test]
    fn it_finds_what_the_general_reader_does() {
        let prose =
            ["", "Here is the 9x9 grid:", "Done.", "```", "1 2 3", ". . . .", "So r1c2 is 4."];
        let (mut dice, mut found) = (Dice::new(1, 0), 0);
        for _ in 0..1500 {
            let size = Size::new([4, 6, 9][dice.below(3)]).unwrap();
            let (kind, side) =
                (Kind::new(size, Symbols::usual(size), Rules::new()).unwrap(), size.side());
            let mut text = String::new();
            for _ in 0..=dice.below(2) {
                text += &format!("{}\n", prose[dice.below(prose.len())]);
                let (gap, end) =
                    [(" ", "\n"), ("", "\n"), ("", ""), (" | ", "\r\n")][dice.below(4)];
                for row in 1..=side + [0, 0, 0, 1][dice.below(4)] {
                    let digits =
                        Vec::from_iter((0..side).map(|_| (1 + dice.below(side)).to_string()));
                    let rule = if row == 2 && end == "\n" {
                        ["", "\n", "---+---\n"][dice.below(3)]
                    } else {
                        ""
                    };
                    text += &(digits.join(gap) + end + rule);
                }
                text += &format!("\n{}\n", prose[dice.below(prose.len())]);
            }
            let Some(cells) = last_grid(text.as_bytes(), &kind) else { continue };
            let general = prompt::last_grid(
                text.as_bytes(),
                &Notation::new(kind, false, true, &Arc::default()),
            );
            assert_eq!(general.map(|grid| grid.values.to_vec()), Ok(cells), "{text}");
            found += 1;
        }
        assert!(found > 300, "{found}");
    }
}
