//! Files with a puzzle on each line.

use std::ops::Range;
use std::sync::Arc;

use super::answer::Solution;
use super::cells::Cells;
use super::characters::{
    first_line, is_delimiter, lines, parse_number, place_in, plain, trim, whole_lines, words,
};
use super::damage::LOST_PUZZLE;
use super::family::{Head, LayoutKind, Reading, Rows, Top};
use super::find::{self, Pairing, find};
use super::found::Found;
use super::labels::{Role, heads_answers, in_one_series};
use super::mould::{Gap, Memory, Model, RowReader};
use super::notation::Notation;
use super::records::Records;
use super::shares::is_half;
use super::{announced, field, prose, quick, variants};
use crate::simd::{Kernel, Simd};

/// Lines from which the usual pairing is learnt. More cost start-up time.
const SAMPLE_LINES: usize = 64;

const LATE_ANSWERS: &str = "heads the solutions, which are read as more puzzles; \
    give --input-format blocks to pair them";

struct LineFile {
    notation: Arc<Notation>,
    pairing: Pairing,
    /// Its first lines have puzzles with blanks, so a line that is labelled as an answer is none.
    has_blanks: bool,
    memory: Memory,
}

/// Passes over the comments, the titles and the one count above the first record.
pub(super) fn top(text: &[u8], notation: &Notation) -> Top {
    let (mut top, mut scratch, mut titles) = (Top::default(), Vec::new(), Vec::new());
    for (raw, end) in lines(text) {
        let line = plain(raw, &mut scratch);
        match prose::number(line) {
            Some(count) if top.count.is_none() => (top.count, titles) = (Some(count), Vec::new()),
            _ if prose::is_skipped(line, notation) => {}
            _ if !notation.settings.holds_answers && prose::is_title(line, notation) => {
                titles.push((raw, top.length))
            }
            _ => {
                let found = find(line, Pairing::Alone, notation);
                let name = found.map(|found| find::name(found.before)).unwrap_or_default();
                let lost = titles.iter().rev().zip(1..).take_while(|((title, _), distance)| {
                    is_lost_record(title, *distance, line, name)
                });
                top.length = lost.last().map_or(top.length, |((_, start), _)| *start);
                break;
            }
        }
        top.length = end;
    }
    top
}

/// Whether `title`, so many lines above a `record` called `name`, has lost all but its id and notes.
fn is_lost_record(title: &[u8], distance: u64, record: &[u8], name: &[u8]) -> bool {
    /// A shorter word with a digit could be part of any title.
    const MIN_HASH_BYTES: usize = 6;
    let Some(last) = words(title).take(words(name).count()).last() else { return false };
    let id = trim(&title[..place_in(title, last).end]);
    let number = |text: &[u8]| text.rsplit(|byte| !byte.is_ascii_digit()).find_map(parse_number);
    let counts_up = number(id).and_then(|own| own.checked_add(distance)) == number(name);
    let is_hash = |id: &[u8]| id.len() >= MIN_HASH_BYTES && id.iter().all(u8::is_ascii_hexdigit);
    let has_all_words = words(title).count() == words(record).count();
    let ends_in_rating = |line| {
        words(line).last().is_some_and(|word| matches!(word, [b'0'..=b'9', .., b'.', b'0'..=b'9']))
    };
    in_one_series(id, name) && number(id).is_some() && (counts_up || id == trim(title))
        || is_hash(id) && id.len() == name.len()
        || has_all_words && ends_in_rating(title) && ends_in_rating(record)
}

pub(super) fn reading(head: &Head) -> Result<Reading, String> {
    let (text, notation) = (head.lines(), head.notation);
    let (top, mut scratch) = (top(text, notation), Vec::new());
    let (mut votes, mut ambiguous, mut has_blanks) = ([0; 3], 0, false);
    for (line, _) in lines(&text[top.length..]).take(SAMPLE_LINES) {
        let line = plain(line, &mut scratch);
        match find(line, Pairing::Alone, notation) {
            _ if prose::is_skipped(line, notation) => {}
            // There is room on its line for a puzzle that was lost.
            Ok(found)
                if line.len() > notation.len
                    && found.partner.is_empty()
                    && found.puzzle.is_full() => {}
            Ok(found) => {
                votes[found.pairing as usize] += 1;
                has_blanks |= !found.puzzle.is_full();
            }
            Err(_) => ambiguous += usize::from(find::has_two_puzzles(line, notation)),
        }
    }
    if ambiguous > votes.iter().sum() {
        return Err("its lines hold more than one puzzle each; choose one with `column`".into());
    }
    let pairings = [Pairing::Alone, Pairing::SolutionFirst, Pairing::PuzzleFirst];
    let usual = pairings.into_iter().max_by_key(|&pairing| votes[pairing as usize]);
    let pairing = usual.filter(|&pairing| votes[pairing as usize] > 0).unwrap_or_default();
    let rows =
        LineFile { notation: notation.clone(), pairing, has_blanks, memory: Memory::default() };
    Ok(Reading::rows(rows, LayoutKind::Lines, top))
}

