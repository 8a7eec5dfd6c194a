//! Lines and words of text, and its look-alike characters made plain.

use std::ops::Range;

use crate::io::source::decode;

/// The blanks besides `0`.
pub(super) const BLANKS: [u8; 7] = *b"._*-xX?";

/// The longest line, table row, JSON string or XML tag. It bounds what is held of a file.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

static IS_DELIMITER: [bool; 256] = {
    let (mut table, mut at) = ([false; 256], 0);
    while at < 128 {
        table[at] = !(at as u8).is_ascii_alphanumeric();
        at += 1;
    }
    at = 0;
    while at < BLANKS.len() {
        table[BLANKS[at] as usize] = false;
        at += 1;
    }
    table
};

/// Whether `byte` ends a word: white space, and punctuation that is no blank.
#[inline(always)]
pub(super) fn is_delimiter(byte: u8) -> bool {
    IS_DELIMITER[usize::from(byte)]
}

/// The words of `text`. A number such as `5.0e+00` is one.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let mut last = 0;
    let ends_word = move |&byte: &u8| {
        let after_e = std::mem::replace(&mut last, byte) | 0x20 == b'e';
        is_delimiter(byte) && !(after_e && byte == b'+')
    };
    text.split(ends_word).filter(|word| !word.is_empty())
}

/// `text` without the white space, quotes and separators around it.
pub(super) fn trim(text: &[u8]) -> &[u8] {
    let is_kept = |&byte: &u8| !is_delimiter(byte) || b"()[]<>#@=+$%!".contains(&byte);
    let start = text.iter().position(is_kept).unwrap_or(text.len());
    let end = text.iter().rposition(is_kept).map_or(start, |last| last + 1);
    &text[start..end]
}

/// Where `part`, which is a slice of `text`, is in it.
pub(super) fn place_in(text: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The number that `digits` are.
pub(super) fn parse_number(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('+'))?.parse().ok()
}

/// The start of `text`, in quotes.
pub(super) fn excerpt(text: &[u8]) -> String {
    /// Enough to find the place, and little enough for a message of one line.
    const SHOWN: usize = 30;
    format!("\"{}\"", shortened(text, SHOWN))
}

/// So many characters of `text`, and `…` if it has more.
pub(super) fn shortened(text: &[u8], most: usize) -> String {
    let text = decode(text);
    text.chars().take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}

/// `text`, with ASCII in place of each character that stands for some.
#[inline]
pub(super) fn plain<'a>(text: &'a [u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    if text.is_ascii() {
        return text;
    }
    scratch.clear();
    for c in decode(text).chars() {
        let mut bytes = [0; 4];
        let stands_for = match c {
            '！'..='～' => {
                scratch.push((u32::from(c) - u32::from('！')) as u8 + b'!');
                continue;
            }
            '…' => "...",
            '·' | '•' | '∙' | '⋅' | '・' | '□' => ".",
            '×' => "x",
            '—' => "--",
            '–' | '−' | '‐' | '‑' => "-",
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => " ",
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => "",
            '“' | '”' | '„' | '«' | '»' => "\"",
            '‘' | '’' => "'",
            '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' => "|",
            // Never `-`, which could be read as a blank.
            '─'..='╿' => "+",
            _ => c.encode_utf8(&mut bytes),
        };
        scratch.extend_from_slice(stands_for.as_bytes());
    }
    scratch
}

/// The first line of `text` without its line end, and the length with it.
#[inline(always)]
pub(super) fn first_line(text: &[u8]) -> (&[u8], usize) {
    let end = memchr::memchr(b'\n', text);
    let line = &text[..end.unwrap_or(text.len())];
    (line.strip_suffix(b"\r").unwrap_or(line), end.map_or(text.len(), |end| end + 1))
}

/// Each line of `text`, with the offset at which the next one starts.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> + Clone {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (line, length) = first_line(&text[at..]);
        at += length;
        (length > 0).then_some((line, at))
    })
}

/// `text` up to its last line end.
pub(super) fn whole_lines(text: &[u8]) -> &[u8] {
    &text[..memchr::memrchr(b'\n', text).map_or(0, |end| end + 1)]
}

/// The first `count` lines of `text`.
pub(super) fn first_lines(text: &[u8], count: usize) -> &[u8] {
    &text[..lines(text).take(count).last().map_or(0, |(_, end)| end)]
}

pub(super) fn count_lines(text: &[u8]) -> u64 {
    count(text, b'\n') as u64
}

/// How often `byte` occurs. Sums that fit into a byte vectorise, and beat `memchr`'s count.
#[inline]
pub(super) fn count(text: &[u8], byte: u8) -> usize {
    /// The most whole vectors of 32 bytes whose sum does.
    const PART: usize = 224;
    let sum = |part: &[u8]| usize::from(part.iter().map(|&own| u8::from(own == byte)).sum::<u8>());
    let (parts, rest) = text.as_chunks::<PART>();
    parts.iter().map(|part| sum(part)).sum::<usize>() + sum(rest)
}
