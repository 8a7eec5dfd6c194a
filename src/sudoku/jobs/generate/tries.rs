//! Runs the tries of a request in order, and about as many as it needs.

use std::ops::Range;

use super::attempt::{Hit, Tried};
use super::{Effort, Generated, Generator, any, classic};
use crate::io::figures::grouped;
use crate::run::Job;
use crate::sudoku::puzzle::Kind;
use crate::sudoku::{Size, Variant};
use crate::{Error, Flow, Notice, Result, Runner};

/// Tries in a row that miss before the user is told: some seconds at 9×9.
const MISSES_BEFORE_NOTICE: u64 = 200_000;
/// The same for larger grids, whose tries are far slower.
const LARGE_MISSES_BEFORE_NOTICE: u64 = 200;
/// A later round has so many times the tries that it is expected to need. With fewer there are more
/// rounds, at whose ends workers idle.
const ROUND_MARGIN: f64 = 1.5;

impl Generator {
    /// Gives `take` the cells of the puzzles and their solutions, some of one kind at a time.
    pub(super) fn run_any(
        &self,
        runner: &Runner,
        kind: &Kind,
        count: u64,
        mut take: impl FnMut(&Kind, &[[&[u8]; 2]]) -> Result<Flow>,
    ) -> Result<Effort> {
        if self.is_classic_nine(kind) {
            return self.run_classic(runner, count, |some| {
                take(
                    kind,
                    &Vec::from_iter(some.iter().map(|new| [&new.puzzle.0[..], &new.solution.0])),
                )
            });
        }
        let (orbits, clues) = (self.symmetry.orbits(kind.size), self.clues());
        let (draws_cages, draws_regions) =
            (self.rules.has(Variant::Killer), self.rules.has(Variant::Jigsaw));
        let job =
            any::Tries { runner, kind, draws_cages, draws_regions, seed: self.seed, orbits, clues };
        let notice =
            if kind.size.side() > 9 { LARGE_MISSES_BEFORE_NOTICE } else { MISSES_BEFORE_NOTICE };
        self.run(runner, &job, job.tasks(), count, notice, |some| {
            Flow::for_each(some.chunk_by(|a, b| a.puzzle.kind == b.puzzle.kind), |alike| {
                let cells = alike.iter().map(|new| [new.puzzle.cells(), new.solution.cells()]);
                take(&alike[0].puzzle.kind, &Vec::from_iter(cells))
            })
        })
    }

    pub(super) fn run_classic(
        &self,
        runner: &Runner,
        count: u64,
        take: impl FnMut(&[Generated]) -> Result<Flow>,
    ) -> Result<Effort> {
        let job = classic::Tries {
            request: self,
            orbits: self.symmetry.orbits(Size::NINE),
            isa: runner.isa(),
        };
        self.run(runner, &job, classic::tasks(), count, MISSES_BEFORE_NOTICE, take)
    }

