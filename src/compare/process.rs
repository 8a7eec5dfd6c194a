//! Times a whole process: an outside program, or gridmill beside it.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use super::entrant::{Entrant, Failure, Label, Lap, Limit, Pass, Run};
use super::{Peer, Rules};
use gridmill::text::grouped;
use gridmill::text::printable;
use gridmill::{Cancel, Error, Result};

/// More output is not held for checking: the run counts as cut off, and gets a smaller part.
pub(super) const MAX_OUTPUT_BYTES: u64 = 256 << 20;
/// A timed run that takes this many budgets has hung.
const PATIENCE: u32 = 4;
/// How much of a failed program's last message is shown.
const MESSAGE_BYTES: u64 = 200;

/// What a job asks of a process.
pub(super) trait Protocol {
    fn command(&self, template: &str, _size: usize) -> String {
        template.to_owned()
    }

    fn input(&self, _size: usize) -> Vec<u8> {
        Vec::new()
    }

    /// More output than this cannot be right.
    fn most_output(&self, size: usize) -> Result<u64>;

    fn check(&self, output: Vec<u8>, size: usize) -> Result<Run>;
}

/// A command of gridmill's own that runs beside the peers.
pub(super) struct OwnCommand {
    pub name: &'static str,
    pub arguments: String,
    /// What it is known to give or prove.
    pub answer: &'static str,
}

/// gridmill and the peers, if there are any. All start through `sh`, read a file and write a file.
pub(super) fn entrants<'a>(
    rules: &'a Rules,
    own: &[OwnCommand],
    protocol: &'a dyn Protocol,
) -> Result<Vec<Entrant<'a>>> {
    if rules.peers.is_empty() {
        return Ok(Vec::new());
    }
    let words = crate::own_command()
        .map_err(|cause| Error::Refused(format!("cannot read gridmill's path: {cause}")))?;
    let quoted = words.iter().map(|word| word.to_string_lossy().replace('\'', r"'\''"));
    let program = quoted.collect::<Vec<_>>().join("' '");
    let mut commands = Vec::new();
    for OwnCommand { name, arguments, answer } in own {
        for (label, runner) in rules.process_variants(name)? {
            let (threads, isa) = (runner.threads(), runner.isa());
            let command = format!("'{program}' {arguments} -q -j {threads} --isa {isa}");
            commands.push((label, command, Some(*answer)));
        }
    }
    for Peer { name, command } in &rules.peers {
        let label = Label { name: name.clone(), series: name.clone(), ..Label::default() };
        commands.push((label, command.clone(), None));
    }
    let budget = rules.process_budget();
    let entrant = |(label, command, answer): (Label, String, Option<&'static str>)| {
        let run = move |size, pass| {
            let time = if pass == Pass::WarmUp { budget } else { budget * PATIENCE };
            let run = run(&command, size, time, protocol, &rules.runner.cancel_handle())?;
            Ok(run.map(|lap| Lap { answer: answer.unwrap_or(lap.answer), ..lap }))
        };
        Entrant { label, budget, run: Box::new(run) }
    };
    Ok(commands.into_iter().map(entrant).collect())
}

fn run(
    template: &str,
    size: usize,
    time: Duration,
    protocol: &dyn Protocol,
    cancel: &Cancel,
) -> Result<Run> {
    let scratch = |cause| Error::Refused(format!("cannot write a temporary file: {cause}"));
    let files = Files::new(&protocol.input(size)).map_err(scratch)?;
    let mut command = files.shell(&protocol.command(template, size)).map_err(scratch)?;
    let most = protocol.most_output(size)?;
    let floods = |file: &File, most| file.metadata().is_ok_and(|about| about.len() > most);
    let overflows = || {
        floods(&files.output, most.min(MAX_OUTPUT_BYTES))
            || floods(&files.messages, MAX_OUTPUT_BYTES)
    };
    let ended = supervise(&mut command, time, &|| cancel.is_cancelled() || overflows());
    cancel.check()?;
    if most < MAX_OUTPUT_BYTES && floods(&files.output, most) {
        let why = format!("it printed more than {} bytes", grouped(most.into()));
        return Ok(Err(Failure::Wrong(why)));
    }
    match ended {
        Err(cause) => Ok(Err(Failure::Crashed(format!("could not be run: {cause}")))),
        Ok(Some((status, seconds))) if status.success() && !overflows() => {
            let output = tail(&files.output, MAX_OUTPUT_BYTES).map_err(scratch)?;
            Ok(protocol.check(output, size)?.map(|lap| Lap { seconds, ..lap }))
        }
        Ok(Some((status, _))) if !status.success() => {
            let messages = tail(&files.messages, MESSAGE_BYTES).map_err(scratch)?;
            Ok(Err(Failure::Crashed(describe_crash(status, &String::from_utf8_lossy(&messages)))))
        }
        Ok(_) if overflows() => Ok(Err(Failure::CutOff(Limit::Output))),
        Ok(_) => Ok(Err(Failure::CutOff(Limit::Time))),
    }
}

