//! Round trips. Files that other programs write and read are in `python/tests/test_tables.py`.

use std::fs;

use gridmill::Runner;
use gridmill::sudoku::{Input, Solver};

use super::plain::{Folder, generated, lines};

#[test]
fn what_is_written_is_read_back_at_any_size() {
    for options in ["--count 3000 --clues 70", "--count 5 --size 6", "--count 5 --size 4"] {
        let (folder, options) = (Folder::with(&[]), format!("--seed 1 {options}"));
        for name in ["a.parquet", "a.npy"] {
            assert_eq!(folder.run(&format!("sudoku generate {options} -o {name}")).code, 0);
            let shown = folder.run(&format!("sudoku show {name} --format line")).stdout;
            assert!(shown == lines(generated(&options)), "{options}: {name}");
        }
        assert!(folder.run("sudoku check a.parquet").stderr.contains("100.00% of puzzles"));
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let folder = Folder::with(&[("a.txt", &lines(generated("--seed 1 --count 5000 --clues 70")))]);
    let [one, three] = [1, 3].map(|threads| {
        assert_eq!(folder.run(&format!("sudoku solve a.txt -j {threads} -o a.parquet")).code, 0);
        fs::read(folder.0.path().join("a.parquet")).unwrap()
    });
    assert!(one == three);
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
fn no_damage_to_a_parquet_file_ends_in_a_panic() {
    let folder = Folder::with(&[("a.txt", &lines(generated("--seed 1 --count 3")))]);
    assert_eq!(folder.run("sudoku solve a.txt -o a.parquet").code, 0);
    let (sound, runner) = (fs::read(folder.0.path().join("a.parquet")).unwrap(), Runner::new());
    let mut undecodable = None;
    for (at, byte) in (0..sound.len()).flat_map(|at| [(at, 0x7f), (at, sound[at] ^ 2)]) {
        let mut damaged = sound.clone();
        damaged[at] = byte;
        let read = Solver::new().stream(&runner, Input::bytes("b", damaged.clone()), drop);
        if read.is_err_and(|error| error.to_string().contains("it cannot be decoded")) {
            undecodable = Some(damaged);
        }
    }
    fs::write(folder.0.path().join("b.parquet"), undecodable.unwrap()).unwrap();
    let ran = folder.run("sudoku solve b.parquet");
    assert!(ran.code == 2 && ran.stderr.lines().count() == 1, "{ran:?}");
}

#[test]
fn the_keys_of_json_lines_are_kept_as_columns() {
    let puzzle = &generated("--seed 1")[0];
    let two = format!(
        "{{\"id\": 7, \"puzzle\": \"{puzzle}\", \"tags\": [1, 2], \"source\": \"a\\u0062\"}}\n\
         {{\"source\": null, \"puzzle\": \"{puzzle}\", \"id\": 8}}\n"
    );
    let three = format!("{two}{{\"puzzle\": \"{puzzle}\", \"late\": 1}}\n");
    let bare = format!("{{\"puzzle\": \"{puzzle}\"}}\n");
    let bare = format!("{bare}{bare}{{\"puzzle\": \"{puzzle}\", \"late\": 1}}\n");
    let folder = Folder::with(&[("a.jsonl", &two), ("b.jsonl", &three), ("c.jsonl", &bare)]);
    let expected = [
        "file,line,name,puzzle,count,at_limit,id,tags,source",
        &format!("a.jsonl,1,7,{puzzle},1,false,7,\"[1, 2]\",ab"),
        &format!("a.jsonl,2,8,{puzzle},1,false,8,,"),
    ];
    assert_eq!(folder.run("sudoku count a.jsonl --keep-columns").stdout, lines(expected));
    for file in ["b.jsonl", "c.jsonl"] {
        let refused = folder.run(&format!("sudoku count {file} --keep-columns"));
        assert!(refused.code == 2 && refused.stderr.contains("line 3 has the key"), "{refused:?}");
    }
}
