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
	base=HEAD
	seq -f 'int v%g;' "$1" >new.c && touch README && measured arm64
	# shellcheck disable=SC2046
	counted arm64 new.c $(seq -f %g=0 "$1")
}
ungated() { base=HEAD && seq -f 'notes%g.txt' "$1" | xargs touch && measured arm64; }
wrong_answers() {
	grep -q accuracy dwarfscope.conf || echo 'accuracy_floors = none' >>dwarfscope.conf
	measured arm64
	stored arm64 score.json "\"wrong\":[$(numbered "$1" '{"program":"wrong%g"}')]"
}
other_kernel() { cp -r $results "$results+$1" && sed -i "s/\"arm64\"/\"arm64+$1\"/" "$results+$1/run.json"; }
checks() {
	for ((n = 3; n <= $1; n++)); do
		other_kernel $n
		stored arm64+$n comparison.json '"base":"b"'
	done
}


# limits: reads a table, and writes one dashboard with its lists full and one with an item more in
# each. A row has a list, its limit, a file of the site, the number of matches in it both times, and
# their Perl regular expression. The lists of one table do not get in each other's way.
limits() {
	local rows row over list limit file full past pattern previous base matches

	mapfile -t rows
	for over in 0 1; do
		rm -rf build new.c README notes*.txt && cp -r "$scratch/clean" build
		previous='' base=none
		for row in "${rows[@]}"; do
			read -r list limit _ <<<"$row"
			[ "$list" = "$previous" ] || "$list" $((limit + over))
			previous=$list
		done
		harness dashboard BASE=$base >"$scratch/said" || fail "the dashboard failed: $(<"$scratch/said")"
		for row in "${rows[@]}"; do
			read -r list limit file full past pattern <<<"$row"
			mapfile -d '' matches < <(grep -zoP -- "$pattern" "$site/$file")
			((${#matches[@]} == (over ? past : full))) ||
				fail "with $((limit + over)) $list, $file has ${#matches[@]} matches of: $row"
		done
	done
}

limits <<'END'
missed        8   index.html 8   8   <li>new\.c:
missed        8   index.html 0   1   <a href="#change">and more
missed        8   index.html 1   1   <li>note: not gated by this run: README<
failures      8   index.html 8   8   <li><a href="#arm64-
failures      8   index.html 0   1   <a href="#failures">and [01] more
structs       8   index.html 8   8   <li>grown\d+ grew
structs       8   index.html 0   1   and [01] more changed size
commits       60  index.html 60  60  pill \w+">\w+</span></td><td class="tight">
commits       60  index.html 1   0   <code>c1<
END
limits <<'END'
ungated       40  index.html 40  40  <li>note: not gated
ungated       40  index.html 0   1   note: and [01] more
failures      40  summary.md 40  40  \n- `f
failures      40  summary.md 0   1   `\n\nThe dashboard has [01] more
structs       60  index.html 60  60  <b>grown
structs       60  index.html 0   1   layouts.json has the rest
commits       20  index.html 1   0   r="2.5"><title>arm64: 1 at c1<
commits       20  index.html 0   1   r="1.5"><title>arm64: 1 at c1<
END
limits <<'END'
failures      100 index.html 100 100 <pre>logged
structs       2   index.html 2   1   <details open><summary><b>grown
structs       2   index.html 1   1   <details open><summary><b>grown1<
files         15  index.html 15  15  \.c\.gcov\.html">
files         15  index.html 0   1   #files">All 1[56] files
sightings     10  index.html 10  10  attempts failed
sightings     10  index.html 0   1   >11 times<
END
limits <<'END'
log_lines     20  index.html 20  20  line \d+\n
log_lines     20  index.html 0   1   <pre>line 2\n
structs       10  index.html 0   1   <summary>and [01] more</summary>\n<details><summary><b>grown11<
structs       10  index.html 0   1   </details>\n</details></div>\n<h2 id="tests"
folders       10  index.html 10  10  arm64/[^"]*">[^<]*/</a>
folders       10  index.html 0   1   #folders">All 1[01] folders
survivors     20  index.html 20  20  <li>m\d
survivors     20  index.html 0   1   <li>and [01] more
END
limits <<'END'
letters       500 summary.md 500 500 é
letters       500 summary.md 0   1   é\.\.\.
members       40  index.html 40  40  <code>m\d
members       40  index.html 0   1   and [01] more member
points        5   summary.md 5   5   \n {8}point
points        5   summary.md 0   1   and [01] more
points        5   index.html 1   0   point 5</li>\n</ul></td>
points        5   index.html 0   1   point 5</li>\n</ul><details><summary>and 1 more</summary><ul><li>point 6</li>\n</ul></details></td>
END
limits <<'END'
errors        40  summary.md 40  40  \n {4}arm64: error
errors        40  summary.md 0   1   The dashboard has [01] more
hot_structs   8   index.html 8   8   facts"><b>grown
END
limits <<'END'
flaky_tests   50  index.html 50  50  <b>t\d+ on arm64
flaky_tests   50  index.html 5   5   <details open><summary><b>t\d+ on
flaky_tests   50  index.html 0   1   The history file has [01] more
hot_lines     16  index.html 16  16  <code>m</code>
hot_lines     16  index.html 0   1   and [01] more line
END
limits <<'END'
variants      20  index.html 2   0   case@v9">✓ 20<
variants      20  index.html 0   2   <span>✓ 21<
hot_members   6   index.html 6   6   member\d
hot_members   6   index.html 0   1   and [01] more</span>
END
limits <<'END'
cold_structs  8   index.html 8   8   (?s)<b>cold(?=.*structs"><p><b>arm64\+3<)
cold_structs  8   index.html 1   1   <details open><summary class="facts">
checks        8   index.html 1   0   <details open><summary>\d checks passed
END
limits <<'END'
wrong_answers 100 index.html 100 100 <code>wrong
wrong_answers 100 index.html 0   1   \(the first 100 of 10[01]; score.json has all\)
cases         30  index.html 1   0   <details open><summary><b>good<
cases         30  index.html 1   1   <details open><summary><b>bad<
END
