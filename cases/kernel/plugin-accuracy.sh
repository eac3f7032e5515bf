#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Runs the same tests on two builds of one source, with gcov and with the plugin, and holds the
# plugin's verdicts against gcov's counts. The plugin's rules were not tuned on these files.
# ACCURACY_ARCH names another guest than arm64.
. cases/kernel/support/tree.sh

arch=${ACCURACY_ARCH:-arm64}
settings=(ARCH="$arch" TARGETS='futex seccomp proc')
files=(kernel/futex/{pi,requeue,syscalls,waitwake}.c kernel/{capability,nsproxy,ptrace,seccomp}.c
	fs/proc/{array,fd,generic,inode,task_mmu}.c fs/{attr,d_path,ioctl,libfs,readdir}.c
	mm/{mlock,mremap,util}.c lib/{idr,iov_iter,kstrtox}.c)

# measure RUN SETTING...: prints `PATH:LINE HITS` for each line that has a verdict. Tests may fail on
# a stock kernel.
measure() {
	local results=$out/results/$1

	rm -rf "$results"
	capture harness run "${settings[@]}" CASE='futex proc seccomp/seccomp_bpf' BASE=HEAD "${@:2}" >&2 || true
	[ -f "$results/reach.json" ] || fail "the run $1 has no coverage" >&2
	jq -r '.files[] | "\(.path):\(.lines[] | select(.no_verdict).line)"' "$results/reach.json" |
		awk -F '[:,]' 'FILENAME == "-" { doubted[$0]; next }
			$1 == "SF" { path = $2 }
			$1 == "DA" && !((path ":" $2) in doubted) { print path ":" $2, $3 }' - "$results/coverage.info"
}

enter_tree trixie out
succeeds harness setup run "${settings[@]}" CASE=proc/self BASE=none
mkdir "$temporary/plain"
(cd "$out/$arch/kernel" && cp -a --parents .config vmlinux \
	"$(sed -n 's/^image = //p' "$source_root/vmconfigs/$arch.conf")" "$temporary/plain")

for file in "${files[@]}"; do
	echo '/* This file is measured. */' >>"$file"
done
measure "$arch" >"$temporary/gcov"
measure "$arch+plain" KERNEL="$temporary/plain" >"$temporary/plugin"

awk -v false_lines="$temporary/false" 'FNR == NR { ran[$1] = $2 > 0; lines++; next }
	!($1 in ran) { next }
	{ judged++ }
	$2 { covered++ }
	$2 && !ran[$1] { wrong++; print $1 >false_lines }
	!$2 && ran[$1] { missed++ }
	END {
		if (covered < 1000) { print "only " covered + 0 " lines are covered"; exit 1 }
		printf "a verdict: %d of %d, %.1f%%\n", judged, lines, 100 * judged / lines
		printf "falsely covered: %d of %d, %.2f%%\n", wrong, covered, 100 * wrong / covered
		printf "falsely uncovered: %d of %d, %.2f%%\n", missed, judged - covered,
			100 * missed / (judged - covered)
		exit judged < 0.7 * lines || wrong > 0.01 * covered
	}' "$temporary/gcov" "$temporary/plugin" ||
	fail "expected a verdict on 70% and at most 1% falsely covered; those are in $temporary/false"
