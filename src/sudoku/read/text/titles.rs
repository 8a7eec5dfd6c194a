//! Gives each grid its name and its role, from the text above it and before it.

use crate::io::source::decode;
use crate::sudoku::read::characters::{trim, words};
use crate::sudoku::read::damage::{diagnose, wrong_height};
use crate::sudoku::read::find;
use crate::sudoku::read::labels::{Role, in_one_series};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::pairs::Sighting;
use crate::sudoku::read::settings::Settings;

/// The titles between two grids that are remembered, and the bytes of each. They bound memory.
const MAX_TITLES: usize = 1000;
const MAX_TITLE_BYTES: usize = 1000;

#[derive(Clone, Debug, Default)]
pub(super) struct Label {
    pub name: Vec<u8>,
    pub role: Role,
    /// The line of its title, if it has one.
    pub line: Option<u64>,
}

impl Label {
    pub fn on(&self, seen: Sighting) -> Sighting {
        Sighting { name: self.name.clone(), role: self.role, ..seen }
    }

    /// The fault of a grid on `line` with the wrong number of `rows`.
    pub fn wrong_height(&self, line: u64, rows: usize, notation: &Notation) -> Sighting {
        const SHOWN: usize = 40;
        let subject = match decode(&self.name).chars().take(SHOWN).collect::<String>() {
            name if name.is_empty() => format!("the grid at line {line}"),
            name => format!("line {line}: {name}"),
        };
        let shift = if rows > notation.side {
            ", so two may have run together, with their rows shifted"
        } else {
            ""
        };
        self.on(Sighting::new(
            line,
            Err(format!("{subject} {}{shift}", wrong_height(rows, notation))),
        ))
    }
}

/// The key and the value of `key: value`, `type key = value` or `[key]`.
pub(super) fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii();
    let text = text.strip_prefix(b"- ").unwrap_or(text);
    let Some(at) = text.iter().position(|byte| b":=".contains(byte)) else {
        return Some((text.strip_prefix(b"[")?.strip_suffix(b"]")?, &[]));
    };
    let variable = words(&text[..at]).filter(|word| word[0].is_ascii_alphabetic()).last();
    let key = variable.filter(|_| text.contains(&b'=')).unwrap_or(trim(&text[..at]));
    Some((key, trim(&text[at + 1..])))
}

/// The key that `text` ends in or starts with, else all of it, and its role.
pub(super) fn key_and_role<'a>(text: &'a [u8], settings: &Settings) -> (&'a [u8], Role) {
    let key = split_key(text).map(|(key, _)| key);
    let unlisted = || text.trim_ascii_start().strip_prefix(b"- ").unwrap_or(text);
    let name = key.unwrap_or_else(|| find::name(unlisted()));
    (name, Role::of_title(name, key.is_some(), settings))
}

/// The name that a comment gives. In an .sdk file a capital says what follows: D is the description.
pub(super) fn comment_name(comment: &[u8]) -> Option<&[u8]> {
    match comment.trim_ascii() {
        [b'#', b'D', words @ ..] => Some(words.trim_ascii()),
        [b'#', b'A'..=b'Z', ..] => None,
        words => Some(
            words[words.iter().take_while(|byte| b"#/%".contains(byte)).count()..].trim_ascii(),
        ),
    }
}

/// The text since the last grid.
#[derive(Clone, Default)]
pub(super) struct Titles {
    /// In source code, most lines mean nothing to a grid.
    pub is_code: bool,
    titles: Vec<(Vec<u8>, u64)>,
    comment: Vec<u8>,
    /// The name and the key of the last puzzle.
    pub last_name: Vec<u8>,
    last_key: Vec<u8>,
    /// A heading such as `Solutions` holds until one that names puzzles.
    in_answers: bool,
}

impl Titles {
    pub fn title(&mut self, raw: &[u8], line: u64) {
        if self.titles.len() == MAX_TITLES {
            self.titles.drain(..MAX_TITLES / 2);
        }
        self.titles.push((raw[..raw.len().min(MAX_TITLE_BYTES)].into(), line));
    }

    pub fn comment(&mut self, raw: &[u8]) {
        comment_name(raw)
            .inspect(|name| name[..name.len().min(MAX_TITLE_BYTES)].clone_into(&mut self.comment));
    }

