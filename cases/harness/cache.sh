#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A cache entry is made once however many ask for it, and a failed attempt leaves nothing.
. cases/harness/support/expect.sh

cached=$source_root/scripts/cached
cd "$temporary"

# shellcheck disable=SC2016 # The inner shell expands these.
fill='echo ran >>runs; echo half >"$0/file"; sleep 0.2; echo whole >>"$0/file"'
fails "$cached" entry sh -c "$fill; false"
[ ! -e entry ] || fail 'a failed attempt left an entry'

rm runs
for reader in 1 2 3 4; do
	("$cached" entry sh -c "$fill" && cat entry/file >"seen-$reader") &
done
wait
[ "$(cat runs)" = ran ] || fail "the entry was made $(wc -l <runs) times"
[ "$(cat seen-* | grep -c whole)" = 4 ] || fail 'a reader saw half an entry'
