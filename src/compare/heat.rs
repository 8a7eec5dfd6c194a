//! The results of one race, and the figures that follow from them.

use std::time::Duration;

use super::entrant::{Failure, Label, Lap, Limit};
use super::process::MAX_OUTPUT_BYTES;
use gridmill::text::{grouped, span};

/// What the size of some work means. A smaller size is always a part of a larger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    /// So many puzzles from the start.
    Puzzles,
    /// A board's fillings with numbers up to this, which is at least `least`.
    Max { least: usize },
}

impl Scale {
    /// The least work that has an item.
    pub const fn smallest(self) -> usize {
        match self {
            Self::Puzzles => 1,
            Self::Max { least } => least,
        }
    }

    /// Work that is less than `size`, and takes any program next to no time. A large board has none.
    pub fn trifle_below(self, size: usize) -> Option<usize> {
        const FEW_NUMBERS: usize = 12;
        match self {
            Self::Puzzles => Some(1),
            Self::Max { least } => (least < size && least <= FEW_NUMBERS).then_some(least),
        }
    }

    /// A size that takes about twice as long.
    pub fn after(self, size: usize) -> usize {
        match self {
            Self::Puzzles => 2 * size,
            Self::Max { .. } => size + (size / 10).max(1),
        }
    }

    pub fn item(self) -> &'static str {
        match self {
            Self::Puzzles => "puzzle",
            Self::Max { .. } => "filling",
        }
    }

    /// Such as `first 64` or `N = 24`.
    pub fn part(self, size: usize) -> String {
        match self {
            Self::Puzzles => format!("first {}", grouped(size as u128)),
            Self::Max { .. } => format!("N = {size}"),
        }
    }

    /// The same, within a sentence.
    fn phrase(self, size: usize) -> String {
        match (self, size) {
            (Self::Puzzles, 1) => "the first puzzle".to_owned(),
            (Self::Puzzles, _) => format!("the {} puzzles", self.part(size)),
            (Self::Max { .. }, _) => self.part(size),
        }
    }
}

/// The timed runs of one entrant on work of one size.
#[derive(Clone, Debug, Default)]
pub(super) struct Timing {
    pub size: usize,
    /// Seconds a run, one for each round.
    pub samples: Vec<f64>,
    /// The last run.
    pub lap: Lap,
}

impl Timing {
    pub fn median(&self) -> f64 {
        let mut sorted = self.samples.clone();
        sorted.sort_by(f64::total_cmp);
        (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
    }

    /// Half the range of the samples, as a share of the median. One sample has none.
    pub fn spread(&self) -> Option<f64> {
        self.extremes().map(|[least, most]| (most - least) / 2.0 / self.median())
    }

    /// The seconds of the fastest and of the slowest round, if there are several.
    pub fn extremes(&self) -> Option<[f64; 2]> {
        let samples = || self.samples.iter().copied().filter(|_| self.samples.len() > 1);
        Some([samples().reduce(f64::min)?, samples().reduce(f64::max)?])
    }

    /// Work without an item has none.
    pub fn rate(&self) -> Option<f64> {
        (self.lap.items > 0).then(|| self.lap.items as f64 / self.median())
    }
}

#[derive(Debug)]
pub(super) struct Standing {
    pub label: Label,
    pub budget: Duration,
    /// Why it has no figure for the whole work, and the size of the run that failed.
    pub failure: Option<(Failure, usize)>,
    /// On the whole work, or on the part that it covered.
    pub own: Option<Timing>,
    /// If some entrant covered only a part: on the least such part.
    pub common: Option<Timing>,
    /// For a process: the seconds that it takes for the least work.
    pub start_up: Option<f64>,
}

impl Standing {
    pub fn status(&self) -> &'static str {
        match self.failure {
            None => "finished",
            Some((Failure::CutOff(_), _)) => "cut off",
            Some((Failure::Wrong(_), _)) => "wrong",
            Some((Failure::Crashed(_), _)) => "crashed",
        }
    }

    /// Its timing on the whole work.
    pub fn whole(&self) -> Option<&Timing> {
        self.own.as_ref().filter(|_| self.failure.is_none())
    }

    /// What went wrong, to follow its name.
    pub fn remark(&self, scale: Scale) -> Option<String> {
        let (failure, size) = self.failure.as_ref()?;
        let limit = |limit: &Limit| match limit {
            Limit::Time => format!("its budget of {}", span(self.budget.as_secs_f64())),
            Limit::Output => format!("{} MiB of output", MAX_OUTPUT_BYTES >> 20),
            Limit::Reference => {
                "the time for a reference count, which a larger --budget extends".to_owned()
            }
        };
        Some(match (failure, &self.own) {
            (Failure::CutOff(by), Some(own)) => {
                format!(
                    "was cut off at {}; its figures cover {}",
                    limit(by),
                    scale.phrase(own.size)
                )
            }
            (Failure::CutOff(by @ Limit::Reference), None) => {
                format!("could not be checked on {} within {}", scale.phrase(*size), limit(by))
            }
            (Failure::CutOff(by), None) => {
                format!(
                    "did not finish {} within {}, and was ended",
                    scale.phrase(*size),
                    limit(by)
                )
            }
            (Failure::Wrong(why), _) => format!("is wrong: {why}"),
            (Failure::Crashed(why), _) => why.clone(),
        })
    }
}

#[derive(Debug)]
pub(super) struct Heat {
    pub scale: Scale,
    pub size: usize,
    /// In the order of entry.
    pub standings: Vec<Standing>,
}

impl Heat {
    /// Best first: those that did the whole work, by its time, and then the rest, by the time for
    /// the common part.
    pub fn ranked(&self) -> Vec<&Standing> {
        let seconds = |timing: Option<&Timing>| timing.map_or(f64::INFINITY, Timing::median);
        let mut ranked: Vec<_> = self.standings.iter().collect();
        ranked.sort_by(|a, b| {
            let by_whole = seconds(a.whole()).total_cmp(&seconds(b.whole()));
            by_whole.then(seconds(a.common.as_ref()).total_cmp(&seconds(b.common.as_ref())))
        });
        ranked
    }

    /// Speed on the whole work, relative to the slowest that did it all.
    pub fn relative(&self, standing: &Standing) -> Option<f64> {
        self.relative_by(standing, Standing::whole)
    }

    /// Speed on the common part, relative to the slowest.
    pub fn relative_on_common(&self, standing: &Standing) -> Option<f64> {
        self.relative_by(standing, |standing| standing.common.as_ref())
    }

    pub fn common_size(&self) -> Option<usize> {
        self.standings.iter().find_map(|standing| Some(standing.common.as_ref()?.size))
    }

    fn relative_by(&self, of: &Standing, timing: fn(&Standing) -> Option<&Timing>) -> Option<f64> {
        let slowest = self.standings.iter().filter_map(timing).map(Timing::median).reduce(f64::max);
        Some(slowest? / timing(of)?.median())
    }
}
