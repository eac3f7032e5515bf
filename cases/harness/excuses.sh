#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A failure is excused only by what really fails at the gate's base, or is listed there.
. cases/harness/support/project.sh

run() { harness check ARCH=arm64 "$@"; }

subject 'sources = *.sh *.md helper' 'tests = *.sh' 'tolerate = yes'
echo 'grep -q fine notes.md && ./helper' >one.sh
echo true >two.sh
echo fine >notes.md
printf '#!/bin/sh\n' >helper
chmod +x helper
commit

# The results of a changed tree never stand in for the base's, however small the change.
chmod -x helper
fails run BASE=HEAD
fails run BASE=HEAD
says '^  broke +one.sh$'
chmod +x helper
echo bad >notes.md
fails run BASE=HEAD
fails run BASE=HEAD
says '^  broke +one.sh$'

commit
succeeds run BASE=HEAD
fails harness gate ARCH=arm64 BASE=HEAD~
says 'FAIL +arm64 patch +the run excused what fails at'

# The subject file counts as a source, although `sources` leaves it out.
subject 'sources = *.sh *.md helper' 'tests = one.sh' 'tolerate = yes'
fails harness gate ARCH=arm64 BASE=HEAD
says 'stale results: dwarfscope.conf'
fails run BASE=HEAD
says 'two.sh.*no longer runs'

# A change cannot excuse its own breakage by a line, with or without a run at the base.
subject 'tests = *.sh' 'lazy_base = yes'
git checkout -q HEAD~ -- notes.md
commit
echo false >two.sh
printf 'version 1\ntwo.sh\n' >dwarfscope.expected
fails run BASE=HEAD
says '^  broke +two.sh$'
succeeds run BASE=none
fails harness gate ARCH=arm64 BASE=HEAD
says 'two.sh.*is newly expected to fail'

# An expected failure in one attempt does not cover a crash in the next.
printf '%s\n' 'echo not ok 1 known' '! [ -e /tmp/again ] || kill -SEGV $$' 'touch /tmp/again' >two.sh
printf 'version 1\ntwo.sh known\n' >dwarfscope.expected
succeeds run BASE=none
fails run BASE=none REPEAT=2 -j1
says '^FAIL arm64: two.sh: crashed'

# A test that failed at the base has broken all the same if it gains a splat, or loses a subtest.
git rm -qf one.sh
rm dwarfscope.expected
subject 'tests = *.sh' 'tolerate = yes'
echo 'echo "WARNING: CPU: 0 PID: $$ at a.c:1 f+0x1/0x2" >/dev/kmsg' >splat.sh
echo 'echo ok 1 first; echo ok 2 second; echo not ok 3 known' >two.sh
commit
echo 'echo "WARNING: CPU: 0 PID: $$ at a.c:9 f+0x1/0x2" >/dev/kmsg' >>splat.sh
sed -i 's/second/second \\# SKIP gone/' two.sh
fails run BASE=HEAD
says '^  broke +splat.sh$' '^  broke +two.sh$' 'two.sh broke: second skips'
