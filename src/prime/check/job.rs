//! The job behind `prime check`.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Checker;
use super::read::{Reader, Record};
use crate::io::source::{Origin, Source};
use crate::io::text::printable;
use crate::{Error, Notice, Output, Result, Runner};

/// The text that is read at a time.
const BATCH_BYTES: usize = 1 << 18;
/// No line of a filling is nearly as long.
const LONGEST_LINE: usize = 1 << 24;
/// How long answers may wait for more input, or for slow ranks after them.
const PATIENCE: Duration = Duration::from_millis(100);

/// What a check of files has found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// The records that are fillings.
    pub valid: u64,
    /// Those that are not, or cannot be read.
    pub invalid: u64,
}

impl Checker {
    /// Reads fillings in a listing's text formats, and writes `FILE:LINE: fault` for each that is
    /// wrong. The file `-` is standard input.
    pub fn write_faults(
        &mut self,
        runner: &Runner,
        files: &[impl AsRef<Path>],
        output: &mut Output,
    ) -> Result<Checked> {
        Audit::new(self, runner, false, output).run(files)
    }

    /// Reads the same, and writes a line for each: its [`rank`](Self::rank), or `invalid: ` and why.
    pub fn write_ranks(
        &mut self,
        runner: &Runner,
        files: &[impl AsRef<Path>],
        output: &mut Output,
    ) -> Result<Checked> {
        self.index(runner)?;
        Audit::new(self, runner, true, output).run(files)
    }
}

struct Audit<'a, 'b> {
    checker: &'a mut Checker,
    runner: &'a Runner,
    /// For the counts of a rank, whose progress is not the run's.
    aside: Runner,
    ranks: bool,
    output: &'a mut Output<'b>,
    text: Vec<u8>,
    written_at: Instant,
    checked: Checked,
}

impl<'a, 'b> Audit<'a, 'b> {
    fn new(
        checker: &'a mut Checker,
        runner: &'a Runner,
        ranks: bool,
        output: &'a mut Output<'b>,
    ) -> Self {
        let (aside, written_at, checked) = (runner.child(), Instant::now(), Checked::default());
        Self { checker, runner, aside, ranks, output, text: Vec::new(), written_at, checked }
    }

    fn run(mut self, files: &[impl AsRef<Path>]) -> Result<Checked> {
        self.checker.problem.check()?;
        let origin = |path: &Path| match path.to_str() {
            Some("-") => Origin::Stdin,
            _ => Origin::Path(path.to_owned()),
        };
        let origins: Vec<_> = files.iter().map(|path| origin(path.as_ref())).collect();
        origins.iter().try_for_each(|origin| origin.check().map(drop))?;
        self.runner.progress.begin("fillings", None);
        for origin in origins {
            let (name, before) = (origin.name().into_owned(), self.checked);
            let source = origin.open(&self.runner.cancel).map_err(|why| Error::read(&name, why))?;
            self.read(&name, source)?;
            if self.checked == before {
                return Err(Error::input(name, "it holds no filling"));
            }
        }
        Ok(self.checked)
    }

    fn read(&mut self, name: &str, mut source: Source) -> Result<()> {
        let mut reader = Reader::new(&self.checker.problem);
        loop {
            source.fill(source.text().len() + BATCH_BYTES, PATIENCE)?;
            let text = source.text();
            let lines = memchr::memrchr(b'\n', text).map_or(0, |end| end + 1);
            let whole = if source.is_complete() { text.len() } else { lines };
            // Packed fillings have such bytes.
            let is_binary = text.iter().fold(false, |found, &byte| found | (byte < b'\t'));
            if is_binary || text.len() - lines > LONGEST_LINE {
                let cause = "it is not lines of text; give fillings as line, grid, csv or jsonl";
                return Err(Error::input(name, cause));
            }
            for line in text[..whole].split_inclusive(|&byte| byte == b'\n') {
                reader.take(line, &mut |record| self.answer(name, record))?;
            }
            source.skip(whole);
            if source.is_complete() {
                reader.finish(&mut |record| self.answer(name, record))?;
            }
            self.flush()?;
            if source.has_ended() {
                return source.take_failure().map_or(Ok(()), |why| Err(Error::read(name, why)));
            }
        }
    }

    fn answer(&mut self, name: &str, (line, numbers): Record) -> Result<()> {
        match numbers.and_then(|numbers| self.checker.fault(numbers).map_or(Ok(numbers), Err)) {
            Ok(filling) => {
                self.checked.valid += 1;
                if self.ranks {
                    let rank = self.checker.index(&self.aside)?.rank(&self.aside, filling)?;
                    writeln!(self.text, "{rank}").ok();
                }
            }
            Err(fault) => {
                self.checked.invalid += 1;
                self.runner.notify(Notice::Faulty);
                match self.ranks {
                    true => writeln!(self.text, "invalid: {fault}").ok(),
                    false => writeln!(self.text, "{}:{line}: {fault}", printable(name)).ok(),
                };
            }
        }
        if self.ranks && self.written_at.elapsed() > PATIENCE { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let Checked { valid, invalid } = self.checked;
        self.runner.progress.update(|status| status.done = (valid + invalid).into());
        self.output.write(&self.text)?;
        self.text.clear();
        self.written_at = Instant::now();
        Ok(())
    }
}
