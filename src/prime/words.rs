//! Splits a line of a file into numbers, however a person or a spreadsheet has saved it.

use crate::io::source::decode;
use crate::io::text::printable;

/// The most characters of a word that a message quotes.
const QUOTED: usize = 20;

/// The words of a line, up to a `#` that stands alone. One that does not may be a `#N/A`.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let starts_comment = |&at: &usize| {
        (at == 0 || line[at - 1].is_ascii_whitespace())
            && line.get(at + 1).is_none_or(u8::is_ascii_whitespace)
    };
    let end = memchr::memchr_iter(b'#', line).find(starts_comment).unwrap_or(line.len());
    let is_gap = |byte: &u8| byte.is_ascii_whitespace() || b",;|[](){}\"'`".contains(byte);
    line[..end].split(is_gap).filter(|word| !word.is_empty())
}

/// A whole number, also as a table of floats writes it: `7.0` or `7.00e+00`.
pub(super) fn number(word: &[u8]) -> Option<u32> {
    let word = str::from_utf8(word).ok()?;
    word.parse().ok().or_else(|| {
        let float: f64 = word.parse().ok()?;
        Some(float as u32).filter(|&whole| f64::from(whole) == float)
    })
}

/// The start of a word, in quotes and safe to print.
pub(super) fn quoted(word: &[u8]) -> String {
    format!("\"{}\"", printable(&decode(word).chars().take(QUOTED).collect::<String>()))
}

/// Whether a line at the top of a file is a title, a header or a `sep=`, and no damaged record. A
/// record has one of these `lengths`.
pub(super) fn is_title(line: &[u8], lengths: &[usize]) -> bool {
    let words: Vec<_> = words(line).collect();
    let is_numeric = |word: &[u8]| str::from_utf8(word).is_ok_and(|it| it.parse::<f64>().is_ok());
    let is_missing =
        |word: &[u8]| word.starts_with(b"#") && word.ends_with(b"!") || word == b"#N/A";
    let numbers = words.iter().filter(|word| is_numeric(word) || is_missing(word)).count();
    let is_repeated = words.len() > 1 && words.iter().all(|word| *word == words[0]);
    let has_letters = words.iter().any(|word| decode(word).contains(char::is_alphabetic));
    has_letters
        && !is_numeric(words[0])
        && !is_repeated
        && 2 * numbers + usize::from(lengths.contains(&words.len())) <= words.len()
}
