#!/usr/bin/env bash
# Checks that the jobs give the same bytes with AVX-512 as with the portable code, and that between
# them they enter every vector kernel. A CPU that lacks AVX-512 is replaced by an emulated one.
#
#   tests/cross/avx512.sh target/debug/gridmill [JOBS]
#
# The jobs are those of jobs.txt and long-jobs.txt, where the rated puzzle is tarek's Golden Nugget.
# With another file of JOBS, or with a release build, the kernels are not counted. With ISA=avx2 the
# same is checked for AVX2, which is quick.
set -euo pipefail

cross=$(realpath "$(dirname "$0")")
root=$cross/../..
isa=${ISA:-avx512}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The emulator is slow to load a large file.
strip -o "$scratch/gridmill" "$1"
if (($# > 1)); then cat "$2"; else cat "$cross"/{jobs,long-jobs}.txt; fi >"$scratch/jobs"
(cd "$root" && cp -r --parents data examples tests/fixtures/kernels "$scratch")
cd "$scratch"

cat >each-job <<'END'
export GRIDMILL_KERNEL_LOG="$PWD/$1.log"
while read -r job; do
    ./gridmill $job -q -j 1 --isa "$1" </dev/null >output
    echo "$job: exit $?, $(wc -c <output) bytes, $(md5sum <output)"
done <jobs
[ ! -e "$1.log" ] || sed 's/^/entered /' "$1.log"
END

sh each-job portable >expected
if grep -E ': exit ([^0]|0, 0 bytes)' expected; then
    echo "these jobs fail or print nothing, even with the portable code" >&2
    exit 1
fi
if ./gridmill prime count -q --isa "$isa" >/dev/null 2>&1; then
    sh each-job "$isa" >found 2>&1
else
    TIMEOUT=${TIMEOUT:-900} "$cross/under-avx512.sh" . "sh each-job $isa" >found
fi
grep -v '^entered ' found | diff expected -
echo "ok $(wc -l <expected) jobs with $isa"

if (($# > 1)); then exit; fi
if ! grep -q GRIDMILL_KERNEL_LOG gridmill; then
    echo "skipped the count of kernels: needs a debug build"
    [[ -z ${GRIDMILL_NO_SKIP-} ]]
    exit
fi
# From `src/a/b.rs:impl Kernel for C` to `a::b::C`. Those in `simd/` and `tests.rs` are tests.
(cd "$root/src" && grep -rE --exclude=tests.rs --exclude-dir=simd '^impl\b.*\bKernel for ') |
    sed -E 's/(\/mod)?\.rs:.*Kernel for (\w+).*/\/\2/; s/\//::/g' | sort -u >kernels
sed -nE "s/^entered $isa gridmill::([^<]*).*/\1/p" found | sort -u >entered
if ! diff kernels entered; then
    echo "the kernels marked with < were not entered with $isa; add a job for each to jobs.txt" >&2
    exit 1
fi
echo "ok all $(wc -l <kernels) kernels with $isa"
