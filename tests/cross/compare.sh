#!/usr/bin/env bash
# Checks that a build for another machine writes the bytes of this machine's, and that each goes on
# with the other's shards and checkpoints.
#
#   tests/cross/compare.sh target/debug/gridmill qemu-aarch64 /full/path/of/the/other/gridmill
set -euo pipefail

here=$(realpath "$1")
shift
root=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$root/data" "$root/examples" "$root"/tests/fixtures/long-runs/v1/* "$scratch"
mkdir -p "$scratch/tests/fixtures"
cp -r "$root/tests/fixtures/kernels" "$scratch/tests/fixtures"
cd "$scratch"

while read -ra job; do
    "$here" "${job[@]}" -q >expected
    "$@" "${job[@]}" -q -j 2 </dev/null >found
    cmp expected found
    echo "ok ${job[*]}"
done <"$root/tests/cross/jobs.txt"

for job in "sudoku solve data/fifty.txt --format csv" "prime list -n 14" \
    "prime count --shape 3x4 --method merged"; do
    read -ra job <<<"$job -q"
    "$here" "${job[@]}" >expected
    "$here" "${job[@]}" --shard 1/2 -o part1.zst
    "$@" "${job[@]}" --shard 2/2 -o part2.gz
    "$@" "${job[@]}" -o found --merge part1.zst part2.gz
    cmp expected found
    "$here" merge -q part1.zst part2.gz | cmp expected -
    echo "ok shards of ${job[*]}"
done

# Some of these puzzles are at fault, hence exit 1.
"$here" sudoku solve puzzles.txt --format csv >expected 2>log || (($? == 1))
"$@" sudoku solve puzzles.txt --format csv --resume -o solve.csv 2>log || (($? == 1))
grep -q ^resuming log
cmp expected solve.csv
echo "ok a checkpoint from x86-64 Linux"
