//! Text that the workers parse, and the count of its records.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::batch::{About, Content};
use super::family::Rows;
use super::records::Records;
use super::stretch::Stretch;
use crate::io::source::Chunk;

/// Whole records that are yet to be parsed.
pub(super) struct Passage {
    rows: Arc<dyn Rows>,
    /// Its text and its first line, once they have been read.
    text: OnceLock<Option<(Chunk, u64)>>,
    /// Where they are, if the reader has left that to a worker.
    stretch: Option<Arc<Stretch>>,
    /// About how many records it has.
    pub estimate: usize,
    /// The number of its records, once it has been parsed.
    records: OnceLock<usize>,
}

impl Content for Passage {
    fn parse(&self, records: &mut Records) {
        if let Some((text, line)) = self.text.get_or_init(|| self.stretch.as_ref()?.take_rows()) {
            self.rows.parse(text, *line, records);
        }
        self.records.get_or_init(|| records.len());
    }
}

impl Passage {
    pub fn new(rows: Arc<dyn Rows>, text: Chunk, line: u64, estimate: usize) -> Arc<Self> {
        let (text, records) = (Some((text, line)).into(), OnceLock::new());
        Arc::new(Self { rows, text, stretch: None, estimate, records })
    }

    pub fn unread(rows: Arc<dyn Rows>, stretch: Arc<Stretch>, estimate: usize) -> Arc<Self> {
        let (text, records) = Default::default();
        Arc::new(Self { rows, text, stretch: Some(stretch), estimate, records })
    }

    /// Its records, for the reader's own use.
    pub fn read(&self, about: &About) -> Records {
        let mut records = Records::new(&about.notation, about.request);
        self.parse(&mut records);
        records
    }
}

/// Counts a file's records, to compare with the count on its top. Workers count text as they parse
/// it; only what none of them has parsed is counted here.
#[derive(Default)]
pub(super) struct Counter {
    pub records: u64,
    /// Text that is with the workers.
    pending: VecDeque<Arc<Passage>>,
}

impl Counter {
    pub fn add_later(&mut self, passage: &Arc<Passage>, about: &About) {
        self.settle(about, |old| old.records.get().is_some() || Arc::strong_count(old) == 1);
        self.pending.push_back(Arc::clone(passage));
    }

    pub fn total(&mut self, about: &About) -> u64 {
        self.settle(about, |_| true);
        self.records
    }

    fn settle(&mut self, about: &About, is_due: impl Fn(&Arc<Passage>) -> bool) {
        while self.pending.front().is_some_and(&is_due)
            && let Some(old) = self.pending.pop_front()
        {
            self.records +=
                old.records.get().copied().unwrap_or_else(|| old.read(about).len()) as u64;
        }
    }
}
