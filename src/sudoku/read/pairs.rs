//! Accounts for grids that come one after another, as records or as the answers to records.
//!
//! Answers may follow their puzzles one by one, or all together in the same order. In some files
//! they come first.

use std::collections::VecDeque;

use super::damage::LOST_PUZZLE;
use super::labels::{Role, in_one_series};
use super::notation::Cells;
use super::records::{Records, Solution};

/// The most 9×9 puzzles or answers that wait for each other. They take some 40 MB.
const MAX_WAITING: usize = 100_000;

/// The same for grids of any size.
fn max_waiting(records: &Records) -> usize {
    MAX_WAITING * 81 / records.grid_bytes().max(81)
}

/// A grid, or a place where one belongs.
#[derive(Clone, Debug)]
pub(super) struct Sighting {
    pub role: Role,
    /// It is one of a list under its label.
    pub is_listed: bool,
    /// It has a record to itself, so it answers no other grid.
    pub is_alone: bool,
    pub line: u64,
    pub name: Vec<u8>,
    /// The cause is a whole sentence.
    pub grid: Result<Cells, String>,
    /// For a puzzle, the answer beside it. For an answer that is no grid, what it counts as.
    pub solution: Option<Solution>,
}

impl Sighting {
    pub fn new(line: u64, grid: Result<Cells, String>) -> Self {
        Self {
            role: Role::Unknown,
            is_listed: false,
            is_alone: false,
            line,
            name: Vec::new(),
            grid,
            solution: None,
        }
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

    fn answers(&self, puzzle: &Self) -> bool {
        matches!((&self.grid, &puzzle.grid), (Ok(answer), Ok(puzzle)) if answer.extends(puzzle))
    }

    fn into_solution(self) -> Option<Solution> {
        Some(match self.grid {
            Ok(grid) => Solution::of(Ok(&grid.values)),
            Err(cause) => {
                self.solution.unwrap_or_else(|| Solution::of(Err(&format!("is damaged: {cause}"))))
            }
        })
    }

    #[inline(always)]
    pub fn add_to(&self, records: &mut Records) {
        records.push(self.line, self.grid.as_ref().map_err(String::as_str));
        records.describe(|| (&self.name, self.solution.clone().unwrap_or_default()));
    }
}

/// Where a file has its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Order {
    #[default]
    After,
    Before,
    /// It has nothing else, so they are its records.
    Alone,
}

/// What a trial has shown of the order.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    /// Whether the first grid is an answer, and then whether it is one of a list.
    pub first_answer: Option<bool>,
    /// Some grid has many blanks, and is no answer.
    pub has_puzzles: bool,
    /// Answers that agree with the puzzle that they were given to.
    pub fitting: usize,
}

#[derive(Clone, Default)]
pub(super) struct Pairs {
    order: Order,
    /// Puzzles that wait for their answers, or answers that wait for their puzzles.
    waiting: VecDeque<Sighting>,
    /// Puzzles that an answer could still come for, be they waiting or not.
    unanswered: usize,
    last_puzzle: Option<Sighting>,
    after_answer: bool,
    has_overflowed: bool,
    pub evidence: Evidence,
}

impl Pairs {
    pub fn new(order: Order) -> Self {
        Self { order, ..Self::default() }
    }

    #[inline]
    pub fn add_all(
        &mut self,
        found: &mut Vec<Sighting>,
        records: &mut Records,
    ) -> Result<(), String> {
        if found.is_empty() {
            return Ok(());
        }
        found.drain(..).try_for_each(|seen| self.add(seen, records))
    }

    #[inline(always)]
    pub fn add(&mut self, seen: Sighting, records: &mut Records) -> Result<(), String> {
        let is_open = || seen.grid.as_ref().is_ok_and(|grid| !grid.is_nearly_full());
        // Under `Output:` there may as well be a generator's puzzle.
        let is_new_puzzle = seen.role == Role::Solution
            && is_open()
            && !seen.is_listed
            && !self.last_puzzle.as_ref().is_some_and(|last| seen.answers(last));
        let is_answer = seen.role.is_answer() && self.order != Order::Alone && !is_new_puzzle;
        if is_answer
            && self.last_puzzle.as_ref().is_none_or(|last| last.grid.is_err())
            && !self.evidence.has_puzzles
        {
            self.evidence.first_answer.get_or_insert(seen.is_listed && !seen.is_alone);
        }
        self.evidence.has_puzzles = self.evidence.has_puzzles || !is_answer && is_open();
        match self.order {
            _ if is_answer && seen.role == Role::OtherAnswer => {}
            // Its fault must not overtake the puzzles that wait.
            Order::After if is_answer && seen.is_alone => {
                self.puzzle(Sighting::fault(seen.line, LOST_PUZZLE), records)
            }
            _ if is_answer && seen.is_alone => lose_puzzle(seen, records),
            Order::Before if is_answer => self.hold_answer(seen, records)?,
            Order::Before => self.puzzle_after_answer(seen, records),
            _ if is_answer => self.answer(seen, records)?,
            Order::After if self.is_sequel(&seen) => {
                // A game in progress is a part of its record, but no answer to be checked.
                if seen.grid.as_ref().is_ok_and(Cells::is_nearly_full) {
                    self.answer(Sighting { role: Role::Prediction, ..seen }, records)?;
                }
            }
            _ => self.puzzle(seen, records),
        }
        Ok(())
    }

