//! Counts the kinds of lines in a head, to tell free text from plain lines and from tables.

use super::titles::{key_and_role, split_key};
use super::values::{brackets, may_open_value};
use crate::sudoku::read::characters::{first_line, lines, plain};
use crate::sudoku::read::family::Head;
use crate::sudoku::read::find::{Pairing, find, holds_puzzle};
use crate::sudoku::read::labels::{Role, heads_answers, in_one_series};
use crate::sudoku::read::line_kind::{Line, classify};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::prose;
use crate::sudoku::read::row_layout::without_label;
use crate::sudoku::read::shares::is_half;
use crate::sudoku::read::value::holds_grid_at;

/// Lines that are looked at once one holds cells. More cost start-up time.
const CENSUS_LINES: usize = 60;
/// So many puzzles with a title each are no accident, even if the titles are all different.
const MIN_TITLED: usize = 3;
/// A block with more rows lost or damaged could as well be a few numbers above a file of lines.
const MAX_LOST_ROWS: usize = 2;

#[derive(Default)]
pub(in crate::sudoku::read) struct Census {
    pub puzzles: usize,
    damaged_puzzles: usize,
    pub rows: usize,
    damaged_rows: usize,
    /// Puzzles right under a title, and whether two of those titles differ only in their numbers.
    titled: usize,
    has_series: bool,
    /// Puzzles that follow a key, and the lines that a file of lines would take for damaged ones.
    keyed: usize,
    others: usize,
    /// A label calls a grid an answer, or brackets hold a grid.
    has_structure: bool,
    /// Grids are assigned or passed to calls.
    pub(super) is_code: bool,
    /// A puzzle stands under the key that the user asked for.
    pub(super) has_asked_key: bool,
    /// Where the first cells are.
    start: Option<usize>,
}

impl Census {
    pub fn of(head: &Head) -> Self {
        let (mut census, mut scratch, notation) = (Self::default(), Vec::new(), &**head.notation);
        let (mut title, mut last_title, mut looked_at, mut start) = (None, &[][..], 0, 0);
        let (mut comment, mut has_open) = (None, false);
        for (raw, end) in lines(head.text) {
            let (line, start) = (plain(raw, &mut scratch), std::mem::replace(&mut start, end));
            if prose::is_skipped(line, notation) {
                comment = Some(raw).filter(|_| prose::is_comment(line, notation)).or(comment);
                continue;
            } else if census.finds_value(&head.text[start..], notation) {
                census.start.get_or_insert(start);
                break;
            } else if end > head.lines().len() {
                break;
            }
            let classify = |line| classify(line, None, notation);
            if (line.len() >= notation.len || holds_puzzle(line, notation))
                && let Ok(found) = find(line, Pairing::Alone, notation)
            {
                let (own, above) = (found.before, title.or(comment.take()).unwrap_or_default());
                let label = if key_and_role(own, head.settings).0.is_empty() { above } else { own };
                let (role, is_full) =
                    (key_and_role(label, head.settings).1, found.puzzle.is_nearly_full());
                census.has_structure |= found.partner.is_empty()
                    && (role.is_answer() && (is_full || has_open)
                        || role == Role::Sequel && is_full && has_open);
                census.has_asked_key |= role == Role::Asked && split_key(label).is_some();
                has_open |= !is_full;
                census.puzzles += 1;
                census.keyed +=
                    usize::from(split_key(label).is_some_and(|(_, value)| value.is_empty()));
                census.is_code |= found.before.contains(&b'=') && !found.before.contains(&b'/');
                if let Some(title) = title.take() {
                    census.titled += 1;
                    census.has_series |=
                        in_one_series(title, std::mem::replace(&mut last_title, title));
                }
            } else {
                match classify(line) {
                    Line::Puzzle => {
                        (census.damaged_puzzles, has_open) = (census.damaged_puzzles + 1, true)
                    }
                    Line::Row { .. } | Line::Item { opens: true, .. } => census.rows += 1,
                    Line::Item { .. } => census.damaged_rows += 1,
                    Line::Title | Line::BadRow(_)
                        if matches!(classify(without_label(line)), Line::Row { .. }) =>
                    {
                        census.rows += 1
                    }
                    Line::BadRow(_) => census.damaged_rows += 1,
                    _ => {
                        title = Some(raw).filter(|_| prose::is_title(line, notation));
                        census.others += usize::from(census.puzzles > 0 || title.is_none());
                    }
                }
            }
            if census.puzzles + census.rows > 0 {
                census.start.get_or_insert(start);
                looked_at += 1;
            }
            if looked_at == CENSUS_LINES {
                // The answers may all follow under one heading.
                let is_heading = |line: &[u8]| {
                    line.len() < notation.min_grid_like()
                        && (key_and_role(line, head.settings).1.is_answer()
                            || heads_answers(line, head.settings))
                };
                census.has_structure |=
                    census.rows == 0 && lines(&head.text[end..]).any(|(line, _)| is_heading(line));
                break;
            }
        }
        census
    }

    /// Whether the first line of `text` opens a value with a grid, and not in a field of a table.
    fn finds_value(&mut self, text: &[u8], notation: &Notation) -> bool {
        let line = first_line(text).0;
        let is_data = |&at: &usize| {
            let before = line[..at].trim_ascii_start();
            (before.contains(&b'=') || !before.iter().any(|byte| b",;\t".contains(byte)))
                && !before.ends_with(b"\"")
                && may_open_value(line, at, notation)
                && holds_grid_at(&text[at..], notation)
        };
        /// A declaration has a few brackets before its value, as in `int grid[9][9] = {`.
        const MAX_BRACKETS: usize = 8;
        let Some(at) = brackets(line).take(MAX_BRACKETS).find(is_data) else { return false };
        self.is_code |=
            line[..at].contains(&b'=') || line[at] == b'(' || line[..at].contains(&b'(');
        self.has_structure = true;
        true
    }

    /// Where free text starts, if the head is sure to be more than lines of puzzles.
    pub fn text_start(&self, notation: &Notation) -> Option<usize> {
        let all_titled =
            self.titled == self.puzzles && (self.has_series || self.titled >= MIN_TITLED);
        let has_other_keys = self.keyed == self.puzzles
            && (is_half(self.others, self.puzzles.max(1))
                || self.is_code && self.others + self.damaged_rows > 0);
        let is_text = self.has_structure
            || self.has_asked_key
            || all_titled
            || has_other_keys
            || self.rows + MAX_LOST_ROWS >= notation.side;
        self.start.filter(|_| is_text)
    }

    /// Whether it has rows, if damaged ones, and no line with a puzzle. Prose makes a few by chance.
    pub fn has_only_rows(&self) -> bool {
        const CHANCE_ROWS: usize = 3;
        self.puzzles + self.damaged_puzzles == 0
            && (self.rows > 0 || self.damaged_rows > CHANCE_ROWS)
    }
}
