//! Reads free text line by line, and follows each bracket that opens data.

use std::mem::take;
use std::sync::Arc;

use super::blocks::{BlankRows, Blocks, Boundary, Out, Pause, StackedRow};
use super::census::{brackets, may_open_value, text_before};
use super::titles::{Label, Titles, key_and_role, split_key};
use crate::sudoku::read::characters::{
    MAX_LINE_BYTES, first_line, lines, parse_number, place_in, plain, trim, words,
};
use crate::sudoku::read::damage::{diagnose, wrong_row_length};
use crate::sudoku::read::family::Head;
use crate::sudoku::read::field;
use crate::sudoku::read::find::{Pairing, find};
use crate::sudoku::read::labels::{Role, in_one_series};
use crate::sudoku::read::line_kind::{self, DRAWN_BLANKS, Line, NOTHING, RowLayout};
use crate::sudoku::read::mould::{Gap, Model, numbers};
use crate::sudoku::read::notation::{CellCode, Cells, Notation, Row};
use crate::sudoku::read::pairs::{Found, Order};
use crate::sudoku::read::prose;
use crate::sudoku::read::scanner::{Ahead, Grammar, Place, Supply};
use crate::sudoku::read::value::{Document, Progress, stray_bracket};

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

#[derive(Clone)]
pub(super) struct Text {
    notation: Arc<Notation>,
    style: Style,
    pub blocks: Blocks,
    titles: Titles,
    document: Document,
    found: Vec<Found>,
    pause: Pause,
    /// Some rows had nothing but gaps or rulers between them.
    pub has_pauses: bool,
    /// The cells of a row that has each on a line of its own.
    items: Vec<CellCode>,
    /// The text of the first row after a boundary, which may prove to be an id.
    first_row: Vec<u8>,
    /// The text goes on in the line on which a value ended.
    is_after_value: bool,
    has_values: bool,
    /// A bracket that opened no data may still be open.
    is_in_bracket: bool,
    has_begun: bool,
    count_on_top: Option<u64>,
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
        if self.blocks.height() != height && self.blocks.rows.len() == self.notation.side {
            self.ended = Ended::Block;
        }
        self.hand_on(step, found)
    }

    fn finish(&mut self, unread: Ahead, found: &mut Vec<Found>) -> Result<(), String> {
        let outcome = match unread.supply {
            Supply::End => self.end(unread.line),
            _ => self.with_blocks(Blocks::flush),
        };
        self.hand_on(outcome, found)
    }

    fn fork(&self) -> Box<dyn Grammar> {
        Box::new(self.clone())
    }

    fn count_on_top(&self) -> Option<u64> {
        self.count_on_top
    }

    fn context(&self, has_found: bool) -> Option<Place> {
        let (rows, style) = (&self.blocks.rows, &self.style);
        if self.ended != Ended::Block {
            let is_after_record = has_found && self.blocks.height() == 0;
            return is_after_record.then(|| Place::Depth(self.document.depth()));
        }
        let is_framed = style.boundary.is_met_by(rows[0].pause);
        let is_plain = style.blank_rows == BlankRows::Row && !style.has_headings;
        (is_plain && is_framed == (self.blocks.height() == rows.len()))
            .then_some(Place::Block { is_framed })
    }

    fn close(&mut self, found: &mut Vec<Found>) -> Result<(), String> {
        let outcome = self.with_blocks(Blocks::close_whole);
        self.hand_on(outcome, found)
    }

    fn gaps(&self, model: Model) -> Option<Vec<Gap>> {
        /// With so many letters, a line is a title whatever its numbers are.
        const MIN_TITLE_LETTERS: usize = 4;
        let mut gaps = match self.ended {
            Ended::Value => self.document.gaps(model, &self.notation),
            _ => Vec::new(),
        };
        let mut asked =
            self.notation.settings.column.iter().chain(&self.notation.settings.solution_column);
        let numbers_matter = asked.any(|label| label.bytes().any(|byte| byte.is_ascii_digit()));
        for (line, _) in lines(model.text).filter(|_| !numbers_matter) {
            let is_letter =
                |byte: &&u8| byte.is_ascii_alphabetic() && !self.notation.is_cell(**byte);
            let (letters, start) =
                (line.iter().filter(is_letter).count(), place_in(model.text, line).start);
            // Several could be a size or a heading, and one could match the count on top.
            let is_bare = letters == 0 && self.ended != Ended::Value;
            if is_bare && (self.count_on_top.is_some() || numbers(line).count() > 1) {
                continue;
            }
            for place in numbers(line).filter(|place| place.len() < self.notation.min_grid_like()) {
                let is_free =
                    letters >= MIN_TITLE_LETTERS && place.len() <= prose::MAX_NUMBER_DIGITS;
                let length =
                    if is_free { 1..=prose::MAX_NUMBER_DIGITS } else { place.len()..=place.len() };
                let mut gap = Gap::digits(start + place.start..start + place.end, length);
                gap.first.start = if is_bare { b'1' } else { b'0' };
                gaps.push(gap);
            }
        }
        Some(gaps)
    }

    /// A whole row of dashes could be a ruler, and with `+` or `=` in it is one.
    fn is_always_blank(&self, sign: u8, model: &[u8]) -> bool {
        let is_drawn = |(line, _): (&[u8], _)| {
            line.iter().any(u8::is_ascii_digit) && line.iter().any(|byte| b"+=".contains(byte))
        };
        let is_usual = self.style.blanks >> sign & 1 == 1;
        DRAWN_BLANKS >> sign & 1 == 0
            || self.ended == Ended::Value
            || is_usual && !self.style.is_code && !lines(model).any(is_drawn)
    }

    fn pass(&mut self, grids: usize) {
        // Between boundaries, each would have ended the count.
        if self.blocks.height() > 0 {
            self.blocks.spend_elsewhere(grids * self.notation.side);
        }
    }
}

