//! The patterns of the frontier that lie on the way to a ring.
//!
//! A *pattern* has two bits for each slot of the frontier: how many links its number has so far.
//! Deciding a link adds a constant, so sorted patterns stay sorted, and a layer is a merge of two
//! lists. Patterns are grown from both ends of the order until they meet, and only those that both
//! ends reach are kept. The count then carries no state that cannot give every number two links.

use super::order::Link;
use crate::{Cancel, Result};

/// A state has five bits for each slot, in 128.
pub(super) const MOST_SLOTS: usize = 25;

/// The decision on one link.
pub(super) struct Decision {
    pub ends: [End; 2],
    is_forced: bool,
    /// The pattern after it in which all numbers have both their links, once all have been met.
    pub whole: Option<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct End {
    pub slot: u32,
    /// How many of its number's links come before this one, and after it.
    before: u64,
    after: u64,
}

impl End {
    pub fn links(self, pattern: u64) -> u64 {
        pattern >> (2 * self.slot) & 3
    }
}

/// `None` if the frontier has too many numbers.
pub(super) fn steps(links: &[Link]) -> Option<Vec<Decision>> {
    let mut left = [0; super::MOST_NUMBERS];
    links.iter().flat_map(|link| link.ends).for_each(|end| left[end] += 1);
    let (all, mut slots) = (left, [0; super::MOST_NUMBERS]);
    let (mut unmet, mut held) = (all.iter().filter(|&&links| links > 0).count(), 0_u64);
    let mut steps = Vec::new();
    for link in links {
        for end in link.ends.into_iter().filter(|&end| left[end] == all[end]) {
            slots[end] = (0..MOST_SLOTS as u32).find(|slot| held >> (2 * slot) & 3 == 0)?;
            held += 2 << (2 * slots[end]);
            unmet -= 1;
        }
        let ends = link.ends.map(|end| {
            left[end] -= 1;
            held -= if left[end] == 0 { 2 << (2 * slots[end]) } else { 0 };
            End { slot: slots[end], before: all[end] - left[end] - 1, after: left[end] }
        });
        steps.push(Decision {
            ends,
            is_forced: link.is_forced,
            whole: (unmet == 0).then_some(held),
        });
    }
    Some(steps)
}

impl Decision {
    /// The pattern after `pattern`, if the link is `taken` once or not at all. A number whose last
    /// link this is leaves its slot.
    fn after(&self, pattern: u64, taken: u64) -> Option<u64> {
        let (mut next, mut fits) = (pattern, taken >= u64::from(self.is_forced));
        for end in self.ends {
            let links = end.links(pattern) + taken;
            fits &= (links <= 2) & (links + end.after >= 2);
            let gone = if end.after == 0 { 2 } else { 0 };
            next = next.wrapping_add(taken.wrapping_sub(gone) << (2 * end.slot));
        }
        fits.then_some(next)
    }

    /// The pattern that leads to `pattern`.
    pub fn before(&self, pattern: u64, taken: u64) -> Option<u64> {
        let (mut last, mut fits) = (pattern, taken >= u64::from(self.is_forced));
        for end in self.ends {
            let gone = if end.after == 0 { 2 } else { 0 };
            let links = end.links(pattern) + gone;
            fits &= (links >= taken) & (links <= end.before + taken);
            last = last.wrapping_add(gone.wrapping_sub(taken) << (2 * end.slot));
        }
        fits.then_some(last)
    }

    /// No smaller pattern leads to `pattern`, or to a larger one.
    pub fn least_before(&self, pattern: u64) -> u64 {
        let staying = self.ends.iter().filter(|end| end.after > 0);
        pattern.saturating_sub(staying.map(|end| 1 << (2 * end.slot)).sum())
    }
}

/// The patterns before each step and after the last. `None` if they take more than `room` bytes.
pub(super) fn patterns(
    steps: &[Decision],
    room: u64,
    cancel: &Cancel,
) -> Result<Option<Vec<Vec<u64>>>> {
    let mut layers = vec![Vec::new(); steps.len() + 1];
    let forwards = |at: usize, from: &[u64]| moved(from, |p, taken| steps[at].after(p, taken));
    let backwards = |at: usize, from: &[u64]| moved(from, |p, taken| steps[at].before(p, taken));
    let (mut front, mut back, mut ahead, mut behind) = (0, steps.len(), vec![0], vec![0]);
    let mut stored = 0;
    while front < back {
        cancel.check()?;
        // The next layer is at most twice as long as the shorter of the two.
        let longest = stored + ahead.len() + behind.len() + 2 * ahead.len().min(behind.len());
        if 8 * longest as u64 > room {
            return Ok(None);
        }
        let (at, layer) = if ahead.len() <= behind.len() {
            let next = forwards(front, &ahead);
            front += 1;
            (front - 1, std::mem::replace(&mut ahead, next))
        } else {
            let next = backwards(back - 1, &behind);
            back -= 1;
            (back + 1, std::mem::replace(&mut behind, next))
        };
        stored += layer.len();
        layers[at] = layer;
    }
    keep_common(&mut ahead, behind);
    layers[front] = ahead;
    for at in (0..front).rev() {
        cancel.check()?;
        let reached = backwards(at, &layers[at + 1]);
        keep_common(&mut layers[at], reached);
    }
    for at in front..steps.len() {
        cancel.check()?;
        let reached = forwards(at, &layers[at]);
        keep_common(&mut layers[at + 1], reached);
    }
    Ok(Some(layers))
}

/// Where `patterns` lead without the link and with it, in order and each once.
fn moved(patterns: &[u64], to: impl Fn(u64, u64) -> Option<u64>) -> Vec<u64> {
    let [mut without, mut with] = [0, 1].map(|taken| {
        let to = &to;
        patterns.iter().filter_map(move |&pattern| to(pattern, taken)).chain([u64::MAX])
    });
    let (mut a, mut b, mut all) = (without.next(), with.next(), Vec::new());
    while let Some(least) = a.min(b).filter(|&least| least < u64::MAX) {
        all.push(least);
        if a == Some(least) {
            a = without.next();
        }
        if b == Some(least) {
            b = with.next();
        }
    }
    all.shrink_to_fit();
    all
}

fn keep_common(patterns: &mut Vec<u64>, others: Vec<u64>) {
    let (mut at, mut other, mut kept) = (0, 0, 0);
    while at < patterns.len() && other < others.len() {
        let (a, b) = (patterns[at], others[other]);
        patterns[kept] = a;
        kept += usize::from(a == b);
        at += usize::from(a <= b);
        other += usize::from(a >= b);
    }
    patterns.truncate(kept);
    patterns.shrink_to_fit();
}
