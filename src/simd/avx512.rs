//! The AVX-512 back end.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor};

use super::vector::{x86_bytes, x86_vector};
use super::{Kernel, Simd, Vector, Vectors};

#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(debug_assertions)]
        super::entries::note("avx512", std::any::type_name::<K>());
        if K::GAINS_FROM_AVX512 {
            // SAFETY: only `detect` builds `self`, and it found every feature that `enter` enables.
            unsafe { kernel.enter(self) }
        } else {
            super::Isa::Avx2.run(kernel)
        }
    }
}

/// See [`Kernel`] for why this is a trait.
trait Enter: Kernel + Sized {
    /// # Safety
    ///
    /// The CPU must have these features.
    #[target_feature(
        enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx2,bmi1,bmi2,fma,lzcnt,popcnt"
    )]
    unsafe fn enter(self, simd: Avx512) -> Self::Output {
        self.run(simd)
    }
}

impl<K: Kernel> Enter for K {}

impl Simd for Avx512 {}

/// Made only from an [`Avx512`] or from another of its kind.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Vector512(__m512i);

impl Vectors for Avx512 {
    type Vector = Vector512;

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector512 {
        // SAFETY: only `detect` builds `self`, so the CPU has this instruction.
        Vector512(unsafe { _mm512_set1_epi8(byte as i8) })
    }
}

impl Vector for Vector512 {
    x86_vector! { Vector512:
        without(a, b) => _mm512_andnot_si512(b, a);
        minus(a, b) => _mm512_sub_epi8(a, b);
        max(a, b) => _mm512_max_epu8(a, b);
        equals(a, b) => _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b));
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        Avx512(()).splat(byte)
    }

    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves that the CPU has this instruction.
        Self(unsafe { _mm512_ternarylogic_epi64::<0b1110_1000>(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn full_add(self, b: Self, c: Self) -> (Self, Self) {
        // SAFETY: `self` proves that the CPU has this instruction.
        let odd = unsafe { _mm512_ternarylogic_epi64::<0b1001_0110>(self.0, b.0, c.0) };
        (Self(odd), self.majority(b, c))
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        let bytes = &bytes[..Self::BYTES];
        // SAFETY: `self` proves that the CPU has this instruction. It reads just `bytes`, unaligned.
        Self(unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) })
    }

    x86_bytes!();

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        // SAFETY: `self` proves that the CPU has these instructions.
        Self(unsafe { _mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: `self` proves that the CPU has these instructions.
        Self(unsafe { _mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe { (Self(_mm512_unpacklo_epi8(a, b)), Self(_mm512_unpackhi_epi8(a, b))) }
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        let table = bytemuck::cast(table);
        // SAFETY: `self` proves that the CPU has these instructions.
        Self(unsafe { _mm512_shuffle_epi8(_mm512_broadcast_i32x4(table), self.0) })
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        // SAFETY: `self` proves that the CPU has this instruction.
        unsafe { _mm512_movepi8_mask(self.0) }
    }
}

impl BitAnd for Vector512 {
    type Output = Self;
    x86_vector! { Vector512: bitand(a, b) => _mm512_and_si512(a, b); }
}

impl BitOr for Vector512 {
    type Output = Self;
    x86_vector! { Vector512: bitor(a, b) => _mm512_or_si512(a, b); }
}

impl BitXor for Vector512 {
    type Output = Self;
    x86_vector! { Vector512: bitxor(a, b) => _mm512_xor_si512(a, b); }
}
