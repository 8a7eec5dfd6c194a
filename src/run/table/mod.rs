//! The one writer of rows and columns.
//!
//! ```text
//!           ┌─▶ CSV, TSV, JSON Lines, an array of one column ─────────────────────┐
//! a worker ─┤                                                                     ├─▶ Output
//!           └─▶ a piece of columns ─▶ groups, in order ─▶ encoded by the workers ─┘
//! ```
//!
//! A job puts its rows into its blocks through a [`Sheet`], and hands those to the [`Output`] as it
//! would hand text. The upper way is quicker, and text can be cut anywhere along it. The lower one
//! is for the other binary formats, and for columns that only the input can tell. An array's first
//! rows take it too, since they settle the size of its grids.

mod array;
mod converted;
mod gather;

pub(crate) use array::ArrayWriter;
pub(crate) use converted::converted;
use gather::Gatherer;

use std::sync::{Arc, OnceLock};

use super::Output;
use crate::io::table::array::{ArrayColumn, Numbering};
use crate::io::table::text::{header, push_value, put_short};
use crate::io::table::{Cells, Column, Piece, Value, stored};
use crate::io::text::json_string;
use crate::io::{Block, Buffer};
use crate::{Error, Format, Result};

/// What stands before a value is copied as so many bytes, whatever its length.
pub(crate) const KEY_BYTES: usize = 32;

/// The table that a job is going to write.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    /// One of the [`Format::TABLES`].
    pub format: Format,
    pub columns: &'a [Column<'a>],
    /// The column that `.npy` holds. A second one goes beside it, if the first rows have it.
    pub main: &'a [&'a str],
    pub numbering: Numbering,
    /// The cells of a grid, if no row should tell.
    pub cells: usize,
    /// Whether even text is made of pieces.
    pub gathers: bool,
    pub has_several_files: bool,
}

impl<'a> Plan<'a> {
    pub fn new(format: Format, columns: &'a [Column<'a>], main: &'a [&'a str]) -> Self {
        let (numbering, cells, gathers, has_several_files) = Default::default();
        Self { format, columns, main, numbering, cells, gathers, has_several_files }
    }
}

/// Puts rows into blocks, on any thread.
pub(crate) struct Sheet {
    separator: Option<u8>,
    /// If rows go straight into text: what stands before the value of each column, and its length.
    keys: Vec<([u8; KEY_BYTES], usize)>,
    empty: Piece,
    bypass: Option<Arc<OnceLock<ArrayColumn>>>,
}

impl Sheet {
    /// Has `output` take the rows of this `plan` with the blocks that it is given.
    pub fn begin(plan: Plan, output: &mut Output) -> Result<Self> {
        let Plan { format, columns, .. } = plan;
        let cells = columns.iter().map(|column| Cells::new(column.name, column.kind));
        let empty = Piece::new("".into(), plan.cells, cells.collect());
        let (separator, mut keys) = (format.separator(), Vec::new());
        if plan.gathers || format.is_binary() {
            refuse_unwritable(format, output)?;
            let has_one_column = format == Format::Npy && plan.main.len() == 1 && !plan.gathers;
            let bypass = has_one_column.then(Arc::default);
            output.begin_table(Box::new(Gatherer::new(&plan, empty.clone(), bypass.clone())))?;
            return Ok(Self { separator, keys, empty, bypass });
        }
        for (nth, column) in columns.iter().enumerate() {
            let key = match separator {
                Some(separator) => char::from(separator).to_string().repeat(usize::from(nth > 0)),
                None => {
                    format!("{}{}:", if nth == 0 { '{' } else { ',' }, json_string(column.name))
                }
            };
            let mut padded = [0; KEY_BYTES];
            padded[..key.len()].copy_from_slice(key.as_bytes());
            keys.push((padded, key.len()));
        }
        if let Some(separator) = separator {
            output.set_header(
                &[&header(columns.iter().map(|it| it.name), separator)[..], b"\n"].concat(),
            );
        }
        Ok(Self { separator, keys, empty, bypass: None })
    }

    /// How to add a row's main value to the text of this `block`, if an array takes it so.
    #[inline]
    pub fn array_column(&self, block: &Block) -> Option<&ArrayColumn> {
        self.bypass.as_ref()?.get().filter(|_| !block.has_piece())
    }

    /// Whether rows go into a block's piece, and not into its text.
    pub fn gathers(&self) -> bool {
        self.keys.is_empty()
    }

    /// A piece with its columns, and no row.
    pub fn empty(&self) -> &Piece {
        &self.empty
    }

    /// Adds a row that has a value for each column.
    pub fn row<'v>(&self, values: impl IntoIterator<Item = Value<'v>>, block: &mut Block) {
        if self.gathers() {
            let piece = block.piece_or(|| self.empty.clone());
            piece.columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
            return piece.end_row();
        }
        for (at, value) in values.into_iter().enumerate() {
            self.key(at, &mut block.text);
            self.value(value, &mut block.text);
        }
        self.end_row(&mut block.text);
    }

    /// In text: adds what stands before the value of the column `at` this place.
    #[inline(always)]
    pub fn key(&self, at: usize, out: &mut Buffer) {
        let length = self.put_key(at, out.spare(KEY_BYTES));
        out.advance(length);
    }

    /// Puts the same at the start of `room`, and gives its length.
    #[inline(always)]
    pub fn put_key(&self, at: usize, room: &mut [u8]) -> usize {
        let (padded, length) = &self.keys[at];
        room[..KEY_BYTES].copy_from_slice(padded);
        *length
    }

    /// In text: adds a value, after its [`key`](Self::key).
    pub fn value(&self, value: Value, out: &mut Buffer) {
        push_value(value, self.separator, out);
    }

    /// As [`put_short`].
    #[inline(always)]
    pub fn put_short(&self, value: Value, room: &mut [u8]) -> Option<usize> {
        put_short(value, self.separator, room)
    }

    /// In text: ends a row.
    pub fn end_row(&self, out: &mut Buffer) {
        let length = self.put_end(out.spare(2));
        out.advance(length);
    }

    /// Puts that end at the start of `room`, and gives its length.
    #[inline(always)]
    pub fn put_end(&self, room: &mut [u8]) -> usize {
        room[..2].copy_from_slice(if self.separator.is_some() { b"\n\n" } else { b"}\n" });
        2 - usize::from(self.separator.is_some())
    }
}

/// Refuses an output that cannot take a table of pieces in this `format`.
fn refuse_unwritable(format: Format, output: &Output) -> Result<()> {
    Err(Error::refused(if output.is_long_run() {
        let what = if format.is_binary() { format.name() } else { "such a table" };
        format!("{what} is written whole; drop `shard`, `resume` and `merge`, or write plain CSV")
    } else if format.is_binary() && output.codec().is_some() {
        format!("{format} cannot be compressed; drop .gz or .zst from the name")
    } else if format == Format::Npy && !output.is_draft() {
        ".npy starts with a count, so it cannot be piped; write a plain file".to_owned()
    } else if format.is_binary() && format != Format::Npy && !stored::IS_BUILT {
        format!("{format} needs gridmill's feature `tables`")
    } else {
        return Ok(());
    }))
}
