//! The back end for any CPU.

use bytemuck::cast;
use wide::{i8x16, u8x16, u64x2};

use super::{Kernel, Simd, Vector, Vectors};

#[derive(Clone, Copy)]
pub(super) struct Portable;

/// A vector of 16 bytes, for work that is too short to be worth entering a [`Kernel`].
#[inline(always)]
pub(crate) fn portable_zero() -> impl Vector {
    u8x16::ZERO
}

impl Portable {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        kernel.enter(self)
    }
}

/// See [`Kernel`] for why this is a trait.
trait Enter: Kernel + Sized {
    #[inline(never)]
    fn enter(self, simd: Portable) -> Self::Output {
        self.run(simd)
    }
}

impl<K: Kernel> Enter for K {}

impl Simd for Portable {}

impl Vectors for Portable {
    type Vector = u8x16;

    #[inline(always)]
    fn splat(self, byte: u8) -> u8x16 {
        u8x16::splat(byte)
    }
}

impl Vector for u8x16 {
    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        Self::splat(byte)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        bytemuck::pod_read_unaligned(&bytes[..16])
    }

    #[inline(always)]
    fn bytes(vectors: &[Self]) -> &[u8] {
        bytemuck::cast_slice(vectors)
    }

    #[inline(always)]
    fn bytes_mut(vectors: &mut [Self]) -> &mut [u8] {
        bytemuck::cast_slice_mut(vectors)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & (other ^ Self::splat(0xff))
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        cast(cast::<_, u64x2>(self) << bits)
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        cast(cast::<_, u64x2>(self) >> bits)
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> (Self, Self) {
        (Self::unpack_low(self, other), Self::unpack_high(self, other))
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        cast(cast::<_, i8x16>(table).swizzle_relaxed(cast(self)))
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        u64::from(cast::<_, i8x16>(self).move_mask() as u16)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::max(self, other)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.cmp_eq(other)
    }
}
