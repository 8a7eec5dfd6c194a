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

if [[ " $* " != *" --format"[\ =]* &&
    ${output,,} =~ \.(parquet|arrows?|feather|np[yz]|svg|html|xz|bz2|zip|pdf|png|xlsx)(\.gz|\.zst)?$ ]]; then
    echo "parts cannot be merged into .${BASH_REMATCH[1]}; end OUTPUT in .csv, .jsonl or .txt" >&2
    exit 2
fi

# Parts get the output's ending, which picks their format and compression. Those that an earlier
# release began have only the latter, and go on under their names.
name=${output##*/}
ending=${name#"${name%%.*}"}
case $name in
*.gz | *.zst) begun=.${name##*.} ;;
*) begun= ;;
esac
shopt -s extglob
if compgen -G "$output.parts/part+([0-9])$begun.gridmill" >/dev/null; then ending=$begun; fi

mkdir -p "$output.parts"
# parallel starts one part per core, so each gets one thread. It counts exit 1, a faulty record,
# as a failure, so the merge is the judge.
seq "$parts" | parallel --quote "$gridmill" "$@" --shard "{}/$parts" --resume --threads 1 \
    --output "$output.parts/part{}$ending" || true
# Told its job, it takes no parts that an earlier job left in the folder.
exec "$gridmill" "$@" --output "$output" --merge "$output".parts/part*
