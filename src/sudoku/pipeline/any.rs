//! Searches a page of any size, under any rules, with or without pencil marks.

use std::cell::OnceCell;

use super::job::Reply;
use super::page::{Content, Page, Slot};
use crate::sudoku::VerdictKind;
use crate::sudoku::puzzle::{Kind, marks_of};
use crate::sudoku::rules::Unit;
use crate::sudoku::search::units::PUZZLES_AT_ONCE;
use crate::sudoku::search::{AnySolver, Workbench};
use crate::sudoku::verdict::VerdictRef;
use crate::{Cancel, Isa, Progress, Result};

/// Guesses after which the answers so far are sent: some milliseconds.
const GUESSES_PER_SEND: u64 = 1024;

/// Puzzles that the lane kernel gets at once. Each has a bit in a mask.
const KERNEL_GROUP: usize = u128::BITS as usize;

/// What a search is to find out.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    /// Whether there is one solution or more, and the smallest.
    Smallest,
    /// How many there are, up to this limit, and any one of them.
    Count(u64),
}

/// One record, and what the search found.
pub(crate) struct Judged<'a> {
    pub slot: Slot<'a>,
    pub count: u64,
    pub verdict: VerdictRef<'a>,
    /// For further questions.
    pub solver: &'a mut AnySolver,
}

/// One worker's solvers, for a job that takes every kind of puzzle.
pub(crate) struct AnyBench {
    /// For plain pages.
    pub plain: Workbench,
    isa: Isa,
    /// Those of the last page's kind.
    tools: Option<Tools>,
}

struct Tools {
    kind: Kind,
    solver: AnySolver,
    /// They are needed only to name a clash.
    units: OnceCell<Vec<Unit>>,
}

impl AnyBench {
    pub fn new(isa: Isa) -> Self {
        Self { plain: Workbench::new(isa), isa, tools: None }
    }

