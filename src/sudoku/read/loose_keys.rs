//! Keys in free text or XML that state a rule, and the puzzles to which they belong.
//!
//! A key belongs to a puzzle that is alone in the item, the element or the file around it. Items and
//! elements are told by their indentation, so nothing here knows YAML's grammar or XML's.

use std::ops::Range;

use memchr::memchr2_iter;

use super::cells::Cells;
use super::characters::{is_delimiter, lines, place_in, words};
use super::labels::Topic;
use super::notation::Notation;
use super::statement::Statement;
use crate::sudoku::size::Size;

/// The lines under a key that are taken for its value: a map of the largest size.
const MAX_VALUE_LINES: usize = 2 * Size::MAX_SIDE + 1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct LooseKeys {
    /// Those that could be any puzzle's.
    stray: Statement,
    /// The lines of the puzzles that have their own, and those.
    own: Vec<(u64, Statement)>,
    /// No puzzle can be answered, but that could change with the rest of the file.
    pub needs_whole_file: bool,
}

impl LooseKeys {
    /// Those of `text`. `puzzles` gives the line of each that is known, and whether they are all.
    pub fn of(
        text: &[u8],
        notation: &Notation,
        puzzles: impl FnOnce() -> (Vec<u64>, bool),
    ) -> Self {
        let (keys, mut found) = (keys(text, notation), Self::default());
        if keys.is_empty() {
            return found;
        }
        let (outline, (puzzles, are_all)) = (outline(text), puzzles());
        let before = |line: usize| puzzles.partition_point(|&own| own <= line as u64);
        let are_known = are_all && puzzles.is_sorted();
        found.own = puzzles.iter().map(|&line| (line, Statement::default())).collect();
        for Key { line, topic, name, value } in keys {
            let around = std::iter::successors(Some(line), |&line| outline[line].parent);
            let parts = around.filter_map(|line| outline[line].part.as_ref());
            let mut owners = parts.map(|lines| before(lines.start)..before(lines.end));
            let owners = owners.find(|owners| !owners.is_empty()).unwrap_or(0..puzzles.len());
            found.needs_whole_file |= !are_all && owners.len() <= 1;
            let is_own = are_known && owners.len() == 1;
            let statement = if is_own { &mut found.own[owners.start].1 } else { &mut found.stray };
            statement.add(topic, name, value, !is_own, &notation.settings);
        }
        found.own.retain(|(_, statement)| !statement.is_empty());
        found.needs_whole_file &= found.stray.refuses(notation);
        found
    }

    pub fn are_in(text: &[u8], notation: &Notation) -> bool {
        !keys(text, notation).is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.stray.is_empty() && self.own.is_empty()
    }

    /// Gives the puzzle on `line` its rules, or the reason why it cannot be answered.
    pub fn apply(&self, grid: &mut Cells, line: u64, file: &Notation) {
        if let Ok(at) = self.own.binary_search_by_key(&line, |(line, _)| *line) {
            self.own[at].1.apply(grid, file);
        }
        self.stray.apply(grid, file);
    }
}

struct Key<'a> {
    /// From 0.
    line: usize,
    topic: Topic,
    name: &'a [u8],
    value: &'a [u8],
}

/// The keys of `text` that would change a puzzle, or put it in doubt.
fn keys<'a>(text: &'a [u8], notation: &Notation) -> Vec<Key<'a>> {
    let (mut found, has_keys) = (Vec::new(), memchr::memchr3(b':', b'=', b'>', text).is_some());
    for (number, (line, end)) in lines(text).take_while(|_| has_keys).enumerate() {
        let is_tagged = line.trim_ascii_start().starts_with(b"<");
        let line = &line[line.iter().take_while(|byte| b" \t-#/%".contains(byte)).count()..];
        if !is_tagged && !line.first().is_some_and(u8::is_ascii_alphabetic) {
            continue;
        }
        for name in words(line).take(if is_tagged { usize::MAX } else { 1 }) {
            let place = place_in(line, name);
            let (sign, rest) =
                line[place.end..].trim_ascii_start().split_first().unwrap_or((&0, &[]));
            let signs: &[u8] = if is_tagged { b"=>" } else { b":=" };
            let is_key = signs.contains(sign) && !line[..place.start].ends_with(b"/");
            let Some(topic) = is_key.then(|| Topic::of(name)).flatten() else { continue };
            let (value, mut alone) = (value(rest, is_tagged, &text[end..]), Statement::default());
            alone.add(topic, name, value, true, &notation.settings);
            found.extend(alone.matters(notation).then_some(Key {
                line: number,
                topic,
                name,
                value,
            }));
        }
    }
    found
}

/// The value in the `rest` of a key's line, or else in the lines `below` that go on with it.
fn value<'a>(rest: &'a [u8], is_tagged: bool, below: &'a [u8]) -> &'a [u8] {
    let goes_on = |(line, _): &(&[u8], usize)| {
        !line.trim_ascii().is_empty()
            && (line[0].is_ascii_whitespace() || !line.iter().any(|byte| b":=<".contains(byte)))
    };
    match rest.trim_ascii() {
        [quote @ (b'"' | b'\''), inner @ ..] if inner.contains(quote) => {
            inner.split(|byte| byte == quote).next().unwrap_or(inner)
        }
        rest if rest.iter().all(|&byte| is_delimiter(byte) || byte == b'-') => {
            let own = lines(below).take(MAX_VALUE_LINES).take_while(goes_on);
            &below[..own.last().map_or(0, |(_, end)| end)]
        }
        rest => rest.split(|&byte| is_tagged && byte == b'<').next().unwrap_or(rest),
    }
}

/// Where a line stands among the others.
#[derive(Clone, Default)]
struct Nesting {
    /// The last line above it that is indented less.
    parent: Option<usize>,
    /// The lines of the item, the map or the element that it opens, with itself.
    part: Option<Range<usize>>,
}

/// The nesting of each line. Comments and empty lines stand outside all parts, and end none.
fn outline(text: &[u8]) -> Vec<Nesting> {
    // The lines that are open: each with its indentation, and the elements that were open before it.
    let (mut all, mut open, mut elements) =
        (Vec::<Nesting>::new(), Vec::<(usize, usize, i64)>::new(), 0);
    for line in lines(text).map(|(line, _)| line).chain([&b"end"[..]]) {
        let (words, number) = (line.trim_ascii(), all.len());
        all.push(Nesting::default());
        if matches!(words, [] | [b'#' | b'%' | b'/', ..] | [b'<', b'!', ..]) {
            continue;
        }
        let indent = line.len() - line.trim_ascii_start().len();
        while let Some((first, own, before)) = open.pop_if(|(_, own, _)| *own >= indent) {
            let is_closed_here = own == indent && words.starts_with(b"</");
            let is_whole = elements == before || elements == before + 1 && is_closed_here;
            let part = &mut all[first].part;
            *part = part.take().filter(|_| is_whole).map(|_| first..number);
        }
        let opens = matches!(words, [b'-', b' ', ..] | [b'<', ..] | [.., b':']);
        all[number].parent = open.last().map(|&(parent, ..)| parent);
        all[number].part = opens.then_some(number..number);
        open.push((number, indent, elements));
        for at in memchr2_iter(b'<', b'/', words) {
            elements += match words[at..] {
                [b'<', b'/', ..] | [b'/', b'>', ..] => -1,
                [b'<', name, ..] => i64::from(name.is_ascii_alphabetic()),
                _ => 0,
            };
        }
    }
    all
}
