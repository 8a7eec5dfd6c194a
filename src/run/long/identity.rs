//! What makes two runs the same job: all that their output depends on, and nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::checksum::Checksum;
use crate::io::is_dash;
use crate::io::source::Origin;
use crate::{Error, Format, Result, Runner};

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

/// An input file. Only its content counts, since each machine may keep its copy elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::run) struct Fingerprint {
    name: String,
    content: Checksum,
}

impl Identity {
    /// Reads all the `inputs`.
    pub fn of(runner: &Runner, work: Work, inputs: &Inputs) -> Result<Self> {
        Ok(Self { work, inputs: inputs.fingerprints(runner)? })
    }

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
        let (was, is) = had.iter().zip(has).find(|(was, is)| was.content != is.content)?;
        Some(if was.name == is.name {
            format!("the input {} has changed", is.name)
        } else {
            format!("its input {} differs from {}", was.name, is.name)
        })
    }
}

/// A run's input files, and the length and time that each had at the start.
pub(in crate::run) struct Inputs(Vec<(PathBuf, Stamp)>);

type Stamp = (u64, Option<SystemTime>);

fn stamp(path: &Path) -> Result<Stamp> {
    let about = fs::metadata(path).map_err(|cause| Error::read(path.display(), cause))?;
    Ok((about.len(), about.modified().ok()))
}

impl Inputs {
    /// Refuses whatever cannot be read a second time.
    pub fn check(paths: &[PathBuf]) -> Result<Self> {
        let check = |path: &PathBuf| {
            let stream = match is_dash(path) {
                true => "standard input".to_owned(),
                false if Origin::Path(path.clone()).check()?.is_some() => {
                    return Ok((path.clone(), stamp(path)?));
                }
                false => format!("{}, a pipe or device,", path.display()),
            };
            Err(Error::refused(format!(
                "{stream} cannot be resumed or sharded, since it can be read only once; \
                 save it to a file and name that"
            )))
        };
        paths.iter().map(check).collect::<Result<_>>().map(Self)
    }

    fn fingerprints(&self, runner: &Runner) -> Result<Vec<Fingerprint>> {
        if let total @ 1.. = self.0.iter().map(|(_, (bytes, _))| u128::from(*bytes)).sum() {
            runner.progress.begin("input bytes", Some(total));
        }
        let read = |(path, (bytes, _)): &(PathBuf, Stamp)| {
            let content = Checksum::default().read_on(runner, path, *bytes)?;
            Ok(Fingerprint { name: path.display().to_string(), content })
        };
        self.0.iter().map(read).collect()
    }

    /// An input whose content is no longer what its fingerprint says.
    pub fn changed(&self, runner: &Runner, prints: &[Fingerprint]) -> Result<Option<&Path>> {
        for ((path, before), print) in self.0.iter().zip(prints) {
            // A file that was moved or removed had been opened by then, or the run would have failed.
            let Some((bytes, _)) = stamp(path).ok().filter(|now| now != before) else { continue };
            if Checksum::default().read_on(runner, path, bytes)? != print.content {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }
}
