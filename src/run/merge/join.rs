//! Makes the whole output from that of the shards.

use std::fs::File;
use std::io::{self, BufReader, Read};

use super::shards::{Member, Shards};
use crate::io::Codec;
use crate::run::long::Join;
use crate::run::long::checksum::{Checksum, STEP_BYTES, Summed};
use crate::run::{Flow, Job, Outlet, Output};
use crate::{Error, Result, Runner};

/// The text in a frame that is compressed anew. Less compresses worse; more takes memory per worker.
const FRAME_BYTES: u64 = 1 << 20;

impl Shards {
    /// Writes the whole. Each shard is compared with its checksum once it has been read.
    pub fn join(&self, runner: &Runner, output: &mut Output) -> Result<()> {
        self.accept()?;
        runner.progress.begin("bytes merged", Some(self.bytes()));
        match self.sound[0].ledger.job.work.join {
            Join::Concatenate => (self.sound.iter().enumerate())
                .try_for_each(|(i, member)| member.append(runner, i == 0, output)),
            Join::Sum => output.write(sum(runner, &self.sound)?.as_bytes()),
        }
    }
}

#[derive(Clone, Copy)]
struct Reading {
    with_header: bool,
    unpack: bool,
}

impl Member {
    /// Gives `consume` the stored bytes, as text if `unpack` is set, and then checks them.
    fn read<T>(
        &self,
        runner: &Runner,
        Reading { with_header, unpack }: Reading,
        consume: impl FnOnce(&mut (dyn Read + Send)) -> Result<T>,
    ) -> Result<T> {
        let written = &self.ledger.output;
        let file = File::open(&self.path).map_err(|cause| self.unreadable(cause))?;
        let mut stored = Summed { inner: Watched { file, runner }, sum: Checksum::default() };
        let skipped = if with_header { 0 } else { written.header_bytes };
        io::copy(&mut stored.by_ref().take(skipped), &mut io::sink())
            .map_err(|cause| self.unreadable(cause))?;
        // No bytes at all are not valid gzip or zstd.
        let value = match written.compression.filter(|_| unpack && skipped < written.all.bytes) {
            None => consume(&mut stored),
            Some(codec) => {
                let text = codec.decoder(BufReader::with_capacity(STEP_BYTES, &mut stored));
                consume(&mut text.map_err(|cause| self.unreadable(cause))?)
            }
        }?;
        if stored.sum == written.all { Ok(value) } else { Err(Error::refused(self.altered())) }
    }

    fn append(&self, runner: &Runner, with_header: bool, output: &mut Output) -> Result<()> {
        let (stored, wanted) = (self.ledger.output.compression, output.codec());
        self.read(
            runner,
            Reading { with_header, unpack: stored != wanted },
            |reader| match wanted {
                Some(codec) if stored != wanted => self.compress(runner, reader, codec, output),
                _ => {
                    let mut buffer = vec![0; STEP_BYTES];
                    while let length @ 1.. =
                        reader.read(&mut buffer).map_err(|cause| self.unreadable(cause))?
                    {
                        runner.cancel.check()?;
                        output.write_stored(&buffer[..length])?;
                    }
                    Ok(())
                }
            },
        )
    }

    fn compress(
        &self,
        runner: &Runner,
        text: &mut (dyn Read + Send),
        codec: Codec,
        output: &mut Output,
    ) -> Result<()> {
        let chunks = std::iter::from_fn(|| {
            let mut chunk = Vec::with_capacity(FRAME_BYTES as usize);
            match text.take(FRAME_BYTES).read_to_end(&mut chunk) {
                Ok(length) => (length > 0).then_some(Ok(chunk)),
                Err(cause) => Some(Err(self.unreadable(cause))),
            }
        });
        runner.run(&Pass, chunks, Some(codec), |block, ()| {
            output.write_block(block).map(|()| Flow::More)
        })
    }

    fn unreadable(&self, cause: io::Error) -> Error {
        Error::read(self.path.display(), cause)
    }
}

/// Adds up the numbers at the ends of the members' lines.
fn sum(runner: &Runner, members: &[Member]) -> Result<String> {
    let mut sums: Option<Vec<(String, u128)>> = None;
    for member in members {
        let text = member.read(runner, Reading { with_header: true, unpack: true }, |text| {
            io::read_to_string(text).map_err(|cause| member.unreadable(cause))
        })?;
        sums = counts(&text).and_then(|counts| match sums {
            Some(sums) => add(sums, &counts),
            None => Some(counts),
        });
        if sums.is_none() {
            return Err(Error::input(
                member.path.display(),
                "its counts do not line up with those of the other parts, or pass 2^128",
            ));
        }
    }
    Ok(sums.iter().flatten().map(|(label, count)| format!("{label}{count}\n")).collect())
}

/// Each line's number, and the text before it.
fn counts(text: &str) -> Option<Vec<(String, u128)>> {
    let split = |line: &str| {
        let (label, count) = line.split_at(line.rfind(' ').map_or(0, |space| space + 1));
        Some((label.to_owned(), count.parse().ok()?))
    };
    text.lines().map(split).collect()
}

fn add(sums: Vec<(String, u128)>, more: &[(String, u128)]) -> Option<Vec<(String, u128)>> {
    if !sums.iter().map(|(label, _)| label).eq(more.iter().map(|(label, _)| label)) {
        return None;
    }
    (sums.into_iter().zip(more))
        .map(|((label, sum), (_, count))| Some((label, sum.checked_add(*count)?)))
        .collect()
}

/// A file whose reading is the run's progress.
struct Watched<'a> {
    file: File,
    runner: &'a Runner,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&length| self.runner.progress.advance(length as u128))
    }
}

/// Hands text to the workers, only for them to compress it.
struct Pass;

impl Job for Pass {
    type Task = Vec<u8>;
    type Note = ();
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), text: Vec<u8>, outlet: &mut Outlet<'_, ()>) -> Result<()> {
        outlet.buffer().push(&text);
        outlet.send(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_add_up_past_64_bits_and_only_under_equal_labels() {
        let total = |a, b| add(counts(a)?, &counts(b)?);
        let large = "7 18446744073709551615\n8 1\n";
        assert_eq!(total(large, large), counts("7 36893488147419103230\n8 2\n"));
        assert_eq!(total("3\n", "4\n"), Some(vec![(String::new(), 7)]));
        assert_eq!(total("7 1\n", "8 1\n"), None);
        assert_eq!(total("7 1\n", "7 1\n8 1\n"), None);
        assert_eq!(total("1\n", &u128::MAX.to_string()), None);
    }
}
