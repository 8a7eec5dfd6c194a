//! Values in CSV, TSV and JSON Lines.

use std::fmt::Write;

use super::json::unquoted;
use super::layout::Layout;
use super::piece::{Cells, Part};
use super::value::{ColumnKind, Value};
use crate::io::Buffer;
use crate::io::text::{field_quoted, json_printable, json_string, printable};

/// Whether `text` is letters, digits and marks that mean nothing to a table or to a spreadsheet.
#[inline]
fn is_word(text: &[u8]) -> bool {
    // Without a way out, this is a vector loop.
    let is_plain =
        |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'.') | (byte == b'/') | (byte == b'_');
    text.iter().fold(true, |all, &byte| all & is_plain(byte))
}

/// The most bytes that [`put_short`] writes.
pub(crate) const SHORT_BYTES: usize = 48;

/// Adds a value as a field between `separator`s, or without one as JSON.
pub(crate) fn push_value(value: Value, separator: Option<u8>, out: &mut Buffer) {
    match (put_short(value, separator, out.spare(SHORT_BYTES)), value) {
        (Some(length), _) => out.advance(length),
        (_, Value::Real(number)) => _ = write!(out, "{number:?}"),
        (_, Value::Word(word)) => push_word(word.as_bytes(), separator, out),
        (_, Value::Text(text)) => push_text(text, separator, out),
        (_, Value::Json(text)) => push_json(text, separator, out),
        (_, Value::Null | Value::Integer(_) | Value::Boolean(_)) => unreachable!("it is short"),
    }
}

/// Puts a value at the start of `room`, if it is short and needs no escapes. Gives its length.
#[inline(always)]
pub(crate) fn put_short(value: Value, separator: Option<u8>, room: &mut [u8]) -> Option<usize> {
    let mut put = |text: &[u8]| {
        room[..text.len()].copy_from_slice(text);
        text.len()
    };
    Some(match value {
        Value::Null if separator.is_some() => 0,
        Value::Null => put(b"null"),
        Value::Integer(number) => put(itoa::Buffer::new().format(number).as_bytes()),
        Value::Boolean(truth) => put(if truth { b"true" } else { b"false" }),
        Value::Word(word) if word.len() + 2 <= SHORT_BYTES => {
            put_word(word.as_bytes(), separator, room)
        }
        _ => return None,
    })
}

fn push_word(word: &[u8], separator: Option<u8>, out: &mut Buffer) {
    let length = put_word(word, separator, out.spare(word.len() + 2));
    out.advance(length);
}

/// `room` must have two bytes to spare.
#[inline(always)]
fn put_word(word: &[u8], separator: Option<u8>, room: &mut [u8]) -> usize {
    let quotes = usize::from(separator.is_none());
    (room[0], room[word.len() + 1]) = (b'"', b'"');
    room[quotes..][..word.len()].copy_from_slice(word);
    word.len() + 2 * quotes
}

fn push_text(text: &str, separator: Option<u8>, out: &mut Buffer) {
    match separator {
        _ if is_word(text.as_bytes()) => push_word(text.as_bytes(), separator, out),
        Some(separator) => out.push(field_quoted(printable(text), separator).as_bytes()),
        None => out.push(json_string(text).as_bytes()),
    }
}

fn push_json(text: &str, separator: Option<u8>, out: &mut Buffer) {
    match separator {
        None => out.push(json_printable(text).as_bytes()),
        Some(_) if text == "null" => {}
        Some(_) => push_field(&unquoted(text), separator, out),
    }
}

/// Adds text of the input's, which keeps its tabs and line breaks.
pub(crate) fn push_field(text: &str, separator: Option<u8>, out: &mut Buffer) {
    let Some(separator) = separator.filter(|_| !is_word(text.as_bytes())) else {
        return push_text(text, separator, out);
    };
    // A spreadsheet takes `-5` for a number, not for a formula.
    if text.parse::<f64>().is_ok() {
        return out.push(text.as_bytes());
    }
    let is_space = |c| matches!(c, '\n' | '\r' | '\t');
    let safe = text.split_inclusive(is_space).flat_map(|piece| {
        let (words, space) = piece.split_at(piece.trim_end_matches(is_space).len());
        [printable(words), space.into()]
    });
    out.push(field_quoted(safe.collect::<String>().into(), separator).as_bytes());
}

/// Adds a row's value in a column that is not stored.
pub(crate) fn push_cell(cells: &Cells, row: usize, separator: Option<u8>, out: &mut Buffer) {
    let value = match cells.kind {
        ColumnKind::Integer => cells.integer(row).map(Value::Integer),
        ColumnKind::Real => cells.real(row).map(Value::Real),
        ColumnKind::Boolean => cells.boolean(row).map(Value::Boolean),
        ColumnKind::Json => cells.text(row).map(Value::Json),
        ColumnKind::Text | ColumnKind::Grid | ColumnKind::Marks => cells.text(row).map(Value::Text),
        ColumnKind::Field | ColumnKind::Stored => match cells.text(row) {
            Some(text) => return push_field(text, separator, out),
            None => None,
        },
    };
    push_value(value.unwrap_or(Value::Null), separator, out);
}

/// A header, without its line end.
pub(crate) fn header<'a>(names: impl IntoIterator<Item = &'a str>, separator: u8) -> Vec<u8> {
    let mut out = Buffer::default();
    for (nth, name) in names.into_iter().enumerate() {
        out.push(&[separator][..usize::from(nth > 0)]);
        push_field(name, Some(separator), &mut out);
    }
    out.as_slice().to_vec()
}

/// Adds the rows of a part. In JSON, a row lacks the keys that its record lacked.
pub(crate) fn push_rows(layout: &Layout, part: &Part, out: &mut Buffer) -> Result<(), String> {
    let (separator, Part { piece, rows }) = (layout.format.separator(), part);
    let mut columns = Vec::new();
    for (at, Cells { name, .. }) in layout.columns.iter().enumerate() {
        let own = piece.column(name, at);
        let spelled = own.and_then(|own| {
            let chosen = own.stored.as_ref()?.take(&own.indices(rows.clone()));
            Some(chosen.and_then(|chosen| chosen.spelled(separator.is_none())))
        });
        columns.push((json_string(name) + ":", own, spelled.transpose()?));
    }
    for (nth, row) in rows.clone().enumerate() {
        let mut before: &[u8] = if separator.is_none() { b"{" } else { b"" };
        for (key, own, spelled) in &columns {
            let found = spelled.as_ref().map(|cells| (cells, nth)).or(own.map(|own| (own, row)));
            let is_absent = own.is_none_or(|own| {
                piece.is_open && own.kind == ColumnKind::Json && own.get(row).is_none()
            });
            if separator.is_none() && is_absent {
                continue;
            }
            out.push(before);
            before = if separator == Some(b'\t') { b"\t" } else { b"," };
            out.push(if separator.is_none() { key.as_bytes() } else { b"" });
            found.inspect(|(cells, row)| push_cell(cells, *row, separator, out));
        }
        out.push(match (separator, before) {
            (Some(_), _) => b"\n",
            (None, b"{") => b"{}\n",
            (None, _) => b"}\n",
        });
    }
    Ok(())
}
