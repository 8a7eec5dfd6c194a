//! `FILE.gridmill`: a run's checkpoint while it is unfinished, and its shard's record after that.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Files;
use super::identity::Identity;
use super::inputs::is_zero;
use crate::io::Codec;
use crate::io::checksum::Checksum;
use crate::io::disk::{rename, sync};
use crate::run::Shard;
use crate::run::fault::FaultLog;
use crate::{Error, Result};

/// Raise this with any change to the fields, to a job's places, or to where a job cuts its shards,
/// and add a sample to `tests/fixtures/long-runs`.
pub(super) const FORMAT: u64 = 3;
/// What stands between the text that is summed and its checksum.
const SEAL: &str = ",\n  \"checksum\": ";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::run) struct Ledger {
    pub(in crate::run) format: u64,
    pub(in crate::run) job: Identity,
    pub(in crate::run) shard: Shard,
    /// How the job was cut, where its options leave that open. Its shares may then be signed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::run) split: Option<String>,
    pub(in crate::run) output: Written,
    /// The time that all runs so far took to write that.
    pub seconds: f64,
    pub faults: FaultLog,
    pub(in crate::run) state: State,
}

/// The output that a ledger vouches for. Lengths and checksums are those of the stored bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::run) struct Written {
    pub compression: Option<Codec>,
    pub header_bytes: u64,
    pub all: Checksum,
    /// The bytes up to some way before the end, so that the rest can be checked without them.
    pub before_tail: Checksum,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::run) enum State {
    /// The place is in the job's own terms. There is none at the very start.
    Unfinished {
        place: Option<Value>,
    },
    Finished(Totals),
}

/// What a finished run, or all the shards of one, found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// How many fillings or records.
    #[serde(with = "decimal")]
    pub items: u128,
    /// What the items are, in the plural.
    pub unit: String,
    /// How many records got each verdict.
    #[serde(with = "object")]
    pub verdicts: Vec<(String, u64)>,
    /// Search nodes.
    #[serde(with = "decimal")]
    pub nodes: u128,
    /// Whether some record or file was at fault.
    pub faulty: bool,
    /// How many files were at fault as a whole. Not every ledger has this.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) faulty_files: u64,
    /// For a table of two or more counts: how many. Its `items` are their sum. Otherwise 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub counts: u64,
}

impl Totals {
    pub(in crate::run) fn add(&mut self, other: &Self) {
        self.items = self.items.saturating_add(other.items);
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.faulty |= other.faulty;
        self.counts = self.counts.max(other.counts);
        self.unit.clone_from(&other.unit);
        for (name, count) in &other.verdicts {
            match self.verdicts.iter_mut().find(|(known, _)| known == name) {
                Some((_, sum)) => *sum = sum.saturating_add(*count),
                None => self.verdicts.push((name.clone(), *count)),
            }
        }
    }
}

impl Ledger {
    /// What the run found, if it has finished.
    pub fn totals(&self) -> Option<&Totals> {
        match &self.state {
            State::Finished(totals) => Some(totals),
            State::Unfinished { .. } => None,
        }
    }

    pub(super) fn set_split(&mut self, split: &str) {
        self.split = Some(split.to_owned());
    }

    pub(in crate::run) fn place(&self) -> Option<&Value> {
        match &self.state {
            State::Unfinished { place } => place.as_ref(),
            State::Finished(_) => None,
        }
    }

    /// `None` if there is no such file.
    pub(in crate::run) fn load(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let text =
            if path.is_file() { fs::read(path) } else { Err(io::Error::other("it is no file")) };
        let text = text.map_err(|cause| Error::read(path.display(), cause))?;
        Self::parse(&text).map(Some).map_err(|cause| Error::input(path.display(), cause))
    }

    fn parse(text: &[u8]) -> Result<Self, String> {
        let damaged =
            |how: &str| format!("it is damaged ({how}); remove it and its output to start over");
        let json: Value = serde_json::from_slice(text).map_err(|why| damaged(&why.to_string()))?;
        if let Some(format) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(format!(
                "it has format {format}, and this gridmill reads up to {FORMAT}; \
                 use the gridmill that wrote it"
            ));
        }
        let body = memchr::memmem::rfind(text, SEAL.as_bytes()).map(|end| &text[..end]);
        if body.is_none_or(|body| sealed(body) != text) {
            return Err(damaged("its checksum does not match"));
        }
        let ledger = Self::deserialize(json).map_err(|why| damaged(&why.to_string()))?;
        let Self { shard, output, .. } = &ledger;
        let possible = (1..=shard.count).contains(&shard.index)
            && output.header_bytes.max(output.before_tail.bytes) <= output.all.bytes;
        if possible { Ok(ledger) } else { Err(damaged("its numbers do not fit together")) }
    }

    /// Replaces the ledger on disk in one step. Only the holder of the lock may.
    pub(in crate::run) fn save(&self, files: &Files) -> Result<()> {
        let json = serde_json::to_string_pretty(&Self { format: FORMAT, ..self.clone() })
            .expect("a ledger is plain data");
        let text = sealed(json.strip_suffix("\n}").expect("an object").as_bytes());
        let draft = files.ledger_draft();
        let write = || {
            fs::remove_file(&draft).ok();
            let mut file = File::create_new(&draft)?;
            file.write_all(&text)?;
            sync(&file)?;
            rename(&draft, &files.ledger).or_else(|cause| match self.state {
                // Where nothing can be renamed, a finished shard must still get its record.
                State::Finished(_) => fs::write(&files.ledger, &text).and(fs::remove_file(&draft)),
                State::Unfinished { .. } => Err(cause),
            })
        };
        write().map(|()| files.sync_folder()).map_err(|cause| {
            fs::remove_file(&draft).ok();
            Error::write(files.ledger.display(), cause)
        })
    }
}

/// `body`, an unclosed JSON object, closed with the checksum of that text.
fn sealed(body: &[u8]) -> Vec<u8> {
    [body, format!("{SEAL}{}\n}}\n", crc32fast::hash(body)).as_bytes()].concat()
}

/// A count that can pass 2^53, as a string.
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(count: &u128, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(count)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u128, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}

/// Named counts as a JSON object that keeps their order.
mod object {
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_json::{Map, Value};

    pub fn serialize<S: Serializer>(counts: &[(String, u64)], to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(counts.iter().cloned())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, u64)>, D::Error> {
        let entry = |(name, count): (String, Value)| {
            Ok((name, u64::deserialize(count).map_err(serde::de::Error::custom)?))
        };
        Map::deserialize(from)?.into_iter().map(entry).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &[u8] = include_bytes!("../../../tests/fixtures/long-runs/v1/solve.csv.gridmill");

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        assert!(Ledger::parse(SAMPLE).is_ok());
        for at in 0..SAMPLE.len() {
            assert!(Ledger::parse(&SAMPLE[..at]).is_err(), "cut at {at}");
            let mut changed = SAMPLE.to_vec();
            changed[at] ^= 1;
            assert!(Ledger::parse(&changed).is_err(), "changed at {at}");
        }
    }
}
