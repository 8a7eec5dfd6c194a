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

/// A run is steady while its pace stays within this factor of its mean.
const STEADY: f64 = 1.4;
/// Where the share that is done is itself an estimate, it tells no time below this.
const LEAST_ESTIMATED: f64 = 0.01;
/// The statuses that are kept lie at least one in so many of the time so far apart.
const SEEN_SPACING: u32 = 32;

/// Shows progress until it is dropped.
pub(super) struct Bar(Option<(Sender<()>, JoinHandle<()>)>);

impl Bar {
    pub fn show(progress: Progress, when: When) -> Self {
        let on_terminal = io::stderr().is_terminal();
        if when == When::Never || (when == When::Auto && !on_terminal) {
            return Self(None);
        }
        let (stop, stopped) = bounded(0);
        let painter = thread::Builder::new().spawn(move || {
            let mut meter = Meter::default();
            let screen = on_terminal.then(screen_bar).flatten();
            let log = screen.is_none() && when == When::Always;
            let mut redraws = 0;
            while stopped.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let Some((share, text)) = meter.read(progress.status(), Instant::now()) else {
                    continue;
                };
                redraws += 1;
                if let Some(bar) = screen.as_ref().filter(|_| !terminal::is_typed_into()) {
                    terminal::adopt_bar(bar);
                    // Each call draws, so the text goes first, or the first bar would have none.
                    bar.set_message(text);
                    bar.set_position((share * STEPS as f64) as u64);
                } else if log && redraws % REDRAWS_PER_LOG_LINE == 1 {
                    terminal::say(&text);
                }
            }
            terminal::clear_bar();
            if log && let Some((_, text)) = meter.read(progress.status(), Instant::now()) {
                terminal::say(&text);
            }
        });
        // Where no thread can be had, the run goes without a bar.
        Self(painter.ok().map(|painter| (stop, painter)))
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
    /// When it saw which status. Older ones are thinned out, but the first stays.
    seen: Vec<(Instant, Status)>,
}

impl Meter {
    /// The share that is done and the bar's text, once a stage has begun.
    fn read(&mut self, status: Status, now: Instant) -> Option<(f64, String)> {
        if status.unit.is_empty() {
            return None;
        }
        if self
            .seen
            .last()
            .is_some_and(|(_, last)| last.unit != status.unit || last.done > status.done)
        {
            self.seen.clear();
        }
        self.seen.push((now, status));
        let (since, first) = self.seen[0];
        let mut text = counts(&status);
        if now - since >= REDRAW / 2 {
            let rate = (status.done - first.done) as f64 / (now - since).as_secs_f64();
            text += &format!(", {}/s", rounded(rate));
        }
        if let Some(seconds) = self.time_left() {
            text += &format!(", {} left", span(seconds));
        }
        if let [.., (kept, _), _] = self.seen[..]
            && now - kept < (now - since) / SEEN_SPACING
        {
            self.seen.pop();
        }
        let drawn = status.total.map(|total| status.done as f64 / total.max(1) as f64);
        Some((share(&status).or(drawn).unwrap_or(0.0), text))
    }

    /// `None` unless each third of the time so far has had about the same pace.
    fn time_left(&self) -> Option<f64> {
        let (&(since, _), &(now, status)) = (self.seen.first()?, self.seen.last()?);
        let marks = [0, 1, 2, 3].map(|thirds| {
            let mark = since + (now - since) * thirds / 3;
            let (at, mut then) = self.seen[self.seen.partition_point(|&(at, _)| at <= mark) - 1];
            // A total that came late also tells what share was done before.
            then.total = status.total;
            ((at - since).as_secs_f64(), share(&then).unwrap_or(0.0))
        });
        let pace =
            |from: usize, to: usize| (marks[to].1 - marks[from].1) / (marks[to].0 - marks[from].0);
        let is_steady =
            |third| (1.0 / STEADY..=STEADY).contains(&(pace(third, third + 1) / pace(0, 3)));
        let is_founded = status.total.is_some() || marks[3].1 >= LEAST_ESTIMATED;
        (is_founded && (0..3).all(is_steady)).then(|| (1.0 - marks[3].1) / pace(0, 3))
    }
}

/// The share of the work that is done, if that is known.
fn share(status: &Status) -> Option<f64> {
    let total = status.total.filter(|_| !status.is_uneven);
    let exact = total.map(|total| status.done as f64 / total.max(1) as f64);
    exact.or(status.fraction).map(|share| share.min(1.0))
}

fn counts(status: &Status) -> String {
    let short =
        |count: u128| if count < 1_000_000 { grouped(count) } else { rounded(count as f64) };
    let total = match (status.total, status.fraction) {
        (Some(total), _) => format!("/{}", short(total)),
        (None, Some(share)) if share > 0.0 && status.done > 0 => {
            format!("/~{}", rounded(status.done as f64 / share))
        }
        _ => String::new(),
    };
    let nodes = (status.nodes > 0).then(|| format!(", {} nodes", short(status.nodes.into())));
    format!("{}{total} {}{}", short(status.done), status.unit, nodes.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text after so many seconds of a run whose status at each time is given.
    fn text_after(seconds: u32, change: impl Fn(&mut Status, f64)) -> String {
        let (mut meter, start, mut status) = (Meter::default(), Instant::now(), Status::default());
        status.unit = "puzzles";
        let texts = (0..=10 * seconds).map(|redraws| {
            change(&mut status, f64::from(redraws) / 10.0);
            meter.read(status, start + REDRAW * redraws).unwrap().1
        });
        let text = texts.fold(String::new(), |_, text| text);
        assert!(meter.seen.len() < 500);
        text
    }

    #[test]
    fn a_steady_run_gets_done_total_rate_and_time_left() {
        let counted =
            |now: &mut Status, at| (now.done, now.total) = ((1e3 * at + 1e3) as u128, Some(9000));
        assert_eq!(text_after(2, counted), "3,000/9,000 puzzles, 1.00k/s, 6.00 s left");
        let estimated =
            |now: &mut Status, at| (now.done, now.fraction) = (at as u128, Some(at / 4800.0));
        assert_eq!(text_after(1200, estimated), "1,200/~4.80k puzzles, 1.00/s, 60.0 min left");
    }

    #[test]
    fn no_time_left_is_shown_where_it_could_be_far_off() {
        let slowing = |now: &mut Status, at: f64| {
            (now.done, now.total) = ((1e3 * at.cbrt()) as u128, Some(9000))
        };
        let stalled = |now: &mut Status, at: f64| {
            (now.done, now.total) = ((1e3 * at.min(5.0)) as u128, Some(9000))
        };
        let guessed =
            |now: &mut Status, at| (now.done, now.fraction) = (at as u128, Some(at / 1e9));
        let uneven = |now: &mut Status, at| {
            (now.done, now.total, now.is_uneven) = (at as u128, Some(90), true)
        };
        for text in [
            text_after(9, slowing),
            text_after(9, stalled),
            text_after(9, guessed),
            text_after(9, uneven),
        ] {
            assert!(text.ends_with("/s"), "{text}");
        }
    }
}
