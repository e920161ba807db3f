#!/bin/bash
# SPDX-License-Identifier: MIT
#
# usage: [ROUNDS=N] [WAIT=auto|spin|sleep] drivers.sh [CHIP...]
#
# Times and counts the same program on relume and on nouveau. Each has a machine of its
# own. They take turns on one core, sample by sample, so that other load on the host falls on all.
set -euo pipefail

BUILD=${BUILD:-$PWD/build}
programs=$BUILD/tests
report=$(dirname "$0")/report.awk
core=$(awk '$1 == "Cpus_allowed_list:" { print $2 + 0 }' /proc/self/status)

mkdir -p "$BUILD/scratch"
scratch=$(mktemp -d "$BUILD/scratch/XXXXXX")
trap 'rm -rf "$scratch"' EXIT

declare -A commands results

# The machine runs a shell, which ends with its input.
boot()
{
	local contestant=$1 chip=$2 in out

	rm -f "$scratch/$contestant".*
	mkfifo "$scratch/$contestant".{in,out}
	"$BUILD/bin/relume-vm" --driver "${contestant%-*}" --gpu "$chip" --timeout 7200 \
		--host-cpu "$core" --sim "--counters=$scratch/$contestant.counters" -- sh \
		< "$scratch/$contestant.in" > "$scratch/$contestant.out" &
	exec {in}> "$scratch/$contestant.in" {out}< "$scratch/$contestant.out"
	commands[$contestant]=$in
	results[$contestant]=$out
	contestants+=("$contestant")
	run start "$contestant" true
}

# Prints a command's lines behind KIND and CONTESTANT, up to its end or its next wait for a turn.
collect()
{
	local kind=$1 contestant=$2

	while read -r state && [[ $state != "exit "* && $state != turn ]]; do
		echo "$kind $contestant $state"
	done <&"${results[$contestant]}"
	[[ $state == "exit 0" || $state == turn ]] ||
		{ echo "the $kind step failed on $contestant" >&2; return 1; }
}

# run KIND CONTESTANT COMMAND...
run()
{
	local kind=$1 contestant=$2 narrow=0

	shift 2
	[[ $contestant != *-32 ]] || narrow=1
	echo "RELUME_32BIT_ADDRESSES=$narrow ${*@Q}; echo \"exit \$?\"" >&"${commands[$contestant]}"
	collect "$kind" "$contestant"
}

time_in_turns()
{
	local contestant order=("${contestants[@]}")

	# Random addresses make one process up to a tenth faster than the next in the emulator.
	for contestant in "${order[@]}"; do
		run time "$contestant" setarch -R "$programs/bench-times" "${WAIT:-auto}"
	done
	while [ "$state" = turn ]; do
		for contestant in "${order[@]}"; do
			echo >&"${commands[$contestant]}"
			collect time "$contestant"
		done
		# No machine always finds the core as the same other one left it.
		mapfile -t order < <(printf '%s\n' "${order[@]}" | tac)
	done
}

measure()
{
	local chip=$1 contestants=() contestant round state

	boot relume "$chip"
	boot nouveau "$chip"
	# On Fermi, 32-bit addresses take nouveau's older interface, which is faster.
	if run start relume "$BUILD/samples/device-query" | grep 'capability  *2' > /dev/null
	then
		boot nouveau-32 "$chip"
	fi

	for contestant in "${contestants[@]}"; do
		run count "$contestant" "$programs/bench-counts" "$scratch/$contestant.counters"
	done
	for ((round = 0; round < ${ROUNDS:-3}; round++)); do
		time_in_turns
		run growth relume "$programs/bench-growth"
	done
}

[ $# -gt 0 ] || set -- gf100 gt200
for chip; do
	(
		measure "$chip" > "$scratch/samples"
		for fd in "${commands[@]}"; do
			echo exit >&"$fd"
		done
		wait
	)
	LC_ALL=C awk -v "chip=$chip" -f "$report" "$scratch/samples"
done
