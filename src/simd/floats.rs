//! The same vectors, read as floating-point numbers, for exact products of small integers.

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};
use wide::{f32x4, f64x2, u8x16};

use super::Numbers;

pub(crate) trait Floats: Numbers {
    /// Another vector, with `double` everywhere.
    fn splat_double(self, double: f64) -> Self;
    /// `self + a * b`, in `f32`. Back ends may round differently.
    fn add_product_singles(self, a: Self, b: Self) -> Self;
    /// The same in `f64`.
    fn add_product_doubles(self, a: Self, b: Self) -> Self;
}

/// `f32` or `f64`, so that a kernel is written once for both.
pub(crate) trait Float: Pod + Into<f64> {
    /// The nearest value.
    fn nearest(value: f64) -> Self;
    fn splat<V: Floats>(self, any: V) -> V;
    /// `sum + a * b`.
    fn add_product<V: Floats>(sum: V, a: V, b: V) -> V;

    /// A vector from the start of `values`.
    #[inline(always)]
    fn load<V: Floats>(any: V, values: &[Self]) -> V {
        any.load(cast_slice(values))
    }

    #[inline(always)]
    fn store<V: Floats>(vector: V, values: &mut [Self]) {
        vector.store(cast_slice_mut(values));
    }
}

impl Float for f32 {
    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn splat<V: Floats>(self, any: V) -> V {
        any.splat_word(self.to_bits().cast_signed())
    }

    #[inline(always)]
    fn add_product<V: Floats>(sum: V, a: V, b: V) -> V {
        sum.add_product_singles(a, b)
    }
}

impl Float for f64 {
    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn splat<V: Floats>(self, any: V) -> V {
        any.splat_double(self)
    }

    #[inline(always)]
    fn add_product<V: Floats>(sum: V, a: V, b: V) -> V {
        sum.add_product_doubles(a, b)
    }
}

impl Floats for u8x16 {
    #[inline(always)]
    fn splat_double(self, double: f64) -> Self {
        cast([double; 2])
    }

    #[inline(always)]
    fn add_product_singles(self, a: Self, b: Self) -> Self {
        let [sum, a, b]: [f32x4; 3] = [cast(self), cast(a), cast(b)];
        cast(a.mul_add(b, sum))
    }

    #[inline(always)]
    fn add_product_doubles(self, a: Self, b: Self) -> Self {
        let [sum, a, b]: [f64x2; 3] = [cast(self), cast(a), cast(b)];
        cast(a.mul_add(b, sum))
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::Floats;
    use crate::simd::{avx2::Vector256, avx512::Vector512};

    macro_rules! x86_floats {
        ($name:ty: $splat:ident -> $doubles:ty; $($method:ident: $fused:ident on $register:ty;)*) => {
            impl Floats for $name {
                #[inline(always)]
                fn splat_double(self, double: f64) -> Self {
                    // SAFETY: `self` proves that the CPU has this instruction, and only wraps a register.
                    unsafe { transmute::<$doubles, Self>($splat(double)) }
                }

                $(#[inline(always)]
                fn $method(self, a: Self, b: Self) -> Self {
                    // SAFETY: `self` proves that the CPU has this instruction, and only wraps a register.
                    unsafe {
                        let [sum, a, b] = transmute::<[Self; 3], [$register; 3]>([self, a, b]);
                        transmute::<$register, Self>($fused(a, b, sum))
                    }
                })*
            }
        };
    }

    x86_floats! { Vector256: _mm256_set1_pd -> __m256d;
        add_product_singles: _mm256_fmadd_ps on __m256;
        add_product_doubles: _mm256_fmadd_pd on __m256d;
    }

    x86_floats! { Vector512: _mm512_set1_pd -> __m512d;
        add_product_singles: _mm512_fmadd_ps on __m512;
        add_product_doubles: _mm512_fmadd_pd on __m512d;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Isa, Kernel, Simd, Vector};

    struct Check;

    fn check<T: Float, V: Floats>(zero: V, large: f64) {
        let values: Vec<T> = (0..16).map(|lane| T::nearest(f64::from(lane))).collect();
        let lanes = T::load(zero, &values);
        let mut sums = vec![T::zeroed(); <V as Vector>::BYTES / size_of::<T>()];
        T::store(T::add_product(lanes, lanes, T::nearest(large).splat(zero)), &mut sums);
        for (lane, sum) in (0..).zip(sums) {
            assert_eq!(sum.into(), f64::from(lane) * (large + 1.0));
        }
    }

    impl Kernel for Check {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            check::<f32, _>(simd.splat(0), 1e6);
            check::<f64, _>(simd.splat(0), 5e14);
        }
    }

    #[test]
    fn every_back_end_multiplies_integers_exactly() {
        Isa::available().for_each(|isa| isa.run(Check));
    }
}
