//! Where values differ that are read in the same way.

use std::ops::Range;

use super::notations::{Parsed, parse};
use super::shape::holds_grid;
use super::tree::{Kind, Value};
use crate::sudoku::read::labels::Role;
use crate::sudoku::read::mould::{Gap, Model};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::settings::Settings;

/// The members of an object that are its puzzle and its solution, if their keys alone tell.
pub(super) fn by_labels(record: Value, settings: &Settings) -> Option<(usize, Option<usize>)> {
    let roles: Vec<_> = record.children().map(|item| Role::of(item.key(), settings)).collect();
    let find = |role| roles.iter().position(|&own| own == role);
    let least = if settings.column.is_some() { Role::Asked } else { Role::Board };
    let best = *roles.iter().max().filter(|&&best| best >= least)?;
    let puzzle = find(best).filter(|&at| !roles[at + 1..].contains(&best))?;
    Some((puzzle, find(Role::AskedSolution).or(find(Role::Solution))))
}

/// The gaps of the value that is the model's text.
pub(super) fn of(model: Model, notation: &Notation, settings: &Settings) -> Vec<Gap> {
    let (mut nodes, mut gaps) = (Vec::new(), Vec::new());
    let Parsed::Value(_) = parse(model.text, 0, true, 0, &mut nodes) else { return gaps };
    let record = Value { nodes: &nodes, source: model.text };
    if !holds_grid(record, notation) {
        return gaps;
    }
    let holds_cells = |at: usize| {
        let scalars = |item: Value| item.text().len() + item.size();
        record.children().nth(at).is_some_and(|item| scalars(item) >= notation.len)
    };
    let labelled = by_labels(record, settings).filter(|own| !model.is_full && holds_cells(own.0));
    let Some((puzzle, solution)) = labelled else {
        short_values(record, notation, settings, &mut gaps);
        return gaps;
    };
    let is_solved = solution.is_some_and(holds_cells);
    for (at, item) in record.children().enumerate().filter(|&(at, _)| at != puzzle) {
        let role = Role::of(item.key(), settings);
        let is_name = role == Role::Id || item.key() == b"name";
        if solution == Some(at) && is_solved && model.has_solution {
            // Cells are passed more quickly than a gap is.
        } else if !model.wants_details || is_solved && !is_name && solution != Some(at) {
            any_values(item, &mut gaps);
        } else if item.kind() != Kind::Scalar {
            short_values(item, notation, settings, &mut gaps);
        } else if !role.is_answer() {
            // It is too short to be the solution.
            let text = |place, quote| string(place, quote, notation.len - 1);
            gaps.extend(scalar(item, text));
        }
    }
    gaps
}

/// Adds gaps for whatever could stand in the place of `value`.
fn any_values(value: Value, gaps: &mut Vec<Gap>) {
    let escaped = |place, quote| {
        let mut gap = string(place, quote, usize::MAX);
        gap.escape = Some((b'\\', b' '..b'~'));
        gap
    };
    let gap = match value.kind() {
        Kind::Scalar => scalar(value, escaped),
        Kind::List => Gap::json(value.source, value.start()),
        _ => None,
    };
    match gap {
        Some(mut gap) => {
            gap.is_ignored = true;
            gaps.push(gap);
        }
        None => value.children().for_each(|item| any_values(item, gaps)),
    }
}

/// Adds gaps for the scalars in `value` that are too short for a grid, unless their keys matter.
fn short_values(value: Value, notation: &Notation, settings: &Settings, gaps: &mut Vec<Gap>) {
    // In another record, the items of a list could be the rows of a grid.
    if value.kind() != Kind::Object && !holds_grid(value, notation) {
        return;
    }
    for item in value.children().filter(|item| !matches!(item.key(), b"role" | b"from")) {
        match item.kind() {
            Kind::Scalar if Role::of(item.key(), settings).is_answer() => {}
            Kind::Scalar => gaps.extend(scalar(item, |place, quote| {
                let is_part = |byte: u8| {
                    byte.is_ascii() && !byte.is_ascii_digit() && ![quote, b'\\'].contains(&byte)
                };
                match item.text().iter().any(u8::is_ascii_digit) {
                    true => Gap::short(place, &[quote, b'\\'], notation),
                    // Without a clue, nothing less than a whole grid is one.
                    false => Gap::of(place, is_part, 0..=notation.len - 1),
                }
            })),
            _ => short_values(item, notation, settings, gaps),
        }
    }
}

fn string(place: Range<usize>, quote: u8, longest: usize) -> Gap {
    Gap::of(place, |byte| byte != quote && byte != b'\\', 0..=longest)
}

/// The gap of a number, a truth value, or a string with some quote.
fn scalar(value: Value, string: impl Fn(Range<usize>, u8) -> Gap) -> Option<Gap> {
    /// The longest float that programs write.
    const MAX_NUMBER_BYTES: usize = 24;
    let is_number = |byte: u8| byte.is_ascii_digit() || b"-.".contains(&byte);
    let place = value.start()..value.start() + value.text().len();
    Some(match (value.source[..place.start].last()?, value.text()) {
        (&quote @ (b'"' | b'\''), _) => string(place, quote),
        (_, b"true" | b"false") => Gap::of(place, |byte| b"truefals".contains(&byte), 4..=5),
        (_, text) if is_number(*text.first()?) => Gap::of(place, is_number, 1..=MAX_NUMBER_BYTES),
        _ => return None,
    })
}
