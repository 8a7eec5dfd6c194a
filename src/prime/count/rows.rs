//! Writes counts as lines, or as the rows of a table.

use super::Tally;
use crate::io::Block;
use crate::io::table::{Column, ColumnKind, Value};
use crate::prime::Numbers;
use crate::run::table::{Plan, Sheet};
use crate::{Error, Format, Output, Result};

/// The columns that may stand before the count.
const LABELS: [&str; 3] = ["length", "n", "number"];

pub(super) struct Rows {
    format: Format,
    /// For each of the labels.
    applies: [bool; 3],
    /// `None` for lines.
    sheet: Option<Sheet>,
}

impl Rows {
    pub fn begin(format: Format, applies: [bool; 3], output: &mut Output) -> Result<Self> {
        let labels = LABELS.into_iter().zip(applies).filter(|label| label.1);
        let mut columns =
            Vec::from_iter(labels.map(|(name, _)| Column::new(name, ColumnKind::Integer)));
        let kind = if format == Format::Npy { ColumnKind::Integer } else { ColumnKind::Text };
        columns.push(Column::new("count", kind));
        let begin = || Sheet::begin(Plan::new(format, &columns, &["count"]), output);
        Ok(Self { format, applies, sheet: (format != Format::Line).then(begin).transpose()? })
    }

    /// Writes the count of one board and its `numbers`, or that for each number of a cell.
    pub fn write(
        &self,
        length: usize,
        numbers: &Numbers,
        tally: &Tally,
        output: &mut Output,
    ) -> Result<()> {
        let counts: Vec<_> = match (&tally.partial, self.applies) {
            (Some(partial), _) => partial.shares().collect(),
            (None, [.., false]) => vec![tally.fillings.to_string()],
            _ => (0..numbers.count() as usize)
                .map(|at| tally.by.get(at).unwrap_or(&0).to_string())
                .collect(),
        };
        let (mut text, mut block) = (String::new(), Block::default());
        for (&number, count) in numbers.as_slice().iter().zip(&counts) {
            let labels = [length as i64, numbers.count().into(), number.into()].into_iter();
            let labels =
                labels.zip(self.applies).filter_map(|(label, applies)| applies.then_some(label));
            match &self.sheet {
                Some(sheet) => {
                    sheet.row(labels.map(Value::Integer).chain([self.value(count)?]), &mut block)
                }
                None => text
                    .extend(labels.map(|label| format!("{label} ")).chain([format!("{count}\n")])),
            }
        }
        match self.sheet.as_ref().is_some_and(Sheet::gathers) {
            true => output.write_block(&block),
            // This compresses, which a block would have had to be by its worker.
            false => output.write(&[text.as_bytes(), block.text()].concat()),
        }
    }

    fn value<'a>(&self, count: &'a str) -> Result<Value<'a>> {
        if self.format != Format::Npy {
            return Ok(Value::Word(count));
        }
        count.parse().map(Value::Integer).map_err(|_| {
            Error::refused(format!(
                "the count {count} is too large for .npy; write .npz, .parquet or .csv"
            ))
        })
    }
}
