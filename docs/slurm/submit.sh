#!/usr/bin/env bash
# Runs a study as a Slurm job array, and merges it when the last task ends.
#
#   submit.sh TASKS DIR run|compare ARGUMENTS...
#
# zonesim must be on PATH, and DIR and the scenarios on storage that all nodes share. The report
# goes to DIR/report, and the merge's text to DIR/report.txt. Submitting again resumes.
# Choose partition, account and time limit with sbatch's own variables, such as SBATCH_PARTITION.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 TASKS DIR run|compare ARGUMENTS..." >&2
  exit 2
fi
tasks=$1
mkdir -p "$2/logs"
dir=$(realpath "$2")
shift 2

array=$(
  sbatch --parsable --job-name zonesim --array "1-$tasks" --cpus-per-task "${CPUS_PER_TASK:-1}" \
    --requeue --open-mode append --output "$dir/logs/shard-%a.log" /dev/stdin "$tasks" "$dir" "$@" <<'TASK'
#!/usr/bin/env bash
tasks=$1 dir=$2
shift 2
zonesim "$@" --jobs "$SLURM_CPUS_PER_TASK" --shard "$SLURM_ARRAY_TASK_ID/$tasks" --out "$dir/shards"
status=$?
# A task that was killed gets three more tries. Bad input would only fail again.
if ((status > 128 && ${SLURM_RESTART_COUNT:-0} < 3)); then
  scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit $status
TASK
)
array=${array%%;*}

# With afterany, a task that fails for good makes the merge name its shard, and not wait forever.
merge=$(
  sbatch --parsable --job-name zonesim-merge --dependency "afterany:$array" \
    --output "$dir/report.txt" --error "$dir/logs/merge.log" /dev/stdin "$dir" <<'MERGE'
#!/usr/bin/env bash
exec zonesim merge "$1/shards" --out "$1/report"
MERGE
)
echo "array $array merge ${merge%%;*}"
