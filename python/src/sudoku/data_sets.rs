//! The jobs for data sets: reading, auditing, scoring, comparing and augmenting.

use std::path::PathBuf;

use gridmill::Flow;
use gridmill::sudoku::{
    self, Attempt, Checker, Deduper, Fate, Grid, Input, Parts, Puzzle, Score, Shuffler, Splitter,
};
use numpy::{PyArray1, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::puzzles::{Given, Made, Puzzles, Room, Rows, Slice, fill, padded};
use super::settings::Settings;
use super::text::Item;
use super::{Bytes, codes};
use crate::call::{Call, exception, setting};

/// So many copies of a few puzzles take some milliseconds.
const BRIEF_COPIES: u64 = 256;

#[pyfunction]
pub fn canon(given: Given<'_>, mut room: Room<'_>, call: Call) -> PyResult<()> {
    let (width, room) = (room.shape()[1], room.as_slice_mut()?);
    given.run(&call, true, |runner, slice| {
        match slice {
            Slice::Grids(grids) => {
                Grid::from_cells_mut(room)?.copy_from_slice(&sudoku::canon(runner, grids)?)
            }
            Slice::Any(puzzles) => {
                fill(room, width, sudoku::canon_puzzles(runner, puzzles)?.iter().map(Puzzle::cells))
            }
        }
        Ok(())
    })
}

/// The copies of grids go into `room`. Those of other puzzles come back.
#[pyfunction]
pub fn shuffle(
    given: Given<'_>,
    mut room: Room<'_>,
    copies: u64,
    seed: u64,
    call: Call,
) -> PyResult<Option<Puzzles>> {
    let (room, shuffler) = (room.as_slice_mut()?, Shuffler::new(seed).with_copies(copies));
    given.run(&call, copies <= BRIEF_COPIES, |runner, slice| match slice {
        Slice::Grids(grids) => {
            shuffler.shuffle_into(runner, grids, Grid::from_cells_mut(room)?).map(|()| None)
        }
        Slice::Any(puzzles) => shuffler.shuffle_puzzles(runner, puzzles).map(Puzzles).map(Some),
    })
}

/// For each puzzle, 0 if it is kept, 1 if it is a duplicate, and 2 if it has leaked.
#[pyfunction]
pub fn dedupe<'py>(
    given: Given<'py>,
    against: Given<'_>,
    by: &str,
    call: Call,
) -> PyResult<Bytes<'py>> {
    let (mut deduper, against) = (Deduper::by(setting(by)?), against.slice()?);
    let fates = given.run(&call, false, |runner, slice| {
        match against {
            Slice::Grids(grids) => deduper.exclude(runner, grids)?,
            Slice::Any(puzzles) => deduper.exclude_puzzles(runner, puzzles)?,
        }
        match slice {
            Slice::Grids(grids) => deduper.sift(runner, grids),
            Slice::Any(puzzles) => deduper.sift_puzzles(runner, puzzles),
        }
    })?;
    let code = |fate| match fate {
        Fate::Kept => 0,
        Fate::Leaked => 2,
        _ => 1,
    };
    Ok(PyArray1::from_iter(given.py(), fates.into_iter().map(code)))
}

#[derive(FromPyObject)]
pub enum Weights {
    Text(String),
    Pairs(Vec<(String, f64)>),
}

/// The parts' names; each puzzle's place among them, or one past the last; and why it has none.
#[pyfunction]
pub fn split<'py>(
    given: Given<'py>,
    parts: Weights,
    seed: u64,
    by: Option<&str>,
    call: Call,
) -> PyResult<Bound<'py, PyAny>> {
    let parts = match parts {
        Weights::Text(text) => setting(&text)?,
        Weights::Pairs(pairs) => Parts::new(pairs).map_err(exception)?,
    };
    let splitter = Splitter::new(parts).with_seed(seed).with_likeness(by.map(setting).transpose()?);
    let found = given.run(&call, false, |runner, slice| match slice {
        Slice::Grids(grids) => splitter.split(runner, grids),
        Slice::Any(puzzles) => splitter.split_puzzles(runner, puzzles),
    })?;
    let (py, names) = (given.py(), splitter.parts().names());
    let places = found.iter().map(|part| part.unwrap_or(names.len()) as i64);
    let faults = found.iter().enumerate().filter_map(|(at, part)| Some((at, part.err()?.name())));
    (names, PyArray1::from_iter(py, places), Vec::from_iter(faults)).into_bound_py_any(py)
}

#[derive(FromPyObject)]
pub enum Answers<'py> {
    Items(Bound<'py, PyList>),
    Rows(Rows<'py>),
}

impl Answers<'_> {
    fn items(&self) -> PyResult<Vec<Item>> {
        match self {
            Self::Items(list) => list.iter().map(|item| Item::of(&item)).collect(),
            Self::Rows(_) => Ok(Vec::new()),
        }
    }

    fn attempts<'a>(&'a self, items: &'a [Item]) -> PyResult<Vec<Attempt<'a>>> {
        Ok(match self {
            Self::Items(_) => items.iter().map(Item::attempt).collect(),
            Self::Rows(rows) => {
                rows.as_slice()?.chunks(rows.shape()[1]).map(Attempt::Cells).collect()
            }
        })
    }
}

