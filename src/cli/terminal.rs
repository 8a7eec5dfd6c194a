//! Shares the terminal between the bar, messages and results.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, PoisonError};

use anyhow::Context;
use console::Term;
use gridmill::{Output, Runner};
use indicatif::{ProgressBar, ProgressDrawTarget, TermLike};

use gridmill::text::printable;

/// The bar that is on show. There is one terminal per process, so there is one of these.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// Whether there is one, for a signal handler, which may take no lock.
static HAS_BAR: AtomicBool = AtomicBool::new(false);
static HINT: Once = Once::new();

/// Makes messages and results step around `bar`.
pub(super) fn adopt_bar(bar: &ProgressBar) {
    BAR.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| {
        HAS_BAR.store(true, Ordering::Relaxed);
        bar.set_draw_target(ProgressDrawTarget::term_like(Box::new(
            Inset(Term::buffered_stderr()),
        )));
        bar.clone()
    });
}

pub(super) fn clear_bar() {
    let bar = BAR.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(bar) = bar {
        bar.finish_and_clear();
        HAS_BAR.store(false, Ordering::Relaxed);
    }
}

/// What to print to take the bar off the screen, without waiting for whoever draws it.
#[cfg(unix)]
pub(super) fn bar_eraser() -> &'static str {
    if HAS_BAR.load(Ordering::Relaxed) { "\r\x1b[2K" } else { "" }
}

fn without_bar<T>(print: impl FnOnce() -> T) -> T {
    let bar = BAR.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Prints one line on standard error. If that fails there is no one left to tell.
pub(super) fn say(message: &str) {
    let line = format!("{}\n", printable(message));
    without_bar(|| io::stderr().write_all(line.as_bytes()).ok());
}

/// What ends typed input.
pub(super) const END_KEY: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// Tells a person that the command waits for them, and has not hung.
pub(super) fn hint_if_typing() {
    if io::stdin().is_terminal() {
        HINT.call_once(|| {
            say(&format!(
                "Reading puzzles from the terminal: paste them and press {END_KEY}, or name a file."
            ))
        });
    }
}

/// Whether a person is typing the input, over which no bar may be drawn.
pub(super) fn is_typed_into() -> bool {
    HINT.is_completed()
}

/// Standard output, without the line buffer that would split and copy our blocks.
pub(super) fn results(runner: &Runner) -> anyhow::Result<Output<'static>> {
    const NAME: &str = "standard output";
    if shows_results() {
        return Ok(Output::writer(runner, NAME, AboveBar));
    }
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    let file = File::from(handle.with_context(|| format!("cannot write {NAME}"))?);
    // A larger pipe takes a block in one go. It is no pipe, or not allowed: no matter.
    #[cfg(target_os = "linux")]
    rustix::pipe::fcntl_setpipe_size(&file, 1 << 20).ok();
    Ok(Output::handle(runner, NAME, file))
}

/// Whether standard output is a terminal.
pub(super) fn shows_results() -> bool {
    io::stdout().is_terminal()
}

/// Results that go to the bar's terminal.
struct AboveBar;

impl Write for AboveBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        without_bar(|| io::stdout().write_all(bytes).and_then(|()| self.flush()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// The terminal, less its last columns. A bar fills its line, so the `^C` that the terminal echoes
/// would start another, and that one would be cleared in the bar's place.
#[derive(Debug)]
struct Inset(Term);

/// Room for an impatient second `^C`, and for the cursor.
const ECHO_COLUMNS: u16 = 5;

impl TermLike for Inset {
    fn width(&self) -> u16 {
        self.0.width().saturating_sub(ECHO_COLUMNS).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
