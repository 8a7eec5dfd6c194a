//! The same vectors, read as *words* of 32 bits or as *longs* of 64. All arithmetic wraps.

use bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use wide::{i32x4, i64x2, u8x16};

use super::Vector;

/// The most words that any back end has.
pub(crate) const MOST_WORDS: usize = 16;

/// Loads and stores use the start of their slice, and panic if it is shorter than a vector.
pub(crate) trait Numbers: Vector {
    const WORDS: usize = Self::BYTES / 4;

    /// Another vector, with `word` everywhere.
    fn splat_word(self, word: i32) -> Self;
    /// Another vector, with each short widened to a word.
    fn load_shorts(self, shorts: &[i16]) -> Self;
    /// Replaces each word by that entry of `table`, which must not be empty. A word that is no
    /// index gives the last entry.
    fn gather_words(self, table: &[i32]) -> Self;

    /// Words: the first short of each word, and the second.
    fn split_shorts(self) -> (Self, Self);

    fn plus_words(self, other: Self) -> Self;
    fn minus_words(self, other: Self) -> Self;
    fn times_words(self, other: Self) -> Self;
    /// Words: the full products of the shorts, added up in pairs.
    fn short_products(self, other: Self) -> Self;
    /// Longs: the full products of the words, added up in pairs.
    fn pair_products(self, other: Self) -> Self;
    fn plus_longs(self, other: Self) -> Self;

    /// Another vector, from the start of `words`.
    #[inline(always)]
    fn load_words(self, words: &[i32]) -> Self {
        self.load(cast_slice(&words[..Self::WORDS]))
    }

    #[inline(always)]
    fn store_words(self, words: &mut [i32]) {
        self.store(cast_slice_mut(&mut words[..Self::WORDS]));
    }

    /// Adds to the start of `words`.
    #[inline(always)]
    fn add_to(self, words: &mut [i32]) {
        self.load_words(words).plus_words(self).store_words(words);
    }

    /// Keeps the first `count` words, and zeroes the rest.
    #[inline(always)]
    fn first_words(self, count: usize) -> Self {
        static EDGE: [[i32; MOST_WORDS]; 2] = [[-1; MOST_WORDS], [0; MOST_WORDS]];
        self & self.load_words(&EDGE.as_flattened()[MOST_WORDS - count.min(MOST_WORDS)..])
    }

    #[inline(always)]
    fn sum_longs(self) -> i64 {
        let mut sum = 0_i64;
        for long in Self::bytes(&[self]).chunks_exact(8) {
            sum = sum.wrapping_add(pod_read_unaligned(long));
        }
        sum
    }
}

/// The last index of `table` that a word can hold.
#[inline(always)]
fn last_index(table: &[i32]) -> i32 {
    assert!(!table.is_empty());
    (table.len() - 1).min(i32::MAX as usize) as i32
}

impl Numbers for u8x16 {
    #[inline(always)]
    fn splat_word(self, word: i32) -> Self {
        cast(i32x4::splat(word))
    }

    #[inline(always)]
    fn load_shorts(self, shorts: &[i16]) -> Self {
        // Doubled and shifted back, since the compiler would widen them one by one.
        let shorts: [i16; 4] = pod_read_unaligned(cast_slice(&shorts[..4]));
        let [a, b, c, d] = shorts;
        cast(cast::<_, i32x4>([a, a, b, b, c, c, d, d]) >> 16)
    }

    #[inline(always)]
    fn gather_words(self, table: &[i32]) -> Self {
        let last = last_index(table) as u32;
        cast(cast::<_, [u32; 4]>(self).map(|index| table[index.min(last) as usize]))
    }

    #[inline(always)]
    fn split_shorts(self) -> (Self, Self) {
        let words: i32x4 = cast(self);
        let (low, high) = (cast((words << 16_i32) >> 16_i32), cast(words >> 16_i32));
        if cfg!(target_endian = "little") { (low, high) } else { (high, low) }
    }

