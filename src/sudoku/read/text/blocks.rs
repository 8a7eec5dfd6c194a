//! Stacks rows into grids, and finds where one ends and the next begins.

use std::mem::take;
use std::sync::Arc;

use super::titles::Label;
use crate::sudoku::read::damage::diagnose;
use crate::sudoku::read::found::Found;
use crate::sudoku::read::labels::in_one_series;
use crate::sudoku::read::notation::{Notation, Row};
use crate::sudoku::read::scanner::Framing;

/// Rows that may wait for proof that they are in step with their separators. It bounds memory.
const MAX_DOUBTFUL_ROWS: usize = 10_000;

/// What lies between two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pause {
    pub gaps: u8,
    pub rulers: u8,
    pub heavy_ruler: bool,
    pub text: bool,
}

impl Pause {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// The least pause that ends a grid. Lesser ones are drawn inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Boundary {
    #[default]
    Gap,
    Any,
    Ruler,
    HeavyRuler,
    TwoGaps,
    TwoRulers,
    /// Only titles and comments, which always do.
    Text,
}

impl Boundary {
    /// In order of preference.
    pub const ALL: [Self; 7] = {
        use Boundary::*;
        [Gap, Any, Ruler, HeavyRuler, TwoGaps, TwoRulers, Text]
    };

    pub fn is_met_by(self, pause: Pause) -> bool {
        pause.text
            || match self {
                Self::Gap => pause.gaps > 0,
                Self::Any => pause.gaps > 0 || pause.rulers > 0,
                Self::Ruler => pause.rulers > 0,
                Self::HeavyRuler => pause.heavy_ruler,
                Self::TwoGaps => pause.gaps > 1,
                Self::TwoRulers => pause.rulers > 1,
                Self::Text => false,
            }
    }
}

/// What a row of nothing but empty fields or dashes means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum BlankRows {
    #[default]
    Row,
    /// One follows each grid, and separates. Any other is a row.
    After,
    /// As `After`, with one more above the first grid.
    Around,
}

#[derive(Clone)]
pub(super) struct StackedRow {
    pub cells: Result<Row, String>,
    pub line: u64,
    pub is_blank: bool,
    pub has_bars: bool,
    /// It follows a key on its line, so it may be a mere number, as in `id: 123456789`.
    pub is_value: bool,
    pub pause: Pause,
}

impl StackedRow {
    #[inline(always)]
    pub fn new(cells: Result<Row, String>, line: u64) -> Self {
        let (is_blank, has_bars, is_value, pause) = Default::default();
        Self { cells, line, is_blank, has_bars, is_value, pause }
    }
}

/// Where finished grids go.
#[derive(Clone)]
pub(super) struct Out {
    pub notation: Arc<Notation>,
    pub found: Vec<Found>,
}

#[derive(Clone, Default)]
pub(super) struct Blocks {
    pub blank_rows: BlankRows,
    /// Grids stand under column numbers.
    pub has_headings: bool,
    /// The rows since the last boundary that are not yet part of a record, and their label.
    pub rows: Vec<StackedRow>,
    pub label: Label,
    /// The text of the first row after the boundary, which may prove to be an id.
    pub first_row: Vec<u8>,
    /// What has come since the last row.
    pub pause: Pause,
    /// Rows since the boundary that are part of a record already, and the line of the first.
    spent: usize,
    first_line: u64,
    /// Too few rows before the last boundary. If those after it are too few as well, it was stray.
    short: Option<(Vec<StackedRow>, Label)>,
    pub framing: Framing,
}

impl Blocks {
    /// The rows since the last boundary.
    pub fn height(&self) -> usize {
        self.spent + self.rows.len()
    }

    /// Whether the next row would be the first of a grid.
    pub fn is_between_grids(&self, side: usize) -> bool {
        match self.blank_rows {
            BlankRows::Row => self.rows.len().is_multiple_of(side),
            _ => self.rows.len().is_multiple_of(side + 1) || self.rows.len() % (side + 1) == side,
        }
    }

    /// Whether a row has just come, and its grid is not whole yet.
    pub fn is_inside(&self, side: usize) -> bool {
        self.pause.is_none() && !self.is_between_grids(side)
    }

    /// Whether a grid between separators has begun, and is not whole yet.
    pub fn is_inside_separated(&self, side: usize) -> bool {
        let mut begun = self.rows.iter().rev().take(self.rows.len() % (side + 1));
        self.blank_rows != BlankRows::Row
            && !self.is_between_grids(side)
            && begun.any(|row| !row.is_blank)
    }

