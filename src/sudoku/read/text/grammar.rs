//! Reads free text line by line, and hands each line to the blocks, the titles or the values.

use std::mem::take;

use super::blocks::{BlankRows, Blocks, Boundary, Out, Pause, StackedRow};
use super::gaps;
use super::titles::{Label, Titles, key_and_role, split_key};
use super::values::{Opening, Values};
use crate::sudoku::read::cells::Cells;
use crate::sudoku::read::characters::{
    MAX_LINE_BYTES, first_line, lines, parse_number, plain, trim, words,
};
use crate::sudoku::read::damage::{diagnose, wrong_row_length};
use crate::sudoku::read::family::Head;
use crate::sudoku::read::field;
use crate::sudoku::read::find::{Pairing, find};
use crate::sudoku::read::found::Found;
use crate::sudoku::read::labels::{Role, in_one_series};
use crate::sudoku::read::line_kind::{self, DRAWN_BLANKS, Line, NOTHING};
use crate::sudoku::read::mould::{Gap, Model};
use crate::sudoku::read::notation::{CellCode, Row};
use crate::sudoku::read::pairs::Order;
use crate::sudoku::read::row_layout::RowLayout;
use crate::sudoku::read::scanner::{Ahead, Framing, Grammar, Place, Supply};
use crate::sudoku::read::value::Advance;

/// How a file is written, as its head shows.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub rows: RowLayout,
    /// The characters that the rows use for blanks, as bits. A blank line of any other is a ruler.
    pub blanks: u128,
    pub boundary: Boundary,
    pub blank_rows: BlankRows,
    pub has_headings: bool,
    pub order: Order,
    pub is_paired: bool,
    pub is_code: bool,
    pub is_json: bool,
    pub has_asked_key: bool,
}

impl Style {
    pub fn is_blank(&self, sign: u8) -> bool {
        self.blanks >> sign & 1 == 1
    }
}

#[derive(Clone)]
pub(super) struct Text {
    style: Style,
    blocks: Blocks,
    titles: Titles,
    values: Values,
    /// The cells of a row that has each on a line of its own.
    items: Vec<CellCode>,
    out: Out,
    /// What the last step has brought to an end.
    ended: Ended,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ended {
    Line,
    Value,
    Block,
}

impl Grammar for Text {
    fn step(&mut self, ahead: Ahead, found: &mut Vec<Found>) -> Result<Option<usize>, String> {
        let height = self.blocks.height();
        self.ended = Ended::Line;
        let step = match self.further_rows(ahead.text, ahead.line) {
            Ok(0) => self.line_or_value(ahead),
            rows => rows.map(Some),
        };
        if self.blocks.height() != height && self.blocks.rows.len() == self.out.notation.side {
            self.ended = Ended::Block;
        }
        self.hand_on(found);
        step
    }

    fn finish(&mut self, unread: Ahead, found: &mut Vec<Found>) -> Result<(), String> {
        let outcome = match unread.supply {
            Supply::End => self.end(unread.line),
            _ => self.blocks.flush(&mut self.out),
        };
        self.hand_on(found);
        outcome
    }

    fn fork(&self) -> Box<dyn Grammar> {
        Box::new(self.clone())
    }

    fn count_on_top(&self) -> Option<u64> {
        self.titles.count_on_top
    }

    fn framing(&self) -> Framing {
        self.blocks.framing
    }

    fn context(&self, has_found: bool) -> Option<Place> {
        let (rows, style) = (&self.blocks.rows, &self.style);
        if self.ended != Ended::Block {
            let is_after_record = has_found && self.blocks.height() == 0;
            return is_after_record.then(|| Place::Depth(self.values.document.depth()));
        }
        let is_framed = style.boundary.is_met_by(rows[0].pause);
        let is_plain = style.blank_rows == BlankRows::Row && !style.has_headings;
        (is_plain && is_framed == (self.blocks.height() == rows.len()))
            .then_some(Place::Block { is_framed })
    }

    fn close(&mut self, found: &mut Vec<Found>) -> Result<(), String> {
        let outcome = self.blocks.close_whole(&mut self.out);
        self.hand_on(found);
        outcome
    }

    fn gaps(&self, model: Model) -> Option<Vec<Gap>> {
        let (notation, is_value) = (&self.out.notation, self.ended == Ended::Value);
        let mut all = if is_value { self.values.document.gaps(model, notation) } else { vec![] };
        all.extend(gaps::of(model.text, is_value, self.count_on_top().is_some(), notation));
        Some(all)
    }

    /// A whole row of dashes could be a ruler, and with `+` or `=` in it is one.
    fn is_always_blank(&self, sign: u8, model: &[u8]) -> bool {
        let is_drawn = |(line, _): (&[u8], _)| {
            line.iter().any(u8::is_ascii_digit) && line.iter().any(|byte| b"+=".contains(byte))
        };
        DRAWN_BLANKS >> sign & 1 == 0
            || self.ended == Ended::Value
            || self.style.is_blank(sign) && !self.style.is_code && !lines(model).any(is_drawn)
    }

