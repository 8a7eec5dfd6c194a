use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ThreadId};

use super::*;
use crate::io::Spout;
use crate::io::checksum::Checksum;

/// Task `t` sends `t % 7` blocks, so that some send none and some outrun their channel.
#[derive(Default)]
struct Echo {
    started: AtomicUsize,
    fail_at: Option<usize>,
    panic_at: Option<usize>,
}

impl Job for Echo {
    type Task = usize;
    type Note = usize;
    type Worker = ();

    fn needs_caller(&self, task: &usize) -> bool {
        task % 50 == 1
    }

    fn items(_: &usize) -> u128 {
        1
    }

    fn worker(&self) {}

    fn work(&self, (): &mut (), task: usize, outlet: &mut Outlet<'_, usize>) -> Result<()> {
        self.started.fetch_add(1, Ordering::Relaxed);
        assert_ne!(Some(task), self.panic_at);
        if Some(task) == self.fail_at {
            return Err(Error::refused("task failed"));
        }
        (0..task % 7).try_for_each(|block| {
            write!(outlet.buffer(), "{task}.{block} ").unwrap();
            outlet.send(task)
        })
    }
}

fn runners() -> impl Iterator<Item = Runner> {
    [1, 2, 7].into_iter().map(|threads| Runner::new().with_threads(threads).unwrap())
}

fn expected(tasks: usize) -> Vec<u8> {
    (0..tasks)
        .flat_map(|t| (0..t % 7).flat_map(move |b| format!("{t}.{b} ").into_bytes()))
        .collect()
}

fn collect(
    runner: &Runner,
    job: &Echo,
    tasks: impl Iterator<Item = Result<usize>> + Send,
) -> (Vec<u8>, Result<()>) {
    let mut text = Vec::new();
    let outcome = runner.run(job, tasks, None, |block, _| {
        text.extend_from_slice(block.text());
        Ok(Flow::More)
    });
    (text, outcome)
}

#[test]
fn output_comes_in_task_order() {
    for runner in runners() {
        for tasks in [0, 1, 2, 500] {
            let (text, outcome) = collect(&runner, &Echo::default(), (0..tasks).map(Ok));
            assert!(outcome.is_ok());
            assert_eq!(text, expected(tasks));
        }
    }
}

#[test]
fn an_error_comes_after_all_earlier_output_and_before_any_later() {
    for runner in runners() {
        let failing_job = Echo { fail_at: Some(40), ..Echo::default() };
        let failing_tasks = (0..).map(|t| if t == 40 { Err(Error::refused("cut")) } else { Ok(t) });
        for (text, outcome) in [
            collect(&runner, &failing_job, (0..).map(Ok)),
            collect(&runner, &Echo::default(), failing_tasks),
        ] {
            assert!(matches!(outcome, Err(Error::Refused(_))));
            assert_eq!(text, expected(40));
        }
    }
}

#[test]
fn an_endless_job_stops_on_enough_on_a_write_error_and_on_cancel() {
    for runner in runners() {
        let run = |at_fifty: &dyn Fn() -> Result<Flow>| {
            runner.run(&Echo::default(), (0..).map(Ok), None, |_, task| {
                assert!(task <= 50);
                if task == 50 { at_fifty() } else { Ok(Flow::More) }
            })
        };
        assert!(run(&|| Ok(Flow::Enough)).is_ok());
        assert!(matches!(run(&|| Err(Error::refused("full"))), Err(Error::Refused(_))));
        let cancel = || {
            runner.cancel.cancel();
            Ok(Flow::More)
        };
        assert!(matches!(run(&cancel), Err(Error::Cancelled)));
    }
}

#[test]
fn a_stalled_reader_holds_the_workers_back_once_the_window_is_full() {
    let (job, runner) = (Echo::default(), Runner::new().with_threads(3).unwrap());
    let outcome = runner.run(&job, (1..).map(|t| Ok(t * 7 + 1)), None, |_, _| {
        while job.started.load(Ordering::Relaxed) < 3 * Echo::TASKS_AHEAD {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_millis(100));
        assert!(job.started.load(Ordering::Relaxed) <= 3 * Echo::TASKS_AHEAD + 1);
        Ok(Flow::Enough)
    });
    assert!(outcome.is_ok());
}

