#!/usr/bin/env bash
# Runs examples/parallel.sh with one part killed and one failing, and then again to mend both.
#
#   tests/cluster/parallel.sh target/debug/gridmill
set -euo pipefail
# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"

export PARALLEL_HOME=$scratch PARALLEL='--jobs 2'
output='all answers.csv.gz'
recipe=("$root/examples/parallel.sh" 4 "$output" sudoku solve puzzles.txt)
make_puzzles

touch broken.4
"${recipe[@]}" 2>first.log &
running=$!
await "a checkpoint of part 1" has_checkpoint "$output.parts/part1.csv.gz"
kill -KILL "$(cat pid.1)"
status=0
wait "$running" || status=$?
[[ $status == 2 && ! -e $output ]] || fail "a run that lost two parts ended with $status"
expect '--array=1,4$' first.log
passed "the merge names the killed part and the failed one"

rm broken.4
status=0
"${recipe[@]}" 2>second.log || status=$?
((status == 1)) || fail "a run with a faulty record ended with $status"
expect 'resuming .*part1.csv.gz' second.log
expect 'part2.csv.gz was already finished' second.log
gzip -dc "$output" | cmp - expected.csv
passed "the same command goes on, and gives the unsharded output"

"$root/examples/parallel.sh" 3 list prime list -n 12 2>/dev/null
cp list first-list
status=0
"$root/examples/parallel.sh" 3 list prime list -n 14 2>other.log || status=$?
((status == 2)) || fail "a job on the parts of another ended with $status"
expect 'part1: it is of another job than this one' other.log
cmp list first-list
passed "the parts of an earlier job are not merged for a later one"

status=0
"$root/examples/parallel.sh" 2 all.parquet sudoku solve puzzles.txt 2>refused.log || status=$?
[[ $status == 2 && ! -e all.parquet.parts ]] || fail "a job that cannot be merged was begun"
passed "an ending that cannot be merged is refused before any work"