    fn pass(&mut self, grids: usize) {
        // Between boundaries, each would have ended the count.
        if self.blocks.height() > 0 {
            self.blocks.spend_elsewhere(grids * self.out.notation.side);
        }
    }
}

impl Text {
    pub fn new(head: &Head, style: Style) -> Self {
        let (mut blocks, mut titles, mut values) = <(Blocks, Titles, Values)>::default();
        (blocks.blank_rows, blocks.has_headings) = (style.blank_rows, style.has_headings);
        (values.document.is_json, values.document.is_paired) = (style.is_json, style.is_paired);
        titles.is_code = style.is_code;
        let out = Out { notation: head.notation.clone(), found: Vec::new() };
        Self { style, blocks, titles, values, items: Vec::new(), out, ended: Ended::Line }
    }

    #[inline(always)]
    fn hand_on(&mut self, found: &mut Vec<Found>) {
        if self.out.found.is_empty() {
            return;
        }
        for mut seen in self.out.found.drain(..) {
            // In a file of pairs, a full grid whose title speaks of a solution is no puzzle.
            let may_answer = self.style.is_paired && seen.role == Role::Sequel;
            if may_answer && seen.grid.as_ref().is_ok_and(Cells::is_full) {
                seen.role = Role::Solution;
            }
            if !self.style.has_asked_key || seen.role == Role::Asked || seen.role.is_answer() {
                found.push(seen);
            }
        }
    }

    /// Reads the tidy rows that go on with an unfinished grid, and gives their length. Most lines
    /// are such, and none of the questions of a [`line`](Self::line) arise for them.
    #[inline(always)]
    fn further_rows(&mut self, text: &[u8], mut line: u64) -> Result<usize, String> {
        let (mut at, blocks) = (0, &mut self.blocks);
        let is_in_block = blocks.height() > 0 && blocks.pause.is_none() && self.items.is_empty();
        while is_in_block
            && blocks.rows.len() != self.out.notation.side
            && let (raw, length) = first_line(&text[at..])
            && text[at..at + length].ends_with(b"\n")
            && let Some(cells) = self.style.rows.tidy_row(raw, &self.out.notation)
        {
            blocks.push(StackedRow::new(Ok(cells), line), &mut self.out)?;
            (at, line) = (at + length, line + 1);
        }
        Ok(at)
    }

    /// Reads the line or the value at the start of `text`, and gives its length once it is whole.
    fn line_or_value(&mut self, ahead: Ahead) -> Result<Option<usize>, String> {
        let (Ahead { text, line, supply }, Out { notation, found }) = (ahead, &mut self.out);
        if self.values.document.open_line().is_some() {
            self.ended = Ended::Value;
            let progress = self.values.document.read(ahead, Default::default(), notation, found)?;
            return Ok(if let Advance::Read(length) = progress { Some(length) } else { None });
        }
        let (raw, length) = first_line(text);
        let is_whole = text[length - 1] == b'\n' || supply == Supply::End;
        let can_wait = supply == Supply::More && text.len() <= MAX_LINE_BYTES;
        if !is_whole && can_wait && !self.style.is_json {
            return Ok(None);
        } else if raw.iter().any(|&byte| matches!(byte | 0x20, b'{' | b'}') || byte | 1 == b')') {
            match self.values.open(raw, ahead, &self.titles, notation)? {
                Opening::Value { before, label, mut found, length } => {
                    self.close_for(&label, before)?;
                    self.out.found.append(&mut found);
                    self.ended = Ended::Value;
                    return Ok(Some(length));
                }
                Opening::NoData if is_whole => self.values.pass(raw, line)?,
                _ => return Ok(None),
            }
        }
        is_whole
            .then(|| self.line(raw, plain(raw, &mut Vec::new()), line).map(|()| length))
            .transpose()
    }

    /// Reads a whole line, which is `text` once it is plain.
    fn line(&mut self, raw: &[u8], text: &[u8], line: u64) -> Result<(), String> {
        let (rows, notation) = (self.style.rows, &self.out.notation);
        let kind = match rows.tidy_row(text, notation) {
            Some(cells) => Line::Row { cells, blank: None },
            None => rows.classify(text, notation),
        };
        if take(&mut self.values.is_just_after) && kind != Line::Puzzle {
            return Ok(());
        } else if !matches!(kind, Line::Item { opens: false, .. }) {
            self.end_items(line)?;
        }
        let is_code = self.style.is_code && !self.blocks.is_inside(self.out.notation.side);
        if is_code
            && matches!(
                kind,
                Line::BadRow(_) | Line::Number(_) | Line::Verdict | Line::Blanks { .. }
            )
        {
            self.title(raw, line);
            return Ok(());
        }
        match self.as_row(&kind, raw, text, line) {
            Some(row) => self.row(row, raw, text),
            None => self.other_line(kind, raw, text, line),
        }
    }

