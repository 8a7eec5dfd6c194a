//! The options that commands share.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use gridmill::{Isa, Result, Runner};

use super::numbers::parse_count;

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// Write to FILE, which appears only once it is complete. Its ending picks the format, and
    /// .gz or .zst compresses it
    #[arg(short, long, value_name = "FILE", global = true)]
    pub output: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", global = true)]
    pub threads: Option<usize>,
    /// Instruction set: auto, avx512, avx2 or portable
    #[arg(long, env = "GRIDMILL_ISA", hide_env_values = true, hide_possible_values = true,
        global = true, value_parser = isa_parser())]
    pub isa: Option<Isa>,
    /// Progress bar: auto (on a terminal), always or never
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        hide_default_value = true,
        hide_possible_values = true,
        global = true
    )]
    pub progress: When,
    /// Hide the progress bar and the summary, but not faults and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// Write the summary as JSON; - is standard error
    #[arg(long, value_name = "FILE", global = true)]
    pub stats: Option<PathBuf>,
}

fn isa_parser() -> impl TypedValueParser<Value = Isa> {
    PossibleValuesParser::new(["auto", "avx512", "avx2", "portable"]).try_map(|name| name.parse())
}

impl Common {
    pub fn runner(&self) -> Result<Runner> {
        let runner = Runner::new().with_isa(self.isa.unwrap_or_else(Isa::auto))?;
        match self.threads {
            Some(threads) => runner.with_threads(threads),
            None => Ok(runner),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

/// The value of a `--limit`: a number, or `none`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit(pub Option<u128>);

impl Limit {
    /// For a search that goes one by one, and so never comes near 2^64.
    pub fn or_most(self) -> u64 {
        self.0.and_then(|limit| limit.try_into().ok()).unwrap_or(u64::MAX)
    }
}

impl FromStr for Limit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "none" {
            return Ok(Self(None));
        }
        let limit =
            parse_count(text).map_err(|_| "write a whole number or `none`, such as 50 or 1e9")?;
        Ok(Self(Some(limit)))
    }
}

/// Parses the name of one of `choices`, and has the help list them.
pub(super) fn one_of<T>(choices: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + Into<&'static str> + FromStr<Err = gridmill::Error>,
{
    PossibleValuesParser::new(choices.iter().map(|&choice| choice.into()))
        .try_map(|name| name.parse())
}
