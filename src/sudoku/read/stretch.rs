//! Lets the workers read their own stretches of a plain file of rows.
//!
//! ```text
//! offsets   ├── stretch 7 ──┼── stretch 8 ──┼── stretch 9 ──┤     dealt out, unread
//! rows    ├──── passage 7 ─┼──── passage 8 ┼──── passage 9 ┤      from one seam to the next
//! ```
//!
//! A stretch's rows start where those before them end, and only then is their line known. So each
//! worker guesses that they start on the last line before its stretch, and finds their end and
//! their lines from there. Joining those findings takes an addition for each. A wrong guess, as in
//! a quoted field with line breaks, costs a second look; the rows are the same.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::characters::{MAX_LINE_BYTES, count_lines, whole_lines};
use super::family::Rows;
use crate::io::source::{Chunk, PlainFile, Source};

/// Less text is read sooner than it is dealt out. A row that spans many stretches is read again
/// for each, so this also bounds that.
const MIN_STRETCH_BYTES: usize = 16 << 10;
/// A worker also reads so many usual lines before its stretch, and so many bytes more. If a row
/// starts before those, it has to read again.
const MARGIN_LINES: usize = 4;
const MARGIN_BYTES: usize = 1 << 10;
/// The stretches that may be dealt out past one that is not joined, for each worker. With fewer, the
/// dealer waits; with more, the size of a stretch follows that of the rows later.
const AHEAD_PER_WORKER: usize = 4;

/// Where a row starts.
#[derive(Clone, Copy)]
struct Seam {
    offset: u64,
    line: u64,
    /// The next row is too long or cannot be read, so no stretch gets past it.
    is_final: bool,
}

/// Deals out the stretches of one file, which depend on its bytes alone.
pub(super) struct Dealer {
    file: Arc<PlainFile>,
    rows: Arc<dyn Rows>,
    /// The offset in the file at which the source's window starts.
    window: u64,
    /// Where the stretches end that have been dealt out.
    dealt: u64,
    open: VecDeque<Arc<Stretch>>,
    most_open: usize,
    /// Where the rows of those before them end.
    joined: Seam,
    /// The mean length of the last lines that were joined.
    pub line_bytes: usize,
}

impl Dealer {
    /// Takes over from `source`, whose window starts on `line`, if others can read its text.
    pub fn new(
        source: &Source,
        rows: &Arc<dyn Rows>,
        (line, line_bytes): (u64, usize),
        workers: usize,
    ) -> Option<Self> {
        let (file, window) = source.plain_file().filter(|_| workers > 1)?;
        Some(Self {
            file,
            rows: rows.clone(),
            window: window.start,
            dealt: window.end,
            open: VecDeque::new(),
            most_open: AHEAD_PER_WORKER * workers,
            joined: Seam { offset: window.start, line, is_final: false },
            line_bytes,
        })
    }

    /// The next stretch of `size` bytes. The end of the file, and any trouble, are left to the source.
    pub fn deal(&mut self, size: usize) -> Option<Arc<Stretch>> {
        if self.open.len() == self.most_open {
            (!self.open[0].end().is_final).then(|| self.close_first())?;
        }
        let offsets = self.dealt..self.dealt + size as u64;
        (size >= MIN_STRETCH_BYTES && offsets.end < self.file.length).then_some(())?;
        self.dealt = offsets.end;
        let before = self.open.back().cloned().map_or(Before::Seam(self.joined), Before::Stretch);
        let stretch = Arc::new(Stretch {
            file: self.file.clone(),
            rows: self.rows.clone(),
            margin: (MARGIN_BYTES + MARGIN_LINES * self.line_bytes).min(size) as u64,
            offsets,
            before: before.into(),
            guess: OnceLock::new(),
            seams: OnceLock::new(),
            text: Mutex::default(),
            failure: Mutex::default(),
        });
        self.open.push_back(stretch.clone());
        Some(stretch)
    }

