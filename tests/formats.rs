//! Puzzle files in every form, whole and damaged, through the real binary.
//!
//! A folder of samples has `ok/`, whose files all give `ok.expected`, and `bad/`, whose files give
//! what `bad.tsv` says. The puzzles in `tests/fixtures/formats` and their solutions are qqwing's.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::common::{BINARY, Ran, has_program, pipe, run_in, sha256, shared};

const SOLVE: &str = "sudoku solve -q";

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats")
}

fn text(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(name).collect();
    assert!(!names.is_empty());
    names.sort();
    names
}

/// The rows under the header.
fn rows<const N: usize>(tsv: &str) -> Vec<[&str; N]> {
    tsv.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>().try_into().unwrap()).collect()
}

fn solve(folder: &Path, name: &str) -> Ran {
    run_in(folder, &format!("{SOLVE} {name}"), "")
}

fn check_whole_files(samples: &Path) {
    let (folder, expected) = (samples.join("ok"), text(samples.join("ok.expected")));
    let names = names(&folder);
    for name in &names {
        let ran = pipe(SOLVE, fs::read(folder.join(name)).unwrap());
        assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, &*expected, ""), "{name}");
    }
    let ran = solve(&folder, &names.join(" "));
    assert_eq!((ran.code, ran.stdout), (0, expected.repeat(names.len())));
}

/// For each line of `output`, its number among the `solutions`, or else its first word.
fn labels(output: &str, solutions: &str) -> String {
    let label = |line: &str| match solutions.lines().position(|solution| solution == line) {
        Some(index) => (index + 1).to_string(),
        None => line.split(':').next().unwrap().to_owned(),
    };
    output.lines().map(label).collect::<Vec<_>>().join(" ")
}

/// `causes` gives what standard error must say, from a file's name and its last column.
fn check_damaged_files(samples: &Path, causes: impl Fn(&str, &str) -> Vec<String>) {
    let (folder, table) = (samples.join("bad"), text(samples.join("bad.tsv")));
    let solutions = text(samples.join("ok.expected"));
    assert_eq!(rows::<4>(&table).len(), names(&folder).len());
    for [name, code, output, message] in rows(&table) {
        let ran = solve(&folder, name);
        let labels = labels(&ran.stdout, &solutions);
        assert_eq!(ran.code.to_string(), code, "{name}: {ran:?}");
        assert!(output == "*" || labels == output.replace('-', ""), "{name}: {labels}");
        for cause in causes(name, message) {
            assert!(ran.stderr.contains(&cause), "no {cause:?} in {}", ran.stderr);
        }
        let piped = pipe(SOLVE, fs::read(folder.join(name)).unwrap());
        assert_eq!((piped.code, piped.stdout), (ran.code, ran.stdout), "{name} from a pipe");
    }
}

#[test]
fn whole_files_read_alike_from_a_pipe_and_together() {
    check_whole_files(&fixtures());
}

#[test]
fn damaged_files_name_their_fault() {
    check_damaged_files(&fixtures(), |name, message| vec![name.into(), message.into()]);
}

#[test]
fn the_shared_whole_files_read_alike() {
    let Some(shared) = shared() else { return };
    let folder = shared.join("formats");
    check_whole_files(&folder);
    let ran = solve(&folder, "empty-first-row.csv");
    assert_eq!((ran.code, ran.stdout), (0, text(folder.join("empty-first-row.expected"))));
}

