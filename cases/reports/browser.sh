#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A large dashboard in headless Chromium. SCREENSHOTS=folder keeps the site and pictures.
. cases/reports/support/layouts.sh
. cases/reports/support/mutants.sh
. cases/reports/support/toy.sh

arches='arm arm64 i386 ppc64le riscv64 s390x x86_64'
sed -i /^arches/d dwarfscope.conf
accuracy_floors 0 9
printf 'version 1\nmerged 60 60\n' >reports/coverage.floors
for arch in $arches; do
	echo "$arch 30 20" >>reports/coverage.floors
done
commit
unused extra >lib/extra.c

assertion="exit status 1: cases/unit/x.c:12: Assertion '$(printf 'long_%.0s' {1..40}) == b' failed: a == 1, b == 2"
subtests='"subtests":[{"name":"a<int>","status":"fail"},{"name":"b","status":"skip"},{"name":"c","status":"pass"}]'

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
	done | sed -e "/\"fail\"/s|null|\"$assertion\",$subtests|" \
		-e '/case_21@.*"fail"/s|"reason":"|"attempts":5,"failures":2,&flaky: |' \
		-e '/case_17@clang/s|null|"XFAIL 2 of 30 points"|' | paste -sd,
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
	printf '"host":{"passed":%d,"failed":%d,"flaky":[{"name":"a","attempts":9,"failures":%d}]}}}\n' \
		$((n * 7)) $((n % 7 == 0)) $((n % 7 == 0 ? n / 7 : 0))
done >build/history.jsonl
echo '{"version":1,"base":"0123456789","fixed":[{"name":"a","points":["b"],"still_failing":["c"]}],
	"unchanged":[{"name":"d","points":["e"]},{"name":"f"}]}' >build/results/arm64/comparison.json
long="class std::map<int, $(printf 'long_%.0s' {1..25})>"
for arch in $arches; do
	layouts "$arch" "\"structs\":[$(changed_struct "$long" 131072 131064 "$(printf 'deep.%.0s' {1..20})x")]"
done
layouts i386 "\"structs\":[$(changed_struct 'struct sock' 64 68)],
	\"touched_at_base\":[$(touched 'struct sock' 64 60 last 1234567890 1000),$(touched 'struct sock' 64 0 sk_lock 5000 9)],
	\"touched\":[$(touched 'struct sock' 68 64 last 1234567890 98765432),$(touched 'struct sock' 68 0 sk_lock 500000000 9),
		$(touched "$long" 8 0 a 1 1)]"
mutants "$(git rev-parse HEAD)" false "$(mutant lib/sign.c survived),$(mutant lib/extra.c uncovered)"
succeeds harness dashboard BASE=HEAD

pictures=${SCREENSHOTS:-$scratch}
mkdir -p "$pictures"
cp -r build/dashboard "$pictures"
chromium=("${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run --disable-sync
	--disable-background-networking --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND'
	--user-data-dir="$scratch/profile" --hide-scrollbars --allow-file-access-from-files --log-level=3)
[ "$(id -u)" != 0 ] || chromium+=(--no-sandbox)

# frame NAME WIDTH PAGE [HEIGHT]. A frame can be narrower than any window of Chromium.
frame() {
	echo "<iframe name='$1-$2' width='$2' height='${4:-900}' src='file://$PWD/build/dashboard/$3'></iframe>"
}
for width in 1280 820 390; do
	frame dashboard $width index.html
	frame index $width coverage/merged/index.html
	frame source $width coverage/merged/lib/extra.c.gcov.html
done >"$scratch/probe.html"
echo "<script src='file://$source_root/cases/reports/support/probe.js'></script>" >>"$scratch/probe.html"

# look NAME COLOUR-SCHEME, which is 0 for dark and 1 for light.
look() {
	local browser=("${chromium[@]}" --blink-settings=preferredColorScheme="$2")
	succeeds "${browser[@]}" --dump-dom "file://$scratch/probe.html"
	output=$(grep -o 'PROBE.*' <<<"$output") || fail 'the probe did not run'
	has 'problems=[]'
	for width in 1280 820 390; do
		has "dashboard-$width scheme=$1 verdict=Failed cells=488 failures=3"
		has "index-$width scheme=$1 rows=8"
		has "source-$width scheme=$1 rows=5"
	done
	for width in ${SCREENSHOTS:+1280 820 390}; do
		frame picture "$width" index.html 7000 >"$scratch/picture.html"
		succeeds "${browser[@]}" --window-size="$((width + 20)),7020" \
			--screenshot="$pictures/$1-$width.png" "file://$scratch/picture.html"
	done
}
look light 1
look dark 0
