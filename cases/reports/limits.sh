#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Each list that the reports cut short or fold, when it is just full and when it has one item more.
. cases/reports/support/made.sh

project limits
measured arm64
cp -r build "$scratch/clean"
results=build/results/arm64

# numbered COUNT FORMAT: that many elements of a JSON array, each with its number in place of %g.
numbered() { seq -s, -f "$2" "$1"; }
retested() { echo "{\"version\":1,\"arch\":\"arm64\",\"ok\":true,$1}" >$results/run.json; }

# Each of these makes a list of as many items as it is told.
failures() { retested "\"tests\":[$(numbered "$1" '{"name":"f%g","status":"fail","log":"logged"}')]"; }
log_lines() { retested "\"tests\":[$(result f fail "\"reason\":\"r\",\"log\":\"$(seq -s '' -f 'line %g\n' "$1")\"")]"; }
letters() { retested "\"tests\":[$(result f fail "\"reason\":\"$(seq -s '' -f 'é%g' "$1" | tr -d 0-9)\"")]"; }
variants() { retested "\"tests\":[$(numbered "$1" '{"name":"case@v%g","status":"pass"}')]"; }
cases() { retested "\"tests\":[$(result bad/case fail),$(numbered $(($1 - 1)) '{"name":"good/c%g","status":"pass"}')]"; }
errors() { retested "\"errors\":[$(numbered "$1" '"error %g"')]"; }
points() { stored arm64 comparison.json "\"base\":\"b\",\"fixed\":[{\"name\":\"t\",\"points\":[$(numbered "$1" '"point %g"')]}]"; }
grown() { numbered "$1" '{"type":"grown%g","old":{"size":1},"new":{"size":2}}'; }
structs() { layouts arm64 "\"structs\":[$(grown "$1")]"; }
members() { layouts arm64 "\"structs\":[{\"type\":\"s\",\"members\":[$(numbered "$1" '{"member":"m%g"}')]}]"; }
hot_structs() { layouts arm64 "\"structs\":[$(grown "$1")],\"touched\":[$(numbered "$1" '{"type":"grown%g"}')]"; }
cold_structs() { layouts arm64 "\"touched\":[$(numbered "$1" '{"type":"cold%g"}')]"; }
hot_lines() { layouts arm64 "\"touched\":[$(numbered "$1" '{"type":"s","member":"m","offset":%g00}')]"; }
hot_members() { layouts arm64 "\"touched\":[$(numbered "$1" '{"type":"s","member":"member%g"}')]"; }
survivors() { mutants none false "$(numbered "$1" '{"file":"m%g.c","fate":"survived"}')"; }
files() { seq -f 'SF:f%g.c|DA:1,0|end_of_record' $(($1 - 1)) | tr '|' '\n' >>$results/coverage.info; }
folders() { seq -f 'SF:d%g/f.c|DA:1,0|end_of_record' $(($1 - 1)) | tr '|' '\n' >>$results/coverage.info; }
commits() { seq -f '{"version":1,"commit":"c%g","runs":{"arm64":{"passed":1}}}' $(($1 - 1)) >build/history.jsonl; }
flaky_tests() { retested "\"tests\":[$(numbered "$1" '{"name":"t%g","status":"fail","attempts":2,"failures":1}')]"; }
sightings() {
	seq -f '{"version":1,"commit":"c%g","runs":{"r":{"flaky":[{"name":"t","attempts":2,"failures":1}]}}}' "$1" >build/history.jsonl
}
missed() {
	seq -f 'int v%g;' "$1" >new.c && touch README && measured arm64
	# shellcheck disable=SC2046
	counted arm64 new.c $(seq -f %g=0 "$1")
}
ungated() { seq -f 'notes%g.txt' "$1" | xargs touch && measured arm64; }
wrong_answers() {
	echo 'accuracy_floors = none' >>dwarfscope.conf && measured arm64
	stored arm64 score.json "\"wrong\":[$(numbered "$1" '{"program":"wrong%g"}')]"
}
checks() {
	for ((n = 3; n <= $1; n++)); do
		cp -r $results $results+$n && sed -i "s/\"arm64\"/\"arm64+$n\"/" $results+$n/run.json
		stored arm64+$n comparison.json '"base":"b"'
	done
}

