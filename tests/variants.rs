//! Variant sudoku through the command: public puzzles, our own, and the setters' tools.

use std::collections::BTreeSet;

use crate::common::{pipe, run, shared};
use gridmill::sudoku::{self, Counter, Generator, Puzzle, Rules, Size, Variant};
use gridmill::{Flow, Runner};

/// A 6×6 with a cage and a thermometer, and so with no two digits alike to its rules.
const LOOSE: &str = ".Shape~6x6.Cage~9~R1C1~R1C2~R2C1.Thermo~R3C3~R4C4~R5C5~R6C6.~R1C6_1~R6C1_2";

/// The fields of each row of a table in `../shared/variants`, below its header.
fn rows(name: &str) -> Option<Vec<Vec<String>>> {
    let text = std::fs::read_to_string(shared()?.join("variants").join(name)).unwrap();
    Some(text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect())
}

/// The lines that `command` prints for these puzzles.
fn answers(command: &str, puzzles: &[&str]) -> Vec<String> {
    let ran = pipe(&format!("sudoku {command} --input-format lines"), puzzles.join("\n"));
    let lines: Vec<_> = ran.stdout.lines().map(str::to_owned).collect();
    assert_eq!(lines.len(), puzzles.len(), "{}", ran.stderr);
    lines
}

/// Each case is a name, a verdict, a solution and a puzzle. With `may_refuse`, it may be unreadable.
fn check(cases: &[[&str; 4]], may_refuse: bool) {
    let puzzles = |is_unique: bool| {
        Vec::from_iter(cases.iter().filter(|case| (case[1] == "unique") == is_unique))
    };
    for (cases, command) in [(puzzles(true), "solve"), (puzzles(false), "count --limit 2")] {
        let given = if cases.is_empty() {
            continue;
        } else {
            answers(command, &Vec::from_iter(cases.iter().map(|case| case[3])))
        };
        for (&&[name, verdict, solution, _], given) in cases.iter().zip(given) {
            let expected = [("unique", solution), ("several", "2+"), ("none", "0")]
                .into_iter()
                .find(|own| own.0 == verdict);
            assert!(
                given == expected.unwrap().1 || may_refuse && given.starts_with("unreadable"),
                "{name}: {given}"
            );
        }
    }
}

/// The puzzles of `iss.tsv` whose verdict is known, and for which the peer's milliseconds `suit`.
fn check_iss(suit: fn(f64) -> bool) {
    let Some(rows) = rows("iss.tsv") else { return };
    for asked in ["yes", "no"] {
        let own = rows
            .iter()
            .filter(|row| row[1] == asked && row[2] != "unknown" && suit(row[4].parse().unwrap()));
        check(&Vec::from_iter(own.map(|row| [&*row[0], &row[2], &row[3], &row[5]])), asked == "no");
    }
}

#[test]
fn the_public_iss_strings_come_out_right() {
    check_iss(|milliseconds| milliseconds < 150.0);
}

#[test]
#[ignore = "takes most of a minute unless it is optimised"]
fn the_slow_public_iss_strings_come_out_right() {
    check_iss(|milliseconds| milliseconds >= 150.0);
}

#[test]
fn the_public_fpuzzles_links_come_out_right_and_so_do_their_iss_strings() {
    let Some(rows) = rows("fpuzzles.tsv") else { return };
    let known: Vec<_> = rows.iter().filter(|row| row[3] != "unknown").collect();
    let links: Vec<_> =
        known.iter().map(|row| format!("https://www.f-puzzles.com/?load={}", row[6])).collect();
    let cases: Vec<_> =
        known.iter().zip(&links).map(|(row, link)| [&*row[0], &row[3], &row[4], link]).collect();
    check(&cases, false);
    let written = answers("show --format line", &Vec::from_iter(links.iter().map(String::as_str)));
    let has_words = |(row, _): &(&&Vec<String>, _)| !row[5].contains("boxindexer") && row[5] != "-";
    let again = known
        .iter()
        .zip(&written)
        .filter(has_words)
        .map(|(row, text)| [&*row[0], &row[3], &row[4], text]);
    check(&Vec::from_iter(again), false);
}

