//! Batches, pipes, limits and failures.

use std::io::{self, Read, Write};

use super::super::{Batch, Batches, LayoutKind};
use super::*;
use crate::Error;

fn batches(input: Input) -> Batches {
    input
        .batches(Request { details: true, fields: true, ..Request::default() }, &Cancel::default())
        .unwrap()
}

fn parse(batch: &Batch) -> Records {
    let mut records = Records::default();
    batch.parse(&mut records);
    records
}

fn lines(count: usize) -> String {
    Random::new(4).puzzles(count).iter().map(|(puzzle, _)| format!("{puzzle}\n")).collect()
}

#[test]
fn batches_start_small_and_grow_to_their_cap() {
    let text = lines(100).repeat(300);
    let all: Vec<_> =
        batches(Input::bytes("test", text.clone().into_bytes())).map(Result::unwrap).collect();
    let sizes: Vec<_> = all.iter().map(|batch| batch.bytes).collect();
    assert_eq!(sizes[0], 16 * 82);
    assert!(sizes[..sizes.len() - 1].is_sorted());
    assert_eq!(sizes.iter().max(), Some(&(Request::default().max_batch_bytes / 82 * 82)));
    assert_eq!(sizes.iter().sum::<usize>(), text.len());
    assert!(all.iter().map(Batch::fraction).is_sorted());
    assert_eq!(all.last().unwrap().fraction(), Some(1.0));
}

#[test]
fn batches_suit_the_number_of_workers() {
    let (text, usual) = (lines(100).repeat(2000), Request::default().max_batch_bytes / 82);
    let sizes = |workers| -> Vec<_> {
        let all = batches(Input::bytes("test", text.clone().into_bytes())).for_workers(workers);
        all.map(|batch| batch.unwrap().bytes / 82).collect()
    };
    assert_eq!(sizes(1)[0] / 4, usual);
    assert_eq!(sizes(64).into_iter().max(), Some(2 * usual));
    let few = sizes(2);
    assert!(few[0] == 16 && few.iter().any(|&size| size >= 4 * usual), "{few:?}");
    assert!(few.iter().rev().take(8).all(|&size| size <= usual), "{few:?}");
}

#[test]
fn fifty_puzzles_are_shared_out_in_every_form() {
    for form in forms::all() {
        let text = form.file(&form.records(&Random::new(5).puzzles(50)));
        let all = batches(Input::bytes("test", text.into_bytes()));
        let largest = all.map(|batch| parse(&batch.unwrap()).len()).max().unwrap();
        assert!(largest <= 25, "{largest} in one batch of {}", form.record);
    }
}

#[test]
fn what_has_arrived_on_a_stalled_pipe_is_answered() {
    let puzzles = Random::new(6).puzzles(3);
    let wanted =
        ["<p>", "<p>,<s>", "Grid <n>\n@", "{\"id\": <n>,", "@ @ @ | @ @ @ | @ @ @\n", "  <game"];
    let talk = |form: forms::Form| {
        let (reader, mut writer) = io::pipe().unwrap();
        let mut batches = batches(Input::reader("test", reader));
        writer.write_all(form.top.as_bytes()).unwrap();
        for (record, (puzzle, _)) in form.records(&puzzles).iter().zip(&puzzles) {
            writer.write_all(format!("{record}\n").as_bytes()).unwrap();
            let mut found = batches.by_ref().map(|batch| parse(&batch.unwrap()));
            assert_eq!(found.find(|records| !records.is_empty()).unwrap().grids(), [*puzzle]);
            writer.write_all(&form.between.as_bytes()[1..]).unwrap();
        }
    };
    let forms = forms::all();
    let chosen =
        wanted.map(|start| forms.iter().position(|form| form.record.starts_with(start)).unwrap());
    std::thread::scope(|scope| {
        for (_, form) in forms.into_iter().enumerate().filter(|(at, _)| chosen.contains(at)) {
            scope.spawn(move || talk(form));
        }
    });
}

#[test]
fn a_pause_after_ten_rows_does_not_end_a_block() {
    let puzzles: Vec<_> = Random::new(11).puzzles(3).into_iter().map(|pair| pair.0).collect();
    let cells: Vec<_> = puzzles.iter().flat_map(|puzzle| puzzle.text(b'0')).collect();
    let text: Vec<_> = cells.chunks(9).flat_map(|row| [row, b"\n"].concat()).collect();
    let (reader, mut writer) = io::pipe().unwrap();
    let reading = std::thread::spawn(|| read_input(Input::reader("test", reader)));
    writer.write_all(&text[..100]).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(400));
    writer.write_all(&text[100..]).unwrap();
    drop(writer);
    assert!(reading.join().unwrap().records.into_iter().eq(puzzles.into_iter().map(Ok)));
}

