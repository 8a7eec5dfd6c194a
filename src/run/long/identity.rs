//! What makes two runs the same job: all that their output depends on, and nothing else.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::inputs::Fingerprint;
use crate::Format;

/// A command, with the options that decide its output or where its shards are cut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Work {
    command: String,
    options: Map<String, Value>,
    pub(in crate::run) join: Join,
}

/// How the outputs of shards make the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Join {
    /// One after the other, with the header once.
    Concatenate,
    /// All have the same lines but for the numbers at their ends, which add up.
    Sum,
}

impl Work {
    pub fn new(command: &str, join: Join) -> Self {
        Self { command: command.to_owned(), options: Map::new(), join }
    }

    /// Adds an option. Ledgers store its name and its text, so neither may change.
    pub fn with(mut self, option: &str, value: impl ToString) -> Self {
        self.options.insert(option.to_owned(), value.to_string().into());
        self
    }

    pub fn option(&self, option: &str) -> Option<&str> {
        self.options.get(option)?.as_str()
    }

    /// What it writes. A job with just one format does not name it.
    pub fn format(&self) -> Format {
        self.option("--format").and_then(|name| name.parse().ok()).unwrap_or_default()
    }

    /// Adds an option, if it was given.
    pub fn with_some(self, option: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |work, value| work.with(option, value))
    }
}

/// Work on certain input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::run) struct Identity {
    #[serde(flatten)]
    pub work: Work,
    pub inputs: Vec<Fingerprint>,
}

impl Identity {
    /// The first way in which this stored job is not `wanted`.
    pub fn difference(&self, wanted: &Self) -> Option<String> {
        let (had, has) = (&self.work, &wanted.work);
        if had.command != has.command {
            return Some(format!("it is of `{}`, not `{}`", had.command, has.command));
        }
        for option in had.options.keys().chain(has.options.keys()) {
            let [was, is] = [had, has].map(|work| work.option(option));
            if was != is {
                let [was, is] = [was, is].map(|text| text.unwrap_or("unset"));
                // Ledgers store a setting's name as the command spells it.
                let setting = option.strip_prefix("--").map(|name| name.replace('-', "_"));
                let option = setting.map_or_else(|| option.clone(), |name| format!("`{name}`"));
                return Some(format!("it has {option} {was}, not {is}"));
            }
        }
        let (had, has) = (&self.inputs, &wanted.inputs);
        if had.len() != has.len() {
            return Some(format!("its number of input files is {}, not {}", had.len(), has.len()));
        }
        let (was, is) = had.iter().zip(has).find(|(was, is)| was.differs_from(is))?;
        Some(if was.name == is.name {
            format!("the input {} has changed", is.name)
        } else {
            format!("its input {} differs from {}", was.name, is.name)
        })
    }
}
