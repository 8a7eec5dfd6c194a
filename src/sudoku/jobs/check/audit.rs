//! What an audit finds: for one record, and for all.

use crate::sudoku::{Tally, VerdictKind};

/// What a [`Checker`](super::Checker) finds of one record. Its answer is its prediction if there
/// are predictions, and else its solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The puzzle's verdict.
    pub verdict: VerdictKind,
    /// Whether the answer completes the puzzle, unless none was expected.
    pub correct: Option<bool>,
    /// The puzzle's blank cells.
    pub blanks: u64,
    /// Those that the answer has right, counted as for [`Audit::right_blanks`].
    pub blanks_right: u64,
    /// What is wrong with the record.
    pub faults: Vec<String>,
}

/// What a [`Checker`](super::Checker) finds. Its shares are of the predictions if there are any,
/// and else of the solutions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The puzzles' verdicts.
    pub tally: Tally,
    /// Readable records that give a solution.
    pub solutions: u64,
    /// Those in which it is wrong.
    pub wrong_solutions: u64,
    /// Records that should have a prediction: all of a file that has any.
    pub predictions: u64,
    /// Those in which it is wrong or missing, or whose puzzle is unreadable.
    pub wrong_predictions: u64,
    /// Where the predictions were found: the names of their columns, or of their file.
    pub prediction_sources: Vec<String>,
    /// The blank cells of the puzzles that the shares are of.
    pub blanks: u64,
    /// Those that the answer has right. One that is malformed has none right; nor has a wrong one
    /// for a puzzle without exactly one solution.
    pub right_blanks: u64,
    /// Unique puzzles with a clue to spare, if that was asked.
    pub not_minimal: u64,
    /// By number of clues, the readable records that have it, up to the highest number met.
    pub by_clues: Vec<u64>,
}

impl Audit {
    /// Whether nothing is at fault.
    pub fn is_clean(&self) -> bool {
        let Tally { records, unique, miscounted_files, .. } = self.tally;
        let wrong = self.wrong_solutions + self.wrong_predictions;
        records - unique + miscounted_files + wrong + self.not_minimal == 0
    }

    /// The number of records that the shares are of.
    pub fn scored(&self) -> u64 {
        if self.predictions > 0 { self.predictions } else { self.solutions }
    }

    /// The share of the answers that are right, from 0 to 1, if there are any.
    pub fn puzzle_accuracy(&self) -> Option<f64> {
        let wrong =
            if self.predictions > 0 { self.wrong_predictions } else { self.wrong_solutions };
        share(self.scored() - wrong, self.scored())
    }

    /// The share of the [`blanks`](Self::blanks) that are right, from 0 to 1, if there are any.
    pub fn cell_accuracy(&self) -> Option<f64> {
        share(self.right_blanks, self.blanks)
    }

    #[inline]
    pub(super) fn count_clues(&mut self, clues: usize, records: u64) {
        if self.by_clues.len() <= clues {
            self.by_clues.resize(clues + 1, 0);
        }
        self.by_clues[clues] += records;
    }

    /// Counts the blanks of some answers, before those are counted themselves. Those of solutions
    /// count only until there is a prediction.
    #[inline]
    pub(super) fn count_blanks(&mut self, blanks: u64, right: u64, are_predictions: bool) {
        match (self.predictions > 0, are_predictions) {
            (false, true) => (self.blanks, self.right_blanks) = (blanks, right),
            (true, false) => {}
            _ => {
                (self.blanks, self.right_blanks) = (self.blanks + blanks, self.right_blanks + right)
            }
        }
    }

    pub(super) fn name_source(&mut self, source: &str) {
        if !self.prediction_sources.iter().any(|known| known == source) {
            self.prediction_sources.push(source.to_owned());
        }
    }

    /// Adds all but the tally, which the pipeline keeps.
    pub(super) fn add(&mut self, other: &Self) {
        self.count_blanks(other.blanks, other.right_blanks, other.predictions > 0);
        self.solutions += other.solutions;
        self.wrong_solutions += other.wrong_solutions;
        self.predictions += other.predictions;
        self.wrong_predictions += other.wrong_predictions;
        self.not_minimal += other.not_minimal;
        other.prediction_sources.iter().for_each(|source| self.name_source(source));
        other.by_clues.iter().enumerate().for_each(|(clues, &more)| self.count_clues(clues, more));
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
