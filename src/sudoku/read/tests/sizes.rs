//! Other sizes, other symbols, and pencil marks.

use super::*;
use crate::sudoku::size::Size;
use crate::sudoku::symbols::Symbols;

/// A puzzle with half of its cells given, and its solution.
pub(super) fn puzzle(size: Size, random: &mut Random) -> [Vec<u8>; 2] {
    let (side, (rows, columns)) = (size.side(), size.boxes().unwrap());
    let shift = random.below(side);
    let value = |at: usize| (at / side % rows * columns + at / side / rows + at + shift) % side + 1;
    let solution: Vec<_> = (0..side * side).map(|at| value(at) as u8).collect();
    // The first row shows every symbol.
    let clue = |(at, &value)| if at < side || random.below(2) == 0 { value } else { 0 };
    [solution.iter().enumerate().map(clue).collect(), solution]
}

/// Three puzzles in each family, with their cells written by `cell`.
fn files(
    puzzles: &[[Vec<u8>; 2]],
    side: usize,
    cell: &dyn Fn(u8) -> String,
    gap: &str,
) -> Vec<String> {
    let join =
        |cells: &[u8], gap: &str| cells.iter().map(|&v| cell(v)).collect::<Vec<_>>().join(gap);
    let rows = |cells: &[u8], gap: &str, end: &str| {
        cells.chunks(side).map(|row| join(row, gap)).collect::<Vec<_>>().join(end)
    };
    let each = |record: &dyn Fn(&[u8], &[u8]) -> String| -> String {
        puzzles.iter().map(|[puzzle, solution]| record(puzzle, solution) + "\n").collect()
    };
    let names: Vec<_> = (0..side * side).map(|at| format!("c{at}")).collect();
    let lists = each(&|p, _| format!("[[\"{}\"]],", rows(p, "\",\"", "\"],[\"")));
    vec![
        each(&|p, _| join(p, gap)),
        "# A set\n3\n".to_owned() + &each(&|p, _| join(p, " ")),
        "id,puzzle,solution\n".to_owned()
            + &each(&|p, s| format!("7,{},{}", join(p, gap), join(s, gap))),
        each(&|p, s| format!("{},{}", join(p, " "), join(s, " "))),
        names.join(",") + "\n" + &each(&|p, _| join(p, ",")),
        each(&|p, _| rows(p, gap, "\n") + "\n"),
        each(&|p, _| format!("Grid\n{}", rows(p, "\t", "\n"))),
        each(&|p, s| format!("Puzzle: {}\nSolution: {}", join(p, gap), join(s, gap))),
        each(&|p, _| format!("{{\"id\": 1, \"puzzle\": \"{}\"}}", join(p, gap))),
        format!("[{}]", lists.trim_end().trim_end_matches(',')),
    ]
}

