#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Patches Debian's 6.12, and checks the verdicts on arm64.
. cases/kernel/support/tree.sh

check() { harness setup check ARCH=arm64 BASE=HEAD "$@"; }
listing() { find . -printf '%p %s %T@\n' | sort; }
requeue() { insert kernel/futex/requeue.c '^int futex_requeue\(' 'if \(nr_wake < 0'; }

# The tree has what a build in place leaves, and a new file, and none of it may change.
unreached_return() {
	local before

	mkdir -p include/config arch/arm64/include/generated
	touch .config include/config/auto.conf arch/arm64/include/generated/stale.h kernel/sys.o
	add_unreached_return
	before=$(listing)
	fails check
	[ "$before" = "$(listing)" ] || fail 'the harness wrote to the tree'
	git checkout -q .
	gate_names_return ARCH=arm64
	succeeds grep -o 'futex/[^<]*; 1 of 2 branches' "$out/dashboard/index.html"
	(($(grep -c '^  CC ' "$out/arm64/kernel-build.log") < 5)) || fail 'the build was not incremental'
}

warning() {
	requeue <<<$'\tWARN_ON(nr_requeue > 0);'
	fails check
	says 'FAIL +futex/.*the kernel reported: WARNING: .* at kernel/futex/requeue.c' '^ +broke +futex/' \
		'changed lines +1 of 1 covered' "futex_requeue\+0x[0-9a-fx/]+ kernel/futex/requeue.c:$at$"
}

# The guest dies of it, and the tests after it run in another.
null_read() {
	requeue <<-'EOF'
		static struct futex_q *nothing;
		if (nr_requeue > 0)
		return READ_ONCE(nothing)->bitset;
	EOF
	fails check TARGETS='futex size'
	# shellcheck disable=SC2016 # The message has these quotes.
	says 'FAIL +futex/.*read of `struct futex_q.bitset` through NULL, at kernel/futex/requeue.c:'$((at + 2)) \
		'size: 1 passed, 0 failed'
	never_says 'did not run'
}

warning_in_the_boot() {
	insert kernel/futex/core.c '^static int __init futex_init\(' '^\treturn 0;' <<<$'\tWARN_ON_ONCE(1);'
	fails check
	says 'FAIL +boot: the kernel reported: WARNING: .* at kernel/futex/core.c' 'changed lines +1 of 1 covered'
}

# gcov cannot see into the first two, the third is a header, and the last two are not for this kernel.
beyond_gcov() {
	insert arch/arm64/kernel/entry-common.c 'noinstr el0_svc\(' 'do_el0_svc' <<-'EOF'
		if (regs->regs[8] == 123456789)
		panic("never");
	EOF
	local in_noinstr=$at
	insert arch/arm64/kernel/entry.S '^SYM_FUNC_START\(cpu_switch_to\)' 'THREAD_CPU_CONTEXT' <<<$'\tnop'
	insert kernel/futex/futex.h ' futex_match\(' 'return' <<<$'\tif (key1 == key2)\n\t\treturn 1;'
	insert arch/x86/kernel/perf_regs.c '^int perf_reg_validate\(' 'if' <<<$'\tmask &= ~0ULL;'
	insert kernel/futex/waitwake.c '^int futex_wake\(' 'if \(!bitset\)' <<<$'#ifdef CONFIG_X86\n\tbitset++;\n#endif'
	fails check TARGETS=futex
	says "^arch/arm64/kernel/entry-common.c:$((in_noinstr + 1)): (not covered|no verdict) in el0_svc" \
		'^arch/x86/kernel/perf_regs.c: not built into' \
		"^kernel/futex/waitwake.c:$((at + 1)): not covered \(not built\)" 'changed lines +3 of 7 covered' \
		'^kernel/futex/futex.h:[0-9]+: not covered in futex_match\(\): return 1;$'
}

# The new file is untracked, needs an option that is off, and is reached only by its suite.
new_suite() {
	cat >lib/math/twice_kunit.c <<-'EOF'
		#include <kunit/test.h>
		static void doubles(struct kunit *test)
		{
			KUNIT_EXPECT_EQ(test, 2 * 2, 4);
		}
		static struct kunit_case cases[] = { KUNIT_CASE(doubles), {} };
		static struct kunit_suite suite = { .name = "twice", .test_cases = cases };
		kunit_test_suite(suite);
	EOF
	# shellcheck disable=SC2016 # make expands it.
	echo 'obj-$(CONFIG_TWICE_KUNIT_TEST) += twice_kunit.o' >>lib/math/Makefile
	printf '%s\n' 'config TWICE_KUNIT_TEST' ' tristate "Twice"' ' depends on KUNIT && CORDIC' >>lib/math/Kconfig
	succeeds check KUNIT=twice
	says 'kunit: 1 passed' 'changed lines +3 of 3 covered'
	succeeds grep -F '{"line":4,"tests":["the boot of kunit/twice"]}' "$out/results/arm64/reach.json"
}

