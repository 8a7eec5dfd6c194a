//! Gives each grid its name and its role, from the text above it and before it.

use crate::io::source::decode;
use crate::sudoku::read::characters::{trim, words};
use crate::sudoku::read::damage::{diagnose, wrong_height};
use crate::sudoku::read::find;
use crate::sudoku::read::found::Found;
use crate::sudoku::read::labels::{Role, heads_answers, in_one_series};
use crate::sudoku::read::notation::Notation;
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
    #[inline]
    pub fn on(&self, mut seen: Found) -> Found {
        (seen.name, seen.role) = (self.name.clone(), self.role);
        seen
    }

    /// The fault of a grid on `line` with the wrong number of `rows`.
    pub fn wrong_height(&self, line: u64, rows: usize, notation: &Notation) -> Found {
        /// The characters of a name that leave room for the cause on one line.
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
        self.on(Found::new(line, Err(format!("{subject} {}{shift}", wrong_height(rows, notation)))))
    }
}

/// The key and the value of `key: value`, `type key = value` or `[key]`.
pub(super) fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii();
    let text = text.strip_prefix(b"- ").unwrap_or(text);
    // Neither a time of day nor a banner such as `== Solution ==` has a key.
    let is_time = |at: usize| matches!(text[at - 1..], [b'0'..=b'9', b':', b'0'..=b'9', ..]);
    let ends_key = |&at: &usize| b":=".contains(&text[at]) && (at == 0 || !is_time(at));
    let Some(at) = (0..text.len()).find(ends_key).filter(|_| !text.starts_with(b"==")) else {
        return Some((text.strip_prefix(b"[")?.strip_suffix(b"]")?, &[]));
    };
    let variable = words(&text[..at]).filter(|word| word[0].is_ascii_alphabetic()).last();
    let key = variable.filter(|_| text.contains(&b'=')).unwrap_or(trim(&text[..at]));
    Some((key, trim(&text[at + 1..])))
}

/// The key that `text` ends in or starts with and its value; else all of it, and none.
fn key_and_value(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    let unlisted = || text.trim_ascii_start().strip_prefix(b"- ").unwrap_or(text);
    split_key(text)
        .map_or_else(|| (find::name(unlisted()), None), |(key, value)| (key, Some(value)))
}

#[inline]
pub(super) fn key_and_role<'a>(text: &'a [u8], settings: &Settings) -> (&'a [u8], Role) {
    if text.is_empty() {
        return (text, Role::Unknown);
    }
    let (key, value) = key_and_value(text);
    (key, Role::of_title(key, value.is_some(), settings))
}

/// The name that a comment gives. In an .sdk file a capital says what follows: D is the description.
fn comment_name(comment: &[u8]) -> Option<&[u8]> {
    match comment.trim_ascii() {
        [b'#', b'D', words @ ..] => Some(words.trim_ascii()),
        [b'#', b'A'..=b'Z', ..] => None,
        words => Some(
            words[words.iter().take_while(|byte| b"#/%".contains(byte)).count()..].trim_ascii(),
        ),
    }
}

/// A line of words, and what it says.
#[derive(Clone)]
struct Title {
    text: Vec<u8>,
    line: u64,
    role: Role,
    /// Whether it has a value, if it has a key.
    has_value: Option<bool>,
}

/// The text since the last grid.
#[derive(Clone, Default)]
pub(super) struct Titles {
    /// In source code, most lines mean nothing to a grid.
    pub is_code: bool,
    titles: Vec<Title>,
    comment: Vec<u8>,
    /// The value of the last key such as `id`.
    id: Option<Vec<u8>>,
    /// The name and the key of the last puzzle.
    pub last_name: Vec<u8>,
    last_key: Vec<u8>,
    /// A heading such as `Solutions` holds until one that names puzzles.
    in_answers: bool,
    /// Some grid has had its label.
    pub has_begun: bool,
    pub count_on_top: Option<u64>,
}

impl Titles {
    pub fn title(&mut self, raw: &[u8], line: u64, settings: &Settings) {
        if self.titles.len() == MAX_TITLES {
            self.titles.drain(..MAX_TITLES / 2);
        }
        let text = &raw[..raw.len().min(MAX_TITLE_BYTES)];
        let (key, value) = key_and_value(text);
        let role = Role::of_title(key, value.is_some(), settings);
        if let Some(id) = value.filter(|_| Role::of(key, settings) == Role::Id) {
            self.id = Some(id.into());
        }
        self.in_answers = role < Role::Mention && self.in_answers || heads_answers(key, settings);
        let has_value = value.map(|value| !value.is_empty());
        self.titles.push(Title { text: text.into(), line, role, has_value });
    }

