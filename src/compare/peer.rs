//! An outside program that takes part in a race.

use std::str::FromStr;

use gridmill::text::printable;

/// Longer names would not fit a table or a plot.
const MAX_NAME_CHARS: usize = 32;

/// An outside program.
#[derive(Clone, Debug)]
pub(crate) struct Peer {
    pub name: String,
    /// A line for `sh`.
    pub command: String,
}

impl FromStr for Peer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, command) = text.split_once('=').unwrap_or_default();
        let name = printable(name.trim()).into_owned();
        if name.is_empty() || command.trim().is_empty() {
            return Err("write NAME=COMMAND, such as 'qqwing=qqwing --solve --one-line'".into());
        }
        if name.chars().count() > MAX_NAME_CHARS {
            return Err(format!(
                "the name before = is too long; use {MAX_NAME_CHARS} characters at most"
            ));
        }
        if name.split([' ', ',']).next() == Some("gridmill") {
            return Err("gridmill's own entrants have that name; use another".into());
        }
        Ok(Self { name, command: command.to_owned() })
    }
}
