//! A value on each line. Lines are independent, so a broken one costs only its own record.

use std::sync::Arc;

use super::context::Context;
use super::extract::Extractor;
use super::gaps;
use super::parse::{Parsed, is_json, parse};
use super::shape::holds_grid;
use super::tree::{Node, Syntax, Value, unescape};
use crate::io::source::decode;
use crate::sudoku::read::characters::{first_line, first_lines, lines};
use crate::sudoku::read::family::{Columns, Head, LayoutKind, Reading, Rows};
use crate::sudoku::read::found::Found;
use crate::sudoku::read::mould::{Gap, Memory, Model, RowReader};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::pairs::{Order, Pairs};
use crate::sudoku::read::records::Records;
use crate::sudoku::read::{lines::top, prose};

/// Lines that tell JSON Lines from a document, and show what the records are like.
const SAMPLE_LINES: usize = 32;

struct JsonLines {
    notation: Arc<Notation>,
    order: Order,
    is_paired: bool,
    memory: Memory,
}

/// How to read the file, if most of its lines are whole objects, or values with grids.
pub(in crate::sudoku::read) fn reading(head: &Head) -> Option<Reading> {
    let (text, notation) = (first_lines(head.lines(), SAMPLE_LINES), &**head.notation);
    let (mut first, mut start, mut nodes, mut columns) = (None, 0, Vec::new(), None);
    let (mut whole, mut others) = (0, 0);
    for (line, end) in lines(text) {
        if let source @ [b'{' | b'[', ..] = line.trim_ascii() {
            // These are the lines of one larger value.
            if source.len() == 1 && first.is_none()
                || matches!(source, [.., b'}' | b']', b',']) && whole == 0
            {
                return None;
            }
            first.get_or_insert(start);
            let is_whole = matches!(parse(source, 0, true, 0, &mut nodes), Parsed::Value(end) if end == source.len());
            let value = Value { nodes: &nodes, source };
            if is_whole && holds_grid(value, notation) {
                whole += 1;
                columns = columns.or_else(|| columns_of(value, notation));
            } else if is_whole && value.kind() == Syntax::Object {
                whole += 1;
            } else {
                others += 1;
            }
        } else if first.is_some() && !prose::is_skipped(line, notation) {
            others += 1;
        }
        start = end;
    }
    let first = first.filter(|_| whole >= others.max(1))?;
    let mut rows = JsonLines {
        notation: head.notation.clone(),
        order: if head.settings.holds_answers { Order::Alone } else { Order::After },
        is_paired: false,
        memory: Memory::default(),
    };
    let trial = |rows: &JsonLines| {
        let mut records = head.records();
        records.request.fields = true;
        rows.parse(&text[first..], 1, &mut records);
        records
    };
    let mut records = trial(&rows);
    if records.readable().next().is_none() && head.settings.column.is_none() {
        rows.order = Order::Alone;
        records = trial(&rows);
        rows.order = if records.readable().next().is_some() { Order::Alone } else { Order::After };
    }
    rows.is_paired = records.are_paired();
    let is_json_lines = (0..records.len()).all(|at| records.raw(at).is_some())
        && lines(text).any(|(line, _)| is_json(line));
    let top = top(&text[..first], head.notation);
    // A single line may be a whole document, and a title may be a label.
    let is_labelled = lines(&text[..first]).any(|(line, _)| line.trim_ascii_end().ends_with(b":"));
    let layout = if is_json_lines { LayoutKind::JsonLines } else { LayoutKind::Other };
    let columns = columns.filter(|_| is_json_lines);
    (!is_labelled && (whole + others > 1 || columns.is_some() && records.unreadable().is_empty()))
        .then(|| Reading { columns, ..Reading::rows(rows, layout, top) })
}

/// The keys of a record, as if they were the columns of a table.
fn columns_of(record: Value, notation: &Notation) -> Option<Columns> {
    let ((puzzle, solution), one) = (gaps::by_labels(record, notation)?, |at: usize| at..at + 1);
    let names = record.children().map(|item| decode(&unescape(item.key())).into_owned()).collect();
    let has_prose = prose::has_words(&unescape(record.children().nth(puzzle)?.text()), notation);
    Some(Columns { names, has_prose, puzzle: one(puzzle), solution: solution.map(one) })
}

impl Rows for JsonLines {
    fn parse(&self, text: &[u8], line: u64, records: &mut Records) {
        self.memory.read(&mut (self, Vec::new()), &self.notation, (text, line), records);
    }
}

impl RowReader for (&JsonLines, Vec<Node>) {
    fn read(&mut self, text: &[u8], line: u64, records: &mut Records) -> (usize, u64) {
        let ((file, nodes), (raw, length)) = (self, first_line(text));
        let raw = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw);
        if !matches!(raw, [b'{' | b'[', ..]) && prose::is_skipped(raw, &file.notation) {
            return (length, 1);
        }
        let (mut found, before) = (Vec::new(), records.len());
        if let Err(cause) = file.extract(raw, line, nodes, &mut found) {
            found = vec![Found::fault(line, &cause)];
        }
        let is_answer_first = found.first().is_some_and(|first| first.role.is_answer());
        let is_before = is_answer_first && file.order == Order::After;
        let mut pairs = Pairs::new(if is_before { Order::Before } else { file.order });
        // One line cannot hold so many grids that pairing them fails.
        pairs.add_all(&mut found, records).ok();
        pairs.finish(true, records);
        if records.len() == before + 1 {
            records.keep_text(raw, []);
        }
        (length, 1)
    }

    fn gaps(&mut self, model: Model) -> Option<Vec<Gap>> {
        model.text[0].is_ascii().then(|| gaps::of(model, &self.0.notation))
    }
}

impl JsonLines {
    fn extract(
        &self,
        source: &[u8],
        line: u64,
        nodes: &mut Vec<Node>,
        found: &mut Vec<Found>,
    ) -> Result<(), String> {
        let (notation, is_paired) = (&*self.notation, self.is_paired);
        let mut extractor = Extractor { notation, is_paired, found, mark: (0, line), grids: 0 };
        let mut at = 0;
        loop {
            let parsed = parse(source, at, true, 0, nodes);
            let value = Value { nodes, source };
            at = match parsed {
                Parsed::Value(end)
                    if value.key().is_empty()
                        && (value.kind() != Syntax::Scalar || at == 0 && end == source.len()) =>
                {
                    end
                }
                Parsed::Nothing(end) if end == source.len() && at > 0 => return Ok(()),
                Parsed::Cut => return Err("is cut short, or has lost a quote or a bracket".into()),
                Parsed::Malformed(_, cause) => return Err(cause),
                _ => return Err("is not one whole JSON value".into()),
            };
            extractor.value(value, Context { is_record: true, ..Context::default() });
        }
    }
}
