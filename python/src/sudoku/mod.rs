//! The sudoku jobs that search, and the list of all.

mod data_sets;
mod puzzles;
mod settings;
mod text;

use gridmill::Flow;
use gridmill::sudoku::{
    self, Counter, Explainer, Generator, Grade, Grid, Rater, Solver, VerdictKind,
};
use numpy::{PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::call::{Call, setting};
use puzzles::{Given, Made, Puzzles, Room, Slice, fill};
use settings::Settings;

type Places<'py> = Bound<'py, PyArray1<usize>>;
type Bytes<'py> = Bound<'py, PyArray1<u8>>;

pub fn add_to(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERDICTS", Vec::from_iter(VerdictKind::ALL.iter().map(|kind| kind.name())))?;
    module.add_class::<Puzzles>()?;
    module.add_class::<Settings>()?;
    let functions = [
        wrap_pyfunction!(solve, module),
        wrap_pyfunction!(count, module),
        wrap_pyfunction!(list_solutions, module),
        wrap_pyfunction!(candidates, module),
        wrap_pyfunction!(rate, module),
        wrap_pyfunction!(explain, module),
        wrap_pyfunction!(minimize, module),
        wrap_pyfunction!(generate, module),
        wrap_pyfunction!(puzzles::like, module),
        wrap_pyfunction!(data_sets::canon, module),
        wrap_pyfunction!(data_sets::shuffle, module),
        wrap_pyfunction!(data_sets::dedupe, module),
        wrap_pyfunction!(data_sets::split, module),
        wrap_pyfunction!(data_sets::check, module),
        wrap_pyfunction!(data_sets::read, module),
    ];
    functions.into_iter().try_for_each(|function| module.add_function(function?))
}

/// Each verdict's place in `VERDICTS`.
fn codes(py: Python<'_>, verdicts: impl IntoIterator<Item = VerdictKind>) -> Bytes<'_> {
    PyArray1::from_iter(py, verdicts.into_iter().map(|kind| kind as u8))
}

/// The verdict of a job that has a result only for a unique puzzle.
fn verdict_of<T>(outcome: &Result<T, VerdictKind>) -> VerdictKind {
    outcome.as_ref().err().copied().unwrap_or(VerdictKind::Unique)
}

#[pyfunction]
fn solve<'py>(
    given: Given<'py>,
    mut room: Room<'_>,
    first: bool,
    call: Call,
) -> PyResult<Bytes<'py>> {
    let (width, room, solver) = (room.shape()[1], room.as_slice_mut()?, Solver::new().first(first));
    let verdicts = given.run(&call, true, |runner, slice| match slice {
        Slice::Grids(grids) => {
            let mut verdicts = vec![VerdictKind::default(); grids.len()];
            solver.solve_into(runner, grids, Grid::from_cells_mut(room)?, &mut verdicts)?;
            Ok(verdicts)
        }
        Slice::Any(puzzles) => {
            let verdicts = solver.solve_puzzles(runner, puzzles)?;
            fill(
                room,
                width,
                verdicts
                    .iter()
                    .map(|verdict| verdict.solution().map_or(&[][..], |grid| grid.cells())),
            );
            Ok(verdicts.iter().map(|verdict| verdict.kind()).collect())
        }
    })?;
    Ok(codes(given.py(), verdicts))
}

#[pyfunction]
fn count(given: Given<'_>, limit: Option<u128>, call: Call) -> PyResult<Vec<u128>> {
    let counter = Counter::new().with_limit(limit);
    given.run(&call, false, |runner, slice| match slice {
        Slice::Grids(grids) => counter.count(runner, grids),
        Slice::Any(puzzles) => counter.count_puzzles(runner, puzzles),
    })
}

/// Fills as many rows as it can with the solutions of the one puzzle, and gives their number.
#[pyfunction]
fn list_solutions(given: Given<'_>, mut room: Room<'_>, call: Call) -> PyResult<usize> {
    let (limit, width, room) = (room.shape()[0], room.shape()[1], room.as_slice_mut()?);
    given.run(&call, false, |runner, slice| {
        let mut found = 0;
        for puzzle in slice.puzzles().iter().take(limit.min(1)) {
            sudoku::list_puzzle(runner, puzzle, |solution| {
                room[found * width..][..width].copy_from_slice(solution.cells());
                found += 1;
                Ok(if found < limit { Flow::More } else { Flow::Enough })
            })?;
        }
        Ok(found)
    })
}

/// Writes each cell's digits, a bit each.
#[pyfunction]
fn candidates<'py>(given: Given<'py>, mut room: Room<'_, u32>, call: Call) -> PyResult<Bytes<'py>> {
    let (width, room) = (room.shape()[1], room.as_slice_mut()?);
    let found =
        given.run(&call, false, |runner, slice| sudoku::candidates(runner, &slice.puzzles()))?;
    fill(room, width, found.iter().map(|marks| marks.as_deref().unwrap_or_default()));
    let verdict = |found: &Result<Vec<u32>, _>| match found {
        Ok(marks) if !marks.iter().all(|cell| cell.is_power_of_two()) => VerdictKind::Several,
        _ => verdict_of(found),
    };
    Ok(codes(given.py(), found.iter().map(verdict)))
}

/// A puzzle's three ratings, whether the first is a lower bound, its grade and its technique.
type Rating = (f64, f64, f64, bool, &'static str, &'static str);

