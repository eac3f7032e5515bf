#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `dwarfscope-harness profile` on a program whose accesses are known.
#
# usage: exact.sh PART HARNESS DWARFSCOPE CLANG
# shellcheck disable=SC2016 # The profiled shells expand these.
. cases/harness/support/expect.sh

part=$1 harness=$(realpath "$2") dwarfscope=$(realpath "$3") clang=$4
source=$source_root/cases/profile/counted.c
mkdir -p "$temporary-$part"
rm -rf "$temporary-$part/a, folder"
mkdir "$temporary-$part/a, folder"
cd "$temporary-$part/a, folder"
export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} HOME=$PWD DEBUGINFOD_URLS=
unset PERF_BUILDID_DIR
ulimit -c 0

build() { gcc -O2 -fno-unroll-loops -g -o "$1" "$source" "${@:2}"; }
profile() { "$harness" profile "$@"; }
# Debug info for the C library would only cost time.
report() { "$dwarfscope" report --no-cache --top 0 --dso counted,first.so,second.so "$@"; }

# counts N: use_account() ran N times.
counts() {
	succeeds report --event accesses
	says " $((3000 * $1)) +struct account +read " " $((2000 * $1)) +struct account +written "
}

exits() {
	local status=0

	capture "${@:2}" || status=$?
	[ $status = "$1" ] || fail "expected the status $1, not $status"
}

# The addresses that use_account() touched, of which one is on the stack, within their page.
stack_of() {
	perf script -i "$1" -F addr,ip,sym | awk '$NF == "use_account" { print substr($1, length($1) - 2) }' |
		sort -u | xargs
}

test_counts() {
	build counted
	succeeds profile -- ./counted
	says '^\[ perf.data: [0-9]+ accesses, [0-9]+ simulated misses \(D1=32768,8,64\) \]$'
	counts 1
	says ' 1000 +struct account +wide' '^Counts are exact'
	never_says Shifted
	succeeds report
	says '^Misses are simulated, in a cache of 32 KiB with 8 ways and 64-byte lines'
	succeeds "$dwarfscope" annotate --no-cache use_account
	says '^Counts are exact' '^Misses are simulated' ' 3000 .* struct account.read'
	succeeds report --format json
	says '"event":"misses".*"exact":true,"simulated":\{"size":32768,"ways":8,"line":64\}'
	report --format html | grep -c 'Misses are simulated' || fail 'the page does not say so'

	succeeds perf report --stdio --sort symbol --show-total-period
	says "event 'accesses'" "event 'misses'" ' 500[01] +\[\.\] use_account'
	never_says 'Warning|WARNING'
	perf script -F event,period,ip,sym | grep -E ' 3000 +accesses: .* use_account' ||
		fail 'perf script lacks the loads'
	succeeds perf annotate --stdio --show-total-period use_account
	says '^ +3000 +:'

	profile -- ./counted
	cmp <(perf script -F event,period,ip,addr) <(perf script -i perf.data.old -F event,period,ip,addr) ||
		fail 'two runs differ'
	cp counted longer-name
	MORE=words profile -- ./longer-name with arguments
	[[ $(stack_of perf.data) && $(stack_of perf.data) = "$(stack_of perf.data.old)" ]] ||
		fail "the stack has moved: $(stack_of perf.data.old) is now $(stack_of perf.data)"
	build counted -static -no-pie -DROUNDS=4000000 2>/dev/null
	profile -- ./counted
	counts 4000
	says '% [0-9]{8}  total$'
}

test_cache() {
	build counted
	for geometry in '64 8 64' '64 12 64' '128 1 32' '1 20 128' '16 3 16'; do
		read -r sets ways line <<<"$geometry"
		expected=$(profile D1=$((sets * ways * line)),"$ways,$line" -- ./counted cache "$sets" "$ways" "$line")
		succeeds report --event misses --sort sym
		# Its return may miss too.
		says " ($expected|$((expected + 1))) +probe" "with $ways ways? and $line-byte lines"
	done
	for mistake in 32K 32K,8,48 32K,0,64 40K,8,64 0,8,64 4096M,8,64; do
		fails profile D1=$mistake -- ./counted
		says "D1=$mistake: "
	done
}

test_processes() {
	build counted
	profile -- ./counted threads 2
	counts 3
	says 'one CPU writes struct pair.left \(500[01] samples\) while another uses struct pair.right'
	profile -- ./counted threads 1
	counts 3
	never_says 'one CPU writes'
	profile -- ./counted shared
	counts 4
	profile -- ./counted fork
	counts 3
	profile -- ./counted exec /proc/self/exe
	counts 2
	exits 3 profile -- ./counted exec ./absent
	counts 1
	printf '#!/bin/sh -e\n./counted\n./counted | cat\n' >script
	chmod +x script
	profile -- ./script
	counts 2

	build first.so -shared -fPIC -DLIBRARY -DROUNDS=10
	build second.so -shared -fPIC -DLIBRARY -DROUNDS=20
	profile -- ./counted dlopen ./first.so ./second.so ./first.so >/dev/null
	succeeds report --event accesses --sort dso,typeoff
	says ' 60 .*first.so .* read ' ' 60 .*second.so .* read '
	succeeds env LD_PRELOAD="./first.so" "$harness" profile -- sh -c 'echo "$LD_PRELOAD"'
	says '^./first.so$'
}

test_rebuilt() {
	for id in sha1 none; do
		build counted -Wl,--build-id=$id
		profile -- ./counted
		build new -Wl,--build-id=$id -DROUNDS=500
		cp new counted
		profile -- ./counted
		succeeds report --event accesses --baseline perf.data.old
		says ' 1500 +struct account +read '
		never_says 'another build|warning'
		succeeds report --event accesses perf.data.old
		says ' 3000 +struct account +read '
	done
	build counted -g0
	profile -- ./counted
	succeeds report
	says 'counted: no debug info: it is stripped or was built without -g'
}

test_command() {
	[ "$(echo 'in' | profile -- sh -c 'read -r word && echo "$0 $word $1"' zero --help 2>/dev/null)" = \
		'zero in --help' ] || fail 'the input, the arguments or the output changed'
	exits 7 profile -- sh -c 'exit 7'
	exits $((128 + 11)) profile -- sh -c 'kill -SEGV $$'
	says '^\[ perf.data: '

	rm perf.data*
	mkfifo ready
	"$harness" profile -- sh -c 'trap "exit 5" TERM; echo >ready; while :; do :; done' &
	read -r <ready
	kill $!
	status=0
	wait $! || status=$?
	[[ $status = 5 && -s perf.data ]] || fail "SIGTERM gave the status $status, or no profile"

	exits 127 profile -- absent
	says 'absent: command not found'
	exits 126 profile -- "$source"
	fails profile ./counted
	says 'put -- before the command'
	fails profile
	says 'profile needs a command'
	fails profile ARCH=all -- true
	says 'profile takes one architecture'
	fails profile check -- true
	fails "$harness" check -- true
	says 'only profile takes a command'
	[ ! -e perf.data.old ] || fail 'a mistake replaced the profile'
}

test_architectures() {
	for conf in "$source_root"/vmconfigs/*.conf; do
		arch=$(basename "$conf" .conf)
		"$clang" --target="$(sed -n 's/^triplet = //p' "$conf")" -O2 -g -DBARE -nostdlib -static \
			-fuse-ld=lld -o counted "$source"
		fails profile -- ./counted
		counts 1
		[ "$arch" = s390x ] || fails profile ARCH=s390x -- ./counted
		[ "$arch" = s390x ] || says "counted is a program for $arch"
	done
}

"test_$part"
