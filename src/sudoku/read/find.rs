//! Finds the puzzle in a line, a field or a string that may hold other things too.
//!
//! The text is split into words at white space and punctuation. A word of exactly 81 cells is a
//! 9×9 grid. Nothing is ever cut from a longer word or added to a shorter one.

use super::characters::{is_delimiter, lines, place_in, plain, trim, words};
use super::damage::{LOST_PUZZLE, diagnose};
use super::notation::{Cells, Notation};
use super::prose::{self, has_scientific_number};
use super::records::Solution;
use super::shares::Share;

pub(super) const TWO_PUZZLES: &str =
    "holds more than one puzzle; give each its own line, or choose one with --column";

/// Whether the lines of a file carry solutions, and on which side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pairing {
    #[default]
    Alone,
    PuzzleFirst,
    SolutionFirst,
}

pub(super) struct Located<'a> {
    pub puzzle: Cells,
    /// The text before the first grid.
    pub before: &'a [u8],
    /// The word that is or was the solution.
    pub partner: &'a [u8],
    pub pairing: Pairing,
}

impl<'a> Located<'a> {
    fn alone(puzzle: Cells, before: &'a [u8]) -> Self {
        Self { puzzle, before, partner: &[], pairing: Pairing::Alone }
    }
}

/// The id in the text before a puzzle. The start of a link is none.
pub(super) fn name(before: &[u8]) -> &[u8] {
    if before.windows(3).any(|own| own == b"://") { &[] } else { trim(before) }
}

/// The solution in a field or a word of its own. If it is required, none is a wrong one.
#[inline]
pub(super) fn solution(text: &[u8], is_required: bool, notation: &Notation) -> Solution {
    match notation.plain_grid(text) {
        Some(grid) => Solution::Grid(grid),
        None if !is_required && (text.trim_ascii().is_empty() || prose::is_verdict(text)) => {
            Solution::Absent
        }
        None => {
            let mut scratch = Vec::new();
            let text = plain(text, &mut scratch);
            let grid = find(text, Pairing::Alone, notation).and_then(|found| match found.partner {
                [] => Ok(found.puzzle),
                // An answer may quote its puzzle.
                answer => grid_in(answer, notation),
            });
            Solution::of(grid.as_ref().map(|grid| &grid.values[..]).map_err(String::as_str))
        }
    }
}

/// The puzzle in a field or a string, which need not be plain.
#[inline(always)]
pub(super) fn grid_in(text: &[u8], notation: &Notation) -> Result<Cells, String> {
    match notation.packed(text) {
        Some(grid) => Ok(grid),
        None => find(plain(text, &mut Vec::new()), Pairing::Alone, notation).map(|own| own.puzzle),
    }
}

/// Whether a field or a string holds a grid, or plainly did.
pub(super) fn is_grid_like(text: &[u8], notation: &Notation) -> bool {
    /// Spaced cells were a grid if no more than about a row of them is lost.
    const KEPT_CELLS: Share = Share(7, 8);
    /// An id and a note may stand beside them.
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
        || (text.len() >= notation.len || !text.is_ascii())
            && (is_spaced() || grid_in(text, notation).is_ok())
}

/// A word that is a grid, or was one.
struct Candidate<'a> {
    start: usize,
    word: &'a [u8],
    grid: Option<Cells>,
    blanks: usize,
}

fn candidates<'a>(text: &'a [u8], notation: &Notation) -> impl Iterator<Item = Candidate<'a>> {
    let (mut at, least) = (0, notation.min_grid_like());
    std::iter::from_fn(move || {
        while text.len() - at >= least {
            let (start, rest) = (at, &text[at..]);
            let length = rest.iter().position(|&byte| is_delimiter(byte)).unwrap_or(rest.len());
            at = text.len().min(at + length + 1);
            let is_link = text[..start].ends_with(b"/");
            let word = if is_link { in_link(&rest[..length]) } else { &rest[..length] };
            let grid =
                notation.packed(word).filter(|_| notation.is_plain || !prose::is_ruler(word));
            if grid.is_some() || notation.is_grid_like(word) {
                let written = || notation.count_cells(word) - notation.count_clues(word);
                let blanks = grid.as_ref().map_or_else(written, Cells::blanks);
                return Some(Candidate { start, word, grid, blanks });
            }
        }
        None
    })
}

/// After a slash, `?` starts the query and is no blank, nor is the dot of a page's extension.
fn in_link(word: &[u8]) -> &[u8] {
    let (path, query) = word.split_at(memchr::memchr(b'?', word).unwrap_or(word.len()));
    let path = path.strip_suffix(b".html").or(path.strip_suffix(b".htm")).unwrap_or(path);
    if query.len() > path.len() { &query[1..] } else { path }
}

