//! Stable sorts for code that is not hot.
//!
//! The standard sorts are compiled anew for each type and each closure, about 10 KB every time. These
//! share one copy, which sorts places, and take about three times as long.

use std::cmp::Ordering;

use smallvec::SmallVec;

type Places = SmallVec<[usize; 32]>;

pub(crate) fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub(crate) fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// For a key that is dear: it is made once for each item.
pub(crate) fn by_cached_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    let order = order_of(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    arrange(order, &mut |a, b| items.swap(a, b));
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = order_of(items.len(), &|a, b| compare(&items[a], &items[b]));
    arrange(order, &mut |a, b| items.swap(a, b));
}

/// For each place, where the item that belongs there is now.
fn order_of(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Places {
    let mut order = Places::from_iter(0..length);
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Moves the items into `order`, one cycle of it after the other.
fn arrange(mut order: Places, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn they_agree_with_the_standard_stable_sort() {
        for length in 0..70_u32 {
            let key = |at: &u32| (at + length).wrapping_mul(0x9e37_79b9) >> 29;
            let [mut expected, mut plain, mut cached] = [(); 3].map(|()| Vec::from_iter(0..length));
            expected.sort_by_key(key);
            super::by_key(&mut plain, key);
            super::by_cached_key(&mut cached, key);
            assert_eq!((&plain, &cached), (&expected, &expected));
            super::ascending(&mut plain);
            assert_eq!(plain, Vec::from_iter(0..length));
        }
    }
}