/// The verdicts, the different ratings, and the place of each puzzle's among those, from 1.
#[pyfunction]
fn rate<'py>(
    given: Given<'py>,
    up_to: Option<f64>,
    call: Call,
) -> PyResult<(Bytes<'py>, Vec<Rating>, Places<'py>)> {
    let rater = Rater::new().with_up_to(up_to);
    let found = given.run(&call, false, |runner, slice| rater.rate(runner, &slice.puzzles()))?;
    let (py, mut different) = (given.py(), Vec::new());
    let places = found.iter().map(|outcome| {
        let Ok(profile) = outcome else { return 0 };
        1 + different.iter().position(|known| *known == profile).unwrap_or_else(|| {
            different.push(profile);
            different.len() - 1
        })
    });
    let places = PyArray1::from_iter(py, places);
    let different = different.into_iter().map(|profile| {
        let (hardest, to_digit, first) =
            (profile.hardest, profile.to_first_digit, profile.first_step);
        let (grade, technique) = (hardest.grade().name(), hardest.technique().name());
        (
            hardest.value(),
            to_digit.value(),
            first.value(),
            hardest.is_lower_bound(),
            grade,
            technique,
        )
    });
    Ok((codes(py, found.iter().map(verdict_of)), different.collect(), places))
}

/// A step's technique, rating and reason, and the digits that it places and removes.
type Step = (&'static str, f64, String, Vec<(u8, u8, u8)>, Vec<(u8, u8, u8)>);

/// Each puzzle's verdict and steps.
#[pyfunction]
fn explain(
    given: Given<'_>,
    steps: Option<u64>,
    up_to: Option<f64>,
    call: Call,
) -> PyResult<Vec<(&'static str, Vec<Step>)>> {
    let triples = |all: &[[u8; 3]]| all.iter().map(|&triple| triple.into()).collect();
    let step = |step: &sudoku::Step| {
        let (technique, rating) = (step.technique().name(), step.rating().value());
        (technique, rating, step.why().to_owned(), triples(step.place()), triples(step.remove()))
    };
    let explainer = Explainer::new().with_steps(steps).with_up_to(up_to);
    given.run(&call, false, |runner, slice| {
        let told = explainer.explain(runner, &slice.puzzles())?.into_iter().map(|outcome| {
            let steps = outcome.iter().flat_map(|all| all.steps()).map(step).collect();
            (verdict_of(&outcome).name(), steps)
        });
        Ok(told.collect())
    })
}

/// The verdicts, and each puzzle as it is left.
#[pyfunction]
fn minimize<'py>(given: Given<'py>, call: Call) -> PyResult<(Bytes<'py>, Bound<'py, PyAny>)> {
    fn left<G: Clone>(
        found: Vec<Result<G, VerdictKind>>,
        puzzles: &[G],
    ) -> (Vec<VerdictKind>, Vec<G>) {
        let left = |(outcome, puzzle): (Result<G, _>, &G)| {
            (verdict_of(&outcome), outcome.unwrap_or_else(|_| puzzle.clone()))
        };
        found.into_iter().zip(puzzles).map(left).unzip()
    }
    let (verdicts, made) = given.run(&call, false, |runner, slice| match slice {
        Slice::Grids(grids) => {
            let (verdicts, grids) = left(sudoku::minimize(runner, grids)?, grids);
            Ok((verdicts, Made::Grids(grids)))
        }
        Slice::Any(puzzles) => {
            let (verdicts, puzzles) = left(sudoku::minimize_puzzles(runner, puzzles)?, puzzles);
            Ok((verdicts, Made::Any(puzzles)))
        }
    })?;
    Ok((codes(given.py(), verdicts), made.into_python(given.py())?))
}

#[derive(FromPyObject)]
enum Difficulty {
    Grade(String),
    Range(f64, f64),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Request {
    seed: u64,
    symmetry: String,
    clues: Option<(usize, usize)>,
    needs: Option<String>,
    rating: Option<Difficulty>,
    patience: u64,
}

/// Fills both rooms. Puzzles that are not classic 9×9 ones also come back.
#[pyfunction]
fn generate(
    py: Python<'_>,
    request: Request,
    kind: &Settings,
    mut puzzles: Room<'_>,
    mut solutions: Room<'_>,
    call: Call,
) -> PyResult<Option<Puzzles>> {
    let generator = kind
        .for_generator(Generator::new(request.seed))
        .with_symmetry(setting(&request.symmetry)?)
        .with_needs(request.needs.as_deref().map(setting).transpose()?)
        .with_patience(request.patience);
    let clues = request.clues.map(|(least, most)| least..=most);
    let generator = clues.into_iter().fold(generator, Generator::with_clues);
    let generator = match request.rating {
        Some(Difficulty::Grade(name)) => generator.with_rating(setting::<Grade>(&name)?.ratings()),
        Some(Difficulty::Range(least, most)) => generator.with_rating(least..=most),
        None => generator,
    };
    let (count, width) = (puzzles.shape()[0] as u64, puzzles.shape()[1]);
    let (puzzles, solutions) = (puzzles.as_slice_mut()?, solutions.as_slice_mut()?);
    call.run(py, |runner| {
        if !kind.is_plain() {
            let made = generator.generate_puzzles(runner, count)?;
            fill(puzzles, width, made.iter().map(|new| new.puzzle.cells()));
            fill(solutions, width, made.iter().map(|new| new.solution.cells()));
            return Ok(Some(Puzzles(made.into_iter().map(|new| new.puzzle).collect())));
        }
        let mut places = puzzles.as_chunks_mut().0.iter_mut().zip(solutions.as_chunks_mut().0);
        let effort = generator.for_each(runner, count, |new| {
            if let Some((puzzle, solution)) = places.next() {
                (*puzzle, *solution) = (*new.puzzle.cells(), *new.solution.cells());
            }
            Ok(Flow::More)
        });
        effort.map(|_| None)
    })
}
