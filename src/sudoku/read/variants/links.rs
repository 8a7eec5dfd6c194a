//! Links to puzzles: those that hold f-puzzles JSON or an ISS string, and those that hold no rules.

use super::draft::Stated;
use super::lz::{self, Fault};
use super::{fpuzzles, iss};

/// How every packed JSON object starts.
const PACKED: &str = "N4Ig";
/// What stands before such a payload in a link.
const BEFORE_PACKED: [&str; 3] = ["load=", "fpuzzles", "fpuz"];
const BEFORE_ISS: &str = "Interactive-Sudoku-Solver/?q=";
/// How many slashes of a payload are tried as two that collapsed into one.
const MOST_REPAIRS: usize = 64;

const DRAWING: &str =
    "holds a drawing or nothing, and no rules; export the puzzle as an f-puzzles link";
/// Marks of what is only named, and what to say of each.
const UNREAD: [(&str, &str, &str); 8] = [
    (
        "f-puzzles.com/?id=",
        "a short f-puzzles link",
        "holds no puzzle; open it, and copy the long link",
    ),
    ("sudokupad.app/", "this SudokuPad link", DRAWING),
    ("app.crackingthecryptic.com/", "this SudokuPad link", DRAWING),
    ("/penpa-edit/", "a Penpa+ link", DRAWING),
    (
        "sudokumaker.app/",
        "a SudokuMaker link",
        "is not read; export the puzzle as an f-puzzles link",
    ),
    ("f-puzzles.com/?load=", "this f-puzzles link", "is damaged at its start; copy it again"),
    ("SumoCueV1=", "SumoCue's format", "is not read; export the puzzle as a 3x3::k: line"),
    ("3x3k:", "a killer from Solo", "is not read; write it as an ISS string"),
];

/// The first word. A link among other text is no record of its own.
fn address(text: &str) -> &str {
    text.split_ascii_whitespace().next().unwrap_or_default()
}

/// The packed JSON, and all that follows it.
fn payload(text: &str) -> Option<&str> {
    let start = address(text).find(PACKED)?;
    let before = &text[..start];
    (before.is_empty() || BEFORE_PACKED.iter().any(|mark| before.ends_with(mark)))
        .then(|| &text[start..])
}

pub(super) fn announces(text: &str) -> bool {
    let address = address(text);
    // Fields of a table or of JSON that has a link among them are left to their own readers.
    let is_one = !address.contains([',', ';', '"', '<']) || address.starts_with("3x3k:");
    let is_known =
        || address.contains(BEFORE_ISS) || UNREAD.iter().any(|(mark, ..)| address.contains(mark));
    let is_address =
        || address.starts_with(|c: char| c.is_ascii_alphabetic()) || address.starts_with("3x3k:");
    is_one && is_address() && (payload(text).is_some() || is_known())
}

pub(super) fn read(text: &str, ignored: &[String]) -> Result<Stated, String> {
    if let Some((_, query)) = address(text).split_once(BEFORE_ISS) {
        let string = unescape(query.split('&').next().unwrap_or_default());
        return iss::read(&String::from_utf8_lossy(&string), ignored);
    }
    let Some(payload) = payload(text).map(unescape) else {
        let (_, what, why) =
            UNREAD.iter().find(|(mark, ..)| text.contains(mark)).unwrap_or(&UNREAD[1]);
        return Err(format!("{what} {why}"));
    };
    let slashes = (0..payload.len()).filter(|&at| payload[at] == b'/').take(MOST_REPAIRS);
    let repaired = slashes.map(|at| [&payload[..=at], &payload[at..]].concat());
    for payload in [payload.clone()].into_iter().chain(repaired) {
        match lz::unpack(&payload) {
            Ok(json) if serde_json::from_str::<serde::de::IgnoredAny>(&json).is_ok() => {
                return fpuzzles::read(&json, ignored);
            }
            Err(Fault::TooLong) => {
                return Err("the link unpacks to more than a million characters".to_owned());
            }
            _ => {}
        }
    }
    Err("the f-puzzles link is cut or damaged; copy all of it".to_owned())
}

/// Replaces each `%2F` and the like.
fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let byte = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if byte.is_some() { 2 } else { 0 }..]);
    }
    bytes
}
