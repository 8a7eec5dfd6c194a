//! File names that promise a format.

use std::path::Path;

use anyhow::bail;
use gridmill::Format;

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
