//! Finds the grids amid prose: the puzzle in a prompt, and the answer in a reply.

use memchr::memmem;

use super::announced::variant_in;
use super::cells::Cells;
use super::characters::{first_line, lines, place_in, plain, words};
use super::damage::{diagnose, of_row, wrong_count, wrong_height};
use super::find::{Pairing, candidates, find};
use super::jigsaw;
use super::line_kind::{Line, classify};
use super::notation::{Notation, Row};
use super::prose::has_scientific_number;
use super::row_layout::RowLayout;
use super::shares::{KEPT_CELLS, Share, is_most};

/// A shorter run of digits after a model's answer is a part of it, and no second answer.
const DAMAGED_ANSWER: Share = Share(3, 4);

/// A grid, or what is left of one.
pub(super) struct Sketch {
    grid: Result<Cells, String>,
    cells: usize,
    clues: usize,
}

impl Sketch {
    fn of(grid: Cells) -> Self {
        Self { cells: grid.len(), clues: grid.len() - grid.blanks(), grid: Ok(grid) }
    }

    fn is_puzzle(&self, notation: &Notation) -> bool {
        // An example of an answer may be cut short.
        let least_blanks = if self.grid.is_ok() { 1 } else { notation.side };
        self.clues > 0 && self.cells >= self.clues + least_blanks
    }
}

/// The puzzle in plain `text`. Of several grids in a prompt, it is the last with clues and blanks.
pub(super) fn puzzle(text: &[u8], notation: &Notation) -> Result<Cells, String> {
    let is_prompt = words(text).any(|word| word.len() > 2 && notation.is_wordy(word));
    let as_line = || find(text, Pairing::Alone, notation).map(|found| found.puzzle);
    let has_rows = text.contains(&b'\n') && variant_in(text, notation).is_none();
    let mut all = if has_rows { sketches(text, notation) } else { Vec::new() };
    let is_only = |all: &[Sketch]| {
        matches!(all, [Sketch { grid: Ok(_), .. }]) && !has_scientific_number(text)
    };
    let mut grid = match has_rows && is_only(&all) {
        true => all.remove(0).grid?,
        false => match as_line() {
            Ok(grid) if !is_prompt || grid.own.is_some() => grid,
            found => {
                all = if has_rows { all } else { sketches(text, notation) };
                let mut puzzles = all.iter().filter(|sketch| sketch.is_puzzle(notation));
                match (puzzles.next_back().map(|last| &last.grid), &all[..]) {
                    (_, [only]) if found.is_err() && is_only(&all) => only.grid.clone()?,
                    (_, [] | [_]) => found?,
                    (Some(last), _) if is_prompt || puzzles.all(|own| own.grid == *last) => {
                        last.clone()?
                    }
                    (None, [.., last]) if is_prompt && !has_scientific_number(text) => {
                        last.grid.clone()?
                    }
                    _ => found?,
                }
            }
        },
    };
    if has_rows && let Some(doubt) = jigsaw::drawn_walls(text, notation) {
        grid.amend(notation).doubts.push(doubt);
    }
    Ok(grid)
}

/// The part of a reply that counts. Thoughts never do, and a tag or a box has the last word.
pub(super) fn final_part(text: &[u8]) -> Vec<u8> {
    let after_last =
        |text: &[u8], mark: &str| Some(memmem::rfind(text, mark.as_bytes())? + mark.len());
    let mut said = Vec::new();
    let (mut rest, mut is_thought) = (text, false);
    loop {
        let mut marks = memchr::memchr_iter(b'<', rest).filter_map(|at| {
            let mark = ["<think>", "</think>"]
                .into_iter()
                .find(|mark| rest[at..].starts_with(mark.as_bytes()));
            Some((at, mark?))
        });
        let (at, mark) = marks.next().unwrap_or((rest.len(), ""));
        match (mark, is_thought) {
            (_, true) => said.push(b'\n'),
            ("</think>", false) => said.clear(),
            _ => said.extend_from_slice(&rest[..at]),
        }
        if mark.is_empty() {
            break;
        }
        (rest, is_thought) = (&rest[at + mark.len()..], mark == "<think>");
    }
    let (tag, boxed) = (after_last(&said, "<answer>"), after_last(&said, "\\boxed{"));
    let part = &said[tag.max(boxed).unwrap_or(0)..];
    let end = if boxed > tag {
        let mut depth = 1;
        part.iter().position(|&byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })
    } else {
        tag.and_then(|_| memmem::find(part, b"</answer>"))
    };
    let mut part = plain(&part[..end.unwrap_or(part.len())], &mut Vec::new()).to_vec();
    // Bold type, and the rules of a table in LaTeX.
    for markup in ["**", "\\hline"] {
        for at in Vec::from_iter(memmem::find_iter(&part, markup)) {
            part[at..at + markup.len()].fill(b' ');
        }
    }
    part
}