    /// Gives `take` each record in order. It tallies the nodes, and leaves the verdicts to `take`.
    pub fn judge<X: Default>(
        &mut self,
        page: &Page<'_>,
        goal: Goal,
        reply: &mut Reply<'_, '_, X>,
        mut take: impl FnMut(Judged<'_>, &mut Reply<'_, '_, X>) -> Result<()>,
    ) -> Result<()> {
        let watch = (reply.cancel(), reply.progress);
        self.search(page, goal, watch, &mut |Judged { slot, count, verdict, solver }, nodes| {
            take(Judged { slot, count, verdict, solver }, reply)?;
            let tally = &mut reply.note.tally;
            tally.nodes += nodes + solver.take_nodes();
            if tally.nodes > tally.records + GUESSES_PER_SEND { reply.send() } else { Ok(()) }
        })
    }

    /// Gives `take` each record in order, with the nodes so far that its solver does not hold.
    pub(super) fn search(
        &mut self,
        page: &Page<'_>,
        goal: Goal,
        (cancel, progress): (&Cancel, &Progress),
        take: &mut dyn FnMut(Judged<'_>, u64) -> Result<()>,
    ) -> Result<()> {
        let kind = page.kind();
        self.tools.take_if(|tools| tools.kind != *kind);
        let Tools { solver, units, .. } = self.tools.get_or_insert_with(|| Tools {
            kind: kind.clone(),
            solver: AnySolver::new(kind.size, &kind.rules, self.isa, progress),
            units: OnceCell::new(),
        });
        let (slots, cells): (Vec<_>, _) = (page.slots().collect(), kind.size.cells());
        let (mut puzzles, mut solution) = (Vec::new(), vec![0; cells]);
        let has_kernel = kind.is_classic_nine();
        for group in slots.chunks(if has_kernel { KERNEL_GROUP } else { PUZZLES_AT_ONCE }) {
            candidates(page, group, &mut puzzles);
            let done = if has_kernel {
                by_kernel(&mut self.plain, &puzzles, goal, cancel)?
            } else {
                solver.place_singles(&mut puzzles).into()
            };
            let mut nodes = self.plain.searcher.take_nodes();
            let found = has_kernel.then_some(&self.plain.found);
            for (k, (&slot, puzzle)) in group.iter().zip(puzzles.chunks(cells)).enumerate() {
                let count = if done >> k & 1 == 0 {
                    let count = match goal {
                        Goal::Smallest => solver.solve(puzzle, cancel)?,
                        Goal::Count(limit) => solver.count(puzzle, limit, cancel)?,
                    };
                    solution.copy_from_slice(solver.solution());
                    count
                } else if let Some(found) = found {
                    solution.copy_from_slice(found.solutions[k].cells());
                    found.counts[k]
                } else {
                    let values = puzzle.iter().map(|digit| digit.trailing_zeros() as u8 + 1);
                    solution.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
                    1
                };
                let verdict = rule(page, slot, units, goal, count, &solution);
                take(Judged { slot, count, verdict, solver }, std::mem::take(&mut nodes))?;
            }
        }
        Ok(())
    }
}

/// Searches classic 9×9 puzzles with the lane kernel. Returns a bit for each that it finished.
fn by_kernel(
    Workbench { searcher, found }: &mut Workbench,
    puzzles: &[u32],
    goal: Goal,
    cancel: &Cancel,
) -> Result<u128> {
    let narrow = |puzzle: &[u32; 81]| puzzle.map(|marks| marks as u16);
    let puzzles: Vec<_> = puzzles.as_chunks().0.iter().map(narrow).collect();
    let (limit, smallest) = if let Goal::Count(limit) = goal { (limit, false) } else { (2, true) };
    let given_up = searcher.search_marks(&puzzles, limit, smallest, found, cancel)?;
    Ok(given_up.iter().fold(u128::MAX, |done, k| done & !(1 << k)))
}

/// Replaces `all` with what each cell of each record may hold: nothing, if it is unreadable.
fn candidates(page: &Page, slots: &[Slot], all: &mut Vec<u32>) {
    let size = page.kind().size;
    all.clear();
    for &slot in slots {
        match (page.marks(slot), page.cells(slot)) {
            (Some(marks), _) => all.extend_from_slice(marks),
            (_, Some(cells)) => all.extend(cells.iter().map(|&value| marks_of(size, value))),
            _ => all.resize(all.len() + size.cells(), 0),
        }
    }
}

#[inline]
fn rule<'a>(
    page: &Page,
    slot: Slot<'a>,
    units: &OnceCell<Vec<Unit>>,
    goal: Goal,
    count: u64,
    solution: &'a [u8],
) -> VerdictRef<'a> {
    let solved = |kind| VerdictRef { kind, solution: Some(solution), detail: "".into() };
    match (slot.content, count, goal) {
        (Content::Unreadable(cause), ..) => VerdictRef::unreadable(cause),
        (_, 0, _) => {
            let kind @ Kind { size, rules, .. } = page.kind();
            let units = units.get_or_init(|| rules.units(*size));
            let fault = |cells| clash(kind, units, cells).or_else(|| rules.breach(*size, cells));
            VerdictRef::unsolved(page.cells(slot).and_then(fault))
        }
        (_, 1, Goal::Count(1)) => solved(VerdictKind::Solved),
        (_, 1, _) => solved(VerdictKind::Unique),
        _ => solved(VerdictKind::Several),
    }
}

/// Two equal clues in one unit, chosen and worded as at classic 9×9.
fn clash(kind: &Kind, units: &[Unit], cells: &[u8]) -> Option<String> {
    let within = |unit: &Unit| {
        let mut holders = [None; 32];
        let mut clues = unit.cells.iter().filter(|&&cell| cells[cell] != 0);
        clues.find_map(|&cell| Some([holders[usize::from(cells[cell])].replace(cell)?, cell]))
    };
    let clashes = units.iter().filter_map(|unit| Some((unit, within(unit)?)));
    let (Unit { kind: name, number, .. }, pair) = clashes.min_by_key(|(_, pair)| pair[1])?;
    let symbol = kind.symbols.text_of(cells[pair[0]]);
    let [first, second] = pair.map(|cell| kind.size.cell_name(cell));
    Some(format!("{symbol} twice in {name} {number}, at {first} and {second}"))
}
