//! `gridmill sudoku generate`.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use crate::cli::options::Limit;
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session, terminal};
use crate::sudoku::data_set::Symmetry;
use crate::sudoku::data_set::generate::{FEWEST_CLUES, Format, Generate, Needs};

/// Make new puzzles with exactly one solution, minimal by default
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku generate --count 10
  gridmill sudoku generate --count 100 --symmetry rotate180 --clues 28..32 --needs singles
  gridmill sudoku generate --count 1000000 --seed 7 --format csv -o train.csv.zst")]
pub(in crate::cli) struct Args {
    /// How many puzzles
    #[arg(long, value_name = "K", default_value = "1")]
    count: u64,
    /// The same seed and options give the same puzzles [default: drawn, and named in the summary]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The symmetry of the clues' cells
    #[arg(long, value_name = "KIND", value_enum, default_value = "none")]
    symmetry: SymmetryName,
    /// How many clues: N, or A..B with both included, which stop the removal early; or ..B for
    /// minimal puzzles with at most B
    #[arg(long, value_name = "A..B", value_parser = clue_range)]
    clues: Option<RangeInclusive<usize>>,
    /// The least that solves each puzzle; deep-search is the hardest of search
    #[arg(long, value_name = "GRADE", value_enum)]
    needs: Option<NeedsName>,
    /// csv adds the solutions; euler is nine rows under `Grid 01`
    #[arg(long, value_enum, default_value = "line")]
    format: FormatName,
    /// Give up once N tries in a row miss --clues or --needs, or never with `none`
    #[arg(long, value_name = "N", default_value = "1000000")]
    patience: Limit,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SymmetryName {
    None,
    Rotate180,
    Rotate90,
    Mirror,
    Diagonal,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum NeedsName {
    Singles,
    Locked,
    Search,
    DeepSearch,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Line,
    Csv,
    Euler,
}

fn clue_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let bound = |number: &str, open| match number {
        "" if !text.is_empty() => Ok(open),
        _ => number.parse().map_err(|_| "write a number of clues, or a range such as 24..30"),
    };
    Ok(bound(least, FEWEST_CLUES)?..=bound(most, 81)?)
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let job = self.request();
        anyhow::ensure!(job.patience > 0, "--patience 0 allows no try; give 1 or more, or `none`");
        let on_slow = |misses: u64| {
            terminal::say(&format!(
                "no headway in the last {} tries: few puzzles, or none, meet this request",
                grouped(misses.into())
            ));
        };
        session.run(&[], |sink| {
            let effort = job.run(&session.runner, sink, on_slow)?;
            let mut remark = format!("seed {}", job.seed);
            if effort.tries > job.count {
                remark += &format!(", {} tries", grouped(effort.tries.into()));
            }
            let details = [("seed", job.seed), ("tries", effort.tries)]
                .map(|(key, number)| (key.to_owned(), number.to_string().into()));
            Ok(Summary {
                items: job.count.into(),
                unit: "puzzles",
                nodes: effort.nodes.into(),
                remark: Some(remark),
                details: details.into_iter().collect(),
                ..Summary::default()
            })
        })
    }

    fn request(self) -> Generate {
        Generate {
            count: self.count,
            // The standard library keys each hasher from the system's randomness.
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
            symmetry: match self.symmetry {
                SymmetryName::None => Symmetry::None,
                SymmetryName::Rotate180 => Symmetry::Rotate180,
                SymmetryName::Rotate90 => Symmetry::Rotate90,
                SymmetryName::Mirror => Symmetry::Mirror,
                SymmetryName::Diagonal => Symmetry::Diagonal,
            },
            clues: self.clues.unwrap_or(FEWEST_CLUES..=81),
            needs: self.needs.map(|needs| match needs {
                NeedsName::Singles => Needs::Singles,
                NeedsName::Locked => Needs::Locked,
                NeedsName::Search => Needs::Search,
                NeedsName::DeepSearch => Needs::DeepSearch,
            }),
            format: match self.format {
                FormatName::Line => Format::Line,
                FormatName::Csv => Format::Csv,
                FormatName::Euler => Format::Euler,
            },
            patience: self.patience.or_most(),
        }
    }
}
