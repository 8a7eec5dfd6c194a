#!/usr/bin/env bash
# Runs a gridmill command in parts under GNU parallel, and merges them.
#
#   examples/parallel.sh PARTS OUTPUT COMMAND...
#   examples/parallel.sh 64 all.zst prime list -n 100
#   PARALLEL='--sshloginfile hosts --workdir .' examples/parallel.sh 64 all.zst prime list -n 100
#
# After a failure, run it again: finished parts are left alone, and the others go on. The parts go
# to the folder OUTPUT.parts, which all hosts must see. Set GRIDMILL if the binary is not on the path.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 PARTS OUTPUT COMMAND..." >&2
    exit 2
fi
parts=$1 output=$2 gridmill=${GRIDMILL:-gridmill}
shift 2

# Parts in the output's compression are merged by plain copying.
case $output in
*.gz | *.zst) ending=.${output##*.} ;;
*) ending= ;;
esac

mkdir -p "$output.parts"
# parallel starts one part per core, so each gets one thread. It counts exit 1, a faulty record,
# as a failure, so the merge is the judge.
seq "$parts" | parallel --quote "$gridmill" "$@" --shard "{}/$parts" --resume --threads 1 \
    --output "$output.parts/part{}$ending" || true
# Told its job, it takes no parts that an earlier job left in the folder.
exec "$gridmill" "$@" --output "$output" --merge "$output".parts/part*
