//! What a few bytes of a file may unpack to, and what a damaged file may do to its reader.

use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The most that one page of Parquet, or one batch of Arrow, may unpack to.
pub(super) const MOST_UNPACKED_BYTES: u64 = 256 << 20;
/// The most values in one row of a column of lists.
pub(super) const MOST_ROW_VALUES: u64 = 1 << 22;

thread_local! {
    /// While a file is being decoded on this thread: what a panic has said.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub(super) fn damaged(format: &str, cause: impl Display) -> String {
    format!("this {format} file is damaged or cut short ({cause})")
}

pub(super) fn too_large(what: &str, bytes: u64, most: u64) -> String {
    let (size, limit) = (bytes.div_ceil(1 << 20), most >> 20);
    format!("{what} unpacks to {size} MiB, past the limit of {limit} MiB")
}

/// The decoders assert much of what only a sound file makes true. Such a panic becomes the error.
pub(super) fn guarded<T>(
    format: &str,
    decode: impl FnOnce() -> Result<T, String>,
) -> Result<T, String> {
    let outer = CAUGHT.replace(Some(String::new()));
    let outcome = catch_unwind(AssertUnwindSafe(decode));
    let said = CAUGHT.replace(outer).unwrap_or_default();
    outcome.unwrap_or_else(|_| Err(damaged(format, format!("it cannot be decoded{said}"))))
}

/// For a panic hook: whether this panic will end as the error of a damaged file, with its `message`.
#[doc(hidden)]
pub fn note_panic(message: &str) -> bool {
    CAUGHT
        .with_borrow_mut(|caught| caught.as_mut().map(|said| *said = format!(": {message}")))
        .is_some()
}
