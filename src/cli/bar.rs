//! The progress bar. A thread of its own reads the run's status, so workers never draw.

use std::io::{self, IsTerminal};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{RecvTimeoutError, Sender, bounded};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::options::When;
use super::summary::{grouped, rounded, span};
use super::terminal;
use gridmill::{Progress, Status};

const REDRAW: Duration = Duration::from_millis(100);
/// A log gets a line per this many redraws.
const REDRAWS_PER_LOG_LINE: u32 = 20;
/// Totals can pass 64 bits, so the bar itself shows a share of this.
const STEPS: u64 = 1000;
/// With fewer columns, the figures need the room of the drawn bar.
const NARROW: u16 = 64;

/// Shows progress until it is dropped.
pub(super) struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn show(progress: Progress, when: When) -> Self {
        let on_terminal = io::stderr().is_terminal();
        if when == When::Never || (when == When::Auto && !on_terminal) {
            return Self(None);
        }
        let (stop, stopped) = bounded(0);
        let painter = thread::spawn(move || {
            let mut meter = Meter::default();
            let screen = on_terminal.then(screen_bar).flatten();
            let log = screen.is_none() && when == When::Always;
            let mut redraws = 0;
            while stopped.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let Some((share, text)) = meter.read(progress.status()) else { continue };
                redraws += 1;
                if let Some(bar) = screen.as_ref().filter(|_| !terminal::is_typed_into()) {
                    terminal::adopt_bar(bar);
                    bar.set_position((share * STEPS as f64) as u64);
                    bar.set_message(text);
                } else if log && redraws % REDRAWS_PER_LOG_LINE == 1 {
                    terminal::say(&text);
                }
            }
            terminal::clear_bar();
            if log && let Some((_, text)) = meter.read(progress.status()) {
                terminal::say(&text);
            }
        });
        Self(Some((stop, painter)))
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.0.take() {
            drop(stop);
            painter.join().ok();
        }
    }
}

/// `None` on a terminal that cannot redraw a line.
fn screen_bar() -> Option<ProgressBar> {
    let (_, columns) = console::Term::stderr().size();
    let template = if columns < NARROW { "{wide_msg}" } else { "{bar:12} {wide_msg}" };
    let style = ProgressStyle::with_template(template).ok()?;
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr());
    (!bar.is_hidden()).then(|| bar.with_style(style))
}

/// Works out the rate and the time left from what it has seen of the current stage.
#[derive(Default)]
struct Meter {
    first_seen: Option<(Instant, Status)>,
}

impl Meter {
    /// The share that is done and the bar's text, once a stage has begun.
    fn read(&mut self, status: Status) -> Option<(f64, String)> {
        if status.unit.is_empty() {
            return None;
        }
        self.first_seen.take_if(|(_, first)| first.unit != status.unit || first.done > status.done);
        let (since, first) = *self.first_seen.get_or_insert((Instant::now(), status));
        Some((
            share(&status).unwrap_or(0.0),
            describe(&first, &status, since.elapsed().as_secs_f64()),
        ))
    }
}

fn share(status: &Status) -> Option<f64> {
    let exact = status.total.map(|total| status.done as f64 / total.max(1) as f64);
    exact.or(status.fraction).map(|share| share.min(1.0))
}

fn describe(first: &Status, now: &Status, seconds: f64) -> String {
    let short =
        |count: u128| if count < 1_000_000 { grouped(count) } else { rounded(count as f64) };
    let total = match (now.total, now.fraction) {
        (Some(total), _) => format!("/{}", short(total)),
        (None, Some(share)) if share > 0.0 && now.done > 0 => {
            format!("/~{}", rounded(now.done as f64 / share))
        }
        _ => String::new(),
    };
    let mut text = format!("{}{total} {}", short(now.done), now.unit);
    if seconds < REDRAW.as_secs_f64() / 2.0 {
        return text;
    }
    text += &format!(", {}/s", rounded((now.done - first.done) as f64 / seconds));
    // A total that came late also tells what share was done at first.
    let mut first = *first;
    first.total = now.total;
    let at_first = share(&first).unwrap_or(0.0);
    if let Some(share) = share(now).filter(|&share| share > at_first) {
        text += &format!(", {} left", span(seconds * (1.0 - share) / (share - at_first)));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_gives_done_total_rate_and_time_left() {
        let status = |done, total, fraction| {
            let mut status = Status::default();
            (status.unit, status.done) = ("puzzles", done);
            (status.total, status.fraction) = (total, fraction);
            status
        };
        let (first, counted) = (status(1000, None, None), status(3000, Some(9000), None));
        assert_eq!(describe(&first, &counted, 2.0), "3,000/9,000 puzzles, 1.00k/s, 6.00 s left");
        let estimated = status(3000, None, Some(0.25));
        assert_eq!(describe(&first, &estimated, 2.0), "3,000/~12.0k puzzles, 1.00k/s, 6.00 s left");
    }
}
