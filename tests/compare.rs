//! `gridmill compare`, and the classic methods that it races. No test depends on who is faster.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{BINARY, Ran};
use serde_json::Value;
use tempfile::TempDir;

const EASY: &str =
    "...391.......64.......7.3.593.....4....1.39..5.8....3.7.9.4....36........5.....78";
const SEVERAL: &str =
    "895.....7..79...6...65..3.....34.6.9.....81...2.....4..7...5.....8......9..6....5";
const UNSOLVABLE: &str =
    ".234567891.......................................................................";
/// Peter Norvig's puzzle without a solution, which a search in cell order does not get through.
const ENDLESS: &str =
    ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
/// A budget that no honest entrant uses up, however busy the machine.
const AMPLE: &str = "--budget 100";

/// A folder whose `p.txt` holds these lines.
fn folder(lines: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.txt"), lines.join("\n") + "\n").unwrap();
    folder
}

/// `gridmill compare` with `args`, split at spaces, and `peers`, in which `$GRIDMILL` is the binary.
fn command(folder: &Path, args: &str, peers: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).env_remove("GRIDMILL_ISA").env("GRIDMILL", BINARY);
    command.arg("compare").args(args.split_whitespace());
    command.args(peers.iter().flat_map(|peer| ["--peer", peer]));
    command
}

struct Race {
    code: i32,
    table: String,
    json: Value,
}

impl Race {
    fn run(folder: &TempDir, args: &str, peers: &[&str]) -> Self {
        let args = format!("{args} --repeats 2 --json race.json");
        let ran = command(folder.path(), &args, peers).output().unwrap();
        let json = fs::read(folder.path().join("race.json")).unwrap_or_else(|_| panic!("{ran:?}"));
        Self {
            code: ran.status.code().unwrap(),
            table: String::from_utf8(ran.stdout).unwrap(),
            json: serde_json::from_slice(&json).unwrap(),
        }
    }

    fn entrants(&self) -> impl Iterator<Item = &Value> {
        let heats = self.json["heats"].as_array().unwrap();
        heats.iter().flat_map(|heat| heat["entrants"].as_array().unwrap())
    }

    /// From the last heat that it ran in.
    fn entrant(&self, name: &str) -> &Value {
        let entrant = self.entrants().filter(|entrant| entrant["name"] == name).last();
        entrant.unwrap_or_else(|| panic!("no {name} in\n{}", self.table))
    }

    fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.entrants().filter_map(|e| e["name"].as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    #[track_caller]
    fn assert_finished(&self, names: &[&str]) {
        for name in names {
            assert_eq!(self.entrant(name)["status"], "finished", "{}", self.table);
        }
    }

    /// The entrant has this status and no figure, and the table says why.
    #[track_caller]
    fn assert_unranked(&self, name: &str, status: &str, why: &str) {
        let entrant = self.entrant(name);
        assert!(entrant["status"] == status && entrant["covered"].is_null(), "{}", self.table);
        let tells = |line: &str| line.starts_with(name) && line.contains(why);
        assert!(self.table.lines().any(tells), "{name}: no {why:?} in\n{}", self.table);
    }
}

/// The texts of an SVG file, which must be well formed.
fn svg_texts(path: &Path) -> Vec<String> {
    let svg = fs::read_to_string(path).unwrap();
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(&svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(tag) if tag.name().as_ref() == b"text" => {
                let text = reader.read_text(tag.name()).unwrap();
                assert!(!text.contains('<'), "{text}");
                texts.push(quick_xml::escape::unescape(text.trim()).unwrap().into_owned());
            }
            quick_xml::events::Event::Eof => return texts,
            _ => {}
        }
    }
}