    /// The row that a line of this `kind` is here, intact or not.
    #[inline(always)]
    fn as_row(&self, kind: &Line, raw: &[u8], text: &[u8], line: u64) -> Option<StackedRow> {
        let (notation, blocks, side) = (&*self.out.notation, &self.blocks, self.out.notation.side);
        let has_bars = text.len() > side && text.contains(&b'|');
        let row = |cells| StackedRow { has_bars, ..StackedRow::new(cells, line) };
        let blank_row = |cells| StackedRow { is_blank: true, ..row(cells) };
        let cut_short = || Err(wrong_row_length(trim(text).len(), notation));
        Some(match *kind {
            Line::Row { cells, .. } => row(Ok(cells)),
            Line::BadRow(ref cause) if blocks.is_inside(side) || !is_size(text, side as u64) => {
                row(Err(cause.clone()))
            }
            Line::Blanks { blank } if self.style.is_blank(blank) => {
                blank_row(Ok([notation.entry(&[]).unwrap_or_default(); _]))
            }
            // Where dashes are a row or a separator, one fewer are one of them cut short.
            Line::Ruler { .. } if text.len() + 1 == side && self.takes_dashes(text) => {
                blank_row(cut_short())
            }
            Line::Number(_) if blocks.is_inside(side) => row(cut_short()),
            // Between separators, text is no boundary.
            Line::Title
                if blocks.is_inside_separated(side)
                    && !in_one_series(trim(raw), &self.titles.last_name) =>
            {
                row(Err(diagnose(trim(text), notation)))
            }
            Line::Title => match line_kind::grouped(split_key(text)?.1, notation)? {
                Line::Row { cells, .. } if key_and_role(text, &notation.settings).1 != Role::Id => {
                    StackedRow { is_value: true, ..row(Ok(cells)) }
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Whether `text` is all dashes, and a row or a separator of those could stand here.
    fn takes_dashes(&self, text: &[u8]) -> bool {
        let is_inside = !self.blocks.is_between_grids(self.out.notation.side);
        let is_expected = is_inside || self.style.blank_rows != BlankRows::Row;
        is_expected && self.style.is_blank(b'-') && text.iter().all(|&byte| byte == b'-')
    }

    /// Reads a line that is no row here.
    fn other_line(&mut self, kind: Line, raw: &[u8], text: &[u8], line: u64) -> Result<(), String> {
        let side = self.out.notation.side;
        let is_passed = kind == Line::Comment && self.blocks.is_inside_separated(side);
        let pause = &mut self.blocks.pause;
        match kind {
            Line::Gap | Line::Blanks { blank: NOTHING } if !text.contains(&b'|') => {
                pause.gaps = pause.gaps.saturating_add(1)
            }
            Line::Gap | Line::Blanks { .. } | Line::Ruler { .. } => {
                pause.rulers = pause.rulers.saturating_add(1);
                pause.heavy_ruler |= kind == Line::Ruler { heavy: true };
            }
            Line::Comment if is_passed => {}
            Line::Comment => {
                self.titles.comment(raw, &self.out.notation.settings);
                pause.text = true;
            }
            Line::Remark | Line::BadRow(_) | Line::Row { .. } => pause.text = true,
            Line::Number(number) if self.titles.takes_count(number) => {}
            Line::Number(_) | Line::Title => self.title(raw, line),
            Line::Item { cell, .. } => {
                self.items.push(cell);
                if self.items.len() == side {
                    self.end_items(line + 1)?;
                }
            }
            Line::Verdict | Line::Puzzle => self.lone_record(kind == Line::Verdict, text, line)?,
        }
        Ok(())
    }

    fn title(&mut self, raw: &[u8], line: u64) {
        self.titles.title(raw, line, &self.out.notation.settings);
        self.blocks.pause.text = true;
    }

    /// Makes a row of the cells that had a line each, above `line`. A few alone are some other list.
    fn end_items(&mut self, line: u64) -> Result<(), String> {
        let (count, notation) = (self.items.len(), &self.out.notation);
        let is_apart = self.blocks.height() == 0 || self.blocks.pause.text;
        if count == 0 || count + 1 < notation.side && is_apart {
            self.items.clear();
            return Ok(());
        }
        let mut cells = Row::default();
        cells.iter_mut().zip(self.items.drain(..)).for_each(|(cell, item)| *cell = item);
        let cause = || format!("starts a row that {}", wrong_row_length(count, notation));
        let cells = (count == notation.side).then_some(cells).ok_or_else(cause);
        self.row(StackedRow::new(cells, line - count as u64), &[], &[])
    }

    /// Adds a row, whose line is `raw`, and `text` once it is plain.
    #[inline]
    fn row(&mut self, mut row: StackedRow, raw: &[u8], text: &[u8]) -> Result<(), String> {
        row.pause = take(&mut self.blocks.pause);
        row.pause.text |= row.is_value;
        self.blocks.framing.has_pauses |= !row.pause.text && !row.pause.is_none();
        if self.blocks.height() == 0 || self.style.boundary.is_met_by(row.pause) {
            let before = if row.is_value { text } else { &[] };
            let label = self.titles.label(before, &self.out.notation.settings);
            let is_separator = row.is_blank
                && self.style.blank_rows == BlankRows::Around
                && (!self.titles.has_begun || label.line.is_some());
            self.blocks.close(false, &mut self.out)?;
            self.settle_titles(&label, before);
            self.blocks.begin(label, &mut self.out);
            raw.clone_into(&mut self.blocks.first_row);
            if is_separator {
                // It stands for no row, but the grid has begun.
                self.blocks.spend_elsewhere(1);
                return Ok(());
            }
        } else if row.has_bars
            && self.blocks.height() == 1
            && self.blocks.rows.pop_if(|first| !first.has_bars).is_some()
        {
            // The one row without bars was an id.
            self.blocks.give_up_short(&mut self.out);
            self.blocks.label.name.clone_from(&self.blocks.first_row);
        }
        self.blocks.push(row, &mut self.out)
    }

    /// A record on one line: a whole puzzle, or a verdict in the place of one.
    fn lone_record(&mut self, is_verdict: bool, text: &[u8], line: u64) -> Result<(), String> {
        let (notation, blocks) = (&*self.out.notation, &mut self.blocks);
        if is_verdict && blocks.height() > 0 && blocks.pause.is_none() {
            if blocks.height() == 1 && blocks.rows.pop().is_some() {
                self.titles.title(&blocks.first_row, line, &notation.settings);
            } else if !text.starts_with(b"unreadable") {
                blocks.pause.text = true;
                return Ok(());
            }
        }
        let (mut seen, before) = match find(text, Pairing::Alone, notation) {
            Ok(found) if !is_verdict => {
                let solution = (!found.partner.is_empty())
                    .then(|| field::answer(found.partner, false, notation));
                (Found { solution, ..Found::new(line, Ok(found.puzzle)) }, found.before)
            }
            found => {
                let cause = found.err().unwrap_or_else(|| diagnose(text, notation));
                let key = text.iter().position(|byte| b":=".contains(byte)).filter(|_| !is_verdict);
                (Found::fault(line, &cause), key.map_or(&[][..], |end| &text[..=end]))
            }
        };
        let label = self.titles.label(before, &notation.settings);
        self.close_for(&label, before)?;
        if is_verdict && label.role.is_answer() && !label.role.requires_answers() {
            seen.solution.get_or_insert_default();
        }
        self.out.found.push(label.on(seen));
        Ok(())
    }

    /// Ends whatever stands above a record that is no block.
    fn close_for(&mut self, label: &Label, before: &[u8]) -> Result<(), String> {
        self.blocks.close(false, &mut self.out)?;
        self.blocks.give_up_short(&mut self.out);
        self.settle_titles(label, before);
        self.blocks.pause = Pause::default();
        Ok(())
    }

    fn settle_titles(&mut self, label: &Label, before: &[u8]) {
        let (key, mut lost) = (key_and_role(before, &self.out.notation.settings).0, Vec::new());
        self.titles.settle((label, key), &self.out.notation, &mut lost);
        if !lost.is_empty() {
            self.blocks.give_up_short(&mut self.out);
            self.out.found.append(&mut lost);
        }
    }

    fn end(&mut self, line: u64) -> Result<(), String> {
        if let Some(line) = self.values.document.open_line() {
            return Err(format!(
                "the value that starts on line {line} never ends: the file was cut short, or has lost a bracket"
            ));
        }
        self.end_items(line + 1)?;
        self.blocks.close(true, &mut self.out)?;
        self.close_for(&Label::default(), &[])
    }
}

/// Whether `text` gives a grid's size, as `9 9`, `9x9` or `3 3` does.
fn is_size(text: &[u8], side: u64) -> bool {
    let parts = words(text).flat_map(|word| word.split(|&byte| byte == b'x'));
    let mut numbers = parts.filter(|part| !part.is_empty()).map(parse_number);
    match [(); 3].map(|()| numbers.next()) {
        [Some(Some(a)), Some(Some(b)), None] => {
            [a, b] == [side; 2] || a.checked_mul(b) == Some(side)
        }
        _ => false,
    }
}
