//! The job whose answers are written out.

use super::Solver;
use crate::io::Buffer;
use crate::io::table::{Column, ColumnKind};
use crate::io::text::printable;
use crate::sudoku::pipeline::{
    AnyBench, Columns, Page, PageRows, RecordJob, Reply, RowWriter, Selection, Slot, Speller,
    Spool, Takes, Value, push_all, stream,
};
use crate::sudoku::read::Request;
use crate::sudoku::search::Method;
use crate::sudoku::verdict::VerdictRef;
use crate::sudoku::{Tally, VerdictKind};
use crate::{Error, Flow, Format, Isa, Output, Result, Runner};

pub(super) const COLUMNS: Columns = Columns {
    formats: &[Format::Line, Format::Grid, Format::Golf],
    ..Columns::new(
        &[
            Column::new("puzzle", ColumnKind::Grid),
            Column::new("solution", ColumnKind::Grid),
            Column::new("verdict", ColumnKind::Text),
        ],
        &["solution"],
    )
};

const SEVERAL: &str = "the mark of one solution among several";

pub(super) struct Solving<'a> {
    pub solver: &'a Solver,
    pub writer: &'a RowWriter,
}

impl Solving<'_> {
    /// Writes the number of records, and then the answers.
    pub fn write_under_count(
        &self,
        runner: &Runner,
        all: Selection,
        output: &mut Output,
    ) -> Result<Tally> {
        if output.is_long_run() {
            return Err(Error::refused(
                "`format` golf starts with a count, so it refuses `shard` and `resume`; use `format` csv",
            ));
        }
        let mut spool = Spool::new();
        let tally = stream(runner, all, self, None, |block, note, _| {
            note.faults.iter().try_for_each(|fault| output.report(fault))?;
            spool.write(block.text()).map(|()| Flow::More)
        })?;
        output.write(format!("{}\n", tally.records).as_bytes())?;
        spool.copy_to(runner, output).map(|()| tally)
    }
}

impl RecordJob for Solving<'_> {
    type Worker = AnyBench;
    type Extra = ();

    const TAKES: Takes = Takes::All;

    fn is_quick(&self) -> bool {
        self.solver.method == Method::Lanes
    }

    fn request(&self) -> Request {
        let details = self.writer.format() == Format::Grid;
        self.writer.request(Request { details, moves: true, ..Request::default() })
    }

    fn worker(&self, isa: Isa) -> AnyBench {
        AnyBench::new(isa)
    }

    fn work(&self, bench: &mut AnyBench, page: &Page, reply: &mut Reply<()>) -> Result<()> {
        let (format, speller) = (self.writer.format(), Speller::new(page.kind()));
        let speller = if format == Format::Golf { speller.for_csv().with_zeros() } else { speller };
        let answers = Answers { format, speller, rows: self.writer.rows(page)? };
        if page.is_plain() && format == Format::Line {
            // The commonest job gets a loop of its own.
            self.solver.judge(&mut bench.plain, page, reply, |page, slot, verdict, reply| {
                answers.line(verdict, reply.out());
                report(page, slot, verdict, reply);
            })
        } else if page.is_plain() {
            self.solver.judge(&mut bench.plain, page, reply, |page, slot, verdict, reply| {
                answers.write(page, slot, verdict, reply)
            })
        } else {
            self.solver.judge_any(bench, page, reply, |slot, verdict, reply| {
                answers.write(page, slot, verdict, reply)
            })
        }
    }
}

#[inline(always)]
fn report(page: &Page, slot: Slot, verdict: &VerdictRef, reply: &mut Reply<()>) {
    if verdict.solution.is_none() {
        reply.note.faults.push(page.fault(slot, verdict.cause()));
    }
}

/// Writes the answers to one page.
struct Answers<'a> {
    format: Format,
    speller: Speller<'a>,
    rows: PageRows<'a>,
}

impl Answers<'_> {
    #[inline(always)]
    fn write(&self, page: &Page, slot: Slot, verdict: &VerdictRef, reply: &mut Reply<()>) {
        match self.format {
            Format::Line => self.line(verdict, reply.out()),
            Format::Grid => self.ruled(page, slot, verdict, reply.out()),
            Format::Golf => self.golf(page, slot, verdict, reply),
            _ => self.row(page, slot, verdict, reply),
        }
        report(page, slot, verdict, reply);
    }

    #[inline(always)]
    fn line(&self, verdict: &VerdictRef, out: &mut Buffer) {
        if let Some(cells) = verdict.solution {
            self.speller.line(cells, out);
        }
        if verdict.kind != VerdictKind::Unique {
            out.push(verdict.remark().as_bytes());
        }
        out.push(b"\n");
    }

    #[inline(always)]
    fn row(&self, page: &Page, slot: Slot, verdict: &VerdictRef, reply: &mut Reply<()>) {
        let solution = verdict.solution.map_or(Value::Null, Value::Grid);
        let values = [Value::puzzle(page, slot), solution, Value::Word(verdict.kind.name())];
        let caveat = (verdict.kind == VerdictKind::Several).then_some(SEVERAL);
        self.rows.put_unless_bare(slot, values, caveat, reply);
    }

    fn golf(&self, page: &Page, slot: Slot, verdict: &VerdictRef, reply: &mut Reply<()>) {
        let (out, has_room) = (reply.out(), self.speller.has_no_rules());
        if has_room {
            _ = self.speller.record(page, slot, out);
        }
        out.push(b",");
        let lacks = match verdict.kind {
            VerdictKind::Unreadable => None,
            _ if !has_room => Some("its rules"),
            kind => (kind == VerdictKind::Several).then_some(SEVERAL),
        };
        match verdict.solution.filter(|_| lacks.is_none()) {
            Some(cells) => self.speller.line(cells, out),
            None => out.push(verdict.kind.name().as_bytes()),
        }
        out.push(b"\n");
        if let Some(what) = lacks {
            let cause = format!("golf has no room for {what}; give `format` csv");
            reply.note.faults.push(page.fault(slot, cause));
        }
    }

    fn ruled(&self, page: &Page, slot: Slot, verdict: &VerdictRef, out: &mut Buffer) {
        page.name(slot).inspect(|name| push_all(out, [&printable(name), "\n"]));
        match verdict.solution {
            Some(cells) => self.speller.ruled(cells, out),
            None => self.speller.ruled_record(page, slot, out),
        }
        match verdict.kind {
            VerdictKind::Unique => {}
            VerdictKind::Several | VerdictKind::Solved => {
                push_all(out, [verdict.kind.name(), "\n"])
            }
            _ => self.line(verdict, out),
        }
        out.push(b"\n");
    }
}
