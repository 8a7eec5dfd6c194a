//! Subsets of any size: what a unit alone rules out.
//!
//! Clause learning takes exponential time to see that ten cells cannot share nine digits. A
//! matching sees it at once (Régin's filter), so this runs before every hand-over.

use super::layout::Layout;
use super::node::{Conflict, MET, Node};
use crate::bits::bits;

/// Strikes every choice that is part of no filling of one unit, and of no placement of one digit
/// in all rows and columns, until none is left.
pub(super) fn strike_unmatched(layout: &Layout, node: &mut Node) -> Result<(), Conflict> {
    let units = (0..layout.units.len()).map(|unit| layout.cells_of(unit).collect());
    let rows = |digit| (0..layout.side).map(|row| layout.demand(row, digit)).collect();
    // In each group, the demands must take different bits of their masks.
    let groups: Vec<Vec<usize>> = units.chain((0..layout.side).map(rows)).collect();
    let mut groups_since_change = 0;
    for group in groups.iter().cycle() {
        if groups_since_change == groups.len() {
            break;
        }
        groups_since_change += 1;
        let mut masks = [0; 32];
        for (mask, &demand) in masks.iter_mut().zip(group) {
            *mask = node.mask(demand) & !MET;
        }
        let usable = usable(&masks[..layout.side]).ok_or(Conflict(group[0]))?;
        if usable != masks {
            for (k, &demand) in group.iter().enumerate() {
                for bit in bits(masks[k] & !usable[k]) {
                    node.strike(layout, layout.choice(demand, bit));
                }
            }
            node.propagate(layout)?;
            groups_since_change = 0;
        }
    }
    Ok(())
}

/// The bits of each mask that some perfect matching of masks to bits uses, if there is one.
fn usable(masks: &[u32]) -> Option<[u32; 32]> {
    let mut owners = [None; 32];
    for mask in 0..masks.len() {
        augment(masks, mask, &mut owners, &mut 0).then_some(())?;
    }
    // A mask can give up its bit for another if the owners can pass bits round in a circle.
    let mut reach = owners.map(|owner| owner.map_or(0, |owner| masks[owner]));
    for via in 0..masks.len() {
        let onward = reach[via];
        reach.iter_mut().for_each(|from| *from |= if *from >> via & 1 == 1 { onward } else { 0 });
    }
    let mut usable = [0; 32];
    for (own, owner) in owners[..masks.len()].iter().flatten().enumerate() {
        let circles = bits(masks[*owner]).filter(|&other| reach[other] >> own & 1 == 1);
        usable[*owner] = circles.map(|other| 1 << other).sum();
    }
    Some(usable)
}

/// Finds a bit for `mask`, if need be by moving the owners of others.
fn augment(masks: &[u32], mask: usize, owners: &mut [Option<usize>; 32], seen: &mut u32) -> bool {
    let unseen = masks[mask] & !*seen;
    *seen |= unseen;
    let free = bits(unseen).find(|&bit| owners[bit].is_none());
    let bit = free.or_else(|| {
        bits(unseen)
            .find(|&bit| owners[bit].is_some_and(|owner| augment(masks, owner, owners, seen)))
    });
    bit.inspect(|&bit| owners[bit] = Some(mask)).is_some()
}
