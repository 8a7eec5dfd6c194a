//! Finds the brackets in free text that open data, and follows them.

use super::titles::{Label, Titles};
use crate::sudoku::read::characters::words;
use crate::sudoku::read::find::{Pairing, find};
use crate::sudoku::read::found::Found;
use crate::sudoku::read::labels::Role;
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::prose;
use crate::sudoku::read::scanner::Ahead;
use crate::sudoku::read::value::{Advance, Document, stray_bracket};

/// The longest line that is taken for a puzzle with notes, if it has brackets.
const MAX_PLAIN_BYTES: usize = 1000;

/// The offsets of the opening brackets in `line`.
pub(super) fn brackets(line: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr3_iter(b'[', b'{', b'(', line)
}

/// The text before a bracket that could be its label. The limit keeps a line of many brackets quick.
fn text_before(line: &[u8], bracket: usize) -> &[u8] {
    &line[bracket.saturating_sub(MAX_PLAIN_BYTES)..bracket]
}

/// Whether a bracket could open data, and is not part of a comment, a title or a puzzle's line.
pub(super) fn may_open_value(line: &[u8], bracket: usize, notation: &Notation) -> bool {
    let (before, after) = (text_before(line, bracket).trim_ascii(), &line[bracket + 1..]);
    let is_title = after.first().is_some_and(u8::is_ascii_alphabetic)
        && after.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b' ')
        && words(after).next().and_then(|word| notation.field_cell(word)).is_none();
    let is_puzzle = || {
        line.len() <= MAX_PLAIN_BYTES
            && !before.contains(&b'=')
            && brackets(line).count() == line.iter().filter(|byte| b"]})".contains(byte)).count()
            && find(line, Pairing::Alone, notation).is_ok()
    };
    !is_title
        && (before.is_empty()
            || !(prose::is_comment(line, notation)
                || notation.has_grid_like(before)
                || is_puzzle()))
}

/// What the brackets of a line come to.
pub(super) enum Opening<'a> {
    NoData,
    /// It takes more text to tell.
    Waiting,
    /// A value, as far as it was read: the text `before` it, and the `length` with that.
    Value {
        before: &'a [u8],
        label: Label,
        found: Vec<Found>,
        length: usize,
    },
}

#[derive(Clone, Default)]
pub(super) struct Values {
    pub document: Document,
    /// The text goes on in the line on which a value ended.
    pub is_just_after: bool,
    has_any: bool,
    /// A bracket that opened no data may still be open.
    is_in_bracket: bool,
}

impl Values {
    /// Reads the first value on `raw`, which is the first line of the text `ahead`.
    pub fn open<'a>(
        &mut self,
        raw: &'a [u8],
        ahead: Ahead,
        titles: &Titles,
        notation: &Notation,
    ) -> Result<Opening<'a>, String> {
        let mut from = 0;
        for bracket in brackets(raw) {
            if bracket < from || !may_open_value(raw, bracket, notation) {
                continue;
            }
            let (before, mut found) = (text_before(raw, bracket), Vec::new());
            let label = titles.label(before, &notation.settings);
            // A call's name is as much a key as a variable's is.
            let role = Role::of_title(before, true, &notation.settings);
            let role = if role.is_answer() { role } else { label.role };
            let ahead = Ahead { text: &ahead.text[bracket..], ..ahead };
            match self.document.read(ahead, (role, &label.name), notation, &mut found)? {
                Advance::Waiting => return Ok(Opening::Waiting),
                Advance::NoData(length) => from = bracket + length,
                Advance::Read(length) => {
                    (self.is_just_after, self.has_any) = (true, true);
                    self.is_in_bracket |= brackets(before).count() > 0;
                    return Ok(Opening::Value { before, label, found, length: bracket + length });
                }
            }
        }
        Ok(Opening::NoData)
    }

    /// Notes a whole line that opened no value. It fails if that closes one too many.
    pub fn pass(&mut self, raw: &[u8], line: u64) -> Result<(), String> {
        let closing = memchr::memchr3_iter(b']', b'}', b')', raw).count();
        self.is_in_bracket |= brackets(raw).count() > closing;
        match *raw.trim_ascii() {
            [bracket @ (b']' | b'}')] if self.has_any && !self.is_in_bracket => {
                Err(format!("line {line} {}", stray_bracket(bracket)))
            }
            _ => Ok(()),
        }
    }
}