/// The puzzle in plain `text`, or why there is none. `usual` is how the file's other lines are.
#[inline]
pub(super) fn find<'a>(
    text: &'a [u8],
    usual: Pairing,
    notation: &Notation,
) -> Result<Located<'a>, String> {
    let found = match notation.packed(text) {
        Some(puzzle) => Located::alone(puzzle, &[]),
        None => among_words(text, usual, notation).or_else(|damaged| {
            let found = spaced(text, notation).or_else(|| without_moves(text, notation));
            found.ok_or_else(|| damaged.map_or(TWO_PUZZLES.into(), |text| diagnose(text, notation)))
        })?,
    };
    match found.partner {
        [] if !found.puzzle.is_full() => Ok(found),
        [] if has_scientific_number(text) => Err(diagnose(text, notation)),
        [] if usual != Pairing::Alone => Err(LOST_PUZZLE.into()),
        _ => Ok(found),
    }
}

/// The word that is the puzzle; or else the text that is damaged, unless there are two puzzles.
fn among_words<'a>(
    text: &'a [u8],
    usual: Pairing,
    notation: &Notation,
) -> Result<Located<'a>, Option<&'a [u8]>> {
    let mut candidates = candidates(text, notation);
    let first = candidates.next().ok_or(text)?;
    let before = &text[..first.start];
    let Some(second) = candidates.next() else {
        let damaged = if first.word.len() < notation.len { first.word } else { text };
        return Ok(Located::alone(first.grid.ok_or(damaged)?, before));
    };
    // More solutions may follow, as from a solver that lists them.
    if candidates.any(|more| more.blanks > 0) {
        return Err(None);
    }
    let pairing = pair(&first, &second, usual, notation).ok_or(None)?;
    let (puzzle, partner) =
        if pairing == Pairing::SolutionFirst { (second, first) } else { (first, second) };
    Ok(Located { puzzle: puzzle.grid.ok_or(puzzle.word)?, before, partner: partner.word, pairing })
}

/// Which of two words is the puzzle, unless both are. One with a row's worth of blanks is a puzzle
/// of its own, and not an unfinished solution.
fn pair(a: &Candidate, b: &Candidate, usual: Pairing, notation: &Notation) -> Option<Pairing> {
    let both_intact = a.grid.is_some() && b.grid.is_some();
    let (fewer, more) = (a.blanks.min(b.blanks), a.blanks.max(b.blanks));
    match usual {
        _ if both_intact && a.grid == b.grid => Some(Pairing::PuzzleFirst),
        _ if fewer >= notation.side => None,
        Pairing::Alone if both_intact && more < notation.side && (fewer > 0) == (more > 0) => None,
        _ if a.blanks > b.blanks => Some(Pairing::PuzzleFirst),
        _ if a.blanks < b.blanks => Some(Pairing::SolutionFirst),
        Pairing::Alone if a.grid.is_some() => Some(Pairing::SolutionFirst),
        Pairing::Alone => Some(Pairing::PuzzleFirst),
        usual => Some(usual),
    }
}

/// A puzzle written cell by cell or in even groups, up to a `#` note; or as rows amid other lines.
fn spaced<'a>(text: &'a [u8], notation: &Notation) -> Option<Located<'a>> {
    let text = text.split(|&byte| byte == b'#').next().filter(|text| text.len() > notation.len)?;
    let is_cells = |word: &&[u8]| {
        notation.field_cell(word).is_some()
            || notation.count_cells(word) == word.len() && !notation.is_wordy(word)
    };
    // A number beside the cells could make up for a lost one, so only words may stand there.
    let run = words(text).skip_while(|word| !is_cells(word));
    let before = &text[..place_in(text, run.clone().next()?).start];
    let on_one_line = || {
        let is_alone = !run.clone().skip_while(is_cells).any(|word| is_cells(&word));
        let cells = run.clone().take_while(is_cells);
        (is_alone && cells.clone().nth(1).is_some())
            .then(|| notation.groups(cells, notation.len))?
    };
    let as_rows = || {
        let rows = lines(text).filter(|(line, _)| !prose::is_ruler(line));
        let mut grid = Cells::default();
        for row in rows.filter_map(|(line, _)| notation.groups(words(line), notation.side)) {
            grid.append(&row);
        }
        (grid.len() == notation.len).then_some(grid)
    };
    let grid = notation.fields(run.clone(), notation.len).or_else(on_one_line).or_else(as_rows);
    Some(Located::alone(grid?, before))
}

/// The clues of a game in HoDoKu's notation, where `+` marks each digit that the player has placed.
fn without_moves<'a>(text: &'a [u8], notation: &Notation) -> Option<Located<'a>> {
    let is_game = |word: &&[u8]| word.len() > notation.len && word.contains(&b'+');
    let mut games = text.split(|&byte| is_delimiter(byte) && byte != b'+').filter(is_game);
    let (mut bytes, mut clues) = (games.next()?.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        let is_move = byte == b'+' && notation.cell(bytes.next()?)? > 0;
        clues.push(if is_move { b'.' } else { byte });
    }
    Some(Located::alone(notation.packed(&clues).filter(|_| games.next().is_none())?, &[]))
}
