//! In a debug build, lists the kernels that a run enters, so that a test can tell that it met all.

use std::fs::File;
use std::io::Write;
use std::sync::{LazyLock, Mutex};

/// The file that `GRIDMILL_KERNEL_LOG` names, and the kernels that are in it.
static LOG: LazyLock<Option<(File, Mutex<Vec<&str>>)>> = LazyLock::new(|| {
    let path = std::env::var_os("GRIDMILL_KERNEL_LOG")?;
    Some((File::options().create(true).append(true).open(path).ok()?, Mutex::default()))
});

pub(super) fn note(isa: &str, kernel: &'static str) {
    if let Some((file, noted)) = &*LOG
        && let Ok(mut noted) = noted.lock()
        && !noted.contains(&kernel)
    {
        noted.push(kernel);
        { file }.write_all(format!("{isa} {kernel}\n").as_bytes()).ok();
    }
}
