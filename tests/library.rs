//! What a caller of the library can do without the command.

use std::sync::{Arc, Mutex};

use gridmill::prime::{self, Problem};
use gridmill::sudoku::{self, Checker, Counter, Deduper, Format, Generator, Grid, Input, Solver};
use gridmill::{Error, ErrorKind, Flow, Merge, Notice, Output, Result, Runner, Shard};

const HARD: &str = "data/hard.txt";

fn runner() -> Runner {
    Runner::new().with_threads(2).unwrap()
}

#[test]
fn every_callback_can_stop_its_run_or_fail_it() {
    type Visit<'a> = &'a mut dyn FnMut() -> Result<Flow>;
    type Job<'a> = &'a dyn Fn(Visit) -> Result<()>;
    let (runner, many) = (&runner(), &[Grid::EMPTY; 500]);
    let listing = Problem::new("3x3".parse().unwrap(), 1000).unwrap().listing();
    let jobs: [Job; 4] = [
        &|visit| listing.try_for_each(runner, |_| visit()).map(|seen| assert_eq!(seen, 3)),
        &|visit| sudoku::for_each_record(runner, Input::paths([HARD]), |_| visit()),
        &|visit| Checker::new().check(runner, many, None, |_| visit()).map(drop),
        &|visit| Generator::new(1).for_each(runner, u64::MAX, |_| visit()).map(drop),
    ];
    for (job, fails) in jobs.iter().flat_map(|job| [(job, false), (job, true)]) {
        let mut calls = 0;
        let outcome = job(&mut || {
            calls += 1;
            match calls {
                3 if fails => Err(Error::callback("mine")),
                3 => Ok(Flow::Enough),
                _ => Ok(Flow::More),
            }
        });
        let outcome = outcome.map_err(|error| (error.kind(), error.to_string()));
        assert_eq!(
            (calls, outcome.err()),
            (3, fails.then(|| (ErrorKind::Callback, "mine".into())))
        );
    }
}

#[test]
fn no_files_are_no_puzzles() {
    let tally = Solver::new().stream(&runner(), Input::paths([""; 0]), drop).unwrap();
    assert_eq!(tally.records, 0);
    let dash = Solver::new().stream(&runner(), Input::paths(["-"]), drop).unwrap_err();
    assert_eq!(dash.kind(), ErrorKind::NotFound);
}

#[test]
fn bytes_become_grids_in_place_or_name_their_fault() {
    let mut cells = vec![0; 3 * 81];
    assert!(std::ptr::addr_eq(Grid::from_cells(&cells).unwrap(), &cells[..]));
    assert!(Grid::from_cells(&cells[1..]).unwrap_err().to_string().contains("242 cells"));
    cells[2 * 81 + 10] = 10;
    let error = Grid::from_cells_mut(&mut cells).unwrap_err().to_string();
    assert!(error.contains("index 2 has 10 at r2c2"), "{error}");
}

#[test]
fn errors_name_settings_and_no_flag() {
    let runner = &runner();
    let formula =
        Problem::new("3x3".parse().unwrap(), 12).unwrap().with_method(prime::Method::Formula);
    let line = std::fs::read_to_string(HARD).unwrap().lines().take(2).collect::<Vec<_>>().join(",");
    let errors = [
        (formula.listing().for_each(runner, |_| {}).unwrap_err(), "`method`"),
        (Generator::new(1).with_clues(1..=2).generate(runner, 1).unwrap_err(), "`clues`"),
        (Counter::new().with_limit(Some(0)).count(runner, &[]).unwrap_err(), "`limit`"),
        (
            Solver::new().stream(runner, Input::bytes("two", line.into_bytes()), drop).unwrap_err(),
            "column",
        ),
    ];
    for (error, setting) in errors.map(|(error, setting)| (error.to_string(), setting)) {
        assert!(error.contains(setting) && !error.contains(" -"), "{error}");
    }
}

#[test]
fn forms_and_counts_of_a_slice_are_those_of_a_file() -> Result<()> {
    let (runner, mut puzzles) = (&runner(), Vec::new());
    sudoku::for_each_record(runner, Input::paths([HARD]), |record| {
        puzzles.push(record.map_err(Error::callback)?.puzzle);
        Ok(Flow::More)
    })?;
    let mut text = Vec::new();
    sudoku::write_canon(
        runner,
        Input::paths([HARD]),
        Format::Line,
        &mut Output::writer(runner, "", &mut text),
    )?;
    let forms: Vec<_> = sudoku::canon(runner, &puzzles)?.iter().map(Grid::to_string).collect();
    assert!(forms.len() == 1000 && str::from_utf8(&text).unwrap().lines().eq(forms));

    // The middle one is handed over to all workers.
    let counter = Counter::new().with_limit(Some(1_100_000));
    assert_eq!(counter.count(runner, &[puzzles[0], Grid::EMPTY, puzzles[1]])?, [1, 1_100_000, 1]);

    let mut deduper = Deduper::new();
    deduper.sift(runner, &puzzles[..1])?;
    assert_eq!(deduper.exclude(runner, &puzzles).unwrap_err().kind(), ErrorKind::Refused);
    Ok(())
}

