#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The gate lists the mutants that survived, and fails on them only if the subject asks.
# shellcheck disable=SC2016
. cases/reports/support/mutants.sh
. cases/reports/support/toy.sh
. "$source_root/cases/reports/support/site.sh"

judge() { harness dashboard gate ARCH=arm64 BASE=HEAD; }
head=$(git rev-parse HEAD)
killed=$(mutant lib/sign.c killed)
survivors="$killed,$(mutant lib/sign.c survived),$(mutant other/file.c uncovered),$(mutant lib/sign.c unbuilt)"

run arm64 a positive
mutants "$head" false "$survivors"
succeeds judge
says '^  -     mutants +1 of 3 killed, 33.3%, in the changed lines on arm64; 1 more did not build$' \
	'^lib/sign.c:3:8: `<` became `<=`, not noticed by 2 tests: if \(x <b> 0\)$' '^other/file.c:3:8: .*no test runs the line'
reading $site/index.html
has 'if (x <del class="fail">&lt;</del><ins class="skip">&lt;=</ins>b&gt; 0)'
has 'sign.c.gcov.html#L3">lib/sign.c:3</a>'
complete

# Results of other sources say nothing.
sed -i '/^floors/a kill_mutants = yes' dwarfscope.conf
run arm64 a positive
succeeds judge
says '^  -     mutants +these sources have not been mutated; run `make mutate`$'
mutants "$head" true "$survivors"
fails judge
says '^The gate FAILED on mutants\.$'
mutants "$head" false "$killed"
succeeds judge
says '^  ok    mutants +1 of 1 killed'
mutants "$head" true "$killed"
succeeds judge
says '^  -     mutants .*which is not the whole of this change$'
mutants 0123456789 false "$survivors"
succeeds judge
says '^  -     mutants .*which is not the whole of this change$'
echo '{"version":2}' >build/results/mutants.json
fails judge
has 'mutants.json: its format is version 2'
