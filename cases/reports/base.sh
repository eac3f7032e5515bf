#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Which commit a change is measured from, and what is said of one that cannot be used.
. cases/reports/support/toy.sh

start=$(git rev-parse HEAD)
git checkout -qb topic
unused extra >lib/extra.c
commit
git commit -q --allow-empty -m 'The tip'
# main moves on with a file that topic lacks, and without which its results are still fresh.
git checkout -q main
unused later >lib/later.c
commit
git checkout -q topic
run arm64 a

missed() {
	fails "$@"
	has 'lib/extra.c:1: not covered in extra()'
}

succeeds harness gate
has 'changed lines not gated'
missed harness gate BASE=main
fails harness gate BASE=mian
has 'mian (BASE) names no commit; the nearest names are main,'
fails harness gate BASE=--help
has 'names no commit'
fails harness gate ARCH=arm46
has "unknown ARCH 'arm46': choose from arm"

git branch -q --set-upstream-to main
missed harness gate
has 'main (the upstream branch)'
succeeds harness gate BASE=none
has 'changed lines not gated'
git branch --unset-upstream

git update-ref refs/remotes/origin/main main
GITHUB_BASE_REF=main missed harness gate
has 'origin/main (the target branch)'
CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main missed harness gate
CI_MERGE_REQUEST_TARGET_BRANCH_NAME=gone CI_MERGE_REQUEST_DIFF_BASE_SHA=$start missed harness gate
CI_COMMIT_BEFORE_SHA=$start missed harness gate
has '(the tip before this push)'

push_event() {
	printf '{"before":"%s","repository":{"default_branch":"main"}}' "$1" >"$scratch/event"
	GITHUB_EVENT_PATH=$scratch/event GITHUB_REF=refs/heads/$2 harness gate
}
succeeds push_event "$(git rev-parse HEAD~)" topic
has 'no executable line changed'
# A new branch has no previous tip, and a forced push has lost it.
missed push_event 0000000000000000000000000000000000000000 topic
has 'origin/main (the default branch)'
missed push_event 1111111111111111111111111111111111111111 topic
succeeds push_event 0000000000000000000000000000000000000000 main
has 'changed lines not gated'

# The command that a shallow clone is given brings the base.
for base in origin/main main HEAD~2 "$start"; do
	rm -rf "$scratch/shallow"
	git clone -q --depth 1 "file://$scratch/tree" "$scratch/shallow"
	cp -r "$scratch/tree/build" "$scratch/shallow"
	cd "$scratch/shallow"
	fails harness gate BASE="$base"
	has 'is not in this shallow clone'
	succeeds sh -c "$(sed -n 's/.*fetch it with: //p' <<<"$output")"
	missed harness gate BASE="$base"
	cd "$scratch"
done

cd tree
rm -rf .git
succeeds harness gate
has 'changed lines not gated'
fails harness gate BASE=main
has 'no commit to compare with'

# The copy of the base has its submodules, also one whose name git quotes.
mkdir "$scratch/inner" && cd "$scratch/inner" && git init -q && echo 'arm64 unit/gone@gcc' >names && commit
mkdir "$scratch/outer" && cd "$scratch/outer" && git init -q && cp -r ../tree/{lib,arch,cases,reports,util} .
git -c protocol.file.allow=always submodule add -q ../inner 'cases/café'
sed 's,^names = .*,names = cat cases/caf*/names,; s,^gated = .*,gated = lib/*.c arch/*/*.c,; /^gated_per/d' \
	../tree/dwarfscope.conf >dwarfscope.conf
touch lib/{1..9}.c && echo /build/ >.gitignore && commit
run arm64 a
fails harness gate dashboard ARCH=arm64 BASE=HEAD
has 'unit/gone@gcc no longer runs on arm64'
# Its patterns are no emphasis in Markdown.
reading build/dashboard/summary.md
has 'lib/\*.c arch/\*/\*.c'
