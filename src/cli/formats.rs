//! Which format a command writes: that of `--format`, of the ending of `-o`, or its usual one.

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridmill::Format;

use super::endings::refuse_misleading;
use super::{Session, terminal};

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
