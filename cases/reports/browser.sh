#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A large dashboard in headless Chromium. SCREENSHOTS=folder keeps the site and pictures.
. cases/reports/support/toy.sh

arches='arm arm64 i386 ppc64le riscv64 s390x x86_64'
for arch in $arches; do
	[ -e "vmconfigs/$arch.conf" ] || grep -v aliases vmconfigs/x86_64.conf >"vmconfigs/$arch.conf"
done
printf 'version 1\nmerged 60 60\n' >reports/coverage.floors
for arch in $arches; do
	echo "$arch 30 20" >>reports/coverage.floors
done
commit
unused extra >lib/extra.c

# 300 tests, of which arm64 fails a few and s390x skips some.
tests_of() {
	local groups=(regs types types unwind) status
	for n in {10..68} 'vector<int>'; do
		for variant in gcc-O2 clang-O2 gcc-O0-dw4-nopie gcc-Os-nopie-split clang-O3-dw4-nopie; do
			case $1/$n/$variant in
			arm64/vector*/clang* | arm64/21/gcc-Os*) status=fail ;;
			s390x/13/* | s390x/14/gcc-O2) status=skip ;;
			*) status=pass ;;
			esac
			test_result "${groups[${n/v*/1} % 4]}/case_$n@$variant" $status \
				'case.cc:12: mov (%rdi),%eax\nexpected vector<int>.size, got <img src=x>'
			echo
		done
	done | paste -sd,
}

run host positive zero
run arm64 a positive
run x86_64 x negative
for arch in $arches; do
	[ -e "build/results/$arch" ] || cp -r build/results/x86_64 "build/results/$arch"
	record "$arch" "$(tests_of "$arch")"
	cat >"build/results/$arch/score.json" <<-END
		{"version":1,"toolchain":"gcc 12","problems":[],"unknown_reasons":[{"reason":"call","count":90}],
		"rows":[{"programs":"all","variant":"all","judged":1000,"exact":$((800 + ${#arch} * 10)),
		"coarse":40,"ambiguous":15,"wrong":5,"unknown":$((140 - ${#arch} * 10))}],
		"wrong":[{"program":"p","variant":"gcc-O2","source":"p.cc:3","instruction":"ldr w0, [x1]",
		"answer":"vector<int>.end","truth":"vector<int>.begin"}]}
	END
done
for n in {10..39}; do
	printf '{"version":1,"commit":"%s","subject":"Use vector<int>","passed":true,"runs":{' "${n}0abcdef12"
	for arch in merged $arches; do
		printf '"%s":{"lines":100,"lines_hit":%d,"branches":100,"branches_hit":%d},' \
			"$arch" $((n + ${#arch} * 4 + n % 3)) $((n + ${#arch} * 3))
	done
	printf '"host":{"passed":%d,"failed":%d}}}\n' $((n * 7)) $((n % 7 == 0))
done >build/history.jsonl
succeeds make dashboard BASE=HEAD

pictures=${SCREENSHOTS:-$scratch}
mkdir -p "$pictures"
cp -r build/dashboard "$pictures"
chromium=("${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run --disable-sync
	--disable-background-networking --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND'
	--user-data-dir="$scratch/profile" --hide-scrollbars)
[ "$(id -u)" != 0 ] || chromium+=(--no-sandbox)

# The page has no script. A copy gets one, which reports what the browser made of it.
cp build/dashboard/index.html build/dashboard/probe.html
echo "<script src='file://$source_root/cases/reports/support/probe.js'></script>" >>build/dashboard/probe.html

# look NAME WIDTH COLOUR-SCHEME, which is 0 for dark and 1 for light.
look() {
	local options=(--window-size="$2,900" --blink-settings=preferredColorScheme="$3")
	succeeds "${chromium[@]}" "${options[@]}" --dump-dom "file://$PWD/build/dashboard/probe.html"
	output=$(grep -o 'PROBE.*' <<<"$output") || fail 'the probe did not run'
	has "verdict=Failed scheme=${1%-*} cells=488 failures=3 problems=[]"
	[ -z "${SCREENSHOTS:-}" ] || succeeds "${chromium[@]}" "${options[@]}" --window-size="$2,4400" \
		--screenshot="$pictures/$1.png" "file://$PWD/build/dashboard/index.html"
}
look light-wide 1280 1
look dark-wide 1280 0
look light-narrow 500 1
