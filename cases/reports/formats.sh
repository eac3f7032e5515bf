#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The readers and writers of lcov's tracefiles, of gcov's JSON, and of the harness's own files.
# shellcheck disable=SC2016
. cases/reports/support/made.sh

in_place=no project formats
mkdir lib "$scratch/formats-too"
touch lib/{b,c}.c "$scratch/formats-too/a.c"
ln -s "$scratch/formats-too/a.c" lib/outward.c
ln -s b.c lib/alias.c
printf '%s\n' 'a; /* LCOV_EXCL_LINE */' 'b;' '/* LCOV_EXCL_START LCOV_EXCL_STOP */' 'c; /* LCOV_EXCL_LINE LCOV_EXCL_STOP */' \
	'/* LCOV_EXCL_START */' '/* LCOV_EXCL_BR_STOP */' >lib/marked.c
ran arm64
results=build/results/arm64

# brief FILE: reads a tracefile as one line, without its totals.
brief() { output=$(grep -vE '^(TN|BRF|BRH|LF|LH|FNF|FNH|end)' "$1" | paste -sd ' '); }

# taken LINES EXPECTED: the dashboard's tracefile, after a run's that has these lines.
taken() {
	tr ' ' '\n' <<<"$1" >$results/coverage.info
	succeeds harness dashboard
	brief $site/coverage.info
	prints "$2"
}
taken 'TN:t #comment  SF:a.c VER:1 DA:1,1 DA:1,2,sum DA:3,0 BRDA:3,0,0,- BRDA:1,0,a,b,4 BRDA:1,1,0,- end_of_record' \
	'SF:a.c DA:1,3 BRDA:1,0,0,4 BRDA:1,0,1,0 DA:3,0 BRDA:3,0,0,-'
taken 'SF:a.c FNDA:2,f FN:3,9,f FNL:0,5,7 FNA:0,4,g FNA:0,0,h FN:8,f DA:1,1 end_of_record' \
	'SF:a.c FN:3,f FNDA:2,f FN:5,g FNDA:4,g FN:5,h FNDA:0,h DA:1,1'
reading $site/coverage.info
says '^FNF:3$' '^FNH:2$'
# Only a source of the tree counts, and only if it has a line.
taken "$(printf 'SF:%s DA:1,1 end_of_record ' "$PWD/lib/alias.c" "$PWD-too/a.c" /absent.c ../a.c lib/../a.c lib/c.c)SF:a.c end_of_record" \
	'SF:lib/b.c DA:1,1 SF:lib/c.c DA:1,1'

for line in DA:1 DA:0,1 DA:10000001,1 DA:1,-1 DA:1,x BRDA:1,0,1 BRDA:1,0,0,x FN:f FN:0,f FNDA:x,f FNL:0,x SF:a.c words; do
	printf '%s\n' SF:a.c DA:1,1 $line end_of_record >$results/coverage.info
	fails harness gate
	has 'coverage.info:3: not a line of an lcov tracefile'
done
for line in DA:1,1 end_of_record; do
	echo $line >$results/coverage.info
	fails harness gate
	has 'coverage.info:1: not a line of an lcov tracefile'
done

# This gcov prints $scratch/json, complains as in $scratch/complaint, and notes its objects.
printf '#!/bin/sh\ncd %q; shift 3; printf "$LC_ALL %%s\\n" "$@" >>asked; cat json; cat complaint >&2\n' "$scratch" >"$scratch/gcov"
chmod +x "$scratch/gcov"
mkdir build/{one,two}
touch "$scratch/complaint" build/one/a.gc{no,da}
collect() { "$tool" capture build/coverage.info "$PWD" "$scratch/gcov" build/one build/two; }

# object FOLDER FILE LINES [FUNCTIONS], and line NUMBER COUNT [FUNCTION [BRANCH...]]
object() { echo "{\"current_working_directory\":\"$1\",\"files\":[{\"file\":\"$2\",\"lines\":[$3],\"functions\":[${4-}]}]}"; }
line() { echo "{\"line_number\":$1,\"count\":$2,\"function_name\":\"${3-}\",\"branches\":[$(joined "${@:4}")]}"; }
defined() { echo "{\"name\":\"$1\",\"start_line\":$2,\"start_column\":$3,\"execution_count\":$4}"; }

# captured EXPECTED OBJECT...
captured() {
	printf '%s\n\n' "${@:2}" >"$scratch/json"
	succeeds collect
	brief build/coverage.info
	prints "$1"
}
one=$(line 1 1)
# A link counts as its target, unless that is outside the tree. A relative folder stands for the root.
captured 'SF:a.c DA:1,1 SF:lib/b.c DA:1,2 SF:lib/outward.c DA:1,1' "$(object elsewhere a.c "$one")" \
	"$(object "$PWD/lib" b.c "$one")" "$(object /usr "$PWD/lib/alias.c" "$one")" "$(object "$PWD" lib/outward.c "$one")" \
	"$(object "$PWD-too" a.c "$one")" "$(object "$PWD" lib/c.c '')"