#[test]
fn every_size_and_spelling_is_found_in_every_family() {
    let (mut random, mut failures) = (Random::new(20), Vec::new());
    for side in [4, 6, 8, 10, 12, 16, 21, 25] {
        let size = Size::new(side).unwrap();
        let puzzles: Vec<_> = (0..3).map(|_| puzzle(size, &mut random)).collect();
        let range = |first: usize| format!("{first}-{}", side + first - 1);
        let some = |all: &str| all[..side].to_owned();
        let spellings = [
            (some("123456789ABCDEFGHIJKLMNOP"), "."),
            (some("123456789abcdefghijklmnop"), "0"),
            (some("0123456789ABCDEFGHIJKLMNO"), "."),
            (some("ABCDEFGHIJKLMNOPQRSTUVWXY"), "."),
            (range(1), if side == 16 { ".." } else { "0" }),
            (range(1), "-1"),
        ];
        // The common sizes get every spelling.
        let step = if [4, 16].contains(&side) { 1 } else { 2 };
        for (symbols, blank) in
            spellings.iter().take(if side > 9 { 6 } else { 4 }).skip(side / 2 % step).step_by(step)
        {
            let gap = if symbols.contains('-') { " " } else { "" };
            let symbols: Symbols = symbols.parse().unwrap();
            let cell = |value| if value == 0 { (*blank).into() } else { symbols.text_of(value) };
            for text in files(&puzzles, side, &cell, gap) {
                let outcome = read(&*text);
                let is_solved = |(own, [_, all]): (&Solution, &[Vec<u8>; 2])| {
                    *own == Solution::Cells(all.clone())
                };
                if !outcome.cells.iter().eq(puzzles.iter().map(|[puzzle, _]| puzzle))
                    || !outcome.notation.eq_ignore_ascii_case(&format!("{size} {symbols}"))
                    || outcome.file_fault.is_some()
                    || text.contains("olution")
                        && !outcome.solutions.iter().zip(&puzzles).all(is_solved)
                {
                    let (notation, error, start) =
                        (outcome.notation, outcome.error, &text[..text.len().min(70)]);
                    failures.push(format!("{size} {symbols} as {notation} {error:?}: {start:?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn bare_lines_have_one_size() {
    let nine = Random::new(21).puzzle().0;
    let outcome = read(format!("1..4.4..2..3.3..\n{nine}\n.2.....1..4.3...\n"));
    let readable: Vec<_> = outcome.records.iter().map(Result::is_ok).collect();
    assert_eq!((readable, &*outcome.notation), (vec![false, true, false], "9×9 123456789"));
    let outcome = read("1..4.4..2..3.3..\n.2.....1..4.3..\n.2.....1..4.3...\n");
    assert_eq!(outcome.records[1], Err("line 2 has 15 cells; this 4×4 sudoku has 16".into()));
    // Sixteen lines of sixteen cells.
    assert_eq!(read("1..4.4..2..3.3..\n".repeat(16)).records.len(), 16);
    assert_eq!(read("................\n".repeat(16)).records.len(), 1);
}

#[test]
fn a_number_above_one_grid_is_its_size() {
    for (top, is_size) in [(4, true), (2, true), (3, false)] {
        assert_eq!(read(format!("{top}\n1..4\n.4..\n2..3\n.3..\n")).file_fault.is_none(), is_size);
    }
}

#[test]
fn a_zero_that_could_be_either_needs_the_symbols() {
    let size = Size::new(16).unwrap();
    let [_, solution] = puzzle(size, &mut Random::new(22));
    let from_zero: Symbols = "0-9A-F".parse().unwrap();
    let text: Vec<_> = solution.iter().map(|&value| from_zero.bytes_of(value)[0]).collect();
    assert!(read(&*text).error.unwrap().contains("`symbols`"));
    let with = |symbols| read_input(Input::bytes("test", text.clone()).with_symbols(symbols)).cells;
    assert_eq!(with(from_zero), [&*solution]);
    assert_eq!(
        with(Symbols::usual(size)),
        [solution.iter().map(|value| value - 1).collect::<Vec<_>>()]
    );
}

#[test]
fn pencil_marks_are_read_as_places_or_as_lists() {
    let mut random = Random::new(23);
    let solution = random.puzzle().1;
    let marks: Vec<_> = solution
        .0
        .iter()
        .map(|digit| 1 << (digit - 1) | (random.below(512) & random.below(512)) as u32)
        .collect();
    let places = |marks: &u32| -> String {
        (0..9).map(|bit| if marks >> bit & 1 == 1 { char::from(b'1' + bit) } else { '.' }).collect()
    };
    let line: String = marks.iter().map(places).collect();
    let list = |marks| format!("{:10}", places(marks).replace('.', ""));
    let rows =
        marks.chunks(9).map(|row| format!("| {}|\n", row.iter().map(list).collect::<String>()));
    let ruler = ".------------.------------.\n";
    for text in [
        format!("{line}\n"),
        format!("id,puzzle\n1,{line}\n"),
        format!("{ruler}{}{ruler}", rows.collect::<String>()),
    ] {
        let outcome = read(&*text);
        assert_eq!((&*outcome.notation, &outcome.marks), ("9×9 123456789 marks", &marks), "{text}");
    }
    // Places leave no doubt, however few cells have a list.
    let few = format!("12.45..89{}", "123456789".repeat(80));
    assert_eq!(read(few).marks[..2], [0b110011011, 511]);
    // Nine puzzles that have run together, and a block with one typing error.
    assert!(read(solution.to_string().repeat(9)).error.is_some());
    assert!(
        read(format!("37{}\n{}", " .".repeat(8), ". . . . . . . . .\n".repeat(8))).error.is_some()
    );
}
