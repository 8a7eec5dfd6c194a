//! One vector trait, a back end per instruction set, and the choice between them at run time.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(debug_assertions, target_arch = "x86_64"))]
mod entries;
mod floats;
mod isa;
mod numbers;
mod portable;
#[cfg(test)]
mod tests;
mod vector;
mod view;

pub(crate) use floats::{Float, Floats};
pub use isa::Isa;
pub(crate) use numbers::{MOST_WORDS, Numbers};
pub(crate) use portable::portable_zero;
pub(crate) use vector::{Vector, Vectors};
pub(crate) use view::array_views;

/// Proof that the CPU has an instruction set: only detection makes a value of these types.
pub(crate) trait Simd: Vectors<Vector: Numbers + Floats> {}

/// Code that is compiled once per instruction set. See [`Isa::run`].
///
/// Each back end enters it through a method of the kernel's own type. The compiler then builds each
/// kernel apart: side by side, and not again when another one changes.
pub(crate) trait Kernel {
    type Output;

    /// Without it, the copy for AVX2 serves there too, and there is one less to compile.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    const GAINS_FROM_AVX512: bool = true;

    /// Must be `#[inline(always)]`, as must all that it calls on the hot path, closures included:
    /// a call that is not inlined loses the instruction set.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}
