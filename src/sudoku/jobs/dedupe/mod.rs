//! The job behind `sudoku dedupe`.
//!
//! The workers find the minlex forms and copy out the rows. The writer, which sees them in order,
//! alone decides which rows stay.

use std::sync::Arc;

use super::canon::form_of;
use super::classes::{Classes, Form};
use crate::io::source::decode;
use crate::io::text::printable;
use crate::io::{Buffer, Sink};
use crate::sudoku::Tally;
use crate::sudoku::minlex::Minlex;
use crate::sudoku::read::{Batch, Input, Layout, LayoutKind, Plan};
use crate::sudoku::stream::{Fault, Page, RecordJob, Reply, stream};
use crate::sudoku::stretch::Stretch;
use crate::{Error, Isa, Result, Runner};

/// As much of a header as an error quotes.
const QUOTED_CHARS: usize = 60;

/// What became of the records.
#[derive(Default)]
pub(crate) struct Sifted {
    /// Of its verdicts, only `unreadable` is counted.
    pub tally: Tally,
    pub kept: u64,
    /// Equivalent to a record that was kept.
    pub duplicates: u64,
    /// Equivalent to an excluded one.
    pub excluded: u64,
}

/// First [`exclude`](Self::exclude) any input, then [`sift`](Self::sift).
#[derive(Default)]
pub(crate) struct Dedupe {
    classes: Classes,
    mould: Option<Mould>,
}

impl Dedupe {
    /// Looks at the head of a file that is to be sifted, so that a misfit stops the run at once.
    pub fn preview(&mut self, runner: &Runner, file: Input) -> Result<()> {
        match file.batches(Plan::default(), &runner.cancel)?.next() {
            Some(batch) => self.admit(Mould::of(&batch?)).map(drop),
            None => Ok(()),
        }
    }

    /// Bars the classes of these records from the output.
    pub fn exclude(
        &mut self,
        runner: &Runner,
        input: Input,
        on_fault: &mut dyn FnMut(&Fault),
    ) -> Result<Tally> {
        let (source, job) = ((input, Stretch::default()), Forms { with_rows: false });
        stream(runner, source, &job, None, on_fault, |_, Rows { rows, .. }, _| {
            rows.iter().filter_map(|row| row.form).for_each(|form| _ = self.classes.add(form));
            Ok(())
        })
    }

    /// Writes the first record of each class, and every unreadable one.
    pub fn sift(
        mut self,
        runner: &Runner,
        input: Input,
        sink: &mut dyn Sink,
        on_fault: &mut dyn FnMut(&Fault),
    ) -> Result<Sifted> {
        let (source, job) = ((input, Stretch::default()), Forms { with_rows: true });
        let (mut sifted, mut out) = (Sifted::default(), Buffer::default());
        let (excluded_classes, mut is_first) = (self.classes.len(), true);
        sifted.tally = stream(runner, source, &job, None, on_fault, |block, page, _| {
            let Some(mould) = page.mould else { return Ok(()) };
            let Layout { kind, line_end } = self.admit(mould)?;
            let line_end = line_end.as_bytes();
            out.clear();
            if std::mem::take(&mut is_first)
                && let LayoutKind::Table { header: Some(header), .. } = kind
            {
                out.push(header);
                out.push(line_end);
            }
            let mut rest = block.text();
            for row in page.rows {
                let text;
                (text, rest) = rest.split_at(row.length);
                match row.form.and_then(|form| self.classes.add(form)) {
                    Some(class) if class < excluded_classes => sifted.excluded += 1,
                    Some(_) => sifted.duplicates += 1,
                    None => {
                        sifted.kept += u64::from(row.form.is_some());
                        out.push(text);
                        out.push(line_end);
                    }
                }
            }
            sink.write(out.as_slice())
        })?;
        Ok(sifted)
    }

    /// The layout of the output, if this file's rows fit into it.
    fn admit(&mut self, next: Mould) -> Result<&Layout> {
        let first = self.mould.get_or_insert_with(|| next.clone());
        if first.layout == next.layout {
            return Ok(&first.layout);
        }
        let cause = format!(
            "it holds {}, but {} holds {}; dedupe each file on its own, with the others as --against",
            next.description(),
            first.file,
            first.description(),
        );
        Err(Error::input(next.file, printable(&cause)))
    }
}

/// The layout in which a file's records come out.
#[derive(Clone)]
struct Mould {
    file: Arc<str>,
    layout: Layout,
}

impl Mould {
    fn of(batch: &Batch) -> Self {
        let mut layout = batch.layout().clone();
        if layout.kind == LayoutKind::Other {
            (layout.kind, layout.line_end) = (LayoutKind::Lines, "\n");
        }
        Self { file: batch.file().clone(), layout }
    }

    fn description(&self) -> String {
        match &self.layout.kind {
            LayoutKind::Table { header: Some(header), .. } => {
                let header = decode(header);
                let quoted: String = header.chars().take(QUOTED_CHARS).collect();
                let cut = if quoted.len() < header.len() { "..." } else { "" };
                format!("a table headed `{quoted}{cut}`")
            }
            LayoutKind::Table { separator, .. } => {
                format!("a table split by {:?}, without a header", char::from(*separator))
            }
            _ => "puzzles that come out as lines".to_owned(),
        }
    }
}

/// The records behind a block, whose text is their rows without line ends.
#[derive(Default)]
struct Rows {
    mould: Option<Mould>,
    rows: Vec<Row>,
}

struct Row {
    /// `None` if the record is unreadable.
    form: Option<Form>,
    length: usize,
}

struct Forms {
    with_rows: bool,
}

impl RecordJob for Forms {
    type Worker = Minlex;
    type Extra = Rows;

    fn plan(&self) -> Plan {
        Plan { details: self.with_rows, ..Plan::default() }
    }

    fn worker(&self, _: Isa) -> Minlex {
        Minlex::default()
    }

    fn work(
        &self,
        minlex: &mut Minlex,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, Rows>,
    ) -> Result<()> {
        reply.note.extra.mould = Some(Mould::of(page.batch));
        for (i, puzzle) in page.puzzles.iter().enumerate() {
            let form = form_of(minlex, page, i, reply)?;
            let out = reply.out();
            let start = out.len();
            match (page.records.raw(page.record(i)), &form) {
                _ if !self.with_rows => {}
                (Some(row), _) => out.push(row),
                (None, Ok(_)) => out.push(&puzzle.text(b'.')),
                (None, Err(unreadable)) => out.push(unreadable.to_string().as_bytes()),
            }
            let row = Row { form: form.ok().as_ref().map(Form::pack), length: out.len() - start };
            reply.note.extra.rows.push(row);
        }
        Ok(())
    }
}
