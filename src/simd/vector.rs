//! The vector trait: a row of bytes, or of bits.

use std::ops::{BitAnd, BitOr, BitXor};

/// A vector of 16, 32 or 64 bytes, made of 16-byte parts. Having one proves that the CPU has its
/// instructions, since the first comes from [`Vectors::splat`].
pub(crate) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    const BYTES: usize = size_of::<Self>();
    const BITS: usize = 8 * Self::BYTES;

    /// Another vector, with `byte` everywhere.
    fn splat(self, byte: u8) -> Self;
    /// Another vector, from the start of `bytes`.
    fn load(self, bytes: &[u8]) -> Self;
    /// The memory of some vectors.
    fn bytes(vectors: &[Self]) -> &[u8];
    fn bytes_mut(vectors: &mut [Self]) -> &mut [u8];

    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// Shifts each 64-bit word.
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;

    /// In each part, the bytes of `self` and `other` by turns: the low halves, then the high.
    fn interleave(self, other: Self) -> (Self, Self);
    /// Replaces each byte, which is below 16, by that entry of `table`.
    fn look_up(self, table: [u8; 16]) -> Self;
    /// The top bit of each byte.
    fn top_bits(self) -> u64;

    /// Byte by byte, wrapping.
    fn minus(self, other: Self) -> Self;
    /// Byte by byte, unsigned.
    fn max(self, other: Self) -> Self;
    /// 0xff where the bytes are equal, else 0.
    fn equals(self, other: Self) -> Self;

    /// The bits that are set in at least two of the three.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        (self & b) | ((self | b) & c)
    }

    /// Bit by bit, the sum of the three and its carry.
    #[inline(always)]
    fn full_add(self, b: Self, c: Self) -> (Self, Self) {
        (self ^ b ^ c, (self & b) | ((self ^ b) & c))
    }

    /// Whether any bit is set.
    #[inline(always)]
    fn any(self) -> bool {
        self.equals(self.splat(0)).top_bits() != u64::MAX >> (64 - Self::BYTES)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..Self::BYTES].copy_from_slice(Self::bytes(&[self]));
    }
}

/// An instruction set's vectors.
pub(crate) trait Vectors: Copy {
    type Vector: Vector;

    fn splat(self, byte: u8) -> Self::Vector;
}

/// Implements `Vector` for a wrapper of an x86 register. Each body is given the listed names, bound
/// to the bare registers.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_vector {
    ($name:ident: $($method:ident($a:ident $(, $b:ident)?) => $body:expr;)*) => {
        $(#[inline(always)]
        fn $method(self $(, $b: Self)?) -> Self {
            let $a = self.0;
            $(let $b = $b.0;)?
            // SAFETY: a value of this type proves that the CPU has these instructions.
            $name(unsafe { $body })
        })*
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use x86_vector;

/// Implements `bytes` and `bytes_mut` for a wrapper of an x86 register. The wrapper cannot be
/// `bytemuck::Pod`, since then any code could make one without the CPU having its instructions.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_bytes {
    () => {
        #[inline(always)]
        fn bytes(vectors: &[Self]) -> &[u8] {
            // SAFETY: a register has no padding, so all its memory is bytes.
            unsafe { std::slice::from_raw_parts(vectors.as_ptr().cast(), size_of_val(vectors)) }
        }

        #[inline(always)]
        fn bytes_mut(vectors: &mut [Self]) -> &mut [u8] {
            // SAFETY: a register has no padding, and any bytes make a valid one.
            unsafe {
                std::slice::from_raw_parts_mut(vectors.as_mut_ptr().cast(), size_of_val(vectors))
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use x86_bytes;