impl Text {
    pub fn new(head: &Head, style: Style) -> Self {
        let (mut blocks, mut titles, mut document) = <(Blocks, Titles, Document)>::default();
        (blocks.blank_rows, blocks.has_headings) = (style.blank_rows, style.has_headings);
        (document.is_json, document.is_paired, titles.is_code) =
            (style.is_json, style.is_paired, style.is_code);
        Self {
            notation: head.notation.clone(),
            found: Vec::new(),
            pause: Pause::default(),
            has_pauses: false,
            items: Vec::new(),
            first_row: Vec::new(),
            is_after_value: false,
            has_values: false,
            is_in_bracket: false,
            has_begun: false,
            count_on_top: None,
            ended: Ended::Line,
            style,
            blocks,
            titles,
            document,
        }
    }

    #[inline(always)]
    fn hand_on<T>(&mut self, outcome: T, found: &mut Vec<Found>) -> T {
        let is_wanted = |seen: &Found| {
            !self.style.has_asked_key || seen.role == Role::Asked || seen.role.is_answer()
        };
        // In a file of pairs, a full grid whose title speaks of a solution is no puzzle.
        for seen in self.found.iter_mut().filter(|seen| seen.role == Role::Sequel) {
            if self.style.is_paired && seen.grid.as_ref().is_ok_and(Cells::is_full) {
                seen.role = Role::Solution;
            }
        }
        if !self.found.is_empty() {
            found.extend(self.found.drain(..).filter(is_wanted));
        }
        outcome
    }

    /// Reads the tidy rows that go on with an unfinished grid, and gives their length. Most lines
    /// are such, and none of the questions of a [`line`](Self::line) arise for them.
    #[inline(always)]
    fn further_rows(&mut self, text: &[u8], mut line: u64) -> Result<usize, String> {
        let (mut at, side, pause) = (0, self.notation.side, Pause::default());
        let is_in_block = self.blocks.height() > 0 && self.pause == pause && self.items.is_empty();
        while is_in_block
            && self.blocks.rows.len() != side
            && let (raw, length) = first_line(&text[at..])
            && text[at..at + length].ends_with(b"\n")
            && let Some(cells) = self.style.rows.tidy_row(raw, &self.notation)
        {
            let (cells, is_blank, has_bars, is_value) = (Ok(cells), false, false, false);
            let row = StackedRow { cells, line, is_blank, has_bars, is_value, pause };
            self.with_blocks(|blocks, out| blocks.push(row, out))?;
            (at, line) = (at + length, line + 1);
        }
        Ok(at)
    }

