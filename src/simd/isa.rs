//! Names the instruction sets, and picks one.

use std::fmt;
use std::str::FromStr;

use strum::{IntoStaticStr, VariantArray};

use super::Kernel;
use super::portable::Portable;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};
use crate::{Error, names};

/// An instruction set for the vector code. Results never depend on it.
///
/// ```
/// use gridmill::Isa;
///
/// assert!(Isa::auto().is_available());
/// assert_eq!("portable".parse::<Isa>()?, Isa::Portable);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Isa {
    /// AVX-512 with VBMI2: Intel from Ice Lake, AMD from Zen 4.
    Avx512,
    /// AVX2 with BMI2 and FMA: Intel from Haswell, AMD from Excavator.
    Avx2,
    /// What every CPU of the target has, such as SSE2 or NEON.
    Portable,
}

impl Isa {
    /// The widest one that this CPU has.
    pub fn auto() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// All that this CPU has, widest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|isa| isa.is_available())
    }

    /// Whether this CPU has it.
    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Avx512::detect().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Avx2::detect().is_some(),
            other => other == Self::Portable,
        }
    }

    /// Runs `kernel` as compiled for this instruction set, or the portable one if the CPU lacks it.
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        match (self, Avx512::detect(), Avx2::detect()) {
            (Self::Avx512, Some(simd), _) => return simd.run(kernel),
            (Self::Avx2, _, Some(simd)) => return simd.run(kernel),
            _ => {}
        }
        Portable.run(kernel)
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.into())
    }
}

impl FromStr for Isa {
    type Err = Error;

    /// Reads `auto`, `avx512`, `avx2` or `portable`.
    fn from_str(name: &str) -> Result<Self, Error> {
        if name == "auto" {
            return Ok(Self::auto());
        }
        names::parse(name, "instruction set").map_err(|_| {
            Error::refused(format!(
                "{name:?} is no instruction set; write auto, avx512, avx2 or portable"
            ))
        })
    }
}
