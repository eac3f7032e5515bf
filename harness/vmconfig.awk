# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Turns each `key = value` of vmconfigs/ARCH.conf into `ARCH.key:=value|` for make, and each
# mistake into an $(error) that names the file and the line. It runs in the C locale.

BEGIN {
	required = "bits triplet debian suite kernel console qemu qemu_package qemu_user machine cpu"
	optional = "aliases folder multiarch libraries compat image unpack modules kvm_hosts"
	lists = "machine aliases libraries modules kvm_hosts"
	for (file = 1; file < ARGC; file++)
		arches = arches (file > 1 ? " " : "") arch_of(ARGV[file])
	choices["bits"] = "32 64"
	choices["unpack"] = "xz"
	choices["compat"] = arches
}

function arch_of(path) {
	gsub(/^.*\/|\.conf$/, "", path)
	return path
}

function has(words, word) {
	return index(" " words " ", " " word " ")
}

function fail(where, message) {
	printf "$(error %s: %s)|", where, message
}

# A value goes unquoted into make's rules and their commands.
function mistake(key, value) {
	if (!has(required " " optional, key))
		return "unknown key '" key "'; the keys are " required " " optional
	if ((FILENAME, key) in given)
		return "'" key "' is given twice"
	if (value == "")
		return "'" key "' has no value"
	if (value ~ /[^-A-Za-z0-9_.,=+:\/ ]/)
		return "a value has only letters, digits, spaces and -_.,=+:/"
	if (value ~ / / && !has(lists, key))
		return "'" key "' takes one word"
	if ((key in choices) && !has(choices[key], value))
		return "'" key "' is one of: " choices[key]
	return ""
}

FNR == 1 { sub(/^\357\273\277/, "") }

/\r[^\r \t]/ {
	fail(FILENAME ":" FNR, "a carriage return inside the line: end lines with LF or CRLF")
	next
}

{
	sub(/#.*/, "")
	gsub(/[ \t\r]+/, " ")
	gsub(/^ | $/, "")
}

$0 == "" { next }

!/^[a-z_]+ ?=/ {
	fail(FILENAME ":" FNR, "expected 'key = value'")
	next
}

{
	key = value = $0
	sub(/ ?=.*/, "", key)
	sub(/^[^=]*= ?/, "", value)
	if (mistake(key, value) != "")
		fail(FILENAME ":" FNR, mistake(key, value))
	else
		printf "%s.%s:=%s|", arch_of(FILENAME), key, value
	given[FILENAME, key] = 1
}

END {
	count = split(required, keys)
	for (file = 1; file < ARGC; file++)
		for (i = 1; i <= count; i++)
			if (!((ARGV[file], keys[i]) in given))
				fail(ARGV[file], "'" keys[i] "' is missing")
}