    /// The label of a grid with this text `before` it on its line.
    pub fn label(&self, before: &[u8], settings: &Settings) -> Label {
        let (key, role) = key_and_role(before, settings);
        let has_value = |title: &[u8]| split_key(title).is_some_and(|(_, value)| !value.is_empty());
        // Above a key, a line with a value is another field, and a new item has nothing above it.
        let is_item = !key.is_empty() && before.trim_ascii_start().starts_with(b"- ");
        let title = self
            .titles
            .last()
            .filter(|(title, _)| key.is_empty() || !(self.is_code || is_item || has_value(title)));
        let above = title.map_or(&self.comment[..], |(title, _)| title);
        let id = self
            .titles
            .iter()
            .rev()
            .filter_map(|(title, _)| split_key(title))
            .find(|(key, _)| Role::of(key, settings) == Role::Id);
        let name = match (id, title) {
            (Some((_, id)), _)
                if !is_item
                    && !self.is_code
                    && (title.is_none() || split_key(above).is_some() && !has_value(above)) =>
            {
                id
            }
            (_, Some((title, _))) => trim(title),
            _ if key.is_empty() || !self.is_code && !above.is_empty() => above,
            _ => key,
        };
        let role = match role {
            Role::Unknown if key.is_empty() || title.is_some() => {
                match key_and_role(above, settings).1 {
                    // The value is the field; the grid below is another.
                    role if role.is_answer() && has_value(above) => Role::Sequel,
                    role => role,
                }
            }
            role => role,
        };
        let role =
            if role == Role::Unknown && self.in_answers(settings) { Role::Sequel } else { role };
        Label { name: name.into(), role, line: title.map(|(_, line)| *line) }
    }

    fn in_answers(&self, settings: &Settings) -> bool {
        self.titles.iter().fold(self.in_answers, |in_answers, (title, _)| {
            let (key, role) = key_and_role(title, settings);
            let is_plural = matches!(key, [.., b's' | b'S']) && words(key).count() == 1;
            role < Role::Mention && (in_answers || role <= Role::Sequel && is_plural)
        })
    }

    /// Forgets the text above a grid with this `label` and `key`, and accounts for any title in it
    /// that has lost its grid.
    pub fn settle(
        &mut self,
        (label, key): (&Label, &[u8]),
        notation: &Notation,
        settings: &Settings,
        found: &mut Vec<Sighting>,
    ) {
        let own = self.titles.iter().find(|(_, line)| label.line == Some(*line));
        let key = own
            .and_then(|(title, _)| split_key(title))
            .filter(|_| key.is_empty())
            .map_or(key, |(key, _)| key)
            .to_vec();
        self.in_answers = label.role < Role::Mention && self.in_answers(settings);
        for (title, line) in self.titles.drain(..) {
            let ((own, role), value) =
                (key_and_role(&title, settings), split_key(&title).map(|(_, value)| value));
            let is_like = |other: &[u8]| {
                in_one_series(own, other) || own == other && role >= Role::Mention && !self.is_code
            };
            let lost = Label { name: trim(&title).into(), role, line: None };
            found.extend(match value.filter(|value| !value.is_empty()) {
                _ if label.line == Some(line) => None,
                Some(value) if role.is_answer() => {
                    let is_attempt =
                        role.requires_answers() || notation.count_clues(value) >= notation.side;
                    (is_attempt && !self.is_code)
                        .then(|| lost.on(Sighting::fault(line, &diagnose(value, notation))))
                }
                _ if role <= Role::Sequel => None,
                Some(value) if is_like(&key) || is_like(&self.last_key) => (!self.is_code
                    || value.len() > 1 && notation.field_cell(value) == Some(0))
                .then(|| lost.on(Sighting::fault(line, &diagnose(value, notation)))),
                _ => {
                    let in_series = [&label.name, &self.last_name]
                        .iter()
                        .any(|name| in_one_series(&lost.name, name));
                    let is_bare_key =
                        value == Some(&[]) && (is_like(&key) || is_like(&self.last_key));
                    (!self.is_code && (in_series && role != Role::Id || is_bare_key))
                        .then(|| lost.wrong_height(line, 0, notation))
                }
            });
        }
        self.comment.clear();
        if label.role > Role::Sequel && !label.name.is_empty() {
            self.last_name.clone_from(&label.name);
            self.last_key = key;
        }
    }
}
