//! In a debug build, lists the kernels that a run enters, so that a test can tell that it met all.

use std::fs::File;
use std::io::Write;
use std::sync::{LazyLock, Mutex};

static LOG: LazyLock<Option<File>> = LazyLock::new(|| {
    let path = std::env::var_os("GRIDMILL_KERNEL_LOG")?;
    File::options().create(true).append(true).open(path).ok()
});
/// The kernels that are in the log.
static NOTED: Mutex<Vec<&str>> = Mutex::new(Vec::new());

pub(super) fn note(isa: &str, kernel: &'static str) {
    if let Some(mut file) = LOG.as_ref()
        && let Ok(mut noted) = NOTED.lock()
        && !noted.contains(&kernel)
    {
        noted.push(kernel);
        file.write_all(format!("{isa} {kernel}\n").as_bytes()).ok();
    }
}
