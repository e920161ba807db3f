#!/bin/bash
# SPDX-License-Identifier: MIT
#
# usage: lint.sh [FILE...]
#
# Run the linters and print TAP. With no FILE, on every file of the project.
set -uo pipefail

# shellcheck source=scripts/tap.sh
. scripts/tap.sh

if [ $# -eq 0 ]; then
	mapfile -t files < <(find .ci kernel lib scripts tests tools uapi -type f | sort)
else
	mapfile -t files < <(find "$@" -type f)
fi

# Run a command on the files that match $1 but not $2, in batches.
on_files()
{
	printf '%s\n' "${files[@]}" | grep -E "$1" | { grep -vE "$2" || true; } > "$scratch/files"
	xargs -r -d '\n' -n 8 -P "${LINT_JOBS:-1}" "${@:3}" < "$scratch/files"
}

checkpatch=(perl "$BUILD/guest/tools/checkpatch.pl" --file)

# These ask for helpers and types that exist only inside the kernel, or object
# to what C programs outside it need.
user_ignored=ARRAY_SIZE,AVOID_EXTERNS,BIT_MACRO,CONST_STRUCT,ENOSYS,NEW_TYPEDEFS,PREFER_ALIGNED
user_ignored+=,PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_FALLTHROUGH,SSCANF_TO_KSTRTO,STRCPY,STRNCPY
user_ignored+=,SYMBOLIC_PERMS,VOLATILE,NAKED_SSCANF,SPLIT_STRING,QUOTED_WHITESPACE_BEFORE_NEWLINE

# CUDA's qualifiers are macros, and its headers define families of types and functions with more.
header_ignored=$user_ignored,COMPLEX_MACRO,INLINE,MACRO_ARG_UNUSED,MACRO_WITH_FLOW_CONTROL
header_ignored+=,TRAILING_SEMICOLON

# Without these, checkpatch takes a pointer's declaration for a product.
printf '%s\n' 'CU[a-z]\w+' '(?:dim|uint)3' ir_edges > "$scratch/typedefs"
checkpatch+=(--typedefsfile "$scratch/typedefs")

# Programs whose answers were recorded elsewhere stay byte for byte as they were then.
recorded='^tests/acceptance/.*\.(c|h|cu)$'

spdx()
{
	! on_files '\.(c|h|cu|cuh|cpp|hpp|sh|mk)$' "$recorded" grep -L SPDX-License-Identifier | grep .
}

# clang-tidy takes each file's flags from the commands that make would run.
tidy()
{
	local file flags common

	# The sanitizers' headers come with gcc, but not with clang-tidy.
	ln -s "$(gcc -print-file-name=include/sanitizer)" "$scratch"
	common="-Wno-everything -idirafter $scratch"
	make -knB tests V=1 B="${BUILD#"$PWD"/}" -o "${BUILD#"$PWD"/}/relume.ko" 2> /dev/null |
		sed -n 's/^[^ ]* \(-std=.*\) -MMD -MP -c \([^ ]*\) -o .*/\2 \1/p' > "$scratch/commands"
	for file in "${files[@]}"; do
		[[ $file == *.c && $file != kernel/* && $file != tools/vm/awake/* ]] || continue
		flags=$(awk -v file="$file" '$1 == file { $1 = ""; print; exit }' "$scratch/commands")
		echo "$file -- ${flags:--D_GNU_SOURCE -I$BUILD/include} $common"
	done | xargs -r -L 1 -P "${LINT_JOBS:-1}" clang-tidy --quiet 2> /dev/null
}

check "checkpatch, kernel" on_files '^(kernel|uapi)/.*\.[ch]$' '^$' "${checkpatch[@]}" --strict
check "checkpatch, user space" on_files '\.[ch]$' '^(kernel|uapi|lib/include)/|'"$recorded" \
	"${checkpatch[@]}" --ignore "$user_ignored"
check "checkpatch, CUDA's headers" on_files '^lib/include/.*\.h$' '^$' \
	"${checkpatch[@]}" --ignore "$header_ignored"
check shellcheck on_files '\.sh$|^\.ci/run$' '^$' shellcheck -x
check "licence lines" spdx
check clang-tidy tidy
if printf '%s\n' "${files[@]}" | grep '^kernel/' > /dev/null; then
	check sparse make kernel-sparse
fi
tap_done
