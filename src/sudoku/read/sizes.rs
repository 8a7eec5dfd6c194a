//! Finds a file's size and symbols, by reading its head in one notation after another.

use std::cell::LazyCell;
use std::ops::BitOr;
use std::sync::Arc;

use super::cells::{Cells, Own, SizedBy};
use super::characters::words;
use super::notation::Notation;
use super::records::Records;
use super::settings::{Request, Settings};
use super::shares::{is_half, is_most};
use crate::sudoku::puzzle::Kind;
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;
use crate::sudoku::symbols::Symbols;

/// The sides, from the commonest to those that have no boxes. 16 comes before 4, since sixteen lines of 4×4
/// puzzles clash as one grid, while an empty 16×16 would pass for sixteen.
const SIDES: [usize; 22] =
    [9, 16, 4, 6, 25, 8, 12, 10, 14, 15, 18, 20, 21, 22, 24, 5, 7, 11, 13, 17, 19, 23];
/// The first words of a file, in which a grid is likely.
const HINT_WORDS: usize = 8;
const FROM_ZERO: &[u8] = b"0123456789ABCDEFGHIJKLMNO";
const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXY";
/// Fewer lists of candidates in a grid are typing errors, and no pencil marks.
const MIN_MARKED_CELLS: usize = 3;

/// What a `0` is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zero {
    Blank,
    /// A blank, which is certain only if the last symbol is in use.
    ProvedBlank,
    /// A fault: the head has none, and leaves open what one would mean.
    Unseen,
    Symbol,
}

/// A way to read the head, and the records that it gives.
pub(super) struct Attempt<T> {
    pub reading: T,
    pub notation: Arc<Notation>,
    pub records: Records,
}

/// The best attempt. If none gives sound puzzles it is the first, whose faults say why.
pub(super) fn choose<T>(
    text: &[u8],
    settings: &Settings,
    mut read: impl FnMut(&Arc<Notation>, bool) -> Result<Option<(T, Records)>, String>,
) -> Result<Option<Attempt<T>>, String> {
    let Some(best) = best_attempt(text, settings, &mut read)? else { return Ok(None) };
    let Kind { size, symbols, rules, .. } = best.notation.kind.clone();
    Kind::new(size, symbols, rules).map_err(|error| error.to_string())?;
    if best.notation.settings.size == settings.size {
        return Ok(Some(best));
    }
    let mut notation = Notation::clone(&best.notation);
    notation.settings = Arc::new(settings.clone());
    let notation = Arc::new(notation);
    Ok(read(&notation, false)?.map(|(reading, records)| Attempt { reading, notation, records }))
}

/// What `read` makes of one record's `text` at another side or in other symbols than its `file` has,
/// unless the user has set those.
pub(super) fn read_at(
    side: usize,
    text: &[u8],
    file: &Notation,
    read: &dyn Fn(&Notation) -> Option<Cells>,
) -> Option<Cells> {
    let size = Size::new(side).ok().filter(|_| file.settings.given_size().is_none())?;
    let settings = Settings { size: Some(size), ..Settings::clone(&file.settings) };
    read_with(text, &settings, &|own| read(own).ok_or_else(String::new)).ok()
}

/// What `read` makes of one record's `text`, in the symbols that suit it best.
pub(super) fn read_with(
    text: &[u8],
    settings: &Settings,
    read: &dyn Fn(&Notation) -> Result<Cells, String>,
) -> Result<Cells, String> {
    let best = best_attempt(text, settings, |notation, _| {
        let (grid, mut records) = (read(notation), Records::new(notation, Request::default()));
        records.push(0, grid.as_ref().map_err(String::as_str));
        Ok(Some((grid, records)))
    })?;
    let Attempt { reading, notation, .. } = best.ok_or_else(String::new)?;
    let mut grid = reading?;
    let own = grid.own.take().map(Arc::unwrap_or_clone);
    let own = own.unwrap_or_else(|| Own::new(Notation::clone(&notation), SizedBy::File));
    let sized_by = if own.sized_by == SizedBy::File { SizedBy::Layout } else { own.sized_by };
    Ok(Cells { own: Some(Arc::new(Own { sized_by, ..own })), ..grid })
}

/// How well a notation reads some records. Those with a size of their own say nothing of it.
struct Fit {
    /// The cells of the grids that do not clash, and of all that were read.
    merit: (usize, usize),
    is_mostly_read: bool,
    is_whole: bool,
    /// Which values the sound grids use, and which all grids and answers do, as bits.
    sound_values: u32,
    values: u32,
    has_clues: bool,
    are_sparse: bool,
    are_full: bool,
}