#[test]
fn the_public_killers_come_out_right_in_their_own_formats() {
    let (Some(ordinary), Some(known)) = (rows("killer-ordinary.tsv"), rows("iss.tsv")) else {
        return;
    };
    check(
        &Vec::from_iter(ordinary.iter().map(|row| ["ordinary", "unique", &row[1], &row[0]])),
        false,
    );
    let text =
        |name| std::fs::read_to_string(shared().unwrap().join("variants").join(name)).unwrap();
    let (tarek, extreme) = (text("killer-tarek.txt"), text("killer-extreme.txt"));
    for solution in
        answers("solve", &Vec::from_iter(tarek.lines().step_by(7).chain(extreme.lines().last())))
    {
        assert!(known.iter().any(|row| row[3] == solution), "{solution}");
    }
}

#[test]
fn counts_listings_and_candidates_agree() {
    let (runner, puzzle) = (Runner::new(), LOOSE.parse::<Puzzle>().unwrap());
    let (mut all, mut marks) = (Vec::new(), vec![0; 36]);
    sudoku::list_puzzle(&runner, &puzzle, |solution| {
        marks
            .iter_mut()
            .zip(solution.cells())
            .for_each(|(marks, digit)| *marks |= 1 << (digit - 1));
        assert!(all.len() % 97 > 0 || solution.is_solved());
        all.push(solution.to_string());
        Ok(Flow::More)
    })
    .unwrap();
    assert!(all.len() > 1000 && all.is_sorted_by(|a, b| a < b), "{}", all.len());
    let puzzles = [puzzle];
    assert_eq!(Counter::new().count_puzzles(&runner, &puzzles).unwrap(), [all.len() as u128]);
    assert_eq!(sudoku::candidates(&runner, &puzzles).unwrap(), [Ok(marks)]);
    assert_eq!(answers("solve", &[LOOSE]), [format!("{} several", all[0])]);
}

/// Of the 28,200,960 grids of 6×6, one in 720 has a given last row, and one in 288 given places of 1.
#[test]
fn a_large_count_relabels_no_digits_and_is_the_same_on_any_threads() {
    let row = ".~R6C1_1~R6C2_2~R6C3_3~R6C4_4~R6C5_5~R6C6_6";
    let halves = [
        ".Shape~6x6.Thermo~R1C1~R1C2".to_owned() + row,
        ".Shape~6x6.Thermo~R1C2~R1C1".to_owned() + row,
    ];
    for threads in [1, 3] {
        let counts =
            answers(&format!("count --limit none -j {threads}"), &[&halves[0], &halves[1]]);
        assert_eq!(
            counts.iter().map(|count| count.parse::<u32>().unwrap()).sum::<u32>(),
            28_200_960 / 720
        );
    }
    let ones = ".Shape~6x6.~R1C1_1~R2C4_1~R3C2_1~R4C5_1~R5C3_1~R6C6_1~R1C2_1_3_5";
    assert_eq!(answers("count --limit none", &[ones]), [(28_200_960 / 288 * 2 / 5).to_string()]);
}

/// Its search starts again several times, while other workers help.
#[test]
fn the_miracle_sudoku_has_72_grids_on_any_threads() {
    for threads in [2, 5] {
        let miracle = ".AntiKnight.AntiKing.AntiConsecutive";
        assert_eq!(answers(&format!("count --limit 100 -j {threads}"), &[miracle]), ["72"]);
    }
}

#[test]
fn candidates_are_those_of_the_solutions_under_any_rules() {
    let given = answers("candidates", &["1..4.4..2..3.3..", "11.............."]);
    assert_eq!(given[0], "1....2....3....4..3....412..12...2..1......4..3....4..3.12..12..");
    assert!(given[1].starts_with("invalid"));
    let ran = pipe("sudoku candidates --format grid", ".Shape~4x4.Thermo~R1C1~R1C2~R1C3");
    assert!(ran.stdout.starts_with("12   23   | 34   1234\n"), "{ran:?}");
    assert_eq!(run("sudoku candidates data/killer.txt").stdout.lines().next().unwrap().len(), 729);
}

/// Whether these cells of a grid hang together by their sides.
fn is_connected(cells: &[usize], side: usize) -> bool {
    let touch =
        |a: usize, b: usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side) == 1;
    let mut reached = BTreeSet::from([cells[0]]);
    for _ in cells {
        let next: Vec<_> =
            cells.iter().filter(|&&cell| reached.iter().any(|&own| touch(own, cell))).collect();
        reached.extend(next);
    }
    reached.len() == cells.len()
}

