//! Writes counts: as lines, in tdoku's format, or as the rows of a table.

use crate::io::table::{Column, ColumnKind};
use crate::io::{Block, Buffer};
use crate::sudoku::VerdictKind;
use crate::sudoku::pipeline::{
    Columns, Page, PageRows, Reply, RowWriter, Slot, Speller, Value, push_all,
};
use crate::sudoku::verdict::VerdictRef;
use crate::{Format, Result};

const fn columns(own: &'static [Column<'static>]) -> Columns {
    Columns { formats: &[Format::Line, Format::Tdoku], ..Columns::new(own, &["count"]) }
}

const PUZZLE: Column = Column::new("puzzle", ColumnKind::Grid);
const AT_LIMIT: Column = Column::new("at_limit", ColumnKind::Boolean);
pub(super) const SMALL: Columns =
    columns(&[PUZZLE, Column::new("count", ColumnKind::Integer), AT_LIMIT]);
/// For counts that may pass 63 bits.
pub(super) const LARGE: Columns =
    columns(&[PUZZLE, Column::new("count", ColumnKind::Text), AT_LIMIT]);

/// How far a run counts, and how it writes that.
pub(super) struct Counts<'a> {
    /// At least 1.
    pub limit: u128,
    pub is_default: bool,
    /// Whether a table has the counts as integers.
    pub are_small: bool,
    /// Without one, the counts come back as numbers.
    pub writer: Option<&'a RowWriter>,
}

/// A page, and how its grids and rows are written.
pub(super) struct Spelt<'a> {
    pub page: &'a Page<'a>,
    speller: Speller<'a>,
    pub format: Option<Format>,
    /// Only for a table.
    rows: Option<PageRows<'a>>,
}

impl Counts<'_> {
    pub(super) fn spelt<'a>(&'a self, page: &'a Page<'a>) -> Result<Spelt<'a>> {
        let format = self.writer.map(RowWriter::format);
        let rows = self.writer.filter(|writer| writer.format().is_table()).map(|it| it.rows(page));
        Ok(Spelt { page, speller: Speller::new(page.kind()), format, rows: rows.transpose()? })
    }

    pub(super) fn write_row<X: Default>(
        &self,
        spelt: &Spelt,
        slot: Slot,
        count: u128,
        verdict: &VerdictRef,
        reply: &mut Reply<X>,
    ) {
        let (page, block) = (spelt.page, reply.block());
        if verdict.kind == VerdictKind::Unreadable {
            match &spelt.rows {
                Some(rows) => rows.put(slot, [Value::Null; 3], reply),
                None => push_all(&mut block.text, [&verdict.remark(), "\n"]),
            }
            return reply.note.faults.push(page.fault(slot, verdict.cause()));
        }
        let mut shortfall = self.open_row(spelt, slot, block);
        match (&spelt.rows, verdict.solution.filter(|_| verdict.kind == VerdictKind::Unique)) {
            (Some(rows), _) => {
                shortfall =
                    shortfall.or(self.close_row(rows, Value::puzzle(page, slot), count, block));
            }
            (None, Some(solution)) => {
                block.text.push(b"1:");
                spelt.speller.line(solution, &mut block.text);
                block.text.push(b"\n");
            }
            (None, None) => self.write_count(count, &mut block.text),
        }
        reply.note.faults.extend(shortfall.map(|cause| page.fault(slot, cause)));
    }

    /// Writes what stands before a record's count.
    #[inline]
    pub(super) fn open_row(&self, spelt: &Spelt, slot: Slot, block: &mut Block) -> Option<String> {
        if spelt.format != Some(Format::Tdoku) {
            return spelt.rows.as_ref()?.open(slot, block);
        }
        let written = spelt.speller.record(spelt.page, slot, &mut block.text);
        block.text.push(b":");
        written.err()
    }

    pub(super) fn close_row(
        &self,
        rows: &PageRows,
        puzzle: Value,
        count: u128,
        block: &mut Block,
    ) -> Option<String> {
        let (mut digits, at_limit) = (itoa::Buffer::new(), count == self.limit);
        let (count, caveat) = match i64::try_from(count) {
            _ if !self.are_small => (Value::Word(digits.format(count)), None),
            Ok(count) => (
                Value::Integer(count),
                (at_limit && self.is_default)
                    .then_some("the mark of a count that the default `limit` has cut off"),
            ),
            Err(_) => (Value::Null, Some("so large a count")),
        };
        rows.close([puzzle, count, Value::Boolean(at_limit)], caveat, block)
    }

    #[inline(always)]
    pub(super) fn write_count(&self, count: u128, out: &mut Buffer) {
        let (mut digits, end) =
            (itoa::Buffer::new(), if count == self.limit { "+\n" } else { "\n" });
        // Most counts are small, and wide ones are slow to spell.
        match u64::try_from(count) {
            Ok(digit @ ..10) if count != self.limit => out.push(&[b'0' + digit as u8, b'\n']),
            Ok(count) => push_all(out, [digits.format(count), end]),
            Err(_) => push_all(out, [digits.format(count), end]),
        }
    }
}
