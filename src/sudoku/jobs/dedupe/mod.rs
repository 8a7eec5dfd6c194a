//! Keeps the first of each class of equivalent puzzles.
//!
//! The workers find the minlex forms and copy out the rows. The writer, which sees them in order,
//! alone decides which rows stay.

mod classes;
mod likeness;

use std::fmt;
use std::sync::Arc;

use super::canon::FORMS_WORTH_A_TASK;
use crate::io::Buffer;
use crate::io::source::decode;
use crate::io::text::printable;
use crate::sudoku::pipeline::{Page, RecordJob, Reply, over_slice, stream};
use crate::sudoku::read::{Batch, Input, Layout, LayoutKind, Plan};
use crate::sudoku::{Grid, Tally};
use crate::{Error, Fault, Flow, Isa, Output, Result, Runner};
use classes::{Classes, Form};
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
    mould: Option<Mould>,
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

    /// Bars the classes of these records. `on_fault` is told of those that are unreadable or, by
    /// [`Likeness::Solution`], have not exactly one.
    pub fn exclude_input(
        &mut self,
        runner: &Runner,
        input: Input,
        mut on_fault: impl FnMut(&Fault) -> Result<()>,
    ) -> Result<Tally> {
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

    /// Looks at the heads of the files that are to be written out, so that a misfit among them
    /// stops the run before minutes go into excluding.
    pub fn preview(&mut self, runner: &Runner, input: &Input) -> Result<()> {
        for file in input.previews()? {
            if let Some(batch) = file.batches(Plan::default(), &runner.cancel)?.next() {
                self.admit(Mould::of(&batch?))?;
            }
        }
        Ok(())
    }

    /// Writes what `gridmill sudoku dedupe` prints: the records that are kept, and those that are
    /// unreadable.
    pub fn write_to(
        &mut self,
        runner: &Runner,
        input: Input,
        output: &mut Output,
    ) -> Result<Sifted> {
        let (mut sifted, mut out, mut is_first) = (Sifted::default(), Buffer::default(), true);
        let tally = stream(runner, input, &self.forms(true), None, |block, note, _| {
            note.faults.iter().try_for_each(|fault| output.report(fault))?;
            let Some(mould) = note.extra.mould else { return Ok(Flow::More) };
            let Layout { kind, line_end } = self.admit(mould)?;
            let line_end = line_end.as_bytes();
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
                match sighting.form.map(|form| self.meet(form)) {
                    Some(Fate::Leaked) => sifted.leaked += 1,
                    Some(Fate::Duplicate) => sifted.duplicates += 1,
                    fate => {
                        sifted.kept += u64::from(fate.is_some());
                        out.push(text);
                        out.push(line_end);
                    }
                }
            }
            output.write(out.as_slice()).map(|()| Flow::More)
        })?;
        Ok(Sifted { tally, ..sifted })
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

    fn meet(&mut self, form: Form) -> Fate {
        match self.classes.add(form) {
            Some(class) if class < self.excluded => Fate::Leaked,
            Some(_) => Fate::Duplicate,
            None => Fate::Kept,
        }
    }

    /// The layout of the output, if this file's rows fit into it.
    fn admit(&mut self, next: Mould) -> Result<&Layout> {
        let first = self.mould.get_or_insert_with(|| next.clone());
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
struct Mould {
    file: Arc<str>,
    layout: Layout,
}

impl Mould {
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
            _ => "puzzles that come out as lines".to_owned(),
        }
    }
}

/// The records behind a block, whose text is their rows without line ends.
#[derive(Default)]
struct Sightings {
    mould: Option<Mould>,
    sightings: Vec<Sighting>,
}

impl Sightings {
    fn forms(&self) -> impl Iterator<Item = Form> {
        self.sightings.iter().filter_map(|sighting| sighting.form)
    }
}

struct Sighting {
    /// `None` if the record is unreadable.
    form: Option<Form>,
    length: usize,
}

struct Forms {
    likeness: Likeness,
    with_rows: bool,
}

impl RecordJob for Forms {
    type Worker = Classifier;
    type Extra = Sightings;

    const LEAST_SHARE: usize = FORMS_WORTH_A_TASK;

    fn plan(&self) -> Plan {
        Plan { details: self.with_rows, ..Plan::default() }
    }

    fn worker(&self, isa: Isa) -> Classifier {
        Classifier::new(self.likeness, isa)
    }

    fn work(
        &self,
        classifier: &mut Classifier,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, Sightings>,
    ) -> Result<()> {
        reply.note.extra.mould = page.batch().map(Mould::of);
        classifier.prepare(page, reply)?;
        for slot in page.slots() {
            let form = classifier.form_of(page, slot, reply)?;
            let out = reply.out();
            let start = out.len();
            match (page.records().and_then(|records| records.raw(slot.index)), &form) {
                _ if !self.with_rows => {}
                (Some(row), _) => out.push(row),
                (None, Ok(_)) => {
                    page.puzzle(slot).into_iter().for_each(|grid| out.push(&grid.text(b'.')))
                }
                (None, Err(unreadable)) => out.push(unreadable.to_string().as_bytes()),
            }
            let sighting =
                Sighting { form: form.ok().as_ref().map(Form::pack), length: out.len() - start };
            reply.note.extra.sightings.push(sighting);
        }
        Ok(())
    }
}