/// Refuses lines that each hold one of ISS's constraints, as they may all be of one puzzle.
pub(super) fn check_iss_items(head: &Head) -> Result<(), String> {
    let own = lines(head.lines()).take(SAMPLE_LINES).map(|(line, _)| line.trim_ascii());
    let own = own.filter(|line| !matches!(line, [] | [b'#', ..]));
    let is_item =
        |line: &&[u8]| line[0] == b'.' && str::from_utf8(line).is_ok_and(variants::is_one_iss_item);
    let (items, all) = (own.clone().filter(is_item).count(), own.count());
    if all > 1 && is_half(items, all) {
        return Err("its lines may be the constraints of one puzzle, or a puzzle each; say which \
            with `input_format` iss or `input_format` lines"
            .into());
    }
    Ok(())
}

/// How to read a file that is all one variant sudoku.
pub(super) fn one_puzzle(head: &Head) -> Reading {
    Reading::rows(OnePuzzle(head.notation.clone()), LayoutKind::Other, Top::default())
}

struct OnePuzzle(Arc<Notation>);

impl Rows for OnePuzzle {
    fn cut(&self, _: &[u8]) -> usize {
        0
    }

    fn parse(&self, text: &[u8], line: u64, records: &mut Records) {
        if !text.trim_ascii().is_empty() {
            Found::new(line, Ok(announced::variant(text, &self.0))).add_to(records);
        }
    }
}

impl Rows for LineFile {
    /// A heading stays with the line that shows what it heads.
    fn cut(&self, text: &[u8]) -> usize {
        let text = whole_lines(text);
        let last = whole_lines(text.trim_ascii_end()).len();
        let is_heading = last > 0 && heads_answers(&text[last..], &self.notation.settings);
        if is_heading { last } else { text.len() }
    }

    fn parse(&self, text: &[u8], line: u64, records: &mut Records) {
        self.memory.read(&mut &*self, &self.notation, (text, line), records);
    }
}

impl RowReader for &LineFile {
    fn read(&mut self, text: &[u8], line: u64, records: &mut Records) -> (usize, u64) {
        let ((raw, length), notation) = (first_line(text), &self.notation);
        let is_bare = self.pairing == Pairing::Alone && notation.plain_grid(raw).is_some();
        if is_bare && records.request.uses_moulds {
            let blank = raw.iter().copied().find(|byte| !byte.is_ascii_digit()).unwrap_or(b'.');
            if let read @ (1.., _) = records.request.isa.run(Bare { text, line, blank, records }) {
                return read;
            }
        }
        // A line that is just a puzzle raises none of the questions below.
        let bare = notation.packed(raw).filter(|grid| (1..grid.len()).contains(&grid.blanks()));
        let mut scratch = Vec::new();
        match bare {
            Some(puzzle) => self.add(&puzzle, &[], &[], line, records),
            None if self.starts_answers(raw, &text[length..]) => {
                Found::fault(line, LATE_ANSWERS).add_to(records)
            }
            None => match plain(raw, &mut scratch) {
                text if prose::is_skipped(text, notation) => return (length, 1),
                text => self.add_line(text, line, records),
            },
        }
        records.keep_text(raw, []);
        (length, 1)
    }