#[test]
fn a_panic_in_a_task_reaches_the_caller() {
    for runner in runners() {
        let job = Echo { panic_at: Some(9), ..Echo::default() };
        let run = std::panic::AssertUnwindSafe(|| collect(&runner, &job, (0..).map(Ok)));
        assert!(std::panic::catch_unwind(run).is_err());
    }
}

#[test]
fn a_task_that_never_sends_again_is_told_to_stop() {
    struct Endless;
    impl Job for Endless {
        type Task = usize;
        type Note = ();
        type Worker = ();

        fn worker(&self) {}

        fn work(&self, (): &mut (), _: usize, outlet: &mut Outlet<'_, ()>) -> Result<()> {
            outlet.send(())?;
            loop {
                outlet.cancel().check()?;
                std::thread::yield_now();
            }
        }
    }
    for runner in runners() {
        let outcome = runner.run(&Endless, (0..).map(Ok), None, |_, ()| {
            runner.cancel.cancel();
            Ok(Flow::More)
        });
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
}

#[test]
fn one_task_starts_no_thread_and_later_jobs_keep_the_first_ones() {
    let runner = Runner::new().with_threads(3).unwrap();
    assert_eq!(threads_of(&runner, 1), HashSet::from([thread::current().id()]));
    let all: HashSet<_> = (0..20).flat_map(|_| threads_of(&runner.child(), 50)).collect();
    assert!(all.len() <= 3 && !all.contains(&thread::current().id()), "{all:?}");
}

/// Its notes say which thread did each task.
struct WhoWorks;

impl Job for WhoWorks {
    type Task = usize;
    type Note = ThreadId;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), task: usize, outlet: &mut Outlet<'_, ThreadId>) -> Result<()> {
        (0..=task % 9).try_for_each(|_| outlet.send(thread::current().id()))
    }
}

fn threads_of(runner: &Runner, tasks: usize) -> HashSet<ThreadId> {
    let mut threads = HashSet::new();
    let note = |id| {
        threads.insert(id);
        Ok(Flow::More)
    };
    runner.run_unordered(&WhoWorks, (0..tasks).map(Ok), note).unwrap();
    threads
}

#[test]
fn a_job_that_a_callback_starts_runs_on_the_same_threads() {
    let (runner, mut threads) = (Runner::new().with_threads(3).unwrap(), HashSet::new());
    let outcome = runner.run(&WhoWorks, (0..60).map(Ok), None, |_, id| {
        threads.insert(id);
        threads.extend(threads_of(&runner, 20));
        Ok(Flow::More)
    });
    assert!(outcome.is_ok() && threads.len() <= 3, "{threads:?}");
}

#[test]
fn jobs_side_by_side_or_nested_twice_do_not_wait_for_each_other() {
    let runner = Runner::new().with_threads(2).unwrap();
    let whole = || assert_eq!(collect(&runner, &Echo::default(), (0..99).map(Ok)).0, expected(99));
    let around = |inner: &dyn Fn()| {
        let once = |_: &Block, _| {
            inner();
            Ok(Flow::Enough)
        };
        runner.run(&Echo::default(), (0..).map(Ok), None, once).unwrap();
    };
    around(&|| around(&whole));
    around(&|| thread::scope(|scope| drop(scope.spawn(whole))));
}

#[test]
fn without_order_a_slow_task_holds_no_other_back() {
    struct FirstWaits(AtomicUsize);
    impl Job for FirstWaits {
        type Task = usize;
        type Note = usize;
        type Worker = ();

        fn worker(&self) {}

        fn work(&self, (): &mut (), task: usize, outlet: &mut Outlet<'_, usize>) -> Result<()> {
            while task == 0 && self.0.load(Ordering::Relaxed) < 499 {
                thread::yield_now();
            }
            outlet.send(task)
        }
    }
    let (job, mut order) = (FirstWaits(AtomicUsize::new(0)), Vec::new());
    let outcome =
        Runner::new().with_threads(2).unwrap().run_unordered(&job, (0..500).map(Ok), |task| {
            order.push(task);
            job.0.fetch_add(1, Ordering::Relaxed);
            Ok(Flow::More)
        });
    assert!(outcome.is_ok());
    assert!(order.into_iter().eq((1..500).chain([0])));
}

