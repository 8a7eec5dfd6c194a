//! Keeps from a job the records that it would answer wrongly: those of a kind that it cannot take,
//! and those that may have rules which were not read.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::any::{AnyBench, Goal};
use super::job::RecordJob;
use super::page::Page;
use super::takes::Takes;
use crate::io::text::printable;
use crate::sudoku::read::{Batch, Records};
use crate::{Cancel, Notice, Result, Runner};

/// The things not read that a run names. It bounds memory, and the summary.
const MAX_NAMED: usize = 16;

pub(super) struct Admission<'a> {
    runner: &'a Runner,
    takes: Takes,
    takes_doubtful: bool,
    /// What the user has been told.
    told: Mutex<BTreeSet<String>>,
}

impl<'a> Admission<'a> {
    pub fn new<J: RecordJob>(runner: &'a Runner, job: &J) -> Self {
        Self {
            runner,
            takes: J::TAKES,
            takes_doubtful: job.request().takes_doubtful,
            told: Mutex::default(),
        }
    }

    /// Makes those of some records unreadable that the job must not answer.
    pub fn vet(
        &self,
        batch: &Batch,
        records: &mut Records,
        indices: Range<usize>,
        cancel: &Cancel,
    ) -> Result<()> {
        self.takes.check_file(batch)?;
        let odd = indices.start..indices.end.min(records.plain_from());
        for index in odd.clone() {
            let (kind, has_marks) = batch.kind_of(records, index);
            if let Some(why) = self.takes.obstacle(kind, has_marks) {
                records.reject(index, &format!(" {why}"));
            }
        }
        if !self.takes_doubtful {
            for (index, count) in self.count_doubtful(batch, records, odd.clone(), cancel)? {
                let doubts = records.own(index).map(|own| &own.doubts);
                if let Some(doubt) = doubts.and_then(|all| all.first()).filter(|_| count != 1) {
                    let has = if count == 0 { "no solution" } else { "several solutions" };
                    let cause = format!(
                        " has {has} without {}, which is not read; {}",
                        doubt.what, doubt.fix
                    );
                    records.reject(index, &cause);
                }
            }
        }
        for own in odd.filter_map(|index| records.own(index)) {
            for key in &own.unread {
                self.tell(format!(
                    "the key {key:?} was not read, and is taken to describe the rules that were"
                ));
            }
            for doubt in &own.doubts {
                self.tell(format!("{} was not read, and may hide a rule", doubt.what));
            }
        }
        Ok(())
    }

    /// The records in doubt, and how many solutions each has, up to two.
    fn count_doubtful(
        &self,
        batch: &Batch,
        records: &Records,
        indices: Range<usize>,
        cancel: &Cancel,
    ) -> Result<Vec<(usize, u64)>> {
        let is_doubtful =
            |&index: &usize| records.own(index).is_some_and(|own| !own.doubts.is_empty());
        let doubtful: Vec<_> = indices.filter(is_doubtful).collect();
        let (mut bench, mut counts, mut scratch) = (None, Vec::new(), Vec::new());
        for row in doubtful.chunk_by(|a, b| a + 1 == *b) {
            for run in Page::runs(batch, records, row[0]..row[0] + row.len()) {
                let bench = bench.get_or_insert_with(|| AnyBench::new(self.runner.isa()));
                let page = Page::of_batch(batch, records, run, &mut scratch);
                bench.search(
                    &page,
                    Goal::Count(2),
                    (cancel, &self.runner.progress),
                    &mut |judged, _| {
                        counts.push((judged.slot.index, judged.count));
                        Ok(())
                    },
                )?;
            }
        }
        Ok(counts)
    }

    fn tell(&self, remark: String) {
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        if told.len() < MAX_NAMED && !told.contains(&remark) {
            self.runner.notify(Notice::Remark(&printable(&remark)));
            told.insert(remark);
        }
    }
}
