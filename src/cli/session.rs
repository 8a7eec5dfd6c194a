//! What surrounds every job: its output, bar, fault messages, summary and exit code.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::bail;
use gridmill::{Error, ErrorKind, Notice, Output, Result, Runner};

use super::bar::Bar;
use super::endings::refuse_misleading;
use super::options::{Common, When};
use super::paths::{files_of_options, is_dash, is_replaced, is_stdin, is_stdout, same_file};
use super::summary::{Summary, grouped};
use super::{Exit, spelling, stop, terminal};

type Opening<'a> = Box<dyn FnOnce() -> anyhow::Result<Output<'static>> + 'a>;
type Work<'a> = Box<dyn FnOnce(&mut Output) -> Result<Summary> + 'a>;

pub(super) struct Session {
    pub runner: Runner,
    pub options: Common,
    /// Whether the command has chosen its format.
    has_format: Cell<bool>,
}

impl Session {
    pub fn new(options: Common) -> anyhow::Result<Self> {
        let quiet = options.quiet;
        let runner = options.runner()?.with_listener(move |notice| match notice {
            Notice::Warning(message) => terminal::say(&spelling::with_flags(message)),
            Notice::Remark(message) if !quiet => terminal::say(&spelling::with_flags(message)),
            Notice::Faulty => stop::note_fault(),
            Notice::Draft(path) => stop::remove_on_exit(path),
            _ => {}
        });
        stop::on_signal(runner.cancel_handle())?;
        Ok(Self { runner, options, has_format: false.into() })
    }

    /// Runs `job`, which reads `inputs` (`-` is standard input) and writes to the output.
    pub fn run(
        &self,
        inputs: &[PathBuf],
        job: impl FnOnce(&mut Output) -> Result<Summary>,
    ) -> anyhow::Result<Exit> {
        self.run_on(inputs, || self.open_output(), job)
    }

    /// Opens the output, does `job` under the bar, has the output published, and reports.
    pub fn run_on(
        &self,
        inputs: &[PathBuf],
        open: impl FnOnce() -> anyhow::Result<Output<'static>>,
        job: impl FnOnce(&mut Output) -> Result<Summary>,
    ) -> anyhow::Result<Exit> {
        self.run_boxed(inputs, Box::new(open), Box::new(job))
    }

    /// It is compiled once, and not for each command.
    fn run_boxed(&self, inputs: &[PathBuf], open: Opening, job: Work) -> anyhow::Result<Exit> {
        self.refuse_overwriting(inputs, &[])?;
        self.conduct(open, job).or_else(|error| match error.downcast_ref().map(Error::kind) {
            Some(ErrorKind::Cancelled | ErrorKind::ClosedPipe) => Ok(stop::exit()),
            _ => Err(error),
        })
    }

    fn conduct(&self, open: Opening, job: Work) -> anyhow::Result<Exit> {
        // A file is only tried now, since the parts of one job may all name it, and it has a lock.
        let stats = self.open_stats()?;
        let stats = stats.filter(|_| !self.options.stats.as_deref().is_some_and(is_replaced));
        let started = Instant::now();
        let mut output = open()?;
        let when = if self.options.quiet { When::Never } else { self.options.progress };
        let bar = Bar::show(self.runner.progress_handle(), when);
        let outcome = job(&mut output).and_then(|summary| output.end_table().map(|()| summary));
        drop(bar);
        if let unnamed @ 1.. = output.unnamed_faults() {
            terminal::say(&format!("and {} more faulty records", grouped(unnamed.into())));
        }
        let mut summary = outcome?;
        summary.faulty |= output.faults() > 0;
        if let Some(path) = self.output_path().filter(|_| output.was_finished()) {
            let remark = format!("{} was already finished, so nothing was done", path.display());
            summary.remark = Some(remark);
        }
        stop::see_it_through();
        let seconds = output.earlier_seconds() + started.elapsed().as_secs_f64();
        if !summary.withheld {
            output.finish()?;
        }
        if let Some(mut stats) = stats.map_or_else(|| self.open_stats(), |open| Ok(Some(open)))? {
            stats.write(format!("{:#}\n", summary.json(&self.runner, seconds)).as_bytes())?;
            stats.finish()?;
        }
        self.remark(&summary.line(&self.runner, seconds));
        Ok(if summary.faulty { Exit::Faulty } else { Exit::Done })
    }

    /// Says what `-q` hides.
    pub fn remark(&self, message: &str) {
        if !self.options.quiet {
            terminal::say(message);
        }
    }

    /// The `-o` file, unless the output is standard output.
    pub fn output_path(&self) -> Option<&Path> {
        self.options.output.as_deref().filter(|path| !is_dash(path))
    }

    /// Tells that the command has chosen a format that suits the name of the `-o` file. For any
    /// other, a name that asks for one is refused.
    pub fn note_format(&self) {
        self.has_format.set(true);
    }

    /// Refuses a name of the `-o` file that asks for a format, unless the command has chosen one.
    pub fn refuse_misleading(&self, path: &Path) -> anyhow::Result<()> {
        if self.has_format.get() { Ok(()) } else { refuse_misleading(path, |_| false) }
    }

    /// Opens a file that appears whole or not at all, even if the process is interrupted.
    pub fn open_file(&self, path: &Path) -> Result<Output<'static>> {
        Output::file(&self.runner, path)
    }

    fn open_output(&self) -> anyhow::Result<Output<'static>> {
        let Some(path) = self.output_path() else {
            stop::on_closed_pipe();
            return terminal::results(&self.runner);
        };
        self.refuse_misleading(path)?;
        Ok(self.open_file(path)?)
    }

    fn open_stats(&self) -> Result<Option<Output<'static>>> {
        let open = |path| match is_dash(path) {
            true => Ok(Output::writer(&self.runner, "standard error", std::io::stderr())),
            false => self.open_file(path),
        };
        self.options.stats.as_deref().map(open).transpose()
    }

    /// Refuses to write the results, `--stats` or one of `more_outputs` to an input, or over each other.
    pub fn refuse_overwriting(
        &self,
        inputs: &[PathBuf],
        more_outputs: &[&Option<PathBuf>],
    ) -> anyhow::Result<()> {
        let inputs = [inputs, &files_of_options()].concat();
        let own = [&self.options.output, &self.options.stats];
        let outputs = own.iter().chain(more_outputs).copied().flatten();
        let outputs: Vec<_> = outputs.filter(|path| !is_dash(path)).collect();
        let prints = self.output_path().is_none();
        if let Some(input) = inputs.iter().find(|input| prints && is_stdout(input)) {
            let name = if is_dash(input) { Path::new("standard input") } else { input };
            bail!("{} is also an input; send standard output to another file", name.display());
        }
        for (i, written) in outputs.iter().enumerate() {
            let is_written = |input: &PathBuf| match is_dash(input) {
                true => is_stdin(written),
                false => same_file(written, input),
            };
            if inputs.iter().any(is_written) {
                bail!("{} is also an input; write to another file", written.display());
            }
            let replaces_results = prints && is_replaced(written) && is_stdout(written);
            if replaces_results || outputs[..i].iter().any(|other| same_file(written, other)) {
                bail!("{} is also another output; give each its own file", written.display());
            }
        }
        Ok(())
    }
}
