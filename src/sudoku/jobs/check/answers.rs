//! Predictions that are in a file of their own, where record i answers record i.
//!
//! The workers ask for them by number, and not quite in order. Those that were read past wait for
//! their worker, so memory stays flat.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::io::figures::grouped;
use crate::sudoku::read::{Batches, Input, Records, Request};
use crate::{Error, Result, Runner};

/// Its cells, or why it has none.
type Answer = Result<Vec<u8>, String>;

pub(super) struct AnswerFile {
    pub name: String,
    window: Mutex<Window>,
}

struct Window {
    batches: Batches,
    records: Records,
    /// The answers from number `first` on that have been read, unless they have been taken.
    waiting: VecDeque<Option<Answer>>,
    first: u64,
}

impl AnswerFile {
    pub fn open(runner: &Runner, input: Input) -> Result<Self> {
        let name = Vec::from_iter(input.names()).join(", ");
        let request =
            Request { details: true, solutions: true, isa: runner.isa(), ..Request::default() };
        let batches = input.of_answers().batches(request, &runner.cancel)?;
        let window =
            Window { batches, records: Records::default(), waiting: VecDeque::new(), first: 0 };
        Ok(Self { name, window: window.into() })
    }

    /// The answers with these `numbers`, each of which is asked for once.
    pub fn take(&self, numbers: impl Iterator<Item = u64>) -> Result<Vec<Answer>> {
        let mut window = self.window.lock().unwrap_or_else(PoisonError::into_inner);
        let mut answers = Vec::new();
        for number in numbers {
            while window.end() <= number {
                if !window.read_on()? {
                    return Err(self.mismatch(window.end(), "more"));
                }
            }
            let at = (number - window.first) as usize;
            answers.extend(window.waiting[at].take());
        }
        let taken = window.waiting.iter().take_while(|answer| answer.is_none()).count();
        window.waiting.drain(..taken);
        window.first += taken as u64;
        Ok(answers)
    }

    /// Refuses a file that has more answers than there were `records`.
    pub fn finish(&self, records: u64) -> Result<()> {
        let mut window = self.window.lock().unwrap_or_else(PoisonError::into_inner);
        while window.read_on()? {
            window.first = window.end();
            window.waiting.clear();
        }
        match window.end() {
            answers if answers == records => Ok(()),
            answers => Err(self.mismatch(answers, &grouped(records.into()))),
        }
    }

    fn mismatch(&self, answers: u64, puzzles: &str) -> Error {
        let answers = grouped(answers.into());
        let cause = format!(
            "it holds {answers} answers, but there are {puzzles} puzzles; give one for each, in order"
        );
        Error::input(&self.name, cause)
    }
}

impl Window {
    fn end(&self) -> u64 {
        self.first + self.waiting.len() as u64
    }

    /// Reads one more batch, if there is one.
    fn read_on(&mut self) -> Result<bool> {
        let Some(batch) = self.batches.next().transpose()? else { return Ok(false) };
        batch.parse(&mut self.records);
        self.waiting
            .extend((0..self.records.len()).map(|index| Some(answer_of(&self.records, index))));
        Ok(true)
    }
}

fn answer_of(records: &Records, index: usize) -> Answer {
    let unreadable = records.unreadable();
    let own = || match unreadable.binary_search_by_key(&index, |(at, _)| *at) {
        Ok(at) => Err(unreadable[at].1.as_str()),
        Err(_) => Ok(records.cells(index)),
    };
    let labelled = records.prediction(index).given().or_else(|| records.solution(index).given());
    labelled.unwrap_or_else(own).map(Vec::from).map_err(str::to_owned)
}
