//! Groups with one member left.

use super::deduction::{Deduction, Effect, Reason};
use super::groups::{BOXES, COLUMNS, Group, ROWS, is_single, lowest, units_to_scan};
use super::position::Position;
use super::technique::Technique;

/// A hidden single is harder to see on a line than in a box.
const ON_A_LINE_TENTHS: u8 = 3;

pub(super) fn last_cell(position: &Position) -> Option<Deduction> {
    if !position.empty_in.contains(&1) {
        return None;
    }
    let unit = units_to_scan().find(|&unit| position.empty_in[unit] == 1)?;
    first_single(position, Group::places(unit, 0), 9, Technique::LastCell)
}

pub(super) fn hidden(position: &Position) -> Option<Deduction> {
    let among =
        |units| first_single(position, Group::places(units, 0), 81, Technique::HiddenSingle);
    among(BOXES)
        .or_else(|| Some(among(COLUMNS).or_else(|| among(ROWS))?.harder_by(ON_A_LINE_TENTHS)))
}

pub(super) fn naked(position: &Position) -> Option<Deduction> {
    first_single(position, Group::cell(0), 81, Technique::NakedSingle)
}

fn first_single(
    position: &Position,
    first: Group,
    groups: usize,
    technique: Technique,
) -> Option<Deduction> {
    let masks = &position.options.0[first.index()..][..groups];
    let at = masks.iter().position(|&mask| is_single(mask))?;
    let group = Group::at(first.index() + at);
    let place = Effect::Place(group.member(lowest(masks[at])));
    Some(Deduction::new(technique, place, Reason::Single(group)))
}
