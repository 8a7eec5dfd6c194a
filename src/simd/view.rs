//! Views of bytes as rows, without a copy.

/// For a `#[repr(transparent)]` wrapper of `[u8; N]`, adds private views of such arrays as wrappers.
/// The wrapper cannot be `bytemuck::Pod`, since then any code could make one that skips its checks.
macro_rules! array_views {
    ($wrapper:ident, $length:literal) => {
        #[allow(unsafe_code)]
        impl $wrapper {
            const IS_ITS_ARRAY: () = {
                let _: fn([u8; $length]) -> Self = $wrapper;
                assert!(size_of::<Self>() == $length && align_of::<Self>() == 1);
            };

            fn view(arrays: &[[u8; $length]]) -> &[Self] {
                let () = Self::IS_ITS_ARRAY;
                // SAFETY: the constant proves that the array is the wrapper's only field and fills it.
                unsafe { std::slice::from_raw_parts(arrays.as_ptr().cast(), arrays.len()) }
            }

            fn view_mut(arrays: &mut [[u8; $length]]) -> &mut [Self] {
                let () = Self::IS_ITS_ARRAY;
                // SAFETY: as in `view`, and the borrow is exclusive.
                unsafe { std::slice::from_raw_parts_mut(arrays.as_mut_ptr().cast(), arrays.len()) }
            }
        }
    };
}
pub(crate) use array_views;
