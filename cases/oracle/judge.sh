#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Runs judge.c's tests on one architecture, with layouts from marks and from DWARF.
#
# usage: judge.sh ARCH TRACE-ARGUMENT...
set -euo pipefail

arch=$1 folder=$O/score/$1
shift
tested=0
while read -r test; do
	program=$folder/$test
	cases/tools/oracle/trace "$@" generated "$program" marks >"$program.marks.trace"
	cases/tools/oracle/trace "$@" cases "$program" >"$program.dwarf.trace"
	for route in marks dwarf; do
		"$O/bin/judge-test" known cases/oracle/known.c "$arch" $route "$program.$route.trace"
		tested=$((tested + 1))
	done
done <"$folder/oracle/known.tests"
[ $tested = 6 ]

cat "$folder"/{generated/seed-{1,4},python}.traces | while read -r trace; do
	"$O/bin/judge-test" resolvers "$trace"
done