    /// Gives `take` the puzzles, some at a time. It warns after `notice` misses in a row.
    ///
    /// A try that is not needed takes time from those that are, if workers share a core. So the
    /// tasks are run in rounds, of which the first takes every try to meet the request.
    fn run<G>(
        &self,
        runner: &Runner,
        job: &impl Job<Task = Range<u64>, Note = Tried<G>>,
        tasks: impl Iterator<Item = Range<u64>> + Send,
        count: u64,
        notice: u64,
        mut take: impl FnMut(&[Generated<G>]) -> Result<Flow>,
    ) -> Result<Effort> {
        let (mut effort, mut made, mut has_warned) = (Effort::default(), 0, false);
        runner.progress.begin("puzzles", Some(count.into()));
        let mut take_task = |Tried { hits, end, nodes }| {
            effort.nodes += nodes;
            let mut taken = Vec::new();
            for Hit { number, new } in hits {
                if made == count || number - effort.tries >= self.patience {
                    break;
                }
                (made, effort.tries) = (made + 1, number + 1);
                taken.push(new);
            }
            let flow = take(&taken)?;
            // Where few tries meet the request, only the nodes show that it goes on.
            let shown = if end > 2 * made { effort.nodes } else { 0 };
            runner.progress.update(|status| {
                (status.done, status.nodes) = (made.into(), status.nodes.max(shown))
            });
            match end - effort.tries {
                _ if made == count || flow == Flow::Enough => return Ok(None),
                misses if misses >= self.patience => return Err(self.no_headway(made, count)),
                misses if misses >= notice && !std::mem::replace(&mut has_warned, true) => {
                    runner.notify(Notice::Warning(&format!(
                        "no headway in the last {} tries: few puzzles, or none, meet this request",
                        grouped(notice.into())
                    )));
                }
                _ => {}
            }
            Ok(Some((end, made)))
        };
        // The tries and the puzzles so far, while more are wanted.
        let (mut tasks, mut so_far) = (tasks.peekable(), (count > 0).then_some((0_u64, 0)));
        while let Some((tried, made)) = so_far {
            let end = tried.saturating_add(round_tries(tried, made, count));
            let least = if tried == 0 { 0 } else { runner.parallel_threads() };
            let round =
                (0..).map_while(|nth| tasks.next_if(|task| task.start < end || nth < least));
            runner.run(job, round.map(Ok), None, |_, task| {
                so_far = take_task(task)?;
                Ok(if so_far.is_some() { Flow::More } else { Flow::Enough })
            })?;
        }
        Ok(effort)
    }

    fn no_headway(&self, made: u64, count: u64) -> Error {
        Error::refused(format!(
            "no headway: after {made} of {count} puzzles, {} tries in a row missed the request; \
             widen `clues`{}, drop `needs` or `symmetry`, or raise `patience`",
            grouped(self.patience.into()),
            if self.ratings.is_some() { " or `rating`" } else { "" }
        ))
    }
}

/// The tries of the next round, if the `tried` ones have `made` so many of `count` puzzles.
fn round_tries(tried: u64, made: u64, count: u64) -> u64 {
    let each = ROUND_MARGIN * tried as f64 / made.max(1) as f64;
    if tried == 0 { count } else { (each * (count - made) as f64).ceil() as u64 }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::run::Outlet;

    /// Of so many tries, the last meets the request.
    struct OneIn(u64, AtomicU64);

    impl Job for OneIn {
        type Task = Range<u64>;
        type Note = Tried<u64>;
        type Worker = ();

        fn worker(&self) {}

        fn work(
            &self,
            (): &mut (),
            task: Range<u64>,
            outlet: &mut Outlet<Tried<u64>>,
        ) -> Result<()> {
            self.1.fetch_add(1, Ordering::Relaxed);
            let Range { start: number, end } = task;
            let hit = Hit { number, new: Generated { puzzle: number, solution: 0 } };
            let hits = Vec::from_iter(end.is_multiple_of(self.0).then_some(hit));
            outlet.send(Tried { hits, end, nodes: 0 })
        }
    }

    #[test]
    fn tries_are_started_only_as_far_as_they_are_likely_to_be_needed() {
        let runner = Runner::new().with_threads(8).unwrap();
        for (odds, count) in [(1, 1), (1, 3), (1, 50), (40, 1), (40, 5)] {
            let (job, mut made) = (OneIn(odds, 0.into()), Vec::new());
            let tasks = (0..).map(|number| number..number + 1);
            let effort = Generator::new(0).run(&runner, &job, tasks, count, u64::MAX, |some| {
                made.extend(some.iter().map(|new| new.puzzle));
                Ok(Flow::More)
            });
            assert!(made.into_iter().eq((1..=count).map(|nth| nth * odds - 1)));
            assert_eq!(effort.unwrap().tries, odds * count);
            assert!(odds > 1 || job.1.into_inner() == count);
        }
    }
}
