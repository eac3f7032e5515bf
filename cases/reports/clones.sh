#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# What is said of a base that a clone lacks, and what measuring a change does with the repository.
. cases/reports/support/made.sh

project clones
measured arm64
for name in ma mai mainly remains 'domain-names'; do
	git branch $name
done
git update-ref refs/remotes/o/main main
git symbolic-ref refs/remotes/o/HEAD refs/remotes/o/main
BASE=mainl judged 'changed lines' 'FAIL mainl (BASE) names no commit; the nearest names are main, mainly, mai, ma and remains'

git tag apart "$(git commit-tree -m Apart 'HEAD^{tree}')"
BASE=apart judged 'changed lines' 'FAIL apart (BASE) shares no history with HEAD'

# The base is settled before any test runs.
fails harness verify BASE=apart ARCH=arm64
has 'apart (BASE) shares no history with HEAD'
succeeds harness verify BASE=HEAD ARCH=arm64
succeeds harness verify BASE=none ARCH=arm64

# fetches BASE COMMAND: a CI's job is told to get the base with that command.
fetches() {
	GITLAB_CI=true fails harness gate BASE="$1"
	only 'is not in this clone, .*fetch it with: \K.*'
	prints "$2"
}
fetches topic "git fetch origin 'topic:topic'"
fetches origin/topic "git fetch origin 'topic:refs/remotes/origin/topic'"
fetches abcdef "git fetch origin 'abcdef:abcdef'"
fetches abcdef0 "git fetch origin '+refs/heads/*:refs/remotes/origin/*'"
fetches abcdefg "git fetch origin 'abcdefg:abcdefg'"
fetches HEAD~9 'git fetch origin'

# since DESCRIPTION: that is the base.
since() { judged 'changed lines' "ok no executable line changed in the gated folders since $1"; }
GITHUB_BASE_REF=mai since 'mai (the target branch)'
CI_MERGE_REQUEST_TARGET_BRANCH_SHA=ma CI_MERGE_REQUEST_DIFF_BASE_SHA=mai since 'ma (the target branch, unnamed)'
GITHUB_BASE_REF='' CI_DEFAULT_BRANCH=mai CI_COMMIT_BRANCH=main since 'mai (the default branch)'
CI_DEFAULT_BRANCH=main CI_COMMIT_BRANCH=main judged 'changed lines' '- changed lines not gated: this job has no previous tip'
GITHUB_BASE_REF=gone fails harness gate
has 'origin/gone (the target branch) names no commit'

# A merge request from a branch that has the default branch's name adds nothing to the history.
GITLAB_CI=true CI_DEFAULT_BRANCH=main CI_COMMIT_BRANCH=main CI_MERGE_REQUEST_TARGET_BRANCH_NAME=mai succeeds harness dashboard
succeeds test ! -e build/history.jsonl

# A shallow clone must fetch a previous tip that it lacks, and the history between two that it has.
git commit -q --allow-empty -m Later
git clone -q --depth 1 --no-single-branch "file://$PWD" ../shallow
(
	cd ../shallow
	CI_COMMIT_BEFORE_SHA=1234567 fails harness gate
	has '1234567 (the tip before this push) is not in this shallow clone'
	BASE=origin/mai judged 'changed lines' 'FAIL this shallow clone does not reach the commit that HEAD shares with origin/mai (BASE); fetch it with: git fetch --unshallow origin'
	rm -rf .git
	GITHUB_ACTIONS=true fails harness gate
	has 'no commit to compare with'
	judged 'changed lines' '- changed lines not gated: git finds no commit here'
)

# A hook has git's variables set. The gate still writes to neither the index nor the objects.
unused new >new.c
measured arm64
state() { find .git -type f -exec cksum {} + | sort; }
before=$(state)
GIT_INDEX_FILE=$PWD/.git/index GIT_OBJECT_DIRECTORY=$PWD/.git/objects GIT_ALTERNATE_OBJECT_DIRECTORIES='' BASE=HEAD \
	judged 'changed lines' 'FAIL 0 of 2 covered, 0.0% (UNDER the floor of 90.0%), since HEAD (BASE)' \
	'new.c:1: not covered in new(): int new(int x)' 'new.c:3: not covered in new(): return x + 1;'
output=$(state)
prints "$before"
rm new.c

# A submodule's lines are not gated, and its edits are named. So is each other file, once.
mkdir deep
git -c protocol.file.allow=always submodule add -q "$PWD" deep/m
commit
unused inner >deep/m/inner.c
echo staged >notes && git add notes && echo edited >>notes
measured arm64
BASE=HEAD judged 'changed lines' 'ok no executable line changed in the gated folders since HEAD (BASE); 2 changed files not gated' \
	'note: not gated by this run: '{deep/m,notes}

# Where the change cannot be read, the gate fails.
git config diff.algorithm unheard-of
fails harness gate BASE=HEAD
says '^  FAIL  changed lines .*algorithm'