#[test]
fn every_sudoku_method_prints_the_same_bytes() {
    let odd_ones = [SEVERAL, UNSOLVABLE, &".".repeat(81), &"1".repeat(81), "12345"].join("\n");
    let solve = |method| {
        let ran = crate::common::pipe(
            &format!("sudoku solve data/fifty.txt - --method {method}"),
            &odd_ones,
        );
        (ran.code, ran.stdout)
    };
    let expected = solve("lanes");
    assert_eq!((expected.0, expected.1.lines().count()), (1, 55));
    for method in ["bitmask", "naive", "best-first"] {
        assert_eq!(solve(method), expected, "{method}");
    }
}

#[test]
fn a_race_checks_and_ranks_every_method() {
    let folder = folder(&[EASY, SEVERAL, "12345", UNSOLVABLE]);
    for (flag, answer) in [("", "proved"), ("--first --shuffle 7", "not proved")] {
        let race = Race::run(&folder, &format!("sudoku p.txt {AMPLE} {flag}"), &[]);
        assert_eq!(race.code, 0);
        assert_eq!(race.names(), ["best-first", "bitmask", "lanes", "naive"]);
        let slowest = &race.entrants().last().unwrap()["covered"];
        for entrant in race.entrants() {
            let covered = &entrant["covered"];
            assert!(entrant["answer"] == answer && covered["items"] == "3", "{entrant}");
            assert_eq!(covered["samples"].as_array().unwrap().len(), 2);
            let ratio = slowest["seconds"].as_f64().unwrap() / covered["seconds"].as_f64().unwrap();
            assert!(
                ratio >= 1.0 && (covered["relative"].as_f64().unwrap() / ratio - 1.0).abs() < 1e-9
            );
        }
        for key in ["cpu", "isa"] {
            assert!(race.table.contains(race.json[key].as_str().unwrap()), "{}", race.table);
        }
        assert!(race.table.contains("1 unreadable, the first in p.txt: line 3"), "{}", race.table);
    }
}

#[test]
fn the_built_in_race_takes_every_instruction_set_and_thread_count() {
    let folder = folder(&[]);
    let args = "sudoku --methods lanes --isas all --thread-counts 1,3 --plot threads.svg";
    let race = Race::run(&folder, &format!("{args} {AMPLE}"), &[]);
    assert_eq!((race.code, race.names().len()), (0, 2 * gridmill::Isa::available().count()));
    race.assert_finished(&["lanes, portable, 1 thread", "lanes, portable, 3 threads"]);
    let texts = svg_texts(&folder.path().join("threads.svg"));
    assert!(["threads", "lanes, portable"].iter().all(|text| texts.contains(&text.to_string())));
}

#[test]
fn a_method_is_cut_off_inside_a_puzzle_and_compared_on_what_it_covered() {
    let args = "sudoku p.txt --methods naive --budget 0.5";
    let race = Race::run(&folder(&[EASY, SEVERAL, ENDLESS]), args, &[]);
    let naive = race.entrant("naive");
    assert!(race.code == 0 && naive["status"] == "cut off", "{}", race.table);
    assert!(naive["covered"]["relative"].is_null() && naive["common"]["relative"] == 1.0);
    assert!(race.table.contains("its figures cover the first"), "{}", race.table);

    let race = Race::run(&folder(&[ENDLESS]), args, &[]);
    race.assert_unranked("naive", "cut off", "did not finish the first puzzle");
}

#[test]
fn a_prime_race_counts_or_lists_with_every_method() {
    for (flag, answer, names) in [
        ("", "count", &["backtrack", "bitmask", "formula", "merged", "stack"][..]),
        ("--list", "listing", &["backtrack", "bitmask", "stack"]),
    ] {
        let race = Race::run(&folder(&[]), &format!("prime -n 12 {AMPLE} {flag}"), &[]);
        assert_eq!((race.code, &race.names()[..]), (0, names));
        for entrant in race.entrants() {
            assert!(
                entrant["answer"] == answer && entrant["covered"]["items"] == "768",
                "{entrant}"
            );
        }
    }
}

