//! Round trips. Files that other programs write and read are in `python/tests`.

use std::fs;

use gridmill::Runner;
use gridmill::sudoku::{Input, Solver};

use super::plain::{Folder, generated, lines};
use crate::common::run;

#[test]
fn what_is_written_is_read_back_at_any_size() {
    for options in ["--count 3000 --clues 70", "--count 5 --size 6", "--count 5 --size 4"] {
        let (folder, options) = (Folder::with(&[]), format!("--seed 1 {options}"));
        for name in ["a.parquet", "a.arrow", "a.arrows", "a.npy", "a.npz", "a.tsv", "a.jsonl"] {
            assert_eq!(folder.run(&format!("sudoku generate {options} -o {name}")).code, 0);
            let shown = folder.run(&format!("sudoku show {name} --format line")).stdout;
            assert!(shown == lines(generated(&options)), "{options}: {name}");
        }
        assert!(folder.run("sudoku check a.parquet").stderr.contains("100.00% of puzzles"));
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let row = |(nth, puzzle)| format!("{puzzle},{}", "long ".repeat(nth % 1000));
    let rows = lines(
        generated("--seed 1 --clues 78")
            .iter()
            .cycle()
            .take(5000)
            .enumerate()
            .map(|(nth, it)| row((nth, it.clone()))),
    );
    let folder = Folder::with(&[("a.csv", &format!("puzzle,note\n{rows}"))]);
    for (from, to) in [("a.csv", "b.parquet"), ("b.parquet", "c.arrow"), ("c.arrow", "d.csv.zst")] {
        let [one, three] = [1, 3].map(|threads| {
            let ran =
                folder.run(&format!("sudoku show {from} --keep-columns -j {threads} -o {to}"));
            assert_eq!(ran.code, 0, "{ran:?}");
            fs::read(folder.0.path().join(to)).unwrap()
        });
        assert!(one == three, "{to}");
    }
}

#[test]
fn kept_columns_follow_the_results_and_must_be_the_same_in_all_files() {
    let puzzle = &generated("--seed 1")[0];
    let folder = Folder::with(&[
        ("a.csv", &format!("id;puzzle;count\n7;{puzzle};-2\n8;{};\"a,b\"\n", &puzzle[1..])),
        ("b.csv", &format!("source,puzzle\nweb,{puzzle}\n")),
    ]);
    let expected = [
        "file,line,name,puzzle,count,at_limit,id,input_count",
        &format!("a.csv,2,7,{puzzle},1,false,7,-2"),
        "a.csv,3,8,,,,8,\"a,b\"",
    ];
    let ran = folder.run("sudoku count a.csv --keep-columns");
    assert_eq!((ran.code, ran.stdout), (1, lines(expected)));
    let ran = folder.run("sudoku count a.csv b.csv --keep-columns");
    assert!(ran.code == 2 && ran.stderr.contains("b.csv: its columns are not"), "{ran:?}");
}

#[test]
fn no_damage_to_a_binary_table_ends_in_a_panic() {
    let folder = Folder::with(&[]);
    let runner = Runner::new().with_threads(1).unwrap();
    for name in ["a.parquet", "a.arrows", "a.npz"] {
        assert_eq!(folder.run(&format!("sudoku generate --seed 1 --clues 78 -o {name}")).code, 0);
        let (sound, mut refusals) = (fs::read(folder.0.path().join(name)).unwrap(), 0);
        for (at, byte) in (0..sound.len()).map(|at| (at, [0x7f, sound[at] ^ 2][at % 2])) {
            let mut damaged = sound.clone();
            damaged[at] = byte;
            let read = Solver::new().stream(&runner, Input::bytes("b", damaged), drop);
            refusals += usize::from(read.is_err_and(|error| error.to_string().starts_with("b: ")));
        }
        assert!(refusals > 50, "{name}: {refusals}");
    }
}

#[test]
fn small_files_that_ask_for_much_are_refused_in_one_line() {
    for (name, words) in [
        ("huge-list.parquet", "the limit of 4194304"),
        ("huge-string.parquet", "the limit of 128 MiB"),
        ("header.npy", "the limit of 10000"),
        ("bad-level.parquet", "damaged"),
    ] {
        let ran = run(&format!("sudoku solve tests/fixtures/tables/{name} --keep-columns"));
        let is_named = ran.stderr.contains(name) && ran.stderr.contains(words);
        assert!(ran.code == 2 && is_named && ran.stderr.lines().count() == 1, "{ran:?}");
    }
}

#[test]
fn the_keys_of_json_lines_are_kept_whichever_each_has() {
    let puzzle = &generated("--seed 1")[0];
    let folder = Folder::with(&[(
        "a.jsonl",
        &format!(
            "{{\"id\": 7, \"puzzle\": \"{puzzle}\", \"tags\": [1, 2], \"source\": \"a\\u0062\"}}\n\
             {{\"source\": null, \"puzzle\": \"{puzzle}\", \"id\": 8, \"count\": NaN}}\n"
        ),
    )]);
    let expected = [
        "file,line,name,puzzle,count,at_limit,id,tags,source,input_count",
        &format!("a.jsonl,1,7,{puzzle},1,false,7,\"[1, 2]\",ab,"),
        &format!("a.jsonl,2,8,{puzzle},1,false,8,,,NaN"),
    ];
    assert_eq!(folder.run("sudoku count a.jsonl --keep-columns").stdout, lines(expected));
    let json = folder.run("sudoku count a.jsonl --keep-columns --format jsonl").stdout;
    assert!(json.ends_with("false,\"id\":8,\"source\":null,\"input_count\":NaN}\n"), "{json}");
}

#[test]
fn what_stands_beside_a_puzzle_is_kept_whole_or_its_record_is_named() {
    let (puzzle, name) = (&generated("--seed 1")[0], "n".repeat(300));
    let folder = Folder::with(&[
        ("a.csv", &format!("name,puzzle\n{name},{puzzle}\n")),
        ("b.csv", &format!("puzzle,note\n{puzzle},a\n{puzzle},hello, world\n{puzzle},c\n")),
        ("c.txt", &format!("id0 {puzzle} 7.07\nid1 {puzzle}\nid2 {puzzle} 7.27 hard\n")),
    ]);
    let keep = |file| folder.run(&format!("sudoku count {file} --keep-columns"));
    assert!(keep("a.csv").stdout.contains(&format!("a.csv,2,{name},{puzzle},")));
    let ragged = keep("b.csv");
    assert!(ragged.code == 1 && ragged.stderr.starts_with("b.csv:3: it has more"), "{ragged:?}");
    let notes = keep("c.txt").stdout;
    let notes = Vec::from_iter(notes.lines().filter_map(|row| row.rsplit(',').next()));
    assert_eq!(notes, ["note", "7.07", "", "7.27 hard"]);
}

#[test]
fn a_format_without_room_puts_the_record_at_fault() {
    let (puzzle, sparse) = (&generated("--seed 1")[0], format!("{:.<81}", "123456789"));
    let folder = Folder::with(&[
        ("a.txt", &lines([puzzle, &sparse])),
        ("four.txt", ".2.....1..4.3...\n"),
        ("nine.txt", puzzle),
        ("iss.txt", ".Cage~3~R1C1~R1C2\n"),
    ]);
    for (job, place, words) in [
        ("solve a.txt -o a.npy", "a.txt:2:", "several"),
        ("solve a.txt --format golf", "a.txt:2:", "several"),
        ("show nine.txt four.txt -o a.npy", "four.txt:1:", "size"),
        ("show iss.txt -o a.npy", "iss.txt:1:", "rules"),
        ("solve iss.txt --first --format golf", "iss.txt:1:", "rules"),
        ("rate nine.txt --up-to 1 -o a.npy", "nine.txt:1:", "bound"),
    ] {
        let ran = folder.run(&format!("sudoku {job}"));
        let is_named = ran.stderr.starts_with(place) && ran.stderr.contains(words);
        assert!(ran.code == 1 && is_named && ran.stderr.contains("no room"), "{job}: {ran:?}");
    }
    assert_eq!(folder.run("sudoku count a.txt --limit 9 -o a.npy").code, 0);
    let counts = fs::read(folder.0.path().join("a.npy")).unwrap();
    assert_eq!(counts[128..], [1_i64, 9].map(i64::to_le_bytes).concat());
}

#[test]
fn an_array_is_the_same_whoever_writes_its_rows() {
    let (nine, four) = (generated("--seed 1 --count 2 --clues 78"), generated("--seed 1 --size 4"));
    let record = |nth: usize| match nth % 900 {
        450 => format!(r#"{{"puzzle": "{}", "size": 4}}"#, four[0]),
        899 => format!(r#"{{"puzzle": "{}"}}"#, ".".repeat(81)),
        _ => format!(r#"{{"puzzle": "{}"}}"#, nine[nth % 2]),
    };
    let folder = Folder::with(&[("a.jsonl", &lines((0..4000).map(record)))]);
    let row = |line: &str| match line.len() {
        81 => Vec::from_iter(line.bytes().map(|digit| digit - b'0')),
        _ => vec![0; 81],
    };
    let rows = Vec::from_iter(folder.run("sudoku solve a.jsonl").stdout.lines().flat_map(row));
    for threads in [1, 3] {
        let ran = folder.run(&format!("sudoku solve a.jsonl -o a.npy -j {threads}"));
        assert_eq!((ran.code, ran.stderr.matches("has no room for").count()), (1, 8), "{ran:?}");
        let array = fs::read(folder.0.path().join("a.npy")).unwrap();
        assert!(
            array[128..] == rows && String::from_utf8_lossy(&array[..128]).contains("(4000, 81")
        );
    }
}

#[test]
fn a_listing_has_its_first_solutions_in_every_format() {
    for (cells, limit) in [(16, 100), (36, 9000)] {
        let folder = Folder::with(&[("a.txt", &".".repeat(cells))]);
        let job = format!("sudoku list a.txt --limit {limit}");
        let listed = folder.run(&format!("{job} -j 1")).stdout;
        assert_eq!(listed.lines().count(), limit);
        for (name, threads) in
            [("b.txt.gz", 3), ("b.csv", 3), ("b.npy", 1), ("b.npy", 3), ("b.parquet", 3)]
        {
            assert_eq!(folder.run(&format!("{job} -j {threads} -o {name}")).code, 0);
            let shown = folder.run(&format!("sudoku show {name} --format line"));
            assert!(shown.stdout == listed, "{name}: {}", shown.stderr);
        }
    }
}

#[test]
fn dedupe_takes_the_solutions_of_blocks_into_a_table() {
    let pairs = generated("--seed 1 --count 2 --format csv");
    let block = |pair: &String| format!("Puzzle: {}\nSolution: {}\n", &pair[..81], &pair[82..]);
    let folder = Folder::with(&[("a.txt", &lines(pairs[1..].iter().map(block)))]);
    let table = folder.run("sudoku dedupe a.txt --format csv").stdout;
    assert!(pairs[1..].iter().all(|pair| table.contains(pair)), "{table}");
}

#[test]
fn dedupe_says_so_where_a_table_cannot_get_the_keys_of_a_list() {
    let puzzles = generated("--seed 1 --count 2");
    for (more, code) in [("", 0), (r#", "rating": 3"#, 1)] {
        let record = |puzzle: &String| format!("  {{\"puzzle\": \"{puzzle}\"{more}}}");
        let list = format!("[\n{}\n]", Vec::from_iter(puzzles.iter().map(record)).join(",\n"));
        let ran = Folder::with(&[("a.json", &list)]).run("sudoku dedupe a.json --format csv");
        let said = ran.stderr.matches("to keep the rest").count() as i32;
        assert_eq!((ran.code, said, ran.stdout.lines().count()), (code, code, 3), "{ran:?}");
    }
}

#[test]
fn a_count_that_the_default_limit_cuts_off_is_marked_or_at_fault() {
    let folder = Folder::with(&[("a.txt", &".".repeat(36))]);
    let ran = folder.run("sudoku count a.txt -o a.npy");
    assert!(ran.code == 1 && ran.stderr.starts_with("a.txt:1: .npy has no room"), "{ran:?}");
    assert_eq!(fs::read(folder.0.path().join("a.npy")).unwrap()[128..], (-1_i64).to_le_bytes());
    assert!(folder.run("sudoku count a.txt --format csv").stdout.ends_with(",1000000,true\n"));
}

#[test]
fn an_offset_is_added_to_arrays_and_taken_from_them() {
    let (folder, puzzles) = (Folder::with(&[]), generated("--seed 1 --count 3"));
    assert_eq!(folder.run("sudoku generate --seed 1 --count 3 --offset 1 -o a.npy").code, 0);
    let plus_one = |sign: u8| if sign == b'.' { 1 } else { sign - b'0' + 1 };
    let array = fs::read(folder.0.path().join("a.npy")).unwrap();
    assert_eq!(array[128..], Vec::from_iter(puzzles.concat().bytes().map(plus_one)));
    assert_eq!(folder.run("sudoku show a.npy --offset 1 --format line").stdout, lines(puzzles));
    let ran = folder.run("sudoku solve a.npy");
    assert!(ran.code == 2 && ran.stderr.contains("--offset"), "{ran:?}");
}

#[test]
fn dedupe_keeps_bytes_in_their_family_and_columns_in_any_other() {
    let puzzle = &generated("--seed 1")[0];
    let folder =
        Folder::with(&[("a.csv", &format!("puzzle;\"n\"\r\n{puzzle};1\r\n{puzzle};2\r\n"))]);
    for (name, expected) in [
        ("b.csv", format!("puzzle;\"n\"\r\n{puzzle};1\r\n")),
        ("b.tsv", format!("puzzle\tn\n{puzzle}\t1\n")),
        ("b.jsonl", format!("{{\"puzzle\":\"{puzzle}\",\"n\":\"1\"}}\n")),
    ] {
        assert_eq!(folder.run(&format!("sudoku dedupe a.csv -o {name}")).code, 0);
        assert_eq!(fs::read_to_string(folder.0.path().join(name)).unwrap(), expected);
    }
}

#[test]
fn a_long_run_keeps_the_format_that_it_began_with() {
    let folder = Folder::with(&[("a.txt", &lines(generated("--seed 1 --count 4")))]);
    let text = |name| fs::read_to_string(folder.0.path().join(name)).unwrap();
    for job in ["--format line --resume -o old.csv", "--resume -o old.csv"] {
        assert_eq!(folder.run(&format!("sudoku solve a.txt {job}")).code, 0, "{job}");
        assert_eq!(text("old.csv"), folder.run("sudoku solve a.txt").stdout);
    }
    for job in ["--shard 1/2 -o 1.csv", "--shard 2/2 -o 2.csv", "-o all.txt --merge 1.csv 2.csv"] {
        assert_eq!(folder.run(&format!("sudoku count a.txt {job}")).code, 0, "{job}");
    }
    assert_eq!(text("all.txt"), folder.run("sudoku count a.txt --format csv").stdout);
    assert_eq!(folder.run("merge 1.csv 2.csv -o all.parquet").code, 2);
}

#[test]
fn a_map_of_regions_is_not_overwritten() {
    let folder = Folder::with(&[("map.txt", "aabb\naabb\nccdd\nccdd\n")]);
    for flag in ["-o", "--stats"] {
        let ran = folder.run(&format!("sudoku generate --regions map.txt {flag} map.txt"));
        assert!(ran.code == 2 && ran.stderr.contains("also an input"), "{ran:?}");
    }
}

#[test]
fn zeros_may_follow_gzip() {
    let (folder, puzzles) = (Folder::with(&[]), lines(generated("--seed 1 --count 2")));
    assert_eq!(folder.run("sudoku generate --seed 1 --count 2 -o a.gz").code, 0);
    let path = folder.0.path().join("a.gz");
    fs::write(&path, [fs::read(&path).unwrap(), vec![0; 100_000]].concat()).unwrap();
    let ran = folder.run("sudoku show a.gz --format line");
    assert_eq!((ran.code, ran.stdout), (0, puzzles));
}

#[cfg(unix)]
#[test]
fn standard_output_may_be_non_blocking() {
    let (reader, writer) = std::os::unix::net::UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_gridmill"))
        .args("prime list -n 30 --limit 200000 -q".split(' '))
        .stdout(std::os::fd::OwnedFd::from(writer))
        .spawn()
        .unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(std::io::read_to_string(reader).unwrap().lines().count(), 200_000);
    assert!(child.wait().unwrap().success());
}
