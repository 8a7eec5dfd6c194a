//! The constraint strings of Interactive Sudoku Solver: items such as `.Cage~10~R1C1~R1C2`.

use super::draft::{Draft, NOT_APPLIED, Stated, groups, number, quoted, small};
use crate::sudoku::read::settings::is_asked;
use crate::sudoku::rules::geometry::{diagonal_from, line, square_from, touch};
use crate::sudoku::rules::iss::KEY_ALPHABET;
use crate::sudoku::rules::{Cells, Regions, Relation, Rule, Variant};

/// The items that are a variant and nothing else.
const VARIANTS: [(&str, Variant); 5] = [
    ("AntiKnight", Variant::AntiKnight),
    ("AntiKing", Variant::AntiKing),
    ("AntiConsecutive", Variant::NonConsecutive),
    ("DisjointSets", Variant::Disjoint),
    ("Windoku", Variant::Windoku),
];

/// Items that hold others. Without them those would mean something else, so they cannot be ignored.
const CONTAINERS: [&str; 4] = ["Or", "And", "Replicate", "End"];

pub(super) fn announces(text: &str) -> bool {
    let line = lines(text).next().filter(|line| line.starts_with('.')).unwrap_or(".");
    // Empty items may come first.
    let first = if line.starts_with("..") && line.contains('~') {
        line.trim_start_matches('.')
    } else {
        &line[1..]
    };
    let (name, rest) =
        first.split_at(first.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(first.len()));
    // A row of a grid in letters has them in one case.
    let is_word =
        name.starts_with(char::is_uppercase) && name.chars().nth(1).is_some_and(char::is_lowercase);
    let is_bare = is_word
        && (rest.is_empty() || rest.starts_with('.'))
        && (name.len() >= 7 || rest.contains('~'));
    is_bare
        || rest
            .strip_prefix('~')
            .is_some_and(|rest| !name.is_empty() || rest.starts_with(['R', 'r']))
}

/// Whether `line` is one item, and so may be a part of a longer string.
pub(crate) fn is_one_iss_item(line: &str) -> bool {
    announces(line) && line.split('.').filter(|item| !item.trim().is_empty()).count() == 1
}

/// Those that are neither empty nor comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(super) fn read(text: &str, ignored: &[String]) -> Result<Stated, String> {
    let (mut joined, mut name) = (String::with_capacity(text.len()), None);
    for line in lines(text) {
        let (items, note) = line.split_once('#').unwrap_or((line, ""));
        items.split_ascii_whitespace().for_each(|piece| joined.push_str(piece));
        name = name.or(Some(note.trim()).filter(|note| !note.is_empty()));
    }
    let items = joined
        .strip_prefix('.')
        .ok_or("an ISS string starts with a dot, as in .Cage~3~R1C1~R1C2")?;
    let items = items
        .split('.')
        .filter(|item| !item.is_empty())
        .map(|item| item.split_once('~').unwrap_or((item, "")));
    let is_ignored = |name: &str| ignored.iter().any(|key| is_asked(key, name.as_bytes()));
    let items: Vec<_> =
        items.filter(|(name, _)| !is_ignored(name) || CONTAINERS.contains(name)).collect();
    let has = |wanted| items.iter().any(|(name, _)| *name == wanted);
    let all = |wanted| {
        items.iter().filter(move |(name, _)| *name == wanted).map(|(_, arguments)| *arguments)
    };

    let mut draft = Draft::new(side(all("Shape"))?)?;
    let has_boxes = !has("NoBoxes") && draft.size.boxes().is_some();
    if !has_boxes {
        draft.rules = draft.rules.without_boxes();
    }
    all("Jigsaw").try_for_each(|layout| jigsaw(&mut draft, layout))?;
    let mut arguments = Vec::new();
    for &(name, rest) in &items {
        arguments.clear();
        arguments.extend(rest.split('~').filter(|_| !rest.is_empty()));
        item(&mut draft, name, &arguments).map_err(|cause| match name {
            "" => format!("a given: {cause}"),
            _ => format!("the ISS item {}: {cause}", quoted(name)),
        })?;
    }
    if has("StrictKropki") {
        draft.add_negative_dots(&[1], &[2])?;
    }
    if has("StrictXV") {
        draft.add_negative_xv()?;
    }
    Ok(Stated { name: name.map(str::to_owned), ..draft.finish()? })
}

