//! Keeps the first of each class of equivalent puzzles.
//!
//! The workers find the minlex forms and copy out the rows. The writer, which sees them in order,
//! alone decides which rows stay.

mod classes;
mod likeness;

use std::fmt;
use std::sync::Arc;

use super::canon::FORMS_WORTH_A_TASK;
use super::equivalence::Need;
use crate::io::Buffer;
use crate::io::source::decode;
use crate::io::text::{json_string, printable};
use crate::sudoku::pipeline::{
    Page, RecordJob, Reply, Speller, Takes, over_puzzles, over_slice, stream,
};
use crate::sudoku::read::{Batch, Input, Layout, LayoutKind, Request};
use crate::sudoku::{Grid, Puzzle, Tally};
use crate::{Error, Fault, Flow, Isa, Output, Result, Runner};
use classes::{Classes, Packed};
use likeness::Classifier;
pub use likeness::Likeness;

/// As much of a header as an error quotes.
const QUOTED_CHARS: usize = 60;

/// What becomes of a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// It is the first of its class.
    Kept,
    /// It is equivalent to one that was kept.
    Duplicate,
    /// It is equivalent to one that was excluded.
    Leaked,
}

/// What became of the records of an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sifted {
    /// Of its verdicts, only `unreadable` is counted.
    pub tally: Tally,
    /// Those that are [`Fate::Kept`].
    pub kept: u64,
    /// Those that are [`Fate::Duplicate`].
    pub duplicates: u64,
    /// Those that are [`Fate::Leaked`].
    pub leaked: u64,
}

/// Keeps the first of each class of equivalent puzzles. It remembers the classes from call to call.
/// Exclude whatever is to be excluded before anything is sifted.
///
/// ```
/// use gridmill::sudoku::{Deduper, Fate, Grid};
///
/// let (runner, mut deduper) = (gridmill::Runner::new(), Deduper::new());
/// let [one, two]: [Grid; 2] = ["1", "..2"].map(|start| format!("{start:.<81}").parse().unwrap());
/// deduper.exclude(&runner, &[Grid::EMPTY])?;
/// let fates = deduper.sift(&runner, &[one, two, Grid::EMPTY])?;
/// assert_eq!(fates, [Fate::Kept, Fate::Duplicate, Fate::Leaked]);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Default)]
pub struct Deduper {
    likeness: Likeness,
    classes: Classes,
    /// The classes with lower numbers are the excluded ones.
    excluded: usize,
    pattern: Option<Pattern>,
    /// Some file is not JSON Lines, so those that are come out as plain lines.
    is_mixed: bool,
}

impl Deduper {
    /// It has met no puzzle yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new deduper, to which records are alike in this way.
    pub fn by(likeness: Likeness) -> Self {
        Self { likeness, ..Self::default() }
    }

    /// In which way records are alike.
    pub fn likeness(&self) -> Likeness {
        self.likeness
    }

    /// Bars the classes of these puzzles, such as those of a training set.
    pub fn exclude(&mut self, runner: &Runner, puzzles: &[Grid]) -> Result<()> {
        let job = self.forms(false);
        over_slice(runner, puzzles, None, &job, |note, _| self.bar(&note.extra)).map(drop)
    }

    /// Like [`exclude`](Self::exclude), for classic 4×4, 6×6 and 9×9 puzzles. Any other is refused.
    pub fn exclude_puzzles(&mut self, runner: &Runner, puzzles: &[Puzzle]) -> Result<()> {
        Need::Form.check_all(puzzles)?;
        over_puzzles(runner, puzzles, &self.forms(false), |note, _| self.bar(&note.extra)).map(drop)
    }

    /// Bars the classes of these records. `on_fault` is told of those that are unreadable or, by
    /// [`Likeness::Solution`], have not exactly one.
    pub fn exclude_input(
        &mut self,
        runner: &Runner,
        input: Input,
        mut on_fault: impl FnMut(&Fault) -> Result<()>,
    ) -> Result<Tally> {
        Need::Form.check(&input)?;
        stream(runner, input, &self.forms(false), None, |_, note, _| {
            note.faults.iter().try_for_each(&mut on_fault)?;
            self.bar(&note.extra)
        })
    }

