#!/usr/bin/env bash
# Runs predict and sweep as job arrays on a private Slurm, interrupts two tasks of each, and compares the
# results with those of one process. Run `make build` first; private.sh says what else it needs.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
root=$here/../..

fail() { echo "$*" >&2; tail -n 5 ./*.log >&2; exit 1; }

if [ "${1-}" != inside ]; then
	[ -x "$root/bin/pipeline" ] || { echo "no bin/pipeline: make build" >&2; exit 1; }
	PATH=$root/bin:$PATH OMP_NUM_THREADS=1 exec "$here/private.sh" "$here/check.sh" inside
fi

# await COMMAND...: waits until it succeeds.
await() {
	local deadline=$((SECONDS + 300))
	until "$@"; do
		((SECONDS < deadline)) || fail "waited in vain for: $*"
		sleep 0.05
	done
}

# freeze TASK FIRST LATER: stops the task's process once it has made the file FIRST, and prints its id.
# The file LATER must still be missing, or the interruption would prove nothing.
freeze() {
	local pid
	await test -e "$2"
	if ! pid=$(pgrep -f "^pipeline .* --shard $1/3$") || ! kill -STOP "$pid" || [ -e "$3" ]; then
		fail "task $1 ended before it could be interrupted"
	fi
	echo "$pid"
}

is() { [[ $(scontrol --oneliner show job "$1") =~ $2 ]]; }

# crash JOB TASK FIRST LATER: SIGKILL, as from a lack of memory.
crash() {
	local pid
	pid=$(freeze "${@:2}")
	kill -KILL "$pid"
	await is "$1_$2" JobState=FAILED
	scontrol requeue "$1_$2"
}

# preempt JOB TASK FIRST LATER: Slurm itself wakes and ends the task.
preempt() {
	freeze "${@:2}" > /dev/null
	scontrol requeue "$1_$2"
}

submit() { sbatch --parsable --array=0-2 --cpus-per-task=1 "$here/$1.sbatch" "${@:2}"; }

# finish JOB WATCHER...: tasks 0 and 1 must succeed at their second start, and task 2 at its first.
finish() {
	wait "$2"
	wait "$3"
	while [ -n "$(squeue --noheader)" ]; do
		((SECONDS < 900)) || fail "job $1 does not end"
		sleep 1
	done
	for task in 0 1 2; do
		is "$1_$task" "JobState=COMPLETED .* Restarts=$((task < 2)) " || fail "$(scontrol show job "$1_$task")"
	done
}

# copies N: the invented sample N times, with ids of their own.
copies() {
	awk -v n="$1" '{ for (i = 0; i < n; i++) { copy = $0; gsub(/"t[0-9]+/, "&c" i, copy); print copy } }' \
		"$root/sample/threads.jsonl"
}

sbatch --version
copies 150 > threads.jsonl
pipeline run --task A --recipe bag --data sample --out model &> model.log || fail "no model"
pipeline predict threads.jsonl --model model --csv --out whole 2> whole.log || fail "no unsharded prediction"

job=$(submit predict threads.jsonl --model model --csv --out parts)
crash "$job" 0 parts/part-0-00001.csv parts/part-0-00030.csv &
crashing=$!
preempt "$job" 1 parts/part-1-00001.csv parts/part-1-00030.csv &
finish "$job" "$crashing" $!

rows() { tail -q -n +2 "$1"/part-* | sort; }
[ -e parts/_SUCCESS ] || fail "the parts are not marked as complete"
cmp <(rows whole) <(rows parts) || fail "the parts hold other rows than an unsharded run"
[ -z "$(rows parts | uniq -d)" ] || fail "a row is there twice"
[ "$(grep -l 'of which [1-9][0-9]* are done' predict-*.log | wc -l)" = 2 ] || fail "a task did not keep its parts"
echo "predict: the same $(rows parts | wc -l) rows as unsharded, none twice"

cat > sweep.toml << END
task = "A"
data = "sample"
seeds = [1, 2, 3, 4, 5, 6]
folds = ["random"]

[grid]
fold_count = [2, 3, 4]

[[row]]
recipe = "bag"
END
pipeline sweep sweep.toml --out alone --table csv > alone.csv 2> alone.log || fail "no unsharded sweep"

# run TASK head|tail: what marks the task's first or last run as finished.
run() { pipeline sweep sweep.toml --out runs --list --shard "$1/3" | awk '{ print $3 "/run.json" }' | "$2" -n 1; }
marks=("$(run 0 head)" "$(run 0 tail)" "$(run 1 head)" "$(run 1 tail)")
job=$(submit sweep sweep.toml --out runs)
crash "$job" 0 "${marks[@]:0:2}" &
crashing=$!
preempt "$job" 1 "${marks[@]:2:2}" &
finish "$job" "$crashing" $!

# Before the table, whose command would do what the tasks had left.
[[ $(pipeline sweep sweep.toml --out runs --list) != *to-do* ]] || fail "the tasks left runs undone"
pipeline sweep sweep.toml --out runs --table csv > runs.csv 2> table.log || fail "no table"
cmp alone.csv runs.csv || fail "the table differs from an unsharded one"
answers() { (cd "$1" && find . -name '*-probabilities.json' | sort | xargs sha256sum); }
cmp <(answers alone) <(answers runs) || fail "a run's probabilities differ from the unsharded ones"
cat runs.csv
echo "sweep: the same table as unsharded, and the same $(answers runs | wc -l) files of probabilities"
