//! Random puzzles in every form come back as they were, and damage to one stays with it.

use std::io::Write;

use super::forms::{self, Form};
use super::*;

/// The ways in which the same text is stored.
fn store(text: &str, way: usize) -> Vec<u8> {
    let utf16 = || format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>().into_iter();
    let gzip = |part: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(part).unwrap();
        encoder.finish().unwrap()
    };
    match way % 9 {
        0 => text.into(),
        1 => format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        2 => text.replace('\n', "\r").into(),
        3 => text.strip_suffix('\n').unwrap_or(text).into(),
        4 => utf16().flat_map(u16::to_le_bytes).collect(),
        5 => gzip(&utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
        6 => text.as_bytes().chunks(text.len() / 2).flat_map(gzip).collect(),
        7 => zstd::encode_all(text.as_bytes(), 1).unwrap(),
        _ => text.replace("...", "…").into(),
    }
}

fn describe(form: &Form, puzzles: &[(Grid, Grid)]) -> String {
    form.file(&form.records(&puzzles[..puzzles.len().min(2)]))
}

#[test]
fn every_form_reads_back_across_batch_boundaries() {
    let (mut random, mut failures) = (Random::new(1), Vec::new());
    let isas: Vec<_> = Isa::available().collect();
    for (index, form) in forms::all().iter().enumerate() {
        // The last is past the head, and past the largest JSON value that is parsed whole.
        for (round, count) in [2, 3, 9, 10, 15, 16, 17, 40, 900].into_iter().enumerate() {
            let puzzles = random.puzzles(count);
            let bytes = store(&form.file(&form.records(&puzzles)), index + round);
            let input = match random.below(3) {
                0 => Input::reader("test", std::io::Cursor::new(bytes)),
                _ => Input::bytes("test", bytes),
            };
            let size = [1, 81, 82, 83, 164, 1000, 1 << 17][random.below(7)];
            let details = random.below(2) == 0;
            let request = Request {
                details,
                solutions: details && form.has_solutions(),
                max_batch_bytes: size,
                ..Request::default()
            };
            let outcome = read_for(input, request, isas[round % isas.len()]);
            let is_right =
                outcome.records.iter().cloned().eq(puzzles.iter().map(|pair| Ok(pair.0)))
                    && (!form.has_solutions()
                        || !request.details
                        || cases::answers(&outcome)
                            .into_iter()
                            .eq(puzzles.iter().map(|pair| Solution::Grid(pair.1))))
                    && outcome.lines.is_sorted()
                    && (&outcome.error, &outcome.file_fault) == (&None, &None);
            if !is_right {
                let fault = outcome.records.iter().find(|record| record.is_err());
                let (found, error, form) =
                    (outcome.records.len(), outcome.error, describe(form, &puzzles[..1]));
                failures
                    .push(format!("{found} of {count} in {size}s: {fault:?} {error:?} in\n{form}"));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// `form`'s record with one cell or one of its lines damaged, unless the form has no place for that.
fn damage(
    form: &Form,
    number: usize,
    puzzle: &(Grid, Grid),
    kind: usize,
    random: &mut Random,
) -> Option<String> {
    // Marks one cell that is a clue, so that it can be found in the text.
    let clues: Vec<_> = (0..81).filter(|&at| puzzle.0.0[at] != 0).collect();
    let mut marked = *puzzle;
    marked.0.0[clues[random.below(clues.len())]] = u8::MAX;
    let mut text = form.record(number, &marked);
    let intact = form.record(number, puzzle);
    let at =
        text.bytes().zip(intact.bytes()).zip(0..).find(|((a, b), _)| a != b).map(|(_, at)| at)?;
    let at = (at.max(1) - 1..=at).find(|&at| text.as_bytes()[at..].starts_with(b"255"))?;
    let start = intact[..at].rfind('\n').map_or(0, |end| end + 1);
    let end = intact[at..].find('\n').map_or(intact.len(), |length| at + length);
    let is_row = intact.lines().count() >= 9
        && !intact[start..end].contains(['=', '"'])
        && end < intact.len();
    text = intact.clone();
    match kind {
        0 => text.replace_range(at..=at, "O"),
        1 => text.insert(at, '7'),
        // Where a blank is written as nothing, a lost digit leaves a sound puzzle.
        2 if !form.blank.trim().is_empty()
            && !form.record.contains("@,")
            && !form.record.contains(",@")
            && !form.record.contains("@ | @ | @")
            && !["'@'", "@\t", "- @"].iter().any(|alone| form.record.contains(alone)) =>
        {
            text.replace_range(at..=at, "")
        }
        3 if is_row => text.replace_range(start..=end, ""),
        4 if is_row => text.insert_str(start, &intact[start..=end]),
        _ => return None,
    }
    Some(text)
}

#[test]
fn damage_costs_one_record_or_stops_the_run() {
    let (mut random, mut failures) = (Random::new(2), Vec::new());
    for form in forms::all() {
        for round in 0..30 {
            let (kind, puzzles) = (round % 5, random.puzzles(4 + round % 3));
            let (mut records, victim) = (form.records(&puzzles), random.below(puzzles.len()));
            let Some(damaged) = damage(&form, victim + 1, &puzzles[victim], kind, &mut random)
            else {
                continue;
            };
            // An empty row on top makes up for a lost one, and the file looks whole.
            if kind == 3 && form.top.ends_with(",\n") {
                continue;
            }
            records[victim] = damaged;
            let outcome = read(form.file(&records));
            // A lost or extra row cannot be placed where only the count of rows sets puzzles apart.
            let is_counted = kind >= 3 && (form.blank.is_empty() || form.blank == "-");
            let is_right = |(at, record): (usize, &Result<Grid, String>)| match record {
                // A row that is there twice can pass for a puzzle, but not for a valid one.
                Ok(grid) if at == victim => is_counted && Cells::of(&grid.0).has_clash(&nine()),
                Ok(grid) => *grid == puzzles[at].0,
                Err(_) => at == victim || is_counted,
            };
            let is_local = outcome.records.len() == puzzles.len()
                && outcome.records.iter().enumerate().all(is_right);
            let is_stopped = outcome.error.as_ref().is_some_and(|error| {
                (kind >= 3 || form.blank == "-")
                    && (outcome.records.is_empty()
                        || error.contains("shifted")
                        || error.contains("bracket"))
            });
            if !is_stopped && (!is_local || outcome.error.is_some()) {
                let found: Vec<_> =
                    outcome.records.iter().map(|record| record.as_ref().err()).collect();
                failures.push(format!(
                    "damage {kind} to {victim} of {}: {found:?} {:?}\n{}",
                    puzzles.len(),
                    outcome.error,
                    form.file(&records)
                ));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn any_bytes_read_the_same_in_batches_of_any_size() {
    let mut random = Random::new(3);
    for form in forms::all() {
        for _ in 0..5 {
            let mut bytes = form.file(&form.records(&random.puzzles(5))).into_bytes();
            for _ in 0..1 + random.below(6) {
                let (at, noise) = (random.below(bytes.len()), b"\n\"'[]{}<>,;|#\\ -0\x1b\x85");
                match random.below(4) {
                    0 => drop(bytes.drain(at..bytes.len().min(at + random.below(30)))),
                    1 => bytes[at] = noise[random.below(noise.len())],
                    _ => bytes.insert(at, noise[random.below(noise.len())]),
                }
            }
            Input::assert_consistent(&bytes, InputFormat::Auto, None, 1 + random.below(200));
        }
    }
}

#[test]
fn every_back_end_agrees_with_the_table_of_cells_for_every_byte_in_every_place() {
    let nine = nine();
    let good = Random::new(9).puzzle().0.text(b'.');
    let (mut text, mut expected) = ([&good[..], b"\n"].concat().repeat(70), Vec::new());
    for place in 1..80 {
        for byte in (0..=255).filter(|byte| !b"\r\n".contains(byte)) {
            let mut line = good;
            line[place] = byte;
            text.extend([&good[..], b"\n", &line, b"\n"].concat());
            let cells: Option<Vec<_>> = line.iter().map(|&byte| nine.cell(byte)).collect();
            // Some bytes outside ASCII are blanks in Windows-1252.
            expected.push(byte.is_ascii().then_some(cells));
        }
    }
    for isa in Isa::available() {
        let outcome = read_for(Input::bytes("test", text.clone()), Request::default(), isa);
        assert_eq!(outcome.records.len(), 70 + 2 * expected.len());
        for (record, cells) in outcome.records[71..].iter().step_by(2).zip(&expected) {
            let found = record.as_ref().ok().map(|grid| grid.0.to_vec());
            assert!(cells.as_ref().is_none_or(|cells| *cells == found), "{isa}: {record:?}");
        }
    }
}

#[test]
fn records_that_fit_a_mould_read_as_they_do_without() {
    let intruders = ["\"", "\\", ",", "#", "]", "\n", " ", "7", ".", "Solution", "4.3E+80", "é"];
    let (mut random, mut kinds) = (Random::new(14), 0..);
    for form in forms::all().into_iter().filter(|form| form.blank.len() == 1) {
        // Past the largest list that is parsed whole.
        let count = 40 + 20_000 / form.record(1, &random.puzzle()).len();
        let mut puzzles = random.puzzles(count);
        let late = |random: &mut Random, count| count / 2 + random.below(count / 2);
        let [full, swapped, answered, damaged] = [(); 4].map(|()| late(&mut random, puzzles.len()));
        puzzles[full].0 = puzzles[full].1;
        puzzles[swapped].1 = puzzles[0].0;
        let mut records = form.records(&puzzles);
        records[answered] += &format!("\nSolution: {}", puzzles[answered].1);
        let kind = kinds.next().unwrap() % 5;
        let text = damage(&form, damaged + 1, &puzzles[damaged], kind, &mut random);
        text.into_iter().for_each(|text| records[damaged] = text);
        let mut bytes = form.file(&records).into_bytes();
        for _ in 0..3 {
            // Gaps are mostly at the ends of words.
            let from = late(&mut random, bytes.len());
            let at = from + bytes[from..].iter().take_while(|b| b.is_ascii_alphanumeric()).count();
            bytes.splice(at..at, intruders[random.below(intruders.len())].bytes());
        }
        Input::assert_consistent(&bytes, InputFormat::Auto, None, 1 + random.below(9000));
    }
}

/// Reads `pieces` from a pipe that falls silent after each.
fn read_with_pauses(pieces: Vec<&[u8]>) -> Outcome {
    let (reader, mut writer) = std::io::pipe().unwrap();
    let reading = std::thread::spawn(|| read_input(Input::reader("test", reader)));
    for piece in pieces {
        // The reader may have stopped.
        writer.write_all(piece).ok();
        std::thread::sleep(std::time::Duration::from_millis(150));
    }
    drop(writer);
    reading.join().unwrap()
}

#[test]
fn pauses_change_no_answer() {
    let try_form = |form: &Form, seed: usize| {
        let mut random = Random::new(seed as u64);
        // Every third file goes on past its head.
        let count = if seed.is_multiple_of(3) { 40_000 / form.record.len() } else { 5 };
        let puzzles = random.puzzles(count);
        let (mut records, victim) = (form.records(&puzzles), random.below(count));
        let damaged = damage(form, victim + 1, &puzzles[victim], 0, &mut random);
        let damaged = damaged.filter(|_| seed.is_multiple_of(2)).map(|text| records[victim] = text);
        let text = form.file(&records).into_bytes();
        let mut cuts: Vec<_> =
            (0..8).map(|_| random.below(text.len())).chain([0, text.len()]).collect();
        cuts.sort_unstable();
        let paused = read_with_pauses(cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect());
        if paused.error.as_ref().is_some_and(|error| error.contains("while the input paused")) {
            return true;
        }
        let (whole, shown) = (read(text), describe(form, &puzzles));
        assert_eq!(paused.error, whole.error, "{shown}");
        if whole.error.is_none() {
            assert_eq!(
                (&paused.records, &paused.solutions),
                (&whole.records, &whole.solutions),
                "{shown}"
            );
            assert_eq!(paused.lines, whole.lines, "{shown}");
            let is_in_place = |at: usize| match &paused.records[at] {
                Ok(grid) => *grid == puzzles[at].0,
                Err(_) => at == victim && damaged.is_some(),
            };
            assert!(paused.records.len() == count && (0..count).all(is_in_place), "{shown}");
        }
        false
    };
    let forms = forms::all();
    let stopped = std::thread::scope(|scope| {
        let trials =
            forms.iter().enumerate().map(|(at, form)| scope.spawn(move || try_form(form, at)));
        let trials: Vec<_> = trials.collect();
        trials.into_iter().map(|trial| usize::from(trial.join().unwrap())).sum::<usize>()
    });
    assert!(stopped * 10 < forms.len(), "{stopped} runs were stopped by a pause");
}

#[test]
fn an_early_answer_that_proves_wrong_stops_the_run() {
    let (puzzle, solution) = Random::new(13).puzzle();
    let rows: Vec<_> = puzzle.text(b'.').chunks(9).map(|row| [row, b"\n"].concat()).collect();
    let (block, ten_rows) = (rows.concat(), [&rows[0][..], b"\n", &rows.concat()].concat());
    let (first, second) = (format!("Solution: {solution}\n"), format!("Puzzle: {puzzle}\n"));
    let other_rows = format!("..............A.\n{}", "................\n".repeat(14));
    for (pieces, setting) in [
        ([&block[..], &ten_rows], "`input_format`"),
        ([first.as_bytes(), second.as_bytes()], "`input_format`"),
        ([b"1.3.............\n", other_rows.as_bytes()], "`size`"),
    ] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        let mut batches =
            Input::reader("test", reader).batches(Request::default(), &Cancel::default()).unwrap();
        writer.write_all(pieces[0]).unwrap();
        batches.next().unwrap().unwrap();
        writer.write_all(pieces[1]).unwrap();
        drop(writer);
        let error = batches.find_map(Result::err).unwrap().to_string();
        assert!(error.contains("while the input paused") && error.contains(setting), "{error}");
    }
}
