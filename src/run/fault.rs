//! What is wrong with a record or a file, and the log that a run keeps of it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Faults that are named in a warning; the rest are counted.
const FAULTS_NAMED: usize = 20;

/// What is wrong with a record or a file. It prints as `FILE:LINE: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The file, as it was named. It is empty for a slice.
    pub file: Arc<str>,
    /// The record's line, or its place in a slice, from 1. `None` if the whole file is at fault.
    pub line: Option<u64>,
    /// What is wrong, and how to mend it.
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for Fault {}

/// The faults of a run. Ledgers store this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FaultLog {
    pub count: u64,
    /// The messages for the first few.
    pub named: Vec<String>,
}

impl FaultLog {
    /// Counts a fault, and gives its message if it is one of those to name.
    pub fn note(&mut self, fault: &Fault) -> Option<&str> {
        self.count += 1;
        (self.named.len() < FAULTS_NAMED).then(|| {
            self.named.push(fault.to_string());
            &*self.named[self.named.len() - 1]
        })
    }

    pub fn add(&mut self, later: &Self) {
        self.count = self.count.saturating_add(later.count);
        self.named.extend_from_slice(&later.named);
        self.named.truncate(FAULTS_NAMED);
    }
}
