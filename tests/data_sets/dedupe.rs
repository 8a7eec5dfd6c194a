use serde_json::json;

use super::plain::{Folder, generated, lines, settings, shuffled, with};
use crate::common::{pipe, run, run_in, shared};

fn three() -> [String; 3] {
    generated("--seed 1 --count 3").try_into().unwrap()
}

#[test]
fn the_first_of_each_class_stays_at_any_thread_count() {
    let classes = generated("--seed 1 --count 500");
    let class_of = |row: usize| row * row / 7 % (1 + row / 6);
    let rows: Vec<_> = (0..3000).map(|row| shuffled(&classes[class_of(row)], row as u64)).collect();
    let mut is_new = [true; 500];
    let firsts = (0..3000).filter(|&row| std::mem::take(&mut is_new[class_of(row)]));
    let expected = lines(firsts.map(|row| &rows[row]));
    assert!(expected.lines().count() > 300);
    for setting in settings() {
        let ran = pipe(&format!("sudoku dedupe {setting}"), lines(&rows));
        assert!(ran.code == 0 && ran.stdout == expected, "{setting}: {}", ran.stderr);
    }
}

#[test]
fn rows_come_out_as_they_were_under_one_header() {
    let [a, b, c] = three();
    let header = "id;quiz;note\r\n";
    let row_a = format!("1;{};\"two\nlines; \"\"quoted\"\"\"\r\n", a.replace('.', "0"));
    let (row_b, row_c) = (format!("2;\"{b}\"; =1+1 \r\n"), format!("4;{c};très"));
    let copy = format!("3;{};copy\r\n", shuffled(&a, 1));
    let folder = Folder::with(&[
        ("one.csv", &[header, &row_a, &row_b].concat()),
        ("two.csv", &[header, &copy, &row_c].concat()),
    ]);
    let ran = folder.run("sudoku dedupe one.csv two.csv");
    assert_eq!((ran.code, ran.stdout), (0, [header, &row_a, &row_b, &row_c, "\r\n"].concat()));
    assert_eq!(folder.run("sudoku dedupe one.csv --against one.csv").stdout, header);
}

#[test]
fn a_row_with_a_grid_among_its_lines_comes_out_whole() {
    let [a, b, _] = three();
    let row = |puzzle: &str| format!("\"Solve:\r\n{puzzle}\r\nNow\",{puzzle}\r\n");
    let table = format!("prompt,puzzle\r\n{}{}", row(&a), row(&b));
    assert_eq!(pipe("sudoku dedupe", table.clone() + &row(&a)).stdout, table);
}

#[test]
fn json_lines_come_out_whole_unless_they_are_mixed_with_other_files() {
    let [a, b, c] = three();
    let record = |puzzle: &str| json!({"puzzle": puzzle, "label": 3}).to_string();
    let folder = Folder::with(&[
        ("one.jsonl", &lines([record(&a), record(&shuffled(&a, 1)), record(&b)])),
        ("two.jsonl", &lines([record(&c)])),
        ("lines.txt", &lines([&c])),
    ]);
    let whole = lines([&a, &b, &c].map(|puzzle| record(puzzle)));
    assert_eq!(folder.run("sudoku dedupe one.jsonl two.jsonl").stdout, whole);
    assert_eq!(pipe("sudoku dedupe", whole.repeat(2)).stdout, whole);
    let with_stream = run_in(folder.0.path(), "sudoku dedupe one.jsonl -", lines([&c]));
    assert_eq!(with_stream.stdout, lines([&a, &b, &c]));
    let mixed = folder.run("sudoku dedupe one.jsonl lines.txt");
    assert!(mixed.code == 1 && mixed.stderr.contains("only its puzzles come out"), "{mixed:?}");
    assert_eq!(mixed.stdout, lines([a, b, c]));
}

#[test]
fn lines_keep_their_notes_and_lose_a_count_that_would_be_wrong() {
    let [a, b, _] = three();
    let (a, b) = (format!("{a}  # easy"), format!("{} 7.2", b.replace('.', "0")));
    assert_eq!(pipe("sudoku dedupe", lines(["3", &a, &b, &a])).stdout, lines([a, b]));
}

#[test]
fn other_formats_come_out_as_lines() {
    let puzzles = generated("--seed 1 --count 4");
    let blocks = run("sudoku generate --seed 1 --count 2 --format euler").stdout;
    let folder = Folder::with(&[
        ("blocks.txt", &blocks),
        ("list.json", &json!(puzzles[..3]).to_string()),
        ("lines.txt", &lines(&puzzles)),
    ]);
    assert_eq!(folder.run("sudoku dedupe blocks.txt list.json lines.txt").stdout, lines(puzzles));
}

#[test]
fn what_a_line_or_an_array_cannot_hold_is_a_fault() {
    let [a, b, _] = three();
    let solution = pipe("sudoku solve", lines([&a])).stdout.trim().to_owned();
    let rows = |grid: &str| lines((0..9).map(|row| &grid[9 * row..][..9]));
    let folder = Folder::with(&[
        ("named.json", &json!([{"id": "x", "puzzle": a}, {"id": "y", "puzzle": b}]).to_string()),
        ("bare.json", &json!([{"puzzle": a}, {"puzzle": b}]).to_string()),
        ("pairs.txt", &format!("Puzzle:\n{}Solution:\n{}", rows(&a), rows(&solution))),
        ("rated.csv", &format!("puzzle,rating\n{a},7\n")),
        ("bare.csv", &format!("puzzle\n{a}\n")),
    ]);
    for lossy in ["named.json", "pairs.txt", "rated.csv -o a.npy", "pairs.txt -o a.npy"] {
        let ran = folder.run(&format!("sudoku dedupe {lossy}"));
        assert!(ran.code == 1 && ran.stderr.contains("only its puzzles come out"), "{ran:?}");
    }
    for whole in ["bare.json", "named.json --format csv", "pairs.txt -o a.csv", "bare.csv -o a.npy"]
    {
        assert_eq!(folder.run(&format!("sudoku dedupe {whole}")).code, 0, "{whole}");
    }
}

