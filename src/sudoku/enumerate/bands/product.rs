//! The sum, over a fit of each stack, of the product of the three bands' table entries.
//!
//! The stacks have a role each. The *outer* one is the outer loop, and has weights; the *inner* one is
//! the inner loop; the *wide* one has a fit in each lane of a few vectors.

use bytemuck::cast_slice;

use super::chute::Indexed;
use super::table::Completions;
use crate::simd::{Kernel, Numbers, Simd};
use crate::{Cancel, Result};

/// Fits of the wide stack that are summed at once. Fewer spend more on the inner loop's indices; with
/// more, the rows that it reads leave the nearest cache. A multiple of the shorts in any vector.
pub(super) const LANES: usize = 32;

/// A table entry for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct WaysByLane([i16; LANES]);

impl WaysByLane {
    #[inline(always)]
    fn vector<V: Numbers>(&self, any: V, index: usize) -> V {
        any.load(&cast_slice(&self.0)[index * V::BYTES..])
    }
}

/// One worker's copy of the tables' entries for the fits in its lanes: 15 MB at most.
#[derive(Default)]
pub(super) struct Panels([Vec<WaysByLane>; 3]);

pub(super) struct Product {
    /// By band; its dimensions are the outer, inner and wide stack's box.
    tables: [Completions; 3],
    outer: Vec<([u16; 3], u32)>,
    /// By partition of the inner stack's first box, those of the two others. At most 336 go with one,
    /// so a word holds the sum of their products for two lanes.
    inner: Vec<Vec<[u16; 2]>>,
    /// The partitions in each box of the inner stack.
    inner_sizes: [usize; 3],
}

impl Product {
    pub fn new(tables: [Completions; 3], outer: Vec<([u16; 3], u32)>, inner: &Indexed) -> Self {
        let mut groups = vec![Vec::new(); inner.partitions[0].len()];
        for &[a, b, c] in &inner.fits {
            groups[usize::from(a)].push([b, c]);
        }
        Self {
            tables,
            outer,
            inner: groups,
            inner_sizes: inner.partitions.each_ref().map(Vec::len),
        }
    }
}

/// The part of the sum that has up to [`LANES`] given fits of the wide stack.
pub(super) struct Part<'a> {
    pub product: &'a Product,
    pub wide: &'a [[u16; 3]],
    pub panels: &'a mut Panels,
    pub cancel: &'a Cancel,
}

impl Kernel for Part<'_> {
    type Output = Result<u128>;

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> Result<u128> {
        self.fill_panels();
        let mut sum = 0;
        for &(fit, weight) in &self.product.outer {
            self.cancel.check()?;
            let row = |band: usize| {
                let size = self.product.inner_sizes[band];
                &self.panels.0[band][usize::from(fit[band]) * size..][..size]
            };
            let ways = sum_inner(simd.splat(0), &self.product.inner, [row(0), row(1), row(2)]);
            sum += u128::from(weight) * u128::from(ways);
        }
        Ok(sum)
    }
}

impl Part<'_> {
    #[inline(always)]
    fn fill_panels(&mut self) {
        for (band, table) in self.product.tables.iter().enumerate() {
            let panel = &mut self.panels.0[band];
            panel.clear();
            panel.resize(table.ways.len() / table.width, WaysByLane([0; LANES]));
            for (entry, line) in panel.iter_mut().zip(table.ways.chunks_exact(table.width)) {
                for (ways, fit) in entry.0.iter_mut().zip(self.wide) {
                    *ways = line[usize::from(fit[band])];
                }
            }
        }
    }
}

#[inline(always)]
fn sum_inner<V: Numbers>(
    zero: V,
    inner: &[Vec<[u16; 2]>],
    [top, middle, bottom]: [&[WaysByLane]; 3],
) -> u64 {
    // A multiplication adds the products of two lanes. Doing it again with one masked tells them apart.
    let (mut total, even, vectors) =
        (zero, zero.splat_word(0xffff), size_of::<WaysByLane>() / V::BYTES);
    for (first, others) in top.iter().zip(inner) {
        // Room for the narrowest vectors.
        let mut sums = [[zero; 2]; LANES / 8];
        for &[b, c] in others {
            let (second, third) = (&middle[usize::from(b)], &bottom[usize::from(c)]);
            for (i, [evens, both]) in sums.iter_mut().enumerate().take(vectors) {
                let (y, z) = (second.vector(zero, i), third.vector(zero, i));
                *evens = evens.plus_words((y & even).short_products(z));
                *both = both.plus_words(y.short_products(z));
            }
        }
        for (i, &[evens, both]) in sums.iter().enumerate().take(vectors) {
            let x = first.vector(zero, i);
            total = total.plus_longs(evens.pair_products(x & even));
            total =
                total.plus_longs(both.minus_words(evens).pair_products(x.shift_right(16) & even));
        }
    }
    total.sum_longs() as u64
}
