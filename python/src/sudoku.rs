//! The sudoku jobs. Grids come and go as contiguous arrays of bytes, a row to a grid.

use std::path::PathBuf;

use gridmill::sudoku::{
    self, Checker, Counter, Deduper, Explainer, Fate, Generator, Grid, Input, Puzzle, Rules,
    Shuffler, Size, Solver, VerdictKind,
};
use gridmill::{Flow, Result};
use numpy::{PyArray1, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::call::{Call, setting};

/// So many 9×9 puzzles take some milliseconds at the worst, which Ctrl-C can wait for.
const BRIEF_PUZZLES: usize = 256;

type Cells<'py> = PyReadonlyArray2<'py, u8>;
/// Zeros, for a job to write its grids to. NumPy makes them, as it can run out of memory and live.
type Room<'py> = PyReadwriteArray2<'py, u8>;
type Places<'py> = Bound<'py, PyArray1<usize>>;
type Bytes<'py> = Bound<'py, PyArray1<u8>>;

pub fn add_to(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERDICTS", Vec::from_iter(VerdictKind::ALL.iter().map(|kind| kind.name())))?;
    let functions = [
        wrap_pyfunction!(solve, module),
        wrap_pyfunction!(count, module),
        wrap_pyfunction!(solve_any, module),
        wrap_pyfunction!(count_any, module),
        wrap_pyfunction!(rate, module),
        wrap_pyfunction!(explain, module),
        wrap_pyfunction!(canon, module),
        wrap_pyfunction!(minimize, module),
        wrap_pyfunction!(shuffle, module),
        wrap_pyfunction!(generate, module),
        wrap_pyfunction!(dedupe, module),
        wrap_pyfunction!(check, module),
        wrap_pyfunction!(read, module),
    ];
    functions.into_iter().try_for_each(|function| module.add_function(function?))
}

/// Does `job` with the grids in `cells`, which are checked without the GIL.
fn on_grids<T: Send>(
    cells: &Cells<'_>,
    call: &Call,
    is_quick_job: bool,
    job: impl FnOnce(&gridmill::Runner, &[Grid]) -> Result<T> + Send,
) -> PyResult<T> {
    let (py, cells) = (cells.py(), cells.as_slice()?);
    let is_brief = is_quick_job && cells.len() <= 81 * BRIEF_PUZZLES;
    call.run_here_if(py, is_brief, |runner| job(runner, Grid::from_cells(cells)?))
}

/// Each verdict's place in `VERDICTS`.
fn codes(py: Python<'_>, verdicts: Vec<VerdictKind>) -> Bytes<'_> {
    PyArray1::from_vec(py, verdicts.into_iter().map(|kind| kind as u8).collect())
}

#[pyfunction]
fn solve<'py>(
    cells: Cells<'py>,
    mut room: Room<'_>,
    first: bool,
    call: Call,
) -> PyResult<Bytes<'py>> {
    let room = room.as_slice_mut()?;
    let verdicts = on_grids(&cells, &call, true, |runner, puzzles| {
        let (solver, solutions) = (Solver::new().first(first), Grid::from_cells_mut(room)?);
        let mut verdicts = vec![VerdictKind::default(); puzzles.len()];
        solver.solve_into(runner, puzzles, solutions, &mut verdicts).map(|_| verdicts)
    })?;
    Ok(codes(cells.py(), verdicts))
}

#[pyfunction]
fn count(cells: Cells<'_>, limit: Option<u128>, call: Call) -> PyResult<Vec<u128>> {
    let counter = Counter::new().with_limit(limit);
    on_grids(&cells, &call, false, |runner, puzzles| counter.count(runner, puzzles))
}

/// Does `job` with the puzzles in `cells`, of any size, under the rules of `variant`.
fn on_puzzles<T: Send>(
    cells: &Cells<'_>,
    variant: &str,
    call: &Call,
    job: impl FnOnce(&gridmill::Runner, &[Puzzle]) -> Result<T> + Send,
) -> PyResult<T> {
    let (width, rules) = (cells.shape()[1], Rules::new().with_variant(setting(variant)?));
    let (py, cells) = (cells.py(), cells.as_slice()?);
    call.run(py, |runner| {
        let size = Size::new(width.isqrt())?;
        let puzzle = |cells: &[u8]| Puzzle::new(size, rules.clone(), cells.to_vec());
        job(runner, &cells.chunks(width).map(puzzle).collect::<Result<Vec<_>>>()?)
    })
}

#[pyfunction]
fn solve_any<'py>(
    cells: Cells<'py>,
    mut room: Room<'_>,
    variant: &str,
    first: bool,
    call: Call,
) -> PyResult<Bytes<'py>> {
    let places = room.as_slice_mut()?.chunks_mut(cells.shape()[1]);
    let verdicts = on_puzzles(&cells, variant, &call, |runner, puzzles| {
        let verdicts = Solver::new().first(first).solve_puzzles(runner, puzzles)?;
        for (verdict, place) in verdicts.iter().zip(places) {
            verdict.solution().inspect(|solution| place.copy_from_slice(solution.cells()));
        }
        Ok(verdicts.iter().map(|verdict| verdict.kind()).collect())
    })?;
    Ok(codes(cells.py(), verdicts))
}

