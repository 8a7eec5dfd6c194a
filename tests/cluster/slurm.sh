#!/usr/bin/env bash
# Runs the Slurm recipe on a one-node Slurm that lives in a scratch folder and listens on loopback.
# One task is killed, one is warned of its time limit, and one fails and is submitted again.
#
#   tests/cluster/slurm.sh target/debug/gridmill     # needs Debian's slurm-wlm and munge
set -euo pipefail
PATH=$PATH:/usr/sbin

# The daemons bind whatever the host's name resolves to.
if [[ $(getent ahostsv4 "$(hostname)") != 127.0.0.1\ * ]]; then
    echo "The host's name is not 127.0.0.1, so the test takes a name of its own, which needs root."
    [[ $(hostname) != localhost ]] || exit 2
    # shellcheck disable=SC2016
    exec unshare --uts sh -c 'hostname localhost && exec "$0" "$@"' "$0" "$@"
fi

# shellcheck source=tests/cluster/common.sh
source "$(dirname "$0")/common.sh"

# No setting of the caller's may lead to another cluster.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SCONTROL_@}" "${!SINFO_@}"
export SLURM_CONF=$scratch/slurm.conf
daemons=()

is_idle() {
    local jobs
    jobs=$(squeue --noheader) && [[ -z $jobs ]]
}

is_up() {
    [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]
}

# The addresses that listen on a port, as /proc spells them.
listeners() {
    awk -v port="$(printf %04X "$1")" \
        '$4 == "0A" && split($2, at, ":") && at[2] == port { print at[1] }' /proc/net/tcp*
}

stop_slurm() {
    local status=$? i
    if ((status != 0)); then
        tail -n 20 ./*.log ./*.parts/*.log >&2 || true
        if ((${#daemons[@]} == 3)) && scancel --partition=test; then
            (await "the jobs to end" is_idle) || true
        fi
    fi
    for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
        kill "${daemons[i]}" 2>/dev/null || true
        wait "${daemons[i]}" || true
    done
    rm -rf "$scratch"
}

start_slurm() {
    local host user port
    host=$(hostname -s) user=$(id -un)
    until port=$((20000 + RANDOM % 10000)) && [[ -z $(listeners $port)$(listeners $((port + 1))) ]]; do :; done
    # munged wants its socket where all can reach it.
    chmod 755 "$scratch"
    mkdir state spool
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
ProctrackType=proctrack/linuxproc
# No affinity mask, so only the recipe can keep a task to its cores.
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=5
# Indices up to 3, so that the fourth part needs an array of its own.
MaxArraySize=4
ReturnToService=2
MailProg=/bin/true
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 SocketsPerBoard=1 CoresPerSocket=2 ThreadsPerCore=1
PartitionName=test Nodes=$host Default=YES State=UP
END
    trap stop_slurm EXIT
    mungekey --create --keyfile="$scratch/munge.key"
    munged --foreground --socket="$scratch/munge.socket" --key-file="$scratch/munge.key" \
        --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" --origin=127.0.0.1 \
        2>munged.log &
    daemons+=($!)
    await munged test -S munge.socket
    slurmctld -D &>/dev/null &
    daemons+=($!)
    slurmd -D &>/dev/null &
    daemons+=($!)
    await "the node" is_up
    [[ $(listeners $port)/$(listeners $((port + 1))) == 0100007F/0100007F ]] ||
        fail "Slurm listens beyond loopback"
}

submit() {
    "$root/examples/slurm-submit.sh" "$@" 4 all.csv.gz sudoku solve puzzles.txt
}

make_puzzles
start_slurm
passed "Slurm is up"
parts=all.csv.gz.parts

touch broken.3
submit >/dev/null
await "a checkpoint of part 1" has_checkpoint $parts/part1.csv.gz
kill -KILL "$(cat pid.1)"
# Its shell gets the signal that Slurm sends before a time limit, as the shortest limit is a minute.
# The solver is held still, so that it cannot finish before the requeue.
await "a checkpoint of part 2" has_checkpoint $parts/part2.csv.gz
kill -STOP "$(cat pid.2)"
kill -USR1 "$(cat parent.2)"
await "the array and its merge" is_idle
for part in 1 2; do
    expect "^resuming $parts/part$part.csv.gz" $parts/$part.log
done
expect '1 thread,' $parts/3+1.log
passed "a killed task and one near its time limit are requeued, and go on"

expect '--array=3$' $parts/merge.log
[[ ! -e all.csv.gz ]] || fail "an output appeared without part 3"
passed "the merge names the failed part"

rm broken.3 calls.*
submit --cpus-per-task=2 -a "$(sed -n 's/.*--array=//p' $parts/merge.log)" >/dev/null
await "the second array and its merge" is_idle
[[ $(echo calls.*) == calls.3 ]] || fail "parts other than 3 ran again"
expect '2 threads,' $parts/3.log
expect '1 invalid; 4 shards merged' $parts/merge.log
gzip -dc all.csv.gz | cmp - expected.csv
passed "submitting that part alone gives the unsharded output"

"$root/examples/slurm-submit.sh" -a1 4 all.csv.gz sudoku solve puzzles.txt --first >/dev/null
await "the array of another job and its merge" is_idle
expect 'part1.csv.gz: it is of another job than this one' $parts/merge.log
gzip -dc all.csv.gz | cmp - expected.csv
passed "the parts of an earlier job are not merged for a later one"

rm calls.*
touch doomed.1
"$root/examples/slurm-submit.sh" 1 count prime count >/dev/null
await "a task that gets nowhere to be given up" is_idle
[[ $(wc -l <calls.1) == 3 ]] || fail "a task that got nowhere ran $(wc -l <calls.1) times"
expect 'not requeued' count.parts/1.log
passed "a task that saves no progress is not requeued without end"
