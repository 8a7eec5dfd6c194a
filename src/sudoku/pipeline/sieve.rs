//! Writes some of the input's records again, with all that they came with.
//!
//! Into its own family a record keeps its bytes; any other table gets its columns. The workers copy
//! out every record. The calling thread, which sees them in order, alone decides which stay.

use std::collections::VecDeque;
use std::sync::Arc;

use super::copies::{Copies, Pattern};
use super::job::{RecordJob, Reply};
use super::page::{Content, Page, Slot};
use super::rows::{Columns, RowWriter, Table, Value};
use super::spell::Speller;
use super::stream::stream;
use super::takes::Takes;
use crate::io::source::decode;
use crate::io::table::text::push_cell;
use crate::io::table::{Cells, Column, ColumnKind};
use crate::io::text::{json_string, printable};
use crate::io::{Block, Buffer};
use crate::sudoku::read::{Batch, ExtraKeys, Input, Layout, LayoutKind, Request};
use crate::sudoku::verdict::{Tally, VerdictRef};
use crate::{Error, Fault, Flow, Format, Isa, Output, Result, Runner};

/// The records as they were read.
pub(crate) const RECORDS: Columns = Columns {
    has_given_solution: true,
    ..Columns::new(
        &[Column::new("puzzle", ColumnKind::Grid), Column::new("solution", ColumnKind::Grid)],
        &["puzzle"],
    )
};
/// An array of pairs stays one.
const COPIES: Columns = Columns { main: &["puzzle", "solution"], ..RECORDS };

/// Runs `job`, which writes nothing, and writes the records that `judge` lets stay. That is given
/// what the job sends, and adds a decision for each record of it. [`Format::Line`] stands for the
/// input's own family.
pub(crate) fn sieve<J: RecordJob>(
    runner: &Runner,
    input: Input,
    job: &J,
    table: Table,
    output: &mut Output,
    mut judge: impl FnMut(J::Extra, &mut VecDeque<bool>),
) -> Result<Tally> {
    let format = table.format();
    J::TAKES.check_settings(&input)?;
    format.check(&[&[Format::Line], Format::TABLES])?;
    let mut sieve = Sieve::preview(runner, &input, format)?;
    let writer =
        format.is_table().then(|| RowWriter::open_for_records(&COPIES, table, &input, output));
    let job = Copying { job, format, writer: writer.transpose()?, converts: sieve.converts };
    let mut stays = VecDeque::new();
    stream(runner, input, &job, None, |block, note, _| {
        note.faults.iter().try_for_each(|fault| output.report(fault))?;
        judge(note.extra, &mut stays);
        sieve.write(block, note.copies, &mut stays, output).map(|()| Flow::More)
    })
}

/// What the calling thread knows of the output.
#[derive(Default)]
pub(crate) struct Sieve {
    /// Whether all records go into a table of their columns.
    converts: bool,
    pattern: Option<Pattern>,
    /// Some file is not JSON Lines, so those that are come out as plain lines.
    is_mixed: bool,
    /// The last file whose other keys were reported as lost.
    stripped: Option<Arc<str>>,
    has_begun: bool,
    out: Buffer,
}

impl Sieve {
    /// Looks at the heads of the files, so that a misfit among them stops the run before any output.
    pub fn preview(runner: &Runner, input: &Input, format: Format) -> Result<Self> {
        let (mut patterns, mut sieve) =
            (Vec::new(), Self { converts: format.is_binary(), ..Self::default() });
        for file in input.previews()?.into_iter().filter(|_| !format.is_binary()) {
            let batch = file.batches(Request::default(), &runner.cancel)?.next().transpose()?;
            let batch = batch.filter(|batch| batch.rows().is_none() || batch.columns().is_some());
            sieve.converts |= batch.as_ref().is_some_and(|batch| !keeps_bytes(batch, format));
            patterns.push(batch.as_ref().map(Pattern::of));
        }
        if !sieve.converts {
            // A stream among several files shows its format too late, so it may be any.
            sieve.is_mixed =
                format == Format::Line && input.names().count() > patterns.len().max(1);
            let mut patterns = patterns.into_iter().flatten();
            sieve.is_mixed |= patterns.clone().any(|it| it.layout.kind != LayoutKind::JsonLines);
            patterns.try_for_each(|pattern| sieve.admit(pattern).map(drop))?;
        }
        Ok(sieve)
    }

