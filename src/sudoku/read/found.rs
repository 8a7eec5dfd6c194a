//! A grid that a family has found, before it is known to be a puzzle or an answer.

use super::answer::{Prediction, Solution};
use super::cells::Cells;
use super::labels::Role;
use super::records::{ExtraKeys, Records};

/// What predictions are called that stand apart from their puzzles.
pub(super) const PREDICTION: &str = "prediction";

/// A grid, or a place where one belongs.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub role: Role,
    /// It is one of a list under its label.
    pub is_listed: bool,
    /// It has a record to itself, so it answers no other grid.
    pub is_alone: bool,
    pub extra_keys: ExtraKeys,
    pub line: u64,
    pub name: Vec<u8>,
    /// The cause is a whole sentence.
    pub grid: Result<Cells, String>,
    /// For a puzzle, the answer beside it. For an answer that is no grid, what it counts as.
    pub solution: Option<Solution>,
    pub prediction: Option<Box<Prediction>>,
}

impl Found {
    pub fn new(line: u64, grid: Result<Cells, String>) -> Self {
        let (role, is_listed, is_alone, extra_keys, name, solution, prediction) =
            Default::default();
        Self { role, is_listed, is_alone, extra_keys, line, name, grid, solution, prediction }
    }

    /// One of some records that were read with no regard for answers.
    pub fn of(records: &Records, at: usize) -> Self {
        let name = records.name(at).unwrap_or_default().into();
        Self { name, ..Self::new(records.line(at), records.get(at).map_err(String::from)) }
    }

    /// For a cause that is to follow "line 2".
    pub fn fault(line: u64, cause: &str) -> Self {
        Self::new(line, Err(format!("line {line} {cause}")))
    }

    /// For a grid, or for such a cause.
    #[inline]
    pub fn grid_or_fault(line: u64, grid: Result<Cells, String>) -> Self {
        grid.map_or_else(|cause| Self::fault(line, &cause), |grid| Self::new(line, Ok(grid)))
    }

    /// Whether it has many blanks.
    pub fn is_open(&self) -> bool {
        self.grid.as_ref().is_ok_and(|grid| !grid.is_nearly_full())
    }

    pub fn is_nearly_full(&self) -> bool {
        self.grid.as_ref().is_ok_and(Cells::is_nearly_full)
    }

    /// Whether it has every clue of `puzzle`.
    pub fn answers(&self, puzzle: &Self) -> bool {
        matches!((&self.grid, &puzzle.grid), (Ok(answer), Ok(puzzle)) if answer.extends(puzzle))
    }

    pub fn is_answered(&self) -> bool {
        self.solution.is_some() || self.prediction.is_some()
    }

    /// Takes `answer` as its prediction, or else as its solution, unless it has one.
    pub fn take(&mut self, answer: Self, is_prediction: bool) {
        let answer = match answer.grid {
            Err(cause) => {
                answer.solution.unwrap_or(Solution::Damaged(format!("is damaged: {cause}")))
            }
            grid => Solution::of(grid),
        };
        if is_prediction {
            self.prediction
                .get_or_insert(Box::new(Prediction { label: PREDICTION.into(), answer }));
        } else {
            self.solution.get_or_insert(answer);
        }
    }

    #[inline(always)]
    pub fn add_to(&self, records: &mut Records) {
        records.push(self.line, self.grid.as_ref().map_err(String::as_str));
        records.extra_keys = records.extra_keys.max(self.extra_keys);
        records.describe(|| (&self.name, self.solution.clone().unwrap_or_default()));
        if let Some(prediction) = &self.prediction {
            records.predict(&prediction.label, || prediction.answer.clone());
        }
    }
}
