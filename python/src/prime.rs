//! Prime-sum fillings.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use gridmill::prime::{self, Format, Found, Numbers, Pairs, Problem, Shape};
use gridmill::{Cancel, Error, ErrorKind, Flow, Result};
use numpy::{PyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;

use crate::call::{Call, exception, setting, settle, wait};

/// A board and its rules.
#[pyclass(frozen)]
pub struct Board(Problem);

/// Pairs of cells or of numbers, or the file that has them.
#[derive(FromPyObject)]
enum Listed {
    Pairs(Vec<(u32, u32)>),
    File(PathBuf),
}

/// What neighbours must obey.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Rules {
    sums: Option<String>,
    differences: Option<String>,
    coprime: bool,
    pairs: Option<Listed>,
}

#[pymethods]
impl Board {
    /// A `board` stands in place of the `shape`. Without `numbers`, there is one for each cell.
    #[new]
    fn new(
        numbers: Option<&str>,
        shape: &str,
        board: Option<Listed>,
        rules: Rules,
        pins: Vec<(String, u32)>,
        distinct: bool,
        method: &str,
    ) -> PyResult<Self> {
        let board = match board {
            Some(Listed::Pairs(pairs)) => prime::Board::new(pairs).map_err(exception)?,
            Some(Listed::File(path)) => prime::Board::read(path).map_err(exception)?,
            None => setting::<Shape>(shape)?.into(),
        };
        let usual = || Numbers::up_to(board.cells() as u32).map_err(exception);
        let numbers = numbers.map_or_else(usual, setting)?;
        let mut problem = Problem::of(board, numbers)
            .with_coprime(rules.coprime)
            .with_distinct(distinct)
            .with_method(setting(method)?);
        if let Some(sums) = &rules.sums {
            problem = problem.with_sums(setting(sums)?);
        }
        if let Some(differences) = &rules.differences {
            problem = problem.with_differences(setting(differences)?);
        }
        if let Some(pairs) = rules.pairs {
            let pairs = match pairs {
                Listed::Pairs(pairs) => Pairs::new(pairs),
                Listed::File(path) => Pairs::read(path),
            };
            problem = problem.with_pairs(pairs.map_err(exception)?);
        }
        for (cell, number) in pins {
            problem = problem.with_pin(setting(&cell)?, number).map_err(exception)?;
        }
        Ok(Self(problem))
    }

    /// The numbers of rows and of columns.
    fn sides(&self) -> (usize, usize) {
        self.0.shape().sides()
    }

    fn largest(&self) -> u32 {
        self.0.max()
    }

    fn count(&self, py: Python<'_>, call: Call) -> PyResult<u128> {
        call.run(py, |runner| self.0.count(runner))
    }

    /// Fills `room` with random fillings, unless there is none.
    fn sample(
        &self,
        mut room: PyReadwriteArray2<'_, u32>,
        seed: u64,
        call: Call,
    ) -> PyResult<bool> {
        let py = room.py();
        let mut places = room.as_slice_mut()?.chunks_mut(self.0.shape().cells());
        call.run(py, |runner| {
            self.0.sampling(places.len() as u64, seed).try_for_each(runner, |filling| {
                places.next().into_iter().for_each(|place| place.copy_from_slice(filling));
                Ok(Flow::More)
            })?;
            Ok(places.len() == 0)
        })
    }

    fn rank(&self, fillings: PyReadonlyArray2<'_, u32>, call: Call) -> PyResult<Vec<u128>> {
        let (py, fillings) = (fillings.py(), fillings.as_slice()?.chunks(self.0.shape().cells()));
        call.run(py, |runner| {
            let (mut checker, progress) = (self.0.checker(), runner.progress_handle());
            progress.begin("fillings", Some(fillings.len() as u128));
            let ranks = fillings.enumerate().map(|(index, filling)| {
                runner.cancel_handle().check()?;
                let rank = checker.rank(&runner.child(), filling).inspect(|_| progress.advance(1));
                rank.map_err(|error| match error.kind() {
                    ErrorKind::Refused => {
                        Error::Refused(format!("the filling at index {index}: {error}"))
                    }
                    _ => error,
                })
            });
            ranks.collect()
        })
    }

    fn find(
        &self,
        py: Python<'_>,
        seed: u64,
        seconds: f64,
        call: Call,
    ) -> PyResult<Option<Vec<u32>>> {
        let patience = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        match call.run(py, |runner| self.0.finding(seed).with_patience(patience).run(runner))? {
            Found::Filling(filling) => Ok(Some(filling)),
            Found::Impossible(_) => Ok(None),
            _ => Err(PyTimeoutError::new_err(format!(
                "found no filling in {seconds} s with seed {seed}, and no proof that there is none; \
                 give more `patience`"
            ))),
        }
    }

    fn chunks(
        &self,
        skip: u128,
        limit: Option<u128>,
        bytes: usize,
        call: Call,
    ) -> PyResult<Chunks> {
        let (listing, runner) = (self.0.listing().with_skip(skip), call.runner()?);
        let listing = limit.into_iter().fold(listing, |listing, limit| listing.with_limit(limit));
        let ((full, chunks), cancel) = (sync_channel(1), runner.cancel_handle());
        let lister = thread::Builder::new().spawn(move || {
            let mut cutter = Cutter { chunk: Vec::new(), bytes, full };
            listing.write(&runner, Format::Packed, &mut cutter)?;
            cutter.send().ok();
            Ok(())
        })?;
        let (chunks, lister) = (Mutex::new(chunks), Some(lister));
        Ok(Chunks { chunks, lister, cancel, process: std::process::id() })
    }
}

/// A packed listing, which a thread writes while Python takes it a chunk at a time.
#[pyclass]
pub struct Chunks {
    chunks: Mutex<Receiver<Vec<u8>>>,
    lister: Option<JoinHandle<Result<()>>>,
    cancel: Cancel,
    /// The process that has the thread.
    process: u32,
}

#[pymethods]
impl Chunks {
    fn take<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray1<u8>>>> {
        if self.process != std::process::id() {
            let why = "this listing was started before a fork; start one in this process";
            return Err(PyRuntimeError::new_err(why));
        }
        let chunk = wait(py, &self.chunks, || Ok(()))?;
        if let Some(lister) = self.lister.take_if(|_| chunk.is_none()) {
            settle(py.detach(|| lister.join()))?;
        }
        Ok(chunk.map(|chunk| PyArray1::from_vec(py, chunk)))
    }

    fn stop(&self) {
        self.cancel.cancel();
    }
}

/// Cuts what is written into chunks of so many bytes.
struct Cutter {
    chunk: Vec<u8>,
    bytes: usize,
    full: SyncSender<Vec<u8>>,
}

impl Cutter {
    fn send(&mut self) -> io::Result<()> {
        if self.chunk.is_empty() {
            return Ok(());
        }
        self.full.send(std::mem::take(&mut self.chunk)).or(Err(io::ErrorKind::BrokenPipe.into()))
    }
}

impl Write for Cutter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(self.bytes - self.chunk.len());
        self.chunk.try_reserve(taken)?;
        self.chunk.extend_from_slice(&bytes[..taken]);
        if self.chunk.len() == self.bytes {
            self.send()?;
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