#[test]
fn a_race_takes_other_boards_and_sizes() {
    let race =
        |args: &str| crate::common::pipe(&format!("compare {args} {AMPLE}"), "1...........2..3\n");
    let ring = race("prime --shape ring:10");
    assert!(
        ring.code == 0 && ring.stdout.contains("merged") && !ring.stdout.contains("formula"),
        "{ring:?}"
    );
    assert!(
        ["subsets", "frontier", "halves"].iter().all(|it| ring.stdout.contains(it)),
        "{ring:?}"
    );
    let small = race("sudoku - --variant diagonal");
    assert!(small.code == 0 && small.stdout.contains("(4×4)"), "{small:?}");
    assert!(small.stdout.contains("Warning: so few puzzles"), "{small:?}");
}

#[test]
fn a_prime_method_that_is_cut_off_covers_a_smaller_n() {
    let args = "prime -n 100 --methods formula,stack --budget 0.5 -j 1";
    let race = Race::run(&folder(&[]), args, &[]);
    let (formula, stack) = (race.entrant("formula"), race.entrant("stack"));
    assert!(race.code == 0 && stack["status"] == "cut off", "{}", race.table);
    assert_eq!(formula["covered"]["items"], "70311837552");
    assert!(stack["covered"]["size"].as_u64().unwrap() < 100);
    assert_eq!(formula["common"]["items"], stack["covered"]["items"]);
}

#[test]
fn a_sweep_has_a_row_for_each_n_and_a_line_for_each_method() {
    let folder = folder(&[]);
    let race = Race::run(&folder, &format!("prime -n 10..13 {AMPLE} --plot sweep.svg"), &[]);
    let rows = race.table.lines().rev().filter(|line| !line.starts_with("Warning")).take(4);
    let starts: Vec<Vec<_>> = rows.map(|row| row.split_whitespace().take(2).collect()).collect();
    assert_eq!(starts, [["13", "1,504"], ["12", "768"], ["11", "224"], ["10", "128"]]);
    let texts = svg_texts(&folder.path().join("sweep.svg"));
    assert!(["N", "formula", "stack"].iter().all(|text| texts.contains(&text.to_string())));
}

