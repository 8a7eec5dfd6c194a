#!/usr/bin/env bash
# Runs a gridmill command as a Slurm job array, and merges its parts in a job that follows it.
#
#   examples/slurm-submit.sh [SBATCH-OPTION...] PARTS OUTPUT COMMAND...
#   examples/slurm-submit.sh --cpus-per-task=8 --time=4:00:00 64 all.zst prime list -n 100
#   examples/slurm-submit.sh --array=2,17 64 all.zst prime list -n 100    # only these parts again
#
# Write each other sbatch option as one word. The parts and the logs go to the folder OUTPUT.parts,
# which all nodes must see. Set GRIDMILL if the binary is not on the path.
set -euo pipefail

usage() {
    echo "${1:+$1; }usage: $0 [SBATCH-OPTION...] PARTS OUTPUT COMMAND..." >&2
    exit 2
}

options=()
array=
while [[ ${1-} == -* ]]; do
    case $1 in
    -a | --array) array=${2-} && shift ;;
    --array=*) array=${1#*=} ;;
    -a*) array=${1#-a} ;;
    *) options+=("$1") ;;
    esac
    shift || usage
done
[[ $# -ge 3 && $1 =~ ^[1-9][0-9]*$ ]] || usage
parts=$1 output=$2
shift 2
if [[ " $* " != *" --format"[\ =]* &&
    ${output,,} =~ \.(parquet|arrows?|feather|np[yz]|svg|html|xz|bz2|zip|pdf|png|xlsx)(\.gz|\.zst)?$ ]]; then
    echo "parts cannot be merged into .${BASH_REMATCH[1]}; end OUTPUT in .csv, .jsonl or .txt" >&2
    exit 2
fi
array=${array:-1-$parts}
throttle=${array#"${array%\%*}"}

# The parts that the array option names, one to a line.
chosen() {
    local items item first last
    IFS=, read -ra items <<<"${array%\%*}"
    for item in "${items[@]}"; do
        [[ $item =~ ^([1-9][0-9]*)(-([1-9][0-9]*)(:([1-9][0-9]*))?)?$ ]] ||
            usage "write the array as parts counted from 1, such as 2,5-8"
        first=${BASH_REMATCH[1]} last=${BASH_REMATCH[3]:-${BASH_REMATCH[1]}}
        ((first <= last && last <= parts)) || usage "$item is not within the parts 1-$parts"
        seq "$first" "${BASH_REMATCH[5]:-1}" "$last"
    done
}

# Slurm bounds an array's indices, to 1,000 by default, and may bound the number of its tasks.
width=$(scontrol show config 2>/dev/null | awk '
    BEGIN { index_bound = 1000; task_bound = 1e9 }
    $1 == "MaxArraySize" && $3 > 1 { index_bound = $3 - 1 }
    match($0, /max_array_tasks=[0-9]+/) { task_bound = substr($0, RSTART + 16, RLENGTH - 16) + 0 }
    END { print (task_bound < index_bound ? task_bound : index_bound) }' || true)

# A line for each array that is needed: what to add to its indices, and those as ranges.
arrays=$(chosen | sort -nu | awk -v width="$width" '
    function end_range() { printf "%s", (last > first ? "-" (last - offset) : "") }
    { block = int(($1 - 1) / width) * width }
    NR > 1 && block == offset && $1 == last + 1 { last = $1; next }
    NR > 1 { end_range(); printf (block == offset ? "," : "\n") }
    NR == 1 || block != offset { offset = block; printf "%d ", offset }
    { first = last = $1; printf "%d", $1 - offset }
    END { end_range(); print "" }')

here=$(dirname "$0")
mkdir -p "$output.parts"
# sbatch would expand a % in the name.
logs=${output//%/%%}.parts

# Prints the job's number, without the cluster's name that may follow it.
submit() {
    sbatch --parsable "${options[@]}" "$@" | cut -d ';' -f 1
}

jobs=
while read -r offset indices; do
    log=$logs/%a.log
    ((offset == 0)) || log=$logs/$offset+%a.log
    jobs+=${jobs:+:}$(submit --array="$indices$throttle" --output="$log" \
        "$here/slurm-part.sh" "+$offset" "$parts" "$output" "$@" </dev/null)
done <<<"$arrays"
# Not afterok: a failed part would leave the merge waiting for good, and nothing would name it.
merge=$(submit --dependency="afterany:$jobs" --output="$logs/merge.log" \
    "$here/slurm-merge.sh" "$output" "$@")
echo "array ${jobs//:/ and }, merge $merge; see $output.parts/merge.log"
