//! The size, the rules and the symbols that a call gives its puzzles.

use gridmill::Result;
use gridmill::sudoku::{Generator, Input, Puzzle, Rules, Size, Symbols, Variant};
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::puzzles::{Given, Made, Puzzles, Rows};
use super::text::Parsed;
use crate::call::{exception, setting};

#[pyclass(frozen, module = "gridmill._native")]
pub struct Settings {
    pub size: Option<Size>,
    pub symbols: Option<Symbols>,
    pub rules: Rules,
    has_boxes: bool,
    offset: i8,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(
        size: Option<usize>,
        boxes: Option<(usize, usize)>,
        variant: &str,
        regions: Option<&str>,
        symbols: Option<&str>,
        offset: i8,
    ) -> PyResult<Self> {
        let names = variant.split(',').filter(|name| !name.trim().is_empty());
        let variants = names.map(setting).collect::<PyResult<Vec<Variant>>>()?;
        let rules = variants.into_iter().fold(Rules::new(), Rules::with_variant);
        let rules = regions.map(setting).transpose()?.into_iter().fold(rules, Rules::with_regions);
        let symbols: Option<Symbols> = symbols.map(setting).transpose()?;
        let sizes = [
            ("box", boxes.map(|(rows, columns)| Size::with_boxes(rows, columns))),
            ("size", size.map(Size::new)),
            ("regions", rules.regions().map(|regions| Ok(regions.size()))),
            ("symbols", symbols.map(|symbols| Size::new(symbols.side()))),
        ];
        let mut first: Option<(&str, Size)> = None;
        for (name, size) in sizes {
            let Some(size) = size.transpose().map_err(exception)? else { continue };
            let (other, known) = *first.get_or_insert((name, size));
            if known.side() != size.side() {
                let why = format!(
                    "`{other}` is for {known}, but `{name}` is for {size}; make them agree"
                );
                return Err(PyValueError::new_err(why));
            }
        }
        Ok(Self {
            size: first.map(|(_, size)| size),
            symbols,
            rules,
            has_boxes: boxes.is_some(),
            offset,
        })
    }

    #[getter]
    fn side(&self) -> Option<usize> {
        self.size.map(Size::side)
    }

    /// Whether 81 cells are a classic puzzle in the usual symbols.
    #[getter]
    pub fn is_plain(&self) -> bool {
        self.rules.is_classic()
            && self.symbols.is_none()
            && self.size.is_none_or(|size| size == Size::NINE)
    }

    fn puzzles(&self, rows: Rows<'_>) -> PyResult<Puzzles> {
        let puzzles = rows.as_slice()?.chunks(rows.shape()[1]).map(|cells| self.puzzle(cells));
        puzzles.collect::<Result<_>>().map(Puzzles).map_err(exception)
    }

    /// What another job gave, with these rules too.
    fn applied<'py>(&self, given: Given<'py>) -> PyResult<Bound<'py, PyAny>> {
        if let (Given::Any(puzzles), true) = (&given, self.is_plain() && self.size.is_none()) {
            return Ok(puzzles.clone().into_any());
        }
        let mut made = Made::Any(Vec::new());
        for puzzle in given.slice()?.puzzles().iter() {
            if let Some(size) = self.size.filter(|size| {
                *size != puzzle.size() && (self.has_boxes || size.side() != puzzle.size().side())
            }) {
                let why = format!(
                    "the puzzles are not the {size} ones that are given; drop `size` and `box`"
                );
                return Err(PyValueError::new_err(why));
            }
            made.push(self.apply(puzzle).map_err(exception)?);
        }
        made.into_python(given.py())
    }

    fn parse<'py>(
        &self,
        items: &Bound<'py, PyList>,
        solutions: &Bound<'py, PyAny>,
    ) -> PyResult<Parsed<'py>> {
        super::text::parse(self, items, solutions)
    }
}

impl Settings {
    pub fn puzzle(&self, cells: &[u8]) -> Result<Puzzle> {
        let size = self.size.map_or_else(|| Size::new(cells.len().isqrt()), Ok)?;
        let puzzle = Puzzle::new(size, self.rules.clone(), cells.to_vec())?;
        self.symbols.into_iter().try_fold(puzzle, Puzzle::with_symbols)
    }

    fn apply(&self, puzzle: &Puzzle) -> Result<Puzzle> {
        let applied = puzzle.clone().with_rules(&self.rules)?;
        applied.with_symbols(self.symbols.unwrap_or(puzzle.symbols()))
    }

    pub fn for_input(&self, input: Input) -> Input {
        let input = self.size.into_iter().fold(input.with_offset(self.offset), Input::with_size);
        self.symbols.into_iter().fold(input, Input::with_symbols).with_rules(self.rules.clone())
    }

    pub fn for_generator(&self, generator: Generator) -> Generator {
        let generator = self.size.into_iter().fold(generator, Generator::with_size);
        let generator = self.symbols.into_iter().fold(generator, Generator::with_symbols);
        generator.with_rules(self.rules.clone())
    }
}
