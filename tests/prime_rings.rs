//! `prime find`, pictures, and long counts of rings, through the command.

use crate::common::{pipe, run, run_in};
use quick_xml::events::Event;

/// The texts of a well-formed picture, by the class of their group.
fn texts(svg: &str, class: &str) -> Vec<u32> {
    let (mut reader, mut is_inside, mut texts) =
        (quick_xml::Reader::from_str(svg), false, Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().as_ref() == b"g" => {
                let of_group = tag.try_get_attribute("class").unwrap();
                is_inside = of_group.is_some_and(|found| *found.value == *class.as_bytes());
            }
            Event::Text(text) if is_inside => texts.extend(text.decode().unwrap().parse::<u32>()),
            Event::Eof => return texts,
            _ => {}
        }
    }
}

fn numbers(text: &str) -> Vec<u32> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn a_seed_gives_one_filling_and_the_summary_names_it() {
    let drawn = run("prime find --shape 30x30");
    let seed = drawn.stderr.split("seed ").nth(1).unwrap().split(' ').next().unwrap();
    for options in ["-j 1", "-j 5 --isa portable --patience 1h"] {
        assert_eq!(
            run(&format!("prime find --shape 30x30 --seed {seed} {options}")).stdout,
            drawn.stdout
        );
    }
    assert_ne!(run("prime find --shape 30x30").stdout, drawn.stdout);
}

#[test]
fn check_accepts_what_find_writes_in_every_text_format() {
    for format in ["line", "grid", "csv", "jsonl"] {
        let board = "--shape 17x19 --fix r3c3=101";
        let found = run(&format!("prime find {board} --seed 1 --format {format}"));
        let checked = pipe(&format!("prime check {board}"), &found.stdout);
        assert_eq!((found.code, checked.code), (0, 0), "{checked:?}");
        assert!(checked.stderr.starts_with("1 filling"), "{checked:?}");
    }
    assert_eq!(run("prime find --shape 17x19 --format packed").bytes.len(), 2 * 17 * 19);
}

#[test]
fn without_a_filling_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    for (options, code, reason) in [
        ("--shape 1x24 --sums square", 1, "a complete search"),
        ("--shape ring:9999", 1, "round 9999 cells"),
        ("--shape 99x99 --fix r1c1=2", 1, "4901 even numbers, and there are 4900"),
        ("--shape 50x50 --fix r1c1=1 --fix r1c2=8", 1, "the sum 9"),
        ("--shape 50x50 --fix r1c1=1 --fix r9c9=8", 1, "r1c1=1 and r9c9=8 are out of step"),
        ("--shape 50x50 -n 100", 1, "2500 cells need 2500 numbers"),
        ("--shape 1x1000 --sums fibonacci", 1, "two others"),
        ("--shape 20x20 -n 65535 --sums square --patience 0.05", 2, "give more --patience"),
        ("--shape 256x256", 2, "up to 65535"),
        ("--patience -1", 2, "above 0"),
    ] {
        let ran = run_in(folder.path(), &format!("prime find {options} --format csv -o out"), "");
        assert!(ran.code == code && ran.stderr.contains(reason), "{options}: {ran:?}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{options}");
    }
}

#[test]
fn a_picture_shows_the_numbers_and_on_a_small_board_the_sums() {
    for (shape, links) in
        [("4x4", 24), ("ring:12", 12), ("1x40", 39), ("ring:100", 100), ("20x20", 0)]
    {
        let command = format!("prime find --shape {shape} --seed 2");
        let svg = run(&format!("{command} --format svg")).stdout;
        assert_eq!(texts(&svg, "cells"), numbers(&run(&command).stdout));
        let sums = texts(&svg, "sums");
        assert_eq!(sums.len(), links);
        assert!(sums.iter().all(|sum| (2..*sum).all(|divisor| sum % divisor != 0)));
    }
    let folder = tempfile::tempdir().unwrap();
    for command in ["prime list --skip 7 --limit 100", "prime sample -n 99 --count 6 --seed 1"] {
        assert_eq!(run_in(folder.path(), &format!("{command} -o a.svg"), "").code, 0);
        let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        assert_eq!(texts(&svg, "cells"), numbers(&run(command).stdout));
    }
    let endless = run("prime list -n 1000 --format svg");
    assert!(
        endless.code == 2 && endless.stdout.is_empty() && endless.stderr.contains("at most 100")
    );
}

#[test]
fn shards_of_a_ring_add_up() {
    let folder = tempfile::tempdir().unwrap();
    for part in 1..=3 {
        let command = format!("prime count --shape ring:32 --distinct --shard {part}/3 -o {part}");
        let ran = run_in(folder.path(), &command, "");
        assert!(ran.code == 0 && ran.stderr.contains("minors"), "{ran:?}");
    }
    assert_eq!(run_in(folder.path(), "merge 1 2 3", "").stdout, "4473312895229764\n");
}

/// The count is of OEIS A103839.
#[test]
fn a_skip_reaches_the_end_of_a_long_listing() {
    let last = run("prime list --shape 1x23 --skip 22850057799").stdout;
    assert!(last.starts_with("23 20 ") && last.lines().count() == 1, "{last}");
    assert_eq!(pipe("prime check --shape 1x23 --rank", last).stdout, "22850057799\n");
}
