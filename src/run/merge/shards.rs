//! Checks that some files are all the shards of one job, each once, finished and unaltered.

use std::fmt::{Display, Write};
use std::fs;
use std::path::{Path, PathBuf};

use crate::io::checksum::Checksum;
use crate::run::fault::FaultLog;
use crate::run::long::files::{LEDGER, PARTIAL};
use crate::run::long::{Files, Identity, Ledger, Work};
use crate::{Error, Result, Runner};

/// A shard's output, and its ledger.
pub(super) struct Member {
    pub path: PathBuf,
    pub ledger: Ledger,
}

/// The files given to `merge`.
pub(super) struct Shards {
    /// Those with no known problem, in the order of their parts.
    pub(super) sound: Vec<Member>,
    /// The number of parts of the job. It is 0 if no ledger can be read.
    count: u32,
    /// Their job, if a ledger can be read.
    pub(super) work: Option<Work>,
    /// What is wrong, and has not been taken yet.
    problems: Vec<String>,
    refused: bool,
}

impl Shards {
    /// The outputs that `arguments` name. Ledgers are passed over, and a partial file stands for
    /// its output, so that a pattern may match all three.
    pub fn outputs(arguments: &[PathBuf]) -> Vec<PathBuf> {
        let ends = |path: &Path, ending| path.extension().is_some_and(|found| found == ending);
        let (partial, mut outputs): (Vec<_>, Vec<_>) = arguments
            .iter()
            .filter(|path| !ends(path, LEDGER))
            .cloned()
            .partition(|path| ends(path, PARTIAL));
        for output in partial.iter().map(|path| path.with_extension("")) {
            if !outputs.contains(&output) {
                outputs.push(output);
            }
        }
        crate::sort::ascending(&mut outputs);
        outputs
    }

    /// Finds what can be found from ledgers and lengths alone. Unless a job is `wanted`, it is the
    /// one that most of the files belong to.
    pub fn inspect(outputs: &[PathBuf], wanted: Option<&Identity>) -> Self {
        let mut shards =
            Self { sound: Vec::new(), count: 0, work: None, problems: Vec::new(), refused: false };
        let mut members = Vec::new();
        for path in outputs {
            match Member::load(path) {
                Ok(member) => match wanted.and_then(|job| member.ledger.job.difference(job)) {
                    None => members.push(member),
                    Some(difference) => shards.object(member.foreign(&"this one", &difference)),
                },
                Err(error) => shards.object(error.to_string()),
            }
        }
        let Some(model) = commonest_job(&members) else {
            shards.refused = true;
            return shards;
        };
        let model = Member { path: model.path.clone(), ledger: model.ledger.clone() };
        (shards.count, shards.work) =
            (model.ledger.shard.count, Some(model.ledger.job.work.clone()));
        crate::sort::by_key(&mut members, |member| member.ledger.shard.index);
        let mut present = Vec::new();
        for member in members {
            if let Some(difference) = member.difference(&model) {
                shards.object(member.foreign(&model.path.display(), &difference));
                continue;
            }
            present.push(member.ledger.shard.index);
            let twin = shards.sound.last().filter(|last| last.ledger.shard == member.ledger.shard);
            let repeated = twin.map(|twin| {
                format!("repeated: {} is the same part; name only one", twin.path.display())
            });
            match member.flaw().or(repeated) {
                Some(flaw) => shards.object(member.is(&flaw)),
                None => shards.sound.push(member),
            }
        }
        if let Some(missing) = others(present, shards.count) {
            let count = shards.count;
            shards.object(match missing.contains([',', '-']) {
                true => format!("parts {missing} of {count} are missing"),
                false => format!("part {missing}/{count} is missing"),
            });
        }
        shards
    }

    /// Reads every shard that is sound so far, and compares it with its checksum.
    pub fn verify(&mut self, runner: &Runner) -> Result<()> {
        runner.progress.begin("bytes checked", Some(self.bytes()));
        for member in std::mem::take(&mut self.sound) {
            let expected = member.ledger.output.all;
            match Checksum::default().read_on(runner, &member.path, expected.bytes) {
                Ok(found) if found == expected => self.sound.push(member),
                Ok(_) => self.object(member.altered()),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => self.object(error.to_string()),
            }
        }
        Ok(())
    }

    fn object(&mut self, problem: String) {
        self.problems.push(problem);
        self.refused = true;
    }

