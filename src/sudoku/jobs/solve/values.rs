//! The jobs whose answers come back as values.

use super::{Answer, PUZZLES_WORTH_A_TASK, Solver};
use crate::run::{Job, Outlet};
use crate::sudoku::pipeline::{AnyBench, Page, RecordJob, Reply, Takes};
use crate::sudoku::read::Request;
use crate::sudoku::search::{Method, Workbench};
use crate::sudoku::verdict::VerdictRef;
use crate::sudoku::{Grid, Puzzle, Tally, Verdict, VerdictKind};
use crate::{Isa, Result};

/// Some puzzles, and the room for their answers.
pub(super) struct Portion<'a> {
    pub puzzles: &'a [Grid],
    pub solutions: &'a mut [Grid],
    pub verdicts: &'a mut [VerdictKind],
}

pub(super) struct InPlace<'a> {
    pub solver: &'a Solver,
    pub isa: Isa,
}

impl<'a> Job for InPlace<'a> {
    type Task = Portion<'a>;
    type Note = Tally;
    type Worker = Workbench;

    fn worker(&self) -> Workbench {
        Workbench::new(self.isa)
    }

    fn work(
        &self,
        Workbench { searcher, found }: &mut Workbench,
        Portion { puzzles, solutions, verdicts }: Portion,
        outlet: &mut Outlet<'_, Tally>,
    ) -> Result<()> {
        let Solver { method, first } = *self.solver;
        searcher.solve(puzzles, method, first, found, outlet.cancel())?;
        let mut tally = Tally { nodes: searcher.take_nodes(), ..Tally::default() };
        for (i, puzzle) in puzzles.iter().enumerate() {
            let verdict = VerdictRef::of(puzzle, found.counts[i], &found.solutions[i], first);
            tally.count_many(verdict.kind, 1);
            solutions[i] = *verdict.solution.map_or(&Grid::EMPTY, |_| &found.solutions[i]);
            verdicts[i] = verdict.kind;
        }
        outlet.send(tally)
    }
}

pub(super) struct Verdicts<'a>(pub &'a Solver);

impl RecordJob for Verdicts<'_> {
    type Worker = Workbench;
    type Extra = Vec<Verdict>;

    const LEAST_SHARE: usize = PUZZLES_WORTH_A_TASK;

    fn worker(&self, isa: Isa) -> Workbench {
        Workbench::new(isa)
    }

    fn work(
        &self,
        bench: &mut Workbench,
        page: &Page,
        reply: &mut Reply<Vec<Verdict>>,
    ) -> Result<()> {
        reply.note.extra.reserve(page.puzzles.len().min(self.0.step()));
        self.0.judge(bench, page, reply, |_, _, verdict, reply| {
            reply.note.extra.push(verdict.to_verdict(Grid::of))
        })
    }
}

pub(super) struct PuzzleVerdicts<'a>(pub &'a Solver);

impl RecordJob for PuzzleVerdicts<'_> {
    type Worker = AnyBench;
    type Extra = Vec<Verdict<Puzzle>>;

    const TAKES: Takes = Takes::All;

    fn worker(&self, isa: Isa) -> AnyBench {
        AnyBench::new(isa)
    }

    fn work(
        &self,
        bench: &mut AnyBench,
        page: &Page,
        reply: &mut Reply<Self::Extra>,
    ) -> Result<()> {
        self.0.judge_any(bench, page, reply, |_, verdict, reply| {
            reply.note.extra.push(verdict.to_verdict(|cells| page.kind().puzzle(cells)));
        })
    }
}

pub(super) struct Answers<'a>(pub &'a Solver);

impl RecordJob for Answers<'_> {
    type Worker = Workbench;
    type Extra = Vec<Answer>;

    fn is_quick(&self) -> bool {
        self.0.method == Method::Lanes
    }

    fn request(&self) -> Request {
        Request { details: true, moves: true, ..Request::default() }
    }

    fn worker(&self, isa: Isa) -> Workbench {
        Workbench::new(isa)
    }

    fn work(
        &self,
        bench: &mut Workbench,
        page: &Page,
        reply: &mut Reply<Vec<Answer>>,
    ) -> Result<()> {
        self.0.judge(bench, page, reply, |page, slot, verdict, reply| {
            reply.note.extra.push(Answer {
                file: page.file(),
                line: page.line(slot),
                name: page.name(slot).map(str::to_owned),
                puzzle: page.puzzle(slot).copied(),
                verdict: verdict.to_verdict(Grid::of),
            });
        })
    }
}
