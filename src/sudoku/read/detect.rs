//! Finds how to read a file from its head: first its grammar, and only then its puzzles.

use std::sync::Arc;

use super::answer::Solution;
use super::cells::Cells;
use super::characters::{first_lines, words};
use super::family::{Family, Head, LayoutKind, Reading};
use super::learnt::Learnt;
use super::notation::Notation;
use super::records::Records;
use super::scanner::Ahead;
use super::settings::{InputFormat, Settings, TRIAL_RECORDS};
use super::sizes::{self, Attempt};
use super::text::{self, Census, triples};
use super::value::{self, json_lines};
use super::{announced, damage, field, foreign, labels, lines, table, xml};
use crate::sudoku::puzzle::Kind;
use crate::sudoku::size::Size;

/// The text from which a format is found, if it holds a puzzle, and the step of a scanner. More
/// would cost start-up time; less would let a few damaged records decide.
pub(super) const HEAD_BYTES: usize = 32 << 10;
/// The lines or rows on which a notation is tried. More cost start-up time.
const TRIAL_LINES: usize = 100;

/// How to read the file that starts with `text`, and what holds for all of it. Unless this
/// `is_final`, it is `None` while more text could tell more.
pub(super) fn detect(
    text: &[u8],
    is_whole: bool,
    is_final: bool,
    settings: &Arc<Settings>,
) -> Result<Option<(Attempt<Reading>, Learnt)>, String> {
    foreign::check(text)?;
    if settings.format == InputFormat::Auto {
        damage::check_rounding(text)?;
    }
    // Trying every size takes long, so a head that has grown must show which it could hold.
    let is_spelled = |word: &&[u8]| word.iter().all(u8::is_ascii_alphabetic);
    let packed = || {
        let words = words(text).filter(|word| !is_spelled(word));
        words.filter_map(|word| Size::of_cells(word.len())).map(Size::side)
    };
    let mut sides = match text.len() <= HEAD_BYTES {
        true => u32::MAX,
        false => {
            let given = settings.given_size().map(Size::side);
            given.or_else(|| packed().next()).map_or(0, |side| 1 << side)
        }
    };
    let best = sizes::choose(text, settings, |notation, is_first| {
        if !is_first && sides >> notation.side & 1 == 0 {
            return Ok(None);
        }
        let head = Head { text, is_whole, notation, settings };
        let Some(reading) = grammar(&head, is_first)? else { return Ok(None) };
        let (records, has_failed) = trial(&head, &reading, is_first);
        // Damage around a sound 9×9 grid is no reason to try sizes of which the text has no sign.
        let is_sound = |grid: Cells| grid.own.is_none() && grid.is_sound(notation);
        if is_first && notation.is_plain && records.readable().any(is_sound) {
            sides &=
                field::shown_sides(text).chain(packed()).fold(1 << 9, |all, own| all | 1 << own);
        }
        sides |= sizes::laid_out_sides(&records);
        Ok(Some(((reading, has_failed), records)))
    })?;
    let Some(Attempt { reading: (reading, has_failed), notation, records }) = best else {
        return Ok(None);
    };
    if settings.answer_label.is_none()
        && !matches!(reading.layout, LayoutKind::Table { .. })
        && let answer_label @ Some(_) = labels::answer_label(&records)
    {
        let settings = Settings { answer_label, ..Settings::clone(settings) };
        return detect(text, is_whole, is_final, &settings.into());
    }
    let has_answer = (0..records.len()).any(|at| *records.solution(at) != Solution::Absent);
    let first = records.readable().next();
    match (first, &settings.column, &settings.solution_column) {
        (None, ..) if text.contains(&0) => {
            Err("this is a binary file, or UTF-32; save the puzzles as UTF-8 text".into())
        }
        (None, ..) if !is_final && !has_failed && records.len() < TRIAL_RECORDS => Ok(None),
        (None, Some(key), _)
            if is_whole && !matches!(reading.layout, LayoutKind::Table { .. }) && !has_failed =>
        {
            Err(format!("no puzzle is under the key {key:?}; check `column`"))
        }
        (Some(_), _, Some(key))
            if is_whole && !has_answer && !matches!(reading.family, Family::Scanned(_)) =>
        {
            Err(format!("no answer is under the key {key:?}; check `solution_column`"))
        }
        _ => {
            let head = Head { text, is_whole, notation: &notation, settings };
            let learnt = Learnt::of(&head, &reading, &records);
            let is_known = is_final || !learnt.keys.needs_whole_file;
            Ok(is_known.then_some((Attempt { reading, notation, records }, learnt)))
        }
    }
}

