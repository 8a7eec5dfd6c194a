#!/usr/bin/env bash
#SBATCH --job-name=gridmill-merge
#SBATCH --ntasks=1
#SBATCH --open-mode=truncate
#
# The job that slurm-submit.sh has follow the array: slurm-merge.sh OUTPUT COMMAND...
#
# If a part has failed, the log ends with the --array option that runs it again.
set -eu

output=$1
shift
# Told its job, the merge takes no parts that an earlier job left in the folder.
if (($#)); then set -- "$@" --merge; else set -- merge; fi
exec "${GRIDMILL:-gridmill}" "$@" "$output".parts/part* \
    --threads "$SLURM_CPUS_ON_NODE" --output "$output"
