//! Joins a job's lines with its records, row by row.

use std::sync::Arc;

use super::Table;
use super::answers::{Answers, parsed};
use super::records::Tapped;
use crate::io::table::npy::Item;
use crate::io::table::{Field, FieldKind, Metadata, Value};
use crate::run::table::{ArrayWriter, TableWriter};
use crate::sudoku::read::{Batch, LayoutKind};
use crate::sudoku::symbols::Symbols;
use crate::{Error, Output, Result, TableFormat};

pub(super) struct Sheet {
    table: Table,
    answers: Answers,
    tapped: Option<Tapped>,
    /// The lines that are still to come for the present record.
    lines_left: u64,
    /// The start of a line whose end is yet to come.
    partial: Vec<u8>,
    /// Known from the first record on.
    open: Option<Open>,
}

struct Open {
    /// The file that set the layout.
    file: Arc<str>,
    layout: Layout,
    /// The present file's.
    symbols: Symbols,
    sink: Sink,
}

enum Sink {
    Table(TableWriter),
    /// With the rows that wait for the output.
    Array(ArrayWriter, Vec<u8>),
}

/// The columns: some that [every record has](Tapped::own), the job's, and some of the input's.
#[derive(PartialEq)]
struct Layout {
    own: usize,
    answers: usize,
    kept: Vec<usize>,
    fields: Vec<Field>,
    /// In an array: the cells of a grid.
    cells: Option<usize>,
}

impl Layout {
    fn of(table: Table, answers: Answers, symbols: Symbols, batch: Option<&Batch>) -> Result<Self> {
        use FieldKind::{Integer, Text};
        let is_named = |names: &[String]| names.iter().any(|name| !name.is_empty());
        let columns = batch.and_then(Batch::columns).filter(|_| table.format != TableFormat::Npy);
        let is_table = batch.is_some_and(|batch| batch.layout().kind != LayoutKind::JsonLines);
        let is_whole = answers == Answers::Fates
            && (is_table || table.keeps_columns)
            && columns.is_some_and(|all| is_named(&all.names));
        let own = match answers {
            _ if is_whole => 0,
            Answers::Listing | Answers::NewPuzzles => 0,
            Answers::Minimal | Answers::Copies(_) => 3,
            Answers::Records | Answers::Fates => 5,
            _ => 4,
        };
        let all = [
            ("file", Text),
            ("line", Integer),
            ("name", Text),
            ("puzzle", Text),
            ("solution", Text),
        ];
        let mut fields =
            Vec::from_iter(all[..own].iter().map(|(name, kind)| Field::new(name, kind.clone())));
        fields.extend(answers.fields());
        let (count, mut kept) = (fields.len() - own, Vec::new());
        if let Some(batch) = batch.filter(|_| is_whole || table.keeps_columns) {
            if matches!(batch.layout().kind, LayoutKind::JsonLines | LayoutKind::Other)
                && columns.is_none()
            {
                let cause = "it is no table, so it has no columns for `keep_columns`; give CSV, Parquet, or JSON Lines with the key \"puzzle\"";
                return Err(Error::input(batch.file(), cause));
            }
            // The given solution stays a column of its own, unless it would go stale or stand twice.
            let has_solution = own == all.len() || matches!(answers, Answers::Copies(_));
            for (at, name) in columns.iter().flat_map(|columns| columns.names.iter().enumerate()) {
                let is_used = columns.is_some_and(|columns| {
                    columns.puzzle.contains(&at)
                        || has_solution
                            && columns.solution.as_ref().is_some_and(|place| place.contains(&at))
                        || name == "name"
                });
                if is_whole || !is_used {
                    let kind = batch.rows().map_or(Text, |rows| rows.columns[at].field().kind);
                    fields.push(Field { name: free_name(name, at, &fields), kind });
                    kept.push(at);
                }
            }
        }
        let cells = (table.format == TableFormat::Npy).then(|| symbols.side().pow(2));
        Ok(Self { own, answers: count, kept, fields, cells })
    }
}

fn free_name(name: &str, at: usize, taken: &[Field]) -> String {
    let mut name = if name.is_empty() { format!("column_{}", at + 1) } else { name.to_owned() };
    while taken.iter().any(|field| field.name == name) {
        name.insert_str(0, "input_");
    }
    name
}

impl Open {
    fn new(
        table: Table,
        answers: Answers,
        symbols: Symbols,
        batch: Option<&Batch>,
        output: &mut Output,
    ) -> Result<Self> {
        let layout = Layout::of(table, answers, symbols, batch)?;
        let array = |item, row: &[usize], output| {
            Ok(Sink::Array(ArrayWriter::begin(item, row, output)?, Vec::new()))
        };
        let sink: Result<_> = match (layout.cells, answers) {
            (Some(_), Answers::Counts { .. }) => array(Item::I64, &[], output),
            (Some(_), Answers::Ratings) => array(Item::F64, &[], output),
            (Some(cells), _) => array(Item::U8, &[cells], output),
            (None, _) => {
                // What a footer says of the columns holds only for just those columns.
                let rows = batch
                    .and_then(Batch::rows)
                    .filter(|_| layout.kept.len() == layout.fields.len());
                let metadata = rows.map_or_else(Metadata::default, |rows| rows.metadata.clone());
                TableWriter::new(table.format, &layout.fields, &metadata).map(Sink::Table)
            }
        };
        let file = batch.map(|batch| batch.file().clone()).unwrap_or_default();
        Ok(Self { file, layout, symbols, sink: sink? })
    }
}

