//! Killer sudoku: the forums' shorthand of arrows, JSudoku's `3x3::k:`, and a record's `cages` key.

use serde_json::{Map, Value};

use super::draft::{Draft, Stated, decimal_place, groups, number, quoted};
use crate::sudoku::rules::{Cells, Rule, Rules};
use crate::sudoku::size::Size;

/// The shorthand's pointers, each with its step in rows and columns.
const POINTERS: [(u8, i32, i32); 8] = [
    (b'<', 0, -1),
    (b'>', 0, 1),
    (b'^', -1, 0),
    (b'v', 1, 0),
    (b'`', -1, -1),
    (b'\'', -1, 1),
    (b',', 1, -1),
    (b'.', 1, 1),
];
/// The shorthand's sums, from 0.
const SUMS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij";
const CAGES: &str = r#"cages are a list like [{"sum": 12, "cells": ["r1c1", "r1c2"]}]"#;

pub(super) fn announces(text: &str) -> bool {
    let (word, _) = word_and_note(text);
    let count = |wanted: &[u8]| word.bytes().filter(|byte| wanted.contains(byte)).count();
    // One that lost or gained a few characters is still known, so that its fault can be named.
    let is_shorthand = (72..=90).contains(&word.len())
        && count(b"<>^v`'") >= 9
        && (count(b"<>").min(count(b"^")) > 0 || count(b"<>^`") > 0 && count(&SUMS[10..]) > 0)
        && word.bytes().filter(|byte| SUMS.contains(byte) || b"<>^v`',.".contains(byte)).count()
            + 3
            > word.len();
    is_shorthand || word.starts_with("3x3:") && word.split(':').nth(2) == Some("k")
}

fn word_and_note(text: &str) -> (&str, &str) {
    let (word, note) =
        text.split_once(|c: char| c.is_whitespace() || c == '#').unwrap_or((text, ""));
    (word, note.trim_start_matches(['#', ' ', '\t']).trim_end())
}

pub(super) fn read(text: &str) -> Result<Stated, String> {
    let ((word, note), mut draft) = (word_and_note(text), Draft::new(9)?);
    if note.contains('\n') {
        return Err("more lines follow the killer sudoku; give one puzzle in a record".to_owned());
    }
    let cage_of = match word.strip_prefix("3x3:") {
        Some(fields) => numbered(&mut draft, fields)?,
        None => {
            (0..81).map(|cell| head(word.as_bytes(), cell).map(Some)).collect::<Result<_, _>>()?
        }
    };
    for (cage, cells) in groups(&cage_of) {
        let Some((_, total)) = *cage else { continue };
        draft.add(Rule::Cage(Some(total).filter(|&total| total > 0)), cells)?;
    }
    Ok(Stated { name: Some(note.to_owned()).filter(|note| !note.is_empty()), ..draft.finish()? })
}

/// The cell that the pointers lead to from `start`, and its sum.
fn head(word: &[u8], start: usize) -> Result<(usize, i32), String> {
    if word.len() != 81 {
        return Err(format!("the killer shorthand has {} characters, not 81", word.len()));
    }
    let (mut cell, name) = (start, |cell| Size::NINE.cell_name(cell));
    for _ in 0..81 {
        if let Some(total) = SUMS.iter().position(|&sum| sum == word[cell]) {
            return Ok((cell, total as i32));
        }
        let pointer = POINTERS.iter().find(|pointer| pointer.0 == word[cell]);
        let (_, down, right) = pointer.ok_or_else(|| {
            format!("{} of the killer shorthand is neither a sum nor an arrow", name(cell))
        })?;
        let (row, column) = (cell as i32 / 9 + down, cell as i32 % 9 + right);
        if row.min(column) < 0 || row.max(column) > 8 {
            return Err(format!("the arrow at {} points off the board", name(cell)));
        }
        cell = (row * 9 + column) as usize;
    }
    Err(format!("the arrows from {} run in a circle", name(start)))
}

/// For each cell of `flag:k:n:n:…`, its cage's number and sum, if it is in one.
fn numbered(draft: &mut Draft, fields: &str) -> Result<Vec<Option<(usize, i32)>>, String> {
    let fields: Vec<_> = fields.trim_end_matches(':').split(':').collect();
    match fields[0] {
        "" => {}
        "d" => draft.diagonals = [true; 2],
        flag => {
            let flag = quoted(flag);
            return Err(format!("gridmill does not apply the flag {flag} of a 3x3:k line"));
        }
    }
    let numbers =
        fields.iter().skip(2).map(|field| number(field)).collect::<Result<Vec<_>, _>>()?;
    if numbers.len() != 81 || numbers.iter().any(|&number| number < 0) {
        let count = numbers.len();
        return Err(format!("a 3x3:k line needs 81 numbers from 0; this has {count} numbers"));
    }
    let in_cage = || numbers.iter().filter(|&&number| number >= 256);
    if let Some(number) = in_cage().find(|&a| in_cage().any(|b| a != b && a % 256 == b % 256)) {
        return Err(format!("cage {} of the 3x3:k line has two sums", number % 256));
    }
    let cage = |&number: &i32| (number >= 256).then_some((number as usize % 256, number / 256));
    Ok(numbers.iter().map(cage).collect())
}

/// The rules of a list such as `[{"sum": 12, "cells": ["r1c1", "r1c2"]}]`.
pub(crate) fn cages(json: &str, size: Size) -> Result<Rules, String> {
    // Python prints the list with single quotes.
    let list: Vec<_> = serde_json::from_str(&json.replace('\'', "\"")).or(Err(CAGES))?;
    let mut draft = Draft::new(size.side())?;
    for (keys, number) in list.iter().zip(1..) {
        cage(&mut draft, keys).map_err(|cause| format!("cage {number}: {cause}"))?;
    }
    draft.into_rules()
}

fn cage(draft: &mut Draft, keys: &Map<String, Value>) -> Result<(), String> {
    let (mut total, mut cells) = (0, Cells::new());
    for (key, value) in keys {
        match (key.to_lowercase().as_str(), value) {
            ("sum" | "total" | "value", Value::Null) | ("id" | "name" | "color" | "colour", _) => {}
            ("sum" | "total" | "value", _) => {
                total = number(value.to_string().trim_matches('"').trim_end_matches(".0"))?
            }
            ("cells", Value::Array(names)) => {
                for name in names {
                    let name = name.as_str().ok_or(CAGES)?;
                    cells.push(draft.cell(name, decimal_place(name))?);
                }
            }
            _ => return Err(format!("gridmill does not apply its key {}; {CAGES}", quoted(key))),
        }
    }
    draft.add(Rule::Cage(Some(total).filter(|&total| total != 0)), cells)
}
