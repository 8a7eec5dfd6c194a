//! What rating and explaining share: each record is proved unique, and then handed to a player.

use crate::io::Buffer;
use crate::io::table::{Column, ColumnKind};
use crate::run::long::Work;
use crate::sudoku::logic::{Cores, Means, Player, Reach};
use crate::sudoku::pipeline::{AnyBench, Goal, Page, Reply, Slot, Value, push_all};
use crate::sudoku::read::Request;
use crate::sudoku::verdict::VerdictRef;
use crate::sudoku::{Grid, Method, Rating, VerdictKind};
use crate::{Cancel, Error, Isa, Output, Progress, Result, Runner};

/// About 200 puzzles: some hundredths of a second, unless they need nested chains. Larger batches
/// leave cores idle at the end of a file; smaller ones leave the lanes empty.
const BATCH_BYTES: usize = 16 << 10;

pub(super) fn request(details: bool) -> Request {
    Request { details, max_batch_bytes: BATCH_BYTES, ..Request::default() }
}

/// The hardest step to take, as it was asked for. It holds bits, so that its owners can be compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct UpTo(Option<u64>);

impl UpTo {
    pub fn new(rating: Option<f64>) -> Self {
        Self(rating.map(f64::to_bits))
    }

    pub fn get(self) -> Option<f64> {
        self.0.map(f64::from_bits)
    }

    pub fn reach(self) -> Result<Reach> {
        match self.get() {
            None => Ok(Reach::ALL_THE_WAY),
            // The cast saturates. The addend keeps a tenth that floating point holds a little low.
            Some(rating) if rating >= 0.0 => Ok(Reach::UpTo((rating * 10.0 + 1e-4) as u8)),
            Some(other) => {
                Err(Error::refused(format!("`up_to` {other} is no rating; give one such as 9.5")))
            }
        }
    }

    /// The reach of a long run, and its `work` with that. A run whose ledger names no reach has
    /// begun without nested chains, and so it ends.
    pub fn of_long_run(self, work: Work, output: &Output) -> Result<(Reach, Work)> {
        const OPTION: &str = "--up-to";
        if self.0.is_none() && output.begun_with(OPTION) == Some(None) {
            return Ok((Reach::Unnested, work));
        }
        let reach = self.reach()?;
        let name = match reach {
            Reach::UpTo(tenths) if reach != Reach::ALL_THE_WAY => {
                format!("{}.{}", tenths / 10, tenths % 10)
            }
            _ => "the top of the scale".to_owned(),
        };
        Ok((reach, work.with(OPTION, name)))
    }
}

/// What the players of one run share.
pub(super) struct Game {
    pub reach: Reach,
    isa: Isa,
    progress: Progress,
    cores: Cores,
}

impl Game {
    pub fn new(runner: &Runner, reach: Reach) -> Self {
        let (progress, cores) = (runner.progress.clone(), Cores::new(runner.threads()));
        Self { reach, isa: runner.isa(), progress, cores }
    }

    /// Has this thread do `play`, with the help of idle cores.
    pub fn play<T>(&self, cancel: &Cancel, play: impl FnOnce(&Means) -> T) -> T {
        let _busy = self.cores.occupy();
        let (progress, cores) = (Some(&self.progress), Some(&self.cores));
        play(&Means { isa: self.isa, cancel, progress, cores })
    }
}

/// Tallies each record, and reports those that are not unique. `take` gets what `play` makes of
/// each of the rest.
pub(super) fn each_record<X: Default, T>(
    game: &Game,
    bench: &mut AnyBench,
    page: &Page,
    reply: &mut Reply<X>,
    play: impl Fn(&mut Player, &Means) -> Result<T>,
    mut take: impl FnMut(Slot, Result<T, &VerdictRef>, &mut Reply<X>),
) -> Result<()> {
    let mut answer = |slot: Slot, verdict: &VerdictRef, reply: &mut Reply<X>| {
        reply.note.tally.count_many(verdict.kind, 1);
        let Some(mut player) = player(page, slot, verdict) else {
            let cause = match verdict.kind {
                VerdictKind::NoSolution if page.has_marks() => {
                    "no solution; a digit is wrong, or a right pencil mark was struck".to_owned()
                }
                _ => verdict.cause(),
            };
            reply.note.faults.push(page.fault(slot, cause));
            take(slot, Err(verdict), reply);
            return Ok(());
        };
        let played = game.play(reply.cancel(), |means| play(&mut player, means))?;
        take(slot, Ok(played), reply);
        if player.was_slow() { reply.send() } else { Ok(()) }
    };
    if !page.is_plain() {
        return bench.judge(page, Goal::Smallest, reply, |judged, reply| {
            answer(judged.slot, &judged.verdict, reply)
        });
    }
    let (searcher, found) = (&mut bench.plain.searcher, &mut bench.plain.found);
    searcher.solve(page.puzzles, Method::Lanes, false, found, reply.cancel())?;
    reply.note.tally.nodes += searcher.take_nodes();
    page.slots().try_for_each(|slot| answer(slot, &page.verdict(slot, found, false), reply))
}

/// For a classic 9×9 record, if it has one solution.
pub(super) fn player(page: &Page, slot: Slot, verdict: &VerdictRef) -> Option<Player> {
    let as_grid = |cells: &[u8]| cells.try_into().ok().map(Grid);
    let solution = as_grid(verdict.solution.filter(|_| verdict.kind == VerdictKind::Unique)?)?;
    Some(match page.marks(slot) {
        Some(marks) => Player::of_marks(&std::array::from_fn(|cell| marks[cell] as u16), &solution),
        None => Player::of_clues(&as_grid(page.cells(slot)?)?, &solution),
    })
}

/// A rating as a line has it: `4.2 hard xy-wing`.
pub(super) fn rating_line(rating: Rating) -> String {
    format!("{rating} {} {}", rating.grade(), rating.technique())
}

/// The line of a record that is not unique.
pub(super) fn push_verdict(verdict: &VerdictRef, out: &mut Buffer) {
    push_all(out, [verdict.remark().trim_start(), "\n"]);
}

pub(super) const PUZZLE: Column = Column::new("puzzle", ColumnKind::Grid);
pub(super) const VERDICT: Column = Column::new("verdict", ColumnKind::Text);
pub(super) const RATING: Column = Column::new("rating", ColumnKind::Real);
pub(super) const LOWER_BOUND: Column = Column::new("lower_bound", ColumnKind::Boolean);
pub(super) const GRADE: Column = Column::new("grade", ColumnKind::Text);
pub(super) const TECHNIQUE: Column = Column::new("technique", ColumnKind::Text);

/// The values of the last four of those columns.
pub(super) fn rating_values(rating: Option<Rating>) -> [Value<'static>; 4] {
    rating.map_or([Value::Null; 4], |rating| {
        [
            Value::Real(rating.value()),
            Value::Boolean(rating.is_lower_bound()),
            Value::Word(rating.grade().name()),
            Value::Word(rating.technique().name()),
        ]
    })
}

/// What an array of ratings alone could not show of this one.
pub(super) fn caveat(rating: Option<Rating>) -> Option<&'static str> {
    rating?.is_lower_bound().then_some("the mark of a rating that is only a bound")
}
