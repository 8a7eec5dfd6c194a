//! Cuts one file of text into batches.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::batch::{About, Batch, Batcher, Content, Finished, Layout};
use super::characters::{MAX_LINE_BYTES, count_lines};
use super::detect::{HEAD_BYTES, detect};
use super::early::{Early, was_wrong};
use super::family::{Family, Reading, Rows};
use super::learnt::Learnt;
use super::notation::Notation;
use super::passage::{Counter, Passage};
use super::records::Records;
use super::scanner::{Ahead, Supply};
use super::settings::{Request, Settings};
use super::sizes::Attempt;
use super::stretch::{Dealer, Stretch};
use crate::io::source::Source;
use crate::io::text::printable;
use crate::{Error, Result};

/// How long a stream may take to fill a batch. It is the delay of each answer to a line.
const BATCH_PATIENCE: Duration = Duration::from_millis(1);
/// A stream that is silent this long gets [early](Early) answers. With less, a pause within a record
/// would more often end a run.
const STALL: Duration = Duration::from_millis(100);
/// The least room that a batch gives to a record. Shorter lines are mostly faults, whose messages
/// take far more memory than they do.
const MIN_ROOM_BYTES: usize = 16;
/// The most, in bare grids. With more, a batch would fall out of the cache.
const MAX_ROOM_IN_GRIDS: usize = 3;
/// How many times larger a window gets that was too small. Few steps then reach the limit.
const WIDENING: usize = 4;

pub(super) struct TextFile {
    source: Source,
    name: Arc<str>,
    settings: Arc<Settings>,
    request: Request,
    /// Those who parse the batches.
    workers: usize,
    early: Early,
    /// How long to wait for the rest of the head, before answering what there is.
    patience: Duration,
    /// Known once the head has come.
    body: Option<Body>,
    starts_readable: bool,
    /// What the early answers took to hold for the whole file.
    learnt_early: Learnt,
}

impl TextFile {
    pub fn new(
        source: Source,
        name: Arc<str>,
        settings: Arc<Settings>,
        request: Request,
        workers: usize,
    ) -> Self {
        Self {
            source,
            name,
            settings,
            request,
            workers,
            early: Early::default(),
            patience: STALL,
            body: None,
            starts_readable: false,
            learnt_early: Learnt::default(),
        }
    }

    /// Reads as much as it takes to know the format, unless there are early answers to give first.
    fn read_head(&mut self) -> Result<Option<Batch>> {
        let mut size = HEAD_BYTES;
        loop {
            let supply = fill(&mut self.source, size, self.patience)?;
            let (source, text) = (&self.source, self.source.text());
            let text = &text[..text.len().min(size)];
            let is_rest = text.len() < size && source.has_ended();
            let is_final = is_rest || size > MAX_LINE_BYTES && text.len() == size;
            let found = detect(text, is_rest && source.is_complete(), is_final, &self.settings);
            match (found, is_rest || text.len() == size) {
                (Ok(Some((found, learnt))), true) => {
                    break self.start(found, learnt).map(|()| None);
                }
                (Ok(None), true) => size = (size * WIDENING).min(MAX_LINE_BYTES + 1),
                (Err(cause), true) => {
                    break Err(failure(&mut self.source, &self.name)
                        .unwrap_or_else(|| fault(&self.name, &cause)));
                }
                (Ok(Some((Attempt { reading, notation, .. }, learnt))), false) => {
                    if self.early.len() == 0 {
                        self.learnt_early = learnt.clone();
                    }
                    let about = self.about(&reading, notation, learnt);
                    let ahead = Ahead { text, line: 1, supply }.after(reading.start);
                    if let Some(batch) = preview(&reading.family, ahead, &about, &mut self.early)? {
                        self.patience = if matches!(reading.family, Family::Rows(_)) {
                            BATCH_PATIENCE
                        } else {
                            STALL
                        };
                        break Ok(Some(batch));
                    }
                }
                (_, false) => {}
            }
            if supply == Supply::Stalled {
                self.source.wait()?;
            }
        }
    }

    fn about(&self, reading: &Reading, notation: Arc<Notation>, learnt: Learnt) -> Arc<About> {
        let layout = Layout { kind: reading.layout.clone(), line_end: self.source.line_end() };
        Arc::new(About {
            name: self.name.clone(),
            layout,
            columns: reading.columns.clone(),
            notation,
            request: self.request,
            learnt,
        })
    }

