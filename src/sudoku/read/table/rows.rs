//! Reads the rows of a table whose dialect and columns are known.

use super::schema::Schema;
use super::split::Splitter;
use crate::sudoku::read::characters::{count, plain, whole_lines};
use crate::sudoku::read::family::Rows;
use crate::sudoku::read::labels::Topic;
use crate::sudoku::read::mould::{Gap, Memory, Model, RowReader};
use crate::sudoku::read::prose;
use crate::sudoku::read::records::Records;

pub(super) struct TableFile {
    pub separator: u8,
    /// Files that were joined repeat it.
    pub header: Option<Vec<u8>>,
    pub schema: Schema,
    pub memory: Memory,
}

impl Rows for TableFile {
    fn cut(&self, text: &[u8]) -> usize {
        let text = whole_lines(text);
        if memchr::memchr(b'"', text).is_none() {
            return text.len();
        }
        // Every quote is closed, and the last line shows that no stray one has upset the count.
        let mut splitter = Splitter::new(self.separator, &self.schema.notation);
        let last = splitter.row(&text[whole_lines(&text[..text.len() - 1]).len()..]);
        if count(text, b'"').is_multiple_of(2) && !last.is_open && self.is_whole(&splitter.fields())
        {
            return text.len();
        }
        let mut length = 0;
        while length < text.len() {
            match splitter.row(&text[length..]) {
                row if row.is_open => break,
                row => length += row.length,
            }
        }
        length
    }

    fn parse(&self, text: &[u8], line: u64, records: &mut Records) {
        let notation = &self.schema.notation;
        let reader = &mut Reader { table: self, splitter: Splitter::new(self.separator, notation) };
        self.memory.read(reader, notation, (text, line), records);
    }
}

struct Reader<'a> {
    table: &'a TableFile,
    splitter: Splitter<'a>,
}

impl RowReader for Reader<'_> {
    fn read(&mut self, text: &[u8], line: u64, records: &mut Records) -> (usize, u64) {
        let row = self.splitter.row(text);
        let fields = self.splitter.fields();
        if self.table.is_record(row.raw, &fields) {
            self.table.schema.add(&fields, row.raw, line, records);
        }
        (row.length, row.lines)
    }

    /// The fields that hold no grid which is wanted.
    fn gaps(&mut self, model: Model) -> Option<Vec<Gap>> {
        let (schema, separator) = (&self.table.schema, self.table.separator);
        self.splitter.row(model.text);
        let is_tidy = self.splitter.places.len() == schema.width && schema.order.is_none();
        (is_tidy && separator != b' ' && !(model.is_full && schema.doubts_full_grids))
            .then_some(())?;
        let name = schema.name.filter(|_| model.wants_details);
        // Cells are passed more quickly than a gap is.
        let solution =
            schema.columns.solution.clone().filter(|_| model.wants_details || model.has_solution);
        let solution = solution.unwrap_or_default();
        let mut gaps = Vec::<Gap>::new();
        for (at, place) in self.splitter.places.iter().enumerate() {
            // What states a rule stays as it is in the model.
            let states =
                schema.topics.iter().any(|&(own, topic)| own == at && topic != Topic::Size);
            let may_answer = model.wants_details && schema.vacant.binary_search(&at).is_ok();
            if schema.columns.puzzle.contains(&at) || solution.contains(&at) || states || may_answer
            {
                continue;
            }
            let is_ignored = name != Some(at);
            let (mut place, is_quoted) = (place.clone(), model.text[place.start] == b'"');
            place.end -= usize::from(model.text[place.clone()].ends_with(b"\r"));
            if is_quoted {
                place = place.start + 1..place.end.max(place.start + 2) - 1;
            }
            let is_part = |byte| byte != b'"' && (is_quoted || byte != separator);
            let mut gap = Gap::of(place.clone(), is_part, 0..=usize::MAX);
            (gap.is_ignored, gap.is_trimmed) = (is_ignored, !is_ignored);
            gap.escape = (is_quoted && is_ignored).then_some((b'"', b'"'..b'"' + 1));
            if at == 0 && !is_quoted {
                // It must start no comment.
                gap.first = b'0'..b'~';
            }
            match gaps.last_mut() {
                Some(last)
                    if is_ignored && last.is_ignored && last.place.end + 1 == place.start =>
                {
                    (last.place.end, last.separators) =
                        (place.end, (separator, last.separators.1 + 1));
                }
                _ => gaps.extend((is_ignored || !place.is_empty()).then_some(gap)),
            }
        }
        Some(gaps)
    }

    fn keep(&mut self, row: &[u8], records: &mut Records) {
        let raw = self.splitter.row(row).raw;
        records.keep_text(raw, self.splitter.fields());
    }
}

impl TableFile {
    fn is_whole(&self, fields: &[&[u8]]) -> bool {
        fields.len() == self.schema.width && self.schema.puzzle(fields).is_ok()
    }

    fn is_record(&self, raw: &[u8], fields: &[&[u8]]) -> bool {
        match raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw) {
            raw if self.header.as_deref() == Some(raw) => false,
            // A first column may hold anything, such as `#1 favourite`.
            [b'#' | b'%', next, ..] if *next != b' ' && self.is_whole(fields) => {
                self.schema.columns.puzzle.start > 0
            }
            raw => !prose::is_skipped(plain(raw, &mut Vec::new()), &self.schema.notation),
        }
    }
}
