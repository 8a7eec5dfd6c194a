//! Other sizes, variants and pencil marks, and `gridmill sudoku show`, through the real binary.

use std::fs;

use crate::common::{pipe, run, run_in, shared};

const UNIQUE: &str = ".2.....1..4.3...";
const TWO: &str = "1..4.4..2..3.3..";
const JIGSAW: &str = "AAABBAABBCDDBCCDDECCDEEEE";
const NINE: &str =
    "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9";

/// A 4×4 record of each verdict.
fn mixed() -> String {
    format!("{UNIQUE}\n{TWO}\n.2341...........\n4..4............\n{}\n", &UNIQUE[1..])
}

fn empty(side: usize) -> String {
    ".".repeat(side * side) + "\n"
}

fn output(args: &str, input: impl AsRef<[u8]>) -> String {
    let ran = pipe(&format!("sudoku {args} -q"), input);
    assert_eq!(ran.code, 0, "{args}: {ran:?}");
    ran.stdout
}

/// Whether `solution` keeps the clues and has no symbol twice in a row, a column or a square box.
fn completes(solution: &[&str], puzzle: &[&str]) -> bool {
    let (n, k) = (puzzle.len().isqrt(), puzzle.len().isqrt().isqrt());
    let meet = |a: usize, b: usize| {
        a / n == b / n || a % n == b % n || (a / n / k, a % n / k) == (b / n / k, b % n / k)
    };
    let symbols: std::collections::HashSet<_> = solution.iter().collect();
    (solution.len(), symbols.len()) == (puzzle.len(), n)
        && puzzle.iter().zip(solution).all(|(clue, cell)| *clue == "." || clue == cell)
        && (0..n * n).all(|a| (0..a).all(|b| solution[a] != solution[b] || !meet(a, b)))
}

fn cells(line: &str) -> Vec<&str> {
    let words: Vec<_> = line.trim_end_matches(" several").split_whitespace().collect();
    if words.len() > 1 { words } else { words[0].matches(|_| true).collect() }
}