break_rational() { sed -i 's/^\t\*best_numerator = n1;/\t*best_numerator = n1 + 1;/' lib/math/rational.c; }

broken_suite() {
	break_rational
	fails check
	says '^The patch chose kunit/rational, for lib/math/rational.c' '^ +broke +kunit/rational' \
		'FAIL +kunit/rational: .*Expected' 'repro ARCH=arm64 CASE=kunit/rational'
}

# The suite notices a wrong sum, but no row of it has a numerator so large that the limit matters.
mutants() {
	sed -i 's/n2 = n0 + a \* n1;/n2 = a * n1 + n0;/; s/^\tn = given_numerator;/\tn = given_numerator \& LONG_MAX;/' \
		lib/math/rational.c
	insert lib/math/rational.c '^void rational_best_approximation\(' '^\tfor ' <<<$'\tif (n >= LONG_MAX)\n\t\tn--;'
	succeeds harness setup mutate ARCH=arm64 BASE=HEAD
	says "^lib/math/rational.c:$at:8: .>=. became .>., not noticed by 1 test" \
		"^lib/math/rational.c:$((at + 1)):4: .--. became .\+\+., no test runs the line" \
		'rational.c:[0-9]+: .\+. became .-., killed by kunit/rational' '^Mutants: 3 of 5 killed'
	[ "$(git diff --numstat)" = $'4\t2\tlib/math/rational.c' ] || fail 'a fault reached the tree'
}

# Both runs pass, but the second has lost a case that the patch did not remove from the suite.
lost_subtest() {
	insert lib/kunit/test.c '^int kunit_run_tests\(' 'struct kunit_case \*test_case;' <<-'EOF'
		suite->test_cases += !strcmp(suite->name, "list-kunit-test");
	EOF
	fails check KUNIT=list-kunit-test
	says '^ +broke +kunit/list-kunit-test' 'list_test_list_init is not reached'
}

# The fourth commit does not build, and the fifth mends it.
bisection() {
	for number in {1..8}; do
		case $number in
		4) echo '#error' >>lib/math/gcd.c ;;
		5) git checkout -q HEAD~1 lib/math/gcd.c ;;
		7) break_rational ;;
		*) echo "/* $number */" >>lib/math/lcm.c ;;
		esac
		git commit -qam "Commit $number"
	done
	echo 'not C' >>lib/math/lcm.c
	succeeds harness bisect ARCH=arm64 CASE=kunit/rational GOOD=HEAD~8 REPEAT=2
	says "^$(git rev-parse HEAD~1) is the first bad commit" 'skip +it does not build'
	succeeds git status --short
	[ "$output" = ' M lib/math/lcm.c' ] || fail 'the tree has changed'
}

debugger() {
	succeeds harness setup repro ARCH=arm64 TARGETS=futex CASE='futex/*run.sh' BASE=none GDB=1 \
		<<<$'lx-version\nbreak futex_requeue\ncontinue\nbacktrace'
	says 'Linux version 6\.12' '#0 +futex_requeue ' ' at .*kernel/futex/requeue.c:[0-9]+'
}

# The kernel has the patch, and the harness builds nothing but the tests.
given_kernel() {
	local given=$temporary/given

	add_unreached_return
	succeeds harness run ARCH=arm64 TARGETS=futex BASE=none
	mkdir -p "$given/arch/arm64/boot"
	cp "$out"/arm64/kernel/{.config,vmlinux} "$given"
	cp "$out"/arm64/kernel/arch/arm64/boot/Image "$given/arch/arm64/boot"
	fails check KERNEL="$given"
	says 'changed lines +1 of 2 covered' "^kernel/futex/waitwake.c:$((at + 1)): (not covered|no verdict)"
	add_unreached_return
	fails check KERNEL="$given"
	says 'vmlinux was not built from kernel/futex/waitwake.c'
}

enter_tree trixie out
run_tests unreached_return warning null_read warning_in_the_boot beyond_gcov given_kernel debugger \
	new_suite broken_suite mutants lost_subtest bisection
