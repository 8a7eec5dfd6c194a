//! The sets of digits that some different cells may hold, such as those of a cage.
//!
//! A family has at most 128 sets, so one word says which are still possible, and the search filters
//! all of them at once.

use std::cell::RefCell;
use std::sync::Arc;

use hashbrown::HashMap;

use crate::bits::bits;
use crate::sudoku::rules::{MAX_SIDE, Relation};

/// Some sets of a family, as a bit for each.
pub(super) type Sets = u128;

/// The families that a thread keeps, of a kilobyte or two each. All of 9×9 fit.
const MOST_KEPT: usize = 4096;

pub(super) struct Family {
    /// The digits of each set, as a bit each.
    pub sets: Vec<u16>,
    pub all: Sets,
    /// The sets with each total, from the lowest that was asked for.
    pub by_total: Vec<Sets>,
    /// For each four digits, and any of them, the sets that hold one of those.
    holding: [[Sets; 16]; MAX_SIDE / 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Totals { side: usize, size: usize, low: i32, high: i32 },
    Cliques { size: usize, relation: Relation },
}

impl Family {
    /// The sets of `size` digits whose total is from `low` to `high`, unless they are too many.
    pub fn of_totals(side: usize, size: usize, low: i32, high: i32) -> Option<Arc<Self>> {
        kept(Key::Totals { side, size, low, high }, || {
            let sets = cliques(size, &Relation::of(side, |a, b| a != b), |set| {
                (low..=high).contains(&total(set))
            })?;
            let with = |wanted| mask(&sets, |set| total(set) == wanted);
            Some(Self { by_total: (low..=high).map(with).collect(), ..Self::new(sets) })
        })
    }

    /// The sets of `size` digits in which a symmetric relation holds for all pairs, unless they are
    /// too many. They count as having one total.
    pub fn of_relation(size: usize, relation: &Relation) -> Option<Arc<Self>> {
        kept(Key::Cliques { size, relation: *relation }, || {
            cliques(size, relation, |_| true).map(Self::new)
        })
    }

    fn new(sets: Vec<u16>) -> Self {
        let holding = std::array::from_fn(|four| {
            std::array::from_fn(|some| mask(&sets, |set| set & (some as u16) << (4 * four) != 0))
        });
        let all = mask(&sets, |_| true);
        Self { sets, all, by_total: vec![all], holding }
    }

    /// The sets that hold any of these `digits`.
    #[inline(always)]
    pub fn holding(&self, digits: u16) -> Sets {
        let of = |four: usize| self.holding[four][usize::from(digits >> (4 * four) & 15)];
        of(0) | of(1) | of(2) | of(3)
    }

    /// The digits that are in any of these `sets`, and those that are in all.
    #[inline]
    pub fn digits(&self, sets: Sets, side: usize) -> (u16, u16) {
        let (mut any, mut all) = (0, 0);
        for digit in 0..side.min(MAX_SIDE) {
            let holding = sets & self.holding[digit / 4][1 << (digit % 4)];
            any |= u16::from(holding != 0) << digit;
            all |= u16::from(holding == sets) << digit;
        }
        (any, all)
    }
}

fn kept(key: Key, make: impl FnOnce() -> Option<Family>) -> Option<Arc<Family>> {
    thread_local!(static KEPT: RefCell<HashMap<Key, Option<Arc<Family>>>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.entry(key).or_insert_with(|| make().map(Arc::new)).clone()
    })
}

fn total(set: u16) -> i32 {
    bits(set).map(|bit| bit as i32 + 1).sum()
}

fn mask(sets: &[u16], is_member: impl Fn(u16) -> bool) -> Sets {
    sets.iter().rev().fold(0, |mask, &set| mask << 1 | Sets::from(is_member(set)))
}

/// The sets of `size` digits that all go together and that `suit`, if a family has room for them.
fn cliques(size: usize, relation: &Relation, suit: impl Fn(u16) -> bool) -> Option<Vec<u16>> {
    let (mut sets, mut pending) = (Vec::new(), vec![(0u16, u16::MAX, size)]);
    while let Some((set, further, missing)) = pending.pop() {
        if missing == 0 {
            sets.extend(suit(set).then_some(set));
        } else if further.count_ones() as usize >= missing {
            let above = |bit: usize| further & relation.0[bit] & (u16::MAX << bit << 1);
            pending.extend(
                bits(further)
                    .filter(|&bit| relation.0[bit] != 0)
                    .map(|bit| (set | 1 << bit, above(bit), missing - 1)),
            );
        }
        if sets.len() > Sets::BITS as usize {
            return None;
        }
    }
    Some(sets)
}