    /// A line for each problem that was found since the last call.
    pub fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.problems)
    }

    /// An error if there has been any problem. It ends with the parts to run again.
    pub fn accept(&self) -> Result<()> {
        if !self.refused {
            return Ok(());
        }
        Err(Error::refused(match self.unsound_parts() {
            Some(parts) => {
                format!("cannot merge; run these of the {} parts again: {parts}", self.count)
            }
            None if self.count > 0 => {
                "cannot merge; every part is there, so leave out the files named above".to_owned()
            }
            None => "cannot merge: no shard found; name the `output` files of this job's runs with `shard`"
                .to_owned(),
        }))
    }

    pub fn unsound_parts(&self) -> Option<String> {
        others(self.sound.iter().map(|member| member.ledger.shard.index), self.count)
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub(super) fn bytes(&self) -> u128 {
        self.sound.iter().map(|member| u128::from(member.ledger.output.all.bytes)).sum()
    }

    /// The faults that the unsharded run would have met.
    pub fn faults(&self) -> FaultLog {
        let mut faults = FaultLog::default();
        self.sound.iter().for_each(|member| faults.add(&member.ledger.faults));
        faults
    }
}

impl Member {
    fn load(path: &Path) -> Result<Self> {
        let files = Files::of(path);
        if let Some(ledger) = Ledger::load(&files.ledger)? {
            return Ok(Self { path: path.to_owned(), ledger });
        }
        let cause = if files.partial.exists() {
            format!("it is unfinished; there is only {}", files.partial.display())
        } else {
            fs::metadata(path).map_err(|cause| Error::read(path.display(), cause))?;
            format!(
                "it is no shard, since there is no {}; fetch that too, or leave it out",
                files.ledger.display()
            )
        };
        Err(Error::input(path.display(), cause))
    }

    fn difference(&self, model: &Self) -> Option<String> {
        let (count, wanted) = (self.ledger.shard.count, model.ledger.shard.count);
        (self.ledger.job.difference(&model.ledger.job)).or_else(|| {
            if count != wanted {
                return Some(format!("it is one of {count} parts, not of {wanted}"));
            }
            // A run that has not finished may not have chosen yet.
            let is_known = self.ledger.totals().is_some() && model.ledger.totals().is_some();
            (is_known && self.ledger.split != model.ledger.split)
                .then(|| "it was cut by another method or version".to_owned())
        })
    }

    /// What is wrong with the output, as far as its length tells.
    fn flaw(&self) -> Option<String> {
        let expected = self.ledger.output.all.bytes;
        Some(match fs::metadata(&self.path).map(|about| about.len()) {
            _ if self.ledger.totals().is_none() => "unfinished".to_owned(),
            Ok(bytes) if bytes == expected => return None,
            _ if Files::of(&self.path).partial.exists() => "unfinished".to_owned(),
            Ok(bytes) => format!("altered: it has {bytes} bytes, not {expected}"),
            Err(cause) => format!("missing: {cause}"),
        })
    }

    fn is(&self, flaw: &str) -> String {
        format!("{}: part {} is {flaw}", self.path.display(), self.ledger.shard)
    }

    fn foreign(&self, job: &dyn Display, difference: &str) -> String {
        format!(
            "{}: it is of another job than {job} ({difference}); \
             remove it and its .{LEDGER} file, or leave it out",
            self.path.display()
        )
    }

    pub fn altered(&self) -> String {
        self.is("altered: its checksum does not match")
    }
}

/// The first member, a finished one if there is one, of the job that most members belong to.
fn commonest_job(members: &[Member]) -> Option<&Member> {
    let mut jobs: Vec<(&Member, usize)> = Vec::new();
    let is_finished = |member: &&Member| member.ledger.totals().is_some();
    let (finished, unfinished): (Vec<_>, Vec<_>) = members.iter().partition(is_finished);
    for member in finished.into_iter().chain(unfinished) {
        match jobs.iter_mut().find(|(first, _)| member.difference(first).is_none()) {
            Some((_, size)) => *size += 1,
            None => jobs.push((member, 1)),
        }
    }
    jobs.into_iter().rev().max_by_key(|&(_, size)| size).map(|(first, _)| first)
}

/// The parts from 1 to `count` that are not among the sorted `parts`, as `sbatch --array` takes
/// them: `2,3,5-8`.
fn others(parts: impl IntoIterator<Item = u32>, count: u32) -> Option<String> {
    let (mut list, mut next) = (String::new(), 1);
    for part in parts.into_iter().map(u64::from).chain([u64::from(count) + 1]) {
        if part > next + 2 {
            write!(list, ",{next}-{}", part - 1).ok();
        } else {
            (next..part).for_each(|absent| _ = write!(list, ",{absent}"));
        }
        next = part + 1;
    }
    list.strip_prefix(',').map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absent_parts_are_listed_as_an_array() {
        assert_eq!(others([1, 2, 2, 3], 3), None);
        assert_eq!(others([1, 4, 4, 9], 10).unwrap(), "2,3,5-8,10");
        assert_eq!(others([2], u32::MAX).unwrap(), "1,3-4294967295");
    }
}
