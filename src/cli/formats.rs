//! Which format a command writes: that of `--format`, of the ending of `-o`, or its usual one.

use std::path::Path;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridmill::Format;

use super::{Session, terminal};

const COMPRESS: &str = "end it in .gz or .zst to compress";
const DRAW: &str = "write text or SVG, and convert that";
const TABULATE: &str = "write CSV, which a spreadsheet opens";

/// Endings of formats that no command writes, each with what to do instead.
const FOREIGN: [(&str, &str); 6] = [
    ("xz", COMPRESS),
    ("bz2", COMPRESS),
    ("zip", COMPRESS),
    ("pdf", DRAW),
    ("png", DRAW),
    ("xlsx", TABULATE),
];

/// The formats that a command writes beside the tables. The first is its usual one.
#[derive(Clone, Copy)]
pub(super) struct Formats(pub &'static [Format]);

impl Formats {
    pub const LINES: Self = Self(&[Format::Line]);

    fn all(self) -> impl Iterator<Item = Format> {
        self.0.iter().chain(Format::TABLES).copied()
    }

    /// For the command's `--format`.
    pub fn parser(self) -> impl TypedValueParser<Value = Format> {
        PossibleValuesParser::new(self.all().map(Format::name)).try_map(|name| name.parse())
    }

    /// The format that was `given`, or else the one that the name of the output asks for.
    pub fn asked(self, session: &Session, given: Option<Format>) -> anyhow::Result<Option<Format>> {
        session.note_format();
        let (path, knows) =
            (session.output_path(), |format: &Format| self.all().any(|it| it == *format));
        let format = given.filter(knows).or(path.and_then(Format::of_file).filter(knows));
        if let Some(path) = path.filter(|_| format.is_none()) {
            refuse_misleading(path, |_| false)?;
        }
        ensure!(
            path.is_some() || !format.is_some_and(Format::is_binary) || !terminal::shows_results(),
            "this format is not text; add -o FILE, or send it down a pipe"
        );
        Ok(format)
    }

    /// The same, or else the command's usual format.
    pub fn choose(self, session: &Session, given: Option<Format>) -> anyhow::Result<Format> {
        Ok(self.asked(session, given)?.unwrap_or(self.0[0]))
    }
}

/// Whether a file's name says what it holds.
pub(super) fn is_telling(path: &Path) -> bool {
    refuse_misleading(path, |_| false).is_err()
}

/// Refuses a file whose name says that it is something else, unless that format `may_differ`.
pub(super) fn refuse_misleading(path: &Path, may_differ: fn(Format) -> bool) -> anyhow::Result<()> {
    let (found, name) = (path.extension().unwrap_or_default(), path.display());
    if let Some((ending, advice)) =
        FOREIGN.iter().find(|(name, _)| found.eq_ignore_ascii_case(name))
    {
        bail!("{name} would hold plain text, not .{ending}; {advice}");
    }
    match Format::of_file(path).filter(|&format| !may_differ(format)) {
        Some(format) => bail!(
            "{name} would hold plain text, since this cannot write {format}; give it another ending, such as .txt"
        ),
        None => Ok(()),
    }
}
