//! How the values of cells are written.

use std::fmt;
use std::str::FromStr;

use super::grid::spell_digits;
use super::size::Size;
use crate::io::Buffer;
use crate::{Error, Result};

/// How a grid's values are written: a character each, or numbers with a separator.
///
/// They parse from their characters in order, with ranges if wanted, or from a range of numbers.
/// The first stands for the value 1. A blank is written as `.`.
///
/// ```
/// use gridmill::sudoku::Symbols;
///
/// assert_eq!("0-9A-F".parse::<Symbols>()?.to_string(), "0123456789ABCDEF");
/// assert_eq!("1-25".parse::<Symbols>()?.side(), 25);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbols {
    side: u8,
    spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spelling {
    /// The ASCII character of each value, from the blank on. Zeros follow the last.
    Characters([u8; Size::MAX_SIDE + 1]),
    /// Decimal numbers from `first`, which is 0 or 1.
    Numbers { first: u8, separator: u8 },
}

impl Symbols {
    /// The usual symbols: from `1` to `9`, and then from `A`.
    pub(crate) const FROM_ONE: &[u8] = b"123456789ABCDEFGHIJKLMNOP";
    /// Characters that mean something else in a file of puzzles.
    const RESERVED: &[u8] = b".-_,;|\"'#";

    /// From `1` to `9`, and then from `A`.
    pub fn usual(size: Size) -> Self {
        Self::of_characters(&Self::FROM_ONE[..size.side()])
    }

    /// `characters` must be 4 to 25 different ones, in ASCII.
    pub(crate) fn of_characters(characters: &[u8]) -> Self {
        let mut table = [0; Size::MAX_SIDE + 1];
        table[0] = b'.';
        table[1..=characters.len()].copy_from_slice(characters);
        Self { side: characters.len() as u8, spelling: Spelling::Characters(table) }
    }

    /// Numbers from `first`, which is 0 or 1, with an ASCII `separator` between them.
    pub(crate) fn of_numbers(size: Size, first: u8, separator: u8) -> Self {
        Self { side: size.side() as u8, spelling: Spelling::Numbers { first, separator } }
    }

    /// How many there are.
    pub fn side(&self) -> usize {
        self.side.into()
    }

    pub(crate) fn spelling(&self) -> &Spelling {
        &self.spelling
    }

    /// The most characters in a cell's text.
    pub(crate) fn width(&self) -> usize {
        1 + usize::from(self.bytes_of(self.side)[1] != 0)
    }

    /// The text of a cell, padded with a zero if it is one character.
    pub(crate) fn bytes_of(&self, value: u8) -> [u8; 2] {
        match self.spelling {
            Spelling::Characters(table) => [table[usize::from(value)], 0],
            Spelling::Numbers { .. } if value == 0 => [b'.', 0],
            Spelling::Numbers { first, .. } => match value - 1 + first {
                number @ ..10 => [b'0' + number, 0],
                number => [b'0' + number / 10, b'0' + number % 10],
            },
        }
    }

    /// The text of a cell.
    pub(crate) fn text_of(&self, value: u8) -> String {
        self.bytes_of(value).into_iter().filter(|&byte| byte != 0).map(char::from).collect()
    }

    /// Writes `cells` with `blank` for the blanks, and no line end.
    pub(crate) fn spell(&self, cells: &[u8], blank: u8, out: &mut Buffer) {
        match self.spelling {
            Spelling::Characters(table)
                if cells.len() == 81 && table[1..10] == *b"123456789" && self.side == 9 =>
            {
                spell_digits(&cells.as_chunks().0[0], blank, out.spare(81));
                out.advance(81);
            }
            Spelling::Characters(mut table) => {
                table[0] = blank;
                for (byte, &value) in out.spare(cells.len()).iter_mut().zip(cells) {
                    *byte = table[usize::from(value)];
                }
                out.advance(cells.len());
            }
            Spelling::Numbers { separator, .. } => {
                let (line, mut end) = (out.spare(3 * cells.len()), 0);
                for &value in cells {
                    let text = if value == 0 { [blank, 0] } else { self.bytes_of(value) };
                    line[end..end + 2].copy_from_slice(&text);
                    end += 2 + usize::from(text[1] != 0);
                    line[end - 1] = separator;
                }
                out.advance(end.saturating_sub(1));
            }
        }
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.spelling {
            Spelling::Characters(_) => (1..=self.side).map(|value| self.text_of(value)).collect(),
            Spelling::Numbers { first, .. } => format!("{first}-{}", self.side - 1 + first),
        })
    }
}

impl FromStr for Symbols {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal = |cause: String| {
            Error::refused(format!("{cause}; write symbols as in 0-9A-F, A-P, WXYZ or 1-16"))
        };
        if let Some((first @ ("0" | "1"), last)) = text.split_once('-')
            && let Ok(last @ 10..) = last.parse::<u8>()
        {
            let first = u8::from(first == "1");
            return Ok(Self::of_numbers(Size::new(usize::from(last - first) + 1)?, first, b' '));
        }
        let (mut rest, mut characters) = (text.as_bytes(), Vec::new());
        while let [from, tail @ ..] = rest {
            let to;
            (to, rest) = if let [b'-', to, tail @ ..] = tail { (to, tail) } else { (from, tail) };
            let runs = [b'0'..=b'9', b'A'..=b'Z', b'a'..=b'z'];
            if from != to
                && !runs.iter().any(|run| run.contains(from) && (*from..=*run.end()).contains(to))
            {
                return Err(refusal(format!(
                    "{text:?} has a range that is not within 0-9, A-Z or a-z"
                )));
            }
            characters.extend(*from..=*to);
        }
        for (at, character) in characters.iter().enumerate() {
            if !character.is_ascii_graphic() || Self::RESERVED.contains(character) {
                return Err(refusal(format!("{text:?} has a character that cannot be a symbol")));
            }
            if characters[..at].contains(character) {
                return Err(refusal(format!("{text:?} has {:?} twice", char::from(*character))));
            }
        }
        match Size::new(characters.len()) {
            Ok(_) => Ok(Self::of_characters(&characters)),
            Err(_) => {
                Err(refusal(format!("{text:?} is {} symbols, not 4 to 25", characters.len())))
            }
        }
    }
}
