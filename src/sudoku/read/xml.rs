//! XML, cut by quick-xml: OpenSudoku's `<game data="…"/>`, or grids under any other names.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::{memchr, memmem};
use quick_xml::Reader;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};

use super::cells::Cells;
use super::characters::{count, first_line, lines, place_in, plain, words};
use super::family::{Head, Reading};
use super::field::{grid_in, is_grid_like};
use super::found::Found;
use super::labels::{Role, Topic};
use super::mould::{Gap, Model, numbers};
use super::notation::Notation;
use super::pairs::Order;
use super::prose;
use super::scanner::{Ahead, Grammar, Place, Supply};
use super::shares::is_half;

/// Whether `head` starts with a declaration or a game, or with a root that has grids in its tags. A
/// forum's tags around plain text are no XML.
pub(super) fn is_xml(head: &Head) -> bool {
    let text = head.text.trim_ascii_start();
    let starts = |tag: &str| text.starts_with(tag.as_bytes());
    let has_root = || {
        let root = first_line(text).0.trim_ascii();
        let is_tagged_grid = |(line, _): (&[u8], _)| {
            line.trim_ascii_start().starts_with(b"<") && head.notation.has_grid_like(line)
        };
        matches!(root, [b'<', name, .., b'>'] if name.is_ascii_alphabetic())
            && count(root, b'<') == 1
            && !prose::is_empty(root)
            && lines(text).skip(1).any(is_tagged_grid)
    };
    let has_on_top = |sign: &str| memmem::find(first_line(text).0, sign.as_bytes()).is_some();
    ["<?xml", "<opensudoku", "<game "].into_iter().any(starts)
        || starts("<!--") && memmem::find(text, b"<game").is_some()
        || starts("<") && (has_root() || has_on_top("&#") || has_on_top("\"/>"))
}

pub(super) fn reading(head: &Head) -> Reading {
    let grammar = Xml { notation: head.notation.clone(), root: None, element: Vec::new() };
    Reading::scanned(grammar, Order::After)
}

#[derive(Clone)]
struct Xml {
    notation: Arc<Notation>,
    /// The outermost element, while it is open.
    root: Option<Vec<u8>>,
    /// The element that the last tag opened.
    element: Vec<u8>,
}

impl Grammar for Xml {
    fn step(&mut self, ahead: Ahead, found: &mut Vec<Found>) -> Result<Option<usize>, String> {
        Ok(self.read(ahead, found).map(|length| match ahead.text[length..].trim_ascii_start() {
            // White space before a tag needs no step of its own.
            rest @ [b'<', ..] => place_in(ahead.text, rest).start,
            _ => length,
        }))
    }

    fn finish(&mut self, unread: Ahead, _: &mut Vec<Found>) -> Result<(), String> {
        if unread.supply == Supply::End && (self.root.is_some() || !unread.text.is_empty()) {
            return Err("the XML ends before its last tag, so the file was cut short".into());
        }
        Ok(())
    }

    fn fork(&self) -> Box<dyn Grammar> {
        Box::new(self.clone())
    }

    fn context(&self, has_found: bool) -> Option<Place> {
        (has_found && self.root.is_some()).then_some(Place::Depth(1))
    }

    /// Short values of attributes, and numbers that are too short for a row.
    fn gaps(&self, Model { text, .. }: Model) -> Option<Vec<Gap>> {
        let value = |value| Gap::short(place_in(text, value), b"\"'<>&", &self.notation);
        let states = |value: &&[u8]| {
            words(&text[..place_in(text, value).start]).last().and_then(Topic::of).is_some()
        };
        let values = text.split(|&byte| byte == b'"').skip(1).step_by(2);
        let values = values.filter(|value| !states(value)).map(value);
        let number = |place| Gap::digits(place, 1..=prose::MAX_NUMBER_DIGITS);
        Some(values.chain(numbers(text).map(number)).collect())
    }
}

