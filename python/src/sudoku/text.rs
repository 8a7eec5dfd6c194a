//! Puzzles and answers in the items of a Python list.

use std::cell::LazyCell;
use std::collections::HashMap;

use gridmill::sudoku::{Attempt, Grid, Input, Puzzle, Size, for_each_puzzle};
use gridmill::{Flow, Runner};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyList, PyString};

use super::puzzles::Made;
use super::settings::Settings;
use crate::call::text_reader;

/// Some milliseconds of strings, after which Ctrl-C and other threads get their turn.
const STRINGS_PER_TURN: usize = 1 << 14;

/// An item, as the Python half has prepared it.
pub enum Item {
    Text(PyBackedStr),
    Bytes(PyBackedBytes),
    Cells(Vec<u8>),
    /// Why it is none of those.
    Missing(String),
}

impl Item {
    pub fn of(item: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(if let Ok(text) = item.cast::<PyString>() {
            // A model's tokens can decode to half of a character.
            let whole = || PyString::new(item.py(), &text.to_string_lossy()).try_into();
            Self::Text(text.clone().try_into().or_else(|_| whole())?)
        } else if let Ok(cells) = item.extract::<PyReadonlyArray1<u8>>() {
            Self::Cells(cells.as_slice()?.to_vec())
        } else if let Ok(bytes) = item.extract() {
            Self::Bytes(bytes)
        } else {
            Self::Missing(item.extract::<(String,)>()?.0)
        })
    }

    pub fn attempt(&self) -> Attempt<'_> {
        match self {
            Self::Text(text) => Attempt::Text(text.as_bytes()),
            Self::Bytes(bytes) => Attempt::Text(bytes),
            Self::Cells(cells) => Attempt::Cells(cells),
            Self::Missing(why) => Attempt::Missing(why),
        }
    }
}

/// The puzzles among some items; by index, why each other item is none; and what was passed over.
pub type Parsed<'py> = (Bound<'py, PyAny>, HashMap<usize, String>, Vec<String>);

pub fn parse<'py>(
    settings: &Settings,
    items: &Bound<'py, PyList>,
    solutions: &Bound<'py, PyAny>,
) -> PyResult<Parsed<'py>> {
    let (py, is_plain, (runner, remarks)) = (items.py(), settings.is_plain(), text_reader()?);
    let (mut made, mut unreadable) = (Made::Grids(Vec::with_capacity(items.len())), HashMap::new());
    let usual_length = LazyCell::new(|| most_common_length(items));
    // Lost leading zeros make 64 cells of 81, so a bare string cannot vouch for its size.
    let odd_length = |text: &[u8], index: usize| {
        let length = bare_length(text).filter(|_| settings.size.is_none())?;
        let usual = usual_length.filter(|&usual| usual != length)?;
        let beside =
            solutions.get_item(index).ok().and_then(|item| item_length(&Item::of(&item).ok()?));
        (beside != Some(length)).then(|| format!(
            "{length} cells, where the others have {usual}; if it is whole, give it a call of its own with `size`"
        ))
    };
    for (index, item) in items.iter().enumerate() {
        let item = Item::of(&item)?;
        let read = match item.attempt() {
            Attempt::Text(text) => match plain_line(text).filter(|_| is_plain) {
                Some(grid) => {
                    made.push_grid(grid);
                    if (index + 1).is_multiple_of(STRINGS_PER_TURN) {
                        py.detach(|| ());
                        py.check_signals()?;
                    }
                    continue;
                }
                None => odd_length(text, index)
                    .map_or_else(|| py.detach(|| read_text(&runner, settings, text)), Err),
            },
            Attempt::Cells(cells) => settings.puzzle(cells).map_err(|error| error.to_string()),
            Attempt::Missing(why) => Err(why.to_owned()),
            _ => continue,
        };
        match read {
            Ok(puzzle) => made.push(puzzle),
            Err(cause) => _ = unreadable.insert(index, cause),
        }
        py.check_signals()?;
    }
    Ok((made.into_python(py)?, unreadable, remarks.try_iter().collect()))
}

/// The usual string: 81 digits and dots.
fn plain_line(text: &[u8]) -> Option<Grid> {
    let text = <[u8; 81]>::try_from(text).ok()?;
    Grid::new(text.map(|byte| if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') }))
}

/// The length of a string that is one word with as many characters as some grid has cells.
fn bare_length(text: &[u8]) -> Option<usize> {
    let word = text.trim_ascii();
    let is_grid = Size::new(word.len().isqrt()).is_ok_and(|size| size.cells() == word.len());
    let is_cell = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    (is_grid && word.iter().all(is_cell)).then_some(word.len())
}

fn item_length(item: &Item) -> Option<usize> {
    match item.attempt() {
        Attempt::Text(text) => bare_length(text),
        Attempt::Cells(cells) => Some(cells.len()),
        _ => None,
    }
}

/// Of those that are as common, the longest.
fn most_common_length(items: &Bound<'_, PyList>) -> Option<usize> {
    let mut counts = HashMap::<usize, usize>::new();
    for length in items.iter().filter_map(|item| item_length(&Item::of(&item).ok()?)) {
        *counts.entry(length).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(length, count)| (count, length)).map(|(length, _)| length)
}

/// Reads a string as a field of a table, or failing that as a file.
fn read_text(runner: &Runner, settings: &Settings, text: &[u8]) -> Result<Puzzle, String> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let is_open = |line| plain_line(line).is_some_and(|grid| grid.clues() < 81);
    if lines.clone().count() > 1
        && lines.filter(|line| !line.is_empty()).all(is_open)
        && text.trim_ascii().len() > 81
    {
        return Err(SEVERAL.to_owned());
    }
    // Only the reader of files weighs the keys of a record, and the drawings behind a link.
    if text.trim_ascii_start().starts_with(b"{")
        || text.trim_ascii_start().starts_with(b"http")
        || settings.symbols.is_some()
    {
        return read_as_file(runner, settings, text);
    }
    Puzzle::read(text, settings.size, &settings.rules)
        .or_else(|error| read_as_file(runner, settings, text).map_err(|_| error.to_string()))
}

const SEVERAL: &str = "several puzzles; give each its own string";

fn read_as_file(runner: &Runner, settings: &Settings, text: &[u8]) -> Result<Puzzle, String> {
    let (mut records, input) =
        (Vec::new(), settings.for_input(Input::bytes("the text", text.to_vec())));
    let read = for_each_puzzle(&runner.child(), input, |record| {
        records.push(record);
        Ok(if records.len() > 1 { Flow::Enough } else { Flow::More })
    });
    read.map_err(|error| error.to_string())?;
    match (records.pop(), records.is_empty()) {
        (Some(record), true) => record.map(|record| record.puzzle).map_err(|fault| fault.cause),
        _ => Err(SEVERAL.to_owned()),
    }
}
