//! What a panic prints.

use std::panic;

/// The decoders of binary tables panic on some damaged files. The library makes that the file's
/// error, with the panic's message in it, so it is not printed twice.
pub(super) fn report_those_of_damaged_files_once() {
    let show = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let payload = panic.payload();
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        if !gridmill::note_panic(message) {
            show(panic);
        }
    }));
}
