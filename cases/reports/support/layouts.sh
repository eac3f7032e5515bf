# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# shellcheck shell=bash
# Writes the parts of a run's layouts.json, for tests that have sourced toy.sh.

# changed_struct NAME OLD-SIZE NEW-SIZE [MEMBER]: the member moves by as much as the struct grows.
changed_struct() {
	local whole='{"size":%d,"cache_lines":%d,"holes":0,"hole_bytes":0,"padding":null}'
	local member='{"offset":%d,"size":4,"bit_size":null,"cache_line":%d}'

	# shellcheck disable=SC2059
	printf "{\"type\":\"%s\",\"old\":$whole,\"new\":$whole,\"members\":[{\"member\":\"%s\",
		\"status\":\"moved\",\"old\":$member,\"new\":$member},{\"member\":\"bit\",\"status\":\"added\",
		\"old\":null,\"new\":{\"offset\":1,\"size\":1,\"bit_offset\":5,\"bit_size\":2,\"cache_line\":0}}]}" \
		"$1" "$2" $((($2 + 63) / 64)) "$3" $((($3 + 63) / 64)) "${4:-last}" \
		$(($2 - 4)) $((($2 - 4) / 64)) $(($3 - 4)) $((($3 - 4) / 64))
}

# touched TYPE SIZE OFFSET MEMBER ACCESSES MISSES
touched() {
	local row="\"type\":\"$1\",\"type_size\":$2,\"offset\":$3,\"member\":\"$4\""

	echo "{\"event\":\"accesses\",$row,\"weight\":$5},{\"event\":\"misses\",$row,\"weight\":$6}"
}

# layouts PART [FIELDS]
layouts() {
	echo "{\"version\":1,\"base\":\"0123456789abcdef\"${2:+,$2}}" >"build/results/$1/layouts.json"
}