impl Fit {
    fn of(records: &Records, notation: &Notation, text: &[u8]) -> Self {
        let is_packed =
            notation.has_marks && words(text).any(|word| word.len() == notation.packed_len());
        let (mut grids, others): (Vec<_>, _) =
            records.readable().partition(|grid| grid.sized_by() == SizedBy::File);
        grids.retain(|grid| is_packed || is_credible(grid, notation));
        let sound: Vec<_> = grids.iter().filter(|grid| !grid.has_clash(notation)).collect();
        let bits = |cells: &[u8]| cells.iter().fold(0, |bits, value| bits | 1 << value);
        let answers = records.answers().filter(|_| others.is_empty()).map(bits).fold(0, u32::bitor);
        let count = records.len() - others.len();
        Self {
            merit: (sound.len() * notation.len, grids.len() * notation.len),
            is_mostly_read: !grids.is_empty() && is_half(grids.len(), count),
            is_whole: grids.len() == count,
            sound_values: sound.iter().fold(0, |all, grid| all | bits(&grid.values)),
            values: grids.iter().map(|grid| bits(&grid.values)).fold(answers, u32::bitor),
            has_clues: grids.iter().any(|grid| grid.blanks() < grid.len()),
            are_sparse: grids.iter().all(|grid| is_most(grid.blanks(), grid.len())),
            are_full: grids.iter().all(Cells::is_full),
        }
    }
}

fn best_attempt<T>(
    text: &[u8],
    settings: &Settings,
    mut read: impl FnMut(&Arc<Notation>, bool) -> Result<Option<(T, Records)>, String>,
) -> Result<Option<Attempt<T>>, String> {
    let (mut best, mut best_merit, mut error) = (None, (0, 0), None);
    // Symbols that gave nothing with any zero; and the sides that are still worth a try, as bits.
    let (mut hopeless, mut sides, mut has_nine) = (None, u32::MAX, false);
    for (index, (kind, zero, has_marks)) in notations(text, settings).enumerate() {
        let side = kind.size.side();
        if hopeless == Some(kind.symbols) || sides >> side & 1 == 0 {
            continue;
        }
        hopeless = (zero == Zero::ProvedBlank).then_some(kind.symbols).or(hopeless);
        // Only the first attempt looks for records of other sizes, or each would try them all.
        let size = if index == 0 { settings.size } else { Some(kind.size) };
        let own = Arc::new(Settings { size, ..settings.clone() });
        let notation = Arc::new(Notation::new(kind, has_marks, zero != Zero::Unseen, &own));
        let Some((reading, records)) = read(&notation, index == 0).unwrap_or_else(|cause| {
            error.get_or_insert(cause);
            None
        }) else {
            continue;
        };
        let own @ Fit { merit, is_mostly_read, is_whole, .. } = Fit::of(&records, &notation, text);
        hopeless.take_if(|symbols| *symbols == notation.kind.symbols && merit.1 > 0);
        let has_last = own.values >> side & 1 == 1;
        // Numbers that clash are some other array if they are in brackets, and smaller grids side by
        // side if they are many and yet lack the last symbol.
        let is_bare = || !text.iter().any(|byte| b"[{(".contains(byte));
        let is_fit = is_mostly_read
            && (merit.0 > 0 || is_whole && is_bare() && (has_last || own.are_sparse))
            && (error.is_none() || own.has_clues);
        let is_better = match zero {
            // At 9×9, only a file with zeros, other blanks and no 9 counts from 0.
            Zero::Symbol if side == 9 => {
                !has_nine && merit >= best_merit && own.sound_values & 0b11 == 0b11
            }
            _ => merit > best_merit && (zero != Zero::ProvedBlank || has_last),
        };
        if index > 0 && !(is_fit && is_better) {
            continue;
        } else if zero == Zero::Symbol && merit.0 > 0 && own.are_full {
            let (symbols, usual) = (notation.kind.symbols, Symbols::usual(notation.kind.size));
            return Err(format!(
                "its 0 could be a blank or a symbol; say which with `symbols` {usual} or `symbols` {symbols}"
            ));
        }
        has_nine |= notation.is_plain && has_last;
        let is_sure = if notation.is_plain { has_last } else { is_whole && merit.0 == merit.1 };
        let foreign = records.owners().filter(|own| own.sized_by != SizedBy::File).count();
        if is_mostly_read && side == 9 {
            // No other size has a 9×9 grid.
            sides = 1 << 9;
        } else if index == 0 && is_half(foreign, records.len().max(1)) {
            sides = laid_out_sides(&records);
        }
        (best, best_merit) = (Some(Attempt { reading, notation, records }), merit);
        if is_mostly_read && is_sure {
            break;
        }
    }
    error.filter(|_| best_merit.1 == 0 && sides == u32::MAX).map_or(Ok(best), Err)
}

