//! Tells what one line of free text or of a prompt is.

use super::characters::words;
use super::damage::{not_a_cell, of_row};
use super::find::holds_puzzle;
use super::notation::{CellCode, Notation, Row};
use super::prose;
use super::shares::{Share, is_half, is_most};

/// Stands for an empty field where the character of a blank is asked for.
pub(super) const NOTHING: u8 = b' ';
/// The blanks of which a blank row can be made, as bits.
pub(super) const DRAWN_BLANKS: u128 = 1 << b'-' | 1 << b'_' | 1 << b'*' | 1 << NOTHING;
/// A longer number is what is left of a row.
const MAX_TITLE_NUMBER: u64 = 999_999;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Gap,
    Comment,
    /// A heavy one is drawn with `=`, `~` or `*`.
    Ruler {
        heavy: bool,
    },
    Title,
    /// A count, a title, or what is left of a row.
    Number(u64),
    /// Column labels or statistics, which name nothing.
    Remark,
    Verdict,
    /// A whole puzzle, perhaps damaged.
    Puzzle,
    /// `blank` is how its first blank is written.
    Row {
        cells: Row,
        blank: Option<u8>,
    },
    /// Nothing but empty fields or dashes: a row, or a separator.
    Blanks {
        blank: u8,
    },
    BadRow(String),
    /// One cell in a YAML list, and whether it opens a list of its own.
    Item {
        cell: CellCode,
        opens: bool,
    },
}

/// Where the cells are among the fields of a row in a spreadsheet or a Markdown table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fields {
    pub separator: u8,
    pub count: usize,
    pub first: usize,
}

impl Fields {
    /// The fields that `line` has, if they are enough for a row, with no regard for margins.
    pub fn of(line: &[u8], side: usize) -> Option<Self> {
        line.iter().find(|byte| matches!(byte, b',' | b';' | b'\t' | b'|'))?;
        b",;\t|".iter().find_map(|&separator| {
            let count = 1 + line.iter().filter(|&&byte| byte == separator).count();
            let first = usize::from(separator == b'|' && count == side + 2);
            (count >= side).then_some(Self { separator, count, first })
        })
    }

    pub fn has_no_margin(self, side: usize) -> bool {
        self.count == side + 2 * self.first
    }

    pub fn split(self, line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
        line.split(move |&byte| byte == self.separator).map(|field| match field {
            [] | [b'!'..=b'~'] => field,
            _ => match field.trim_ascii() {
                [b'"', inner @ .., b'"'] => inner.trim_ascii(),
                field => field,
            },
        })
    }

    fn read(self, line: &[u8], notation: &Notation) -> Option<Line> {
        let mut fields = self.split(line);
        let is_margin = |field: Option<&[u8]>| field.is_some_and(<[u8]>::is_empty);
        (0..self.first).all(|_| is_margin(fields.next())).then_some(())?;
        let row = row(fields.by_ref().take(notation.side), notation)?;
        let is_whole = (self.first + notation.side..self.count).all(|_| is_margin(fields.next()));
        (is_whole && fields.next().is_none()).then_some(row)
    }

    /// The one field of `line` that is no cell, if the others show that it is a row and no title.
    fn stranger<'a>(self, line: &'a [u8], notation: &Notation) -> Option<&'a [u8]> {
        let filled = || self.split(line).filter(|field| !field.is_empty());
        let mut strangers = filled().filter(|field| notation.field_cell(field).is_none());
        let stranger = strangers.next().filter(|_| strangers.next().is_none())?;
        // `Puzzle,1` is a title.
        let is_in_front = self.split(line).nth(self.first) == Some(stranger);
        (filled().count() > 1 + usize::from(is_in_front)).then_some(stranger)
    }
}