    fn write(
        &mut self,
        block: &Block,
        copies: Copies,
        stays: &mut VecDeque<bool>,
        output: &mut Output,
    ) -> Result<()> {
        let misfit = |file: &str| {
            Error::input(file, "it is of another kind than the input before it; save both to files")
        };
        if let Some(piece) = block.take_piece() {
            if self.has_begun {
                return Err(misfit(&piece.file));
            }
            self.converts = true;
            if let Some(cause) = copies.loss {
                self.report_loss(piece.file.clone(), cause, output)?;
            }
            let rows = stays.drain(..piece.len()).enumerate().filter(|(_, stays)| *stays);
            return output.write_piece(match Vec::from_iter(rows.map(|(row, _)| row)) {
                rows if rows.len() == piece.len() => piece,
                rows => piece.select(&rows).map_err(Error::refused)?,
            });
        }
        let Some(pattern) = copies.pattern else { return Ok(()) };
        if self.converts {
            return Err(misfit(&pattern.file));
        }
        let (file, has_other_keys) = (pattern.file.clone(), pattern.has_other_keys);
        let Layout { kind, line_end } = self.admit(pattern)?.clone();
        if has_other_keys && kind != LayoutKind::JsonLines {
            let cause = "only its puzzles come out, since other input is not JSON Lines; \
                to keep its keys, give it a run of its own";
            self.report_loss(file, cause, output)?;
        } else if let Some(cause) = copies.loss {
            self.report_loss(file, cause, output)?;
        }
        self.out.clear();
        if !std::mem::replace(&mut self.has_begun, true) {
            output.forgo_table();
            if let LayoutKind::Table { header: Some(header), .. } = &kind {
                self.out.push(header);
                self.out.push(line_end.as_bytes());
            }
        }
        let mut rest = block.text();
        for (lengths, stays) in copies.lengths.iter().zip(stays.drain(..copies.lengths.len())) {
            let [json, line] = lengths.map(|length| rest.split_off(..length).unwrap_or_default());
            if stays {
                self.out.push(if kind == LayoutKind::JsonLines { json } else { line });
                self.out.push(line_end.as_bytes());
            }
        }
        output.write(self.out.as_slice())
    }

    /// Reports once for each file that some of it is lost.
    fn report_loss(&mut self, file: Arc<str>, cause: &str, output: &mut Output) -> Result<()> {
        if self.stripped.replace(file.clone()).as_ref() == Some(&file) {
            return Ok(());
        }
        output.report(&Fault { file, line: None, cause: cause.into() })
    }

    /// The layout of the output, if this file's rows fit into it.
    fn admit(&mut self, mut next: Pattern) -> Result<&Layout> {
        self.is_mixed |= self.pattern.is_none() && next.layout.kind != LayoutKind::JsonLines;
        if self.is_mixed && next.layout.kind == LayoutKind::JsonLines {
            next.layout = Layout { kind: LayoutKind::Lines, line_end: "\n" };
        }
        let first = self.pattern.get_or_insert_with(|| next.clone());
        if first.layout == next.layout {
            return Ok(&first.layout);
        }
        let cause = format!(
            "it holds {}, but {} holds {}; give each file a run of its own, and to dedupe the others as `against`",
            next.description(),
            first.file,
            first.description(),
        );
        Err(Error::input(next.file, printable(&cause)))
    }
}

/// Whether `format` is the family of a batch's file.
fn keeps_bytes(batch: &Batch, format: Format) -> bool {
    let is_so_named = || Format::of_file(&**batch.file()) == Some(format);
    match (&batch.layout().kind, format.separator()) {
        _ if format == Format::Line => true,
        _ if batch.rows().is_some() => false,
        (LayoutKind::JsonLines, _) => format == Format::Jsonl,
        (LayoutKind::Table { separator, .. }, Some(wanted)) => {
            (*separator == b'\t') == (wanted == b'\t') || is_so_named()
        }
        (LayoutKind::Lines, Some(_)) => is_so_named(),
        _ => false,
    }
}

/// A job, and after it a copy of each record.
struct Copying<'a, J> {
    job: &'a J,
    format: Format,
    writer: Option<RowWriter>,
    converts: bool,
}

impl<J: RecordJob> RecordJob for Copying<'_, J> {
    type Worker = J::Worker;
    type Extra = J::Extra;

    const TAKES: Takes = J::TAKES;

    fn request(&self) -> Request {
        Request { details: true, fields: true, solutions: true, ..self.job.request() }
    }

    fn worker(&self, isa: Isa) -> J::Worker {
        self.job.worker(isa)
    }

    fn work(&self, worker: &mut J::Worker, page: &Page, reply: &mut Reply<J::Extra>) -> Result<()> {
        self.job.work(worker, page, reply)?;
        let Some(batch) = page.batch().filter(|_| page.slots().next().is_some()) else {
            return Ok(());
        };
        let writer =
            self.writer.as_ref().filter(|_| self.converts || !keeps_bytes(batch, self.format));
        let format = if writer.is_some() { self.format } else { Format::Line };
        reply.note.copies.loss = reply.note.copies.loss.or(loss(batch, page, format));
        let Some(writer) = writer else { return copy_bytes(batch, page, reply) };
        let (rows, has_solutions) =
            (writer.rows(page)?, self.format != Format::Npy || is_array(batch));
        for slot in page.slots() {
            let solution =
                if has_solutions { Value::given_solution(page, slot) } else { Value::Null };
            rows.put(slot, [Value::puzzle(page, slot), solution], reply);
        }
        Ok(())
    }
}

