//! `gridmill sudoku check`.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::paths::is_dash;
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::{Audit, Checker, InputFormat};
use gridmill::text::printable;

/// Audit a data set, and score a model's predictions
#[derive(clap::Args)]
#[command(after_help = "\
It prints each fault with its file and line, or in a table a row for each puzzle. A puzzle is at
fault if it is unreadable, if its givens clash, if it has no solution or several, or if the
solution or the model's prediction beside it is wrong.

Examples:
  gridmill sudoku check train.csv test.csv
  gridmill sudoku check --minimal puzzles.txt --stats audit.json
  gridmill sudoku check replies.jsonl --keep-columns -o scores.parquet
  gridmill sudoku check inputs.npy --answers predictions.npy --offset 1")]
pub(in crate::cli) struct Args {
    /// Also report a puzzle that has a clue which it does not need
    #[arg(long)]
    minimal: bool,
    /// The column or key that holds the answers to check, if its name does not show that
    #[arg(long, value_name = "NAME")]
    solution_column: Option<String>,
    /// Score the predictions in FILE, one for each puzzle and in order
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// A table has a row for each record [default: by the ending of -o, else line]
    #[arg(long, value_parser = Formats::LINES.parser())]
    format: Option<Format>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let (checker, paths) = (Checker::new().with_minimal(self.minimal), &self.files.paths);
        anyhow::ensure!(
            !(paths.iter().any(|path| is_dash(path))
                && self.answers.as_deref().is_some_and(is_dash)),
            "standard input cannot hold both the puzzles and --answers; name a file for one"
        );
        let table = self.columns.table(session, Formats::LINES, self.format, &self.files)?;
        session.run(&[paths, self.answers.as_slice()].concat(), |output| {
            let named = self.solution_column.iter();
            let input = named.fold(self.files.input(), |all, name| all.with_solution_column(name));
            // They have the puzzles' size, symbols and offset, but a layout of their own.
            let answers = self.answers.clone().map(|path| {
                let (paths, input_format) = (vec![path], InputFormat::Auto);
                Files { paths, input_format, column: None, ..self.files.clone() }.input()
            });
            let audit = checker.write_to(&session.runner, input, answers, table, output)?;
            Ok(self.summary(&audit))
        })
    }

    fn summary(&self, audit: &Audit) -> Summary {
        let tally = &audit.tally;
        let mut summary = Summary { faulty: !audit.is_clean(), ..summarize(tally, 0) };
        summary.verdicts.retain(|(name, _)| *name != "solved");
        let mut remarks = Vec::new();
        let missing = tally.records - tally.unreadable - audit.solutions;
        if audit.solutions > 0 {
            let [wrong, given] = [audit.wrong_solutions, audit.solutions].map(u128::from);
            let mut remark = format!("{} of {} solutions wrong", grouped(wrong), grouped(given));
            if missing > 0 {
                remark += &format!(", {} missing", grouped(missing.into()));
            }
            remarks.push(remark);
        }
        let solutions =
            json!({ "given": audit.solutions, "wrong": audit.wrong_solutions, "missing": missing });
        summary.details.insert("solutions".to_owned(), solutions);
        if audit.predictions > 0 {
            let [wrong, given] = [audit.wrong_predictions, audit.predictions];
            remarks.push(format!(
                "{} of {} predictions wrong",
                grouped(wrong.into()),
                grouped(given.into())
            ));
            let predictions =
                json!({ "given": given, "wrong": wrong, "from": audit.prediction_sources });
            summary.details.insert("predictions".to_owned(), predictions);
        }
        if self.minimal {
            remarks.push(format!("{} not minimal", grouped(audit.not_minimal.into())));
            summary.details.insert("not_minimal".to_owned(), audit.not_minimal.into());
        }
        let (remark, clues) = spread(&audit.by_clues);
        remarks.extend(remark);
        summary.details.insert("clues".to_owned(), clues);
        if let Some((remark, shares)) = accuracy(audit) {
            remarks.push(remark);
            summary.details.insert("accuracy".to_owned(), shares);
        }
        Summary { remark: Some(remarks.join("; ")), ..summary }
    }
}

/// How much of the answers is right, for people and for programs.
fn accuracy(audit: &Audit) -> Option<(String, Value)> {
    let (puzzles, cells) = (audit.puzzle_accuracy()?, audit.cell_accuracy());
    let of_cells = cells.map(|share| format!(" and {} of blank cells", percent(share)));
    let shares = json!({
        "records": audit.scored(),
        "puzzles": puzzles,
        "cells": cells,
        "blanks": audit.blanks,
        "right_blanks": audit.right_blanks,
    });
    let answers = if audit.predictions > 0 { "prediction" } else { "solution" };
    let plural = if audit.scored() == 1 { "" } else { "s" };
    let sources =
        audit.prediction_sources.iter().map(|source| format!("\"{}\"", printable(source)));
    let from = match Vec::from_iter(sources).join(", ") {
        sources if sources.is_empty() => sources,
        sources => format!(" from {sources}"),
    };
    let remark = format!(
        "{} of puzzles{} right, in {} {answers}{plural}{from}",
        percent(puzzles),
        of_cells.unwrap_or_default(),
        grouped(audit.scored().into())
    );
    Some((remark, shares))
}

/// A share to two decimals. Only all shows as 100%.
fn percent(share: f64) -> String {
    format!("{:.2}%", if share < 1.0 { (100.0 * share).min(99.99) } else { 100.0 })
}

/// The spread of clue counts, for people and for programs.
fn spread(by_clues: &[u64]) -> (Option<String>, Value) {
    let met = || (0u64..).zip(by_clues.iter().copied()).filter(|(_, records)| *records > 0);
    let least = met().next().map_or(0, |(clues, _)| clues);
    let most = met().last().map_or(0, |(clues, _)| clues);
    let total: u64 = met().map(|(clues, records)| clues * records).sum();
    let mean = total as f64 / by_clues.iter().sum::<u64>() as f64;
    let counts: Map<_, _> =
        met().map(|(clues, records)| (clues.to_string(), records.into())).collect();
    let remark = if least == most {
        format!("{least} clues")
    } else {
        format!("{least} to {most} clues, mean {mean:.1}")
    };
    (
        met().next().map(|_| remark),
        json!({ "min": least, "max": most, "mean": mean, "counts": counts }),
    )
}