/// The sides with boxes that some records show by their own rows or separators, as bits.
pub(super) fn laid_out_sides(records: &Records) -> u32 {
    let own = records.owners().filter(|own| own.sized_by == SizedBy::Layout);
    let sizes = own.map(|own| own.notation.kind.size).filter(|size| size.boxes().is_some());
    sizes.fold(0, |sides, size| sides | 1 << size.side())
}

fn is_credible(grid: &Cells, notation: &Notation) -> bool {
    let is_list = |marks: &&u32| (2..notation.side as u32).contains(&marks.count_ones());
    !(1..MIN_MARKED_CELLS).contains(&grid.marks.iter().filter(is_list).count())
}

/// Every notation that the settings allow, in order of preference.
fn notations<'a>(
    text: &'a [u8],
    settings: &'a Settings,
) -> impl Iterator<Item = (Kind, Zero, bool)> + 'a {
    let given = settings.given_size();
    // A word as long as a large grid saves trying the sizes before it.
    let hinted =
        words(text).take(HINT_WORDS).find_map(|word| Size::of_cells(word.len())).map(Size::side);
    let mut sides = SIDES;
    crate::sort::by_key(&mut sides[1..], |&side| side < 9 || Some(side) != hinted);
    let all = sides.into_iter().filter(move |_| given.is_none()).flat_map(Size::new);
    let habits = LazyCell::new(|| Habits::of(text));
    given.into_iter().chain(all).flat_map(move |size| {
        spellings(size, settings, &|| *habits).into_iter().map(move |(symbols, zero, has_marks)| {
            let kind = Kind { size, symbols, rules: settings.rules.clone(), stated: Rules::new() };
            (kind, zero, has_marks)
        })
    })
}

/// The symbols in which a size may be written, and whether as pencil marks.
fn spellings(
    size: Size,
    settings: &Settings,
    habits: &dyn Fn() -> Habits,
) -> Vec<(Symbols, Zero, bool)> {
    let (side, usual) = (size.side(), Symbols::usual(size));
    match settings.symbols {
        Some(symbols) if symbols != usual || side != 9 => {
            return vec![(symbols, Zero::Blank, false)];
        }
        _ if side == 9 => {
            let letters = Symbols::of_characters(&LETTERS[..side]);
            let from_zero = (Symbols::of_characters(&FROM_ZERO[..side]), Zero::Symbol, false);
            let mut all = vec![(usual, Zero::Blank, false), (usual, Zero::Blank, true)];
            all.extend(settings.symbols.is_none().then_some(from_zero));
            all.push((letters, Zero::Blank, false));
            return all;
        }
        _ => {}
    }
    let Habits { is_lower, separator } = habits();
    let case = |byte: &u8| if is_lower { byte.to_ascii_lowercase() } else { *byte };
    let characters =
        |all: &[u8]| Symbols::of_characters(&Vec::from_iter(all[..side].iter().map(case)));
    let numbers = [1, 0].map(|first| Symbols::of_numbers(size, first, separator));
    let pairs = [[characters(Symbols::FROM_ONE), characters(FROM_ZERO)]]
        .into_iter()
        .chain((side > 9).then_some(numbers));
    let each = pairs.flat_map(|[one, zero]| {
        [(one, Zero::ProvedBlank), (one, Zero::Unseen), (zero, Zero::Symbol), (one, Zero::Blank)]
    });
    let all = each
        .chain([(characters(LETTERS), Zero::Blank)])
        .map(|(symbols, zero)| (symbols, zero, false));
    // The first stands if no other does better, so it must claim nothing.
    let first = (characters(Symbols::FROM_ONE), Zero::Unseen, false);
    let is_given = settings.size.is_some() || settings.rules.regions().is_some();
    is_given.then_some(first).into_iter().chain(all).collect()
}

/// What the answers copy from a file, beside its symbols.
#[derive(Clone, Copy)]
struct Habits {
    is_lower: bool,
    separator: u8,
}

impl Habits {
    fn of(text: &[u8]) -> Self {
        let count =
            |is: &dyn Fn(u8, u8) -> bool| text.windows(2).filter(|two| is(two[0], two[1])).count();
        // A letter before a blank or a digit is a cell rather than part of a word.
        let cells = |case: fn(&u8) -> bool| {
            count(&|letter, next| case(&letter) && matches!(next, b'.' | b'0'..=b'9'))
        };
        let after_digits =
            |&sign: &u8| count(&|digit, next| digit.is_ascii_digit() && next == sign);
        Self {
            is_lower: cells(u8::is_ascii_lowercase) > cells(u8::is_ascii_uppercase),
            separator: b";,\t ".iter().copied().max_by_key(after_digits).unwrap_or(b' '),
        }
    }
}