#[test]
fn bad_options_are_refused_before_the_race() {
    let folder = folder(&[EASY]);
    for (args, why) in [
        ("prime -n 9", "below N = 10"),
        ("prime -n 30000 --methods formula", "up to N = "),
        ("prime --list --methods formula", "only counts"),
        ("sudoku --peer qqwing", "NAME=COMMAND"),
        ("sudoku --peer a=cat --peer a=tac", "two peers"),
        ("sudoku --peer gridmill=cat", "use another"),
        ("sudoku --budget nan", "write seconds"),
        ("sudoku --repeats 0", "1..=1000"),
        ("sudoku --thread-counts 1,0", "0 threads"),
        ("sudoku --plot race.png", ".svg"),
        ("sudoku p.txt --json p.txt", "also an input"),
        ("sudoku --json a.svg --plot a.svg", "another output"),
        ("sudoku --json missing/race.json", "cannot write"),
        ("sudoku missing.txt --json race.json", "cannot read missing.txt"),
    ] {
        let Ran { code, stdout, stderr, .. } =
            crate::common::run_in(folder.path(), &format!("compare {args}"), "");
        assert!(code == 2 && stdout.is_empty() && stderr.contains(why), "{args}: {stderr}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
mod peers {
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    /// Starts a child that holds the pipe `alive` open, and waits for it.
    const HANGS: &str = "hangs=sleep 1000 3>alive & wait";

    fn race(folder: &TempDir, peers: &[&str]) -> Race {
        Race::run(folder, &format!("sudoku p.txt --methods lanes -j 1 {AMPLE}"), peers)
    }

    fn make_pipe(folder: &TempDir) -> std::path::PathBuf {
        let path = folder.path().join("alive");
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        path
    }

    /// Fails unless all writers of the pipe go.
    fn assert_abandoned(mut pipe: fs::File) {
        let (sender, ended) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(std::io::copy(&mut pipe, &mut std::io::sink())));
        assert!(ended.recv_timeout(Duration::from_secs(60)).is_ok(), "the peer's child lives on");
    }

    #[test]
    fn qqwing_passes_in_each_of_its_forms() {
        if !crate::common::has_program("qqwing") {
            return;
        }
        let peers = [
            "line=qqwing --solve --one-line --count-solutions",
            "ruled=qqwing --solve",
            "compact=qqwing --solve --compact --puzzle",
            "csv=qqwing --solve --csv --puzzle --stats",
        ];
        let race = race(&folder(&[EASY, UNSOLVABLE, SEVERAL]), &peers);
        race.assert_finished(&["gridmill", "line", "ruled", "compact", "csv"]);
        assert!(race.code == 0 && race.table.contains("1 without a solution"), "{}", race.table);
        assert_eq!(race.entrant("line")["answer"], "unknown");
        assert_eq!(race.entrant("gridmill")["answer"], "proved");
    }

    #[test]
    fn a_peer_may_print_any_form_that_gridmill_reads() {
        let peers = ["grid", "csv", "jsonl", "golf"]
            .map(|format| format!(r#"{format}="$GRIDMILL" sudoku solve --format {format}"#));
        let [grid, csv, jsonl, golf] = peers.each_ref().map(String::as_str);
        race(&folder(&[EASY, SEVERAL]), &[grid, csv, jsonl])
            .assert_finished(&["grid", "csv", "jsonl"]);
        // It has no room to say that a solution is one of several.
        race(&folder(&[EASY]), &[golf]).assert_finished(&["golf"]);
    }

    #[test]
    fn a_wrong_peer_is_marked_and_not_ranked() {
        let peers = [
            "echo=cat",
            "silent=true",
            "chatty=yes",
            r#"short="$GRIDMILL" sudoku solve | head -n 1"#,
            r#"twice="$GRIDMILL" sudoku solve | sed 2p"#,
            r#"relabelled="$GRIDMILL" sudoku solve | tr 12 21"#,
            r#"slip="$GRIDMILL" sudoku solve | sed '1s/^./3/'"#,
        ];
        let race = race(&folder(&[EASY, SEVERAL]), &peers);
        assert_eq!(race.code, 1);
        race.assert_finished(&["gridmill"]);
        race.assert_unranked("echo", "wrong", "has blanks");
        race.assert_unranked("silent", "wrong", "no puzzle");
        race.assert_unranked("chatty", "wrong", "printed more than");
        race.assert_unranked("short", "wrong", "is 1, not 2");
        race.assert_unranked("twice", "wrong", "is 3, not 2");
        race.assert_unranked("relabelled", "wrong", "does not keep the givens");
        race.assert_unranked("slip", "wrong", "repeats a digit");
    }

    #[test]
    fn a_full_board_has_no_start_up_to_warn_of() {
        let args = format!("prime --shape ring:8 --numbers 0..7 --methods subsets -j 1 {AMPLE}");
        let peer = r#"again="$GRIDMILL" prime count --shape ring:8 --numbers 0..{n}"#;
        let race = Race::run(&folder(&[]), &args, &[peer]);
        race.assert_finished(&["subsets", "gridmill count", "gridmill list", "again"]);
        assert!(!race.table.contains("start-up is"), "{}", race.table);
    }

    #[test]
    fn a_reference_count_that_would_take_years_is_cut_off() {
        let args = "prime --shape 8x8 --methods stack -j 1 --budget 0.2";
        let race = Race::run(&folder(&[]), args, &["x=echo 5"]);
        assert!(race.code == 0 && race.entrant("x")["status"] == "cut off", "{}", race.table);
    }

    #[test]
    fn a_prime_peer_prints_the_count_or_the_fillings_in_any_order() {
        let list =
            |name: &str, rest: &str| format!(r#"{name}="$GRIDMILL" prime list -n {{n}} {rest}"#);
        let peers = [
            "count=echo 768 fillings".to_owned(),
            list("backwards", "| sort -r"),
            list("csv", "--format csv"),
            list("both", "--format grid; echo total: 768"),
            "miscount=echo 769".to_owned(),
            "silent=true".to_owned(),
            list("short", "--skip 1"),
            list("repeats", "| sed '1p;2d'"),
            list("composite", "| sed '1s/.*/1 2 3 4 5 6 7 8 9/'"),
            list("reuses", "| sed '1s/.*/1 2 1 2 1 2 1 2 1/'"),
            list("beyond", "| sed 's/12/18/'"),
        ];
        let args = format!("prime -n 12 --methods formula -j 1 {AMPLE}");
        let race = Race::run(&folder(&[]), &args, &peers.each_ref().map(String::as_str));
        assert_eq!(race.code, 1);
        race.assert_finished(&[
            "gridmill count",
            "gridmill list",
            "count",
            "backwards",
            "csv",
            "both",
        ]);
        assert_eq!(
            ["count", "csv"].map(|name| &race.entrant(name)["answer"]),
            ["count", "listing"]
        );
        race.assert_unranked("miscount", "wrong", "768 fillings, not 769");
        race.assert_unranked("silent", "wrong", "neither");
        race.assert_unranked("short", "wrong", "not 767");
        race.assert_unranked("repeats", "wrong", "a filling twice");
        race.assert_unranked("composite", "wrong", "not prime");
        race.assert_unranked("reuses", "wrong", "is in both");
        race.assert_unranked("beyond", "wrong", "outside 1 to N");
    }

    #[test]
    fn the_race_goes_on_without_a_peer_that_is_missing_or_crashes() {
        let peers = [
            "absent=./no-such-solver",
            r"fails=printf 'out of \033[1mmemory' >&2; exit 3",
            "killed=kill -KILL $$",
            r#"<b>&"x"="$GRIDMILL" sudoku solve"#,
        ];
        let folder = folder(&[EASY]);
        let args = format!("sudoku p.txt --methods lanes -j 1 {AMPLE} --plot bars.svg");
        let race = Race::run(&folder, &args, &peers);
        assert_eq!(race.code, 1);
        race.assert_finished(&["gridmill", r#"<b>&"x""#]);
        race.assert_unranked("absent", "crashed", "is missing");
        race.assert_unranked("fails", "crashed", r"out of \u{1b}[1mmemory");
        race.assert_unranked("killed", "crashed", "SIGKILL");
        let texts = svg_texts(&folder.path().join("bars.svg"));
        assert!(["CRASHED", r#"<b>&"x""#].iter().all(|text| texts.contains(&text.to_string())));
    }

    #[test]
    fn a_peer_that_hangs_is_ended_with_its_children() {
        let folder = folder(&[EASY]);
        let pipe = make_pipe(&folder);
        let flags = rustix::fs::OFlags::NONBLOCK;
        let pipe = rustix::fs::open(pipe, flags, rustix::fs::Mode::empty()).unwrap();
        let race = Race::run(&folder, "sudoku p.txt --methods lanes --budget 0.5", &[HANGS]);
        assert_eq!(race.code, 0);
        race.assert_unranked("hangs", "cut off", "was ended");
        rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::empty()).unwrap();
        assert_abandoned(pipe.into());
    }

    #[test]
    fn an_interrupt_ends_the_peer_and_leaves_no_file() {
        let folder = folder(&[EASY]);
        let pipe = make_pipe(&folder);
        let args = format!("sudoku p.txt --methods lanes {AMPLE} --json race.json --plot race.svg");
        let mut child = command(folder.path(), &args, &[HANGS]).spawn().unwrap();
        // This waits until the peer has started.
        let pipe = fs::File::open(pipe).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_abandoned(pipe);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
