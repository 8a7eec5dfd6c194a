#!/usr/bin/env bash
#SBATCH --job-name=gridmill
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@30
#
# One task of a job array that slurm-submit.sh submits:
#
#   slurm-part.sh [+OFFSET] PARTS OUTPUT COMMAND...
#
# Its part is its index plus OFFSET. PARTS is an argument because Slurm cannot tell it: after
# --array=2,17 it counts two tasks.
set -u

part=$SLURM_ARRAY_TASK_ID
if [[ $1 == +* ]]; then
    part=$((part + $1))
    shift
fi
parts=$1 output=$2
shift 2
# After so many runs in a row that got no further, the task is left to fail.
most_idle_runs=3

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

file=$output.parts/part$part$ending

# The place in the checkpoint, which moves whenever work is saved.
place() {
    sed -n '/"place": {/,/"checksum"/{/"checksum"/!p;}' "$file.gridmill" 2>/dev/null | cksum
}

# A step without checkpoints that outlasts the time limit would be started again for ever.
requeue() {
    local tally=$output.parts/.idle$part job='' idle=0
    [[ -e $tally ]] && read -r job idle <"$tally"
    [[ $job == "$SLURM_ARRAY_JOB_ID" ]] || idle=0
    if [[ $(place) == "$first_place" ]]; then idle=$((idle + 1)); else idle=0; fi
    echo "$SLURM_ARRAY_JOB_ID $idle" >"$tally"
    if ((idle < most_idle_runs)); then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
    else
        echo "part $part is not requeued, since $idle runs in a row saved no progress;" \
            "submit it with more --time, or with more --mem if it was killed" >&2
    fi
}

first_place=$(place)
"${GRIDMILL:-gridmill}" "$@" --shard "$part/$parts" --resume \
    --threads "$SLURM_CPUS_ON_NODE" --output "$file" &
solver=$!

# Slurm requeues after preemption or the loss of a node, but not at the time limit. USR1 comes
# shortly before that. TERM is passed on, or the solver could outlive this shell.
is_ended=
trap requeue USR1
trap 'is_ended=yes; kill "$solver" 2>/dev/null' TERM
while :; do
    wait "$solver"
    status=$?
    # A signal to this shell also ends a wait.
    kill -0 "$solver" 2>/dev/null || break
done

case $status in
1) exit 0 ;; # The part is whole, and some record in it is at fault. The merge reports that.
137) [[ $is_ended ]] || requeue ;; # kill -9, or out of memory
esac
exit "$status"