/// An array for each part of the puzzles' scores; their faults; and how many solutions are wrong.
#[pyfunction]
pub fn check<'py>(
    given: Given<'py>,
    solutions: Option<Answers<'_>>,
    predictions: Option<Answers<'_>>,
    minimal: bool,
    call: Call,
) -> PyResult<Bound<'py, PyAny>> {
    let items = |answers: &Option<Answers>| answers.as_ref().map_or(Ok(Vec::new()), Answers::items);
    let items = (items(&solutions)?, items(&predictions)?);
    let solutions = solutions.as_ref().map(|all| all.attempts(&items.0)).transpose()?;
    let predictions = predictions.as_ref().map(|all| all.attempts(&items.1)).transpose()?;
    let (checker, mut scores) = (Checker::new().with_minimal(minimal), Vec::new());
    let audit = given.run(&call, !minimal, |runner, slice| {
        let (solutions, predictions) = (solutions.as_deref(), predictions.as_deref());
        let visit = |score| {
            scores.push(score);
            Ok(Flow::More)
        };
        match slice {
            Slice::Grids(grids) => checker.score(runner, grids, solutions, predictions, visit),
            Slice::Any(puzzles) => {
                checker.score_puzzles(runner, puzzles, solutions, predictions, visit)
            }
        }
    })?;
    let py = given.py();
    let flags = |of: fn(&Score) -> bool| PyArray1::from_iter(py, scores.iter().map(of));
    let counts = |of: fn(&Score) -> u64| {
        PyArray1::from_iter(py, scores.iter().map(|score| of(score) as i64))
    };
    let faults = scores
        .iter()
        .enumerate()
        .flat_map(|(at, score)| score.faults.iter().map(move |cause| (at, cause)));
    let found = (
        codes(py, scores.iter().map(|score| score.verdict)),
        flags(|score| score.faults.is_empty()),
        flags(|score| score.correct == Some(true)),
        counts(|score| score.blanks),
        counts(|score| score.blanks_right),
        Vec::from_iter(faults),
        audit.wrong_solutions,
    );
    found.into_bound_py_any(py)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Files {
    paths: Vec<PathBuf>,
    input_format: String,
    column: Option<String>,
    solution_column: Option<String>,
    ignore: Vec<String>,
    /// Whether the first fault ends the reading.
    strict: bool,
}

/// The grids beside the puzzles that were read, one after another.
#[derive(Default)]
struct Beside {
    is_given: bool,
    cells: Vec<u8>,
    ends: Vec<usize>,
}

impl Beside {
    fn push(&mut self, is_given: bool, grid: Option<&Puzzle>) {
        self.is_given |= is_given;
        self.cells.extend_from_slice(grid.map_or(&[], Puzzle::cells));
        self.ends.push(self.cells.len());
    }

    fn rows<'py>(&self, py: Python<'py>, width: usize) -> PyResult<Option<Bound<'py, PyAny>>> {
        let start = |at: usize| at.checked_sub(1).map_or(0, |before| self.ends[before]);
        let grids = self.ends.iter().enumerate().map(|(at, &end)| &self.cells[start(at)..end]);
        self.is_given.then(|| padded(py, grids, width).map(Bound::into_any)).transpose()
    }
}

/// The puzzles, their solutions, their predictions, their names and the faults.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    files: Files,
    kind: &Settings,
    call: Call,
) -> PyResult<Bound<'py, PyAny>> {
    let input = Input::paths(&files.paths).with_format(setting(&files.input_format)?);
    let input =
        files.column.iter().fold(kind.for_input(input), |input, column| input.with_column(column));
    let answers = files.solution_column.iter();
    let input = answers.fold(input, |input, column| input.with_solution_column(column));
    let input = files.ignore.iter().fold(input, |input, key| input.ignoring(key));
    let (mut made, mut solutions, mut predictions) =
        (Made::Grids(Vec::new()), Beside::default(), Beside::default());
    let (mut names, mut faults, mut seen, mut width) = (Vec::new(), Vec::new(), 0, None);
    call.run_and_warn(py, true, |runner| {
        sudoku::for_each_puzzle(runner, input, |record| {
            match record {
                Ok(record) => {
                    let is_given = record.solution.is_some() || files.solution_column.is_some();
                    solutions.push(is_given, record.solution.as_ref());
                    let prediction = record.prediction.as_ref();
                    predictions
                        .push(prediction.is_some(), prediction.and_then(|grid| grid.as_ref().ok()));
                    names.extend(record.name.map(|name| (made.len(), name)));
                    width = width.max(Some(record.puzzle.cells().len()));
                    made.push(record.puzzle);
                    seen += 1;
                }
                Err(fault) => {
                    faults.push((fault.line.map(|_| seen), fault.to_string()));
                    seen += u64::from(fault.line.is_some());
                }
            }
            Ok(if files.strict && !faults.is_empty() { Flow::Enough } else { Flow::More })
        })
    })?;
    let width = width.unwrap_or(81);
    (made.into_python(py)?, solutions.rows(py, width)?, predictions.rows(py, width)?, names, faults)
        .into_bound_py_any(py)
}
