//! Puzzles that list their clues: a row, a column and a value for each, bare or in tuples or facts.

use std::sync::Arc;

use crate::sudoku::read::cells::Cells;
use crate::sudoku::read::characters::{first_line, lines, parse_number, words};
use crate::sudoku::read::family::{Head, Reading};
use crate::sudoku::read::found::Found;
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::pairs::Order;
use crate::sudoku::read::prose;
use crate::sudoku::read::scanner::{Ahead, Grammar, Supply};
use crate::sudoku::read::shares::Share;

#[derive(Clone)]
struct Triples {
    notation: Arc<Notation>,
    /// The number of the first row and column.
    first: u64,
    puzzle: Option<Found>,
    /// The place of the last clue, and whether text or a gap has come since.
    last: usize,
    after_pause: bool,
}

/// The triples on `line`, or `None` if it has other cells.
fn triples(line: &[u8], notation: &Notation) -> Option<Vec<[u64; 3]>> {
    let mut found = Vec::new();
    let is_prose = prose::is_comment(line, notation) || prose::number(line).is_some();
    for group in line.split(|byte| b"()[]{}".contains(byte)).filter(|_| !is_prose) {
        let numbers: Option<Vec<_>> = words(group).map(parse_number).collect();
        match numbers.as_deref() {
            Some(&[row, column, value]) => found.push([row, column, value]),
            Some([]) => {}
            Some([_]) if group.trim_ascii().len() <= prose::MAX_NUMBER_DIGITS => {}
            None if notation.count_clues(group) < notation.side
                && !group.trim_ascii().first()?.is_ascii_digit() => {}
            _ => return None,
        }
    }
    Some(found)
}

/// How to read the file, if its head lists clues that reach the last row, column or value.
pub(in crate::sudoku::read) fn reading(head: &Head) -> Option<Reading> {
    /// So many lines may be damaged, beside one that gives the size.
    const DAMAGED: Share = Share(1, 8);
    let (notation, mut all, mut others) = (head.notation, Vec::new(), 0);
    for (line, _) in lines(head.lines()) {
        triples(line, notation).map_or_else(|| others += 1, |found| all.extend(found));
        (others <= 1 + DAMAGED.of(all.len())).then_some(())?;
    }
    let (side, first) =
        (notation.side as u64, u64::from(all.iter().all(|[row, column, _]| row.min(column) > &0)));
    let reach = all
        .iter()
        .map(|&[row, column, value]| value.max(row.max(column).saturating_add(1 - first)))
        .max()?;
    let scanner =
        Triples { notation: notation.clone(), first, puzzle: None, last: 0, after_pause: false };
    let (reading, mut records) = (Reading::scanned(scanner, Order::After), head.records());
    let whole = Head { text: head.lines(), is_whole: true, ..*head };
    reading.family.preview(whole.ahead(), notation, &mut records);
    let is_sound =
        |grid: Cells| grid.len() - grid.blanks() >= notation.side && !grid.has_clash(notation);
    let is_numeric =
        !notation.has_marks && notation.field_cell(side.to_string().as_bytes()) == Some(side as u8);
    (is_numeric && reach == side && records.readable().any(is_sound)).then_some(reading)
}

impl Grammar for Triples {
    fn step(&mut self, ahead: Ahead, found: &mut Vec<Found>) -> Result<Option<usize>, String> {
        let (raw, length) = first_line(ahead.text);
        if ahead.text[length - 1] != b'\n' && ahead.supply != Supply::End {
            return Ok(None);
        }
        match triples(raw, &self.notation) {
            Some(clues) if clues.is_empty() => self.after_pause = true,
            Some(clues) => clues.into_iter().for_each(|clue| self.add(clue, ahead.line, found)),
            None => self.spoil(ahead.line, "is not a row, a column and a value"),
        }
        Ok(Some(length))
    }

    fn finish(&mut self, unread: Ahead, found: &mut Vec<Found>) -> Result<(), String> {
        found.extend(self.puzzle.take_if(|_| unread.supply == Supply::End));
        Ok(())
    }

    fn fork(&self) -> Box<dyn Grammar> {
        Box::new(self.clone())
    }
}

impl Triples {
    fn add(&mut self, [row, column, value]: [u64; 3], line: u64, found: &mut Vec<Found>) {
        let side = self.notation.side as u64;
        let [row, column] = [row, column].map(|number| number.wrapping_sub(self.first));
        if row.max(column) >= side || value > side {
            return self.spoil(line, "has a clue outside the grid");
        }
        let at = (row * side + column) as usize;
        // Gaps also stand between the rows of one puzzle, so the next must start over.
        let starts_over = std::mem::take(&mut self.after_pause) && at <= self.last;
        found.extend(self.puzzle.take_if(|_| starts_over));
        let empty = || Found::new(line, Ok(Cells::of(&vec![0; self.notation.len])));
        self.last = at;
        if let Ok(grid) = &mut self.puzzle.get_or_insert_with(empty).grid
            && std::mem::replace(&mut grid.values[at], value as u8) != 0
        {
            self.spoil(line, "gives a cell twice; put an empty line between puzzles");
        }
    }

    fn spoil(&mut self, line: u64, cause: &str) {
        if let Some(puzzle) = self.puzzle.as_mut().filter(|puzzle| puzzle.grid.is_ok()) {
            *puzzle = Found::fault(line, cause);
        }
    }
}
