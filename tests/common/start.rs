//! Makes the test process, and so all that it starts, the same however it was started itself.
//!
//! This runs before `main`, since only then is there no other thread to read the environment or to
//! keep a signal blocked.

#![allow(unsafe_code)]

use std::env;

/// What gridmill, its libraries or the programs around it would take from the environment.
const SETTINGS: &str = "GRIDMILL_ISA GRIDMILL_KERNEL_LOG RAYON_NUM_THREADS RUST_MIN_STACK \
    NO_COLOR CLICOLOR CLICOLOR_FORCE COLUMNS LINES TERM LANGUAGE POSIXLY_CORRECT VALGRIND_OPTS";

// SAFETY: the loader calls each pointer in these sections as a C function, and `reset` is one.
#[used]
#[cfg_attr(all(unix, not(target_vendor = "apple")), unsafe(link_section = ".init_array"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static BEFORE_MAIN: extern "C" fn() = reset;

extern "C" fn reset() {
    // SAFETY: there is no other thread yet.
    unsafe {
        SETTINGS.split_whitespace().for_each(|name| env::remove_var(name));
        env::set_var("LC_ALL", "C");
        env::set_var("TMPDIR", env!("CARGO_TARGET_TMPDIR"));
    }
    std::fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).unwrap();
    env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    #[cfg(unix)]
    reset_unix();
}

#[cfg(unix)]
fn reset_unix() {
    use libc::*;

    // A child inherits that a signal is ignored, but gets the default for one that is handled. So
    // with this in its place, `nohup` still protects the tests themselves.
    extern "C" fn do_nothing(_: c_int) {}

    // SAFETY: all zeros are a valid `sigaction`, every pointer outlives its call, and a handler that
    // does nothing may run anywhere.
    unsafe {
        let mut action: sigaction = std::mem::zeroed();
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGALRM, SIGTERM, SIGCHLD, SIGXFSZ] {
            sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction == SIG_IGN {
                (action.sa_sigaction, action.sa_flags) = (do_nothing as *const () as _, SA_RESTART);
                sigaction(signal, &action, std::ptr::null_mut());
            }
        }
        sigemptyset(&mut action.sa_mask);
        sigprocmask(SIG_SETMASK, &action.sa_mask, std::ptr::null_mut());
        umask(0o022);
        // A terminal here would be read by a job without files, and would set the width of the help.
        dup2(open(c"/dev/null".as_ptr(), O_RDONLY), STDIN_FILENO);
    }
}
