#!/usr/bin/env bash
# Builds for aarch64 Linux with the oldest Rust that Cargo.toml allows, and runs that under QEMU.
#
#   tests/cross/aarch64.sh compare target/debug/gridmill    # quick: the same bytes as that build
#   tests/cross/aarch64.sh test [CARGO-TEST-ARGUMENT...]    # the tests
#
# It needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross, and micromamba to
# fetch the toolchain from conda-forge.
set -euo pipefail
self=$(realpath "$0")
cd "$(dirname "$self")/../.."

target=aarch64-unknown-linux-gnu
binary=$PWD/target/cross/$target/debug/gridmill
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

cross_cargo() {
    local version rust=$PWD/target/cross/rust
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    if [[ $("$rust/bin/rustc" --version 2>/dev/null) != "rustc $version."* ]]; then
        # Without --no-deps it would bring a C compiler of its own.
        micromamba create --quiet --yes --prefix "$rust" --channel conda-forge --no-deps \
            "rust=$version" "rust-std-$(uname -m)-unknown-linux-gnu=$version" "rust-std-$target=$version"
    fi
    # Dependencies are left unoptimised, which saves more time than it costs.
    RUSTC=$rust/bin/rustc RUSTDOC=$rust/bin/rustdoc "$rust/bin/cargo" "$1" --locked \
        --target $target --target-dir target/cross \
        --config 'profile.dev.package."*".opt-level=0' \
        --config "target.$target.linker='aarch64-linux-gnu-gcc'" \
        --config "target.$target.runner=['$self', 'run']" "${@:2}"
}

case ${1-} in
compare)
    # Optimising would take minutes, and these jobs are small.
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cross_cargo build
    tests/cross/compare.sh "$2" qemu-aarch64 "$binary"
    ;;
test)
    cross_cargo "$@"
    ;;
run)
    # The tests start the binary by its path, so a script that starts QEMU takes its place.
    if [[ -e $binary && $(head -c 2 "$binary") != '#!' ]]; then
        mv "$binary" "$binary.elf"
        # shellcheck disable=SC2016
        printf '#!/bin/sh\nexec qemu-aarch64 -0 "$0" "$0.elf" "$@"\n' >"$binary"
        chmod +x "$binary"
    fi
    exec qemu-aarch64 "${@:2}"
    ;;
*)
    echo "usage: $0 compare PATH-OF-GRIDMILL | test [CARGO-TEST-ARGUMENT...]" >&2
    exit 2
    ;;
esac
