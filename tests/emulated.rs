//! Runs the binary on emulated CPUs. QEMU stops at an instruction that its CPU lacks, so it shows
//! whether dispatch is honest; Valgrind, which has AVX2 at most, checks every memory access.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::process::{Command, Output};

use crate::common::{BINARY, has_program, run};
use gridmill::Isa;

/// A command on each line. They enter every vector kernel but those that only a long job reaches.
const JOBS: &str = include_str!("cross/jobs.txt");

fn under(emulator: &[&str], args: &str) -> Output {
    Command::new(emulator[0])
        .args(&emulator[1..])
        .arg(BINARY)
        .args(args.split_whitespace())
        .output()
        .unwrap()
}

fn gives_the_same_bytes(emulator: &[&str], picked: Isa) {
    let version = String::from_utf8(under(emulator, "--version").stdout).unwrap();
    assert!(version.contains(&picked.to_string()), "{version}");
    for job in JOBS.lines() {
        let (emulated, native) = (under(emulator, job), run(job));
        assert!(emulated.status.success(), "{job}: {}", String::from_utf8_lossy(&emulated.stderr));
        assert!(!native.bytes.is_empty() && emulated.stdout == native.bytes, "{job}");
    }
}

#[test]
fn old_cpus_get_instructions_that_they_have() {
    if !has_program("qemu-x86_64") {
        return;
    }
    for (cpu, picked, lacked) in
        [("Nehalem", Isa::Portable, Isa::Avx2), ("Haswell", Isa::Avx2, Isa::Avx512)]
    {
        let qemu = ["qemu-x86_64", "-cpu", cpu];
        gives_the_same_bytes(&qemu, picked);
        let refused = under(&qemu, &format!("prime count --isa {lacked}"));
        let message = String::from_utf8_lossy(&refused.stderr);
        assert!(refused.status.code() == Some(2) && message.contains("CPU lacks"), "{message}");
    }
}

#[test]
fn valgrind_finds_no_bad_access() {
    if has_program("valgrind") {
        let picked = if Isa::Avx2.is_available() { Isa::Avx2 } else { Isa::Portable };
        gives_the_same_bytes(&["valgrind", "--quiet", "--error-exitcode=99"], picked);
    }
}
