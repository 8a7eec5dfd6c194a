//! The JSON of f-puzzles, with the keys that its user scripts add.

use std::slice::from_ref;

use serde_json::{Map, Value};

use super::draft::{
    Draft, NOT_APPLIED, Stated, decimal_place, groups, is_dot, number, quoted, small,
};
use crate::sudoku::read::settings::is_asked;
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
    let is_ignored = |name: &str| ignored.iter().any(|key| is_asked(key, name.as_bytes()));
    all.retain(|key, value| !is_empty(value) && !is_ignored(key));
    let rows = all.get("grid").and_then(Value::as_array).ok_or("the f-puzzles JSON has no grid")?;
    let side = all.get("size").and_then(Value::as_u64).map_or(rows.len(), |side| side as usize);
    let mut draft = Draft::new(side)?;
    let (mut doubts, mut prose) = (grid(&mut draft, rows)?, Vec::new());
    doubts.retain(|key| !is_ignored(key));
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
    let solution = all.get("solution").and_then(Value::as_array);
    let solution = solution.and_then(|all| all.iter().map(digit).collect::<Option<Vec<_>>>());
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
        let region = one_cell(draft, index, cell);
        regions.push(region.map_err(|cause| format!("{}: {cause}", size.cell_name(index)))?);
        let keys = cell.as_object().into_iter().flatten().filter(|(_, value)| !is_empty(value));
        doubts.extend(keys.map(|(key, _)| key.clone()).filter(|key| !OF_A_CELL.contains(&&**key)));
    }
    place_regions(draft, &regions)?;
    crate::sort::ascending(&mut doubts);
    doubts.dedup();
    Ok(doubts)
}

/// Reads a cell's clues, and gives its region if it is in one.
fn one_cell(draft: &mut Draft, index: usize, cell: &Value) -> Result<Option<i32>, String> {
    let bit = |draft: &Draft, value| draft.digit(whole(value)?).map(|digit| 1 << (digit - 1));
    if cell["given"] == true && !is_empty(&cell["value"]) && cell["value"] != 0 {
        draft.restrict(index as u8, bit(draft, &cell["value"])?);
    }
    if !is_empty(&cell["givenPencilMarks"]) {
        let mut marks = list(cell, "givenPencilMarks")?.iter();
        let marks = marks.try_fold(0, |all, mark| bit(draft, mark).map(|bit| all | bit))?;
        draft.restrict(index as u8, marks);
    }
    match cell.get("region") {
        // Where the side is prime, a cell that names no region is in that of its row.
        None => Ok(Some(draft.size.box_of(index) as i32)),
        Some(Value::Null) => Ok(None),
        Some(region) => whole(region).map(Some),
    }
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
    for (_, cells) in groups(labels).filter(|(label, _)| label.is_some()) {
        if cells.len() > size.side() {
            let (first, count) = (size.cell_name(cells[0].into()), cells.len());
            return Err(format!("the region of {first} has {count} cells, in a {size} grid"));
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
        _ => return Err(NOT_APPLIED.into()),
    }
    Ok(())
}

/// The cells of each box or region, in reading order.
fn regions(draft: &Draft) -> Result<Vec<Cells>, String> {
    let of = |region| {
        (0..draft.size.cells())
            .filter(move |&cell| draft.rules.region_of(draft.size, cell) == region)
    };
    let all = (0..draft.side()).map(|region| of(region).map(|cell| cell as u8).collect());
    (!draft.rules.is_latin())
        .then(|| all.collect())
        .ok_or("it needs boxes or a full map of regions".into())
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
        "odd" => return draft.add_on(Rule::Odd, &[cell(draft, &object["cell"])?]),
        "even" => return draft.add_on(Rule::Even, &[cell(draft, &object["cell"])?]),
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
            let digits = list(object, "values")?.iter().map(|value| draft.digit(whole(value)?));
            let (digits, all) = (digits.collect::<Result<_, _>>()?, own(draft)?);
            (all.len() <= 4).then_some(()).ok_or("it has more than four cells")?;
            return draft.add(Rule::Quadruple(digits), all);
        }
        "clone" => {
            let (original, copy) = (own(draft)?, cells(draft, list(object, "cloneCells")?)?);
            if original.len() != copy.len() {
                return Err("its two parts differ in size".to_owned());
            }
            let mut pairs = original.into_iter().zip(copy);
            return pairs.try_for_each(|(a, b)| draft.add_on(Rule::SameValues(2), &[a, b]));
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
        _ => return Err(NOT_APPLIED.into()),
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
    let own = objects.iter().map(|object| cell(draft, &object["cell"]));
    let (own, side) = (own.collect::<Result<Cells, _>>()?, draft.side());
    for &cell in &own {
        let others = (0..side * side).map(|other| other as u8).filter(|other| !own.contains(other));
        for other in others.filter(|&other| touch(side, cell, other)) {
            draft
                .add_on(Rule::Greater, &if are_greater { [cell, other] } else { [other, cell] })?;
        }
    }
    Ok(())
}

/// What side neighbours without a mark may not be. The marks must have been read.
fn negatives(draft: &mut Draft, all: &Object) -> Result<(), String> {
    let words = all.get("negative");
    let words =
        words.map_or(&[][..], |words| words.as_array().map_or(from_ref(words), Vec::as_slice));
    let mut names = words.iter().map(|word| word.as_str().unwrap_or("this"));
    if let Some(name) = names.find(|name| !["ratio", "difference", "xv", "foglight"].contains(name))
    {
        let name = quoted(name);
        return Err(format!("the f-puzzles key \"negative\": gridmill does not apply {name}"));
    }
    let has = |name: &str| words.iter().any(|word| word == name);
    let (mut gaps, mut ratios, mut has_dots) = (vec![1], vec![2], false);
    for constraint in draft.constraints() {
        has_dots |= is_dot(&constraint.rule);
        match constraint.rule {
            Rule::Difference(gap) => gaps.push(gap),
            Rule::Ratio(ratio) => ratios.push(ratio),
            _ => {}
        }
    }
    gaps.retain(|_| has("difference"));
    ratios.retain(|_| has("ratio"));
    match all.get("nonconsecutive") {
        Some(Value::Bool(_)) if has_dots => gaps.push(1),
        Some(Value::Bool(_)) => draft.add_variant(Variant::NonConsecutive),
        Some(_) => {
            return Err("the f-puzzles key \"nonconsecutive\" is neither true nor false".into());
        }
        None => {}
    }
    if has("xv") {
        draft.add_negative_xv()?;
    }
    if gaps.is_empty() && ratios.is_empty() {
        Ok(())
    } else {
        draft.add_negative_dots(&gaps, &ratios)
    }
}