impl Sheet {
    pub fn new(table: Table, answers: Answers, tapped: Tapped) -> Self {
        Self {
            table,
            answers,
            tapped: Some(tapped),
            lines_left: 0,
            partial: Vec::new(),
            open: None,
        }
    }

    pub fn of_new_puzzles(
        format: TableFormat,
        symbols: Symbols,
        output: &mut Output,
    ) -> Result<Self> {
        let (table, answers) = (Table::new(format), Answers::NewPuzzles);
        let open = Some(Open::new(table, answers, symbols, None, output)?);
        Ok(Self { table, answers, tapped: None, lines_left: u64::MAX, partial: Vec::new(), open })
    }

    /// Takes more of the job's text.
    pub fn take(&mut self, text: &[u8], output: &mut Output) -> Result<()> {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text) {
            if self.partial.is_empty() {
                self.take_line(&text[start..end], output)?;
            } else {
                let line = [&std::mem::take(&mut self.partial), &text[start..end]].concat();
                self.take_line(&line, output)?;
            }
            start = end + 1;
        }
        self.partial.extend_from_slice(&text[start..]);
        match self.open.as_mut().map(|open| &mut open.sink) {
            Some(Sink::Table(writer)) => writer.drain(output),
            Some(Sink::Array(_, rows)) => output.write(rows).map(|()| rows.clear()),
            None => Ok(()),
        }
    }

    pub fn finish(mut self, output: &mut Output) -> Result<()> {
        if self.open.is_none() {
            self.next_record(output)?;
        }
        match self.open.map(|open| open.sink) {
            Some(Sink::Table(writer)) => writer.finish(output),
            Some(Sink::Array(writer, _)) => writer.finish(output),
            None => Err(Error::refused("no puzzle; give one")),
        }
    }

    fn next_record(&mut self, output: &mut Output) -> Result<()> {
        self.lines_left = self.answers.lines_per_record();
        let Some(tapped) = &mut self.tapped else { return Ok(()) };
        if let Some(batch) = tapped.advance() {
            let (table, answers, symbols) = (self.table, self.answers, batch.kind().symbols);
            match &mut self.open {
                None => self.open = Some(Open::new(table, answers, symbols, Some(batch), output)?),
                Some(open) if open.layout == Layout::of(table, answers, symbols, Some(batch))? => {
                    open.symbols = symbols;
                }
                Some(Open { file, layout, .. }) => {
                    let what = if layout.cells.is_some() { "grids" } else { "columns" };
                    let cause =
                        format!("its {what} are not those of {file}; give each its own output");
                    return Err(Error::input(batch.file(), cause));
                }
            }
        }
        if self.table.format != TableFormat::Npy {
            tapped.spell_grids();
        }
        if self.table.keeps_columns {
            tapped.split_json()?;
        }
        Ok(())
    }

    fn take_line(&mut self, line: &[u8], output: &mut Output) -> Result<()> {
        if self.lines_left == 0 {
            self.next_record(output)?;
        }
        self.lines_left -= 1;
        let has_no_row = match self.answers {
            Answers::Fates => line != b"+",
            Answers::NewPuzzles => self.lines_left == u64::MAX - 1,
            _ => false,
        };
        let Some(open) = self.open.as_mut().filter(|_| !has_no_row) else { return Ok(()) };
        let (values, Layout { own, answers, kept, fields, cells }) =
            (self.answers.values(line), &open.layout);
        match &mut open.sink {
            Sink::Table(writer) => {
                let mut row = Vec::with_capacity(fields.len());
                row.extend(self.tapped.iter().flat_map(Tapped::own).take(*own));
                row.extend(&values[..*answers]);
                self.tapped.iter().for_each(|tapped| tapped.push_fields(kept, &mut row));
                writer.push(&row)
            }
            Sink::Array(_, rows) => {
                match (self.answers, values[0], &self.tapped) {
                    (Answers::Records | Answers::Fates, _, Some(tapped)) => {
                        rows.extend(tapped.cells())
                    }
                    (Answers::Counts { .. }, count, _) => rows.extend(small(count)?.to_le_bytes()),
                    (Answers::Ratings, Value::Real(rating), _) => rows.extend(rating.to_le_bytes()),
                    (Answers::Ratings, ..) => rows.extend(f64::NAN.to_le_bytes()),
                    (_, Value::Text(grid), _) => open.symbols.unspell(grid, rows),
                    _ => rows.extend(std::iter::repeat_n(0, cells.unwrap_or(0))),
                }
                Ok(())
            }
        }
    }
}

/// A count for an array, in which an unreadable record has -1.
fn small(count: Value) -> Result<i64> {
    match count {
        Value::Integer(count) => Ok(count),
        Value::Text(digits) => match parsed(digits, Value::Integer) {
            Value::Integer(count) => Ok(count),
            _ => Err(Error::refused(
                "a count is too large for an array; write Parquet, or lower `limit`",
            )),
        },
        _ => Ok(-1),
    }
}