    /// How much has been dealt out, from the start of the source's window.
    pub fn dealt_bytes(&self) -> u64 {
        self.dealt - self.window
    }

    fn close_first(&mut self) -> Option<io::Error> {
        let first = self.open.pop_front()?;
        let [start, end] = first.join();
        if let Some(mean) = (end.offset - start.offset).checked_div(end.line - start.line) {
            self.line_bytes = mean as usize;
        }
        self.joined = end;
        take(&first.failure)
    }

    /// Has `source` go on after the rows of all stretches, and gives the line that is next.
    pub fn hand_back(mut self, source: &mut Source) -> u64 {
        if self.open.is_empty() {
            return self.joined.line;
        }
        let failures = Vec::from_iter((0..self.open.len()).filter_map(|_| self.close_first()));
        source.resume_at(self.joined.offset);
        failures.into_iter().take(1).for_each(|failure| source.fail(failure));
        self.joined.line
    }
}

pub(super) struct Stretch {
    file: Arc<PlainFile>,
    rows: Arc<dyn Rows>,
    offsets: Range<u64>,
    margin: u64,
    before: Mutex<Before>,
    guess: OnceLock<Option<Span>>,
    /// Those of its rows, once it is joined to all before it.
    seams: OnceLock<[Seam; 2]>,
    /// What was read for it, until its passage takes it.
    text: Mutex<Option<Chunk>>,
    failure: Mutex<Option<io::Error>>,
}

#[derive(Clone)]
enum Before {
    Stretch(Arc<Stretch>),
    Seam(Seam),
}

/// Whole rows.
#[derive(Clone)]
struct Span {
    offsets: Range<u64>,
    lines: u64,
}

impl Stretch {
    /// Its rows, if it has any, and the line on which they start. They can be taken only once.
    pub fn take_rows(&self) -> Option<(Chunk, u64)> {
        let [start, end] = self.join();
        Some((take(&self.text).filter(|_| start.offset < end.offset)?, start.line))
    }

    fn end(&self) -> Seam {
        self.join()[1]
    }

    /// Any thread may do this, and reads what no worker has begun to. It waits only for a reading
    /// that is under way, and so never for a task.
    fn join(&self) -> [Seam; 2] {
        if let Some(seams) = self.seams.get() {
            return *seams;
        }
        let guess = self.guess.get_or_init(|| self.read(None).ok().flatten());
        let before = self.before.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let start = match before {
            Before::Stretch(stretch) => stretch.end(),
            Before::Seam(seam) => seam,
        };
        // Else each stretch would keep all those before it in memory.
        *self.before.lock().unwrap_or_else(PoisonError::into_inner) = Before::Seam(start);
        *self.seams.get_or_init(|| [start, self.end_from(start, guess.as_ref())])
    }

    fn end_from(&self, start: Seam, guess: Option<&Span>) -> Seam {
        let span = match guess {
            _ if start.is_final => None,
            Some(guess) if guess.offsets.start == start.offset => Some(guess.clone()),
            _ => self.read(Some(start.offset)).unwrap_or_else(|cause| {
                *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(cause);
                None
            }),
        };
        let is_too_long = self.offsets.end - start.offset > MAX_LINE_BYTES as u64;
        match span.filter(|span| !(span.offsets.is_empty() && is_too_long)) {
            Some(span) => Seam { offset: span.offsets.end, line: start.line + span.lines, ..start },
            None => Seam { is_final: true, ..start },
        }
    }

