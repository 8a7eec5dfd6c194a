//! The JSON of f-puzzles, with the keys that its user scripts add.

use serde_json::{Map, Value};

use super::draft::{Draft, Stated, decimal_place, is_ignored, number, quoted, small};
use crate::sudoku::rules::geometry::{ray, touch};
use crate::sudoku::rules::{Cells, Regions, Rule, Variant};

type Object = Map<String, Value>;

/// Keys that state no rule, or that are read apart.
const NO_RULES: [&str; 13] = [
    "size",
    "grid",
    "title",
    "author",
    "solution",
    "negative",
    "nonconsecutive",
    "disabledlogic",
    "truecandidatesoptions",
    "highlightConflicts",
    "successMessage",
    "fogofwar",
    "foglight",
];
const PROSE: [&str; 3] = ["ruleset", "rules", "constraints"];
const DRAWINGS: [&str; 5] = ["line", "circle", "rectangle", "text", "cage"];
/// A cell's keys that are its clues and region, or a player's notes.
const OF_A_CELL: [&str; 8] = [
    "value",
    "given",
    "givenPencilMarks",
    "region",
    "centerPencilMarks",
    "cornerPencilMarks",
    "highlight",
    "candidates",
];

pub(super) fn announces(text: &str) -> bool {
    // The grid's first cell is an object. One that is a record of its own has no `size`.
    let opens_with_object = |(at, key): (usize, &str)| {
        text[at + key.len()..].chars().filter(|c| !c.is_whitespace()).take(4).eq(":[[{".chars())
    };
    text.starts_with('{')
        && text.contains("\"size\"")
        && text.match_indices("\"grid\"").any(opens_with_object)
        && {
            let is_own = |object: Object| {
                object.get("size").is_some_and(Value::is_u64) && object.contains_key("grid")
            };
            serde_json::from_str(text).map_or_else(|error| error.is_eof(), is_own)
        }
}

pub(super) fn read(text: &str, ignored: &[String]) -> Result<Stated, String> {
    let mut all: Object = serde_json::from_str(text)
        .map_err(|error| format!("the f-puzzles JSON is damaged: {error}"))?;
    all.retain(|key, value| !is_empty(value) && !is_ignored(key, ignored));
    let rows = all.get("grid").and_then(Value::as_array).ok_or("the f-puzzles JSON has no grid")?;
    let mut draft = Draft::new(
        all.get("size").and_then(Value::as_u64).map_or(rows.len(), |side| side as usize),
    )?;
    let (mut doubts, mut prose) = (grid(&mut draft, rows)?, Vec::new());
    doubts.retain(|key| !is_ignored(key, ignored));
    for (key, value) in all.iter().filter(|(key, _)| !NO_RULES.contains(&key.as_str())) {
        let is_mirror = |drawing: &Value| drawing.get("fromConstraint").is_some();
        match (key.as_str(), value) {
            (key, Value::String(_)) if PROSE.contains(&key) => prose.push(key.to_owned()),
            (key, Value::Array(drawings))
                if DRAWINGS.contains(&key) && drawings.iter().all(is_mirror) => {}
            (key, _) if DRAWINGS.contains(&key) || PROSE.contains(&key) => {
                doubts.push(key.to_owned())
            }
            _ => rules(&mut draft, key, value)
                .map_err(|cause| format!("the f-puzzles key {}: {cause}", quoted(key)))?,
        }
    }
    negatives(&mut draft, &all)?;
    let digit = |value| whole(value).ok().and_then(|number| draft.digit(number).ok());
    let solution = all
        .get("solution")
        .and_then(Value::as_array)
        .and_then(|all| all.iter().map(digit).collect::<Option<Vec<_>>>());
    let solution = solution.filter(|cells| cells.len() == draft.size.cells());
    let (name, stated) =
        (all.get("title").and_then(Value::as_str).map(str::to_owned), draft.finish()?);
    if stated.puzzle.rules().is_classic() {
        doubts.append(&mut prose);
    }
    Ok(Stated { name, solution, unread: prose, doubts, ..stated })
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// A number, which is mostly saved as a string.
fn whole(value: &Value) -> Result<i32, String> {
    value.as_str().map_or_else(|| number(&value.to_string()), number)
}

fn list<'a>(object: &'a Value, key: &str) -> Result<&'a [Value], String> {
    object[key].as_array().map(Vec::as_slice).ok_or_else(|| format!("it has no list of {key}"))
}