/// The last grid of plain `text`.
pub(super) fn last_grid(text: &[u8], notation: &Notation) -> Result<Cells, String> {
    if let Some(grid) = notation.packed(text.trim_ascii()) {
        return Ok(grid);
    }
    let is_answer =
        |sketch: &Sketch| sketch.clues > 0 && DAMAGED_ANSWER.is_reached(sketch.cells, notation.len);
    let (ending, _) = apart(last_paragraphs(text, notation), notation);
    let last = ending.into_iter().rfind(is_answer).filter(|sketch| sketch.grid.is_ok());
    match last.or_else(|| sketches(text, notation).into_iter().rfind(is_answer)) {
        Some(Sketch { grid: Ok(grid), .. }) => Ok(grid),
        // Cells may be wrapped at any width.
        damaged => notation
            .fields(words(text).filter(|word| !notation.is_wordy(word)), notation.len)
            .ok_or_else(|| {
                damaged.and_then(|sketch| sketch.grid.err()).unwrap_or_else(|| {
                    diagnose(text, notation).replacen("holds no puzzle", "holds no grid", 1)
                })
            }),
    }
}

/// The end of `text` that has the clues of a full grid. Prose stands above it, and no grid spans that.
fn last_paragraphs<'a>(text: &'a [u8], notation: &Notation) -> &'a [u8] {
    let mut clues = 0;
    let above = text.rsplit(|&byte| byte == b'\n').find(|line| {
        let is_prose =
            clues >= notation.len && StackedLine::of(first_line(line).0, notation).is_none();
        clues += if is_prose { 0 } else { notation.count_clues(line) };
        is_prose
    });
    &text[above.map_or(0, |line| place_in(text, line).end)..]
}

/// Every grid of plain `text`, in order: as a word, as cells on one line, or as rows.
pub(super) fn sketches(text: &[u8], notation: &Notation) -> Vec<Sketch> {
    let (found, rows) = apart(text, notation);
    // Prose may stand between the rows of the only grid.
    let intact = rows.iter().flat_map(|row| &row.cells);
    if intact.clone().count() == notation.side && found.iter().all(|own| own.grid.is_err()) {
        return vec![Sketch::of(notation.grid(intact))];
    }
    found
}

/// The grids that prose sets apart, and all the rows.
fn apart(text: &[u8], notation: &Notation) -> (Vec<Sketch>, Vec<StackedLine>) {
    let (mut found, mut rows, mut start) = (Vec::new(), Vec::new(), 0);
    for (line, _) in lines(text) {
        let on_line = on_one_line(line, notation);
        let ends_grid = match StackedLine::of(line, notation).filter(|_| on_line.is_empty()) {
            Some(None) => rows.len() - start == notation.side,
            Some(row) => {
                rows.extend(row);
                false
            }
            None => true,
        };
        if ends_grid {
            stack(&rows[start..], notation, &mut found);
            start = rows.len();
        }
        found.extend(on_line);
    }
    stack(&rows[start..], notation, &mut found);
    (found, rows)
}

/// The grids that are a word of `line`, or a run of its words.
fn on_one_line(line: &[u8], notation: &Notation) -> Vec<Sketch> {
    let mut found = Vec::new();
    let may_hold = line.len() >= notation.min_grid_like();
    let parts = line.split(|&byte| byte == b':').filter(|_| may_hold);
    for part in parts.filter(|part| notation.count_clues(part) > 0) {
        for own in candidates(part, notation) {
            // The full stop of a sentence is no blank where blanks are written otherwise.
            let unstopped = own.word.strip_suffix(b".").filter(|word| !word.contains(&b'.'));
            let unstopped = unstopped.filter(|_| own.word.len() < line.len());
            found.push(match own.grid.or_else(|| notation.packed(unstopped?)) {
                Some(grid) => Sketch::of(grid),
                None => Sketch {
                    grid: Err(diagnose(own.word, notation)),
                    cells: notation.count_cells(own.word),
                    clues: notation.count_clues(own.word),
                },
            });
        }
        if part.len() <= notation.len {
            continue;
        }
        let is_cell = |word: &[u8]| notation.field_cell(word).is_some();
        let width = |word: &[u8]| match word.len() {
            _ if is_cell(word) => Some(1),
            length if length < notation.min_grid_like() && notation.count_cells(word) == length => {
                Some(length).filter(|_| !notation.is_wordy(word))
            }
            _ => None,
        };
        let words: Vec<_> = words(part).map(|word| (word, width(word))).collect();
        for run in words.chunk_by(|a, b| a.1 == b.1) {
            let (cells, run) = (run.len() * run[0].1.unwrap_or(0), run.iter().map(|own| own.0));
            if KEPT_CELLS.is_reached(cells, notation.len) {
                let clues = run.clone().map(|word| notation.count_clues(word)).sum();
                let damaged = || Sketch { grid: Err(wrong_count(cells, notation)), cells, clues };
                found.push(notation.groups(run, notation.len).map_or_else(damaged, Sketch::of));
            }
        }
    }
    found
}

