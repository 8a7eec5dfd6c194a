//! Sorts the numbers into classes that meet only their two neighbours on a circle.
//!
//! With prime sums the remainders modulo 6 do, as 1, 0, 5, 2, 3, 4, but for the one pair 1 + 2.
//! Numbers that spoil the circle are taken out, and are *singles*: each a class of its own.

use crate::bits::bits;

/// The most numbers in a class, whose 720 orders make the rows of a matrix.
pub(super) const LARGEST: usize = 6;

pub(super) struct Circle {
    /// Those on the circle in its order, from the smallest on, and then the singles.
    pub classes: Vec<u64>,
    /// How many are on the circle.
    pub len: usize,
}

impl Circle {
    /// From `groups` that hold each number once.
    pub fn new(partners: &[u64], mut groups: Vec<u64>) -> Self {
        let pairs = |a: u64, b: u64| bits(a).map(|at| (partners[at] & b).count_ones()).sum::<u32>();
        loop {
            groups.retain(|group| group.count_ones() > 1);
            groups = arranged(groups, |a, b| pairs(a, b) > 0);
            let len = groups.len();
            let links = (0..len).flat_map(|a| (a..len).map(move |b| (a, b)));
            let links = links.filter(|&(a, b)| pairs(groups[a], groups[b]) > 0);
            let is_astray = |(a, b)| a == b || (b - a != 1 && b - a != len - 1);
            // A product of matrices is at most the number of ways to order all classes.
            let all_orders = groups.iter().try_fold(1_u64, |all, &it| all.checked_mul(orders(it)?));
            let spoiler = if links.clone().any(is_astray) {
                let weakest = links.min_by_key(|&(a, b)| pairs(groups[a], groups[b]));
                weakest.and_then(|(a, b)| {
                    let ends = [(a, b), (b, a)].into_iter().flat_map(|(own, other)| {
                        let other = groups[other];
                        bits(groups[own]).map(move |at| (pairs(1 << at, other), !at))
                    });
                    ends.max().map(|(_, at)| !at)
                })
            } else {
                let largest = groups.iter().max_by_key(|group| group.count_ones());
                largest.filter(|_| all_orders.is_none()).map(|group| group.ilog2() as usize)
            };
            let Some(spoiler) = spoiler else { break };
            groups.iter_mut().for_each(|group| *group &= !(1 << spoiler));
        }
        let smallest = (0..groups.len()).min_by_key(|&at| groups[at].count_ones());
        groups.rotate_left(smallest.unwrap_or(0));
        let (len, grouped) = (groups.len(), groups.iter().sum::<u64>());
        groups.extend((0..partners.len()).map(|at| 1 << at).filter(|single| grouped & single == 0));
        Self { classes: groups, len }
    }
}

/// In how many orders a class can be laid, unless it is too large.
pub(super) fn orders(class: u64) -> Option<u64> {
    let size = u64::from(class.count_ones());
    (size <= LARGEST as u64).then(|| (1..=size).product())
}

/// The groups in an order that follows their links, from an end of each chain.
fn arranged(mut groups: Vec<u64>, meet: impl Fn(u64, u64) -> bool) -> Vec<u64> {
    let mut order: Vec<u64> = Vec::new();
    loop {
        let rank = |&at: &usize| {
            let follows = order.last().is_some_and(|&last| meet(last, groups[at]));
            (!follows, groups.iter().filter(|&&other| meet(groups[at], other)).count())
        };
        let Some(next) = (0..groups.len()).min_by_key(rank) else { return order };
        order.push(groups.remove(next));
    }
}
