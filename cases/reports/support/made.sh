# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# shellcheck shell=bash
# Makes up results without a compiler or a clock, so that a test can compare whole reports.
# shellcheck source=cases/reports/support/layouts.sh
. cases/reports/support/layouts.sh
# shellcheck source=cases/reports/support/mutants.sh
. cases/reports/support/mutants.sh
# shellcheck source=cases/reports/support/toy.sh
. cases/reports/support/toy.sh
# shellcheck source=cases/reports/support/site.sh
. "$source_root/cases/reports/support/site.sh"

# joined ITEM...: the elements of a JSON array.
joined() {
	local IFS=,

	echo "$*"
}

# result NAME STATUS [FIELDS]: one element of run.json's "tests".
result() { echo "{\"name\":\"$1\",\"status\":\"$2\",\"repro\":\"make repro CASE=$1\"${3:+,$3}}"; }

# ran PART [TESTS [FIELDS]]: writes run.json. A field in FIELDS replaces the usual one.
ran() {
	mkdir -p "build/results/$1"
	"$tool" hash >"build/results/$1/sources.sha256"
	echo "{\"version\":1,\"arch\":\"${1%/*}\",\"started\":\"2001-02-03T04:05:06Z\",\"ok\":true,
		\"tests\":[${2-$(result one pass)}]${3:+,$3}}" >"build/results/$1/run.json"
}

# counted PART PATH ITEM...: adds a source to the tracefile. An item is FUNCTION@LINE=CALLS, or
# LINE=HITS with /TAKEN after it for each branch.
counted() {
	local item fields taken index

	echo "SF:$2"
	for item in "${@:3}"; do
		# shellcheck disable=SC2206
		fields=(${item//[@=\/]/ }) index=0
		if [[ $item == *@* ]]; then
			printf 'FN:%s,%s\nFNDA:%s,%s\n' "${fields[1]}" "${fields[0]}" "${fields[2]}" "${fields[0]}"
			continue
		fi
		echo "DA:${fields[0]},${fields[1]}"
		for taken in "${fields[@]:2}"; do
			echo "BRDA:${fields[0]},0,$((index++)),$taken"
		done
	done
	echo end_of_record
} >>"build/results/$1/coverage.info"

# stored PART FILE FIELDS: writes another of the run's JSON files.
stored() { echo "{\"version\":1,$3}" >"build/results/$1/$2"; }

# project FOLDER [KEY = VALUE]...: enters a new repository that has one source, a.c. It is built
# in place, unless in_place=no is set.
project() {
	mkdir "$scratch/$1"
	cd "$scratch/$1" || exit
	printf '%s\n' '[subject]' 'version = 1' 'list = none' 'arches = arm64' "in_place = ${in_place:-yes}" "${@:2}" >dwarfscope.conf
	echo /build/ >.gitignore
	echo 'int a;' >a.c
	git init -q
	commit 'The start'
}

# measured PART [TESTS [FIELDS]]: as ran, with a tracefile in which the line of a.c ran.
measured() {
	ran "$@"
	: >"build/results/$1/coverage.info"
	counted "$1" a.c 1=1
}

# prints LINE...: the last output is just these lines.
prints() {
	local IFS=$'\n'

	[ "$output" = "$*" ] || fail "the output differs:"$'\n'"$(diff <(echo "$*") - <<<"$output")"
}

# only PATTERN: narrows the last output to the matches of a Perl regular expression.
only() { output=$(grep -oP -- "$1" <<<"$output") || true; }

gate() { harness gate; }

# judged TITLE [LINE...]: the gate's check of that title has this mark and summary, and then these
# details. With no LINE, the gate has no such check.
judged() {
	output=$(gate 2>&1) || true
	shows "$@"
}

# shows TITLE [LINE...]: as judged, for the verdict that is the last output, which it keeps.
shows() {
	local verdict=$output output='' line inside=''

	[[ $verdict == *$'\nThe gate '* ]] || fail "there is no verdict in: $verdict"
	while IFS= read -r line; do
		if [[ $line =~ ^\ \ (ok|FAIL|-)\ +"$1"\ \ +(.*) ]]; then
			inside=yes output+="${BASH_REMATCH[1]} ${BASH_REMATCH[2]}"
		elif [[ $line =~ ^(\ \ (ok|FAIL|-)\ |The\ gate) ]]; then
			inside=
		elif [ -n "$inside" ]; then
			output+=$'\n'$line
		fi
	done <<<"$verdict"
	prints "${@:2}"
}

# as_expected NAME: the last output is cases/reports/expected/NAME, which RENEW=1 writes instead.
# The commit, the version and each time after 2009 are masked, and the style sheet is left out.
as_expected() {
	local file=$source_root/cases/reports/expected/$1 head

	head=$(git rev-parse HEAD)
	output=$(sed -E "/^<style>/,/^<\/style>/d; s/$head/COMMIT-IN-FULL/g; s/${head::10}/COMMIT/g
		s/2(0[1-9]|[1-9].).-..-..T..:..:..Z/NOW/g
		s/<coverage version=\"[^\"]+\" timestamp=\"[0-9]+\"/<coverage version=\"V\" timestamp=\"NOW\"/" <<<"$output")
	[ "${RENEW-}" != 1 ] || printf '%s\n' "$output" >"$file"
	diff -u "$file" - <<<"$output" || fail "the output is not $1; docs/gate.md says how to renew it"
}

# section ID NEXT-ID: reads that part of the front page.
section() { output=$(sed -n "/<h2 id=\"$2\"/q; /<h2 id=\"$1\"/,\$p" $site/index.html); }