#[test]
fn new_killers_and_jigsaws_are_unique_and_in_one_piece() {
    let both = [Variant::Killer, Variant::Jigsaw];
    for (side, variants) in [
        (9, &both[..1]),
        (9, &both[1..]),
        (4, &both[..]),
        (7, &both[..]),
        (6, &[Variant::Killer, Variant::AntiKing][..]),
    ] {
        let rules = variants.iter().copied().fold(Rules::new(), Rules::with_variant);
        let generator = Generator::new(1).with_size(Size::new(side).unwrap()).with_rules(rules);
        for new in generator.generate_puzzles(&Runner::new(), 2).unwrap() {
            let text = new.puzzle.to_iss().unwrap();
            assert_eq!(answers("solve", &[&text]), [new.solution.to_string()]);
            let (mut caged, mut regions) = (0, 0);
            for item in text.split('.').map(|item| Vec::from_iter(item.split('~'))) {
                if let ["Cage", _, names @ ..] = &item[..] {
                    let index = |name: &[u8]| {
                        usize::from(name[1] - b'1') * side + usize::from(name[3] - b'1')
                    };
                    assert!(
                        is_connected(
                            &Vec::from_iter(names.iter().map(|name| index(name.as_bytes()))),
                            side
                        ),
                        "{text}"
                    );
                    caged += names.len();
                } else if let ["Jigsaw", map] = item[..] {
                    let of = |label| Vec::from_iter(map.match_indices(label).map(|(cell, _)| cell));
                    assert!(map.chars().all(|label| is_connected(&of(label), side)), "{text}");
                    regions += 1;
                }
            }
            assert_eq!(caged, if variants.contains(&Variant::Killer) { side * side } else { 0 });
            assert_eq!(regions > 0, variants.contains(&Variant::Jigsaw));
            assert_eq!(new.puzzle.clues() == 0, caged > 0);
        }
    }
}

#[test]
fn new_puzzles_keep_a_variant_that_tells_digits_apart() {
    let made = run("sudoku generate --size 6 --variant non-consecutive --count 6 --seed 1");
    let checked = pipe("sudoku check --minimal --variant Non-Consecutive", made.stdout);
    assert!(checked.code == 0 && checked.stderr.contains("6 unique"), "{checked:?}");
}

#[test]
fn a_solution_that_breaks_only_a_cage_is_wrong() {
    let record = |solution| {
        format!(r#"{{"puzzle": ".Shape~4x4.Cage~3~R1C1~R1C2", "solution": "{solution}"}}"#)
    };
    let ran =
        pipe("sudoku check", [record("1234341221434321"), record("1324241331424231")].join("\n"));
    assert_eq!(ran.stdout.matches("wrong solution").count(), 1, "{ran:?}");
    assert!(ran.stdout.contains("the cage at r1c1 does not hold"), "{ran:?}");
}

#[test]
fn the_jobs_of_classic_sudoku_refuse_a_killer() {
    for job in ["rate", "explain", "canon", "dedupe", "shuffle", "split --parts a=1,b=1"] {
        let ran = run(&format!("sudoku {job} data/killer.txt"));
        assert!(ran.code > 0 && ran.stderr.contains("classic"), "{job}: {ran:?}");
    }
}

#[test]
fn a_picture_names_what_it_does_not_draw() {
    let ran = pipe(
        "sudoku show --format svg",
        ".AntiKnight.Cage~17~R1C1~R1C2.Sum~5~R5C5~R7C7.Renban~R9C1~R9C2",
    );
    for part in [">17<", ">renban line<", ">Not drawn: anti-knight,<", ">sum<"] {
        assert!(ran.stdout.contains(part), "no {part} in {ran:?}");
    }
}

#[test]
fn a_race_checks_a_peer_by_each_puzzles_own_rules() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("peer.sh");
    let race = |peer: String| {
        std::fs::write(&script, peer).unwrap();
        let arguments = [
            "compare",
            "sudoku",
            "data/killer.txt",
            "--repeats",
            "1",
            "--peer",
            &format!("peer=sh {}", script.display()),
        ];
        let output =
            std::process::Command::new(crate::common::BINARY).args(arguments).output().unwrap();
        (
            output.status.code(),
            String::from_utf8_lossy(&output.stdout).into_owned()
                + &String::from_utf8_lossy(&output.stderr),
        )
    };
    if cfg!(unix) {
        assert_eq!(race(format!("'{}' sudoku solve -q", crate::common::BINARY)).0, Some(0));
        let relabelled = race(format!("'{}' sudoku solve -q | tr 12 21", crate::common::BINARY));
        assert!(relabelled.1.contains("breaks another rule"), "{relabelled:?}");
    }
}
