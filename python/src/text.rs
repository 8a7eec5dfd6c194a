//! Puzzles in Python strings.

use gridmill::sudoku::{Grid, Input, for_each_record};
use gridmill::{Error, Flow, Runner};
use numpy::PyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use crate::call::Call;

/// Some milliseconds of strings, after which Ctrl-C and other threads get their turn.
const STRINGS_PER_TURN: usize = 1 << 14;

/// The index of each string that is no puzzle, and why.
type Unreadable = Vec<(usize, String)>;

/// The cells of all `texts`, with blanks for those that are no puzzle.
#[pyfunction]
pub fn parse<'py>(
    texts: &Bound<'py, PyList>,
    call: Call,
) -> PyResult<(Bound<'py, PyArray1<u8>>, Unreadable)> {
    let (py, runner) = (texts.py(), call.runner()?);
    let (mut cells, mut unreadable) = (Vec::with_capacity(81 * texts.len()), Vec::new());
    for (index, item) in texts.iter().enumerate() {
        let text = bytes_of(&item, index)?;
        let plain = plain_line(text);
        let grid = plain.map_or_else(|| py.detach(|| read_one(&runner, text)), Ok);
        let grid = grid.unwrap_or_else(|cause| {
            unreadable.push((index, cause));
            Grid::EMPTY
        });
        cells.extend_from_slice(grid.cells());
        if plain.is_none() || (index + 1).is_multiple_of(STRINGS_PER_TURN) {
            py.detach(|| ());
            py.check_signals()?;
        }
    }
    Ok((PyArray1::from_vec(py, cells), unreadable))
}

fn bytes_of<'a>(item: &'a Bound<'_, PyAny>, index: usize) -> PyResult<&'a [u8]> {
    if let Ok(text) = item.cast::<PyString>() {
        return text.to_str().map(str::as_bytes);
    }
    if let Ok(bytes) = item.cast::<PyBytes>() {
        return Ok(bytes.as_bytes());
    }
    let kind = item.get_type().name()?;
    Err(PyTypeError::new_err(format!("index {index} holds a {kind}, where others hold strings")))
}

/// The usual string: 81 digits and dots.
fn plain_line(text: &[u8]) -> Option<Grid> {
    let text = <[u8; 81]>::try_from(text).ok()?;
    Grid::new(text.map(|byte| if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') }))
}

/// Any other is read as a file would be.
fn read_one(runner: &Runner, text: &[u8]) -> Result<Grid, String> {
    let (mut records, runner) = (Vec::new(), runner.clone().with_threads(1));
    let read = runner.and_then(|runner| {
        for_each_record(&runner, Input::bytes("", text.to_vec()), |record| {
            records.push(record);
            Ok(if records.len() > 1 { Flow::Enough } else { Flow::More })
        })
    });
    match (read, &records[..]) {
        (Ok(()), [Ok(record)]) => Ok(record.puzzle),
        (Ok(()), [Ok(_), Ok(_), ..]) => Err("several puzzles; give each its own string".into()),
        // The plain parser's cause is the shorter one, and names no line.
        (read, _) => Err(match String::from_utf8_lossy(text).trim().parse::<Grid>() {
            Err(why) => why.to_string(),
            Ok(_) => read.err().as_ref().map_or_else(String::new, Error::to_string),
        }),
    }
}