    /// Pairs the grids of one record, apart from all others. If one is plainly a puzzle, it says
    /// whether the record is answered, so that no later answer can be its own.
    pub fn rehearse(&self, mut found: Vec<Sighting>, records: &mut Records) -> Option<bool> {
        let is_puzzle = |seen: &&Sighting| seen.role > Role::Sequel || self.order == Order::Alone;
        let mut pairs = Self::new(self.order);
        (found.iter().filter(is_puzzle).count() == 1).then_some(())?;
        pairs.add_all(&mut found, records).ok()?;
        pairs.finish(true, records);
        let has_solution = *records.solution(0) != Solution::Absent;
        Some(has_solution || self.order != Order::Before && pairs.unanswered == 0)
    }

    /// Gives out what waits before records that are read elsewhere, unless they would have to wait.
    pub fn make_way(&mut self, are_answered: bool, records: &mut Records) -> bool {
        if are_answered {
            self.finish(true, records);
        }
        are_answered || self.order != Order::Before && !records.request.solutions
    }

    /// Notes so many puzzles without answers that were read elsewhere.
    pub fn pass(&mut self, puzzles: usize) {
        self.unanswered += puzzles;
    }

    /// Gives out what waits, once nothing more follows: for now, or because this `is_end`.
    pub fn finish(&mut self, is_end: bool, records: &mut Records) {
        match self.order {
            Order::Before if is_end => self.drop_answers(0, records),
            Order::Before => {}
            // Where other puzzles had an answer, one without is not whole yet.
            _ if !is_end && self.evidence.fitting > 0 => {}
            _ => self.release(0, records),
        }
    }

    fn is_sequel(&self, seen: &Sighting) -> bool {
        let (Role::Sequel, Ok(grid), Some(last)) = (seen.role, &seen.grid, &self.last_puzzle)
        else {
            return false;
        };
        let is_alike = seen.name == last.name || in_one_series(&seen.name, &last.name);
        !(last.grid.as_ref().is_ok_and(Cells::is_nearly_full)
            || is_alike && last.role == Role::Sequel)
            && (seen.answers(last) || self.unanswered > 0 && grid.is_nearly_full())
    }

    #[inline(always)]
    fn puzzle(&mut self, puzzle: Sighting, records: &mut Records) {
        if std::mem::take(&mut self.after_answer) || puzzle.solution.is_some() {
            self.release(0, records);
            (self.unanswered, self.has_overflowed) = (0, false);
        }
        self.unanswered += usize::from(puzzle.solution.is_none());
        if records.request.solutions && puzzle.solution.is_none() {
            self.has_overflowed |= self.waiting.len() == max_waiting(records);
            self.release(max_waiting(records) - 1, records);
            self.waiting.push_back(puzzle.clone());
        } else {
            puzzle.add_to(records);
        }
        self.last_puzzle = Some(puzzle);
    }

    fn answer(&mut self, answer: Sighting, records: &mut Records) -> Result<(), String> {
        let fits_last = self.last_puzzle.as_ref().is_some_and(|last| answer.answers(last));
        self.after_answer = true;
        if self.unanswered == 0 {
            let is_extra = fits_last || answer.role == Role::Prediction || answer.grid.is_err();
            if !(answer.is_listed || is_extra && self.last_puzzle.is_some()) {
                lose_puzzle(answer, records);
            }
            return Ok(());
        }
        self.unanswered -= 1;
        self.evidence.fitting += usize::from(fits_last);
        let fits_first = self.waiting.front().is_some_and(|first| answer.answers(first));
        if fits_last && !fits_first && !answer.is_listed {
            self.release(1, records);
        } else if self.has_overflowed {
            return Err(too_far(answer.line, max_waiting(records)));
        }
        if let Some(puzzle) = self.waiting.pop_front() {
            Sighting { solution: answer.into_solution(), ..puzzle }.add_to(records);
        }
        Ok(())
    }

    fn hold_answer(&mut self, answer: Sighting, records: &mut Records) -> Result<(), String> {
        if !std::mem::replace(&mut self.after_answer, true) {
            self.drop_answers(0, records);
        }
        if self.waiting.len() == max_waiting(records) && records.request.solutions {
            return Err(too_far(answer.line, max_waiting(records)));
        }
        self.drop_answers(max_waiting(records) - 1, records);
        self.waiting.push_back(answer);
        Ok(())
    }

    fn puzzle_after_answer(&mut self, mut puzzle: Sighting, records: &mut Records) {
        self.after_answer = false;
        let fits = |answer: Option<&Sighting>| answer.is_some_and(|answer| answer.answers(&puzzle));
        let (first, last) = (self.waiting.front(), self.waiting.back());
        self.evidence.fitting += usize::from(fits(first) || fits(last));
        if !fits(first) && fits(last) && last.is_some_and(|last| !last.is_listed) {
            self.drop_answers(1, records);
        }
        puzzle.solution =
            puzzle.solution.or(self.waiting.pop_front().and_then(Sighting::into_solution));
        puzzle.add_to(records);
    }

    /// Gives out all but the last `kept` puzzles that wait.
    fn release(&mut self, kept: usize, records: &mut Records) {
        let count = self.waiting.len().saturating_sub(kept);
        self.waiting.drain(..count).for_each(|puzzle| puzzle.add_to(records));
    }

    /// Gives up on all but the last `kept` answers that wait.
    fn drop_answers(&mut self, kept: usize, records: &mut Records) {
        let count = self.waiting.len().saturating_sub(kept);
        let lone = self.waiting.drain(..count).filter(|answer| !answer.is_listed);
        lone.for_each(|answer| lose_puzzle(answer, records));
    }
}

fn lose_puzzle(answer: Sighting, records: &mut Records) {
    Sighting::fault(answer.line, LOST_PUZZLE).add_to(records);
}

fn too_far(line: u64, most: usize) -> String {
    format!(
        "the solution on line {line} is more than {most} records away from its puzzle; \
         store each puzzle with its solution, as in CSV or JSON Lines"
    )
}
