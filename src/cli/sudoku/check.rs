//! `gridmill sudoku check`.

use serde_json::{Map, Value, json};

use super::{Files, summarize};
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session};
use gridmill::sudoku::{Audit, Checker};

/// Audit a data set: print FILE:LINE: fault for each fault, and nothing else
#[derive(clap::Args)]
#[command(after_help = "\
A record is at fault if it is unreadable, if its givens clash, if it has no solution or several,
or if the solution beside it does not complete it.

Examples:
  gridmill sudoku check train.csv test.csv
  gridmill sudoku check --minimal puzzles.txt --stats audit.json
  gridmill sudoku check predictions.parquet --solution-column guess")]
pub(in crate::cli) struct Args {
    /// Also report a puzzle that has a clue to spare
    #[arg(long)]
    minimal: bool,
    /// The column or key that holds the answers to check, such as a model's predictions
    #[arg(long, value_name = "NAME")]
    solution_column: Option<String>,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let checker = Checker::new().with_minimal(self.minimal);
        session.run(&self.files.paths, |output| {
            let answers = self.solution_column.iter();
            let input =
                answers.fold(self.files.input(), |all, name| all.with_solution_column(name));
            Ok(self.summary(&checker.write_to(&session.runner, input, output)?))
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
        if self.minimal {
            remarks.push(format!("{} not minimal", grouped(audit.not_minimal.into())));
            summary.details.insert("not_minimal".to_owned(), audit.not_minimal.into());
        }
        let (remark, clues) = spread(&audit.by_clues);
        remarks.push(remark);
        summary.details.insert("clues".to_owned(), clues);
        if let Some((remark, shares)) = accuracy(audit) {
            remarks.push(remark);
            summary.details.insert("accuracy".to_owned(), shares);
        }
        Summary { remark: Some(remarks.join("; ")), ..summary }
    }
}

/// How much of the given solutions is right, for people and for programs.
fn accuracy(audit: &Audit) -> Option<(String, Value)> {
    let (puzzles, cells) = (audit.puzzle_accuracy()?, audit.cell_accuracy());
    let of_cells = cells.map(|share| format!(" and {} of blank cells", percent(share)));
    let shares = json!({
        "puzzles": puzzles,
        "cells": cells,
        "blanks": audit.blanks,
        "right_blanks": audit.right_blanks,
    });
    Some((format!("{} of puzzles{} right", percent(puzzles), of_cells.unwrap_or_default()), shares))
}

/// A share to two decimals. Only all shows as 100%.
fn percent(share: f64) -> String {
    format!("{:.2}%", if share < 1.0 { (100.0 * share).min(99.99) } else { 100.0 })
}

/// The spread of clue counts, for people and for programs. Some record is always readable.
fn spread(by_clues: &[u64]) -> (String, Value) {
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
    (remark, json!({ "min": least, "max": most, "mean": mean, "counts": counts }))
}
