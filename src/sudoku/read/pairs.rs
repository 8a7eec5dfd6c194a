//! Brings puzzles and their answers together, where grids come one after another.
//!
//! Answers may follow their puzzles one by one, or all together in the same order. In some files
//! they come first. Solutions and predictions each go their own way.

use std::collections::VecDeque;

use super::answer::Solution;
use super::choice::{Part, part_of};
use super::damage::LOST_PUZZLE;
use super::found::{Found, PREDICTION};
use super::labels::Role;
use super::records::Records;

/// The most 9×9 puzzles or answers that wait for each other. They take some 40 MB.
const MAX_WAITING: usize = 100_000;

/// The same for grids of any size.
fn max_waiting(records: &Records) -> usize {
    MAX_WAITING * 81 / records.grid_bytes().max(81)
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
        let last = self.last_puzzle.as_ref();
        let part = match (part_of(&seen, last, self.unanswered() > 0), self.order) {
            (_, Order::Alone) | (Part::Sequel, Order::Before) => Part::Puzzle,
            (part, _) => part,
        };
        if part != Part::Answer {
            self.evidence.has_puzzles = self.evidence.has_puzzles || seen.is_open();
        } else if !self.evidence.has_puzzles && last.is_none_or(|last| last.grid.is_err()) {
            self.evidence.first_answer.get_or_insert(seen.is_listed && !seen.is_alone);
        }
        match part {
            Part::Puzzle => self.puzzle(seen, records),
            // A game in progress is a part of its record, but no answer to be checked.
            Part::Sequel if seen.is_open() => {}
            Part::Sequel => self.answer(seen, 0, records)?,
            Part::Answer if seen.role == Role::OtherAnswer => {}
            // Its fault must not overtake the puzzles that wait.
            Part::Answer if seen.is_alone && self.order == Order::After => {
                self.puzzle(Found::fault(seen.line, LOST_PUZZLE), records)
            }
            Part::Answer if seen.is_alone => self.lose_puzzle(&seen, records),
            Part::Answer => self.add_answer(seen, records)?,
        }
        Ok(())
    }

    fn add_answer(&mut self, answer: Found, records: &mut Records) -> Result<(), String> {
        let track = usize::from(answer.role == Role::Prediction);
        if track == 1 {
            records.expect_predictions(PREDICTION);
        }
        let is_ahead = self.order == Order::Before
            && (!self.evidence.has_puzzles || self.tracks[1 - track].is_ahead != Some(true));
        match self.tracks[track].is_ahead.get_or_insert(is_ahead) {
            true => self.hold_answer(answer, track, records),
            false => self.answer(answer, track, records),
        }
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
            let may_be_spare = matches!(answer.role, Role::Prediction | Role::Sequel);
            let is_extra = fits_last || may_be_spare || answer.grid.is_err();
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
