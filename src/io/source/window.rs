//! A window on a stream of text, from whose front chunks are taken.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::Reader;
use super::chunk::{Chunk, Spares};
use super::line_ends::LineEnds;
#[cfg(target_os = "linux")]
use super::pipe::Pipe;
use super::plain::PlainFile;
use super::pump::Pump;
use super::unpack::unpack;
#[cfg(target_os = "linux")]
use super::unpack::{MAGIC_BYTES, is_plain};
use crate::io::checksum::RunningSum;
use crate::{Cancel, Result};

/// How long a silent stream can keep a cancelled run waiting.
const CANCEL_CHECK: Duration = Duration::from_millis(20);

/// The window is no larger until this is full, so that a small file touches few pages.
const FIRST_READ: usize = 8 << 10;

/// An open input. Its lines end in LF or CRLF.
///
/// What a regular file shows here depends only on its bytes and on the calls made, never on timing.
pub(crate) struct Source {
    feed: Feed,
    cancel: Cancel,
    line_ends: LineEnds,
    /// The window is `buffer[start..end]`. The rest is kept initialised, to be read into.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Bytes of text before the window.
    offset: u64,
    /// Bytes read from the file, before unpacking.
    stored_bytes: Arc<AtomicU64>,
    ended: bool,
    failure: Option<io::Error>,
    spares: Spares,
    plain: Option<Arc<PlainFile>>,
}

enum Feed {
    Direct(Reader),
    Pumped(Pump),
    #[cfg(target_os = "linux")]
    Piped(Pipe),
}

impl Source {
    /// For a reader that never keeps its caller waiting. It also tells whether the text is verbatim.
    pub(super) fn direct(
        reader: impl Read + Send + 'static,
        sum: Option<Arc<RunningSum>>,
        cancel: &Cancel,
    ) -> io::Result<(Self, bool)> {
        let stored_bytes = Arc::default();
        let counted = Counted { reader, bytes: Arc::clone(&stored_bytes), sum };
        let (text, is_verbatim) = unpack(Box::new(counted))?;
        Ok((Self { stored_bytes, ..Self::new(Feed::Direct(text), cancel) }, is_verbatim))
    }

    /// For a regular file that stands at the start of these `offsets`. Its bytes go through `sum`.
    pub(super) fn regular(
        file: File,
        offsets: Range<u64>,
        sum: Option<Arc<RunningSum>>,
        cancel: &Cancel,
    ) -> io::Result<Self> {
        let file = Arc::new(file);
        let (source, is_verbatim) = Self::direct(file.clone(), sum.clone(), cancel)?;
        let (Range { start, end: length }, spares) = (offsets, source.spares.clone());
        let plain = is_verbatim.then(|| PlainFile { file, start, length, sum, spares }.into());
        Ok(Self { plain, ..source })
    }

    /// For a stream, which may block even while it is opened.
    pub(super) fn pumped(
        open: impl FnOnce() -> io::Result<Reader> + Send + 'static,
        cancel: &Cancel,
    ) -> io::Result<Self> {
        Ok(Self::new(Feed::Pumped(Pump::start(|| Ok(unpack(open()?)?.0))?), cancel))
    }

    /// For a pipe. It waits for the first bytes, which show whether the rest needs unpacking.
    #[cfg(target_os = "linux")]
    pub(super) fn piped(mut pipe: Pipe, cancel: &Cancel) -> io::Result<Self> {
        let (mut start, mut length) = (vec![0; MAGIC_BYTES], None);
        while length.is_none() && !cancel.is_cancelled() {
            length = match pipe.read(&mut start, CANCEL_CHECK) {
                Err(error) if error.kind() == ErrorKind::Interrupted => None,
                other => other?,
            };
        }
        start.truncate(length.unwrap_or(0));
        if !is_plain(&start) {
            return Self::pumped(
                move || Ok(Box::new(io::Cursor::new(start).chain(pipe.0))),
                cancel,
            );
        }
        let mut source = Self::new(Feed::Piped(pipe), cancel);
        source.end = source.line_ends.mend(&mut start);
        source.buffer = start;
        Ok(source)
    }

    fn new(feed: Feed, cancel: &Cancel) -> Self {
        Self {
            feed,
            cancel: cancel.clone(),
            line_ends: LineEnds::default(),
            buffer: Vec::new(),
            start: 0,
            end: 0,
            offset: 0,
            stored_bytes: Arc::default(),
            ended: false,
            failure: None,
            spares: Spares::default(),
            plain: None,
        }
    }

    /// The text that has been read and not yet taken.
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The number of bytes taken or skipped.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// About how much of the stored file lies before this offset in its text.
    pub fn stored_before(&self, offset: u64) -> f64 {
        let read = (self.offset + self.text().len() as u64).max(1);
        self.stored_bytes.load(Ordering::Relaxed) as f64 * (offset as f64 / read as f64)
    }