#[test]
fn the_shared_damaged_files_name_their_fault() {
    let Some(shared) = shared() else { return };
    check_damaged_files(&shared.join("formats"), |name, _| {
        let causes: &[&str] = match name {
            "80-cells.txt" => &["line 2 has 80 cells"],
            "first-is-short.txt" => &["line 1 has 60 cells"],
            "82-cells.txt" => &["line 2 has 82 cells"],
            "letter-o.txt" => &["line 2 has the letter O"],
            "clash.txt" => &["4 twice", "r1c1 and r1c2"],
            "no-solution.txt" => &["no-solution.txt:2:"],
            "full-but-wrong.txt" => &["twice", " and r"],
            "euler-short-row.txt" => &["line 14 has 8 cells"],
            "euler-missing-row.txt" => &["Grid 02 has 8 rows"],
            "euler-cut.txt" => &["Grid 03 has 5 rows"],
            "rows-do-not-add-up.txt" => &["26 rows are not a multiple of 9", "may be shifted"],
            "count-disagrees.txt" => &["says 5", "holds 3"],
            "stripped-zeros.csv" => &["line 3", "leading zeros"],
            "scientific.csv" => &["a spreadsheet turned the digits into a number"],
            "two-puzzle-columns.csv" => &["both column", "and column", "--column"],
            "cut.txt.gz" => &["the gzip stream ends early"],
            "4x4.txt" => &["4x4", "only 9x9"],
            "pencil-marks.txt" => &["pencil marks"],
            "lfs-pointer.csv" => &["Git LFS pointer"],
            "photo.png" => &["an image"],
            "workbook.xlsx" => &["workbook or zip archive", "CSV"],
            "empty.txt" | "comments-only.txt" => &["no puzzle"],
            other => panic!("no cause is listed for {other}"),
        };
        causes.iter().map(ToString::to_string).collect()
    });
}

/// Each row of the table has a file, a command, and the outcomes that are right: an exit code, and
/// the lines of output as in `bad.tsv`.
fn check_reported_files(folder: &Path, table: &str, solutions: &str) {
    assert_eq!(rows::<3>(table).len(), names(folder).len());
    for [name, command, accepted] in rows(table) {
        let ran = run_in(folder, &format!("sudoku {command} -q {name}"), "");
        let outcome = format!("{}: {}", ran.code, labels(&ran.stdout, solutions));
        let is_right = |right: &str| right == outcome || right == format!("{}: *", ran.code);
        assert!(accepted.split(" | ").any(is_right), "{name}: {outcome}\n{}", ran.stderr);
        let piped = pipe(&format!("sudoku {command} -q"), fs::read(folder.join(name)).unwrap());
        assert_eq!(piped.code, ran.code, "{name} from a pipe");
    }
}

#[test]
fn every_grid_is_accounted_for() {
    let folder = fixtures();
    let [table, solutions] = ["mixed.tsv", "mixed.expected"].map(|name| text(folder.join(name)));
    check_reported_files(&folder.join("mixed"), &table, &solutions);
}

