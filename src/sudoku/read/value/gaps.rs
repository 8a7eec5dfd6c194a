//! Where values differ that are read in the same way.

use std::ops::Range;

use super::parse::{Parsed, parse};
use super::record::{Members, is_chat};
use super::shape::holds_grid;
use super::tree::{Syntax, Value};
use crate::sudoku::read::choice::choose;
use crate::sudoku::read::labels::{Role, Topic};
use crate::sudoku::read::mould::{Gap, Model};
use crate::sudoku::read::notation::Notation;

/// The places among an object's members of its puzzle and its solution, if their keys would decide
/// that whatever the other members held.
pub(super) fn by_labels(record: Value, notation: &Notation) -> Option<(usize, Option<usize>)> {
    let Members { members, fields, .. } = Members::of(record, Default::default(), notation);
    let choice = choose(&fields).ok()??;
    let place =
        |at: usize| record.children().position(|item| item.start() == members[at].value.start());
    let roles: Vec<_> =
        record.children().map(|item| Role::of(item.key(), &notation.settings)).collect();
    let least = if notation.settings.column.is_some() { Role::Asked } else { Role::Board };
    let puzzle = place(choice.puzzle).filter(|&at| roles[at] >= least)?;
    let is_first_answer = |&at: &usize| roles[at].is_answer() && !roles[..at].contains(&roles[at]);
    (roles.iter().filter(|&&role| role >= roles[puzzle]).count() == 1)
        .then(|| (puzzle, choice.solution.and_then(place).filter(is_first_answer)))
}

/// Whether `item` must stay as it is in the model, since it could state a rule or be a prediction.
fn is_fixed(item: Value, wants_details: bool, notation: &Notation) -> bool {
    Topic::of(item.key()).is_some_and(|topic| topic != Topic::Size)
        || matches!(item.key(), b"role" | b"from")
        || wants_details
            && (is_chat(item) || Role::of(item.key(), &notation.settings) == Role::Prediction)
}

/// The gaps of the value that is the model's text.
pub(super) fn of(model: Model, notation: &Notation) -> Vec<Gap> {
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
    let labelled = by_labels(record, notation).filter(|own| !model.is_full && holds_cells(own.0));
    let Some((puzzle, solution)) = labelled else {
        short_values(record, notation, &mut gaps);
        return gaps;
    };
    let is_solved = solution.is_some_and(holds_cells);
    let is_free = |item: Value| !is_fixed(item, model.wants_details, notation);
    for (at, item) in
        record.children().enumerate().filter(|&(at, item)| at != puzzle && is_free(item))
    {
        let role = Role::of(item.key(), &notation.settings);
        let is_name = role == Role::Id || item.key() == b"name";
        if solution == Some(at) && is_solved && model.has_solution {
            // Cells are passed more quickly than a gap is.
        } else if !model.wants_details || is_solved && !is_name && solution != Some(at) {
            any_values(item, &is_free, &mut gaps);
        } else if item.kind() != Syntax::Scalar {
            short_values(item, notation, &mut gaps);
        } else if !role.is_answer() {
            // It is too short to be the solution.
            let text = |place, quote| string(place, quote, notation.len - 1);
            gaps.extend(scalar(item, text));
        }
    }
    gaps
}

/// Adds gaps for whatever could stand in the place of `value`.
fn any_values(value: Value, is_free: &dyn Fn(Value) -> bool, gaps: &mut Vec<Gap>) {
    let escaped = |place, quote| {
        let mut gap = string(place, quote, usize::MAX);
        gap.escape = Some((b'\\', b' '..b'~'));
        gap
    };
    let gap = match value.kind() {
        Syntax::Scalar => scalar(value, escaped),
        Syntax::List => Gap::json(value.source, value.start()),
        _ => None,
    };
    match gap {
        Some(mut gap) => {
            gap.is_ignored = true;
            gaps.push(gap);
        }
        None => value
            .children()
            .filter(|&item| is_free(item))
            .for_each(|item| any_values(item, is_free, gaps)),
    }
}

/// Adds gaps for the scalars in `value` that are too short for a grid, unless their keys matter.
fn short_values(value: Value, notation: &Notation, gaps: &mut Vec<Gap>) {
    // In another record, the items of a list could be the rows of a grid.
    if value.kind() != Syntax::Object && !holds_grid(value, notation) {
        return;
    }
    for item in value.children().filter(|&item| !is_fixed(item, false, notation)) {
        match item.kind() {
            Syntax::Scalar if Role::of(item.key(), &notation.settings).is_answer() => {}
            Syntax::Scalar => gaps.extend(scalar(item, |place, quote| {
                let is_part = |byte: u8| {
                    byte.is_ascii() && !byte.is_ascii_digit() && ![quote, b'\\'].contains(&byte)
                };
                match item.text().iter().any(u8::is_ascii_digit) {
                    true => Gap::short(place, &[quote, b'\\'], notation),
                    // Without a clue, nothing less than a whole grid is one.
                    false => Gap::of(place, is_part, 0..=notation.len - 1),
                }
            })),
            _ => short_values(item, notation, gaps),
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