/// The row whose cells are written as `texts`.
#[inline(always)]
fn row<'a>(mut texts: impl Iterator<Item = &'a [u8]>, notation: &Notation) -> Option<Line> {
    let (mut cells, mut blank, mut clues) = (Row::default(), None, 0);
    for cell in &mut cells[..notation.side] {
        let text = texts.next()?;
        *cell = notation.entry(text)?;
        match text {
            _ if notation.clue(*cell) > 0 => clues += 1,
            [] => blank = blank.or(Some(NOTHING)),
            [byte] => blank = blank.or(Some(*byte)),
            _ => blank = blank.or(Some(b'0')),
        }
    }
    texts.next().is_none().then_some(match blank {
        Some(blank) if clues == 0 && DRAWN_BLANKS >> blank & 1 == 1 => Line::Blanks { blank },
        blank => Line::Row { cells, blank },
    })
}

/// What plain `line` is. `usual` are the fields of the file's other rows.
pub(super) fn classify(line: &[u8], usual: Option<Fields>, notation: &Notation) -> Line {
    let side = notation.side;
    if line.is_empty() {
        return Line::Gap;
    } else if line.len() == side
        && notation.can_pack()
        && !line.contains(&b' ')
        && let Some(row) = row(line.chunks(1), notation)
    {
        return row;
    } else if prose::is_comment(line, notation) {
        return Line::Comment;
    }
    let text = line.split(|&byte| byte == b'#').next().unwrap_or(line);
    let (note, own) = (&line[text.len()..], Fields::of(text, side));
    if prose::is_spreadsheet_error(note) && (!text.is_empty() || Fields::of(line, side).is_some()) {
        let error = note.split(|byte| b",;\t".contains(byte)).next().unwrap_or(note);
        return Line::BadRow(not_a_cell(error, notation));
    }
    let fitting = own.and_then(|own| match usual {
        Some(usual) if usual.separator == own.separator => {
            (usual.count == own.count).then_some(usual)
        }
        _ => own.has_no_margin(side).then_some(own),
    });
    let with_stranger = || {
        let field = if note.is_empty() { own } else { Fields::of(line, side) }
            .filter(|own| own.has_no_margin(side))?
            .stranger(line, notation)?;
        (field.len() > 1 && !field.contains(&b'['))
            .then(|| Line::BadRow(not_a_cell(field, notation)))
    };
    (fitting.and_then(|fields| fields.read(text, notation)))
        .or_else(|| grouped(text, notation))
        .or_else(|| listed(text, notation))
        .or_else(|| notation.is_plain.then(|| boxed(text, notation))?)
        .or_else(with_stranger)
        .unwrap_or_else(|| other(line, text, own, notation))
}

/// A row's cells, one by one or in groups of one size, after the row's letter if it has one.
pub(super) fn grouped(text: &[u8], notation: &Notation) -> Option<Line> {
    let text = match text.trim_ascii_start() {
        [b'A'..=b'J' | b'a'..=b'j', b' ' | b'|' | b':', rest @ ..] if notation.is_plain => rest,
        text => text,
    };
    let first = words(text)
        .next()
        .filter(|word| notation.is_cell(word[0]) || notation.entry(word).is_some())?;
    let in_groups = || {
        let is_even = notation.can_pack() && words(text).all(|word| word.len() == first.len());
        is_even.then(|| row(words(text).flat_map(|word| word.chunks(1)), notation))?
    };
    match row(words(text), notation).or_else(in_groups)? {
        Line::Blanks { .. } if text.iter().any(|byte| b"+=".contains(byte)) => None,
        row => Some(row),
    }
}

/// A row or a cell as an item of a YAML list.
fn listed(text: &[u8], notation: &Notation) -> Option<Line> {
    let mut item = text.trim_ascii().strip_prefix(b"- ")?;
    let opens = item.starts_with(b"- ");
    while let Some(inner) = item.strip_prefix(b"- ") {
        item = inner;
    }
    let cell = || {
        Some(Line::Item {
            cell: notation.entry(words(item).next().filter(|_| words(item).count() == 1)?)?,
            opens,
        })
    };
    // Spaced cells after the dash could as well be a row with a blank too many.
    let is_set_off = matches!(item, [b'[' | b'"' | b'\'', ..]) || !item.contains(&b' ');
    grouped(item, notation).filter(|_| is_set_off).or_else(cell)
}

