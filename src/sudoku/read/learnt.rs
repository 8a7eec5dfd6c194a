//! What the head of a file shows to hold for all of its records.

use super::cells::{Doubt, SizedBy};
use super::family::{Head, LayoutKind, Reading};
use super::jigsaw;
use super::loose_keys::LooseKeys;
use super::notation::Notation;
use super::records::{ExtraKeys, Records};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Learnt {
    /// The label of its predictions. A record without one then has a wrong one.
    pub prediction_label: Option<String>,
    /// Its records have rules of their own, so each may take long.
    pub has_own_rules: bool,
    /// The most that its first records have.
    pub extra_keys: ExtraKeys,
    pub keys: LooseKeys,
    doubt: Option<Doubt>,
}

impl Learnt {
    /// From a head, the way to read it, and its first `records`.
    pub fn of(head: &Head, reading: &Reading, records: &Records) -> Self {
        let (notation, text) = (&**head.notation, head.lines());
        let has_fields = matches!(reading.layout, LayoutKind::Table { .. } | LayoutKind::JsonLines);
        let loose = if has_fields { &head.text[..reading.start] } else { text };
        let keys = LooseKeys::of(loose, notation, || {
            let mut all = head.records();
            reading.family.preview(head.ahead().after(reading.start), notation, &mut all);
            ((0..all.len()).map(|at| all.line(at)).collect(), head.is_whole)
        });
        let has_regions = records.owners().any(|own| own.notation.kind.rules.regions().is_some());
        let doubt =
            || jigsaw::drawn_walls(loose, notation).or_else(|| jigsaw::loose_map(text, notation));
        let doubt = if has_regions { None } else { doubt() };
        Self { doubt, keys, ..Self::of_records(records) }
    }

    /// From the first `records` of a file that has no text around them.
    pub fn of_records(records: &Records) -> Self {
        let has_own_rules = (records.owners())
            .any(|own| own.sized_by == SizedBy::Format || !own.notation.kind.rules.is_classic());
        let prediction_label = records.prediction_label().map(String::from);
        let extra_keys = records.extra_keys;
        Self { prediction_label, has_own_rules, extra_keys, ..Self::default() }
    }

    /// Whether it changes no record.
    pub fn is_silent(&self) -> bool {
        self.keys.is_empty() && self.doubt.is_none()
    }

    pub fn apply(&self, records: &mut Records, file: &Notation) {
        for index in (0..records.len()).take_while(|_| !self.is_silent()) {
            let line = records.line(index);
            records.amend(index, |grid| {
                self.keys.apply(grid, line, file);
                if let Some(doubt) = &self.doubt
                    && grid.notation(file).kind.rules.regions().is_none()
                {
                    grid.amend(file).doubts.push(doubt.clone());
                }
            });
        }
    }

    /// Refuses `text` from further down, which starts on `line`, if it states the file's first rule.
    pub fn check_later(&self, text: &[u8], line: u64, notation: &Notation) -> Result<(), String> {
        if self.keys.is_empty() && LooseKeys::are_in(text, notation) {
            return Err(format!(
                "after line {line} a key such as variant or rules may state a rule, and it is \
                 not clear for which puzzles; give each its own in CSV or JSON Lines, or give `ignore`"
            ));
        }
        Ok(())
    }
}