# A negative count is none, and an impossible line is left out.
captured 'SF:a.c FN:1,f FNDA:0,f DA:1,1 DA:2,0' \
	"$(object . a.c "$one,$(line 2 -5),$(line 0 1),$(line 10000001 1)" "$(defined f 1 1 -1),$(defined g 0 1 1)")"
captured 'SF:lib/marked.c FN:2,g FNDA:1,g DA:2,1 DA:3,1 DA:8,1' \
	"$(object . lib/marked.c "$(for n in {1..7}; do line "$n" 1; echo ,; done)$(line 8 1)" "$(defined f 1 1 1),$(defined g 2 1 1)")"
# A call's return and its exception are no branches.
captured 'SF:a.c DA:1,1 BRDA:1,0,0,1 BRDA:1,0,1,2 BRDA:1,0,2,5 BRDA:1,0,3,7' \
	"$(object . a.c "$(line 1 1 f '{"count":1,"fallthrough":true}' '{"count":2}' '{"count":3,"fallthrough":true}' \
		'{"count":4,"throw":true}' '{"count":5}' '{"count":6,"throw":true}' '{"count":7,"fallthrough":true}')")"
# On one line, the instances of a template share their branches, and other functions do not.
captured 'SF:a.c FN:1,_Za FNDA:1,_Za FN:1,_Zb FNDA:1,_Zb FN:1,_Zc FNDA:1,_Zc DA:1,4 BRDA:1,0,0,1 BRDA:1,0,1,10 BRDA:1,0,2,4' \
	"$(object . a.c "$(joined "$(line 1 1 f '{"count":1}')" "$(line 1 1 _Za '{"count":2}')" "$(line 1 1 _Zb '{"count":4}')" \
		"$(line 1 1 _Zc '{"count":8}')")" "$(defined _Za 1 5 1),$(defined _Zb 1 9 1),$(defined _Zc 1 5 1)")"

# gcov reads each object once, in as many batches as it takes. One that never ran is read in one folder only.
touch build/one/ran{1..44}.gc{no,da} build/{one,two}/{idle,late}.gcno build/two/{a.gcno,late.gcda,ran1.gc{no,da}}
rm "$scratch/asked"
echo 'idle.gcda:cannot open data file, assuming not executed' >"$scratch/complaint"
LC_ALL=POSIX captured 'SF:a.c DA:1,2' "$(object . a.c "$one")"
succeeds diff <(sort "$scratch/asked") <(printf "C $PWD/build/%s.gcno\n" one/{a,idle,ran{1..44}} two/{late,ran1} | sort)
echo 'a.gcda:stamp mismatch with notes file' >"$scratch/complaint"
fails collect
has 'missing coverage data: a.gcda:stamp mismatch with notes file'
: >"$scratch/complaint"
echo '{"files":3}' >>"$scratch/json"
fails collect
has 'gcov printed something other than its JSON: {"files":3}'

# The harness writes what it reads.
json() { output=$(tr -d ' \t\n' <"$1"); }
tests='"broke":[{"name":"a/b","points":["p","q"]}],"fixed":[{"name":"c","points":[],"still_failing":["r"]}],"unchanged":[]'
lines='{"line":1,"tests":["a/b","c"]},{"line":3,"no_verdict":true,"tests":[]}'
stored arm64 comparison.json "\"base\":\"b\",$tests"
stored arm64 reach.json "\"files\":[{\"path\":\"lib/b.c\",\"lines\":[$lines,{\"line\":1,\"tests\":[\"c\"]},{\"line\":2},
	{\"line\":0,\"tests\":[\"d\"]},{\"line\":10000001,\"tests\":[\"d\"]}]},{\"path\":\"a.c\"}]"
succeeds "$tool" rewrite $results build/again
json build/again/comparison.json
prints "{\"version\":1,\"base\":\"b\",$tests}"
json build/again/reach.json
prints "{\"version\":1,\"files\":[{\"path\":\"a.c\",\"lines\":[]},{\"path\":\"lib/b.c\",\"lines\":[$lines]}]}"

mutants b true "$(printf '{"file":"lib/b.c","line":3,"column":8,"from":"!","to":"","code":"!x","fate":%s,"tests":2,"milliseconds":1500}\n' \
	'"killed","killer":'{'"t"',null} '"'{survived,uncovered,unbuilt}'","killer":null' | paste -sd,)"
written=$(<build/results/mutants.json)
succeeds "$tool" mutants 1.5
prints 'lib/b.c:3:8: `!` was dropped, '{'killed by '{t,'a test'},'not noticed by 2 tests','no test runs the line','does not build'}': !x'
json build/results/mutants.json
prints "$written"
succeeds grep -c '^  *"fate":' build/results/mutants.json
prints 5
