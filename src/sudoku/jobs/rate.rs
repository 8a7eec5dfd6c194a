//! Rates puzzles.

use serde::{Deserialize, Serialize};

use super::play::{self, GRADE, Game, LOWER_BOUND, PUZZLE, RATING, TECHNIQUE, UpTo, VERDICT};
use crate::run::{Outcome, Part};
use crate::sudoku::logic::{Means, Player, Reach};
use crate::sudoku::pipeline::{
    AnyBench, Columns, Page, RecordJob, Reply, RowWriter, Speller, Table, Takes, Value, long,
    over_puzzles, push_all, stream,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::search::Workbench;
use crate::sudoku::verdict::VerdictRef;
use crate::sudoku::{Grade, Grid, Method, Profile, Puzzle, Rating, Tally, Verdict, VerdictKind};
use crate::{Cancel, Flow, Format, Isa, Output, Result, Runner, Totals};

/// The columns of plain CSV, TSV and JSON Lines.
const COLUMNS: Columns = Columns {
    formats: &[Format::Line, Format::Forum],
    ..Columns::new(&[PUZZLE, VERDICT, RATING, LOWER_BOUND, GRADE, TECHNIQUE], &["rating"])
};
/// Those of every other table.
const VERDICT_LAST: Columns =
    Columns { own: &[PUZZLE, RATING, LOWER_BOUND, GRADE, TECHNIQUE, VERDICT], ..COLUMNS };

/// How many records got each verdict, and how many of the unique ones each grade.
// Checkpoints store this, so its field names are part of their format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rated {
    tally: Tally,
    grades: [u64; Grade::ALL.len()],
}

impl Rated {
    /// The verdicts.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// How many puzzles have this grade.
    pub fn of(&self, grade: Grade) -> u64 {
        self.grades[grade as usize]
    }
}

impl Outcome for Rated {
    fn totals(&self) -> Totals {
        let mut totals = self.tally.totals();
        let counts = Grade::ALL.iter().map(|&grade| (grade.to_string(), self.of(grade)));
        totals.verdicts.extend(counts);
        totals
    }

    fn recall(totals: &Totals) -> Self {
        let mut rated = Self { tally: Tally::recall(totals), ..Self::default() };
        for (name, count) in &totals.verdicts {
            if let Ok(grade) = name.parse::<Grade>() {
                rated.grades[grade as usize] = *count;
            }
        }
        rated
    }
}

impl Rating {
    /// Rates one puzzle on this thread. If it has no unique solution, the error is its verdict.
    ///
    /// ```
    /// use gridmill::sudoku::{Grade, Rating};
    ///
    /// let puzzle = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    /// let rating = Rating::of(&puzzle.parse()?).unwrap();
    /// assert_eq!((rating.value(), rating.grade()), (1.2, Grade::Easy));
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn of(puzzle: &Grid) -> Result<Self, Verdict> {
        let (Workbench { mut searcher, mut found }, cancel) =
            (Workbench::new(Isa::auto()), Cancel::default());
        let uncancelled = "nothing else holds the flag";
        searcher.solve(&[*puzzle], Method::Lanes, false, &mut found, &cancel).expect(uncancelled);
        match VerdictRef::of(puzzle, found.counts[0], &found.solutions[0], false)
            .to_verdict(Grid::of)
        {
            Verdict::Unique(solution) => {
                let means = Means::alone(Isa::auto(), &cancel);
                let profile = Player::of_clues(puzzle, &solution).rate(Reach::ALL_THE_WAY, &means);
                Ok(profile.expect(uncancelled).hardest)
            }
            other => Err(other),
        }
    }
}

/// Rates classic 9×9 puzzles, from their clues or their pencil marks.
///
/// ```
/// use gridmill::sudoku::{Grid, Rater};
///
/// let escargot: Grid =
///     "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..".parse()?;
/// let (runner, puzzles) = (gridmill::Runner::new(), [escargot.into()]);
/// let exact = Rater::new().rate(&runner, &puzzles)?[0].unwrap();
/// assert_eq!(exact.to_string(), "ED=10.5/1.2/1.2");
/// let quick = Rater::new().with_up_to(Some(9.5)).rate(&runner, &puzzles)?[0].unwrap();
/// assert_eq!(quick.hardest.to_string(), "9.5+");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rater {
    up_to: UpTo,
}

impl Rater {
    /// Gives exact ratings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops at the first step above this rating, which is then given as a lower bound.
    pub fn with_up_to(self, rating: Option<f64>) -> Self {
        Self { up_to: UpTo::new(rating) }
    }

    /// The hardest step that it takes, if that was set.
    pub fn up_to(&self) -> Option<f64> {
        self.up_to.get()
    }

