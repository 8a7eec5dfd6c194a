//! Keeps time from changing any answer.
//!
//! When a stream falls silent, whatever looks whole is answered, on the evidence so far. The reader
//! itself is not affected: it goes on as it would in a file, and each early answer is then compared
//! with what it finds.

use std::collections::VecDeque;

use super::answer::Solution;
use super::cells::Cells;
use super::notation::Notation;
use super::records::Records;
use crate::sudoku::puzzle::Kind;

/// Records that were answered before the reader had got to them.
#[derive(Default)]
pub(super) struct Early {
    records: VecDeque<(Result<Cells, String>, [Solution; 2])>,
    kind: Option<Kind>,
}

impl Early {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Notes a preview of the records that are ahead of the reader, and gives the first that is new.
    pub fn extend(&mut self, preview: &Records, notation: &Notation) -> Result<usize, String> {
        let known = self.compare(preview, notation)?;
        let own = |at| (preview.get(at).map_err(String::from), answers(preview, at));
        self.records.extend((known..preview.len()).map(own));
        self.kind =
            self.kind.take().or_else(|| (!preview.is_empty()).then(|| notation.kind.clone()));
        Ok(known)
    }

    /// Ticks off the reader's next records, and gives the first that is new.
    pub fn confirm(&mut self, records: &Records, notation: &Notation) -> Result<usize, String> {
        let known = self.compare(records, notation)?;
        self.records.drain(..known);
        Ok(known)
    }

    fn compare(&self, records: &Records, notation: &Notation) -> Result<usize, String> {
        for (at, (grid, solution)) in self.records.iter().take(records.len()).enumerate() {
            let kind = self.kind.as_ref().unwrap_or(&notation.kind);
            let setting = if kind.size != notation.kind.size {
                "`size`"
            } else if kind.symbols != notation.kind.symbols {
                "`symbols`"
            } else if *grid != records.get(at).map_err(String::from) {
                "`input_format` or `column`"
            } else if records.request.solutions && *solution != answers(records, at) {
                "`solution_column`"
            } else {
                continue;
            };
            return Err(was_wrong(&format!("the answer to line {}", records.line(at)), setting));
        }
        Ok(self.records.len().min(records.len()))
    }

    /// At the end of the text, fails if the reader has found fewer records than were answered.
    pub fn finish(&self) -> Result<(), String> {
        if self.records.is_empty() {
            Ok(())
        } else {
            Err(was_wrong("the last answer", "`input_format`"))
        }
    }
}

fn answers(records: &Records, at: usize) -> [Solution; 2] {
    [records.solution(at).clone(), records.prediction(at).clone()]
}

pub(super) fn was_wrong(answer: &str, setting: &str) -> String {
    format!(
        "{answer} was given while the input paused, and what came later shows it to be wrong; \
         give {setting}, or send each record in one piece"
    )
}
