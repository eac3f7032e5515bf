# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# shellcheck shell=bash
# What the tests of the page share. They run in their temporary folder.
. cases/harness/support/expect.sh

export sources=$source_root/cases/profile
dwarfscope=$(realpath "$1")
export dwarfscope XDG_CACHE_HOME
cd "$temporary" || exit
XDG_CACHE_HOME=$PWD/cache

record() {
	perf record -q -N --no-bpf-event "$@" >/dev/null
}

# probe PAGE OPTION...: keeps the lines that the page's script has left in $output.
probe() {
	local options=(--headless --disable-gpu --no-first-run --user-data-dir=profile
		--disable-background-networking --disable-component-update
		--host-resolver-rules='MAP * ~NOTFOUND')

	[ "$(id -u)" != 0 ] || options+=(--no-sandbox)
	output=$("${CHROMIUM:-chromium}" "${options[@]}" "${@:2}" --dump-dom "file://$PWD/$1" 2>/dev/null |
		grep -o 'PROBE.*')
	echo "$output"
}

command -v perf >/dev/null || fail 'perf is missing: install linux-perf'
record -e cpu-clock:u -o probe.data true || { echo 'this kernel does not let perf record' && exit 4; }
