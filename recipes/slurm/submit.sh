#!/usr/bin/env bash
# Submits a campaign as a job array, and a job that merges its shards. Prints the merge job's id.
#
#   submit.sh SHARDS FOLDER [minifier_fuzz flags...]
#
# Every node must see FOLDER and have minifier_fuzz on PATH. Submit again to go on after a time limit.
# sbatch reads the partition, account and time limit from SBATCH_PARTITION, SBATCH_ACCOUNT and
# SBATCH_TIMELIMIT. CPUS_PER_SHARD defaults to 1.
set -euo pipefail

if [ $# -lt 2 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS FOLDER [minifier_fuzz flags...]" >&2
  exit 2
fi
shards=$1 folder=$2 recipes=$(dirname "$0")
shift 2
mkdir -p "$folder"

array=$(sbatch --parsable --array="0-$((shards - 1))" --cpus-per-task="${CPUS_PER_SHARD:-1}" \
  --output="$folder/shard-%a.log" "$recipes/shard.sbatch" "$shards" "$folder" "$@")
# After any ending, so that the merge names a shard that is missing.
sbatch --parsable --dependency="afterany:${array%%;*}" --output="$folder/merge.log" \
  "$recipes/merge.sbatch" "$folder"
