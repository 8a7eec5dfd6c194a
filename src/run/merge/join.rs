//! Makes the whole output from that of the shards.

use std::fs::File;
use std::io::{self, BufReader, Read};

use super::shards::{Member, Shards};
use super::sum::Sum;
use crate::io::Codec;
use crate::io::checksum::{Checksum, STEP_BYTES, Summed};
use crate::run::long::{Join, Totals};
use crate::run::{Flow, Job, Outlet, Output};
use crate::{Error, Result, Runner};

/// The text in a frame that is compressed anew. Less compresses worse; more takes memory per worker.
const FRAME_BYTES: u64 = 1 << 20;

impl Shards {
    /// Writes the whole. Each shard is compared with its checksum once it has been read.
    pub fn join(&self, runner: &Runner, output: &mut Output) -> Result<Totals> {
        self.accept()?;
        runner.progress.begin("bytes merged", Some(self.bytes()));
        let (totals, counts) = self.add_up(runner)?;
        match counts {
            Some(text) => output.write(text.as_bytes())?,
            None => (self.sound.iter().enumerate())
                .try_for_each(|(i, member)| member.append(runner, i == 0, output))?,
        }
        Ok(totals)
    }

    /// What the unsharded run would have found and, if the shards hold shares, have written.
    pub fn add_up(&self, runner: &Runner) -> Result<(Totals, Option<String>)> {
        let (mut totals, first) = (Totals::default(), &self.sound[0].ledger);
        self.sound.iter().filter_map(|member| member.ledger.totals()).for_each(|t| totals.add(t));
        if first.job.work.join == Join::Concatenate {
            return Ok((totals, None));
        }
        let mut sum = Sum::new(first.split.is_some());
        for member in &self.sound {
            let text =
                member.read(runner, Reading { with_header: true, unpack: true }, |text| {
                    io::read_to_string(text).map_err(|cause| member.unreadable(cause))
                })?;
            sum.add(&text).map_err(|cause| Error::input(member.path.display(), cause))?;
        }
        let (text, items) = sum.finish().map_err(Error::refused)?;
        Ok((Totals { items, ..totals }, Some(text)))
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
