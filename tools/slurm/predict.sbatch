#!/bin/sh
# sbatch predict.sbatch INPUT... --out DIR [other flags of predict]
# Number the tasks from 0, without gaps. To repeat some of N tasks: SHARDS=N sbatch --array=2,5 predict.sbatch ...
#SBATCH --job-name=predict
#SBATCH --array=0-7
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=%x-%A_%a.log
export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK"
exec pipeline predict "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
