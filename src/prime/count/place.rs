//! How far a table of counts has come, and the checkpoint that holds it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::terms::Partial;
use super::{Choice, Query, Tally};
use crate::prime::decimal::Decimal;
use crate::{Cancel, Result};

/// What the counts so far add up to.
pub(super) struct Sweep {
    /// The length and the N before which all lines are written.
    next: (usize, u32),
    fillings: u128,
    nodes: u128,
    /// The last share that was a sum of signed terms.
    partial: Option<Partial>,
    /// `None` in a run that release 0.1 began, which goes on in that release's ways.
    ways: Option<Ways>,
}

/// A run that began with the first edition's ways starts anew only to gain this factor.
const WORTH_STARTING_ANEW: f64 = 10.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Ways {
    /// Whether the run may use every way. Ledgers of the first edition lack it.
    #[serde(default)]
    has_all: bool,
    /// The methods of the written counts.
    methods: Vec<String>,
    /// A checksum of how they were split, unless all were split as in release 0.1.
    splits: Option<u32>,
    /// How the count in the making is split.
    split: Option<String>,
}

impl Default for Sweep {
    fn default() -> Self {
        let ways = Some(Ways { has_all: true, ..Ways::default() });
        Self { next: (0, 0), fillings: 0, nodes: 0, partial: None, ways }
    }
}

impl Sweep {
    pub fn is_past(&self, length: usize, max: u32) -> bool {
        // Release 0.1 had tables of one board only, and stored no length.
        if self.ways.is_some() { (length, max) < self.next } else { max < self.next.1 }
    }

    /// Chooses the way of the next count. A `tally` from a checkpoint that was made in another way,
    /// as by another version, is dropped.
    pub fn begin<'a>(
        &mut self,
        query: Query<'a>,
        tally: &mut Tally,
        cancel: &Cancel,
    ) -> Result<Choice<'a>> {
        self.next = (query.problem.shape().columns, query.problem.max);
        let Some(ways) = &mut self.ways else { return Ok(query.released_choice()) };
        let mut choice = query.choose(cancel)?;
        if !ways.has_all {
            // A shard has to end as it began, to merge with the others.
            let begun = query.first_edition_choice(cancel)?;
            ways.has_all = query.shard.count == 1
                && choice.nanoseconds * WORTH_STARTING_ANEW < begun.nanoseconds;
            choice = if ways.has_all { choice } else { begun };
        }
        if std::mem::replace(&mut ways.split, choice.split()) != ways.split {
            *tally = Tally::default();
        }
        Ok(choice)
    }

    /// Takes in a count whose lines are written.
    pub fn end(&mut self, length: usize, max: u32, tally: Tally) {
        self.next = (length, max + 1);
        self.fillings = self.fillings.saturating_add(tally.fillings);
        self.nodes += tally.nodes;
        self.partial = tally.partial.or(self.partial.take());
        let Some(ways) = &mut self.ways else { return };
        for method in tally.methods {
            if !ways.methods.contains(&method) {
                ways.methods.push(method);
            }
        }
        if let Some(split) = ways.split.take() {
            let so_far = format!("{} {length} {max} {split}", ways.splits.unwrap_or(0));
            ways.splits = Some(crc32fast::hash(so_far.as_bytes()));
        }
    }

    /// Names the way in which the job is cut into shards so far, unless that is release 0.1's.
    pub fn split(&self) -> Option<String> {
        let Ways { methods, splits, split, .. } = self.ways.as_ref()?;
        split.clone().or_else(|| Some(format!("{} {:08x}", methods.join(", "), (*splits)?)))
    }

    pub fn total(self) -> Tally {
        let methods = self.ways.unwrap_or_default().methods;
        let Self { fillings, nodes, partial, .. } = self;
        Tally { fillings, nodes, partial, methods, share: 1.0, ..Tally::default() }
    }
}

/// A checkpoint. The fields from `length` on are missing in those of release 0.1.
#[derive(Serialize, Deserialize)]
pub(super) struct Place {
    max: u32,
    fillings: Decimal,
    by: Vec<Decimal>,
    next: Vec<u32>,
    centres: Option<Vec<Range<u32>>>,
    /// The fillings of the written lines.
    earlier: Decimal,
    length: Option<usize>,
    partial: Option<Partial>,
    ways: Option<Ways>,
}

impl Place {
    pub fn save(sweep: &Sweep, tally: &Tally) -> serde_json::Value {
        serde_json::json!(Self {
            max: sweep.next.1,
            fillings: Decimal(tally.fillings),
            by: tally.by.iter().copied().map(Decimal).collect(),
            next: tally.next.clone(),
            centres: tally.centres.clone(),
            earlier: Decimal(sweep.fillings),
            length: Some(sweep.next.0),
            partial: tally.partial.clone(),
            ways: sweep.ways.clone(),
        })
    }

    pub fn restore(self) -> (Sweep, Tally) {
        let Self { max, fillings, by, next, centres, earlier, length, partial, ways } = self;
        let by = by.iter().map(|count| count.0).collect();
        (
            Sweep {
                next: (length.unwrap_or(0), max),
                fillings: earlier.0,
                nodes: 0,
                partial: None,
                ways,
            },
            Tally { fillings: fillings.0, by, next, centres, partial, ..Tally::default() },
        )
    }
}
