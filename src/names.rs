//! The one way in which an enum's values are named, printed and parsed.

use crate::{Error, Result};

/// Gives an enum `ALL`, `name`, `Display` and `FromStr`. It must derive strum's `VariantArray` and
/// `IntoStaticStr`. `$what` says what a value is, for the refusal of another name.
macro_rules! names {
    ($type:ty, $what:literal) => {
        impl $type {
            /// Every value. Later releases may add more.
            pub const ALL: &'static [Self] = <Self as strum::VariantArray>::VARIANTS;

            /// The name that it prints as, and parses from.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                $crate::names::parse(name, $what)
            }
        }
    };
}
pub(crate) use names;

pub(crate) fn parse<T>(name: &str, what: &str) -> Result<T>
where
    T: strum::VariantArray + Copy + Into<&'static str>,
{
    T::VARIANTS.iter().copied().find(|&value| value.into() == name).ok_or_else(|| {
        let names: Vec<&str> = T::VARIANTS.iter().map(|&value| value.into()).collect();
        Error::refused(format!("{name:?} is no {what}; write one of {}", names.join(", ")))
    })
}