    /// How the first line ends.
    pub fn line_end(&self) -> &'static str {
        self.line_ends.first()
    }

    /// Whether no more text will come, be it for a failure.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Whether the window reaches the true end of the text.
    pub fn is_complete(&self) -> bool {
        self.ended && self.failure.is_none()
    }

    /// Why the text ended early.
    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }

    /// Reads until the window holds `size` bytes, the text ends, or a stream has used up `patience`.
    pub fn fill(&mut self, size: usize, patience: Duration) -> Result<()> {
        let deadline = Instant::now() + patience;
        while self.text().len() < size && !self.ended {
            self.cancel.check()?;
            let left = deadline.saturating_duration_since(Instant::now());
            if !self.read(size, left.min(CANCEL_CHECK)) && left.is_zero() {
                break;
            }
        }
        Ok(())
    }

    /// Waits for more text or the end, however long that takes.
    pub fn wait(&mut self) -> Result<()> {
        let size = self.text().len() + 1;
        while self.text().len() < size && !self.ended {
            self.fill(size, CANCEL_CHECK)?;
        }
        Ok(())
    }

    /// One read towards a window of `size` bytes. False if it timed out.
    fn read(&mut self, size: usize, patience: Duration) -> bool {
        let size =
            if self.offset == 0 && self.end < FIRST_READ { size.min(FIRST_READ) } else { size };
        if self.start + size > self.buffer.len() {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            self.buffer.resize(size.max(self.buffer.len()), 0);
        }
        let room = &mut self.buffer[self.end..self.start + size];
        let outcome = match &mut self.feed {
            Feed::Direct(reader) => reader.read(room).map(Some),
            Feed::Pumped(pump) => pump.read(room, patience),
            #[cfg(target_os = "linux")]
            Feed::Piped(pipe) => pipe.read(room, patience),
        };
        match outcome {
            Ok(None) => return false,
            Ok(Some(0)) => self.ended = true,
            Ok(Some(count)) => {
                // A line break within a quoted field must come out as it went in.
                if self.end > self.start && self.line_ends.rejoins(self.buffer[self.end]) {
                    self.buffer[self.end - 1] = b'\r';
                }
                self.end += self.line_ends.mend(&mut self.buffer[self.end..][..count]);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => self.fail(error),
        }
        true
    }

    /// Drops the first `count` bytes of the window.
    pub fn skip(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }

    /// If the text is that of a plain file and goes on: that file, and the window's offsets in it.
    /// Others may then read on, and [`resume_at`](Self::resume_at) where they have got to.
    pub fn plain_file(&self) -> Option<(Arc<PlainFile>, Range<u64>)> {
        let is_at_a_seam = self.text().is_empty() && self.line_ends.is_within_pair();
        let file = self.plain.clone().filter(|_| !self.ended && !is_at_a_seam)?;
        let offsets = self.offsets_in(&file);
        Some((file, offsets))
    }

    fn offsets_in(&self, file: &PlainFile) -> Range<u64> {
        let end = file.start + self.stored_bytes.load(Ordering::Relaxed);
        end - self.text().len() as u64..end
    }

    /// Drops the window, and goes on with the line at this `offset` of the plain file.
    pub fn resume_at(&mut self, offset: u64) {
        let Some(file) = &self.plain else { return };
        self.offset += offset - self.offsets_in(file).start;
        self.stored_bytes.store(offset - file.start, Ordering::Relaxed);
        (self.start, self.end) = (0, 0);
        self.line_ends.restart();
        if let Err(error) = (&*file.file).seek(SeekFrom::Start(offset)) {
            self.fail(error);
        }
    }

    /// Ends the text early.
    pub fn fail(&mut self, error: io::Error) {
        (self.ended, self.failure) = (true, Some(error));
    }

    /// Takes the first `count` bytes of the window. Only the smaller of the two parts is copied.
    pub fn take(&mut self, count: usize) -> Chunk {
        let (front, back) = self.text().split_at(count);
        let copied = if front.len() <= back.len() { front } else { back };
        let mut buffer = self.spares.take(copied.len());
        buffer[..copied.len()].copy_from_slice(copied);
        let mut start = 0;
        if front.len() <= back.len() {
            self.start += count;
        } else {
            (start, self.start, self.end) = (self.start, 0, back.len());
            std::mem::swap(&mut buffer, &mut self.buffer);
        }
        self.offset += count as u64;
        self.spares.chunk(buffer, start..start + count)
    }
}

struct Counted<R> {
    reader: R,
    bytes: Arc<AtomicU64>,
    sum: Option<Arc<RunningSum>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let offset = self.bytes.fetch_add(count as u64, Ordering::Relaxed);
        self.sum.iter().for_each(|sum| sum.put_new(offset, &buffer[..count]));
        Ok(count)
    }
}
