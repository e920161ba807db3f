#!/bin/bash
# SPDX-License-Identifier: MIT
#
# A card that loses power under a working engine is no violation by its driver.
# About one cut in ten falls within a copy.
set -uo pipefail

# shellcheck source=scripts/tap.sh
. scripts/tap.sh

cuts()
{
	local output

	for _ in {1..40}; do
		output=$("$BUILD/tests/selftests/unplug" -v fall_off_the_bus) &&
			contains "pass:1 fail:0" "$output" || return
	done
}

check "40 cuts of power under load" cuts
tap_done
