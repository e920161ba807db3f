#!/bin/bash
# SPDX-License-Identifier: MIT
#
# The ways in which a run of relume-vm goes wrong.
set -uo pipefail

# shellcheck source=scripts/tap.sh
. scripts/tap.sh

vm=$BUILD/bin/relume-vm

# fails STATUS MESSAGE ARGUMENT...
fails()
{
	local errors status

	errors=$("$vm" --timeout 300 "${@:3}" 2>&1 > "$scratch/stdout" < /dev/null)
	status=$?
	same "$1" "$status" && contains "$2" "$errors" && same "" "$(cat "$scratch/stdout")"
}

running()
{
	[[ $(ps -o state= -p "$1") == [^Z]* ]]
}

# Prints QEMU's and the simulator's ids once relume-vm has started both.
children_of()
{
	for _ in {1..300}; do
		[ "$(pgrep -c -P "$1")" -lt 2 ] || break
		sleep 0.1
	done
	pgrep -P "$1"
}

runs_on_core()
{
	local core pid qemu cores

	core=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
	"$vm" --timeout 300 --host-cpu "$core" -- sleep 1000 < /dev/null &
	pid=$!
	for _ in {1..300}; do
		qemu=$(pgrep -P $pid qemu) && break
		sleep 0.1
	done
	cores=$(sed -n 's/^Cpus_allowed_list:\s*//p' "/proc/$qemu/status")
	kill $pid
	wait $pid
	same "$core" "$cores"
}

# leaves_nothing STATUS SIGNAL TIMEOUT
leaves_nothing()
{
	local pid children child status

	# Without job control the shell would make a background job ignore SIGINT.
	set -m
	"$vm" --timeout "$3" -- sleep 1000 < /dev/null &
	pid=$!
	set +m
	mapfile -t children < <(children_of $pid)
	[ "$2" = none ] || kill -s "$2" -- -$pid
	wait $pid
	status=$?

	same 2 ${#children[@]} && same "$1" $status || return
	for child in "${children[@]}"; do
		for _ in {1..100}; do
			running "$child" || continue 2
			sleep 0.1
		done
		echo "process $child is left"
		return 1
	done
}

check "no command" fails 125 "no command given"
check "unknown option" fails 125 "--gpus" --gpus gf100 -- true
check "unknown driver" fails 125 "not 'nvidia'" --driver nvidia -- true
check "bad timeout" fails 125 "--timeout takes a whole number" --timeout 5s -- true
check "absent host core" fails 125 "may not run on processor 99999" --host-cpu 99999 -- true
check "the host core that is asked for" runs_on_core
check "empty chip name" fails 125 "empty chip name" --gpu gf100, -- true
check "unknown chip" fails 125 "gf999" --gpu gf999 -- true
check "missing program" fails 127 "cannot run ./absent: No such file" --gpu none -- ./absent
check "death by a signal" fails 139 "" --gpu none -- sh -c "kill -SEGV \$\$"
# 512 is the taint that the kernel sets when it prints a warning.
check "kernel warning" fails 125 "kernel warning" --gpu none -- \
	sh -c "echo 512 > /proc/sys/kernel/tainted"
check "a timeout leaves no process" leaves_nothing 124 none 4
check "Ctrl-C leaves no process" leaves_nothing 130 INT 300
check "SIGKILL leaves no process" leaves_nothing 137 KILL 300
tap_done