    /// Words and a note that are too short to be grids.
    fn gaps(&mut self, Model { text, is_full, .. }: Model) -> Option<Vec<Gap>> {
        let (line, short) = (first_line(text).0, self.notation.min_grid_like() - 1);
        (line.len() > self.notation.len && announced::struck_candidates(line).is_none())
            .then_some(())?;
        let grids = words(line).filter(|word| word.len() > short);
        let Some(last) = grids.last().filter(|_| !is_full) else { return Some(Vec::new()) };
        let Range { start, end } = place_in(line, last);
        // After `#`, only a number makes no comment.
        let is_part = |byte: u8| match line.trim_ascii_start() {
            [b'#', ..] => byte.is_ascii_digit(),
            _ => byte.is_ascii() && !is_delimiter(byte),
        };
        let longest = if is_part(b'a') { short } else { prose::MAX_NUMBER_DIGITS };
        let word = |word: &[u8]| Gap::of(place_in(line, word), is_part, 1..=longest);
        let mut gaps: Vec<_> = words(&line[..start]).map(word).collect();
        match line.len() - end {
            0 => {}
            length if length > short => gaps.extend(words(&line[end..]).map(word)),
            _ => gaps.push(Gap::of(end + 1..line.len(), |byte| byte.is_ascii(), 0..=short)),
        }
        Some(gaps)
    }
}

/// Reads lines of nothing but digits and one blank, and gives their length and their number. The
/// commonest file of all takes half the time that it would with a mould.
struct Bare<'a> {
    text: &'a [u8],
    line: u64,
    blank: u8,
    records: &'a mut Records,
}

impl Kernel for Bare<'_> {
    type Output = (usize, u64);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (any, mut text, mut line) = (simd.splat(0), self.text, self.line);
        while let Some((raw, [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..])) =
            text.split_first_chunk()
            && quick::is_grid(any, raw, [self.blank])
        {
            quick::convert(any, raw, self.records.push_empty(line));
            self.records.describe(|| (&[], Solution::Absent));
            self.records.keep_text(raw, []);
            (text, line) = (rest, line + 1);
        }
        (self.text.len() - text.len(), line - self.line)
    }
}

impl LineFile {
    /// Whether `line` heads the solutions in the `rest`, too far down to have shown in the head.
    fn starts_answers(&self, line: &[u8], rest: &[u8]) -> bool {
        self.has_blanks
            && line.len() < self.notation.len
            && heads_answers(line, &self.notation.settings)
            && {
                let next = first_line(rest.trim_ascii_start()).0;
                !prose::is_comment(next, &self.notation)
                    && field::grid_in(next, &self.notation).is_ok_and(|grid| grid.is_full())
            }
    }

    /// Adds the record of a line that is plain `text`.
    fn add_line(&self, text: &[u8], line: u64, records: &mut Records) {
        let notation = &*self.notation;
        if notation.settings.holds_answers {
            return Found::grid_or_fault(line, field::grid_in(text, notation)).add_to(records);
        }
        let found = find(text, self.pairing, notation).and_then(|found| {
            let is_lone = self.has_blanks && found.partner.is_empty() && found.puzzle.is_full();
            let is_answer = || Role::of_title(found.before, true, &notation.settings).is_answer();
            if is_lone && is_answer() { Err(LOST_PUZZLE.into()) } else { Ok(found) }
        });
        match found {
            Ok(found) => self.add(&found.puzzle, found.before, found.partner, line, records),
            Err(cause) => match self.of_another_size(text) {
                Some((puzzle, partner)) => self.add(&puzzle, &[], partner, line, records),
                None => Found::fault(line, &cause).add_to(records),
            },
        }
    }

    /// Adds a puzzle with the text `before` it, and the word that is its `partner`.
    #[inline(always)]
    fn add(&self, puzzle: &Cells, before: &[u8], partner: &[u8], line: u64, to: &mut Records) {
        to.push(line, Ok(puzzle));
        let solution = || field::answer(partner, false, puzzle.notation(&self.notation));
        to.describe(|| (find::name(before), solution()));
    }

    /// The puzzle and the solution on a line whose separators, or whose solution, show its size.
    #[cold]
    fn of_another_size<'a>(&self, text: &'a [u8]) -> Option<(Cells, &'a [u8])> {
        let notation = &*self.notation;
        let mut bare = words(text).filter(|word| field::is_bare(word, notation));
        if let (Some(puzzle), Some(solution)) = (bare.next(), bare.next()) {
            return Some((field::vouched_for(puzzle, None, solution, notation)?, solution));
        }
        let grid = field::grid_in(text, notation).ok()?;
        let is_own = grid.own.is_some() && field::is_convincing(&grid, notation);
        is_own.then_some((grid, &[]))
    }
}
