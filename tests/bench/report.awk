# SPDX-License-Identifier: MIT
#
# Makes the tables of drivers.sh from its samples.

function note(list, name)
{
	if (!((list, name) in seen))
		names[list, ++count[list]] = name
	seen[list, name]
}

# Keeps each series sorted.
function add(series, value,	i)
{
	in_turn[series, size[series] + 1] = value
	for (i = ++size[series]; i > 1 && samples[series, i - 1] > value; i--)
		samples[series, i] = samples[series, i - 1]
	samples[series, i] = value
}

function quantile(series, share,	at, below)
{
	at = 1 + share * (size[series] - 1)
	below = samples[series, int(at)]
	return below + (at - int(at)) * (samples[series, int(at) + 1] - below)
}

function median(series)
{
	return quantile(series, 0.5)
}

function summary(series)
{
	return sprintf("%11.1f %11.1f %5.0f%%", samples[series, 1], median(series),
		100 * (quantile(series, 0.75) - quantile(series, 0.25)) / median(series))
}

# The host's speed varies, so each sample is set against the one taken next to it. The median of
# n ratios lies within 0.98 * sqrt(n) ranks of the true one in 95% of runs, whatever their spread.
function verdict(series, base, goal,	ratios, n, i, rank, low, high)
{
	ratios = series SUBSEP base
	n = size[series]
	for (i = 1; i <= n; i++)
		add(ratios, in_turn[series, i] / in_turn[base, i])
	rank = int(n / 2 - 0.98 * sqrt(n))
	if (rank < 1)
		rank = 1
	low = samples[ratios, rank]
	high = samples[ratios, n + 1 - rank]
	return sprintf("%5.3f %5.3f-%5.3f %5.2f %-6s", median(ratios), low, high, goal,
		high <= goal ? "met" : low <= goal ? "level" : "MISSED")
}

function print_path(path,	i, who, k, value)
{
	for (i = 1; i <= count["contestant"]; i++) {
		who = names["contestant", i]
		printf "%-18s %-10s %s %-30s", (i == 1 ? path : ""), who, summary(who SUBSEP path),
			(i == 1 ? "" : verdict("relume" SUBSEP path, who SUBSEP path, goals[path]))
		for (k = 1; k <= columns; k++) {
			value = counts[who, path, shown[k]]
			printf (value < 100 ? " %10.3g" : " %10.0f"), value
		}
		printf "\n"
	}
}

function print_growth(row,	few, many)
{
	few = row SUBSEP names[row, 1]
	many = row SUBSEP names[row, 2]
	printf "%-18s %6d %s %6d %s %s\n", row, names[row, 1], summary(few), names[row, 2],
		summary(many), verdict(many, few, 1.5)
}

$1 == "count" && $3 == "path" {
	split($0, heading)
}

$1 == "count" {
	for (i = 4; i <= NF; i++)
		counts[$2, $3, heading[i]] = $i + 0
}

$1 == "time" {
	note("contestant", $2)
	note("path", $3)
	goals[$3] = $4
	add($2 SUBSEP $3, $5 + 0)
}

$1 == "growth" && $3 == "idle-context" {
	idle_kib = $4
	next
}

$1 == "growth" {
	note("row", $3)
	note($3, $4)
	add($3 SUBSEP $4, $5 + 0)
}

END {
	columns = split("syscalls reads writes interrupts copied", shown)
	print "\n" chip ", simulated. Microseconds and counts for one operation. The spread is the"
	print "interquartile range over the median. A ratio is the median of relume's samples over"
	print "that row's, turn by turn. It is level if its 95% confidence interval holds the goal.\n"
	printf "%-18s %-10s %11s %11s %6s %5s %11s %5s %-6s", "path", "driver", "fastest", "median",
		"spread", "ratio", "interval", "goal", ""
	for (i = 1; i <= columns; i++)
		printf " %10s", shown[i]
	printf "\n"
	for (i = 1; i <= count["path"]; i++)
		print_path(names["path", i])

	printf "\n%-18s %6s %11s %11s %6s %6s %11s %11s %6s %5s %11s %5s\n", "growth on relume",
		"live", "fastest", "median", "spread", "live", "fastest", "median", "spread", "ratio",
		"interval", "goal"
	for (i = 1; i <= count["row"]; i++)
		print_growth(names["row", i])
	printf "\nhost memory of an idle context: %d KiB, goal 4096: %s\n", idle_kib,
		(idle_kib <= 4096 ? "met" : "MISSED")
}