/// The side that the `Shape` items give.
fn side<'a>(mut shapes: impl Iterator<Item = &'a str>) -> Result<usize, String> {
    let shape = shapes.next().filter(|shape| !shape.is_empty()).unwrap_or("9x9");
    let (grid, values) = shape.split_once('~').unwrap_or((shape, ""));
    let side = grid.split_once('x').filter(|(rows, columns)| rows == columns).map(|(rows, _)| rows);
    let is_usual =
        |side: &&str| values.is_empty() || values.strip_prefix("1-").unwrap_or(values) == *side;
    let side = side.filter(|side| is_usual(side) && shapes.all(|other| other == shape));
    side.and_then(|side| side.parse().ok()).ok_or_else(|| {
        let shape = quoted(shape);
        format!("the ISS item \"Shape\": {shape} is not one square grid with the digits from 1")
    })
}

/// The first full map takes the place of boxes that are not there. Other regions come on top.
fn jigsaw(draft: &mut Draft, arguments: &str) -> Result<(), String> {
    let (layout, side) =
        (arguments.rsplit('~').next().unwrap_or_default().as_bytes(), draft.side());
    if layout.len() != side * side {
        let (count, wanted) = (layout.len(), side * side);
        return Err(format!("the ISS item \"Jigsaw\" has {count} cells, not {wanted}"));
    }
    if let Some(regions) = Regions::from_labels(layout).ok().filter(|_| draft.rules.is_latin()) {
        draft.rules = std::mem::take(&mut draft.rules).with_regions(regions);
        return Ok(());
    }
    let (whole, others): (Vec<_>, Vec<_>) =
        groups(layout).map(|(_, cells)| cells).partition(|cells| cells.len() == side);
    // One label may stand for the cells that are in no region.
    if others.len() > 1 {
        return Err(format!("the ISS item \"Jigsaw\" has regions of other sizes than {side}"));
    }
    whole.into_iter().try_for_each(|cells| draft.add(Rule::Distinct, cells))
}