/// Reads the clues and the regions. Returns the cells' keys that may hide a rule, such as colours.
fn grid(draft: &mut Draft, rows: &[Value]) -> Result<Vec<String>, String> {
    let (size, side) = (draft.size, draft.side());
    let full_rows = rows.iter().filter_map(Value::as_array).filter(|row| row.len() == side);
    let cells: Vec<_> = full_rows.flatten().filter(|cell| cell.is_object()).collect();
    if rows.len() != side || cells.len() != size.cells() {
        return Err(format!("the f-puzzles grid is not {side} rows of {side} cells"));
    }
    let (mut doubts, mut regions) = (Vec::new(), Vec::new());
    for (index, cell) in cells.into_iter().enumerate() {
        let mut read = || {
            let bit =
                |draft: &Draft, value| draft.digit(whole(value)?).map(|digit| 1 << (digit - 1));
            if cell["given"] == true && !is_empty(&cell["value"]) && cell["value"] != 0 {
                draft.restrict(index as u8, bit(draft, &cell["value"])?);
            }
            if !is_empty(&cell["givenPencilMarks"]) {
                let marks = list(cell, "givenPencilMarks")?
                    .iter()
                    .try_fold(0, |all, mark| bit(draft, mark).map(|bit| all | bit))?;
                draft.restrict(index as u8, marks);
            }
            match cell.get("region") {
                // Where the side is prime, a cell that names no region is in that of its row.
                None => Ok(Some(size.box_of(index) as i32)),
                Some(Value::Null) => Ok(None),
                Some(region) => whole(region).map(Some),
            }
        };
        regions
            .push(read().map_err(|cause: String| format!("{}: {cause}", size.cell_name(index)))?);
        let others = cell
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, value)| !OF_A_CELL.contains(&key.as_str()) && !is_empty(value));
        doubts.extend(others.map(|(key, _)| key.clone()));
    }
    place_regions(draft, &regions)?;
    crate::sort::ascending(&mut doubts);
    doubts.dedup();
    Ok(doubts)
}

fn place_regions(draft: &mut Draft, labels: &[Option<i32>]) -> Result<(), String> {
    let (size, rules) = (draft.size, std::mem::take(&mut draft.rules));
    if let Some(map) = Regions::from_labels(labels).ok().filter(|_| !labels.contains(&None)) {
        let is_usual = (0..labels.len()).all(|cell| map.of(cell) == size.box_of(cell));
        draft.rules = match (is_usual, size.boxes()) {
            (false, _) => rules.with_regions(map),
            (true, None) => rules.without_boxes(),
            (true, Some(_)) => rules,
        };
        return Ok(());
    }
    draft.rules = rules.without_boxes();
    for (first, label) in labels
        .iter()
        .enumerate()
        .filter(|(cell, label)| label.is_some() && !labels[..*cell].contains(label))
    {
        let cells: Cells = (first..labels.len())
            .filter(|&cell| labels[cell] == *label)
            .map(|cell| cell as u8)
            .collect();
        if cells.len() > size.side() {
            return Err(format!(
                "the region of {} has {} cells, in a {size} grid",
                size.cell_name(first),
                cells.len()
            ));
        }
        draft.add(Rule::Distinct, cells)?;
    }
    Ok(())
}

