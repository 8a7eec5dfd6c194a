//! What the calling thread must know of records that a worker has copied out as they were.

use std::sync::Arc;

use crate::io::source::decode;
use crate::sudoku::read::{Batch, Layout, LayoutKind};

/// As much of a header as an error quotes.
const QUOTED_CHARS: usize = 60;

/// The records in a block's text, which has their rows without line ends.
#[derive(Default)]
pub(super) struct Copies {
    pub pattern: Option<Pattern>,
    /// The two lengths of each. A record of JSON Lines stands there as it is, and then as a line.
    pub lengths: Vec<[usize; 2]>,
    /// What the records say that the output does not, and how to keep it.
    pub loss: Option<&'static str>,
}

/// The layout in which a file's records come out.
#[derive(Clone)]
pub(super) struct Pattern {
    pub file: Arc<str>,
    pub layout: Layout,
    /// They are JSON Lines that may say more than a line with their puzzle would.
    pub has_other_keys: bool,
}

impl Pattern {
    pub fn of(batch: &Batch) -> Self {
        let mut layout = batch.layout().clone();
        if layout.kind == LayoutKind::Other {
            (layout.kind, layout.line_end) = (LayoutKind::Lines, "\n");
        }
        let is_bare = batch.columns().is_some_and(|own| own.names.len() == 1 && !own.has_prose);
        let has_other_keys = layout.kind == LayoutKind::JsonLines && !is_bare;
        Self { file: batch.file().clone(), layout, has_other_keys }
    }

    pub fn description(&self) -> String {
        match &self.layout.kind {
            LayoutKind::Table { header: Some(header), .. } => {
                let header = decode(header);
                let quoted: String = header.chars().take(QUOTED_CHARS).collect();
                let cut = if quoted.len() < header.len() { "..." } else { "" };
                format!("a table headed `{quoted}{cut}`")
            }
            LayoutKind::Table { separator, .. } => {
                format!("a table split by {:?}, without a header", char::from(*separator))
            }
            LayoutKind::JsonLines => "JSON Lines".to_owned(),
            _ => "puzzles that come out as lines".to_owned(),
        }
    }
}
