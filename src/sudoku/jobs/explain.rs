//! Tells how a person can solve a puzzle.

use std::fmt::{self, Write};

use super::play::{self, GRADE, Game, LOWER_BOUND, PUZZLE, RATING, TECHNIQUE, UpTo, VERDICT};
use crate::io::table::{Column, ColumnKind};
use crate::io::text::{json_string, printable};
use crate::run::Part;
use crate::sudoku::logic::{Means, Player, Reach};
use crate::sudoku::pipeline::{
    AnyBench, Columns, Page, RecordJob, Reply, RowWriter, Table, Takes, Value, long, over_puzzles,
    push_all, stream_to,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::{Puzzle, Rating, Step, Tally, VerdictKind};
use crate::{Error, Flow, Format, Isa, Output, Result, Runner};

const STEPS: Column = Column::new("steps", ColumnKind::Json);
const COLUMNS: Columns = Columns {
    formats: &[Format::Text],
    ..Columns::new(&[PUZZLE, VERDICT, RATING, LOWER_BOUND, GRADE, TECHNIQUE, STEPS], &["steps"])
};

/// Finds the steps that solve classic 9×9 puzzles, from their clues or their pencil marks. Each
/// step is the easiest that applies.
///
/// ```
/// use gridmill::sudoku::{Explainer, Grid};
///
/// let puzzle: Grid =
///     "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79".parse()?;
/// let hints = Explainer::new().with_steps(Some(1)).explain(&gridmill::Runner::new(), &[puzzle.into()])?;
/// let hint = &hints[0].as_ref().unwrap().steps()[0];
/// assert_eq!(hint.place(), [[1, 6, 8]]);
/// assert_eq!(hint.why(), "The only place left for 8 in box 2 is r1c6.");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Explainer {
    steps: Option<u64>,
    up_to: UpTo,
}

/// The steps of one puzzle. It prints as `gridmill sudoku explain` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    steps: Vec<Step>,
    rating: Option<Rating>,
    /// Why the steps end, if they are not cut short.
    end: &'static str,
}

impl Explanation {
    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The puzzle's rating, unless the steps were cut short. If it is a lower bound, the steps end
    /// before the first that is harder; else they fill the grid.
    pub fn rating(&self) -> Option<Rating> {
        self.rating
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (1..).zip(&self.steps).try_for_each(|(number, step)| writeln!(f, "{number}. {step}"))?;
        let Some(rating) = self.rating else { return Ok(()) };
        writeln!(f, "{}. Rating: {}", self.end, play::rating_line(rating))
    }
}

impl Explainer {
    /// Gives every step.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops after so many steps, at least 1. One is a hint.
    pub fn with_steps(self, steps: Option<u64>) -> Self {
        Self { steps, ..self }
    }

    /// Stops before the first step above this rating, which is then given as a lower bound.
    pub fn with_up_to(self, rating: Option<f64>) -> Self {
        Self { up_to: UpTo::new(rating), ..self }
    }

    /// The hardest step that it takes, if that was set.
    pub fn up_to(&self) -> Option<f64> {
        self.up_to.get()
    }

    /// The most steps that are given of one puzzle.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    /// The explanation of each puzzle, or its verdict if it has no unique solution.
    pub fn explain(
        &self,
        runner: &Runner,
        puzzles: &[Puzzle],
    ) -> Result<Vec<Result<Explanation, VerdictKind>>> {
        let mut all = Vec::with_capacity(puzzles.len());
        over_puzzles(runner, puzzles, &self.job(runner, self.up_to.reach()?, None)?, |note, _| {
            all.extend(note.extra);
            Ok(Flow::More)
        })?;
        Ok(all)
    }