/// Adds what one key states.
fn rules(draft: &mut Draft, key: &str, value: &Value) -> Result<(), String> {
    match (key, value) {
        ("diagonal-", Value::Bool(_)) => draft.diagonals[0] = true,
        ("diagonal+", Value::Bool(_)) => draft.diagonals[1] = true,
        ("antiknight", Value::Bool(_)) => draft.add_variant(Variant::AntiKnight),
        ("antiking", Value::Bool(_)) => draft.add_variant(Variant::AntiKing),
        ("disjointgroups", Value::Bool(_))
            if draft.rules.regions().is_none() && !draft.rules.is_latin() =>
        {
            draft.add_variant(Variant::Disjoint)
        }
        ("disjointgroups", Value::Bool(_)) => {
            let regions = regions(draft)?;
            (0..draft.side()).try_for_each(|place| {
                draft.add(Rule::Distinct, regions.iter().map(|region| region[place]).collect())
            })?;
        }
        ("maximum" | "minimum", Value::Array(objects)) => {
            extremes(draft, objects, key == "maximum")?
        }
        (_, Value::Array(objects)) => {
            objects.iter().try_for_each(|object| rule(draft, key, object))?
        }
        ("id" | "source" | "date" | "url" | "description" | "difficulty", _) => {}
        _ => return Err(not_applied()),
    }
    Ok(())
}

fn not_applied() -> String {
    "gridmill does not apply this rule".to_owned()
}

/// The cells of each box or region, in reading order.
fn regions(draft: &Draft) -> Result<Vec<Cells>, String> {
    let of = |region| {
        (0..draft.size.cells())
            .filter(move |&cell| draft.rules.region_of(draft.size, cell) == region)
    };
    let all = (0..draft.side()).map(|region| of(region).map(|cell| cell as u8).collect());
    if draft.rules.is_latin() {
        Err("it needs boxes or a full map of regions".to_owned())
    } else {
        Ok(all.collect())
    }
}

fn cell(draft: &Draft, name: &Value) -> Result<u8, String> {
    let name = name.as_str().ok_or("a cell is missing; write one as \"R1C2\"")?;
    draft.cell(name, decimal_place(name))
}

fn cells(draft: &Draft, names: &[Value]) -> Result<Cells, String> {
    names.iter().map(|name| cell(draft, name)).collect()
}

fn lines(draft: &Draft, object: &Value) -> Result<Vec<Cells>, String> {
    let line = |line: &Value| cells(draft, line.as_array().ok_or("a line is no list of cells")?);
    list(object, "lines")?.iter().map(line).collect()
}

