#!/bin/sh
# Lints a project in a job array, and then gathers one report, mpi-tidy.txt.
# Usage: slurm.sh BUILD-FOLDER SHARDS
# Run it in a checkout on a file system that all the nodes share.
set -eu
export BUILD="$1" SHARDS="$2"
lint='mpi-tidy -p "$BUILD" --cache-dir=.mpi-tidy-cache'

array=$(sbatch --parsable --array="1-$SHARDS" --output=/dev/null \
  --wrap="$lint --exit-zero --shard=\$SLURM_ARRAY_TASK_ID/\$SHARDS")
# This job does whatever a failed shard has left, and gives the exit status.
sbatch --wait --dependency="afterany:${array%%;*}" --output=mpi-tidy.txt --wrap="$lint"