/// A line that is a row, or was one.
struct StackedLine {
    cells: Result<Row, String>,
    /// How its first blank is written, and whether it has nothing else, as a ruler may.
    blank: Option<u8>,
    is_blank: bool,
    /// Words stand before it, so it may be a list of the digits.
    has_lead: bool,
    /// It has as many cells as a row, whether they can be read or not.
    has_length: bool,
}

impl StackedLine {
    /// It is `Some(None)` for a ruler or an empty line, and `None` for prose.
    fn of(line: &[u8], notation: &Notation) -> Option<Option<Self>> {
        if let Some(row) = RowLayout::default().tidy_row(line, notation) {
            let blank = line.iter().copied().find(|&byte| notation.cell(byte) == Some(0));
            let (is_blank, has_lead, has_length) = (false, false, true);
            return Some(Some(Self { cells: Ok(row), blank, is_blank, has_lead, has_length }));
        }
        let lead = line.iter().rposition(|byte| b":=>".contains(byte)).map_or(0, |at| at + 1);
        let has_lead = line[..lead].iter().any(u8::is_ascii_alphabetic);
        let text = if has_lead { &line[lead..] } else { line };
        let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        if letters > 0 && notation.count_cells(text) == 0 || letters > notation.side * "None".len()
        {
            return None;
        }
        let classify = |text| classify(text, None, notation);
        let kind = match (classify(text), text.trim_ascii_end().strip_suffix(b".")) {
            (kind @ Line::BadRow(_), Some(unstopped)) if !unstopped.contains(&b'.') => {
                Some(classify(unstopped))
                    .filter(|own| matches!(own, Line::Row { .. }))
                    .unwrap_or(kind)
            }
            (kind, _) => kind,
        };
        let is_spaced =
            words(text).count() == notation.side && words(text).all(|word| word.len() <= 2);
        let is_row_shaped =
            is_spaced || letters == 0 && words(text).flatten().count() == notation.side;
        let (cells, blank, is_blank) = match kind {
            Line::Row { cells, blank } => (Ok(cells), blank, false),
            Line::Blanks { blank } => (Ok([notation.entry(&[])?; _]), Some(blank), true),
            Line::BadRow(cause) if !has_lead => (Err(cause), None, false),
            Line::Title if is_row_shaped => (Err(of_row(text, 1, notation)), None, false),
            Line::Gap | Line::Ruler { .. } if !has_lead => return Some(None),
            _ => return None,
        };
        let has_length = cells.is_ok() || is_row_shaped;
        Some(Some(Self { cells, blank, is_blank, has_lead, has_length }))
    }
}

/// Adds the grids that rows with no prose between them make.
fn stack(rows: &[StackedLine], notation: &Notation, found: &mut Vec<Sketch>) {
    let side = notation.side;
    let Some(first) = rows.iter().position(|row| row.has_length) else { return };
    let rows = &rows[first..=rows.iter().rposition(|row| row.has_length).unwrap_or(first)];
    let filled: Vec<_> = rows.iter().filter(|row| !row.is_blank).collect();
    let blanks: Vec<_> = filled.iter().filter_map(|row| row.blank).collect();
    let is_row = |row: &&StackedLine| {
        !row.is_blank || blanks.is_empty() || row.blank.is_some_and(|own| blanks.contains(&own))
    };
    for own in [&rows.iter().filter(is_row).collect(), &filled] {
        let has_heading = own.len() % side == 1
            && (own[0].is_blank
                || own[0].has_lead
                || own[0].cells.as_ref().is_ok_and(|row| notation.is_numbering(row)));
        let own = &own[usize::from(has_heading)..];
        if !own.is_empty() && own.len() % side == 0 && own.iter().all(|row| row.cells.is_ok()) {
            let grid =
                |rows: &[&StackedLine]| notation.grid(rows.iter().flat_map(|row| &row.cells));
            return found.extend(own.chunks(side).map(grid).map(Sketch::of));
        }
    }
    let intact = filled.iter().flat_map(|row| &row.cells);
    if is_most(filled.iter().filter(|row| row.has_length).count(), side) {
        let damaged = rows.iter().find_map(|row| row.cells.clone().err());
        let cause = damaged.map(|cause| format!("has a row that {cause}"));
        let clues = intact.flat_map(|row| &row[..side]).filter(|&&cell| notation.clue(cell) > 0);
        found.push(Sketch {
            grid: Err(cause.unwrap_or_else(|| wrong_height(rows.len(), notation))),
            cells: rows.len() * side,
            clues: clues.count().max(1),
        });
    }
}
