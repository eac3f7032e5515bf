#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# From real recordings of a C++ program to its own lines, its callers, a flame graph and pprof.
#
# usage: where.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1") source=$source_root/cases/profile/where.cc
cd "$temporary"
export XDG_CACHE_HOME=$PWD/cache PPROF_TMPDIR=$PWD

record() {
	perf record -q -N --no-bpf-event -e cpu-clock:u "$@" >/dev/null
}

# members: the samples of each member in JSON rows, as "COUNT TYPE.MEMBER".
members() {
	jq -rs 'map(select(.type == "struct order")) | group_by(.member)[] |
		"\(map(.samples // 1) | add) \(.[0].type).\(.[0].member)"'
}

command -v perf >/dev/null || fail 'perf is missing: install linux-perf'
command -v go >/dev/null || fail 'pprof is missing: install golang-go'
record -o probe.data true || { echo 'this kernel does not let perf record' && exit 4; }

g++ -O2 -g -fno-omit-frame-pointer -o 'my app' "$source"
line=$(grep -n 'the own line' "$source" | cut -d: -f1)

for graph in fp dwarf,1024; do
	record --call-graph "$graph" './my app'

	succeeds "$dwarfscope" report -s type,sym,srcline
	says "_Rb_tree_node.* is_known +where.cc:$line +\[where.cc:$line > stl_map.h:[0-9]+ > .*stl_[a-z]+.h:"
	never_says 'is_known +stl_'
	succeeds "$dwarfscope" report -s sym,caller
	says ' worth +often$' ' worth +seldom$' ' is_known +main$'
	never_says ' worth +main$'

	# Each format gives each member the samples that the report does.
	"$dwarfscope" report --format json | jq -c 'select(.kind == "row")' | members >expected
	succeeds cat expected
	says ' struct order.quantity$'
	succeeds diff expected <("$dwarfscope" stacks --members --format json | jq -c .access | members)
	succeeds diff expected <("$dwarfscope" stacks --members --format folded | sed 's/.*;//' |
		awk '$2 ~ /^order\./ { sum[$2] += $3 } END { for (m in sum) print sum[m], "struct", m }' |
		sort -k3)
	"$dwarfscope" stacks --members --format pprof >members.pb.gz
	succeeds diff expected <(go tool pprof -top -nodefraction=0 -sample_index=samples members.pb.gz |
		awk '$7 ~ /^order\./ { print $1, $6, $7 }' | sort -k3)
done

"$dwarfscope" stacks --format pprof >profile.pb.gz
gzip -t profile.pb.gz
succeeds go tool pprof -top -lines -nodefraction=0 profile.pb.gz
says '^File: my app$' '^Type: cpu-clock:u$' "ms .* is_known .*where.cc:$line\$" '::find .*stl_map.h:[0-9]+ \(inline\)$'
succeeds go tool pprof -list '^is_known$' profile.pb.gz
says "[0-9]ms? +$line:.*the own line"
succeeds go tool pprof -tags profile.pb.gz
says 'comm: Total' ': my app$'

# FlameGraph's stackcollapse-perf.pl complains of any line but a comment, an empty one, a heading
# that has a name and a number, and a frame that has an address, a name and a file without a space.
"$dwarfscope" stacks --members --inline --lines >stacks.txt
fails grep -Ev '^(#|$|my app [0-9]+/[0-9]+ |\s+[0-9a-f]+ .+ \([^ ]+\)( at [^ ]+:[0-9]+)?$)' stacks.txt