#[pyfunction]
fn count_any(
    cells: Cells<'_>,
    variant: &str,
    limit: Option<u128>,
    call: Call,
) -> PyResult<Vec<u128>> {
    let counter = Counter::new().with_limit(limit);
    on_puzzles(&cells, variant, &call, |runner, puzzles| counter.count_puzzles(runner, puzzles))
}

/// A rating's value, whether that is a lower bound, its grade and its technique.
type Rating = (f64, bool, &'static str, &'static str);

/// The verdicts, the different ratings, and the place of each puzzle's among those, from 1.
#[pyfunction]
fn rate<'py>(cells: Cells<'py>, call: Call) -> PyResult<(Bytes<'py>, Vec<Rating>, Places<'py>)> {
    let (mut different, mut verdicts) = (Vec::new(), Vec::new());
    let places = on_grids(&cells, &call, false, |runner, puzzles| {
        let places = sudoku::rate(runner, puzzles)?.into_iter().map(|outcome| {
            verdicts.push(outcome.err().unwrap_or(VerdictKind::Unique));
            let Ok(rating) = outcome else { return 0 };
            1 + different.iter().position(|known| *known == rating).unwrap_or_else(|| {
                different.push(rating);
                different.len() - 1
            })
        });
        Ok(places.collect())
    })?;
    let different = different.into_iter().map(|rating| {
        (rating.value(), rating.is_lower_bound(), rating.grade().name(), rating.technique().name())
    });
    let py = cells.py();
    Ok((codes(py, verdicts), different.collect(), PyArray1::from_vec(py, places)))
}

