//! Streams through a value of any size.
//!
//! A value within the limit of a line is parsed whole. A larger container is entered, and its
//! items are read one by one in the same way.

use super::context::Context;
use super::extract::{Extractor, is_list_of_grids, is_map_of_records, is_numbered};
use super::gaps;
use super::parse::{Parsed, closes, parse, stray_bracket};
use super::record::{has_puzzle_key, is_counted, state};
use super::shape::{holds_grid, is_grid};
use super::tree::{MAX_DEPTH, Node, Syntax, Value};
use crate::sudoku::read::characters::{MAX_LINE_BYTES, count_lines, excerpt, first_line};
use crate::sudoku::read::found::Found;
use crate::sudoku::read::labels::{Role, Topic, in_one_series};
use crate::sudoku::read::mould::{Gap, Model};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::scanner::{Ahead, Supply};
use crate::sudoku::read::statement::Statement;

/// A container with more values than this is entered, however short its text. A value's records
/// are all held at once, so this bounds memory.
const MAX_WHOLE_NODES: usize = 1 << 15;

/// A list of grids that is longer than this is entered at once, which saves parsing it twice.
const MAX_WHOLE_LIST_BYTES: usize = 16 << 10;

/// How far a document has got in some text.
pub(in crate::sudoku::read) enum Advance {
    /// It is done with so many bytes.
    Read(usize),
    /// It needs more text.
    Waiting,
    /// The bracket opens no data, and so many bytes hold no grid.
    NoData(usize),
}

#[derive(Clone, Default)]
pub(in crate::sudoku::read) struct Document {
    /// The file is JSON, so a value is followed even while it shows no grid.
    pub is_json: bool,
    /// The file's puzzles come with solutions.
    pub is_paired: bool,
    entered: Vec<Entered>,
    /// The last value had a grid, and no key or a number for one. The next like it should too.
    is_in_sequence: bool,
    /// The last key such as `board3` that had a grid.
    series: Vec<u8>,
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Entered {
    bracket: u8,
    line: u64,
    role: Role,
    has_records: bool,
    is_map: bool,
    /// What its keys state, as far as they were seen on entering it, and those around it.
    statement: Statement,
}

/// Whether the bracket at the start of `text` opens a value that holds a grid.
pub(in crate::sudoku::read) fn holds_grid_at(text: &[u8], notation: &Notation) -> bool {
    let mut nodes = Vec::new();
    let is_data = matches!(
        parse(text, 0, true, 0, &mut nodes),
        Parsed::Value(_) | Parsed::Cut | Parsed::Malformed(..)
    );
    is_data && !nodes.is_empty() && holds_grid(Value { nodes: &nodes, source: text }, notation)
}

impl Document {
    /// The line of the innermost bracket that is still open.
    pub fn open_line(&self) -> Option<u64> {
        self.entered.last().map(|open| open.line)
    }

    /// Reads the next value of `text`, which is on `line`. Outside any other value, the text must
    /// start with a bracket, and `label` is what stands before that.
    pub fn read(
        &mut self,
        Ahead { text, line, supply }: Ahead,
        label: (Role, &[u8]),
        notation: &Notation,
        found: &mut Vec<Found>,
    ) -> Result<Advance, String> {
        let (mut nodes, is_outside) = (std::mem::take(&mut self.nodes), self.entered.is_empty());
        let mut parse_up_to = |limit: usize| {
            let is_long = text.len() > limit;
            let (text, is_end) =
                (&text[..text.len().min(limit)], supply == Supply::End && !is_long);
            let parsed = parse(text, 0, is_end, self.entered.len(), &mut nodes);
            let is_settled = match parsed {
                Parsed::Cut => {
                    let value = Value { nodes: &nodes, source: text };
                    !self.entered.last().is_some_and(|open| open.has_records)
                        && is_list_of_grids(value, notation)
                }
                _ => matches!(parsed, Parsed::Value(_)),
            };
            (is_settled || !is_long || limit == MAX_LINE_BYTES).then_some((parsed, text, is_long))
        };
        let Some((parsed, text, is_long)) =
            parse_up_to(MAX_WHOLE_LIST_BYTES).or_else(|| parse_up_to(MAX_LINE_BYTES))
        else {
            return Ok(Advance::Waiting);
        };
        let value = Value { nodes: &nodes, source: text };
        let (is_paired, mark) = (self.is_paired, (0, line));
        let mut extractor = Extractor { notation, is_paired, found, mark, grids: 0 };
        let fault = |at, cause| format!("line {} {cause}", line + count_lines(&text[..at]));
        let is_json = self.is_json;
        let is_data = || !is_outside || is_json || holds_grid(value, notation);
        let progress = match parsed {
            Parsed::Value(end) if nodes.len() <= MAX_WHOLE_NODES => {
                let before = extractor.found.len();
                self.check_late_rules(value, line, notation)?;
                self.extract(value, label, &mut extractor);
                let is_read = extractor.found.len() > before || is_data();
                if is_read { Advance::Read(end) } else { Advance::NoData(end) }
            }
            Parsed::Cut if supply == Supply::More && !is_long => Advance::Waiting,
            Parsed::Cut
                if supply == Supply::Stalled
                    && !is_long
                    && !self.is_collection(value, label, &extractor) =>
            {
                Advance::Waiting
            }
            Parsed::Value(_) | Parsed::Cut if is_data() => {
                self.enter(value, label, &mut extractor);
                Advance::Read(value.start() + 1)
            }
            Parsed::Close(at) => match self.entered.pop() {
                Some(open) if closes(open.bracket, text[at]) => Advance::Read(at + 1),
                _ => return Err(fault(at, stray_bracket(text[at]))),
            },
            Parsed::Nothing(0) => Advance::Waiting,
            Parsed::Nothing(start) => Advance::Read(start),
            Parsed::Malformed(at, cause)
                if is_data()
                    || (MAX_DEPTH..first_line(text).1).contains(&at) && text[at] == text[0] =>
            {
                return Err(fault(at, cause));
            }
            Parsed::Code if !is_outside => {
                return Err(format!("line {line} has code among its values"));
            }
            _ => Advance::NoData(1),
        };
        self.nodes = nodes;
        Ok(progress)
    }