    #[inline(always)]
    fn plus_words(self, other: Self) -> Self {
        cast(cast::<_, i32x4>(self) + cast::<_, i32x4>(other))
    }

    #[inline(always)]
    fn minus_words(self, other: Self) -> Self {
        cast(cast::<_, i32x4>(self) - cast::<_, i32x4>(other))
    }

    #[inline(always)]
    fn times_words(self, other: Self) -> Self {
        cast(cast::<_, i32x4>(self) * cast::<_, i32x4>(other))
    }

    #[inline(always)]
    fn short_products(self, other: Self) -> Self {
        cast(cast::<_, wide::i16x8>(self).dot(cast(other)))
    }

    #[inline(always)]
    fn pair_products(self, other: Self) -> Self {
        let [a, b, c, d] = cast::<_, i32x4>(self).mul_widen(cast(other)).to_array();
        cast([a.wrapping_add(b), c.wrapping_add(d)])
    }

    #[inline(always)]
    fn plus_longs(self, other: Self) -> Self {
        cast(cast::<_, i64x2>(self) + cast::<_, i64x2>(other))
    }
}

/// Implements [`Numbers`] for a wrapper of an x86 register, from the names of its intrinsics.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_numbers {
    (
        $name:ty, $register:ty: splat $splat:ident, widen $widen:ident, min $min:ident,
        multiply_shorts $multiply_shorts:ident,
        gather($table:ident, $indices:ident) => $gather:expr;
        $($method:ident($a:ident, $b:ident) => $body:expr;)*
    ) => {
        impl Numbers for $name {
            #[inline(always)]
            fn splat_word(self, word: i32) -> Self {
                // SAFETY: `self` proves that the CPU has this instruction, and only wraps a register.
                unsafe { transmute::<$register, Self>($splat(word)) }
            }

            #[inline(always)]
            fn load_shorts(self, shorts: &[i16]) -> Self {
                let shorts = pod_read_unaligned(cast_slice(&shorts[..Self::WORDS]));
                // SAFETY: `self` proves that the CPU has this instruction, and only wraps a register.
                unsafe { transmute::<$register, Self>($widen(shorts)) }
            }

            #[inline(always)]
            fn gather_words(self, table: &[i32]) -> Self {
                let ($table, last) = (table.as_ptr(), last_index(table));
                // SAFETY: `self` proves that the CPU has these instructions, and only wraps a
                // register. The unsigned minimum keeps each index from 0 to the table's last.
                unsafe {
                    let $indices = $min(transmute::<Self, $register>(self), $splat(last));
                    transmute::<$register, Self>($gather)
                }
            }

            #[inline(always)]
            fn split_shorts(self) -> (Self, Self) {
                // SAFETY: `self` proves that the CPU has these instructions, and only wraps a register.
                unsafe {
                    let shorts = transmute::<Self, $register>(self);
                    let first = $multiply_shorts(shorts, $splat(1));
                    let second = $multiply_shorts(shorts, $splat(1 << 16));
                    transmute::<[$register; 2], [Self; 2]>([first, second]).into()
                }
            }

            $(#[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves that the CPU has these instructions, and only wraps a register.
                unsafe {
                    let [$a, $b] = transmute::<[Self; 2], [$register; 2]>([self, other]);
                    transmute::<$register, Self>($body)
                }
            })*
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Numbers, cast_slice, last_index, pod_read_unaligned};
    use crate::simd::{avx2::Vector256, avx512::Vector512};

    x86_numbers! { Vector256, __m256i:
        splat _mm256_set1_epi32, widen _mm256_cvtepi16_epi32, min _mm256_min_epu32,
        multiply_shorts _mm256_madd_epi16,
        gather(table, indices) => _mm256_i32gather_epi32::<4>(table, indices);
        plus_words(a, b) => _mm256_add_epi32(a, b);
        minus_words(a, b) => _mm256_sub_epi32(a, b);
        times_words(a, b) => _mm256_mullo_epi32(a, b);
        short_products(a, b) => _mm256_madd_epi16(a, b);
        plus_longs(a, b) => _mm256_add_epi64(a, b);
        pair_products(a, b) => _mm256_add_epi64(
            _mm256_mul_epi32(a, b),
            _mm256_mul_epi32(_mm256_srli_epi64::<32>(a), _mm256_srli_epi64::<32>(b)),
        );
    }

    x86_numbers! { Vector512, __m512i:
        splat _mm512_set1_epi32, widen _mm512_cvtepi16_epi32, min _mm512_min_epu32,
        multiply_shorts _mm512_madd_epi16,
        gather(table, indices) => _mm512_i32gather_epi32::<4>(indices, table);
        plus_words(a, b) => _mm512_add_epi32(a, b);
        minus_words(a, b) => _mm512_sub_epi32(a, b);
        times_words(a, b) => _mm512_mullo_epi32(a, b);
        short_products(a, b) => _mm512_madd_epi16(a, b);
        plus_longs(a, b) => _mm512_add_epi64(a, b);
        pair_products(a, b) => _mm512_add_epi64(
            _mm512_mul_epi32(a, b),
            _mm512_mul_epi32(_mm512_srli_epi64::<32>(a), _mm512_srli_epi64::<32>(b)),
        );
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{RngCore, SeedableRng};

    use super::*;
    use crate::simd::{Isa, Kernel, Simd};

    struct Check([i32; MOST_WORDS], [i32; MOST_WORDS]);

    impl Kernel for Check {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let (Self(x, y), zero, size) = (self, simd.splat(0), S::Vector::WORDS);
            let (a, b) = (zero.load_words(&x), zero.load_words(&y));
            let words = |vector: S::Vector| {
                let mut words = vec![0; size];
                vector.store_words(&mut words);
                words
            };
            let each = |f: &dyn Fn(usize) -> i32| (0..size).map(f).collect::<Vec<_>>();

            assert_eq!(words(a.splat_word(y[0])), each(&|_| y[0]));
            assert_eq!(words(a.load_shorts(&y.map(|y| y as i16))), each(&|i| (y[i] as i16).into()));
            assert_eq!(words(a.gather_words(&y)), each(&|i| y[(x[i] as usize).min(15)]));
            let (shorts, (first, second)) = (cast_slice::<_, i16>(&x), a.split_shorts());
            assert_eq!(words(first), each(&|i| shorts[2 * i].into()));
            assert_eq!(words(second), each(&|i| shorts[2 * i + 1].into()));
            assert_eq!(words(a.plus_words(b)), each(&|i| x[i].wrapping_add(y[i])));
            assert_eq!(words(a.minus_words(b)), each(&|i| x[i].wrapping_sub(y[i])));
            assert_eq!(words(a.times_words(b)), each(&|i| x[i].wrapping_mul(y[i])));
            let by_halves = |i: usize| {
                let low = i32::from(x[i] as i16) * i32::from(y[i] as i16);
                low.wrapping_add((x[i] >> 16) * (y[i] >> 16))
            };
            assert_eq!(words(a.short_products(b)), each(&by_halves));
            for count in 0..=MOST_WORDS + 1 {
                assert_eq!(words(a.first_words(count)), each(&|i| x[i] * i32::from(i < count)));
            }
            let dot: i128 = (0..size).map(|i| i128::from(x[i]) * i128::from(y[i])).sum();
            let products = a.pair_products(b);
            assert_eq!(products.plus_longs(products).sum_longs(), (2 * dot) as i64);
        }
    }

    #[test]
    fn every_back_end_does_what_the_trait_says() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        // Of every size, so that some are indices into a table.
        let mut word = |_| random.next_u32() as i32 >> (random.next_u32() % 32);
        for _ in 0..200 {
            let (x, y) = (std::array::from_fn(&mut word), std::array::from_fn(&mut word));
            Isa::available().for_each(|isa| isa.run(Check(x, y)));
        }
    }
}
