#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# In a kernel tree the patch chooses the tests, and the base excuses failures. The tree has Debian's
# kselftest runner and made-up sources, and the guest boots the packaged kernel.
. cases/harness/support/project.sh

debian=${XDG_CACHE_HOME:-$HOME/.cache}/dwarfscope/linux-3-bookworm
selftests=tools/testing/selftests
rm dwarfscope.conf
mkdir -p $selftests/{clock,other} kernel/{clock,time} lib arch/{x86,s390} scripts
cp -r "$debian"/$selftests/{kselftest*,run_kselftest.sh,lib.mk,Makefile} $selftests
cp "$debian"/scripts/subarch.include scripts
touch Kbuild Kconfig kernel/{clock/tick,time/alarm,time/skip,lone}.c lib/sort.c arch/s390/head.S
printf 'headers:\n\tmkdir -p %s\n' "\$(O)/usr/include" >Makefile
printf '/*\n*.o\n' >.gitignore
printf '%b\n' 'ALARMS\nF:\tkernel/time/\nX:\tkernel/time/skip.c' "F:\t$selftests/other/\n" \
	'THE REST\nF:\t*\nF:\t*/' >MAINTAINERS
echo 'static struct kunit_suite suite = { .name = "lib_sort" };' >lib/test_sort.c
for name in clock other; do
	printf '%s\n' 'TEST_PROGS := first.sh second.sh third.sh' 'include ../lib.mk' >$selftests/$name/Makefile
	printf '#!/bin/sh\necho ok 1 good\necho not ok 2 known\n' >$selftests/$name/first.sh
	printf '#!/bin/sh\n' | tee $selftests/$name/second.sh >$selftests/$name/third.sh
	chmod +x $selftests/$name/*.sh
done
git add --force --all
commit
out=$temporary/out
on_tree() { harness O="$out" ARCH=arm64 BASE=HEAD "$@"; }

# chooses FILE PATTERN
chooses() {
	echo 'int added;' >>"$1"
	capture on_tree verify || true
	says "$2"
	git reset -q --hard
}

fails on_tree verify
says 'nothing to run: nothing has changed since the base'
chooses kernel/clock/tick.c '^The patch chose clock, for kernel/clock/tick.c \(by its folder\)$'
chooses kernel/time/alarm.c '^The patch chose other, for kernel/time/alarm.c \(MAINTAINERS: ALARMS\)$'
chooses lib/sort.c '^The patch chose kunit/lib_sort, for lib/sort.c \(by its name\)$'
chooses kernel/time/skip.c 'nothing to run: neither MAINTAINERS nor the folders'
chooses kernel/lone.c 'nothing to run: neither MAINTAINERS nor the folders'
fails on_tree verify TARGETS=clok
says 'TARGETS=clok: .* no such collection; the nearest is clock$'
fails on_tree verify KUNIT=lib_srot
says 'KUNIT=lib_srot: the tree has no such suite; the nearest is lib_sort$'
printf '# Mine\r\nCONFIG_A = y\r\n' >"$temporary/my config"
fails on_tree verify TARGETS=clock CONFIG="$temporary/my config"
says 'my config:2: expected CONFIG_NAME=VALUE'
fails on_tree verify TARGETS=clock O="$temporary/a b"
says 'cannot build in .*a b'

# A test that kills its guest fails alone. The new file is hidden by Debian's .gitignore.
echo 'echo c >/proc/sysrq-trigger' >>$selftests/clock/second.sh
echo 'int unbuilt;' >kernel/clock/new.c
touch kernel/clock/tick.o
before=$(find . -printf '%p %s %T@\n' | sort)
fails on_tree check KERNEL=default GUESTS=1
[ "$before" = "$(find . -printf '%p %s %T@\n' | sort)" ] || fail 'the harness wrote to the tree'
says "FAIL +clock/second.sh: the guest's kernel panicked" '^ +broke +clock/second.sh' \
	'^1 passed, 1 failed, 0 skipped, 1 failed as expected$' \
	'^kernel/clock/new.c: not built into' '^kernel/clock/new.c:1: not covered \(not built\): int unbuilt;$' \
	"^note: not gated by this run: $selftests/clock/second.sh$"
never_says tick.o
echo >>kernel/lone.c
fails on_tree gate
says 'stale results: the tree differs'
