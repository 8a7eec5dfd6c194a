//! Reads the grid in one field of a record, at whatever size it has.

use std::sync::Arc;

use super::answer::Solution;
use super::cells::{Cells, SizedBy};
use super::characters::{lines, plain, trim, words};
use super::notation::{BLANK_WORDS, Notation};
use super::prose::{self, has_scientific_number};
use super::settings::Settings;
use super::shares::KEPT_CELLS;
use super::{announced, prompt, sizes};
use crate::sudoku::puzzle::{Kind, Puzzle};
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;

/// The puzzle in a field or a string, which need not be plain.
#[inline(always)]
pub(super) fn grid_in(text: &[u8], notation: &Notation) -> Result<Cells, String> {
    notation.packed(text).map_or_else(|| unpacked(text, notation), Ok)
}

fn unpacked(text: &[u8], notation: &Notation) -> Result<Cells, String> {
    if notation.settings.holds_answers {
        lone_answer(text, notation)
    } else if announced::is_variant(text) {
        Ok(announced::variant(text, notation))
    } else {
        at_any_size(plain(text, &mut Vec::new()), notation, prompt::puzzle)
    }
}

/// An answer that has no puzzle beside it to give it a size.
pub(super) fn lone_answer(text: &[u8], notation: &Notation) -> Result<Cells, String> {
    let text = prompt::final_part(text);
    at_any_size(&text, notation, prompt::last_grid).or_else(|cause| {
        bare(&text, notation).filter(|_| notation.settings.holds_answers).ok_or(cause)
    })
}

/// What `read` finds in the file's notation, or else at a size that the layout of `text` shows.
fn at_any_size(
    text: &[u8],
    notation: &Notation,
    read: fn(&[u8], &Notation) -> Result<Cells, String>,
) -> Result<Cells, String> {
    let usual = read(text, notation);
    if notation.is_plain && usual.is_ok() {
        return usual;
    }
    // A row of a large grid can pass for a small one, and so can an example beside a damaged one.
    let is_absent = || usual.is_err() && prompt::sketches(text, notation).is_empty();
    let own = shown_sides(text).find_map(|side| {
        let is_other = side > notation.side || side < notation.side && is_absent();
        (is_other || side == notation.side && usual.is_err()).then_some(())?;
        sizes::read_at(side, text, notation, &|own| read(text, own).ok())
            .filter(|grid| is_other || !grid.has_clash(notation))
    });
    own.map_or(usual, Ok)
}

/// The sides for which `text` has enough rows or separate cells, from the largest.
pub(super) fn shown_sides(text: &[u8]) -> impl Iterator<Item = usize> + use<> {
    let is_cell = |word: &&[u8]| {
        word.len() == 1
            || word.len() <= "16.0".len() && !word.iter().any(u8::is_ascii_alphabetic)
            || BLANK_WORDS.contains(word)
    };
    let mut rows = [0; Size::MAX_SIDE + 1];
    let mut vote =
        |side: usize, count| rows.get_mut(side).into_iter().for_each(|own| *own += count);
    for (line, _) in lines(text) {
        let line = line.rsplit(|&byte| byte == b':').next().unwrap_or(line);
        let signs = |sign| line.iter().filter(|&&byte| byte == sign).count();
        let (all, cells) = (words(line).count(), words(line).filter(is_cell).count());
        let lengths = [cells, all, words(line).flatten().count(), signs(b'|').saturating_sub(1)];
        lengths.into_iter().for_each(|length| vote(length, 1));
    }
    for part in text.split(|&byte| byte == b':') {
        let mut run = 0;
        for word in words(part).chain([&b"end"[..]]) {
            if !word.iter().all(u8::is_ascii_alphabetic) {
                vote(word.len(), 1);
                // Pencil marks, with a place for each candidate.
                vote(9, if word.len() == 729 { 9 } else { 0 });
            }
            let ended = if is_cell(&word) { 0 } else { std::mem::take(&mut run) };
            run += usize::from(is_cell(&word));
            Size::of_cells(ended).inspect(|size| vote(size.side(), size.side()));
        }
    }
    (Size::MIN_SIDE..=Size::MAX_SIDE).rev().filter(move |&side| rows[side] >= side)
}

/// Whether `text` is one word with the length of some grid, and could be its cells.
pub(super) fn is_bare(text: &[u8], notation: &Notation) -> bool {
    let is_cell =
        |byte: &u8| notation.is_cell(*byte) || text.len() > 81 && byte.is_ascii_alphanumeric();
    Size::of_cells(text.len()).is_some() && text.iter().all(is_cell)
}

