//! What a file puts around the cells of each row: a label, separators and margins.

use memchr::memmem;

use super::characters::{parse_number, words};
use super::line_kind::{Fields, Line, classify};
use super::notation::{Notation, Row};
use super::shares::is_most;
use crate::sudoku::size::Size;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RowLayout {
    fields: Option<Fields>,
    /// Each row starts with its number or letter.
    has_labels: bool,
}

impl RowLayout {
    pub fn of(lines: &[Vec<u8>], notation: &Notation) -> Self {
        let is_row =
            |row| matches!(classify(row, None, notation), Line::Row { .. } | Line::Blanks { .. });
        let labelled =
            lines.iter().filter_map(|line| split_label(line)).filter(|(_, row)| is_row(row));
        let labels: Vec<_> = labelled.map(|(label, _)| label).collect();
        // Some leave out the letter I.
        let counts_up = |pair: &[u8]| pair[1] == pair[0] + 1 || pair == b"HJ";
        let has_labels = labels.windows(notation.side).any(|run| run.windows(2).all(counts_up));
        let rows = lines.iter().map(|line| if has_labels { without_label(line) } else { line });
        Self { fields: usual_fields(rows, notation), has_labels }
    }

    /// The row that `line` is, if it has a clue, and nothing but single characters and separators.
    #[inline(always)]
    pub fn tidy_row(self, line: &[u8], notation: &Notation) -> Option<Row> {
        let (mut row, mut rest, mut clues) = (Row::default(), line, 0);
        let separator = self.fields.map_or(b' ', |fields| fields.separator);
        let is_odd = self.has_labels || notation.has_marks || notation.settings.offset != 0;
        if is_odd || separator == b'|' {
            return None;
        } else if line.len() == notation.side && notation.can_pack() {
            for (cell, &byte) in row.iter_mut().zip(line) {
                *cell = notation.cell(byte)?.into();
                clues |= *cell;
            }
            return (clues != 0).then_some(row);
        }
        let may_be_empty = self.fields.is_some_and(|fields| fields.count == notation.side);
        for (cell, left) in row.iter_mut().zip((0..notation.side).rev()) {
            match rest.split_first().and_then(|(&byte, after)| Some((notation.cell(byte)?, after)))
            {
                Some((value, after)) => (*cell, rest) = (value.into(), after),
                None => may_be_empty.then_some(())?,
            }
            rest = if left > 0 { rest.strip_prefix(&[separator])? } else { rest };
            clues |= *cell;
        }
        (rest.is_empty() && clues != 0).then_some(row)
    }

    /// What plain `line` is.
    #[inline]
    pub fn classify(self, line: &[u8], notation: &Notation) -> Line {
        if !self.has_labels {
            return classify(line, self.fields, notation);
        }
        let counts_from = |first: u64| {
            let numbers =
                (first..first + notation.side as u64).flat_map(|n| n.to_string().into_bytes());
            words(line).flatten().copied().eq(numbers)
        };
        match counts_from(0) || counts_from(1) {
            true => Line::Remark,
            false => match classify(without_label(line), self.fields, notation) {
                Line::BadRow(_) if classify(line, None, notation) == Line::Title => Line::Title,
                kind => kind,
            },
        }
    }
}

/// The number or the letter at the start of `line`, and the row after it.
fn split_label(line: &[u8]) -> Option<(u8, &[u8])> {
    let text = line.trim_ascii_start();
    let text = text.strip_prefix(b"|").unwrap_or(text).trim_ascii_start();
    // R prints `[1,]`.
    let text =
        text.strip_prefix(b"[").filter(|_| memmem::find(text, b",] ").is_some()).unwrap_or(text);
    let (label, rest) = text.split_at(text.iter().position(|byte| b" |,;\t:".contains(byte))?);
    let unquoted = label.strip_prefix(b"\"").and_then(|label| label.strip_suffix(b"\""));
    let label = match unquoted.unwrap_or(label) {
        &[letter] if letter.is_ascii_alphabetic() => letter,
        [b'r' | b'R', digits @ ..] | digits => {
            parse_number(digits).filter(|&n| n <= Size::MAX_SIDE as u64)? as u8
        }
    };
    Some((label, if b" |".contains(&rest[0]) { rest.trim_ascii_start() } else { &rest[1..] }))
}

pub(super) fn without_label(line: &[u8]) -> &[u8] {
    split_label(line).map_or(line, |(_, row)| row)
}

/// The fields that most of `lines` have, if those in use make just a row: the rest are margins.
fn usual_fields<'a>(lines: impl Iterator<Item = &'a [u8]>, notation: &Notation) -> Option<Fields> {
    /// Ten puzzles are sure to use their outer columns.
    const PUZZLES: usize = 10;
    let side = notation.side;
    let is_cells =
        |line, own: &Fields| own.split(line).all(|field| notation.field_cell(field).is_some());
    let own = |line| Some((line, Fields::of(line, side).filter(|own| is_cells(line, own))?));
    let rows: Vec<_> =
        lines.filter(|line| line.len() > side).filter_map(own).take(PUZZLES * side).collect();
    let like = |fields: Fields| rows.iter().filter(move |(_, own)| *own == fields);
    let (_, usual) = *rows.iter().find(|(_, own)| is_most(like(*own).count(), rows.len()))?;
    let used = || {
        let fields = like(usual).flat_map(|(line, _)| usual.split(line).enumerate());
        fields.filter(|(_, field)| !field.is_empty()).map(|(at, _)| at)
    };
    let (first, last) = (used().min()?, used().max()?);
    match usual.has_no_margin(side) {
        true => Some(usual),
        false => (first + side == last + 1).then_some(Fields { first, ..usual }),
    }
}