/// A step's technique, rating and reason, and the digits that it places and removes.
type Step = (&'static str, f64, String, Vec<(u8, u8, u8)>, Vec<(u8, u8, u8)>);

/// Each puzzle's verdict and steps.
#[pyfunction]
fn explain(
    cells: Cells<'_>,
    steps: Option<u64>,
    call: Call,
) -> PyResult<Vec<(&'static str, Vec<Step>)>> {
    let triples = |all: &[[u8; 3]]| all.iter().map(|&triple| triple.into()).collect();
    let step = |step: &sudoku::Step| {
        let (technique, rating) = (step.technique().name(), step.rating().value());
        (technique, rating, step.why().to_owned(), triples(step.place()), triples(step.remove()))
    };
    on_grids(&cells, &call, false, |runner, grids| {
        let puzzles = Vec::from_iter(grids.iter().copied().map(Puzzle::from));
        let outcomes = Explainer::new().with_steps(steps).explain(runner, &puzzles)?.into_iter();
        let told = outcomes.map(|outcome| match outcome {
            Ok(all) => (VerdictKind::Unique.name(), all.steps().iter().map(step).collect()),
            Err(verdict) => (verdict.name(), Vec::new()),
        });
        Ok(told.collect())
    })
}

#[pyfunction]
fn canon(cells: Cells<'_>, mut room: Room<'_>, call: Call) -> PyResult<()> {
    let room = room.as_slice_mut()?;
    on_grids(&cells, &call, true, |runner, grids| {
        Grid::from_cells_mut(room)?.copy_from_slice(&sudoku::canon(runner, grids)?);
        Ok(())
    })
}

#[pyfunction]
fn minimize<'py>(cells: Cells<'py>, mut room: Room<'_>, call: Call) -> PyResult<Bytes<'py>> {
    let room = room.as_slice_mut()?;
    let verdicts = on_grids(&cells, &call, false, |runner, puzzles| {
        let places = Grid::from_cells_mut(room)?.iter_mut().zip(puzzles);
        let outcomes = sudoku::minimize(runner, puzzles)?.into_iter().zip(places);
        let verdicts = outcomes.map(|(outcome, (place, puzzle))| {
            *place = outcome.unwrap_or(*puzzle);
            outcome.err().unwrap_or(VerdictKind::Unique)
        });
        Ok(verdicts.collect())
    })?;
    Ok(codes(cells.py(), verdicts))
}

#[pyfunction]
fn shuffle(
    cells: Cells<'_>,
    mut room: Room<'_>,
    copies: u64,
    seed: u64,
    call: Call,
) -> PyResult<()> {
    let (room, shuffler) = (room.as_slice_mut()?, Shuffler::new(seed).with_copies(copies));
    on_grids(&cells, &call, copies <= BRIEF_PUZZLES as u64, |runner, grids| {
        shuffler.shuffle_into(runner, grids, Grid::from_cells_mut(room)?)
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Request {
    seed: u64,
    symmetry: String,
    clues: Option<(usize, usize)>,
    needs: Option<String>,
    rating: Option<(f64, f64)>,
    patience: u64,
}

#[pyfunction]
fn generate(
    py: Python<'_>,
    request: Request,
    mut puzzles: Room<'_>,
    mut solutions: Room<'_>,
    call: Call,
) -> PyResult<()> {
    let generator = Generator::new(request.seed)
        .with_symmetry(setting(&request.symmetry)?)
        .with_needs(request.needs.as_deref().map(setting).transpose()?)
        .with_patience(request.patience);
    let clues = request.clues.map(|(least, most)| least..=most);
    let generator = clues.into_iter().fold(generator, Generator::with_clues);
    let rating = request.rating.map(|(least, most)| least..=most);
    let generator = rating.into_iter().fold(generator, Generator::with_rating);
    let puzzles = puzzles.as_slice_mut()?.as_chunks_mut().0;
    let mut places = puzzles.iter_mut().zip(solutions.as_slice_mut()?.as_chunks_mut().0);
    call.run(py, |runner| {
        let effort = generator.for_each(runner, places.len() as u64, |new| {
            if let Some((puzzle, solution)) = places.next() {
                (*puzzle, *solution) = (*new.puzzle.cells(), *new.solution.cells());
            }
            Ok(Flow::More)
        });
        effort.map(drop)
    })
}

/// For each puzzle, 0 if it is kept, 1 if it is a duplicate, and 2 if it has leaked.
#[pyfunction]
fn dedupe<'py>(
    cells: Cells<'py>,
    against: Cells<'_>,
    by: &str,
    call: Call,
) -> PyResult<Bytes<'py>> {
    let (mut deduper, against) = (Deduper::by(setting(by)?), against.as_slice()?);
    let fates = on_grids(&cells, &call, false, |runner, puzzles| {
        deduper.exclude(runner, Grid::from_cells(against)?)?;
        deduper.sift(runner, puzzles)
    })?;
    let code = |fate| match fate {
        Fate::Kept => 0,
        Fate::Leaked => 2,
        _ => 1,
    };
    Ok(PyArray1::from_iter(cells.py(), fates.into_iter().map(code)))
}

#[pyfunction]
fn check<'py>(
    cells: Cells<'py>,
    solutions: Option<Cells<'_>>,
    minimal: bool,
    call: Call,
) -> PyResult<Bound<'py, PyDict>> {
    let (checker, mut faults) = (Checker::new().with_minimal(minimal), Vec::new());
    let solutions = solutions.as_ref().map(Cells::as_slice).transpose()?;
    let audit = on_grids(&cells, &call, false, |runner, puzzles| {
        checker.check(runner, puzzles, solutions.map(Grid::from_cells).transpose()?, |fault| {
            faults.extend(fault.line.map(|place| (place - 1, fault.cause)));
            Ok(Flow::More)
        })
    })?;
    let verdicts = VerdictKind::ALL.iter().map(|&kind| (kind.name(), audit.tally.of(kind)));
    let found = PyDict::new(cells.py());
    found.set_item("faults", faults)?;
    found.set_item("verdicts", Vec::from_iter(verdicts))?;
    found.set_item("wrong_solutions", audit.wrong_solutions)?;
    found.set_item("puzzle_accuracy", audit.puzzle_accuracy())?;
    found.set_item("cell_accuracy", audit.cell_accuracy())?;
    Ok(found)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Files {
    paths: Vec<PathBuf>,
    input_format: String,
    column: Option<String>,
    solution_column: Option<String>,
    /// Whether the first fault ends the reading.
    strict: bool,
}

#[pyfunction]
fn read(py: Python<'_>, files: Files, call: Call) -> PyResult<Bound<'_, PyDict>> {
    let input = Input::paths(&files.paths).with_format(setting(&files.input_format)?);
    let input = files.column.iter().fold(input, |input, column| input.with_column(column));
    let answers = files.solution_column.iter();
    let input = answers.fold(input, |input, column| input.with_solution_column(column));
    let (mut puzzles, mut solutions, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let (mut faults, mut seen) = (Vec::new(), 0);
    call.run(py, |runner| {
        sudoku::for_each_record(runner, input, |record| {
            match record {
                Ok(record) => {
                    if let Some(solution) = record.solution {
                        solutions.resize(puzzles.len(), 0);
                        solutions.extend_from_slice(solution.cells());
                    }
                    names.extend(record.name.map(|name| (puzzles.len() / 81, name)));
                    puzzles.extend_from_slice(record.puzzle.cells());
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
    if !solutions.is_empty() || files.solution_column.is_some() {
        solutions.resize(puzzles.len(), 0);
    }
    let found = PyDict::new(py);
    found.set_item("puzzles", PyArray1::from_vec(py, puzzles))?;
    found.set_item("solutions", PyArray1::from_vec(py, solutions))?;
    found.set_item("names", names)?;
    found.set_item("faults", faults)?;
    Ok(found)
}
