#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The kernel's selftests on Debian's kernels. No kernel is built.
. cases/kernel/support/tree.sh

cache=${XDG_CACHE_HOME:-$HOME/.cache}/dwarfscope
made=tools/testing/selftests/made/up

# c_test NAME STATEMENTS
c_test() {
	printf '#include "../../kselftest.h"\n#include <signal.h>\n#include <linux/futex.h>\n%s\n' \
		"int main(void) { $2; return 0; }" >"$made/$1.c"
}

# A tree with the makefiles and the runner of the release SUITE, and a collection of every outcome.
enter_small_tree() {
	"$source_root/scripts/cached" "$cache/linux-3-$1" "$source_root/scripts/setup-kernel-tree" "$1"
	cp -r "$cache/linux-3-$1" "$temporary/$1"
	cd "$temporary/$1" || exit
	out=$temporary/out-$1
	rm debian-suite
	touch Kbuild Kconfig
	mkdir -p $made
	cat >$made/Makefile <<-'EOF'
		CFLAGS += $(KHDR_INCLUDES)
		TEST_GEN_PROGS := passes fails skips gives-up crashes hangs signals orphans broken unruled linked
		TEST_GEN_FILES := helper
		TEST_PROGS := script.sh
		include ../../lib.mk
		$(OUTPUT)/linked: $(OUTPUT)/part.o
		$(OUTPUT)/part.o: part.c ; $(CC) -c -o $@ $<
	EOF
	echo timeout=6 >$made/settings
	echo '#define ANSWER 0' >mm/answer.h
	printf '#include "../../../../../mm/answer.h"\nint part(void) { return ANSWER; }\n' >$made/part.c
	printf '#!/bin/bash\n./helper\nexit 0\n' >$made/script.sh
	chmod +x $made/script.sh
	c_test passes 'ksft_test_result_pass("pid %d at %p took %d ns\n", getpid(), (void *)main, 57);
		ksft_test_result_skip("second\n"); ksft_test_result(FUTEX_WAKE == 1, "uapi\n")'
	c_test fails 'return 1'
	c_test skips 'return KSFT_SKIP'
	c_test gives-up 'ksft_set_plan(3); ksft_test_result_pass("one\n"); ksft_exit_skip("no device\n")'
	c_test crashes 'ksft_test_result_pass("early\n"); raise(SIGSEGV)'
	c_test hangs 'pause()'
	c_test signals 'signal(SIGTERM, SIG_IGN); kill(0, SIGTERM)'
	c_test orphans 'if (!fork()) pause()'
	c_test broken 'return undeclared_word'
	c_test helper 'return another_word'
	c_test linked 'int part(void); return part()'
	git init -q
	git add -Af
	git commit -qm 'A part of a tree'
}

on_made() { harness ARCH=arm64 KERNEL=debian:bookworm BASE=none TARGETS=made/up "$@"; }
run_made() { on_made run "$@"; }
built_at() { stat -c %z "$out/arm64/kselftests/objects/made+up/kselftest/made/up/$1"; }

every_outcome() {
	local before

	enter_small_tree "$1"
	succeeds on_made setup
	fails run_made
	says '^5 passed, 6 failed, 2 skipped$' 'FAIL +made/up/fails: exit status 1' \
		'FAIL +made/up/crashes: crashed: Segmentation fault' \
		'FAIL +made/up/hangs: TIMEOUT after 6 seconds' \
		'FAIL +made/up/broken: it did not build' 'broken.c:.*error: .undeclared_word' \
		'FAIL +made/up/helper: it did not build' 'helper.c:.*error: .another_word' \
		'FAIL +made/up/unruled: it did not build' 'error: no rule to make .*unruled'
	succeeds cat "$out"/results/arm64*/run.json
	says '"name": ?"pid N at N took N ns"' '"name": ?"second"' '"name": ?"early"' '"reason": ?"no device"'
	[ -z "$(git status --porcelain --ignored)" ] || fail 'the build wrote in the tree'

	# Renewing the expected failures of one collection keeps those of another.
	mkdir -p "$out/expected"
	printf '%s\n' 'version 1' 'other/test a subtest' 'made/up/gone' >"$out/expected/arm64+bookworm.txt"
	succeeds on_made expected-failures
	succeeds cat "$out/expected/arm64+bookworm.txt"
	says '^other/test a subtest$' '^made/up/broken it did not build$' '^made/up/hangs TIMEOUT$'
	never_says gone
	rm -r "$out/expected"

	# Only what a changed file went into is built again, and nothing is left of what no longer builds.
	before=$(built_at passes)
	echo '#define ANSWER 3' >mm/answer.h
	c_test broken 'return 0'
	fails run_made CASE='made/up/l* made/up/broken'
	says '^1 passed, 1 failed, 0 skipped$' 'FAIL +made/up/linked: exit status 3'
	echo '#define ANSWER no_answer' >mm/answer.h
	fails run_made CASE='made/up/l*'
	says 'FAIL +made/up/linked: it did not build' 'error: .no_answer'
	echo '#define ANSWER 0' >mm/answer.h
	succeeds run_made CASE='made/up/l*'
	[ "$(built_at passes)" = "$before" ] || fail 'a program was built again for nothing'
	sed -i 's/^#define FUTEX_WAKE\s.*/#define FUTEX_WAKE 77/' include/uapi/linux/futex.h
	fails run_made CASE='made/up/p*'
	says 'FAIL +made/up/passes: not ok 3 uapi'

	# A CASE= that names a program plainly builds no other.
	c_test skips 'return 0'
	succeeds run_made CASE=made/up/broken
	fails built_at skips

	sed -i 's/ fails / /' $made/Makefile
	fails run_made CASE=made/up/hangs TIMEOUT_SCALE=0.5
	says 'TIMEOUT after 3 seconds'
	fails built_at passes
	fails run_made CASE=made/up/fails
	never_says 'FAIL +made/up/fails'

	echo 'this is no makefile' >>$made/Makefile
	fails run_made
	says '^0 passed, 1 failed, 0 skipped$' 'made/up/Makefile: it did not build: .*missing separator'
}

outcomes_bookworm() { every_outcome bookworm; }
outcomes_trixie() { every_outcome trixie; }
outcomes_sid() { every_outcome sid; }

# packaged SETTING...: with no tree, nothing fails but what is committed as expected to.
packaged() {
	cd "$source_root" || exit
	out=$builds/out-packaged
	succeeds harness setup check "$@"
	says ' passed, 0 failed, '
	never_says XPASS
}

eight_collections() {
	packaged ARCH='arm64 x86_64' KERNEL=debian:trixie \
		TARGETS='capabilities futex net/af_unix proc ptrace seccomp size timers'
}

all_guests() {
	packaged ARCH=all TARGETS='capabilities futex ptrace size'
	packaged ARCH='arm64 s390x x86_64' TARGETS='proc seccomp timers'
}

# These tests have no clone to reset.
reset_tree() { :; }

run_tests outcomes_bookworm outcomes_trixie outcomes_sid eight_collections all_guests
