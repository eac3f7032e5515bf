#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# How bench-speed selects rows, judges targets and treats the cache, with stand-ins for the
# measured programs. The only figures that it checks are those that a stand-in prints.
#
# usage: speed.sh BENCH-SPEED
set -euo pipefail

bench=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir tmp
export TMPDIR=$work/tmp XDG_CACHE_HOME=$work/users-cache

stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

run() {
	"$bench" --commit abc --rounds 2 --file={ours=./ours,old=./old,our-calls=./ours,old-calls=./old} \
		--file={python=in/python,python.data=in/data,vmlinux=in/vmlinux} \
		--file={python,vmlinux}.names=/dev/null "$@"
}

rows() { run "$@" | tail -n +2 | tr -s ' '; }

fails_with() {
	local expected=$1

	shift
	if run "$@" >table 2>errors || ! grep -qF -- "$expected" errors || grep -E 'met|missed' table; then
		echo "bench-speed $* should fail with '$expected', and said: $(cat table errors)"
		exit 1
	fi
}

# The least figure of the rounds counts, and a missed target is no failure.
stand_in old 'echo 8 microseconds'
# shellcheck disable=SC2016
stand_in ours 'case $1 in
range) if [ -e ran ]; then echo 6 microseconds; else touch ran; echo 4 microseconds; fi ;;
register) echo 5 microseconds ;;
name) echo 160 microseconds ;;
esac'
rows api | diff - <(printf '%s\n' 'api/range us/call abc 8.00 4.00 2.00x less 5 us met' \
	'api/register us/call abc 8.00 5.00 1.60x less 5 us met' \
	'api/name us/call abc 8.00 160.00 20x more 5 us missed')
rows 'api/r*e' '*/name' | cut -d' ' -f1 | diff - <(printf '%s\n' api/range api/name)
fails_with "no row is called 'ap'" ap

# Only the selected rows' files are needed, and a perf in the PATH is not one to build.
run --needs --file perf=perf report/sym | diff - <(printf '%s\n' ./ours in/data)

# Each run starts from an empty cache, or from the one that a single report has filled.
# shellcheck disable=SC2016
stand_in ours 'cache=$XDG_CACHE_HOME/dwarfscope/analyses
mkdir -p "$cache"
echo "$1:" $(ls "$cache") >>log
touch "$cache/$1"
echo "9% struct a"'
rows report/type warm/python-annotate >table
diff log <(printf '%s\n' report: report: report: 'annotate: report' report: 'annotate: report')
awk '{ $6 = "N"; print }' table | diff - <(printf '%s - N - %s less no peer\n' \
	'report/type CPU s perf' 6x 'report/type wall s perf' 6x 'warm/python-annotate CPU s perf' 15x)
rows cache-write/python | grep -E ' 1\.1x more (met|missed)$'

stand_in ours 'echo "9% struct a"'
fails_with 'it left the cache empty' cache-write/python
fails_with 'nothing in its output matches' report/sym
stand_in perf 'echo "9% struct a"; echo no such key >&2; exit 1'
fails_with 'no such key' --file perf=./perf report/type
stand_in ours true
fails_with 'it printed nothing' report/type

# Before a pipe, only SIGPIPE is no failure.
stand_in old 'exec yes "0x10 load 8"'
cp old ours
rows types/first-line | grep -E ' 0\.5 s (met|missed)$'
stand_in ours 'echo "0x10 load 8"; exit 1'
fails_with 'killed by signal' types/first-line

find tmp -mindepth 1 | diff - /dev/null
[[ ! -e $XDG_CACHE_HOME ]]
