//! Learns how a file of free text is written.
//!
//! Gaps and rulers are drawn inside grids as well as between them, so the [`Style`] that makes
//! the most whole grids of the first records reads the rest. Only doubt calls for the whole head.

use super::blocks::{BlankRows, Boundary};
use super::census::Census;
use super::grammar::{Style, Text};
use crate::sudoku::read::cells::Cells;
use crate::sudoku::read::characters::{lines, plain};
use crate::sudoku::read::family::{Head, Reading};
use crate::sudoku::read::line_kind::{DRAWN_BLANKS, Line, NOTHING};
use crate::sudoku::read::pairs::{Evidence, Order};
use crate::sudoku::read::row_layout::RowLayout;
use crate::sudoku::read::scanner::{Framing, Scanner};
use crate::sudoku::read::settings::InputFormat;
use crate::sudoku::read::shares::{Share, is_half};

/// Lines from which the layout of the rows is learnt, from the first row on. More cost start-up time.
const SAMPLE_LINES: usize = 400;
/// So many blank rows, each a grid after the last, are no accident.
const MIN_RECURRING: usize = 6;
/// One grid without a clash may be chance, in a style that is wrong.
const MIN_SOUND: usize = 2;

const AMBIGUOUS: &str = "its empty rows could be rows of the puzzles or separators between \
    them; say which with `input_format` blocks or `input_format` separated-blocks";

pub(in crate::sudoku::read) fn reading(
    head: &Head,
    census: &Census,
    is_json: bool,
) -> Result<Reading, String> {
    let Census { is_code, has_asked_key, .. } = *census;
    let style = Style { is_code, has_asked_key, is_json, ..Style::default() };
    let trial = match learn(&head.sample(), style) {
        Ok(trial) if trial.leaves_no_doubt() => trial,
        _ => learn(head, style)?,
    };
    let style = Style { order: order(head, &trial), is_paired: trial.is_paired, ..trial.style };
    Ok(Reading::scanned(Text::new(head, style), style.order))
}

/// Where the answers are, given a trial that expected them `after` their puzzles.
fn order(head: &Head, after: &Trial) -> Order {
    match after.evidence.first_answer {
        None => Order::After,
        // A long list of answers may yet be followed by its puzzles.
        Some(is_listed) if !after.evidence.has_puzzles => {
            let is_all =
                head.is_whole || !is_listed || head.text.trim_ascii_start().starts_with(b"[");
            if is_all && head.settings.column.is_none() { Order::Alone } else { Order::Before }
        }
        Some(_) => {
            let before = Trial::of(head, Style { order: Order::Before, ..after.style });
            let merit = |trial: &Trial| (trial.evidence.fitting, usize::MAX - trial.unreadable);
            if merit(&before) >= merit(after) { Order::Before } else { Order::After }
        }
    }
}

/// The trial of `style` with what the head shows of its blocks.
fn learn(head: &Head, style: Style) -> Result<Trial, String> {
    if style.is_json {
        return Ok(Trial::of(head, style));
    }
    let (notation, format, mut scratch) = (&**head.notation, head.settings.format, Vec::new());
    let texts = lines(head.lines()).map(|(line, _)| plain(line, &mut scratch).to_vec());
    let is_prose =
        |text: &Vec<u8>| matches!(style.rows.classify(text, notation), Line::Gap | Line::Comment);
    let texts: Vec<_> = texts.skip_while(is_prose).take(SAMPLE_LINES).collect();
    let rows = RowLayout::of(&texts, notation);
    let kinds: Vec<_> = texts.iter().map(|text| rows.classify(text, notation)).collect();
    let style = Style { rows, blanks: usual_blanks(&kinds, notation.side), ..style };
    let is_blank = |kind: &Line| match kind {
        Line::Blanks { blank } => style.is_blank(*blank).then_some(true),
        Line::Row { .. } | Line::BadRow(_) => Some(false),
        _ => None,
    };
    let are_blank: Vec<_> = kinds.iter().filter_map(is_blank).collect();
    let plain = Trial::best_boundary(head, style);
    let Framing { framed, headed, .. } = plain.framing;
    if headed > 0 && is_half(headed, framed) {
        return Ok(Trial::of(head, Style { has_headings: true, ..plain.style }));
    } else if format == InputFormat::Blocks
        || style.blanks & DRAWN_BLANKS == 0
        || format != InputFormat::SeparatedBlocks && !are_blank.contains(&true)
    {
        return Ok(plain);
    }
    let [after, around] = [BlankRows::After, BlankRows::Around]
        .map(|blank_rows| Trial::best_boundary(head, Style { blank_rows, ..style }));
    let side = notation.side;
    let recur = |first| separators_recur(&are_blank, first, side, true);
    let is_separated = are_blank.len() >= MIN_RECURRING * (side + 1)
        && (recur(side) || are_blank[0] && recur(side + 1));
    let mut chosen = match format {
        InputFormat::SeparatedBlocks if around.fits() && !after.fits() => around,
        InputFormat::SeparatedBlocks => after,
        // With a row lost, the rest can add up to whole grids, sparse enough not to clash.
        _ if framed == 0 && !after.fits() && !around.fits() && is_separated => {
            let otherwise = || Trial::of(head, Style { blank_rows: BlankRows::After, ..style });
            choose(vec![after, around]).unwrap_or_else(otherwise)
        }
        _ => choose(vec![plain, after, around]).ok_or(AMBIGUOUS)?,
    };
    chosen.is_disputed = true;
    Ok(chosen)
}

