//! What each family of formats provides, and what it is given.

use std::ops::Range;
use std::sync::Arc;

use super::characters::whole_lines;
use super::mould::Moulds;
use super::notation::Notation;
use super::pairs::Order;
use super::records::Records;
use super::scanner::{Ahead, Grammar, Scanner, Supply};
use super::settings::{Request, Settings};

/// The start of a file, and the notation in which it is being tried.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub text: &'a [u8],
    /// Whether the text is the whole file.
    pub is_whole: bool,
    pub notation: &'a Arc<Notation>,
    pub settings: &'a Arc<Settings>,
}

impl<'a> Head<'a> {
    /// The text without a last line that is yet to end.
    pub fn lines(&self) -> &'a [u8] {
        if self.is_whole { self.text } else { whole_lines(self.text) }
    }

    /// The first few records. If they leave no doubt, a trial needs no more.
    pub fn sample(&self) -> Self {
        /// The room of so many bare grids holds three that are drawn with boxes.
        const GRIDS: usize = 13;
        match self.text.get(..GRIDS * self.notation.len) {
            Some(text) if text.len() < self.text.len() => Self { text, is_whole: false, ..*self },
            _ => *self,
        }
    }

    pub fn ahead(&self) -> Ahead<'a> {
        let supply = if self.is_whole { Supply::End } else { Supply::Stalled };
        Ahead { text: self.text, line: 1, supply }
    }

    /// Empty records for a trial.
    pub fn records(&self) -> Records {
        Records::new(self.notation, Request::trial())
    }
}

/// Text that can be cut between records without reading them, so that the workers read them.
pub(super) trait Rows: Send + Sync {
    /// The length of the whole records at the start of `text`, which goes on after its end.
    fn cut(&self, text: &[u8]) -> usize {
        whole_lines(text).len()
    }

    /// Adds the records of `text`, which starts on `line`.
    fn parse(&self, text: &[u8], line: u64, records: &mut Records);
}

impl Rows for Moulds {
    fn parse(&self, text: &[u8], line: u64, records: &mut Records) {
        self.read(text, line, records);
    }
}

pub(super) enum Family {
    Rows(Arc<dyn Rows>),
    Scanned(Box<Scanner>),
}

impl Family {
    /// Adds the records that look whole in the text `ahead`, and leaves the reader as it is. It is
    /// `false` if a fault ends them, which is met again in the file unless what follows mends it.
    pub fn preview(&self, ahead: Ahead, notation: &Notation, records: &mut Records) -> bool {
        match self {
            Self::Rows(rows) => {
                let Ahead { text, line, supply } = ahead;
                let length = if supply == Supply::End { text.len() } else { rows.cut(text) };
                rows.parse(&text[..length], line, records);
                true
            }
            Self::Scanned(scanner) => scanner.fork().scan(ahead, notation, records).is_ok(),
        }
    }
}

/// How to read one file.
pub(super) struct Reading {
    pub family: Family,
    pub layout: LayoutKind,
    pub columns: Option<Columns>,
    /// Where reading starts, after titles and the header.
    pub start: usize,
    pub count_on_top: Option<u64>,
}

impl Reading {
    pub fn scanned(grammar: impl Grammar + 'static, order: Order) -> Self {
        let family = Family::Scanned(Box::new(Scanner::new(Box::new(grammar), order)));
        Self { family, layout: LayoutKind::Other, columns: None, start: 0, count_on_top: None }
    }

    pub fn rows(rows: impl Rows + 'static, layout: LayoutKind, top: Top) -> Self {
        let family = Family::Rows(Arc::new(rows));
        Self { family, layout, columns: None, start: top.length, count_on_top: top.count }
    }
}

/// What stands above the first record.
#[derive(Clone, Copy, Default)]
pub(super) struct Top {
    pub length: usize,
    pub count: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LayoutKind {
    Lines,
    /// The header is as the file has it, without its line end.
    Table {
        header: Option<Vec<u8>>,
        separator: u8,
    },
    JsonLines,
    /// Records that have no [`raw`](Records::raw) text.
    Other,
}

/// What the [fields](Records::fields) of a table's records are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Columns {
    /// Empty where the header has none.
    pub names: Vec<String>,
    pub puzzle: Range<usize>,
    /// The puzzles stand amid words, so their column says more than they do.
    pub has_prose: bool,
    pub solution: Option<Range<usize>>,
}