    /// Opens a container that is not read whole.
    fn enter(&mut self, value: Value, label: (Role, &[u8]), extractor: &mut Extractor) {
        let notation = extractor.notation;
        let context = self.context(value, label, notation);
        let may_hold = |item: Value| item.kind() != Syntax::Scalar && !is_grid(item, notation);
        let could_be_wanted = extractor.is_wanted(context) || value.children().any(may_hold);
        self.entered.push(Entered {
            statement: context.statement_with(value, None, notation),
            is_map: is_map_of_records(value, notation),
            bracket: value.text()[0],
            line: extractor.line_at(value.source, value.start()),
            role: context.role,
            has_records: could_be_wanted && is_list_of_grids(value, notation),
        });
    }

    /// The brackets that are open.
    pub fn depth(&self) -> usize {
        self.entered.len()
    }

    /// The gaps of the value that it has just read.
    pub fn gaps(&self, model: Model, notation: &Notation) -> Vec<Gap> {
        let is_among_answers = self.entered.last().is_some_and(|open| open.role.is_answer());
        gaps::of(Model { is_full: model.is_full || is_among_answers, ..model }, notation)
    }

    fn context<'a>(
        &'a self,
        value: Value<'a>,
        (role, name): (Role, &'a [u8]),
        notation: &Notation,
    ) -> Context<'a> {
        let Some(open) = self.entered.last() else {
            let is_record = self.is_in_sequence && self.is_json && name.is_empty();
            return Context { is_record, is_listed: false, role, name, statement: None };
        };
        let is_row = is_numbered(value.key());
        let outer = Context {
            is_record: open.has_records,
            is_listed: open.has_records || is_row,
            role: open.role,
            name: &[],
            statement: Some(&open.statement),
        };
        let inner = outer.under(value.key(), &notation.settings);
        let is_like_others = is_row && self.is_in_sequence
            || in_one_series(value.key(), &self.series)
            || open.is_map && has_puzzle_key(value, notation);
        Context { is_record: inner.is_record || is_like_others, ..inner }
    }

    /// Refuses a key that states a rule for puzzles that have been given out without it.
    fn check_late_rules(&self, value: Value, line: u64, notation: &Notation) -> Result<(), String> {
        let is_late = |open: &Entered| !open.statement.has_key(value.key());
        if Topic::of(value.key()).is_some() && self.entered.last().is_some_and(is_late) {
            let mut late = Statement::default();
            state(value, true, notation, &mut late);
            if late.matters(notation) {
                return Err(format!(
                    "the key {} near line {line} may state a rule, but comes too long after its puzzles, \
                     so their answers may be wrong; put it before them, or give `ignore`",
                    excerpt(value.key())
                ));
            }
        }
        Ok(())
    }

    fn extract(&mut self, value: Value, label: (Role, &[u8]), extractor: &mut Extractor) {
        extractor.value(value, self.context(value, label, extractor.notation));
        let (key, has_grid) = (value.key(), extractor.grids > 0);
        if has_grid && is_counted(key) && !is_numbered(key) {
            key.clone_into(&mut self.series);
        }
        self.is_in_sequence =
            (self.entered.is_empty() || is_numbered(key)) && (self.is_in_sequence || has_grid);
    }

    /// Whether an unfinished value is a collection with records to answer, not itself a record.
    fn is_collection(&self, value: Value, label: (Role, &[u8]), extractor: &Extractor) -> bool {
        let is_record = self.context(value, label, extractor.notation).is_record
            || value.kind() == Syntax::Object
                && value
                    .children()
                    .any(|item| is_grid(item, extractor.notation) && !is_counted(item.key()));
        !is_record && holds_grid(value, extractor.notation)
    }
}