    /// The ratings of each puzzle, or its verdict if it has no unique solution.
    pub fn rate(
        &self,
        runner: &Runner,
        puzzles: &[Puzzle],
    ) -> Result<Vec<Result<Profile, VerdictKind>>> {
        let mut all = Vec::with_capacity(puzzles.len());
        over_puzzles(
            runner,
            puzzles,
            &Ratings::unwritten(runner, self.up_to.reach()?),
            |note, _| {
                all.extend(note.extra);
                Ok(Flow::More)
            },
        )?;
        Ok(all)
    }

    /// Writes what `gridmill sudoku rate` prints: [`Format::Line`], [`Format::Forum`] or a table.
    /// In text this job can be sharded and resumed.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Rated> {
        let table = table.into();
        let (reach, work) = self.up_to.of_long_run(long::work("sudoku rate", &input), output)?;
        let is_verdict_last = table.format().is_binary() || table.keeps_columns();
        let columns = if is_verdict_last { &VERDICT_LAST } else { &COLUMNS };
        let writer = RowWriter::open(columns, table, Some(&input), output)?;
        let job =
            Ratings { game: Game::new(runner, reach), writer: Some(&writer), is_verdict_last };
        let work = writer.describe(work, &input);
        let place = |part: &Part| Ok(part.place::<Rated>()?.unwrap_or_default());
        let done = |part: &Part| place(part).map(|rated| rated.tally);
        long::conduct(runner, work, input, &job, output, done, |selection, part, output| {
            let mut grades = place(part)?.grades;
            let tally =
                stream(runner, selection, &job, output.route()?, |block, note, &mut tally| {
                    note.faults.iter().try_for_each(|fault| output.report(fault))?;
                    let rated = note.extra.iter().flatten();
                    rated.for_each(|profile| grades[profile.hardest.grade() as usize] += 1);
                    output.write_block(block)?;
                    output
                        .reached(&|| serde_json::json!(Rated { tally, grades }))
                        .map(|()| Flow::More)
                })?;
            Ok(Rated { tally, grades })
        })
    }
}

struct Ratings<'a> {
    game: Game,
    /// Without one, nothing is written.
    writer: Option<&'a RowWriter>,
    is_verdict_last: bool,
}

impl Ratings<'_> {
    fn unwritten(runner: &Runner, reach: Reach) -> Self {
        Self { game: Game::new(runner, reach), writer: None, is_verdict_last: false }
    }
}

impl RecordJob for Ratings<'_> {
    type Worker = AnyBench;
    type Extra = Vec<Result<Profile, VerdictKind>>;

    const TAKES: Takes = Takes::Marks;

    fn request(&self) -> Request {
        let own = play::request(false);
        self.writer.map_or(own, |writer| writer.request(own))
    }

    fn worker(&self, isa: Isa) -> AnyBench {
        AnyBench::new(isa)
    }

    fn work(
        &self,
        bench: &mut AnyBench,
        page: &Page,
        reply: &mut Reply<Self::Extra>,
    ) -> Result<()> {
        let rows = self.writer.map(|writer| writer.rows(page)).transpose()?;
        let rate = |player: &mut Player, means: &Means| player.rate(self.game.reach, means);
        play::each_record(&self.game, bench, page, reply, rate, |slot, answer, reply| {
            let verdict = answer.map_or_else(|verdict| verdict.kind, |_| VerdictKind::Unique);
            let hardest = answer.ok().map(|profile| profile.hardest);
            match (self.writer.map(RowWriter::format), &rows, answer) {
                (Some(Format::Line), _, Ok(profile)) => {
                    push_all(reply.out(), [&play::rating_line(profile.hardest), "\n"]);
                }
                (Some(Format::Forum), _, Ok(profile)) => {
                    let unwritten = Speller::new(page.kind()).record(page, slot, reply.out()).err();
                    reply.note.faults.extend(unwritten.map(|cause| page.fault(slot, cause)));
                    push_all(reply.out(), [" ", &profile.to_string(), "\n"]);
                }
                (Some(Format::Line | Format::Forum), _, Err(verdict)) => {
                    play::push_verdict(verdict, reply.out());
                }
                (_, Some(rows), _) => {
                    let [rating, is_bound, grade, technique] = play::rating_values(hardest);
                    let (puzzle, verdict) =
                        (Value::puzzle(page, slot), Value::Word(verdict.name()));
                    let mut values = [puzzle, verdict, rating, is_bound, grade, technique];
                    values[1..].rotate_left(self.is_verdict_last.into());
                    rows.put_unless_bare(slot, values, play::caveat(hardest), reply);
                }
                _ => {}
            }
            reply.note.extra.push(answer.map_err(|verdict| verdict.kind));
        })
    }
}
