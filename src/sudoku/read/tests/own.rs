//! Records with a size, rules or a prediction of their own.

use serde_json::{Value, json};

use super::cases::{check, check_with, fill, puzzles};
use super::*;
use crate::sudoku::puzzle::Kind;
use crate::sudoku::size::Size;

const MAP: &str =
    "AAAABBBCCAAABBBBCCAADDBBCCCDDDEEEFCCDDDEEEFFFGDGEEEFFFGGGHHHIFFGGHHHHIIIGGHHIIIII";

pub(super) fn rows(cells: &[u8], blank: &str, gap: &str) -> String {
    let cell = |&value: &u8| if value == 0 { blank.into() } else { value.to_string() };
    let row = |row: &[u8]| Vec::from_iter(row.iter().map(cell)).join(gap);
    Vec::from_iter(cells.chunks(cells.len().isqrt()).map(row)).join("\n")
}

/// A random row of a data set, and its side and variant unless it is to be unreadable.
fn random_row(random: &mut Random) -> (Value, Option<(Vec<u8>, &'static str)>) {
    let size = Size::new([9, 9, 9, 4, 6, 16][random.below(6)]).unwrap();
    let ([mut cells, solution], side) = (super::sizes::puzzle(size, random), size.side());
    if random.below(4) == 0 {
        cells[side..2 * side].fill(0);
    }
    let blank = ["_", "-", ".", "0"][random.below(4)];
    let (grid, example) = (rows(&cells, blank, " "), rows(&solution, "", " "));
    let mut is_readable = true;
    let puzzle = match random.below(10) {
        0 => json!(cells),
        1 => json!(Vec::from_iter(cells.chunks(side))),
        2 => json!(format!("Fill in this grid:\n{grid}\nUse 1 to {side} once in a row.")),
        3 => json!(format!("This one is solved:\n{example}\n\nNow solve:\n{grid}\nThanks!")),
        4 | 5 if side <= 9 => json!(rows(&cells, ".", "").replace('\n', "")),
        6 => {
            is_readable = false;
            let lost_row = grid.split_once('\n').unwrap().1;
            [json!(null), json!("to do"), json!(lost_row), json!(cells[1..])][random.below(4)]
                .clone()
        }
        _ => json!(grid),
    };
    let names =
        [("", ""), ("Classic", ""), ("diagonal", "diagonal"), ("Anti Knight", "anti-knight")];
    let (mut name, variant) = names[random.below(4)];
    if random.below(12) == 0 {
        (name, is_readable) = ("moonwalk", false);
    }
    let row = json!({"id": random.below(99), "size": side, "puzzle": puzzle, "variant": name});
    (row, is_readable.then_some((cells, variant)))
}

#[test]
fn rows_in_equal_records_out() {
    let mut random = Random::new(30);
    for round in 0..48 {
        let count = [3, 8, 40, 150][round / 4 % 4];
        let (all, expected): (Vec<_>, Vec<_>) = (0..count).map(|_| random_row(&mut random)).unzip();
        let as_csv = |row: &Value| {
            let field = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
            let fields = row.as_object().unwrap().values().map(|own| format!("\"{}\"", field(own)));
            Vec::from_iter(fields).join(",") + "\n"
        };
        let keyed = || all.iter().enumerate().map(|(at, row)| (format!("p{at}"), row.clone()));
        let text = match round % 4 {
            0 => all.iter().map(|row| format!("{row}\n")).collect(),
            1 => format!("{:#}", json!(all)),
            2 => json!({"count": count, "data": Value::Object(keyed().collect())}).to_string(),
            _ => {
                "id,size,puzzle,variant\n".to_owned() + &all.iter().map(as_csv).collect::<String>()
            }
        };
        let (mut records, mut found) = (Records::default(), Vec::new());
        let input = Input::bytes("test", text.clone().into_bytes());
        for batch in input.batches(Request::default(), &Cancel::default()).unwrap() {
            let batch = batch.unwrap_or_else(|error| panic!("{error}\n{text}"));
            batch.parse(&mut records);
            found.extend((0..records.len()).map(|at| {
                let variant = batch.kind_of(&records, at).0.rules.variants().next();
                let variant = variant.map_or("", |variant| variant.name());
                records.is_readable(at).then(|| (records.cells(at).to_vec(), variant))
            }));
        }
        assert_eq!(found.len(), count, "{text}");
        for ((found, expected), row) in found.iter().zip(&expected).zip(&all) {
            assert_eq!(found, expected, "round {round}: {row}");
        }
    }
}

/// What each record has of its own, or `?` and its fault.
#[track_caller]
pub(super) fn check_own(cases: &[(&str, &[&str])]) {
    let failures = cases.iter().filter_map(|(template, expected)| {
        let outcome = read(fill(template).replace("<map>", MAP));
        let own = outcome.records.iter().zip(outcome.own);
        let mut found: Vec<_> = own
            .map(|(record, own)| record.as_ref().map_or_else(|why| format!("?{why}"), |_| own))
            .collect();
        found.extend(outcome.error.map(|error| format!("!{error}")));
        let fits = |(found, expected): (&String, &&str)| match expected.split_at_checked(1) {
            Some((sign @ ("?" | "!"), part)) => found.starts_with(sign) && found.contains(part),
            _ => found == expected,
        };
        (found.len() != expected.len() || !found.iter().zip(*expected).all(fits))
            .then(|| format!("{template:?} gave {found:?}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn keys_and_columns_state_rules() {
    let both = "9×9 diagonal windoku";
    check_own(&[
        (r#"{"puzzle": "<p1>", "variant": ["Windoku", "diagonal"]}"#, &[both]),
        (r#"{"puzzle": "<p1>", "meta": {"variant": "windoku", "diagonal": true}}"#, &[both]),
        (r#"{"variant": "diagonal", "puzzles": ["<p1>", "<p2>"]}"#, &["9×9 diagonal"; 2]),
        (
            r#"{"puzzles": ["<p1>", "<p2>"], "variant": ["classic", "diagonal"]}"#,
            &["?not clear"; 2],
        ),
        (r#"{"puzzle": {"0": "<p1>"}, "variant": {"0": "classic"}, "cages": {"0": null}}"#, &[""]),
        (r#"{"puzzle": "<p1>", "variant": 3, "region": "Europe", "rules": ""}"#, &[""]),
        (r#"{"puzzle": "<p1>", "variant": "jigsaw"}"#, &["?needs regions"]),
        (r#"{"puzzle": "<p1>", "variant": "killer"}"#, &["?needs cages"]),
        (r#"{"puzzle": "<p1>", "regions": "<map>A"}"#, &["?82 cells"]),
        (r#"{"puzzle": "<p1>", "constraints": {"thermo": [1]}}"#, &["9×9 the key \"constraints\""]),
        (r#"{"puzzle": "<p1>", "variant": "diagonal", "rules": "Sudoku X."}"#, &["9×9 diagonal"]),
        ("Regions;Puzzle\n<map>;<p1>\n;<p2>", &["9×9 regions", ""]),
        ("puzzle,variant\n<p1>,none\n<p2>,moonwalk", &["", "?moonwalk"]),
        ("variant: diagonal\npuzzle: <p1>", &["9×9 diagonal"]),
        ("puzzle = '<p1>'\nregions = '<map>'", &["9×9 regions"]),
        ("Rules: fill it in\n<p1>", &["9×9 the key \"Rules\""]),
        ("<?xml?><set><game variant='diagonal' data='<z1>'/></set>", &["9×9 diagonal"]),
        ("<p1> <map>", &["9×9 the map of regions"]),
    ]);
    let ignored = [(r#"{"puzzle": "<p1>", "Variant": "moonwalk"}"#, "p1", "")];
    check_with(|input| input.ignoring("variant"), &ignored);
}

#[test]
fn a_key_that_may_name_a_rule_is_in_doubt_unless_that_rule_holds() {
    let keyed = |keys: &str| format!(r#"{{"puzzle": "<p1>", {keys}}}"#);
    let doubt = "9×9 the key \"type\"";
    check_own(&[
        (&keyed(r#""type": "killer""#), &[doubt]),
        (&keyed(r#""type": "Sudoku X""#), &[doubt]),
        (&keyed(r#""type": "thermo sudoku""#), &[doubt]),
        (&keyed(r#""type": "easy", "kind": "classic", "is_killer": false"#), &[""]),
        (&keyed(r#""type": "diagonal", "variant": "diagonal""#), &["9×9 diagonal"]),
        (&keyed(r#""type": "jigsaw", "regions": "<map>""#), &["9×9 regions"]),
        (&keyed(r#""type": "windoku", "regions": "<map>""#), &["9×9 regions the key \"type\""]),
        (&keyed(r#""variant_type": "diagonal""#), &["9×9 diagonal"]),
        (&keyed(r#""is_diagonal": true"#), &["9×9 the key \"is_diagonal\""]),
        ("puzzle,type\n<p1>,easy\n<p2>,killer", &["", doubt]),
    ]);
}

#[test]
fn a_key_in_free_text_belongs_to_the_puzzle_that_is_alone_in_its_item() {
    let (x, unclear) = ("9×9 diagonal", &["?not clear"; 2]);
    let game = "<game>\n  <variant>diagonal</variant>\n  <grid><p1></grid>\n</game>";
    check_own(&[
        ("- puzzle: <p1>\n- puzzle: <p2>\n  variant: diagonal", &["", x]),
        ("- variant: diagonal\n  puzzle: <p1>\n- puzzle: <p2>", &[x, ""]),
        ("a:\n  puzzle: <p1>\n\n  meta:\n    diagonal: true\nb:\n  puzzle: <p2>", &[x, ""]),
        ("<set>\n<game data='<z1>'/>\n<game data='<z2>' variant='x'/>\n</set>", &["", x]),
        (&format!("<?xml?><set>\n{game}\n<grid><p2></grid>\n</set>"), &[x, ""]),
        ("Puzzle: <p1>\nVariant: diagonal\nPuzzle: <p2>", unclear),
        ("variant: diagonal\n  <p1>\n<p2>", unclear),
        ("- puzzle: <p1>\n# variant: diagonal\n- puzzle: <p2>", unclear),
        ("- variant: diagonal\n  puzzles:\n  - <p1>\n# more\n  - <p2>", unclear),
        ("<?xml?>\n<set variant='x'><game data='<z1>'/>\n<game data='<z2>'/>\n</set>", unclear),
    ]);
    // Past the text from which the format is learnt.
    let items = fill("- puzzle: <p1>\n  variant: diagonal\n- puzzle: <p2>\n").repeat(200);
    assert_eq!(read(items).own, [x, ""].repeat(200));
}

#[test]
fn a_rule_among_regular_records_is_not_passed_over() {
    for (top, usual, odd, between, end) in [
        ("puzzle,variant\n", "<p1>,classic", "<p2>,windoku", "\n", ""),
        (
            "",
            r#"{"puzzle":"<p1>","variant":"classic"}"#,
            r#"{"puzzle":"<p2>","variant":"windoku"}"#,
            "\n",
            "",
        ),
        (
            "[",
            r#"{"x":"<p1>","m":{"variant":"none"}}"#,
            r#"{"x":"<p2>","m":{"variant":"windoku"}}"#,
            ",\n",
            "]",
        ),
    ] {
        let run = vec![fill(usual); 400].join(between);
        let text = format!("{top}{run}{between}{}{between}{run}{end}", fill(odd));
        let own = read(&*text).own;
        assert_eq!((own.len(), &*own.concat(), &*own[400]), (801, "9×9 windoku", "9×9 windoku"));
        Input::assert_consistent(text.as_bytes(), InputFormat::Auto, None, 900);
    }
}

#[test]
fn a_rule_that_comes_too_late_stops_the_run() {
    let json = format!(
        r#"{{"puzzles": [{}], "variant": "diagonal"}}"#,
        vec![fill("\"<p1>\""); 14_000].join(",")
    );
    let yaml = fill("- id: a\n  puzzle: <p1>\n").repeat(400) + "  variant: diagonal\n";
    for text in [json, yaml] {
        assert!(read(text).error.unwrap().contains("may state a rule"));
    }
}

#[test]
fn a_bare_string_needs_a_witness_to_its_size() {
    let (puzzle, solution) = ("......1..1.22.4.", "1423321441322341");
    let after_nine =
        |row: &str| format!("{{\"puzzle\": \"<p1>\"}}\n{{\"puzzle\": \"{puzzle}\"{row}}}");
    check_own(&[
        (&after_nine(""), &["", "?--size 4"]),
        (&after_nine(", \"size\": \"4x4\""), &["", "4×4"]),
        (&after_nine(&format!(", \"answer\": \"{solution}\"")), &["", "4×4"]),
        (&after_nine(", \"answer\": \"<s1>\""), &["", "?--size 4"]),
        (&format!("<p1>,<s1>\n{puzzle},{solution}"), &["", "4×4"]),
        (&format!("puzzle,solution\n<z1>,<s1>\n{},<s1>", "10000000".repeat(8)), &["", "?--size 8"]),
        ("1...2..3...4.....5.......", &["!give its `regions`"]),
        ("[[1,0,0,0,2],[0,0,3,0,0],[0,4,0,0,0],[0,0,5,0,0],[0,0,0,0,0]]", &["?--regions"]),
        (
            r#"{"puzzle": "1...2..3...4.....5.......", "regions": "AAABBAACBBDCCCBDDCEEDDEEE"}"#,
            &["5×5 regions"],
        ),
    ]);
}

#[test]
fn one_stray_line_costs_one_record() {
    let [cells, _] = super::sizes::puzzle(Size::new(16).unwrap(), &mut Random::new(31));
    let line: String =
        cells.iter().map(|&value| char::from(b".123456789ABCDEFG"[value as usize])).collect();
    for stray in ["<p1>", "<s1>", "<c1>", "the end"] {
        let outcome = read(format!("{line}\n").repeat(3) + &fill(stray));
        let readable: Vec<_> = outcome.records.iter().map(Result::is_ok).collect();
        assert_eq!(readable, [true, true, true, false], "{stray}");
    }
}

#[test]
fn zero_is_a_symbol_only_beside_other_blanks_and_no_nine() {
    let lowered = |text: &str| {
        text.bytes().map(|b| if b.is_ascii_digit() { b - 1 } else { b }).collect::<Vec<_>>()
    };
    let outcome = read(lowered(&fill("<p1>\n<p2>")));
    assert_eq!((&*outcome.notation, &outcome.records[1]), ("9×9 012345678", &Ok(puzzles()[1].0)));
    for text in [fill("<z1>").replace('9', "0"), fill("<p1>\n<z2>").replace('9', ".")] {
        assert_eq!(read(text).notation, "9×9 123456789");
    }
}

#[test]
fn a_row_is_one_record_whatever_its_prose_holds() {
    let prompt =
        |text: &str| format!("{}\n{{\"prompt\": \"<p3>\"}}", json!({"prompt": fill(text)}));
    let nested = r#"{"prompt": "Solve <p1> now", "meta": {"puzzle": "<p1>", "solution": "<s1>"}}"#;
    check(&[
        (&prompt("Example: <p1> gives <s1>. Now solve <p2> please"), "p2 p3", ""),
        (&prompt("Example:\n<b1>\nYours:\n<b2>\nAnswer like\n<s1>"), "p2 p3", ""),
        (&prompt("Example:\n<b1>\nYours:\n<u2>"), "? p3", "5 rows"),
        (&prompt("Please solve <z2>."), "p2 p3", ""),
        (&prompt("<p1>\n<p2>"), "? p3", "more than one"),
        (&format!("{nested}\n{nested}"), "p1 p1", ""),
        (r#"{"a": {"puzzle": "<p1>"}, "b": {"puzzle": "lost"}, "c": {"version": 1}}"#, "p1 ?", ""),
        (
            &format!(
                r#"[{{"board": {}, "solution": "<s1>"}}, "<p2>"]"#,
                json!(vec![json!({"v": 0}); 81])
            ),
            "? p2",
            "",
        ),
    ]);
}

#[test]
fn predictions_are_kept_beside_solutions() {
    let [first, second] = [0, 1].map(|at| Solution::Grid(puzzles()[at].1));
    for template in [
        "puzzle,answer,model_answer\n<p1>,<s1>,<s2>\n<p2>,<s2>,",
        "Puzzle: <p1>\nSolution: <s1>\nPrediction: <s2>\nPuzzle: <p2>\nPrediction: pass\nSolution: <s2>",
        r#"{"puzzles": ["<p1>", "<p2>"], "solutions": ["<s1>", "<s2>"], "predictions": ["<s2>", null]}"#,
        r#"{"predictions": ["<s2>", null], "puzzles": ["<p1>", "<p2>"], "solutions": ["<s1>", "<s2>"]}"#,
        r#"{"answer": "<s1>", "chat": [{"role": "user", "content": "<p3>"}, {"role": "assistant", "content": "<s3>"}, {"role": "user", "content": "<p1>"}, {"role": "assistant", "content": [{"text": "It is <s2>."}]}]}
{"answer": "<s2>", "chat": [{"role": "user", "content": "<p2>"}, {"role": "assistant", "content": "No."}]}"#,
    ] {
        let outcome = read(fill(template));
        assert_eq!(outcome.solutions, [first.clone(), second.clone()], "{template}");
        assert!(
            matches!(&outcome.predictions[..], [one, Solution::Damaged(_)] if *one == second),
            "{template}: {:?}",
            outcome.predictions
        );
    }
}

#[test]
fn a_reply_counts_its_last_word_and_never_its_thoughts() {
    let right = puzzles()[0].1.0;
    let table = rows(&right, "", " & ").replace('\n', " \\\\ \\hline\n");
    for (template, is_right) in [
        ("<think><s2></think>So: <s1>.", true),
        ("<s2></think>**<s1>**", true),
        ("<s1><think>or is it <s2>", true),
        ("<answer><s2></answer> no: <answer>\n<s1>\n</answer> unlike <s2>", true),
        (&format!("\\boxed{{\\begin{{array}}{{c}}\n{table}\n\\end{{array}}}} not <s2>"), true),
        (&format!("You gave\n<b1>\n\n{}.", rows(&right, "", " ")), true),
        (&format!("In this 9x9 {:?}", Vec::from_iter(right.chunks(9))), true),
        (&format!("Row: {}", rows(&right, "", ", ").replace('\n', "\nRow: ")), true),
        ("<think><s1>", false),
        ("<think><s1></think>", false),
        ("<s1> <answer>unsure</answer>", false),
        ("<s1> or rather <s2>", false),
        ("<s1> or rather <c2>", false),
    ] {
        let found = super::super::reply(fill(template).as_bytes(), &Kind::plain());
        assert_eq!(found.as_deref() == Ok(&right[..]), is_right, "{template}: {found:?}");
    }
}

#[test]
fn an_offset_is_taken_from_numbers_and_named_where_it_would_help() {
    let raised = format!("{:?}", puzzles()[0].0.0.map(|value| value + 1));
    check(&[(&raised, "!", "--offset 1")]);
    check_with(|input| input.with_offset(1), &[(&raised, "p1", ""), ("<z1>", "p1", "")]);
}

#[test]
fn variant_formats_are_read_on_lines_and_in_fields() {
    let iss = ".Shape~4x4.Diagonal~1.Diagonal~-1.~R1C1_1";
    check_own(&[
        (&format!("{iss}\n<p1>\nno7 {iss}.Moonwalk~R1C1"), &["4×4 diagonal", "", "?Moonwalk"]),
        (&format!("name,puzzle\na,<p1>\nb,{iss}"), &["", "4×4 diagonal"]),
        (&format!(r#"["{iss}", "<p1>"]"#), &["4×4 diagonal", ""]),
        (".Shape~4x4\n.Windoku", &["!`input_format` iss"]),
    ]);
    let whole =
        Input::bytes("test", &b"# mine\n.Shape~4x4\n.Windoku\n"[..]).with_format(InputFormat::Iss);
    assert_eq!(read_input(whole).own, ["4×4 windoku"]);
}

#[test]
fn a_list_of_records_tells_whether_it_has_other_keys() {
    let cases = [
        (r#"["<p1>", "<p2>"]"#, false),
        (r#"[{"id": 1, "puzzle": "<p1>", "solution": "<s1>", "variant": "x"}, "<p2>"]"#, false),
        (r#"{"a": {"puzzle": "<p1>"}, "b": {"puzzle": "<p2>"}}"#, false),
        (r#"{"a": {"puzzle": "<p1>", "rating": 2}, "b": {"puzzle": "<p2>"}}"#, true),
        (r#"[{"id": 1, "puzzle": "<p1>", "rating": 2}, "<p2>"]"#, true),
        (r#"[{"data": {"grid": "<p1>", "rating": 2}}, "<p2>"]"#, true),
    ];
    check_all(&cases, |text| {
        let batches =
            Input::bytes("test", text.to_vec()).batches(Request::default(), &Cancel::default());
        batches.unwrap().next().unwrap().unwrap().extra_keys() == super::super::ExtraKeys::Others
    });
}
