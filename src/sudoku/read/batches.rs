//! The batches of a whole run, file after file.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::batch::{Batch, Batcher};
use super::file::TextFile;
use super::records::Records;
use super::settings::{FIRST_BATCH_RECORDS, Request, Settings, TRIAL_RECORDS};
use crate::io::checksum::RunningSum;
use crate::io::source::Origin;
use crate::io::text::printable;
use crate::sudoku::grid::LINE_BYTES;
use crate::{Cancel, Error, Result};

/// A later batch is larger by this share of what came before it, which bounds the time for which
/// one worker can be left alone at the end.
const GROWTH_DIVISOR: usize = 12;
/// Batches grow to so many times the request's size, since the lanes run empty at the end of each.
/// Many workers get the least, so that their batches fit the cache that they share.
const BOOST: RangeInclusive<usize> = 2..=4;
/// The batches of all workers together, in that size, as far as [`BOOST`] allows.
const BOOST_FOR_ALL: usize = 32;
/// Some two hundred puzzles, which one thread solves in about the time that others take to start.
const TINY_BYTES: u64 = 16 << 10;
/// A file is also refused if no record is readable in this much text, which is held until one is found.
const TRIAL_BYTES: usize = 16 << 20;

/// The tasks of a run. It ends after its first error.
pub(crate) struct Batches {
    /// The files not yet opened, with their sizes.
    waiting: VecDeque<(Origin, Option<u64>)>,
    /// What each of them goes through, in a long run.
    sums: VecDeque<Arc<RunningSum>>,
    open: Option<Box<dyn Batcher>>,
    /// Batches that were read in search of the open file's first readable record.
    held: VecDeque<Batch>,
    settings: Arc<Settings>,
    request: Request,
    cancel: Cancel,
    /// The size of all batches so far.
    text_bytes: usize,
    /// How many times the request's size a batch may reach, except near the end.
    boost: usize,
    workers: usize,
    gauge: Gauge,
}

/// Progress through the files as they are stored.
#[derive(Default)]
struct Gauge {
    total: Option<u64>,
    closed_files: u64,
    open_file: u64,
    reached: f64,
}

impl Gauge {
    fn fraction(&mut self, in_open_file: f64) -> Option<f64> {
        let reached = self.closed_files as f64 + in_open_file.min(self.open_file as f64);
        self.reached = self.reached.max(reached);
        self.total.map(|total| self.reached / total.max(1) as f64)
    }
}