    /// Reads the whole rows from `start`, or else from the last line that starts in the margin.
    fn read(&self, start: Option<u64>) -> io::Result<Option<Span>> {
        let own = self.offsets.start;
        let from = start.unwrap_or(own.saturating_sub(self.margin));
        let Some(mut text) = self.file.read(from..self.offsets.end, own)? else { return Ok(None) };
        let margin = if start.is_some() { &[] } else { &text[..(own - from) as usize] };
        let first = whole_lines(margin).len();
        let length = self.rows.cut(&text[first..]);
        text.narrow(first..first + length);
        let (start, lines) = (from + first as u64, count_lines(&text));
        *self.text.lock().unwrap_or_else(PoisonError::into_inner) = Some(text);
        Ok(Some(Span { offsets: start..start + length as u64, lines }))
    }
}

fn take<T>(slot: &Mutex<Option<T>>) -> Option<T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner).take()
}

#[cfg(test)]
mod tests {
    use super::super::{Batch, Input, Records, Request};
    use crate::Cancel;

    const PUZZLE: &str =
        "...391.......64.......7.3.593.....4....1.39..5.8....3.7.9.4....36........5.....78";

    /// Each record's line and text or cause, the wrong count, and the error. Batches are parsed
    /// last first, some at a time, as workers may.
    fn read(text: &str, workers: usize) -> Vec<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let request =
            Request { details: true, fields: true, max_batch_bytes: 20_000, ..Request::default() };
        let batches = Input::paths([file.path()]).batches(request, &Cancel::default()).unwrap();
        let (mut batches, mut all) = (batches.for_workers(workers).at_full_size(), Vec::new());
        let describe = |batch: crate::Result<Batch>| {
            let name = file.path().to_str().unwrap();
            let (mut records, batch) = (
                Records::default(),
                match batch {
                    Ok(batch) => batch,
                    Err(error) => return vec![error.to_string().replace(name, "")],
                },
            );
            batch.parse(&mut records);
            let record = |at| {
                let raw = String::from_utf8_lossy(records.raw(at).unwrap_or_default());
                format!("{} {:?} {raw}", records.line(at), records.get(at).err())
            };
            (0..records.len()).map(record).chain(batch.file_fault().map(String::from)).collect()
        };
        while let some @ [_, ..] = &mut Vec::from_iter(batches.by_ref().take(3).map(Some))[..] {
            let parsed = Vec::from_iter(some.iter_mut().rev().flat_map(Option::take).map(describe));
            all.extend(parsed.into_iter().rev().flatten());
        }
        all
    }

    fn assert_read_alike(text: &str, records: usize) {
        let (alone, shared) = (read(text, 1), read(text, 2));
        assert_eq!(alone.len(), records);
        assert_eq!(alone.iter().zip(&shared).find(|(own, other)| own != other), None);
        assert_eq!(shared.len(), records);
    }

    #[test]
    fn lines_keep_their_numbers_whatever_ends_them() {
        for (top, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("7\r", "\r")] {
            let line = |nth: usize| match nth % 97 {
                50 => format!("{}{end}{end}# a note{end}", &PUZZLE[1..]),
                _ => format!("{PUZZLE}{end}"),
            };
            let text = top.to_owned() + &String::from_iter((0..4000).map(line));
            assert_read_alike(text.trim_end(), 4000 + usize::from(end == "\r"));
        }
    }

    #[test]
    fn a_row_stays_whole_if_it_spans_lines_or_stretches() {
        let row = |nth: usize| match nth {
            900 => format!("{PUZZLE},\"{}\"\n", "long\n".repeat(30_000)),
            _ => format!("{PUZZLE},\"a\nb \"\"{nth}\"\"\n{}\"\n", "c".repeat(nth % 200)),
        };
        assert_read_alike(&format!("puzzle,note\n{}", String::from_iter((0..1500).map(row))), 1500);
    }

    #[test]
    fn a_line_past_the_limit_is_refused_after_all_before_it() {
        let lines = format!("{PUZZLE}\n").repeat(2000);
        let text = format!("{lines}{}\n{lines}", "7".repeat(1_300_000));
        assert_read_alike(&text, 2001);
        assert!(read(&text, 2)[2000].contains("line 2001 is longer than the limit"));
    }
}