    /// Starts a grid after a boundary. What came before must have been [`close`](Self::close)d.
    pub fn begin(&mut self, label: Label, out: &mut Out) {
        if self.short.as_ref().is_some_and(|(_, own)| in_one_series(&own.name, &label.name)) {
            self.give_up_short(out);
        }
        self.label = label;
    }

    #[inline(always)]
    pub fn push(&mut self, row: StackedRow, out: &mut Out) -> Result<(), String> {
        let side = out.notation.side;
        if self.height() == 0 {
            self.first_line = row.line;
        }
        self.rows.push(row);
        if self.short.as_ref().is_some_and(|(rows, _)| rows.len() + self.rows.len() > side) {
            self.give_up_short(out);
        }
        match self.blank_rows {
            // Until then they may be one grid with rows to spare.
            BlankRows::Row if self.rows.len() == 2 * side => self.emit_unframed(out),
            BlankRows::After | BlankRows::Around if self.rows.len().is_multiple_of(side + 1) => {
                self.check_separator(out)
            }
            _ => Ok(()),
        }
    }

    /// Gives out the grid that looks whole, though more rows could follow.
    pub fn flush(&mut self, out: &mut Out) -> Result<(), String> {
        let (side, has_heading) = (out.notation.side, self.starts_with_heading(&out.notation));
        let looks_whole = match self.blank_rows {
            BlankRows::Row => self.rows.len() == side + usize::from(has_heading),
            _ => self.rows.len() == side && !self.rows[side - 1].is_blank,
        };
        if looks_whole { self.close(false, out) } else { Ok(()) }
    }

    /// Ends the rows at a boundary, or at the end of the file.
    pub fn close(&mut self, is_last: bool, out: &mut Out) -> Result<(), String> {
        let (height, side) = (self.height(), out.notation.side);
        if self.blank_rows != BlankRows::Row {
            self.close_separated(is_last, out);
        } else if self.spent > 0 && !height.is_multiple_of(side) {
            return Err(self.shifted(&format!("{height} rows are not a multiple of {side}")));
        } else if self.spent > 0 && !self.rows.is_empty() {
            self.emit_unframed(out)?;
        } else if self.spent == 0 && height > 0 {
            if self.starts_with_heading(&out.notation) {
                self.framing.headed += usize::from(!self.rows.remove(0).is_value);
            }
            self.close_framed(out);
        }
        self.spent = 0;
        Ok(())
    }

    fn close_framed(&mut self, out: &mut Out) {
        let (side, count) = (out.notation.side, self.rows.len());
        match (self.short.take(), self.label.line) {
            (short, _) if count == 0 => return self.short = short,
            (None, _) if count < side => {
                return self.short = Some((take(&mut self.rows), take(&mut self.label)));
            }
            (None, _) => self.framing.framed += usize::from(count == side),
            (Some((rows, label)), None) => {
                self.rows.splice(..0, rows);
                self.label = label;
            }
            // A row short around one line of text: that line is the row.
            (Some((rows, label)), Some(line)) if rows.len() + count + 1 == side => {
                out.found
                    .push(label.on(Found::fault(line, &diagnose(&self.label.name, &out.notation))));
                return self.rows.clear();
            }
            (Some((rows, label)), Some(_)) => record(&rows, &label, out),
        }
        self.emit(self.rows.len(), out);
    }

    /// The boundary after too few rows was a true one.
    pub fn give_up_short(&mut self, out: &mut Out) {
        self.short.take().inspect(|(rows, label)| record(rows, label, out));
    }

    /// Whether the first row is column numbers, the empty header of a Markdown table, or a number.
    fn starts_with_heading(&self, notation: &Notation) -> bool {
        let side = notation.side;
        let (Some(first), 0) = (self.rows.first(), self.spent) else { return false };
        let is_numbering = first.cells.as_ref().is_ok_and(|row| notation.is_numbering(row));
        let has_pause = |at: usize| self.rows.get(at).map(|row| !row.pause.is_none());
        let is_set_off = has_pause(1) == Some(true) && has_pause(2) == Some(false);
        let is_spare = self.rows.len() == side + 1;
        first.is_value && (is_spare || self.rows.len() == 1)
            || (is_numbering || is_set_off && first.is_blank) && (is_spare || self.has_headings)
    }