fn item(draft: &mut Draft, name: &str, arguments: &[&str]) -> Result<(), String> {
    let (first, rest) =
        arguments.split_first().map_or(("", arguments), |(first, rest)| (*first, rest));
    let side = draft.side();
    let (rule, names) = match name {
        "Shape" | "NoBoxes" | "Jigsaw" | "StrictKropki" | "StrictXV" | "SearchPriority" => {
            return Ok(());
        }
        "" => return arguments.iter().try_for_each(|given| given_digits(draft, given)),
        "Diagonal" => {
            let is_rising = ["-1", "1"].iter().position(|&sign| sign == first);
            draft.diagonals[is_rising.ok_or("its direction is 1 or -1")?] = true;
            return Ok(());
        }
        "Windoku" if draft.size.boxes().is_none_or(|(high, wide)| high != wide) => {
            return windows(draft);
        }
        "AllDifferent" => (Rule::Distinct, arguments),
        "Cage" if first.is_empty() => (Rule::Cage(None), rest),
        "Cage" => (Rule::Cage(Some(number(first)?).filter(|&total| total != 0)), rest),
        "Sum" => match first.split_once("_=_") {
            Some((total, weights)) => {
                let weights = weights.split('_').map(number).collect::<Result<_, _>>();
                (Rule::Sum(number(total)?, weights?), rest)
            }
            None => (Rule::Sum(number(first)?, vec![1; rest.len()]), rest),
        },
        "EqualSum" => {
            let groups = || arguments.split(|&argument| argument == "-");
            let all = cells(draft, &groups().flatten().copied().collect::<Vec<_>>())?;
            return draft.add(Rule::EqualSum(groups().map(<[_]>::len).collect()), all);
        }
        "RegionSumLine" => return draft.add_region_sum(cells(draft, arguments)?),
        "Arrow" => (Rule::Arrow(1), arguments),
        "PillArrow" => {
            let (bulb, mut all) = (small(number(first)?)?.into(), cells(draft, rest)?);
            all.get_mut(..bulb).into_iter().for_each(<[u8]>::sort_unstable);
            return draft.add(Rule::Arrow(bulb), all);
        }
        "DoubleArrow" => (Rule::DoubleArrow, arguments),
        "Zipper" => (Rule::Zipper, arguments),
        "Thermo" => (Rule::Thermometer, arguments),
        "Palindrome" => (Rule::Palindrome, arguments),
        "Between" => (Rule::Between, arguments),
        "Lockout" => (Rule::Lockout(small(number(first)?)?.max(1)), rest),
        "Renban" => (Rule::Renban, arguments),
        "Entropic" => (Rule::Entropic, arguments),
        "Modular" => (Rule::Modular(small(number(first)?)?), rest),
        "Whisper" if first.starts_with(['R', 'r']) => (Rule::Whisper(5), arguments),
        "Whisper" => (Rule::Whisper(small(number(first)?)?), rest),
        "SameValues" => (Rule::SameValues(number(first)?.max(0) as usize), rest),
        "WhiteDot" => return between_neighbours(draft, Rule::Difference(1), arguments),
        "BlackDot" => return between_neighbours(draft, Rule::Ratio(2), arguments),
        "X" => return between_neighbours(draft, Rule::Xv(10), arguments),
        "V" => return between_neighbours(draft, Rule::Xv(5), arguments),
        "GreaterThan" => return between_neighbours(draft, Rule::Greater, arguments),
        "Quad" => {
            let square =
                square_from(side, cell(draft, first)?).ok_or("its four cells leave the board")?;
            let digits =
                rest.iter().map(|text| draft.digit(number(text)?)).collect::<Result<_, _>>()?;
            return draft.add(Rule::Quadruple(digits), square);
        }
        "LittleKiller" => {
            let [start] = rest else { return Err("it needs a sum and one cell".to_owned()) };
            let diagonal =
                diagonal_from(side, cell(draft, start)?).ok_or("no diagonal starts at its cell")?;
            return draft.add(Rule::LittleKiller(number(first)?), diagonal);
        }
        "Sandwich" => {
            let [name] = rest else {
                return Err("it needs a sum and one row or column".to_owned());
            };
            return draft.add(Rule::Sandwich(number(first)?), named_line(side, name)?);
        }
        "XSum" => return outside(draft, first, rest, |total| Ok(Rule::XSum(total))),
        "Skyscraper" => {
            return outside(draft, first, rest, |seen| small(seen).map(Rule::Skyscraper));
        }
        "Indexing" if first != "R" && first != "C" => return Err("its kind is R or C".to_owned()),
        "Indexing" => {
            return cells(draft, rest)?
                .into_iter()
                .try_for_each(|cell| draft.add_indexer(cell, first == "C"));
        }
        "Pair" | "PairX" | "Binary" | "BinaryX" => {
            let relation = Box::new(relation(side, first, name.starts_with('B'))?);
            let rule =
                if name.ends_with('X') { Rule::AllPairs(relation) } else { Rule::Pair(relation) };
            let groups = rest.split(|argument| argument.is_empty() || argument.starts_with('_'));
            return groups
                .filter(|group| !group.is_empty())
                .try_for_each(|group| draft.add(rule.clone(), cells(draft, group)?));
        }
        _ => {
            let variant = VARIANTS.iter().find(|(own, _)| *own == name);
            draft.add_variant(variant.ok_or(NOT_APPLIED)?.1);
            return Ok(());
        }
    };
    draft.add(rule, cells(draft, names)?)
}

fn coordinate(character: u8) -> Option<usize> {
    char::from(character).to_digit(36).map(|number| number as usize)
}

fn cell(draft: &Draft, name: &str) -> Result<u8, String> {
    let place = match *name.as_bytes() {
        [b'R' | b'r', row, b'C' | b'c', column] => coordinate(row).zip(coordinate(column)),
        _ => None,
    };
    draft.cell(name, place)
}

fn cells(draft: &Draft, names: &[&str]) -> Result<Cells, String> {
    names.iter().map(|name| cell(draft, name)).collect()
}

