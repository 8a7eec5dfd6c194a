use std::collections::HashSet;

use gridmill::Runner;
use gridmill::sudoku::{Grid, Shuffler};

use super::plain::{generated, lines, settings, with};
use crate::common::pipe;

#[test]
fn copies_are_equivalent_and_keep_their_solutions_in_step() {
    let table = generated("--seed 1 --count 20 --format csv");
    let ran = pipe("sudoku shuffle --copies 30 --seed 1", lines(&table));
    assert!(ran.code == 0 && ran.stderr.contains("600 copies, seed 1"), "{}", ran.stderr);
    assert_eq!(ran.stdout.lines().collect::<HashSet<_>>().len(), 600);
    assert!(pipe("sudoku check", &ran.stdout).stderr.contains("0 of 600 solutions wrong"));
    let forms = pipe("sudoku canon", lines(&table)).stdout;
    let expected = lines(forms.lines().flat_map(|form| [form; 30]));
    assert_eq!(pipe("sudoku canon", &ran.stdout).stdout, expected);
}

#[test]
fn the_copies_depend_on_the_seed_and_on_their_place_alone() {
    let puzzles = generated("--seed 1 --count 900");
    let grids: Vec<Grid> = puzzles.iter().map(|line| line.parse().unwrap()).collect();
    let expected = lines(Shuffler::new(5).with_copies(7).shuffle(&Runner::new(), &grids).unwrap());
    let as_json = lines(puzzles.iter().map(|puzzle| format!("{{\"puzzle\": \"{puzzle}\"}}")));
    for (setting, input) in settings().zip([lines(&puzzles), as_json].iter().cycle()) {
        let ran = pipe(&format!("sudoku shuffle --copies 7 --seed 5 {setting}"), input);
        assert!(ran.stdout == expected, "{setting}");
    }
    assert_ne!(pipe("sudoku shuffle --copies 7 --seed 6", lines(&puzzles)).stdout, expected);
}

#[test]
fn every_cell_digit_and_direction_is_as_likely() {
    let pair: Grid = with(&with(&".".repeat(81), &[0], '1'), &[1], '1').parse().unwrap();
    let copies = Shuffler::new(1).with_copies(81_000).shuffle(&Runner::new(), &[pair]).unwrap();
    let (mut cells, mut digits, mut across) = ([0; 81], [0; 9], 0);
    for copy in copies {
        let clues = Vec::from_iter((0..81).filter(|&cell| copy.cells()[cell] != 0));
        clues.iter().for_each(|&cell| cells[cell] += 1);
        digits[usize::from(copy.cells()[clues[0]]) - 1] += 1;
        across += i32::from(clues[0] / 9 == clues[1] / 9);
    }
    let is_near = |count: i32, mean: i32| (count - mean).abs() < 5 * mean.isqrt();
    assert!(cells.iter().all(|&count| is_near(count, 2000)), "{cells:?}");
    assert!(digits.iter().all(|&count| is_near(count, 9000)), "{digits:?}");
    assert!(is_near(across, 40_500), "{across}");
}

#[test]
fn a_faulty_record_keeps_its_lines() {
    let good = &generated("--seed 1")[0];
    let table = format!("puzzle,solution\n{good},\n{},\n{good},{}\n", &good[1..], "1".repeat(80));
    let ran = pipe("sudoku shuffle --copies 2", table);
    let starts = Vec::from_iter(ran.stdout.lines().map(|line| line.starts_with("unreadable")));
    assert_eq!((ran.code, starts), (1, vec![false, false, true, true, false, false]));
    assert!(ran.stderr.contains("-:4: the solution"), "{}", ran.stderr);
    assert!(pipe("sudoku shuffle --copies 0", good).stderr.contains("give --copies 1 to"));
}

#[test]
fn a_prediction_never_becomes_a_solution() {
    let (puzzle, guess) = (&generated("--seed 1")[0], &generated("--seed 2 --clues 81")[0]);
    let table = format!("puzzle,prediction\n{puzzle},{guess}\n");
    assert_eq!(pipe("sudoku shuffle", &table).stdout.len(), 82);
    for job in ["shuffle", "show"] {
        let row = pipe(&format!("sudoku {job} --format jsonl"), &table).stdout;
        assert!(row.contains(r#""solution":null"#), "{job}: {row}");
    }
}

/// `compare --shuffle SEED` promises the same race in every version.
#[test]
fn mixing_gives_what_it_always_gave() {
    let puzzles = generated("--seed 1 --count 3");
    let mut grids: Vec<Grid> = puzzles.iter().map(|line| line.parse().unwrap()).collect();
    Shuffler::new(1).mix(&mut grids);
    let released =
        "6.3.1..4.......91374......8....78....6.......2..3..7..8..2...9...6.......1...4..2";
    assert_eq!(grids[2].to_string(), released);
}

#[test]
fn every_classic_size_keeps_its_boxes_and_its_solutions() {
    for kind in ["--size 4", "--size 6", "--box 3x2", "--size 12 --symbols 1-12 "] {
        let clues = if kind.contains("12") { "--clues 100" } else { "" };
        let table = lines(generated(&format!("--seed 1 --count 2 --format csv {clues} {kind}")));
        let copies = pipe(&format!("sudoku shuffle --copies 20 --seed 1 {kind}"), table).stdout;
        assert!(copies.lines().collect::<HashSet<_>>().len() > 35, "{kind}");
        let audit = pipe(&format!("sudoku check {kind}"), copies).stderr;
        assert!(audit.contains("40 unique; 0 of 40 solutions wrong"), "{kind}: {audit}");
    }
}

#[test]
fn puzzles_get_the_copies_that_their_lines_do() {
    for size in [6, 9] {
        let texts = generated(&format!("--seed 1 --count 3 --size {size}"));
        let puzzles = Vec::from_iter(texts.iter().map(|text| text.parse().unwrap()));
        let copies = Shuffler::new(2).with_copies(400).shuffle_puzzles(&Runner::new(), &puzzles);
        let printed = pipe("sudoku shuffle --copies 400 --seed 2", lines(texts)).stdout;
        assert!(printed == lines(copies.unwrap()), "{size}");
    }
}
