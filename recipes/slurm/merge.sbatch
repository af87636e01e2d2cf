#!/usr/bin/env bash
# Joins the shards in FOLDER into FOLDER/findings and reports on them. Fails on a new finding.
#SBATCH --job-name=fuzz-merge
set -euo pipefail

folder=$1 status=0
minifier_fuzz merge "$folder"/shards/* --out "$folder/findings" || status=$?
[ "$status" -gt 1 ] || minifier_fuzz report "$folder/findings"
exit "$status"
