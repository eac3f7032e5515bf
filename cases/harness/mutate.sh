#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Faults are planted in the changed lines of a copy, and only the tests that run a line judge its faults.
# shellcheck disable=SC2016
. cases/harness/support/project.sh

# Most of this runs on the host, where it is quicker.
subject 'gated = f.c' 'build = $CC $CFLAGS f.c main.c -o main' 'list = list' '[run host]' \
	'build = gcc --coverage -c f.c && make CFLAGS=--coverage main.o && gcc --coverage f.o main.o -o main' \
	'list = list' 'objects = .'
echo /build/ >.gitignore
printf '%s\n' 'count ./main count' 'sign ./main sign' 'broken false' >list
cat >main.c <<'END'
int count(unsigned long long), sign(int);
int main(int argc, char **argv)
{
	return *argv[1] == 'c' ? count(3) != 3 : sign(5) != 1 || sign(-5) != 0;
}
END
cat >f.c <<'END'
int old(int x) { return x + 1; }
END
commit
cat >>f.c <<'END'
int sign(int x)
{
	const char *text = "a < b"; /* a && b */

	if (x == 0) /* MUTATE_EXCL_LINE */
		return x + x;
	x = (int)(text - text) ?: x;
	return x>0;
}
int count(unsigned long long left)
{
	int steps = 0; /* MUTATE_EXCL_LINE */

	for (; left; left--)
		steps = steps ? 3 : !left ?: 3; /* MUTATE_EXCL_LINE */
	return steps;
}
int span(char *a, char *b) { return b - a; }
END
before=$(cat f.c)

succeeds harness mutate ARCH=host BASE=HEAD
says 'warning: broken fails without a fault' \
	'f.c:8: `-` became `\+`, does not build$' 'f.c:15: `--` became `\+\+`, killed by count on host$' \
	'^f.c:7:12: `\+` became `-`, no test runs the line: return x \+ x;$' \
	'^f.c:9:10: `>` became `>=`, not noticed by 1 test: return x>0;$' \
	'^Mutants: 1 of 5 killed, 20.0%, in the changed lines on host; 1 more did not build\.$'
never_says 'f.c:(1|4|6):'
[ "$(cat f.c)" = "$before" ] || fail 'the sources were changed'

# A seed gives a sample of all lines, and in a guest too each test has its own coverage.
succeeds harness mutate ARCH=arm64 MUTANTS=2 SEED=3
says '^Mutants: . of 2 killed, .* in a sample with SEED=3 on arm64' 'not noticed by 1 test'
fails harness mutate ARCH=host MUTATE=nothing.c
says 'MUTATE=nothing.c: there is no such file'
fails harness mutate ARCH=host CASE=broken
says 'no test passes without a fault'

sed -i '/^gated/a kill_mutants = yes' dwarfscope.conf
fails harness mutate ARCH=host BASE=HEAD CASE=count MUTANTS=2
says 'no test runs the line'