    fn start(
        &mut self,
        Attempt { reading, notation, records }: Attempt<Reading>,
        learnt: Learnt,
    ) -> Result<()> {
        if self.early.len() > 0 && self.learnt_early.is_silent() != learnt.is_silent() {
            return Err(fault(&self.name, &was_wrong("an answer", "the rules as options")));
        }
        self.starts_readable = !records.is_empty() && records.get(0).is_ok();
        let line = 1 + count_lines(&self.source.text()[..reading.start]);
        self.source.skip(reading.start);
        self.body = Some(Body {
            line_bytes: notation.packed_len() + 1,
            workers: self.workers,
            dealer: None,
            about: self.about(&reading, notation, learnt),
            family: reading.family,
            line,
            finished: Finished(Arc::default(), 0..0),
            reached: 0,
            count_on_top: reading.count_on_top,
            counter: Counter::default(),
            ending: None,
        });
        Ok(())
    }
}

impl Batcher for TextFile {
    fn starts_readable(&self) -> bool {
        self.starts_readable
    }

    fn next(&mut self, records: usize) -> Result<Option<Batch>> {
        if self.body.is_none()
            && let Some(batch) = self.read_head()?
        {
            return Ok(Some(batch));
        }
        self.body
            .as_mut()
            .map_or(Ok(None), |body| body.next(records, &mut self.source, &mut self.early))
    }
}

/// The part of a file that follows its titles and its header.
struct Body {
    about: Arc<About>,
    family: Family,
    /// The line on which the source's window starts.
    line: u64,
    /// The mean length of the last lines.
    line_bytes: usize,
    workers: usize,
    /// While they read the text themselves, and the source stands still.
    dealer: Option<Dealer>,
    /// Records that wait for their batch.
    finished: Finished,
    /// Where the last batch ended in the text.
    reached: u64,
    count_on_top: Option<u64>,
    counter: Counter,
    /// Set once nothing more is to be read, with the error that follows the last batch.
    ending: Option<Result<()>>,
}

impl Body {
    fn next(
        &mut self,
        records: usize,
        source: &mut Source,
        early: &mut Early,
    ) -> Result<Option<Batch>> {
        let records = self.about.batch_records(records);
        if self.finished.1.is_empty() && self.ending.is_some() {
            return self.ending.replace(Ok(())).transpose().map(|_| None);
        }
        let mut passage = None;
        if self.finished.1.is_empty() {
            passage = self.cut(records, source)?;
            let read = match &passage {
                Some(_) if early.len() == 0 => None,
                Some(passage) => Some(passage.read(&self.about)),
                None => match self.scan(records, source, early)? {
                    Ok(read) => Some(read),
                    Err(early_batch) => return Ok(Some(early_batch)),
                },
            };
            if let Some(read) = read {
                let first = early
                    .confirm(&read, &self.about.notation)
                    .map_err(|cause| fault(&self.about.name, &cause))?;
                self.counter.records += read.len() as u64;
                let new = first..read.len();
                (self.finished, passage) = (Finished(Arc::new(read), new), None);
            }
        }
        let left = self.finished.1.len();
        let (content, count, end): (Arc<dyn Content>, _, _) = match passage {
            Some(passage) => {
                if self.count_on_top.is_some() {
                    self.counter.add_later(&passage, &self.about);
                }
                let end = source.offset() + self.dealer.as_ref().map_or(0, Dealer::dealt_bytes);
                (passage.clone(), passage.estimate, end.max(self.reached))
            }
            None => {
                let own = take_first(&mut self.finished.1, records);
                let share =
                    (source.offset() - self.reached) * own.len().max(1) as u64 / left.max(1) as u64;
                (
                    Arc::new(Finished(self.finished.0.clone(), own.clone())),
                    own.len(),
                    self.reached + share,
                )
            }
        };
        let mut batch = Batch::new(self.about.clone(), content, count, source.stored_before(end));
        batch.bytes = (end - std::mem::replace(&mut self.reached, end)) as usize;
        if self.finished.1.is_empty() && matches!(self.ending, Some(Ok(()))) {
            early.finish().map_err(|cause| fault(&self.about.name, &cause))?;
            batch.file_fault = self.wrong_count();
        }
        Ok(Some(batch))
    }