    /// What becomes of each puzzle.
    pub fn sift(&mut self, runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Fate>> {
        let mut fates = Vec::with_capacity(puzzles.len());
        over_slice(runner, puzzles, None, &self.forms(false), |note, _| {
            fates.extend(note.extra.forms().map(|form| self.meet(form)));
            Ok(Flow::More)
        })?;
        Ok(fates)
    }

    /// Like [`sift`](Self::sift), for classic 4×4, 6×6 and 9×9 puzzles. Any other is refused.
    pub fn sift_puzzles(&mut self, runner: &Runner, puzzles: &[Puzzle]) -> Result<Vec<Fate>> {
        Need::Form.check_all(puzzles)?;
        let mut fates = Vec::with_capacity(puzzles.len());
        over_puzzles(runner, puzzles, &self.forms(false), |note, _| {
            fates.extend(note.extra.forms().map(|form| self.meet(form)));
            Ok(Flow::More)
        })?;
        Ok(fates)
    }

    /// Looks at the heads of the files that are to be written out, so that a misfit among them
    /// stops the run before minutes go into excluding.
    #[doc(hidden)]
    pub fn preview(&mut self, runner: &Runner, input: &Input) -> Result<()> {
        let mut patterns = Vec::new();
        for file in input.previews()? {
            let batch = file.batches(Request::default(), &runner.cancel)?.next().transpose()?;
            patterns.extend(batch.as_ref().map(Pattern::of));
        }
        // A stream among several files shows its format too late, so it may be any.
        self.is_mixed |= input.names().count() > patterns.len().max(1);
        self.is_mixed |=
            patterns.iter().any(|pattern| pattern.layout.kind != LayoutKind::JsonLines);
        patterns.into_iter().try_for_each(|pattern| self.admit(pattern).map(drop))
    }

    /// Writes what `gridmill sudoku dedupe` prints: the records that are kept, and those that are
    /// unreadable.
    pub fn write_to(
        &mut self,
        runner: &Runner,
        input: Input,
        output: &mut Output,
    ) -> Result<Sifted> {
        Need::Form.check(&input)?;
        if self.pattern.is_none() {
            self.preview(runner, &input)?;
        }
        let (mut sifted, mut out, mut is_first) = (Sifted::default(), Buffer::default(), true);
        let tally = stream(runner, input, &self.forms(true), None, |block, note, _| {
            note.faults.iter().try_for_each(|fault| output.report(fault))?;
            let Some(pattern) = note.extra.pattern else { return Ok(Flow::More) };
            let Layout { kind, line_end } = self.admit(pattern)?;
            let (line_end, is_json) = (line_end.as_bytes(), *kind == LayoutKind::JsonLines);
            out.clear();
            if std::mem::take(&mut is_first)
                && let LayoutKind::Table { header: Some(header), .. } = kind
            {
                out.push(header);
                out.push(line_end);
            }
            let mut rest = block.text();
            for sighting in note.extra.sightings {
                let text;
                (text, rest) = rest.split_at(sighting.length);
                let (json, line) = text.split_at(sighting.json_length);
                if self.stays(&sighting, &mut sifted) {
                    out.push(if is_json { json } else { line });
                    out.push(line_end);
                }
            }
            output.write(out.as_slice()).map(|()| Flow::More)
        })?;
        Ok(Sifted { tally, ..sifted })
    }

    /// Writes a line for each record: `+` if it stays, and else `-`.
    pub(super) fn write_marks(
        &mut self,
        runner: &Runner,
        input: Input,
        output: &mut Output,
    ) -> Result<Sifted> {
        Need::Form.check(&input)?;
        let (mut sifted, job) = (Sifted::default(), self.forms(false));
        let tally = stream(runner, input, &job, None, |_, note, _| {
            note.faults.iter().try_for_each(|fault| output.report(fault))?;
            let stays =
                note.extra.sightings.iter().map(|sighting| self.stays(sighting, &mut sifted));
            let marks =
                Vec::from_iter(stays.flat_map(|stays| if stays { *b"+\n" } else { *b"-\n" }));
            output.write(&marks).map(|()| Flow::More)
        })?;
        Ok(Sifted { tally, ..sifted })
    }

    /// Counts a record, and says whether it is kept or unreadable.
    fn stays(&mut self, sighting: &Sighting, sifted: &mut Sifted) -> bool {
        let fate = sighting.form.map(|form| self.meet(form));
        match fate {
            Some(Fate::Kept) => sifted.kept += 1,
            Some(Fate::Duplicate) => sifted.duplicates += 1,
            Some(Fate::Leaked) => sifted.leaked += 1,
            None => {}
        }
        fate.is_none_or(|fate| fate == Fate::Kept)
    }

    fn forms(&self, with_rows: bool) -> Forms {
        Forms { likeness: self.likeness, with_rows }
    }

    fn bar(&mut self, page: &Sightings) -> Result<Flow> {
        if self.excluded < self.classes.len() {
            return Err(Error::refused("puzzles were kept already; exclude before you sift"));
        }
        page.forms().for_each(|form| _ = self.classes.add(form));
        self.excluded = self.classes.len();
        Ok(Flow::More)
    }

    fn meet(&mut self, form: Packed) -> Fate {
        match self.classes.add(form) {
            Some(class) if class < self.excluded => Fate::Leaked,
            Some(_) => Fate::Duplicate,
            None => Fate::Kept,
        }
    }

    /// The layout of the output, if this file's rows fit into it.
    fn admit(&mut self, mut next: Pattern) -> Result<&Layout> {
        self.is_mixed |= self.pattern.is_none() && next.layout.kind != LayoutKind::JsonLines;
        if self.is_mixed && next.layout.kind == LayoutKind::JsonLines {
            next.layout = Layout { kind: LayoutKind::Lines, line_end: "\n" };
        }
        let first = self.pattern.get_or_insert_with(|| next.clone());
        if first.layout == next.layout {
            return Ok(&first.layout);
        }
        let cause = format!(
            "it holds {}, but {} holds {}; dedupe each file on its own, with the others as `against`",
            next.description(),
            first.file,
            first.description(),
        );
        Err(Error::input(next.file, printable(&cause)))
    }
}

impl fmt::Debug for Deduper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deduper").field("classes", &self.classes.len()).finish_non_exhaustive()
    }
}