impl Xml {
    /// Reads the tag or the text at the start of `text` once it is whole, and gives its length.
    fn read(&mut self, ahead: Ahead, found: &mut Vec<Found>) -> Option<usize> {
        let Ahead { text, line, supply } = ahead;
        let next_tag = memchr(b'<', text.get(1..)?).map(|at| at + 1);
        if text[0] != b'<' {
            // Outside the document there may be any number of lines, and no more tags.
            let lone_line = memchr(b'\n', text).filter(|_| self.root.is_none()).map(|end| end + 1);
            let length = next_tag.into_iter().chain(lone_line).min();
            let length = length.or((supply == Supply::End).then_some(text.len()))?;
            self.text(&unescaped(&text[..length]), line, found);
            return Some(length);
        }
        // No tag holds a `<`, so one that is broken costs only its own record.
        let is_tag = !matches!(text, [_, b'!' | b'?', ..]);
        let mut reader =
            Reader::from_reader(&text[..next_tag.filter(|_| is_tag).unwrap_or(text.len())]);
        reader.config_mut().allow_unmatched_ends = true;
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                self.tag(&tag, line, found);
                tag.name().0.clone_into(&mut self.element);
                self.root.get_or_insert_with(|| self.element.clone());
            }
            Ok(Event::Empty(tag)) => self.tag(&tag, line, found),
            Ok(Event::End(tag)) => {
                self.element.clear();
                self.root.take_if(|root| root == tag.name().0);
            }
            Ok(Event::CData(data)) => self.text(&data, line, found),
            Ok(_) => {}
            Err(_) => {
                let length = next_tag.filter(|_| is_tag)?;
                if text.starts_with(b"<game") || self.notation.has_grid_like(&text[..length]) {
                    found.push(Found::fault(line, "has a broken tag"));
                }
                return Some(length);
            }
        }
        Some(reader.buffer_position() as usize)
    }

    fn tag(&self, tag: &BytesStart, line: u64, found: &mut Vec<Found>) {
        let mut attributes = tag.html_attributes();
        let attributes = attributes.with_checks(false).flatten();
        let is_data = |one: &Attribute| matches!(one.key.0, b"data" | b"cells_data");
        let has_data =
            || tag.html_attributes().with_checks(false).flatten().any(|one| is_data(&one));
        if tag.name().0 != b"game" || !self.is_open_sudoku() && !has_data() {
            for Attribute { key, value } in attributes {
                let value = unescaped(&value);
                if is_grid_like(&value, &self.notation) {
                    found.push(self.labelled(grid_in(&value, &self.notation), key.0, line));
                }
            }
            return;
        }
        let mut data = attributes.filter(is_data);
        let grid = match (data.next(), data.next()) {
            (Some(data), None) if data.value.starts_with(b"version:") => {
                saved_game(&unescaped(&data.value), &self.notation)
                    .ok_or("has a saved game that is damaged".into())
            }
            (Some(data), None) => grid_in(&unescaped(&data.value), &self.notation),
            (None, _) => Err("has a <game> without a whole data attribute".into()),
            _ => Err("has two games in one tag".into()),
        };
        found.push(self.labelled(grid, &[], line));
    }

    fn is_open_sudoku(&self) -> bool {
        self.root.as_ref().is_none_or(|root| root.starts_with(b"opensudoku"))
    }

    fn text(&self, text: &[u8], line: u64, found: &mut Vec<Found>) {
        // OpenSudoku's own elements hold descriptions and links.
        let is_field = self.is_open_sudoku()
            && !matches!(&self.element[..], b"" | b"folder" | [b'o', b'p', b'e', b'n', ..]);
        if is_field || text.trim_ascii().is_empty() {
            return;
        }
        if self.root.is_some() && !self.is_open_sudoku() {
            let (grid, notation) = (grid_in(text, &self.notation), &self.notation);
            // Rows show no grid one by one, so damage among them is looked for in the whole.
            let was_grid = || {
                let (cells, all) = (notation.count_cells(text), words(text).flatten().count());
                Role::of(&self.element, &self.notation.settings) >= Role::Puzzle
                    || is_half(cells, notation.len) && cells + notation.side > all
            };
            if grid.is_ok() || !notation.has_grid_like(text) && was_grid() {
                return found.push(self.labelled(grid, &self.element, line));
            }
        }
        let is_prose = |text| {
            let text = plain(text, &mut Vec::new()).to_vec();
            prose::is_skipped(&text, &self.notation) || prose::is_title(&text, &self.notation)
        };
        for (line, (text, _)) in (line..).zip(lines(text)) {
            if self.root.is_some() && memmem::find(text, b"data=").is_some() {
                found.push(Found::fault(line, "has a broken <game> tag"));
            } else if is_grid_like(text, &self.notation) || self.root.is_none() && !is_prose(text) {
                found.push(self.labelled(grid_in(text, &self.notation), &self.element, line));
            }
        }
    }

    #[inline(always)]
    fn labelled(&self, grid: Result<Cells, String>, label: &[u8], line: u64) -> Found {
        Found { role: Role::of(label, &self.notation.settings), ..Found::grid_or_fault(line, grid) }
    }
}

/// `text` with its references, such as `&#10;`, undone.
fn unescaped(text: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(text).map(quick_xml::escape::unescape) {
        Ok(Ok(Cow::Owned(own))) => own.into_bytes().into(),
        _ => text.into(),
    }
}

/// The clues of a game in progress. After `version: 3` and a line break, each cell is its digit, its
/// marks, and whether the player may change it, with a bar after each.
fn saved_game(data: &[u8], notation: &Notation) -> Option<Cells> {
    let (version, cells) = data.strip_prefix(b"version: ")?.split_first()?;
    let width = match version {
        b'1'..=b'3' => 3,
        b'4' => 4,
        b'5' => 5,
        _ => return None,
    };
    let fields = cells.trim_ascii().split(|&byte| byte == b'|').filter(|field| !field.is_empty());
    let fields: Vec<_> = fields.collect();
    let clues = fields.chunks(width).map(|cell| match (cell[0], cell.get(width - 1)) {
        (digit, Some([b'0'])) => digit,
        ([b'0'..=b'9'], Some([b'1'])) => b".",
        _ => b"damaged",
    });
    notation.fields(clues, notation.len)
}
