//! The AVX2 back end.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::vector::{x86_bytes, x86_vector};
use super::{Kernel, Simd, Vector, Vectors};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(debug_assertions)]
        super::entries::note("avx2", std::any::type_name::<K>());
        // SAFETY: only `detect` builds `self`, and it found every feature that `enter` enables.
        unsafe { kernel.enter(self) }
    }
}

/// See [`Kernel`] for why this is a trait.
trait Enter: Kernel + Sized {
    /// # Safety
    ///
    /// The CPU must have these features.
    #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt")]
    unsafe fn enter(self, simd: Avx2) -> Self::Output {
        self.run(simd)
    }
}

impl<K: Kernel> Enter for K {}

impl Simd for Avx2 {}

/// Made only from an [`Avx2`] or from another of its kind.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Vector256(__m256i);

impl Vectors for Avx2 {
    type Vector = Vector256;

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector256 {
        // SAFETY: only `detect` builds `self`, so the CPU has this instruction.
        Vector256(unsafe { _mm256_set1_epi8(byte as i8) })
    }
}

impl Vector for Vector256 {
    x86_vector! { Vector256:
        without(a, b) => _mm256_andnot_si256(b, a);
        minus(a, b) => _mm256_sub_epi8(a, b);
        max(a, b) => _mm256_max_epu8(a, b);
        equals(a, b) => _mm256_cmpeq_epi8(a, b);
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        Avx2(()).splat(byte)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        Self(bytemuck::pod_read_unaligned(&bytes[..Self::BYTES]))
    }

    x86_bytes!();

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        // SAFETY: `self` proves that the CPU has these instructions.
        Self(unsafe { _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: `self` proves that the CPU has these instructions.
        Self(unsafe { _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe { (Self(_mm256_unpacklo_epi8(a, b)), Self(_mm256_unpackhi_epi8(a, b))) }
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        let table = bytemuck::cast(table);
        // SAFETY: `self` proves that the CPU has these instructions.
        Self(unsafe { _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), self.0) })
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        // SAFETY: `self` proves that the CPU has this instruction.
        u64::from(unsafe { _mm256_movemask_epi8(self.0) } as u32)
    }
}

impl BitAnd for Vector256 {
    type Output = Self;
    x86_vector! { Vector256: bitand(a, b) => _mm256_and_si256(a, b); }
}

impl BitOr for Vector256 {
    type Output = Self;
    x86_vector! { Vector256: bitor(a, b) => _mm256_or_si256(a, b); }
}

impl BitXor for Vector256 {
    type Output = Self;
    x86_vector! { Vector256: bitxor(a, b) => _mm256_xor_si256(a, b); }
}