fn describe_crash(status: ExitStatus, messages: &str) -> String {
    let what = if status.code() == Some(127) { "is missing" } else { "crashed" };
    match messages.trim().lines().last() {
        Some(last) => format!("{what} ({status}): {}", printable(last)),
        None => format!("{what} ({status})"),
    }
}

/// A process's streams. With pipes, our own speed at their other ends would be part of its time.
struct Files {
    input: File,
    output: File,
    messages: File,
}

impl Files {
    fn new(text: &[u8]) -> io::Result<Self> {
        let mut input = tempfile::tempfile()?;
        input.write_all(text)?;
        input.rewind()?;
        Ok(Self { input, output: tempfile::tempfile()?, messages: tempfile::tempfile()? })
    }

    fn shell(&self, line: &str) -> io::Result<Command> {
        let mut command = Command::new("sh");
        command.args(["-c", line]).stdin(self.input.try_clone()?);
        command.stdout(self.output.try_clone()?).stderr(self.messages.try_clone()?);
        Ok(command)
    }
}

/// The last `most` bytes of a file.
fn tail(mut file: &File, most: u64) -> io::Result<Vec<u8>> {
    let length = file.metadata()?.len();
    file.seek(io::SeekFrom::Start(length.saturating_sub(most)))?;
    let mut bytes = Vec::with_capacity(length.min(most) as usize);
    file.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// Runs `command`, and gives its status and seconds, or `None` if it had to be ended. Whatever it
/// started ends with it.
#[cfg(unix)]
fn supervise(
    command: &mut Command,
    time: Duration,
    must_end: &(dyn Fn() -> bool + Sync),
) -> io::Result<Option<(ExitStatus, f64)>> {
    use std::os::unix::process::CommandExt;
    use std::time::Instant;

    use crossbeam_channel::{RecvTimeoutError, bounded};
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    const WATCH: Duration = Duration::from_millis(10);

    let started = Instant::now();
    let mut child = command.process_group(0).spawn()?;
    let group = Pid::from_child(&child);
    let (running, exited) = bounded::<()>(0);
    let seconds = std::thread::scope(|scope| {
        let watchdog = std::thread::Builder::new().spawn_scoped(scope, || {
            let mut in_time = true;
            while in_time && exited.recv_timeout(WATCH) == Err(RecvTimeoutError::Timeout) {
                in_time = started.elapsed() < time && !must_end();
            }
            kill_process_group(group, Signal::KILL).ok();
            in_time
        });
        let watchdog = watchdog.inspect_err(|_| _ = kill_process_group(group, Signal::KILL));
        // It is not reaped yet, so its number cannot pass to another group before the kill.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        rustix::io::retry_on_intr(|| waitid(WaitId::Pid(group), options)).ok();
        let seconds = started.elapsed().as_secs_f64();
        drop(running);
        watchdog.map(|watchdog| watchdog.join().is_ok_and(|in_time| in_time).then_some(seconds))
    });
    let status = child.wait()?;
    Ok(seconds?.map(|seconds| (status, seconds)))
}

#[cfg(not(unix))]
fn supervise(
    _: &mut Command,
    _: Duration,
    _: &(dyn Fn() -> bool + Sync),
) -> io::Result<Option<(ExitStatus, f64)>> {
    Err(io::Error::other("peers need a Unix system"))
}