/// The first records, as many as it takes to judge the notation, and whether a fault ends them. That
/// is met again when the file is read.
fn trial(head: &Head, reading: &Reading, is_first: bool) -> (Records, bool) {
    let Ahead { text, line, .. } = head.ahead().after(reading.start);
    let body = Head { text, ..*head };
    let read = |part: Head| {
        let mut records = part.records();
        let ahead = Ahead { line, ..part.ahead() };
        let is_sound = reading.family.preview(ahead, head.notation, &mut records);
        (records, !is_sound)
    };
    if head.notation.is_plain && head.settings.solution_column.is_none() {
        let (records, has_failed) = read(body.sample());
        if !records.is_empty() && records.unreadable().is_empty() {
            return (records, has_failed);
        }
    }
    let lines = first_lines(text, TRIAL_LINES);
    if matches!(reading.family, Family::Rows(_)) && lines.len() < text.len() {
        let (records, has_failed) = read(Head { text: lines, is_whole: false, ..body });
        if records.readable().next().is_some() || !is_first {
            return (records, has_failed);
        }
    }
    read(body)
}

/// Whether `text` is a puzzle, or plainly was meant as one, rather than the name of a file.
pub(super) fn is_puzzle(text: &str) -> bool {
    let (text, nine) = (text.as_bytes(), Notation::usual(Kind::plain(), &Arc::default()));
    let is_word = text.iter().all(|&byte| byte.is_ascii_alphanumeric() || nine.is_cell(byte));
    let is_read = |(found, _): (Attempt<_>, _)| found.records.readable().next().is_some();
    match text.rsplit(|&byte| byte == b'.').next() {
        _ if announced::is_variant(text) => true,
        // An extension has letters that no blank is written with.
        Some([.., b'a'..=b'w' | b'y' | b'z']) if Size::of_cells(text.len()).is_none() => false,
        _ if is_word
            && (nine.is_grid_like(text)
                || text.len() > nine.len && Size::of_cells(text.len()).is_some()) =>
        {
            true
        }
        _ => {
            detect(text, true, true, &Arc::default()).is_ok_and(|found| found.is_some_and(is_read))
        }
    }
}

/// The reading that the head's grammar calls for. Without `insists`, only if it shows a grid.
fn grammar(head: &Head, insists: bool) -> Result<Option<Reading>, String> {
    use InputFormat::{Auto, Blocks, Iss, Json, Lines, SeparatedBlocks, Table, Xml};
    let format = head.settings.format;
    if format == Iss {
        return Ok(Some(lines::one_puzzle(head)));
    } else if format == Xml || format == Auto && xml::is_xml(head) {
        return Ok(Some(xml::reading(head)));
    }
    if matches!(format, Auto | Json) {
        if let Some(reading) = triples::reading(head).or_else(|| json_lines::reading(head)) {
            return Ok(Some(reading));
        } else if value::is_json(head.text) {
            return text::reading(head, &Census::default(), true).map(Some);
        }
    }
    if format == Auto {
        lines::check_iss_items(head)?;
    }
    let census = Census::of(head);
    let text_start = census.text_start(head.notation).filter(|_| format == Auto);
    let is_asked = head.settings.column.is_some();
    if (matches!(format, Auto | Table) || format == Lines && is_asked)
        && let Some(reading) = table::reading(head, text_start)?
    {
        return Ok(Some(reading));
    }
    match format {
        _ if !insists && text_start.is_none() && census.puzzles + census.rows == 0 => Ok(None),
        Blocks | SeparatedBlocks | Json => text::reading(head, &census, false).map(Some),
        Auto if text_start.is_some() || census.has_only_rows() => {
            text::reading(head, &census, false).map(Some)
        }
        _ => lines::reading(head).map(Some),
    }
}