#[test]
fn a_small_file_gets_the_five_verdicts_in_every_format() {
    let ran = pipe("sudoku solve", mixed());
    let lines: Vec<_> = ran.stdout.lines().collect();
    let clash = "invalid: 4 twice in row 1, at r1c1 and r1c4";
    assert_eq!(lines[..4], ["1234432121433412", "1234341221434321 several", "none", clash]);
    assert!(lines[4].starts_with("unreadable: line 5") && ran.code == 1, "{ran:?}");
    let row = |format: &str, nth| {
        let text = pipe(&format!("sudoku solve --format {format}"), mixed()).stdout;
        text.lines().nth(nth).unwrap().to_owned()
    };
    assert_eq!(row("csv", 1), format!("-,1,,{UNIQUE},1234432121433412,unique"));
    assert_eq!(row("golf", 3), "0234100000000000,none");
    assert!(row("jsonl", 4).ends_with(r#""puzzle":null,"solution":null,"verdict":"unreadable"}"#));
    let ruled = "1 2 | 3 4\n4 3 | 2 1\n----+----\n2 1 | 4 3\n3 4 | 1 2\n\n";
    assert_eq!(output("solve --format grid", UNIQUE), ruled);
    assert!(pipe("sudoku count", mixed()).stdout.starts_with("1\n2\n0\n0\nunreadable: "));
    assert_eq!(output("count --format tdoku", UNIQUE), format!("{UNIQUE}:1:1234432121433412\n"));
}

#[test]
fn solutions_keep_the_symbols_and_separators() {
    assert_eq!(output("solve", ".B.....A..D.C..."), "ABCDDCBABADCCDAB\n");
    assert_eq!(output("solve --symbols 0-3", ".1.....0..3.2..."), "0123321010322301\n");
    let numbers =
        output("generate --seed 1 --symbols 1-12", "").replace('.', "0").replace(' ', ",");
    let solution = output("solve", &numbers);
    assert_eq!(solution.split(',').count(), 144, "{solution}");
    assert!(
        output("solve --format csv", &numbers)
            .ends_with(&format!(",\"{}\",unique\n", solution.trim()))
    );
}

#[test]
fn every_format_reads_back_at_every_size() {
    for options in [
        "--size 4",
        "--size 6",
        "--size 10",
        "--symbols A-L",
        "--symbols 1-16 --clues 150",
        "--size 20",
    ] {
        let made = output(&format!("generate --seed 3 --count 2 {options}"), "");
        let solved = output("solve", &made);
        assert!(!solved.contains("several"), "{options}");
        for command in [
            "show",
            "show --format line",
            "solve --format csv",
            "solve --format jsonl",
            "solve --format grid",
        ] {
            assert_eq!(output("solve", output(command, &made)), solved, "{options}: {command}");
        }
    }
}

/// With the rows as its regions, a grid is a Latin square.
#[test]
fn empty_grids_have_the_published_counts() {
    let rows: String = ["A", "B", "C", "D", "E"].map(|label| label.repeat(5)).concat();
    assert_eq!(output("count --limit none", empty(4)), "288\n");
    assert_eq!(output("count --limit none", empty(6)), "28200960\n");
    assert_eq!(output("count --limit none --box 3x2", empty(6)), "28200960\n");
    assert_eq!(output(&format!("count --limit none --regions {rows}"), empty(5)), "161280\n");
    assert_eq!(output("count", empty(25)), "1000000+\n");
}

#[test]
fn a_listing_is_whole_and_in_order_on_any_threads() {
    let puzzle = format!("{:.<36}", "12345645");
    let listed = output("list -j 1", &puzzle);
    let lines: Vec<_> = listed.lines().collect();
    assert!(lines.is_sorted_by(|a, b| a < b));
    // One in 720 grids has this first row, and one in 6 of those goes on with 4 and 5.
    assert_eq!(lines.len(), 28_200_960 / 720 / 6);
    assert_eq!(output("list -j 3", &puzzle), listed);
    assert_eq!(output("count", &puzzle), format!("{}\n", lines.len()));
    assert_eq!(output("solve", &puzzle), format!("{} several\n", lines[0]));
    assert_eq!(output("list --limit 3", &puzzle).lines().collect::<Vec<_>>(), lines[..3]);
    assert!(output("list --limit 1", empty(16)).starts_with("123456789ABCDEFG56781234DEFG9ABC"));
}

#[test]
fn generated_puzzles_are_unique_and_minimal_under_their_rules() {
    let jigsaw = format!("--regions {JIGSAW}");
    for rules in
        ["--size 4", "--box 3x2", "--size 8 --variant diagonal", "--variant windoku", &jigsaw]
    {
        let generate = format!("generate --seed 5 --count 12 --format csv {rules}");
        let made = output(&format!("{generate} -j 1"), "");
        assert_eq!(output(&format!("{generate} -j 3"), ""), made, "{rules}");
        assert_eq!(output(&format!("check --minimal {rules}"), &made), "", "{rules}");
        assert_eq!(output(&format!("count {rules}"), &made), "1\n".repeat(12), "{rules}");
    }
    for puzzle in
        output("generate --seed 5 --count 5 --size 6 --symmetry rotate180 --clues 14..16", "")
            .lines()
    {
        let clues: Vec<_> = puzzle.bytes().map(|cell| cell != b'.').collect();
        assert!(clues.iter().eq(clues.iter().rev()), "{puzzle}");
        assert!((14..=16).contains(&clues.iter().filter(|&&clue| clue).count()), "{puzzle}");
    }
}

#[test]
fn check_names_what_is_wrong_at_any_size() {
    let table = format!(
        "puzzle,solution\n{UNIQUE},1234432121433421\n12.....1..4.3...,1234432121433412\n{TWO},1234341221434312\n"
    );
    let expected = "-:2: wrong solution: r4c3 is 2, but must be 1\n\
        -:3: not minimal: the 1 at r1c1 can go\n\
        -:4: several solutions; a clue may be missing\n\
        -:4: wrong solution: r4c3 is 1, and so is r2c3\n";
    assert_eq!(pipe("sudoku check --minimal", table).stdout, expected);
}

#[test]
fn clashes_name_the_variants_units() {
    let solve = |args: &str, puzzle: String| pipe(&format!("sudoku solve {args}"), puzzle).stdout;
    let diagonal = solve("--variant diagonal", format!("5{}5", ".".repeat(79)));
    assert_eq!(diagonal, "invalid: 5 twice in diagonal 1, at r1c1 and r9c9\n");
    let window = solve("--variant windoku", format!("{:.<30}7{:.<50}", "..........7", ""));
    assert_eq!(window, "invalid: 7 twice in window 1, at r2c2 and r4c4\n");
    let region = solve(&format!("--regions {JIGSAW}"), format!("{:.<25}", "..5..5"));
    assert_eq!(region, "invalid: 5 twice in region 1, at r1c3 and r2c1\n");
}

#[test]
fn pencil_marks_are_solved_counted_and_shown() {
    let cell = |clue: char| {
        "123456789".chars().map(move |digit| if clue == '.' || clue == digit { digit } else { '.' })
    };
    let marks: String = NINE.chars().flat_map(cell).collect();
    assert_eq!(output("solve", &marks), output("solve", NINE));
    assert_eq!(output("show --format line", output("show", &marks)), format!("{marks}\n"));
    // The solution starts with a 9.
    let struck = format!("{}{}", "12345678.".repeat(3), &marks[27..]);
    assert_eq!(pipe("sudoku solve", &struck).stdout, "none\n");
    assert_eq!(output("count", format!("{marks}\n{struck}\n")), "1\n0\n");
    let open = "123456789".repeat(81);
    assert_eq!(output("solve", &open), output("solve", empty(9)));
    assert_eq!(output("list --limit 500", &open), output("list --limit 500", empty(9)));
}

#[test]
fn what_makes_no_sense_is_refused() {
    for (args, input, cause) in [
        ("canon --size 8", empty(8), "only 4×4, 6×6 and 9×9"),
        ("dedupe --variant diagonal", NINE.to_owned(), "only on classic sudoku"),
        ("euler", "123456789".repeat(81), "pencil marks"),
        ("solve --method naive", empty(4), "drop --method"),
        ("solve --variant windoku", empty(6), "square boxes"),
        ("solve --size 6 --box 2x2", empty(6), "--size is for 6×6, but --box is for 4×4"),
        ("solve --regions AAAAABBBCCCCDDDD", empty(4), "region \"A\" has 5 cells"),
        ("solve --symbols ABCA", empty(4), "'A' twice"),
        ("generate --size 7", String::new(), "give its --regions"),
        ("generate --size 26", String::new(), "4 to 25"),
        ("generate --size 6 --needs singles", String::new(), "only classic 9×9"),
        ("generate --size 4 --clues 3", String::new(), "under 4 clues"),
        ("generate --size 16 --clues ..40", String::new(), "cannot reach 40 clues"),
        ("generate --size 6 --clues 37", String::new(), "36 cells"),
        ("generate --size 4 --symmetry mirror --clues 7", String::new(), "in pairs"),
        (
            "generate --regions AABBABBCADCCDDDC --variant diagonal",
            String::new(),
            "no grid follows",
        ),
        ("show --format svg", mixed(), "use --format html"),
        ("show --per-page 2", mixed(), "use --format html"),
    ] {
        let ran = pipe(&format!("sudoku {args}"), input);
        assert!(
            ran.code == 2 && ran.stdout.is_empty() && ran.stderr.contains(cause),
            "{args}: {ran:?}"
        );
    }
}

#[test]
fn shards_merge_into_the_whole_and_know_their_rules() {
    let folder = tempfile::tempdir().unwrap();
    let in_folder = |args: &str| run_in(folder.path(), args, "");
    let puzzles = output("generate --seed 2 --count 50 --size 6 --variant diagonal", "");
    fs::write(folder.path().join("six.txt"), puzzles).unwrap();
    let solve = "sudoku solve six.txt --format csv";
    for part in 1..=3 {
        assert_eq!(
            in_folder(&format!("{solve} --variant diagonal --shard {part}/3 -o {part}.csv")).code,
            0
        );
    }
    let whole = in_folder(&format!("{solve} --variant diagonal")).stdout;
    assert_eq!(in_folder("merge 1.csv 2.csv 3.csv").stdout, whole);
    assert_eq!(in_folder(&format!("{solve} --shard 3/3 -o other.csv")).code, 0);
    let mixed = in_folder("merge 1.csv 2.csv other.csv");
    assert!(mixed.code == 2 && mixed.stderr.contains("--variant"), "{mixed:?}");
}

#[test]
fn every_public_file_is_solved_with_no_flag() {
    let Some(shared) = shared() else { return };
    let files = fs::read_dir(shared.join("sizes")).unwrap().map(|entry| entry.unwrap().path());
    for path in
        files.chain([shared.join("corpora/16x16.txt")]).filter(|path| !path.ends_with("SOURCES.md"))
    {
        let mut text = fs::read_to_string(&path).unwrap();
        // The smallest solutions of all hundred take too long for a test.
        if path.ends_with("acs-25x25-45.txt") {
            text.truncate(3 * 626);
        }
        let (puzzles, solved) = (output("show --format line", &text), output("solve", &text));
        assert_eq!(puzzles.lines().count(), solved.lines().count(), "{path:?}");
        for (puzzle, solution) in puzzles.lines().map(cells).zip(solved.lines().map(cells)) {
            if puzzle.len() == 729 {
                assert!(puzzle.chunks(9).zip(&solution).all(|(marks, cell)| marks.contains(cell)));
                assert!(completes(&solution, &["."; 81]), "{path:?}");
            } else {
                assert!(completes(&solution, &puzzle), "{path:?}");
            }
        }
        let is_unique =
            ["top44.txt", "sukaku-51.txt", "16x16.txt"].iter().any(|name| path.ends_with(name));
        assert!(!(is_unique && solved.contains("several")), "{path:?}");
    }
}

#[test]
fn show_prints_what_was_read_and_solves_only_if_asked() {
    let shown = pipe("sudoku show --format line", mixed());
    assert!(shown.stdout.starts_with(&mixed()[..4 * 17]) && shown.code == 1, "{shown:?}");
    assert!(shown.stdout.lines().nth(4).unwrap().starts_with("unreadable: line 5"));
    assert_eq!(
        output("show", "4..4............"),
        "4 . | . 4\n. . | . .\n----+----\n. . | . .\n. . | . .\n\n"
    );
    assert_eq!(
        output("show --format line --solutions", TWO),
        format!("{TWO},1234341221434321 several\n")
    );
    assert_eq!(pipe("sudoku show --solutions", "4..4............").code, 1);
}

/// The text of each element called `name`. It panics unless the markup is well formed.
fn texts(markup: &str, name: &str) -> Vec<String> {
    use quick_xml::events::Event;
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(markup), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().as_ref() == name.as_bytes() => {
                let text = reader.read_text(tag.name()).unwrap();
                texts.push(quick_xml::escape::unescape(&text).unwrap().into_owned());
            }
            Event::Eof => return texts,
            _ => {}
        }
    }
}

#[test]
fn pictures_and_booklets_hold_every_clue_and_keep_names_as_text() {
    const NAME: &str = "</title><script>&x";
    let table = format!("name,puzzle\n{NAME},{UNIQUE}\n");
    let svg = output("show --format svg --solutions", &table);
    assert_eq!(
        (texts(&svg, "title"), texts(&svg, "text").concat()),
        (vec![NAME.to_owned()], "21432143134432213412".to_owned())
    );

    let html = output("show --format html --solutions --title <i>", &table)
        .replace("utf-8\">", "utf-8\"/>");
    assert!(!html.contains("<script") && !html.contains("<i>"), "{html}");
    assert_eq!(texts(&html, "h1"), ["<i>", "<i>: solutions"]);
    assert_eq!(texts(&html, "span")[0], NAME);

    let fifty = run("sudoku show data/fifty.txt --format html --solutions --per-page 6").stdout;
    assert_eq!(
        (fifty.matches("<figure>").count(), fifty.matches("</section>").count()),
        (100, 9 + 5)
    );
}