#[test]
fn workers_write_what_the_caller_would_have_up_to_an_error() {
    for (runner, spout) in runners().flat_map(|r| [(r.clone(), true), (r, false)]) {
        for (tasks, fail_at) in [(0, None), (3000, None), (3000, Some(1500))] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("out");
            let (file, name) = (std::fs::File::create(&path).unwrap(), String::new());
            let spout = Arc::new(if spout {
                Spout::at_offsets(file, name)
            } else {
                Spout::in_turn(file, name)
            });
            let (route, mut last) = (Route { spout: Some(spout.clone()), ..Route::default() }, 0);
            let job = Echo { fail_at, ..Echo::default() };
            let outcome = runner.run_along(&job, (0..tasks).map(Ok), route, |block, task| {
                assert!(task >= std::mem::replace(&mut last, task));
                if !block.text().is_empty() {
                    spout.put(block.text(), spout.reserve(block.text().len()))?;
                }
                Ok(Flow::More)
            });
            assert_eq!(outcome.is_err(), fail_at.is_some());
            assert!(std::fs::read(&path).unwrap() == expected(fail_at.unwrap_or(tasks)));
        }
    }
}

/// Runs `Echo` without end into `spout`. `see` gets each block that the caller does, and its task.
fn echo_into(
    spout: &Arc<Spout>,
    limit: Option<u128>,
    mut see: impl FnMut(&Block, usize) -> Result<Flow>,
) -> Result<()> {
    let route = Route { spout: Some(spout.clone()), limit, ..Route::default() };
    let runner = Runner::new().with_threads(3).unwrap();
    runner.run_along(&Echo::default(), (0..).map(Ok), route, |block, task| {
        let flow = see(block, task)?;
        if block.written_to.is_none() {
            spout.put(block.text(), spout.reserve(block.text().len()))?;
        }
        Ok(flow)
    })
}

#[test]
fn nothing_is_written_past_a_block_that_the_caller_has() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let spout = Spout::in_turn(file.reopen().unwrap(), String::new()).into();
    let outcome = echo_into(&spout, None, |_, task| {
        if task == 351 { Err(Error::refused("a fault")) } else { Ok(Flow::More) }
    });
    assert!(outcome.is_err() && std::fs::read(&file).unwrap() == expected(351));
}

#[test]
fn workers_write_up_to_the_block_that_reaches_a_limit() {
    // Seven tasks send 21 blocks.
    for (limit, tasks) in [(1, 2), (21, 7), (2100, 700)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (spout, mut left) =
            (Spout::in_turn(file.reopen().unwrap(), String::new()).into(), limit);
        let outcome = echo_into(&spout, Some(limit), |block, task| {
            left -= 1;
            assert_eq!(block.written_to.is_none(), left == 0 || task % 50 == 1);
            Ok(if left == 0 { Flow::Enough } else { Flow::More })
        });
        assert!(outcome.is_ok() && std::fs::read(&file).unwrap() == expected(tasks));
    }
}

#[test]
fn a_checksum_up_to_a_note_is_of_bytes_that_are_in_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let spout =
        Arc::new(Spout::summing(file.reopen().unwrap(), String::new(), Checksum::default()));
    let outcome = echo_into(&spout, None, |block, task| {
        if let Some(end) = block.written_to.filter(|_| task % 7 == 1) {
            let sum = spout.sum_up_to(end).unwrap();
            assert_eq!(sum, Checksum::of(&expected(task + 1)));
            assert_eq!(sum, Checksum::of(&std::fs::read(&file).unwrap()[..end as usize]));
        }
        Ok(if task < 300 { Flow::More } else { Flow::Enough })
    });
    assert!(outcome.is_ok());

    let read_only = std::fs::File::open(&file).unwrap();
    let spout = Spout::summing(read_only, String::new(), Checksum::default());
    assert!(spout.put(b"lost", spout.reserve(4)).is_err() && spout.sum_up_to(4).is_none());
}

#[test]
fn a_write_that_fails_on_a_worker_fails_the_run_even_at_its_very_end() {
    let runner = Runner::new().with_threads(3).unwrap();
    for (tasks, limit) in [(4, None), (usize::MAX, None), (usize::MAX, Some(3))] {
        let read_only = std::fs::File::open(file!()).unwrap();
        let spout = Some(Spout::in_turn(read_only, "it".into()).into());
        let route = Route { spout, limit, ..Route::default() };
        let outcome = runner.run_along(&Echo::default(), (2..tasks).map(Ok), route, |block, _| {
            Ok(if block.written_to.is_some() { Flow::More } else { Flow::Enough })
        });
        assert!(matches!(outcome, Err(Error::Write { .. })), "{outcome:?}");
    }
}