    fn wrong_count(&mut self) -> Option<String> {
        let (count, size) = (self.count_on_top?, self.about.notation.kind.size);
        let held = self.counter.total(&self.about);
        let is_size = held == 1
            && size.boxes().is_some_and(|(rows, columns)| {
                [size.side(), rows, columns].contains(&(count as usize))
            });
        (count != held && !is_size)
            .then(|| format!("the top line says {count} puzzles, but the file holds {held}"))
    }

    /// Takes whole records without reading them, if the format allows.
    fn cut(&mut self, records: usize, source: &mut Source) -> Result<Option<Arc<Passage>>> {
        let bare = self.about.notation.packed_len() + 1;
        let (rows, (estimate, length)): (Arc<dyn Rows>, _) = match &mut self.family {
            Family::Rows(rows) => {
                let (rows, room) = (rows.clone(), self.room());
                if let Some(stretch) = self.deal(&rows, records * room, source) {
                    return Ok(Some(Passage::unread(rows, stretch, records)));
                }
                let length = self.whole_rows(&*rows, records * room, source)?;
                (rows, (length / room, length))
            }
            Family::Scanned(scanner) => {
                let Some(run) = &scanner.run else { return Ok(None) };
                let (moulds, bytes) = (Arc::new(run.moulds.clone()), run.record_bytes);
                // The last record in the window is left behind, and the one after it is cut.
                let size = (records * bytes.min(MAX_ROOM_IN_GRIDS * bare)).max(bytes) + 2 * bytes;
                source.fill(size, BATCH_PATIENCE)?;
                let text = &source.text()[..size.min(source.text().len())];
                match scanner.pass_run(text, self.about.request) {
                    (0, _) => return Ok(None),
                    passed => (moulds, passed),
                }
            }
        };
        let (text, line) = (source.take(length), self.line);
        let lines = count_lines(&text);
        self.line += lines;
        self.line_bytes = length / (lines as usize).max(1);
        Ok(Some(Passage::new(rows, text, line, estimate)))
    }

    /// The bytes that the next batch gives to each record.
    fn room(&self) -> usize {
        let bare = self.about.notation.packed_len() + 1;
        match self.line_bytes {
            ..MIN_ROOM_BYTES => MIN_ROOM_BYTES,
            mean => mean.clamp(bare, MAX_ROOM_IN_GRIDS * bare),
        }
    }

    /// Leaves the reading of the next `size` bytes to a worker. If it cannot, the source is next.
    fn deal(
        &mut self,
        rows: &Arc<dyn Rows>,
        size: usize,
        source: &mut Source,
    ) -> Option<Arc<Stretch>> {
        let begin = || Dealer::new(source, rows, (self.line, self.line_bytes), self.workers);
        let mut dealer = self.dealer.take().or_else(begin)?;
        let stretch = dealer.deal(size);
        self.line_bytes = dealer.line_bytes;
        match stretch {
            Some(_) => self.dealer = Some(dealer),
            None => self.line = dealer.hand_back(source),
        }
        stretch
    }

    /// The length of the whole rows in the next `size` bytes, or of the first if it is longer.
    fn whole_rows(
        &mut self,
        rows: &dyn Rows,
        mut size: usize,
        source: &mut Source,
    ) -> Result<usize> {
        loop {
            source.fill(size, BATCH_PATIENCE)?;
            let text = source.text();
            if text.len() <= size && source.has_ended() {
                let length = if source.is_complete() { text.len() } else { rows.cut(text) };
                self.end(Ok(()), source);
                return Ok(length);
            }
            match rows.cut(&text[..size.min(text.len())]) {
                0 if text.len() < size => source.wait()?,
                0 => size = self.widen(size)?,
                length => return Ok(length),
            }
        }
    }

