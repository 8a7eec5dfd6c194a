use super::plain::{generated, lines, settings, shuffled, with};
use crate::common::{pipe, run_in, shared};

#[test]
fn forms_match_those_found_by_brute_force() {
    let Some(shared) = shared() else { return };
    let table = std::fs::read_to_string(shared.join("reference/minlex.tsv")).unwrap();
    let (puzzles, forms): (Vec<_>, Vec<_>) =
        table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).unzip();
    assert!(!forms.is_empty());
    assert_eq!(pipe("sudoku canon", lines(puzzles)).stdout, lines(forms));
}

#[test]
fn shuffled_copies_share_a_form_from_the_empty_grid_to_the_full() {
    let full = generated("--seed 1 --count 82 --clues 81");
    let thin = |(blanks, grid): (usize, &String)| {
        with(grid, &Vec::from_iter((0..blanks).map(|k| k * 31 % 81)), '.')
    };
    let grids: Vec<_> = full.iter().enumerate().map(thin).collect();
    let forms = pipe("sudoku canon", lines(&grids)).stdout;
    assert!(forms.starts_with("12345678945") && forms.ends_with(&lines([".".repeat(81)])));
    for (seed, setting) in (0..).step_by(100).zip(settings()) {
        let copies = lines((seed..).zip(&grids).map(|(seed, grid)| shuffled(grid, seed)));
        assert!(copies.lines().zip(forms.lines()).all(|(copy, form)| form <= copy));
        assert_eq!(pipe(&format!("sudoku canon {setting}"), copies).stdout, forms, "{setting}");
    }
}

#[test]
fn only_an_unreadable_record_is_a_fault() {
    let clash = with(&".".repeat(81), &[0, 1], '7');
    let text = lines([&clash, &clash[1..], &clash]);
    let (ran, solved) = (pipe("sudoku canon", &text), pipe("sudoku solve", &text));
    let form = with(&".".repeat(81), &[79, 80], '1');
    assert_eq!(ran.stdout, lines([&form, solved.stdout.lines().nth(1).unwrap(), &form]));
    assert!(ran.code == 1 && ran.stderr.starts_with("-:2: unreadable"), "{ran:?}");
    assert_eq!(pipe("sudoku canon", clash).code, 0);
}

#[test]
fn every_format_gives_the_same_forms_and_the_same_classes() {
    let Some(shared) = shared() else { return };
    let folder = shared.join("formats/ok");
    let forms = run_in(&folder, "sudoku canon line-dots.txt", "").stdout;
    assert_eq!(forms.lines().count(), 3);
    for entry in folder.read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert_eq!(run_in(&folder, &format!("sudoku canon {name}"), "").stdout, forms, "{name}");
        let distinct = run_in(&folder, &format!("sudoku dedupe {name} {name}"), "");
        assert_eq!(pipe("sudoku canon", distinct.bytes).stdout, forms, "{name}");
    }
}

#[test]
fn small_sizes_have_forms_and_classes_and_other_sizes_are_faults() {
    for (size, classes) in [(4, 2), (6, 49)] {
        let full = lines(generated(&format!("--seed 1 --count 3 --size {size}")));
        let copies = pipe("sudoku shuffle --copies 9 --seed 1", &full).stdout;
        let forms = pipe("sudoku canon", &full).stdout;
        let expected = lines(forms.lines().flat_map(|form| [form; 9]));
        assert_eq!(pipe("sudoku canon", &copies).stdout, expected);
        let many = lines(generated(&format!("--seed 1 --count 100 --size {size}")));
        let kept = |by| pipe(&format!("sudoku dedupe --by {by}"), &many).stdout.lines().count();
        assert!((2..=classes).contains(&kept("solution")) && kept("puzzle") > classes);
    }
    let ran = pipe("sudoku canon", ".".repeat(256));
    assert!(ran.code == 2 && ran.stderr.contains("each of its puzzles is 16×16"), "{ran:?}");
}
