//! Tells apart the lines that hold no puzzle: comments, titles, counts and verdicts.
//!
//! All text here is plain, and has no line end.

use super::announced::variant_in;
use super::characters::{is_delimiter, parse_number, trim, words};
use super::notation::{MIN_PIECE, Notation};
use super::shares::Share;

/// How a solver's line starts when it has no solution to print.
const VERDICTS: [&str; 13] = [
    "none",
    "null",
    "invalid",
    "unreadable",
    "unsolvable",
    "impossible",
    "error",
    "failed",
    "multiple solutions",
    "no solution",
    "no solutions",
    "puzzle has no solution",
    "puzzle is not possible",
];

/// How the lines start that qqwing prints about the puzzle above them, after any number.
const REMARKS: [&str; 11] = [
    "Number of ",
    "Difficulty: ",
    "Time: ",
    "The solution to the puzzle is unique",
    "There are no solutions to the puzzle",
    "No solve instructions",
    ". Round: ",
    " puzzle generated",
    " puzzles generated",
    " puzzle solved",
    " puzzles solved",
];

/// Whether `line` has nothing but white space, quoting, markup and the separators of an empty row.
pub(super) fn is_empty(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b',' | b';' | b'"' | b'>' | b' ' | 9..=13 | 0x1a))
        || is_markup(line.trim_ascii())
}

/// Whether `line` opens or closes a quotation in Markdown, a forum or HTML.
fn is_markup(line: &[u8]) -> bool {
    let ([b'[', inner @ .., b']'] | [b'<', inner @ .., b'>']) = line else {
        return line.starts_with(b"```") && !line[3..].contains(&b'`');
    };
    let is_tag = |tag: &[u8]| {
        let name = words(tag).next().unwrap_or_default();
        let mut names = "code quote pre spoiler font size tt".split(' ');
        names.any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
    };
    let has_text = |tag: &[u8]| tag.iter().rev().skip(1).any(|byte| b"]>".contains(byte));
    inner.split(|byte| b"[<".contains(byte)).all(|tag| is_tag(tag) && !has_text(tag))
}

pub(super) fn is_comment(line: &[u8], notation: &Notation) -> bool {
    match line.trim_ascii_start() {
        [b'/', b'/', ..] | [b'%', ..] => true,
        line @ [b'#', rest @ ..] => {
            // In `#12 <puzzle>` the sign belongs to an id.
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let after = rest[digits..].strip_prefix(b".").unwrap_or(&rest[digits..]);
            let is_id = (1..=MAX_NUMBER_DIGITS + 1).contains(&digits)
                && after.first().is_some_and(|&byte| is_delimiter(byte))
                && notation.has_grid_like(after);
            !is_id && !is_spreadsheet_error(line)
        }
        _ => false,
    }
}

/// Whether `line` starts with what a spreadsheet shows for a cell that it lost, in any language:
/// `#NAME?` for dashes that it took for a formula, `#DIV/0!`, `#WERT!`, `#N/A`, or `#####`.
pub(super) fn is_spreadsheet_error(line: &[u8]) -> bool {
    if !line.starts_with(b"#") {
        return false;
    }
    let field = line.split(|byte| b",;\t".contains(byte)).next().unwrap_or(line);
    let is_code = |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0' | b'/' | 0x80..);
    match field.trim_ascii_end() {
        b"#N/A" | b"#N/D" | b"#NV" => true,
        [b'#', code @ .., b'!' | b'?'] => code.len() >= "REF".len() && code.iter().all(is_code),
        signs @ [b'#', b'#', b'#', ..] => {
            field.len() < line.len() && signs.iter().all(|&sign| sign == b'#')
        }
        _ => false,
    }
}

/// Whether `line` is drawn, not written. Dots alone are not a ruler but an empty grid cut short.
pub(super) fn is_ruler(line: &[u8]) -> bool {
    line.iter().all(|byte| b"-=+|*_~:` \t".contains(byte))
}