    /// Writes what `gridmill sudoku explain` prints: [`Format::Text`], or a table with the columns
    /// of ratings and `steps`. In text this job can be sharded and resumed.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Tally> {
        let (reach, work) = self.up_to.of_long_run(long::work("sudoku explain", &input), output)?;
        let writer = RowWriter::open(&COLUMNS, table.into(), Some(&input), output)?;
        let job = self.job(runner, reach, Some(&writer))?;
        let work = writer.describe(work, &input).with_some("--steps", self.steps);
        let done = |part: &Part| Ok(part.place()?.unwrap_or_default());
        long::conduct(runner, work, input, &job, output, done, |selection, _, output| {
            stream_to(runner, selection, &job, output, drop)
        })
    }

    fn job<'a>(
        &self,
        runner: &Runner,
        reach: Reach,
        writer: Option<&'a RowWriter>,
    ) -> Result<Explanations<'a>> {
        if self.steps == Some(0) {
            return Err(Error::refused("`steps` 0 explains nothing; give 1 or more"));
        }
        Ok(Explanations {
            game: Game::new(runner, reach),
            most_steps: self.steps.unwrap_or(u64::MAX),
            writer,
        })
    }
}

struct Explanations<'a> {
    game: Game,
    most_steps: u64,
    /// Without one, the explanations come back as values.
    writer: Option<&'a RowWriter>,
}

impl Explanations<'_> {
    fn follow(&self, player: &mut Player, means: &Means) -> Result<Explanation> {
        let reach = self.game.reach;
        let steps = (0..self.most_steps).map_while(|_| player.next_step(reach, means).transpose());
        let (steps, rating) = (steps.collect::<Result<_>>()?, player.final_rating());
        let end = match reach {
            _ if !rating.is_some_and(Rating::is_lower_bound) => "Solved",
            Reach::UpTo(_) => "Stopped: the next step is harder than the limit",
            Reach::Unnested => {
                "Stuck: the next step needs chains within chains, which gridmill does not follow"
            }
        };
        Ok(Explanation { steps, rating, end })
    }
}

impl RecordJob for Explanations<'_> {
    type Worker = AnyBench;
    type Extra = Vec<Result<Explanation, VerdictKind>>;

    const TAKES: Takes = Takes::Marks;

    fn request(&self) -> Request {
        let own = Request { moves: true, ..play::request(true) };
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
        let follow = |player: &mut Player, means: &Means| self.follow(player, means);
        play::each_record(&self.game, bench, page, reply, follow, |slot, answer, reply| match self
            .writer
            .map(RowWriter::format)
            .zip(rows.as_ref())
        {
            None => reply.note.extra.push(answer.map_err(|verdict| verdict.kind)),
            Some((Format::Text, _)) => {
                let out = reply.out();
                page.name(slot).inspect(|name| push_all(out, [&printable(name), "\n"]));
                match answer {
                    Ok(explanation) => _ = write!(out, "{explanation}"),
                    Err(verdict) => play::push_verdict(verdict, out),
                }
                out.push(b"\n");
            }
            Some((_, rows)) => {
                let (verdict, rating, steps) = match answer {
                    Ok(Explanation { steps, rating, .. }) => (VerdictKind::Unique, rating, steps),
                    Err(verdict) => (verdict.kind, None, Vec::new()),
                };
                let [rating, is_bound, grade, technique] = play::rating_values(rating);
                let (puzzle, verdict) = (Value::puzzle(page, slot), Value::Word(verdict.name()));
                let steps = Value::Json(&as_json(&steps));
                rows.put(slot, [puzzle, verdict, rating, is_bound, grade, technique, steps], reply);
            }
        })
    }
}

fn as_json(steps: &[Step]) -> String {
    let as_json = |triples| serde_json::to_string(triples).expect("numbers are JSON");
    let mut out = "[".to_owned();
    for (at, step) in steps.iter().enumerate() {
        _ = write!(
            out,
            r#"{}{{"technique":"{}","rating":{},"why":{},"place":{},"remove":{}}}"#,
            if at == 0 { "" } else { "," },
            step.technique(),
            step.rating(),
            json_string(step.why()),
            as_json(step.place()),
            as_json(step.remove())
        );
    }
    out + "]"
}