/// A cell with its digits, such as `R1C1_2_4`.
fn given_digits(draft: &mut Draft, given: &str) -> Result<(), String> {
    let (name, digits) = given
        .split_once('_')
        .ok_or_else(|| format!("{} has no digit; write one as R1C2_5", quoted(given)))?;
    let cell = cell(draft, name)?;
    let digits = digits
        .split('_')
        .try_fold(0, |all, text| draft.digit(number(text)?).map(|digit| all | 1 << (digit - 1)))?;
    let marks = draft.size.all_marks();
    match digits {
        _ if digits == 0x5555 & marks => draft.add_on(Rule::Odd, &[cell])?,
        _ if digits == 0xaaaa & marks => draft.add_on(Rule::Even, &[cell])?,
        _ => draft.restrict(cell, digits),
    }
    Ok(())
}

/// Adds `rule` for each cell and every later one that has a side in common with it.
fn between_neighbours(draft: &mut Draft, rule: Rule, names: &[&str]) -> Result<(), String> {
    let (all, side, before) = (cells(draft, names)?, draft.side(), draft.constraints().len());
    if all.len() > side * side {
        return Err("it has more cells than the grid".to_owned());
    }
    for (at, &a) in all.iter().enumerate() {
        let mut neighbours = all[at + 1..].iter().filter(|&&b| touch(side, a, b));
        neighbours.try_for_each(|&b| draft.add_on(rule.clone(), &[a, b]))?;
    }
    let has_any = draft.constraints().len() > before;
    has_any.then_some(()).ok_or("no two of its cells are neighbours".into())
}

/// The cells of `R3` or `C3`.
fn named_line(side: usize, name: &str) -> Result<Cells, String> {
    let found = match *name.to_ascii_uppercase().as_bytes() {
        [kind @ (b'R' | b'C'), index] => coordinate(index)
            .filter(|index| (1..=side).contains(index))
            .map(|index| line(side, kind == b'R', index - 1)),
        _ => None,
    };
    found.ok_or_else(|| format!("{} is no row or column of the board", quoted(name)))
}

/// A line's clues: one from its start and one from its end, either of which may be empty.
fn outside(
    draft: &mut Draft,
    name: &str,
    clues: &[&str],
    rule: fn(i32) -> Result<Rule, String>,
) -> Result<(), String> {
    let mut cells = named_line(draft.side(), name)?;
    if clues.len() > 2 || clues.iter().all(|clue| clue.is_empty()) {
        return Err("it needs one clue or two".to_owned());
    }
    for clue in clues {
        if !clue.is_empty() {
            draft.add(rule(number(clue)?)?, cells.clone())?;
        }
        cells.reverse();
    }
    Ok(())
}

/// Windoku's windows where the boxes are not square.
fn windows(draft: &mut Draft) -> Result<(), String> {
    let (side, (high, wide)) =
        (draft.side(), draft.size.boxes().ok_or("it needs a grid with boxes")?);
    for top in (1..side - high).step_by(high + 1) {
        for left in (1..side - wide).step_by(wide + 1) {
            let cell = |at: usize| ((top + at / wide) * side + left + at % wide) as u8;
            draft.add(Rule::Distinct, (0..side).map(cell).collect())?;
        }
    }
    Ok(())
}

/// A truth table, six bits to a character. The `old` items swap the last two of the alphabet.
fn relation(side: usize, key: &str, is_old: bool) -> Result<Relation, String> {
    let swapped = |value: usize| value ^ usize::from(is_old && value >= 62);
    let value = |byte| KEY_ALPHABET.iter().position(|&own| own == byte).map(swapped);
    let values: Option<Vec<_>> = key.bytes().map(value).collect();
    let values = values.filter(|values| values.len() <= (side * side).div_ceil(6));
    let values =
        values.ok_or_else(|| format!("{} is no key for a grid of this size", quoted(key)))?;
    Ok(Relation::of(side, |a, b| {
        let at = usize::from(a - 1) * side + usize::from(b - 1);
        values.get(at / 6).is_some_and(|six| six >> (at % 6) & 1 == 1)
    }))
}
