//! Runs a job over records as a shard, or with checkpoints.

use super::job::RecordJob;
use super::selection::Selection;
use crate::run::long::{Join, Work};
use crate::run::{Outcome, Part};
use crate::sudoku::read::Input;
use crate::sudoku::{Size, Tally, VerdictKind};
use crate::{Output, Result, Runner, Totals};

/// A long run of `command` that reads `input` in this way. The job adds its own options.
pub(crate) fn work(command: &str, input: &Input) -> Work {
    let (size, rules) = (input.size(), input.rules());
    let boxes = size.and_then(Size::boxes).map(|(rows, columns)| format!("{rows}x{columns}"));
    Work::new(command, Join::Concatenate)
        .with("--input-format", input.format())
        .with_some("--column", input.column())
        .with_some("--offset", Some(input.offset()).filter(|&offset| offset != 0))
        .with_some("--ignore", Some(input.ignored().join(",")).filter(|keys| !keys.is_empty()))
        .with_some("--size", size.map(Size::side))
        .with_some("--box", boxes)
        .with_some("--symbols", input.symbols())
        .with_some("--variant", rules.variant_list())
        .with_some("--regions", rules.regions())
}

/// Gives `answer` what is left of the output's part of `input`. `done` finds the tally in a place
/// that the job has stored.
pub(crate) fn conduct<T: Outcome>(
    runner: &Runner,
    work: Work,
    input: Input,
    job: &impl RecordJob,
    output: &mut Output,
    done: impl FnOnce(&Part) -> Result<Tally>,
    answer: impl FnOnce(Selection, &Part, &mut Output) -> Result<T>,
) -> Result<T> {
    let paths = input.paths_to_reread();
    output.conduct(
        work,
        || paths,
        |part, output| {
            let input = input.summed(output.input_sums());
            let selection = Selection::find(runner, input, job.request(), part.shard, done(part)?)?;
            answer(
                if output.is_long_run() { selection.paced(runner) } else { selection },
                part,
                output,
            )
        },
    )
}

impl Outcome for Tally {
    fn totals(&self) -> Totals {
        let count = |&kind: &VerdictKind| (kind.name().to_owned(), self.of(kind));
        Totals {
            items: self.records.into(),
            unit: "puzzles".to_owned(),
            verdicts: VerdictKind::ALL.iter().map(count).collect(),
            nodes: self.nodes.into(),
            faulty_files: self.miscounted_files,
            ..Totals::default()
        }
    }

    fn recall(totals: &Totals) -> Self {
        let (nodes, miscounted_files) = (totals.nodes as u64, totals.faulty_files);
        let mut tally = Self { nodes, miscounted_files, ..Self::default() };
        for (name, count) in &totals.verdicts {
            name.parse().into_iter().for_each(|kind| tally.count_many(kind, *count));
        }
        tally
    }
}
