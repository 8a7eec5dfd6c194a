//! The words for all steps but chains.

use super::names::{candidate, cell, cell_set, digit, digits, last_member, list, sentence, unit};
use crate::sudoku::logic::deadly::{Escape, Pattern};
use crate::sudoku::logic::groups::{Cells, Group, cells, lowest};
use crate::sudoku::logic::lock::Lock;
use crate::sudoku::logic::position::Position;

pub(super) fn single(position: &Position, group: Group) -> String {
    let last = group.member(lowest(position.options[group]));
    match group.unit().filter(|&home| position.empty_in[home] == 1) {
        Some(home) => format!("It is the last empty cell of {}.", unit(home)),
        None => sentence(last_member(group, last)),
    }
}

/// What a lock is, and what follows from it, as two clauses.
pub(super) fn lock_clauses(lock: &Lock) -> [String; 2] {
    let firsts = |groups: &[Group]| groups.iter().map(|group| group.member(0)).collect::<Vec<_>>();
    let cells = |groups| list(firsts(groups).iter().map(|first| cell(first.cell())), "and");
    let digits = |groups| list(firsts(groups).iter().map(|first| digit(first.digit())), "and");
    let units = |groups: &[Group]| list(groups.iter().filter_map(|g| g.unit()).map(unit), "and");
    let (bases, covers) = (lock.bases(), lock.covers());
    match (bases[0].unit(), covers[0].unit()) {
        (None, _) => [
            format!("the cells {} hold only {} between them", cells(bases), digits(covers)),
            format!("no other cell of {} can hold those digits", units(&covers[..1])),
        ],
        (Some(home), None) => [
            format!(
                "in {}, the digits {} fit only in {}",
                unit(home),
                digits(bases),
                cells(covers)
            ),
            "those cells can hold no other digit".to_owned(),
        ],
        (Some(_), Some(_)) => {
            let (digit, bases, covers) = (digits(&bases[..1]), units(bases), units(covers));
            [
                format!("in {bases}, every place for {digit} lies in {covers}"),
                format!("{digit} can go nowhere else in {covers}"),
            ]
        }
    }
}

pub(super) fn lock(lock: &Lock) -> String {
    sentence(lock_clauses(lock).join(", so "))
}

pub(super) fn direct(position: &Position, confined: &Lock, group: Group) -> String {
    let victims = confined.victims(&position.options);
    let last = position.options.members(group).find(|member| !victims.contains(member));
    format!("{} Then {}.", lock(confined), last_member(group, last.expect("a single is left")))
}

pub(super) fn wing(position: &Position, pivot: usize, tips: [usize; 2]) -> String {
    let (own, shared) = (position.marks(pivot), position.marks(tips[0]) & position.marks(tips[1]));
    let z = digit(lowest(shared));
    let [first, second] = tips.map(|tip| {
        format!("If it is {}, {} is {z}.", digit(lowest(position.marks(tip) & !shared)), cell(tip))
    });
    let holders = (1 << tips[0] | 1 << tips[1]) | Cells::from(own & shared != 0) << pivot;
    format!(
        "The cell {} is {}. {first} {second} So {} is {z}, and a cell that sees them all is not.",
        cell(pivot),
        digits(own, "or"),
        cell_set(holders, "or")
    )
}

pub(super) fn uniqueness(Pattern { ring, extras, escape }: &Pattern) -> String {
    let extra_cells = extras.iter().fold(0, |set: Cells, extra| set | 1 << extra.cell());
    let (holders, needed) = (cell_set(extra_cells, "and"), extras.iter().copied().map(candidate));
    let danger = match ring {
        Some((ring, pair)) => format!(
            "If {} held only {}, those could be swapped, and give a second solution. So we need {}.",
            list(ring.iter().copied().map(cell), "and"),
            digits(*pair, "and"),
            list(needed, "or")
        ),
        None => format!(
            "Without {}, each empty cell would have two digits, and each digit two places in a \
             unit, which never gives just one solution. So we need {}.",
            list(needed, "and"),
            if extras.len() == 1 { "it" } else { "one of them" }
        ),
    };
    let consequence = match *escape {
        Escape::OneCell => return danger,
        Escape::OneDigit => {
            format!("A cell that sees {holders} cannot be {}.", digit(extras[0].digit()))
        }
        Escape::Naked { unit: home, partners, digits: set } => format!(
            "That cell and {} then use up {} in {}.",
            cell_set(partners, "and"),
            digits(set, "and"),
            unit(home)
        ),
        Escape::Hidden { unit: home, partners, digits: set } => format!(
            "Then {holders} take one of {} at most, and in {} the rest fit only in {}, which can \
             hold no other digit.",
            digits(set, "and"),
            unit(home),
            cell_set(partners, "and")
        ),
        Escape::Tied { unit: home, digit: tied } => format!(
            "In {}, {} fits only in {holders}, so one of them takes it, and the other takes a \
             needed digit.",
            unit(home),
            digit(tied)
        ),
    };
    format!("{danger} {consequence}")
}

pub(super) fn exclusion(position: &Position, aligned: Cells, witnesses: Cells) -> String {
    let with_marks = |at| format!("{} ({})", cell(at), digits(position.marks(at), "or"));
    format!(
        "The cells {} all see {}. Every way to fill them that uses a struck digit repeats a digit \
         in a unit, or leaves nothing for one of the cells that they see.",
        list(cells(aligned).map(with_marks), "and"),
        list(cells(witnesses).map(with_marks), "and")
    )
}
