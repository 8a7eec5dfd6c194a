# shellcheck shell=bash
# What both recipe tests need. Source it with the binary's path as the argument.

if [[ $# -ne 1 || ! -x $1 ]]; then
    echo "usage: $0 PATH-OF-GRIDMILL" >&2
    exit 2
fi
binary=$(realpath "$1")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

passed() {
    echo "ok [$SECONDS s] $*"
}

# await WHAT COMMAND...: polls until the command succeeds.
await() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "waited a minute for $1"
        sleep 0.05
    done
}

# expect PATTERN FILE
expect() {
    grep -q -e "$1" "$2" || fail "$2 lacks '$1'"
}

# Whether the run that writes this file has saved a checkpoint past its start.
has_checkpoint() {
    grep -qs '"place": {' "$1.gridmill"
}

# Makes puzzles.txt, with one faulty record and seconds of work for this binary on this machine,
# and expected.csv from it.
make_puzzles() {
    local started status
    cp "$root/data/hard.txt" many.txt
    while :; do
        { cat many.txt && printf '11%079d\n' 0; } >puzzles.txt
        started=${EPOCHREALTIME//[!0-9]/} status=0
        "$binary" sudoku solve puzzles.txt --format csv -j 1 >expected.csv 2>/dev/null || status=$?
        ((status == 1)) || fail "the unsharded run ended with $status"
        ((${EPOCHREALTIME//[!0-9]/} - started < 3000000)) || break
        cat many.txt many.txt >twice.txt
        mv twice.txt many.txt
    done
}

# The recipes get this in place of the binary. It notes each part's process, parent and arguments,
# fails part I at once while there is a file broken.I, and has it killed before any checkpoint
# while there is a file doomed.I.
cat >gridmill <<END
#!/usr/bin/env bash
if [[ \$* =~ --shard\ ([0-9]+)/ ]]; then
    echo \$\$ >"$scratch/pid.\${BASH_REMATCH[1]}"
    echo \$PPID >"$scratch/parent.\${BASH_REMATCH[1]}"
    echo "\$*" >>"$scratch/calls.\${BASH_REMATCH[1]}"
    [[ ! -e "$scratch/broken.\${BASH_REMATCH[1]}" ]] || exit 2
    [[ ! -e "$scratch/doomed.\${BASH_REMATCH[1]}" ]] || kill -KILL \$\$
fi
exec "$binary" "\$@"
END
chmod +x gridmill
export GRIDMILL=$scratch/gridmill
