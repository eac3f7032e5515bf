#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The gate and the dashboard put together what several runs and shards say of the structs.
. cases/reports/support/layouts.sh
. cases/reports/support/toy.sh

run arm64/shard-1-of-2 a
run arm64/shard-2-of-2 positive
run x86_64 x
shown() {
	succeeds harness dashboard
	reading build/dashboard/index.html
}
shown
lacks 'id="layouts"'
lacks 'id="hot"'

layouts x86_64 '"structs":[]'
layouts arm64/shard-1-of-2
shown
has 'No struct changed since 0123456789, on x86_64. The base&apos;s structs are not known for arm64.'

common=$(changed_struct 'struct common' 16 8)
for shard in 1 2; do
	layouts arm64/shard-$shard-of-2 "\"structs\":[$common,$(changed_struct 'struct box<int>' 64 68)],
		\"touched_at_base\":[$(touched 'struct box<int>' 64 60 last 1000 10),$(touched 'struct cold' 8 0 a 1 0)],
		\"touched\":[$(touched 'struct warm' 8 0 a 90000 500),$(touched 'struct warm' 256 128 namesake 9 9),
			$(touched 'struct box<int>' 68 64 last 700 10),$(touched 'struct box<int>' 68 0 first 300 20)]"
done
layouts x86_64 "\"structs\":[$common]"
succeeds harness gate
says '^  ok +struct layouts +2 structs changed, of which 1 grew$' \
	'^struct box<int> grew from 64 to 68 bytes on arm64$' '^struct common shrank from 16 to 8 bytes on arm64 and x86_64$'
shown
says '<b>struct box&lt;int&gt;</b> .*grew from 64 to 68 bytes on arm64.*no change on x86_64' \
	'cache lines</span> 1&nbsp;→ <b>2</b>' '<code>bit</code>.*<td>1:5</td><td>:2</td><td>0</td>' \
	'<b>struct box&lt;int&gt;</b>.*lines touched</span> 1&nbsp;→ <b>2</b>.*accesses</span> 2,000<.*misses</span> 20&nbsp;→ <b>60</b>' \
	'<td>1</td><th><code>last</code>.*width:70.0%.*<td>1,400</td><td>20</td>' '<b>after</b> <span class="note">not touched'
lacks namesake
lacks '>padding<'
[[ $output == *'id="hot"'*'struct box'*'struct warm'*'struct cold'* ]] || fail 'the hot structs are out of order'

layouts x86_64 "\"structs\":[$(for size in {100..170}; do changed_struct "s$size" 8 "$size" && echo; done | tr -d '\n' | sed 's/]}{/]},{/g')]"
succeeds harness gate
says '^s170 grew' '^and 65 more changed size$'
shown
has 'layouts.json has the rest'

echo '{"version":2}' >build/results/x86_64/layouts.json
fails harness gate
has 'layouts.json: its format is version 2'