#[test]
fn a_pause_after_nine_rows_does_not_make_separators_rows() {
    let form = forms::all().into_iter().find(|form| form.between == "\n,,,,,,,,\n").unwrap();
    let records = form.records(&Random::new(10).puzzles(3));
    let (text, (reader, mut writer)) = (form.file(&records), io::pipe().unwrap());
    let reading = std::thread::spawn(|| read_input(Input::reader("test", reader)));
    let (first, rest) = text.as_bytes().split_at(records[0].len() + 1);
    writer.write_all(first).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    writer.write_all(rest).unwrap();
    drop(writer);
    assert_eq!(reading.join().unwrap(), read(text));
}

#[test]
fn a_silent_pipe_gives_way_to_cancelling() {
    let ((reader, _writer), cancel) = (io::pipe().unwrap(), Cancel::default());
    let mut batches = Input::reader("test", reader).batches(Request::default(), &cancel).unwrap();
    let waiting = std::thread::spawn(move || batches.next());
    std::thread::sleep(std::time::Duration::from_millis(30));
    cancel.cancel();
    assert!(matches!(waiting.join().unwrap(), Some(Err(Error::Cancelled))));
}

#[test]
fn a_cut_stream_gives_its_whole_records_and_then_an_error() {
    let puzzles = Random::new(7).puzzles(3000);
    for form in forms::all().iter().step_by(7) {
        let text = form.file(&form.records(&puzzles));
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(text.as_bytes()).unwrap();
        let zstd = zstd::encode_all(text.as_bytes(), 1).unwrap();
        for (codec, bytes) in [("gzip", gzip.finish().unwrap()), ("zstd", zstd)] {
            let outcome = read(&bytes[..bytes.len() * 9 / 10]);
            assert!(outcome.error.unwrap().contains(&format!("the {codec} stream ends early")));
            assert!(outcome.records.len() > 1000, "{}", form.record);
            assert!(outcome.records.iter().zip(&puzzles).all(|(found, pair)| *found == Ok(pair.0)));
        }
    }
}

#[test]
fn endless_lines_and_brackets_are_refused() {
    let good = lines(1);
    for (start, byte, cause) in [
        ("", b'1', "line 1 is longer than the limit"),
        (&good, b'.', "line 2 is longer than the limit"),
        ("", b'[', "nests deeper than the limit"),
        ("[\"", b'1', "longer than the limit"),
        ("<?xml?><game data='", b'1', "longer than the limit"),
        ("", 0, "binary"),
    ] {
        let endless = io::Cursor::new(start.to_string()).chain(io::repeat(byte));
        let error = read_input(Input::reader("test", endless)).error.unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_needs_a_readable_record_among_its_first_thousand() {
    let after = |bad: usize| read("none\n".repeat(bad) + &lines(1));
    assert_eq!((after(999).records.len(), after(999).error), (1000, None));
    assert!(after(1000).records.is_empty());
    assert!(after(1000).error.unwrap().contains("first 1000 records"));
}

#[test]
fn files_are_checked_first_and_fail_in_their_place() {
    let folder = tempfile::tempdir().unwrap();
    let [good, empty, missing] = ["good", "empty", "missing"].map(|name| folder.path().join(name));
    std::fs::write(&good, lines(2)).unwrap();
    std::fs::write(&empty, "").unwrap();
    for bad in [&*missing, folder.path()] {
        let checked = Input::files([&*good, bad]).batches(Request::default(), &Cancel::default());
        assert!(matches!(checked, Err(Error::Read { .. })));
    }
    let outcome = read_input(Input::files([&good, &good, &empty, &good]));
    assert_eq!(outcome.lines, [1, 2, 1, 2]);
    assert!(outcome.error.unwrap().contains("empty: no puzzle"));
}

#[test]
fn rows_keep_their_text_under_their_header() {
    let row = format!("\"a \"\"b\"\"\nc\";{}", lines(1).trim_end());
    let text = format!("Title\r\nname;puzzle\r\n{row}\r\n");
    let batch = batches(Input::bytes("test", text.into_bytes())).next().unwrap().unwrap();
    let header = Some(b"name;puzzle".to_vec());
    assert_eq!(batch.layout().kind, LayoutKind::Table { header, separator: b';' });
    assert_eq!(batch.layout().line_end, "\r\n");
    let records = parse(&batch);
    assert_eq!(records.raw(0), Some(row.as_bytes()));
    assert_eq!((records.name(0), records.line(0)), (Some("a \"b\"\nc"), 3));
}
