# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Turns each `key = value` of vmconfigs/ARCH.conf into `ARCH.key:=value|` for make, and each
# mistake into an $(error) that names the file and the line.

BEGIN {
	required = "bits triplet debian suite kernel console qemu qemu_package qemu_user machine cpu"
	optional = "aliases folder multiarch libraries compat image unpack modules kvm_hosts"
	split(required " " optional, keys)
	for (i in keys)
		known[keys[i]] = 1
}

function fail(where, message) {
	printf "$(error %s: %s)|", where, message
}

{ gsub(/^[ \t]+|[ \t\r]+$/, "") }

/^(#|$)/ { next }

!/^[a-z_]+[ \t]*=[^|#$]*$/ {
	fail(FILENAME ":" FNR, "expected 'key = value'")
	next
}

{
	arch = FILENAME
	gsub(/^.*\/|\.conf$/, "", arch)
	key = value = $0
	sub(/[ \t]*=.*/, "", key)
	sub(/^[^=]*=[ \t]*/, "", value)
	if (!(key in known))
		fail(FILENAME ":" FNR, "unknown key '" key "'; the keys are " required " " optional)
	given[FILENAME, key] = value
	printf "%s.%s:=%s|", arch, key, value
}

END {
	split(required, keys)
	for (file = 1; file < ARGC; file++)
		for (i in keys)
			if (given[ARGV[file], keys[i]] == "")
				fail(ARGV[file], "'" keys[i] "' is missing")
}