/// Adds what one object of a key states.
fn rule(draft: &mut Draft, key: &str, object: &Value) -> Result<(), String> {
    let side = draft.side();
    let clue = || Some(&object["value"]).filter(|value| !is_empty(value)).map(whole).transpose();
    let clue_or = |usual: usize| clue()?.map_or(Ok(usual as u8), small);
    let own = |draft: &Draft| cells(draft, list(object, "cells")?);
    let along_lines = match key {
        "thermometer" => Rule::Thermometer,
        "slowthermometer" => Rule::SlowThermometer,
        "palindrome" => Rule::Palindrome,
        "betweenline" => Rule::Between,
        "renban" => Rule::Renban,
        "nabner" => Rule::Nabner,
        "entropicline" => Rule::Entropic,
        "modularline" => Rule::Modular(3),
        "doublearrow" => Rule::DoubleArrow,
        "zipperline" => Rule::Zipper,
        "whispers" => Rule::Whisper(clue_or(side.div_ceil(2))?),
        "lockout" => Rule::Lockout(clue_or(side / 2)?.max(1)),
        "regionsumline" => {
            return lines(draft, object)?
                .into_iter()
                .try_for_each(|line| draft.add_region_sum(line));
        }
        "killercage" => {
            return draft.add(Rule::Cage(clue()?.filter(|&total| total != 0)), own(draft)?);
        }
        "extraregion" => return draft.add(Rule::Distinct, own(draft)?),
        "difference" => return draft.add(Rule::Difference(clue_or(1)?), own(draft)?),
        "ratio" => return draft.add(Rule::Ratio(clue_or(2)?), own(draft)?),
        "odd" => return draft.add(Rule::Odd, Cells::from_slice(&[cell(draft, &object["cell"])?])),
        "even" => {
            return draft.add(Rule::Even, Cells::from_slice(&[cell(draft, &object["cell"])?]));
        }
        "xv" => {
            return match object["value"].as_str().map(str::trim) {
                Some("X" | "x") => draft.add(Rule::Xv(10), own(draft)?),
                Some("V" | "v") => draft.add(Rule::Xv(5), own(draft)?),
                _ if is_empty(&object["value"]) => Ok(()),
                _ => Err("its value is neither X nor V".to_owned()),
            };
        }
        "arrow" => return arrow(draft, own(draft)?, lines(draft, object)?),
        "quadruple" => {
            let digits = list(object, "values")?
                .iter()
                .map(|value| draft.digit(whole(value)?))
                .collect::<Result<_, _>>()?;
            let all = own(draft)?;
            return if all.len() > 4 {
                Err("it has more than four cells".to_owned())
            } else {
                draft.add(Rule::Quadruple(digits), all)
            };
        }
        "clone" => {
            let (original, copy) = (own(draft)?, cells(draft, list(object, "cloneCells")?)?);
            if original.len() != copy.len() {
                return Err("its two parts differ in size".to_owned());
            }
            return original
                .into_iter()
                .zip(copy)
                .try_for_each(|(a, b)| draft.add(Rule::SameValues(2), Cells::from_slice(&[a, b])));
        }
        "rowindexer" | "columnindexer" => {
            return own(draft)?
                .into_iter()
                .try_for_each(|cell| draft.add_indexer(cell, key == "columnindexer"));
        }
        "boxindexer" => {
            let (pointing, regions) = (own(draft)?, regions(draft)?);
            let places =
                regions.iter().flat_map(|region| (0..side).map(move |place| (region, place)));
            let mut places = places.filter(|(region, place)| pointing.contains(&region[*place]));
            return places
                .try_for_each(|(region, place)| draft.add(Rule::Indexer(place), region.clone()));
        }
        "littlekillersum" | "sandwichsum" | "xsum" | "skyscraper" => {
            return clue()?.map_or(Ok(()), |clue| outside(draft, key, object, clue));
        }
        _ => return Err(not_applied()),
    };
    lines(draft, object)?.into_iter().try_for_each(|line| draft.add(along_lines.clone(), line))
}

/// Each line starts on the bulb.
fn arrow(draft: &mut Draft, mut bulb: Cells, lines: Vec<Cells>) -> Result<(), String> {
    if bulb.len() > 1 && draft.side() > 9 {
        return Err(
            "gridmill does not apply a bulb of several cells where digits pass 9".to_owned()
        );
    }
    bulb.sort_unstable();
    for line in lines.iter().filter(|line| line.len() > 1) {
        if !bulb.contains(&line[0]) {
            return Err("a line does not start on its bulb".to_owned());
        }
        draft.add(Rule::Arrow(bulb.len()), bulb.iter().chain(&line[1..]).copied().collect())?;
    }
    Ok(())
}

