# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# shellcheck shell=bash
# For the tests that build real kernels. They patch a clone of Debian's source, and keep their builds
# in KERNEL_BUILDS, so that only the first run takes long.
program=${O-}/bin/dwarfscope-harness
builds=${KERNEL_BUILDS:-${O-}/kernel-builds}
# shellcheck source=cases/harness/support/expect.sh
. cases/harness/support/expect.sh

export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@invalid
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# enter_tree SUITE NAME: the output folder, $out, is called NAME.
enter_tree() {
	local entry=${XDG_CACHE_HOME:-$HOME/.cache}/dwarfscope/linux-source-1-$1

	out=$builds/$2
	"$source_root/scripts/cached" "$entry" "$source_root/cases/kernel/support/fetch-source" "$1"
	git clone -q --shared "$entry" "$temporary/$1"
	cd "$temporary/$1" || exit
}

harness() { "$program" O="$out" "$@"; }

reset_tree() {
	git reset -q --hard origin/master
	git clean -qfdx
}

# insert FILE FUNCTION LINE <TEXT: puts TEXT above the first LINE after FUNCTION. Both are patterns,
# and $at becomes the number of the first new line.
insert() {
	at=$(awk -v head="$2" -v line="$3" '$0 ~ head { inside = 1 } inside && $0 ~ line { print NR; exit }' "$1")
	[ -n "$at" ] || fail "$1 has no line like '$3' after '$2'"
	sed -i "$((at - 1))r /dev/stdin" "$1"
}

# The futex tests wake waiters, but never so many.
add_unreached_return() {
	insert kernel/futex/waitwake.c '^int futex_wake\(' 'if \(!bitset\)' <<-'EOF'
		if (nr_wake == 123456789)
		return -EINVAL;

	EOF
	sed -i "${at}s/^/\t/; $((at + 1))s/^/\t\t/" kernel/futex/waitwake.c
}

# gate_names_return SETTING...: with that patch, only the gate fails, and only for that line.
gate_names_return() {
	add_unreached_return
	fails harness setup check BASE=HEAD "$@"
	says '^The patch chose futex, for kernel/futex/waitwake.c' ' passed, 0 failed, ' \
		'FAIL +changed lines +1 of 2 covered' '^The gate FAILED on changed lines\.$' \
		"^kernel/futex/waitwake.c:$((at + 1)): not covered in futex_wake\(\): return -EINVAL;$"
}

# run_tests FUNCTION...: all of them, or those that KERNEL_CASES names.
run_tests() {
	for test in ${KERNEL_CASES:-"$@"}; do
		[[ " $* " = *" $test "* ]] || continue
		echo "== $test"
		reset_tree
		$test
	done
}