#[test]
fn leaks_and_duplicates_are_counted_apart() {
    let [a, b, c] = three();
    let test = [shuffled(&a, 1), b.clone(), shuffled(&b, 2), shuffled(&a, 3), shuffled(&c, 4)];
    let folder = Folder::with(&[
        ("train.csv", &format!("id,puzzle\n1,{a}\n2,{a}\n")),
        ("more.json", &json!([c]).to_string()),
        ("test.txt", &lines(test)),
    ]);
    let (ran, stats) =
        folder.run_with_stats("sudoku dedupe --against train.csv --against more.json test.txt");
    assert_eq!((ran.code, &ran.stdout), (0, &lines([b])));
    assert!(ran.stderr.starts_with("5 puzzles: 1 kept, 1 duplicate, 3 leaked; against 3 "));
    assert_eq!(stats["verdicts"], json!({"kept": 1, "duplicate": 1, "leaked": 3, "unreadable": 0}));
    let clean = folder.run("sudoku dedupe --against train.csv more.json");
    assert!(clean.stderr.contains("none leaked"), "{clean:?}");
}

#[test]
fn unreadable_records_are_kept_and_reported() {
    let [a, b, _] = three();
    let text = lines([&a, &b[1..], &b[1..], &b]);
    let ran = pipe("sudoku dedupe", &text);
    assert_eq!((ran.code, &ran.stdout), (1, &text));
    assert!(ran.stderr.starts_with("-:2: unreadable") && ran.stderr.contains("\n-:3: unreadable"));

    let ran = pipe("sudoku dedupe", json!([a, b[1..], b]).to_string());
    let kept: Vec<_> = ran.stdout.lines().collect();
    assert!(ran.code == 1 && kept.len() == 3 && kept[1].starts_with("unreadable: "), "{ran:?}");

    let ran = pipe("sudoku dedupe data/fifty.txt --against -", text);
    assert_eq!((ran.code, ran.stdout.lines().count()), (1, 50));
    assert!(ran.stderr.contains("against 4 of which 2 unreadable"), "{ran:?}");
}

#[test]
fn what_cannot_be_done_is_refused_before_any_output() {
    let [a, b, c] = three();
    let folder = Folder::with(&[
        ("a.txt", &lines([&a])),
        ("b.csv", &format!("id,puzzle\n1,{b}\n")),
        ("c.csv", &format!("puzzle,id\n{c},1\n")),
    ]);
    for (args, cause) in [
        ("a.txt b.csv", "b.csv: it holds a table headed `id,puzzle`, but a.txt holds"),
        ("b.csv c.csv", "c.csv: it holds a table headed `puzzle,id`"),
        ("a.txt --against gone.txt", "gone.txt"),
        ("a.txt gone.txt --against b.csv", "gone.txt"),
        ("a.txt --against b.csv -o b.csv", "also an input"),
        ("--against -", "standard input cannot hold both"),
    ] {
        let ran = folder.run(&format!("sudoku dedupe {args}"));
        assert!(ran.code == 2 && ran.bytes.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
    // A stream's layout shows only when its turn comes.
    let ran = run_in(folder.0.path(), "sudoku dedupe b.csv - -o out.csv", a);
    assert!(ran.code == 2 && !folder.0.path().join("out.csv").exists(), "{ran:?}");
}

/// The list holds one puzzle of each class, and Royle's is all but seven of them.
#[test]
fn seven_17_clue_puzzles_are_missing_from_royles_list() {
    let Some(shared) = shared() else { return };
    let args = "sudoku dedupe 17-clue.txt --against golf-17-clue.txt";
    let ran = run_in(&shared.join("corpora"), args, "");
    assert!(ran.stderr.starts_with("49,158 puzzles: 7 kept, 49,151 leaked"), "{}", ran.stderr);
}

#[test]
fn by_solution_finds_other_puzzles_of_a_training_grid() {
    let made = generated("--seed 1 --count 2 --format csv");
    let [(a, a_solved), (b, _)] = [1, 2].map(|row| made[row].split_once(',').unwrap());
    let sibling = shuffled(&with(a_solved, &[0, 13, 50], '.'), 5);
    let (open, open_copy) = (with(&".".repeat(81), &[0], '1'), with(&".".repeat(81), &[9], '2'));
    let test = lines([&sibling, b, &shuffled(b, 1), &open, &open_copy]);
    let folder = Folder::with(&[("train.txt", &lines([a])), ("test.txt", &test)]);
    let ran = folder.run("sudoku dedupe test.txt --against train.txt");
    assert_eq!((ran.code, ran.stdout), (0, lines([&sibling, b, &open])));
    let (ran, stats) =
        folder.run_with_stats("sudoku dedupe test.txt --against train.txt --by solution");
    assert!(ran.stderr.contains("test.txt:4: several solutions"), "{ran:?}");
    assert_eq!((ran.code, ran.stdout), (1, lines([b, &open])));
    assert_eq!(
        stats["verdicts"],
        json!({ "kept": 2, "duplicate": 2, "leaked": 1, "unreadable": 0 })
    );
}
