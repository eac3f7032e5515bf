#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A function's name leads to its clone and its cold part, but an offset from it never to the cold part.
#
# usage: clones.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1")
cd "$temporary"

cat >work.c <<'END'
struct job { long state, rare, usual; };
__attribute__((cold)) void complain(long);
static __attribute__((noinline)) long work(volatile struct job *job, int times)
{
	if (job->state) {
		complain(job->rare);
		complain(job->rare);
	}
	return job->usual * times;
}
long both(struct job *a, struct job *b) { return work(a, 5) + work(b, 5); }
END

for language in c c++; do
	gcc -x "$language" -O2 -g -freorder-blocks-and-partition -fPIC -shared -o work.so work.c
	succeeds nm work.so
	says 'work.*\.constprop\.0\.cold$'
	succeeds "$dwarfscope" types work.so work
	says 'struct job \+8 rare'
	says 'struct job \+16 usual'
	mapfile -t offsets < <(sed -En 's/.*(\+0x[0-9a-f]+).*struct job \+(0|16) .*/\1/p' <<<"$output")
	succeeds "$dwarfscope" types work.so work+0 "${offsets[@]/#/work}"
	says 'struct job \+0 state'
	never_says 'cold|rare'
done