fn is_array(batch: &Batch) -> bool {
    batch.rows().is_some() && batch.layout().kind == LayoutKind::Other
}

/// What the records of a page lose in `format`. Titles and comments do not count.
fn loss(batch: &Batch, page: &Page, format: Format) -> Option<&'static str> {
    let has_other_keys =
        batch.extra_keys() == ExtraKeys::Others || page.prediction_label().is_some();
    let has_more_than_puzzles = || {
        has_other_keys
            || batch.extra_keys() == ExtraKeys::Name
            || batch.columns().is_some_and(|own| own.names.len() > own.puzzle.len())
            || page.slots().any(|slot| page.solution(slot).is_some())
    };
    match format {
        Format::Npy if is_array(batch) => None,
        Format::Npy => has_more_than_puzzles()
            .then_some("only its puzzles come out; to keep the rest, write Parquet or CSV"),
        _ if batch.layout().kind != LayoutKind::Other => None,
        Format::Line => has_more_than_puzzles()
            .then_some("only its puzzles come out; to keep names and solutions, give `format` csv"),
        _ => (has_other_keys && !is_array(batch)).then_some(
            "only the names, puzzles and solutions of its records come out; \
            to keep the rest, save it as JSON Lines or CSV",
        ),
    }
}

fn copy_bytes<X: Default>(batch: &Batch, page: &Page, reply: &mut Reply<X>) -> Result<()> {
    reply.note.copies.pattern = Some(Pattern::of(batch));
    let (is_json, columns) =
        (batch.layout().kind == LayoutKind::JsonLines, as_fields(batch, page)?);
    let (speller, mut line) = (Speller::new(page.kind()), Buffer::default());
    for (nth, slot) in page.slots().enumerate() {
        let raw = page.records().and_then(|records| records.raw(slot.index));
        line.clear();
        for (at, column) in columns.iter().enumerate() {
            line.push(if at > 0 { b"," } else { b"" });
            push_cell(column, nth, Some(b','), &mut line);
        }
        if columns.is_empty() && (is_json || raw.is_none()) {
            let unwritten = stand_in(&speller, page, slot, &mut line).filter(|_| raw.is_none());
            reply.note.faults.extend(unwritten.map(|cause| page.fault(slot, cause)));
        }
        // A line of several puzzles cannot stand for one of them.
        let quoted = (is_json && raw.is_none()).then(|| json_string(&decode(line.as_slice())));
        let texts = match is_json {
            true => {
                [raw.or(quoted.as_deref().map(str::as_bytes)).unwrap_or_default(), line.as_slice()]
            }
            false => [&[], raw.unwrap_or(line.as_slice())],
        };
        texts.iter().for_each(|text| reply.out().push(text));
        reply.note.copies.lengths.push(texts.map(<[u8]>::len));
    }
    Ok(())
}

/// Writes a record's puzzle or its verdict, or says why it cannot.
fn stand_in(speller: &Speller, page: &Page, slot: Slot, out: &mut Buffer) -> Option<String> {
    if let Content::Unreadable(cause) = slot.content {
        out.push(VerdictRef::unreadable(cause).remark().as_bytes());
    }
    speller.puzzle(page.cells(slot)?, page.marks(slot), out).err()
}

/// The page's part of each column as text, if its file is a stored table with names.
fn as_fields(batch: &Batch, page: &Page) -> Result<Vec<Cells>> {
    let named =
        batch.rows().zip(batch.columns()).filter(|_| batch.layout().kind != LayoutKind::Other);
    let Some((rows, columns)) = named else { return Ok(Vec::new()) };
    let own = Vec::from_iter(page.slots().map(|slot| rows.index_of(page.line(slot)) as u32));
    let column = |at: usize| {
        let is_grid =
            columns.solution.iter().chain([&columns.puzzle]).any(|place| place.contains(&at));
        rows.column(at, is_grid).take(&own)?.spelled(false)
    };
    (0..columns.names.len()).map(column).collect::<Result<_, _>>().map_err(Error::refused)
}