    /// Reads `count` records or more, or those that a stream has for now; or else gives early answers.
    fn scan(
        &mut self,
        count: usize,
        source: &mut Source,
        early: &mut Early,
    ) -> Result<Result<Records, Batch>> {
        let (mut records, mut size) =
            (Records::new(&self.about.notation, self.about.request), HEAD_BYTES);
        let mut is_through = false;
        while records.len() < count && self.ending.is_none() {
            let Family::Scanned(scanner) = &mut self.family else { break };
            source.fill(size, BATCH_PATIENCE)?;
            let text = &source.text()[..size.min(source.text().len())];
            let (length, is_rest) = (text.len(), source.text().len() <= size && source.has_ended());
            // The end is told once the scanner makes no more progress, as it may stop early before that.
            let supply = match is_through {
                true if source.is_complete() => Supply::End,
                true => Supply::Stalled,
                false => Supply::More,
            };
            let outcome = scanner.scan(
                Ahead { text, line: self.line, supply },
                &self.about.notation,
                &mut records,
            );
            let (used, is_regular) = (*outcome.as_ref().unwrap_or(&0), scanner.run.is_some());
            self.count_on_top = scanner.grammar.count_on_top();
            let later =
                self.about.learnt.check_later(&text[..used], self.line, &self.about.notation);
            later.map_err(|cause| fault(&self.about.name, &cause))?;
            self.line += count_lines(&text[..used]);
            source.skip(used);
            if is_through || outcome.is_err() {
                self.end(
                    outcome.map(drop).map_err(|cause| fault(&self.about.name, &cause)),
                    source,
                );
            } else if is_rest && !is_regular {
                is_through = used == 0;
            } else if is_regular || length < size && !records.is_empty() {
                break;
            } else if length < size && is_silent(source, STALL)? {
                let ahead = Ahead { text: source.text(), line: self.line, supply: Supply::Stalled };
                match preview(&self.family, ahead, &self.about, early)? {
                    Some(batch) => return Ok(Err(batch)),
                    None => source.wait()?,
                }
            } else if length == size && used == 0 {
                self.widen(size)
                    .map_or_else(|error| self.end(Err(error), source), |wider| size = wider);
            }
        }
        Ok(Ok(records))
    }

    /// Stops reading. A failure of the source comes first, as it explains any other.
    fn end(&mut self, outcome: Result<()>, source: &mut Source) {
        self.ending = Some(failure(source, &self.about.name).map_or(outcome, Err));
    }

    /// A larger window, for a record that does not fit into `size` bytes.
    fn widen(&self, size: usize) -> Result<usize> {
        if size <= MAX_LINE_BYTES {
            return Ok((size * WIDENING).min(MAX_LINE_BYTES + 1));
        }
        let (line, limit) = (self.line, MAX_LINE_BYTES >> 20);
        let cause = format!(
            "line {line} is longer than the limit of {limit} MiB; put each puzzle on its own line"
        );
        Err(fault(&self.about.name, &cause))
    }
}

/// The records that look whole in some text on some line, and that have not been answered yet.
fn preview(
    family: &Family,
    ahead: Ahead,
    about: &Arc<About>,
    early: &mut Early,
) -> Result<Option<Batch>> {
    let mut records = Records::new(&about.notation, about.request);
    family.preview(ahead, &about.notation, &mut records);
    let new = early.extend(&records, &about.notation).map_err(|cause| fault(&about.name, &cause))?
        ..records.len();
    let count = new.len();
    Ok((count > 0)
        .then(|| Batch::new(about.clone(), Arc::new(Finished(Arc::new(records), new)), count, 0.0)))
}

/// Fills the window towards `size` bytes. A stream has stalled if it then stays silent for `patience`.
fn fill(source: &mut Source, size: usize, patience: Duration) -> Result<Supply> {
    source.fill(size, BATCH_PATIENCE)?;
    if source.text().len() < size && is_silent(source, patience)? {
        return Ok(Supply::Stalled);
    }
    source.fill(size, patience).map(|()| Supply::More)
}

fn is_silent(source: &mut Source, patience: Duration) -> Result<bool> {
    let length = source.text().len();
    source.fill(length + 1, patience)?;
    Ok(source.text().len() == length && !source.has_ended())
}

fn take_first(range: &mut Range<usize>, count: usize) -> Range<usize> {
    let first = range.start..range.end.min(range.start + count);
    range.start = first.end;
    first
}

fn fault(name: &str, cause: &str) -> Error {
    Error::input(name, printable(cause))
}

fn failure(source: &mut Source, name: &str) -> Option<Error> {
    source.take_failure().map(|cause| Error::read(name, cause))
}
