# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Puts a line of `perf script`, split at its bars, into the words that spe.sh compares.
function first(text, pattern) {
	return match(text, pattern) ? substr(text, RSTART, RLENGTH) : "N/A"
}

{
	gsub(/[][.:]/, "", $1)
	split($1, head, " ")
	words = split($NF, tail, " ")
	snoop = $4 ~ /HitM/ ? "HitM" : $4 ~ /Peer/ ? "Peer" : first($4, "None|Hit")
	printf "%d %d %d %s %d %s %s %s|%s %s %s|%s\n", head[1], head[2], head[3], head[4],
		tail[words - 1], tail[words], tolower(first($2, "LOAD|STORE")), first($5, "hit|miss"),
		first(substr($3, 4), "L[123]|LFB|RAM|I/O|cache"), $3 ~ /miss/ ? "miss" : "hit", snoop,
		$3 ~ /Remote/ ? "true" : "false"
}