    /// Reads the line or the value at the start of `text`, and gives its length once it is whole.
    fn line_or_value(&mut self, ahead: Ahead) -> Result<Option<usize>, String> {
        let (Ahead { text, line, supply }, scratch) = (ahead, &mut Vec::new());
        if self.document.open_line().is_some() {
            self.ended = Ended::Value;
            let progress =
                self.document.read(ahead, Default::default(), &self.notation, &mut self.found)?;
            return Ok(if let Progress::Read(length) = progress { Some(length) } else { None });
        }
        let (raw, length) = first_line(text);
        let is_whole = text[length - 1] == b'\n' || supply == Supply::End;
        if !is_whole
            && supply == Supply::More
            && text.len() <= MAX_LINE_BYTES
            && !self.style.is_json
        {
            return Ok(None);
        }
        if !raw.iter().any(|&byte| matches!(byte | 0x20, b'{' | b'}') || byte | 1 == b')') {
            return is_whole
                .then(|| self.line(raw, plain(raw, scratch), line).map(|()| length))
                .transpose();
        }
        let mut from = 0;
        for bracket in brackets(raw) {
            if bracket < from || !may_open_value(raw, bracket, &self.notation) {
                continue;
            }
            let (before, mut found) = (text_before(raw, bracket), Vec::new());
            let label = self.titles.label(before, &self.notation.settings);
            // A call's name is as much a key as a variable's is.
            let role = Role::of_title(before, true, &self.notation.settings);
            let role = if role.is_answer() { role } else { label.role };
            match self.document.read(
                Ahead { text: &text[bracket..], ..ahead },
                (role, &label.name),
                &self.notation,
                &mut found,
            )? {
                Progress::Waiting => return Ok(None),
                Progress::NoData(length) => from = bracket + length,
                Progress::Read(length) => {
                    self.close_for(&label, before)?;
                    self.found.append(&mut found);
                    (self.is_after_value, self.has_values, self.ended) = (true, true, Ended::Value);
                    self.is_in_bracket |= brackets(before).count() > 0;
                    return Ok(Some(bracket + length));
                }
            }
        }
        if is_whole {
            let closing = memchr::memchr3_iter(b']', b'}', b')', raw).count();
            self.is_in_bracket |= brackets(raw).count() > closing;
            if self.has_values && !self.is_in_bracket && matches!(raw.trim_ascii(), [b']' | b'}']) {
                return Err(format!("line {line} {}", stray_bracket(raw.trim_ascii()[0])));
            }
            self.line(raw, plain(raw, scratch), line)?;
        }
        Ok(is_whole.then_some(length))
    }