impl Batches {
    pub(super) fn new(
        origins: Vec<Origin>,
        sums: Vec<Arc<RunningSum>>,
        settings: Settings,
        request: Request,
        cancel: &Cancel,
    ) -> Result<Self> {
        let sizes = origins.iter().map(Origin::check).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            gauge: Gauge { total: sizes.iter().copied().sum(), ..Gauge::default() },
            waiting: origins.into_iter().zip(sizes).collect(),
            sums: sums.into(),
            open: None,
            held: VecDeque::new(),
            request: Request {
                requires_answers: settings.solution_column.is_some(),
                uses_moulds: request.uses_moulds && settings.offset == 0 && !settings.holds_answers,
                ..request
            },
            settings: Arc::new(Settings { counts_moves: request.moves, ..settings }),
            cancel: cancel.clone(),
            text_bytes: 0,
            boost: 1,
            workers: 1,
        })
    }

    /// Sizes the batches for so many workers, who may then read them themselves.
    pub fn for_workers(self, workers: usize) -> Self {
        let boost = (BOOST_FOR_ALL / workers).clamp(*BOOST.start(), *BOOST.end());
        if workers > 1 {
            return Self { boost, workers, ..self };
        }
        // It has no one to share with.
        let max_batch_bytes = self.request.max_batch_bytes.saturating_mul(boost);
        Self { request: Request { max_batch_bytes, ..self.request }, ..self.at_full_size() }
    }

    /// Batches start small, unless this is called.
    pub(super) fn at_full_size(self) -> Self {
        Self { text_bytes: usize::MAX, ..self }
    }

    /// Whether the whole input is a few classic puzzles. If so, it is no longer cut for sharing.
    pub fn settle_if_tiny(&mut self) -> Result<bool> {
        if self.gauge.total.is_none_or(|total| total > TINY_BYTES) || self.waiting.len() != 1 {
            return Ok(false);
        }
        let Some(first) = self.advance()? else { return Ok(false) };
        let is_tiny = first.kind().is_classic_nine() && first.about.is_quick();
        self.held.push_front(first);
        if is_tiny {
            self.text_bytes = usize::MAX;
        }
        Ok(is_tiny)
    }

    fn advance(&mut self) -> Result<Option<Batch>> {
        loop {
            if let Some(batch) = self.held.pop_front() {
                return Ok(Some(batch));
            }
            if let Some(batch) = self.read()? {
                return Ok(Some(batch));
            }
            let Some((origin, size)) = self.waiting.pop_front() else { return Ok(None) };
            self.gauge.closed_files += self.gauge.open_file;
            self.gauge.open_file = size.unwrap_or(0);
            let name = origin.name().into_owned();
            self.open = Some(self.open(origin)?);
            if let Some(cause) = self.hold_until_readable()? {
                return Err(Error::input(name, printable(&cause)));
            }
        }
    }

    fn open(&mut self, origin: Origin) -> Result<Box<dyn Batcher>> {
        let sum = self.sums.pop_front();
        #[cfg(feature = "tables")]
        if let Some(file) = super::stored::open(&origin, &self.settings, self.request)? {
            // A table is not read from front to back.
            if let (Some(sum), Origin::Path(path)) = (sum, &origin) {
                sum.complete(path, &self.cancel)?;
            }
            return Ok(Box::new(file));
        }
        let name: Arc<str> = origin.name().into();
        let source = origin.open_summing(sum, &self.cancel);
        let source = source.map_err(|cause| Error::read(&name, cause))?;
        Ok(Box::new(TextFile::new(source, name, self.settings.clone(), self.request, self.workers)))
    }

    /// It follows from the input alone, since a shard relies on two readings cutting alike.
    fn next_size(&self) -> usize {
        let (most, done) = (self.request.max_batch_bytes, self.text_bytes);
        let total = self.gauge.total.and_then(|total| usize::try_from(total).ok());
        let about_left = total.unwrap_or(usize::MAX).saturating_sub(done);
        let most = (about_left / GROWTH_DIVISOR).clamp(most, most.saturating_mul(self.boost));
        (FIRST_BATCH_RECORDS * LINE_BYTES + done / GROWTH_DIVISOR).min(most).max(1)
    }

    /// The open file's next batch.
    fn read(&mut self) -> Result<Option<Batch>> {
        let size = self.next_size();
        let Some(file) = &mut self.open else { return Ok(None) };
        let Some(mut batch) = file.next((size / LINE_BYTES).max(1))? else {
            self.open = None;
            return Ok(None);
        };
        self.text_bytes = self.text_bytes.saturating_add(batch.bytes_as_lines);
        batch.fraction = self.gauge.fraction(batch.stored_end);
        Ok(Some(batch))
    }

    /// Reads on to the open file's first readable record, or says why the file is refused.
    fn hold_until_readable(&mut self) -> Result<Option<String>> {
        let mut records = Records::default();
        let (mut seen, mut bytes, mut first_cause) = (0, 0, None);
        while seen < TRIAL_RECORDS && bytes < TRIAL_BYTES {
            let Some(batch) = self.read()? else { break };
            if self.open.as_ref().is_some_and(|file| file.starts_readable()) {
                self.held.push_back(batch);
                return Ok(None);
            }
            batch.parse_as_written(&mut records);
            if records.is_empty() {
                continue;
            }
            bytes += batch.bytes;
            self.held.push_back(batch);
            let mut tried = 0..records.len().min(TRIAL_RECORDS - seen);
            if self.settings.holds_answers || tried.any(|at| records.is_readable(at)) {
                return Ok(None);
            }
            seen += records.len();
            first_cause = first_cause.or_else(|| Some(records.unreadable().first()?.1.clone()));
        }
        Ok(Some(match (first_cause, &self.open) {
            (None, _) => "no puzzle found; write 81 cells on a line, or nine rows of nine".into(),
            (Some(cause), None) => format!("no puzzle can be read: {cause}"),
            (Some(cause), Some(_)) => {
                let seen = seen.min(TRIAL_RECORDS);
                format!("no puzzle can be read in its first {seen} records: {cause}")
            }
        }))
    }
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        let outcome = self.advance();
        if outcome.is_err() {
            self.waiting.clear();
            self.held.clear();
            self.open = None;
        }
        outcome.transpose()
    }
}