#[test]
fn a_puzzle_can_be_an_argument() {
    let solutions = text(fixtures().join("ok.expected"));
    let puzzle = format!("..{}", &solutions[2..81]);
    let ran = solve(&fixtures(), &format!("{puzzle} ok/links.md {}", puzzle.replace('.', "0")));
    assert_eq!((ran.code, &*labels(&ran.stdout, &solutions)), (0, "1 1 2 3 1"));
    for (argument, cause) in [(&puzzle[1..], "80 cells"), ("20240101_1234.txt", "cannot read")] {
        let ran = solve(&fixtures(), argument);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn every_public_file_gives_its_reference_output() {
    let Some(shared) = shared() else { return };
    let (folder, table) =
        (shared.join("corpora"), text(shared.join("reference/sudoku-outputs.tsv")));
    let mut checked = vec!["16x16.txt", "SOURCES.md"];
    for [name, puzzles, _, _, none, digest] in rows(&table) {
        let ran = solve(&folder, name);
        assert_eq!(ran.stdout.lines().count().to_string(), puzzles, "{name}: {}", ran.stderr);
        assert_eq!((&*sha256(&ran.bytes), ran.code), (digest, i32::from(none != "0")), "{name}");
        checked.push(name);
    }
    checked.sort_unstable();
    assert_eq!(checked, names(&folder));
    let ran = solve(&folder, "16x16.txt");
    assert_eq!((ran.code, ran.stdout.lines().count()), (0, 100), "{}", ran.stderr);
}

#[test]
fn every_output_format_reads_back_with_its_faults_in_place() {
    let folder = fixtures().join("bad");
    let expected = text(fixtures().join("ok.expected"));
    let expected: Vec<_> = expected.lines().collect();
    for format in ["line", "grid", "csv", "jsonl", "golf"] {
        let written = solve(&folder, &format!("lost-row.txt --format {format}")).stdout;
        let ran = pipe(SOLVE, &written);
        let lines: Vec<_> =
            ran.stdout.lines().map(|line| line.split(':').next().unwrap()).collect();
        assert_eq!(lines, [expected[0], "unreadable", expected[2]], "{written}");
    }
}

#[test]
fn every_layout_of_qqwing_is_read() {
    if !has_program("qqwing") {
        return;
    }
    let puzzles = pipe(&format!("{SOLVE} --format golf"), text(fixtures().join("ok/links.md")));
    let puzzles: Vec<_> = puzzles.stdout.lines().skip(1).map(|line| &line[..81]).collect();
    for layout in ["--one-line", "--compact", "--readable", "--csv"] {
        for more in ["--solution", "--puzzle --nosolution --stats --timer --instructions"] {
            let mut qqwing = assert_cmd::Command::new("qqwing");
            qqwing.args(["--solve", layout]).args(more.split(' ')).write_stdin(puzzles.join("\n"));
            let ran = pipe(SOLVE, qqwing.output().unwrap().stdout);
            let expected = text(fixtures().join("ok.expected"));
            assert_eq!((ran.code, ran.stdout), (0, expected), "{layout} {more}");
        }
    }
}

#[test]
fn names_stay_text() {
    let grid = &text(fixtures().join("ok.expected"))[..81];
    let table = format!("name,puzzle\n=1+1,{grid}\n\"a\x1b[2J\"\"b\",{grid}\nc,\x1b[2J\n");
    let [csv, jsonl, grid] =
        ["csv", "jsonl", "grid"].map(|format| pipe(&format!("{SOLVE} --format {format}"), &table));
    assert!(csv.stdout.contains(",'=1+1,"), "{csv:?}");
    let second: serde_json::Value =
        serde_json::from_str(jsonl.stdout.lines().nth(1).unwrap()).unwrap();
    assert_eq!(second["name"], "a\x1b[2J\"b");
    for ran in [csv, jsonl, grid] {
        assert!(ran.stdout.contains("[2J") && ran.stderr.contains("[2J"), "{ran:?}");
        assert!(!ran.stdout.contains('\x1b') && !ran.stderr.contains('\x1b'), "{ran:?}");
    }
}

/// `solve`, with its input still to be written and its answers thrown away.
fn start() -> std::process::Child {
    let mut command = Command::new(BINARY);
    command.args(SOLVE.split(' ')).args(["-j", "2"]);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn input_past_a_limit_is_refused_long_before_its_end() {
    for (byte, cause) in [(b'1', "longer than the limit of 1 MiB"), (b'[', "limit of 64 brackets")]
    {
        let (mut child, megabyte) = (start(), vec![byte; 1 << 20]);
        let mut stdin = child.stdin.take().unwrap();
        let taken = (0..2048).take_while(|_| stdin.write_all(&megabyte).is_ok()).count();
        drop(stdin);
        let output = child.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert!(output.status.code() == Some(2) && taken < 8, "{taken} MiB: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn every_family_streams_in_flat_memory() {
    let grid = &text(fixtures().join("ok.expected"))[..81];
    // Long notes make for much text and little solving.
    let note = "a".repeat(2000);
    let block: String = (0..9).map(|row| format!("{}\n", &grid[row * 9..][..9])).collect();
    for (top, record, end) in [
        ("", format!("{grid} # {note}\n"), ""),
        ("puzzle,note\n", format!("{grid},\"{note}\"\n"), ""),
        ("", format!("# {note}\n{block}"), ""),
        ("{\"games\":[", format!("{{\"puzzle\":\"{grid}\",\"note\":\"{note}\"}},"), "]}"),
        ("<opensudoku>", format!("<game data='{grid}' note='{note}'/>"), "</opensudoku>"),
    ] {
        let (mut child, megabyte) = (start(), record.repeat(500));
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(top.as_bytes()).unwrap();
        (0..48).for_each(|_| stdin.write_all(megabyte.as_bytes()).unwrap());
        let status = text(format!("/proc/{}/status", child.id()).into());
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        let kilobytes: u32 = peak.trim_end_matches("kB").trim().parse().unwrap();
        stdin.write_all(end.as_bytes()).unwrap();
        drop(stdin);
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && kilobytes < 32 << 10, "{kilobytes} kB: {top}{record}");
    }
}

fn on_record(command: &str) -> Ran {
    run_in(&fixtures().join("../records"), &format!("sudoku {command}"), "")
}

#[test]
fn a_record_is_answered_at_its_own_size_and_under_its_own_rules() {
    for (name, lengths) in [
        ("mixed-sizes.jsonl", &[81, 36, 81, 16][..]),
        ("mixed-sizes.json", &[81, 36, 81, 16]),
        ("variant-key.jsonl", &[81, 81]),
        ("regions-key.jsonl", &[81]),
        ("rules.yaml", &[81]),
        ("hodoku-struck.txt", &[81]),
        ("zero-to-eight.txt", &[81, 81, 81]),
        ("cell-objects.json", &[81]),
        ("starred-marks.txt", &[81]),
        ("line-breaks.xml", &[81]),
    ] {
        let ran = on_record(&format!("solve {name}"));
        assert_eq!(Vec::from_iter(ran.stdout.lines().map(str::len)), lengths, "{name}: {ran:?}");
        assert!(
            ran.code == 0 && ran.stderr.contains(&format!("{} unique", lengths.len())),
            "{ran:?}"
        );
    }
    assert!(!on_record("solve zero-to-eight.txt").stdout.contains('9'));
    assert!(on_record("show --format line cell-objects.json").stdout.starts_with("...7....."));
    assert_eq!(on_record("check mixed-sizes.jsonl").code, 0);
    let prompts = text(fixtures().join("../records/blank-row-in-prompt.jsonl"));
    assert_eq!(on_record("dedupe blank-row-in-prompt.jsonl").stdout, prompts);
}

#[test]
fn what_is_not_read_is_named() {
    for (command, named) in [
        ("solve unknown-rule.jsonl", "moonwalk"),
        ("solve rules-in-prose.jsonl", "--ignore rules"),
        ("solve jigsaw-drawn.txt", "--regions"),
        ("solve jigsaw-then-map.txt", "--regions"),
        ("solve sizes-by-line.txt", "--size 6"),
        ("rate variant-key.jsonl", "line 2 has other rules"),
        ("rate mixed-sizes.jsonl", "line 4 has a size of 4×4"),
    ] {
        let ran = on_record(command);
        assert!(
            ran.code == 1 && ran.stdout.contains("unreadable") && ran.stderr.contains(named),
            "{ran:?}"
        );
    }
    assert!(on_record("solve rules-in-prose.jsonl --ignore rules").stdout.contains("several"));
    assert_eq!(on_record("show rules-in-prose.jsonl").code, 0);
    let unique = on_record("show --format line line-breaks.xml").stdout;
    let ran = pipe("sudoku solve", format!("puzzle,rules\n{},Fill it in.", unique.trim_end()));
    assert!(ran.code == 0 && ran.stderr.contains("the key \"rules\" was not read"), "{ran:?}");
}

#[test]
fn a_players_moves_count_for_hints_but_not_for_ratings() {
    let hint = on_record("explain --steps 1 --format jsonl hodoku-moves.txt").stdout;
    assert!(hint.contains("\"place\":[[9,"), "{hint}");
    let rated = on_record("rate --format csv hodoku-moves.txt").stdout;
    assert!(rated.contains(",...7...........1..."), "{rated}");
}

#[test]
fn a_prompt_is_kept_beside_its_puzzle() {
    let grid = &text(fixtures().join("ok.expected"))[..81];
    for file in [
        format!("question,n\nSolve .{},7", &grid[1..]),
        format!("{{\"question\":\"Solve .{}\"}}", &grid[1..]),
    ] {
        let ran = pipe(&format!("{SOLVE} --keep-columns"), file);
        assert!(ran.stdout.contains(",question") && ran.stdout.contains(",Solve ."), "{ran:?}");
    }
}