    /// Notes a line that is one number, and says whether it is the count on top, and so no title.
    pub fn takes_count(&mut self, number: u64) -> bool {
        if !self.has_begun && self.count_on_top.is_none() {
            self.count_on_top = Some(number);
            return true;
        }
        // The number on top was the first of these titles, or a size above each grid.
        self.count_on_top.take_if(|count| self.has_begun && (*count == 1 || *count == number));
        false
    }

    pub fn comment(&mut self, raw: &[u8], settings: &Settings) {
        self.in_answers |= heads_answers(raw, settings);
        comment_name(raw)
            .inspect(|name| name[..name.len().min(MAX_TITLE_BYTES)].clone_into(&mut self.comment));
    }

    /// The label of a grid with this text `before` it on its line.
    pub fn label(&self, before: &[u8], settings: &Settings) -> Label {
        let (key, role) = key_and_role(before, settings);
        // Above a key, a line with a value is another field, and a new item has nothing above it.
        let is_item = !key.is_empty() && before.trim_ascii_start().starts_with(b"- ");
        let is_own = |title: &&Title| {
            key.is_empty() || !(self.is_code || is_item || title.has_value == Some(true))
        };
        let title = self.titles.last().filter(is_own);
        let is_bare_key = title.is_none_or(|title| title.has_value == Some(false));
        let name = match (&self.id, title) {
            (Some(id), _) if !is_item && !self.is_code && is_bare_key => id,
            (_, Some(title)) => trim(&title.text),
            _ if key.is_empty() || !self.is_code && !self.comment.is_empty() => &self.comment,
            _ => key,
        };
        let (role, has_value) = match title {
            Some(title) if role == Role::Unknown => (title.role, title.has_value == Some(true)),
            None if key.is_empty() => {
                let has_value = split_key(&self.comment).is_some_and(|own| !own.1.is_empty());
                (key_and_role(&self.comment, settings).1, has_value)
            }
            _ => (role, false),
        };
        // With a value, the line is the field, and the grid below is another.
        let is_sequel = role.is_answer() && has_value || role == Role::Unknown && self.in_answers;
        let role = if is_sequel { Role::Sequel } else { role };
        Label { name: name.into(), role, line: title.map(|title| title.line) }
    }

    /// Forgets the text above a grid with this `label` and `key`, and accounts for any title in it
    /// that has lost its grid.
    pub fn settle(
        &mut self,
        (label, key): (&Label, &[u8]),
        notation: &Notation,
        found: &mut Vec<Found>,
    ) {
        let own = self.titles.pop_if(|title| label.line == Some(title.line));
        let key = match &own {
            Some(own) if key.is_empty() && own.has_value.is_some() => key_and_value(&own.text).0,
            _ => key,
        };
        self.in_answers &= label.role < Role::Mention;
        for Title { text: title, line, role, .. } in self.titles.drain(..) {
            let (own, value) = key_and_value(&title);
            let is_like = |other: &[u8]| {
                in_one_series(own, other) || own == other && role >= Role::Mention && !self.is_code
            };
            let lost = Label { name: trim(&title).into(), role, line: None };
            let fault = |value| lost.on(Found::fault(line, &diagnose(value, notation)));
            let is_alike = || is_like(key) || is_like(&self.last_key);
            let in_series = |name: &&Vec<u8>| in_one_series(&lost.name, name);
            found.extend(match value {
                // In source code, only a variable that holds nothing has lost a grid.
                _ if self.is_code => {
                    let is_lost = role > Role::Sequel && holds_nothing(&title, notation);
                    value.filter(|_| is_lost && is_alike()).map(fault)
                }
                Some(value @ [_, ..]) if role.is_answer() => {
                    let has_cells = notation.count_clues(value) >= notation.side;
                    (role.requires_answers() || has_cells).then(|| fault(value))
                }
                _ if role <= Role::Sequel => None,
                Some([]) if is_alike() => Some(lost.wrong_height(line, 0, notation)),
                Some(value) if is_alike() => Some(fault(value)),
                _ => ([&label.name, &self.last_name].iter().any(in_series) && role != Role::Id)
                    .then(|| lost.wrong_height(line, 0, notation)),
            });
        }
        self.comment.clear();
        (self.id, self.has_begun) = (None, true);
        if label.role > Role::Sequel && !label.name.is_empty() {
            self.last_name.clone_from(&label.name);
            key.clone_into(&mut self.last_key);
        }
    }
}

/// Whether a statement assigns something like `None`, `[]` or `""`.
fn holds_nothing(statement: &[u8], notation: &Notation) -> bool {
    let value = key_and_value(statement).1.unwrap_or_default();
    let last = statement.iter().rfind(|byte| !b" ;,".contains(byte));
    value.len() > 1 && notation.field_cell(value) == Some(0)
        || words(value).next().is_none() && last.is_some_and(|last| b"])}\"'".contains(last))
}
