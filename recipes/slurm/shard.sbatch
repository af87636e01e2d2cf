#!/usr/bin/env bash
# One shard of a campaign. submit.sh passes: SHARDS FOLDER [minifier_fuzz flags...]
#SBATCH --job-name=fuzz-shard
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

shards=$1 folder=$2 index=$SLURM_ARRAY_TASK_ID
shift 2
# Status 1 means findings, which the merge job reports.
minifier_fuzz "$@" --shard "$index/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" --resume \
  --out "$folder/shards/$index" || [ $? = 1 ]
