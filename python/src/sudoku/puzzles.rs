//! Puzzles on their way between Python and the library.
//!
//! Classic 9×9 puzzles are the rows of an array, and are not copied. Any others are a list that
//! Python only holds. A job writes its grids into rows that are as wide as the largest needs.

use std::borrow::Cow;

use gridmill::sudoku::{Grid, Puzzle, Rules, Size, Symbols};
use gridmill::{Result, Runner};
use numpy::{
    PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::call::{Call, exception};

/// So many 9×9 puzzles take some milliseconds at the worst, which Ctrl-C can wait for.
const BRIEF_PUZZLES: usize = 256;

pub type Rows<'py> = PyReadonlyArray2<'py, u8>;
/// Zeros, for a job to write its grids to. NumPy makes them, as it can run out of memory and live.
pub type Room<'py, T = u8> = PyReadwriteArray2<'py, T>;

/// Puzzles of any sizes and rules.
#[pyclass(frozen, module = "gridmill._native")]
pub struct Puzzles(pub Vec<Puzzle>);

#[pymethods]
impl Puzzles {
    /// From what `__reduce__` gave.
    #[new]
    fn unpickled(pickle: &[u8]) -> PyResult<Self> {
        serde_json::from_slice(pickle).map(Self).map_err(|cause| {
            PyValueError::new_err(format!("these puzzles were pickled by another release: {cause}"))
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        let pickle = serde_json::to_vec(&self.0).map_err(std::io::Error::from)?;
        Ok((py.get_type::<Self>(), (pickle,)))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// The cells of the largest.
    #[getter]
    fn width(&self) -> usize {
        self.0.iter().map(|puzzle| puzzle.cells().len()).max().unwrap_or(81)
    }

    /// The cells of each, if they differ.
    fn lengths<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<isize>>> {
        let lengths = self.0.iter().map(|puzzle| puzzle.cells().len() as isize);
        (lengths.clone().min() != lengths.clone().max()).then(|| PyArray1::from_iter(py, lengths))
    }

    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        padded(py, self.0.iter().map(Puzzle::cells), self.width())
    }

    fn selected(&self, mask: Vec<bool>) -> Self {
        let kept = self.0.iter().zip(mask).filter(|(_, stays)| *stays);
        Self(kept.map(|(puzzle, _)| puzzle.clone()).collect())
    }

    fn lines(&self, blank: char) -> PyResult<Vec<String>> {
        let line = |puzzle: &Puzzle| match puzzle.marks() {
            Some(marks) if puzzle.size() == Size::NINE && !puzzle.states_rules() => {
                let sign = |cell: u32, (digit, bit): (char, u32)| {
                    if cell >> bit & 1 == 1 { digit } else { blank }
                };
                let places = |&cell| ('1'..='9').zip(0u32..).map(move |place| sign(cell, place));
                Ok(marks.iter().flat_map(places).collect())
            }
            marks if marks.is_some() || puzzle.states_rules() => puzzle.to_iss(),
            _ if puzzle.symbols().to_string().contains(blank) => Ok(puzzle.to_string()),
            _ => Ok(puzzle.to_string().replace('.', &blank.to_string())),
        };
        self.0.iter().map(line).collect::<Result<_>>().map_err(exception)
    }
}

/// An array with a row for each grid.
pub fn padded<'a, 'py>(
    py: Python<'py>,
    grids: impl ExactSizeIterator<Item = &'a [u8]>,
    width: usize,
) -> PyResult<Bound<'py, PyArray2<u8>>> {
    let (count, mut cells) = (grids.len(), vec![0; grids.len() * width]);
    fill(&mut cells, width, grids);
    PyArray1::from_vec(py, cells).reshape([count, width])
}

/// Writes each grid at the start of its row.
pub fn fill<'a, T: Copy + 'a>(room: &mut [T], width: usize, grids: impl Iterator<Item = &'a [T]>) {
    for (row, cells) in room.chunks_mut(width).zip(grids) {
        row[..cells.len()].copy_from_slice(cells);
    }
}

/// The puzzles that a job is given.
#[derive(FromPyObject)]
pub enum Given<'py> {
    Grids(Rows<'py>),
    Any(Bound<'py, Puzzles>),
}

/// The same, for a thread without the GIL.
#[derive(Clone, Copy)]
pub enum Slice<'a> {
    Grids(&'a [Grid]),
    Any(&'a [Puzzle]),
}

impl<'py> Given<'py> {
    pub fn py(&self) -> Python<'py> {
        match self {
            Self::Grids(rows) => rows.py(),
            Self::Any(puzzles) => puzzles.py(),
        }
    }

    pub fn slice(&self) -> PyResult<Slice<'_>> {
        Ok(match self {
            Self::Grids(rows) => {
                Slice::Grids(Grid::from_cells(rows.as_slice()?).map_err(exception)?)
            }
            Self::Any(puzzles) => Slice::Any(&puzzles.get().0),
        })
    }

    /// Does `job` with them. Few small puzzles get no thread if it `is_quick`.
    pub fn run<T: Send>(
        &self,
        call: &Call,
        is_quick: bool,
        job: impl FnOnce(&Runner, Slice) -> Result<T> + Send,
    ) -> PyResult<T> {
        let slice = self.slice()?;
        let is_small = |puzzle: &Puzzle| puzzle.size().side() <= 6 && puzzle.rules().is_classic();
        let is_brief = match slice {
            Slice::Grids(grids) => grids.len() <= BRIEF_PUZZLES,
            Slice::Any(puzzles) => puzzles.len() <= BRIEF_PUZZLES && puzzles.iter().all(is_small),
        };
        call.run_here_if(self.py(), is_quick && is_brief, |runner| job(runner, slice))
    }
}

impl<'a> Slice<'a> {
    /// For the jobs that have no path of their own for grids.
    pub fn puzzles(self) -> Cow<'a, [Puzzle]> {
        match self {
            Self::Grids(grids) => grids.iter().copied().map(Puzzle::from).collect(),
            Self::Any(puzzles) => puzzles.into(),
        }
    }
}

/// Puzzles for Python, which stay rows for as long as all are classic 9×9 ones.
pub enum Made {
    Grids(Vec<Grid>),
    Any(Vec<Puzzle>),
}

impl Made {
    pub fn push_grid(&mut self, grid: Grid) {
        match self {
            Self::Grids(grids) => grids.push(grid),
            Self::Any(puzzles) => puzzles.push(grid.into()),
        }
    }

    pub fn push(&mut self, puzzle: Puzzle) {
        let grid = puzzle.to_grid().filter(|_| puzzle.symbols() == Symbols::usual(Size::NINE));
        match (&mut *self, grid) {
            (_, Some(grid)) => self.push_grid(grid),
            (Self::Any(puzzles), None) => puzzles.push(puzzle),
            (Self::Grids(grids), None) => {
                *self =
                    Self::Any(grids.iter().copied().map(Puzzle::from).chain([puzzle]).collect());
            }
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Grids(grids) => grids.len(),
            Self::Any(puzzles) => puzzles.len(),
        }
    }

    pub fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Self::Grids(grids) => {
                padded(py, grids.iter().map(|grid| &grid.cells()[..]), 81).map(Bound::into_any)
            }
            Self::Any(puzzles) => Puzzles(puzzles).into_bound_py_any(py),
        }
    }
}

/// The grids in `rows`, each with the size and the boxes of its puzzle in `given`.
#[pyfunction]
pub fn like<'py>(given: Given<'py>, rows: Rows<'py>) -> PyResult<Bound<'py, PyAny>> {
    let Slice::Any(puzzles) = given.slice()? else { return Ok(rows.as_any().clone()) };
    let grid = |(puzzle, row): (&Puzzle, &[u8])| {
        Puzzle::new(puzzle.size(), Rules::new(), row[..puzzle.cells().len()].to_vec())
    };
    let grids = puzzles.iter().zip(rows.as_slice()?.chunks(rows.shape()[1])).map(grid);
    Puzzles(grids.collect::<Result<_>>().map_err(exception)?).into_bound_py_any(rows.py())
}
