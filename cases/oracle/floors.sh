#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The accuracy floors read the same from any editor, a mistake gets its line, and a raise is whole.
score=${O-}/bin/score
# shellcheck source=cases/harness/support/expect.sh
. cases/harness/support/expect.sh

cd "$temporary"
echo '{"version":1,"arch":"arm64","rows":[{"resolver":"dwarfscope","programs":"cases",
	"variant":"all","toolchain":"cc 1","exact":12,"wrong":3}]}' >score.json

# raise SED-SCRIPT: from a file with that edit.
raise() {
	printf '[floors]\nversion=1\n\n[arm64 cases]\nexact=10\nwrong=2\ntoolchain=cc 1\n' |
		LC_ALL=C sed "$1" >floors
	"$score" --raise --floors floors score.json
}

for untidy in '' 's/$/\r/' '1s/^/\xef\xbb\xbf/' G 's/.*/ \t& /' 's/=/ = /' '4s/.*/[ arm64  cases ]/' \
	'3s/^/# caf\xe9/'; do
	succeeds raise "$untidy"
	says '^arm64 cases: at least 12 exact, at most 2 wrong$'
done
grep -aq '^# caf' floors || fail 'a comment was lost'

# refused SED-SCRIPT MESSAGE
refused() {
	fails raise "$1"
	says "^score: floors:$2"
}
refused d '1: expected \[floors\]'
refused 1,2d '2: expected \[floors\] first'
refused 2s/1/2/ '2: its format is version 2, and this tree reads version 1'
refused s/cases/case/ '4: expected \[ARCH cases\]'
refused s/=10/=1o/ '5: expected a count'
refused s/=2/=-1/ '6: expected a count'
refused s/=2/=4294967298/ '6: expected a count'
refused s/wrong/rong/ "6: \[arm64 cases\] has no key 'rong'"
refused s/wrong=/wrong:/ '6: expected \[GROUP\] or KEY=VALUE'
refused 6d "4: \[arm64 cases\] lacks 'wrong'"
refused 6p "7: a second 'wrong'"
refused '7s/$/ # new/' '7: expected the toolchain'
refused '7a [arm64 cases]' '8: a second \[arm64 cases\]'

cp "$source_root/reports/accuracy.floors" floors
for trouble in full killed; do
	fails $trouble "$score" --raise --floors floors score.json
	succeeds cmp floors "$source_root/reports/accuracy.floors"
done
succeeds "$score" --raise --floors floors score.json

sed -i 's/"version":1/"version":2/' score.json
fails raise ''
says 'score.json: its format is version 2'
