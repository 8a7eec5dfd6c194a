//! Small files, each of which could be misread.

use super::*;

pub(super) fn puzzles() -> Vec<(Grid, Grid)> {
    let mut puzzles = Random::new(8).puzzles(3);
    for (puzzle, solution) in &mut puzzles {
        (0..9).for_each(|row| puzzle.0[row * 10] = solution.0[row * 10]);
    }
    puzzles
}

/// Fills in `<p1>` (a puzzle with dots), `<z1>` (with zeros), `<s1>` (its solution), `<c1>` (the
/// puzzle cut short), `<b1>` (a block), `<t1>` and `<u1>` (its top four and lower five rows).
pub(super) fn fill(template: &str) -> String {
    let mut text = template.to_string();
    for ((puzzle, solution), number) in puzzles().iter().zip(1..) {
        let line = puzzle.to_string();
        let rows: Vec<_> = (0..9).map(|row| &line[row * 9..][..9]).collect();
        let values = [
            ('z', line.replace('.', "0")),
            ('s', solution.to_string()),
            ('c', line[..70].into()),
            ('b', rows.join("\n")),
            ('t', rows[..4].join("\n")),
            ('u', rows[4..].join("\n")),
            ('p', line.clone()),
        ];
        for (letter, value) in values {
            text = text.replace(&format!("<{letter}{number}>"), &value);
        }
    }
    text
}

/// `p1` or `s1` for each grid that was read, `?` for each unreadable record, `!` for an error and
/// `#` for a wrong count; then all the messages.
fn summary(outcome: &Outcome) -> (String, String) {
    let puzzles = puzzles();
    let label = |record: &Result<Grid, String>| {
        let Ok(grid) = record else { return "?".to_string() };
        let known = puzzles
            .iter()
            .zip(1..)
            .flat_map(|(pair, n)| [(pair.0, format!("p{n}")), (pair.1, format!("s{n}"))]);
        known
            .into_iter()
            .find(|(known, _)| known == grid)
            .map_or("other".into(), |(_, label)| label)
    };
    let mut labels: Vec<_> = outcome.records.iter().map(label).collect();
    labels.extend(outcome.file_fault.as_ref().map(|_| "#".into()));
    labels.extend(outcome.error.as_ref().map(|_| "!".into()));
    let causes = outcome.records.iter().filter_map(|record| record.clone().err());
    let messages: Vec<_> =
        causes.chain(outcome.file_fault.clone()).chain(outcome.error.clone()).collect();
    (labels.join(" "), messages.join("\n"))
}

/// Each record's solution, or else its prediction.
pub(super) fn answers(outcome: &Outcome) -> Vec<Solution> {
    let pairs = outcome.solutions.iter().zip(&outcome.predictions);
    pairs.map(|(own, other)| if *own == Solution::Absent { other } else { own }.clone()).collect()
}