    fn line(&mut self, raw: &[u8], text: &[u8], line: u64) -> Result<(), String> {
        let (side, kind) = (self.notation.side, self.style.rows.classify(text, &self.notation));
        if take(&mut self.is_after_value) && kind != Line::Puzzle {
            return Ok(());
        } else if !matches!(kind, Line::Item { opens: false, .. }) {
            self.end_items(line)?;
        }
        let is_inside = self.pause == Pause::default() && !self.blocks.is_between_grids(side);
        // As `9 9`, `9x9` or `3 3` is.
        let is_size = || {
            let numbers: Option<Vec<_>> = words(text)
                .flat_map(|word| word.split(|&byte| byte == b'x'))
                .filter(|part| !part.is_empty())
                .map(parse_number)
                .collect();
            let side = side as u64;
            matches!(numbers.as_deref(), Some(&[a, b]) if [a, b] == [side; 2] || a.checked_mul(b) == Some(side))
        };
        let row = |cells, is_blank| StackedRow {
            cells,
            line,
            is_blank,
            has_bars: text.len() > side && text.contains(&b'|'),
            is_value: false,
            pause: Pause::default(),
        };
        match kind {
            Line::Row { cells, .. } => self.row(row(Ok(cells), false), raw, &[])?,
            Line::BadRow(_) | Line::Number(_) | Line::Verdict | Line::Blanks { .. }
                if self.style.is_code && !is_inside =>
            {
                self.title(raw, line);
            }
            Line::BadRow(_) if !is_inside && is_size() => self.pause.text = true,
            Line::BadRow(cause) => self.row(row(Err(cause), false), raw, &[])?,
            Line::Blanks { blank } if self.style.blanks >> blank & 1 == 1 => {
                let blank = self.notation.entry(&[]).unwrap_or_default();
                self.row(row(Ok([blank; _]), true), raw, &[])?;
            }
            // Where dashes are a row or a separator, one fewer are one of them cut short.
            Line::Ruler { .. }
                if text.len() + 1 == side
                    && text.iter().all(|&byte| byte == b'-')
                    && self.expects_dashes() =>
            {
                self.row(row(Err(wrong_row_length(text.len(), &self.notation)), true), raw, &[])?;
            }
            Line::Gap | Line::Blanks { blank: NOTHING } if !text.contains(&b'|') => {
                self.pause.gaps = self.pause.gaps.saturating_add(1)
            }
            Line::Gap | Line::Blanks { .. } | Line::Ruler { .. } => {
                self.pause.rulers = self.pause.rulers.saturating_add(1);
                self.pause.heavy_ruler |= kind == Line::Ruler { heavy: true };
            }
            // Between separators, text is no boundary.
            Line::Comment if self.blocks.is_inside_separated(side) => {}
            Line::Title
                if self.blocks.is_inside_separated(side)
                    && !in_one_series(trim(raw), &self.titles.last_name) =>
            {
                self.row(row(Err(diagnose(trim(text), &self.notation)), false), raw, &[])?;
            }
            Line::Comment => {
                self.titles.comment(raw, &self.notation.settings);
                self.pause.text = true;
            }
            Line::Remark => self.pause.text = true,
            Line::Number(_) if is_inside => self.row(
                row(Err(wrong_row_length(trim(text).len(), &self.notation)), false),
                raw,
                &[],
            )?,
            Line::Number(count) if !self.has_begun && self.count_on_top.is_none() => {
                self.count_on_top = Some(count)
            }
            Line::Number(number) => {
                // The number on top was the first of these titles, or a size above each grid.
                self.count_on_top
                    .take_if(|count| self.has_begun && (*count == 1 || *count == number));
                self.title(raw, line);
            }
            Line::Title => {
                let value = split_key(text).map(|(_, value)| value);
                match value.and_then(|value| line_kind::grouped(value, &self.notation)) {
                    Some(Line::Row { cells, .. })
                        if key_and_role(text, &self.notation.settings).1 != Role::Id =>
                    {
                        self.pause.text = true;
                        self.row(
                            StackedRow { is_value: true, ..row(Ok(cells), false) },
                            raw,
                            text,
                        )?;
                    }
                    _ => self.title(raw, line),
                }
            }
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
        self.titles.title(raw, line, &self.notation.settings);
        self.pause.text = true;
    }

    fn expects_dashes(&self) -> bool {
        self.style.blanks >> b'-' & 1 == 1
            && (self.style.blank_rows != BlankRows::Row
                || !self.blocks.is_between_grids(self.notation.side))
    }

    /// Makes a row of the cells that had a line each, above `line`. A few alone are some other list.
    #[inline(always)]
    fn end_items(&mut self, line: u64) -> Result<(), String> {
        if self.items.is_empty() { Ok(()) } else { self.row_of_items(line) }
    }

    fn row_of_items(&mut self, line: u64) -> Result<(), String> {
        let (count, side) = (self.items.len(), self.notation.side);
        let mut cells = Row::default();
        cells.iter_mut().zip(self.items.drain(..)).for_each(|(cell, item)| *cell = item);
        let cells = Some(cells).filter(|_| count == side);
        if cells.is_none() && count + 1 < side && (self.blocks.height() == 0 || self.pause.text) {
            return Ok(());
        }
        let cells = cells.ok_or_else(|| {
            format!("starts a row that {}", wrong_row_length(count, &self.notation))
        });
        let (line, pause) = (line - count as u64, Pause::default());
        self.row(
            StackedRow { cells, line, is_blank: false, has_bars: false, is_value: false, pause },
            &[],
            &[],
        )
    }

    /// Adds a row, whose line is `raw`, with this text `before` it.
    #[inline]
    fn row(&mut self, mut row: StackedRow, raw: &[u8], before: &[u8]) -> Result<(), String> {
        let pause = take(&mut self.pause);
        row.pause = pause;
        self.has_pauses |= !pause.text && pause != Pause::default();
        if self.blocks.height() == 0 || self.style.boundary.is_met_by(pause) {
            let (label, is_top) =
                (self.titles.label(before, &self.notation.settings), !self.has_begun);
            let is_separator = row.is_blank
                && self.style.blank_rows == BlankRows::Around
                && (is_top || label.line.is_some());
            self.with_blocks(|blocks, out| blocks.close(false, out))?;
            self.settle_titles(&label, before);
            self.with_blocks(|blocks, out| blocks.begin(label, out));
            raw.clone_into(&mut self.first_row);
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
            self.with_blocks(Blocks::give_up_short);
            self.blocks.label.name.clone_from(&self.first_row);
        }
        self.with_blocks(move |blocks, out| blocks.push(row, out))
    }

    /// A record on one line: a whole puzzle, or a verdict in the place of one.
    fn lone_record(&mut self, is_verdict: bool, text: &[u8], line: u64) -> Result<(), String> {
        if is_verdict && self.blocks.height() > 0 && self.pause == Pause::default() {
            if self.blocks.height() == 1 && self.blocks.rows.pop().is_some() {
                self.titles.title(&self.first_row, line, &self.notation.settings);
            } else if !text.starts_with(b"unreadable") {
                self.pause.text = true;
                return Ok(());
            }
        }
        let notation = self.notation.clone();
        let (seen, before) = match find(text, Pairing::Alone, &notation) {
            Ok(found) if !is_verdict => {
                let solution = (!found.partner.is_empty())
                    .then(|| field::answer(found.partner, false, &notation));
                (Found { solution, ..Found::new(line, Ok(found.puzzle)) }, found.before)
            }
            found => {
                let cause = found.err().unwrap_or_else(|| diagnose(text, &notation));
                let key = text.iter().position(|byte| b":=".contains(byte)).filter(|_| !is_verdict);
                (Found::fault(line, &cause), key.map_or(&[][..], |end| &text[..=end]))
            }
        };
        let label = self.titles.label(before, &self.notation.settings);
        self.close_for(&label, before)?;
        let is_absent = is_verdict && label.role.is_answer() && !label.role.requires_answers();
        let solution = seen.solution.clone().or(is_absent.then(Default::default));
        self.found.push(label.on(Found { solution, ..seen }));
        Ok(())
    }

    /// Ends whatever stands above a record that is no block.
    fn close_for(&mut self, label: &Label, before: &[u8]) -> Result<(), String> {
        self.with_blocks(|blocks, out| {
            blocks.close(false, out).map(|()| blocks.give_up_short(out))
        })?;
        self.settle_titles(label, before);
        self.pause = Pause::default();
        Ok(())
    }

    fn settle_titles(&mut self, label: &Label, before: &[u8]) {
        let (key, mut lost) = (key_and_role(before, &self.notation.settings).0, Vec::new());
        self.titles.settle((label, key), &self.notation, &mut lost);
        if !lost.is_empty() {
            self.with_blocks(Blocks::give_up_short);
            self.found.append(&mut lost);
        }
        self.has_begun = true;
    }

    fn end(&mut self, line: u64) -> Result<(), String> {
        if let Some(line) = self.document.open_line() {
            return Err(format!(
                "the value that starts on line {line} never ends: the file was cut short, or has lost a bracket"
            ));
        }
        self.end_items(line + 1)?;
        self.with_blocks(|blocks, out| blocks.close(true, out))?;
        self.close_for(&Label::default(), &[])
    }

    #[inline]
    fn with_blocks<T>(&mut self, work: impl FnOnce(&mut Blocks, &mut Out) -> T) -> T {
        work(&mut self.blocks, &mut Out { notation: &self.notation, found: &mut self.found })
    }
}
