//! Finds the puzzle in a line that may hold other things too.
//!
//! The text is split into words at white space and punctuation. A word of exactly 81 cells is a
//! 9×9 grid. Nothing is ever cut from a longer word or added to a shorter one.

use super::announced;
use super::cells::Cells;
use super::characters::{is_delimiter, place_in, trim, words};
use super::choice::{Field, choose};
use super::damage::{LOST_PUZZLE, diagnose};
use super::notation::Notation;
use super::prose::{self, has_scientific_number};

const TWO_PUZZLES: &str =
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

/// A word that is a grid, or was one.
pub(super) struct Candidate<'a> {
    start: usize,
    pub word: &'a [u8],
    pub grid: Option<Cells>,
    blanks: usize,
}

pub(super) fn candidates<'a>(
    text: &'a [u8],
    notation: &Notation,
) -> impl Iterator<Item = Candidate<'a>> {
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
        None => match announced::variant_in(text, notation) {
            Some(own) => {
                let before = &text[..place_in(text, own).start];
                return Ok(Located::alone(announced::variant(own, notation), before));
            }
            None => unannounced(text, usual, notation)?,
        },
    };
    match found.partner {
        [] if !found.puzzle.is_full() => Ok(found),
        [] if has_scientific_number(text) => Err(diagnose(text, notation)),
        [] if usual != Pairing::Alone => Err(LOST_PUZZLE.into()),
        _ => Ok(found),
    }
}

fn unannounced<'a>(
    text: &'a [u8],
    usual: Pairing,
    notation: &Notation,
) -> Result<Located<'a>, String> {
    let game = || announced::hodoku_game(text, notation).map(|game| Ok(Located::alone(game?, &[])));
    if let Some(game) = announced::struck_candidates(text).and_then(|_| game()) {
        return game;
    }
    among_words(text, usual, notation).or_else(|damaged| {
        let found = spaced(text, notation).map(Ok).or_else(game);
        found.unwrap_or_else(|| {
            Err(damaged.map_or(TWO_PUZZLES.into(), |text| diagnose(text, notation)))
        })
    })
}

pub(super) fn has_two_puzzles(line: &[u8], notation: &Notation) -> bool {
    matches!(among_words(line, Pairing::Alone, notation), Err(None))
}

/// Whether a whole puzzle stands on `line`.
pub(super) fn holds_puzzle(line: &[u8], notation: &Notation) -> bool {
    match line.len() >= notation.len {
        true => find(line, Pairing::Alone, notation).is_ok(),
        false => announced::variant_in(line, notation).is_some(),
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

/// Which of two words is the puzzle, unless both are. Where their cells do not tell, the file's other
/// lines do.
fn pair(a: &Candidate, b: &Candidate, usual: Pairing, notation: &Notation) -> Option<Pairing> {
    let fields = [a, b].map(|word| {
        let mut field = Field::default();
        field.add_blanks(word.blanks, notation.side);
        field
    });
    let both_intact = a.grid.is_some() && b.grid.is_some();
    let is_first = match (choose(&fields), usual) {
        (Ok(choice), _) => choice?.puzzle == 0,
        _ if both_intact && a.grid == b.grid => true,
        _ if !fields[0].could_be_answers() || both_intact && usual == Pairing::Alone => {
            return None;
        }
        _ if a.blanks != b.blanks => a.blanks > b.blanks,
        (_, Pairing::Alone) => a.grid.is_none(),
        _ => usual == Pairing::PuzzleFirst,
    };
    Some(if is_first { Pairing::PuzzleFirst } else { Pairing::SolutionFirst })
}

/// A puzzle written cell by cell or in even groups, up to a `#` note.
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
    let grid = notation.fields(run.clone(), notation.len).or_else(on_one_line);
    Some(Located::alone(grid?, before))
}
