//! What rating and explaining share: each record is proved unique, and then handed to a player.

use crate::Result;
use crate::io::Buffer;
use crate::io::table::{Column, ColumnKind};
use crate::sudoku::logic::Player;
use crate::sudoku::pipeline::{AnyBench, Goal, Page, Reply, Slot, Value, push_all};
use crate::sudoku::read::Request;
use crate::sudoku::verdict::Ruling;
use crate::sudoku::{Grid, Method, Rating, VerdictKind};

/// About 200 puzzles: some hundredths of a second, or a second of the hardest. Larger batches
/// leave cores idle at the end of a file; smaller ones leave the lanes empty.
const BATCH_BYTES: usize = 16 << 10;

pub(super) fn request(details: bool) -> Request {
    Request { details, max_batch_bytes: BATCH_BYTES, ..Request::default() }
}

/// Tallies each record, reports those that are not unique, and gives `take` a player for the rest.
pub(super) fn each_record<X: Default>(
    bench: &mut AnyBench,
    page: &Page,
    reply: &mut Reply<X>,
    mut take: impl FnMut(Slot, Result<Player, &Ruling>, &mut Reply<X>) -> Result<()>,
) -> Result<()> {
    let mut answer = |slot: Slot, ruling: &Ruling, reply: &mut Reply<X>| {
        reply.note.tally.count_many(ruling.kind, 1);
        let player = player(page, slot, ruling).ok_or(ruling);
        if player.is_err() {
            let cause = match ruling.kind {
                VerdictKind::NoSolution if page.has_marks() => {
                    "no solution; a digit is wrong, or a right pencil mark was struck".to_owned()
                }
                _ => ruling.cause(),
            };
            reply.note.faults.push(page.fault(slot, cause));
        }
        take(slot, player, reply)
    };
    if !page.is_plain() {
        return bench.judge(page, Goal::Smallest, reply, |judged, reply| {
            answer(judged.slot, &judged.ruling, reply)
        });
    }
    let (searcher, found) = (&mut bench.plain.searcher, &mut bench.plain.found);
    searcher.solve(page.puzzles, Method::Lanes, false, found, reply.cancel())?;
    reply.note.tally.nodes += searcher.take_nodes();
    page.slots().try_for_each(|slot| answer(slot, &page.ruling(slot, found, false), reply))
}

fn player(page: &Page, slot: Slot, ruling: &Ruling) -> Option<Player> {
    let as_grid = |cells: &[u8]| cells.try_into().ok().map(Grid);
    let solution = as_grid(ruling.solution.filter(|_| ruling.kind == VerdictKind::Unique)?)?;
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
pub(super) fn push_verdict(ruling: &Ruling, out: &mut Buffer) {
    push_all(out, [ruling.remark().trim_start(), "\n"]);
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