/// The layout in which a file's records come out.
#[derive(Clone)]
struct Pattern {
    file: Arc<str>,
    layout: Layout,
}

impl Pattern {
    fn of(batch: &Batch) -> Self {
        let mut layout = batch.layout().clone();
        if layout.kind == LayoutKind::Other {
            (layout.kind, layout.line_end) = (LayoutKind::Lines, "\n");
        }
        Self { file: batch.file().clone(), layout }
    }

    fn description(&self) -> String {
        match &self.layout.kind {
            LayoutKind::Table { header: Some(header), .. } => {
                let header = decode(header);
                let quoted: String = header.chars().take(QUOTED_CHARS).collect();
                let cut = if quoted.len() < header.len() { "..." } else { "" };
                format!("a table headed `{quoted}{cut}`")
            }
            LayoutKind::Table { separator, .. } => {
                format!("a table split by {:?}, without a header", char::from(*separator))
            }
            LayoutKind::JsonLines => "JSON Lines".to_owned(),
            _ => "puzzles that come out as lines".to_owned(),
        }
    }
}

/// The records behind a block, whose text is their rows without line ends.
#[derive(Default)]
struct Sightings {
    pattern: Option<Pattern>,
    sightings: Vec<Sighting>,
}

impl Sightings {
    fn forms(&self) -> impl Iterator<Item = Packed> {
        self.sightings.iter().filter_map(|sighting| sighting.form)
    }
}

struct Sighting {
    /// `None` if the record is unreadable.
    form: Option<Packed>,
    length: usize,
    /// The text of a record in JSON Lines is the record, this long, and then its plain line.
    json_length: usize,
}

struct Forms {
    likeness: Likeness,
    with_rows: bool,
}

impl RecordJob for Forms {
    type Worker = Classifier;
    type Extra = Sightings;

    const TAKES: Takes = Takes::All;
    const LEAST_SHARE: usize = FORMS_WORTH_A_TASK;

    fn request(&self) -> Request {
        Request { details: self.with_rows, fields: self.with_rows, ..Request::default() }
    }

    fn worker(&self, isa: Isa) -> Classifier {
        Classifier::new(isa)
    }

    fn work(
        &self,
        classifier: &mut Classifier,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, Sightings>,
    ) -> Result<()> {
        reply.note.extra.pattern = page.batch().map(Pattern::of);
        let is_json =
            page.batch().is_some_and(|batch| batch.layout().kind == LayoutKind::JsonLines);
        let speller = Speller::new(page.kind());
        classifier.classify(self.likeness, page, reply, |slot, class, reply| {
            let out = reply.out();
            let start = out.len();
            let raw = page.records().and_then(|records| records.raw(slot.index));
            let line = || {
                let mut line = Buffer::default();
                match &class {
                    Ok(_) => speller.record(page, slot, &mut line),
                    Err(unreadable) => line.push(unreadable.to_string().as_bytes()),
                }
                String::from_utf8_lossy(line.as_slice()).into_owned()
            };
            if is_json && self.with_rows {
                // A line of several puzzles cannot stand for one of them.
                out.push(&raw.map_or_else(|| json_string(&line()).into_bytes(), Vec::from));
            }
            let json_length = out.len() - start;
            match raw.filter(|_| !is_json) {
                _ if !self.with_rows => {}
                Some(row) => out.push(row),
                None => out.push(line().as_bytes()),
            }
            let (form, length) =
                (class.ok().map(|class| Packed::of(&class.form)), out.len() - start);
            let sighting = Sighting { form, length, json_length };
            reply.note.extra.sightings.push(sighting);
        })
    }
}
