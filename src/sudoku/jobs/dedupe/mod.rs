//! Keeps the first of each class of equivalent puzzles.

mod classes;
mod likeness;

use std::fmt;

use super::canon::FORMS_WORTH_A_TASK;
use crate::sudoku::pipeline::{
    Page, RecordJob, Reply, Sieve, Table, Takes, over_puzzles, over_slice, sieve, stream,
};
use crate::sudoku::read::Input;
use crate::sudoku::{Grid, Puzzle, Tally};
use crate::{Error, Fault, Flow, Format, Isa, Output, Result, Runner};
use classes::{Classes, Packed};
pub use likeness::Likeness;
pub(super) use likeness::{Class, Classifier};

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
        let job = self.forms();
        over_slice(runner, puzzles, &job, |note, _| self.bar(&note.extra)).map(drop)
    }

    /// Like [`exclude`](Self::exclude), for classic 4×4, 6×6 and 9×9 puzzles. Any other is refused.
    pub fn exclude_puzzles(&mut self, runner: &Runner, puzzles: &[Puzzle]) -> Result<()> {
        over_puzzles(runner, puzzles, &self.forms(), |note, _| self.bar(&note.extra)).map(drop)
    }

    /// Bars the classes of these records. `on_fault` is told of those that are unreadable or, by
    /// [`Likeness::Solution`], have not exactly one.
    pub fn exclude_input(
        &mut self,
        runner: &Runner,
        input: Input,
        mut on_fault: impl FnMut(&Fault) -> Result<()>,
    ) -> Result<Tally> {
        stream(runner, input, &self.forms(), None, |_, note, _| {
            note.faults.iter().try_for_each(&mut on_fault)?;
            self.bar(&note.extra)
        })
    }

    /// What becomes of each puzzle.
    pub fn sift(&mut self, runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Fate>> {
        let mut fates = Vec::with_capacity(puzzles.len());
        over_slice(runner, puzzles, &self.forms(), |note, _| {
            fates.extend(note.extra.into_iter().flatten().map(|form| self.meet(form)));
            Ok(Flow::More)
        })?;
        Ok(fates)
    }

    /// Like [`sift`](Self::sift), for classic 4×4, 6×6 and 9×9 puzzles. Any other is refused.
    pub fn sift_puzzles(&mut self, runner: &Runner, puzzles: &[Puzzle]) -> Result<Vec<Fate>> {
        let mut fates = Vec::with_capacity(puzzles.len());
        over_puzzles(runner, puzzles, &self.forms(), |note, _| {
            fates.extend(note.extra.into_iter().flatten().map(|form| self.meet(form)));
            Ok(Flow::More)
        })?;
        Ok(fates)
    }

    /// Looks at the heads of the files that are to be written out, so that a misfit among them
    /// stops the run before minutes go into excluding.
    #[doc(hidden)]
    pub fn preview(runner: &Runner, input: &Input, format: Format) -> Result<()> {
        Sieve::preview(runner, input, format).map(drop)
    }

    /// Writes what `gridmill sudoku dedupe` prints: the records that are kept, and those that are
    /// unreadable. In their own family of formats, which [`Format::Line`] stands for, they keep
    /// their bytes. In any other table they keep their columns.
    pub fn write_to(
        &mut self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Sifted> {
        let (job, mut sifted) = (self.forms(), Sifted::default());
        let tally = sieve(runner, input, &job, table.into(), output, |forms, stays| {
            stays.extend(forms.into_iter().map(|form| self.stays(form, &mut sifted)));
        })?;
        Ok(Sifted { tally, ..sifted })
    }

    /// Counts a record, and says whether it is kept or unreadable.
    fn stays(&mut self, form: Option<Packed>, sifted: &mut Sifted) -> bool {
        let fate = form.map(|form| self.meet(form));
        match fate {
            Some(Fate::Kept) => sifted.kept += 1,
            Some(Fate::Duplicate) => sifted.duplicates += 1,
            Some(Fate::Leaked) => sifted.leaked += 1,
            None => {}
        }
        fate.is_none_or(|fate| fate == Fate::Kept)
    }

    fn forms(&self) -> Forms {
        Forms(self.likeness)
    }

    fn bar(&mut self, forms: &[Option<Packed>]) -> Result<Flow> {
        if self.excluded < self.classes.len() {
            return Err(Error::refused("puzzles were kept already; exclude before you sift"));
        }
        forms.iter().flatten().for_each(|&form| _ = self.classes.add(form));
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
}

impl fmt::Debug for Deduper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deduper").field("classes", &self.classes.len()).finish_non_exhaustive()
    }
}

/// Finds the form of each record, unless it is unreadable.
struct Forms(Likeness);

impl RecordJob for Forms {
    type Worker = Classifier;
    type Extra = Vec<Option<Packed>>;

    const TAKES: Takes = Takes::Forms;
    const LEAST_SHARE: usize = FORMS_WORTH_A_TASK;

    fn worker(&self, isa: Isa) -> Classifier {
        Classifier::new(isa)
    }

    fn work(
        &self,
        classifier: &mut Classifier,
        page: &Page,
        reply: &mut Reply<Self::Extra>,
    ) -> Result<()> {
        classifier.classify(self.0, page, reply, |_, class, reply| {
            reply.note.extra.push(match class {
                Class::Of(form) | Class::Unsolved(form, _) => Some(Packed::of(&form)),
                Class::Unreadable(_) => None,
            });
        })
    }
}
