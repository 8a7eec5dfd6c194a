//! Links the command at a fixed address on Linux.
//!
//! Arrow's time zones are tables of some 60,000 pointers. In a relocatable program the loader
//! rewrites them all at every start, which takes longer than solving fifty puzzles.

use std::env;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