# with MAKER COUNT [FILE]: reads the front page, or that file, of a dashboard with such a list.
with() {
	echo "+ $*"
	rm -r build && cp -r "$scratch/clean" build
	"$1" "$2"
	harness dashboard >"$scratch/said" || fail "the dashboard failed: $(<"$scratch/said")"
	output=$(<"$site/${3:-index.html}")
}

# occurs COUNT PATTERN
occurs() {
	local found

	found=$(grep -oE -- "$2" <<<"$output" | wc -l) || true
	[ "$found" = "$1" ] || fail "expected $1 of $2, and found $found"
}

# limited MAKER LIMIT ITEM [NOTE [FILE]]: the list shows LIMIT matches of ITEM. Only a longer list
# has the NOTE, whatever its numbers.
shopt -s extglob
limited() {
	with "$1" "$2" "${5-}"
	occurs "$2" "$3"
	[ -z "${4-}" ] || never_says "${4//+([0-9])/[0-9]+}"
	with "$1" $(($2 + 1)) "${5-}"
	occurs "$2" "$3"
	[ -z "${4-}" ] || occurs 1 "$4"
}

limited failures 8 '<li><a href="#arm64-' '<a href="#failures">and 1 more'
limited failures 40 '^- .f' 'The dashboard has 1 more' summary.md
limited failures 100 '<pre>logged'
limited log_lines 20 'line [0-9]+$'
has '<pre>line 2'$'\n'
limited letters 500 é 'é\.\.\.' summary.md
limited errors 40 '^    arm64: error' 'The dashboard has 1 more' summary.md
limited points 5 '^        point' 'and 1 more' summary.md
reading $site/index.html
has $'<li>point 5</li>\n</ul><details><summary>and 1 more</summary><ul><li>point 6</li>\n</ul></details></td>'
with points 5
has $'<li>point 5</li>\n</ul></td>'

limited structs 8 '<li>grown[0-9]+ grew' 'and 1 more changed size'
limited structs 60 '<b>grown' 'layouts.json has the rest'
limited members 40 '<code>m[0-9]' 'and 1 more member'
limited hot_structs 8 'facts"><b>grown'
limited cold_structs 8 '<b>cold'
occurs 1 '<details open><summary class="facts"><b>cold'
limited hot_lines 16 '<code>m</code>' 'and 1 more line'
limited hot_members 6 'member[0-9]' 'and 1 more</span>'
limited survivors 20 '<li>m[0-9]' '<li>and 1 more'
limited files 15 '\.c\.gcov\.html">' '#files">All 16 files'
limited folders 10 'arm64/[^"]*">[^<]*/</a>' '#folders">All 11 folders'
limited commits 60 'pill (pass|fail)">(passed|failed)</span></td><td class="tight">'
lacks '<code>c1<'
limited flaky_tests 50 '<b>t[0-9]+ on arm64' 'The history file has 1 more'
occurs 5 '<details open><summary><b>t[0-9]+ on'
limited sightings 10 'attempts failed'
says '>11 times<'

# Two structs start open, and else only the first. Those after the tenth are in one more fold.
with structs 2
occurs 2 '<details open><summary><b>grown'
with structs 3
occurs 1 '<details open><summary><b>grown'
has '<details open><summary><b>grown1<'
with structs 10
section layouts tests
occurs 10 '</details>'
with structs 11
section layouts tests
occurs 12 '</details>'
has $'<summary>and 1 more</summary>\n<details><summary><b>grown11<'

with variants 20
occurs 2 'case@v9">✓ 20<'
with variants 21
occurs 2 '<span>✓ 21<'
with cases 30
says '<details open><summary><b>'{good,bad}'<'
with cases 31
says '<details><summary><b>good<' '<details open><summary><b>bad<'
with commits 20
occurs 21 'r="2.5"><title>arm64: (1|0) at'
with commits 21
occurs 22 'r="1.5"><title>arm64: (1|0) at'
with checks 8
has '<details open><summary>8 checks passed'
with checks 9
has '<details><summary>9 checks passed'

# These lists change the tree.
BASE=HEAD limited missed 8 '<li>new\.c:' '<a href="#change">and more'
has '<li>note: not gated by this run: README<'
rm new.c README
BASE=HEAD limited ungated 40 '<li>note: not gated' 'note: and 1 more'
with wrong_answers 100
occurs 100 '<code>wrong'
has '<b>Wrong answers</b> </p>'
git checkout -q .
with wrong_answers 101
occurs 100 '<code>wrong'
has '(the first 100 of 101; score.json has all)'
