//! Counts the fillings of one map.
//!
//! A filling lays each class on its cells in some *order*. Two classes that follow each other on the
//! circle have a matrix of zeros and ones: which of their orders suit each other. The count is the
//! trace of the product of those matrices.

use super::circle::{Circle, LARGEST};
use crate::bits::bits;
use crate::prime::count::small::Small;
use crate::simd::{Kernel, Simd};

/// A set of the orders of one class.
type Orders = [u64; 720_usize.div_ceil(64)];
const NONE: Orders = [0; _];

/// The orders of the first class that go round the circle together. Their sums fill eight vectors
/// of AVX2, and two layers of them fit the second cache.
const LANES: usize = 32;

struct Class {
    members: Vec<usize>,
    /// For each order, the member in each place.
    orders: Vec<[u8; LARGEST]>,
    /// By place and member, the orders that have it there.
    holding: [[Orders; LARGEST]; LARGEST],
}

impl Class {
    fn new(class: u64) -> Self {
        let (members, mut orders) = (Vec::from_iter(bits(class)), vec![[0; LARGEST]]);
        for member in 1..members.len() {
            let inserted = |order: [u8; LARGEST]| {
                (0..=member).map(move |place| {
                    let mut order = order;
                    order[member] = member as u8;
                    order.swap(place, member);
                    order
                })
            };
            orders = orders.into_iter().flat_map(inserted).collect();
        }
        let mut holding = [[NONE; LARGEST]; LARGEST];
        for (nth, order) in orders.iter().enumerate() {
            for place in 0..members.len() {
                holding[place][usize::from(order[place])][nth / 64] |= 1 << (nth % 64);
            }
        }
        Self { members, orders, holding }
    }

    /// Keeps the `orders` that have one of `numbers` in `place`.
    #[inline(always)]
    fn narrow(&self, orders: &mut Orders, place: usize, numbers: u64) {
        for (&number, holding) in self.members.iter().zip(&self.holding[place]) {
            if numbers >> number & 1 == 0 {
                orders.iter_mut().zip(holding).for_each(|(word, lost)| *word &= !lost);
            }
        }
    }
}

/// One worker's tables.
pub(super) struct Tracer<'a> {
    small: &'a Small,
    circle: &'a Circle,
    classes: Vec<Class>,
    /// For each class and each of its orders, the suitable orders of the class before.
    matrices: Vec<Vec<Orders>>,
    layers: [Vec<[u64; LANES]>; 2],
}

impl<'a> Tracer<'a> {
    pub fn new(small: &'a Small, circle: &'a Circle) -> Self {
        let classes: Vec<_> =
            circle.classes[..circle.len].iter().map(|&it| Class::new(it)).collect();
        let matrices = classes.iter().map(|class| vec![NONE; class.orders.len()]).collect();
        let most = classes.iter().map(|class| class.orders.len()).max().unwrap_or(0);
        Self { small, circle, classes, matrices, layers: [0; 2].map(|_| vec![[0; LANES]; most]) }
    }

    /// The orders of a class on `cells` that suit the pins and the singles beside them.
    #[inline(always)]
    fn possible(&self, class: &Class, cells: u64, map: &[u8]) -> Orders {
        let mut orders = NONE;
        for holding in &class.holding[0] {
            orders.iter_mut().zip(holding).for_each(|(word, more)| *word |= more);
        }
        for (place, cell) in bits(cells).enumerate() {
            let mut numbers = self.small.allowed[cell];
            for beside in bits(self.small.around[cell]).map(|other| usize::from(map[other])) {
                if beside >= self.circle.len {
                    numbers &= self.small.partners[self.circle.classes[beside].ilog2() as usize];
                }
            }
            class.narrow(&mut orders, place, numbers);
        }
        orders
    }

