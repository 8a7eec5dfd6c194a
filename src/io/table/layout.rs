//! The columns of a table, as they follow from the pieces that go into it.

use std::sync::Arc;

use super::json::{MOST_KEYS, Shape};
use super::piece::{Cells, Piece};
use super::value::ColumnKind;
use crate::Format;
use crate::io::text::printable;

#[derive(Clone)]
pub(crate) struct Layout {
    pub format: Format,
    /// The file of the first piece.
    pub file: Arc<str>,
    /// The cells of a grid in an array.
    pub cells: usize,
    /// They hold no values.
    pub columns: Vec<Cells>,
    /// Whether a later piece may still add columns, or widen their types.
    pub is_open: bool,
}

impl Layout {
    pub fn of(format: Format, first: &Piece) -> Self {
        let Piece { file, cells, columns, is_open, .. } = first.emptied();
        let lacks_a_type = columns.iter().any(|column| column.kind == ColumnKind::Json);
        let can_wait = columns.iter().all(|column| column.stored.is_none());
        let is_open =
            format == Format::Jsonl || can_wait && (is_open || format.is_binary() && lacks_a_type);
        Self { format, file, cells, columns, is_open }
    }

    /// Takes in the columns of a piece, or says why they do not fit. Until the output `has_begun`,
    /// a column that has held only nulls may still get a type.
    pub fn admit(&mut self, piece: &Piece, has_begun: bool) -> Result<(), String> {
        let misfit = |name: &str, how: &str| {
            let (file, name) = (&self.file, printable(name));
            format!(
                "its columns are not those of {file}: \"{name}\" {how}; give each its own output"
            )
        };
        let is_lost = |(at, known): &(usize, &Cells)| piece.column(&known.name, *at).is_none();
        if let Some((_, lost)) = self.columns.iter().enumerate().find(is_lost)
            && !self.is_open
            && !piece.is_open
        {
            return Err(misfit(&lost.name, "is missing"));
        }
        for (at, column) in piece.columns.iter().enumerate() {
            if column.stored.is_some() && self.is_open && self.format != Format::Jsonl {
                return Err(misfit(&column.name, "has a type of its own"));
            }
            let is_it = |&at: &usize| self.columns.get(at).is_some_and(|c| c.name == column.name);
            match std::iter::once(at).chain(0..self.columns.len()).find(is_it) {
                None if !self.is_open => return Err(misfit(&column.name, "is new")),
                None => self.columns.push(column.emptied()),
                Some(_) if !self.format.is_binary() => {}
                Some(known) if widen(&mut self.columns[known], column, self.is_open, has_begun) => {
                }
                Some(_) => return Err(misfit(&column.name, "has another type")),
            }
        }
        if piece.is_open && self.columns.len() > MOST_KEYS {
            let limit = format!("the limit of {MOST_KEYS} columns");
            return Err(format!(
                "its records have more keys than {limit}; put them into one object"
            ));
        }
        Ok(())
    }
}

/// Makes `known` a column that holds the values of `other` too, and says whether it could.
fn widen(known: &mut Cells, other: &Cells, is_open: bool, has_begun: bool) -> bool {
    use ColumnKind::{Field, Json, Text};
    let holds_text = |cells: &Cells| {
        matches!(cells.kind, Text | Field) || cells.stored.as_ref().is_some_and(|it| it.is_text())
    };
    match (&known.stored, &other.stored) {
        (Some(own), Some(others)) => {
            if own.is_untyped() && !has_begun {
                *known = other.emptied();
                return true;
            }
            own.holds(others)
        }
        _ if known.kind == Json && is_open => {
            known.shape.widen(if other.kind == Json { other.shape.clone() } else { Shape::Text });
            true
        }
        _ => {
            known.kind == other.kind
                || holds_text(known) && (holds_text(other) || other.kind == Json)
        }
    }
}
