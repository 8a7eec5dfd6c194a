//! Accounts for grids that come one after another, as records or as the answers to records.
//!
//! Answers may follow their puzzles one by one, or all together in the same order. In some files
//! they come first. Solutions and predictions each go their own way.

use std::collections::VecDeque;

use super::damage::LOST_PUZZLE;
use super::labels::{Role, in_one_series};
use super::notation::Cells;
use super::records::{Prediction, Records, Solution};

/// The most 9×9 puzzles or answers that wait for each other. They take some 40 MB.
const MAX_WAITING: usize = 100_000;

/// What predictions are called that stand apart from their puzzles.
const PREDICTION: &str = "prediction";

/// The same for grids of any size.
fn max_waiting(records: &Records) -> usize {
    MAX_WAITING * 81 / records.grid_bytes().max(81)
}

/// A grid, or a place where one belongs.
#[derive(Clone, Debug)]
pub(super) struct Found {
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
    pub prediction: Option<Box<Prediction>>,
}

impl Found {
    pub fn new(line: u64, grid: Result<Cells, String>) -> Self {
        Self {
            role: Role::Unknown,
            is_listed: false,
            is_alone: false,
            line,
            name: Vec::new(),
            grid,
            solution: None,
            prediction: None,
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

    fn is_answered(&self) -> bool {
        self.solution.is_some() || self.prediction.is_some()
    }

    /// Takes `answer` as its prediction, or else as its solution, unless it has one.
    fn take(&mut self, answer: Self, is_prediction: bool) {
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
        records.describe(|| (&self.name, self.solution.clone().unwrap_or_default()));
        if let Some(prediction) = &self.prediction {
            records.predict(&prediction.label, || prediction.answer.clone());
        }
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

/// The solutions of a file, or its predictions.
#[derive(Clone, Default)]
struct Track {
    /// Whether they come before their puzzles, once one has come.
    is_ahead: Option<bool>,
    /// Those that wait for their puzzles, and whether no puzzle has come since the last.
    held: VecDeque<Found>,
    is_holding: bool,
    /// Puzzles that one could still come for, be they waiting or not.
    unanswered: usize,
    /// The waiting puzzles that are done with.
    passed: usize,
}

#[derive(Clone, Default)]
pub(super) struct Pairs {
    order: Order,
    /// Puzzles that wait for their answers.
    waiting: VecDeque<Found>,
    /// The solutions, and then the predictions.
    tracks: [Track; 2],
    last_puzzle: Option<Found>,
    after_answer: bool,
    has_overflowed: bool,
    pub evidence: Evidence,
}

impl Pairs {
    pub fn new(order: Order) -> Self {
        Self { order, ..Self::default() }
    }

    #[inline]
    pub fn add_all(&mut self, found: &mut Vec<Found>, records: &mut Records) -> Result<(), String> {
        if found.is_empty() {
            return Ok(());
        }
        found.drain(..).try_for_each(|seen| self.add(seen, records))
    }

    #[inline(always)]
    pub fn add(&mut self, seen: Found, records: &mut Records) -> Result<(), String> {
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
                self.puzzle(Found::fault(seen.line, LOST_PUZZLE), records)
            }
            _ if is_answer && seen.is_alone => self.lose_puzzle(&seen, records),
            _ if is_answer => {
                let track = usize::from(seen.role == Role::Prediction);
                if track == 1 {
                    records.expect_predictions(PREDICTION);
                }
                let is_ahead = self.order == Order::Before
                    && (!self.evidence.has_puzzles
                        || self.tracks[1 - track].is_ahead != Some(true));
                match self.tracks[track].is_ahead.get_or_insert(is_ahead) {
                    true => self.hold_answer(seen, track, records)?,
                    false => self.answer(seen, track, records)?,
                }
            }
            Order::After if self.is_sequel(&seen) => {
                // A game in progress is a part of its record, but no answer to be checked.
                if seen.grid.as_ref().is_ok_and(Cells::is_nearly_full) {
                    self.answer(Found { role: Role::Prediction, ..seen }, 0, records)?;
                }
            }
            _ => self.puzzle(seen, records),
        }
        Ok(())
    }

    /// Pairs the grids of one record, apart from all others. If one is plainly a puzzle, it says
    /// whether the record is answered, so that no later answer can be its own.
    pub fn rehearse(&self, mut found: Vec<Found>, records: &mut Records) -> Option<bool> {
        let is_puzzle = |seen: &&Found| seen.role > Role::Sequel || self.order == Order::Alone;
        let mut pairs = Self::new(self.order);
        (found.iter().filter(is_puzzle).count() == 1).then_some(())?;
        pairs.add_all(&mut found, records).ok()?;
        pairs.finish(true, records);
        let has_answer = [records.solution(0), records.prediction(0)] != [&Solution::Absent; 2];
        Some(has_answer || self.order != Order::Before && pairs.unanswered() == 0)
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
        self.tracks.iter_mut().for_each(|track| track.unanswered += puzzles);
    }

    /// The puzzles that have no answer of either kind yet.
    fn unanswered(&self) -> usize {
        self.tracks[0].unanswered.min(self.tracks[1].unanswered)
    }

    /// Gives out what waits, once nothing more follows: for now, or because this `is_end`.
    pub fn finish(&mut self, is_end: bool, records: &mut Records) {
        // Where other puzzles had an answer, one without is not whole yet.
        let expects_more = !is_end && self.order != Order::Before && self.evidence.fitting > 0;
        let answered = self.tracks[0].passed.max(self.tracks[1].passed);
        self.release(if expects_more { self.waiting.len() - answered } else { 0 }, records);
        if is_end {
            (0..2).for_each(|track| self.drop_answers(track, 0, records));
        }
    }

    fn is_sequel(&self, seen: &Found) -> bool {
        let (Role::Sequel, Ok(grid), Some(last)) = (seen.role, &seen.grid, &self.last_puzzle)
        else {
            return false;
        };
        let is_alike = seen.name == last.name || in_one_series(&seen.name, &last.name);
        !(last.grid.as_ref().is_ok_and(Cells::is_nearly_full)
            || is_alike && last.role == Role::Sequel)
            && (seen.answers(last) || self.unanswered() > 0 && grid.is_nearly_full())
    }

    #[inline(always)]
    fn puzzle(&mut self, mut puzzle: Found, records: &mut Records) {
        let is_answered = puzzle.is_answered();
        if std::mem::take(&mut self.after_answer) || is_answered {
            self.release(0, records);
            self.tracks.iter_mut().for_each(|track| track.unanswered = 0);
            self.has_overflowed = false;
        }
        if self.order == Order::Before {
            (0..2).for_each(|track| self.take_held(&mut puzzle, track, records));
        }
        self.pass(usize::from(!is_answered));
        if records.request.solutions && !is_answered {
            self.has_overflowed |= self.waiting.len() == max_waiting(records);
            self.release(max_waiting(records) - 1, records);
            self.waiting.push_back(puzzle.clone());
        } else {
            puzzle.add_to(records);
        }
        self.last_puzzle = Some(puzzle);
    }

    fn answer(&mut self, answer: Found, track: usize, records: &mut Records) -> Result<(), String> {
        let fits_last = self.last_puzzle.as_ref().is_some_and(|last| answer.answers(last));
        self.after_answer = true;
        let own = &mut self.tracks[track];
        if own.unanswered == 0 {
            let is_extra = fits_last || answer.role == Role::Prediction || answer.grid.is_err();
            if !(answer.is_listed || is_extra && self.last_puzzle.is_some()) {
                self.lose_puzzle(&answer, records);
            }
            return Ok(());
        }
        own.unanswered -= 1;
        self.evidence.fitting += usize::from(fits_last);
        let fits_next = self.waiting.get(own.passed).is_some_and(|next| answer.answers(next));
        if fits_last && !fits_next && !answer.is_listed {
            own.passed = own.passed.max(self.waiting.len().saturating_sub(1));
        } else if self.has_overflowed {
            return Err(too_far(answer.line, max_waiting(records)));
        }
        if let Some(puzzle) = self.waiting.get_mut(own.passed) {
            puzzle.take(answer, track == 1);
            own.passed += 1;
        }
        Ok(())
    }

    fn hold_answer(
        &mut self,
        answer: Found,
        track: usize,
        records: &mut Records,
    ) -> Result<(), String> {
        self.after_answer = true;
        if !std::mem::replace(&mut self.tracks[track].is_holding, true) {
            self.drop_answers(track, 0, records);
        }
        if self.tracks[track].held.len() == max_waiting(records) && records.request.solutions {
            return Err(too_far(answer.line, max_waiting(records)));
        }
        self.drop_answers(track, max_waiting(records) - 1, records);
        self.tracks[track].held.push_back(answer);
        Ok(())
    }

    /// Gives `puzzle` the answer that came before it.
    fn take_held(&mut self, puzzle: &mut Found, track: usize, records: &mut Records) {
        self.tracks[track].is_holding = false;
        let fits = |answer: Option<&Found>| answer.is_some_and(|answer| answer.answers(puzzle));
        let (first, last) = (self.tracks[track].held.front(), self.tracks[track].held.back());
        self.evidence.fitting += usize::from(fits(first) || fits(last));
        if !fits(first) && fits(last) && last.is_some_and(|last| !last.is_listed) {
            self.drop_answers(track, 1, records);
        }
        if let Some(answer) = self.tracks[track].held.pop_front() {
            puzzle.take(answer, track == 1);
        }
    }

    /// Gives out all but the last `kept` puzzles that wait.
    fn release(&mut self, kept: usize, records: &mut Records) {
        let count = self.waiting.len().saturating_sub(kept);
        self.waiting.drain(..count).for_each(|puzzle| puzzle.add_to(records));
        self.tracks.iter_mut().for_each(|track| track.passed = track.passed.saturating_sub(count));
    }

    /// Gives up on all but the last `kept` answers of a track that wait.
    fn drop_answers(&mut self, track: usize, kept: usize, records: &mut Records) {
        while self.tracks[track].held.len() > kept {
            if let Some(answer) = self.tracks[track].held.pop_front().filter(|own| !own.is_listed) {
                self.lose_puzzle(&answer, records);
            }
        }
    }

    fn lose_puzzle(&mut self, answer: &Found, records: &mut Records) {
        self.release(0, records);
        Found::fault(answer.line, LOST_PUZZLE).add_to(records);
    }
}

fn too_far(line: u64, most: usize) -> String {
    format!(
        "the solution on line {line} is more than {most} records away from its puzzle; \
         store each puzzle with its solution, as in CSV or JSON Lines"
    )
}