/// Whether `line` is one of qqwing's statistics or steps.
pub(super) fn is_remark(line: &[u8], notation: &Notation) -> bool {
    let after_number = &line[line.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
    let is_known =
        REMARKS.iter().any(|start| after_number.iter().take(start.len()).eq(start.as_bytes()))
            || line.starts_with(b"There are ") && line.ends_with(b" solutions to the puzzle.");
    is_known && !notation.has_grid_like(line)
}

/// Whether a file of lines or a table has no record on `line`.
pub(super) fn is_skipped(line: &[u8], notation: &Notation) -> bool {
    is_empty(line)
        || is_comment(line, notation)
        || is_ruler(line) && !(notation.is_plain && notation.count_cells(line) == notation.len)
        || is_remark(line, notation)
}

/// Whether a field has words beside its grid. A string of ISS's constraints has none.
pub(super) fn has_words(text: &[u8], notation: &Notation) -> bool {
    let is_word = |word: &[u8]| {
        matches!(word, [_, b'a'..=b'z', _, ..])
            && notation.is_wordy(word)
            && notation.field_cell(word).is_none()
    };
    !(text.starts_with(b".") && text.contains(&b'~')) && words(text).any(is_word)
}

/// Whether `line` stands in the place of a solution.
pub(super) fn is_verdict(line: &[u8]) -> bool {
    let text = trim(line);
    let starts_with = |verdict: &str| {
        text.split_at_checked(verdict.len()).is_some_and(|(start, rest)| {
            matches!(rest, [] | [b':' | b'.' | b'!' | b',', ..])
                && start.eq_ignore_ascii_case(verdict.as_bytes())
        })
    };
    // With anything after it, this is the label of a puzzle.
    let is_unsolved = line.trim_ascii().eq_ignore_ascii_case(b"unsolved");
    is_unsolved || is_spreadsheet_error(line) || VERDICTS.iter().copied().any(starts_with)
}

/// The digits of the longest count or id. One more could be a row.
pub(super) const MAX_NUMBER_DIGITS: usize = 8;

/// The number that is all of `line`, if it is short enough to count puzzles.
pub(super) fn number(line: &[u8]) -> Option<u64> {
    let digits = trim(line);
    let is_count = matches!(digits, [b'1'..=b'9', ..] | b"0") && digits.len() <= MAX_NUMBER_DIGITS;
    is_count.then(|| parse_number(digits))?
}

pub(super) fn is_date(line: &[u8]) -> bool {
    let digits = |part: &[u8]| if part.iter().all(u8::is_ascii_digit) { part.len() } else { 0 };
    let mut parts = trim(line).split(|byte| b"-./".contains(byte)).map(digits);
    let lengths: [_; 4] = std::array::from_fn(|_| parts.next());
    matches!(lengths, [Some(4), Some(2), Some(2), None] | [Some(1 | 2), Some(1 | 2), Some(4), None])
}

/// Whether `line`, above the first record, is words and not what is left of a puzzle.
pub(super) fn is_title(line: &[u8], notation: &Notation) -> bool {
    /// A puzzle with spaces for blanks keeps so much of its length when an editor trims them.
    const KEPT_LENGTH: Share = Share(6, 7);
    /// So many cells among the words are what is left of a puzzle.
    const LOOSE: Share = Share(1, 2);
    let is_loose =
        |word: &&[u8]| !notation.is_wordy(word) && notation.count_cells(word) == word.len();
    let is_spaced_out = |run: &[u8]| {
        KEPT_LENGTH.is_reached(run.len(), notation.len)
            && notation.count_clues(run) >= notation.fewest_clues()
    };
    is_date(line)
        || words(line).any(|word| notation.is_wordy(word))
            && !words(line).any(|word| is_remnant(word, notation))
            && words(line).filter(is_loose).map(<[u8]>::len).sum::<usize>() < LOOSE.of(notation.len)
            && !line.split(|&byte| !notation.is_cell(byte) && byte != b' ').any(is_spaced_out)
            && !notation.has_grid_like(line)
            && !has_scientific_number(line)
            && !is_verdict(line)
            && variant_in(line, notation).is_none()
}

/// Whether `word` is a mangled puzzle or a piece of one, and no date, time or version.
pub(super) fn is_remnant(word: &[u8], notation: &Notation) -> bool {
    /// A time stamp has 14 digits.
    const MIN_DIGITS: usize = 15;
    /// Dots that lead to a page number have fewer.
    const MIN_CLUES: usize = 3;
    /// A word with so much of a grid's length, and a puzzle's clues, was one whatever else it has.
    const KEPT_LENGTH: Share = Share(3, 4);
    let is_blank = |byte: u8| notation.cell(byte) == Some(0) && byte != b'0' || byte | 0x20 == b'o';
    let has_blanks = || word.windows(2).any(|pair| pair[0] == pair[1] && is_blank(pair[0]));
    let is_number = || word.len() >= MIN_DIGITS && word.iter().all(u8::is_ascii_digit);
    KEPT_LENGTH.is_reached(word.len(), notation.len)
        && notation.count_cells(word) >= notation.fewest_clues()
        || word.len() >= MIN_PIECE
            && word.iter().all(|&byte| notation.is_cell(byte) || is_blank(byte))
            && notation.count_clues(word) >= MIN_CLUES
            && (has_blanks() || is_number())
}

/// Whether `text` has a number such as `4.3E+80`, `4,3E+080` or `4.3E80`.
pub(super) fn has_scientific_number(text: &[u8]) -> bool {
    memchr::memchr2_iter(b'E', b'e', text).any(|at| {
        let digits = text[..at].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let exponent = match &text[at + 1..] {
            [b'+', b'0', rest @ ..] | [b'+', rest @ ..] => rest,
            // Without a sign or a point it could be part of a checksum.
            rest if matches!(text[..at - digits], [.., b'1'..=b'9', b'.']) => rest,
            _ => &[],
        };
        digits > 0 && matches!(exponent, [b'4'..=b'8', b'0'..=b'9', ..])
    })
}