/// Three boxes between bars, in which a blank is a space.
fn boxed(text: &[u8], notation: &Notation) -> Option<Line> {
    let inner = text.trim_ascii().strip_prefix(b"|")?.strip_suffix(b"|")?;
    // Cells are packed, spaced, spaced and padded, or three characters wide.
    let places: [usize; 3] = match inner.len() {
        11 => [0, 1, 2],
        17 => [0, 2, 4],
        23 => [1, 3, 5],
        29 => [1, 4, 7],
        _ => return None,
    };
    let (mut cells, width) = ([&[][..]; 9], inner.len() / 3 + 1);
    for (at, &byte) in inner.iter().enumerate() {
        match (places.iter().position(|&place| place == at % width), byte) {
            (None, b'|') if at % width == width - 1 => {}
            (_, b' ') if at % width != width - 1 => {}
            (Some(place), b'1'..=b'9') => cells[at / width * 3 + place] = &inner[at..=at],
            _ => return None,
        }
    }
    row(cells.into_iter(), notation)
}

/// A line that is no intact row. `text` is the line without a `#` note.
fn other(line: &[u8], text: &[u8], fields: Option<Fields>, notation: &Notation) -> Line {
    let is_drawn = |byte: &u8| b"-=+|*_~:.'`/\\ \t".contains(byte);
    let number = prose::number(line.strip_suffix(b".").or(line.strip_suffix(b")")).unwrap_or(line));
    // As `A B C …` or `c1,c2,c3,…` do.
    let names_columns = || {
        words(line).count() == notation.side
            && words(line).all(|word| word[0].is_ascii_alphabetic() && !notation.is_cell(word[0]))
    };
    if prose::is_empty(line) || line.iter().all(|byte| b"[](){},; \t\"'".contains(byte)) {
        Line::Gap
    } else if prose::is_verdict(line) {
        Line::Verdict
    } else if notation.has_grid_like(line) || holds_puzzle(line, notation) {
        Line::Puzzle
    } else if prose::is_ruler(line)
        || line.iter().all(is_drawn) && line.windows(3).any(|w| w == b"---")
    {
        Line::Ruler { heavy: line.iter().any(|byte| b"=~*".contains(byte)) }
    } else if let Some(number) = number.filter(|&number| number <= MAX_TITLE_NUMBER) {
        Line::Number(number)
    } else if prose::is_remark(line, notation)
        || names_columns()
        || matches!(line, b"several" | b"solved")
    {
        Line::Remark
    } else if is_words(text, notation) {
        Line::Title
    } else {
        let parts = |separator| text.split(|&byte| byte == separator).count();
        let fields = match fields {
            Some(fields) if fields.separator == b'|' => fields.count - 2,
            _ => parts(b',').max(parts(b';')).max(parts(b'\t')),
        };
        Line::BadRow(of_row(text, fields, notation))
    }
}

/// Whether `text` is a title rather than a row with a few wrong characters.
fn is_words(text: &[u8], notation: &Notation) -> bool {
    /// Typing errors spoil no more of a row than this.
    const MISTYPED: Share = Share(1, 3);
    /// And no more characters than this, if the row has lost its shape too.
    const MAX_STRAY: usize = 1;
    let (mut cells, mut total, mut letters, mut width, mut is_even) = (0, 0, 0, None, true);
    for word in words(text) {
        let own = notation.count_cells(word);
        if is_half(own, word.len()) && notation.is_wordy(word) {
            return true;
        }
        // These are mistyped for digits.
        let look_alikes = word
            .iter()
            .filter(|&&byte| matches!(byte, b'O' | b'o' | b'l' | b'I') && !notation.is_cell(byte));
        letters += word.len() - own - look_alikes.count();
        if letters > MISTYPED.of(notation.side) {
            return true;
        }
        (cells, total) = (cells + own, total + word.len());
        is_even &= *width.get_or_insert(word.len()) == word.len();
    }
    let is_row_shaped = is_even && total == notation.side;
    letters > 0 && !is_row_shaped && (total - cells > MAX_STRAY || !is_most(cells, notation.side))
        || prose::is_date(text)
}