/// The grid that `text` is as one word, at whatever size its length gives.
fn bare(text: &[u8], notation: &Notation) -> Option<Cells> {
    let text = trim(text);
    sizes::read_at(Size::of_cells(text.len())?.side(), text, notation, &|own| own.packed(text))
}

/// A bare string of another size than the file's. It could as well have lost its leading zeros, so
/// it takes a `side` that the record states, or a `solution` that agrees.
pub(super) fn vouched_for(
    text: &[u8],
    side: Option<usize>,
    solution: &[u8],
    notation: &Notation,
) -> Option<Cells> {
    let grid = bare(text, notation).filter(|grid| grid.len() != notation.len)?;
    let own = grid.notation(notation);
    let agrees =
        || own.packed(trim(solution)).is_some_and(|all| all.is_full() && all.extends(&grid));
    (side == Some(own.side) || agrees()).then_some(grid)
}

/// The answer in a field, in its puzzle's `notation`. If it is required, none is a wrong one.
#[inline]
pub(super) fn answer(text: &[u8], is_required: bool, notation: &Notation) -> Solution {
    match notation.plain_grid(text) {
        Some(grid) => Solution::Grid(grid),
        None if !is_required && (text.trim_ascii().is_empty() || prose::is_verdict(text)) => {
            Solution::Absent
        }
        None => Solution::of(prompt::last_grid(&prompt::final_part(text), notation)),
    }
}

/// Whether a field or a string holds a grid, or plainly did.
pub(super) fn is_grid_like(text: &[u8], notation: &Notation) -> bool {
    let may_hold = || {
        text.len() >= notation.len
            || !text.is_ascii()
            || announced::is_variant(text)
            || text.len() > Size::MIN_SIDE.pow(2) && shown_sides(text).next().is_some()
    };
    was_grid(text, notation)
        || may_hold() && grid_in(text, notation).is_ok_and(|grid| is_convincing(&grid, notation))
}

/// Whether `text` has the cells of a grid in the file's notation, be they intact or not.
pub(super) fn was_grid(text: &[u8], notation: &Notation) -> bool {
    /// An id and a note may stand beside spaced cells.
    const MAX_OTHER_WORDS: usize = 2;
    let is_cell = |word: &&[u8]| notation.field_cell(word).is_some();
    let is_spaced = || {
        let count = words(text).count();
        KEPT_CELLS.is_reached(count, notation.len)
            && words(text).filter(is_cell).count() + MAX_OTHER_WORDS >= count
    };
    notation.plain_grid(text).is_some()
        || has_scientific_number(text)
        || notation.has_grid_like(text)
        || text.len() >= notation.len && is_spaced()
        || text.contains(&b'\n') && !prompt::sketches(text, notation).is_empty()
}

/// Whether a grid that no label vouches for is one, and not some small matrix.
pub(super) fn is_convincing(grid: &Cells, notation: &Notation) -> bool {
    grid.sized_by() != SizedBy::Layout || grid.is_sound(notation)
}

/// The grid that a reply gives as its answer to a puzzle of this `kind`, or why it has none.
pub(crate) fn reply(text: &[u8], kind: &Kind) -> Result<Vec<u8>, String> {
    let notation = Notation::usual(kind.clone(), &Arc::default());
    prompt::last_grid(&prompt::final_part(text), &notation).map(|grid| grid.values.to_vec())
}

/// The puzzle in a text that stands alone, and so has any size unless one is given.
pub(crate) fn field(text: &[u8], size: Option<Size>, flags: &Rules) -> Result<Puzzle, String> {
    let settings = Arc::new(Settings { rules: flags.clone(), ..Settings::default() });
    let kind = Kind { rules: flags.clone(), ..Kind::plain() };
    let nine = Notation::usual(kind, &settings);
    let grid = match size.or(settings.given_size()) {
        Some(size) if size != Size::NINE && !announced::is_variant(text) => {
            let settings = Settings { size: Some(size), ..Settings::clone(&settings) };
            sizes::read_with(text, &settings, &|own| grid_in(text, own))?
        }
        Some(_) => grid_in(text, &nine)?,
        None => grid_in(text, &nine).or_else(|cause| bare(text, &nine).ok_or(cause))?,
    };
    if let Some(cause) = grid.refusal(&nine) {
        return Err(cause);
    } else if let Some(doubt) = grid.own.as_ref().and_then(|own| own.doubts.first()) {
        return Err(format!("has {}, which is not read; {}", doubt.what, doubt.fix));
    }
    let (kind, marks) =
        (grid.notation(&nine).kind.clone(), Some(grid.marks).filter(|all| !all.is_empty()));
    Ok(Puzzle { kind, cells: grid.values.to_vec(), marks })
}
