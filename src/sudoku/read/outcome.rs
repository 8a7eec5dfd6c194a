//! Reads an input to its end, for the tests and the fuzz target.

use std::fmt::Debug;

use super::answer::Solution;
use super::{Input, InputFormat, Records, Request};
use crate::sudoku::Grid;
use crate::{Cancel, Isa};

/// All that came of reading an input.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub records: Vec<Result<Grid, String>>,
    /// The side, the symbols, and `marks` if it has them.
    pub notation: String,
    /// Of a size other than 9×9. `records` then has empty grids.
    pub cells: Vec<Vec<u8>>,
    pub marks: Vec<u32>,
    pub lines: Vec<u64>,
    pub names: Vec<Option<String>>,
    pub solutions: Vec<Solution>,
    pub predictions: Vec<Solution>,
    /// Each record's kind, where it is not the file's, and what is in doubt.
    pub own: Vec<String>,
    /// Each record's text and its fields.
    pub texts: Vec<Vec<Vec<u8>>>,
    pub file_fault: Option<String>,
    pub error: Option<String>,
}

impl Outcome {
    /// What does not depend on the request.
    fn for_every_job(&self) -> impl PartialEq + Debug {
        let Self { notation, records, cells, lines, own, error, file_fault, .. } = self;
        (notation, records, cells, lines, own, error, file_fault)
    }
}

pub(super) fn read_for(input: Input, request: Request, isa: Isa) -> Outcome {
    let (mut outcome, mut records) = (Outcome::default(), Records::default());
    for batch in input.batches(Request { isa, ..request }, &Cancel::default()).unwrap() {
        let Ok(batch) = batch.map_err(|error| outcome.error = Some(error.to_string())) else {
            continue;
        };
        batch.parse(&mut records);
        let start = outcome.records.len();
        let (kind, marks) = (batch.kind(), if batch.has_marks() { " marks" } else { "" });
        outcome.notation = format!("{} {}{marks}", kind.size, kind.symbols);
        outcome.records.extend(records.grids().iter().copied().map(Ok));
        for (index, cause) in records.unreadable() {
            outcome.records[start + index] = Err(cause.clone());
        }
        for index in 0..records.len() {
            let cells = records.cells(index);
            outcome.cells.extend((cells.len() != 81).then(|| cells.into()));
            outcome.predictions.push(records.prediction(index).clone());
            let own = records.own(index).map(|own| {
                let (kind, doubts) =
                    (&own.notation.kind, own.doubts.iter().map(|doubt| &*doubt.what));
                let variants = kind.rules.variants().map(|variant| variant.name());
                let regions = kind.rules.regions().map(|_| "regions");
                let words: Vec<_> = variants.chain(regions).chain(doubts).collect();
                format!("{} {}", kind.size, words.join(" ")).trim_end().to_owned()
            });
            outcome.own.push(own.unwrap_or_default());
            outcome.marks.extend(records.marks(index).unwrap_or_default());
            outcome.lines.push(records.line(index));
            outcome.names.push(records.name(index).map(String::from));
            outcome.solutions.push(records.solution(index).clone());
            let texts = records.raw(index).into_iter().chain(records.fields(index));
            outcome.texts.push(texts.map(Vec::from).collect());
        }
        outcome.file_fault = outcome.file_fault.or(batch.file_fault().map(String::from));
    }
    outcome
}

impl Input {
    /// Panics unless `bytes` read the same with moulds as without: for every job, in any batches,
    /// and with any instruction set.
    #[doc(hidden)]
    pub fn assert_consistent(
        bytes: &[u8],
        format: InputFormat,
        column: Option<&str>,
        batch_bytes: usize,
    ) {
        let input = || {
            let input = Self::bytes("test", bytes.to_vec()).with_format(format);
            column.into_iter().fold(input, Self::with_column)
        };
        let (usual, text) = (Request::default(), String::from_utf8_lossy(bytes));
        let named = Request { details: true, fields: true, ..usual };
        let patient = Request { details: true, solutions: true, ..usual };
        let isas: Vec<_> = Isa::available().collect();
        let mut first: Option<Outcome> = None;
        for (turn, request) in [named, patient, usual].into_iter().enumerate() {
            let slow = read_for(input(), Request { uses_moulds: false, ..request }, Isa::Portable);
            let isa = isas[(batch_bytes + turn) % isas.len()];
            let small = Request { max_batch_bytes: batch_bytes, ..request };
            assert_eq!(slow, read_for(input(), small, isa), "{isa}: {text}");
            let causes = slow.records.iter().filter_map(|record| record.as_ref().err());
            assert!(!causes.chain(&slow.error).any(|why| why.contains(char::is_control)), "{text}");
            // A file that is refused has had every notation tried, and no request can change that.
            if slow.records.is_empty() && turn == 0 {
                return;
            }
            assert_eq!(slow, read_for(input(), request, Isa::auto()), "{text}");
            match &first {
                Some(first) => {
                    assert_eq!(first.for_every_job(), slow.for_every_job(), "{text}");
                    assert!(!request.details || first.names == slow.names, "{text}");
                }
                None => first = Some(slow),
            }
        }
    }
}