#[test]
fn shards_resume_and_merge_with_their_faults() -> Result<()> {
    let (folder, warnings) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let heard = Arc::clone(&warnings);
    let runner = &runner().with_listener(move |notice| {
        if let Notice::Warning(text) = notice {
            heard.lock().unwrap().push(text.to_owned());
        }
    });
    let source = folder.path().join("in.txt");
    std::fs::write(&source, std::fs::read_to_string(HARD).unwrap() + &"1".repeat(81)).unwrap();
    let solve = |output: &mut Output| {
        Solver::new().write_to(runner, Input::paths([&source]), Format::Csv, output)
    };
    let parts = [1, 2, 3].map(|index| folder.path().join(format!("part{index}.gz")));
    for (index, part) in (1..).zip(&parts) {
        let mut tallies = Vec::new();
        for is_again in [false, true] {
            let mut output = Output::long_run(runner, part, Shard::new(index, 3)?, true);
            tallies.push(solve(&mut output)?);
            assert_eq!((output.was_finished(), output.faults()), (is_again, u64::from(index == 3)));
            output.finish()?;
        }
        assert_eq!(tallies[0], tallies[1]);
    }

    let (mut whole, mut merged) = (Vec::new(), Vec::new());
    solve(&mut Output::writer(runner, "", &mut whole))?;
    warnings.lock().unwrap().clear();
    let totals =
        Merge::new(&parts).write_to(runner, &mut Output::writer(runner, "", &mut merged))?;
    assert!(merged == whole && totals.items == 1001 && totals.faulty);
    assert!(warnings.lock().unwrap()[0].contains("in.txt:1001: invalid"));
    assert_eq!(Merge::new(&parts[1..]).parts_to_redo().as_deref(), Some("1"));

    let mut output = Output::long_run(runner, folder.path().join("forms"), Shard::WHOLE, true);
    let uncut =
        sudoku::write_canon(runner, Input::paths([HARD]), Format::Line, &mut output).unwrap_err();
    assert!(uncut.to_string().contains("cannot be sharded"), "{uncut}");
    Ok(())
}

/// The examples in today's reference are tests already. These are the ones of 0.1.0 that differ.
#[test]
fn what_the_first_release_documents_still_works() -> Result<()> {
    use gridmill::TableFormat;
    use gridmill::sudoku::{Printer, ShowFormat, Table};

    let (runner, folder) = (&runner(), tempfile::tempdir().unwrap());
    let path = folder.path().join("solved.parquet");
    let mut output = Output::file(runner, &path)?;
    let table = Table::new(TableFormat::Parquet).with_kept_columns(true);
    table.solve(runner, &Solver::new(), Input::files(["data/train.csv"]), &mut output)?;
    output.finish()?;
    assert_eq!(Solver::new().stream(runner, Input::files([path]), drop)?.unique, 8);

    let (problem, path) = (Problem::new("3x3".parse()?, 12)?, folder.path().join("fillings.npy"));
    let mut output = Output::file(runner, &path)?;
    problem.tabulate(TableFormat::Npy, &mut output, |packed| {
        problem.listing().write_to(runner, prime::Format::Packed, packed)
    })?;
    output.finish()?;
    assert_eq!(std::fs::read(path).unwrap().len(), 128 + 768 * 9);

    let (input, mut text) = (Input::bytes("tiny", &b"0200\n0001\n0040\n3000\n"[..]), Vec::new());
    let mut output = Output::writer(runner, "memory", &mut text);
    Printer::new().write_to(runner, input, ShowFormat::Line, &mut output)?;
    output.finish()?;
    assert_eq!(text, b".2.....1..4.3...\n");
    Ok(())
}

#[test]
fn a_runner_stays_cancelled_and_serves_its_own_callbacks() -> Result<()> {
    let (runner, mut counts) = (runner(), Vec::new());
    let (outer, inner) = (Problem::new("3x3".parse()?, 24)?, Problem::new("2x3".parse()?, 12)?);
    outer.listing().for_each(&runner, |_| {
        if counts.len() < 3 {
            counts.push(inner.listing().for_each(&runner, |_| {}).unwrap());
        }
    })?;
    assert_eq!(counts, [inner.count(&runner)?; 3]);
    runner.clone().cancel_handle().cancel();
    assert!((0..2).all(|_| matches!(inner.count(&runner), Err(Error::Cancelled))));
    Ok(())
}

#[test]
fn a_job_names_its_formats_to_one_that_it_cannot_write() {
    let (runner, input) = (&runner(), Input::paths([HARD]));
    let refusal = Solver::new().write(runner, input, Format::Svg, Vec::new()).unwrap_err();
    assert!(refusal.to_string().contains("line, grid, golf, csv"), "{refusal}");
}
