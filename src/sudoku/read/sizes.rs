//! Finds a file's size and symbols, by reading its head in one notation after another.

use std::cell::LazyCell;
use std::sync::Arc;

use super::characters::words;
use super::notation::{Cells, Notation};
use super::records::Records;
use super::settings::Settings;
use super::shares::{is_half, is_most};
use crate::sudoku::puzzle::Kind;
use crate::sudoku::size::Size;
use crate::sudoku::symbols::Symbols;

/// The sides that have boxes, the commonest first. 16 comes before 4, since sixteen lines of 4×4
/// puzzles clash as one grid, while an empty 16×16 would pass for sixteen.
const SIDES: [usize; 15] = [9, 16, 4, 6, 25, 8, 12, 10, 14, 15, 18, 20, 21, 22, 24];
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
    let (mut best, mut best_merit, mut error) = (None, (0, 0), None);
    let mut hopeless = None;
    for (index, (kind, zero, has_marks)) in notations(text, settings).enumerate() {
        // These symbols gave nothing with any zero; or a 9×9 grid was found, which no other size has.
        let is_nine = best
            .as_ref()
            .is_some_and(|best: &Attempt<T>| best.notation.side == 9 && best_merit.0 > 0);
        if hopeless == Some(kind.symbols) || is_nine && kind.size.side() != 9 {
            continue;
        }
        hopeless = (zero == Zero::ProvedBlank).then_some(kind.symbols).or(hopeless);
        let notation = Arc::new(Notation::new(kind, has_marks, zero != Zero::Unseen));
        let Some((reading, records)) = read(&notation, index == 0).unwrap_or_else(|cause| {
            error.get_or_insert(cause);
            None
        }) else {
            continue;
        };
        let is_packed = has_marks && words(text).any(|word| word.len() == notation.packed_len());
        let grids: Vec<_> =
            records.readable().filter(|grid| is_packed || is_credible(grid, &notation)).collect();
        hopeless.take_if(|symbols| *symbols == notation.kind.symbols && !grids.is_empty());
        let is_mostly_read = !grids.is_empty() && is_half(grids.len(), records.len());
        let sound = grids.iter().filter(|grid| !notation.has_clash(grid)).count();
        let is_whole = grids.len() == records.len();
        let has_last = || grids.iter().any(|grid| grid.values.contains(&(notation.side as u8)));
        // Numbers that clash are some other array if they are in brackets, and smaller grids side by
        // side if they are many and yet lack the last symbol.
        let is_sparse = || grids.iter().all(|grid| is_most(grid.blanks(), grid.len()));
        let is_bare = || !text.iter().any(|byte| b"[{(".contains(byte));
        let is_fit =
            is_mostly_read && (sound > 0 || is_whole && is_bare() && (has_last() || is_sparse()));
        let is_fit =
            is_fit && (error.is_none() || grids.iter().any(|grid| grid.blanks() < grid.len()));
        let merit = (sound * notation.len, grids.len() * notation.len);
        if index > 0 && (!is_fit || merit <= best_merit || zero == Zero::ProvedBlank && !has_last())
        {
            continue;
        } else if zero == Zero::Symbol && sound > 0 && grids.iter().all(Cells::is_full) {
            let (symbols, usual) = (notation.kind.symbols, Symbols::usual(notation.kind.size));
            return Err(format!(
                "its 0 could be a blank or a symbol; say which with `symbols` {usual} or `symbols` {symbols}"
            ));
        }
        let is_settled = is_mostly_read && (notation.is_plain || is_whole && sound == grids.len());
        (best, best_merit) = (Some(Attempt { reading, notation, records }), merit);
        if is_settled {
            break;
        }
    }
    if let Some(cause) = error.filter(|_| best_merit.1 == 0) {
        return Err(cause);
    }
    if let Some(Kind { size, symbols, rules, .. }) =
        best.as_ref().map(|best| best.notation.kind.clone())
    {
        Kind::new(size, symbols, rules).map_err(|error| error.to_string())?;
    }
    Ok(best)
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
    let of_symbols = settings.symbols.and_then(|symbols| Size::new(symbols.side()).ok());
    let given =
        settings.size.or(settings.rules.regions().map(|regions| regions.size())).or(of_symbols);
    // A word as long as a large grid saves trying the sizes before it.
    let hinted =
        words(text).take(HINT_WORDS).find_map(|word| Size::of_cells(word.len())).map(Size::side);
    let mut sides = SIDES;
    sides[1..].sort_by_key(|&side| side < 9 || Some(side) != hinted);
    let all = sides.into_iter().filter(move |_| given.is_none()).flat_map(Size::new);
    let habits = LazyCell::new(|| Habits::of(text));
    given.into_iter().chain(all).flat_map(move |size| {
        spellings(size, settings, &|| *habits).into_iter().map(move |(symbols, zero, has_marks)| {
            let kind =
                Kind { size, symbols, rules: settings.rules.clone(), stated: Default::default() };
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
            return vec![
                (usual, Zero::Blank, false),
                (usual, Zero::Blank, true),
                (letters, Zero::Blank, false),
            ];
        }
        _ => {}
    }
    let Habits { is_lower, separator } = habits();
    let characters = |all: &[u8]| {
        Symbols::of_characters(&if is_lower {
            all[..side].to_ascii_lowercase()
        } else {
            all[..side].into()
        })
    };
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
    (settings.size.is_some() || settings.rules.regions().is_some())
        .then_some(first)
        .into_iter()
        .chain(all)
        .collect()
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
