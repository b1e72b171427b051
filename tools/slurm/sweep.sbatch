#!/bin/sh
# sbatch sweep.sbatch FILE [other flags of sweep]
# Number the tasks from 0, without gaps. To repeat some of N tasks: SHARDS=N sbatch --array=2,5 sweep.sbatch ...
#SBATCH --job-name=sweep
#SBATCH --array=0-7
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%A_%a.log
export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK"
exec pipeline sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
