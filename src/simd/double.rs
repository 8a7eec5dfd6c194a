//! Two portable vectors as one of 32 bytes.

use std::ops::{BitAnd, BitOr, BitXor};

use wide::u8x16;

use super::Vector;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Double(pub [u8x16; 2]);

// SAFETY: it is transparent over an array of a type that is `Zeroable`.
unsafe impl bytemuck::Zeroable for Double {}
// SAFETY: it is transparent over an array of a type that is `Pod`.
unsafe impl bytemuck::Pod for Double {}

/// Methods of a trait that work on each half, with the other vector's half or with one argument.
macro_rules! by_halves {
    ($trait:ident: $($method:ident),*) => {
        $(#[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self([$trait::$method(self.0[0], other.0[0]), $trait::$method(self.0[1], other.0[1])])
        })*
    };
    ($($method:ident($type:ty)),*) => {
        $(#[inline(always)]
        fn $method(self, argument: $type) -> Self {
            Self([Vector::$method(self.0[0], argument), Vector::$method(self.0[1], argument)])
        })*
    };
}

impl Vector for Double {
    by_halves!(Vector: without, minus, max, equals);
    by_halves!(splat(u8), shift_left(u32), shift_right(u32), look_up([u8; 16]));

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self {
        bytemuck::pod_read_unaligned(&bytes[..Self::BYTES])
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
    fn interleave(self, other: Self) -> (Self, Self) {
        let (first, second) = (self.0[0].interleave(other.0[0]), self.0[1].interleave(other.0[1]));
        (Self([first.0, second.0]), Self([first.1, second.1]))
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        self.0[0].top_bits() | self.0[1].top_bits() << 16
    }

    #[inline(always)]
    fn any(self) -> bool {
        Vector::any(self.0[0] | self.0[1])
    }
}

impl BitAnd for Double {
    type Output = Self;
    by_halves!(BitAnd: bitand);
}

impl BitOr for Double {
    type Output = Self;
    by_halves!(BitOr: bitor);
}

impl BitXor for Double {
    type Output = Self;
    by_halves!(BitXor: bitxor);
}