/// The blanks that the rows use, as bits.
fn usual_blanks(kinds: &[Line], side: usize) -> u128 {
    /// A dash in no more of the rows is a stray one, and does not turn rulers into rows.
    const STRAY: Share = Share(1, 10);
    let blank = |kind: &Line| if let Line::Row { blank, .. } = kind { Some(*blank) } else { None };
    let blanks: Vec<_> = kinds.iter().filter_map(blank).collect();
    let total = blanks.iter().flatten().count();
    let is_usual =
        |blank: &u8| blanks.iter().filter(|&&own| own == Some(*blank)).count() > STRAY.of(total);
    match total {
        0 if blanks.len() < side => DRAWN_BLANKS,
        _ => [b'-', b'_', b'*', NOTHING]
            .into_iter()
            .filter(is_usual)
            .fold(0, |bits, blank| bits | 1 << blank),
    }
}

/// Whether a blank row follows each grid from row `at` to the end, with one slip if one `may_slip`.
fn separators_recur(are_blank: &[bool], at: usize, side: usize, may_slip: bool) -> bool {
    let goes_on = |at: usize, may_slip| {
        are_blank.get(at) == Some(&true)
            && separators_recur(are_blank, at + side + 1, side, may_slip)
    };
    at >= are_blank.len()
        || goes_on(at, may_slip)
        || may_slip && (goes_on(at - 1, false) || goes_on(at + 1, false))
}

/// Picks among the readings of blank rows, the plain one first, unless two different ones fit.
fn choose(readings: Vec<Trial>) -> Option<Trial> {
    let (fitting, damaged): (Vec<_>, _) = readings.into_iter().partition(Trial::fits);
    let mut fitting = fitting.into_iter();
    if let Some(first) = fitting.next() {
        // Where the head stops short of the end, one reading may be a grid ahead.
        let agrees = |other: Trial| first.grids.iter().zip(&other.grids).all(|(a, b)| a == b);
        return fitting.all(agrees).then_some(first);
    }
    /// A separator above the first grid may be its first row, with a row too many further down. So
    /// it takes more than this share of sound grids to be believed.
    const DOUBTFUL: Share = Share(9, 10);
    // The file is damaged.
    let is_credible = |reading: &Trial| match (reading.style.blank_rows, reading.sound) {
        (BlankRows::Row, _) => true,
        (BlankRows::After, sound) => sound >= MIN_SOUND,
        (BlankRows::Around, sound) => {
            sound >= MIN_SOUND && sound > DOUBTFUL.of(reading.grids.len())
        }
    };
    let credible = damaged.into_iter().filter(is_credible).rev();
    credible.max_by_key(|reading| (reading.sound, !reading.has_failed))
}

/// What a style makes of the head.
struct Trial {
    style: Style,
    grids: Vec<Cells>,
    /// Grids whose clues do not clash. Rows out of step nearly always do.
    sound: usize,
    unreadable: usize,
    framing: Framing,
    evidence: Evidence,
    is_paired: bool,
    has_failed: bool,
    /// Its blank rows could be read in other ways.
    is_disputed: bool,
}

impl Trial {
    fn of(head: &Head, style: Style) -> Self {
        let mut scanner = Scanner::new(Box::new(Text::new(head, style)), style.order);
        let mut records = head.records();
        let has_failed = scanner.scan(head.ahead(), head.notation, &mut records).is_err();
        let grids: Vec<_> = records.readable().collect();
        Self {
            sound: grids.iter().filter(|grid| !grid.has_clash(head.notation)).count(),
            unreadable: records.unreadable().len(),
            framing: scanner.grammar.framing(),
            evidence: scanner.pairs.evidence,
            is_paired: records.are_paired() || scanner.pairs.evidence.fitting > 0,
            is_disputed: false,
            style,
            grids,
            has_failed,
        }
    }

    fn fits(&self) -> bool {
        !self.has_failed && self.unreadable == 0 && self.sound > 0 && self.sound == self.grids.len()
    }

    /// Whether more of the file would hardly teach anything else.
    fn leaves_no_doubt(&self) -> bool {
        self.fits()
            && self.sound >= MIN_SOUND
            && !self.is_disputed
            && self.evidence.first_answer.is_none()
    }

    fn best_boundary(head: &Head, style: Style) -> Self {
        // Nothing vouches for the grids of a run of rows that went wrong.
        let merit = |trial: &Self| {
            let framed = trial.framing.framed;
            (if trial.has_failed { framed } else { trial.grids.len() }, framed)
        };
        let mut best = Self::of(head, style);
        for &boundary in &Boundary::ALL[1..] {
            let is_clean = !best.has_failed && best.unreadable == 0;
            if !best.framing.has_pauses
                || is_clean && best.framing.framed >= best.grids.len().max(1)
            {
                break;
            }
            let trial = Self::of(head, Style { boundary, ..style });
            if merit(&trial) > merit(&best) {
                best = trial;
            }
        }
        best
    }
}