    /// Makes the matrix from the class `last` to the class `next`.
    #[inline(always)]
    fn link(&mut self, [last, next]: [usize; 2], cells: &[u64], possible: &[Orders]) {
        let (from, to) = (&self.classes[last], &self.classes[next]);
        let mut suiting = [[possible[last]; LARGEST]; LARGEST];
        for (suiting, cell) in suiting.iter_mut().zip(bits(cells[next])) {
            for (place, other) in bits(cells[last]).enumerate() {
                if self.small.around[cell] >> other & 1 == 1 {
                    for (orders, &number) in suiting.iter_mut().zip(&to.members) {
                        from.narrow(orders, place, self.small.partners[number]);
                    }
                }
            }
        }
        for (row, order) in self.matrices[next].iter_mut().zip(&to.orders) {
            let mut orders = possible[last];
            for (suiting, &member) in suiting.iter().zip(order) {
                let kept = &suiting[usize::from(member)];
                orders.iter_mut().zip(kept).for_each(|(word, kept)| *word &= kept);
            }
            *row = orders;
        }
    }

    /// The ways round the circle that start and end in one of these orders of the first class.
    #[inline(always)]
    fn round(&mut self, starts: &[usize], possible: &[Orders]) -> u64 {
        let ([layer, next], mut reached) = (&mut self.layers, NONE);
        for (lane, &start) in starts.iter().enumerate() {
            layer[start] = [0; LANES];
            layer[start][lane] = 1;
            reached[start / 64] |= 1 << (start % 64);
        }
        for (matrix, possible) in self.matrices.iter().zip(possible).skip(1) {
            let mut reached_next = NONE;
            for (word, &orders) in possible.iter().enumerate() {
                for bit in bits(orders) {
                    let (sums, any) = sum_rows(layer, &matrix[64 * word + bit], &reached);
                    next[64 * word + bit] = sums;
                    reached_next[word] |= u64::from(any) << bit;
                }
            }
            std::mem::swap(layer, next);
            reached = reached_next;
        }
        let mut ways = 0;
        for (lane, &start) in starts.iter().enumerate() {
            ways += sum_rows(layer, &self.matrices[0][start], &reached).0[lane];
        }
        ways
    }
}

/// The sum of the rows that are in both sets, and whether there is one.
#[inline(always)]
fn sum_rows(rows: &[[u64; LANES]], a: &Orders, b: &Orders) -> ([u64; LANES], bool) {
    let (mut sums, mut any) = ([0_u64; LANES], 0);
    for word in 0..a.len() {
        any |= a[word] & b[word];
        for bit in bits(a[word] & b[word]) {
            let row = &rows[64 * word + bit];
            for lane in 0..LANES {
                sums[lane] = sums[lane].wrapping_add(row[lane]);
            }
        }
    }
    (sums, any != 0)
}

/// The fillings of `map`, which has the class of each cell.
pub(super) struct Trace<'a, 'b> {
    pub tracer: &'a mut Tracer<'b>,
    pub map: &'a [u8],
}

impl Kernel for Trace<'_, '_> {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> u64 {
        let Self { tracer, map } = self;
        let (len, mut cells, mut possible) = (tracer.circle.len, [0_u64; 64], Vec::new());
        map.iter().enumerate().for_each(|(cell, &class)| cells[usize::from(class)] |= 1 << cell);
        for (class, &cells) in tracer.classes.iter().zip(&cells) {
            possible.push(tracer.possible(class, cells, map));
        }
        if len == 0 || possible.contains(&NONE) {
            return u64::from(len == 0);
        }
        for next in 0..len {
            tracer.link([(next + len - 1) % len, next], &cells, &possible);
        }
        let words = possible[0].into_iter().enumerate();
        let starts =
            Vec::from_iter(words.flat_map(|(at, word)| bits(word).map(move |b| 64 * at + b)));
        let mut ways = 0;
        for starts in starts.chunks(LANES) {
            ways += tracer.round(starts, &possible);
        }
        ways
    }
}