/// Each case is a template, its [`summary`], and a part of its messages.
#[track_caller]
pub(super) fn check_with(hint: impl Fn(Input) -> Input, cases: &[(&str, &str, &str)]) {
    let failures = cases.iter().filter_map(|&(template, expected, message)| {
        let (found, messages) =
            summary(&read_input(hint(Input::bytes("test", fill(template).into_bytes()))));
        (found != expected || !messages.contains(message))
            .then(|| format!("{template:?} gave {found}: {messages}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[track_caller]
pub(super) fn check(cases: &[(&str, &str, &str)]) {
    check_with(|input| input, cases);
}

#[test]
fn lines() {
    check(&[
        ("<c1>\n<p2>", "? p2", "line 1 has 70 cells"),
        ("..4.1..7...2..8 rated very hard\n<p2> rated easy", "? p2", "line 1"),
        ("ooo4oo1oo7ooo2ooo8ooo5oo\n<p2>", "? p2", "line 1"),
        ("no1\nno2 <p2>", "? p2", "line 1"),
        ("Puzzles 1..50, 20210301, v1.2.3\nno1 <p1>", "p1", ""),
        (&format!("hard {}\n<p2>", fill("<p1>").replace('.', " ")), "? p2", "line 1"),
        ("https://example.org/?<p1>\nhttps://example.org/?<c2>..........", "p1 ?", "80 cells"),
        (",<s1>\n,<s2>\n<p3>,<s3>", "? ? p3", "no puzzle beside it"),
        ("4.30020900500900E+078,<s1>\n4.3E78,<s2>", "!", "spreadsheet"),
        ("4e50c1 <s1>", "s1", ""),
        ("..4.1\n<p2>", "? p2", "line 1 has 5 cells"),
        ("<p1>\n<p2>.\n<p3>", "p1 ? p3", "line 2 has 82 cells"),
        ("<p1>\n<p2><p3>", "p1 ?", "162 cells"),
        ("a <p1>\nb <p2> c <p3>\nd <p1>", "p1 ? p1", "more than one puzzle"),
        (
            "none\n<s2> several\ninvalid: 4 twice\nunreadable: line 4\n<s3>",
            "? s2 ? ? s3",
            "\"none\"",
        ),
        ("Puzzle has no solution.\n<s2>", "? s2", ""),
        ("3\n,unreadable\n<z2>,none\n<z3>,<s3>", "? p2 p3", ""),
        ("<c1>:1:<s1>\n<p2>:1:<s2>\n<p3>:826", "? p2 p3", "70 cells"),
        ("<p1>,<s1>\n,<s2>\n<p3>,<s3>", "p1 ? p3", "no puzzle beside it"),
        ("4.3E+80 <s1>\n<p2>", "? p2", "spreadsheet"),
        ("#NAME?\n<p2>\n#¡VALOR!", "? p2 ?", ""),
        ("#####\n#DIV/0!,<s1>\n<p2>,<s2>\n#####,<s3>", "? p2 ?", ""),
        ("# <p1>\n#<p2>\n<p3>\n----\n\u{1a}", "p3", ""),
        ("2021-03-01\n<p1>\n\u{feff}<p2>", "p1 p2", ""),
        ("Title\n<p1>\nlost\n<p2>", "p1 ? p2", "line 3"),
        ("5\n<p1>\n# note\n<c2>", "p1 ? #", "says 5 puzzles, but the file holds 2"),
        ("<p1>\n\x1b[2J", "p1 ?", "\\u{1b}"),
        ("<p1> <p2>\n<p2> <p3>", "!", "`column`"),
        ("[1] <p1>\n[2] <p2>", "p1 p2", ""),
        ("(draft\n<p1>\n<p2>", "p1 p2", ""),
        ("123e4567-1234-1234-1234-426614174000 <s1>", "s1", ""),
        ("version https://git-lfs.github.com/spec/v1\n", "!", "Git LFS"),
        ("PK\x03\x04<p1>", "!", "workbook"),
        ("# to do\n\n", "!", "no puzzle"),
    ]);
}

#[test]
fn text_around_lines_hides_no_puzzle() {
    let sparse = format!("hard {}", "1  2   3 ".repeat(9));
    check(&[
        ("```<p1>```\n[code]<p2>[/code]\n[code]x[/code]\n<p3>", "p1 p2 ? p3", ""),
        ("Time: 3 <p1>\nThere are two\n<p2>", "p1 ? p2", ""),
        (&format!("{sparse}\n<p2>"), "? p2", "line 1"),
        (&format!("set{}\n<p2>", " 12345".repeat(8)), "? p2", "line 1"),
        (&format!("<p1>\n{}", "-".repeat(81)), "p1 other", ""),
        ("<p1>\n#A!\n#Hard!\n###x,y\n<p2>", "p1 p2", ""),
        ("no7\nno2 <p2>", "? p2", "line 1"),
        ("decade\n00150974c6c3 <p1>", "p1", ""),
        ("My set 2.0\nhard <p1> x", "p1", ""),
        ("<p1>\nfull <s2>\n<p3>", "p1 s2 p3", ""),
        ("<p1> <s1>\n<p2> <p3>\n<p3> <s3>\n<p1> <s1>\n<p2> <s2>", "p1 ? p3 p1 p2", "more than one"),
        ("<!DOCTYPE html>\n<p1>", "!", "web page"),
        ("<HTML>\n<p1>", "!", "web page"),
        ("<!-- mine -->\n<p1>", "p1", ""),
    ]);
}

#[test]
fn tables() {
    check(&[
        ("puzzle,solution\n,<s1>\n<p2>,<s2>", "? p2", "line 2, column \"puzzle\", is empty"),
        ("puzzle,solution\n,<s1>\n,<s2>", "!", "is empty"),
        ("a,b\n3.91E+77,<s1>\n4.1E+79,<s2>", "!", "spreadsheet"),
        (&format!("a,b\n<z1>,<s1>\n{},<s2>", "10".repeat(39)), "p1 ?", "leading zeros"),
        (
            "id,puzzle,solution\n1,<p1>,<s1>\n<p2>,<s2>\n3,<s3>,\n4,<p1>,<s1>\n5,<p2>,<s2>",
            "p1 ? ? p1 p2",
            "lost a field",
        ),
        ("puzzle,note\n<p1>,a, b\n<p2>,easy<p3>,hard\n<p3>,c", "p1 ? p3", "3 fields"),
        ("note,puzzle\n\"a,<p1>\nb,<p2>\nc\",<p3>", "p1 p2 p3", ""),
        ("\"n\",\"puzzle\"\n\"1\",\"<c1>\n\"2\",\"<p2>\"", "? p2", ""),
        ("id,puzzle\n1,<p1>\n,\nid,puzzle\n2,<p2>", "p1 p2", ""),
        ("name,puzzle\n#1,<p1>\n#best,<p2>\n# old,<p3>", "p1 p2", ""),
        ("id,solution\n1,<s1>\n2,none", "s1 ?", ""),
        ("puzzle,solution\n<p1>,<s1>\n<p2>,<s2>\n<s3>,<p3>", "p1 p2 ?", "holds the solution"),
        (&format!("a,b\n{}<p2>,<s2>", ",<s1>\n".repeat(32)), &format!("{}?", "s1 ".repeat(32)), ""),
        ("puzzle,solution\n<p1>,<s1><p2>,<s2>\n<p3>,<s3>", "? p3", "3 fields"),
        ("name,puzzle\nsudoku,to do\nb,<p2>", "? p2", "line 2"),
        (&format!("id,puzzle\n{}2,<p2>", "1,\n".repeat(60)), &format!("{}p2", "? ".repeat(60)), ""),
        (
            &format!("quizzes,solutions\n800300209005009{0},864371259325849{0}", "0".repeat(66)),
            "!",
            "first 15",
        ),
        ("puzzle,solution\n<s1>,<p1>", "!", "`column`"),
        ("id,puzzle,other\n1,<p1>,<s1>\n2,<p2>,<s2>\n3,<s3>,<s3>", "p1 p2 s3", ""),
        ("puzzle\n<p1>\n<s2>\n<p3>\n<p1>", "p1 s2 p3 p1", ""),
        ("name,puzzle\na,<p1>\n#old one\nb,<p2>", "p1 p2", ""),
        ("left,right\n<p1>,<p2>", "!", "\"left\" and column \"right\""),
        (
            "file,line,name,puzzle,solution,verdict\n-,1,,,,unreadable\n-,2,,<p2>,<s2>,unique",
            "? p2",
            "",
        ),
        (&format!("1,{}", ["0"; 81].join(",")), "!", "82 fields"),
    ]);
}

#[test]
fn cells_are_put_where_the_header_says() {
    let puzzle = puzzles()[0].0;
    let mut by_name: Vec<usize> = (0..81).collect();
    by_name.sort_by_key(usize::to_string);
    let by_column: Vec<_> = (0..81).map(|at| at % 9 * 9 + at / 9).collect();
    let names: [fn(&usize) -> String; 2] =
        [|at| format!("c{at}"), |at| format!("r{}c{}", at / 9 + 1, at % 9 + 1)];
    for (order, name) in [by_name, by_column].iter().zip(names) {
        let header: Vec<_> = order.iter().map(name).collect();
        let row: Vec<_> = order.iter().map(|&at| puzzle.0[at].to_string()).collect();
        let outcome = read(format!("id,{}\n17,{}\n", header.join(","), row.join(",")));
        assert_eq!((outcome.records, outcome.error), (vec![Ok(puzzle)], None));
    }
}

#[test]
fn more_columns_of_cells_than_a_grid_has_need_the_first() {
    let (puzzle, solution) = puzzles()[0];
    let cells = |grid: Grid| grid.0.map(|cell| cell.to_string());
    let extra = format!("3,{},4", cells(puzzle).join(","));
    check_with(|input| input.with_column("2"), &[(&extra, "p1", "")]);
    let names: Vec<_> = (0..81).map(|at| format!("p{at},s{at}")).collect();
    let pairs = cells(puzzle).into_iter().zip(cells(solution)).map(|(p, s)| format!("{p},{s}"));
    let interleaved = format!("{}\n{}", names.join(","), Vec::from_iter(pairs).join(","));
    let indexed = format!(
        "Unnamed: 0,{}\n0,{}",
        Vec::from_iter((0..81).map(|at| format!("c{at}"))).join(","),
        cells(puzzle).join(",")
    );
    check(&[(&interleaved, "!", "side by side"), (&indexed, "p1", "")]);
}

#[test]
fn a_saved_game_gives_its_clues_and_not_the_moves() {
    let (puzzle, solution) = puzzles()[0];
    for (version, marks) in [(1, "1,2,"), (2, "6|"), (4, "0|12"), (5, "0|12|3")] {
        let cell = |(&clue, digit)| format!("{digit}|{marks}|{}|", u8::from(clue == 0));
        let cells: String = puzzle.0.iter().zip(solution.0).map(cell).collect();
        let game = |cells| format!("<game state='0' data='version: {version}&#10;{cells}'/>");
        let outcome =
            read(format!("<opensudoku>{}{}</opensudoku>", game(&*cells), game(&cells[2..])));
        assert_eq!(summary(&outcome).0, "p1 ?");
    }
}

#[test]
fn a_column_can_be_named_or_numbered() {
    let both = "Left,Right\n<p1>,<p2>\n<p3>,<p1>";
    check_with(
        |input| input.with_column("right"),
        &[
            (both, "p2 p1", ""),
            ("{\"left\":\"<p1>\",\"right\":\"<p2>\"}\n{\"left\":\"<p3>\"}", "p2 ?", ""),
            ("{\"left\":[\"<p1>\"],\"right\":[\"<p2>\"]}", "p2", ""),
            ("a,b\n<p1>,<p2>", "!", "no column \"right\"; give `column` \"a\", \"b\""),
            ("[{\"a\":\"<p1>\"}]", "!", "`column`"),
            ("<p1>", "p1", ""),
            ("left: <p1>\nright: <p2>\nleft: <p3>\nright: <p1>", "p2 p1", ""),
            ("{\"right\": {\"a\": [\"<p1>\"], \"solutions\": [\"<s1>\"]}}", "p1", ""),
        ],
    );
    check_with(
        |input| input.with_column("2"),
        &[
            (both, "p2 p1", ""),
            ("<p1>  <p2>\n<p3> <p1>", "p2 p1", ""),
            ("<p1>:<s1>", "s1", ""),
            ("<p1>", "!", "no column"),
        ],
    );
}

#[test]
fn blocks() {
    check(&[
        ("Grid 01\n<b1>\nGrid 02\nGrid 03\n<b3>\nGrid 04", "p1 ? p3 ?", "Grid 02 has 0 rows"),
        ("Grid 01\n<t1>\nGrid 02\n<u2>\nGrid 03\n<b3>", "? ? p3", "Grid 01 has 4 rows"),
        ("Grid 01\n<b1>\n<b2>\nGrid 03\n<b3>", "p1 p2 p3", ""),
        ("<b1>\n\n<t2>\n\n<u2>\n\n<b3>", "p1 p2 p3", ""),
        ("<b1>\n\n<t2>\nlost row\n<t2>\n\n<b3>", "p1 ? p3", "line 15"),
        ("<t1>\n<t1>\n\n<u2>\n<u2>", "!", "8 rows"),
        ("<b1>\n<t2>\n<b3>", "p1 !", "22 rows are not a multiple of 9"),
        ("<b1>\n<t2>", "!", "shifted"),
        (
            "<b1>\nnone\n\nunreadable: line 2\n\n0012\nunreadable: x\n\nNone\n<b3>",
            "p1 ? ? ? p3",
            "",
        ),
        ("3\n<b1>\n\n<b2>", "p1 p2 #", "says 3"),
        ("<p1>\n<b2>\n<p3>", "p1 p2 p3", ""),
        ("0 1 2 3 4 5 6 7 8\n<b1>", "p1", ""),
        ("id: 123456789\n<b1>\nid: 123456790\n<b2>", "p1 p2", ""),
        ("seed: 123456789\n<b1>\nseed: 123456790\n<b2>", "p1 p2", ""),
        ("<b1>\n--------\n<b2>", "p1 p2", ""),
    ]);
}

#[test]
fn a_word_in_a_spreadsheet_costs_one_puzzle() {
    let form = forms::all().into_iter().find(|form| form.between == "\n,,,,,,,,\n").unwrap();
    for (word, row) in [("n/a", 0), ("#DIV/0!", 0), ("about 7", 4), ("#REF!", 8)] {
        let mut records = form.records(&puzzles());
        let mut rows: Vec<Vec<_>> =
            records[1].lines().map(|row| row.split(',').collect()).collect();
        rows[row][row] = word;
        records[1] = rows.iter().map(|row| row.join(",")).collect::<Vec<_>>().join("\n");
        let (labels, messages) = summary(&read(form.file(&records)));
        assert!(labels == "p1 ? p3" && messages.contains(word), "{labels}: {messages}");
    }
}

#[test]
fn empty_rows_that_fit_both_readings_need_the_format() {
    // Nine puzzles with a separator after each, or ten without. One clue apiece cannot clash.
    let block = |at: usize| {
        format!("{}{}{}\n{}", ",".repeat(at), at + 1, ",".repeat(8 - at), ",,,,,,,,\n".repeat(9))
    };
    let text: String = (0..9).map(block).collect();
    assert!(read(&*text).error.unwrap().contains("`input_format`"));
    for (format, count) in [(InputFormat::Blocks, 10), (InputFormat::SeparatedBlocks, 9)] {
        let outcome =
            read_input(Input::bytes("test", text.clone().into_bytes()).with_format(format));
        assert_eq!((outcome.records.iter().flatten().count(), outcome.error), (count, None));
    }
}

#[test]
fn structured() {
    check(&[
        (r#"["<p1>", "oops", null, [], "<c2>", "<p3>"]"#, "p1 ? ? ? ? p3", "70 cells"),
        ("[\"<p1>\",\n\"<c2>\n\"<p3>\"]", "p1 ? p3", "line 2"),
        (r#"["<p1>", "<p2>", "<c3>"#, "p1 p2 ? !", "cut short"),
        (r#"["<p1>", "<p2>"}"#, "!", "closes nothing"),
        (r#"{"puzzle": "<p1>", "steps": ["<p2>"], "solutions": ["<s1>"]}"#, "p1", ""),
        (r#"{"solutions": ["<s1>"], "puzzles": ["<p1>", "<p2>"]}"#, "p1 p2", ""),
        (r#"{"a": "<p1>", "b": "<c2>", "c": "<p3>"}"#, "p1 ? p3", ""),
        (
            r#"[{"puzzle": null, "solution": "<s1>"}, {"solution": "<s2>"}, {"puzzle": "<p3>"}]"#,
            "? ? p3",
            "",
        ),
        (r#"[{"id": 1, "solution": "<s1>"}, {"id": 2, "solution": null}]"#, "s1 ?", ""),
        (
            "{\"puzzle\": \"<p1>\", \"quiz\": \"<p2>\", \"answer\": \"<s1>\"}\n{\"puzzle\": \"<p3>\"}",
            "? p3",
            "--column",
        ),
        (
            r#"[{"puzzle": "<p1>"}, {"solution": "<s2>"}, {"puzzle": "<p3>"}]"#,
            "p1 ? p3",
            "no puzzle beside it",
        ),
        (r#"[{"left": "<p1>", "right": "<p2>"}]"#, "!", "--column"),
        (r#"[["<p1>", "<p2>"], ["<p3>", "<c1>"]]"#, "p1 p2 p3 ?", ""),
        (
            "{\"puzzle\": \"<c1>\n{\"puzzle\": \"<p2>\"}\n{\"id\": 3}\n{\"puzzle\": \"<p1>\"}",
            "? p2 ? p1",
            "line 1 is cut short",
        ),
        (
            r#"[{"a": "<p1>", "b": "<s1>"}, {"a": null, "b": "<s2>"}]"#,
            "p1 ?",
            "no puzzle beside it",
        ),
        ("[null, \"<s1>\"]\n[\"<p2>\", \"<s2>\"]", "? p2", "no puzzle beside it"),
        (r#"{"day 1": null, "day 2": "<p2>", "version": 3}"#, "? p2", ""),
        (r#"{"a": "<p1>", "b": "..4.1..7...2..8", "c": "<p3>"}"#, "p1 ? p3", "15 cells"),
        ("b1 = ['<p1>']\nb2 = None\nn = 9\nb3 = ['<p3>']", "p1 ? p3", "line 2"),
        ("a = ['<p1>']\nb = [[1,0,0,0,0,0,0,0,2], [0,3,0,0,0,0,0,0,0]]", "p1 ?", "2 rows"),
        (
            &format!("a = ['<p1>']\nb = [{}]", "1,0,2,0,3,0,4,0,5,0,6,0,".repeat(5)),
            "p1 ?",
            "60 cells",
        ),
        ("b1 = ['<p1>']\nb2 = []\nb3 = \"\"\nc = []\nb4 = ['<p3>']", "p1 ? ? p3", "line 2"),
        ("<set>\n<game puzzle='<p1>' solution='<s1>'/>\n<game puzzle='<p2>'/></set>", "p1 p2", ""),
        ("a = ['<p1>']\n<b2>\nc = ['<p3>']", "p1 p2 p3", ""),
        ("puzzle = ['<p1>']\nsolution = ['<s1>']", "p1", ""),
        ("all = [\"\"\"\n<b1>\n\"\"\", `\n<b2>\n`]", "p1 p2", ""),
        ("# old = ['<p1>']\nnew = ['<p2>']", "p2", ""),
        (r#"{"a": "<p1>", "b": 4.3e+80, "c": "<p3>"}"#, "p1 ? p3", "spreadsheet"),
        (r#"[{"puzzle": "easy", "data": ["<p1>", "<p2>"]}]"#, "p1 p2", ""),
        (r#"{"solutions": [{"puzzle": "<p1>"}], "puzzles": ["<p2>"]}"#, "p1 p2", ""),
        ("<?xml?><set><g>\n<b1>\n</g><g a='<p2>'/></set>", "p1 p2", ""),
        ("<opensudoku><game data='<z1>'/></opensudoku>\n# end\n<game da", "p1 !", "cut short"),
        (
            "<opensudoku><game data='<z1>'/><game data='<z2><game/><game data='<z3>'/></opensudoku>",
            "p1 ? ? p3",
            "",
        ),
        ("<opensudoku>\n<game data='<z1>'/>\ngame data='<z2>'/>\n<game da", "p1 ? !", "cut short"),
    ]);
}

#[test]
fn every_grid_is_accounted_for() {
    check(&[
        (
            "Puzzle: <p1>\nSolution: <s1>\nSolution: <s2>\nPuzzle: <p3>",
            "p1 ? p3",
            "no puzzle beside",
        ),
        (
            "Puzzle: <p1>\nSolution: <s1>\nPuzzle:\nSolution: <s2>\nPuzzle: <p3>",
            "p1 ? p3",
            "line 4",
        ),
        ("- puzzle: oops\n  answer: <s1>\n- puzzle: <p2>\n  answer: <s2>", "? p2", "line 2"),
        ("Solution: <s1>\nSolution: <s2>", "s1 s2", ""),
        ("Task: <p1>\nModel answer: <s1>\nTask:\nModel answer: <s2>", "p1 ?", "no puzzle beside"),
        (r#"{"<p1>": 7.1, "<c2>": 2.0, "<p3>": 1.5}"#, "p1 ? p3", "70 cells"),
        (r#"{"2024-01-01_12-00-00.000000": 7, "puzzle": "<p1>"}"#, "p1", ""),
        ("<?xml?><all><g>\n<b1>\n</g><g>\n<u2>\n</g><g>\n<b3>\n</g></all>", "p1 ? p3", "45 cells"),
        ("<all>\n<puzzle><p1></puzzle>\n<puzzle>lost</puzzle>\n</all>", "p1 ?", "line 3"),
        ("<div>\n<h1>Two</h1>\n<pre>\n<b1>\n\n<b2>\n</pre>\n</div>", "p1 p2", ""),
        ("VALUES\n(1, '<p1>', '<s1>'),\n(2, '<c2>', '<s2>');", "p1 ?", "70 cells"),
        (
            r#"{"messages": [{"role": "system", "content": "Solve it."}, {"role": "user", "content": "<p1>"}, {"role": "assistant", "content": "<s1>"}]}
{"messages": [{"role": "user", "content": "<p2>"}, {"role": "assistant", "content": "I cannot."}]}"#,
            "p1 p2",
            "",
        ),
        (
            r#"[{"turns": [{"from": "human", "value": "<p1>"}, {"from": "gpt", "value": "<s1>"}]},
{"turns": [{"from": "human", "value": "<p2>"}, {"from": "gpt", "value": "<s2>"}]}]"#,
            "p1 p2",
            "",
        ),
        (
            r#"{"results": [{"answer": "<s1>", "grid": "<p1>"}, {"answer": "<s2>", "x": "<p2>"}]}"#,
            "p1 p2",
            "",
        ),
        (
            &format!("puzzles:\n{}solutions:\n{}", "- <p1>\n".repeat(70), "- <s1>\n".repeat(70)),
            &["p1"; 70].join(" "),
            "",
        ),
        ("Puzzle: <p1>\nSolution: <s1>\nSolution: <s1>\nPuzzle: <p2>", "p1 p2", ""),
        ("Puzzle: <p1>\nSolution: <s1>\nPrediction: <s3>\nPuzzle: <p2>", "p1 p2", ""),
        ("Puzzle: <p1>\nLevel: 1\nPuzzle:\nLevel: 2\nPuzzle: <p3>\nLevel: 3", "p1 ? p3", "0 rows"),
        ("Grid 1\n<b1>\nSolved\n<b2>\nUnique solution\n<b3>", "p1 p2 p3", ""),
        ("Puzzles and solutions\n<b1>\n\n<b2>", "p1 p2", ""),
        ("Output:\n<p1>\n<p2>", "p1 p2", ""),
        ("<b1>\nOutput:\n<b2>", "p1 p2", ""),
        ("Solution:\n<s1>\n<s2>", "s1 s2", ""),
        ("Results, week 3\nMy set\n<p1>", "p1", ""),
        ("1,oops,3.4\n2,<p2>,3.4", "? p2", "line 1"),
        ("easy lost 7.1\nhard <p2> 7.2", "? p2", "line 1"),
        ("100 puzzles\n1 <p1>", "p1", ""),
        ("9 9\n<b1>\n9 9\n<b2>", "p1 p2", ""),
        ("def f():\n  x = 0\n  return None\ng1 = \"<p1>\"\ng2 = \"<c2>\"", "p1 ?", "70 cells"),
        ("m = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", "!", "no puzzle"),
        (
            "<opensudoku><game data='<z1>'/></opensudoku>\n<p2>\n000391000\nthe end",
            "p1 p2 ?",
            "line 3",
        ),
    ]);
}

#[test]
fn answers_find_their_puzzles_wherever_they_are_stored() {
    let solutions: Vec<_> = puzzles().iter().map(|pair| Solution::Grid(pair.1)).collect();
    for template in [
        r#"{"puzzle": {"0": "<p1>", "1": "<p2>", "2": "<p3>"}, "label": {"0": "<s1>", "1": "<s2>", "2": "<s3>"}}"#,
        r#"{"answers": ["<s1>", "<s2>", "<s3>"], "questions": ["<p1>", "<p2>", "<p3>"]}"#,
        "puzzles = ['<p1>', '<p2>', '<p3>']\npredictions = ['<s1>', '<s2>', '<s3>']",
        "puzzles:\n- <p1>\n- <p2>\n- <p3>\nsolutions:\n- <s1>\n- <s2>\n- <s3>",
        "# Puzzles\n<p1>\n<p2>\n<p3>\n\n# Solutions\n<s1>\n<s2>\n<s3>",
        "Q: <p1>\nA: <s1>\nQ: <p2>\nA: <s2>\nQ: <p3>\nA: <s3>",
        "Montag\n<b1>\nLösung 1\n<s1>\nDienstag\n<b2>\nLösung 2\n<s2>\nFreitag\n<b3>\nLösung 3\n<s3>",
        "Unsolved: <p1>\nSolved: <s1>\nUnsolved: <p2>\nSolved: <s2>\nUnsolved: <p3>\nSolved: <s3>",
        "Unsolved,Solved\n<p1>,<s1>\n<p2>,<s2>\n<p3>,<s3>",
        "<b1>\n== Solution ==\n<s1>\n<b2>\n== Solution ==\n<s2>\n<b3>\n== Solution ==\n<s3>",
        "9:15 puzzle: <p1>\n9:16 solution: <s1>\n9:17 puzzle: <p2>\n9:18 solution: <s2>\n9:19 puzzle: <p3>\n9:20 solution: <s3>",
        "INSERT INTO t VALUES\n(1, '<p1>', '<s1>'),\n(2, '<p2>', '<s2>'),\n(3, '<p3>', '<s3>');",
        r#"{"<p1>": "<s1>", "<z2>": "<s2>", "<p3>": "<s3>"}"#,
        "<all>\n<q><puzzle><p1></puzzle><answer><s1></answer></q>\n<q puzzle='<p2>' answer='<s2>'/><q puzzle='<p3>' answer='<s3>'/>\n</all>",
        "No. 1\n<b1>\nNo. 2\n<b2>\nNo. 3\n<b3>\nSolutions\nNo. 1\n<s1>\nNo. 2\n<s2>\nNo. 3\n<s3>",
    ] {
        let outcome = read(fill(template));
        assert_eq!(
            (&*summary(&outcome).0, &answers(&outcome)),
            ("p1 p2 p3", &solutions),
            "{template}"
        );
    }
}

#[test]
fn solutions_are_found_in_a_column_that_starts_empty() {
    let (empty, solved) = ("<p1>,\n".repeat(60), "<p2>,<s2>\n".repeat(30));
    for name in ["other", "answer", "solution"] {
        let table = fill(&format!("puzzle,{name}\n{empty}{solved}{empty}"));
        let found = read(&*table).solutions;
        assert_eq!(found[60..90], vec![Solution::Grid(puzzles()[1].1); 30], "{name}");
        Input::assert_consistent(table.as_bytes(), InputFormat::Auto, None, 5000);
    }
}

#[test]
fn a_label_means_answers_only_if_the_file_shows_it() {
    check(&[
        ("Q: <p1>\nA: <s1>", "p1", ""),
        (r#"{"before": "<p1>", "after": "<s1>"}"#, "p1", ""),
        ("easy: <p1>\nfull: <s2>", "p1 s2", ""),
        ("easy: <p1>\nfull: <s1>\nhard: <p2>", "p1 s1 p2", ""),
        ("g1 <p1>\ng2 <s1>\ng3 <p2>\ng4 <s2>", "p1 s1 p2 s2", ""),
        ("<p1>\n<s1>\n<p2>\n<s2>", "p1 s1 p2 s2", ""),
    ]);
}

#[test]
fn answers_under_a_heading_beyond_the_head_are_paired_or_named() {
    let (puzzles, solutions) = ("<p1>\n".repeat(500), "<s1>\n".repeat(500));
    let yaml = format!("puzzles:\n{puzzles}solutions:\n{solutions}").replace("\n<", "\n- <");
    let (lines, paired) = (format!("{puzzles}# Solutions\n\n{solutions}"), ["p1"; 500].join(" "));
    let doubled = format!("{paired} ?{}", " s1".repeat(500));
    check(&[
        (&yaml, &doubled, "--input-format blocks"),
        (&lines, &doubled, "--input-format blocks"),
        (&format!("{puzzles}# Solutions\n# <s1>"), &paired, ""),
    ]);
    check_with(
        |input| input.with_format(InputFormat::Blocks),
        &[(&lines, &paired, ""), (&yaml, &paired, "")],
    );
}

#[test]
fn grids_are_read_as_programs_print_them() {
    let line = fill("<z1>");
    let rows = |row: &dyn Fn(usize, Vec<String>) -> String| -> String {
        (0..9).map(|at| row(at, line[at * 9..][..9].chars().map(String::from).collect())).collect()
    };
    let floats = format!("[{}]", rows(&|_, cells| format!("[{}.]\n", cells.join(". "))));
    let matrix = rows(&|at, cells| format!(" [{},]  {}\n", at + 1, cells.join("  ")));
    let twice = rows(&|_, cells| format!("{0}   {0}\n", cells.concat()));
    check(&[
        (&floats, "p1", ""),
        (&matrix, "p1", ""),
        ("9x9\n<b1>", "p1", ""),
        ("[a]\npuzzle = \"\"\"\n<b1>\n\"\"\"\n", "p1", ""),
        ("[Puzzle]\n<b1>\n[PencilMarks]\n12,,3,45,,,,6,789", "p1", ""),
        (&twice.repeat(2), "!", "has 18 cells; a row has 9"),
    ]);
}

#[test]
fn an_answer_that_was_asked_for_is_never_missing() {
    for template in [
        "puzzle,solution,model\n<p1>,<s1>,<s1>\n<p2>,<s2>,\n<p3>,<s3>,I give up",
        "{\"puzzle\":\"<p1>\",\"model\":\"<s1>\"}\n{\"puzzle\":\"<p2>\",\"solution\":\"<s2>\"}\n{\"puzzle\":\"<p3>\",\"model\":null}",
        "puzzle: <p1>\nmodel: <s1>\npuzzle: <p2>\nsolution: <s2>\npuzzle: <p3>\nmodel: <c3>",
    ] {
        let input = Input::bytes("test", fill(template).into_bytes()).with_solution_column("model");
        let found = read_input(input).solutions;
        assert!(
            matches!(found[..], [Solution::Grid(_), Solution::Damaged(_), Solution::Damaged(_)]),
            "{template}: {found:?}"
        );
    }
}

#[test]
fn a_lost_or_wrong_answer_stays_with_its_puzzle() {
    for (template, expected) in [
        ("Puzzle: <p1>\nPrediction: no idea\nPuzzle: <p2>\nPrediction: <s2>", "DG"),
        ("Puzzle: <p1>\nPrediction: none\nPuzzle: <p2>\nPrediction: <s2>", "DG"),
        ("Puzzle: <p1>\nSolution: see page\nPuzzle: <p2>\nSolution: <s2>", "AG"),
        ("Puzzle: <p1>\nSolution: 123 456 789 12\nPuzzle: <p2>\nSolution: <s2>", "DG"),
        ("puzzle,solution\n<p1>,none\n<p2>,<s2>", "AG"),
        (r#"[{"puzzle": "<p1>", "solution": []}, {"puzzle": "<p2>", "solution": [1]}]"#, "AD"),
        (
            r#"[{"puzzle": "<p1>", "prediction": []}, {"puzzle": "<p2>", "prediction": "<s2>"}]"#,
            "DG",
        ),
        (r#"{"puzzles": ["<p1>", "<p2>"], "solutions": ["<p3>", "<s2>"]}"#, "GG"),
        (r#"{"puzzles": ["<p1>", "<p2>"], "solutions": ["<s2>", "<s1>"]}"#, "GG"),
        (r#"{"solutions": ["<s2>", "<s1>"], "puzzles": ["<p1>", "<p2>"]}"#, "GG"),
        ("Puzzle: <p1>\nPuzzle: <p2>\nSolution: <s2>", "AG"),
        ("Puzzle: <p1>\nPuzzle: <p1>\nSolution: <s1>\nSolution: <s1>", "GG"),
        ("Puzzle: <p1>\nPuzzle: <p2>\nSolution: <s3>\nSolution: <s2>", "GG"),
        ("Puzzle: <p1>\nSolution: <p1>\nPuzzle: <p2>\nSolution: <s2>", "GG"),
    ] {
        let solutions = answers(&read(fill(template)));
        let kinds: String = solutions.iter().map(|own| format!("{own:?}").remove(0)).collect();
        assert_eq!(kinds, expected, "{template}: Absent, Damaged or Grid");
    }
}

#[test]
fn answers_too_far_from_their_puzzles_are_refused() {
    // Large grids reach the limit sooner.
    let list = vec![format!("\"{:.<625}\"", "123456789ABCDEFGHIJKLMNOP"); 13_000].join(",");
    let text = format!("{{\"puzzles\": [{list}], \"answers\": [{list}]}}");
    let error =
        read_input(Input::bytes("test", text.into_bytes()).with_size("25".parse().unwrap())).error;
    assert!(error.unwrap().contains("more than 12960 records away"));
}

#[test]
fn clues_may_be_listed_by_row_and_column() {
    let forms: [fn(usize, usize, u8) -> String; 3] = [
        |row, column, digit| format!("{} {} {digit}\n", row + 1, column + 1),
        |row, column, digit| format!("{row},{column},{digit}\n"),
        |row, column, digit| format!("given({},{},{digit}). ", row + 1, column + 1),
    ];
    for form in forms {
        let listed = |(puzzle, _): &(Grid, Grid)| {
            let clues = puzzle.0.iter().enumerate().filter(|(_, digit)| **digit != 0);
            clues.map(|(at, &digit)| form(at / 9, at % 9, digit)).collect::<String>() + "\n\n"
        };
        assert_eq!(summary(&read(puzzles().iter().map(listed).collect::<String>())).0, "p1 p2 p3");
    }
}

/// The quick readers take a record for one like those before it only if it is.
#[test]
fn an_odd_record_among_regular_ones_is_read_on_its_own() {
    let object = r#"{"id": 7, "puzzle": "<p1>", "x": 0}"#;
    let odd_objects = [
        (r#"{"id": 7, "solution": "<p3>", "puzzle": "<p2>"}"#, "p2"),
        (r#"{"id": 7, "grid": "<p3>", "puzzle": "<p2>"}"#, "p2"),
        (r#"{"id": 7, "puzzle": "<p2>", "quiz": "<p3>"}"#, "?"),
        (r#"{"id": 7, "puzzle": "<p2>", "x": "<p3>"}"#, "p2"),
        (r#"{"id": 7, "puzzle": "<c2>", "x": 0}"#, "?"),
    ];
    let odd_rows = [
        ("7,<s2>,<p2>", "?"),
        ("7,<p2>,<s2>,<p3>", "?"),
        ("7,\"<p2>1,<s2>", "?"),
        ("\"a\n8,<p3>\nb\",<p2>,<s2>", "p2"),
        ("7,<p2>,\"a,\n8,<p3>,<s3>\nb\"", "p2"),
    ];
    let odd_lines = [("<z2>,<z3>", "?"), ("<p2>,<c3>", "?"), ("<s2>", "?"), ("<s2>,<p2>", "p2")];
    let files: [(_, _, _, _, &[_]); 5] = [
        ("", object, "\n", "", &odd_objects),
        ("[", object, ",\n", "]", &odd_objects),
        ("id,puzzle,solution\n", "7,<p1>,<s1>", "\n", "", &odd_rows),
        ("", "<p1>,<s1>", "\n", "", &odd_lines),
        ("", "a <p1>", "\n", "", &[("# <p2>\nb <p3>", "p3"), ("a <p2> <p3>", "?")]),
    ];
    for (top, usual, between, end, odd_ones) in files {
        // Enough for a list to be entered.
        let (count, usual) = (if top == "[" { 80 } else { 20 }, fill(usual));
        let (run, labels) = (vec![&*usual; count].join(between), vec!["p1"; count].join(" "));
        for (odd, label) in odd_ones {
            let text = format!("{top}{run}{between}{}{between}{run}{end}\n", fill(odd));
            assert_eq!(summary(&read(&*text)).0, format!("{labels} {label} {labels}"), "{odd}");
            for batch_bytes in [1, 170, 250] {
                Input::assert_consistent(text.as_bytes(), InputFormat::Auto, None, batch_bytes);
            }
        }
    }
}

#[test]
fn a_list_without_a_grid_hides_none_in_the_records_after_it() {
    let rows = format!("g = [\"{}\"]\n", fill("<b1>").replace('\n', "\", \""));
    let empty: String = rows.chars().filter(|c| !c.is_ascii_digit() && *c != '.').collect();
    for before in [1, 2, 3, 20] {
        let outcome = read(format!("{}{empty}{}", rows.repeat(before), rows.repeat(60)));
        assert_eq!(summary(&outcome).0, vec!["p1"; before + 60].join(" "));
    }
}

#[test]
fn regular_objects_keep_their_names_and_solutions() {
    let solution = |at: usize| Solution::Grid(puzzles()[at].1);
    let odd_ones = [
        (r#""a", "puzzle": "<p2>", "answer": "<s2>""#, Some("a"), solution(1)),
        (r#""\u00e9", "puzzle": "<p2>", "answer": "is <s3>""#, Some("é"), solution(2)),
        (r#""a\"b", "puzzle": "<p2>", "answer": "<s2>""#, Some("a\"b"), solution(1)),
        (r#"null, "puzzle": "<p2>", "answer": "<s2>""#, None, solution(1)),
        (r#"8, "puzzle": "<p2>", "answer": null"#, Some("8"), Solution::Absent),
    ];
    for (top, between, end) in [("", "\n", ""), ("[", ",\n", "]")] {
        for key in ["answer", "other"] {
            let usual = r#"7, "puzzle": "<p1>", "answer": "<s1>""#;
            let members = odd_ones.iter().map(|odd| odd.0).cycle().take(99);
            let objects =
                [usual].into_iter().chain(members).map(|own| format!("{{\"id\": {own}}}"));
            let text = Vec::from_iter(objects).join(between).replace("answer", key);
            let outcome = read(fill(&format!("{top}{text}{end}")));
            for (at, (_, name, solution)) in (91..).zip(&odd_ones) {
                assert_eq!(
                    (outcome.names[at].as_deref(), &outcome.solutions[at]),
                    (*name, solution)
                );
            }
        }
    }
}

#[test]
fn names_and_solutions_are_kept() {
    for (template, name, solution) in [
        ("a7, <p1> 2.5", "a7", "Absent"),
        ("Grid 01\n<b1>", "Grid 01", "Absent"),
        ("#Dfirst\n#B2006\n<b1>", "first", "Absent"),
        ("ID,puzzle,solution\n7,<p1>,<p1>", "7", "Grid"),
        ("id,puzzle,solution\n7,<p1>,123456", "7", "Damaged(\"the solution has 6 cells"),
        ("id,puzzle,solution\n7,<p1>,", "7", "Absent"),
        (r#"{"id": 1, "name": "caf\u00e9", "puzzle": "<p1>", "solution": "<s1>"}"#, "café", "Grid"),
        ("easy = ['<p1>']", "easy", "Absent"),
    ] {
        let outcome = read(fill(template));
        assert_eq!(outcome.names, [Some(name.into())], "{template}");
        assert!(format!("{:?}", outcome.solutions[0]).starts_with(solution), "{outcome:?}");
    }
    for (length, kept) in [(1000, "é".repeat(1000)), (1001, "é".repeat(1000) + "…")] {
        let table = format!("id,puzzle\n{},{}", "é".repeat(length), fill("<p1>"));
        assert_eq!(read(table).names, [Some(kept)]);
    }
    let latin1 = [b"tr\xe8s ", fill("<p1>").as_bytes()].concat();
    assert_eq!(read(latin1).names, [Some("très".into())]);
}

#[test]
fn a_stray_part_of_a_record_is_not_taken_for_a_whole_one() {
    let object = |puzzle| format!("{{\"puzzle\": \"{puzzle}\"}}\n");
    let between_objects = |line| format!("{0}{0}{line}\n{0}", object("<p1>"));
    check(&[
        ("x,label\n,<s1>\n<p2>,<s2>", "? p2", "is empty"),
        (&between_objects("\"solution\": \"<s2>\""), "p1 p1 ? p1", "not one whole JSON value"),
        (&between_objects("\"<p2>\" \"<s2>\""), "p1 p1 ? p1", "not one whole JSON value"),
    ]);
}