/// A clue in the margin, which looks along a row, a column or a diagonal.
fn outside(draft: &mut Draft, key: &str, object: &Value, clue: i32) -> Result<(), String> {
    if key == "littlekillersum" && !is_empty(&object["cells"]) {
        return draft.add(Rule::LittleKiller(clue), cells(draft, list(object, "cells")?)?);
    }
    let (name, side) = (object["cell"].as_str().unwrap_or_default(), draft.side());
    let in_margin = |&(row, column): &(usize, usize)| {
        row.max(column) == side + 1 || (row.min(column) == 0 && row.max(column) <= side)
    };
    let (row, column) = decimal_place(name)
        .filter(in_margin)
        .ok_or_else(|| format!("{} is not just outside the board", quoted(name)))?;
    let inwards = |index| i32::from(index == 0) - i32::from(index > side);
    let (rule, (down, right)) = match (key, object["direction"].as_str().unwrap_or_default()) {
        ("littlekillersum", "UL") => (Rule::LittleKiller(clue), (-1, -1)),
        ("littlekillersum", "UR") => (Rule::LittleKiller(clue), (-1, 1)),
        ("littlekillersum", "DL") => (Rule::LittleKiller(clue), (1, -1)),
        ("littlekillersum", "DR") => (Rule::LittleKiller(clue), (1, 1)),
        ("littlekillersum", _) => return Err("it has neither cells nor a direction".to_owned()),
        _ if inwards(row) * inwards(column) != 0 => {
            return Err(format!("{} is a corner", quoted(name)));
        }
        ("sandwichsum", _) => (Rule::Sandwich(clue), (inwards(row), inwards(column))),
        ("xsum", _) => (Rule::XSum(clue), (inwards(row), inwards(column))),
        _ => (Rule::Skyscraper(small(clue)?), (inwards(row), inwards(column))),
    };
    draft.add(rule, ray(side, (row as i32 - 1 + down, column as i32 - 1 + right), (down, right)))
}

/// Cells above, or below, each side neighbour that is not one of them.
fn extremes(draft: &mut Draft, objects: &[Value], are_greater: bool) -> Result<(), String> {
    let (side, own) = (
        draft.side(),
        objects.iter().map(|object| cell(draft, &object["cell"])).collect::<Result<Cells, _>>()?,
    );
    for &cell in &own {
        for other in (0..side * side)
            .map(|other| other as u8)
            .filter(|other| touch(side, cell, *other) && !own.contains(other))
        {
            draft.add(
                Rule::Greater,
                Cells::from_slice(&if are_greater { [cell, other] } else { [other, cell] }),
            )?;
        }
    }
    Ok(())
}

/// What side neighbours without a mark may not be. The marks must have been read.
fn negatives(draft: &mut Draft, all: &Object) -> Result<(), String> {
    let (mut gaps, mut ratios) = (Vec::new(), Vec::new());
    let is_dot = |rule: &Rule| matches!(rule, Rule::Difference(_) | Rule::Ratio(_));
    let marks = || draft.constraints().iter().map(|constraint| &constraint.rule);
    let (has_dots, mut has_xv) = (marks().any(is_dot), false);
    let words = all
        .get("negative")
        .map(|words| words.as_array().map_or(std::slice::from_ref(words), Vec::as_slice));
    for word in words.unwrap_or_default() {
        match word.as_str().unwrap_or_default() {
            "ratio" => {
                ratios = marks()
                    .filter_map(
                        |rule| if let Rule::Ratio(ratio) = rule { Some(*ratio) } else { None },
                    )
                    .chain([2])
                    .collect()
            }
            "difference" => {
                gaps = marks()
                    .filter_map(
                        |rule| if let Rule::Difference(gap) = rule { Some(*gap) } else { None },
                    )
                    .chain([1])
                    .collect()
            }
            "xv" => has_xv = true,
            "foglight" => {}
            _ => {
                return Err(format!(
                    "the f-puzzles key \"negative\": gridmill does not apply {}",
                    quoted(word.as_str().unwrap_or("this"))
                ));
            }
        }
    }
    match all.get("nonconsecutive") {
        Some(Value::Bool(_)) if has_dots => gaps.push(1),
        Some(Value::Bool(_)) => draft.add_variant(Variant::NonConsecutive),
        Some(_) => {
            return Err("the f-puzzles key \"nonconsecutive\" is neither true nor false".to_owned());
        }
        None => {}
    }
    if has_xv {
        draft.add_negative(|rule| matches!(rule, Rule::Xv(_)), |a, b| a + b != 5 && a + b != 10)?;
    }
    if gaps.is_empty() && ratios.is_empty() {
        return Ok(());
    }
    let in_ratio =
        |a: u8, b: u8| ratios.iter().any(|&ratio| a.min(b).checked_mul(ratio) == Some(a.max(b)));
    draft.add_negative(is_dot, |a, b| !gaps.contains(&a.abs_diff(b)) && !in_ratio(a, b))
}