    /// Emits a grid that no boundary vouches for. Its rulers must then be evenly spread.
    fn emit_unframed(&mut self, out: &mut Out) -> Result<(), String> {
        let (rows, side) = (&self.rows, out.notation.side);
        let has_pause = |at: &usize| !rows[*at].pause.is_none();
        let band = (1..side).find(has_pause).unwrap_or(side);
        if side % band != 0 || (1..side).any(|at| has_pause(&at) != (at % band == 0)) {
            let line = rows[0].line;
            return Err(
                self.shifted(&format!("the gaps or rulers after line {line} are out of step"))
            );
        }
        self.emit(side, out);
        Ok(())
    }

    /// Emits the grid that has just become whole, if any, as one like it follows.
    pub fn close_whole(&mut self, out: &mut Out) -> Result<(), String> {
        if self.spent == 0 { self.close(false, out) } else { self.emit_unframed(out) }
    }

    /// Notes rows that were read elsewhere, with no boundary among them.
    pub fn spend_elsewhere(&mut self, rows: usize) {
        self.spent += rows;
    }

    /// Looks at the row where a separator belongs. A grid that lost a row has the separator as its
    /// last, so one that ends in a blank row waits for a later one that does not.
    fn check_separator(&mut self, out: &mut Out) -> Result<(), String> {
        let count = self.rows.len();
        match (self.rows[count - 2].is_blank, self.rows[count - 1].is_blank) {
            (true, true) if count < MAX_DOUBTFUL_ROWS => {}
            (_, true) => self.emit_separated(count, true, out),
            (true, false) => self.emit_separated(count - 1, false, out),
            (false, false) => {
                let line = self.rows[count - 1].line;
                return Err(
                    self.shifted(&format!("line {line} is not the empty row that follows a grid"))
                );
            }
        }
        Ok(())
    }

    fn close_separated(&mut self, is_last: bool, out: &mut Out) {
        let side = out.notation.side;
        let filled = self.rows.iter().rposition(|row| !row.is_blank).map_or(0, |last| last + 1);
        // The last grid may end in blank rows. Any after those are a spreadsheet's padding.
        self.rows.truncate(filled.next_multiple_of(side + 1));
        // A blank last row with no separator after it may be the separator.
        let (count, rest) = (self.rows.len(), self.rows.len() % (side + 1));
        self.emit_separated(count, rest == 0 || rest == side && (is_last || filled == count), out);
    }

    /// Emits grids with a separator after each. Unless they are `in_step`, one has lost a row.
    fn emit_separated(&mut self, count: usize, in_step: bool, out: &mut Out) {
        let (rows, side) = (&self.rows[..count], out.notation.side);
        for own in rows.chunks(side + 1) {
            let label = take(&mut self.label);
            if in_step {
                record(&own[..side], &label, out);
                self.framing.framed += 1;
            } else {
                let (first, last) = (rows[0].line, rows[count - 1].line);
                let cause = format!(
                    "lines {first} to {last} lack a row; a puzzle has {side}, then an empty row"
                );
                out.found.push(label.on(Found::new(own[0].line, Err(cause))));
            }
        }
        self.rows.drain(..count);
        self.spent += count;
    }

    /// Makes one record of the first `count` rows.
    fn emit(&mut self, count: usize, out: &mut Out) {
        record(&self.rows[..count], &take(&mut self.label), out);
        self.rows.drain(..count);
        self.spent += count;
    }

    fn shifted(&self, cause: &str) -> String {
        format!(
            "{cause} (counting from line {}), so any answer from this file may be shifted; \
             mend the lost or extra row, and put an empty line between puzzles",
            self.first_line
        )
    }
}

/// Gives out the record of `rows`, which are not none.
fn record(rows: &[StackedRow], label: &Label, out: &mut Out) {
    let (line, notation) = (rows[0].line, &out.notation);
    let damaged = rows.iter().find_map(|row| Some((row.line, row.cells.as_ref().err()?)));
    out.found.push(match damaged {
        Some((own, cause)) => label.on(Found { line, ..Found::fault(own, cause) }),
        None if rows.len() != notation.side => label.wrong_height(line, rows.len(), notation),
        None => {
            label.on(Found::new(line, Ok(notation.grid(rows.iter().flat_map(|row| &row.cells)))))
        }
    });
}
